//! Cards that lie over the screen and take its input: the help, errors and questions.

use super::card::Card;
use crate::engine::Direction;
use crate::native::config::{Bindings, Control, Key};
use crate::tui::event::Event;
use crate::tui::keymap::KeySource::{Bound, Reserved};
use crate::tui::keymap::{KeyCommand, KeyEffect, KeyLabel, Keymap};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, Tone};

const CLOSE: Key = Key::Esc;
const QUESTION_WIDTH: u16 = 56;

/// The help or an error. Any input closes it, except for one that scrolls it.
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
    /// The popup closes, and the screen below gets the input too.
    CloseAndPass,
}

#[derive(Clone, PartialEq)]
enum PopupAction {
    Scroll(Direction),
    Close,
}

impl Popup {
    /// A popup that swallows the key that closes it.
    pub fn help(card: Card) -> Self {
        Self {
            card: card.labels([KeyLabel::new(CLOSE, "close")]),
            is_error: false,
            scroll: 0,
            most_scroll: 0,
        }
    }

    /// A popup that passes the key that closes it on to the screen, so that the player can just play on.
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

    /// Handles an input before the screen gets it.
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

/// A question that is answered with yes or no. While it is asked, the screen below gets no keys.
pub struct Question {
    pub title: String,
    pub text: String,
    /// The labels of the two answers, which say what each leads to.
    pub yes: &'static str,
    pub no: &'static str,
}

impl Question {
    /// The keys that answer it. Their action is `true` for yes.
    pub fn keymap<'a>(&self, bindings: &'a Bindings) -> Keymap<'a, bool> {
        let mut commands = vec![
            KeyCommand::new(self.yes)
                .on([Reserved(Key::Char('y')), Reserved(Key::Enter)], true)
                .footer(self.yes),
            KeyCommand::new(self.no)
                .on([Reserved(Key::Char('n')), Reserved(Key::Esc)], false)
                .footer(self.no),
        ];
        commands.extend(KeyCommand::global(false).map(|command| command.footer_only_if(false)));
        Keymap::new(commands, bindings, |_| false)
    }

    /// Draws it over the whole screen.
    pub fn draw(&self, canvas: &mut Canvas, bindings: &Bindings) {
        let card = Card::new(&self.title).at_most(QUESTION_WIDTH).text(Tone::Plain, &self.text);
        card.labels(self.keymap(bindings).footer()).draw_over(canvas, 0);
    }
}
