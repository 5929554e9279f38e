//! Changes to a line of text that is being typed.

use unicode_segmentation::UnicodeSegmentation;

use crate::native::config::Key;
use crate::text::printable;
use crate::tui::event::Event;

/// In bytes. What is typed beyond this is dropped.
const LONGEST: usize = 1000;

/// What an input would do to text.
pub enum Edit {
    Type(char),
    Paste(String),
    Backspace,
}

impl Edit {
    /// `None` if the input has nothing to do with text.
    pub fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Character(character) => Some(Self::Type(*character)),
            // A copied line often brings its line end along.
            Event::Paste(text) => Some(Self::Paste(text.trim_matches(['\r', '\n']).replace("\r\n", "\n"))),
            Event::Key(Key::Backspace | Key::Ctrl('h')) => Some(Self::Backspace),
            Event::Key(_) | Event::Mouse(_) | Event::Focus(_) => None,
        }
    }

    /// Changes `text`, which stays one printable line.
    pub fn apply(&self, text: &mut String) {
        match self {
            Self::Type(character) => append(text, &character.to_string()),
            Self::Paste(pasted) => append(text, pasted),
            Self::Backspace => text.truncate(text.grapheme_indices(true).next_back().map_or(0, |(at, _)| at)),
        }
    }
}

fn append(text: &mut String, more: &str) {
    for grapheme in printable(more).graphemes(true) {
        if text.len() + grapheme.len() > LONGEST {
            break;
        }
        text.push_str(grapheme);
    }
}
