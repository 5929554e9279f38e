//! Gives hints. A hint comes from the mod's own `hint` hook, or else from a trained net, or else from the search.

use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::learn::Net;
use super::model::{LuaModel, Model, Played, due_tick};
use super::opponent::{self, Streak, Strength};
use super::packed::FastPath;
use super::ratings::{Grades, Ratings, Scale};
use super::search::Searcher;
use super::secrets::{Secret, Secrets};
use crate::diagnostic::Result;
use crate::engine::{Input, Position, Purpose, Rules};
use crate::mods::{Opponent, Variant};
use crate::script::{Hint, Mode, Script};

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
    /// The net, if there is a usable one.
    pub net: Option<Arc<Net>>,
    /// A sentence for the player about a net that was found but ignored.
    pub notice: Option<String>,
}

/// What the bot is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// A hint to show to the player.
    Hint,
    /// An input that the bot plays itself.
    Play,
    /// The opponent's input in a game for two. The same level, seed and game always get the same answer.
    Answer { level: Opponent, seed: u64 },
}

/// A hint, and what the bot thinks of the other moves if it has compared them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// The input to play, and the mod's reason for it.
    pub hint: Hint,
    pub(super) ratings: Ratings,
    /// How the directions compare.
    pub grades: Grades,
    /// Whether the search was left out, because it would know what the player has not been shown.
    pub is_secret: bool,
    /// Why a trained net was ignored. Only a bot's first suggestion has this.
    pub net_notice: Option<String>,
}

impl Suggestion {
    /// Whether it is proved that the game cannot be won.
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

/// Suggests inputs. It has its own Lua, so make it on the thread that will use it.
pub struct Bot {
    pub(super) script: Rc<Script>,
    pub(super) fast_path: FastPath,
    pub(super) searcher: Searcher,
    pub(super) secrets: Secrets,
    /// If there is a net, it replaces the search wherever it has a move.
    pub(super) net: Option<Arc<Net>>,
    /// Why a trained net was ignored. The first suggestion passes it on.
    pub(super) net_notice: Option<String>,
}

impl Bot {
    /// A bot without a net. Fails if the mod does not load.
    pub fn new(variant: &Variant) -> Result<Self> {
        Self::load(variant, Mode::Bot, None)
    }

    /// A bot that uses the proven net for `variant`, if `nets` has one.
    pub fn with_nets(variant: &Variant, nets: &dyn Nets) -> Result<Self> {
        let found = nets.proven(variant);
        Ok(Self { net_notice: found.notice, ..Self::load(variant, Mode::Bot, found.net)? })
    }

    pub(super) fn load(variant: &Variant, mode: Mode, net: Option<Arc<Net>>) -> Result<Self> {
        let script = Script::load(variant, mode)?;
        let (fast_path, searcher, secrets) =
            (FastPath::new(&script), Searcher::default(), Secrets::default());
        Ok(Self { script, fast_path, searcher, secrets, net, net_notice: None })
    }

    /// Whether this bot was made for `variant`. Keep a bot for as long as that holds, because it remembers its
    /// plan and what the hooks have answered.
    pub fn is_for(&self, variant: &Variant) -> bool {
        self.script.is_for(variant)
    }

    /// Suggests what to play at the end of `game`. If the hint is empty, [`Suggestion::excuse`] says why.
    ///
    /// After an error the bot's memory may be incomplete, so make a new bot.
    pub fn advise(&mut self, task: Task, game: &Played) -> Result<Suggestion> {
        let position = game.timed_position_at(&self.script, game.last_step)?;
        if position.has_two_players() {
            return self.audited(|bot| bot.advise_for_two(task, game));
        }
        let input = match task {
            Task::Play | Task::Answer { .. } => self.audited(|bot| bot.choose(&position, Some(game)))?,
            Task::Hint => None,
        };
        // If a secret has stopped the bot's play, the hint says so.
        let suggestion = if input.is_none() && (task == Task::Hint || self.secret()?.is_some()) {
            self.suggest(&position, Some(game))?
        } else {
            Suggestion { hint: Hint { input, ..Hint::default() }, ..Suggestion::default() }
        };
        Ok(Suggestion { net_notice: self.net_notice.take(), ..suggestion })
    }

    /// The opponent always has an input. Hints and the bot's play are those of `hard`, except that they make no guess.
    fn advise_for_two(&mut self, task: Task, game: &Played) -> Result<Suggestion> {
        let (mut streak, secret) = (Streak::at_end_of(game)?, self.secret_in(Some(game))?);
        let (level, seed) = match task {
            Task::Answer { level, seed } => (level, seed),
            Task::Play | Task::Hint => {
                let mut model = LuaModel::new(&self.script);
                let hint = match task {
                    Task::Hint => model.call(|script| script.hint(streak.position())).unwrap_or_default(),
                    _ => model.hint(streak.position()),
                };
                model.check()?;
                let is_known = hint.input.is_some() || hint.is_hopeless;
                if secret.is_some() || (is_known && task == Task::Hint) {
                    let is_secret = !is_known && secret != Some(Secret::Declared);
                    return Ok(Suggestion { hint, is_secret, ..Suggestion::default() });
                }
                streak.allow_a_change_of_mind();
                (Opponent::Hard, 0)
            }
        };
        let input = opponent::answer(&self.script, &mut self.secrets, Strength::of(level), seed, &streak)?;
        Ok(Suggestion { hint: Hint { input, ..Hint::default() }, ..Suggestion::default() })
    }

