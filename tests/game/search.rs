//! The search, on games that are nothing like 2048.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::common::{Scratch, WALK};

/// Plays one of the benchmark's mods.
fn sim_kind(name: &str, bot: &str, more: &str) -> Value {
    let folder = std::path::absolute(format!("benches/mods/{name}")).unwrap().display().to_string();
    Scratch::new().json(&format!("sim --mod '{folder}' --seed 1 --bot {bot} {more}"))
}

fn sim_mine(manifest: &str, hooks: &str, more: &str) -> Value {
    let scratch = Scratch::new();
    scratch.write_mod(manifest, hooks);
    scratch.json(&format!("sim --mod mine --seed 1 --bot search {more}"))
}

fn score(result: &Value) -> f64 {
    result["mean_score"].as_f64().unwrap()
}

#[test]
fn it_scores_far_more_than_random_play_in_games_of_chance() {
    for (name, most_turns, times) in
        [("pig", 100, 1.5), ("drop", 25, 2.0), ("dodge", 16, 2.0), ("forage", 150, 10.0)]
    {
        let random = score(&sim_kind(name, "random", &format!("--games 200 --max-moves {most_turns}")));
        let search = score(&sim_kind(name, "search", &format!("--games 1 --max-moves {most_turns}")));
        assert!(search > times * random, "{name}: {search} against {random}");
    }
}

#[test]
fn it_solves_puzzles_that_have_no_evaluate() {
    for name in ["flood", "pegs"] {
        assert_eq!(sim_kind(name, "search", "--games 1 --max-moves 40")["wins"], 1, "{name}");
    }
}

/// The ways to keep the selected peg: the body of `selected(game)`, and that of `select(game, x, y, is_on)`.
const IN_STATE: [&str; 2] = [
    "return game.state.x, game.state.y",
    "game.state.x, game.state.y = is_on and x or nil, is_on and y or nil",
];
const IN_A_TILE: [&str; 2] = ["return game:find(3)", "game:set(x, y, is_on and 3 or 1)"];
const IN_A_TAG: [&str; 2] = [
    "for x, y in game:cells() do if game:tag(x, y) == 1 then return x, y end end",
    "game:set_tag(x, y, is_on and 1 or 0)",
];

/// This one also marks the holes that are two cells away.
const WITH_TARGETS: [&str; 2] = [
    "return game:find(3)",
    "game:set(x, y, is_on and 3 or 1)
    for _, to in ipairs({ { x - 2, y }, { x + 2, y }, { x, y - 2 }, { x, y + 2 } }) do
      if game:get(to[1], to[2]) == (is_on and 0 or 4) then game:set(to[1], to[2], is_on and 4 or 0) end
    end",
];

