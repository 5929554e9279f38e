//! What is stored of a game: how it began, its turns, and whether its result can be a record.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Contest, FirstEnding, Turns, Verdict};
use crate::bot::Played;
use crate::diagnostic::Result;
use crate::engine::state::TableKey;
use crate::engine::turn::{self, Opening};
use crate::engine::{Board, Dice, Motion, Position, Turn};
use crate::mods::{Best, Opponent, Variant};
use crate::script::Script;

/// A whole game, with everything that is needed to play it again.
#[derive(Clone, Debug)]
pub struct Game {
    pub variant: Variant,
    pub seed: u64,
    pub start: Start,
    pub started_at: Timestamp,
    pub played: Duration,
    pub assisted: bool,
    /// The best result that the game reached without help, before the player took help or undid its ending.
    pub earlier: Results,
    /// Whether the player has played this seed in another game.
    pub is_seed_seen: bool,
    /// The result that the game had, without help, when the player saw its deal in a later game.
    pub before_repeat: Results,
    /// Whether the bot moved before the game was won, which makes it the bot's game.
    pub is_bot_played: bool,
    /// Whether the player left it by restarting.
    pub is_given_up: bool,
    /// For a game for two: how it first ended, once the player has taken that back or asked for help.
    pub first_ending: Option<FirstEnding>,
    /// For a game for two: whether the person has played a turn, even if it was undone.
    pub has_own_turn: bool,
    pub daily: Option<Daily>,
    /// Whether its tiles merge, in which case the largest tile tells how far the game got.
    pub merges: bool,
    /// For a game that starts from a reload: the top-level keys that its state once had, and no longer has.
    pub former_keys: BTreeSet<TableKey>,
    pub turns: Turns,
    /// The turn that the game stands at. Any later turns have been undone.
    pub step: usize,
}

impl Game {
    /// A game that stands at `opening`.
    pub fn new(variant: Variant, seed: u64, start: Start, opening: &Position, now: Timestamp) -> Self {
        let mut turns = Turns::default();
        turns.push(&Turn::opening(opening.clone()), None);
        Self {
            variant,
            seed,
            start,
            started_at: now,
            played: Duration::ZERO,
            assisted: start != Start::Setup,
            earlier: Results::default(),
            is_seed_seen: false,
            before_repeat: Results::default(),
            is_bot_played: false,
            is_given_up: false,
            first_ending: None,
            has_own_turn: false,
            daily: None,
            merges: false,
            former_keys: BTreeSet::new(),
            turns,
            step: 0,
        }
    }

    /// Runs the mod's `setup` to begin a game.
    pub fn set_up(script: &Script, opening: &Opening, now: Timestamp) -> Result<Self> {
        let start = if opening.board.is_some() { Start::Board } else { Start::Setup };
        Ok(Self::new(script.variant().clone(), opening.seed, start, &turn::begin(script, opening)?, now))
    }

    /// A new, assisted game that has this game's turns up to `step`.
    pub fn branch_at(mut self, step: usize, now: Timestamp) -> Self {
        self.turns.truncate(step + 1);
        Self {
            started_at: now,
            played: Duration::ZERO,
            assisted: true,
            earlier: Results::default(),
            before_repeat: Results::default(),
            is_given_up: false,
            first_ending: None,
            has_own_turn: false,
            daily: None,
            step,
            ..self
        }
    }

    /// The position that the game stands at.
    pub fn position(&self) -> Result<Position> {
        Ok(self.turns.get(self.step)?.position)
    }

