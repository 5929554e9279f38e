//! Reads TOML into a type, with errors in the words of someone editing the file.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result, Source};

pub fn parse<T: DeserializeOwned>(source: &Source) -> Result<T> {
    toml::from_str(&source.text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        let line_start = source.text.get(..span.start).and_then(|before| before.rfind('\n'));
        let rest = source.text[line_start.unwrap_or(0)..].trim_start();
        explain(error.message(), rest.lines().next().unwrap_or_default()).at(source, span)
    })
}

fn explain(message: &str, line: &str) -> Error {
    // serde puts the offending name, then the expected ones, in backticks.
    let mut names = message.split('`').skip(1).step_by(2);
    let name = names.next().unwrap_or_default();
    if message.starts_with("unknown field") {
        Error::unknown("key", name, names)
    } else if message.starts_with("unknown variant") {
        Error::unknown("value", name, names)
    } else if message.starts_with("missing field") {
        Error::new(format!("the key `{name}` is missing")).help(format!("add a line `{name} = ...`"))
    } else if message.starts_with("invalid type") || message.starts_with("invalid value") {
        Error::new(plain_words(message))
    } else {
        let error = Error::new(message);
        if line.contains(['“', '”', '‘', '’']) {
            error.help("use straight quotes (\"), not a word processor's curly ones")
        } else if line.contains('\u{a0}') {
            error.help("this line holds a no-break space; type its spaces again")
        } else if message.contains("; ") {
            // One of our own errors, which came through serde with its fix.
            error
        } else {
            error.help("a line reads `key = value`, with text in \"quotes\", and each key stands once")
        }
    }
}

fn plain_words(message: &str) -> String {
    let Some((found, wanted)) = message.rsplit_once(", expected ") else {
        return message.to_owned();
    };
    let wanted = match wanted {
        "i64" => "a whole number",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number from 0",
        "f32" | "f64" => "a number",
        "a string" => "text in quotes",
        "a boolean" => "true or false",
        "a character" => "one character in quotes",
        "a sequence" => "a list, like [a, b]",
        table if table == "a map" || table.starts_with("struct ") => "a table of keys",
        other => other,
    };
    let found = match found.split_once(": ").map_or(found, |(_, found)| found) {
        "map" => "a table",
        "sequence" => "a list",
        other => other,
    };
    format!("expected {wanted}, found {found}")
}