/// English peg solitaire, with the last peg in the centre. Any second click ends the selection.
fn with_solitaire([selected, select]: [&str; 2], more: &str) -> Scratch {
    let hooks = format!(
        "rules.spawn, rules.merge = nil, nil
        local function selected(game) {selected} end
        local function select(game, x, y, is_on) {select} end
        function rules.setup(game)
          for x, y in game:cells() do game:set(x, y, (math.abs(x - 4) < 2 or math.abs(y - 4) < 2) and 1 or -1) end
          game:set(4, 4, 0)
        end
        local function jump(game, x, y, to_x, to_y)
          if (to_x - x) ^ 2 + (to_y - y) ^ 2 ~= 4 or game:get(x, y) ~= 1 or game:get(to_x, to_y) ~= 0 then return end
          if game:get((x + to_x) // 2, (y + to_y) // 2) ~= 1 then return end
          game:set((x + to_x) // 2, (y + to_y) // 2, 0)
          game:move(x, y, to_x, to_y)
        end
        function rules.click(game, x, y)
          local from_x, from_y = selected(game)
          if from_x then
            select(game, from_x, from_y, false)
            jump(game, from_x, from_y, x, y)
          elseif game:get(x, y) == 1 then
            select(game, x, y, true)
          end
        end
        function rules.win(game) return game:count(1) + game:count(3) == 1 and game:get(4, 4) == 1 end
        {more}"
    );
    let scratch = Scratch::new();
    scratch.write_mod("[board]\nwidth = 7\nheight = 7\n[goal]\nkeep_playing = false", &hooks);
    scratch
}

const SIM_ONCE: &str = "sim --mod mine --seed 1 --bot search --games 1 --max-moves 300";

#[test]
fn it_wins_peg_solitaire_however_that_is_written() {
    for (selection, more) in [
        (IN_STATE, "function rules.after(game) game:add_to('score', 1) end"),
        (WITH_TARGETS, ""),
        (IN_A_TAG, ""),
        (IN_STATE, "rules.click, rules.drag = nil, jump"),
    ] {
        assert_eq!(with_solitaire(selection, more).json(SIM_ONCE)["wins"], 1, "{selection:?} {more}");
    }
}

#[test]
fn hints_win_peg_solitaire_after_the_player_has_picked_a_peg_that_cannot_jump() {
    let scratch = with_solitaire(IN_A_TILE, "");
    let mut child = scratch.command("--mod mine --json").spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines().skip(1);
    let mut send = |command: &str| {
        writeln!(child.stdin.as_mut().unwrap(), "{command}").unwrap();
        serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap()
    };
    let mut reply = send("click 3 1");
    for _ in 0..63 {
        let hinted = send("hint");
        reply = send(hinted["hint"].as_str().unwrap());
    }
    child.wait().unwrap();
    assert_eq!(reply["won"], true);
}

#[test]
fn solve_wins_peg_solitaire() {
    assert_eq!(with_solitaire(IN_STATE, "").json("solve --mod mine")["moves"], 31);
}

#[test]
fn it_plays_moves_and_not_selections_where_there_is_no_win() {
    for selection in [IN_STATE, IN_A_TILE] {
        // Each of three pairs can jump once.
        let pairs =
            "function rules.setup(game) for y = 1, 7, 3 do game:set(1, y, 1) game:set(2, y, 1) end end";
        let result = with_solitaire(selection, pairs).json(SIM_ONCE);
        assert_eq!([&result["wins"], &result["moves"], &result["stopped"]], [0, 6, 0], "{selection:?}");
    }
}

#[test]
fn a_game_does_not_depend_on_those_that_its_thread_played_before() {
    let play = |threads| {
        let result = sim_kind("drop", "search", &format!("--games 2 --max-moves 6 --threads {threads}"));
        [result["score_spread"].clone(), result["top_tiles"].clone()]
    };
    assert_eq!(play(1), play(2));
}

#[test]
fn it_does_not_dither_over_an_input_that_changes_only_the_state() {
    // On a small board every real move soon looks worse than none.
    let manifest = "[board]\nwidth = 2\nheight = 2\n[actions]\nmode = { key = 'm' }";
    let stuck = "function rules.lose(game) return game:count(0) == 0 end";
    for change in ["not game.state.mode", "(game.state.mode or 0) + 1"] {
        let hooks = format!("{stuck} function rules.action(game) game.state.mode = {change} end");
        let result = sim_mine(manifest, &hooks, "--games 1 --max-moves 60");
        assert!(
            result["stopped"] == 0 && result["mean_moves"].as_f64() == result["moves"].as_f64(),
            "{result}"
        );
    }
}

#[test]
fn it_does_not_go_round_in_circles_to_stay_safe() {
    // Left and right are safe, and only the dangerous way down gives points.
    let hooks = "rules.spawn, rules.merge = nil, nil
        function rules.setup(game) game:set(1, 1, 2) end
        function rules.move(game, dx, dy)
          for _ = 1, 1900 do end -- This uses the search's effort up sooner.
          if dy <= 0 then return game:slide(dx, dy) end
          game.score, game.state.fell = game.score + 1, math.random(4) == 1
        end
        function rules.lose(game) return game.state.fell end";
    assert!(score(&sim_mine("[board]\nwidth = 2\nheight = 1", hooks, "--games 1 --max-moves 20")) > 0.0);
}

#[test]
fn it_ends_a_game_in_which_that_is_the_way_to_score() {
    let hooks = "rules.spawn, rules.merge = nil, nil
        function rules.setup(game) game.state.pot = 0 end
        function rules.move(game, dx)
          for _ = 1, 1900 do end -- This uses the search's effort up sooner.
          local state = game.state
          if dx < 0 then game.score, state.is_done = state.pot, true end
          if dx > 0 then state.pot, state.is_done = state.pot + 1, math.random(10) == 1 end
        end
        function rules.lose(game) return game.state.is_done end";
    assert!(score(&sim_mine("", hooks, "--games 4")) > 1.0);
}

#[test]
fn a_click_that_seemed_to_repeat_another_is_tried_in_the_end() {
    // Only the column counts, until all of them are marked from left to right.
    let hooks = "rules.spawn = nil
        function rules.setup() end
        function rules.click(game, x, y)
          if game:get(game.width, 1) ~= 0 then game:set(1, 1, y)
          elseif game:get(x - 1, 1) ~= 0 then game:set(x, 1, 1)
          else game:set(1, 1, 0) game:set(2, 1, 0) end
        end
        function rules.win(game) return game:get(1, 1) == 2 end";
    let manifest = "[board]\nwidth = 9\nheight = 2\n[goal]\nbest = 'moves'\nkeep_playing = false";
    assert_eq!(sim_mine(manifest, hooks, "--games 1 --max-moves 10")["wins"], 1);
}

#[test]
fn a_slow_mod_is_still_played_well() {
    let (scratch, folder) = (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/benches/mods/drop"));
    let read = |file: &str| std::fs::read_to_string(format!("{folder}/{file}")).unwrap();
    let click = "function rules.click(game, x)";
    scratch.write("mods/slow/mod.toml", read("mod.toml"));
    scratch.write(
        "mods/slow/rules.lua",
        read("rules.lua").replace(click, &format!("{click} for _ = 1, 50000 do end")),
    );
    let result = scratch.json("sim --mod slow --seed 1 --bot search --games 1 --max-moves 25");
    assert!(
        score(&result) > 2.0 * score(&sim_kind("drop", "random", "--games 50 --max-moves 25")),
        "{result}"
    );
}

#[test]
fn a_hint_says_when_there_is_no_win_or_nothing_to_go_by() {
    let scratch = Scratch::new();
    scratch.write_mod(WALK[0], &format!("{} function rules.win() return false end", WALK[1]));
    scratch.run_with("--mod mine", "hint").succeeds().says(&["No hint. There is no way to win from here."]);
    scratch.write_mod(
        "",
        "function rules.move(game, dx) game:set(1, 1, math.random(100) + dx + 1) end rules.spawn = nil",
    );
    scratch
        .run_with("--mod mine", "hint")
        .succeeds()
        .says(&["No hint. The bot has nothing useful to say here."]);
}

#[test]
fn a_hint_grades_the_directions_of_a_game_whose_tiles_cancel_out() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.merge(a, b) if a == b then return a == 64 and 0 or a + b end end");
    let grades = &scratch.end("--mod mine --board '8 2 8 / 16 32 4 / 8 16 .'", &["hint"])["grades"];
    assert_eq!([&grades["down"], &grades["right"]], ["best", "bad"]);
}

#[test]
fn it_does_not_go_on_merging_where_that_costs_points() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[board]\nwidth = 3\nheight = 3",
        "function rules.merge(a, b) if a == b then return a + b, -a end end",
    );
    let by =
        |bot, games| score(&scratch.json(&format!("sim --mod mine --seed 1 --bot {bot} --games {games}")));
    assert!(by("search", 2) > by("random", 200));
}

