//! One game being played. Both front ends, and test cases, drive it through [`Play::apply`].

mod clock;
mod command;
pub mod export;
mod game;
mod launch;
mod recording;
mod records;
mod reload;
mod replay;
mod saved;
mod saving;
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
pub use game::{Game, Start};
pub use launch::{Passed, Request};
pub use recording::{Heading, Recording};
pub use records::Records;
pub use replay::Replay;
pub use saved::SavedGames;
pub use store::{Claim, Store};
pub use summary::{GameId, Summary};
pub use turns::{Checksum, PackedTurn, Turns, Unpacker};
pub use verify::verify;
pub use watcher::Watcher;

use crate::bot::Bot;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Board, Input, Position};
use crate::mods::{Mod, Variant};
use crate::script::{Hint, Mode, Script};
use clock::Stopwatch;
use saving::Saving;

/// A game, with its rules running. It is handed a [`Store`] and a [`Clock`], and reaches neither by itself.
pub struct Play {
    script: Rc<Script>,
    game: Game,
    /// Where `game` stands, unpacked.
    position: Position,
    saving: Saving,
    clock: Rc<dyn Clock>,
    stopwatch: Stopwatch,
    spawning: Spawning,
    /// The seed of the next game, if the player chose the first.
    next_seed: Option<u64>,
    /// The mod as it is now, while a game is finished under its own older rules.
    current_rules: Option<Variant>,
    bot: Option<Bot>,
}

/// Short enough to type in again.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

impl Play {
    fn assemble(script: Rc<Script>, game: Game, saving: Saving, clock: Rc<dyn Clock>) -> Result<Self> {
        Ok(Self {
            position: game.position()?,
            stopwatch: Stopwatch::default(),
            spawning: Spawning::On,
            next_seed: None,
            current_rules: None,
            bot: None,
            script,
            game,
            saving,
            clock,
        })
    }

    /// A game that is not saved, from exactly this opening.
    pub fn scratch(script: Rc<Script>, opening: &Opening, spawning: Spawning) -> Result<Self> {
        let mut play = Self::begin(script, opening, None, Rc::new(StoppedClock))?;
        (play.spawning, play.next_seed) = (spawning, Some(opening.seed.wrapping_add(1)));
        Ok(play)
    }

    /// A new game, which is saved from its first turn if there is a store.
    pub fn start(
        variant: &Variant,
        seed: Option<u64>,
        board: Option<Board>,
        store: Option<Rc<dyn Store>>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let script = Script::load(variant, Mode::Play)?;
        Self::seeded(script.clone(), seed, board, store, clock).map_err(|error| script.with_log(error))
    }

    fn seeded(
        script: Rc<Script>,
        seed: Option<u64>,
        board: Option<Board>,
        store: Option<Rc<dyn Store>>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let opening = Opening { seed: seed.unwrap_or_else(fresh_seed), board, ..Opening::default() };
        let mut play = Self::begin(script, &opening, store, clock)?;
        play.next_seed = seed.map(|seed| seed.wrapping_add(1));
        Ok(play)
    }

    fn begin(
        script: Rc<Script>,
        opening: &Opening,
        store: Option<Rc<dyn Store>>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let start = if opening.board.is_some() { Start::Board } else { Start::Setup };
        let game = Game::new(
            script.variant().clone(),
            opening.seed,
            start,
            &turn::begin(&*script, opening)?,
            clock.now(),
        );
        Self::assemble(script, game, Saving::new(store), clock)
    }

    /// Carries out a command. If that fails, the game is as it was.
    pub fn apply(&mut self, command: &Command) -> Result<Report> {
        let before = self.position.clone();
        let mut hint = Hint::default();
        match command {
            Command::Input(input) => return self.take_turn(input),
            Command::Undo if self.can_undo() => self.go_to(self.game.step - 1)?,
            Command::Redo if self.can_redo() => self.go_to(self.game.step + 1)?,
            Command::Undo | Command::Redo | Command::Look => {}
            Command::Hint => hint = self.hint()?,
            Command::New => self.start_over(self.current_rules.clone(), None)?,
            Command::Board(board) => self.start_over(self.current_rules.clone(), Some(board.clone()))?,
        }
        Ok(Report { hint, ..Report::jump(&before, &self.position) })
    }

    fn take_turn(&mut self, input: &Input) -> Result<Report> {
        let (turn, motion) = turn::play(&*self.script, &self.position, input, self.spawning)?;
        let Some(turn) = turn else {
            return Ok(Report { motion, ..Report::jump(&self.position, &self.position) });
        };
        let report = Report::turn(&self.position, &turn, motion);
        self.game.add_turn(&turn, &self.position.state);
        self.saving.turns_changed_from(self.game.step);
        self.stand_at(turn.position);
        Ok(report)
    }

    fn go_to(&mut self, step: usize) -> Result<()> {
        let position = self.game.turns.get(step)?.position;
        self.game.assist(&self.position);
        self.game.step = step;
        self.stand_at(position);
        Ok(())
    }

    fn stand_at(&mut self, position: Position) {
        self.game.played += self.stopwatch.lap(&*self.clock, !position.over);
        self.saving.save(&self.game, &position, self.clock.now());
        self.position = position;
    }

    fn hint(&mut self) -> Result<Hint> {
        if !self.script.offers_hints() || self.position.over {
            return Ok(Hint::default());
        }
        let mut bot = match self.bot.take() {
            Some(bot) => bot,
            None => Bot::new(&self.game.variant)?,
        };
        let hint = bot.hint(&self.position)?;
        self.bot = Some(bot);
        if !hint.is_empty() {
            self.mark_assisted();
        }
        Ok(hint)
    }

    /// For help that a front end gets from the bot by itself.
    pub fn mark_assisted(&mut self) {
        if !self.game.assisted {
            self.game.assist(&self.position);
            self.saving.save(&self.game, &self.position, self.clock.now());
        }
    }

    /// Goes on to a new game of another size, other options or another mod.
    pub fn switch_to(&mut self, variant: &Variant) -> Result<()> {
        self.start_over(Some(variant.clone()), None)
    }

    fn start_over(&mut self, variant: Option<Variant>, board: Option<Board>) -> Result<()> {
        let (store, clock) = (self.saving.store(), self.clock.clone());
        let mut next = match variant {
            Some(variant) => Self::start(&variant, self.next_seed, board, store, clock)?,
            None => Self::seeded(self.script.clone(), self.next_seed, board, store, clock)?,
        };
        next.spawning = self.spawning;
        *self = next;
        Ok(())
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

    /// The best results for this variant, counting this game once it has begun.
    pub fn records(&self) -> Records {
        self.saving.records(&self.game, &self.position, self.clock.now())
    }

    /// The time between turns so far, in which a long pause counts as a short one.
    pub fn time_played(&self) -> Duration {
        self.game.played + self.stopwatch.elapsed(&*self.clock)
    }

    /// Whether [`time_played`](Self::time_played) is going up.
    pub fn clock_runs(&self) -> bool {
        self.stopwatch.runs(&*self.clock)
    }
}
