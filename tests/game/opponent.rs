//! The opponent in a game for two. Most of the games are small enough to be solved, which ends a search early.

use serde_json::{Value, json};

use crate::common::Scratch;

/// All the mods here keep the player in `game.state.turn`, and the winner in `game.state.result`.
const TURNS: &str = "function rules.player(game) return game.state.turn or 1 end
    function rules.result(game) return game.state.result end
    function rules.setup() end
    local function pass(game) game.state.turn = 3 - rules.player(game) end";

/// Take one or two from a heap of 20. Whoever leaves a multiple of three wins.
const NIM: &str = "function rules.click(game, x)
        local left = 20 - game.score - x
        if x > 2 or left < 0 then return end
        game.score = game.score + x
        if left == 0 then game.state.result = rules.player(game) end
        pass(game)
    end";

/// A game without an end, in which each click adds its column to the score.
const ENDLESS: &str = "function rules.click(game, x) game.score = game.score + x; pass(game) end";

/// Writes a mod with a row of three cells. Its `hooks` start on line 6.
fn mod_for_two(manifest: &str, hooks: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mods/mine/mod.toml", format!("api = 3\n{manifest}\n[board]\nwidth = 3\nheight = 1\n"));
    scratch.write("mods/mine/rules.lua", format!("local rules = {{}}\n{TURNS}\n{hooks}\nreturn rules\n"));
    scratch
}

/// What the opponent plays as player 1.
fn opening(scratch: &Scratch, level: &str, seed: u64) -> Value {
    scratch.json(&format!("--mod mine --side 2 --opponent {level} --seed {seed}"))["answered"].take()
}

fn bench_mod(name: &str) -> String {
    format!("--mod '{}/benches/mods/{name}'", env!("CARGO_MANIFEST_DIR"))
}

fn record(result: &Value) -> [u64; 3] {
    ["wins", "draws", "losses"].map(|key| result[key].as_u64().unwrap())
}

#[test]
fn hard_and_the_hint_find_the_only_winning_move() {
    let scratch = mod_for_two("", NIM);
    assert_eq!(opening(&scratch, "hard", 1), json!(["click 2 1"]));
    assert_eq!(scratch.end("--mod mine --opponent friend", &["click 1 1", "hint"])["hint"], "click 1 1");
}

#[test]
fn hard_draws_with_itself_at_tic_tac_toe() {
    let args = format!("sim {} --bot search --opponent hard --games 1", bench_mod("tic-tac-toe"));
    assert_eq!(record(&Scratch::new().json(&args)), [0, 1, 0]);
}

#[test]
fn it_wins_soon_and_loses_late() {
    // The first click decides after how many turns the game ends.
    for (winner, best) in [(1, "click 1 1"), (2, "click 3 1")] {
        let hooks = format!(
            "function rules.click(game, x)
                game.state.left = (game.state.left or 2 * x + 1) - 1
                if game.state.left == 0 then game.state.result = {winner} end
                pass(game)
            end"
        );
        let scratch = mod_for_two("", &hooks);
        (1..=3).for_each(|seed| assert_eq!(opening(&scratch, "hard", seed), json!([best])));
    }
}

#[test]
fn it_takes_a_stuck_game_for_a_draw() {
    let hooks = "function rules.click(game, x)
        if game.score > 0 then return end
        game.score, game.state.result = x, x ~= 2 and 2 or nil
        pass(game)
    end";
    let start = mod_for_two("", hooks).json("--mod mine --side 2 --opponent hard");
    assert_eq!((&start["answered"], &start["result"]), (&json!(["click 2 1"]), &json!("draw")));
}

#[test]
fn it_goes_by_the_odds_and_not_by_the_games_dice() {
    let bet = "game.state.result = math.random(10) <= ({ 2, 8, 3 })[game:find(1)] and 1 or 2";
    for hooks in [
        format!("function rules.click(game, x) game:set(x, 1, 1); {bet} end"),
        format!("function rules.click(game, x) game:set(x, 1, 1) end function rules.after(game) {bet} end"),
    ] {
        let hooks = format!("{hooks} function rules.status(game) return tostring(game.state.result) end");
        let scratch = mod_for_two("", &hooks);
        for seed in 1..=30 {
            assert!(
                opening(&scratch, "medium", seed)[0].as_str().unwrap().starts_with("click 2 1"),
                "{seed}"
            );
        }
    }
}

#[test]
fn it_picks_up_one_piece_and_plays_it() {
    // A second click on a piece plays it, and only the third piece wins. Either kind of mark shows what is picked up.
    for (picked, pick) in [
        ("game.state.picked", "game.state.picked = x"),
        ("game:find(1)", "for at = 1, 3 do game:set(at, 1, at == x and 1 or 0) end"),
    ] {
        for (winner, levels) in [("x == 3 and 1 or 2", &["hard"][..]), ("2", &["random", "easy", "hard"])] {
            let hooks = format!(
                "function rules.click(game, x) if {picked} == x then game.state.result = {winner} else {pick} end end"
            );
            let scratch = mod_for_two("", &hooks);
            for level in levels {
                let start = scratch.json(&format!("--mod mine --side 2 --opponent {level} --seed 1"));
                assert_eq!(start["answered"].as_array().unwrap().len(), 2, "{level}: {start}");
                assert_eq!(start["result"], if winner == "2" { 2 } else { 1 });
            }
        }
    }
}

#[test]
fn it_does_not_put_a_loss_off_for_ever() {
    let hooks = "function rules.click(game, x)
        if x == 1 then game.state.result = 2 else game.state.clicks = (game.state.clicks or 0) + 1 end
    end";
    assert_eq!(mod_for_two("", hooks).json("--mod mine --side 2 --opponent easy --seed 1")["result"], 2);
}

