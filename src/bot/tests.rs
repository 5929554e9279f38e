//! The fast path and the caches must never change a result, and a proof must agree with an exhaustive search. Neither
//! can be seen from outside the library, so both are tested here.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::Bot;
use super::heuristic::Ranks;
use super::model::LuaModel;
use super::sim::{Plan, Simulator, Strategy as Player};
use super::solve::{Answer, distances_to_win, solve};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Input, Position, Rules, Size, Turn};
use crate::mods::{Files, MANIFEST, Mod, RULES, Variant, built_in, built_in_names};
use crate::script::{Mode, Script};

const TRIPLES: &str = "rules.merge = nil
    function rules.merge_run(run) if run[1] == run[2] and run[2] == run[3] then return 3, 3 * run[1] end end";
const MANY_KINDS: &str =
    "function rules.spawn() local odds = {} for n = 1, 20 do odds[1 << n] = 1 end return odds end";

fn variant(manifest: &str, rules: &str) -> Variant {
    let mut files = Files::new("test");
    files.add(MANIFEST, manifest.as_bytes()).unwrap();
    files.add(RULES, rules.as_bytes()).unwrap();
    Variant::new(Arc::new(Mod::new(files, "test").unwrap()))
}

/// Plays with the fast path and the caches, and again without. Returns whether the fast path lasted.
fn agree(variant: &Variant, strategy: Player, max_turns: u64) -> bool {
    let simulator = |mode| Simulator {
        plan: Plan { variant: variant.clone(), board: None, strategy, opponent: None, max_turns },
        bot: Bot::load(variant, mode, None).unwrap(),
    };
    let (mut fast, mut reference) = (simulator(Mode::Bot), simulator(Mode::Reference));
    // In random play one fast bot plays two games, so what it remembers of the first is tested too.
    for seed in 1..=if strategy == Player::Random { 2 } else { 1 } {
        assert_eq!(fast.play(seed), reference.play(seed), "{strategy:?} on {}", variant.size);
    }
    fast.bot.fast_path.was_taken()
}

/// Tests a variation of 2048 at sizes that cover each kind of grid. Returns whether the fast path lasted for the
/// search, and for random play.
fn agree_at_any_size(manifest: &str, hooks: &str, search_size: (i64, i64)) -> (bool, bool) {
    println!("{manifest}\n{hooks}");
    let base = "local rules = {}
        function rules.spawn() return { [2] = 9, [4] = 1 } end
        function rules.merge(a, b) if a == b then return a + b end end
        function rules.win(game) return game:max() >= 32 end";
    let variant = variant(&format!("api = 2\n{manifest}"), &format!("{base}\n{hooks}\nreturn rules"));
    let at = |(width, height)| Variant { size: Size::new(width, height).unwrap(), ..variant.clone() };
    let sizes = [(1, 3), (4, 4), (5, 3), (7, 8)];
    let at_random = sizes.map(|size| agree(&at(size), Player::Random, 100));
    (search_agrees(&at(search_size)), !at_random.contains(&false))
}

/// Like [`agree`], for the search. It skips the games in which the search would not even try the fast path.
fn search_agrees(variant: &Variant) -> bool {
    let script = Script::load(variant, Mode::Bot).unwrap();
    let climbs = |start| Ranks::new(&script, &start).merges_climb;
    LuaModel::new(&script).only_slides()
        && turn::begin(&*script, &Opening::default()).is_ok_and(climbs)
        && agree(variant, Player::Search, 1)
}

