//! The computer's side of a game for two. Like a hint, each of its inputs is a request to the bot.

use std::time::Duration;

use crate::bot::Task;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Input;
use crate::play::Game;

/// The least time between a turn and the answer to it, so that the player can follow each.
const PAUSE: Duration = Duration::from_millis(400);
const MAX_ANSWERS: usize = 1_000;

/// How far the computer has got with its turn.
#[derive(Default)]
pub(super) struct Computer {
    stage: Stage,
    /// The uptime before which it does not play.
    earliest: Duration,
    /// What it has played since the player's last command.
    pub answered: Vec<Input>,
}

#[derive(Default, PartialEq)]
enum Stage {
    /// It is not the computer's turn, or the computer has failed.
    #[default]
    Idle,
    Wanted,
    Requested,
    Chosen(Input),
}

impl Computer {
    /// Begins its turn, unless that is under way.
    pub fn start(&mut self, now: Duration) {
        if self.stage == Stage::Idle {
            (self.stage, self.earliest) = (Stage::Wanted, now + PAUSE);
        }
    }

    pub fn stop(&mut self) {
        self.stage = Stage::Idle;
    }

    pub fn is_thinking(&self) -> bool {
        matches!(self.stage, Stage::Wanted | Stage::Requested)
    }

    /// What to ask the bot about `game`, unless that has been handed out already.
    pub fn take_request(&mut self, game: &Game) -> Option<Task> {
        if self.stage != Stage::Wanted {
            return None;
        }
        self.stage = Stage::Requested;
        Some(Task::Answer { level: game.variant.versus.opponent, seed: game.seed })
    }

    /// Takes what the bot has chosen.
    pub fn receive(&mut self, chosen: Result<Option<Input>>) -> Result<()> {
        self.stop();
        if self.answered.len() >= MAX_ANSWERS {
            return Err(Diagnostic::new("the computer has had 1,000 turns in a row").help(
                "`player` has to name the other side when a turn ends, or `result` has to end the game",
            ));
        }
        self.stage = Stage::Chosen(chosen?.ok_or_else(no_turn)?);
        Ok(())
    }

    /// The uptime at which it plays the input that it has chosen.
    pub fn due(&self) -> Option<Duration> {
        matches!(self.stage, Stage::Chosen(_)).then_some(self.earliest)
    }

    /// The input that it has chosen, if it has.
    pub fn take_input(&mut self) -> Option<Input> {
        let Stage::Chosen(input) = &self.stage else { return None };
        let input = input.clone();
        self.stop();
        Some(input)
    }
}

/// The error for a computer that is to move and cannot.
pub(super) fn no_turn() -> Diagnostic {
    Diagnostic::new("the computer has found no input that is a turn")
        .help("list the possible inputs in the hook `inputs`, with an action to pass if a player can be left without any")
}
