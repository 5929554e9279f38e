//! A game's latest turns, on their way into the save file.
//!
//! A commit waits for the disk, which takes too long for a key. So a turn is first appended to the game's
//! journal, which is enough to survive the death of the process, and a thread commits what has gathered there.
//! SQLite's write-ahead log would do the same, but it needs shared memory, which network folders lack, and
//! it takes damage for its end.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use rusqlite::Connection;

use super::database::Database;
use super::errors::cannot_use;
use super::seal::{seal, unseal};
use super::write::{self, Change};
use crate::play::GameId;

/// How long turns gather for one commit. With the commit itself, this has to stay under a second.
const COMMIT_INTERVAL: Duration = Duration::from_millis(400);

/// A journal can only be emptied between two turns. Where turns come without a pause, they wait for a commit
/// after this many bytes.
const BYTES_BETWEEN_PAUSES: u64 = 4 << 20;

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

/// Puts every journal on the disk, for a process that has no time to commit.
pub(super) fn sync_all(folder: &Path) {
    for id in ids(folder) {
        File::options().append(true).open(path(folder, id)).and_then(|file| file.sync_data()).ok();
    }
    sync_names(folder);
}

/// A new file is not on the disk until its folder is. Windows cannot open a folder, and does not need to.
fn sync_names(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// The journal of a game that this process has claimed. Dropping it commits what is left.
pub(super) struct Journal {
    shared: Arc<Shared>,
    wake: Option<SyncSender<()>>,
    /// The thread ends when both senders are dropped.
    committer: Option<(Sender<()>, JoinHandle<()>)>,
}

struct Shared {
    folder: PathBuf,
    id: GameId,
    file: File,
    pending: Mutex<Pending>,
    /// Held during a commit, so that changes reach the save file in their order.
    committing: Mutex<()>,
}

struct Pending {
    /// Those that have yet to be committed.
    changes: Vec<Change>,
    file_length: u64,
    /// Whether the stored game has gone, or somebody else has played on in it.
    is_overtaken: bool,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Journal {
    /// Goes on from what an earlier process may have left in it.
    pub fn open(folder: &Path, id: GameId) -> Result<Self> {
        Self::try_open(folder, id).map_err(|error| cannot_use(&path(folder, id), &error))
    }

    fn try_open(folder: &Path, id: GameId) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path(folder, id))?;
        let Entries { changes, bytes, .. } = Entries::read(folder, id);
        let shared = Arc::new(Shared {
            folder: folder.to_owned(),
            id,
            file,
            pending: Mutex::new(Pending { changes, file_length: bytes, is_overtaken: false }),
            committing: Mutex::default(),
        });
        shared.cut_to(bytes)?;
        let ((wake, woken), (stop, stopped)) = (mpsc::sync_channel(1), mpsc::channel());
        let theirs = shared.clone();
        let thread = thread::Builder::new().name("saves".into());
        let thread = thread.spawn(move || theirs.keep_committing(&woken, &stopped))?;
        Ok(Self { shared, wake: Some(wake), committer: Some((stop, thread)) })
    }

    /// From now on `change` survives a kill, and within a second a power cut.
    pub fn append(&self, change: Change) -> Result<()> {
        let shared = &self.shared;
        let sealed = seal(shared.id, &change)?;
        let entry = [&header(sealed.len().try_into()?)[..], &sealed].concat();
        let mut pending = locked(&shared.pending);
        let before = pending.file_length;
        if let Err(error) = (&shared.file).write_all(&entry) {
            shared.cut_to(before).ok();
            return Err(cannot_use(&path(&shared.folder, shared.id), &error));
        }
        pending.changes.push(change);
        pending.file_length += entry.len() as u64;
        let is_pause_due = pending.file_length / BYTES_BETWEEN_PAUSES > before / BYTES_BETWEEN_PAUSES;
        drop(pending);
        if is_pause_due {
            shared.commit().ok();
        }
        if let Some(wake) = &self.wake {
            wake.try_send(()).ok();
        }
        Ok(())
    }

    pub fn is_overtaken(&self) -> bool {
        locked(&self.shared.pending).is_overtaken
    }

    /// Commits what is left and removes the file. If that fails, the file stays for the next reader.
    pub fn close(&mut self) {
        let Some((stop, thread)) = self.committer.take() else { return };
        drop((stop, self.wake.take()));
        thread.join().ok();
        match self.shared.commit() {
            Ok(()) => drop(fs::remove_file(path(&self.shared.folder, self.shared.id))),
            Err(_) => sync_all(&self.shared.folder),
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.close();
    }
}

impl Shared {
    /// The journal is synced as well, since a reader or a full disk can hold up a commit for long.
    fn keep_committing(&self, woken: &Receiver<()>, stopped: &Receiver<()>) {
        while woken.recv().is_ok() {
            loop {
                self.file.sync_data().ok();
                if stopped.recv_timeout(COMMIT_INTERVAL) != Err(mpsc::RecvTimeoutError::Timeout) {
                    return;
                }
                if self.commit().is_ok() {
                    break;
                }
                sync_names(&self.folder);
            }
        }
    }

    fn commit(&self) -> Result<()> {
        let _committing = locked(&self.committing);
        let changes = std::mem::take(&mut locked(&self.pending).changes);
        let Some(last) = changes.last().map(|change| change.row.version()) else { return Ok(()) };
        let committed = Database::impatient(&self.folder).write(|db| {
            write::apply(db, self.id, &changes)?;
            write::stored_version(db, self.id)
        });
        let mut pending = locked(&self.pending);
        let stored = match committed {
            Ok(stored) => stored,
            Err(error) => {
                pending.changes.splice(..0, changes);
                return Err(error);
            }
        };
        // A reader may have committed even later changes from the file.
        let mut own = pending.changes.iter().map(|change| change.row.version()).chain([last]);
        pending.is_overtaken |= !own.any(|version| Some(version) == stored);
        if pending.changes.is_empty() && self.cut_to(0).is_ok() {
            pending.file_length = 0;
        }
        Ok(())
    }

    /// Windows does not let a file be shortened through a handle that only appends.
    fn cut_to(&self, length: u64) -> io::Result<()> {
        File::options().write(true).open(path(&self.folder, self.id))?.set_len(length)
    }
}
