//! Finds the mistakes in a game that has been played, by the best means that suits it. Where none does, it says so.

mod ending;
mod findings;
mod grade;
mod puzzle;

pub use findings::{Basis, Mistake, Outlook, Review, Severity};
pub use grade::{Grade, Grades};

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

/// The same game always gets the same review.
pub fn review(game: &Played, listener: Listener) -> Result<Review> {
    if game.last_step == 0 {
        return Ok(Review::without_mistakes(Basis::Empty));
    }
    let manifest = game.variant.manifest();
    if manifest.hints
        && manifest.best.is_puzzle()
        && let Some(review) = puzzle::review(game, listener)?
    {
        return Ok(review);
    }
    ending::review(game, listener)
}
