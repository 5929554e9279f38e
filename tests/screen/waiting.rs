//! The player is never kept waiting by a mod, and no work goes on that nobody waits for.

use crate::common::{ARROWS, Scratch};
use crate::pty::*;
use crate::{open, open_80x24, with_still_mod};

/// Lua that takes seconds, and then fails.
const SLOW: &str = "('a'):rep(10000):find('.-.-.-.-b')";
/// Lua that never returns, and cannot be interrupted.
pub const STUCK: &str = "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)";

/// A mod in which every move is a quick turn, the key `b` runs `lua`, and `x` does nothing.
fn with_slow_key(lua: &str) -> Scratch {
    let hooks = format!(
        "function rules.setup(game) game:set(1, 1, 2) end
        function rules.move(game) game.score = game.score + 1 end
        function rules.action(game, name) if name == 'slow' then {lua} end end"
    );
    with_still_mod("[actions]\nslow = { key = 'b' }\nnothing = { key = 'x' }", &hooks)
}

#[test]
fn the_screen_is_drawn_and_resized_while_a_hook_runs() {
    let scratch = with_slow_key(SLOW);
    let mut game = open(&scratch, "--mod mine");
    game.press("ba").shows("Waiting for the mod").shows("Score 0");
    game.resize(80, 24).shows("SCORE").shows("Waiting for the mod");
}

#[test]
fn no_other_screen_waits_for_a_mod_to_be_resized_or_left() {
    let manifest = "[goal]\nnext = 'level'\n[options]\nlevel = { default = 1, max = 2 }";
    // The saved game is slow to draw, and after the edit its level is slow to find.
    let rules = |edit: &str| {
        format!(
            "function rules.move(game) game.score = game.score + 1 end
            function rules.look(_, _, _, game) if game.score > 0 then {SLOW} end end {edit}"
        )
    };
    let scratch = with_still_mod(manifest, &rules(""));
    scratch.play("--mod mine --save", &["left"]);
    scratch.write_mod(manifest, &rules(&format!("function rules.setup() {SLOW} end")));
    for (keys, words) in [
        ("/mine\r", "Continue"),
        ("/mine\rg", "Waiting"),
        ("2r", "Waiting"),
        ("3", "Counting"),
        ("4", "Daily"),
    ] {
        let mut session = open_80x24(&scratch, "");
        session.press(keys).shows(words).resize(70, 20).shows(words).press("q").exits(0);
    }
}

#[test]
fn quitting_overtakes_whatever_runs_or_waits() {
    type Quit = fn(&mut Session) -> &mut Session;
    let ways: [(&str, Quit); 6] = [
        ("", |game| game.press("q")),
        ("", |game| game.press("/").press(ESC).press("Й")),
        ("keys.quit = 'f10'", |game| game.press("\x1b[21~")),
        ("", |game| game.press("\x03")),
        ("", |game| game.signal(libc::SIGTERM)),
        ("", |game| game.signal(libc::SIGHUP)),
    ];
    for (index, (config, quit)) in ways.into_iter().enumerate() {
        let scratch = with_slow_key([SLOW, STUCK][index % 2]);
        scratch.write("home/config.toml", config);
        let mut game = open(&scratch, "--mod mine");
        // Playing all these would take many minutes.
        game.press("a").shows("Score 1").press(&"ba".repeat(300));
        quit(&mut game).exits(0);
        assert_eq!(scratch.json("history")[0]["score"], 1);
    }
}

#[test]
fn quitting_overtakes_a_game_that_is_slow_to_start() {
    let scratch = with_still_mod("", &format!("function rules.setup() {SLOW} end"));
    open_80x24(&scratch, "").press("/mine\r").press(&"n".repeat(100)).press("q").exits(0);
}

#[test]
fn a_first_game_that_is_slow_to_start_can_be_resized_or_left_and_may_still_fail_or_start() {
    let with_setup = |lua: &str| with_still_mod("", &format!("function rules.setup(game) {lua} end"));
    let scratch = with_setup(SLOW);
    let start = || Session::start(command(&scratch, "--mod mine"), 80, 24);
    start().shows("Waiting").resize(70, 20).shows("Waiting").press("q").exits(0);
    start().shows("was stopped").exits(1);
    let scratch = with_setup("for _ = 1, 1.5e8 do end game:set(1, 1, 777)");
    open(&scratch, "--mod mine").shows("777").press("q").exits(0);
}

