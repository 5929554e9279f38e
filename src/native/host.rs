//! What a session gets from this machine: the time, the files of mods, and word that those files have changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant, SystemTime};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{self, TimeZone};

use super::disk::Folders;
use super::nets::NetCache;
use super::{history, lookup, mod_folder, player_files};
use crate::diagnostic::Result;
use crate::mods::{Mod, Variant, is_script};
use crate::play::{SavedGames, Store, Summary, Time};
use crate::session::{Host, ModFiles};

/// A host that reads mods and nets from the user's folders, and saves games in `store`.
pub fn host(folders: &Folders, store: Option<Arc<dyn Store>>) -> Host {
    Host {
        store,
        files: Some(Arc::new(DiskFiles { installed: folders.mods() })),
        nets: Some(Arc::new(NetCache::in_folder(&folders.cache))),
    }
}

/// The time on this machine.
pub fn now() -> Time {
    static FIRST_ASKED: LazyLock<Instant> = LazyLock::new(Instant::now);
    Time { now: Timestamp::now(), uptime: FIRST_ASKED.elapsed() }
}

/// The player's local date.
pub fn today() -> Date {
    // Without this, jiff would keep the old time zone for minutes after the player has changed it.
    tz::reset_system_time_zone_cache();
    TimeZone::system().to_datetime(Timestamp::now()).date()
}

struct DiskFiles {
    installed: PathBuf,
}

impl ModFiles for DiskFiles {
    fn read_mod(&self, folder: &Path) -> Result<Mod> {
        Ok(mod_folder::read(folder)?)
    }

    fn read_player_files(&self, variant: &Variant) -> Result<Variant> {
        player_files::read_again(variant)
    }

    fn find_mod(&self, game: &Summary, games: &SavedGames) -> Option<Mod> {
        history::current_mod(game, games, &Vec::from_iter(lookup::all(&self.installed)))
    }
}

/// Notices when a file in a mod's folder, or one of the player's level files, is saved. It works by polling.
pub struct Watcher {
    variant: Variant,
    /// The mod as it was last saved. It may name files that the game lacks, because it has failed to load.
    edited: Option<Mod>,
    seen: Vec<(PathBuf, Stamp)>,
    last_poll: Instant,
}

/// When a file was last written, and its length. It is `None` if the file cannot be read.
type Stamp = Option<(SystemTime, u64)>;

impl Watcher {
    const INTERVAL: Duration = Duration::from_millis(250);

    /// `None` if the game uses no file on the disk.
    pub fn new(variant: &Variant) -> Option<Self> {
        let seen = stamps(variant, None);
        let has_files = variant.module.folder.is_some() || !seen.is_empty();
        has_files.then(|| Self { variant: variant.clone(), edited: None, seen, last_poll: Instant::now() })
    }

    /// How long it is until [`has_changed`](Self::has_changed) will look at the files again.
    pub fn next_poll(&self) -> Duration {
        Self::INTERVAL.saturating_sub(self.last_poll.elapsed())
    }

    /// Whether a file has been saved since the last time that this returned true.
    pub fn has_changed(&mut self) -> bool {
        if !self.next_poll().is_zero() {
            return false;
        }
        self.last_poll = Instant::now();
        if stamps(&self.variant, self.edited.as_ref()) == self.seen {
            return false;
        }
        self.edited = self.variant.module.folder.as_deref().and_then(|folder| mod_folder::read(folder).ok());
        self.seen = stamps(&self.variant, self.edited.as_ref());
        true
    }
}

fn stamps(variant: &Variant, edited: Option<&Mod>) -> Vec<(PathBuf, Stamp)> {
    let mut paths: Vec<PathBuf> =
        variant.player_files().filter_map(|(_, file)| Some(file.path()?.into())).collect();
    if let Some(folder) = &variant.module.folder {
        let held = &variant.module.files;
        let latest = edited.unwrap_or(&variant.module);
        let mut added = mod_folder::list_files(folder).unwrap_or_default();
        added.retain(|name| (is_script(name) || latest.may_read(name)) && !held.contains(name));
        let names = held.iter().map(|(name, _)| name).chain(added.iter().map(String::as_str));
        paths.extend(names.map(|name| folder.join(name)));
    }
    paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}
