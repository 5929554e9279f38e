//! A game being played. `state` holds it, `commands` and `pointing` say what the keys and the mouse ask for,
//! `actions` does that, `ticks` does what needs no key, and `view` shows the result.

mod actions;
mod assistant;
mod commands;
mod dealing;
mod ending;
mod hand;
mod hint;
mod log;
mod pointing;
mod reach;
mod state;
mod ticks;
mod view;

use std::time::Duration;

pub use state::GameScreen;

use super::screen::{Flow, Screen};
use crate::tui::keymap::{KeyCommand, Keymap};
use crate::tui::mouse::Mouse;
use crate::tui::paint::Canvas;
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Question};
use commands::GameAction;

impl Screen for GameScreen {
    type Action = GameAction;
    const IS_FAR_FROM_TEXT: bool = true;

    fn commands(&self) -> Vec<KeyCommand<GameAction>> {
        commands::table(self)
    }

    fn action_for(&self, mouse: Mouse) -> Option<GameAction> {
        pointing::action_for(self, mouse)
    }

    fn perform(&mut self, action: GameAction, shared: &mut Shared) -> Flow {
        actions::perform(self, action, shared)
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<GameAction>, shared: &Shared) {
        view::draw(self, canvas, keymap, shared);
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        view::help(self, keys)
    }

    fn question(&self) -> Option<Question> {
        view::question(self)
    }

    fn answer(&mut self, is_yes: bool, shared: &mut Shared) -> Flow {
        actions::answer(self, is_yes, shared)
    }

    fn tick(&mut self, shared: &mut Shared) -> bool {
        // Each of them has to run, whatever the others return.
        [
            self.tick_clock(),
            self.tick_watcher(shared),
            self.tick_assistant(shared),
            self.animator.tick(&mut self.board, self.play.script()),
            self.tick_confetti(shared),
        ]
        .contains(&true)
    }

    fn next_tick(&self) -> Option<Duration> {
        let waits = [
            self.next_clock_step(),
            self.next_look(),
            self.assistant.next_turn(),
            self.board.next_tick(),
            self.animator.next_tick(),
            self.next_confetti(),
        ];
        waits.into_iter().flatten().min()
    }
}