    /// The secret that keeps the bot from searching, if it has found one.
    pub fn secret(&mut self) -> Result<Option<Secret>> {
        self.secrets.blocking_search(&self.script)
    }

    /// Like [`secret`](Self::secret), but first tests the turns of `game` too.
    pub(super) fn secret_in(&mut self, game: Option<&Played>) -> Result<Option<Secret>> {
        if let Some(game) = game {
            self.secrets.test_game(&self.script, game)?;
        }
        self.secret()
    }

    /// Runs `work`, and then audits the mod for hidden state.
    pub(super) fn audited<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        self.with_exact_blame(|bot| work(bot).and_then(|answer| bot.script.audit().map(|()| answer)))
    }

    /// To be quick, the bot does not audit each call, so it cannot tell which hook has left hidden state. If `work`
    /// finds such state, it is repeated with every call audited, to name that hook.
    pub(super) fn with_exact_blame<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let result = work(self);
        if result.is_err() && self.script.has_hidden_state() {
            work(&mut Self::load(self.script.variant(), Mode::Strict, self.net.clone())?)?;
        }
        result
    }

    /// The hint for a position. `game` is the game that led there, if it should be tested for secrets.
    pub(super) fn suggest(&mut self, position: &Position, game: Option<&Played>) -> Result<Suggestion> {
        if let Some(tick) = due_tick(&self.script, position) {
            let hint = Hint { input: Some(tick), ..Hint::default() };
            return Ok(Suggestion { hint, ..Suggestion::default() });
        }
        self.audited(|bot| {
            let hint = bot.script.with_budget(Purpose::Probe, || bot.script.hint(position))?;
            let mut suggestion = Suggestion { hint, ..Suggestion::default() };
            if suggestion.hint.input.is_some() || suggestion.hint.is_hopeless {
                return Ok(suggestion);
            } else if let Some(secret) = bot.secret_in(game)? {
                return Ok(Suggestion { is_secret: secret != Secret::Declared, ..suggestion });
            }
            let ratings = bot.rate_fairly(position)?;
            if ratings.scale != Scale::Random {
                suggestion.hint.input = ratings.best().cloned();
                suggestion.grades = ratings.grade_directions(&bot.script, position);
                suggestion.ratings = ratings;
            }
            Ok(suggestion)
        })
    }

    /// The input that the bot itself would play. Unlike a hint, it may be a random move, and is always a turn.
    /// Returns `None` if there is no turn, if no turn can lead to a win, or if a secret blocks the search.
    pub(super) fn choose(&mut self, position: &Position, game: Option<&Played>) -> Result<Option<Input>> {
        if let Some(tick) = due_tick(&self.script, position) {
            return Ok(Some(tick));
        }
        let mut model = LuaModel::new(&self.script);
        let hint = if position.over { Hint::default() } else { model.hint(position) };
        model.check()?;
        if hint.input.is_some() || hint.is_hopeless || self.secret_in(game)?.is_some() {
            return Ok(hint.input);
        }
        Ok(self.rate_fairly(position)?.best().cloned())
    }

    /// Rates the moves by what the player has been shown. If the game has secrets, it averages over made-up ones.
    pub(super) fn rate_fairly(&mut self, position: &Position) -> Result<Ratings> {
        if !self.secrets.exist(&self.script)? {
            return self.rate(position);
        }
        let mut all = Vec::new();
        for determinization in self.secrets.determinizations(&self.script, position)? {
            // A made-up position may be impossible, so the rules are not at fault if they fail on it.
            match self.rate(&determinization) {
                Err(error) if error.is_interruption() => return Err(error),
                ratings => all.extend(ratings),
            }
        }
        let (mut ratings, mut model) = (Ratings::mean(&all), LuaModel::new(&self.script));
        ratings.values.retain(|(input, _)| model.act(position, input).is_some());
        Ok(ratings)
    }

    /// Rates the moves by the whole position except its dice, so by its secrets too.
    pub(super) fn rate(&mut self, position: &Position) -> Result<Ratings> {
        if let Some(net) = &self.net {
            let ratings = net.rate(&self.script, &mut self.fast_path, position)?;
            if !ratings.values.is_empty() {
                return Ok(ratings);
            }
        }
        self.searcher.rate(&self.script, &mut self.fast_path, position)
    }
}
