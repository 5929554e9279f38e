//! Colour themes: those built in, and the user's own.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::mods::Rgb;
use crate::native::disk::{self, Folders, read_text};
use crate::text::printable;
use crate::toml_file;

/// The first theme is the default.
const BUILT_IN: [(&str, &str); 5] = [
    ("original", include_str!("themes/original.toml")),
    ("dark", include_str!("themes/dark.toml")),
    ("light", include_str!("themes/light.toml")),
    ("colour-blind", include_str!("themes/colour-blind.toml")),
    ("high-contrast", include_str!("themes/high-contrast.toml")),
];

/// The colours of the screen. The colours of labels are computed from them.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Theme {
    #[serde(skip)]
    pub name: String,
    pub background: Rgb,
    pub text: Rgb,
    pub accent: Rgb,
    pub board: Rgb,
    pub empty: Rgb,
    /// The colours of the shades, from shade 1 on. This is never empty.
    pub tiles: Vec<Rgb>,
}

/// A user's theme, which takes what it leaves out from a built-in one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawTheme {
    base: Option<Spanned<String>>,
    background: Option<Rgb>,
    text: Option<Rgb>,
    accent: Option<Rgb>,
    board: Option<Rgb>,
    empty: Option<Rgb>,
    tiles: Option<Spanned<Vec<Rgb>>>,
}

impl Theme {
    /// Lists the built-in themes, the default first.
    pub fn built_in_names() -> [&'static str; 5] {
        BUILT_IN.map(|(name, _)| name)
    }

    /// Looks up a built-in theme. The name may have either spelling of "colour", any letter case, and no hyphens.
    pub fn built_in(name: &str) -> Option<Self> {
        let spelt = name.to_lowercase().replace("color", "colour").replace('-', "");
        let (name, text) = BUILT_IN.into_iter().find(|(name, _)| name.replace('-', "") == spelt)?;
        Some(Self {
            name: name.to_owned(),
            ..toml::from_str(text).expect("a test loads every built-in theme")
        })
    }

    fn parse(source: &Source, name: &str) -> Result<Self> {
        let raw: RawTheme = toml_file::parse(source)?;
        let base = match &raw.base {
            None => Self::default(),
            Some(base) => Self::built_in(base.get_ref()).ok_or_else(|| {
                Diagnostic::unknown("built-in theme", base.get_ref(), Self::built_in_names())
                    .at(source, base.span())
            })?,
        };
        if let Some(tiles) = raw.tiles.as_ref().filter(|tiles| tiles.get_ref().is_empty()) {
            return Err(Diagnostic::new("`tiles` holds no colour")
                .help("list at least one, or leave the line out")
                .at(source, tiles.span()));
        }
        Ok(Self {
            name: printable(name),
            background: raw.background.unwrap_or(base.background),
            text: raw.text.unwrap_or(base.text),
            accent: raw.accent.unwrap_or(base.accent),
            board: raw.board.unwrap_or(base.board),
            empty: raw.empty.unwrap_or(base.empty),
            tiles: raw.tiles.map_or(base.tiles, Spanned::into_inner),
        })
    }

    /// Returns a shade's colour. Shade 0 is an empty cell, and after the last tile colour they start again.
    pub fn shade(&self, shade: u32) -> Rgb {
        shade.checked_sub(1).map_or(self.empty, |index| self.tiles[index as usize % self.tiles.len()])
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::built_in(BUILT_IN[0].0).expect("it is built in")
    }
}

/// Finds themes by name.
pub struct Themes {
    folder: PathBuf,
    /// The file with the name of the theme that was last picked on the screen.
    last_picked: PathBuf,
}

impl Themes {
    /// Reads nothing until it is used.
    pub fn new(folders: &Folders) -> Self {
        Self { folder: folders.config.join("themes"), last_picked: folders.data.join("last-theme") }
    }

    /// Lists the built-in themes, then the user's.
    pub fn names(&self) -> Vec<String> {
        let own = disk::list(&self.folder)
            .into_iter()
            .filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(".toml")?.to_owned()))
            .filter(|name| !name.starts_with('.') && !Theme::built_in_names().contains(&name.as_str()));
        Theme::built_in_names().map(String::from).into_iter().chain(own).collect()
    }

    /// Loads a theme by its name, or from a TOML file whose path is relative to `from`.
    pub fn load(&self, wanted: &str, from: &Path) -> Result<Theme> {
        let is_path = wanted.ends_with(".toml");
        let path = if is_path { from.join(wanted) } else { self.folder.join(format!("{wanted}.toml")) };
        if is_path || path.exists() {
            return Theme::parse(
                &read_text(&path, 1)?,
                &path.file_stem().unwrap_or_default().to_string_lossy(),
            );
        }
        Theme::built_in(wanted).ok_or_else(|| Diagnostic::unknown("theme", wanted, self.names()))
    }

    pub(super) fn remembered(&self) -> Theme {
        let Ok(name) = read_text(&self.last_picked, 1) else { return Theme::default() };
        self.load(name.text.trim(), &self.folder).unwrap_or_default()
    }

    /// Keeps `name` for the next run. Errors are ignored: at worst that run starts in other colours.
    pub fn remember(&self, name: &str) {
        if let Some(folder) = self.last_picked.parent() {
            fs::create_dir_all(folder).ok();
        }
        fs::write(&self.last_picked, name).ok();
    }
}
