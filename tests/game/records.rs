//! What counts as a record, and what survives a change of the mod.

use serde_json::{Value, json};

use crate::common::{ARROWS, Scratch};

/// One level, which is won by two moves to the left in a row. With `dice` it rolls them in `setup`.
fn write_puzzle(scratch: &Scratch, goal: &str, options: &str) {
    scratch.write_mod(
        &format!("[goal]\nkeep_playing = false\nnext = 'level'\n{goal}\n[options]\nlevel = {{ default = 1, max = 1 }}\ndice = false\n{options}"),
        "rules.spawn = nil
        function rules.setup(game) game:set(1, 1, options.dice and math.random(9) or 1) end
        function rules.move(game, dx) game:set(1, 1, game:get(1, 1) + 1); game.state.run = dx < 0 and (game.state.run or 0) + 1 or 0 end
        function rules.win(game) return game.state.run == 2 end",
    );
}

fn best(scratch: &Scratch, args: &str) -> Value {
    scratch.json(&format!("levels --mod mine {args}"))[0]["best"].clone()
}

#[test]
fn a_random_deal_sets_a_record_only_once_and_a_fixed_level_always() {
    let slow_win = ["up", "up", "left", "left"];
    for (args, record) in [("--set dice=true", 4), ("", 2)] {
        let scratch = Scratch::new();
        write_puzzle(&scratch, "best = 'moves'", "");
        scratch.play(
            &format!("--mod mine --save --seed 5 {args}"),
            &[&slow_win[..], &["restart", "left", "left"]].concat(),
        );
        assert_eq!(best(&scratch, args), record);
        scratch.play(&format!("--mod mine --save --seed 4 {args}"), &["new", "left"]);
        scratch.play(&format!("--mod mine --save {args}"), &["left"]);
        assert_eq!(best(&scratch, args), record);
        let last = &scratch.json("history")[0];
        assert_eq!(
            (&last["seed"], &last["won"], &last["assisted"]),
            (&json!(5), &json!(true), &json!(false))
        );
        assert_eq!(last["repeat"], record == 4);
    }
}

#[test]
fn a_restarted_game_is_not_resumed_and_is_no_loss() {
    let scratch = Scratch::new();
    let replies = scratch.play("--save", &["left", "down", "restart"]);
    assert_eq!((&replies[3]["board"], &replies[3]["seed"]), (&replies[0]["board"], &replies[0]["seed"]));
    assert_eq!(scratch.json("--save")["moves"], 0);
    scratch.run("history").says(&[" left "]);
    scratch.play("resume 1", &ARROWS);
    assert_ne!(scratch.json("--save")["moves"], 0);
}

#[test]
fn undo_is_free_only_where_the_mod_says_so() {
    for (goal, record) in [("free_undo = true", json!(2)), ("", Value::Null)] {
        let scratch = Scratch::new();
        write_puzzle(&scratch, &format!("best = 'moves'\n{goal}"), "");
        scratch.play("--mod mine --save", &["up", "undo", "left", "left"]);
        assert_eq!(best(&scratch, ""), record);
    }
}

#[test]
fn a_win_from_when_moves_counted_has_its_time() {
    let scratch = Scratch::new();
    write_puzzle(&scratch, "best = 'moves'", "");
    scratch.play("--mod mine --save", &["left", "left"]);
    write_puzzle(&scratch, "best = 'time'", "");
    let seconds = scratch.json("history")[0]["seconds"].as_f64().unwrap();
    assert_eq!(best(&scratch, ""), (seconds * 1000.0).round() as i64);
}

#[test]
fn records_and_an_unfinished_game_survive_a_new_option() {
    let scratch = Scratch::new();
    write_puzzle(&scratch, "best = 'moves'", "");
    scratch.play("--mod mine --save", &["left", "left", "new", "up", "up", "up"]);
    write_puzzle(&scratch, "best = 'moves'\ndaily = true", "extra = 7");
    assert_eq!((best(&scratch, ""), best(&scratch, "--set extra=8")), (json!(2), Value::Null));
    assert_eq!(scratch.end("--mod mine --save --set level=1", &["up"])["moves"], 4);
    scratch.run("forget 1").succeeds();
    scratch.run("replay 2 --verify").succeeds();
    scratch.run("export 2").succeeds().says(&["extra = 7"]);
}

#[test]
fn a_change_to_the_manifest_that_changes_the_game_still_asks() {
    for change in [
        "[board]\nwalls = [2]",
        "[board]\nwidth = 5",
        "[goal]\nkeep_playing = false",
        "[tiles]\n4 = { hole = true }",
    ] {
        let scratch = Scratch::new();
        scratch.write_mod("", "");
        scratch.play("--mod mine --save --seed 1", &ARROWS);
        scratch.write_mod(change, "");
        scratch.run("--mod mine --save").succeeds().says(&["The mod has changed"]);
    }
}

#[test]
fn a_hint_of_none_stops_the_search_too() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.hint() return 'none', 'Give up.' end");
    let reply = scratch.end("--mod mine", &["hint"]);
    assert_eq!((&reply["hint"], &reply["why"]), (&Value::Null, &json!("Give up.")));
}
