//! The second job of the arrows, for terminals that send Shift and an arrow as a plain arrow.

use crate::engine::Direction;
use crate::native::config::Control;
use crate::tui::board::BoardView;
use crate::tui::keymap::{KeyCommand, Need};

/// What the `Cursor` keys do on a screen whose `Move` keys are taken: move the cursor, or scroll.
pub struct SecondJob<A> {
    /// For the help, and for the footer.
    pub help: &'static str,
    pub word: &'static str,
    /// How much the footer needs the key that switches to it.
    pub need: Need,
    pub action: fn(Direction) -> A,
    /// The action that gives the `Move` keys this job, or takes it from them.
    pub switch: A,
}

impl<A> SecondJob<A> {
    /// All commands for the arrows. `usual` are those of their first job, which the footer calls `first_word`.
    pub fn commands(
        self,
        is_switched: bool,
        mut usual: Vec<KeyCommand<A>>,
        first_word: &str,
    ) -> Vec<KeyCommand<A>> {
        let shifted = KeyCommand::new(self.help).directions(Control::Cursor, self.action);
        if is_switched {
            let back = KeyCommand::new(format!("switch those keys back, to {first_word}"));
            vec![
                KeyCommand::new(self.help).directions(Control::Move, self.action).footer_above_all(self.word),
                back.bound(Control::CursorMode, self.switch).footer_above_all(first_word),
                shifted,
            ]
        } else {
            let switch = KeyCommand::new("do that without Shift, until pressed again");
            usual.extend([
                shifted,
                switch.bound(Control::CursorMode, self.switch).footer_of(self.need, self.word),
            ]);
            usual
        }
    }
}

/// The way that the wheel scrolls `board`: sideways if only its columns overflow.
pub fn along_overflow(board: &BoardView, wheel: Direction) -> Direction {
    match (board.overflow(), wheel) {
        ((true, false), Direction::Up) => Direction::Left,
        ((true, false), Direction::Down) => Direction::Right,
        _ => wheel,
    }
}
