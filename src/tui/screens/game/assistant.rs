//! The bot at the player's side: for one hint, or playing on and on.

use std::time::Duration;

use crate::bot::Suggestion;
use crate::bot::review::Grades;
use crate::diagnostic::Result;
use crate::engine::Input;
use crate::play::Play;
use crate::script::Hint;
use crate::session::Pace;
use crate::tui::adviser::{Advice, Task};
use crate::tui::board::Animator;
use crate::tui::shared::Shared;
use crate::tui::worker::Pending;

/// Stopping or dropping it stops the bot's thinking.
#[derive(Default)]
pub struct Assistant {
    task: Option<Task>,
    thinking: Option<Pending<Advice>>,
    /// What the bot would do in this position, once it knows.
    chosen: Option<Suggestion>,
    pub pace: Pace,
}

impl Assistant {
    /// Whether the bot is playing on and on.
    pub fn is_playing(&self) -> bool {
        self.task == Some(Task::Play)
    }

    /// Whether a hint has been asked for and has not come yet.
    pub fn is_finding_hint(&self) -> bool {
        self.task == Some(Task::Hint) && self.chosen.is_none()
    }

    /// The hint for this position, once it has come.
    pub fn hint(&self) -> Option<&Hint> {
        if self.task == Some(Task::Hint) { Some(&self.chosen.as_ref()?.hint) } else { None }
    }

    /// What it thinks of each direction, if it has compared them.
    pub fn grades(&self) -> Grades {
        self.chosen.as_ref().map(|chosen| chosen.grades.clone()).unwrap_or_default()
    }

    /// Starts thinking about the game as it stands.
    pub fn start(&mut self, task: Task, play: &Play, shared: &Shared) {
        self.stop();
        self.task = Some(task);
        let request = (task, play.game().clone(), shared.cache());
        self.thinking = Some(shared.adviser.ask(request));
    }

    /// Ends either task.
    pub fn stop(&mut self) {
        (self.task, self.thinking, self.chosen) = (None, None, None);
    }

    /// Ends the bot's play, but leaves a hint.
    pub fn stop_playing(&mut self) {
        if self.is_playing() {
            self.stop();
        }
    }

    /// The bot's answer, if it has just come. If it is of no use, the task is over.
    pub fn take_answer(&mut self, shared: &mut Shared) -> Option<Result<Suggestion>> {
        let answer = self.thinking.as_ref()?.answer()?.map(|(suggestion, notice)| {
            shared.tell_of_ignored_net(notice);
            suggestion
        });
        match &answer {
            Ok(suggestion) if !suggestion.hint.is_empty() => {
                // The bot cannot play a sentence, so it stops and shows it.
                if suggestion.hint.input.is_none() {
                    self.task = Some(Task::Hint);
                }
                (self.thinking, self.chosen) = (None, Some(suggestion.clone()));
            }
            Ok(_) | Err(_) => self.stop(),
        }
        Some(answer)
    }

    /// How long it is until the bot plays what it has chosen.
    pub fn next_turn(&self) -> Option<Duration> {
        (self.is_playing() && self.chosen.is_some()).then(|| self.pace.due().saturating_sub(Animator::now()))
    }

    /// What the bot plays now, if its time has come.
    pub fn take_due_input(&mut self) -> Option<Input> {
        if self.next_turn() != Some(Duration::ZERO) {
            return None;
        }
        self.pace.note_turn(Animator::now());
        self.chosen.take()?.hint.input
    }
}
