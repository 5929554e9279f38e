//! Every hook, method and field does what the reference says.

use serde_json::json;

use crate::common::rows;
use crate::{eval, rows_of, with_mod};

/// A row reads: the board => a function's body => what it returns.
#[test]
fn methods_and_fields() {
    let table = "
        2 . 4 / . 8 . => return game.width, game.height, game.score, game.moves => 3 2 0 0
        2 . 4 / . 8 . => return game:get(3, 1), game:get(1, 2), game:get(0, 1), game:get(1, 3) => 4 0 nil nil
        2 . 4 / . 8 . => return game:find(8) => 2 2
        2 . 4 / . 8 . => return game:find(0) => 2 1
        2 . 4 / . 8 . => return game:find(16) => nil
        2 . 2 / . 8 . => return game:count(2), game:count(0), game:max() => 2 3 8
        -3 . => return game:max() => -3
        . . => return game:max() => 0
        2 . / . 4 => local e = game:empty() return #e, e[1].x, e[1].y, e[2].x, e[2].y => 2 2 1 1 2
        1 2 / 3 4 => local s = '' for x, y, t in game:cells() do s = s .. x .. y .. t game:set(2, 2, 9) end return s => 111212123229
        . . => game:set(8 / 4, 1, 8 / 2) return game, math.type(game:get(2, 1)) => . 4 integer
        . . => game:set(1, 1, (1 << 53) - 1) return game, (pcall(game.set, game, 2, 1, 1 << 53)) => 9007199254740991 . false
        2 4 8 => game:move(1, 1, 3, 1) return game => . 4 2
        2 4 . => game:swap(1, 1, 3, 1) return game => . 4 2
        2 4 / 8 6 => game:resize(3, 1) return game => 2 4 .
        . . => game:spawn() game:spawn() game:spawn() return game => 2 2
        2 2 2 2 / 4 2 2 . => game:slide(-1, 0) return game, game.score => 4 4 . . / 4 4 . . 12
        2 2 2 => game:slide(1, 0) return game => . 2 4
        2 / 2 / 4 => game:slide(0, 1) return game => . / 4 / 4
        . 2 -1 . 2 => game:slide(-1, 0) return game => 2 . -1 2 .
        . . 2 2 => game:slide(-1, 0, { steps = 1 }) return game => . 2 2 .
        2 2 4 4 => game:slide(-1, 0, { steps = 1 }) return game => 4 4 4 .
        . 2 2 => game:slide(-1, 0, { merge = false }) return game, game.score => 2 2 . 0
        . 2 / 2 . / . 4 => local changed, lines = game:slide(-1, 0) return changed, table.unpack(lines) => true 1 3
        2 . => local changed, lines = game:slide(-1, 0) return changed, #lines, (game:slid()) => false 0 nil
        . 2 / . . => game:slide(0, 1) game:slide(0, 1) local dx, dy, lines = game:slid() return dx, dy, lines[1] => 0 1 2
        . => game.score, game.moves = 7, 3 return game.score, game.moves => 7 3
        . => game:add_to('score', -7) game:add_to('moves', 6 / 2) return game.score, game.moves => -7 3
        . => game.state.n = 1 game:add_to('n', 2) return game.state.n => 3
        . => return (pcall(game.add_to, game, 'moves', -1)), (pcall(game.add_to, game, 'unset', 1)) => false false
        . => game.score = (1 << 53) - 1 return (pcall(game.add_to, game, 'score', 1)) => false
        . => game.state = { a = 1 } return game.state.a => 1
        . => return (pcall(function() game.width = 2 end)), (pcall(game.slide, game, 2, 0)) => false false
    ";
    for [board, body, answer] in rows_of(table) {
        assert_eq!(eval(&board, &body), answer, "{body}");
    }
}

/// A row reads: hooks => the board => commands => the board, score, moves and status after them.
#[test]
fn hooks_and_the_turn() {
    let table = "
        rules.spawn = nil => 2 2 . => left => 4 . ., 4, 1,
        rules.merge = nil rules.spawn = nil => 2 . 2 => left => 2 2 ., 0, 1,
        function rules.spawn() return { [2] = 0, [8] = 0.5 } end => . 2 => left => 2 8, 0, 1,
        function rules.spawn(game) game:set(3, 1, 7) end => . 2 . => left => 2 . 7, 0, 1,
        rules.spawn = nil function rules.merge(a, b) return 10 * a + b end => 1 2 => left => 21 ., 21, 1,
        rules.spawn = nil function rules.merge() return -5 end => 1 2 => left => -5 ., 5, 1,
        rules.spawn = nil function rules.merge() return 0, 3 end => 1 2 4 => left => 4 . ., 3, 1,
        rules.spawn = nil function rules.merge(a, b, game) return game:count(1) end => 1 1 1 1 => left => 4 4 . ., 8, 1,
        function rules.move(game, dx, dy) game.score = game.score * 100 + 10 * (dx + 2) + dy + 2 end => . => left,down => ., 1223, 0,
        function rules.move(game) game:set(1, 1, 8) game.moves = 10 end => . . => up => 8 2, 0, 11,
        function rules.click(game, x, y, button) game.state.s = x .. y .. button end => . 2 => left,click 2 1 right => . 2, 0, 0, 21right
        function rules.action(game, name) game.state.s = name end => . 2 => action Zap => . 2, 0, 0, Zap
        function rules.after(game) game.state.s = game.moves .. ':' .. game:count(2) end => . 2 => left => 2 2, 0, 1, 1:2
        function rules.after(game) game.score = 9 end => 2 . => left,up,click 1 1 => 2 ., 0, 0,
        function rules.setup(game) game.score, game.moves, game.state.s = 5, 5, 'kept' end => 2 . => up => 2 ., 0, 0, kept
    ";
    for [hooks, board, commands, outcome] in rows_of(table) {
        let hooks = format!("{hooks}\nfunction rules.status(game) return game.state.s end");
        let commands: Vec<&str> = commands.split(',').collect();
        let end = with_mod("[actions]\nZap = { key = 'z' }", &hooks)
            .end(&format!("--mod mine --board '{board}'"), &commands);
        let status = end["status"].as_str().unwrap();
        assert_eq!(
            format!("{}, {}, {}, {status}", rows(&end["board"]), end["score"], end["moves"]).trim(),
            outcome,
            "{hooks}"
        );
    }
}

