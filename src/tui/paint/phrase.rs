//! A line of text, whose parts say what they are and leave the colours to the theme.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Strong,
    Muted,
    Accent,
    Danger,
}

#[derive(Clone, Debug, Default)]
pub struct Phrase(pub(super) Vec<(Tone, String)>);

impl Tone {
    pub fn say(self, text: impl ToString) -> Phrase {
        Phrase::default().and(self, text)
    }

    /// `text` as lines of at most `width` columns.
    pub fn wrap(self, text: &str, width: u16) -> Vec<Phrase> {
        textwrap::wrap(text, usize::from(width.max(1))).into_iter().map(|line| self.say(line)).collect()
    }
}

impl Phrase {
    pub fn and(mut self, tone: Tone, text: impl ToString) -> Self {
        self.0.push((tone, text.to_string()));
        self
    }

    pub fn then(mut self, other: &Self) -> Self {
        self.0.extend_from_slice(&other.0);
        self
    }

    pub fn width(&self) -> u16 {
        self.0.iter().map(|(_, text)| text.width()).sum::<usize>().min(10_000) as u16
    }
}

/// As much of `text` as fits, ending in dots if that is not all.
pub fn ellipsis(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    // Where there is hardly room, a letter says more than the dots.
    let dots = if width > 2 { "…" } else { "" };
    let mut kept = String::new();
    for character in text.chars() {
        kept.push(character);
        if kept.width() + dots.width() > width {
            kept.pop();
            break;
        }
    }
    kept + dots
}

/// "1,234,567".
pub fn grouped(number: i64) -> String {
    let mut text = number.unsigned_abs().to_string();
    for end in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(end, ',');
    }
    if number < 0 { format!("-{text}") } else { text }
}

/// The nearest that ASCII comes to a character.
pub fn ascii(character: char) -> &'static str {
    match character {
        '←' | '◀' | '‹' => "<",
        '→' | '▶' | '›' => ">",
        '↑' | '▲' => "^",
        '↓' | '▼' => "v",
        '·' => ".",
        '…' => "~",
        '─' => "-",
        '│' => "|",
        '╭' | '╮' | '╰' | '╯' => "+",
        '━' => "=",
        '┃' | '┏' | '┓' | '┗' | '┛' => "#",
        '░' => ":",
        _ if character.width() == Some(0) => "",
        _ => deunicode::deunicode_char(character).filter(|text| !text.is_empty()).unwrap_or("?"),
    }
}
