//! How a search judges the positions at which it stops.

use super::ratings::Scale;
use super::world::{LOSS, WIN, World};

const MOST_TURNS_AHEAD: u32 = 7;
/// Enough to go for a win, but not to wreck the board for it where play goes on.
const TURN_WON: f64 = 10_000.0;

/// Unless it says otherwise, points count for nothing, and the end of a game for more than any board.
pub(super) trait Evaluator {
    fn scale(&self) -> Scale;

    /// How good it looks without searching on.
    fn worth<W: World>(&mut self, world: &mut W, moved: &W::Moved) -> f64;

    /// What it is worth to gain so many on the way.
    #[inline(always)]
    fn of_points(&self, _points: i64) -> f64 {
        0.0
    }

    /// The worth of a game that has ended without a win.
    fn of_loss(&self) -> f64 {
        LOSS
    }

    /// That of a game that goes on. Usually, to play on is never taken for worse than to lose.
    fn least_worth(&self) -> f64 {
        self.of_loss()
    }

    /// The worth of a game that a win has ended, at this score.
    fn of_win(&self, _score: i64) -> f64 {
        WIN
    }

    /// What each turn adds that is spent having won.
    fn of_turn_won(&self) -> f64 {
        TURN_WON
    }

    /// How many turns a search may look past the one that it rates.
    fn most_turns_ahead(&self) -> u32 {
        MOST_TURNS_AHEAD
    }
}

/// Goes by the mod's `evaluate`, or else by the bot's own guess.
pub(super) struct Guess(pub Scale);

impl Evaluator for Guess {
    fn scale(&self) -> Scale {
        self.0
    }

    #[inline(always)]
    fn worth<W: World>(&mut self, world: &mut W, moved: &W::Moved) -> f64 {
        world.guess(moved)
    }
}
