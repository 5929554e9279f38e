//! A line of text being typed.

use crate::config::Key;
use crate::text::printable;
use crate::tui::terminal::Event;

const LONGEST: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Typed {
    More,
    Done,
    Cancelled,
    /// The input has nothing to do with text.
    Other,
}

pub fn type_into(text: &mut String, event: Event) -> Typed {
    match (event.character(), event.key()) {
        (Some(character), _) if text.len() < LONGEST => text.push_str(&printable(&character.to_string())),
        (Some(_), _) => {}
        (_, Some(Key::Backspace | Key::Ctrl('h'))) => drop(text.pop()),
        (_, Some(Key::Enter)) => return Typed::Done,
        (_, Some(Key::Esc)) => return Typed::Cancelled,
        _ => return Typed::Other,
    }
    Typed::More
}
