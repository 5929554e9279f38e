//! A question that is answered with yes or no.

use super::card::Card;
use crate::native::config::{Bindings, Key};
use crate::tui::keymap::KeySource::Reserved;
use crate::tui::keymap::{KeyCommand, Keymap};
use crate::tui::paint::{Canvas, Tone};

const WIDTH: u16 = 56;

/// While one is asked, the screen below gets no keys.
pub struct Question {
    pub title: String,
    pub text: String,
    /// What each answer leads to.
    pub yes: &'static str,
    pub no: &'static str,
}

impl Question {
    /// Its action is whether the answer is yes.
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
        let card = Card::new(&self.title).at_most(WIDTH).text(Tone::Plain, &self.text);
        card.labels(self.keymap(bindings).footer()).draw_over(canvas, 0);
    }
}
