//! What happens in a game without a key: the clock, the confetti, a reload and the bot's answers.

use std::time::{Duration, Instant};

use super::state::GameScreen;
use crate::bot::Suggestion;
use crate::engine::{Input, Spot};
use crate::play::{Command, Watcher};
use crate::tui::shared::Shared;
use crate::tui::widgets::Confetti;

/// A timed game's clock shows tenths until then. After that they would only distract.
const TENTHS_UNTIL: Duration = Duration::from_secs(60);

impl GameScreen {
    pub(super) fn has_clock(&self) -> bool {
        self.play.variant().manifest().best.is_puzzle()
    }

    /// Whether the clock shows tenths of a second.
    pub(super) fn shows_tenths(&self) -> bool {
        self.play.variant().manifest().is_timed() && self.play.time_played() < TENTHS_UNTIL
    }

    fn clock_step(&self) -> Duration {
        Duration::from_millis(if self.shows_tenths() { 100 } else { 1000 })
    }

    /// Returns whether the clock shows another time. Each second is stored, so that not even a kill turns it back.
    pub(super) fn tick_clock(&mut self) -> bool {
        let (time, step) = (self.play.time_played().as_millis() as u64, self.clock_step().as_millis() as u64);
        let time = Duration::from_millis(if self.has_clock() { time - time % step } else { 0 });
        let before = std::mem::replace(&mut self.time_shown, time);
        if before.as_secs() != time.as_secs() {
            self.play.keep_time();
        }
        before != time
    }

    pub(super) fn next_clock_step(&self) -> Option<Duration> {
        (self.has_clock() && self.play.clock_runs())
            .then(|| (self.time_shown + self.clock_step()).saturating_sub(self.play.time_played()))
    }

    /// Returns whether there is confetti to draw, or to clear away.
    pub(super) fn tick_confetti(&mut self, shared: &Shared) -> bool {
        if self.is_celebration_due && self.animator.next_tick().is_none() {
            self.is_celebration_due = false;
            let is_special = !self.verdict.records.is_empty() || self.verdict.levels_solved.is_some();
            self.confetti = shared.animation.map(|speed| Confetti::new(speed, is_special));
        }
        self.confetti.take_if(|confetti| confetti.is_over()).is_some() || self.confetti.is_some()
    }

    pub(super) fn next_confetti(&self) -> Option<Duration> {
        self.confetti.as_ref().map(Confetti::next_frame)
    }

    /// Reloads the mod if its files or the player's have been saved, and returns whether they have.
    pub(super) fn tick_watcher(&mut self, shared: &mut Shared) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        if self.watched_at.elapsed() < Watcher::INTERVAL {
            return false;
        }
        self.watched_at = Instant::now();
        if !watcher.changed() {
            return false;
        }
        shared.popup = None;
        if shared.attempt("Not reloaded: the old rules still run", self.play.reload()) == Some(true) {
            self.show_other_game(shared);
            shared.notice = Some("Reloaded".to_owned());
        }
        true
    }

    /// The time until the mod's files are looked at again.
    pub(super) fn next_look(&self) -> Option<Duration> {
        self.watcher.is_some().then(|| Watcher::INTERVAL.saturating_sub(self.watched_at.elapsed()))
    }

    /// Takes the bot's answer, and plays it when that is due. Returns whether it did either.
    pub(super) fn tick_assistant(&mut self, shared: &mut Shared) -> bool {
        let mut has_news = false;
        if let Some(answer) = self.assistant.take_answer(shared) {
            has_news = true;
            match answer {
                Ok(nothing) if nothing.hint.is_empty() => shared.notice = Some(nothing.excuse().to_owned()),
                Ok(Suggestion { hint, .. }) => {
                    self.play.note_hint();
                    if let Some(start) = hint.input.as_ref().and_then(start_of) {
                        self.hand.drop_drag();
                        self.point_at(start);
                    }
                }
                Err(error) => shared.show_error("The bot failed", &error),
            }
        }
        if let Some(input) = self.assistant.take_due_input() {
            has_news = true;
            self.play.note_bot_move();
            self.apply(&Command::Input(input), shared);
        }
        has_news
    }
}

/// Where the cursor has to be to begin `input`.
fn start_of(input: &Input) -> Option<Spot> {
    match *input {
        Input::Click(spot, _) => Some(spot),
        Input::Drag(cell, ..) | Input::Write { cell, .. } => Some(cell.into()),
        Input::Move(_) | Input::Action(_) => None,
    }
}
