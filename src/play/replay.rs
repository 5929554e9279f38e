//! Goes back and forth through a recorded game, to watch it.

use std::rc::Rc;

use super::{Game, GameId, Report, Store};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Spawning};
use crate::engine::{Motion, Turn};
use crate::script::{Mode, Script};

/// A game that is being watched.
pub struct Replay {
    script: Rc<Script>,
    game: Game,
    step: usize,
    turn: Turn,
}

impl Replay {
    /// Starts at the opening.
    pub fn new(game: Game) -> Result<Self> {
        Ok(Self { script: Script::load(&game.variant, Mode::Play)?, step: 0, turn: game.turns.get(0)?, game })
    }

    /// Starts at the opening of a saved game.
    pub fn saved(id: GameId, store: &dyn Store) -> Result<Self> {
        Self::new(store.load(id)?)
    }

    /// The rules that the game was played under.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// Where the replay stands.
    pub fn step(&self) -> usize {
        self.step
    }

    /// Where the game stands.
    pub fn last_step(&self) -> usize {
        self.game.step
    }

    /// The turn that led to where the replay stands.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// Goes to a step, or the last. One step forward is played again, to have its motion to show.
    pub fn seek(&mut self, step: usize) -> Result<Report> {
        let step = step.min(self.last_step());
        let (before, turn) = (&self.turn.position, self.game.turns.get(step)?);
        let report = if step == self.step + 1 && turn.input.is_some() {
            Report::turn(before, &turn, self.motion_of(&turn))
        } else {
            Report::jump(before, &turn.position)
        };
        (self.step, self.turn) = (step, turn);
        Ok(report)
    }

    /// Empty unless the rules lead from where the replay stands to just this turn.
    fn motion_of(&self, next: &Turn) -> Motion {
        let Some(input) = &next.input else { return Motion::default() };
        match turn::play(&*self.script, &self.turn.position, input, Spawning::On) {
            Ok((Some(again), motion)) if again == *next => motion,
            _ => Motion::default(),
        }
    }

    /// The game that is being watched.
    pub fn game(&self) -> &Game {
        &self.game
    }
}
