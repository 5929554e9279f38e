//! How the games of a training went, from its first move on.

use serde::{Deserialize, Serialize};

use crate::bot::tally::Ending;
use crate::engine::Tile;

/// There are between this many stretches and twice as many, once there have been enough games.
const FEWEST_STRETCHES: usize = 10;

/// A learning curve. It is stored, so its fields keep their order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    moves: u64,
    /// A stretch takes the games that end within one multiple of two to this power.
    scale: u8,
    stretches: Vec<Stretch>,
}

/// Some games that followed each other. It is stored, so its fields keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// How many had been made when the last of them ended.
    pub moves: u64,
    pub games: u64,
    pub wins: u64,
    /// Those that were stopped with no end in sight.
    pub cut_short: u64,
    pub top_tile: Tile,
    total_score: f64,
}

impl Stretch {
    pub fn mean_score(&self) -> f64 {
        self.total_score / self.games as f64
    }

    fn extend(&mut self, later: &Self) {
        self.moves = later.moves;
        self.games += later.games;
        self.wins += later.wins;
        self.cut_short += later.cut_short;
        self.top_tile = self.top_tile.max(later.top_tile);
        self.total_score += later.total_score;
    }
}

impl Curve {
    /// All that have been learnt from.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }

    /// The last two stretches as one, since the last may have only just begun.
    pub fn lately(&self) -> Option<Stretch> {
        let mut lately = *self.stretches.last()?;
        if let [.., mut earlier, _] = self.stretches[..] {
            earlier.extend(&lately);
            lately = earlier;
        }
        Some(lately)
    }

    /// For a game that was broken off, whose score says nothing.
    pub(super) fn skip(&mut self, moves: u64) {
        self.moves += moves;
    }

    pub(super) fn add(&mut self, ending: &Ending) {
        self.moves += ending.turns;
        self.stretches.push(Stretch {
            moves: self.moves,
            games: 1,
            wins: ending.won.into(),
            cut_short: ending.cut_short.into(),
            top_tile: ending.figures.top_tile,
            total_score: ending.figures.score as f64,
        });
        let place = |moves: u64, scale: u8| moves.checked_shr(scale.into()).unwrap_or(0);
        while place(self.moves, self.scale) >= 2 * FEWEST_STRETCHES as u64 {
            self.scale += 1;
        }
        self.stretches.dedup_by(|later, earlier| {
            let is_same = place(later.moves, self.scale) == place(earlier.moves, self.scale);
            if is_same {
                earlier.extend(later);
            }
            is_same
        });
    }
}
