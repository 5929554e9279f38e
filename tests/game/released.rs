//! Whatever an earlier release stored still opens, and the four original games deal as they always did.
//! Nothing here, nor in `fixtures`, may be changed to make a test pass.

use serde_json::json;

use crate::common::{ARROWS, Scratch, rows};

#[test]
fn a_seed_gives_the_game_that_it_always_gave() {
    for (name, score, board) in [
        ("classic", 36, ". . 2 4 / . . 8 2 / . 2 2 8 / . . . ."),
        ("5x5", 28, "2 4 8 4 2 / . . . . 4 / . . . . 2 / . 2 . . . / . . . . ."),
        ("fibonacci", 30, ". . 3 1 / . . . 8 / . 1 . 1 / . . . ."),
        ("fifteen", 0, "7 15 8 2 / 4 . 1 3 / 5 11 9 13 / 6 14 12 10"),
    ] {
        let commands = [&ARROWS[..], &["click 2 2"], &ARROWS, &ARROWS].concat();
        let end = Scratch::new().end(&format!("--mod {name} --seed 1"), &commands);
        assert_eq!((&end["score"], rows(&end["board"]).as_str()), (&json!(score), board), "{name}");
    }
}

#[test]
fn a_save_file_of_format_1_opens_whole() {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-1.db"));
    let history = scratch.json("history");
    let column = |key: &str| json!([0, 1, 2].map(|game| &history[game][key]));
    assert_eq!(column("mod"), json!(["keeper", "fifteen", "classic"]));
    assert_eq!((column("score"), column("moves")), (json!([3, 0, 24]), json!([7, 1, 10])));
    assert_eq!(
        (column("won"), column("assisted")),
        (json!([false, true, false]), json!([false, true, true]))
    );
    assert_eq!((&history[0]["seed"], &history[0]["options"]), (&json!(u64::MAX), &json!({"bonus": 0.25})));

    let kept = scratch.end("resume 3", &[]);
    assert_eq!((&kept["status"], rows(&kept["tags"]).as_str()), (&json!("2.0 é 0.1178"), ". -2 -4 / . . ."));
    let redone = scratch.end("resume 1", &["redo"]);
    assert_eq!(rows(&redone["board"]), ". . 2 4 / . . 8 2 / . . . 4 / . . 2 4");
    for id in 1..=3 {
        scratch.play(&format!("resume {id}"), &ARROWS);
        scratch.run(&format!("replay {id} --verify")).succeeds();
    }
}

#[test]
fn a_save_file_of_format_2_opens_whole() {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-2.db"));
    let history = scratch.json("history");
    let column = |key: &str| json!([0, 1, 2, 3].map(|game| &history[game][key]));
    assert_eq!(
        (column("id"), column("mod")),
        (json!([5, 4, 3, 1]), json!(["dealer", "dealer", "fifteen", "classic"]))
    );
    assert_eq!((column("score"), column("moves")), (json!([40, 20, 0, 16]), json!([13, 7, 1, 4])));
    assert_eq!(
        (column("won"), column("assisted")),
        (json!([false, false, true, false]), json!([true, false, true, true]))
    );
    assert_eq!(column("size"), json!(["5x3", "5x3", "3x3", "2x2"]));
    assert_eq!((&history[0]["seed"], &history[0]["options"]), (&json!(u64::MAX), &json!({"bonus": 0.25})));
    assert_eq!(
        (&history[0]["date"], &history[0]["seconds"]),
        (&json!("2026-12-25T13:19:04Z"), &json!(1.892))
    );

    assert_eq!(scratch.end("resume 4", &[])["status"], "2.0 9 706 0.0445");
    assert_eq!(scratch.end("resume 5", &[])["status"], "2.0 16 943 0.0054");
    assert_eq!(rows(&scratch.end("resume 1", &["redo", "redo"])["board"]), "8 2 / 2 4");
    for id in [1, 3, 4, 5] {
        scratch.play(&format!("resume {id}"), &ARROWS);
        scratch.run(&format!("replay {id} --verify")).succeeds();
    }
    scratch.play("--save --new", &ARROWS);
    assert_eq!(scratch.json("history")[0]["id"], 7);
}

#[test]
fn an_export_of_format_1_verifies() {
    let scratch = Scratch::new();
    scratch.write("game.json", include_bytes!("fixtures/export-format-1.json"));
    scratch.run("replay game.json --verify").succeeds().says(&["7 turns of keeper", "score 3"]);
}

#[test]
fn every_kind_of_input_is_read_back_from_a_save_and_from_an_export() {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-2-inputs.db"));
    scratch.write("game.json", include_bytes!("fixtures/export-format-1-inputs.json"));
    let heard = "move 1 -1 move -1 1 click 0 2 right drag 1 1 3 2 right write 2 1 X true write 2 1 # false write 2 1  false";
    for game in ["1", "game.json"] {
        scratch.run(&format!("replay {game} --verify")).succeeds().says(&["7 turns"]);
        scratch.run(&format!("replay {game}")).succeeds().says(&[heard]);
    }
}

