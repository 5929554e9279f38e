//! Moves the turns of this process from their journals into the save file, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};

use super::database::Database;
use super::games::{self, Change};
use super::journal::{self, Journal, Lock};
use super::row::Version;
use crate::play::GameId;

/// How long turns are collected for one commit. Together with the commit, this has to stay under a second.
const COMMIT_INTERVAL: Duration = Duration::from_millis(400);

/// A journal can be emptied only between two turns. So that it cannot grow for ever when turns come without a
/// pause, a turn waits for a commit after this many bytes.
const BYTES_PER_FORCED_COMMIT: u64 = 4 << 20;

/// Each journal keeps two files open. With this many journals, the next game waits for a commit.
const MAX_JOURNALS: usize = 64;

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
            journal::sync_all(&self.folder);
        }
        self.journals().retain(|journal| !closed.contains(&journal.id));
        committed.is_ok()
    }

    /// Writes all batches in one transaction. Returns the version that each game is then at.
    fn write(&self, batches: &[(&Arc<Journal>, Vec<Change>)]) -> Result<Vec<Option<Version>>> {
        if batches.is_empty() {
            return Ok(Vec::new());
        }
        Database::impatient(&self.folder).write(|db| {
            let apply = |(journal, changes): &(&Arc<Journal>, Vec<Change>)| {
                games::apply(db, journal.id, changes)?;
                games::stored_version(db, journal.id)
            };
            batches.iter().map(apply).collect()
        })
    }
}
