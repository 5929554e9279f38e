//! Changes to the save file. The caller runs each in a transaction.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use rusqlite::Connection;

use super::contents::{self, FileList};
use super::errors::{no_such_game, unless_damaged};
use super::ledger::Ledger;
use super::read;
use super::row::{GameRow, PackedSummary};
use crate::play::{Claim, Game, GameId, Summary, Turns};

/// Stores a game as a new one, at revision 0.
pub(super) fn add(db: &Connection, game: &Game, summary: &Summary) -> Result<GameId> {
    let mut ledger = Ledger::read(db)?;
    let id = ledger.add()?;
    ledger.write(db)?;
    let former_keys =
        if game.former_keys.is_empty() { None } else { Some(contents::put_value(db, &game.former_keys)?) };
    let mut player_files = Vec::new();
    for (option, file) in game.variant.player_files() {
        player_files.push((option.clone(), contents::put_value(db, &file.text().unwrap_or_default())?));
    }
    let row = GameRow {
        revision: 0,
        step: game.step,
        turns: game.turns.checksum(),
        files: contents::put_files(db, &game.variant.module.files)?,
        former_keys,
        summary: PackedSummary::new(summary)?,
        player_files,
    };
    row.write(db, id)?;
    replace_turns(db, id, &game.turns, 0)?;
    Ok(id)
}

/// Takes a game to the next revision. False if it is not at the claim's.
pub(super) fn update(
    db: &Connection,
    claim: &Claim,
    game: &Game,
    summary: &Summary,
    stored: usize,
) -> Result<bool> {
    let before = match unless_damaged(GameRow::read(db, claim.id))? {
        Some(row) if row.revision == claim.revision => row,
        _ => return Ok(false),
    };
    // A game moves on to a later edition of its mod if that plays the same.
    let files = if before.summary.fingerprint() == summary.fingerprint {
        before.files
    } else {
        contents::put_files(db, &game.variant.module.files)?
    };
    let row = GameRow {
        files,
        revision: claim.revision + 1,
        step: game.step,
        turns: game.turns.checksum(),
        summary: PackedSummary::new(summary)?,
        ..before
    };
    row.write(db, claim.id)?;
    replace_turns(db, claim.id, &game.turns, stored)?;
    Ok(true)
}

/// Makes a game's stored turns the same as `turns`, from step `first` on.
pub(super) fn replace_turns(db: &Connection, id: GameId, turns: &Turns, first: usize) -> Result<()> {
    db.prepare_cached("DELETE FROM turns WHERE game = ?1 AND step >= ?2")?.execute([id, first as i64])?;
    let mut insert = db.prepare_cached("INSERT INTO turns VALUES (?1, ?2, ?3)")?;
    for step in first..turns.len() {
        insert.execute((id, step as i64, turns.packed(step)))?;
    }
    Ok(())
}

/// Takes a game off the ledger, which works however damaged the game is.
pub(super) fn unlist(db: &Connection, id: GameId) -> Result<()> {
    let mut ledger = Ledger::read(db)?;
    ensure!(ledger.games.remove(&id), no_such_game(id));
    ledger.write(db)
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
