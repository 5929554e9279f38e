//! The bot in games with ticks.

use serde_json::{Value, json};

use crate::common::Scratch;

const LINE: &str = "[board]\nwidth = 6\nheight = 1\n[goal]\nbest = 'moves'\nkeep_playing = false";
/// A tile walks left and right, for a point a step, and the ticks are counted.
const WALK: &str = "rules.spawn, rules.merge = nil
    function rules.setup(game) game:set(1, 1, 1) game.state.ticks = 0 end
    function rules.move(game, dx)
      local x = game:find(1)
      if dx ~= 0 and game:get(x + dx, 1) then game:move(x, 1, x + dx, 1) game.score = game.score + 1 end
    end
    function rules.tick(game) game.state.ticks = game.state.ticks + 1 end";
const ARRIVES: &str = "function rules.win(game) return game:get(6, 1) == 1 end";
const HINT: &str = "function rules.hint(game) return game:get(6, 1) == 1 and 'left' or 'right' end";

fn walk(pace: u32, more: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod(LINE, &format!("{WALK}\nfunction rules.pace() return {pace} end\n{more}"));
    scratch
}

fn hints(scratch: &Scratch, commands: &[&str]) -> Value {
    scratch.play("--mod mine", commands).iter().filter_map(|reply| reply.get("hint").cloned()).collect()
}

#[test]
fn a_hint_says_wait_once_the_inputs_between_two_ticks_are_used_up() {
    let commands = ["hint", "right", "hint", "right", "hint", "tick", "hint"];
    for source in [HINT, ARRIVES] {
        let scratch =
            walk(149, &format!("{source} function rules.lose(game) return game.state.ticks > 2 end"));
        assert_eq!(hints(&scratch, &commands), json!(["right", "right", "tick", "right"]), "{source}");
    }
    assert_eq!(hints(&walk(20, HINT), &commands[..3]), json!(["right", "tick"]));
}

#[test]
fn it_does_not_wait_for_a_tick_that_is_no_turn() {
    let scratch = walk(20, &format!("{ARRIVES} function rules.tick() end"));
    assert_eq!(hints(&scratch, &["right", "right", "hint"]), json!(["right"]));
    assert_eq!(scratch.json("sim --mod mine --bot search --games 1")["wins"], 1);
    assert_eq!(scratch.json("solve --mod mine")["moves"], 5);
}

#[test]
fn every_bot_keeps_to_the_limit_and_ticks_count_as_turns() {
    let scratch = walk(100, HINT);
    for (bot, least) in [("search", 20.0), ("greedy", 15.0), ("random", 5.0)] {
        let result = scratch.json(&format!("sim --mod mine --bot {bot} --games 1 --seed 1 --max-moves 30"));
        assert!((least..=20.0).contains(&result["mean_score"].as_f64().unwrap()), "{bot}: {result}");
        assert_eq!(result["stopped"], 1);
    }
}

#[test]
fn the_solver_keeps_to_the_limit_but_proves_nothing_by_it() {
    let within = |ticks: u32| {
        walk(100, &format!("{ARRIVES} function rules.lose(game) return game.state.ticks > {ticks} end"))
    };
    let solved = within(2).json("solve --mod mine");
    let commands = solved["commands"].as_array().unwrap();
    assert!(solved["moves"] == 5 && commands.split(|it| it == "tick").all(|it| it.len() <= 2), "{solved}");
    within(1).run("solve --mod mine").exits(1).says(&["Unknown"]);
}

#[test]
fn a_game_that_ticks_for_ever_is_checked_and_cannot_be_trained() {
    let scratch = walk(500, "function rules.inputs() return {} end");
    scratch.run("check mine").succeeds();
    scratch.run("train --mod mine").exits(1).says(&["time passes"]);
    assert_eq!(scratch.json("sim --mod mine --games 2 --max-moves 50")["stopped"], 2);
    assert_eq!(scratch.json("sim --mod mine --games 1")["moves"], 10_000);
}

#[test]
fn it_eats_apples_and_clears_rows() {
    for (name, turns, least) in [("snake", 150, 8), ("blocks", 100, 700)] {
        let result = Scratch::new()
            .json(&format!("sim --mod {name} --bot search --games 1 --seed 1 --max-moves {turns}"));
        assert!(result["stopped"] == 1 && result["mean_score"].as_f64() >= Some(least.into()), "{result}");
    }
}

#[test]
fn it_steps_out_of_the_way_of_what_the_ticks_bring() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[board]\nwidth = 3\nheight = 2",
        "rules.spawn, rules.merge = nil
        function rules.setup(game) game:set(2, 2, 1) end
        function rules.move(game, dx)
          for _ = 1, 1900 do end -- This uses the search's effort up sooner.
          game:slide(dx == 0 and 1 or dx, 0, { steps = 1 })
        end
        function rules.wall(tile) return tile == 2 end
        function rules.tick(game)
          local x = game:find(2)
          if x then game:set(x, 1, 0) game:set(x, 2, 0) end
          game:set(math.random(3), 1, 2)
          game:add_to('score', 1)
        end
        function rules.pace() return 150 end
        function rules.lose(game) return game:count(1) == 0 end",
    );
    assert_eq!(scratch.json("sim --mod mine --bot search --games 1 --seed 1 --max-moves 40")["stopped"], 1);
}

/// Rocks fall in the lanes of a shuffled list, of which `status` shows only the next.
#[test]
fn it_searches_with_a_made_up_future_in_place_of_a_hidden_one() {
    let rocks = |shown: usize| {
        let scratch = Scratch::new();
        let hooks = format!(
            "rules.spawn, rules.merge = nil
            function rules.setup(game)
              game:set(1, 1, 1)
              game.state.rocks = {{}}
              for i = 1, 8 do game.state.rocks[i] = math.random(2) end
            end
            function rules.move(game, dx) if dx ~= 0 then game:swap(1, 1, 2, 1) end end
            function rules.tick(game) game:set(table.remove(game.state.rocks, 1), 1, 0) game:add_to('score', 1) end
            function rules.pace() return 50 end
            function rules.win(game) return #game.state.rocks == 0 and game:count(1) == 1 end
            function rules.lose(game) return game:count(1) == 0 end
            function rules.status(game) return table.concat(game.state.rocks, ' ', 1, math.min({shown}, #game.state.rocks)) end"
        );
        scratch.write_mod("[board]\nwidth = 2\nheight = 1\n[goal]\nkeep_playing = false", &hooks);
        scratch.json("sim --mod mine --bot search --games 4 --seed 1")["wins"].clone()
    };
    assert_eq!([rocks(1), rocks(0)], [4, 0]);
}

#[test]
fn a_game_whose_moves_take_many_turns_has_no_review() {
    let scratch = Scratch::new();
    scratch.play("--mod snake --seed 1 --save", &["tick"; 12]);
    let guess = ["type c", "type r", "type a", "type n", "type e", "action guess"];
    assert_eq!(scratch.end("--mod words --seed 1 --save", &guess.repeat(6))["over"], true);
    assert_eq!(["review 1", "review 2"].map(|it| scratch.json(it)["method"].take()), ["none", "none"]);
}
