//! The bot at the player's side: for one hint, or playing on and on.

use std::time::Duration;

use crate::engine::Input;
use crate::play::Play;
use crate::tui::adviser::Advice;
use crate::tui::screens::pace::Pace;
use crate::tui::shared::Shared;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Hint,
    Play,
}

#[derive(Default)]
pub struct Assistant {
    task: Option<Task>,
    /// What the bot would do in this position, once it knows.
    choice: Option<Input>,
    pub pace: Pace,
}

impl Assistant {
    pub fn task(&self) -> Option<Task> {
        self.task
    }

    pub fn hint(&self) -> Option<&Input> {
        self.choice.as_ref().filter(|_| self.task == Some(Task::Hint))
    }

    /// Starts thinking about the game as it stands.
    pub fn start(&mut self, task: Task, play: &Play, shared: &mut Shared) {
        (self.task, self.choice) = (Some(task), None);
        shared.adviser.ask((play.variant().clone(), play.position().clone()));
    }

    pub fn stop(&mut self) {
        (self.task, self.choice) = (None, None);
    }

    /// The bot's answer, if it has just come. With no input in it, the task is over.
    pub fn listen(&mut self, shared: &Shared) -> Option<Advice> {
        let answer = shared.adviser.answer().filter(|_| self.task.is_some())?;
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
