//! Learns a mod by playing it, knowing only what its hooks answer.
//!
//! What is learnt is how many points are still to come from a board, after a move and before the spawn. A
//! [`Survey`](survey::Survey) of random games says whether that suits the mod, and what its [`Net`] should look
//! like. A [`Trainer`] plays and learns, a [`trial`] compares the result with the search.

mod codes;
mod coherence;
mod cost;
mod curve;
pub mod file;
mod memory;
mod net;
mod player;
mod self_play;
mod survey;
mod symmetry;
mod trainer;
pub mod trial;
mod tuples;
mod visible;

pub use curve::{Curve, Stretch};
pub use survey::Unsuited;
pub use trainer::Trainer;

use crate::engine::Size;
use coherence::Coherence;
use cost::Cost;
use net::Net;
use serde::{Deserialize, Serialize};
use trial::Outcome;

/// A net, and how it came about. Threads share one.
pub struct Learnt {
    net: Net,
    /// One for each weight while it is being trained, and else none. They are apart from the weights, which are
    /// read several times as often.
    coherences: Vec<Coherence>,
    pub schooling: Schooling,
}

/// All that is known of a net but its weights. It is stored, so its fields keep their order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Schooling {
    cost: Cost,
    /// The mean of the survey's games.
    pub random_score: f64,
    /// The highest of any game.
    best_score: i64,
    /// How many have been begun, which gives the next its seed.
    games: u64,
    pub curve: Curve,
    /// `None` if the weights have changed since the last one.
    pub trial: Option<Outcome>,
}

impl Learnt {
    /// Whether it has played better than the search.
    pub fn is_proven(&self) -> bool {
        self.schooling.trial.as_ref().is_some_and(|outcome| outcome.is_better)
    }

    /// Whether it knows boards of this size.
    pub fn fits(&self, size: Size) -> bool {
        self.net.layout.fits(size)
    }

    /// Its tuples and symmetries, in words.
    pub fn describe(&self) -> String {
        self.net.layout.describe()
    }

    /// How many moves of training take about a minute.
    pub fn usual_moves(&self) -> u64 {
        self.schooling.cost.moves_in(cost::USUAL_TRAINING, &self.net.layout)
    }
}

impl Schooling {
    /// What a game is worth in all if a win ends it. As that is the same for every such game, and more than any
    /// other has scored, it never pays to put a win off for points.
    fn prize(&self) -> f64 {
        2.0 * self.best_score as f64
    }
}
