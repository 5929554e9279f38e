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
mod secrets;
pub mod sim;
pub mod solve;
pub mod tally;
#[cfg(test)]
mod tests;
mod world;

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::Result;
use crate::engine::{Dice, Input, Position, Purpose, Rules, Turn};
use crate::mods::Variant;
use crate::script::{Hint, Mode, Script};
use learn::Learnt;
use packed::Shortcut;
use ratings::{Ratings, Scale};
use review::Grades;
use scripted::Scripted;
use search::Searcher;
pub use secrets::Secret;
use secrets::Secrets;
use world::World;

/// Suggests inputs. It has its own Lua, so make it on the thread that will use it.
pub struct Bot {
    script: Rc<Script>,
    shortcut: Shortcut,
    searcher: Searcher,
    secrets: Secrets,
    learnt: Option<Arc<Learnt>>,
    /// Why a trained net was ignored. The first suggestion passes it on.
    net_notice: Option<String>,
}

/// A source of trained nets, such as the cache on disk.
pub trait Nets: Send + Sync {
    /// The net for `variant`, if there is one that has proved better than the search.
    fn proven(&self, variant: &Variant) -> FoundNet;
}

/// The source of nets for a program that has none.
pub struct NoNets;

impl Nets for NoNets {
    fn proven(&self, _: &Variant) -> FoundNet {
        FoundNet::default()
    }
}

/// The result of looking for a trained net.
#[derive(Default)]
pub struct FoundNet {
    pub learnt: Option<Arc<Learnt>>,
    /// A sentence for the player about a net that was found but ignored.
    pub notice: Option<String>,
}

/// What the bot is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// A hint to show to the player.
    Hint,
    /// An input that the bot plays itself.
    Play,
}

/// A hint, and what the bot thinks of the other moves if it has compared them.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Suggestion {
    pub hint: Hint,
    #[serde(skip)]
    ratings: Ratings,
    pub grades: Grades,
    /// Whether the search was left out, because it would know what the player has not been shown.
    pub is_secret: bool,
    /// Why a trained net was ignored. Only a bot's first suggestion has this.
    pub net_notice: Option<String>,
}

/// A game so far. Its turns are read one at a time, since there may be very many.
pub struct Played<'a> {
    /// The opening is step 0.
    pub last_step: usize,
    pub turn_at: Box<dyn Fn(usize) -> Result<Turn> + 'a>,
}

impl Played<'_> {
    fn position_at(&self, step: usize) -> Result<Position> {
        Ok((self.turn_at)(step)?.position)
    }

    fn end(&self) -> Result<Position> {
        self.position_at(self.last_step)
    }
}

impl Suggestion {
    pub fn rules_out_a_win(&self) -> bool {
        self.ratings.scale == Scale::NoWin
    }

    /// What the player is told in place of an empty hint.
    pub fn excuse(&self) -> &'static str {
        if self.rules_out_a_win() {
            "There is no way to win from here"
        } else if self.is_secret {
            "The bot keeps out of this game, since it would know what is hidden from you"
        } else {
            "The bot has nothing useful to say here"
        }
    }
}

impl Bot {
    pub fn new(variant: &Variant) -> Result<Self> {
        Ok(Self::with_script(Script::load(variant, Mode::Bot)?))
    }

    /// A bot that uses the proven net for `variant`, if `nets` has one.
    pub fn with_nets(variant: &Variant, nets: &dyn Nets) -> Result<Self> {
        let found = nets.proven(variant);
        Ok(Self { learnt: found.learnt, net_notice: found.notice, ..Self::new(variant)? })
    }

    /// Whether this bot was made for `variant`. Keep a bot for as long as that holds, because it remembers its
    /// plan and what the hooks have answered.
    pub fn is_for(&self, variant: &Variant) -> bool {
        let own = self.script.variant();
        Arc::ptr_eq(&own.module, &variant.module)
            && (own.size, &own.options) == (variant.size, &variant.options)
    }

    /// Suggests what to play at the end of `game`. If the hint is empty, [`Suggestion::excuse`] says why.
    ///
    /// After an error the bot's memory may be incomplete, so make a new bot.
    pub fn advise(&mut self, task: Task, game: &Played) -> Result<Suggestion> {
        let input = if task == Task::Play { self.choose(game)? } else { None };
        // If a secret has stopped the bot's play, the hint says so.
        let suggestion = if input.is_none() && (task == Task::Hint || self.secret()?.is_some()) {
            self.hint(game)?
        } else {
            Suggestion { hint: Hint { input, ..Hint::default() }, ..Suggestion::default() }
        };
        Ok(Suggestion { net_notice: self.net_notice.take(), ..suggestion })
    }

