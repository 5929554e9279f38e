//! Notices when a modder saves a file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::mods::{Files, MANIFEST, Mod};

/// When a file was last written, and its length. `None` if that cannot be found out.
type Stamp = Option<(SystemTime, u64)>;

/// Notices saves in a mod's folder, by polling.
pub struct Watcher {
    folder: PathBuf,
    /// Those that its options name.
    data_files: Vec<String>,
    seen: Vec<(String, Stamp)>,
}

impl Watcher {
    /// How often to ask.
    pub const INTERVAL: Duration = Duration::from_millis(250);

    /// `None` for a mod that has no folder.
    pub fn new(module: &Mod) -> Option<Self> {
        let folder = module.folder.clone()?;
        let data_files: Vec<String> = module.manifest.own_files().map(|(_, name)| name.to_owned()).collect();
        Some(Self { seen: stamps(&folder, &data_files), folder, data_files })
    }

    /// Whether a file that the game runs on has been saved since the last call.
    pub fn changed(&mut self) -> bool {
        let now = stamps(&self.folder, &self.data_files);
        std::mem::replace(&mut self.seen, now) != self.seen
    }
}

fn stamps(folder: &Path, data_files: &[String]) -> Vec<(String, Stamp)> {
    let mut stamps = Vec::new();
    for name in Files::list(folder).unwrap_or_default() {
        if name == MANIFEST || name.ends_with(".lua") || data_files.contains(&name) {
            let stamp = stamp(&folder.join(&name));
            stamps.push((name, stamp));
        }
    }
    stamps
}

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}
