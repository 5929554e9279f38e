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

    /// Of the moves that all of them have rated, or if they have none in common, the first one's.
    pub fn mean(all: &[Self]) -> Self {
        let Some(first) = all.iter().find(|ratings| !ratings.worths.is_empty()) else {
            return Self::default();
        };
        let mean = |(input, _): &(Input, f64)| {
            let sum: Option<f64> =
                all.iter().map(|it| it.worth_of(input).filter(|_| it.scale == first.scale)).sum();
            Some((input.clone(), sum? / all.len() as f64))
        };
        let worths: Vec<_> = first.worths.iter().filter_map(mean).collect();
        if worths.is_empty() { first.clone() } else { Self { scale: first.scale, worths } }
    }

    pub fn worth_of(&self, input: &Input) -> Option<f64> {
        self.worths.iter().find(|(rated, _)| rated == input).map(|&(_, worth)| worth)
    }

    /// Of equal ones, the first.
    pub fn best(&self) -> Option<&Input> {
        self.worths.iter().min_by(|(_, a), (_, b)| b.total_cmp(a)).map(|(input, _)| input)
    }
}