    /// The turns up to the current one, in the form that the bot reads.
    pub fn so_far(&self) -> Played<'_> {
        Played { last_step: self.step, turn_at: Box::new(|step| self.turns.get(step)) }
    }

    /// Adds a turn that was played from `before`. Turns that could have been redone are dropped.
    pub(super) fn add_turn(&mut self, turn: &Turn, before: &Position) {
        let is_own = before.player.is_some_and(|player| !self.variant.versus.is_computer(player));
        self.has_own_turn |= is_own && !self.is_bot_played;
        self.step += 1;
        self.turns.truncate(self.step);
        self.turns.push(turn, Some(before));
    }

    /// Every top-level key that the state has had up to the current turn.
    pub(super) fn keys_ever_held(&self) -> BTreeSet<TableKey> {
        &self.turns.state_keys(self.step) | &self.former_keys
    }

    /// Whether a turn has been played, even if it was undone.
    pub fn has_begun(&self) -> bool {
        self.turns.len() > 1
    }

    /// Whether the seed has played a part on the way to `position`: through the dice, or through a computer opponent.
    pub fn is_random(&self, position: &Position) -> bool {
        let has_computer = position.has_two_players() && self.variant.versus.opponent != Opponent::Friend;
        position.dice != Dice(self.seed) || has_computer
    }

    /// Whether the player already knew how the dice would fall. Such a game cannot set a record.
    pub fn is_repeat(&self, position: &Position) -> bool {
        self.is_seed_seen && self.is_random(position)
    }

    /// Whether the result is final at `position`: the game is over, or it is a puzzle that has been solved.
    pub fn is_decided(&self, position: &Position) -> bool {
        position.over || (position.won && self.variant.manifest().best.is_puzzle())
    }

    /// Whether the board must be hidden while the clock is stopped, because the player could gain time by studying it.
    pub fn is_hidden_while_paused(&self, position: &Position) -> bool {
        self.variant.manifest().is_timed() && !self.is_decided(position)
    }

    /// Whether playing on from `position` can still set a record. Help costs friends nothing.
    pub fn has_record_at_stake(&self, position: &Position) -> bool {
        let is_between_friends = self.contest_at(position).is_some_and(Contest::is_between_friends);
        !self.assisted && !self.is_repeat(position) && !self.is_decided(position) && !is_between_friends
    }

    /// Keeps the result at `position` if it is final and honest, so that later help or an undo cannot spoil it.
    pub(super) fn keep_result(&mut self, position: &Position) {
        self.first_ending = self.contest_at(position).and_then(|contest| contest.first_ending);
        if self.is_decided(position) && !self.assisted && !self.is_repeat(position) {
            self.earlier = self.earlier.best_with(self.results_at(position));
        }
    }

    /// Makes the game a repeat from `position` on. The result that it has there still counts.
    pub(super) fn repeat_from(&mut self, position: &Position) {
        if !self.assisted && !self.is_seed_seen && self.is_random(position) {
            self.before_repeat = self.results_at(position);
        }
        self.is_seed_seen = true;
    }

    /// How the game stands at `position`, if it is for two.
    pub fn contest_at(&self, position: &Position) -> Option<Contest> {
        let (versus, is_honest) = (self.variant.versus, !self.assisted && !self.is_repeat(position));
        let verdict = Verdict::at(position, versus);
        let first_ending = self.first_ending.or(verdict.map(|verdict| FirstEnding { verdict, is_honest }));
        position.has_two_players().then_some(Contest {
            versus,
            verdict,
            first_ending,
            has_own_turn: self.has_own_turn,
        })
    }

    fn results_at(&self, position: &Position) -> Results {
        Results::new(position.score, position.moves, self.played, self.variant.versus.has_won(position))
    }
}

/// Where a game's opening position came from. Saves hold a variant's number, so add only at the end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// The mod's `setup`.
    Setup,
    /// `setup`, with a board that the player gave put over it.
    Board,
    /// Another game, whose mod was then reloaded.
    Reload,
}

/// Marks a game as the first try at a daily game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daily {
    pub date: Date,
    /// Whether it was begun on that date. Only then does it add to the streak.
    pub is_on_time: bool,
    /// Whether it was begun before that date, in the time zone that the player was then in.
    pub is_early: bool,
}

/// The date's digits as one number. Players of different releases compare their results, so this must not change.
pub fn daily_seed(date: Date) -> u64 {
    (i64::from(date.year()) * 10_000 + i64::from(date.month()) * 100 + i64::from(date.day())).cast_unsigned()
}

/// Reads the date of a daily game, as a player types it.
pub fn parse_date(text: &str) -> Result<Date, String> {
    let date = Date::strptime("%Y-%m-%d", text.trim()).ok().filter(|date| date.year() >= 1000);
    date.ok_or_else(|| {
        "there is no such day; write the year, the month and the day, like 2026-03-01".to_owned()
    })
}

/// A random seed that is short enough to type in again.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

/// A game's score, moves and time, as far as they count: moves and time count only for a win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results([Option<i64>; Best::ALL.len()]);

impl Results {
    /// The results of a game with these figures.
    pub fn new(score: i64, moves: i64, played: Duration, won: bool) -> Self {
        Self(Best::ALL.map(|best| best.result(score, moves, played, won)))
    }

    /// Results that have a figure for one ranking only.
    pub fn only(ranking: Best, result: Option<i64>) -> Self {
        Self(Best::ALL.map(|best| result.filter(|_| best == ranking)))
    }

    /// The figure that `best` ranks by.
    pub fn by(self, best: Best) -> Option<i64> {
        self.0[best as usize]
    }

    /// The better figure for each ranking.
    pub fn best_with(self, other: Self) -> Self {
        Self(Best::ALL.map(|best| best.of(self.by(best).into_iter().chain(other.by(best)))))
    }

    /// Whether these are the results of a win.
    pub fn has_win(self) -> bool {
        self.by(Best::Moves).is_some()
    }
}

/// How a game got from one position to another.
#[derive(Clone, Debug)]
pub struct Report {
    /// Whether the position changed.
    pub changed: bool,
    pub gained: i64,
    pub before: Board,
    /// The board before the spawn, or just the new board if no turn was played.
    pub after_move: Board,
    pub motion: Motion,
}

impl Report {
    pub(crate) fn turn(before: &Position, turn: &Turn, motion: Motion) -> Self {
        Self {
            gained: turn.gained,
            after_move: turn.after_move.clone(),
            motion,
            changed: true,
            ..Self::jump(before, &turn.position)
        }
    }

    /// For a change that is not a turn, such as an undo.
    pub(crate) fn jump(before: &Position, after: &Position) -> Self {
        Self {
            changed: before != after,
            gained: 0,
            before: before.board.clone(),
            after_move: after.board.clone(),
            motion: Motion::default(),
        }
    }
}