#[test]
fn bundled_mods_play_the_same_with_and_without_shortcuts() {
    let packed = built_in_names().filter(|name| {
        println!("{name}");
        let variant = Variant::new(Arc::new(built_in(name).unwrap()));
        agree(&variant, Player::Random, 60) & search_agrees(&variant)
    });
    assert!(packed.count() >= 3, "the fast path was hardly tested");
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
        ("", MANY_KINDS),
        ("[board]\nshape = 'hex'", MANY_KINDS),
        (
            "",
            "function rules.spawn() return { [2] = 30, [1 - (1 << 53)] = 1, [(1 << 53) - 1] = 1 } end
              function rules.merge(a, b) if a == b and math.abs(a) < 999 then return a + b end end",
        ),
        ("", TRIPLES),
        ("[board]\nshape = 'hex'\nwalls = [12]", TRIPLES),
        ("[goal]\nkeep_playing = false", "function rules.win(game) return game:max() >= 8 end"),
        (
            "[board]\nwalls = [-1, 16]",
            "function rules.spawn() return { [-1] = 1, [2] = 20, [4] = 1, [8] = 1, [16] = 1 } end",
        ),
    ] {
        assert_eq!(agree_at_any_size(manifest, hooks, (3, 2)), (true, true), "not packed: {hooks}");
    }
}

/// The search has no heuristic for such merges, and so no use for the fast path.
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
        assert_eq!(agree_at_any_size(manifest, hooks, (2, 2)), (false, true), "{hooks}");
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
        // It runs out of codes for its tiles in mid-game.
        "function rules.spawn() local odds = {} for n = 1, 250 do odds[n] = 1 end return odds end
         function rules.merge(a, b) return (a * 31 + b) % 1000 + 1 end",
    ] {
        let (_, at_random) = agree_at_any_size("", hooks, (2, 2));
        assert!(!at_random, "packed: {hooks}");
    }
}

const PUZZLES: usize = 150;
/// A click is a few rules, each of which has an effect if a condition holds.
const CONDITIONS: &[&str] = &[
    "true",
    "true",
    "true",
    "true",
    "game:get(1, 1) == 1",
    "game:get(1, 1) == 2",
    "game:get(2, 1) == 0",
    "game.score == 2",
    "game.moves >= 3",
    "game.state.n == 2",
];
const EFFECTS: &[&str] = &[
    "game:set(1, 1, (game:get(1, 1) + 1) % 3)",
    "game:set(1, 1, (game:get(1, 1) + 1) % 3)",
    "game:set(2, 1, 1 - game:get(2, 1))",
    "game:set(3, 1, 1)",
    "game.score = (game.score + 1) % 3",
    "local coins = game.score if coins == 2 then game:set(3, 1, 1) end game.score = math.min(coins + 1, 2)",
    "game.score = 1",
    "game.state.n = (game.state.n + 1) % 3",
    "local moves = game.moves if moves == 4 then game:set(3, 1, 1) end game.moves = moves",
    "if game:get(2, 1) == 0 then game:set(2, 1, 1) game:add_to('moves', 2) end",
    "if game:get(3, 1) == 0 then game:set(3, 1, 2) game:add_to('n', 1) game:add_to('score', 1) end",
    "if game:get(1, 1) == 2 and game:get(2, 1) == 0 then game:set(2, 1, 1) game.moves = math.max(-2, game.moves - 4) end",
];
const LISTS: &[&str] = &[
    "",
    "",
    "function rules.inputs() return { 'click 1 1', 'click 2 1' } end",
    "function rules.inputs(game) return { game:get(1, 1) == 2 and 'click 3 1' or 'click 1 1' } end",
];
const WINS: &[&str] = &[
    "game:get(3, 1) == 1",
    "game:get(3, 1) == 1 or game:get(1, 1) == 2 and game:get(2, 1) == 1",
    "game:get(3, 1) == 1 and game:get(1, 1) == 2",
    "game:get(1, 1) == 2 and game:get(2, 1) == 1",
    "game:get(1, 1) == 1 and game:get(2, 1) == 1",
];
/// The exhaustive search stops at this many moves. A puzzle without a limit has nothing new to show by then.
const HORIZON: i64 = 14;

