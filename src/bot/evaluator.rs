//! How a search judges the positions at which it stops.

use super::ratings::Scale;
use super::world::World;

pub(super) trait Evaluator {
    fn scale(&self) -> Scale;

    /// How good it looks without searching on.
    fn worth<W: World>(&mut self, world: &mut W, moved: &W::Moved) -> f64;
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
