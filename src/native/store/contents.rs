//! Bytes that never change, each kept once under its SHA-256, which is also its checksum.
//!
//! A mod is kept as its files and a list of their names and hashes. An edit thus adds only the changed
//! files and a new list.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rusqlite::{Connection, OptionalExtension};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::errors::Damaged;
use crate::mods::Files;

pub(super) type Hash = [u8; 32];

/// A mod's files by name. Part of the save format.
pub(super) type FileList = Vec<(String, Hash)>;

fn hash_of(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes).into()
}

/// Contents that are yet to be stored. Part of the save format.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct NewContents(Vec<Vec<u8>>);

impl NewContents {
    fn add(&mut self, bytes: Vec<u8>) -> Hash {
        let hash = hash_of(&bytes);
        self.0.push(bytes);
        hash
    }

    pub fn add_value(&mut self, value: &impl Serialize) -> Result<Hash> {
        Ok(self.add(postcard::to_allocvec(value)?))
    }

    /// Returns the hash of the [`FileList`].
    pub fn add_files(&mut self, files: &Files) -> Result<Hash> {
        let list: FileList =
            files.iter().map(|(name, bytes)| (name.to_owned(), self.add(bytes.to_vec()))).collect();
        self.add_value(&list)
    }

    pub fn store(&self, db: &Connection) -> Result<()> {
        // Replacing also mends a copy that has been damaged.
        let upsert =
            "INSERT INTO contents VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = ?2 WHERE bytes IS NOT ?2";
        for bytes in &self.0 {
            db.prepare_cached(upsert)?.execute((hash_of(bytes), bytes))?;
        }
        Ok(())
    }
}

fn get(db: &Connection, hash: &Hash) -> Result<Vec<u8>> {
    let mut query = db.prepare_cached("SELECT bytes FROM contents WHERE hash = ?1")?;
    match query.query_row([hash], |row| row.get::<_, Vec<u8>>(0)).optional()? {
        Some(bytes) if hash_of(&bytes) == *hash => Ok(bytes),
        _ => bail!(Damaged),
    }
}

pub(super) fn get_value<T: DeserializeOwned>(db: &Connection, hash: &Hash) -> Result<T> {
    Ok(postcard::from_bytes(&get(db, hash)?).or(Err(Damaged))?)
}

/// `mod_name` is what errors in the files will call their folder.
pub(super) fn get_files(db: &Connection, list: &Hash, mod_name: &str) -> Result<Files> {
    let file = |(name, hash)| Ok((name, get(db, &hash)?));
    Files::stored(mod_name, get_value::<FileList>(db, list)?.into_iter().map(file).collect::<Result<_>>()?)
}

/// Deletes all but `needed`.
pub(super) fn keep_only(db: &Connection, needed: &BTreeSet<Hash>) -> Result<()> {
    let mut query = db.prepare("SELECT rowid, hash FROM contents")?;
    let rows: Vec<(i64, Option<Hash>)> =
        query.query_map([], |row| Ok((row.get(0)?, row.get(1).ok())))?.collect::<Result<_, _>>()?;
    for (rowid, hash) in rows {
        if hash.is_none_or(|hash| !needed.contains(&hash)) {
            db.prepare_cached("DELETE FROM contents WHERE rowid = ?1")?.execute([rowid])?;
        }
    }
    Ok(())
}
