//! What the terminal can show, going by the environment.

/// Parts of a `TERM` that imply true colour. They matter over ssh, which does not pass `COLORTERM` on.
const TRUE_COLOUR_TERMS: [&str; 7] =
    ["direct", "truecolor", "kitty", "alacritty", "ghostty", "wezterm", "foot"];

/// How many colours the terminal has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Mono,
    Sixteen,
    /// The 256 colours of xterm.
    Indexed,
    True,
}

/// The colours and characters that can be used.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    pub depth: Depth,
    /// Whether it can show lines, arrows and quarter blocks, and not just ASCII.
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
    if anstyle_query::no_color() || is_dec || term.ends_with("-mono") {
        Depth::Mono
    } else if is_gnu_screen(term) {
        // It garbles true colour, whatever `COLORTERM` it has inherited, but rounds 256 colours itself if it must.
        Depth::Indexed
    } else if anstyle_query::truecolor()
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

/// GNU screen sets `STY`, and can be set to any `TERM`. tmux sets `TMUX`, and its `TERM` often says `screen` too.
fn is_gnu_screen(term: &str) -> bool {
    match variable("STY") {
        Some(_) => !term.starts_with("tmux"),
        None => term.starts_with("screen") && variable("TMUX").is_none(),
    }
}
