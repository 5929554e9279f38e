//! Resuming, the history, and what a game costs to keep.

use std::fs;

use rand::prelude::*;
use serde_json::{Value, json};

use crate::common::{ARROWS, Scratch};

const KB: u64 = 1024;

/// About 40 KB as JSON.
const DECK: &str = "function rules.setup(game)
    game.state.deck, game.state.count = {}, 0
    for i = 1, 10000 do game.state.deck[i] = math.random(1000) end
    game:spawn()
  end
  function rules.status(game) local state = game.state
    return table.concat({ state.count, #state.deck, state.deck[1], state.deck[50] }, ' ')
  end";

fn stored(scratch: &Scratch) -> u64 {
    fs::read_dir(scratch.path("home")).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum()
}

fn noise(bytes: u64, seed: u64) -> Vec<u8> {
    StdRng::seed_from_u64(seed).sample_iter(rand::distr::Alphanumeric).take(bytes as usize).collect()
}

fn column(scratch: &Scratch, key: &str) -> Value {
    scratch.json("history").as_array().unwrap().iter().map(|game| game[key].clone()).collect()
}

#[test]
fn a_resumed_game_has_the_same_dice_and_its_undo() {
    let scratch = Scratch::new();
    let commands = [&ARROWS.repeat(3)[..], &["undo"; 3], &["redo", "left", "up"], &["undo"; 12]].concat();
    let whole = scratch.play("--seed 3", &commands);
    assert_eq!(scratch.json("history"), json!([]));
    let (first, rest) = commands.split_at(14);
    scratch.play("--seed 3 --save", first);
    let resumed = scratch.play("--save", rest);
    assert_eq!((&resumed[0]["board"], &resumed[1..]), (&whole[14]["board"], &whole[15..]));
    assert_eq!(column(&scratch, "assisted"), json!([true]));
}

#[test]
fn a_game_is_stored_from_its_first_turn() {
    let scratch = Scratch::new();
    scratch.play("--save --board '2 . / . .'", &["left", "hint", "undo", "new"]);
    assert_eq!(scratch.json("history"), json!([]));
}

#[test]
fn new_starts_another_and_resume_goes_back() {
    let scratch = Scratch::new();
    let first = scratch.end("--save --seed 1", &ARROWS);
    assert_eq!(scratch.play("--save --new", &ARROWS)[0]["moves"], 0);
    assert_eq!(column(&scratch, "id"), json!([2, 1]));
    assert_eq!(scratch.play("resume 1", &["left", "right"])[0]["board"], first["board"]);
    assert_eq!(scratch.end("--save", &[])["seed"], 1, "the game played last is the one to go on with");
}

#[test]
fn a_chosen_size_or_option_resumes_only_its_own_game() {
    let scratch = Scratch::new();
    scratch.play("--save --seed 1 --size 5x3", &ARROWS);
    scratch.play("--save --seed 2 --set target=64", &ARROWS);
    assert_eq!(scratch.end("--save --size 5x3", &[])["seed"], 1);
    assert_eq!(scratch.end("--save --size 6x6", &[])["moves"], 0);
    assert_eq!(scratch.end("--save", &[])["seed"], 2);
}

#[test]
fn a_finished_game_is_not_resumed() {
    let scratch = Scratch::new();
    assert_eq!(scratch.end("--save --size 2x2 --seed 1", &ARROWS.repeat(30))["over"], true);
    assert_eq!(scratch.end("--save", &[])["moves"], 0);
    scratch.run("history").succeeds().says(&["classic", "lost"]);
}

#[test]
fn a_mod_with_levels_starts_at_the_one_reached() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[goal]\nnext = 'level'\nkeep_playing = false\n[options]\nlevel = { default = 1, max = 3 }",
        "function rules.move(game, dx) game.score = dx end
         function rules.win(game) return game.score > 0 end
         function rules.lose(game) return game.score < 0 end
         function rules.status() return options.level end",
    );
    let level = |input| scratch.end("--mod mine --save", &[input])["status"].clone();
    assert_eq!(["right", "left", "right", "right", "up"].map(level), ["1", "2", "2", "3", "3"]);
    assert_eq!(scratch.end("--mod mine --save --new", &[])["status"], "1");
}

#[test]
fn help_of_any_kind_marks_a_game_as_assisted() {
    let scratch = Scratch::new();
    scratch.play(
        "--save --seed 1",
        &[
            "undo",
            "left",
            "right",
            "redo",
            "new",
            "left",
            "right",
            "hint",
            "new",
            "hint",
            "left",
            "right",
            "board 2 2 .",
            "left",
        ],
    );
    assert_eq!(column(&scratch, "assisted"), json!([true, true, true, false]));
}

#[test]
fn state_survives_a_save_exactly() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "",
        r"function rules.setup(game) game:spawn()
            game.state.t = { [900] = 2.0, ['900'] = 0.1 + 0.2, ['#1'] = '%\255', [-1] = math.mininteger, { {} }, no = false }
          end
          function rules.status(game) local t = game.state.t
            return ('%s %a %s %d %s %s'):format(t[900], t['900'], t['#1'] == '%\255', t[-1], next(t[1][1]), t.no)
          end",
    );
    scratch.play("--mod mine --save", &ARROWS);
    assert_eq!(
        scratch.end("resume 1", &[])["status"],
        "2.0 0x1.3333333333334p-2 true -9223372036854775808 nil false"
    );
}

