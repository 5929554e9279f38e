//! Plays any mod, knowing only what its hooks answer.
//!
//! Effort is counted in positions, never in time, so the same position always gets the same move.

mod evaluator;
mod expectimax;
mod features;
mod greedy;
mod key;
pub mod learn;
mod packed;
mod random;
mod ranks;
pub mod ratings;
pub mod review;
mod scripted;
mod search;
pub mod sim;
pub mod solve;
pub mod tally;
#[cfg(test)]
mod tests;
mod world;

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::Result;
use crate::engine::{Dice, Input, Position, Purpose, Rules};
use crate::mods::Variant;
use crate::script::{Hint, Mode, Script};
use learn::Learnt;
use packed::Shortcut;
use ratings::{Ratings, Scale};
use scripted::Scripted;
use search::Searcher;

/// Suggests inputs. It has its own Lua, so make it on the thread that will use it.
pub struct Bot {
    script: Rc<Script>,
    shortcut: Shortcut,
    searcher: Searcher,
    learnt: Option<Arc<Learnt>>,
}

/// A hint, and what the bot thinks of the other moves if it has compared them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suggestion {
    pub hint: Hint,
    pub ratings: Ratings,
}

impl Suggestion {
    pub fn rules_out_a_win(&self) -> bool {
        self.ratings.scale == Scale::NoWin
    }

    /// What the player is told in place of an empty hint.
    pub fn excuse(&self) -> &'static str {
        match self.rules_out_a_win() {
            true => "There is no way to win from here",
            false => "The bot has nothing useful to say here",
        }
    }
}

impl Bot {
    pub fn new(variant: &Variant) -> Result<Self> {
        Ok(Self::with_script(Script::load(variant, Mode::Bot)?))
    }

    fn with_script(script: Rc<Script>) -> Self {
        Self { shortcut: Shortcut::new(&script), searcher: Searcher::default(), script, learnt: None }
    }

    /// With a net of its variant, which then stands in for the search wherever it has a move.
    pub fn knowing(self, learnt: Option<Arc<Learnt>>) -> Self {
        Self { learnt, ..self }
    }

    /// Forgets all that could make one game depend on another.
    fn new_game(&mut self) {
        self.searcher.new_game();
    }

    /// What a player is told: the mod's own hint, and the search's where that has no input and the mod allows it.
    pub fn hint(&mut self, position: &Position) -> Result<Suggestion> {
        self.naming_the_hook(|bot| {
            let mut hint = bot.script.metered(Purpose::Probe, || bot.script.hint(position))?;
            let mut ratings = Ratings::default();
            if hint.input.is_none() && !hint.is_hopeless && bot.script.variant().manifest().hints {
                let rated = bot.rate(position)?;
                if rated.scale != Scale::Luck {
                    (hint.input, ratings) = (rated.best().cloned(), rated);
                }
            }
            bot.script.audit()?;
            Ok(Suggestion { hint, ratings })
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
    fn naming_the_hook<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let result = work(self);
        if result.is_err() && self.script.has_hidden_state() {
            let strict = Self::with_script(Script::load(self.script.variant(), Mode::Strict)?);
            work(&mut strict.knowing(self.learnt.clone()))?;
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
            None => Ok(self.rate(position)?.best().cloned()),
        }
    }

    fn rate(&mut self, position: &Position) -> Result<Ratings> {
        if let Some(learnt) = self.learnt.clone() {
            let ratings = self.rate_by_net(&learnt, position, true)?;
            if !ratings.worths.is_empty() {
                return Ok(ratings);
            }
        }
        self.searcher.rate(&self.script, &mut self.shortcut, position)
    }
}

/// The real dice are the future, so a player brings its own.
fn blindfolded(position: &Position) -> Position {
    Position { dice: Dice(!position.moves.cast_unsigned()), ..position.clone() }
}
