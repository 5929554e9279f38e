//! Changes to the save file. The caller runs each in a transaction.

use std::collections::BTreeSet;

use anyhow::Result;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::contents::{self, FileList, NewContents};
use super::errors::unless_damaged;
use super::ledger::Ledger;
use super::read;
use super::row::{ContentHashes, GameRow, Version};
use crate::play::{Game, GameId, Summary};

/// Takes a game from one version to the next. Part of the save format, since journals hold these.
#[derive(Serialize, Deserialize)]
pub(super) struct Change {
    /// `None` for a new game. It keeps games from mixing even where locks fail.
    follows: Option<Version>,
    pub row: GameRow,
    /// The turns from this step on are replaced by `turns`.
    first_step: usize,
    turns: Vec<Vec<u8>>,
    contents: NewContents,
}

impl Change {
    /// From the row `before` to `game`, whose first `stored` turns have not changed.
    pub fn new(before: Option<&GameRow>, game: &Game, summary: &Summary, stored: usize) -> Result<Self> {
        let mut contents = NewContents::default();
        // A game moves on to a later edition of its mod if that plays the same.
        let hashes = match before.filter(|row| stored > 0 && row.fingerprint() == summary.fingerprint) {
            Some(row) => row.content_hashes(),
            None => add_contents(game, &mut contents)?,
        };
        let revision = before.map_or(0, |row| row.revision + 1);
        Ok(Self {
            follows: before.map(GameRow::version),
            row: GameRow::new(revision, game.step, game.turns.checksum(), hashes, summary)?,
            first_step: stored,
            turns: (stored..game.turns.len()).map(|step| game.turns.packed(step).to_vec()).collect(),
            contents,
        })
    }
}

fn add_contents(game: &Game, contents: &mut NewContents) -> Result<ContentHashes> {
    let former_keys = (!game.former_keys.is_empty()).then(|| contents.add_value(&game.former_keys));
    let mut player_files = Vec::new();
    for (option, file) in game.variant.player_files() {
        player_files.push((option.clone(), contents.add_value(&file.text().unwrap_or_default())?));
    }
    let files = contents.add_files(&game.variant.module.files)?;
    Ok(ContentHashes { files, former_keys: former_keys.transpose()?, player_files })
}

/// `None` if the game has no sound row.
pub(super) fn stored_version(db: &Connection, id: GameId) -> Result<Option<Version>> {
    Ok(unless_damaged(GameRow::read(db, id))?.map(|row| row.version()))
}

/// Those of `changes` that lead on from the stored game. The others have been applied before, or are for a game
/// that is no longer there.
pub(super) fn still_to_apply<'a>(
    db: &Connection,
    id: GameId,
    changes: &'a [Change],
) -> Result<Vec<&'a Change>> {
    let (mut version, mut due) = (stored_version(db, id)?, Vec::new());
    for change in changes {
        if change.follows == version {
            version = Some(change.row.version());
            due.push(change);
        }
    }
    Ok(due)
}

/// Applies those of `changes` that are [`still_to_apply`].
pub(super) fn apply(db: &Connection, id: GameId, changes: &[Change]) -> Result<()> {
    let due = still_to_apply(db, id, changes)?;
    for change in &due {
        if change.follows.is_none() {
            let mut ledger = Ledger::read(db)?;
            ledger.add(id);
            ledger.write(db)?;
        }
        change.contents.store(db)?;
        replace_turns(db, id, change.first_step, change.turns.iter().map(Vec::as_slice))?;
    }
    due.last().map_or(Ok(()), |last| last.row.write(db, id))
}

/// Makes `turns` a game's stored turns from step `first` on.
pub(super) fn replace_turns<'a>(
    db: &Connection,
    id: GameId,
    first: usize,
    turns: impl Iterator<Item = &'a [u8]>,
) -> Result<()> {
    db.prepare_cached("DELETE FROM turns WHERE game = ?1 AND step >= ?2")?.execute([id, first as i64])?;
    let mut insert = db.prepare_cached("INSERT INTO turns VALUES (?1, ?2, ?3)")?;
    for (step, packed) in (first as i64..).zip(turns) {
        insert.execute((id, step, packed))?;
    }
    Ok(())
}

/// Takes a game off the ledger, which works however damaged the game is, and returns whether it was on it.
/// The number of a game that only `has_journal` stays used too.
pub(super) fn unlist(db: &Connection, id: GameId, has_journal: bool) -> Result<bool> {
    let mut ledger = Ledger::read(db)?;
    let was_listed = ledger.games.remove(&id);
    if has_journal {
        ledger.last_id = ledger.last_id.max(id);
    }
    ledger.write(db)?;
    Ok(was_listed)
}

/// Deletes the games that are off the ledger, and all contents that no other game needs.
pub(super) fn delete_unlisted(db: &Connection) -> Result<()> {
    let listed = Ledger::read(db)?.games;
    for id in stored_ids(db)?.difference(&listed) {
        db.execute("DELETE FROM games WHERE id = ?1", [id])?;
        db.execute("DELETE FROM turns WHERE game = ?1", [id])?;
    }
    let (mut needed, mut file_lists) = (BTreeSet::new(), BTreeSet::new());
    read::each_row(db, |_, row| {
        file_lists.insert(row.files);
        needed.extend(row.former_keys);
        needed.extend(row.player_files.into_iter().map(|(_, hash)| hash));
    })?;
    for hash in file_lists {
        let files: FileList = unless_damaged(contents::get_value(db, &hash))?.unwrap_or_default();
        needed.extend(files.into_iter().map(|(_, hash)| hash));
        needed.insert(hash);
    }
    contents::keep_only(db, &needed)
}

/// The games that have a row or a turn.
fn stored_ids(db: &Connection) -> Result<BTreeSet<GameId>> {
    let mut query = db.prepare(
        "SELECT id FROM games UNION SELECT DISTINCT game FROM turns WHERE typeof(game) = 'integer'",
    )?;
    Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
}
