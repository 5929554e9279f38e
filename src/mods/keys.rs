//! The keys that a mod takes for its actions, its symbols and its pencil.

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Shape;
use crate::text::printable;

/// The characters that the full screen uses, in either case. The list can never grow, since that
/// would break mods: any later command gets a key that is not a character.
pub const HOST_KEYS: &str = "wasdhjklurnqiptf? ";
/// Those that it also uses on a hex board: up-right, then down-left.
pub const HEX_KEYS: [char; 2] = ['e', 'z'];

/// Hands out each key once.
pub(super) struct Keys {
    /// In lower case, each with who has it.
    taken: Vec<(char, String)>,
}

impl Keys {
    pub fn new(shape: Shape) -> Self {
        let host = HOST_KEYS.chars().map(|key| (key, "tilemod".to_owned()));
        let hex =
            HEX_KEYS.into_iter().filter(|_| shape == Shape::Hex).map(|key| (key, "a hex board".to_owned()));
        Self { taken: host.chain(hex).collect() }
    }

    /// The key in lower case, if it is free for `owner`.
    pub fn take(&mut self, written: &str, owner: &str) -> Result<char> {
        let cause = match written.to_lowercase().parse::<char>() {
            Ok(key) if printable(written) == written => match self.owner(key) {
                Some(other) => format!("{other} already uses the key `{key}`"),
                None => {
                    self.taken.push((key, owner.to_owned()));
                    return Ok(key);
                }
            },
            _ => format!("the key of {owner} is one character"),
        };
        let free: Vec<String> =
            ('a'..='z').filter(|&key| self.owner(key).is_none()).map(String::from).collect();
        Err(Diagnostic::new(cause).help(format!("use a free digit, or one of: {}", free.join(" "))))
    }

    fn owner(&self, key: char) -> Option<&str> {
        self.taken.iter().find(|(taken, _)| *taken == key).map(|(_, owner)| owner.as_str())
    }
}
