//! Help or an error, over whichever screen is shown.

use super::{Card, Offer};
use crate::config::{Control, Key};
use crate::engine::Direction;
use crate::tui::paint::Canvas;
use crate::tui::terminal::Event;

pub struct Popup {
    card: Card,
    is_error: bool,
    scroll: usize,
    most_scroll: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reaction {
    Stay,
    Close,
    /// The input is also for the screen below.
    CloseAndPass,
}

impl Popup {
    pub fn help(card: Card) -> Self {
        Self {
            card: card.offering([Offer::new(Key::Esc, "close")]),
            is_error: false,
            scroll: 0,
            most_scroll: 0,
        }
    }

    /// A player can play on through it.
    pub fn error(card: Card) -> Self {
        Self { is_error: true, ..Self::help(card) }
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        self.most_scroll = self.card.draw_over(canvas, self.scroll);
    }

    pub fn handle(&mut self, event: Event, control: Option<Control>) -> Reaction {
        match (event, control) {
            (Event::Wheel(direction), _) | (_, Some(Control::Move(direction))) if self.most_scroll > 0 => {
                let rows = if direction == Direction::Up { -1 } else { 1 };
                self.scroll = self.scroll.saturating_add_signed(rows).min(self.most_scroll);
                Reaction::Stay
            }
            (Event::Key(Key::Esc) | Event::Click(..), _) | (_, Some(Control::Click)) => Reaction::Close,
            (_, Some(Control::Quit)) => Reaction::CloseAndPass,
            _ if self.is_error => Reaction::CloseAndPass,
            _ => Reaction::Close,
        }
    }
}