#[test]
fn a_game_outlives_edits_to_its_mod_and_its_removal() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.status() return 'old' end");
    scratch.play("--mod mine --save", &ARROWS);
    scratch.write_mod("", "function rules.status() return 'new' end");
    let fresh = scratch.run("--mod mine --save --json").succeeds().says(&["has changed", "tilemod resume 1"]);
    assert_eq!(fresh.replies()[0]["moves"], 0);
    let statuses: Vec<Value> =
        scratch.play("resume 1", &["left", "new"]).iter().map(|reply| reply["status"].clone()).collect();
    assert_eq!(statuses, ["old", "old", "new"]);

    std::fs::remove_dir_all(scratch.path("mods")).unwrap();
    assert_eq!(scratch.end("resume 1", &ARROWS)["status"], "old");
    scratch.run("replay 1 --verify").succeeds();
}

#[test]
fn line_endings_and_dotfiles_are_no_change_to_a_mod() {
    let scratch = Scratch::new();
    scratch.write_mod("", "");
    let left = scratch.end("--mod mine --save", &ARROWS);
    let rules = std::fs::read_to_string(scratch.path("mods/mine/rules.lua")).unwrap();
    scratch.write("mods/mine/rules.lua", rules.replace('\n', "\r\n"));
    scratch.write("mods/mine/.DS_Store", "clutter");
    scratch.write("mods/mine/rules.lua.bak", "clutter");
    assert_eq!(scratch.end("--mod mine --save", &[])["board"], left["board"]);
}

#[test]
fn forget_removes_one_game_and_its_number_is_never_used_again() {
    let scratch = Scratch::new();
    scratch.play("--save", &["left", "right", "new", "left", "right"]);
    scratch.run("forget 2").succeeds();
    scratch.run("forget 2").exits(1).says(&["no game 2"]);
    scratch.play("--save --mod fibonacci", &ARROWS);
    assert_eq!(column(&scratch, "id"), json!([3, 1]));
    assert_eq!(scratch.json("history --mod fibonacci").as_array().unwrap().len(), 1);
    scratch.run("replay 1 --verify").succeeds();
}

#[test]
fn the_history_has_the_size_of_the_board_and_resuming_goes_by_the_chosen_one() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.setup(game) game:resize(7, 3) game:spawn() end");
    scratch.play("--mod mine --save --size 5x5", &ARROWS);
    scratch.play("--save --board '2 2 .'", &["left"]);
    assert_eq!(column(&scratch, "size"), json!(["3x1", "7x3"]));
    assert_ne!(scratch.end("--mod mine --save --size 5x5", &[])["moves"], 0);
    assert_eq!(scratch.end("--mod mine --save --size 7x3", &[])["moves"], 0);
}

#[test]
fn only_what_changed_in_a_large_state_is_stored() {
    for change in [
        "",
        "state.count = state.count + 1",
        "state.deck[50] = game.moves",
        "table.remove(state.deck, 1)",
        "table.remove(state.deck, 30)",
        "table.insert(state.deck, table.remove(state.deck, 1))",
        "state.count = ('x'):rep(9000) .. game.moves",
    ] {
        let scratch = Scratch::new();
        scratch.write_mod(
            "",
            &format!("{DECK} function rules.after(game) local state = game.state {change} end"),
        );
        let played = scratch.play("--mod mine --save --size 8x8 --seed 1", &ARROWS.repeat(3));
        assert!(stored(&scratch) < 120 * KB, "{change}: {} bytes", stored(&scratch));
        let resumed = scratch.play("resume 1", &["undo", "undo"]);
        for (again, first) in resumed.iter().zip(played.iter().rev()) {
            assert_eq!((&again["moves"], &again["status"]), (&first["moves"], &first["status"]));
        }
    }
}

#[test]
fn an_edit_stores_only_the_files_that_changed() {
    let scratch = Scratch::new();
    scratch.write("mods/mine/data.lua", noise(300 * KB, 1));
    for edit in 1..=5 {
        scratch.write_mod("", &format!("function rules.status() return 'edit {edit}' end"));
        scratch.play("--mod mine --save --new", &ARROWS);
    }
    assert!(stored(&scratch) < 400 * KB, "{} bytes", stored(&scratch));
    scratch.run("forget 1").succeeds();
    assert_eq!(scratch.end("resume 2", &[])["status"], "edit 2");
}

#[test]
fn forget_gives_space_back_in_a_new_file_and_in_a_migrated_one() {
    for (scratch, id) in [(Scratch::new(), 1), (crate::running::with_format_1(), 4)] {
        scratch.write_mod("", "");
        scratch.write("mods/mine/data.lua", noise(300 * KB, 1));
        scratch.play("--mod mine --save --size 20x20", &ARROWS.repeat(200));
        scratch.play("--save --new", &ARROWS);
        assert!(stored(&scratch) > 350 * KB);
        scratch.run(&format!("forget {id}")).succeeds();
        assert!(stored(&scratch) < 100 * KB, "{} bytes", stored(&scratch));
        scratch.run(&format!("replay {} --verify", id + 1)).succeeds();
    }
}

/// Only on Linux does `ulimit -d` cover all that a program allocates.
#[cfg(target_os = "linux")]
#[test]
fn export_and_verify_never_hold_every_turns_state_at_once() {
    // The export is 8 MB, and its states would take over 100 MB if they were all parsed.
    const LIMIT_KB: u64 = 64 * 1024;

    let scratch = Scratch::new();
    scratch.write_mod("", DECK);
    scratch.play("--mod mine --save --size 8x8 --seed 1", &ARROWS.repeat(50));
    for args in
        ["export 1 --format csv", "export 1 > game.json", "replay game.json --verify", "replay 1 --verify"]
    {
        crate::running::limited(&scratch, &format!("-d {LIMIT_KB}"), args, "").succeeds();
    }
}
