//! What holds for any seed, size and inputs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::common::{ARROWS, Scratch};

fn game() -> impl Strategy<Value = String> {
    let name = prop::sample::select(&["classic", "5x5", "fibonacci", "fifteen"][..]);
    (name, 2..7, 2..7, any::<u64>())
        .prop_map(|(name, width, height, seed)| format!("--mod {name} --size {width}x{height} --seed {seed}"))
}

fn inputs() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(prop::sample::select(&ARROWS[..]), 1..60)
}

fn sum(board: &Value) -> i64 {
    serde_json::from_value::<Vec<Vec<i64>>>(board.clone()).unwrap().concat().iter().sum()
}

fn position(reply: &Value) -> [&Value; 6] {
    ["board", "score", "moves", "won", "over", "legal"].map(|key| &reply[key])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_move_conserves_the_sum_of_the_tiles(game in game(), inputs in inputs()) {
        for pair in Scratch::new().play(&game, &inputs).windows(2) {
            prop_assert_eq!(sum(&pair[1]["after_move"]), sum(&pair[0]["board"]));
        }
    }

    #[test]
    fn an_input_is_a_turn_just_when_it_was_legal(game in game(), inputs in inputs()) {
        for pair in Scratch::new().play(&game, &inputs).windows(2) {
            prop_assert_eq!(&pair[1]["changed"], pair[0]["legal"].as_array().unwrap().contains(&pair[1]["action"]));
        }
    }

    #[test]
    fn undo_and_redo_restore_each_position(game in game(), inputs in inputs()) {
        let (undo, redo) = (vec!["undo"; inputs.len()], vec!["redo"; inputs.len()]);
        let replies = Scratch::new().play(&game, &[inputs, undo, redo].concat());
        let seen: Vec<_> = replies.iter().filter(|reply| reply["changed"] == true || reply["action"] == "start").map(position).collect();
        let forward = &seen[..=seen.len() / 3];
        let expected: Vec<_> = forward.iter().chain(forward.iter().rev().skip(1)).chain(&forward[1..]).copied().collect();
        prop_assert_eq!(seen, expected);
    }

    #[test]
    fn the_same_seed_is_the_same_game_despite_detours(game in game(), inputs in inputs(), detour in inputs()) {
        let scratch = Scratch::new();
        let straight = scratch.play(&game, &inputs);
        let wandering = scratch.play(&game, &[detour.clone(), vec!["undo"; detour.len()], inputs].concat());
        prop_assert_eq!(&wandering[2 * detour.len() + 1..], &straight[1..]);
    }
}
