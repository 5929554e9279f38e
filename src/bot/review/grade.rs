//! Turns the bot's ratings into words. Its numbers are too rough to be shown.

use crate::bot::ratings::{Ratings, Scale};
use crate::bot::search::AN_END;
use crate::bot::world::LOSS;
use crate::engine::{Direction, Input};

/// How much a doubtful move and a bad one give up, at the least: as a share of the points to come, or of the chance
/// to get through what a search can see.
const DOUBTFUL: f64 = 0.1;
const BAD: f64 = 0.3;
/// For the bot's own guess: the gap from which a net finds most moves of 2048 doubtful.
const DOUBTFUL_GUESS: f64 = 32_000.0;
/// A smaller chance is lost in the noise.
const LEAST_CHANCE: f64 = 0.01;

/// What a move is worth beside the best one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Best,
    Good,
    Doubtful,
    Bad,
}

/// The directions that something can be said of, from the best to the worst.
pub type Grades = Vec<(Direction, Grade)>;

impl Grade {
    /// As it is shown, and as JSON has it.
    pub fn name(self) -> &'static str {
        ["best", "good", "doubtful", "bad"][self as usize]
    }
}

impl Ratings {
    /// That of the best move.
    pub(super) fn best_worth(&self) -> Option<f64> {
        self.worth_of(self.best()?)
    }

    fn worth_of(&self, input: &Input) -> Option<f64> {
        self.worths.iter().find(|(rated, _)| rated == input).map(|&(_, worth)| worth)
    }

    /// The moves from the best to the worst.
    pub(super) fn by_worth(&self) -> Vec<&Input> {
        let mut worths: Vec<_> = self.worths.iter().collect();
        worths.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        worths.into_iter().map(|(input, _)| input).collect()
    }

    /// How much of the best move's worth `input` gives up.
    pub(super) fn share_lost(&self, input: &Input) -> Option<f64> {
        let best = self.best_worth()?;
        Some((best - self.worth_of(input)?) / best.abs().max(1.0))
    }

    /// `None` if `input` was not rated, or if the scale does not tell how much worse it is.
    pub(super) fn grade(&self, input: &Input) -> Option<Grade> {
        if self.best()? == input {
            return Some(Grade::Best);
        }
        let (best, worth) = (self.best_worth()?, self.worth_of(input)?);
        let chance_lost = |loss: f64| {
            let [best, own] = [best, worth].map(|worth| 1.0 - (worth / loss).clamp(0.0, 1.0));
            (best - own) / best.max(LEAST_CHANCE)
        };
        // Beside a win that is in sight, a slower one would look like a loss.
        let sees_a_win = best > -LOSS;
        let lost = match self.scale {
            Scale::Points => self.share_lost(input)?,
            Scale::Moves => chance_lost(-AN_END),
            _ if chance_lost(LOSS) >= BAD => return Some(Grade::Bad),
            Scale::Guess if !sees_a_win => {
                return Some(if best - worth >= DOUBTFUL_GUESS { Grade::Doubtful } else { Grade::Good });
            }
            _ => return None,
        };
        Some(match lost {
            BAD.. => Grade::Bad,
            DOUBTFUL.. => Grade::Doubtful,
            _ => Grade::Good,
        })
    }

    /// Empty if there is no more to say than which move is best.
    pub fn grades(&self) -> Grades {
        let graded = |input: &Input| match *input {
            Input::Move(direction) => Some((direction, self.grade(input)?)),
            _ => None,
        };
        let grades: Grades = self.by_worth().into_iter().filter_map(graded).collect();
        if grades.iter().all(|&(_, grade)| grade == Grade::Best) { Grades::new() } else { grades }
    }
}
