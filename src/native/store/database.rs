//! Runs work on the save file, each piece in one transaction. Reading goes on where writing cannot.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, Transaction, TransactionBehavior};

use super::errors::{explain, is_busy};
use super::schema::{self, Format};
use super::{format1, open};

/// How long to wait for another process to finish writing.
const PATIENCE: Duration = Duration::from_secs(3);
/// The same for work that can be left to a later try.
const LITTLE_PATIENCE: Duration = Duration::from_millis(200);

pub(super) struct Database {
    folder: PathBuf,
    path: PathBuf,
    connections: Mutex<Connections>,
}

struct Connections {
    /// Opened on first use, and tried again on every use until that works.
    writable: Option<Connection>,
    /// A file of format 1, converted in memory, for as long as it cannot be migrated.
    converted: Option<Connection>,
    /// Zero after a timeout, so that not every turn is held up until the file is free again.
    patience: Duration,
}

impl Database {
    pub fn new(folder: &Path) -> Self {
        let connections = Mutex::new(Connections { writable: None, converted: None, patience: PATIENCE });
        Self { folder: folder.to_owned(), path: folder.join("saves.db"), connections }
    }

    /// For one write that does not wait long for other processes.
    pub fn impatient(folder: &Path) -> Self {
        let database = Self::new(folder);
        database.connections().patience = LITTLE_PATIENCE;
        database
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn connections(&self) -> MutexGuard<'_, Connections> {
        self.connections.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut connections = self.connections();
        let in_transaction = |db: &Connection| work(&*db.unchecked_transaction()?);
        let read = match connections.writable(&self.path) {
            Ok(db) => in_transaction(db),
            // If reading fails too, the first error is the one that tells why.
            Err(error) => match connections.read_only(&self.path) {
                Ok(Some(db)) => in_transaction(&db),
                Ok(None) => in_transaction(connections.converted.as_ref().expect("it was just converted")),
                Err(_) => Err(error),
            },
        };
        read.map_err(|error| explain(error, &self.path))
    }

    pub fn check_writable(&self) -> Result<()> {
        self.connections().writable(&self.path).map(drop).map_err(|error| explain(error, &self.path))
    }

    /// Commits what `work` does, unless it fails.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut connections = self.connections();
        let patience = connections.patience;
        let written = connections.writable(&self.path).and_then(|db| {
            db.busy_timeout(patience)?;
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let value = work(db)?;
            transaction.commit()?;
            Ok(value)
        });
        connections.patience = if written.as_ref().is_err_and(is_busy) { Duration::ZERO } else { PATIENCE };
        written.map_err(|error| explain(error, &self.path))
    }

    /// Gives the pages that are not in use back to the disk, as far as that can be done now.
    pub fn shrink(&self) {
        if let Ok(db) = self.connections().writable(&self.path) {
            // This pragma frees one page for each row that is asked of it.
            db.pragma_query(None, "incremental_vacuum", |_| Ok(())).ok();
        }
    }
}

impl Connections {
    fn writable(&mut self, path: &Path) -> Result<&Connection> {
        // A connection would go on with a file that has been moved away or deleted.
        if let Some(db) = self.writable.take().filter(|_| path.exists()) {
            return Ok(self.writable.insert(db));
        }
        // Converting takes long, and must not be done again on each turn only to fail again.
        if let Some(converted) = &self.converted {
            open::check_room(path, converted)?;
        }
        let opened = open::writable(path, self.patience);
        if opened.as_ref().is_err_and(is_busy) {
            self.patience = Duration::ZERO;
        }
        let db = opened?;
        // Readers too have to wait for a commit, even if opening did not.
        db.busy_timeout(PATIENCE)?;
        self.converted = None;
        Ok(self.writable.insert(db))
    }

    /// Returns `None` if `converted` is to be read instead.
    fn read_only(&mut self, path: &Path) -> Result<Option<Connection>> {
        if self.converted.is_none() {
            let db = open::read_only(path)?;
            if schema::format(&db, path)? != Format::First {
                return Ok(Some(db));
            }
            self.converted = Some(format1::convert(&db)?);
        }
        Ok(None)
    }
}
