//! What a review has found, as data and in words.

use serde::Serialize;

use crate::engine::{Input, Position};
use crate::mods::Variant;
use crate::text::{count, grouped};

/// The outcome of a review.
#[derive(Clone, Debug, Serialize)]
pub struct Review {
    /// What the moves were judged by.
    pub basis: Basis,
    /// The mistakes, in the order in which they were made.
    pub mistakes: Vec<Mistake>,
    /// One for each step from the opening on. Empty if there is nothing to chart.
    pub outlooks: Vec<Outlook>,
    /// Why a trained net was ignored, if one was.
    pub notice: Option<String>,
}

/// What the moves were judged by.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The hint's grades, which came from the search.
    Searched,
    /// The hint's grades, which came from a trained net. It also estimates the points to come.
    Learned,
    /// The shortest known way to win.
    Solved {
        /// The player's moves.
        moves: i64,
        /// The moves of the shortest known way.
        fewest: i64,
        /// Whether it is proved that no way is shorter.
        is_proved: bool,
    },
    /// Only whether the loss could have been avoided.
    Ending {
        /// What the mod's hint said in place of a move.
        remark: Option<String>,
    },
    /// Nothing, because the game has no turns.
    Empty,
    /// Nothing, because the game hides something or the mod allows no search.
    Secret,
    /// Nothing, because the puzzle is not solved yet.
    Unsolved,
    /// Nothing, because no method suits the game.
    Unsuited,
}

/// A move that had a clearly better one beside it.
#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    /// The turn that it made, counted from 1.
    pub step: usize,
    /// What the player did.
    pub played: Input,
    /// What the player should have done.
    pub better: Input,
    /// How bad it was.
    pub severity: Severity,
    /// In a puzzle, the moves that it cost, with those that were wasted straight after it.
    pub wasted: Option<i64>,
    /// What is wrong with it, like "leaves one free cell".
    pub reason: String,
    /// The mod's own sentence on the better move.
    pub why: Option<String>,
}

/// How bad a mistake was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A small mistake.
    Doubtful,
    /// A large one.
    Blunder,
}

/// How a game stood at one step.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Outlook {
    /// The score.
    pub scored: f32,
    /// The points that were still to be expected; in a puzzle, the moves that were still needed.
    pub to_come: f32,
}

impl Mistake {
    /// The reason, as a sentence.
    pub fn blame(&self) -> String {
        format!("It {}.", self.reason)
    }
}

impl Severity {
    /// Both, the worse one first.
    pub const ALL: [Self; 2] = [Self::Blunder, Self::Doubtful];

    /// The word for JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Doubtful => "doubtful",
            Self::Blunder => "blunder",
        }
    }

    /// What one such move is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Doubtful => "doubtful move",
            Self::Blunder => "blunder",
        }
    }
}

impl Basis {
    /// The word for JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Searched => "search",
            Self::Learned => "learned",
            Self::Solved { .. } => "solved",
            Self::Ending { .. } => "ending",
            Self::Empty | Self::Secret | Self::Unsolved | Self::Unsuited => "none",
        }
    }
}

impl Review {
    pub(super) fn without_mistakes(basis: Basis) -> Self {
        Self { basis, mistakes: Vec::new(), outlooks: Vec::new(), notice: None }
    }

    /// Counts the mistakes of one severity, as in "3 blunders". Returns `None` if there are none.
    pub fn tally(&self, severity: Severity) -> Option<String> {
        let number = self.mistakes.iter().filter(|mistake| mistake.severity == severity).count();
        (number > 0).then(|| count(grouped(number as i64), severity.noun()))
    }

    /// Whether the review of a game that has come to `end` may have a chart.
    pub fn is_charted(variant: &Variant, end: &Position) -> bool {
        !variant.manifest().best.is_puzzle() || (end.won && variant.manifest().hints)
    }

    /// The headline, the explanation and any `reservation`, as one paragraph.
    pub fn summary(&self, reservation: Option<&str>) -> String {
        let sentences = [Some(self.headline() + "."), self.explanation(), reservation.map(str::to_owned)];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The outcome in a few words.
    pub fn headline(&self) -> String {
        let tallies: Vec<String> = Severity::ALL.into_iter().filter_map(|it| self.tally(it)).collect();
        match self.basis {
            _ if !tallies.is_empty() => tallies.join(" and "),
            Basis::Searched | Basis::Learned => "No mistakes found".to_owned(),
            Basis::Solved { moves, fewest, .. } if fewest < moves => "No one move is to blame".to_owned(),
            Basis::Solved { .. } => "No wasted moves found".to_owned(),
            Basis::Ending { .. } => "No clear way out was found".to_owned(),
            Basis::Empty => "No turns to judge".to_owned(),
            Basis::Secret | Basis::Unsolved | Basis::Unsuited => "These moves cannot be judged".to_owned(),
        }
    }

    /// Says how the moves were judged, or why they were not. An empty game has no explanation.
    pub fn explanation(&self) -> Option<String> {
        Some(match &self.basis {
            Basis::Searched => "Judged by the search that gives hints.".to_owned(),
            Basis::Learned => "Judged by the trained net that gives hints.".to_owned(),
            Basis::Solved { moves, fewest, is_proved } => {
                let comparison = match (fewest < moves, is_proved) {
                    (true, true) => format!("The shortest way takes {}.", grouped(*fewest)),
                    (true, false) => format!("It can be done in {}, and perhaps in fewer.", grouped(*fewest)),
                    (false, true) => "No way is shorter.".to_owned(),
                    (false, false) => "There may be a shorter way.".to_owned(),
                };
                format!("Solved in {}. {comparison}", count(grouped(*moves), "move"))
            }
            Basis::Ending { remark: Some(remark) } => {
                format!("Only the last move was judged. The hint there: {remark}")
            }
            Basis::Ending { remark: None } => {
                "Only the ending was judged, by whether the loss could have been avoided.".to_owned()
            }
            Basis::Empty => return None,
            Basis::Secret => "This game does not allow the bot to search it.".to_owned(),
            Basis::Unsolved => "A puzzle is reviewed once it is solved.".to_owned(),
            Basis::Unsuited => "The bot has no trustworthy way to weigh the moves of this game.".to_owned(),
        })
    }
}
