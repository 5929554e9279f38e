//! The tables of the save file, and the marks that tell which format a file is in.
//!
//! `games` has a [`GameRow`] for each game, and `turns` has the packed turns. `ledger` lists the games that should
//! exist. `contents` stores bytes that never change, each once, under their SHA-256, which is also their checksum.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, bail};
use rusqlite::{Connection, OptionalExtension};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use sha2::{Digest, Sha256};

use super::damage::{Damaged, seal, unless_damaged, unseal};
use super::row::{GameRow, Hash};
use crate::diagnostic::Diagnostic;
use crate::mods::Files;
use crate::play::GameId;

/// The letters "tmod", which go into the file's header.
const APPLICATION_ID: i32 = 0x746d_6f64;

/// The number of [`Format::Current`], which goes into the header too.
const CURRENT: i64 = 5;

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

/// The format of a save file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    First,
    /// These formats have the current tables, and their rows can be read as they are.
    SecondToFourth,
    Current,
}

/// Reads the format. Fails for a file that this release must not write to. `path` is for the error.
pub(super) fn format(db: &Connection, path: &Path) -> Result<Format> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS tables
        FROM pragma_application_id, pragma_user_version";
    let header: (i32, i64, i64) = db.query_row(query, [], |row| {
        Ok((row.get("application_id")?, row.get("user_version")?, row.get("tables")?))
    })?;
    let refusal = match header {
        // A new save file gets its name only once it has its tables, so this one has lost them.
        (0, 0, 0) => bail!(Damaged),
        (APPLICATION_ID, 1, _) => return Ok(Format::First),
        (APPLICATION_ID, 2..=4, _) => return Ok(Format::SecondToFourth),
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

/// Makes a save file without games, in memory.
pub(super) fn in_memory() -> Result<Connection> {
    let db = Connection::open_in_memory()?;
    // This lets the file shrink later on. It works only before anything else is written.
    db.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
    db.execute_batch(TABLES)?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    mark_current(&db)?;
    Ledger::default().write(&db)?;
    Ok(db)
}

/// Marks a file as current. That keeps earlier releases away, which would take newer rows for damage.
pub(super) fn mark_current(db: &Connection) -> Result<()> {
    Ok(db.pragma_update(None, "user_version", CURRENT)?)
}

/// The list of the games that should exist. Without it, a row that was lost would look as if it had been forgotten.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// The highest number that was ever given out.
    pub last_id: GameId,
    #[serde(deserialize_with = "all_at_once")]
    pub games: BTreeSet<GameId>,
}

/// Building the set from a sorted list is several times faster than inserting each number.
fn all_at_once<'de, D: Deserializer<'de>>(ids: D) -> Result<BTreeSet<GameId>, D::Error> {
    Ok(Vec::deserialize(ids)?.into_iter().collect())
}

impl Ledger {
    /// The id of the table's only row.
    const ROW: i64 = 0;

    /// Reads the ledger. A damaged one is rebuilt from the games' rows, so that no game is lost with it.
    pub fn read(db: &Connection) -> Result<Self> {
        if let Some(ledger) = unless_damaged(Self::read_stored(db))? {
            return Ok(ledger);
        }
        let mut games = BTreeSet::new();
        GameRow::scan(db, |id, _| {
            games.insert(id);
        })?;
        Ok(Self { last_id: games.last().copied().unwrap_or(0), games })
    }

    fn read_stored(db: &Connection) -> Result<Self> {
        let mut query = db.prepare_cached("SELECT sealed FROM ledger WHERE id = ?1")?;
        let sealed: Option<Vec<u8>> = query.query_row([Self::ROW], |row| row.get("sealed")).optional()?;
        unseal(Self::ROW, &sealed.ok_or(Damaged)?)
    }

    /// Stores the ledger, in place of the earlier one.
    pub fn write(&self, db: &Connection) -> Result<()> {
        db.prepare_cached("REPLACE INTO ledger (id, sealed) VALUES (?1, ?2)")?
            .execute((Self::ROW, seal(Self::ROW, self)?))?;
        Ok(())
    }

