//! Notices when a file that a game runs on is saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::mods::Variant;
use crate::native::mod_folder;

/// When a file was last written, and its length. `None` if that cannot be found out.
type Stamp = Option<(SystemTime, u64)>;

/// Notices saves in a mod's folder and of the player's files, by polling.
pub struct Watcher {
    variant: Variant,
    seen: Vec<(PathBuf, Stamp)>,
}

impl Watcher {
    /// How often to ask.
    pub const INTERVAL: Duration = Duration::from_millis(250);

    /// `None` if the game runs on nothing that is on the disk.
    pub fn new(variant: &Variant) -> Option<Self> {
        let seen = stamps(variant);
        (variant.module.folder.is_some() || !seen.is_empty()).then(|| Self { variant: variant.clone(), seen })
    }

    /// Whether a file that the game runs on has been saved since the last call.
    pub fn changed(&mut self) -> bool {
        let now = stamps(&self.variant);
        std::mem::replace(&mut self.seen, now) != self.seen
    }
}

fn stamps(variant: &Variant) -> Vec<(PathBuf, Stamp)> {
    let mut paths: Vec<PathBuf> =
        variant.player_files().filter_map(|(_, file)| Some(file.path()?.into())).collect();
    if let Some(folder) = &variant.module.folder {
        let held = &variant.module.files;
        let mut added = mod_folder::list_scripts(folder).unwrap_or_default();
        added.retain(|name| !held.contains(name));
        let names = held.iter().map(|(name, _)| name).chain(added.iter().map(String::as_str));
        paths.extend(names.map(|name| folder.join(name)));
    }
    paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}
