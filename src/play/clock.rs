//! The game's clock. It is told the time, and decides how much of it counts as time played.
//!
//! A game with ticks does without it: its time is the sum of its ticks' paces.

use std::time::Duration;

use jiff::Timestamp;

use super::Game;
use crate::engine::turn::{self, Spawning};
use crate::engine::{Dice, Direction, Draft, Position, Purpose, Rules};
use crate::mods::Best;
use crate::script::Script;

/// A player who takes longer than this over a turn has probably walked away, so the rest does not count.
const LONGEST_TURN: Duration = Duration::from_secs(5 * 60);

/// The time, as a front end tells it. The default suits games that nobody times.
#[derive(Clone, Copy, Debug, Default)]
pub struct Time {
    /// The date and time, for the history.
    pub now: Timestamp,
    /// The time since any fixed moment. Unlike `now`, it must never go back.
    pub uptime: Duration,
}

pub(super) struct Clock {
    is_started: bool,
    /// The uptime when the clock was last advanced. It is `None` after a deal, so that the time that the mod took
    /// to deal is not counted.
    last_uptime: Option<Duration>,
    this_turn: Duration,
    longest_turn: Duration,
    /// For a timed game that an input has yet to deal, like Minesweeper before its first click: the time spent so
    /// far. That counts only if the game ends without ever being dealt.
    before_deal: Option<Duration>,
}

impl Clock {
    /// The clock of `game`, which stands at `position` and opened with `opening`.
    pub fn new(script: &Script, game: &Game, opening: &Position, position: &Position) -> Self {
        let manifest = game.variant.manifest();
        let awaits_deal = manifest.is_timed()
            && position.pace.is_none()
            && game.played.is_zero()
            && !game.is_random(position)
            && is_dealt_by_an_input(script, opening, game.seed);
        let mut clock = Self {
            is_started: false,
            last_uptime: None,
            this_turn: Duration::ZERO,
            longest_turn: if manifest.best == Best::Time { Duration::MAX } else { LONGEST_TURN },
            before_deal: awaits_deal.then_some(Duration::ZERO),
        };
        // In a timed game, studying the board counts. Any other game is timed from its first turn.
        if manifest.is_timed() {
            clock.start_turn(game, position);
        }
        clock
    }

    /// Adds the time since the last call to `game`, unless that time was a pause.
    pub fn advance(&mut self, game: &mut Game, uptime: Duration, is_paused: bool) {
        let passed = uptime.saturating_sub(self.last_uptime.replace(uptime).unwrap_or(uptime));
        if self.is_started && !is_paused {
            let counted = passed.min(self.longest_turn - self.this_turn);
            self.this_turn += counted;
            *self.before_deal.as_mut().unwrap_or(&mut game.played) += counted;
        }
    }

    /// Follows `game` to `position`, after a turn, an undo or a redo.
    pub fn follow(&mut self, game: &mut Game, position: &Position) {
        if self.before_deal.is_some() && game.is_random(position) {
            (self.before_deal, self.last_uptime) = (None, None);
        } else if game.is_decided(position) {
            game.played += self.before_deal.take().unwrap_or_default();
        }
        self.start_turn(game, position);
    }

    /// Starts timing the next turn, or stops the clock if the game's time is final.
    pub fn start_turn(&mut self, game: &Game, position: &Position) {
        self.is_started = position.pace.is_none() && !is_time_final(game, position);
        self.this_turn = Duration::ZERO;
    }

    /// Counts a tick that has been played from `position`.
    pub fn count_tick(game: &mut Game, position: &Position) {
        if let Some(pace) = position.pace.filter(|_| !is_time_final(game, position)) {
            game.played += pace.duration();
        }
    }

    /// Whether it has yet to be told the time from which it counts, as it has after a deal.
    pub fn awaits_time(&self) -> bool {
        self.last_uptime.is_none()
    }

    /// Whether the game's time goes up while it is not paused.
    pub fn runs(&self) -> bool {
        self.is_started && self.before_deal.is_none() && self.this_turn < self.longest_turn
    }
}

fn is_time_final(game: &Game, position: &Position) -> bool {
    position.over || (position.won && game.variant.manifest().best == Best::Time)
}

/// Whether `setup` has rolled no dice and left nothing to study, and there is an input that does roll them.
pub(crate) fn is_dealt_by_an_input(script: &Script, opening: &Position, seed: u64) -> bool {
    let manifest = script.variant().manifest();
    let cells = opening.board.tiles().iter();
    let mut tiles = cells.filter(|&&tile| !manifest.is_hole(tile) && !manifest.walls.contains(&tile));
    let first = tiles.next();
    if opening.dice != Dice(seed) || tiles.any(|tile| Some(tile) != first) {
        return false;
    }
    let clues = script.appearance(opening).clues;
    if Direction::STRAIGHT.into_iter().flat_map(|side| clues.on(side)).any(|line| !line.is_empty()) {
        return false;
    }
    let rolls_dice = script.with_budget(Purpose::Probe, || {
        for input in script.input_kinds().inputs(opening.board.size()) {
            let mut game = Draft::new(opening);
            if let Some(effect) = turn::act(script, &mut game, &input)? {
                turn::finish(script, &mut game, effect, Spawning::On)?;
                if game.position.dice != opening.dice {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    });
    // Dealing can take more instructions than a probe is allowed.
    rolls_dice.unwrap_or(true)
}
