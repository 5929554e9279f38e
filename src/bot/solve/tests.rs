//! Whatever is said to be proved must agree with a search that takes no shortcut at all.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Answer, solve, ways_to_win};
use crate::bot::Bot;
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Input, Position, Rules, Turn};
use crate::mods::{Files, MANIFEST, Mod, RULES, Variant};
use crate::script::{Mode, Script};

const PUZZLES: usize = 150;
/// A click is a few rules, each of which does a deed if a test holds.
const TESTS: &[&str] = &[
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
const DEEDS: &[&str] = &[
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
/// The plain search stops at so many moves. A puzzle without a limit has nothing new to show by then.
const HORIZON: i64 = 14;

fn puzzles() -> impl Strategy<Value = (String, String)> {
    let rule = (1..=3, select(TESTS), select(DEEDS))
        .prop_map(|(x, test, deed)| format!("if x == {x} and {test} then {deed} end"));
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

fn variant(manifest: &str, rules: &str) -> Variant {
    let mut files = Files::new("test");
    files.add(MANIFEST, manifest.as_bytes()).unwrap();
    files.add(RULES, rules.as_bytes()).unwrap();
    Variant::new(Arc::new(Mod::new(files, "test").unwrap()))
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
fn what_is_proved_agrees_with_a_plain_search() {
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
        if let Some(ways) = wins.last().and_then(|turns| ways_to_win(&variant, turns, &|_| ()).unwrap()) {
            let known = Some(ways.from[0].moves);
            assert!(known == fewest || (known > fewest && !ways.are_shortest), "the review: {puzzle}");
            proofs.extend(ways.are_shortest.then_some("review"));
        }
    }
    for kind in ["shortest", "impossible", "hint", "review"] {
        assert!(proofs.iter().filter(|&&proof| proof == kind).count() >= 3, "{kind} was hardly tested");
    }
}
