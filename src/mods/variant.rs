//! The choices that a player makes before a game.

use std::sync::Arc;

use super::{
    DailySetting, MANIFEST, Manifest, Mod, OptionSpec, OptionValue, Options, PlayerFile, Preset, Setting,
    player_file,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Size;
use crate::text::decode;

/// A mod with its size and options chosen: all that the rules of a game depend on.
#[derive(Clone, Debug)]
pub struct Variant {
    pub module: Arc<Mod>,
    pub size: Size,
    pub options: Options,
}

impl Variant {
    /// The mod at its own size and options.
    pub fn new(module: Arc<Mod>) -> Self {
        let manifest = &module.manifest;
        let options =
            manifest.options.iter().map(|(name, spec)| (name.clone(), spec.default.clone())).collect();
        Self { size: manifest.size, options, module }
    }

    /// What is played when the player has chosen nothing: the mod's default preset, if it has one.
    pub fn usual(module: Arc<Mod>) -> Self {
        let plain = Self::new(module);
        match plain.manifest().default_preset() {
            Some(preset) => plain.with_preset(preset),
            None => plain,
        }
    }

    pub fn chosen(module: Arc<Mod>, size: Size, options: &Options) -> Result<Self> {
        let mut variant = Self::new(module).with_options(options)?;
        variant.resize(size)?;
        Ok(variant)
    }

    pub fn manifest(&self) -> &Manifest {
        &self.module.manifest
    }

    /// The mod's description, as it reads with these options.
    pub fn description(&self) -> String {
        self.manifest().description(&self.options)
    }

    pub fn resize(&mut self, size: Size) -> Result<()> {
        let manifest = self.manifest();
        if !manifest.resizable && size != manifest.size {
            return Err(
                Diagnostic::new(format!("`{}` sets its own size", manifest.name)).help("leave out --size")
            );
        }
        self.size = size;
        Ok(())
    }

    /// Reads no file but the mod's own, so it is safe for values that a stranger wrote.
    pub fn set(&mut self, name: &str, value: OptionValue) -> Result<()> {
        let spec = self.manifest().option(name)?;
        let value = spec.admit(name, value)?;
        if let (true, OptionValue::Text(own)) = (spec.file, &value) {
            if !self.module.files.contains(own) {
                self.module = Arc::new(self.module.with_file(own)?);
            }
            self.module.text_for(name, own)?;
        }
        self.options.insert(name.to_owned(), value);
        Ok(())
    }

    /// Sets an option to a value as the player typed it. A file is read from the disk.
    pub fn set_text(&mut self, name: &str, text: &str) -> Result<()> {
        let spec = self.manifest().option(name)?;
        if !spec.file {
            return self.set(name, spec.read(text));
        }
        self.choose_file(name, self.file_at(text)?)
    }

    /// Sets an option that is a file. Another file begins at level 1.
    pub fn choose_file(&mut self, name: &str, file: OptionValue) -> Result<()> {
        let before = self.options[name].clone();
        self.set(name, file)?;
        if self.options[name] != before
            && let Some(first) = self.at_level(1)
        {
            *self = first;
        }
        Ok(())
    }

    /// A copy of one of the mod's own files is that file, and shares its records.
    fn file_at(&self, typed: &str) -> Result<OptionValue> {
        let files = &self.module.files;
        let file = match player_file::locate(typed) {
            Some(path) => PlayerFile::read(&path)?,
            None if files.with(typed.trim())?.contains(typed.trim()) => {
                return Ok(OptionValue::Text(typed.trim().to_owned()));
            }
            None => {
                return Err(Diagnostic::new(format!("there is no file `{}`", typed.trim()))
                    .help("give its path, from this folder or in full"));
            }
        };
        // Of the spare files, which may be many, only one of the same name is compared.
        let namesake = files.spare_names().find(|name| name.rsplit('/').next() == Some(&file.name()));
        let files = files.with(namesake.unwrap_or(MANIFEST))?;
        let own = files.iter().find(|(_, bytes)| file.text() == Some(&decode(bytes)));
        Ok(own.map_or(OptionValue::File(file), |(name, _)| OptionValue::Text(name.to_owned())))
    }

    /// The text that a script gets for an option, if that is a file.
    pub fn file_text(&self, name: &str) -> Option<String> {
        match &self.options[name] {
            OptionValue::File(file) => file.text().map(str::to_owned),
            OptionValue::Text(own) if self.manifest().options[name].file => {
                self.module.text_for(name, own).ok()
            }
            _ => None,
        }
    }

    /// The player's own files, each after its option.
    pub fn player_files(&self) -> impl Iterator<Item = (&String, &PlayerFile)> {
        self.options.iter().filter_map(|(name, value)| match value {
            OptionValue::File(file) => Some((name, file)),
            _ => None,
        })
    }

    /// With the player's files as they are on the disk now. The copy stays of one that is gone.
    pub fn with_files_read_again(&self) -> Result<Self> {
        let mut current = self.clone();
        for (name, file) in self.player_files() {
            if let Some(path) = file.path().filter(|path| path.exists()) {
                current.set(name, OptionValue::File(PlayerFile::read(path)?))?;
            }
        }
        Ok(current)
    }

    /// With the size and options of one of the mod's presets. The others stay.
    pub fn with_preset(&self, preset: &Preset) -> Self {
        let mut options = self.options.clone();
        options.extend(preset.options.clone());
        Self { module: self.module.clone(), size: preset.size, options }
    }

    /// The same, in place of the preset that it has now. What the player has chosen besides that stays.
    pub fn switched_to(&self, preset: &Preset) -> Self {
        let mut plain = self.clone();
        let old = self.setting().preset().into_iter().flat_map(|old| old.options.keys());
        plain.options.extend(old.map(|name| (name.clone(), self.manifest().options[name].default.clone())));
        let switched = plain.with_preset(preset);
        let is_same_file =
            |(name, spec): (&String, &OptionSpec)| !spec.file || switched.options[name] == self.options[name];
        match switched.at_level(1) {
            Some(first) if !self.manifest().options.iter().all(is_same_file) => first,
            _ => switched,
        }
    }

    /// What everyone plays as the daily game of a mod, if it has one.
    pub fn daily(module: Arc<Mod>) -> Option<Self> {
        match module.manifest.daily.as_ref()? {
            DailySetting::Defaults => Some(Self::usual(module.clone())),
            DailySetting::Preset(preset) => Some(Self::new(module.clone()).with_preset(preset)),
        }
    }

    pub fn with_options(mut self, options: &Options) -> Result<Self> {
        options.iter().try_for_each(|(name, value)| self.set(name, value.clone()))?;
        Ok(self)
    }

    /// For telling the player.
    pub fn setting(&self) -> Setting<'_> {
        Setting { manifest: self.manifest(), size: self.size, options: &self.options }
    }

    /// The size and options that differ from the mod's own, as they are typed: "5x5, target=512".
    pub fn choices(&self) -> String {
        let size = (self.size != self.manifest().size).then(|| self.size.to_string());
        let options = self.changed_options().map(|(name, value)| format!("{name}={value}"));
        size.into_iter().chain(options).collect::<Vec<_>>().join(", ")
    }

    pub fn changed_options(&self) -> impl Iterator<Item = (&String, &OptionValue)> {
        self.options.iter().filter(|&(name, value)| self.manifest().options[name].default != *value)
    }

    /// The very same game in another edition of the mod, if that [plays alike](Mod::plays_like).
    pub fn unchanged_in(&self, module: &Arc<Mod>) -> Option<Self> {
        let same = Self::chosen(module.clone(), self.size, &self.options).ok();
        let has_same_texts =
            |same: &Self| self.options.keys().all(|name| same.file_text(name) == self.file_text(name));
        same.filter(|same| module.plays_like(&self.module) && has_same_texts(same))
    }

    /// Another edition of the mod, with as many of the player's choices as still apply.
    pub fn carried_to(&self, module: Arc<Mod>) -> Self {
        let mut carried = Self::new(module);
        if self.size != self.manifest().size {
            carried.resize(self.size).ok();
        }
        for (name, value) in self.changed_options() {
            carried.set(name, value.clone()).ok();
        }
        carried
    }

    /// The value of the [`level_option`](Manifest::level_option).
    pub fn level(&self) -> Option<i64> {
        match self.options[self.manifest().level_option()?] {
            OptionValue::Integer(level) => Some(level),
            _ => None,
        }
    }

    /// At another [`level`](Self::level), if the manifest allows it.
    pub fn at_level(&self, level: i64) -> Option<Self> {
        let mut other = self.clone();
        other.set(self.manifest().level_option()?, OptionValue::Integer(level)).ok()?;
        Some(other)
    }

    /// Fails if the mod's script has listed so many `levels`, and this is not one of them.
    pub fn check_level(&self, levels: Option<usize>) -> Result<()> {
        match (self.manifest().level_option(), self.level(), levels) {
            (Some(option), Some(level), Some(levels)) if !(1..=levels as i64).contains(&level) => {
                let help =
                    if level < 1 { "the least is 1".to_owned() } else { format!("the most is {levels}") };
                let error = Diagnostic::new(format!("the option `{option}` cannot be `{level}`"));
                let error = error.help(help).wrong_usage();
                if self.options[option] == self.manifest().options[option].default {
                    return Err(error.at_key(&self.module.files.source(MANIFEST)?, 0, option));
                }
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// With the next value of the option that `goal.next` names. Only a script knows if the hook `levels` ends before.
    pub fn next(&self) -> Option<Self> {
        let name = self.manifest().next.as_ref()?;
        let mut next = self.clone();
        next.set(name, self.manifest().options[name].after(&self.options[name])?).ok()?;
        Some(next)
    }
}
