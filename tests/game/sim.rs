//! `tilemod sim`.

use serde_json::{Value, json};

use crate::common::Scratch;

fn sim(scratch: &Scratch, args: &str) -> Value {
    let mut result = scratch.json(&format!("sim --seed 1 {args}"));
    assert!(result["seconds"].take().is_f64());
    result
}

#[test]
fn the_figures_are_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    for args in [
        "--mod classic --games 300",
        "--mod fibonacci --bot search --games 3 --max-moves 3",
        "--mod fifteen --size 3x2 --bot search --games 6",
    ] {
        assert_eq!(
            sim(&scratch, &format!("{args} --threads 1")),
            sim(&scratch, &format!("{args} --threads 3"))
        );
    }
}

#[test]
fn random_play_scores_as_in_the_original_2048() {
    // The original's means are 1091.9 points and 118.2 moves. The margins are four standard errors.
    let result = sim(&Scratch::new(), "--mod classic --games 2000");
    let near = |key: &str, mean: f64, margin: f64| (result[key].as_f64().unwrap() - mean).abs() < margin;
    assert!(near("mean_score", 1091.9, 48.0) && near("mean_moves", 118.2, 3.4), "{result}");
    assert_eq!(
        result["top_tiles"].as_object().unwrap().values().map(|games| games.as_u64().unwrap()).sum::<u64>(),
        2000
    );
}

#[test]
fn endless_games_are_stopped_and_reported() {
    let scratch = Scratch::new();
    let args = "--mod classic --size 9x9 --games 2 --max-moves 300";
    let result = sim(&scratch, args);
    assert_eq!((&result["moves"], &result["stopped"]), (&json!(600), &json!(2)));
    scratch.run(&format!("sim {args}")).succeeds().says(&["Stopped 2 games at 300 turns"]);
    assert_eq!(sim(&scratch, "--mod classic --board '2 2' --max-moves 1 --set four_chance=0")["stopped"], 0);
}

#[test]
fn the_search_bot_wins_where_random_play_does_not() {
    let scratch = Scratch::new();
    let win_rate = |args: &str| sim(&scratch, args)["win_rate"].clone();
    for game in [
        "--mod classic --set target=256 --max-moves 200 --games 1",
        "--mod fifteen --size 3x3 --max-moves 40 --games 1",
    ] {
        assert_eq!(
            (win_rate(game), win_rate(&format!("{game} --bot search"))),
            (json!(0.0), json!(1.0)),
            "{game}"
        );
    }
}

#[test]
fn click_games_are_played_too() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[goal]\nkeep_playing = false",
        "rules.spawn = nil
         function rules.click(game, x, y, button) if button == 'right' then game:set(x, y, 0) end end
         function rules.win(game) return game:max() == 0 end",
    );
    for bot in ["random", "search"] {
        let result = sim(&scratch, &format!("--mod mine --board '2 . 2 / . 2 2' --games 3 --bot {bot}"));
        assert_eq!((&result["win_rate"], &result["mean_moves"]), (&json!(1.0), &json!(4.0)));
    }
}

#[test]
fn the_report_has_a_margin_and_charts() {
    Scratch::new().run("sim --mod classic --games 100 --seed 1").succeeds().says(&[
        "100 games by the random bot, from seed 1",
        "Won 0.0% (0.0% to 3.7%, with 95% confidence)",
        "Score: mean ",
        "Top tile\n",
        "% ####",
    ]);
}

#[test]
fn a_failing_hook_stops_the_run_and_names_the_earliest_seed() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.after(game) assert(game.score < 2000, 'too rich') end");
    let [one, three] = [1, 3].map(|threads| {
        scratch
            .run(&format!("sim --mod mine --seed 1 --threads {threads}"))
            .exits(1)
            .says(&["rules.lua:4", "too rich"])
            .err
    });
    assert_eq!(one, three);
    let again = one.split("repeat it with: ").nth(1).unwrap().lines().next().unwrap();
    scratch.run(&format!("sim --mod mine {again}")).exits(1).says(&["too rich"]);
}

#[test]
fn the_hook_that_left_hidden_state_is_named_however_late() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[options]\nlate = 1500",
        "local seen = false
         function rules.after(game) if game.score > options.late then seen = true end end
         function rules.lose(game) return game.moves < 0 end",
    );
    for (late, bot) in [(1500, "--threads 1"), (1500, "--threads 2"), (12, "--bot search --games 1")] {
        let sim = format!("sim --mod mine --set late={late} --max-moves {}", late.min(300));
        let report = scratch.run(&format!("{sim} --seed 1 {bot}")).exits(1).says(&["`after` changed `seen`"]);
        let again = report.err.split("repeat it with: ").nth(1).unwrap().lines().next().unwrap();
        scratch.run(&format!("{sim} {again}")).exits(1).says(&["`after` changed `seen`"]);
    }
}

#[test]
fn hidden_state_is_caught_here_too() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "",
        "local calls = 0 function rules.merge(a, b) calls = calls + 1 if a == b then return a + b end end",
    );
    scratch.run("sim --mod mine").exits(1).says(&["`calls`", "game.state"]);
}

