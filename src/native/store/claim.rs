//! A game that this process may write.

use std::sync::Arc;

use anyhow::Result;

use super::SaveFile;
use super::committer::Committer;
use super::database::Database;
use super::journal::{self, Journal};
use super::ledger::Ledger;
use super::lock::{self, Lock};
use super::row::GameRow;
use super::write::Change;
use crate::play::{Claim, Game, GameId, Summary};

pub(super) struct ClaimedGame {
    database: Arc<Database>,
    committer: Arc<Committer>,
    id: GameId,
    /// As it was last written.
    row: Option<GameRow>,
    has_lost_turns: bool,
    /// Opened by the first write, and from then on it holds the lock.
    journal: Option<Arc<Journal>>,
    lock: Option<Lock>,
}

impl ClaimedGame {
    /// `row` is what is stored of the game, if anything.
    pub fn new(
        file: &SaveFile,
        id: GameId,
        row: Option<GameRow>,
        lock: Option<Lock>,
        has_lost_turns: bool,
    ) -> Self {
        let (database, committer) = (file.database.clone(), file.committer.clone());
        Self { database, committer, id, row, has_lost_turns, journal: None, lock }
    }

    /// A game that is yet to be written, under a number that has never been used.
    pub fn unused(file: &SaveFile) -> Result<Self> {
        file.database.check_writable()?;
        let next_id = || file.database.read(|db| Ledger::read(db)?.next_id());
        let mut id = file.committer.last_id().map_or_else(next_id, |last| Ok(last + 1))?;
        loop {
            // A new game has only its lock and its journal until that is committed, so the ledger is asked last.
            let lock =
                lock::take(file.folder(), id).ok().filter(|_| !journal::path(file.folder(), id).exists());
            match (lock, next_id()?) {
                (Some(lock), next) if next <= id => return Ok(Self::new(file, id, None, lock, false)),
                (_, next) => id = next.max(id + 1),
            }
        }
    }
}

/// The last turns are committed a moment later, so the next game need not wait for the disk.
impl Drop for ClaimedGame {
    fn drop(&mut self) {
        if let Some(journal) = self.journal.take() {
            journal.close();
            drop(journal);
            self.committer.wake();
        }
    }
}

impl Claim for ClaimedGame {
    fn id(&self) -> GameId {
        self.id
    }

    fn update(&mut self, game: &Game, summary: &Summary, stored: usize) -> Result<bool> {
        let journal = match &self.journal {
            Some(journal) => journal,
            None => {
                self.database.check_writable()?;
                if self.lock.is_none() {
                    // The folder was not writable when the game was claimed. It may be by now.
                    let Ok(lock) = lock::take(self.database.folder(), self.id) else { return Ok(false) };
                    self.lock = lock;
                }
                self.journal.insert(self.committer.open(self.id, &mut self.lock)?)
            }
        };
        if journal.is_overtaken() {
            return Ok(false);
        }
        let change = Change::new(self.row.as_ref(), game, summary, stored)?;
        let row = change.row.clone();
        self.committer.append(journal, change)?;
        self.row = Some(row);
        Ok(true)
    }

    fn close(&mut self) -> bool {
        self.journal.take().is_none_or(|journal| {
            journal.close();
            self.committer.commit();
            !journal.is_overtaken()
        })
    }

    fn has_lost_turns(&self) -> bool {
        self.has_lost_turns
    }
}
