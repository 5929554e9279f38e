//! On a full disk or in a read-only folder, all that was saved can still be read.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rusqlite::config::DbConfig;

use crate::common::{ARROWS, BINARY, Scratch};
use crate::running::{Running, database, limited, ran, with_format_1};

const NOBODY: u32 = 65534;
const READERS: [&str; 4] = ["history --json", "export 1", "export 1 --format csv", "replay 1 --verify"];

/// Ways to come by a save file: of each format, with all in the file or some still in a log or a journal.
const HOMES: [fn() -> Scratch; 4] = [
    with_format_1,
    || {
        let scratch = with_format_1();
        let db = database(&scratch);
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
        db.execute_batch("UPDATE games SET played_ms = 7000").unwrap();
        scratch
    },
    || {
        let scratch = Scratch::new();
        scratch.play("--save --seed 1", &ARROWS);
        scratch
    },
    || {
        let scratch = Scratch::new();
        let (mut game, _) = Running::start(&scratch, "--seed 1");
        game.play(&ARROWS);
        game.0.kill().unwrap();
        game.0.wait().unwrap();
        scratch
    },
];

/// What the [`READERS`] print for a copy of the home that is writable.
fn truths(scratch: &Scratch) -> [String; 4] {
    let copy = Scratch::new();
    assert!(
        Command::new("cp")
            .arg("-R")
            .args([scratch.path("home"), copy.path("home")])
            .status()
            .unwrap()
            .success()
    );
    READERS.map(|args| copy.run(args).succeeds().out)
}

fn shell(scratch: &Scratch, script: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", script, BINARY])
            .current_dir(scratch.path(""))
            .status()
            .unwrap()
            .success()
    );
}

/// Permissions do not bind root, so then the command is run as somebody else, from a copy in their reach.
fn unprivileged(scratch: &Scratch, args: &str) -> Command {
    let mut command = Command::new(BINARY);
    if scratch.path("").metadata().unwrap().uid() == 0 {
        shell(
            scratch,
            "chmod 755 . && (test -e tilemod || ln \"$0\" tilemod 2>/dev/null || cp \"$0\" tilemod)",
        );
        command = Command::new(scratch.path("tilemod"));
        command.uid(NOBODY).gid(NOBODY);
    }
    command.args(args.split(' ')).current_dir(scratch.path("")).env("TILEMOD_HOME", "home");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[test]
fn a_full_disk_stops_the_saving_but_not_the_game() {
    let scratch = Scratch::new();
    let played = limited(&scratch, "-f 100", "--json --save --size 10x10", &ARROWS.repeat(100).join("\n"));
    assert_eq!(played.exits(1).says(&["not saved"]).replies().len(), 401);
    scratch.run("replay 1 --verify").succeeds();
}

#[test]
fn a_full_disk_is_still_read() {
    for home in HOMES {
        let scratch = home();
        let truths = truths(&scratch);
        for (args, truth) in READERS.iter().zip(&truths) {
            assert_eq!(limited(&scratch, "-f 0", args, "").succeeds().out, *truth);
        }
        let replies =
            limited(&scratch, "-f 0", "resume 1 --json", "undo").exits(1).says(&["not saved"]).replies();
        assert_eq!(replies[1]["changed"], true);
        assert_eq!(READERS.map(|args| scratch.run(args).out), truths);
    }
}

#[test]
fn a_read_only_folder_is_still_read_and_a_game_catches_up_when_it_can() {
    for home in HOMES {
        let scratch = home();
        let truths = truths(&scratch);
        shell(&scratch, "chmod -R a+rX,a-w home");
        assert_eq!(READERS.map(|args| ran(unprivileged(&scratch, args)).succeeds().out), truths);

        let (mut game, opening) = Running::spawn(unprivileged(&scratch, "resume 1 --json"));
        assert_ne!(opening["moves"], 0);
        game.play(&ARROWS);
        shell(&scratch, "chmod -R a+w home");
        let end = game.play(&ARROWS);
        let (status, errors) = game.quit();
        assert!(status == 1 && errors.matches("not saved").count() == 1, "{errors}");
        assert_eq!(scratch.end("resume 1", &[])["moves"], end["moves"]);
        scratch.run("replay 1 --verify").succeeds();
    }
}
