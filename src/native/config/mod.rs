//! The user's preferences: `config.toml`, which need not exist, with its key bindings and themes.

mod keys;
mod theme;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;
use toml::Spanned;

pub use keys::{Bindings, Control, Key, latin_letter};
pub use theme::{Theme, Themes};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::native::disk::{Folders, read_text};
use crate::toml_file;
use keys::KeyNames;

/// What the player has chosen, with the defaults filled in.
pub struct Preferences {
    pub theme: Theme,
    /// The speed of animations, where 1 is the usual speed. `None` turns them off.
    pub animation: Option<f32>,
    /// Whether tilemod gets the mouse, which the terminal then cannot use to select text.
    pub mouse: bool,
    /// Whether to ask before a hint, an undo or the bot costs a game its record.
    pub ask_before_help: bool,
    pub keys: Bindings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawPreferences {
    theme: Option<Spanned<String>>,
    animation: Option<Spanned<Speed>>,
    mouse: Option<bool>,
    ask_before_help: Option<bool>,
    keys: IndexMap<Spanned<String>, KeyNames>,
}

/// The speed of animations as it is written: 0 for "off", and NaN for any other word, to be refused later.
struct Speed(f64);

impl<'de> Deserialize<'de> for Speed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = UntaggedEnumVisitor::new()
            .expecting("a speed like 1.5, or \"off\"")
            .bool(|on| Ok(f64::from(on)))
            .i64(|speed| Ok(speed as f64))
            .f64(Ok)
            .string(|word| Ok(if word.eq_ignore_ascii_case("off") { 0.0 } else { f64::NAN }));
        visitor.deserialize(deserializer).map(Self)
    }
}

impl Preferences {
    /// Reads the preferences. `theme` comes from the command line, and overrides the file's.
    pub fn load(folders: &Folders, theme: Option<&str>) -> Result<Self> {
        let path = folders.config.join("config.toml");
        let source = if path.exists() { read_text(&path, 1)? } else { Source::new(path.display(), b"") };
        let raw: RawPreferences = toml_file::parse(&source)?;
        let themes = Themes::new(folders);
        Ok(Self {
            theme: match (theme, &raw.theme) {
                (Some(name), _) => themes.load(name, "".as_ref())?,
                (None, Some(name)) => themes
                    .load(name.get_ref(), &folders.config)
                    .map_err(|error| error.at(&source, name.span()))?,
                (None, None) => themes.remembered(),
            },
            animation: match &raw.animation {
                Some(speed) => animation(&source, speed)?,
                None => Some(1.0),
            },
            mouse: raw.mouse.unwrap_or(true),
            ask_before_help: raw.ask_before_help.unwrap_or(true),
            keys: Bindings::new(&source, &raw.keys)?,
        })
    }
}

fn animation(source: &Source, raw: &Spanned<Speed>) -> Result<Option<f32>> {
    match raw.get_ref().0 {
        0.0 => Ok(None),
        speed @ 0.1..=10.0 => Ok(Some(speed as f32)),
        _ => Err(Diagnostic::new("`animation` is a speed from 0.1 to 10, or \"off\"")
            .help("write `animation = 2` for twice the usual speed")
            .at(source, raw.span())),
    }
}
