//! What is kept of a game.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Daily, Results, Turns};
use crate::diagnostic::Result;
use crate::engine::state::TableKey;
use crate::engine::{Dice, Position, State, Turn};
use crate::mods::Variant;

/// Where a game's opening position came from. Saves hold a variant's number, so add only at the end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// The mod's `setup`.
    Setup,
    /// `setup`, with a set-up board put over it.
    Board,
    /// Another game, whose mod was then reloaded.
    Reload,
}

/// A whole game, with all it takes to play it again.
#[derive(Clone, Debug)]
pub struct Game {
    pub variant: Variant,
    pub seed: u64,
    pub start: Start,
    pub started_at: Timestamp,
    pub played: Duration,
    pub assisted: bool,
    /// The best that the game was decided with, unhelped, before it was helped or taken back.
    pub earlier: Results,
    /// Whether the player has played this seed in another game.
    pub is_seed_seen: bool,
    /// What the game had come to, unhelped, when its deal was seen in a later game.
    pub before_repeat: Results,
    /// Whether it is the bot's game and not the player's: the bot moved before it was won.
    pub is_bot_played: bool,
    /// Whether the player left it to start again.
    pub is_given_up: bool,
    pub daily: Option<Daily>,
    /// Whether its tiles merge, so that the largest tells how far it got.
    pub merges: bool,
    /// The top-level keys that the state had and lost before the reload that this game starts from.
    pub former_keys: BTreeSet<TableKey>,
    pub turns: Turns,
    /// Where the game stands. Later turns have been undone.
    pub step: usize,
}

impl Game {
    /// A game that stands at its opening.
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
            daily: None,
            merges: false,
            former_keys: BTreeSet::new(),
            turns,
            step: 0,
        }
    }

    /// Where the game stands.
    pub fn position(&self) -> Result<Position> {
        Ok(self.turns.get(self.step)?.position)
    }

    /// Goes on by one turn from the state `before`. What could have been redone is dropped.
    pub(super) fn add_turn(&mut self, turn: &Turn, before: &State) {
        self.step += 1;
        self.turns.truncate(self.step);
        self.turns.push(turn, Some(before));
    }

    /// Every top-level key that the state has had on the way to where the game stands.
    pub(super) fn keys_ever_held(&self) -> BTreeSet<TableKey> {
        &self.turns.state_keys(self.step) | &self.former_keys
    }

    /// Whether a turn has been played, even if it was undone.
    pub fn has_begun(&self) -> bool {
        self.turns.len() > 1
    }

    /// Whether any dice have been rolled on the way to `position`.
    pub fn is_random(&self, position: &Position) -> bool {
        position.dice != Dice(self.seed)
    }

    /// Whether the player has known how the dice would fall on the way to `position`. That sets no record.
    pub fn is_repeat(&self, position: &Position) -> bool {
        self.is_seed_seen && self.is_random(position)
    }

    /// Whether playing on from `position` cannot improve the result.
    pub(super) fn is_decided(&self, position: &Position) -> bool {
        position.over || (position.won && self.variant.manifest().best.is_puzzle())
    }

    /// Whether playing on from `position` may yet set a record.
    pub(super) fn has_record_at_stake(&self, position: &Position) -> bool {
        !self.assisted && !self.is_repeat(position) && !self.is_decided(position)
    }

    /// For before the player is helped at `position`, or goes back from it. If the game is decided, that stands.
    pub(super) fn keep_result(&mut self, position: &Position) {
        if self.is_decided(position) && !self.assisted && !self.is_repeat(position) {
            let results = Results::new(position.score, position.moves, self.played, position.won);
            self.earlier = self.earlier.best_with(results);
        }
    }
}
