//! What a game's turns cost, so that a slow game is searched less far.
//!
//! The unit of effort is one of Lua's instructions, or other work that takes about as long.

use crate::diagnostic::Result;
use crate::engine::turn::{self, Effect, Spawning};
use crate::engine::{Draft, Input, Position, Purpose, Rules};
use crate::script::{Script, instructions_used};

/// The effort for a move, on average: about 20 ms.
pub(super) const A_MOVE: usize = 1_800_000;

const A_CALL: usize = 60;
const A_CALL_OF_GAME: usize = 4;
const AN_ENTRY_OF_STATE: usize = 15;
/// A search needs some hundred turns for a move to be of any use. So a call that takes more than this counts for less
/// than it takes, and a slow game gets up to so many times the effort.
const A_SLOW_CALL: usize = 2_000;
const MOST_SLOWDOWN: usize = 5;
/// Lua counts only in thousands, so many calls are measured together.
const SAMPLES: usize = 32;
/// For calls that fail when they are measured, which the slowest do.
const UNKNOWN: usize = 1_000_000;

/// An input, and where it was tried.
pub(super) type Try = (Position, Input);

#[derive(Clone, Copy, Debug)]
pub(super) struct Costs {
    /// An input that leaves the board as it is.
    pub miss: usize,
    /// Any other, with the rest of its turn.
    pub turn: usize,
    /// Judging a position.
    pub look: usize,
    /// Finding out whether it has been seen.
    pub key: usize,
    /// The hook `inputs`.
    pub list: usize,
}

impl Costs {
    /// `plain` must take no shortcuts: what a script remembers depends on the games before.
    pub fn measure(plain: &Script, position: &Position, tries: &[Try]) -> Self {
        let changes_board = |(position, input): &&Try| {
            let effect =
                plain.with_budget(Purpose::Probe, || turn::act(plain, &mut Draft::new(position), input));
            effect == Ok(Some(Effect::Moved))
        };
        let (turns, misses): (Vec<&Try>, Vec<&Try>) = spread(tries, 8 * SAMPLES).partition(changes_board);
        let play = |(position, input): &&Try| {
            let mut game = Draft::new(position);
            match turn::act(plain, &mut game, input)? {
                Some(effect) => turn::finish(plain, &mut game, effect, Spawning::On),
                None => Ok(()),
            }
        };
        let (area, state) = (position.board.size().area(), AN_ENTRY_OF_STATE * position.state.entries());
        let listed = plain
            .with_budget(Purpose::Probe, || plain.inputs(position))
            .ok()
            .flatten()
            .map_or(0, |all| all.len());
        Self {
            miss: A_CALL + state + mean_effort(plain, &misses, play),
            turn: 3 * A_CALL + 2 * state + area + mean_effort(plain, &turns, play),
            look: A_CALL + area + mean_effort(plain, &[position], |at| plain.evaluate(at).map(drop)),
            key: A_CALL + area + state,
            list: A_CALL + A_CALL * listed + mean_effort(plain, &[position], |at| plain.inputs(at).map(drop)),
        }
    }
}

/// So many of `all`, evenly apart; or all, if there are no more.
pub(super) fn spread<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> + Clone {
    let count = all.len().min(most);
    (0..count).map(move |index| &all[index * all.len() / count])
}

fn mean_effort<T>(script: &Script, cases: &[T], run: impl Fn(&T) -> Result<()>) -> usize {
    let measure = || {
        script.with_budget(Purpose::Probe, || {
            let before = script.checked_calls();
            spread(cases, SAMPLES).cycle().take(SAMPLES).try_for_each(&run)?;
            Ok((instructions_used() + A_CALL_OF_GAME * (script.checked_calls() - before)) / SAMPLES)
        })
    };
    // The first time, a hook may have a module to load.
    let effort = measure().and_then(|_| measure());
    effort.map_or(UNKNOWN, |effort| effort.min(A_SLOW_CALL).max(effort / MOST_SLOWDOWN))
}
