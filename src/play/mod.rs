//! One game being played. Both front ends, and test cases, drive it through [`Play::apply`].

mod clock;
mod command;
mod daily;
pub mod export;
mod game;
mod launch;
mod levels;
mod names;
mod namesakes;
mod records;
mod reload;
mod renumbering;
mod repeats;
mod replay;
mod review;
mod saved;
mod saving;
mod start;
mod store;
mod summary;
#[cfg(test)]
pub mod tests;
mod turns;
mod verify;
mod watcher;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub use clock::{Clock, StoppedClock};
pub use command::{Command, Report};
pub use daily::{Daily, daily_seed, today};
pub use game::{Game, Start};
pub use launch::{Passed, Request};
pub use levels::{Level, has_levels};
pub use names::Names;
pub use records::{Records, Results, trimmed_average};
pub use renumbering::Placements;
pub use repeats::forget;
pub use replay::Replay;
pub use review::Reviewable;
pub use saved::SavedGames;
pub use start::{Deal, fresh_seed};
pub use store::{Claim, Store};
pub use summary::{Fit, GameId, Summary};
pub use turns::{Checksum, PackedTurn, Turns};
pub use verify::verify;
pub use watcher::Watcher;

use crate::bot::{Bot, Nets, NoNets, Suggestion, Task};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Spawning};
use crate::engine::{Input, Position};
use crate::mods::{Best, Mod, Variant};
use crate::script::Script;
use clock::Stopwatch;
use saving::Saving;
use start::Series;

/// Less thinking time than the clock can show is not worth a write.
const LEAST_TIME_KEPT: Duration = Duration::from_millis(100);

/// A longer look at a board that can be dealt again is stored, even without a turn.
const GLANCE: Duration = Duration::from_secs(1);

/// A game, with its rules running. It is handed a [`Store`] and a [`Clock`], and reaches neither by itself.
pub struct Play {
    script: Rc<Script>,
    game: Game,
    /// Where `game` stands, unpacked.
    position: Position,
    saving: Saving,
    clock: Rc<dyn Clock>,
    stopwatch: Stopwatch,
    /// Whether the game is timed and has yet to be dealt. The stopwatch then counts only if it ends undealt.
    awaits_deal: bool,
    spawning: Spawning,
    /// The seeds of the next games, if the player chose the first.
    series: Option<Series>,
    /// The mod as it is now, while a game is finished under its own older rules.
    current_rules: Option<Variant>,
    bot: Option<Bot>,
    /// Where hints look for a trained net, if they do.
    nets: std::sync::Arc<dyn Nets>,
    net_notice: Option<String>,
}

impl Drop for Play {
    fn drop(&mut self) {
        self.keep_time();
        self.saving.close(&self.game, &self.position, self.clock.now());
    }
}

impl Play {
    fn assemble(script: Rc<Script>, mut game: Game, saving: Saving, clock: Rc<dyn Clock>) -> Result<Self> {
        game.merges = script.merges();
        let (position, is_timed) = (game.position()?, game.variant.manifest().is_timed());
        let mut play = Self {
            awaits_deal: is_timed
                && game.played.is_zero()
                && !game.is_random(&position)
                && clock::is_dealt_in_play(&script, &game.turns.get(0)?.position, game.seed),
            position,
            // A race against the clock has no breaks.
            stopwatch: Stopwatch::new(game.variant.manifest().best != Best::Time),
            spawning: Spawning::On,
            series: None,
            current_rules: None,
            bot: None,
            nets: std::sync::Arc::new(NoNets),
            net_notice: None,
            script,
            game,
            saving,
            clock,
        };
        // Against the clock, studying the board counts. Any other game is timed from its first turn.
        if is_timed {
            play.wind_clock();
        }
        Ok(play)
    }

