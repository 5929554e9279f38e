//! The files that the player has chosen for options, for the menu to offer again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Folders, read};
use crate::mods::Variant;

/// For each option.
const MOST_KEPT: usize = 20;

/// By mod, then by option, the latest first. Part of what is stored, so it can only be added to.
type Paths = BTreeMap<String, BTreeMap<String, Vec<PathBuf>>>;

/// A convenience only: if it cannot be read or written, a path has to be typed again.
pub struct RecentFiles(PathBuf);

impl RecentFiles {
    /// Touches nothing until it is used.
    pub fn new(folders: &Folders) -> Self {
        Self(folders.data.join("recent-files.json"))
    }

    fn all(&self) -> Paths {
        read(&self.0).ok().and_then(|source| serde_json::from_str(&source.text).ok()).unwrap_or_default()
    }

    /// Those that are still there, the latest first.
    pub fn of(&self, mod_name: &str, option: &str) -> Vec<PathBuf> {
        let paths = self.all().get_mut(mod_name).and_then(|options| options.remove(option));
        paths.into_iter().flatten().filter(|path| path.is_file()).collect()
    }

    /// Puts the files of `variant` first.
    pub fn remember(&self, variant: &Variant) {
        for (option, file) in variant.player_files() {
            if let Some(path) = file.path() {
                self.put_first(&variant.manifest().name, option, path);
            }
        }
    }

    fn put_first(&self, mod_name: &str, option: &str, path: &Path) {
        let mut all = self.all();
        let paths = all.entry(mod_name.to_owned()).or_default().entry(option.to_owned()).or_default();
        if paths.first().is_some_and(|first| first == path) {
            return;
        }
        paths.retain(|other| other != path);
        paths.insert(0, path.to_owned());
        paths.truncate(MOST_KEPT);
        if let (Ok(json), Some(folder)) = (serde_json::to_string_pretty(&all), self.0.parent()) {
            fs::create_dir_all(folder).and_then(|()| fs::write(&self.0, json)).ok();
        }
    }
}
