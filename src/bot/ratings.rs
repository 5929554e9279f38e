//! What a player of the bot's thinks of each move.

use crate::engine::Input;

/// The moves that were compared, each by its first input, and what each is worth.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ratings {
    pub scale: Scale,
    pub worths: Vec<(Input, f64)>,
}

/// What the worths are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// Only their order means anything.
    #[default]
    Order,
    /// There was no reason to prefer any move, so this one was picked at random.
    Luck,
    /// There are none, since every position within reach has been looked at and none is a win.
    NoWin,
    /// What rollouts found, where the points of an average move are about 1.
    Moves,
    /// The bot's own guess at a board.
    Guess,
    /// The points that are still to come, as a net expects them.
    Points,
}

impl Ratings {
    /// For a choice that came from no comparison.
    pub fn of_only(input: Option<Input>) -> Self {
        Self { scale: Scale::Order, worths: Vec::from_iter(input.map(|input| (input, 0.0))) }
    }

    /// Of equal ones, the first.
    pub fn best(&self) -> Option<&Input> {
        self.worths.iter().min_by(|(_, a), (_, b)| b.total_cmp(a)).map(|(input, _)| input)
    }
}
