//! `config.toml`, which need not exist.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;
use toml::Spanned;

use super::keys::WrittenKeys;
use super::{Bindings, Folders, Theme, Themes, read};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::toml_file;

/// What the player has chosen, with the defaults filled in.
pub struct Preferences {
    pub theme: Theme,
    /// 1 is the usual speed. `None` is no animation.
    pub animation: Option<f32>,
    /// Whether to take the mouse from the terminal.
    pub mouse: bool,
    /// Whether to ask before a hint, an undo or the bot costs a game its record.
    pub ask_before_help: bool,
    pub keys: Bindings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenPreferences {
    theme: Option<Spanned<String>>,
    animation: Option<Spanned<Speed>>,
    mouse: Option<bool>,
    ask_before_help: Option<bool>,
    keys: IndexMap<Spanned<String>, WrittenKeys>,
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
    /// `theme` is from the command line, and overrides the file's.
    pub fn load(folders: &Folders, theme: Option<&str>) -> Result<Self> {
        let path = folders.config.join("config.toml");
        let source = if path.exists() { read(&path)? } else { Source::new(path.display(), b"") };
        let written: WrittenPreferences = toml_file::parse(&source)?;
        let themes = Themes::new(folders);
        Ok(Self {
            theme: match (theme, &written.theme) {
                (Some(name), _) => themes.load(name, "".as_ref())?,
                (None, Some(name)) => themes
                    .load(name.get_ref(), &folders.config)
                    .map_err(|error| error.at(&source, name.span()))?,
                (None, None) => themes.remembered(),
            },
            animation: match &written.animation {
                Some(speed) => animation(&source, speed)?,
                None => Some(1.0),
            },
            mouse: written.mouse.unwrap_or(true),
            ask_before_help: written.ask_before_help.unwrap_or(true),
            keys: Bindings::new(&source, &written.keys)?,
        })
    }
}

fn animation(source: &Source, written: &Spanned<Speed>) -> Result<Option<f32>> {
    match written.get_ref().0 {
        0.0 => Ok(None),
        speed @ 0.1..=10.0 => Ok(Some(speed as f32)),
        _ => Err(Diagnostic::new("`animation` is a speed from 0.1 to 10, or \"off\"")
            .help("write `animation = 2` for twice the usual speed")
            .at(source, written.span())),
    }
}
