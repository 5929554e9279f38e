//! What a review has found, and that in words.

use crate::engine::{Input, Position};
use crate::mods::Variant;
use crate::text::{count, grouped};

/// The outcome of a review.
#[derive(Clone, Debug)]
pub struct Review {
    pub basis: Basis,
    /// In the order in which they were made.
    pub mistakes: Vec<Mistake>,
    /// One for each step from the opening on. Empty if there is nothing to chart.
    pub outlooks: Vec<Outlook>,
    /// Why a trained net was ignored, if one was.
    pub notice: Option<String>,
}

/// What the moves were judged by.
#[derive(Clone, Debug, PartialEq)]
pub enum Basis {
    /// The hint's grades, which came from the search.
    Searched,
    /// The same from a trained net, which also tells the points to come.
    Learned,
    /// The shortest known way to win, which has `fewest` moves where the player took `moves`.
    Solved {
        moves: i64,
        fewest: i64,
        is_proved: bool,
    },
    /// Only whether the loss could have been avoided. `remark` is what the mod's hint said in place of a move.
    Ending {
        remark: Option<String>,
    },
    /// This and the rest are reasons why nothing was judged.
    Empty,
    /// The game hides something, or the mod allows no search.
    Secret,
    Unsolved,
    Unsuited,
}

/// A move that had a clearly better one beside it.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The turn that it made, counted from 1.
    pub step: usize,
    pub played: Input,
    pub better: Input,
    pub severity: Severity,
    /// In a puzzle, the moves that it cost, with those that were wasted straight after it.
    pub wasted: Option<i64>,
    /// What is wrong with it, like "leaves one free cell".
    pub reason: String,
    /// The mod's own sentence on the better move.
    pub why: Option<String>,
}

/// How bad a mistake was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Doubtful,
    Blunder,
}

/// How a game stood at one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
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
    /// The worse first.
    pub const ALL: [Self; 2] = [Self::Blunder, Self::Doubtful];

    /// As JSON has it.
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
    /// As JSON has it.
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

    /// Like "3 blunders". `None` if there is no such mistake.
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

    /// How that is known, or why it is not, in sentences. There are none for an empty game.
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
