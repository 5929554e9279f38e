//! Fitting text into columns. What a reader sees as one character, such as a flag, is never cut apart.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::engine::Direction;

/// In less room than this, one more letter says more than the dots would.
const ROOM_FOR_DOTS: usize = 3;

/// As much of `text` as fits, ending in dots if that is not all.
pub fn ellipsis(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let dots = if width >= ROOM_FOR_DOTS { "…" } else { "" };
    format!("{}{dots}", start_of(text, width - dots.width()))
}

/// The longest start of `text` that fits.
fn start_of(text: &str, width: usize) -> &str {
    let mut used = 0;
    for (at, grapheme) in text.grapheme_indices(true) {
        used += grapheme.width();
        if used > width {
            return &text[..at];
        }
    }
    text
}

/// `text` as lines of at most `width` columns, broken between words where that is possible.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    // textwrap would break a long word between any two code points.
    for line in textwrap::wrap(text, textwrap::Options::new(width).break_words(false)) {
        let mut rest = &*line;
        loop {
            // A character that is wider than the line gets a line of its own.
            let first = rest.graphemes(true).next().unwrap_or_default();
            let (start, end) = rest.split_at(start_of(rest, width).len().max(first.len()));
            lines.push(start.to_owned());
            if end.is_empty() {
                break;
            }
            rest = end;
        }
    }
    lines
}

/// The arrow that points in `direction`.
pub fn arrow(direction: Direction) -> &'static str {
    match direction {
        Direction::Left => "←",
        Direction::Right => "→",
        Direction::Up => "↑",
        Direction::Down => "↓",
        Direction::UpRight => "↗",
        Direction::DownLeft => "↙",
        Direction::UpLeft => "↖",
        Direction::DownRight => "↘",
    }
}

/// The nearest that ASCII comes to a character.
pub fn ascii(character: char) -> &'static str {
    match character {
        '←' | '◀' | '‹' => "<",
        '→' | '▶' | '›' => ">",
        '↑' | '▲' => "^",
        '↓' | '▼' => "v",
        '↗' | '↖' => "^",
        '↙' | '↘' => "v",
        '▔' => "-",
        '○' => "o",
        '✓' => "+",
        '·' => ".",
        '…' => "~",
        '─' => "-",
        '│' | '▏' | '▕' => "|",
        '╭' | '╮' | '╰' | '╯' => "+",
        '━' => "=",
        '┃' | '┏' | '┓' | '┗' | '┛' => "#",
        '░' => ":",
        _ if character.width() == Some(0) => "",
        _ => deunicode::deunicode_char(character).filter(|text| !text.is_empty()).unwrap_or("?"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_emoji_stay_whole() {
        for emoji in ["👨\u{200d}👩\u{200d}👧", "👍🏽", "🇺🇦", "❤\u{fe0f}", "1\u{fe0f}\u{20e3}"]
        {
            let text = emoji.repeat(5);
            for width in 0..12 {
                let lines = wrap(&text, width);
                assert_eq!(lines.concat(), text);
                assert!(lines.iter().all(|line| line.width() <= width.max(2)), "{lines:?}");
                for part in lines.into_iter().chain([ellipsis(&text, width)]) {
                    assert_eq!(part.replace(emoji, "").replace('…', ""), "", "{emoji} in {width}");
                }
            }
        }
    }
}
