//! The ways to open the save file: to write, which first brings it up to date, and only to read.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags, ffi};

use super::errors::{Damaged, cannot_use, is_busy};
use super::schema::{self, Format};
use super::{format1, lock};
use crate::diagnostic::Diagnostic;

const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(5);

/// SQLite's way to reach files without locking them.
const VFS_WITHOUT_LOCKS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// Makes or migrates the file if need be. Waits up to `patience` for other processes.
pub(super) fn writable(path: &Path, patience: Duration) -> Result<Connection> {
    if !exists(path)? {
        create(path)?;
    }
    // Migrating a file fails at once while another process has it open.
    let deadline = Instant::now() + patience;
    loop {
        match try_writable(path, patience) {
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
        let _lock = lock::wait_to_create(folder)?;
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

fn try_writable(path: &Path, patience: Duration) -> Result<Connection> {
    let db = connect(path, patience)?;
    if schema::format(&db, path)? == Format::Current {
        return Ok(db);
    }
    drop(db);
    migrate(path)?;
    connect(path, patience)
}

fn connect(path: &Path, patience: Duration) -> Result<Connection> {
    let db = Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    // SQLite settles for reading without saying so.
    if db.is_readonly(MAIN_DB)? {
        bail!(failure(ffi::SQLITE_READONLY, "it is read-only"));
    }
    db.busy_timeout(patience)?;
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
        Format::First => replace_by_converted(&mut db),
        Format::SecondOrThird => schema::mark_current(&db),
        Format::Current => Ok(()),
    }
}

/// Converts a file of format 1 in memory, then copies the result over it in one transaction. Unlike
/// changing its tables, that also works if some of its pages are damaged, and leaves it no larger than it
/// need be.
fn replace_by_converted(db: &mut Connection) -> Result<()> {
    let converted = format1::convert(db)?;
    copy(&converted, db)
}

/// Replaces all that `to` holds, in one transaction.
pub(super) fn copy(from: &Connection, to: &mut Connection) -> Result<()> {
    const ALL_PAGES: i32 = -1;
    match Backup::new(from, to)?.step(ALL_PAGES)? {
        StepResult::Done => Ok(()),
        _ => bail!(failure(ffi::SQLITE_BUSY, "database is locked")),
    }
}

/// Fails unless a file as large as the database `converted` can be written beside `path`.
pub(super) fn check_room(path: &Path, converted: &Connection) -> Result<()> {
    let query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    let bytes: i64 = converted.query_row(query, [], |row| row.get(0))?;
    let written = tempfile::tempfile_in(path.with_file_name("."))
        .and_then(|mut trial| io::copy(&mut io::repeat(0).take(bytes.unsigned_abs()), &mut trial));
    match written {
        Ok(_) => Ok(()),
        Err(error) => bail!(failure(ffi::SQLITE_IOERR, &error.kind().to_string())),
    }
}

/// Opens the file without writing anything, not even the index and the locks that SQLite's readers
/// normally share. A writer at the same moment could make a game look damaged, but cannot be harmed.
pub(super) fn read_only(path: &Path) -> Result<Connection> {
    if !exists(path)? {
        return schema::in_memory();
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    if !path.with_extension("db-wal").exists() {
        return Ok(Connection::open_with_flags(immutable_uri(path), flags | OpenFlags::SQLITE_OPEN_URI)?);
    }
    // The latest turns of an earlier format are in its write-ahead log, which `immutable` would ignore. A connection that has
    // the file to itself keeps the log's index in memory.
    let db = Connection::open_with_flags_and_vfs(path, flags, VFS_WITHOUT_LOCKS)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(db)
}

fn immutable_uri(path: &Path) -> String {
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    format!("file:{escaped}?immutable=1")
}
