//! A game that this process may write.

use std::rc::Rc;

use anyhow::Result;

use super::database::Database;
use super::journal::{self, Journal};
use super::ledger::Ledger;
use super::lock::{self, Lock};
use super::row::GameRow;
use super::write::Change;
use crate::play::{Claim, Game, GameId, Summary};

pub(super) struct ClaimedGame {
    database: Rc<Database>,
    id: GameId,
    /// As it was last written.
    row: Option<GameRow>,
    has_lost_turns: bool,
    /// Opened by the first write. It is declared before the lock, so that it is closed before that is let go.
    journal: Option<Journal>,
    lock: Option<Lock>,
}

impl ClaimedGame {
    /// A game that is stored already.
    pub fn stored(
        database: Rc<Database>,
        id: GameId,
        row: GameRow,
        lock: Option<Lock>,
        has_lost_turns: bool,
    ) -> Self {
        Self { database, id, row: Some(row), has_lost_turns, journal: None, lock }
    }

    /// A game that is yet to be written, under a number that has never been used.
    pub fn new(database: Rc<Database>) -> Result<Self> {
        database.check_writable()?;
        let next_id = || database.read(|db| Ledger::read(&db)?.next_id());
        let mut id = next_id()?;
        loop {
            // A new game has only its lock and its journal until that is committed, so the ledger is asked last.
            if let Ok(lock) = lock::take(database.folder(), id)
                && !journal::path(database.folder(), id).exists()
                && next_id()? <= id
            {
                return Ok(Self { database, id, row: None, has_lost_turns: false, journal: None, lock });
            }
            id += 1;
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
                self.journal.insert(Journal::open(self.database.folder(), self.id)?)
            }
        };
        if journal.is_overtaken() {
            return Ok(false);
        }
        let change = Change::new(self.row.as_ref(), game, summary, stored)?;
        let row = change.row.clone();
        journal.append(change)?;
        self.row = Some(row);
        Ok(true)
    }

    fn close(&mut self) -> bool {
        self.journal.take().is_none_or(|mut journal| {
            journal.close();
            !journal.is_overtaken()
        })
    }

    fn has_lost_turns(&self) -> bool {
        self.has_lost_turns
    }
}
