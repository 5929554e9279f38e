//! The list of the games that there should be. Without it, a row that went missing would look forgotten.

use std::collections::BTreeSet;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Deserializer, Serialize};

use super::errors::{Damaged, unless_damaged};
use super::row::GameRow;
use super::seal::{seal, unseal};
use crate::play::GameId;

/// The id of the table's only row.
const ROW: i64 = 0;

/// Part of the save format.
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
    /// A damaged ledger is made again from the games, so that it takes none of them with it.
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
        let sealed: Option<Vec<u8>> = query.query_row([ROW], |row| row.get(0)).optional()?;
        unseal(ROW, &sealed.ok_or(Damaged)?)
    }

    pub fn write(&self, db: &Connection) -> Result<()> {
        db.prepare_cached("REPLACE INTO ledger VALUES (?1, ?2)")?.execute((ROW, seal(ROW, self)?))?;
        Ok(())
    }

    /// The lowest number above all that have been listed.
    pub fn next_id(&self) -> Result<GameId> {
        Ok(self.last_id.checked_add(1).ok_or(Damaged)?)
    }

    pub fn add(&mut self, id: GameId) {
        self.last_id = self.last_id.max(id);
        self.games.insert(id);
    }
}
