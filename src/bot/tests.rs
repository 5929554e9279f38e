//! Shortcuts must never change a result. They cannot be switched off from outside, so this is tested here.

mod calls;

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::Bot;
use super::sim::{Plan, Strategy as Player};
use crate::engine::Size;
use crate::mods::{Files, MANIFEST, Mod, RULES, Variant, built_in, built_in_names};
use crate::script::{Mode, Script};

const TRIPLES: &str = "rules.merge = nil
    function rules.merge_run(run) if run[1] == run[2] and run[2] == run[3] then return 3, 3 * run[1] end end";

fn written(manifest: &str, hooks: &str) -> Variant {
    let base = "local rules = {}
        function rules.spawn() return { [2] = 9, [4] = 1 } end
        function rules.merge(a, b) if a == b then return a + b end end
        function rules.win(game) return game:max() >= 32 end";
    let mut files = Files::new("test");
    files.add(MANIFEST, format!("api = 1\n{manifest}").as_bytes()).unwrap();
    files.add(RULES, format!("{base}\n{hooks}\nreturn rules").as_bytes()).unwrap();
    Variant::new(Arc::new(Mod::new(files, "test").unwrap()))
}

/// Plays the same games with every shortcut on and off. Returns whether the packed world lasted.
fn agree(variant: &Variant, sizes: impl Strategy<Value = Size>, players: &[(Player, u32, u64)]) -> bool {
    let packed = std::cell::Cell::new(true);
    for &(strategy, cases, most_turns) in players {
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            max_shrink_iters: 0,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(&(0..u64::MAX - 2, &sizes), |(first, size)| {
            let variant = Variant { size, ..variant.clone() };
            let plan =
                Plan { variant: variant.clone(), board: None, seed: 0, games: 1, strategy, most_turns };
            let bot = |mode| Bot::with_script(Script::load(&variant, mode).unwrap());
            // One fast bot plays both games, so what it remembers of the first is tested too.
            let mut fast = bot(Mode::Bot);
            for seed in [first, first + 1] {
                prop_assert_eq!(fast.play(&plan, seed), bot(Mode::Reference).play(&plan, seed));
            }
            packed.set(packed.get() && fast.shortcut.was_taken());
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{}, {strategy:?}: {failure}", variant.manifest().name));
    }
    packed.get()
}

/// Returns whether the packed world lasted for the search, and for random play.
fn agree_at_any_size(manifest: &str, hooks: &str) -> (bool, bool) {
    let sizes = |side: std::ops::Range<i64>| {
        (side.clone(), side).prop_map(|(width, height)| Size::new(width, height).unwrap())
    };
    let variant = written(manifest, hooks);
    let by_search = agree(&variant, sizes(2..5), &[(Player::Search, 1, 3)]);
    let at_random = agree(&variant, sizes(4..6), &[(Player::Random, 2, 200)])
        & agree(&variant, sizes(1..9), &[(Player::Random, 12, 200)]);
    (by_search, at_random)
}

#[test]
fn bundled_mods_play_the_same_with_and_without_shortcuts() {
    let packed = built_in_names().filter(|name| {
        let variant = Variant::new(Arc::new(built_in(name).unwrap()));
        let packed = agree(&variant, Just(variant.size), &[(Player::Random, 2, 600)]);
        // Without a spawn the search is a long beam, which takes no shortcut but remembered answers.
        if Script::load(&variant, Mode::Bot).unwrap().has(crate::script::Hook::Spawn) {
            agree(&variant, Just(variant.size), &[(Player::Search, 1, 3)]);
        }
        packed
    });
    assert!(packed.count() >= 3, "the shortcut was hardly tested");
}

#[test]
fn odd_but_pure_hooks_take_the_shortcut_and_agree() {
    for (manifest, hooks) in [
        (
            "",
            "function rules.merge(a, b) if a == b and a < -1 then return a // 2 end end function rules.spawn() return -16 end",
        ),
        (
            "",
            "function rules.spawn(game) return { [0] = 1, [2] = 3, [math.min(64, math.max(4, game:max() // 2))] = 1 } end",
        ),
        ("", "function rules.lose(game) return game:max() == 16 end"),
        ("", "function rules.spawn(game) if game:max() < 16 then return 2 end end"),
        ("", "function rules.wall(tile) return tile % 3 == 1 and tile > 4 end"),
        ("[board]\nshape = 'hex'", ""),
        (
            "[board]\nshape = 'hex'\nwalls = [-1]",
            "function rules.setup(game) game:set(1, 1, -1) game:spawn() end",
        ),
        ("", "function rules.spawn() local odds = {} for n = 1, 20 do odds[1 << n] = 1 end return odds end"),
        ("", TRIPLES),
        ("[board]\nshape = 'hex'\nwalls = [12]", TRIPLES),
        ("[goal]\nkeep_playing = false", "function rules.win(game) return game:max() >= 8 end"),
        (
            "[board]\nwalls = [-1, 16]",
            "function rules.spawn() return { [-1] = 1, [2] = 20, [4] = 1, [8] = 1, [16] = 1 } end",
        ),
    ] {
        assert_eq!(agree_at_any_size(manifest, hooks), (true, true), "not packed: {hooks}");
    }
}

/// The search has no guess for such merges, and so no use for the packed world.
#[test]
fn merges_that_do_not_climb_take_the_shortcut_in_random_play_and_agree() {
    for (manifest, hooks) in [
        (
            "",
            "function rules.merge(a, b) if a == 2 * b then return 0, -7 elseif a == b then return a + b, 1 end end",
        ),
        ("", "function rules.merge(a, b) if a > b then return (a + b) % 13 + 1, a * 14 + b end end"),
        (
            "[board]\nshape = 'hex'",
            "function rules.merge(a, b) if a > b then return (a + b) % 23 + 1, a end end",
        ),
    ] {
        assert_eq!(agree_at_any_size(manifest, hooks), (false, true), "{hooks}");
    }
}

#[test]
fn hooks_built_to_fool_the_shortcuts_do_not() {
    for hooks in [
        "function rules.merge(a, b, game) if a == b then return a + b, game.score % 7 end end",
        "function rules.merge(a, b, game) if a == b and (a < 8 or game.moves % 2 == 0) then return a + b end end",
        "function rules.merge(a, b, game) if a == b then return a + b, game:max() end end",
        "function rules.setup(game) game.state.k = math.random(9) game:spawn() end
         function rules.merge(a, b, game) if a == b then return a + b, game.state.k end end",
        "function rules.merge(a, b, _, tag_a, tag_b) if a == b then return a + b, tag_a + tag_b, tag_a + 1 end end",
        "rules.merge = nil function rules.merge_run(run, game) return #run, run[1], game.moves end",
        "function rules.inputs() return { 'left', 'up' } end",
        "function rules.spawn() return math.random(2) * 2 end",
        "function rules.spawn(game) return game:max() >= 16 and math.random(2) * 2 or 2 end",
        "function rules.spawn(game) if game:max() >= 8 then game.score = game.score + 1 end return 2 end",
        "function rules.win(game) return game:max() >= 16 and game:get(1, 1) == 4 end",
        "function rules.win(game) return game.score >= 8 or game.moves == 3 end",
        "function rules.lose(game) return game:max() >= 16 and select(2, pcall(game.get, game, 1, 1)) == 2 end",
        "function rules.merge(a, b) assert(a < 8, 'boom') if a == b then return a + b end end",
        "function rules.merge(a, b) if a == b then return a + b, 1 << 50 end end",
        "function rules.merge(a, b) return (a * 31 + b) % 1000 + 1 end",
    ] {
        let (_, at_random) = agree_at_any_size("", hooks);
        assert!(!at_random, "packed: {hooks}");
    }
}
