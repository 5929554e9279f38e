//! Reads TOML into a type, with errors in the words of someone editing the file.

use std::ops::Range;
use std::str::FromStr;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::text::find_word;

/// Fixes for a line that is not valid TOML, each with the signs of its mistake. The first match wins.
const LINE_FIXES: [(&[&str], &str); 5] = [
    (&["“", "”", "‘", "’"], "use straight quotes (\"), not a word processor's curly ones"),
    (&["\u{a0}"], "this line holds a no-break space; type its spaces again"),
    (&["= #", "=#"], "`#` starts a comment, so put a colour in quotes: \"#f2b179\""),
    (&["```"], "delete the ``` lines that came with the copied text"),
    (&["-- ", "// "], "in TOML a comment starts with `#`"),
];

/// Fixes that are chosen by words in the parser's message.
const MESSAGE_FIXES: [(&str, &str); 5] = [
    ("duplicate key", "each key and each [section] stands once; join the two, or delete one"),
    ("invalid boolean", "write true or false in small letters, and text in \"quotes\""),
    ("mantissa", "write a digit on both sides of the point, like 0.5"),
    ("must be quoted", "put text in \"quotes\""),
    ("escape", "double each backslash, or put the text in 'single quotes'"),
];

/// Parses a TOML file.
pub fn parse<T: DeserializeOwned>(source: &Source) -> Result<T> {
    toml::from_str(&source.text).map_err(|error| {
        let (message, span) = (error.message(), error.span().unwrap_or(0..0));
        if let Some((key, known)) = unknown_key(message) {
            let mut error = Diagnostic::unknown("key", key, known);
            if let Some(help) = misplaced::<T>(key) {
                error = error.help(help);
            }
            // The span may be that of the whole table.
            let start = source.text.get(span.clone()).and_then(|text| find_word(text, key));
            return error
                .at(source, start.map_or(span.clone(), |at| span.start + at..span.start + at + key.len()));
        }
        if message.starts_with("wanted string or table") {
            return not_a_word::<T>(&source.text, span.clone()).at(source, span);
        }
        let line = source.text.get(..span.start).map_or(0, |before| before.matches('\n').count());
        explain(message, source.text.lines().nth(line).unwrap_or_default()).at(source, span)
    })
}

/// The error for a value at `span` that should be one of a few words. serde lists those only for a wrong word.
fn not_a_word<T: DeserializeOwned>(text: &str, span: Range<usize>) -> Diagnostic {
    let with_wrong_word = format!("{}'?'{}", &text[..span.start], &text[span.end..]);
    let error = toml::from_str::<T>(&with_wrong_word).err();
    let words: Vec<String> =
        error.iter().flat_map(|error| names(error.message()).1).map(|word| format!("\"{word}\"")).collect();
    Diagnostic::new("expected one of a few words").help(format!("write one of {}", words.join(", ")))
}

/// Deserialises a value from its text form. serde carries an error only as text, so that is passed as its summary,
/// which [`parse`] splits into the cause and the fix again.
pub fn from_text<'de, D: Deserializer<'de>, T: FromStr<Err = Diagnostic>>(
    deserializer: D,
) -> Result<T, D::Error> {
    parse_text(deserializer, str::parse)
}

/// Like [`from_text`], with a parser of the caller's.
pub fn parse_text<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: fn(&str) -> Result<T>,
) -> Result<T, D::Error> {
    parse(&String::deserialize(deserializer)?).map_err(|error| de::Error::custom(error.summary()))
}

/// Deserialises a list of exactly two items. serde's own arrays let TOML drop any further ones without a word.
pub fn pair<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<[T; 2]>, D::Error> {
    Vec::deserialize(deserializer)?.try_into().map(Some).map_err(|items: Vec<T>| {
        de::Error::custom(format!(
            "expected a list of 2, found one of {}; write exactly two items",
            items.len()
        ))
    })
}

/// Returns the offending name and the expected ones, which serde's messages put in backticks.
fn names(message: &str) -> (&str, Vec<&str>) {
    let mut names = message.split('`').skip(1).step_by(2);
    (names.next().unwrap_or_default(), names.collect())
}

