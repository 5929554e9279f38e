//! The tables, and the marks that tell which format a file is in.

use std::path::Path;

use anyhow::{Result, bail};
use rusqlite::Connection;

use super::errors::Damaged;
use super::ledger::Ledger;
use crate::diagnostic::Diagnostic;

/// "tmod", in the file's header.
const APPLICATION_ID: i32 = 0x746d_6f64;

/// The number of [`Format::Current`], also in the header.
const CURRENT: i64 = 4;

/// SQLite notices little damage by itself, so every value here is under a checksum, and no query trusts
/// a column that is not.
const TABLES: &str = "
    CREATE TABLE ledger (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE games (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE turns (
        game INTEGER NOT NULL, step INTEGER NOT NULL, packed BLOB NOT NULL, PRIMARY KEY (game, step)
    ) WITHOUT ROWID;
    CREATE TABLE contents (hash BLOB PRIMARY KEY NOT NULL, bytes BLOB NOT NULL);
";

/// What a file holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    First,
    /// Their tables are those of today, and their rows can be read as they are.
    SecondOrThird,
    Current,
}

/// Fails for a file that is not ours to write to, which `path` names.
pub(super) fn format(db: &Connection, path: &Path) -> Result<Format> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version";
    let header: (i32, i64, i64) = db.query_row(query, [], |row| row.try_into())?;
    let refusal = match header {
        // A save file gets its name only when it is complete, so this one has been emptied.
        (0, 0, 0) => bail!(Damaged),
        (APPLICATION_ID, 1, _) => return Ok(Format::First),
        (APPLICATION_ID, 2 | 3, _) => return Ok(Format::SecondOrThird),
        (APPLICATION_ID, CURRENT, _) => return Ok(Format::Current),
        (APPLICATION_ID, ..=0, _) => bail!(Damaged),
        (APPLICATION_ID, format, _) => Diagnostic::new(format!(
            "the save file is in format {format}, from a newer tilemod, or is damaged"
        ))
        .help("upgrade tilemod; the file is left as it is"),
        _ => Diagnostic::new("this is another program's database, or is damaged")
            .help("move it away; it is left as it is"),
    };
    bail!(refusal.context(path.display()))
}

/// Makes an empty database a save file without games.
pub(super) fn create(db: &Connection) -> Result<()> {
    // This lets it shrink later on, and works only before anything else is written.
    db.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
    db.execute_batch(TABLES)?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    mark_current(db)?;
    Ledger::default().write(db)
}

/// Keeps earlier releases away, which would take what they do not know for damage.
pub(super) fn mark_current(db: &Connection) -> Result<()> {
    Ok(db.pragma_update(None, "user_version", CURRENT)?)
}

/// A save file without games, in memory.
pub(super) fn in_memory() -> Result<Connection> {
    let db = Connection::open_in_memory()?;
    create(&db)?;
    Ok(db)
}
