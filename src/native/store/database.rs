//! Opens, creates and migrates the save file, and runs work on it in transactions.
//!
//! A file that cannot be written to, because the disk is full or the folder is read-only, can still be read.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags, Transaction, TransactionBehavior, ffi};

use super::damage::{Damaged, cannot_use, explain, is_busy};
use super::format1;
use super::schema::{self, Format};
use crate::diagnostic::Diagnostic;
use crate::play::GameId;

/// How long to wait for another process to finish writing.
const TIMEOUT: Duration = Duration::from_secs(3);
/// The timeout for work that can be tried again later.
const SHORT_TIMEOUT: Duration = Duration::from_millis(200);
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(5);

/// The name of SQLite's file system driver that takes no locks.
const VFS_WITHOUT_LOCKS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// The save file in a folder.
pub(super) struct Database {
    folder: PathBuf,
    path: PathBuf,
    writer: Mutex<Writer>,
}

/// The connection that can write.
struct Writer {
    /// This is opened on first use. If that fails, every later use tries again.
    connection: Option<Connection>,
    /// This is zero after a wait has timed out, so that not every turn is held up until the file is free again.
    timeout: Duration,
}

impl Database {
    /// Opens nothing until the first read or write.
    pub fn new(folder: &Path) -> Self {
        let writer = Mutex::new(Writer { connection: None, timeout: TIMEOUT });
        Self { folder: folder.to_owned(), path: folder.join("saves.db"), writer }
    }

    /// Like [`new`](Self::new), for one write that should not wait long for other processes.
    pub fn with_short_timeout(folder: &Path) -> Self {
        let database = Self::new(folder);
        database.writer().timeout = SHORT_TIMEOUT;
        database
    }

    /// Returns the folder of the save file, which also has the journals and the locks.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn writer(&self) -> MutexGuard<'_, Writer> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` on the file as it is at one moment, whatever another process is writing.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let in_transaction = |db: &Connection| work(&*db.unchecked_transaction()?);
        let read = match self.writer().connect(&self.path) {
            Ok(db) => in_transaction(db),
            // If the file cannot be read either, the first error is the one that tells why.
            Err(error) => open_read_only(&self.path).or(Err(error)).and_then(|db| in_transaction(&db)),
        };
        read.map_err(|error| explain(error, &self.path))
    }

    /// Fails if the file cannot be created, migrated or opened for writing.
    pub fn check_writable(&self) -> Result<()> {
        self.writer().connect(&self.path).map(drop).map_err(|error| explain(error, &self.path))
    }

    /// Commits what `work` does, unless it fails.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut writer = self.writer();
        let timeout = writer.timeout;
        let written = writer.connect(&self.path).and_then(|db| {
            db.busy_timeout(timeout)?;
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let value = work(db)?;
            transaction.commit()?;
            Ok(value)
        });
        writer.timeout = if written.as_ref().is_err_and(is_busy) { Duration::ZERO } else { TIMEOUT };
        written.map_err(|error| explain(error, &self.path))
    }

    /// Gives the pages that are not in use back to the disk, as far as that can be done now.
    pub fn shrink(&self) {
        if let Ok(db) = self.writer().connect(&self.path) {
            // This pragma frees one page for each row that is asked of it.
            db.pragma_query(None, "incremental_vacuum", |_| Ok(())).ok();
        }
    }
}

impl Writer {
    fn connect(&mut self, path: &Path) -> Result<&Connection> {
        // An open connection would go on using a file that has been moved away or deleted.
        if let Some(db) = self.connection.take().filter(|_| path.exists()) {
            return Ok(self.connection.insert(db));
        }
        let opened = open_writable(path, self.timeout);
        if opened.as_ref().is_err_and(is_busy) {
            self.timeout = Duration::ZERO;
        }
        let db = opened?;
        // Reading has to wait for another process's commit, even if opening did not wait.
        db.busy_timeout(TIMEOUT)?;
        Ok(self.connection.insert(db))
    }
}

/// Opens the file, and first creates or migrates it if need be. Waits up to `timeout` for other processes.
fn open_writable(path: &Path, timeout: Duration) -> Result<Connection> {
    if !exists(path)? {
        create(path)?;
    }
    // Migrating a file fails at once while another process has it open.
    let deadline = Instant::now() + timeout;
    loop {
        match try_open_writable(path, timeout) {
            Err(error) if is_busy(&error) && Instant::now() < deadline => {
                std::thread::sleep(PAUSE_BETWEEN_TRIES)
            }
            opened => return opened,
        }
    }
}

