//! `config.toml` and themes.

use vt100::{Color, MouseProtocolMode};

use crate::common::Scratch;
use crate::pty::*;
use crate::{board, open, with_still_mod};

fn background(session: &mut Session) -> Color {
    session.with(|output| output.screen().cell(5, 0).unwrap().bgcolor())
}

#[test]
fn keys_can_be_bound_and_the_mouse_left_alone() {
    let scratch = with_still_mod("", "");
    scratch.write(
        "home/config.toml",
        "\u{feff}mouse = false\r\n[keys]\r\nundo = ['Backspace', 'Z']\r\nright = 'u'\r\n",
    );
    let mut game = open(&scratch, &format!("--mod mine {}", board("2 . . .")));
    assert_eq!(game.with(|output| output.screen().mouse_protocol_mode()), MouseProtocolMode::None);
    game.shows("backspace undo")
        .press("d")
        .settles()
        .shows("Moves 0")
        .press("u")
        .shows("Moves 1")
        .press("z")
        .shows("Moves 0");
}

#[test]
fn mistakes_name_the_line_and_the_fix() {
    let mistakes = [
        ("mouse = true\nthme = 'dark'", "config.toml:2", "did you mean `theme`?"),
        ("theme = 'drak'", "config.toml:1", "did you mean `dark`?"),
        ("animation = 'fast'", "config.toml:1", "from 0.1 to 10"),
        ("animation = -1", "config.toml:1", "from 0.1 to 10"),
        ("mouse = 'no'", "config.toml:1", "true or false"),
        ("[keys]\nudno = 'z'", "config.toml:2", "did you mean `undo`?"),
        ("[keys]\nundo = 'bakspace'", "config.toml:2", "did you mean `backspace`?"),
        ("[keys]\nundo = 'z'\nredo = 'Z'", "config.toml:3", "bound twice"),
        ("[keys]\nundo = 'ctrl+z'", "config.toml:2", "belongs to the terminal"),
        ("theme = 'mine'", "mine.toml:1", "holds no colour"),
    ];
    for (config, place, fix) in mistakes {
        let scratch = Scratch::new();
        scratch.write("home/config.toml", config);
        scratch.write("home/themes/mine.toml", "tiles = []");
        Session::start(command(&scratch, ""), 200, 24).exits(1).shows(place).shows(fix);
    }
}

#[test]
fn the_theme_comes_from_the_command_line_then_the_config_then_the_last_pick() {
    let scratch = Scratch::new();
    scratch.write("home/themes/sea.toml", "base = 'dark'\nbackground = '#001122'");
    let mut game = open(&scratch, "--mod classic");
    assert_eq!(background(&mut game), Color::Rgb(0xfa, 0xf8, 0xef));
    game.press("t").shows("Theme: dark").press("tttt").shows("Theme: sea").press("q").exits(0);
    assert_eq!(background(&mut open(&scratch, "--mod classic")), Color::Rgb(0, 0x11, 0x22));
    scratch.write("home/config.toml", "theme = 'light'");
    assert_eq!(background(&mut open(&scratch, "--mod classic")), Color::Rgb(255, 255, 255));
    scratch.write("red.toml", "background = '#300'");
    assert_eq!(background(&mut open(&scratch, "--mod classic --theme red.toml")), Color::Rgb(0x33, 0, 0));
}

#[test]
fn the_manuals_examples_load() {
    let manual = include_str!("../../docs/playing.md");
    let examples: Vec<&str> =
        manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let [theme, config] = examples[..] else { panic!("the manual has a theme and a config.toml") };
    let scratch = Scratch::new();
    scratch.write("home/themes/sea.toml", theme);
    scratch.write("home/config.toml", config);
    open(&scratch, "--mod classic --theme sea").shows("f1 hint").press("\x03").exits(0);
}