    fn with_script(script: Rc<Script>) -> Self {
        Self {
            shortcut: Shortcut::new(&script),
            searcher: Searcher::default(),
            secrets: Secrets::default(),
            script,
            learnt: None,
            net_notice: None,
        }
    }

    /// With a net of its variant, which then stands in for the search wherever it has a move.
    fn knowing(self, learnt: Option<Arc<Learnt>>) -> Self {
        Self { learnt, ..self }
    }

    /// Forgets all that could make one game depend on another.
    fn new_game(&mut self) {
        self.searcher.new_game();
        self.secrets.new_game();
    }

    /// What keeps the bot from searching, if anything does.
    pub fn secret(&mut self) -> Result<Option<Secret>> {
        self.secrets.obstacle(&self.script)
    }

    /// The same, after a look through the turns of `game`.
    fn secret_in(&mut self, game: Option<&Played>) -> Result<Option<Secret>> {
        game.map(|game| self.secrets.watch_game(&self.script, game)).transpose()?;
        self.secret()
    }

    /// What a player is told at the end of `game`: the mod's own hint, and the search's where that has no input and
    /// the game has no secret.
    fn hint(&mut self, game: &Played) -> Result<Suggestion> {
        self.suggest(&game.end()?, Some(game))
    }

    /// The hint for any position. Secrets are looked for in the `game` that led there, if that is given.
    fn suggest(&mut self, position: &Position, game: Option<&Played>) -> Result<Suggestion> {
        self.naming_the_hook(|bot| {
            let hint = bot.script.with_budget(Purpose::Probe, || bot.script.hint(position))?;
            let mut suggestion = Suggestion { hint, ..Suggestion::default() };
            if suggestion.hint.input.is_none() && !suggestion.hint.is_hopeless {
                match bot.secret_in(game)? {
                    None => bot.add_search(position, &mut suggestion)?,
                    Some(secret) => suggestion.is_secret = secret != Secret::Declared,
                }
            }
            bot.script.audit()?;
            Ok(suggestion)
        })
    }

    fn add_search(&mut self, position: &Position, suggestion: &mut Suggestion) -> Result<()> {
        let ratings = self.rate_fairly(position)?;
        if ratings.scale != Scale::Luck {
            suggestion.hint.input = ratings.best().cloned();
            suggestion.grades = review::grade_directions(&self.script, position, &ratings);
            suggestion.ratings = ratings;
        }
        Ok(())
    }

    /// What to play. `None` if there is no turn, if no turn can lead to a win, or if only a secret would tell.
    /// After a failure the bot may know things by halves, so make another.
    fn choose(&mut self, game: &Played) -> Result<Option<Input>> {
        let position = game.end()?;
        self.naming_the_hook(|bot| {
            let choice = bot.follow_or_search(&position, Some(game))?;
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
    fn follow_or_search(&mut self, position: &Position, game: Option<&Played>) -> Result<Option<Input>> {
        let mut world = Scripted::new(&self.script);
        let hint = if position.over { Hint::default() } else { world.hint(position) };
        match world.take_error() {
            Some(error) => Err(error),
            None if hint.input.is_some() || hint.is_hopeless => Ok(hint.input),
            None if self.secret_in(game)?.is_some() => Ok(None),
            None => Ok(self.rate_fairly(position)?.best().cloned()),
        }
    }

    /// By what the player has been shown. Where there are secrets, it is the mean over positions with made-up ones.
    fn rate_fairly(&mut self, position: &Position) -> Result<Ratings> {
        if !self.secrets.exist(&self.script)? {
            return self.rate(position);
        }
        let mut all = Vec::new();
        for look_alike in self.secrets.look_alikes(&self.script, position)? {
            // The rules may fail on a position that cannot come about, which is no fault of theirs.
            match self.rate(&look_alike) {
                Err(error) if error.is_interruption() => return Err(error),
                rated => all.extend(rated),
            }
        }
        let (mut ratings, mut world) = (Ratings::mean(&all), Scripted::new(&self.script));
        ratings.worths.retain(|(input, _)| world.act(position, input).is_some());
        Ok(ratings)
    }

    /// It goes by all of the position but its dice, secrets too.
    fn rate(&mut self, position: &Position) -> Result<Ratings> {
        if let Some(learnt) = self.learnt.clone() {
            let ratings = self.rate_by_net(&learnt, position)?;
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
