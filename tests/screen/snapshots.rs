//! What each screen looks like. After a change that is meant, `INSTA_UPDATE=always cargo test --test
//! screen snapshots` records them again, and the diff shows what the player will notice.

use std::collections::BTreeMap;
use std::fmt::Write;

use vt100::{Cell, Color};

use crate::common::{ARROWS, Scratch};
use crate::looks::*;
use crate::pty::*;
use crate::started;

const USUAL: (u16, u16) = (80, 24);
const LARGE: (u16, u16) = (140, 44);
const SMALL: (u16, u16) = (40, 15);
const MIDGAME: &str = "--mod classic --seed 1 --board '2 . . . / 4 8 . . / 16 32 64 . / 2048 512 256 128'";

fn still() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("home/config.toml", "animation = 'off'");
    scratch
}

/// With five games of two mods, one of them assisted.
fn with_history() -> Scratch {
    let scratch = still();
    scratch.play("--mod threes --seed 1 --save", &ARROWS);
    for (seed, rounds) in [(1, 3), (2, 12), (3, 6)] {
        scratch.play(&format!("--seed {seed} --save"), &ARROWS.repeat(rounds));
    }
    scratch.play("--seed 4 --save", &[&ARROWS.repeat(9)[..], &["undo"]].concat());
    scratch
}

fn open(environment: Environment, (columns, rows): (u16, u16), scratch: &Scratch, args: &str) -> Session {
    started(Session::start(command_in(environment, scratch, args), columns, rows))
}

/// Dates and clocks become `#`s.
fn without_times(row: &str) -> String {
    let mut row: Vec<char> = row.chars().collect();
    for mask in ["####-##-## ##:##", "####-##-##", "#:##.#", "#:##"] {
        for start in 0..row.len() {
            let fits = |(at, wanted): (usize, char)| {
                row.get(start + at)
                    .is_some_and(|&c| if wanted == '#' { c.is_ascii_digit() } else { c == wanted })
            };
            if mask.chars().enumerate().all(fits) {
                row.splice(start..start + mask.len(), mask.chars());
            }
        }
    }
    row.into_iter().collect()
}

fn style(cell: &Cell) -> String {
    let name = |colour| match colour {
        Color::Default => "default".to_owned(),
        Color::Idx(index) => index.to_string(),
        Color::Rgb(r, g, b) => format!("#{r:02x}{g:02x}{b:02x}"),
    };
    let ground = format!("{}{}", name(cell.bgcolor()), if cell.inverse() { " inverted" } else { "" });
    if cell.contents().trim().is_empty() {
        ground
    } else {
        format!("{ground} under {}{}", name(cell.fgcolor()), if cell.bold() { " bold" } else { "" })
    }
}

/// The text, and then each style with how many cells have it, and the first and last of them.
fn picture(output: &mut Output) -> String {
    let (columns, rows) = output.size();
    let mut picture = String::new();
    for row in output.screen().rows(0, columns) {
        writeln!(picture, "|{}", without_times(&row).trim_end()).unwrap();
    }
    let mut styles = BTreeMap::<String, Vec<(u16, u16)>>::new();
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        styles.entry(style(output.screen().cell(row, column).unwrap())).or_default().push((column, row));
    }
    for (style, cells) in styles {
        writeln!(picture, "{style}: {} from {:?} to {:?}", cells.len(), cells[0], cells[cells.len() - 1])
            .unwrap();
    }
    picture
}

#[track_caller]
pub fn looks_like(name: &str, session: &mut Session) {
    let picture = session.settles().with(picture);
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, picture);
    });
}

#[test]
fn a_game_in_each_terminal() {
    let names = ["true_colour", "256", "16", "no_colour", "ascii", "ascii_no_colour"];
    for (name, environment) in names.into_iter().zip(TERMINALS) {
        looks_like(&format!("classic_{name}"), &mut open(environment, USUAL, &still(), MIDGAME));
    }
}

#[test]
fn a_game_at_each_size() {
    for (name, size) in [("large", LARGE), ("small", SMALL), ("tiny", (24, 7))] {
        looks_like(&format!("classic_{name}"), open(TRUE_COLOUR, size, &still(), MIDGAME).press(RIGHT));
    }
}

#[test]
fn other_kinds_of_game() {
    for (name, keys) in [("minesweeper", " "), ("sokoban", ""), ("fifteen", ""), ("lights-out", "d")] {
        let args = format!("--mod {name} --seed 1 --theme dark");
        looks_like(name, open(TRUE_COLOUR, USUAL, &still(), &args).press(keys));
    }
    looks_like("scrolled", &mut open(TRUE_COLOUR, SMALL, &still(), "--mod minesweeper --size 40x30"));
}

#[test]
fn what_lies_over_a_game() {
    let scratch = still();
    let mut game = open(TRUE_COLOUR, USUAL, &scratch, MIDGAME);
    looks_like("help", game.press("?"));
    looks_like("question", game.press(ESC).press(RIGHT).press("n"));
    looks_like("log", game.press(ESC).press("\t"));
    looks_like("help_clicks", open(COLOURS_16, USUAL, &scratch, "--mod minesweeper --seed 1").press("?"));
}

#[test]
fn endings() {
    let won = "--mod classic --seed 1 --board '1024 1024 . / . . . / . . .'";
    looks_like("won", open(TRUE_COLOUR, USUAL, &still(), won).press(LEFT));
    let lost = "--mod classic --seed 1 --board '16 16 / 64 128'";
    looks_like("lost_small", open(TRUE_COLOUR, SMALL, &still(), lost).press(LEFT));
}

#[test]
fn the_menu() {
    let scratch = with_history();
    let has_preview = |output: &Output| output.words().contains("16");
    let mut menu = open(TRUE_COLOUR, (80, 20), &scratch, "");
    looks_like("menu", menu.waits_for("the preview", has_preview));
    looks_like("menu_options", menu.press("o"));
    looks_like("menu_help", menu.press(ESC).press("?"));
    looks_like("menu_search", menu.press(ESC).press("/nothing"));
    looks_like(
        "menu_ascii",
        open(ASCII_NO_COLOUR, (80, 20), &scratch, "").waits_for("the preview", has_preview),
    );
    looks_like("menu_small", open(COLOURS_16, SMALL, &scratch, "").waits_for("the preview", has_preview));
}

#[test]
fn the_history_and_the_statistics() {
    let scratch = with_history();
    for (name, environment, size) in
        [("usual", TRUE_COLOUR, USUAL), ("large", COLOURS_256, LARGE), ("ascii", ASCII_NO_COLOUR, (60, 20))]
    {
        let mut session = open(environment, size, &scratch, "");
        looks_like(&format!("history_{name}"), session.press("2").press(DOWN));
        looks_like(&format!("statistics_{name}"), session.press("3").hides("Counting"));
    }
    looks_like("history_small", open(COLOURS_16, SMALL, &scratch, "").press("2"));
}

#[test]
fn a_replay() {
    let scratch = with_history();
    let mut viewer = open(TRUE_COLOUR, USUAL, &scratch, "replay 3");
    looks_like("replay", viewer.press("30\r"));
    looks_like("replay_help", viewer.press("?"));
}