#[test]
fn a_save_file_of_format_3_opens_whole() {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-3.db"));
    let history = scratch.json("history");
    let column = |key: &str| json!([0, 1, 2].map(|game| &history[game][key]));
    assert_eq!(column("daily"), json!(["2026-03-01", null, null]));
    assert_eq!((column("repeat"), column("won")), (json!([false, true, false]), json!([true, true, false])));
    assert_eq!(history[2]["options"]["pack"]["file"], "mine.txt");
    scratch.run("history").says(&[" left "]);

    let export = scratch.run("export 1").succeeds().replies().remove(0);
    for (name, text) in export["files"].as_object().unwrap() {
        scratch.write(&format!("mods/racer/{name}"), text.as_str().unwrap());
    }
    scratch.write("other name.txt", "Café");
    assert_eq!(scratch.json("levels --mod racer --set 'pack=other name.txt'")[0]["best"], 1189);
    assert_eq!(scratch.json("daily --date 2026-03-01")["share"], "tilemod 2026-03-01 | racer: 0:00.001");
    assert_eq!(scratch.end("resume 1", &["redo"])["status"], "Café");
    for id in 1..=3 {
        scratch.run(&format!("replay {id} --verify")).succeeds();
    }
}

#[test]
fn a_save_file_of_format_4_opens_whole_with_the_journal_that_a_kill_left() {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-4.db"));
    scratch.write("home/game-4.journal", include_bytes!("fixtures/saves-format-4.journal"));
    let history = scratch.json("history");
    let column = |key: &str| json!([0, 1, 2, 3].map(|game| &history[game][key]));
    assert_eq!((column("moves"), column("bot")), (json!([3, 1, 3, 3]), json!([false, false, true, false])));
    assert_eq!(column("daily"), json!([null, "2999-01-01", null, null]));

    // Games 1 and 2 are of two mods with one name.
    for (id, best) in [(1, json!(3)), (2, json!(null))] {
        let export = scratch.run(&format!("export {id}")).succeeds().replies().remove(0);
        for (name, text) in export["files"].as_object().unwrap() {
            scratch.write(&format!("mods/racer/{name}"), text.as_str().unwrap());
        }
        assert_eq!(scratch.json("levels --mod racer")[0]["best"], best);
    }
    assert_eq!(scratch.end("resume 4", &["left"])["won"], true);
    for id in 1..=4 {
        scratch.run(&format!("replay {id} --verify")).succeeds();
    }
}

#[test]
fn a_save_file_of_format_5_opens_whole_with_the_journal_that_a_kill_left() {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-5.db"));
    scratch.write("home/game-3.journal", include_bytes!("fixtures/saves-format-5.journal"));
    let history = scratch.json("history");
    let column = |key: &str| json!([0, 1, 2].map(|game| &history[game][key]));
    assert_eq!(column("opponent"), json!(["friend", "easy", null]));
    assert_eq!((column("side"), column("result")), (json!([1, 2, null]), json!(["draw", 2, null])));
    let resumed = scratch.end("resume 1", &["undo", "redo"]);
    assert_eq!(json!([resumed["pace"], resumed["status"]]), json!([160, "8 7 6 5 4 3 2 1"]));
    for id in 1..=3 {
        scratch.run(&format!("replay {id} --verify")).succeeds();
    }
}

#[test]
fn exports_of_a_game_for_two_and_of_one_with_ticks_verify() {
    let scratch = Scratch::new();
    scratch.write("two.json", include_bytes!("fixtures/export-format-1-two-players.json"));
    scratch.write("ticks.json", include_bytes!("fixtures/export-format-1-ticks.json"));
    scratch.run("replay two.json --verify").succeeds().says(&["won by Yellow"]);
    scratch.run("replay ticks.json --verify").succeeds().says(&["9 turns of crawl"]);
}

#[test]
fn an_export_with_a_file_of_the_players_verifies() {
    let scratch = Scratch::new();
    scratch.write("game.json", include_bytes!("fixtures/export-format-1-file.json"));
    scratch.run("replay game.json --verify").succeeds().says(&["1 turn of racer"]);
    scratch.run("replay game.json").succeeds().says(&["click 1 1 middle", "Café"]);
}

#[test]
fn a_game_with_files_in_windows_1252_and_unmarked_utf_16_goes_on_and_verifies() {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-encodings.db"));
    scratch.write("game.json", include_bytes!("fixtures/export-encodings.json"));
    scratch.run("replay game.json --verify").succeeds().says(&["2 turns of cafe"]);
    assert_eq!(scratch.end("resume 1", &["left"])["status"], "thé crème 3 €");
    scratch.run("replay 1 --verify").succeeds().says(&["3 turns of cafe"]);

    // Once the mod has been saved as UTF-8, it is still the mod of that game.
    let export = scratch.run("export 1").succeeds().replies().remove(0);
    for (name, text) in export["files"].as_object().unwrap() {
        scratch.write(&format!("mods/cafe/{name}"), text.as_str().unwrap());
    }
    scratch.run("--mod cafe --save").succeeds().says(&["Resumed game 1"]);
}

#[test]
fn a_date_gives_the_games_that_it_always_gave() {
    let scratch = Scratch::new();
    let start = |name: &str| scratch.end(&format!("daily --mod {name} --date 2026-03-01"), &["look"]);
    assert_eq!(rows(&json!([start("fifteen")["board"][0]])), ". 10 15 4");
    assert_eq!(start("classic")["board"], scratch.json("--seed 20260301")["board"]);
}