#[test]
fn it_follows_evaluate_at_any_scale_and_for_either_side() {
    let hooks = "function rules.click(game, x)
        game.score = game.score + (rules.player(game) == 1 and x or -x)
        pass(game)
    end";
    for lead in ["game.score * 1e-9", "game.score * 1e20", "game.score + 1e6"] {
        let scratch = mod_for_two("", &format!("{hooks} function rules.evaluate(game) return {lead} end"));
        assert_eq!(opening(&scratch, "medium", 1), json!(["click 3 1"]), "{lead}");
        assert_eq!(scratch.end("--mod mine --seed 1", &["click 3 1"])["answered"], json!(["click 3 1"]));
    }
}

#[test]
fn it_plays_the_mods_hint_unless_that_loses() {
    for (results, best) in [("'draw', 'draw', 'draw'", "click 2 1"), ("'draw', 2, 2", "click 1 1")] {
        let hooks = format!(
            "function rules.click(game, x) game.state.result = ({{ {results} }})[x] game.score = x end
            function rules.hint() return 'click 2 1' end"
        );
        assert_eq!(opening(&mod_for_two("", &hooks), "hard", 1), json!([best]));
    }
}

#[test]
fn it_answers_without_using_a_secret() {
    let guess = "function rules.click(game, x) game.state.result = x == game.state.prize and 1 or 2 end";
    for (manifest, prize) in [("", "math.random(3)"), ("[goal]\nhints = false", "2")] {
        let setup = format!("function rules.setup(game) game.state.prize = {prize} end");
        let scratch = mod_for_two(manifest, &format!("{setup} {guess}"));
        let result = scratch.run("sim --mod mine --bot hard --opponent hard --games 40 --seed 1 --json");
        let result = result.succeeds().says(&["did not look ahead"]).replies().remove(0);
        assert_eq!((&result["moves"], &result["stopped"]), (&json!(40), &json!(0)));
        let wins = (1..=12).filter(|seed| {
            scratch.json(&format!("--mod mine --side 2 --opponent hard --seed {seed}"))["result"] == 1
        });
        assert!((1..10).contains(&wins.count()));
    }
}

#[test]
fn an_answer_depends_only_on_the_seed_and_the_inputs() {
    let (scratch, args) = (Scratch::new(), "--mod boxes --opponent easy --seed 5");
    let direct = scratch.end(args, &["click 2 1", "click 1 8"]);
    let roundabout = scratch.end(args, &["click 4 1", "undo", "click 2 1", "click 9 2", "undo", "click 1 8"]);
    assert_eq!((&direct["board"], &direct["answered"]), (&roundabout["board"], &roundabout["answered"]));
}

#[test]
fn a_failure_in_the_search_names_its_line() {
    for (mistake, words) in [("error('deep')", "deep"), ("count = count + 1", "`click` changed `count`")] {
        let hooks = format!(
            "local count = 0\nfunction rules.click(game, x)\n  if game.score > 9 then {mistake} end
            game.score = game.score + x; pass(game) end"
        );
        let ran = mod_for_two("", &hooks).run("sim --mod mine --bot easy --games 1 --max-moves 1 --seed 1");
        ran.exits(1).says(&[words, "rules.lua:8", "--bot easy --opponent random --seed 1"]);
    }
}

#[test]
fn a_slow_game_without_an_end_gets_an_answer() {
    let slow = ENDLESS.replace("pass(game)", "pass(game) for _ = 1, 2000000 do end");
    assert_eq!(opening(&mod_for_two("", &slow), "medium", 1).as_array().unwrap().len(), 1);
}

#[test]
fn sim_changes_sides_and_counts_for_the_bot() {
    let scratch = mod_for_two("", "function rules.click(game) game.state.result = 1 end");
    let result = scratch.json("sim --mod mine --games 5 --seed 1");
    assert_eq!((record(&result), &result["opponent"]), ([3, 0, 2], &json!("random")));
    scratch.run("sim --mod mine --games 4").succeeds().says(&["against random", "Drew 0.0%, lost 50.0%"]);

    let result = mod_for_two("", ENDLESS).json("sim --mod mine --games 2 --max-moves 9");
    assert_eq!((record(&result), &result["stopped"]), ([0, 0, 0], &json!(2)));
}

#[test]
fn easy_beats_random_play_on_any_number_of_threads() {
    let sim = |threads: u32| {
        record(
            &Scratch::new()
                .json(&format!("sim --mod four --bot easy --games 6 --seed 1 --threads {threads}")),
        )
    };
    let alone = sim(1);
    assert!(alone[0] >= 5 && alone == sim(3), "{alone:?}");
}

#[test]
fn what_does_not_suit_the_number_of_players_is_refused() {
    let scratch = mod_for_two("", NIM);
    for command in ["solve", "train"] {
        scratch.run(&format!("{command} --mod mine")).exits(1).says(&["two players"]);
    }
    for (args, cause) in [
        ("--mod mine --bot learned", "cannot be learnt"),
        ("--mod mine --opponent friend", "possible values"),
        ("--mod classic --opponent easy", "game for one"),
        ("--mod classic --bot hard", "game for one"),
    ] {
        scratch.run(&format!("sim {args}")).exits(2).says(&[cause]);
    }
    scratch.play("--mod mine --opponent friend --save", &["click 2 1"; 10]);
    assert_eq!(scratch.json("review 1")["method"], "none");
}
