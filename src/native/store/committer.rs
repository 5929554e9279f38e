//! Moves the turns of this process from their journals into the save file, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};

use super::database::Database;
use super::journal::{self, Journal};
use super::lock::Lock;
use super::row::Version;
use super::write::{self, Change};
use crate::play::GameId;

/// How long turns gather for one commit. With the commit itself, this has to stay under a second.
const COMMIT_INTERVAL: Duration = Duration::from_millis(400);

/// A journal can only be emptied between two turns. Where turns come without a pause, they wait for a commit
/// after this many bytes.
const BYTES_BETWEEN_PAUSES: u64 = 4 << 20;

/// Each journal keeps two files open. With this many, the next game waits for a commit.
const MOST_JOURNALS: usize = 64;

/// Dropping it commits what is left.
pub(super) struct Committer {
    queue: Arc<Queue>,
    /// Started for the first journal.
    worker: OnceLock<Worker>,
}

/// Its thread ends when both senders are dropped.
struct Worker {
    wake: SyncSender<()>,
    stop: Sender<()>,
    thread: JoinHandle<()>,
}

struct Queue {
    folder: PathBuf,
    /// Those that are open, and those that have been closed since the last commit.
    journals: Mutex<Vec<Arc<Journal>>>,
    /// Held during a commit, so that changes reach the save file in their order.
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
        if self.queue.journals().len() >= MOST_JOURNALS {
            self.commit();
        }
        let journal = Arc::new(Journal::open(&self.queue.folder, id, lock)?);
        self.queue.journals().push(journal.clone());
        Ok(journal)
    }

    /// From now on `change` survives a kill, and within a second a power cut.
    pub fn append(&self, journal: &Journal, change: Change) -> Result<()> {
        let place = journal.append(change)?;
        if place.end / BYTES_BETWEEN_PAUSES > place.start / BYTES_BETWEEN_PAUSES {
            self.commit();
        }
        self.wake();
        Ok(())
    }

    /// Has the thread commit soon, and let go of the journals that are closed.
    pub fn wake(&self) {
        if let Some(worker) = self.worker.get() {
            worker.wake.try_send(()).ok();
        }
    }

    /// Does that at once. Everything is then on the disk, if only in the journals.
    pub fn commit(&self) {
        self.queue.commit();
    }

    /// Lets go of a game that has been closed, so that it can be claimed again.
    pub fn release(&self, id: GameId) {
        if self.queue.journals().iter().any(|journal| journal.id == id) {
            self.commit();
        }
    }

    /// The highest number of a game that may not be in the save file yet.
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
            // This costs little, and covers a process that Ctrl-C ends before the commit.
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
        // No commit may find the journal still in use here, and so fail to let go of its game.
        let _committing = self.committing.lock();
        let newest = self.journals().last().cloned();
        if let Some(journal) = newest {
            journal.sync();
        }
    }

    /// Returns whether it worked. A reader or a full disk can prevent that for long, so then the journals are synced.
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

    /// In one transaction. Returns the version that each game is then at.
    fn write(&self, batches: &[(&Arc<Journal>, Vec<Change>)]) -> Result<Vec<Option<Version>>> {
        if batches.is_empty() {
            return Ok(Vec::new());
        }
        Database::impatient(&self.folder).write(|db| {
            let apply = |(journal, changes): &(&Arc<Journal>, Vec<Change>)| {
                write::apply(db, journal.id, changes)?;
                write::stored_version(db, journal.id)
            };
            batches.iter().map(apply).collect()
        })
    }
}
