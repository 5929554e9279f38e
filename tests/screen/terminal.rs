//! The terminal comes back whole, however the program ends.

use std::io::Read;
use std::time::{Duration, Instant};

use portable_pty::native_pty_system;

use crate::common::{ARROWS, BINARY, Scratch};
use crate::page::with_boxes;
use crate::pty::*;
use crate::waiting::STUCK;
use crate::{open, open_80x24, with_still_mod};

#[test]
fn quitting_restores_it() {
    for keys in ["q", "\x03", "n\x03", "?q"] {
        let scratch = Scratch::new();
        let mut game = open(&scratch, "--mod classic");
        assert!(!game.is_restored());
        game.press(keys).exits(0);
    }
}

#[test]
#[should_panic(expected = "waited in vain")]
fn the_harness_does_not_take_a_missing_frame_for_hidden_words() {
    open(&Scratch::new(), "--mod classic").press("q").hides("Start a new game?");
}

#[test]
fn a_signal_restores_it() {
    for number in [libc::SIGTERM, libc::SIGHUP, libc::SIGINT] {
        let scratch = Scratch::new();
        open(&scratch, "--mod classic").signal(number).exits(0);
    }
}

#[test]
fn a_script_that_cannot_be_stopped_restores_it() {
    let scratch = with_still_mod(
        "",
        &format!("function rules.status(game) if game.moves > 0 then {STUCK} end return '' end"),
    );
    open(&scratch, "--mod mine --board '2 .'").press(RIGHT).exits(1).shows("in `status`");
}

/// A shell, in which a game has been started and then stopped by Ctrl-Z.
fn suspended(scratch: &Scratch) -> Session {
    let mut shell = command(scratch, "-i");
    shell.get_argv_mut()[0] = "/bin/sh".into();
    shell.env("PS1", "ready>");
    let mut session = Session::start(shell, 72, 13);
    session.shows("ready>").press(&format!("'{BINARY}' --mod classic --board '2 2 . .'\n")).shows("Score 0");
    session
        .press("\x1a")
        .waits_for("the shell's screen", |output| is_plain(output.screen()))
        .shows("Stopped");
    session
}

#[test]
fn ctrl_z_hands_it_to_the_shell_and_fg_takes_it_back() {
    let scratch = Scratch::new();
    let mut session = suspended(&scratch);
    session.press("fg\n").shows("Score 0").press(LEFT).shows("Score 4");
    session.press("q").waits_for("the shell's screen", |output| is_plain(output.screen()));
}

#[test]
fn a_suspended_game_can_be_killed() {
    let scratch = Scratch::new();
    let mut session = suspended(&scratch);
    session.press("kill %1; bg %1 >/dev/null; while kill -0 %1 2>/dev/null; do jobs >/dev/null; sleep 1; done; echo all' 'gone\n");
    session.shows("all gone").waits_for("the shell's screen", |output| is_plain(output.screen()));
}

#[test]
fn the_game_ends_when_its_terminal_goes_away_even_with_no_signal() {
    for is_controlling in [true, false] {
        let (scratch, pty) = (Scratch::new(), native_pty_system().openpty(size(80, 24)).unwrap());
        let mut command = command(&scratch, "--mod classic");
        command.set_controlling_tty(is_controlling);
        let mut child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, mut seen) = (pty.master.try_clone_reader().unwrap(), Vec::new());
        while find(&seen, b"\x1b[?2026l").is_none() {
            let mut buffer = [0; 4096];
            let length = reader.read(&mut buffer).unwrap();
            seen.extend(&buffer[..length]);
        }
        drop((reader, pty));
        let began = Instant::now();
        while child.try_wait().unwrap().is_none() {
            assert!(began.elapsed() < PATIENCE || child.kill().is_err(), "it is still running");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

#[test]
fn every_screen_survives_any_size() {
    let scratch = with_boxes(16, 16);
    scratch.play("--mod classic --size 2x2 --seed 1 --save", &ARROWS.repeat(20));
    let games = ["mine", "sudoku", "nonogram", "hex"].map(|name| (format!("--mod {name}"), "i"));
    let menus =
        ["", "?", "/soko\rg", "/soko\ro\x1b[B/a/long/path", "/mines\r", "2", "2f", "2r", "2v", "3", "4"];
    for (args, keys) in games.into_iter().chain(menus.map(|keys| (String::new(), keys))) {
        let mut session = open_80x24(&scratch, &args);
        session.press(keys);
        for (columns, rows) in [
            (1, 1),
            (2, 40),
            (200, 2),
            (9, 3),
            (21, 6),
            (21, 25),
            (37, 7),
            (37, 19),
            (66, 11),
            (72, 16),
            (180, 50),
        ] {
            session.resize(columns, rows).press("\x1b[<65;1;1M").settles().with(Output::clear);
        }
        session.press("\x03").exits(0);
    }
}

#[test]
fn a_mouse_report_from_outside_the_window_is_harmless() {
    let scratch = Scratch::new();
    open(&scratch, "--mod classic").press("\x1b[<0;0;0M\x1b[<0;0;0m").press("q").exits(0);
}

#[test]
fn a_window_that_is_too_small_says_so_until_it_grows() {
    let scratch = Scratch::new();
    open(&scratch, "--mod classic").resize(20, 2).shows("Window too small").resize(80, 24).shows("SCORE");
}