fn unknown_key(message: &str) -> Option<(&str, Vec<&str>)> {
    message.starts_with("unknown field").then(|| names(message))
}

/// Says where `key` belongs, if it is known in another part of the file.
fn misplaced<T: DeserializeOwned>(key: &str) -> Option<String> {
    // serde names a table's keys only when it refuses one.
    let keys_under = |header: &str| -> Option<Vec<String>> {
        let refusal = toml::from_str::<T>(&format!("{header}\n'?' = 0")).err()?;
        Some(unknown_key(refusal.message())?.1.into_iter().map(str::to_owned).collect())
    };
    let outermost = keys_under("")?;
    if outermost.iter().any(|known| known == key) {
        return Some(format!("move `{key}` up, above the first [section]"));
    }
    let mut headers = outermost.iter().flat_map(|name| [format!("[{name}]"), format!("[[{name}]]")]);
    let home = headers
        .find(|header| keys_under(header).is_some_and(|keys| keys.iter().any(|known| known == key)))?;
    Some(format!("put `{key}` under a line {home}"))
}

fn explain(message: &str, line: &str) -> Diagnostic {
    let (name, known) = names(message);
    if message.starts_with("unknown variant") {
        Diagnostic::unknown("value", name, known)
    } else if message.starts_with("missing field") {
        Diagnostic::new(format!("the key `{name}` is missing")).help(format!("add `{name} = ...`"))
    } else if message.starts_with("invalid type") || message.starts_with("invalid value") {
        wrong_type(message, line)
    } else if let Some((cause, fix)) = message.split_once("; ") {
        // This is one of our own errors, which came through serde as its summary.
        Diagnostic::new(cause).help(fix)
    } else {
        let by_line = LINE_FIXES.iter().find(|(signs, _)| signs.iter().any(|sign| line.contains(sign)));
        let by_message = MESSAGE_FIXES.iter().find(|(words, _)| message.contains(words));
        let fix = by_line.map(|(_, fix)| *fix).or(by_message.map(|(_, fix)| *fix));
        Diagnostic::new(message).help(fix.unwrap_or("a line reads `key = value`, with text in \"quotes\""))
    }
}

fn wrong_type(message: &str, line: &str) -> Diagnostic {
    let Some((found, wanted)) = message.rsplit_once(", expected ") else { return Diagnostic::new(message) };
    // For a value that can be written in several forms, serde adds the key on a second line.
    let wanted = wanted.lines().next().unwrap_or_default().trim();
    let found = found.split_once(": ").map_or(found, |(_, found)| found);
    let (is_text, is_single) = (found.starts_with("string"), !matches!(found, "map" | "sequence"));
    let unquote = is_text.then_some("leave out the quotes");
    let (wanted, fix) = match wanted {
        "i64" => ("a whole number", unquote),
        "u8" | "u16" | "u32" | "u64" | "usize" => ("a whole number from 0", unquote),
        "f32" | "f64" => ("a number", unquote),
        "a boolean" => ("true or false", unquote),
        "a string" => ("text", Some("put it in \"quotes\"")),
        "a character" => ("one character in quotes", None),
        "a sequence" if line.trim_start().starts_with('[') => {
            ("a list", Some("double the brackets: [[...]]"))
        }
        "a sequence" => ("a list", is_single.then_some("put it in [brackets], even if there is only one")),
        table if table == "a map" || table.starts_with("struct ") => {
            ("a table of keys", Some("write it as { key = value }, or under a [section] line"))
        }
        other => (other, None),
    };
    let found = match found {
        "map" => "a table".to_owned(),
        "sequence" => "a list".to_owned(),
        text if is_text => text.replacen("string", "the text", 1),
        value => value.split('`').nth(1).unwrap_or(value).to_owned(),
    };
    let error = Diagnostic::new(format!("expected {wanted}, found {found}"));
    match fix {
        Some(fix) => error.help(fix),
        None => error,
    }
}
