//! An older save file becomes one of today, whatever happens meanwhile.

use std::fs;
use std::time::Instant;

use rusqlite::config::DbConfig;
use serde_json::{Value, json};

use crate::common::{ARROWS, Scratch};
use crate::running::{Running, database, format, with_format_1};

/// Has game 1 of the fixture a few hundred times more, so that migrating takes a while.
fn with_many_games() -> Scratch {
    let scratch = with_format_1();
    let copy = "WITH RECURSIVE ids(n) AS (SELECT 4 UNION SELECT n + 1 FROM ids WHERE n < 400)
        INSERT INTO games (id, mod, fingerprint, size, options, seed, start, best, started_at, step, score, moves)
        SELECT n, mod, fingerprint, size, options, seed, start, best, started_at, step, score, moves
        FROM ids, games WHERE id = 1;
        INSERT INTO turns SELECT id, turns.step, packed FROM games, turns WHERE id > 3 AND game = 1";
    database(&scratch).execute_batch(copy).unwrap();
    scratch
}

fn everything(scratch: &Scratch) -> [String; 3] {
    ["history --json", "export 3", "export 400"].map(|command| scratch.run(command).succeeds().out)
}

#[test]
fn a_migrated_game_exports_as_it_did() {
    let scratch = with_format_1();
    let released: Value = serde_json::from_slice(include_bytes!("fixtures/export-format-1.json")).unwrap();
    assert_eq!(scratch.run("export 3").succeeds().replies()[0].to_string(), released.to_string());
    assert_eq!(format(&scratch), 5);
}

#[test]
fn a_migrated_game_is_resumed_by_its_mod() {
    let scratch = with_format_1();
    let export = scratch.run("export 3").succeeds().replies().remove(0);
    for (name, text) in export["files"].as_object().unwrap() {
        scratch.write(&format!("mods/keeper/{name}"), text.as_str().unwrap());
    }
    scratch.run("--mod keeper --save").succeeds().says(&["Resumed game 3"]);
}

#[test]
fn a_migrated_game_whose_mod_was_in_windows_1252_is_whole() {
    let scratch = with_format_1();
    let to_windows_1252 = "UPDATE files SET content = CAST(replace(content, 'é', x'e9') AS BLOB)
        WHERE instr(CAST(content AS TEXT), 'é')";
    assert!(database(&scratch).execute(to_windows_1252, []).unwrap() > 0);
    assert_eq!(scratch.end("resume 3", &[])["status"], "2.0 é 0.1178");
    assert_eq!(scratch.run("export 3").out, with_format_1().run("export 3").succeeds().out);
    scratch.run("replay 3 --verify").succeeds();
}

#[test]
fn a_forgotten_number_stays_used() {
    let scratch = with_format_1();
    database(&scratch)
        .execute_batch("DELETE FROM games WHERE id = 3; DELETE FROM turns WHERE game = 3")
        .unwrap();
    scratch.play("--save --new", &ARROWS);
    let history = scratch.run("history --json").succeeds();
    assert_eq!((&history.replies()[0][0]["id"], history.err.as_str()), (&json!(4), ""));
}

#[test]
fn the_history_gets_the_size_of_the_board() {
    let scratch = with_format_1();
    database(&scratch).execute_batch("UPDATE games SET size = '9x9' WHERE id = 1").unwrap();
    assert_eq!(scratch.json("history")[2]["size"], "4x4");
    assert_eq!(scratch.run("export 1").replies()[0]["size"], "9x9");
}

#[test]
fn a_game_that_was_damaged_stays_so_and_stops_no_other() {
    for damage in [
        "UPDATE turns SET packed = x'ffff' WHERE game = 1",
        "DELETE FROM turns WHERE game = 1 AND step = 1",
        "UPDATE games SET options = 'x', size = x'00', score = 'many' WHERE id = 1",
        "UPDATE games SET step = 99 WHERE id = 1",
        "UPDATE files SET content = x'2d2d' WHERE fingerprint = (SELECT fingerprint FROM games WHERE id = 1)",
    ] {
        let scratch = with_format_1();
        database(&scratch).execute_batch(damage).unwrap();
        scratch.run("resume 1").exits(1).says(&["damaged"]);
        assert_eq!(format(&scratch), 5, "{damage}");
        for command in ["replay 2 --verify", "forget 1", "replay 3 --verify"] {
            scratch.run(command).succeeds();
        }
    }
}

