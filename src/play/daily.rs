//! The daily games: the same for everyone on a date, and only the first try counts.

use std::collections::BTreeSet;
use std::rc::Rc;

use jiff::civil::Date;

use super::{Clock, Play, SavedGames, Store, Summary};
use crate::diagnostic::Result;
use crate::engine::turn::Opening;
use crate::mods::{Best, Variant};
use crate::script::{Mode, Script};
use crate::text::count;

/// What makes a game the first try at a daily one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daily {
    pub date: Date,
    /// Whether it was begun on that date. Only then does it add to the streak.
    pub is_on_time: bool,
    /// Whether it was begun before that date, in the time zone that the player was then in.
    pub is_early: bool,
}

/// The player's own date.
pub fn today(clock: &dyn Clock) -> Date {
    clock.time_zone().to_datetime(clock.now()).date()
}

/// The date's digits as one number. Players of different releases compare their results, so this may never change.
pub fn daily_seed(date: Date) -> u64 {
    (i64::from(date.year()) * 10_000 + i64::from(date.month()) * 100 + i64::from(date.day())).cast_unsigned()
}

impl Play {
    /// The first try at the daily game of `date`, where it was left. `variant` is from [`Variant::daily`].
    pub fn daily(variant: &Variant, date: Date, store: Rc<dyn Store>, clock: Rc<dyn Clock>) -> Result<Self> {
        let today = today(&*clock);
        let games = store.games().unwrap_or_default().seen_on(today);
        if let Some(first) = games.first_try(variant, date) {
            let (game, claim) = store.claim(first.id)?;
            return Self::reopened(game, claim, Some(variant.module.clone()), &games, store, clock);
        }
        let seed = daily_seed(date);
        let script = Script::load(variant, Mode::Play)?;
        let begun = Self::begin(script.clone(), &Opening { seed, ..Opening::default() }, Some(store), clock);
        let mut play = begun.map_err(|error| script.with_log(error))?;
        play.game.daily = Some(Daily { date, is_on_time: date == today, is_early: date > today });
        play.game.is_seed_seen = games.seeds(variant).any(|played| played == seed);
        Ok(play)
    }

    /// Whether this is a first try that has yet to come to a result.
    pub(super) fn is_open_daily(&self) -> bool {
        self.game.daily.is_some() && !self.summary().was_finished()
    }
}

impl SavedGames {
    /// Once a date has come, a try that was made ahead of it is an ordinary game, and the day can still be earned.
    pub fn seen_on(mut self, today: Date) -> Self {
        for game in &mut self.summaries {
            game.daily = game.daily.filter(|daily| !daily.is_early || daily.date > today);
        }
        self
    }

    /// The game that counts for a mod on a date.
    pub fn first_try(&self, variant: &Variant, date: Date) -> Option<&Summary> {
        let is_it = |game: &&Summary| game.daily.is_some_and(|it| it.date == date);
        self.of_mod(&variant.module).filter(is_it).min_by_key(|game| game.id)
    }

    /// The dates on which a daily game was begun that the player has played to a win or to its end.
    pub fn days_played(&self) -> BTreeSet<Date> {
        let finished = self.summaries.iter().filter(|game| game.was_finished_by_player());
        finished
            .filter_map(|game| game.daily)
            .filter(|daily| daily.is_on_time)
            .map(|daily| daily.date)
            .collect()
    }

    /// How many of those days there are in a row, up to `date`. Until that day is over, it breaks no streak.
    pub fn streak(&self, date: Date) -> usize {
        let days = self.days_played();
        let back_from_yesterday = std::iter::successors(date.yesterday().ok(), |day| day.yesterday().ok());
        usize::from(days.contains(&date)) + back_from_yesterday.take_while(|day| days.contains(day)).count()
    }

    /// One line for a friend, which gives away nothing about the boards. `None` until a game is finished.
    pub fn share_line(&self, offered: &[Variant], date: Date) -> Option<String> {
        let result = |variant: &Variant| {
            let game = self.first_try(variant, date).filter(|game| game.was_finished())?;
            Some(format!("{}: {}", variant.manifest().title, game.daily_result()))
        };
        let mut parts: Vec<String> = offered.iter().filter_map(result).collect();
        if parts.is_empty() {
            return None;
        }
        let streak = self.streak(date);
        if streak > 1 {
            parts.push(format!("{} in a row", count(streak, "day")));
        }
        Some(format!("tilemod {date} | {}", parts.join(" | ")))
    }
}

impl Summary {
    /// How it went as a first try, like "0:41.250" or "lost". What it ended with before any help stands.
    pub fn daily_result(&self) -> String {
        if !self.was_finished() {
            return "begun".to_owned();
        }
        let (results, remark) = match self.earlier.by(Best::Score) {
            Some(_) if self.assisted || !self.was_won() => (self.earlier, ""),
            _ if self.is_bot_played => (self.results(), " (by the bot)"),
            _ if self.is_repeat => (self.results(), " (seen before)"),
            _ if self.assisted => (self.results(), " (with help)"),
            _ => (self.honest_results(), ""),
        };
        match results.by(self.best) {
            Some(result) => self.best.phrase(result) + remark,
            None => "lost".to_owned(),
        }
    }
}
