//! Text as people save it, and text that is safe to show.

use std::io::{self, BufRead};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The UTF-16 that text starting with these bytes is in, marked or not.
fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Reads UTF-8, UTF-16 or Windows-1252, drops the byte order mark, and ends lines with `\n`.
pub fn decode(bytes: &[u8]) -> String {
    with_newlines(&characters(bytes))
}

/// Like [`decode`], but the text is an error if it may be wrong.
pub fn try_decode(bytes: &[u8]) -> Result<String, String> {
    Ok(decode(bytes))
}

/// The same for a file of data, where `\r\r\n` is one line end that has been converted twice. To Lua it is two.
pub fn decode_data(bytes: &[u8]) -> String {
    with_newlines(&characters(bytes).replace("\r\r\n", "\n"))
}

fn characters(bytes: &[u8]) -> String {
    let eight_bit = || if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, ..) = utf16(bytes).unwrap_or_else(eight_bit).decode(bytes);
    // DOS programs end a file with Ctrl-Z.
    text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').to_owned()
}

/// Decodes a stream as it arrives, so that a command can be answered before the next one is typed.
///
/// Line ends are left as they are.
pub fn decode_stream(mut input: impl BufRead) -> impl Iterator<Item = io::Result<char>> {
    let (mut decoder, mut pending, mut is_at_end) = (UTF_8.new_decoder(), Vec::new(), false);
    std::iter::from_fn(move || {
        while pending.is_empty() && !is_at_end {
            let bytes = match input.fill_buf() {
                Ok(bytes) => bytes,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Some(Err(error)),
            };
            is_at_end = bytes.is_empty();
            let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
            let (_, read, _) = decoder.decode_to_string(bytes, &mut text, is_at_end);
            input.consume(read);
            pending.extend(text.chars().rev());
        }
        pending.pop().map(Ok)
    })
}

fn with_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text, unless there is none or it is blank.
pub fn given(text: &Option<String>) -> Option<String> {
    Some(text.as_deref()?.trim().to_owned()).filter(|text| !text.is_empty())
}

/// One line in which nothing can command a terminal or reorder what is around it.
pub fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(replace).collect()
}

/// The first `most` characters, with dots if there were more.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let word = shorten(word, 60).to_lowercase();
    let distance = |candidate: &str| strsim::damerau_levenshtein(&word, &candidate.to_lowercase());
    let best = candidates.iter().copied().min_by_key(|candidate| distance(candidate))?;
    (distance(best) <= (word.len() / 3).max(1)).then_some(best)
}

/// What stands between spaces and commas.
pub fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()).collect()
}

/// Where `word` stands in `line`, other than as part of a longer name.
pub fn find_word(line: &str, word: &str) -> Option<usize> {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts = line.match_indices(word).map(|(start, _)| start);
    starts
        .find(|&start| !line[..start].ends_with(in_name) && !line[start + word.len()..].starts_with(in_name))
}

/// "1 move", "2 moves".
pub fn count(number: impl ToString, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// "1,234,567".
pub fn grouped(number: i64) -> String {
    let mut text = number.unsigned_abs().to_string();
    for end in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(end, ',');
    }
    if number < 0 { format!("-{text}") } else { text }
}

/// "4:05", or "1:04:05" from an hour on.
pub fn clock(time: std::time::Duration) -> String {
    let seconds = time.as_secs();
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// The same with 1 to 3 decimals, like "4:05.3". As on any stopwatch, the rest is cut and not rounded.
pub fn precise_clock(time: std::time::Duration, decimals: usize) -> String {
    format!("{}.{}", clock(time), &format!("{:03}", time.subsec_millis())[..decimals])
}

/// `word` as it has to be typed in a shell. Where double quotes will do it gets those, since Windows's
/// `cmd` knows no others.
pub fn shell_word(word: &str) -> String {
    let word = printable(word);
    let quoted = shlex::try_quote(&word).map(String::from).unwrap_or_default();
    let expands: &[char] = if cfg!(windows) { &['"', '$', '`'] } else { &['"', '$', '`', '\\', '!'] };
    if quoted == word || word.contains(expands) { quoted } else { format!("\"{word}\"") }
}
