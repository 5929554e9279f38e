//! What the terminal can show, going by the environment.

/// Parts of a `TERM` that mean true colour, even if `COLORTERM` did not come along.
const TRUE_COLOUR_TERMS: [&str; 7] =
    ["direct", "truecolor", "kitty", "alacritty", "ghostty", "wezterm", "foot"];

/// How many colours there are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Mono,
    Sixteen,
    /// The 256 of xterm.
    Indexed,
    True,
}

/// The colours and characters that can be used.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    pub depth: Depth,
    /// Whether it has more than ASCII: lines, arrows and quarter blocks.
    pub unicode: bool,
}

impl Capabilities {
    /// Reads the environment. The terminal itself is not asked, since its answer would have to be waited for.
    pub fn detect() -> Self {
        let term = variable("TERM").unwrap_or_default();
        let utf8 = match ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable) {
            Some(locale) => locale.to_lowercase().replace('-', "").contains("utf8"),
            None => cfg!(windows),
        };
        // The Linux console reads UTF-8, but its fonts have few shapes.
        Self { depth: depth(&term), unicode: utf8 && term != "linux" }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn depth(term: &str) -> Depth {
    let is_dec = term.strip_prefix("vt").is_some_and(|model| model.starts_with(|c: char| c.is_ascii_digit()));
    if variable("NO_COLOR").is_some() || is_dec || term.ends_with("-mono") {
        Depth::Mono
    } else if is_gnu_screen(term) {
        // It garbles true colour, whatever `COLORTERM` it has inherited, and rounds the 256 itself if it must.
        Depth::Indexed
    } else if matches!(variable("COLORTERM").as_deref(), Some("truecolor" | "24bit"))
        || TRUE_COLOUR_TERMS.iter().any(|part| term.contains(part))
        || (cfg!(windows) && term.is_empty())
    {
        Depth::True
    } else if term.contains("256") {
        Depth::Indexed
    } else {
        Depth::Sixteen
    }
}

/// GNU screen sets `STY`, and can be told to give any `TERM`. tmux sets `TMUX`, and often says `screen` too.
fn is_gnu_screen(term: &str) -> bool {
    match variable("STY") {
        Some(_) => !term.starts_with("tmux"),
        None => term.starts_with("screen") && variable("TMUX").is_none(),
    }
}