#[test]
fn a_game_with_one_damaged_turn_keeps_the_others() {
    let scratch = with_format_1();
    database(&scratch).execute_batch("UPDATE turns SET packed = x'ff' WHERE game = 3 AND step = 5").unwrap();
    let replies =
        scratch.run_with("resume 3 --json", "undo\nundo").exits(1).says(&["turn 5", "damaged"]).replies();
    assert_eq!((&replies[0]["status"], &replies[1]["moves"]), (&json!("2.0 é 0.1178"), &json!(6)));
}

#[test]
fn a_wiped_page_takes_only_its_own_games() {
    const PAGE: usize = 4096;
    let scratch = with_many_games();
    let whole = fs::read(scratch.path("home/saves.db")).unwrap();
    for table in ["games", "turns"] {
        scratch.write("home/saves.db", &whole);
        let leaf =
            "SELECT pageno FROM dbstat WHERE name = ?1 AND pagetype = 'leaf' ORDER BY path LIMIT 1 OFFSET 2";
        let page: u32 = database(&scratch).query_row(leaf, [table], |row| row.get(0)).unwrap();
        let mut wiped = whole.clone();
        wiped[(page as usize - 1) * PAGE..][..PAGE].fill(0);
        scratch.write("home/saves.db", wiped);
        for id in [1, 400] {
            scratch.run(&format!("replay {id} --verify")).succeeds();
        }
        let check: String =
            database(&scratch).query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
        assert_eq!((format(&scratch), check.as_str()), (5, "ok"));
    }
}

#[test]
fn a_kill_at_any_moment_loses_nothing() {
    const KILLS: u32 = 8;
    let scratch = with_many_games();
    let old = fs::read(scratch.path("home/saves.db")).unwrap();
    let started = Instant::now();
    scratch.run("export 3").succeeds();
    let (migration, truth) = (started.elapsed(), everything(&scratch));
    for kill in 1..=KILLS {
        fs::remove_dir_all(scratch.path("home")).unwrap();
        scratch.write("home/saves.db", &old);
        let mut child = scratch.command("export 3").spawn().unwrap();
        std::thread::sleep(migration * kill / KILLS);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(everything(&scratch) == truth, "kill {kill}");
    }
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_at_any_point_loses_nothing() {
    let truth = everything(&with_many_games());
    let scratch = with_many_games();
    for blocks in [0, 70, 400] {
        let history = crate::running::limited(&scratch, &format!("-f {blocks}"), "history --json", "");
        assert!(history.succeeds().out == truth[0]);
        assert_eq!(format(&scratch), 1, "{blocks} blocks");
    }
    assert!(everything(&scratch) == truth);
}

#[test]
fn many_first_starts_at_once_migrate_once() {
    let scratch = with_format_1();
    std::thread::scope(|threads| {
        for _ in 0..6 {
            threads.spawn(|| scratch.play("--save --new", &ARROWS));
        }
    });
    assert_eq!(scratch.json("history").as_array().unwrap().len(), 9);
}

#[test]
fn an_older_tilemod_that_is_running_keeps_its_file_until_it_ends() {
    let scratch = with_format_1();
    let older = database(&scratch);
    older.execute_batch("UPDATE games SET played_ms = 1000 WHERE id = 2").unwrap();
    let (mut game, _) = Running::spawn(scratch.command("resume 1 --json"));
    game.play(&ARROWS);
    older.execute_batch("UPDATE games SET played_ms = 7000 WHERE id = 2").unwrap();
    drop(older);
    let end = game.play(&ARROWS);
    assert!(game.quit().1.contains("close the other program"));
    let history = scratch.json("history");
    assert_eq!((&history[1]["seconds"], &history[2]["moves"]), (&json!(7.0), &end["moves"]));
}

#[test]
fn the_write_ahead_log_that_a_kill_left_is_taken_in_and_none_is_made_again() {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-3.db"));
    let truth = scratch.json("history");
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-3.db"));
    // This leaves the games in the log alone.
    let older = database(&scratch);
    older.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    let into_log = "CREATE TEMP TABLE kept AS SELECT * FROM games; DELETE FROM games;
        PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO games SELECT * FROM kept";
    older.execute_batch(into_log).unwrap();
    drop(older);
    assert!(scratch.path("home/saves.db-wal").metadata().unwrap().len() > 0);
    assert_eq!(scratch.json("history"), truth);

    let (mut game, _) = Running::start(&scratch, "");
    game.play(&ARROWS);
    assert!(!scratch.path("home/saves.db-wal").exists() && !scratch.path("home/saves.db-shm").exists());
    assert_eq!(game.quit().0, 0);
}
