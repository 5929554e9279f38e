//! The player that needs no training.

mod beam;
pub(super) mod planner;

use std::rc::Rc;

use super::blindfolded;
use super::evaluator::Guess;
use super::expectimax::{self, Expectimax};
use super::packed::Shortcut;
use super::ranks::Ranks;
use super::ratings::{Ratings, Scale};
use super::scripted::Scripted;
use super::world::Job;
use crate::diagnostic::Result;
use crate::engine::Position;
use crate::script::{Hook, Script};
use planner::{Planned, Planner};

/// What the search remembers of one game.
#[derive(Default)]
pub(super) struct Searcher {
    planner: Planner,
    /// Learnt from the first position that it is asked about.
    ranks: Option<Rc<Ranks>>,
}

impl Searcher {
    /// Empty if there is no turn, or none that it has a reason to prefer.
    pub fn rate(&mut self, script: &Script, shortcut: &mut Shortcut, position: &Position) -> Result<Ratings> {
        if position.over {
            return Ok(Ratings::default());
        }
        let blind = blindfolded(position);
        script.forget_reads();
        let mut world = Scripted::new(script);
        let ratings = match self.planner.advise(&mut world, &blind) {
            Planned::Play(input) => Ratings::of_only(Some(input)),
            Planned::Nothing => Ratings::default(),
            Planned::Chance => {
                let ranks = self.ranks.get_or_insert_with(|| Rc::new(Ranks::learn(script, &blind)));
                world.rank_by(ranks);
                shortcut.rank_by(ranks, blind.board.size());
                let has_evaluate = script.has(Hook::Evaluate);
                let evaluator = Guess(if has_evaluate { Scale::Order } else { Scale::Guess });
                let mut job = Expectimax { evaluator, effort: expectimax::effort(world.weight(&blind)) };
                let by_shortcut = if has_evaluate { None } else { shortcut.run(&blind, &mut job) };
                by_shortcut.unwrap_or_else(|| job.run(&mut world, blind))
            }
        };
        match world.take_error() {
            Some(error) => Err(error),
            None => Ok(ratings),
        }
    }
}