    /// Returns the lowest number above all that have ever been listed.
    pub fn next_id(&self) -> Result<GameId> {
        Ok(self.last_id.checked_add(1).ok_or(Damaged)?)
    }

    /// Lists a new game.
    pub fn add(&mut self, id: GameId) {
        self.last_id = self.last_id.max(id);
        self.games.insert(id);
    }
}

/// The names and hashes of a mod's files. Storing an edited mod adds only the changed files and a new list.
pub(super) type FileList = BTreeMap<String, Hash>;

/// Values that have yet to be stored in `contents`. Journals hold this, so it is part of the save format.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct NewContents(Vec<Vec<u8>>);

impl NewContents {
    fn add(&mut self, bytes: Vec<u8>) -> Hash {
        let hash = hash_of(&bytes);
        self.0.push(bytes);
        hash
    }

    /// Adds a value, and returns the hash that [`get_value`] finds it by.
    pub fn add_value(&mut self, value: &impl Serialize) -> Result<Hash> {
        Ok(self.add(postcard::to_allocvec(value)?))
    }

    /// Adds a mod's files, and returns the hash of their [`FileList`].
    pub fn add_files(&mut self, files: &Files) -> Result<Hash> {
        let list: FileList =
            files.iter().map(|(name, bytes)| (name.to_owned(), self.add(bytes.to_vec()))).collect();
        self.add_value(&list)
    }

    /// Writes the values to `contents`.
    pub fn store(&self, db: &Connection) -> Result<()> {
        // The update repairs a copy that has been damaged.
        let upsert = "INSERT INTO contents (hash, bytes) VALUES (?1, ?2)
            ON CONFLICT DO UPDATE SET bytes = ?2 WHERE bytes IS NOT ?2";
        for bytes in &self.0 {
            db.prepare_cached(upsert)?.execute((hash_of(bytes), bytes))?;
        }
        Ok(())
    }
}

fn get_bytes(db: &Connection, hash: &Hash) -> Result<Vec<u8>> {
    let mut query = db.prepare_cached("SELECT bytes FROM contents WHERE hash = ?1")?;
    match query.query_row([hash], |row| row.get::<_, Vec<u8>>("bytes")).optional()? {
        Some(bytes) if hash_of(&bytes) == *hash => Ok(bytes),
        _ => bail!(Damaged),
    }
}

/// Reads a value from `contents`. One that is missing counts as damage.
pub(super) fn get_value<T: DeserializeOwned>(db: &Connection, hash: &Hash) -> Result<T> {
    Ok(postcard::from_bytes(&get_bytes(db, hash)?).or(Err(Damaged))?)
}

/// Reads a mod's files. Errors in them will call their folder `mod_name`.
pub(super) fn get_files(db: &Connection, list: &Hash, mod_name: &str) -> Result<Files> {
    let file = |(name, hash)| Ok((name, get_bytes(db, &hash)?));
    Files::stored(mod_name, get_value::<FileList>(db, list)?.into_iter().map(file).collect::<Result<_>>()?)
}

/// Deletes every value in `contents` whose hash is not in `needed`.
pub(super) fn delete_contents_except(db: &Connection, needed: &BTreeSet<Hash>) -> Result<()> {
    let mut query = db.prepare("SELECT rowid, hash FROM contents")?;
    let rows: Vec<(i64, Option<Hash>)> = query
        .query_map([], |row| Ok((row.get("rowid")?, row.get("hash").ok())))?
        .collect::<Result<_, _>>()?;
    for (rowid, hash) in rows {
        if hash.is_none_or(|hash| !needed.contains(&hash)) {
            db.prepare_cached("DELETE FROM contents WHERE rowid = ?1")?.execute([rowid])?;
        }
    }
    Ok(())
}

fn hash_of(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes).into()
}