fn puzzles() -> impl Strategy<Value = (String, String)> {
    let rule = (1..=3, select(CONDITIONS), select(EFFECTS))
        .prop_map(|(x, condition, effect)| format!("if x == {x} and {condition} then {effect} end"));
    let rules = (prop::collection::vec(rule, 4..9), select(LISTS), select(WINS), any::<bool>());
    (rules, any::<bool>(), any::<bool>()).prop_map(|((clicks, list, win, has_limit), has_counter, goes_on)| {
        let clicks = clicks.join("\n");
        // Rules that read the moves have no end of positions without a limit.
        let has_limit = has_limit || clicks.contains("game.moves") || clicks.contains("game.state");
        let lose = if has_limit { "function rules.lose(game) return game.moves > 7 end" } else { "" };
        let counters = if has_counter { "counters = ['n']" } else { "" };
        (
            format!("api = 2\n[board]\nwidth = 3\nheight = 1\n[goal]\nbest = 'moves'\nkeep_playing = {goes_on}\n{counters}"),
            format!(
                "local rules = {{}}
                function rules.setup(game) game.state.n = 0 end
                function rules.click(game, x, _, button) if button == 'left' then\n{clicks}\nend end
                function rules.win(game) return {win} end\n{list}\n{lose}\nreturn rules"
            ),
        )
    })
}

/// Each win within reach, as the turns that lead to it, by playing every input in every whole position.
fn all_wins(script: &Script, start: &Position) -> Vec<Vec<Turn>> {
    let inputs: Vec<Input> = script.input_kinds().inputs(start.board.size()).collect();
    let (mut wins, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting = VecDeque::from([vec![Turn::opening(start.clone())]]);
    while let Some(turns) = waiting.pop_front() {
        let position = &turns.last().unwrap().position;
        if position.moves > HORIZON || !seen.insert(format!("{position:?}")) {
            continue;
        } else if position.won {
            wins.push(turns);
            continue;
        }
        for input in &inputs {
            if let (Some(turn), _) = turn::play(script, position, input, Spawning::On).unwrap() {
                waiting.push_back([&turns[..], &[turn]].concat());
            }
        }
    }
    wins
}

#[test]
fn what_is_proved_agrees_with_an_exhaustive_search() {
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let (mut runner, mut proofs) = (TestRunner::new(config), Vec::new());
    for _ in 0..PUZZLES {
        let (manifest, rules) = puzzles().new_tree(&mut runner).unwrap().current();
        let (variant, puzzle) = (variant(&manifest, &rules), format!("{manifest}\n{rules}"));
        let script = Script::load(&variant, Mode::Reference).unwrap();
        let start = turn::begin(&*script, &Opening::default()).unwrap();
        let wins = all_wins(&script, &start);
        let fewest = wins.iter().map(|turns| turns.last().unwrap().position.moves).min();

        // These puzzles are so small that all has to be proved.
        match solve(&variant, &Opening::default(), 1).unwrap() {
            Answer::Solved(win) => {
                assert_eq!((Some(win.moves), win.is_shortest), (fewest, true), "{puzzle}");
                proofs.push("shortest");
            }
            answer => {
                assert_eq!((answer, fewest), (Answer::Impossible, None), "{puzzle}");
                proofs.push("impossible");
            }
        }
        if Bot::new(&variant).unwrap().suggest(&start, None).unwrap().rules_out_a_win() {
            assert_eq!(fewest, None, "the hint: {puzzle}");
            proofs.push("hint");
        }
        if let Some(distances) =
            wins.last().and_then(|turns| distances_to_win(&variant, turns, &|_| ()).unwrap())
        {
            let known = Some(distances.steps[0].moves);
            assert!(known == fewest || (known > fewest && !distances.are_shortest), "the review: {puzzle}");
            proofs.extend(distances.are_shortest.then_some("review"));
        }
    }
    for kind in ["shortest", "impossible", "hint", "review"] {
        assert!(proofs.iter().filter(|&&proof| proof == kind).count() >= 3, "{kind} was hardly tested");
    }
}
