//! The keys that a mod takes for its actions, its symbols and its pencil.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{WrittenBoard, check_word};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::Shape;
use crate::text::printable;

/// The keys that move up-right and down-left on a hex board. A mod cannot take them, since no arrow can stand in.
pub const HEX_KEYS: [char; 2] = ['e', 'z'];

const MOST_SYMBOLS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Action {
    pub name: Arc<str>,
    /// In lower case; it answers to either.
    pub key: char,
    pub help: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { key = \"b\", help = \"Drop a bomb\" }")]
pub(super) struct WrittenAction {
    key: Spanned<String>,
    #[serde(default)]
    help: String,
}

/// Hands out each key once.
pub(super) struct Keys {
    /// In lower case, each with who has it.
    taken: Vec<(char, String)>,
}

impl Keys {
    pub fn new(shape: Shape) -> Self {
        let hex =
            HEX_KEYS.into_iter().filter(|_| shape == Shape::Hex).map(|key| (key, "a hex board".to_owned()));
        Self { taken: hex.collect() }
    }

    /// The key in lower case, if it is free for `owner`.
    fn take(&mut self, written: &str, owner: &str) -> Result<char> {
        let cause = match written.to_lowercase().parse::<char>() {
            Ok(key) if printable(written) == written && !key.is_whitespace() => match self.owner(key) {
                Some(other) => format!("{other} already uses the key `{key}`"),
                None => {
                    self.taken.push((key, owner.to_owned()));
                    return Ok(key);
                }
            },
            _ if written.chars().count() == 1 => format!("`{written}` cannot be the key of {owner}"),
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

pub(super) fn symbols(source: &Source, board: &WrittenBoard, keys: &mut Keys) -> Result<Vec<char>> {
    let Some(written) = &board.symbols else { return Ok(Vec::new()) };
    let symbols: Vec<char> = written.get_ref().chars().filter(|symbol| !symbol.is_whitespace()).collect();
    if symbols.len() > MOST_SYMBOLS {
        return Err(Diagnostic::new(format!("there are more than {MOST_SYMBOLS} symbols"))
            .help("list only those that the game needs")
            .at(source, written.span()));
    }
    for symbol in &symbols {
        keys.take(&symbol.to_string(), "a symbol").map_err(|error| error.at(source, written.span()))?;
    }
    Ok(symbols)
}

pub(super) fn pencil(source: &Source, board: &WrittenBoard, keys: &mut Keys) -> Result<Option<char>> {
    let Some(written) = &board.pencil else { return Ok(None) };
    let key = match board.symbols {
        Some(_) => keys.take(written.get_ref(), "the pencil"),
        None => Err(Diagnostic::new("the pencil has nothing to write").help("add `symbols = \"123456789\"`")),
    };
    key.map(Some).map_err(|error| error.at(source, written.span()))
}

pub(super) fn actions(
    source: &Source,
    written: IndexMap<Spanned<String>, WrittenAction>,
    keys: &mut Keys,
) -> Result<Vec<Action>> {
    let action = |(name, action): (Spanned<String>, WrittenAction)| {
        check_word(source, "an action", &name)?;
        let key = keys.take(action.key.get_ref(), &format!("the action `{}`", name.get_ref()));
        let key = key.map_err(|error| error.at(source, action.key.span()))?;
        Ok(Action { name: name.into_inner().into(), key, help: printable(&action.help) })
    };
    written.into_iter().map(action).collect()
}
