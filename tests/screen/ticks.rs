//! Games in which time passes.

use crate::common::Scratch;
use crate::pty::*;
use crate::{open_80x24, with_still_mod};

const PAUSED: &str = "Paused: press a key";

/// The status line counts the ticks, and lists the moves. The key `b` fails.
fn ticking() -> Scratch {
    let hooks = "function rules.setup(game) game.state.ticks, game.state.moves = 0, '' end
        function rules.pace() return 20 end
        function rules.tick(game) game.state.ticks = game.state.ticks + 1 end
        function rules.move(game, dx) game.state.moves = game.state.moves .. (dx < 0 and 'L' or 'R') end
        function rules.action(game) error('as it should') end
        function rules.inputs() return { 'left', 'right' } end
        function rules.status(game) return '#' .. game.state.ticks .. ' <' .. game.state.moves .. '>' end";
    with_still_mod("[actions]\nbreak = { key = 'b' }", hooks)
}

fn ticks(output: &Output) -> Option<u32> {
    output.words().split('#').nth(1)?.split(' ').next()?.parse().ok()
}

#[track_caller]
fn goes_on(game: &mut Session) {
    let before = game.waits_for("the count", |output| ticks(output).is_some()).with(|output| ticks(output));
    game.waits_for("more ticks", |output| ticks(output) > before.map(|before| before + 2));
}

#[test]
fn it_waits_for_the_first_key_and_then_plays_every_key_in_order() {
    let scratch = ticking();
    let mut game = open_80x24(&scratch, "--mod mine");
    goes_on(game.shows("Press a key to start").settles().shows("#0 <>").press("x"));
    for _ in 0..4 {
        goes_on(game.press("aad"));
    }
    game.shows("<LLRLLRLLRLLR>");
}

#[test]
fn it_pauses_whenever_the_player_cannot_play() {
    let scratch = ticking();
    let mut game = open_80x24(&scratch, "--mod mine");
    let pauses: [fn(&mut Session) -> &mut Session; 8] = [
        |game| game.press(" "),
        |game| game.press("\x10"),
        |game| game.press("?").shows("close").press(ESC),
        |game| game.press("an").shows("?").press("n"),
        |game| game.press("b").shows("as it should").press(ESC),
        |game| game.press("\x1b[O").shows(PAUSED).press("\x1b[I"),
        |game| game.press("\x1a"),
        |game| game.resize(18, 3).shows("Window too small").resize(80, 24),
    ];
    for pause in pauses {
        goes_on(game.press(" "));
        let count = pause(&mut game).shows(PAUSED).with(|output| ticks(output));
        assert_eq!(game.settles().shows(PAUSED).with(|output| ticks(output)), count);
    }
}

#[test]
fn a_replay_plays_its_ticks() {
    let scratch = ticking();
    scratch.play("--mod mine --save", &["tick", "left", "tick", "tick"]);
    open_80x24(&scratch, "replay 1").shows("#3 <L>");
}

#[test]
fn a_field_for_snake_and_a_well_with_its_boxes_are_whole_in_a_usual_window() {
    for (size, gap) in [("20x15", true), ("20x15", false), ("10x20", false), ("10x20", true)] {
        let hooks = "function rules.setup(game) game:set(1, 1, 7) game:set(game.width, game.height, 9) end
            function rules.tick(game) game.score = game.score + 1 end
            function rules.status() return 'Level 1' end
            local piece = { { 1, 1, 1, 1 }, { 0, 0, 0, 0 } }
            function rules.panel() return { { title = 'Next', tiles = piece }, { title = 'Hold', tiles = piece } } end";
        let scratch = with_still_mod(&format!("[board]\ngap = {gap}"), hooks);
        let mut game = open_80x24(&scratch, &format!("--mod mine --size {size}"));
        game.shows("7").shows("9").shows("Next").shows("Hold").shows("Level 1").shows("Press a key to start");
        game.hides("scroll");
    }
}
