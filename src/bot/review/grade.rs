//! Turns the bot's ratings into words. Its numbers are too rough to be shown.

use serde::Serialize;

use super::reasons::Comparison;
use crate::bot::blindfolded;
use crate::bot::ratings::{Ratings, Scale};
use crate::bot::scripted::Scripted;
use crate::bot::search::AN_END;
use crate::bot::world::{LOSS, World};
use crate::engine::{Direction, Input, Position};
use crate::script::Script;

/// How much a doubtful move and a bad one give up, at the least: as a share of the points to come, or of the chance
/// to get through what a search can see.
const DOUBTFUL: f64 = 0.1;
const BAD: f64 = 0.3;
/// For the bot's own guess: the gap from which a net finds most moves of 2048 doubtful.
const DOUBTFUL_GUESS: f64 = 32_000.0;
/// A smaller chance is lost in the noise.
const LEAST_CHANCE: f64 = 0.01;

/// What a move is worth beside the best one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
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

/// What `input` is worth in the `position` that was rated. Hints and reviews both ask here. `None` if it was not
/// rated, or if the scale does not tell how much worse it is.
pub(super) fn grade(script: &Script, position: &Position, ratings: &Ratings, input: &Input) -> Option<Grade> {
    let grade = ratings.grade(input)?;
    // Leaving the corner mostly goes well, so it costs little on average. But the player has no need to risk it.
    let leaves_corner = || {
        let (mut world, before) = (Scripted::new(script), &blindfolded(position));
        let (played, better) = (world.act(before, input)?, world.act(before, ratings.best()?)?);
        Some(
            Comparison { script, before, played: played.position(), better: better.position() }
                .leaves_corner(),
        )
    };
    Some(if grade == Grade::Good && leaves_corner() == Some(true) { Grade::Doubtful } else { grade })
}

/// Empty if there is no more to say than which move is best.
pub(in crate::bot) fn grade_directions(script: &Script, position: &Position, ratings: &Ratings) -> Grades {
    let graded = |input: &Input| match *input {
        Input::Move(direction) => Some((direction, grade(script, position, ratings, input)?)),
        _ => None,
    };
    let mut grades: Grades = ratings.by_worth().into_iter().filter_map(graded).collect();
    grades.sort_by_key(|&(_, grade)| grade);
    if grades.iter().all(|&(_, grade)| grade == Grade::Best) { Grades::new() } else { grades }
}

impl Ratings {
    /// That of the best move.
    pub(super) fn best_worth(&self) -> Option<f64> {
        self.worth_of(self.best()?)
    }

    /// The moves from the best to the worst.
    fn by_worth(&self) -> Vec<&Input> {
        let mut worths: Vec<_> = self.worths.iter().collect();
        worths.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        worths.into_iter().map(|(input, _)| input).collect()
    }

    /// How much of the best move's worth `input` gives up.
    fn share_lost(&self, input: &Input) -> Option<f64> {
        let best = self.best_worth()?;
        Some((best - self.worth_of(input)?) / best.abs().max(1.0))
    }

    /// How much of the best move's chance to get through what the search can see `input` gives up.
    fn chance_lost(&self, input: &Input) -> Option<f64> {
        let loss = if self.scale == Scale::Moves { -AN_END } else { LOSS };
        let [best, own] =
            [self.best_worth()?, self.worth_of(input)?].map(|worth| 1.0 - (worth / loss).clamp(0.0, 1.0));
        Some((best - own) / best.max(LEAST_CHANCE))
    }

    pub(super) fn risks_a_loss(&self, input: &Input) -> bool {
        self.scale != Scale::Points && self.chance_lost(input) >= Some(LEAST_CHANCE)
    }

    /// By the worths alone.
    fn grade(&self, input: &Input) -> Option<Grade> {
        if self.best()? == input {
            return Some(Grade::Best);
        }
        let (best, worth) = (self.best_worth()?, self.worth_of(input)?);
        // Beside a win that is in sight, a slower one would look like a loss.
        let sees_a_win = best > -LOSS;
        let lost = match self.scale {
            Scale::Points => self.share_lost(input)?,
            Scale::Moves => self.chance_lost(input)?,
            _ if self.chance_lost(input)? >= DOUBTFUL => self.chance_lost(input)?,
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
}
