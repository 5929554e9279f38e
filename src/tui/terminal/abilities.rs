//! What the terminal can show, going by the environment.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Mono,
    Sixteen,
    Indexed,
    True,
}

#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    pub depth: Depth,
    /// Whether it has more than ASCII: lines, arrows and quarter blocks.
    pub unicode: bool,
}

impl Abilities {
    pub fn detect() -> Self {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let term = variable("TERM").unwrap_or_default();
        let named = |parts: &[&str]| parts.iter().any(|part| term.contains(part));
        let depth = if variable("NO_COLOR").is_some() || term.starts_with("vt") || term.ends_with("-mono") {
            Depth::Mono
        } else if matches!(variable("COLORTERM").as_deref(), Some("truecolor" | "24bit"))
            || named(&["direct", "truecolor", "kitty", "alacritty", "ghostty", "wezterm", "foot"])
            || (cfg!(windows) && term.is_empty())
        {
            Depth::True
        } else if named(&["256"]) {
            Depth::Indexed
        } else {
            Depth::Sixteen
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        let utf8 =
            locale.map_or(cfg!(windows), |locale| locale.to_lowercase().replace('-', "").contains("utf8"));
        // The Linux console reads UTF-8, but its fonts have few shapes.
        Self { depth, unicode: utf8 && term != "linux" }
    }
}
