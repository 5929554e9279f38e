//! Finds the mistakes in a game that has been played, by the best means that suits it. Where none does, it says so.

mod ending;
mod findings;
mod grade;
mod learned;
mod puzzle;

pub use findings::{Basis, Mistake, Outlook, Review, Severity};
pub use grade::{Grade, Grades};

use super::learn::{self, Cache};
use crate::diagnostic::Result;
use crate::engine::{Position, Turn};
use crate::mods::Variant;

/// A game to be reviewed. Its turns are read one at a time, since there may be very many.
pub struct Played<'a> {
    pub variant: &'a Variant,
    /// The last step to judge. The opening is step 0.
    pub last_step: usize,
    pub turn_at: &'a dyn Fn(usize) -> Result<Turn>,
}

/// What a review is busy with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    Learning,
    #[default]
    Judging,
}

/// Hears of the phase, and of the share of it that is done.
pub type Listener<'a> = &'a dyn Fn(Phase, f64);

impl Phase {
    /// As the player is told of it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Learning => "Learning the game",
            Self::Judging => "Judging the moves",
        }
    }
}

impl Played<'_> {
    fn position_at(&self, step: usize) -> Result<Position> {
        Ok((self.turn_at)(step)?.position)
    }
}

/// The same game always gets the same review, unless `cache` has got a better net meanwhile.
pub fn review(game: &Played, cache: &Cache, listener: Listener) -> Result<Review> {
    let manifest = game.variant.manifest();
    if game.last_step == 0 {
        return Ok(Review::without_mistakes(Basis::Empty));
    } else if !manifest.hints {
        return ending::review(game, listener);
    } else if manifest.best.is_puzzle() {
        return puzzle::review(game, listener)?.map_or_else(|| ending::review(game, listener), Ok);
    }
    let progress = |done: u64, all: u64| listener(Phase::Learning, done as f64 / all as f64);
    progress(0, 1);
    let found = learn::for_review(cache, game.variant, progress)?;
    let judged = match found.learnt {
        Ok(learnt) => learned::review(game, &learnt, listener)?,
        Err(_) => None,
    };
    Ok(Review { notice: found.notice, ..judged.map_or_else(|| ending::review(game, listener), Ok)? })
}
