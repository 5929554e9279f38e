//! Decoding the text that people save, and formatting text that is safe to show.

use std::borrow::Cow;
use std::io::{self, BufRead};

use encoding_rs::UTF_8;

/// Decodes UTF-8, or UTF-16 with a byte order mark, and makes every line end in `\n`.
///
/// Any other encoding could only be guessed, so it is an error. The error holds the text as far as it can be read.
pub fn try_decode(bytes: &[u8]) -> Result<String, String> {
    let (text, is_malformed) = decode_unicode(bytes);
    // UTF-16 without its mark is often valid UTF-8, but then it has a NUL beside its first letter.
    let is_wrong = is_malformed || text.chars().take(2).any(|c| c == '\0');
    if is_wrong { Err(normalise(&text)) } else { Ok(normalise(&text)) }
}

/// Like [`try_decode`], for where it does no harm if some characters are wrong.
pub fn decode(bytes: &[u8]) -> String {
    try_decode(bytes).unwrap_or_else(|lossy| lossy)
}

/// Like [`decode`], for a player's level file. There `\r\r\n` is one line end that has been converted twice.
///
/// A script must not be read this way, since Lua counts that as two line ends.
pub fn decode_data(bytes: &[u8]) -> String {
    normalise(&decode_unicode(bytes).0.replace("\r\r\n", "\n"))
}

/// Decodes UTF-8, or what a byte order mark names, and says whether anything had to be replaced.
///
/// `encoding_rs` does the same, but it would bring the tables of all its encodings into a web page.
fn decode_unicode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    match bytes {
        [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            let text = String::from_utf8_lossy(rest);
            let is_malformed = matches!(text, Cow::Owned(_));
            (text, is_malformed)
        }
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (Cow<'_, str>, bool) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    match String::from_utf16(&units) {
        Ok(text) if odd_byte.is_empty() => (text.into(), false),
        _ => {
            // An odd byte after the first half of a surrogate pair is one mistake, and not two.
            let is_cut = !odd_byte.is_empty() && !matches!(units.last(), Some(0xd800..=0xdbff));
            ((String::from_utf16_lossy(&units) + if is_cut { "\u{fffd}" } else { "" }).into(), true)
        }
    }
}

/// Returns whether decoded text shows signs of another encoding: a NUL, or a character that could not be read.
pub fn is_garbled(text: &str) -> bool {
    text.contains([char::REPLACEMENT_CHARACTER, '\0'])
}

/// Decodes a file as the release that stored it did. This is only for migrating saved games and exports.
pub(crate) fn decode_legacy(bytes: &[u8]) -> String {
    let text = match bytes {
        [1..=0x7f, 0, ..] => decode_utf16(bytes, u16::from_le_bytes).0,
        [0, 1..=0x7f, ..] => decode_utf16(bytes, u16::from_be_bytes).0,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..] => decode_unicode(bytes).0,
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => bytes.iter().copied().map(from_windows_1252).collect(),
        },
    };
    normalise(&text)
}

/// Windows-1252 is the start of Unicode, except for the 32 bytes from 0x80 on.
fn from_windows_1252(byte: u8) -> char {
    const EXCEPTIONS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|nth| EXCEPTIONS.chars().nth(nth.into())).unwrap_or(byte.into())
}

/// Converts line ends, and drops a repeated byte order mark and the Ctrl-Z that DOS programs end a file with.
fn normalise(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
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

/// Returns the trimmed text, or `None` if there is none or it is blank.
pub fn given(text: &Option<String>) -> Option<String> {
    Some(text.as_deref()?.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Makes text one line, in which nothing can control a terminal or reorder the text around it.
pub fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(replace).collect()
}

/// Cuts text to its first `most` characters, and adds dots if there were more.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns the candidate that `word` is most likely a typo for.
pub fn nearest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let word = shorten(word, 60).to_lowercase();
    let distance = |candidate: &str| strsim::damerau_levenshtein(&word, &candidate.to_lowercase());
    let best = candidates.iter().copied().min_by_key(|candidate| distance(candidate))?;
    (distance(best) <= (word.len() / 3).max(1)).then_some(best)
}

/// Splits text at spaces and commas.
pub fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()).collect()
}

