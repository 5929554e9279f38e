//! Damage to the save file is found, and goes no further than it has to.

use std::fs;

use rand::prelude::*;

use crate::common::{ARROWS, Scratch};
use crate::running::database;

#[test]
fn one_damaged_game_blocks_no_other() {
    for damage in [
        "UPDATE turns SET packed = x'ffff' WHERE game = 2",
        "DELETE FROM turns WHERE game = 2 AND step = 1",
        "UPDATE turns SET game = 1, step = 50 WHERE game = 2 AND step = 2",
        "UPDATE turns SET packed = (SELECT packed FROM turns WHERE game = 1 AND step = 2) WHERE game = 2 AND step = 2",
        "UPDATE games SET sealed = 'x' WHERE id = 2",
        "UPDATE games SET sealed = (SELECT sealed FROM games WHERE id = 1) WHERE id = 2",
        "UPDATE games SET id = 10 WHERE id = 2",
        "DELETE FROM games WHERE id = 2",
        "UPDATE contents SET bytes = x'2d2d' WHERE rowid = (SELECT max(rowid) - 1 FROM contents)",
        "DELETE FROM contents WHERE rowid = (SELECT max(rowid) FROM contents)",
    ] {
        let scratch = Scratch::new();
        scratch.play("--save --mod fibonacci --seed 1", &ARROWS);
        scratch.play("--save --seed 1", &ARROWS);
        database(&scratch).execute_batch(damage).unwrap();
        for command in ["resume 2", "export 2", "export 2 --format csv", "replay 2 --verify"] {
            assert_eq!(
                scratch.run(command).exits(1).says(&["damaged", "tilemod forget 2"]).out,
                "",
                "{damage}"
            );
        }
        scratch.run("--save --mod fibonacci").succeeds().says(&["Resumed game 1"]);
        scratch.run_with("--save", "left\nright").succeeds().says(&["This is a new game", "damaged"]);
        for command in ["forget 2", "replay 1 --verify", "replay 3 --verify"] {
            scratch.run(command).succeeds();
        }
        let history = scratch.run("history --json").succeeds();
        assert_eq!(
            (history.replies()[0].as_array().unwrap().len(), history.err.as_str()),
            (2, ""),
            "{damage}"
        );
    }
}

#[test]
fn a_damaged_save_file_is_called_damaged_once_and_is_left_as_it_is() {
    for bytes in ["", "this is no database at all"] {
        let scratch = Scratch::new();
        scratch.write("home/saves.db", bytes);
        for command in ["history", "--save --play left"] {
            let errors = scratch.run(command).exits(1).says(&["saves.db", "move it away"]).err;
            assert_eq!(errors.matches("damaged").count(), 1, "{errors}");
        }
        assert_eq!(fs::read_to_string(scratch.path("home/saves.db")).unwrap(), bytes);
    }
}

#[test]
fn the_history_names_a_game_whose_row_has_gone() {
    let scratch = Scratch::new();
    scratch.play("--save", &["left", "right", "new", "left", "right"]);
    database(&scratch).execute_batch("DELETE FROM games WHERE id = 2").unwrap();
    let history = scratch.run("history --json").succeeds().says(&["game 2 is damaged", "tilemod forget 2"]);
    assert_eq!(history.replies()[0].as_array().unwrap().len(), 1);
}

#[test]
fn a_damaged_ledger_loses_no_game() {
    let scratch = Scratch::new();
    scratch.play("--save", &ARROWS);
    database(&scratch).execute_batch("UPDATE ledger SET sealed = x'0000'").unwrap();
    scratch.play("--save --new", &ARROWS);
    assert_eq!(scratch.json("history").as_array().unwrap().len(), 2);
    scratch.run("replay 1 --verify").succeeds();
}

/// For a longer sweep, set `TILEMOD_FLIPS` to a number of bits.
#[test]
fn a_flipped_bit_is_never_read_as_another_game() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.after(game) game.state.roll = math.random(1000) end");
    let game = [&ARROWS.repeat(12)[..], &["undo", "new"]].concat();
    scratch.play("--mod mine --save --size 5x5 --seed 1", &game.repeat(3));
    let commands = ["history --json", "export 1", "export 2 --format csv", "resume 3 --json"];
    let truths = commands.map(|command| scratch.run(command).succeeds().out);
    let whole = fs::read(scratch.path("home/saves.db")).unwrap();

    // Most zeros are room that is not in use.
    let used: Vec<usize> = (0..whole.len()).filter(|&at| whole[at] != 0).collect();
    let flips = std::env::var("TILEMOD_FLIPS").map_or(80, |flips| flips.parse().unwrap());
    let (mut dice, mut reported) = (StdRng::seed_from_u64(1), 0);
    for _ in 0..flips {
        let (at, bit) = (*used.choose(&mut dice).unwrap(), dice.random_range(0..8));
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << bit;
        fs::remove_dir_all(scratch.path("home")).unwrap();
        scratch.write("home/saves.db", flipped);
        for (command, truth) in commands.iter().zip(&truths) {
            let ran = scratch.run(command);
            if ran.out != *truth {
                assert!(ran.err.contains("damaged"), "bit {bit} of byte {at}, {command}: {ran:?}");
                assert!(
                    ran.out.is_empty() || command.starts_with("history"),
                    "bit {bit} of byte {at}: {ran:?}"
                );
                reported += 1;
            }
        }
    }
    assert!(reported > flips / 2, "only {reported} answers were changed");
}

#[test]
fn a_damaged_journal_is_reported_and_one_that_a_kill_cut_off_is_not() {
    let journal = include_bytes!("fixtures/saves-format-4.journal");
    let resume = |journal: &[u8]| {
        let scratch = Scratch::new();
        scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-4.db"));
        scratch.write("home/game-4.journal", journal);
        let (history, resumed) =
            (scratch.run("history").succeeds(), scratch.run("resume 4 --json").succeeds());
        let is_reported =
            [&history, &resumed].map(|ran| ran.err.contains("last turns of game 4 are damaged"));
        (resumed.replies()[0]["moves"].as_i64().unwrap(), is_reported)
    };
    assert_eq!(resume(&journal[..journal.len() - 1]), (2, [false; 2]));
    for at in (0..journal.len()).step_by(67).chain([1, 5]) {
        let mut flipped = journal.to_vec();
        flipped[at] ^= 16;
        let (moves, is_reported) = resume(&flipped);
        assert!(moves < 3 && is_reported == [true; 2], "byte {at}");
    }
}

#[test]
fn a_game_that_had_only_a_damaged_journal_is_damaged() {
    let scratch = Scratch::new();
    scratch.write("home/game-1.journal", "not the start of a game");
    scratch.run("history").succeeds().says(&["game 1 is damaged"]);
    scratch.run("resume 1").exits(1).says(&["tilemod forget 1"]);
    scratch.run("forget 1").succeeds();
    assert_eq!(scratch.run("history").succeeds().err, "");
}
