//! Keys as the screen writes them.

use crate::native::config::Key;
use crate::tui::paint::{arrow, ellipsis};

/// From so many characters on, those that follow one another are written like "1-9".
const SHORTEST_RANGE: usize = 4;
/// The most columns that a group of characters gets.
const LONGEST_GROUP: usize = 16;

/// As in `config.toml`, but with real arrows.
pub fn key_name(key: Key) -> String {
    match key {
        Key::Arrow(direction) => arrow(direction).to_owned(),
        Key::ShiftArrow(direction) => format!("shift+{}", arrow(direction)),
        other => other.to_string(),
    }
}

/// Keys that belong together. Directions come in the order of "wasd".
pub fn group_name(keys: &[Key]) -> String {
    let names: Vec<String> = keys.iter().copied().map(key_name).collect();
    match names.concat().as_str() {
        "↑←↓→" => "←↑↓→".to_owned(),
        "shift+↑shift+←shift+↓shift+→" => "shift+←↑↓→".to_owned(),
        "khjl" => "hjkl".to_owned(),
        characters if characters.chars().count() == keys.len() => {
            ellipsis(&in_ranges(characters), LONGEST_GROUP)
        }
        _ => names.join(" "),
    }
}

fn in_ranges(characters: &str) -> String {
    let characters: Vec<char> = characters.chars().collect();
    let runs = characters.chunk_by(|&one, &next| u32::from(one) + 1 == u32::from(next));
    let name = |run: &[char]| match run {
        [first, .., last] if run.len() >= SHORTEST_RANGE => format!(" {first}-{last} "),
        _ => String::from_iter(run),
    };
    runs.map(name).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}
