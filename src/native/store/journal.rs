//! A journal holds a game's latest turns until they are committed to the save file.
//!
//! A commit waits for the disk, which is too slow to do on every key press. So a turn is first appended to the game's
//! journal, where it survives the death of the process, and the committer takes it from there. SQLite's write-ahead
//! log would do the same, but it needs shared memory, which network folders lack, and it silently ends at any damage.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rusqlite::Connection;

use super::errors::cannot_use;
use super::games::{self, Change};
use super::row::{Version, seal, unseal};
use crate::diagnostic::Diagnostic;
use crate::play::{GameId, SavedGames};

/// An entry starts with its length, and then that length with every bit flipped. This tells a damaged length
/// apart from an entry that a kill has cut off.
const HEADER_BYTES: usize = 8;

/// The journal of a game that this process has claimed.
pub(super) struct Journal {
    pub id: GameId,
    path: PathBuf,
    file: File,
    state: Mutex<State>,
    /// The game stays locked for as long as this process may empty or remove the file.
    _lock: Option<Lock>,
}

#[derive(Default)]
struct State {
    /// The changes that have yet to be committed.
    pending: Vec<Change>,
    file_length: u64,
    is_superseded: bool,
    is_closed: bool,
}

impl Journal {
    /// Opens a journal, and keeps any changes that an earlier process left in it. On success it takes over `lock`.
    pub fn open(folder: &Path, id: GameId, lock: &mut Option<Lock>) -> Result<Self> {
        let (path, Entries { changes, bytes, .. }) = (path(folder, id), Entries::read(folder, id));
        let file = File::options().create(true).append(true).open(&path);
        let file = file.and_then(|file| truncate(&path, bytes).map(|()| file));
        let file = file.map_err(|error| cannot_use(&path, &error))?;
        let state = Mutex::new(State { pending: changes, file_length: bytes, ..State::default() });
        Ok(Self { id, path, file, state, _lock: lock.take() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Appends a change, which from then on survives a kill. Returns its place in the file.
    pub fn append(&self, change: Change) -> Result<Range<u64>> {
        let sealed = seal(self.id, &change)?;
        let entry = [&header(sealed.len().try_into()?)[..], &sealed].concat();
        let mut state = self.state();
        let start = state.file_length;
        if let Err(error) = (&self.file).write_all(&entry) {
            truncate(&self.path, start).ok();
            return Err(cannot_use(&self.path, &error));
        }
        state.pending.push(change);
        state.file_length += entry.len() as u64;
        Ok(start..state.file_length)
    }

    /// Flushes the file, so that what has been appended survives a power cut.
    pub fn sync(&self) {
        self.file.sync_data().ok();
    }

    /// Hands out the changes for a commit, which must end in [`put_back`](Self::put_back) or
    /// [`note_commit`](Self::note_commit).
    pub fn take_pending(&self) -> Vec<Change> {
        std::mem::take(&mut self.state().pending)
    }

    pub fn put_back(&self, changes: Vec<Change>) {
        self.state().pending.splice(..0, changes);
    }

    /// Records that `changes` have been committed as far as they applied, leaving the game at the version `stored`.
    pub fn note_commit(&self, changes: &[Change], stored: Option<Version>) {
        let mut state = self.state();
        // Another reader of the journal may already have committed even later changes.
        let mut own = changes.last().into_iter().chain(&state.pending);
        state.is_superseded |= !own.any(|change| Some(change.row.version()) == stored);
        if state.pending.is_empty() && !state.is_closed && truncate(&self.path, 0).is_ok() {
            state.file_length = 0;
        }
    }

    /// Returns whether the stored game has been deleted, or another process has played on in it.
    pub fn is_superseded(&self) -> bool {
        self.state().is_superseded
    }

    /// Records that nothing more will be appended.
    pub fn close(&self) {
        self.state().is_closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.state().is_closed
    }
}

/// Changes that have not been committed stay in the file, for the next reader.
impl Drop for Journal {
    fn drop(&mut self) {
        if self.state().pending.is_empty() {
            fs::remove_file(&self.path).ok();
        }
    }
}

/// Truncates a file by its path, since Windows does not allow that through a handle that only appends.
fn truncate(path: &Path, length: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(length)
}

pub(super) fn path(folder: &Path, id: GameId) -> PathBuf {
    folder.join(format!("game-{id}.journal"))
}

/// Lists the games that have a journal.
fn ids(folder: &Path) -> impl Iterator<Item = GameId> {
    let id = |file: fs::DirEntry| {
        file.file_name().to_str()?.strip_prefix("game-")?.strip_suffix(".journal")?.parse().ok()
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(id)
}

/// The entries of a journal, up to the first that is damaged.
#[derive(Default)]
pub(super) struct Entries {
    changes: Vec<Change>,
    /// The number of bytes that they take in the file.
    bytes: u64,
    /// Whether something follows them that cannot be read.
    pub is_damaged: bool,
}

impl Entries {
    pub fn read(folder: &Path, id: GameId) -> Self {
        match fs::read(path(folder, id)) {
            Ok(bytes) => Self::parse(id, &bytes),
            Err(error) => Self { is_damaged: error.kind() != io::ErrorKind::NotFound, ..Self::default() },
        }
    }

    /// An entry that is cut off does not count as damage, since its turn was never shown.
    fn parse(id: GameId, mut bytes: &[u8]) -> Self {
        let mut entries = Self::default();
        while let Some((&start, rest)) = bytes.split_first_chunk::<HEADER_BYTES>() {
            let length = u64::from_le_bytes(start) as u32;
            if start != header(length) {
                return Self { is_damaged: true, ..entries };
            }
            let Some((sealed, rest)) = rest.split_at_checked(length as usize) else { break };
            let Ok(change) = unseal(id, sealed) else { return Self { is_damaged: true, ..entries } };
            entries.changes.push(change);
            entries.bytes += (HEADER_BYTES + sealed.len()) as u64;
            bytes = rest;
        }
        entries
    }
}

fn header(length: u32) -> [u8; HEADER_BYTES] {
    (u64::from(length) | u64::from(!length) << 32).to_le_bytes()
}

/// All journals in a folder, whether their games are still being played or were killed.
pub(super) struct Journals(BTreeMap<GameId, Entries>);

impl Journals {
    pub fn read(folder: &Path) -> Self {
        Self(ids(folder).map(|id| (id, Entries::read(folder, id))).collect())
    }

    /// Returns whether they hold any change that `db` lacks.
    pub fn are_ahead_of(&self, db: &Connection) -> Result<bool> {
        for (&id, entries) in &self.0 {
            if !games::unapplied(db, id, &entries.changes)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lists the `count` games with the highest numbers, or else all, each as far as its journal has it.
    pub fn list_games(&self, db: &Connection, count: Option<usize>) -> Result<SavedGames> {
        let mut newer = BTreeMap::new();
        for (&id, entries) in &self.0 {
            newer.extend(games::unapplied(db, id, &entries.changes)?.last().map(|last| (id, &last.row)));
        }
        let mut saved = games::list(db, &newer, count)?;
        for (&id, _) in self.0.iter().filter(|(_, entries)| entries.is_damaged) {
            let has_earlier_turns = newer.contains_key(&id) || games::is_listed(db, id)?;
            if has_earlier_turns { &mut saved.cut_short } else { &mut saved.damaged }.push(id);
        }
        Ok(saved)
    }

    pub fn apply_to(&self, db: &Connection) -> Result<()> {
        self.0.iter().try_for_each(|(&id, entries)| games::apply(db, id, &entries.changes))
    }
}

/// Flushes every journal to the disk, for when they cannot be committed.
pub(super) fn sync_all(folder: &Path) {
    for id in ids(folder) {
        File::options().append(true).open(path(folder, id)).and_then(|file| file.sync_data()).ok();
    }
    // A new file is not on the disk until its folder is. Windows cannot open a folder, and does not need to.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// A locked file, which keeps other processes out. The lock ends with the process, however that dies.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Locks a game, and fails only if another process has it. Where no file can be made there is no lock, so that
    /// the game can still be read and played.
    pub fn game(folder: &Path, id: GameId) -> Result<Option<Self>, Diagnostic> {
        let path = folder.join(format!("game-{id}.lock"));
        let Ok(file) = File::create(&path) else { return Ok(None) };
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(
                Diagnostic::new(format!("game {id} is open in another tilemod")).help("close it there first")
            );
        }
        Ok(Some(Self { path, _file: file }))
    }

    /// Locks the file at `path`, and waits for as long as another process has it.
    pub fn wait_for(path: PathBuf) -> io::Result<Self> {
        let file = File::create(&path)?;
        file.lock()?;
        Ok(Self { path, _file: file })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
