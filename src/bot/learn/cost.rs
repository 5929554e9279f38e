//! Estimates what work costs, so that a slow mod is given less of it.
//!
//! The unit is about a nanosecond. All is worked out from counts, so it is the same on every machine.

use serde::{Deserialize, Serialize};

use super::tuples::Layout;

const MILLISECOND: u64 = 1_000_000;
const SECOND: u64 = 1_000 * MILLISECOND;
pub(super) const USUAL_TRAINING: u64 = 60 * SECOND;
pub(super) const SURVEY: u64 = SECOND / 2;

/// Of one unit of [`Scripted::spent`](crate::bot::scripted::Scripted::spent).
pub(super) const CALL: u64 = 1_000;
/// Of trying an input in the packed world, for each cell.
const PACKED_CELL: u64 = 4;
const WEIGHT: u64 = 3;
/// Learning from a board costs as much as looking at so many.
const LOOKS_AN_UPDATE: u64 = 3;

/// What a mod's turns cost. It is stored, so its fields keep their order.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Cost {
    pub is_packed: bool,
    /// How many inputs a position has, and how many of those are turns.
    pub inputs: u32,
    pub turns: u32,
    /// Of trying them all and playing one, outside the packed world.
    pub calls: u32,
}

impl Cost {
    /// Of choosing a move by the net, and playing it.
    fn of_move(self, layout: &Layout) -> u64 {
        let rules = match self.is_packed {
            true => u64::from(self.inputs) * layout.cells() as u64 * PACKED_CELL,
            false => u64::from(self.calls) * CALL,
        };
        1 + rules + u64::from(self.turns) * layout.views() as u64 * WEIGHT
    }

    /// Of that, and learning from it.
    pub fn of_training(self, layout: &Layout) -> u64 {
        self.of_move(layout) + LOOKS_AN_UPDATE * layout.views() as u64 * WEIGHT
    }

    /// How many moves of training `budget` pays for, as a round number.
    pub fn moves_in(self, budget: u64, layout: &Layout) -> u64 {
        let moves = (budget / self.of_training(layout)).max(1);
        moves - moves % 10u64.pow(moves.ilog10())
    }

    /// How many inputs a player tries for one choice.
    pub fn effort(self, layout: &Layout) -> usize {
        let budget = if self.is_packed { MILLISECOND } else { 10 * MILLISECOND };
        (budget / self.of_move(layout) * u64::from(self.inputs)) as usize
    }

    /// Of one of the search's moves.
    pub fn of_search(self, layout: &Layout) -> u64 {
        match layout.cells() {
            _ if !self.is_packed => 10 * MILLISECOND,
            ..=16 => MILLISECOND / 4,
            _ => 2 * MILLISECOND,
        }
    }
}
