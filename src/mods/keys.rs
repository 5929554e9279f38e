//! The keys that a manifest takes for its symbols, its pencil and its actions. No two may be the same.

use indexmap::IndexMap;
use serde::Deserialize;

use super::manifest::Action;
use crate::diagnostic::{Diagnostic, Result};
use crate::text::printable;

const MAX_SYMBOLS: usize = 64;

/// `symbols` as it is written.
#[derive(Deserialize)]
#[serde(untagged, expecting = "`symbols` is text or a list of rows; write \"123\" or [\"qwe\", \"asd\"]")]
pub enum RawSymbols {
    All(String),
    Rows(Vec<String>),
}

/// `symbols` once it has been checked.
#[derive(Default)]
pub struct Symbols {
    pub all: Vec<char>,
    /// The rows of the keypad, if the mod gives them.
    pub rows: Vec<Vec<char>>,
}

/// The keys that are in use, in lower case, each with the name of what uses it.
#[derive(Default)]
pub struct TakenKeys(IndexMap<char, String>);

impl TakenKeys {
    const HELP: &str = "use a letter, digit or sign that nothing else in the mod uses";

    /// Gives a key to `owner` if it is free, and returns it in lower case.
    pub fn take(&mut self, raw: &str, owner: &str) -> Result<char> {
        let cause = match raw.parse::<char>() {
            // The Turkish İ is the one letter whose lower case is two characters.
            Ok(key) if printable(raw) == raw && !key.is_whitespace() => {
                return self.claim(raw.to_lowercase().parse().unwrap_or(key), raw, owner);
            }
            Ok(_) => format!("`{raw}` cannot be the key of {owner}"),
            Err(_) => format!("the key of {owner} is one character"),
        };
        Err(Diagnostic::new(cause).help(Self::HELP))
    }

    /// Like [`take`](Self::take), but the key may also be one of the [`Action::NAMED_KEYS`].
    pub fn take_for_action(&mut self, raw: &str, owner: &str) -> Result<char> {
        match Action::NAMED_KEYS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(raw)) {
            Some((name, key)) => self.claim(key, name, owner),
            None => self
                .take(raw, owner)
                .map_err(|error| error.help(format!("{}, or else \"enter\" or \"space\"", Self::HELP))),
        }
    }

    /// Takes a key for each symbol. Spaces between the symbols are ignored.
    pub fn take_symbols(&mut self, raw: &RawSymbols) -> Result<Symbols> {
        let row = |text: &String| text.chars().filter(|symbol| !symbol.is_whitespace()).collect::<Vec<_>>();
        let symbols = match raw {
            RawSymbols::All(text) => Symbols { all: row(text), rows: Vec::new() },
            RawSymbols::Rows(texts) => {
                let rows: Vec<_> = texts.iter().map(row).filter(|row| !row.is_empty()).collect();
                Symbols { all: rows.concat(), rows }
            }
        };
        if symbols.all.len() > MAX_SYMBOLS {
            return Err(Diagnostic::new(format!("there are more than {MAX_SYMBOLS} symbols"))
                .help("list only those that the game needs"));
        }
        for symbol in &symbols.all {
            self.take(&symbol.to_string(), "a symbol")?;
        }
        Ok(symbols)
    }

    fn claim(&mut self, key: char, name: &str, owner: &str) -> Result<char> {
        let Some(other) = self.0.insert(key, owner.to_owned()) else { return Ok(key) };
        Err(Diagnostic::new(format!("{other} already uses the key `{}`", name.to_lowercase()))
            .help(Self::HELP))
    }
}
