//! The bot at the player's side: for one hint, or playing on and on.

use std::time::Duration;

use crate::bot::Bot;
use crate::engine::{Input, Position};
use crate::error::Result;
use crate::mods::Variant;
use crate::play::Play;
use crate::tui::screens::pace::Pace;
use crate::tui::shared::Shared;
use crate::tui::worker::Worker;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Hint,
    Play,
}

/// No input means that the bot finds nothing to play.
type Answer = Result<Option<Input>>;

/// It serves one variant.
#[derive(Default)]
pub struct Assistant {
    worker: Option<Worker<(Variant, Position), Answer>>,
    task: Option<Task>,
    /// What the bot would do in this position, once it knows.
    choice: Option<Input>,
    pub pace: Pace,
}

fn choose(bot: &mut Option<Bot>, (variant, position): (Variant, Position)) -> Answer {
    match bot {
        Some(bot) => bot.choose(&position),
        None => bot.insert(Bot::new(&variant)?).choose(&position),
    }
}

impl Assistant {
    pub fn task(&self) -> Option<Task> {
        self.task
    }

    pub fn hint(&self) -> Option<&Input> {
        self.choice.as_ref().filter(|_| self.task == Some(Task::Hint))
    }

    /// Starts thinking about the game as it stands.
    pub fn start(&mut self, task: Task, play: &Play, shared: &Shared) {
        (self.task, self.choice) = (Some(task), None);
        let worker = self.worker.get_or_insert_with(|| Worker::new(&shared.messages, choose));
        worker.ask((play.variant().clone(), play.position().clone()));
    }

    pub fn stop(&mut self) {
        (self.task, self.choice) = (None, None);
        self.worker.iter_mut().for_each(Worker::cancel);
    }

    /// The bot's answer, if it has just come. With no input in it, the task is over.
    pub fn listen(&mut self) -> Option<Answer> {
        let answer = self.worker.as_ref()?.answer()?;
        self.choice = answer.clone().ok().flatten();
        self.task = self.task.filter(|_| self.choice.is_some());
        Some(answer)
    }

    /// How long it is until the bot plays what it has chosen.
    pub fn next_turn(&self) -> Option<Duration> {
        (self.task == Some(Task::Play) && self.choice.is_some()).then(|| self.pace.wait())
    }

    pub fn take_due_input(&mut self) -> Option<Input> {
        self.next_turn().filter(Duration::is_zero)?;
        self.pace.note_turn();
        self.choice.take()
    }
}