    /// Carries out a command. If that fails, the game is as it was.
    pub fn apply(&mut self, command: &Command) -> Result<Report> {
        let before = self.position.clone();
        let mut suggestion = Suggestion::default();
        match command {
            Command::Input(input) => return self.take_turn(input),
            Command::Undo if self.can_undo() => self.go_to(self.game.step - 1)?,
            Command::Redo if self.can_redo() => self.go_to(self.game.step + 1)?,
            Command::Undo | Command::Redo | Command::Look => {}
            Command::Hint => suggestion = self.hint()?,
            Command::New => self.start_over(self.current_rules.clone().as_ref(), Deal::Next)?,
            Command::Restart => self.start_over(self.current_rules.clone().as_ref(), Deal::Same)?,
            Command::Board(board) => {
                self.start_over(self.current_rules.clone().as_ref(), Deal::Board(board.clone()))?
            }
        }
        Ok(Report { suggestion, ..Report::jump(&before, &self.position) })
    }

    fn take_turn(&mut self, input: &Input) -> Result<Report> {
        let (turn, motion) = turn::play(&*self.script, &self.position, input, self.spawning)?;
        let Some(turn) = turn else {
            return Ok(Report { motion, ..Report::jump(&self.position, &self.position) });
        };
        let report = Report::turn(&self.position, &turn, motion);
        self.game.add_turn(&turn, &self.position.state);
        if turn.position.over || (turn.position.won && !self.position.won) {
            self.note_tries_beside();
        }
        self.saving.turns_changed_from(self.game.step);
        self.stand_at(turn.position);
        Ok(report)
    }

    fn go_to(&mut self, step: usize) -> Result<()> {
        let position = self.game.turns.get(step)?.position;
        self.game.keep_result(&self.position);
        if let Some(store) = self.saving.store().filter(|_| self.game.is_decided(&self.position)) {
            self.note_other_tries(&store.games().unwrap_or_default());
        }
        self.game.assisted |= !self.variant().manifest().free_undo;
        self.game.step = step;
        self.stand_at(position);
        Ok(())
    }

    fn stand_at(&mut self, position: Position) {
        let is_deal = self.awaits_deal && self.game.is_random(&position);
        self.awaits_deal &= !is_deal && !self.game.is_decided(&position);
        (self.position, self.game.is_given_up) = (position, false);
        if !self.awaits_deal {
            if !is_deal {
                self.game.played += self.stopwatch.take(&*self.clock);
            }
            self.wind_clock();
        }
        self.save();
    }

    /// Starts the clock afresh, or stops it if there is nothing more to time.
    fn wind_clock(&mut self) {
        let is_timed_win = self.position.won && self.variant().manifest().best == Best::Time;
        self.stopwatch.reset(&*self.clock, !self.position.over && !is_timed_win);
    }

    fn save(&mut self) {
        self.saving.save(&self.game, &self.position, self.clock.now());
    }

    /// Stores the time that has been spent thinking since the last turn.
    pub fn keep_time(&mut self) {
        let can_be_dealt_again = self.game.daily.is_some() || self.series.is_some();
        if can_be_dealt_again && self.time_played() >= GLANCE {
            self.store_without_turn();
        }
        let is_being_saved = self.saving.is_begun() && self.save_failure().is_none();
        if is_being_saved && self.time_played() >= self.game.played + LEAST_TIME_KEPT {
            self.game.played += self.stopwatch.take(&*self.clock);
            self.save();
        }
    }

    /// Has the next save store the game, even if no turn has been played.
    fn store_without_turn(&mut self) {
        self.saving.turns_changed_from(self.game.turns.len());
    }

    /// Notes that the player is starting again, so that this game is not offered as one to go on with.
    pub fn give_up(&mut self) {
        if !self.position.over && self.game.daily.is_none() {
            self.game.is_given_up = true;
            self.save();
        }
    }

    fn hint(&mut self) -> Result<Suggestion> {
        if !self.script.offers_hints() || self.position.over {
            return Ok(Suggestion::default());
        }
        let mut bot = match self.bot.take() {
            Some(bot) => bot,
            None => Bot::with_nets(&self.game.variant, &*self.nets)?,
        };
        let suggestion = bot.advise(Task::Hint, &self.game.so_far())?;
        self.net_notice = suggestion.net_notice.clone().or(self.net_notice.take());
        self.bot = Some(bot);
        if !suggestion.hint.is_empty() {
            self.note_hint();
        }
        Ok(suggestion)
    }

