//! A size and options, as they are told to a player.

use serde::{Serialize, Serializer};

use super::{Manifest, OptionValue, Options, Preset};
use crate::engine::Size;

/// The size and options of a game of a mod. An option that is missing counts as its default.
#[derive(Clone, Copy, Serialize)]
pub struct Setting<'a> {
    #[serde(skip)]
    pub manifest: &'a Manifest,
    #[serde(serialize_with = "size_as_text")]
    pub size: Size,
    pub options: &'a Options,
}

impl<'a> Setting<'a> {
    /// `None` if the mod has no such option.
    pub fn value(self, name: &str) -> Option<&'a OptionValue> {
        self.options.get(name).or(self.manifest.options.get(name).map(|spec| &spec.default))
    }

    /// The preset that tells most about it. Where other presets set an option, this one means its default.
    pub fn preset(self) -> Option<&'a Preset> {
        let presets = &self.manifest.presets;
        let agrees = |preset: &Preset, name: &String| {
            self.value(name) == preset.options.get(name).or(Some(&self.manifest.options[name].default))
        };
        let fits = |preset: &&Preset| {
            preset.size == self.size && preset.options.keys().all(|name| agrees(preset, name))
        };
        let differences =
            |preset: &&Preset| self.manifest.options.keys().filter(|&name| !agrees(preset, name)).count();
        presets.iter().filter(fits).min_by_key(differences)
    }

    /// Like "Expert, No guessing" or "5x5, Goal 512". It leaves out what is as usual, but never the level.
    pub fn words(self) -> String {
        self.parts(true).join(", ")
    }

    /// The same for all the levels together.
    pub fn words_without_level(self) -> String {
        self.parts(false).join(", ")
    }

    fn parts(self, with_level: bool) -> Vec<String> {
        let (manifest, preset) = (self.manifest, self.preset());
        let mut parts = Vec::from_iter(match preset {
            Some(preset) => Some(preset.name.clone()),
            None => (self.size != manifest.size).then(|| self.size.to_string()),
        });
        for (name, spec) in &manifest.options {
            let value = self.options.get(name).unwrap_or(&spec.default);
            let in_preset = preset.and_then(|preset| preset.options.get(name));
            let is_told = match &manifest.next {
                Some(level) if level == name => with_level && in_preset.is_none(),
                _ => value != in_preset.unwrap_or(&spec.default),
            };
            if is_told {
                parts.push(spec.phrase(value));
            }
        }
        parts
    }
}

fn size_as_text<S: Serializer>(size: &Size, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(size)
}