#[test]
fn greedy_beats_random_on_any_number_of_threads_and_does_not_dither() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[actions]\nmode = { key = 'm' }",
        "function rules.action(game) game.state.mode = not game.state.mode end",
    );
    let mean = |args: &str| {
        scratch.json(&format!("sim --mod mine --games 6 --seed 1 --max-moves 500 {args}"))["mean_score"]
            .as_f64()
            .unwrap()
    };
    assert!(mean("--bot greedy") > 2.0 * mean("--bot random"));
    assert_eq!(mean("--bot greedy --threads 1"), mean("--bot greedy --threads 3"));
}

#[test]
fn greedy_does_not_go_back_to_where_it_has_been() {
    let scratch = Scratch::new();
    // Each step towards the win looks worse than the step back.
    scratch.write_mod(
        "[goal]\nkeep_playing = false",
        "rules.spawn = nil
        function rules.move(game, dx, dy) game:slide(dx, dy, { steps = 1 }) end
        function rules.evaluate(game) return -game:find(2) end
        function rules.win(game) return game:find(2) == 6 end",
    );
    assert_eq!(
        scratch.json("sim --mod mine --bot greedy --games 3 --board '2 . . . . .'")["mean_moves"],
        5.0
    );
}

#[test]
fn a_sweep_plays_the_same_seeds_at_each_value() {
    let (scratch, sim) = (Scratch::new(), "sim --mod classic --games 50 --seed 1");
    let runs = scratch.play(&format!("{sim} --sweep 'target = 16, 8192,'"), &[]);
    let column =
        |figure: fn(&serde_json::Value) -> &serde_json::Value| runs.iter().map(figure).collect::<Vec<_>>();
    assert_eq!(column(|run| &run["options"]["target"]), [16, 8192]);
    assert_eq!(column(|run| &run["wins"]), [50, 0]);
    assert_eq!(runs[0]["mean_score"], runs[1]["mean_score"]);
    scratch.run(&format!("{sim} --sweep target=16,8192")).succeeds().says(&["100.0% (93-100)", "####"]);
    for (sweep, words) in [("target=16,x", "whole number"), ("targt=4", "`target`"), ("target", "KEY=A,B,C")]
    {
        assert_eq!(scratch.run(&format!("{sim} --sweep {sweep}")).exits(2).says(&[words]).out, "");
    }
}

#[test]
fn seconds_end_a_run_that_has_no_other_end() {
    let scratch = Scratch::new();
    let run = scratch.json("sim --mod classic --seconds 0.5");
    assert!(run["games"].as_u64() > Some(0) && run["interrupted"] == false, "{run}");
    scratch.write_mod("", "function rules.move(game) game.score = game.score + 1 end");
    scratch
        .run("sim --mod mine --seconds 0.1 --max-moves 99999999999")
        .exits(1)
        .says(&["a game had not ended"]);
    for seconds in ["0", "nan", "soon", "1e99"] {
        scratch.run(&format!("sim --mod classic --seconds {seconds}")).exits(2).says(&["above 0"]);
    }
}

#[test]
fn seconds_leave_out_no_game_that_was_begun() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "",
        "function rules.setup(game) game.state.length = math.random(20) == 1 and 2000 or 1 end
        function rules.move(game) game.score = game.score + 1 end
        function rules.lose(game) return game.score == game.state.length end",
    );
    let timed = sim(&scratch, "--mod mine --seconds 0.5 --threads 4");
    assert_eq!(timed, sim(&scratch, &format!("--mod mine --games {}", timed["games"])));
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_what_was_finished() {
    use std::io::{BufRead, BufReader};
    let scratch = Scratch::new();
    scratch.write_mod(
        "[options]\nlast = 1",
        "function rules.move(game) game.score = game.score + 1 end function rules.lose(game) return game.score == options.last end",
    );
    let mut sim = scratch
        .command("sim --mod mine --games 4 --max-moves 99999999999 --sweep last=3,-1,5 --json")
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(sim.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("\"games\":4"));
    // SAFETY: it only sends a signal, to a child that has not been waited for.
    unsafe { libc::kill(sim.id() as i32, libc::SIGINT) };
    assert_eq!((lines.count(), sim.wait().unwrap().code()), (0, Some(130)));
}

#[test]
fn hidden_state_is_found_in_the_last_of_many_quick_games() {
    let scratch = Scratch::new();
    let setup = |change: &str| {
        let hooks = format!("local seen function rules.setup(game) {change} game:spawn() end");
        scratch.write_mod("[board]\nwidth = 2\nheight = 2", &hooks);
    };
    setup("game:set(1, 1, math.random(1 << 40))");
    let roll = scratch.json("--mod mine --seed 100")["board"][0][0].clone();
    setup(&format!("if math.random(1 << 40) == {roll} then seen = true end"));
    scratch.run("sim --mod mine --seed 1 --games 99 --threads 1").succeeds();
    scratch.run("sim --mod mine --seed 1 --games 100 --threads 1").exits(1).says(&["changed `seen`"]);
}
