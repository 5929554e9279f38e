//! The direct calls of `game`, and what is remembered of inputs, against the checked ones: turn by turn, with errors.

use super::written;
use crate::diagnostic::Result;
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Input, Position, Purpose, Rules};
use crate::mods::Variant;
use crate::script::{Mode, Script, instructions_used};

const SETUP: &str = "function rules.setup(game)
      game:set(1, 1, 2) game:set(2, 1, -4) game:set(3, 2, 2) game:set_tag(3, 2, 7)
      game.state = { n = 1, zero = 0.0, on = true, name = 'a', list = { 1, 2, 3 }, twin = { 1, 2, 3 }, none = {} }
    end";

/// Each position that the commands lead to with its legal inputs, or the error.
fn played(variant: &Variant, mode: Mode, commands: &[&str]) -> Vec<Result<(Position, Vec<Input>)>> {
    let script = Script::load(variant, mode).unwrap();
    let mut position = match turn::begin(&*script, &Opening::default()) {
        Ok(position) => position,
        Err(error) => return vec![Err(error)],
    };
    let play = |command: &&str| {
        let input = Input::parse(command).unwrap().unwrap();
        if let (Some(turn), _) = turn::play(&*script, &position, &input, Spawning::On)? {
            position = turn.position;
        }
        Ok((position.clone(), turn::legal(&*script, &position)?))
    };
    commands.iter().map(play).collect()
}

/// Returns whether the last command went well.
#[track_caller]
fn agree_on(hooks: &str, commands: &[&str]) -> bool {
    let variant = written("", &format!("{SETUP}\n{hooks}"));
    let expected = played(&variant, Mode::Reference, commands);
    for mode in [Mode::Bot, Mode::Play] {
        assert_eq!(played(&variant, mode, commands), expected, "{mode:?}: {hooks}");
    }
    expected.last().is_some_and(Result::is_ok)
}

/// Runs `code` in a hook that may write, and in one that may not. Returns whether the first went well.
#[track_caller]
fn agree_in_hooks(code: &str) -> bool {
    let function = format!("local function code(game)\nlocal s = game.state\n{code}\nend");
    agree_on(&format!("{function}\nfunction rules.lose(game) code(game) end"), &["right"]);
    agree_on(&format!("{function}\nfunction rules.move(game) code(game) end"), &["left"; 3])
}

#[test]
fn every_call_takes_odd_arguments_as_the_checked_one_does() {
    const ODD: &str = "1, 2, 0, -4, 5, 2.0, -0.0, 1.5, '2', false, {}, nil, 0/0, 1 << 53, (1 << 53) - 1,
        math.mininteger, 2.0^63, game";
    let calls = [
        "game:get(a, b)",
        "game:tag(a, b)",
        "game:set(a, 1, b)",
        "game:set_tag(1, a, b)",
        "game:move(a, 1, 3, b)",
        "game:swap(3, a, b, 1)",
        "game:find(a, b)",
        "game:count(a)",
        "game.get(a, b, 1)",
        "game.max(a)",
        "game.cells(a) and 1",
        "math.random(a, b)",
        "math.random(a), math.random()",
        "math.random(a, b, 3)",
        "set('score', a), game.score",
        "set('moves', a), game.moves",
        "set('width', a), game.height",
        "game[type(a) == 'number' and a or 'scores']",
    ];
    // All that comes of the calls is put in an error, which any hook may raise.
    let trying = |call: &str| {
        format!(
            "local odd, digest = table.pack({ODD}), 0
            local function set(field, value) game[field] = value end
            for i = 1, odd.n do for j = 1, odd.n do
              local a, b = odd[i], odd[j]
              local results = table.pack(pcall(function() return {call} end))
              for k = 1, results.n do results[k] = tostring(results[k]) end
              local text = table.concat(results, ' ') .. tostring(game)
              for _, byte in ipairs {{ text:byte(1, -1) }} do digest = digest * 31 + byte end
            end end
            error('digest ' .. digest)"
        )
    };
    for call in calls {
        for hook in ["setup", "lose"] {
            let variant = written("", &format!("{SETUP}\nfunction rules.{hook}(game) {} end", trying(call)));
            let [direct, checked] = [Mode::Bot, Mode::Reference].map(|mode| played(&variant, mode, &[]));
            assert_eq!(direct, checked, "{hook}: {call}");
            assert!(checked[0].as_ref().unwrap_err().cause().contains("digest"), "{call}: {checked:?}");
        }
    }
}

#[test]
fn a_wrong_call_is_blamed_on_the_same_line() {
    for code in [
        "game:get(1.5, 1)",
        "game:set(9, 1, 2)",
        "game:set_tag(4, 4, 1)",
        "game.find(2)",
        "for _ in game.cells() do end",
        "game.score = '1'",
        "math.random(2, 1)",
        "return game.board",
        "local function deep() return game:get(1, 1) + deep() end deep()",
    ] {
        assert!(!agree_in_hooks(code), "{code}");
    }
}

