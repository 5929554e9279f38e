//! A mod's keys go before tilemod's own, and every command has another. Typing, and its keypad.

use vt100::Color;

use crate::common::Scratch;
use crate::looks::{NO_COLOUR, open_in};
use crate::pty::*;
use crate::{open_80x24, with_still_mod};

const BACKSPACE: &str = "\x7f";
const F1: &str = "\x1bOP";

/// The status line shows what has been typed. Enter scores, and `say`s so.
fn typewriter() -> Scratch {
    let manifest = "[board]\nsymbols = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm?']
        [actions]\nsend = { key = 'enter' }\nblank = { key = 'space' }";
    let hooks = "function rules.setup(game) game.state.text = '' end
        function rules.type(game, symbol)
          game.state.text = symbol == '' and game.state.text:sub(1, -2) or game.state.text .. symbol
        end
        function rules.action(game, name)
          if name == 'send' then game:say('Not a word') else game.state.text = game.state.text .. '_' end
        end
        function rules.status(game) return '<' .. game.state.text .. '>' end
        function rules.hint() return 'type z' end
        local colours = { w = '#22aa44', e = '#ddbb22', r = '#666666' }
        function rules.keypad(symbol) return colours[symbol] and { bg = colours[symbol] } end";
    with_still_mod(manifest, hooks)
}

#[test]
fn symbols_and_actions_take_their_keys_and_the_commands_keep_their_second_ones() {
    let scratch = typewriter();
    let mut game = open_80x24(&scratch, "--mod mine");
    game.shows("ctrl+u undo").shows("f1 help").press("qUnit? ").press(LEFT).shows("<qunit?_>");
    game.press(BACKSPACE)
        .shows("<qunit?>")
        .press("\x15\x15")
        .shows("<qunit?>")
        .press("\x15")
        .shows("<qunit>");
    game.press("\x19").shows("<qunit?>").press(ENTER).shows("Not a word").press("a").hides("Not a word");
    game.press("\x05").shows("Hint: type z");
    game.press(F1).shows("ctrl+g new game").press("q").hides("new game").shows("<qunit?a>");
    game.press("\x11").exits(0);
}

#[test]
fn a_command_gets_its_second_key_back_if_the_mod_takes_those_that_the_player_gave_it() {
    let scratch = typewriter();
    scratch.write("home/config.toml", "ask_before_help = false\n[keys]\nundo = 'z'\nquit = []");
    let mut game = open_80x24(&scratch, "--mod mine");
    game.shows("ctrl+u undo").press("\x11zz\x15").settles().shows("<z>");
}

#[test]
fn the_keypad_has_the_mods_rows_and_looks_and_can_be_clicked() {
    let scratch = typewriter();
    let mut game = open_80x24(&scratch, "--mod mine");
    game.shows("q w e r t y u i o p").shows("z x c v b n m ? del");
    let (column, row) = game.place_of("w");
    let colour = game.with(|output| output.screen().cell(row, column).unwrap().bgcolor());
    assert_eq!(colour, Color::Rgb(0x22, 0xaa, 0x44));
    game.click_on("q").click_on("q").shows("<qq>").click_on("del").shows("<q>");
    game.click_on("enter").shows("Not a word");

    let is_first_row = |row: String| row.replace(' ', "").contains("qwertyuiop");
    assert!(game.resize(56, 30).settles().with(|output| output.screen().rows(0, 56).any(is_first_row)));

    let scratch = typewriter();
    let mut game = open_in(NO_COLOUR, &scratch, "--mod mine");
    let (column, row) = game.shows("(e)").shows("-r-").place_of("w");
    assert!(game.with(|output| output.screen().cell(row, column).unwrap().inverse()));
}