#[test]
fn a_move_that_rolls_dice_itself_is_rated_by_its_odds_and_not_by_one_roll() {
    let scratch = Scratch::new();
    // Left is better three times in four, and far worse on average.
    scratch.write_mod(
        "",
        "function rules.move(game, dx)
          game.score = game.score + (dx > 0 and math.random(2) or dx < 0 and math.random(4) > 1 and 3 or -100)
        end
        function rules.evaluate(game) return game.score end",
    );
    let result = scratch.json("sim --mod mine --seed 1 --bot search --games 1 --max-moves 10");
    assert!((10.0..=20.0).contains(&score(&result)), "{result}");
}

#[test]
fn a_tile_that_is_tagged_as_a_wall_in_mid_game_is_judged_like_any_other_wall() {
    // The bot knows of the second wall from the start, since `spawn` lists it.
    let [by_tag, by_tile] = ["tag == 1", "tile == 3"].map(|is_wall| {
        let scratch = Scratch::new();
        let hooks = format!(
            "function rules.spawn() return {{ [2] = 1e9, [3] = 1 }} end
            function rules.wall(tile, tag) return {is_wall} end
            function rules.after(game) if game.moves == 2 then game:set(2, 2, 3) game:set_tag(2, 2, 1) end end"
        );
        scratch.write_mod("", &hooks);
        score(&scratch.json("sim --mod mine --seed 1 --bot greedy --games 5"))
    });
    assert_eq!(by_tag, by_tile);
}

#[test]
fn power_ups_are_kept_until_the_arrows_cannot_go_on() {
    let stock = "function rules.setup(game) game.state.left = 3 game:spawn() game:spawn() end";
    let spend = "if game.state.left > 0 then game.state.left = game.state.left - 1";
    let bomb = format!("function rules.action(game) {spend} game:set(1, 1, 0) game:set(2, 1, 0) end end");
    let slide = "function rules.move(game, dx, dy) game:slide(dx, dy) end";
    let hammer = format!("{slide} function rules.click(game, x, y) {spend} game:set(x, y, 0) end end");
    let (small, action) = ("[board]\nwidth = 3\nheight = 2", "[actions]\nbomb = { key = 'b' }");
    let plain = |turns| score(&sim_mine(small, stock, &format!("--games 1 --max-moves {turns}")));
    for (manifest, power_up) in [(format!("{small}\n{action}"), bomb), (small.to_owned(), hammer)] {
        let hooks = format!("{stock}\n{power_up}");
        let with = |turns| score(&sim_mine(&manifest, &hooks, &format!("--games 1 --max-moves {turns}")));
        assert_eq!(with(20), plain(20), "{power_up}");
        assert!(with(500) > plain(500), "{power_up}");
    }
}

#[test]
fn a_power_up_is_used_before_a_slide_that_would_lose() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[actions]\nbomb = { key = 'b' }",
        "function rules.action(game) if not game.state.used then game.state.used = true game:set(1, 1, 0) game:set(2, 1, 0) end end
        function rules.lose(game) return game:count(0) == 0 end",
    );
    let hint = |board| scratch.end(&format!("--mod mine --board '{board}'"), &["hint"])["hint"].clone();
    assert_eq!(hint("4 8 16 / 32 64 ."), "action bomb");
    assert_ne!(hint("4 8 . / . . ."), "action bomb");
}