#[test]
fn the_state_goes_in_and_out_as_it_does_entry_by_entry() {
    for code in [
        "",
        "s.n = 1.0",
        "s.zero = -s.zero",
        "s.on = not s.on",
        "s.name = s.name .. '\\0\\255'",
        "s.n, s.name = s.name, s.n",
        "s.n, s.other = nil, s.n or 2",
        "s.none, s.n = s.n, s.none",
        "s[1], s['1'], s[-5] = 1, 2, game.moves",
        "s.twin[1] = s.twin[1] + game.score s.twin = s.list game.score = s.list[1]",
        "s.list[#s.list + 1] = #s.list",
        "s.list[2] = nil s.n = #s.list s.list[s.n + 2] = 1",
        "s.list[5], s.list.name = 5, 'x' s.n = #s.list",
        "for n = 1, 20 do
           local list = s[n] or {}
           list[n - 1] = nil s['length' .. n] = #list
           for i = 1, n do list[i] = i end s[n] = list
         end",
        "for i = 1, 40 do s['key' .. i] = s['key' .. i] or i end s.key40 = game.score game.score = 5",
        "s.cells = game:empty() s.cells[3] = nil s.n = #s.cells",
        "local t = {} for _ = 1, 99 do t = { t } end s.deep = t",
        "game.state = { n = s.n }",
    ] {
        assert!(agree_in_hooks(code), "{code}");
    }
    for code in [
        "setmetatable(s.list, {})",
        "setmetatable(s, {})",
        "s.none.me = s",
        "s.n = 1 / 0",
        "s.n = game",
        "s.name = print",
        "s[1.5] = 1",
        "s[true] = 1",
        "s.list[3] = 0 / 0",
        "local t = {} for _ = 1, 100 do t = { t } end s.deep = t",
        "s.name = ('x'):rep(4 << 20)",
    ] {
        assert!(!agree_in_hooks(code), "{code}");
    }
}

#[test]
fn a_hook_within_a_hook_has_its_own_game_and_rights() {
    for hooks in [
        "function rules.move(game, dx, dy) game.state.n = game.moves game:slide(dx, dy) game.score = game:get(4, 1) end
         function rules.merge(a, b, game) return a + b, game.state.n + game:count(0) end",
        "function rules.move(game, dx, dy) pcall(game.slide, game, dx, dy) game:set(2, 2, game.moves + 1) end
         function rules.merge(_, _, game) game:set(1, 1, 8) end",
        "function rules.move(game) for x, y, tile in game:cells() do game:set(x % 4 + 1, y, tile + 1) end end",
        "function rules.move(game)
           local cells = game:cells()
           for _ = 1, 20 do game.state.n = table.concat({ select(2, cells('ignored')) }, ' ') end
         end",
    ] {
        assert!(agree_on(hooks, &["right", "up", "left"]), "{hooks}");
    }
}

/// The reference does not look for hidden state, so it has no say here.
#[test]
fn an_iterator_that_is_kept_for_the_next_hook_is_hidden_state() {
    let variant =
        written("", "local cells function rules.move(game) cells = cells or game:cells() cells() end");
    for mode in [Mode::Bot, Mode::Play] {
        let error = played(&variant, mode, &["right"]).remove(0).unwrap_err();
        assert!(error.cause().contains("changed `cells`"), "{error:?}");
    }
}

#[test]
fn only_what_holds_for_every_game_is_remembered_of_an_input() {
    let clicks = ["click 1 1", "click 2 1", "click 1 1 right", "drag 1 1 2 1"].repeat(3);
    for body in [
        "if button == 'left' then game.score = game.score + x end",
        "if x == 2 then game:set(4, 4, 8) elseif game:max() == 8 then game.score = game.score + 1 end",
        "if x == 2 then game.moves = 5 elseif game.moves == 5 then game.score = game.score + 1 end",
        "if x == 2 then game.state.n = 2 elseif game.state.n == 2 then game.score = game.score + 1 end",
        "if x == 2 or math.random(2) == 1 then game:set(4, 4, game.moves + 1) end",
        "if x == 2 then game:set(4, 4, 8) end for _, _, tile in game:cells() do assert(tile < 8 or x == 2) end",
    ] {
        let hooks = format!(
            "function rules.click(game, x, _, button) {body} end
            function rules.drag(game, x, _, _, _, button) {body} end"
        );
        agree_on(&hooks, &clicks);
    }
    for list in ["'left'", "game:max() > 2 and 'left' or 'down'", "game.moves > 1 and 'up' or 'down'"] {
        let hooks = format!("function rules.inputs(game) return {{ 'right', {list} }} end");
        assert!(agree_on(&hooks, &["right", "up", "left", "down"]), "{list}");
    }
}

#[test]
fn effort_is_counted_alike_the_first_time_and_the_next() {
    let hooks =
        "function rules.evaluate(game) for _ = 1, 1000 do for _ in game:cells() do end end return 0 end
        function rules.inputs() for _ = 1, 5000 do end return { 'left' } end";
    let variant = written("", hooks);
    let [direct, checked] = [Mode::Bot, Mode::Reference].map(|mode| {
        let script = Script::load(&variant, mode).unwrap();
        let position = turn::begin(&*script, &Opening::default()).unwrap();
        let of_cells = || script.evaluate(&position).map(|_| instructions_used());
        let of_inputs = || script.inputs(&position).map(|_| instructions_used());
        (
            script.with_budget(Purpose::Probe, of_cells).unwrap(),
            script.with_budget(Purpose::Probe, of_inputs).unwrap(),
        )
    });
    assert_eq!(direct, checked);
    assert!(direct.0 > 100_000 && direct.1 == 5_000, "{direct:?}");
}
