//! What the player does, whichever terminal reports it.

use super::mouse::Mouse;
use crate::native::config::Key;

/// One thing that the player has done.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A typed character: text where text is typed, and elsewhere a key.
    Character(char),
    /// Any other key, or a click on a key's label. It is never text.
    Key(Key),
    /// Pasted text, as it came. It is never keys.
    Paste(String),
    Mouse(Mouse),
    /// The window has gained (`true`) or lost the focus.
    Focus(bool),
}

impl Event {
    /// The key that was pressed. A capital letter counts as its small one.
    pub fn key(&self) -> Option<Key> {
        match *self {
            Self::Key(key) => Some(key),
            Self::Character(character) => Some(Key::of(character)),
            Self::Paste(_) | Self::Mouse(_) | Self::Focus(_) => None,
        }
    }
}
