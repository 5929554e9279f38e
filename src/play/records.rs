//! Which results count as records. The game, the menu and the statistics all ask here.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Start, Summary};
use crate::mods::Best;

/// A figure for each way of ranking, where there is one. Part of the save format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results([Option<i64>; Best::ALL.len()]);

/// The best results among some games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Records {
    pub unassisted: Results,
    pub assisted: Results,
}

impl Results {
    /// Those of a game that stands at these figures.
    pub fn new(score: i64, moves: i64, played: Duration, won: bool) -> Self {
        Self(Best::ALL.map(|best| best.result(score, moves, played, won)))
    }

    /// With nothing but `result`.
    pub fn only(ranking: Best, result: Option<i64>) -> Self {
        Self(Best::ALL.map(|best| result.filter(|_| best == ranking)))
    }

    /// The figure that `best` ranks by.
    pub fn by(self, best: Best) -> Option<i64> {
        self.0[best as usize]
    }

    /// The better of each.
    pub fn best_with(self, other: Self) -> Self {
        Self(Best::ALL.map(|best| best.of(self.by(best).into_iter().chain(other.by(best)))))
    }

    /// Whether they are those of a win.
    pub fn has_win(self) -> bool {
        self.by(Best::Moves).is_some()
    }
}

impl Records {
    /// The records of `games`, for a mod that is ranked by `best`.
    pub fn of<'a>(best: Best, games: impl IntoIterator<Item = &'a Summary>) -> Self {
        let mut records = Self::default();
        for game in games {
            records.count(best, game);
        }
        records
    }

    /// Takes one more game into account.
    pub(super) fn count(&mut self, best: Best, game: &Summary) {
        // A set-up board is another puzzle, and so is a game from when the mod had another kind of goal.
        if game.start == Start::Board || game.best.is_puzzle() != best.is_puzzle() {
            return;
        }
        self.unassisted = self.unassisted.best_with(game.honest_results());
        if game.assisted && !game.is_repeat {
            self.assisted = self.assisted.best_with(game.results());
        }
    }
}

/// The mean of the last `count` of `times` without the best and the worst, as speed solvers reckon it.
pub fn trimmed_average(times: &[i64], count: usize) -> Option<i64> {
    let mut last = times[times.len().checked_sub(count)?..].to_vec();
    last.sort_unstable();
    let middle = last.get(1..count.checked_sub(1)?).filter(|middle| !middle.is_empty())?;
    Some((middle.iter().map(|&time| i128::from(time)).sum::<i128>() / middle.len() as i128) as i64)
}
