//! Saves under kills and rivals, and files that are not ours to write to.

use std::fs;
use std::io::Read;
use std::time::Duration;

use rand::prelude::*;
use serde_json::Value;

use crate::common::{ARROWS, Scratch};
use crate::running::{Running, database};

#[test]
fn two_hundred_kills_lose_no_turn_that_was_shown() {
    let scratch = Scratch::new();
    let mut shown = scratch.end("--save --size 10x10 --seed 1", &ARROWS)["moves"].as_i64().unwrap();
    let mut dice = StdRng::seed_from_u64(1);
    for _ in 0..200 {
        let (mut game, opening) = Running::start(&scratch, "");
        assert!(opening["moves"].as_i64().unwrap() >= shown, "saw {shown} moves, then {opening}");
        game.send(&ARROWS.repeat(25));
        shown = game.reply()["moves"].as_i64().unwrap();
        std::thread::sleep(Duration::from_micros(dice.random_range(0..4_000)));
        game.0.kill().unwrap();
        let mut rest = String::new();
        game.1.read_to_string(&mut rest).unwrap();
        let whole_replies = rest.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        shown = whole_replies.fold(shown, |_, reply| reply["moves"].as_i64().unwrap());
        game.0.wait().unwrap();
    }
    assert_eq!(scratch.json("history").as_array().unwrap().len(), 1);
    scratch.run("replay 1 --verify").succeeds();
}

#[test]
fn a_second_copy_is_told_and_gets_its_own_game() {
    let scratch = Scratch::new();
    scratch.play("--mod 5x5 --save", &ARROWS);
    let (mut first, _) = Running::start(&scratch, "--mod 5x5");
    let (mut second, opening) = Running::start(&scratch, "--mod 5x5");
    assert_eq!(opening["moves"], 0);
    for refused in ["resume 1", "forget 1"] {
        scratch.run(refused).exits(1).says(&["open in another tilemod"]);
    }
    for _ in 0..5 {
        first.play(&ARROWS);
        second.play(&ARROWS);
    }
    assert!(second.quit().1.contains("game 1 is open in another tilemod"));
    assert_eq!(first.quit(), (0, String::new()));
    for id in [1, 2] {
        scratch.run(&format!("replay {id} --verify")).succeeds();
    }
}

#[test]
fn two_copies_do_not_mix_even_if_the_lock_is_gone() {
    let scratch = Scratch::new();
    scratch.play("--mod 5x5 --save", &ARROWS);
    let (mut first, _) = Running::start(&scratch, "--mod 5x5");
    fs::remove_file(scratch.path("home/game-1.lock")).unwrap();
    let (mut second, _) = Running::start(&scratch, "--mod 5x5");
    let ends = [first.play(&["left", "up", "right"]), second.play(&["right", "down"])];
    assert_eq!((first.quit().0, second.quit().0), (0, 0));
    for (id, end) in (1..).zip(ends) {
        assert_eq!(scratch.end(&format!("resume {id}"), &[])["board"], end["board"]);
        scratch.run(&format!("replay {id} --verify")).succeeds();
    }
}

#[test]
fn many_first_starts_at_once_all_save() {
    let scratch = Scratch::new();
    std::thread::scope(|threads| {
        for seed in 0..8 {
            let scratch = &scratch;
            threads.spawn(move || scratch.play(&format!("--save --seed {seed}"), &ARROWS));
        }
    });
    assert_eq!(scratch.json("history").as_array().unwrap().len(), 8);
}

#[test]
fn play_goes_on_unsaved_and_catches_up_when_it_can() {
    let scratch = Scratch::new();
    scratch.write("home", "a file where the folder should be");
    let (mut game, _) = Running::start(&scratch, "--seed 1");
    game.play(&ARROWS);
    fs::remove_file(scratch.path("home")).unwrap();
    let end = game.play(&ARROWS);
    let (status, errors) = game.quit();
    assert!(status == 1 && errors.matches("not saved").count() == 1, "{errors}");
    assert_eq!(scratch.json("history")[0]["moves"], end["moves"]);
    scratch.run("replay 1 --verify").succeeds();
}

#[test]
fn a_file_that_is_damaged_newer_or_foreign_is_left_as_it_is() {
    type Spoil = fn(&Scratch);
    let spoils: [(Spoil, &str); 4] = [
        (|scratch| scratch.write("home/saves.db", ""), "damaged"),
        (|scratch| scratch.write("home/saves.db", "not a database, ".repeat(500)), "damaged"),
        (|scratch| database(scratch).execute_batch("PRAGMA user_version = 999").unwrap(), "upgrade tilemod"),
        (|scratch| database(scratch).execute_batch("PRAGMA application_id = 5").unwrap(), "another program"),
    ];
    for (spoil, words) in spoils {
        let scratch = Scratch::new();
        scratch.play("--save", &ARROWS);
        spoil(&scratch);
        let before = fs::read(scratch.path("home/saves.db")).unwrap();
        let ran = scratch.run_with("--save --json", ARROWS.join("\n")).exits(1).says(&["not saved", words]);
        assert_ne!(ran.replies()[4]["moves"], 0);
        for command in ["forget 1", "history"] {
            scratch.run(command).exits(1).says(&["saves.db", words]);
        }
        assert!(fs::read(scratch.path("home/saves.db")).unwrap() == before);
    }
}

#[test]
fn turns_reach_the_save_file_by_themselves_while_the_game_is_open() {
    let scratch = Scratch::new();
    let (mut game, _) = Running::start(&scratch, "--size 10x10");
    let end = game.play(&ARROWS.repeat(20));
    let journal = scratch.path("home/game-1.journal");
    let is_emptied = |_| {
        std::thread::sleep(Duration::from_millis(20));
        journal.metadata().unwrap().len() == 0
    };
    assert!((0..3000).any(is_emptied));
    game.0.kill().unwrap();
    game.0.wait().unwrap();
    fs::remove_file(journal).unwrap();
    assert_eq!(scratch.json("resume 1")["board"], end["board"]);
}

#[test]
fn a_long_read_holds_up_no_game() {
    let scratch = Scratch::new();
    scratch.play("--save", &ARROWS);
    let reader = database(&scratch);
    reader.execute_batch("BEGIN; SELECT count(*) FROM turns").unwrap();
    let end = scratch.end("--save --new", &ARROWS);
    assert_eq!(scratch.json("resume 2")["board"], end["board"]);
    drop(reader);
    scratch.run("replay 2 --verify").succeeds();
}

#[test]
fn games_in_quick_succession_are_all_kept_and_leave_no_files() {
    let scratch = Scratch::new();
    scratch.play("--save --seed 1", &["left", "right", "new"].repeat(200));
    assert_eq!(fs::read_dir(scratch.path("home")).unwrap().count(), 1);
    let history = scratch.json("history");
    let game = |game: &Value| (game["id"].as_i64().unwrap(), game["seed"].as_i64().unwrap());
    assert!(history.as_array().unwrap().iter().map(game).eq((1..=200).rev().map(|id| (id, id))));
}

#[test]
fn a_game_outlives_the_deletion_of_the_data_folder() {
    for before in [&["look"][..], &ARROWS] {
        let scratch = Scratch::new();
        let (mut game, _) = Running::start(&scratch, "--seed 1");
        game.play(before);
        fs::rename(scratch.path("home"), scratch.path("moved")).unwrap();
        let end = game.play(&ARROWS);
        assert_eq!(game.quit(), (0, String::new()));
        assert_eq!(scratch.json("--save")["board"], end["board"]);
    }
}
