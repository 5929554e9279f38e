//! A journal holds a game's latest turns until a background thread commits them to the save file.
//!
//! A commit waits for the disk, which even on a fast one takes 25 times as long as a turn. So a turn is first appended
//! to the game's journal, where it survives the death of the process, and the [`Committer`] takes it from there.
//! SQLite's write-ahead log would do the same, but it needs shared memory, which network folders lack, and it silently
//! ends at any damage.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::Connection;

use super::damage::cannot_use;
use super::database::{Database, Lock};
use super::games::{self, Change};
use super::row::Version;
use crate::play::{GameId, SavedGames};

/// An entry starts with its length, and then that length with every bit flipped. This tells a damaged length
/// apart from an entry that a kill has cut off.
const HEADER_BYTES: usize = 8;

/// How long turns are collected for one commit. Together with the commit, this has to stay under a second.
const COMMIT_INTERVAL: Duration = Duration::from_millis(400);

/// A journal can be emptied only between two turns. So that it cannot grow for ever when turns come without a
/// pause, a turn waits for a commit after this many bytes.
const BYTES_PER_FORCED_COMMIT: u64 = 4 << 20;

/// Each journal keeps two files open. With this many journals, the next game waits for a commit.
const MAX_JOURNALS: usize = 64;

/// The journal of a game that this process has claimed.
pub(super) struct Journal {
    id: GameId,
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
    fn open(folder: &Path, id: GameId, lock: &mut Option<Lock>) -> Result<Self> {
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
    fn append(&self, change: Change) -> Result<Range<u64>> {
        let sealed = change.seal(self.id)?;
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
    fn sync(&self) {
        self.file.sync_data().ok();
    }

    /// Hands out the changes for a commit, which must end in [`put_back`](Self::put_back) or
    /// [`note_commit`](Self::note_commit).
    fn take_pending(&self) -> Vec<Change> {
        std::mem::take(&mut self.state().pending)
    }

    fn put_back(&self, changes: Vec<Change>) {
        self.state().pending.splice(..0, changes);
    }

    /// Records that `changes` have been committed as far as they applied, leaving the game at the version `stored`.
    fn note_commit(&self, changes: &[Change], stored: Option<Version>) {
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

    fn is_closed(&self) -> bool {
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

/// Returns the path of a game's journal.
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
    /// Reads a game's journal. One that is missing has no entries.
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
            let Ok(change) = Change::unseal(id, sealed) else { return Self { is_damaged: true, ..entries } };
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
    /// Reads them as they are at this moment.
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

    /// Applies every change that `db` lacks.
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

/// Commits journals in the background. Dropping it commits what is left.
pub(super) struct Committer {
    queue: Arc<Queue>,
    /// The thread is started for the first journal.
    worker: OnceLock<Worker>,
}

/// The background thread, which ends when both senders are dropped.
struct Worker {
    wake: SyncSender<()>,
    stop: Sender<()>,
    thread: JoinHandle<()>,
}

struct Queue {
    folder: PathBuf,
    /// The journals that are open, and those that have been closed since the last commit.
    journals: Mutex<Vec<Arc<Journal>>>,
    /// This is held during a commit, so that changes reach the save file in order.
    committing: Mutex<()>,
}

impl Committer {
    /// Starts no thread until the first journal is opened.
    pub fn new(folder: &Path) -> Self {
        let queue =
            Queue { folder: folder.to_owned(), journals: Mutex::default(), committing: Mutex::default() };
        Self { queue: Arc::new(queue), worker: OnceLock::new() }
    }

    /// Opens a game's journal, which takes over `lock`.
    pub fn open(&self, id: GameId, lock: &mut Option<Lock>) -> Result<Arc<Journal>> {
        if self.worker.get().is_none() {
            let ((wake, woken), (stop, stopped)) = (mpsc::sync_channel(1), mpsc::channel());
            let (queue, thread) = (self.queue.clone(), thread::Builder::new().name("saves".into()));
            let thread = thread.spawn(move || queue.keep_committing(&woken, &stopped));
            self.worker.set(Worker { wake, stop, thread: thread.context("cannot start a thread")? }).ok();
        }
        if self.queue.journals().len() >= MAX_JOURNALS {
            self.commit();
        }
        let journal = Arc::new(Journal::open(&self.queue.folder, id, lock)?);
        self.queue.journals().push(journal.clone());
        Ok(journal)
    }

    /// Appends a change, which survives a kill at once and a power cut within a second.
    pub fn append(&self, journal: &Journal, change: Change) -> Result<()> {
        let place = journal.append(change)?;
        if place.end / BYTES_PER_FORCED_COMMIT > place.start / BYTES_PER_FORCED_COMMIT {
            self.commit();
        }
        self.wake();
        Ok(())
    }

    /// Asks the thread to commit soon, and to unlock the games whose journals are closed.
    pub fn wake(&self) {
        if let Some(worker) = self.worker.get() {
            worker.wake.try_send(()).ok();
        }
    }

    /// Commits at once. Everything is then on the disk, if only in the journals.
    pub fn commit(&self) {
        self.queue.commit();
    }

    /// Unlocks a game that has been closed, so that it can be claimed again.
    pub fn release(&self, id: GameId) {
        if self.queue.journals().iter().any(|journal| journal.id == id) {
            self.commit();
        }
    }

    /// Returns the highest number of a game that may not be in the save file yet.
    pub fn last_id(&self) -> Option<GameId> {
        self.queue.journals().iter().map(|journal| journal.id).max()
    }
}

impl Drop for Committer {
    fn drop(&mut self) {
        if let Some(Worker { wake, stop, thread }) = self.worker.take() {
            drop((wake, stop));
            thread.join().ok();
            self.commit();
        }
    }
}

impl Queue {
    fn journals(&self) -> MutexGuard<'_, Vec<Arc<Journal>>> {
        self.journals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep_committing(&self, woken: &Receiver<()>, stopped: &Receiver<()>) {
        while woken.recv().is_ok() {
            // This costs little, and protects the turn if Ctrl-C ends the process before the commit.
            self.sync_newest();
            loop {
                if stopped.recv_timeout(COMMIT_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                if self.commit() {
                    break;
                }
            }
        }
    }

    fn sync_newest(&self) {
        // A commit during this call could not drop the journal, and so would leave its game locked.
        let _committing = self.committing.lock();
        let newest = self.journals().last().cloned();
        if let Some(journal) = newest {
            journal.sync();
        }
    }

    /// Returns whether it worked. A reader or a full disk can block commits for long, so a failure syncs the journals.
    fn commit(&self) -> bool {
        let _committing = self.committing.lock();
        let journals = self.journals().clone();
        let closed: Vec<GameId> = journals.iter().filter(|it| it.is_closed()).map(|it| it.id).collect();
        let mut batches: Vec<_> = journals.iter().map(|journal| (journal, journal.take_pending())).collect();
        batches.retain(|(_, changes)| !changes.is_empty());
        let committed = self.write(&batches);
        if let Ok(versions) = &committed {
            for ((journal, changes), &stored) in batches.iter().zip(versions) {
                journal.note_commit(changes, stored);
            }
        } else {
            batches.into_iter().for_each(|(journal, changes)| journal.put_back(changes));
            sync_all(&self.folder);
        }
        self.journals().retain(|journal| !closed.contains(&journal.id));
        committed.is_ok()
    }

    /// Writes all batches in one transaction. Returns the version that each game is then at.
    fn write(&self, batches: &[(&Arc<Journal>, Vec<Change>)]) -> Result<Vec<Option<Version>>> {
        if batches.is_empty() {
            return Ok(Vec::new());
        }
        Database::with_short_timeout(&self.folder).write(|db| {
            let apply = |(journal, changes): &(&Arc<Journal>, Vec<Change>)| {
                games::apply(db, journal.id, changes)?;
                games::stored_version(db, journal.id)
            };
            batches.iter().map(apply).collect()
        })
    }
}
