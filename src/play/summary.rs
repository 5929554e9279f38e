//! A saved game in brief.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::{Daily, Results, Start};
use crate::engine::{Size, Tile};
use crate::mods::{Best, OptionSpec, Options, Provenance, Variant};

/// A game's number in the history. No number is given out twice.
pub type GameId = i64;

/// A line of the history: all that can be said of a game without its turns and its mod's files.
#[derive(Clone, Debug)]
pub struct Summary {
    pub id: GameId,
    pub mod_name: String,
    /// Of the mod's files, as they were for this game.
    pub fingerprint: String,
    /// Where the mod came from. `None` for a game of an earlier release.
    pub provenance: Option<Provenance>,
    /// The size of the board. A level or a set-up board brings its own.
    pub size: Size,
    /// The size that the game was asked for at, which records and resuming go by.
    pub chosen_size: Size,
    /// Shared, since thousands of games may have the same.
    pub options: Arc<Options>,
    pub seed: u64,
    pub start: Start,
    pub best: Best,
    pub started_at: Timestamp,
    pub saved_at: Timestamp,
    pub played: Duration,
    pub score: i64,
    pub moves: i64,
    pub top_tile: Tile,
    pub won: bool,
    pub over: bool,
    pub assisted: bool,
    /// This and the rest are as in a [`Game`](super::Game).
    pub earlier: Results,
    pub is_seed_seen: bool,
    pub is_repeat: bool,
    pub before_repeat: Results,
    pub is_bot_played: bool,
    pub is_given_up: bool,
    pub daily: Option<Daily>,
    pub merges: bool,
}

/// How like a variant a game of its mod has to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    AnyGame,
    /// The same size and options, but for the level.
    AnyLevel,
    Exact,
}

impl Summary {
    /// Whether this game of `variant`'s mod is such a game. An option that it lacks counts as the default, and one
    /// that the mod has dropped does not count.
    pub fn fits(&self, variant: &Variant, fit: Fit) -> bool {
        let manifest = variant.manifest();
        let agrees = |(name, spec): (&String, &OptionSpec)| {
            (fit == Fit::AnyLevel && manifest.next.as_ref() == Some(name))
                || *self.options.get(name).unwrap_or(&spec.default) == variant.options[name]
        };
        let is_same_size = self.chosen_size == variant.size || !manifest.resizable;
        fit == Fit::AnyGame || (is_same_size && manifest.options.iter().all(agrees))
    }

    /// The figures of the game as it stands.
    pub fn results(&self) -> Results {
        Results::new(self.score, self.moves, self.played, self.won)
    }

    /// The best that it has come to without help and without foreknowledge.
    pub fn honest_results(&self) -> Results {
        let is_honest = !self.assisted && !self.is_repeat;
        self.earlier.best_with(if is_honest { self.results() } else { self.before_repeat })
    }

    /// Whether it was won, with help or without, and not by the bot.
    pub fn was_won_by_player(&self) -> bool {
        self.earlier.has_win() || (self.won && !self.is_bot_played)
    }

    /// Whether it came to a win or a loss, and not in the bot's hands.
    pub fn was_finished_by_player(&self) -> bool {
        self.was_finished() && (!self.is_bot_played || self.earlier != Results::default())
    }

    /// Whether it was won, if it came to a win or a loss before any help.
    pub fn unassisted_outcome(&self) -> Option<bool> {
        match self.assisted {
            true => (self.earlier != Results::default()).then(|| self.earlier.has_win()),
            false => self.was_finished().then(|| self.was_won()),
        }
    }

    /// Even if the win was then taken back.
    pub fn was_won(&self) -> bool {
        self.won || self.earlier.has_win()
    }

    /// Whether it has come to a win or a loss. Any other game is neither.
    pub fn was_finished(&self) -> bool {
        self.won || self.over || self.earlier != Results::default()
    }

    /// Whether the player may want to go on with it.
    pub fn is_unfinished(&self) -> bool {
        !self.over && !self.is_given_up
    }

    /// "won", "lost", "left" or "open".
    pub fn outcome(&self) -> &'static str {
        match (self.won, self.over) {
            (true, _) => "won",
            (false, true) => "lost",
            (false, false) if self.is_given_up => "left",
            (false, false) => "open",
        }
    }

    /// When it began, in local time.
    pub fn local_start(&self) -> DateTime {
        TimeZone::system().to_datetime(self.started_at)
    }

    /// The same as text, to the minute.
    pub fn date(&self) -> String {
        self.local_start().strftime("%Y-%m-%d %H:%M").to_string()
    }
}