    /// Has hints use a trained net where `nets` has one, in this game and in those that follow it.
    pub fn consult(&mut self, nets: impl Nets + 'static) {
        self.nets = std::sync::Arc::new(nets);
    }

    /// Why hints have ignored a trained net in this game, if they have.
    pub fn net_notice(&self) -> Option<&str> {
        self.net_notice.as_deref()
    }

    /// For a hint that a front end has got from the bot by itself.
    pub fn note_hint(&mut self) {
        self.mark_assisted();
        // A game that goes on from a replay has no turn of its own yet, but the hint tells of the other game's deal.
        if self.game.has_begun() && !self.saving.is_begun() {
            self.store_without_turn();
            self.save();
        }
    }

    /// For when the bot is about to play in the player's place.
    pub fn note_bot_move(&mut self) {
        self.mark_assisted();
        self.game.is_bot_played |= !self.position.won;
    }

    /// For any help.
    pub fn mark_assisted(&mut self) {
        if !self.game.assisted {
            self.game.keep_result(&self.position);
            self.game.assisted = true;
            // Neither a first try nor another game of this deal must go on as if there had been no help.
            if self.game.daily.is_some() || self.game.is_repeat(&self.position) {
                self.store_without_turn();
            }
            self.save();
        }
    }

    /// Whether a hint or the bot would now cost the game its chance of a record.
    pub fn has_record_at_stake(&self) -> bool {
        self.game.has_record_at_stake(&self.position)
    }

    /// The rules that are running.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The mod, size and options that are being played.
    pub fn variant(&self) -> &Variant {
        &self.game.variant
    }

    /// The mod as it was last read. A saved game may be under older rules, but no new one is.
    pub fn latest_mod(&self) -> &Arc<Mod> {
        &self.current_rules.as_ref().unwrap_or(&self.game.variant).module
    }

    /// All that is kept of the game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Where the game stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether the game is won, and was not before its last turn.
    pub fn has_just_won(&self) -> bool {
        if !self.position.won {
            return false;
        }
        let before = self.game.step.checked_sub(1).and_then(|step| self.game.turns.get(step).ok());
        before.is_none_or(|turn| !turn.position.won)
    }

    /// Whether there is a turn to take back.
    pub fn can_undo(&self) -> bool {
        self.game.step > 0
    }

    /// Whether a turn has been taken back, and no other played since.
    pub fn can_redo(&self) -> bool {
        self.game.step + 1 < self.game.turns.len()
    }

    /// The game's number in the history, once it has been saved.
    pub fn id(&self) -> Option<GameId> {
        self.saving.id()
    }

    /// Why the game is not being saved, if it should be and is not.
    pub fn save_failure(&self) -> Option<&Diagnostic> {
        self.saving.failure()
    }

    /// What to tell the player if the game has been resumed without its last turns.
    pub fn lost_turns(&self) -> Option<Diagnostic> {
        self.id().filter(|_| self.saving.has_lost_turns()).map(saved::lost_turns)
    }

    /// The best results for this variant, counting this game once it has begun.
    pub fn records(&self) -> Records {
        self.saving.records(&self.game, &self.position, self.clock.now())
    }

    /// The same without this game.
    pub fn records_to_beat(&self) -> Records {
        self.saving.other_records(&self.game)
    }

    /// The game as the history has it, or will.
    pub fn summary(&self) -> Summary {
        self.saving.summary(&self.game, &self.position, self.clock.now())
    }

    /// The time since the clock started, for as long as the game has been open.
    pub fn time_played(&self) -> Duration {
        self.game.played
            + if self.awaits_deal { Duration::ZERO } else { self.stopwatch.untaken(&*self.clock) }
    }

    /// Whether [`time_played`](Self::time_played) is going up.
    pub fn clock_runs(&self) -> bool {
        !self.awaits_deal && self.stopwatch.runs(&*self.clock)
    }
}