/// Fails for an empty file, before SQLite can take that for a new database and delete the log beside it.
fn exists(path: &Path) -> Result<bool> {
    match path.metadata() {
        Ok(file) if file.len() == 0 => bail!(Damaged),
        Ok(_) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(cannot_use(path, &error)),
    }
}

/// Makes a save file without games. It is written under another name, so that it is never seen half made.
fn create(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| {
        Diagnostic::new(format!("cannot make the folder {}", folder.display()))
            .help("set TILEMOD_HOME to a folder that you can write to")
    })?;
    let empty = schema::in_memory()?.serialize(MAIN_DB)?.to_vec();
    let write = || {
        let _lock = Lock::wait_for(folder.join("saves.lock"))?;
        if path.exists() {
            return Ok(());
        }
        // SQLite would apply the logs of a file that has been moved away to this one.
        for log in ["db-journal", "db-wal", "db-shm"] {
            fs::remove_file(path.with_extension(log)).ok();
        }
        let draft = path.with_extension("new");
        fs::write(&draft, empty)?;
        File::options().write(true).open(&draft)?.sync_all()?;
        fs::rename(draft, path)
    };
    write().map_err(|error| cannot_use(path, &error))
}

fn try_open_writable(path: &Path, timeout: Duration) -> Result<Connection> {
    let db = connect(path, timeout)?;
    if schema::format(&db, path)? == Format::Current {
        return Ok(db);
    }
    drop(db);
    migrate(path)?;
    connect(path, timeout)
}

fn connect(path: &Path, timeout: Duration) -> Result<Connection> {
    let db = Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    // If SQLite cannot write to the file, it silently opens it for reading.
    if db.is_readonly(MAIN_DB)? {
        bail!(failure(ffi::SQLITE_READONLY, "it is read-only"));
    }
    db.busy_timeout(timeout)?;
    // A commit returns only when it is on the disk. On macOS a plain `fsync` leaves it in the drive's cache.
    db.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
    Ok(db)
}

fn failure(code: i32, cause: &str) -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(code), Some(cause.to_owned()))
}

/// Brings an older file up to the current format.
fn migrate(path: &Path) -> Result<()> {
    let mut db = connect(path, Duration::ZERO)?;
    // An older tilemod that has the file open could save nothing more. So this needs the file to itself,
    // and keeps it so until the connection closes.
    db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    db.execute_batch("BEGIN EXCLUSIVE; COMMIT")?;
    // Earlier formats have a write-ahead log, which this folds into the file.
    db.pragma_update(None, "journal_mode", "DELETE")?;
    match schema::format(&db, path)? {
        // Copying a converted file over the old one works even if some of its pages are damaged, unlike changing
        // its tables. It also leaves the file no larger than it has to be.
        Format::First => copy(&format1::convert(&db)?, &mut db),
        Format::SecondToFourth => schema::mark_current(&db),
        Format::Current => Ok(()),
    }
}

/// Replaces all that `to` holds with the contents of `from`, in one transaction.
pub(super) fn copy(from: &Connection, to: &mut Connection) -> Result<()> {
    const ALL_PAGES: i32 = -1;
    match Backup::new(from, to)?.step(ALL_PAGES)? {
        StepResult::Done => Ok(()),
        _ => bail!(failure(ffi::SQLITE_BUSY, "database is locked")),
    }
}

/// Opens the file only to read it. A file of format 1 is converted in memory.
fn open_read_only(path: &Path) -> Result<Connection> {
    if !exists(path)? {
        return schema::in_memory();
    }
    let db = connect_read_only(path)?;
    if schema::format(&db, path)? == Format::First { format1::convert(&db) } else { Ok(db) }
}

/// Connects without writing anything, not even the index and the locks that SQLite's readers normally share.
///
/// A writer at the same moment could make a game look damaged, but cannot be harmed.
fn connect_read_only(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    if !path.with_extension("db-wal").exists() {
        let uri = format!(
            "file:{}?immutable=1",
            percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC)
        );
        return Ok(Connection::open_with_flags(uri, flags | OpenFlags::SQLITE_OPEN_URI)?);
    }
    // An earlier format has its latest turns in a write-ahead log, which `immutable` would ignore. A connection that
    // has the file to itself keeps the log's index in memory.
    let db = Connection::open_with_flags_and_vfs(path, flags, VFS_WITHOUT_LOCKS)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(db)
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
