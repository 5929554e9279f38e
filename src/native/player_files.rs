//! The player's own files as the values of options: finding them, reading them and remembering them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::disk::{self, Folders};
use crate::diagnostic::Result;
use crate::mods::{OptionValue, PlayerFile, Variant};

/// How many recent files are kept for each option.
const MAX_RECENT: usize = 20;

/// Sets an option to a value as the player typed it. If the option is a file, that is read from the disk.
pub fn set_option(variant: &mut Variant, name: &str, typed: &str) -> Result<()> {
    let is_file = variant.manifest().option(name)?.file;
    match is_file.then(|| locate(typed)).flatten() {
        Some(path) => variant.choose_player_file(name, read(&path)?),
        None => variant.set_text(name, typed),
    }
}

/// Returns `variant` with the player's files as they are on the disk now. If a file is gone, its copy is kept.
pub fn read_again(variant: &Variant) -> Result<Variant> {
    let mut current = variant.clone();
    for (name, file) in variant.player_files() {
        if let Some(path) = file.path().filter(|path| path.exists()) {
            current.set(name, OptionValue::File(read(path)?))?;
        }
    }
    Ok(current)
}

fn read(path: &Path) -> Result<PlayerFile> {
    let bytes = disk::read(path, PlayerFile::MAX_MIB)?;
    let file = PlayerFile::decode(&disk::file_name(path), path.display(), &bytes)?;
    Ok(file.with_path(std::path::absolute(path).ok()))
}

/// Finds the file that the player means.
///
/// When a file is dropped on a terminal, its path may come in quotes, with escaped spaces, as a URL or with a space
/// at its end. No shell has expanded a `~` in it either.
fn locate(typed: &str) -> Option<PathBuf> {
    let trimmed = typed.trim();
    let mut forms = vec![typed.to_owned(), trimmed.trim_matches(['"', '\'']).to_owned()];
    forms.extend(shlex::split(trimmed).filter(|words| words.len() == 1).unwrap_or_default());
    forms.extend(
        trimmed.strip_prefix("file://").map(|url| percent_decode_str(url).decode_utf8_lossy().into_owned()),
    );
    let expand = |form: String| match (form.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(form),
    };
    forms.into_iter().map(expand).find(|path| path.exists())
}

/// The paths by mod and then by option, the latest first. This is the layout of a stored file.
type Paths = BTreeMap<String, BTreeMap<String, Vec<PathBuf>>>;

/// The files that the player has chosen lately, for the menu to offer again.
///
/// Errors are ignored: at worst a path has to be typed again.
pub struct RecentFiles(PathBuf);

impl RecentFiles {
    /// Reads nothing until it is used.
    pub fn new(folders: &Folders) -> Self {
        Self(folders.data.join("recent-files.json"))
    }

    fn all(&self) -> Paths {
        disk::read_text(&self.0, 1)
            .ok()
            .and_then(|source| serde_json::from_str(&source.text).ok())
            .unwrap_or_default()
    }

    /// Lists the files of an option that still exist, the latest first.
    pub fn of(&self, mod_name: &str, option: &str) -> Vec<PathBuf> {
        let paths = self.all().get_mut(mod_name).and_then(|options| options.remove(option));
        paths.into_iter().flatten().filter(|path| path.is_file()).collect()
    }

    /// Moves the files of `variant` to the top of their lists.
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
        paths.truncate(MAX_RECENT);
        if let (Ok(json), Some(folder)) = (serde_json::to_string_pretty(&all), self.0.parent()) {
            fs::create_dir_all(folder).and_then(|()| fs::write(&self.0, json)).ok();
        }
    }
}
