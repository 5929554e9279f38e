//! `[presets]`, and the one of them that is played as the daily game.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;
use toml::Spanned;

use super::Manifest;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::Size;
use crate::mods::Options;
use crate::text::printable;

/// A size and options with a name. What it leaves out is as the mod has it.
#[derive(Clone, Debug)]
pub struct Preset {
    pub name: String,
    pub size: Size,
    pub options: Options,
    pub(super) is_default: bool,
}

/// What a mod's daily game is played with.
#[derive(Clone, Debug)]
pub enum DailySetting {
    Defaults,
    Preset(Preset),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WrittenPreset {
    size: Option<Spanned<String>>,
    options: Options,
    default: bool,
}

/// `true`, `false` or a preset's name.
pub(super) enum WrittenDaily {
    Offered(bool),
    Preset(String),
}

impl<'de> Deserialize<'de> for WrittenDaily {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("true, or the name of a preset in quotes")
            .bool(|is_offered| Ok(Self::Offered(is_offered)))
            .string(|name| Ok(Self::Preset(name.to_owned())))
            .deserialize(deserializer)
    }
}

impl Preset {
    /// Whether it answers to `typed`, in any letter case and with `-` or `_` for a space.
    pub fn is_called(&self, typed: &str) -> bool {
        let plain = |name: &str| name.trim().to_lowercase().replace(['-', '_'], " ");
        plain(&self.name) == plain(typed)
    }
}

/// Checks them against the rest of `manifest`.
pub(super) fn presets(
    source: &Source,
    written: IndexMap<Spanned<String>, WrittenPreset>,
    manifest: &Manifest,
) -> Result<Vec<Preset>> {
    let mut presets = Vec::<Preset>::new();
    for (name, written) in written {
        let at_name = |error: Diagnostic| error.at(source, name.span());
        if name.get_ref().trim().is_empty() || presets.iter().any(|other| other.is_called(name.get_ref())) {
            let error = Diagnostic::new("each preset needs a name of its own");
            return Err(at_name(
                error.help("give it one that differs from the others in more than letter case"),
            ));
        }
        if written.default && presets.iter().any(|other| other.is_default) {
            let error = Diagnostic::new("only one preset can be the default");
            return Err(at_name(error.help("keep `default = true` in one of them")));
        }
        let size = match &written.size {
            Some(size) => size_of(size.get_ref(), manifest).map_err(|error| error.at(source, size.span()))?,
            None => manifest.size,
        };
        let mut options = Options::new();
        for (option, value) in written.options {
            let value = manifest.option(&option).and_then(|spec| spec.admit(&option, value));
            options.insert(option, value.map_err(at_name)?);
        }
        presets.push(Preset {
            name: printable(name.get_ref().trim()),
            size,
            options,
            is_default: written.default,
        });
    }
    Ok(presets)
}

fn size_of(text: &str, manifest: &Manifest) -> Result<Size> {
    let size = text.parse()?;
    if !manifest.resizable && size != manifest.size {
        return Err(Diagnostic::new("this mod is not resizable").help("leave out `size`"));
    }
    Ok(size)
}

pub(super) fn daily(
    source: &Source,
    written: &Spanned<WrittenDaily>,
    manifest: &Manifest,
) -> Result<Option<DailySetting>> {
    match written.get_ref() {
        WrittenDaily::Offered(is_offered) => Ok(is_offered.then_some(DailySetting::Defaults)),
        WrittenDaily::Preset(name) => match manifest.preset(name) {
            Ok(preset) => Ok(Some(DailySetting::Preset(preset.clone()))),
            Err(error) => Err(error.at(source, written.span())),
        },
    }
}
