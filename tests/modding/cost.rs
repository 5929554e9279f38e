//! Much data changes nothing about a game. Where the time would grow with it, these tests never end well.

use crate::common::ARROWS;
use crate::with_mod;

const MUCH: &str = "much = {} for i = 1, 5000 do much[i] = i end";

#[test]
fn file_level_tables_read_the_same_however_many_there_are() {
    let hooks = r#"
        local Level = {} Level.__index = Level
        function Level:area() return #self * #self[1] end
        local level = setmetatable({ { 1, 2 }, { 3, 4 }, name = "a" }, Level)
        local lazy = setmetatable({ n = 7 }, { __index = function(t, key) return rawget(t, "n") .. key end,
          __call = function(t) return t.n end, __len = function() return 9 end, __metatable = "mine",
          __newindex = function() end })
        local list, holes, odds, look = { "x", "y", "z" }, { nil, 2, 3 }, { [8] = 1 }, { label = "L" }
        function rules.spawn() return odds end
        function rules.look() return look end
        function rules.after(game)
          local keys = {}
          for key in pairs(level) do keys[#keys + 1] = key end
          for _, item in ipairs(list) do keys[#keys + 1] = item end
          table.insert(list, "w") keys[#keys + 1] = table.concat(list) table.remove(list)
          setmetatable(list, Level) keys[#keys + 1] = list:area() setmetatable(list, nil)
          lazy.ignored = 1
          print(table.concat(keys, ","), level:area(), getmetatable(level) == Level, getmetatable(list), #holes)
          print(lazy.ignored, lazy(), #lazy, rawlen(lazy), getmetatable(lazy), (pcall(setmetatable, lazy, {})))
          print(list, rawget(level, "name"), rawget(level, "area"), next(list, 2), table.unpack(level[2]))
          game.state.row = level[1]
        end
        function rules.status(game) return game.state.row and game.state.row[2] end"#;
    for more in ["", MUCH] {
        let ran =
            with_mod("", &format!("{hooks} {more}")).run_with("--mod mine --board '. 2'", "left").succeeds();
        assert_eq!(
            ran.err,
            "1,2,name,x,y,z,xyzw,3  4  true  nil  3\n7ignored  7  9  0  mine  false\n{\"x\", \"y\", \"z\"}  a  nil  3  3  4\n"
        );
        ran.says(&["L L\nScore 0, 1 move. Game over.\n2\n"]);
    }
}

#[test]
fn check_finds_a_passing_change_deep_in_a_large_pack() {
    let scratch = with_mod(
        "",
        "local levels = require 'levels'
        function rules.move(game, dx, dy) if game.moves == 50 then levels[777][5][5] = 1 end game:slide(dx, dy) end
        function rules.after() levels[777][5][5] = 0 end",
    );
    let level = format!("{{{}}},\n", "{0,0,0,0,0,0,0,0,0,0,0,0},".repeat(12));
    scratch.write("mods/mine/levels.lua", format!("return {{{}}}", level.repeat(1000)));
    scratch.run("check mine").exits(1).says(&["`move` changed `levels[777][5][5]`"]);
}

/// A copy of this state for each of the 8,192 clicks would take far longer than the 5 seconds that there are.
#[test]
fn looking_for_a_turn_does_not_copy_the_state_for_each_cell() {
    let hooks = "
        function rules.setup(game)
          game.state = { open = {}, path = {}, left = 2 }
          for i = 1, 40000 do game.state.open[i] = i == 4096 end
        end
        function rules.click(game, x, y, button)
          local state, cell = game.state, 64 * (y - 1) + x
          state.path, state.picked = {}, nil
          state.open[cell] = not state.open[cell]
          state.open[cell] = not state.open[cell]
          if state.open[cell] and button == 'right' and state.left > 0 then state.left = state.left - 1 end
        end";
    let replies = with_mod("", hooks).play("--mod mine --size 64x64", &["click 64 64 right"; 2]);
    assert_eq!(replies.iter().map(|reply| &reply["over"]).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn any_change_to_the_state_is_a_possible_turn_in_any_cell() {
    for (change, is_turn) in [
        ("s.n = 1.0", true),
        ("s.t[1] = nil", true),
        ("s.t = { 1, 2, 3 }", true),
        ("s.t[3] = 3 s.t = { 1, 2, 3 }", true),
        ("rawset(s.t, 1, 2)", true),
        ("setmetatable(s.t, {})", true),
        ("game.state = {}", true),
        ("s.t = { 1, 2 }", false),
        ("s.t[3] = 3 s.t = { 1, 2 }", false),
        ("game.state = { n = #s.t - 1, t = s.t }", false),
    ] {
        // The other clicks spoil a table that they have taken out, which must not show in the next.
        let hooks = format!(
            "function rules.setup(game) game.state = {{ n = 1, t = {{ 1, 2 }} }} end
            function rules.click(game, x, y)
              local s = game.state
              if x == 16 and y == 16 then {change} else local old = s.t s.t = {{ old[1], old[2] }} old[1] = 9 end
            end"
        );
        assert_eq!(with_mod("", &hooks).end("--mod mine --size 16x16", &[])["over"], !is_turn, "{change}");
    }
}

/// Lua that runs out of time long before it runs out of instructions.
const SLOW: &str = "local a = ('x'):rep(1000):rep(1000) while a .. 'a' ~= a .. 'b' do end";

#[test]
fn the_clock_fails_an_input_rather_than_decide_whether_the_game_is_over() {
    let hooks = format!(
        "function rules.move(game, dx) if game.score == 0 then game.score = 1 elseif dx < 0 then {SLOW} end end"
    );
    let replies = with_mod("", &hooks).run_with("--mod mine --json", "left").exits(1).replies();
    let error = replies[1]["error"].as_str().unwrap();
    assert!(error.contains("while looking for a possible turn") && error.contains("5 seconds"), "{error}");
}

#[test]
fn one_input_that_is_too_slow_does_not_hold_up_the_others() {
    let hooks = format!(
        "function rules.move(game, dx) if dx < 0 and game.score == 1 then {SLOW} end game.score = game.score + 1 end"
    );
    let ran = with_mod("", &hooks).run_with("--mod mine --plain --board 2", ARROWS[2]).succeeds();
    ran.says(&["Score 1, 0 moves.\n"]);
}

/// The process is kept from running for most of a longer time than a script is allowed.
#[cfg(unix)]
#[test]
fn time_spent_waiting_for_the_processor_does_not_count() {
    let scratch = with_mod("", "function rules.setup(game) ('a'):rep(700):find('.-.-b') game.score = 7 end");
    let mut child = scratch.command("--mod mine --json").stdin(std::process::Stdio::null()).spawn().unwrap();
    for _ in 0..70 {
        if child.try_wait().unwrap().is_some() {
            break;
        }
        for (signal, milliseconds) in [(libc::SIGSTOP, 100), (libc::SIGCONT, 3)] {
            // SAFETY: the child has not been waited for, so the number is still its own.
            unsafe { libc::kill(child.id() as i32, signal) };
            std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        }
    }
    let output = child.wait_with_output().unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["score"], 7);
}
