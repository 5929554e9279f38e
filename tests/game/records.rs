//! What counts as a record, and what survives a change of the mod.

use std::fs;

use serde_json::{Value, json};

use crate::common::{ARROWS, Scratch};
use crate::running::Running;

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

#[test]
fn dropping_an_option_loses_no_record() {
    let scratch = Scratch::new();
    write_puzzle(&scratch, "best = 'moves'", "extra = 7");
    scratch.play("--mod mine --save --set extra=8", &["left", "left"]);
    write_puzzle(&scratch, "best = 'moves'", "");
    assert_eq!(best(&scratch, ""), 2);
}

/// Copies the mod in `from`, with `more` at the start of its script.
fn copy_mod(scratch: &Scratch, from: impl AsRef<std::path::Path>, to: &str, more: &str) {
    let read = |name| fs::read_to_string(scratch.path("").join(&from).join(name)).unwrap();
    scratch.write(&format!("{to}/mod.toml"), read("mod.toml"));
    scratch.write(&format!("{to}/rules.lua"), more.to_owned() + &read("rules.lua"));
}

#[test]
fn a_mod_keeps_its_records_when_edited_copied_or_moved_and_a_namesake_gets_none() {
    let scratch = Scratch::new();
    let best_of = |folder: &str| scratch.json(&format!("levels --mod {folder}"))[0]["best"].clone();
    write_puzzle(&scratch, "best = 'moves'", "");
    scratch.play("--mod mine --save", &["left", "left"]);
    copy_mod(&scratch, "mods/mine", "mods/mine", "-- edited\n");
    scratch.play("--mod mine --save --new", &["up"]);
    copy_mod(&scratch, "mods/mine", "other/mine", "-- somebody else's\n");
    assert_eq!((best_of("mine"), best_of("other/mine")), (json!(2), Value::Null));
    let other = scratch.run("--mod other/mine --save --json").succeeds();
    assert_eq!((&other.replies()[0]["moves"], other.err.as_str()), (&json!(0), ""));

    copy_mod(&scratch, "mods/mine", "moved/mine", "");
    assert_eq!(scratch.json("--mod moved/mine --save")["moves"], 1);
    fs::remove_dir_all(scratch.path("mods")).unwrap();
    assert_eq!(best_of("moved/mine"), 2);
}

#[test]
fn a_mod_by_other_authors_in_the_same_folder_is_another() {
    let scratch = Scratch::new();
    scratch.write_mod("authors = ['Ann']", "");
    scratch.play("--mod mine --save", &ARROWS);
    for (authors, is_same) in [("['Ann', 'Bo']", true), ("['Bo']", false)] {
        scratch.write_mod(&format!("authors = {authors}"), "");
        assert_eq!(scratch.json("--mod mine --save")["moves"] != 0, is_same);
    }
}

#[test]
fn a_built_in_game_is_one_with_its_copy_and_not_with_a_changed_one() {
    let (scratch, classic) = (Scratch::new(), &std::path::absolute("mods/classic").unwrap());
    let left = scratch.end("--save --seed 1", &ARROWS);
    copy_mod(&scratch, classic, "mods/classic", "local function _() end\n");
    let changed = scratch.run_with("--save --json", "left\nright").succeeds();
    assert!(changed.replies()[0]["moves"] == 0 && !changed.err.contains("has changed"));
    let resumed = scratch.play("resume 1", &["new"]);
    assert_eq!(resumed[0]["board"], left["board"]);
    assert_eq!(scratch.json(&format!("--mod '{}' --save", classic.display()))["board"], left["board"]);
}

#[test]
fn a_deal_that_is_seen_in_a_later_game_sets_no_record_in_the_earlier_one() {
    const DEAL: &str = "--mod mine --set dice=true --seed 5";
    type Look = fn(&Scratch);
    let looks: [(Look, Value); 6] = [
        (|scratch| drop(scratch.play("resume 1", &["restart"])), json!(3)),
        (|scratch| drop(scratch.play("resume 1", &["restart", "up"])), Value::Null),
        (|scratch| drop(scratch.play("resume 1", &["restart", "hint"])), Value::Null),
        (|scratch| drop(scratch.play(&format!("{DEAL} --save"), &["up"])), Value::Null),
        (|scratch| drop(scratch.play(&format!("{DEAL} --save --set extra=8"), &["up"])), Value::Null),
        (
            |scratch| {
                scratch.play("resume 1", &["restart", "up"]);
                scratch.run("forget 2").succeeds();
            },
            Value::Null,
        ),
    ];
    for (look, record) in looks {
        let scratch = Scratch::new();
        write_puzzle(&scratch, "best = 'moves'", "extra = 7");
        scratch.play(&format!("{DEAL} --save"), &["up"]);
        look(&scratch);
        assert_eq!(scratch.end("resume 1", &["left", "left"])["won"], true);
        assert_eq!(best(&scratch, "--set dice=true"), record);
    }

    let scratch = Scratch::new();
    write_puzzle(&scratch, "best = 'moves'", "");
    let (mut open, _) = Running::start(&scratch, DEAL);
    open.play(&["up"]);
    scratch.play(&format!("{DEAL} --save"), &["up"]);
    assert_eq!(open.play(&["left", "left"])["won"], true);
    assert_eq!(best(&scratch, "--set dice=true"), Value::Null);
}
