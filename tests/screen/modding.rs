//! What a modder sees while working on a mod.

use crate::pty::*;
use crate::{board, open, open_80x24, with_still_mod};

#[test]
fn a_save_is_applied_to_the_position_and_a_broken_one_is_not() {
    let scratch = with_still_mod("", "");
    let mut game = open_80x24(&scratch, &format!("--mod mine {}", board("2 2 4 8")));
    game.press(LEFT).shows("SCORE +4 4");
    scratch.write_mod("", "local oops = = 1");
    game.shows("the old rules still run").shows("rules.lua:4").shows("local oops = = 1");
    game.press(LEFT).shows("SCORE +8 12");
    scratch.write_mod(
        "",
        "function rules.merge() return 500 end function rules.status() return 'second draft' end",
    );
    game.shows("second draft").shows("SCORE 12").press(LEFT).shows("512");
}

#[test]
fn a_failing_hook_is_shown_and_the_game_goes_on() {
    let scratch = with_still_mod("", "function rules.merge() error('no merging') end");
    let mut game = open(&scratch, &format!("--mod mine {}", board("2 2 . .")));
    game.press(LEFT).shows("no merging").press(ESC).shows("Moves 0").press(DOWN).shows("Moves 1");
}

#[test]
fn print_goes_to_the_log_pane() {
    let scratch = with_still_mod("", "function rules.after(game) print('after move', game.moves) end");
    let mut game = open_80x24(&scratch, &format!("--mod mine {}", board("2 . . .")));
    game.press(RIGHT)
        .shows("tab log")
        .hides("after move")
        .press("\t")
        .shows("after move 1")
        .press("\t")
        .hides("after move");
}

#[test]
fn no_escape_sequence_of_a_mod_reaches_the_terminal() {
    let hooks = "local evil = '\\27]0;owned\\7' function rules.status() return evil end
        function rules.look() return { label = evil } end function rules.after() print(evil) end
        function rules.merge() error(evil) end";
    let scratch = with_still_mod("title = \"\\u001b]0;owned\\u0007\"", hooks);
    let mut game = open_80x24(&scratch, &format!("--mod mine {}", board("2 2 . .")));
    game.press("\t")
        .press(DOWN)
        .settles()
        .press(LEFT)
        .shows("The mod failed")
        .press(ESC)
        .press(ESC)
        .shows("Games");
    assert!(game.with(|output| find(&output.bytes, b"owned").is_some() && find(&output.bytes, b"\x1b]").is_none()));
}

#[test]
fn check_shows_its_progress_before_anything_is_done() {
    let scratch = with_still_mod("", "function rules.setup() for _ = 1, 1e8 do end end");
    Session::start(command(&scratch, "check mine"), 80, 24).shows("cases and test games");
}

#[test]
fn a_level_file_is_read_again_when_it_is_saved() {
    let scratch = with_still_mod("", "");
    scratch.write("a.xsb", "#######\n#@$  .#\n#######\nTitle: Draft\n");
    let mut game = open(&scratch, "--mod sokoban --set collection=a.xsb");
    game.press(RIGHT).shows("Draft").shows("Moves 1");
    scratch.write("a.xsb", "#######\n#@$  .#\n#######\nTitle: Renamed\n");
    game.shows("Renamed").shows("Moves 1");
    scratch.write("a.xsb", "#######\n#@$ . #\n#######\nTitle: Shorter\n");
    game.shows("Shorter").shows("Moves 0").press("q").exits(0);
    open(&scratch, "--mod sokoban").shows("Shorter");
}
