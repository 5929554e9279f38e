//! How results are ranked.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::text::{count, grouped, precise_clock};

/// What makes one result better than another. Saves hold a variant's number, so add only at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Best {
    #[default]
    Score,
    /// The fewest moves of a won game.
    Moves,
    /// The fastest won game, in milliseconds.
    Time,
}

impl Best {
    pub const ALL: [Self; 3] = [Self::Score, Self::Moves, Self::Time];

    /// Whether only a win counts.
    pub fn is_puzzle(self) -> bool {
        self != Self::Score
    }

    /// The figure that a game is ranked by, once it has one.
    pub fn result(self, score: i64, moves: i64, played: Duration, won: bool) -> Option<i64> {
        match self {
            Self::Score => Some(score),
            Self::Moves => won.then_some(moves),
            Self::Time => won.then(|| played.as_millis().try_into().unwrap_or(i64::MAX)),
        }
    }

    /// The best of `results`.
    pub fn of(self, results: impl Iterator<Item = i64>) -> Option<i64> {
        match self {
            Self::Score => results.max(),
            Self::Moves | Self::Time => results.min(),
        }
    }

    /// A result as a bare figure.
    pub fn figure(self, result: i64) -> String {
        match self {
            Self::Score | Self::Moves => grouped(result),
            Self::Time => precise_clock(Duration::from_millis(result.unsigned_abs()), 3),
        }
    }

    /// A result with its unit.
    pub fn phrase(self, result: i64) -> String {
        match self {
            Self::Score => count(self.figure(result), "point"),
            Self::Moves => count(self.figure(result), "move"),
            Self::Time => self.figure(result),
        }
    }

    /// The ranking that is kept beside this one: a puzzle has both its fewest moves and its best time.
    pub fn second(self) -> Option<Self> {
        match self {
            Self::Score => None,
            Self::Moves => Some(Self::Time),
            Self::Time => Some(Self::Moves),
        }
    }
}