#[test]
fn keys_typed_during_a_long_wait_do_not_close_its_error() {
    let scratch = with_slow_key(SLOW);
    let mut game = open(&scratch, "--mod mine");
    game.press("baa").shows("was stopped").press(ESC).press("a").shows("Score 1");
}

#[test]
fn quick_keys_before_quitting_are_played() {
    let expected = Scratch::new().end("--seed 5 --size 6x6", &ARROWS.repeat(10));
    for quit in ["q", "\x03"] {
        let scratch = Scratch::new();
        open(&scratch, "--seed 5 --size 6x6").press(&("asdw".repeat(10) + quit)).exits(0);
        assert_eq!(scratch.json("resume 1")["board"], expected["board"]);
    }
}

#[test]
fn a_quit_key_that_means_something_else_does_not_quit_however_long_it_waits() {
    let scratch = with_slow_key("for _ = 1, 5e7 do end");
    scratch.write("home/config.toml", "keys.quit = ['q', 'x']");
    let mut game = open_80x24(&scratch, "--mod mine");
    game.press("bbxa").shows("SCORE +1 1").hides("Waiting");
    game.press("bb").press(ESC).press("/q").shows("/q_");
}

#[test]
fn a_stuck_hint_shows_its_error_and_the_next_one_works() {
    let scratch = Scratch::new();
    scratch.write_mod("", &format!("function rules.evaluate() {STUCK} end"));
    let mut game = open_80x24(&scratch, "--mod mine");
    game.press("i").shows("The bot failed").shows("interrupted");
    game.press(ESC)
        .press(ESC)
        .press("/classic\r\r")
        .shows("SCORE")
        .press("i")
        .shows("Hint:")
        .press("q")
        .exits(0);
}

/// Only Linux tells what a process is doing.
#[cfg(target_os = "linux")]
mod abandoned {
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    use super::*;

    /// Hundredths of a second on a processor: enough to know that slow work has begun, and half of what it
    /// takes if it is not stopped.
    const BEGUN: u64 = 30;
    const HALF: u64 = 250;

    /// The fields of a `stat` file from the state on.
    fn stat(folder: &str) -> Vec<String> {
        let text = fs::read_to_string(format!("{folder}/stat")).unwrap_or_default();
        text.rsplit(')').next().unwrap().split_whitespace().map(String::from).collect()
    }

    fn wait_until(holds: impl Fn() -> bool) {
        let began = Instant::now();
        while !holds() {
            assert!(began.elapsed() < PATIENCE);
            thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    fn stops(session: &mut Session, start: &str, abandon: &str) {
        let process = format!("/proc/{}", session.child.process_id().unwrap());
        let used = || stat(&process)[11..=12].iter().map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>();
        let is_running =
            |thread: fs::DirEntry| stat(thread.path().to_str().unwrap()).starts_with(&["R".into()]);
        let before = used();
        session.press(start);
        wait_until(|| used() >= before + BEGUN);
        session.press(abandon).settles();
        wait_until(|| !fs::read_dir(format!("{process}/task")).unwrap().flatten().any(is_running));
        assert!(used() < before + HALF, "{start:?} went on after {abandon:?}");
    }

    #[test]
    fn a_hint_or_the_bot_stops_thinking() {
        let scratch = Scratch::new();
        scratch.write_mod("", &format!("function rules.evaluate() {SLOW} end"));
        let mut game = open(&scratch, "--mod mine --board '. . . / . 2 . / . . .'");
        for (start, abandon) in [("i", LEFT), ("i", "u"), ("p", "p"), ("i", "nn"), ("i", ESC)] {
            stops(&mut game, start, abandon);
        }
    }

    #[test]
    fn a_preview_stops_being_made() {
        let scratch = with_still_mod("", &format!("function rules.setup() {SLOW} end"));
        let mut menu = open_80x24(&scratch, "");
        for (start, abandon) in [("/mine", ESC), ("/mine", "x"), ("\x7f\r", DOWN), (UP, "2")] {
            stops(&mut menu, start, abandon);
        }
    }
}
