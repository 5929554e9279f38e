//! What a game costs to keep follows what happened in it.

use std::fs;

use rand::prelude::*;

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
        let played = scratch.play("--mod mine --save --size 8x8 --seed 1", &ARROWS.repeat(10));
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
        assert!(stored(&scratch) > 600 * KB);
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
