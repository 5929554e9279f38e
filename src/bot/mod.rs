//! Plays any mod, knowing only what its hooks answer.
//!
//! Effort is counted in positions, never in time, so the same position always gets the same move.

mod beam;
mod expectimax;
mod features;
mod greedy;
mod key;
mod packed;
mod planner;
mod random;
mod ranks;
mod scripted;
pub mod sim;
pub mod solve;
pub mod tally;
#[cfg(test)]
mod tests;
mod world;

use std::rc::Rc;

use crate::diagnostic::Result;
use crate::engine::{Dice, Input, Position, Purpose, Rules};
use crate::mods::Variant;
use crate::script::{Hint, Hook, Mode, Script};
use packed::Shortcut;
use planner::{Planned, Planner};
use ranks::Ranks;
use scripted::Scripted;

/// Suggests inputs. It has its own Lua, so make it on the thread that will use it.
pub struct Bot {
    script: Rc<Script>,
    shortcut: Shortcut,
    planner: Planner,
    /// Learnt from the first position of a game that the bot is asked about.
    ranks: Option<Rc<Ranks>>,
}

impl Bot {
    pub fn new(variant: &Variant) -> Result<Self> {
        Ok(Self::with_script(Script::load(variant, Mode::Bot)?))
    }

    fn with_script(script: Rc<Script>) -> Self {
        Self { shortcut: Shortcut::new(&script), planner: Planner::default(), ranks: None, script }
    }

    /// Forgets all that could make one game depend on another.
    fn new_game(&mut self) {
        (self.planner, self.ranks) = (Planner::default(), None);
    }

    /// What a player is told: the mod's own hint, and the search's where that has no input and the mod allows it.
    pub fn hint(&mut self, position: &Position) -> Result<Hint> {
        self.naming_the_hook(|bot| {
            let mut hint = bot.script.metered(Purpose::Probe, || bot.script.hint(position))?;
            if hint.input.is_none() && !hint.is_hopeless && bot.script.variant().manifest().hints {
                hint.input = bot.search(position)?;
            }
            bot.script.audit()?;
            Ok(hint)
        })
    }

    /// What to play. `None` if there is no turn, or if no turn can lead to a win.
    /// After a failure the bot may know things by halves, so make another.
    pub fn choose(&mut self, position: &Position) -> Result<Option<Input>> {
        self.naming_the_hook(|bot| {
            let choice = bot.follow_or_search(position)?;
            bot.script.audit()?;
            Ok(choice)
        })
    }

    /// The bot audits only now and then. If it finds hidden state, `work` is done again with an audit after
    /// each call, to see which hook left it.
    fn naming_the_hook<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let result = work(self);
        if result.is_err() && self.script.has_hidden_state() {
            work(&mut Self::with_script(Script::load(self.script.variant(), Mode::Strict)?))?;
        }
        result
    }

    /// A hint that is no turn would be played for ever, so then the search goes on.
    fn follow_or_search(&mut self, position: &Position) -> Result<Option<Input>> {
        let mut world = Scripted::new(&self.script);
        let hint = if position.over { Hint::default() } else { world.hint(position) };
        match world.take_error() {
            Some(error) => Err(error),
            None if hint.input.is_some() || hint.is_hopeless => Ok(hint.input),
            None => self.search(position),
        }
    }

    fn search(&mut self, position: &Position) -> Result<Option<Input>> {
        if position.over {
            return Ok(None);
        }
        let blind = blindfolded(position);
        self.script.forget_reads();
        let mut world = Scripted::new(&self.script);
        let choice = match self.planner.advise(&mut world, &blind) {
            Planned::Play(input) => Some(input),
            Planned::Nothing => None,
            Planned::Chance => {
                let ranks = self.ranks.get_or_insert_with(|| Rc::new(Ranks::learn(&self.script, &blind)));
                world.rank_by(ranks);
                let effort = expectimax::effort(world.weight(&blind));
                let by_shortcut = if self.script.has(Hook::Evaluate) {
                    None
                } else {
                    self.shortcut.search(&blind, ranks, effort).map(|choice| choice.map(Input::Move))
                };
                by_shortcut.unwrap_or_else(|| expectimax::choose(&mut world, &blind, effort))
            }
        };
        match world.take_error() {
            Some(error) => Err(error),
            None => Ok(choice),
        }
    }
}

/// The real dice are the future, so a player brings its own.
fn blindfolded(position: &Position) -> Position {
    Position { dice: Dice(!position.moves.cast_unsigned()), ..position.clone() }
}
