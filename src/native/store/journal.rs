//! A game's latest turns, on their way into the save file.
//!
//! A commit waits for the disk, which takes too long for a key. So a turn is first appended to the game's
//! journal, which is enough to survive the death of the process, and the `committer` takes it from there.
//! SQLite's write-ahead log would do the same, but it needs shared memory, which network folders lack, and
//! it takes damage for its end.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rusqlite::Connection;

use super::errors::cannot_use;
use super::lock::Lock;
use super::row::Version;
use super::seal::{seal, unseal};
use super::write::{self, Change};
use crate::play::GameId;

/// An entry starts with its length, and the same with every bit flipped. That tells a damaged length from the
/// length of an entry that a kill has cut off.
const HEADER_BYTES: usize = 8;

pub(super) fn path(folder: &Path, id: GameId) -> PathBuf {
    folder.join(format!("game-{id}.journal"))
}

/// The games that have a journal.
fn ids(folder: &Path) -> impl Iterator<Item = GameId> {
    let id = |file: fs::DirEntry| {
        file.file_name().to_str()?.strip_prefix("game-")?.strip_suffix(".journal")?.parse().ok()
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(id)
}

/// What a journal holds, as far as it is sound.
#[derive(Default)]
pub(super) struct Entries {
    pub changes: Vec<Change>,
    /// The room that they take in the file.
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

    /// An entry that is cut off is no damage: its turn was never shown.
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
pub(super) struct Journals(pub BTreeMap<GameId, Entries>);

impl Journals {
    pub fn read(folder: &Path) -> Self {
        Self(ids(folder).map(|id| (id, Entries::read(folder, id))).collect())
    }

    /// Whether they hold anything that `db` lacks.
    pub fn are_ahead_of(&self, db: &Connection) -> Result<bool> {
        for (&id, entries) in &self.0 {
            if !write::still_to_apply(db, id, &entries.changes)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn apply_to(&self, db: &Connection) -> Result<()> {
        self.0.iter().try_for_each(|(&id, entries)| write::apply(db, id, &entries.changes))
    }
}

/// Puts every journal on the disk, for when they cannot be committed.
pub(super) fn sync_all(folder: &Path) {
    for id in ids(folder) {
        File::options().append(true).open(path(folder, id)).and_then(|file| file.sync_data()).ok();
    }
    // A new file is not on the disk until its folder is. Windows cannot open a folder, and does not need to.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// The journal of a game that this process has claimed.
pub(super) struct Journal {
    pub id: GameId,
    path: PathBuf,
    file: File,
    state: Mutex<State>,
    /// Nobody else may append to the file for as long as it may be emptied or removed here.
    _lock: Option<Lock>,
}

#[derive(Default)]
struct State {
    /// The changes that have yet to be committed.
    pending: Vec<Change>,
    file_length: u64,
    is_overtaken: bool,
    is_closed: bool,
}

impl Journal {
    /// Goes on from what an earlier process may have left in it. It takes over `lock` if that works.
    pub fn open(folder: &Path, id: GameId, lock: &mut Option<Lock>) -> Result<Self> {
        let (path, Entries { changes, bytes, .. }) = (path(folder, id), Entries::read(folder, id));
        let file = File::options().create(true).append(true).open(&path);
        let file = file.and_then(|file| cut(&path, bytes).map(|()| file));
        let file = file.map_err(|error| cannot_use(&path, &error))?;
        let state = Mutex::new(State { pending: changes, file_length: bytes, ..State::default() });
        Ok(Self { id, path, file, state, _lock: lock.take() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From now on `change` survives a kill. Returns where it lies in the file.
    pub fn append(&self, change: Change) -> Result<Range<u64>> {
        let sealed = seal(self.id, &change)?;
        let entry = [&header(sealed.len().try_into()?)[..], &sealed].concat();
        let mut state = self.state();
        let start = state.file_length;
        if let Err(error) = (&self.file).write_all(&entry) {
            cut(&self.path, start).ok();
            return Err(cannot_use(&self.path, &error));
        }
        state.pending.push(change);
        state.file_length += entry.len() as u64;
        Ok(start..state.file_length)
    }

    /// From now on what has been appended survives a power cut.
    pub fn sync(&self) {
        self.file.sync_data().ok();
    }

    /// For a commit, which ends in [`put_back`](Self::put_back) or [`note_commit`](Self::note_commit).
    pub fn take_pending(&self) -> Vec<Change> {
        std::mem::take(&mut self.state().pending)
    }

    pub fn put_back(&self, changes: Vec<Change>) {
        self.state().pending.splice(..0, changes);
    }

    /// `changes` have been applied as far as they fit, and have left the game at the version `stored`.
    pub fn note_commit(&self, changes: &[Change], stored: Option<Version>) {
        let mut state = self.state();
        // A reader may have committed even later changes from the file.
        let mut own = changes.last().into_iter().chain(&state.pending);
        state.is_overtaken |= !own.any(|change| Some(change.row.version()) == stored);
        if state.pending.is_empty() && !state.is_closed && cut(&self.path, 0).is_ok() {
            state.file_length = 0;
        }
    }

    /// Whether the stored game has gone, or somebody else has played on in it.
    pub fn is_overtaken(&self) -> bool {
        self.state().is_overtaken
    }

    /// Notes that nothing more will be appended.
    pub fn close(&self) {
        self.state().is_closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.state().is_closed
    }
}

/// What has not been committed stays in the file for the next reader.
impl Drop for Journal {
    fn drop(&mut self) {
        if self.state().pending.is_empty() {
            fs::remove_file(&self.path).ok();
        }
    }
}

/// It takes a path, since Windows does not let a file be shortened through a handle that only appends.
fn cut(path: &Path, length: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(length)
}