/// Finds `word` in `line`, where it is not part of a longer name.
pub fn find_word(line: &str, word: &str) -> Option<usize> {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts = line.match_indices(word).map(|(start, _)| start);
    starts
        .find(|&start| !line[..start].ends_with(in_name) && !line[start + word.len()..].starts_with(in_name))
}

/// Formats a number with its noun: "1 move", "2 moves".
pub fn count(number: impl ToString, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Formats a number with commas: "1,234,567".
pub fn grouped(number: i64) -> String {
    let mut text = number.unsigned_abs().to_string();
    for end in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(end, ',');
    }
    if number < 0 { format!("-{text}") } else { text }
}

/// Formats a time as "4:05", or from an hour on as "1:04:05".
pub fn clock(time: std::time::Duration) -> String {
    let seconds = time.as_secs();
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// Formats a time with 1 to 3 decimals, like "4:05.3". As on a stopwatch, the rest is cut off and not rounded.
pub fn precise_clock(time: std::time::Duration, decimals: usize) -> String {
    format!("{}.{}", clock(time), &format!("{:03}", time.subsec_millis())[..decimals])
}

/// Quotes `word` for a shell. Double quotes are used where they will do, since Windows's `cmd` knows no others.
pub fn shell_word(word: &str) -> String {
    let word = printable(word);
    let quoted = shlex::try_quote(&word).map(String::from).unwrap_or_default();
    if quoted == word {
        word
    } else if cfg!(windows) {
        windows_quoted(&word)
    } else if word.contains(['"', '$', '`', '\\', '!']) {
        quoted
    } else {
        format!("\"{word}\"")
    }
}

/// Quotes `word` for both `cmd` and PowerShell if it can, and otherwise for PowerShell.
fn windows_quoted(word: &str) -> String {
    // PowerShell takes curly quotes for straight ones.
    if word.contains(['"', '“', '”', '„', '$', '`', '%']) {
        let doubled = |c: char| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
        return format!("'{}'", word.chars().flat_map(doubled).collect::<String>());
    }
    // Backslashes at the end are doubled, or the last would escape the quote.
    format!("\"{word}{}\"", &word[word.trim_end_matches('\\').len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_stays_one_word_in_the_shells_of_windows() {
        assert_eq!(windows_quoted(r"C:\Bob's mods\a&b"), r#""C:\Bob's mods\a&b""#);
        assert_eq!(windows_quoted(r".\my mod\"), r#"".\my mod\\""#);
        assert_eq!(windows_quoted(r"C:\Bob's\$(calc)"), r"'C:\Bob''s\$(calc)'");
    }

    #[test]
    fn decoding_agrees_with_the_encoding_standard() {
        let every_byte: Vec<u8> = (0..=255).collect();
        let decoded: String = every_byte.iter().copied().map(from_windows_1252).collect();
        assert_eq!(decoded, encoding_rs::WINDOWS_1252.decode(&every_byte).0);

        let telling = [0x00, 0x41, 0x80, 0xc3, 0xd8, 0xdc, 0xf0];
        for mark in [&[][..], &[0xff, 0xfe], &[0xfe, 0xff], &[0xef, 0xbb, 0xbf]] {
            for (length, number) in
                (0..=5).flat_map(|length| (0..7_usize.pow(length)).map(move |it| (length, it)))
            {
                let rest = (0..length).map(|place| telling[number / 7_usize.pow(place) % 7]);
                let bytes: Vec<u8> = mark.iter().copied().chain(rest).collect();
                let (text, _, is_malformed) = UTF_8.decode(&bytes);
                assert_eq!(decode_unicode(&bytes), (text, is_malformed), "{bytes:x?}");
            }
        }
    }
}
