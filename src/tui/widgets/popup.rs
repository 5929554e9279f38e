//! Help or an error, over whichever screen is shown.

use super::card::Card;
use crate::engine::Direction;
use crate::native::config::{Bindings, Control, Key};
use crate::tui::event::Event;
use crate::tui::keymap::KeySource::{Bound, Reserved};
use crate::tui::keymap::{KeyCommand, KeyEffect, KeyLabel, Keymap};
use crate::tui::mouse::Mouse;
use crate::tui::paint::Canvas;

const CLOSE: Key = Key::Esc;

/// Any input closes it, but for those that scroll it.
pub struct Popup {
    card: Card,
    is_error: bool,
    scroll: usize,
    /// How far it could be scrolled when it was last drawn.
    most_scroll: usize,
}

/// What an input does to a popup.
#[derive(Clone, Copy, PartialEq)]
pub enum Reaction {
    Stay,
    Close,
    /// The input is also for the screen below.
    CloseAndPass,
}

#[derive(Clone, PartialEq)]
enum PopupAction {
    Scroll(Direction),
    Close,
}

impl Popup {
    /// The key that closes it does nothing else.
    pub fn help(card: Card) -> Self {
        Self {
            card: card.labels([KeyLabel::new(CLOSE, "close")]),
            is_error: false,
            scroll: 0,
            most_scroll: 0,
        }
    }

    /// A player can play on through it.
    pub fn error(card: Card) -> Self {
        Self { is_error: true, ..Self::help(card) }
    }

    /// Whether it is the help, which pauses a game.
    pub fn is_help(&self) -> bool {
        !self.is_error
    }

    /// Draws it over the whole screen.
    pub fn draw(&mut self, canvas: &mut Canvas) {
        self.most_scroll = self.card.draw_over(canvas, self.scroll);
    }

    /// Gets every input before the screen does.
    pub fn handle(&mut self, event: &Event, bindings: &Bindings) -> Reaction {
        let mut commands = vec![
            KeyCommand::new("close").on([Reserved(CLOSE), Bound(Control::Click)], PopupAction::Close),
            KeyCommand::new("scroll").directions(Control::Move, PopupAction::Scroll),
        ];
        commands.extend(KeyCommand::global(false));
        let keymap = Keymap::new(commands, bindings, |_| false);
        let effect = match *event {
            Event::Paste(_) | Event::Focus(_) => return Reaction::Stay,
            Event::Mouse(Mouse::Wheel(direction)) => Some(&KeyEffect::Screen(PopupAction::Scroll(direction))),
            Event::Mouse(mouse) if mouse.click().is_some() => Some(&KeyEffect::Screen(PopupAction::Close)),
            _ => event.key().and_then(|key| keymap.effect(key)),
        };
        match effect {
            Some(&KeyEffect::Screen(PopupAction::Scroll(direction))) if self.most_scroll > 0 => {
                let rows = if direction == Direction::Up { -1 } else { 1 };
                self.scroll = self.scroll.saturating_add_signed(rows).min(self.most_scroll);
                Reaction::Stay
            }
            Some(KeyEffect::Screen(PopupAction::Close)) => Reaction::Close,
            Some(KeyEffect::Quit) => Reaction::CloseAndPass,
            _ if self.is_error => Reaction::CloseAndPass,
            _ => Reaction::Close,
        }
    }
}