#[test]
fn without_setup_two_tiles_spawn() {
    assert_eq!(rows(&with_mod("", "").json("--mod mine")["board"]).matches('2').count(), 2);
}

#[test]
fn a_game_is_won_lost_or_stuck() {
    let verdicts = |manifest, hooks: &str, board: &str| {
        let replies =
            with_mod(manifest, hooks).play(&format!("--mod mine --board '{board}'"), &["left", "right"]);
        json!(replies.iter().map(|reply| [&reply["won"], &reply["over"]]).collect::<Vec<_>>())
    };
    let win = "function rules.win(game) return game.moves == 1 end";
    assert_eq!(verdicts("", win, ". 8 . ."), json!([[false, false], [true, false], [true, false]]));
    assert_eq!(
        verdicts("[goal]\nkeep_playing = false", win, ". 8 . ."),
        json!([[false, false], [true, true], [true, true]])
    );
    assert_eq!(
        verdicts("", &win.replace("win", "lose"), ". 8 . ."),
        json!([[false, false], [false, true], [false, true]])
    );
    assert_eq!(verdicts("", "", ". 8"), json!([[false, false], [false, true], [false, true]]));
}

#[test]
fn a_look_goes_over_the_manifest() {
    let hooks = "function rules.look(tile, x, y, game)\nif x == game.width then return { label = 'at' .. x .. y .. tile } end end";
    let scratch = with_mod("[tiles]\n8 = { label = 'eight' }", hooks);
    let shown = scratch.run("--mod mine --plain --board '8 8 / 4 .'").succeeds().says(&["at218", "at220"]);
    assert_eq!(shown.out.matches("eight").count(), 1);
}

#[test]
fn hooks_that_answer_cannot_change_the_game() {
    for hook in [
        "merge(a, b, game)",
        "win(game)",
        "lose(game)",
        "status(game)",
        "look(t, x, y, game)",
        "evaluate(game)",
    ] {
        for change in
            ["game:set(1, 1, 2)", "game.score = 1", "game.state.n = 1", "math.random()", "game:spawn()"]
        {
            let scratch = with_mod(
                "",
                &format!(
                    "function rules.{hook} {change} return {} end",
                    if hook.starts_with('e') { "1" } else { "nil" }
                ),
            );
            scratch.run("check mine").exits(1).says(&["only answers a question"]);
        }
    }
}

#[test]
fn some_methods_are_for_some_hooks() {
    with_mod("", "function rules.after(game) game:resize(2, 2) end")
        .run("check mine")
        .exits(1)
        .says(&["only in `setup`"]);
    with_mod("", "function rules.spawn(game) game:spawn() end")
        .run("check mine")
        .exits(1)
        .says(&["cannot call it"]);
}

#[test]
fn a_failed_turn_changes_nothing() {
    let scratch =
        with_mod("", "function rules.after(game) game.state.n = 1 assert(game:get(1, 1) ~= 16) end");
    let args = "--mod mine --json --seed 1 --board '8 8 . / . . .'";
    let failed = scratch.run_with(args, "left\nright").exits(1).replies();
    assert!(failed[1]["error"].as_str().unwrap().contains("rules.lua:4"));
    assert_eq!(failed[2], scratch.run_with(args, "right").replies()[1]);
    assert!(failed[0]["legal"].as_array().unwrap().contains(&json!("left")));
}

#[test]
fn options_have_their_types() {
    let hooks = "function rules.status() local s = '' for k, v in pairs(options) do s = s .. k .. tostring(v) .. ' ' end return s end";
    let scratch = with_mod("[options]\nd = 1\nc = 0.5\nb = false\na = 'x'", hooks);
    assert_eq!(
        scratch.json("--mod mine --set d=3 --set c=1 --set b=yes --set a=7")["status"],
        "a7 btrue c1.0 d3 "
    );
}

#[test]
fn print_shows_only_what_is_played() {
    let scratch =
        with_mod("", "function rules.move(game, dx, dy) print('moved', dx, game) game:slide(dx, dy) end");
    assert_eq!(
        scratch.run_with("--mod mine --json --board '. 2 .'", "left").succeeds().err,
        "moved  -1  . 2 .\n"
    );
}

#[test]
fn require_runs_a_file_once() {
    let scratch =
        with_mod("", "function rules.status() return tostring(require 'lib.a' == require 'lib/a.lua') end");
    scratch.write("mods/mine/lib/a.lua", "return {}");
    assert_eq!(scratch.json("--mod mine")["status"], "true");
    scratch.write("mods/mine/lib/a.lua", "return require 'lib.a'");
    scratch.run("--mod mine").exits(1).says(&["required while it is loading"]);
}
