//! Runs work on the save file, each piece in one transaction. Reading goes on where writing cannot.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;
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
    /// Opened on first use, and tried again on every use until that works.
    writable: RefCell<Option<Rc<Connection>>>,
    /// A file of format 1, converted in memory, for as long as it cannot be migrated.
    converted: RefCell<Option<Rc<Connection>>>,
    /// None after waiting in vain, so that not every turn is held up until the file is free again.
    patience: Cell<Duration>,
}

/// The file as it was at one moment, whatever another process is writing.
pub(super) struct Snapshot(Rc<Connection>);

impl Snapshot {
    fn begin(db: Rc<Connection>) -> Result<Self> {
        db.execute_batch("BEGIN")?;
        Ok(Self(db))
    }

    /// A copy that can be written to, whatever the state of the disk.
    pub fn copy_to_memory(&self) -> Result<Self> {
        let mut copy = Connection::open_in_memory()?;
        open::copy(self, &mut copy)?;
        Self::begin(Rc::new(copy))
    }
}

impl Deref for Snapshot {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        self.0.execute_batch("ROLLBACK").ok();
    }
}

impl Database {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            path: folder.join("saves.db"),
            writable: RefCell::default(),
            converted: RefCell::default(),
            patience: Cell::new(PATIENCE),
        }
    }

    /// For one write that does not wait long for other processes.
    pub fn impatient(folder: &Path) -> Self {
        Self { patience: Cell::new(LITTLE_PATIENCE), ..Self::new(folder) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn read<T>(&self, work: impl FnOnce(Snapshot) -> Result<T>) -> Result<T> {
        let db = match self.writable() {
            Ok(db) => Ok(db),
            // If that fails too, the first error is the one that tells why.
            Err(error) => self.read_only().or(Err(error)),
        };
        db.and_then(Snapshot::begin).and_then(work).map_err(|error| explain(error, &self.path))
    }

    pub fn check_writable(&self) -> Result<()> {
        self.writable().map(drop).map_err(|error| explain(error, &self.path))
    }

    /// Commits what `work` does, unless it fails.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let written = self.writable().and_then(|db| {
            db.busy_timeout(self.patience.get())?;
            let transaction = Transaction::new_unchecked(&db, TransactionBehavior::Immediate)?;
            let value = work(&db)?;
            transaction.commit()?;
            Ok(value)
        });
        self.patience.set(if written.as_ref().is_err_and(is_busy) { Duration::ZERO } else { PATIENCE });
        written.map_err(|error| explain(error, &self.path))
    }

    /// Gives the pages that are not in use back to the disk, as far as that can be done now.
    pub fn shrink(&self) {
        if let Ok(db) = self.writable() {
            // This pragma frees one page for each row that is asked of it.
            db.pragma_query(None, "incremental_vacuum", |_| Ok(())).ok();
        }
    }

    fn writable(&self) -> Result<Rc<Connection>> {
        // A connection would go on with a file that has been moved away or deleted.
        if let Some(db) = self.writable.borrow().as_ref().filter(|_| self.path.exists()) {
            return Ok(db.clone());
        }
        // Converting takes long, and must not be done again on each turn only to fail again.
        if let Some(converted) = &*self.converted.borrow() {
            open::check_room(&self.path, converted)?;
        }
        let opened = open::writable(&self.path, self.patience.get());
        if opened.as_ref().is_err_and(is_busy) {
            self.patience.set(Duration::ZERO);
        }
        let db = Rc::new(opened?);
        // Readers too have to wait for a commit, even if opening did not.
        db.busy_timeout(PATIENCE)?;
        self.writable.replace(Some(db.clone()));
        self.converted.take();
        Ok(db)
    }

    fn read_only(&self) -> Result<Rc<Connection>> {
        if let Some(converted) = &*self.converted.borrow() {
            return Ok(converted.clone());
        }
        let db = open::read_only(&self.path)?;
        match schema::format(&db, &self.path)? {
            Format::Current | Format::SecondOrThird => Ok(Rc::new(db)),
            Format::First => {
                let converted = Rc::new(format1::convert(&db)?);
                self.converted.replace(Some(converted.clone()));
                Ok(converted)
            }
        }
    }
}
