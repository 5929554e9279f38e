//! Reads games, and passes on nothing that a checksum does not vouch for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::Connection;

use super::contents;
use super::errors::{Damaged, cannot_open, no_such_game, unless_damaged};
use super::journal::Journals;
use super::ledger::Ledger;
use super::row::{GameRow, ParsedOptions};
use super::write;
use crate::mods::{Mod, OptionValue, PlayerFile, Variant};
use crate::play::{Game, GameId, SavedGames, Summary, Turns};

/// Hands `visit` the row of each listed game that has a sound one, and returns the other games.
pub(super) fn each_row(db: &Connection, mut visit: impl FnMut(GameId, GameRow)) -> Result<Vec<GameId>> {
    let mut missing = Ledger::read(db)?.games;
    GameRow::scan(db, |id, row| {
        if missing.remove(&id) {
            visit(id, row);
        }
    })?;
    // A damaged page ends the scan, but the rows beyond it can still be looked up.
    look_up(db, missing.into_iter(), visit)
}

/// The same for the games with these numbers.
fn look_up(
    db: &Connection,
    ids: impl Iterator<Item = GameId>,
    mut visit: impl FnMut(GameId, GameRow),
) -> Result<Vec<GameId>> {
    let mut damaged = Vec::new();
    for id in ids {
        match unless_damaged(GameRow::read(db, id))? {
            Some(row) => visit(id, row),
            None => damaged.push(id),
        }
    }
    Ok(damaged)
}

/// The `count` games with the highest numbers, or else all, each as far as its journal has it.
pub(super) fn games(db: &Connection, journals: &Journals, count: Option<usize>) -> Result<SavedGames> {
    let mut newer = BTreeMap::new();
    for (&id, entries) in &journals.0 {
        newer.extend(write::still_to_apply(db, id, &entries.changes)?.last().map(|last| (id, &last.row)));
    }
    let (mut games, mut options) = (SavedGames::default(), ParsedOptions::default());
    let mut add = |id, row: GameRow| match row.into_summary(id, &mut options) {
        Some(summary) => games.summaries.push(summary),
        None => games.damaged.push(id),
    };
    newer.iter().for_each(|(&id, &row)| add(id, row.clone()));
    let add_stored = |id, row| {
        if !newer.contains_key(&id) {
            add(id, row);
        }
    };
    let without_row = match count {
        Some(count) => look_up(db, Ledger::read(db)?.games.into_iter().rev().take(count), add_stored)?,
        None => each_row(db, add_stored)?,
    };
    games.damaged.extend(without_row.into_iter().filter(|id| !newer.contains_key(id)));
    for (&id, _) in journals.0.iter().filter(|(_, entries)| entries.is_damaged) {
        let has_rest = newer.contains_key(&id) || is_listed(db, id)?;
        if has_rest { &mut games.cut_short } else { &mut games.damaged }.push(id);
    }
    games.summaries.sort_unstable_by_key(|game| std::cmp::Reverse(game.id));
    Ok(games)
}

pub(super) fn is_listed(db: &Connection, id: GameId) -> Result<bool> {
    Ok(Ledger::read(db)?.games.contains(&id))
}

/// A whole game, and its row.
pub(super) fn game(db: &Connection, id: GameId) -> Result<(Game, GameRow)> {
    ensure!(is_listed(db, id)?, no_such_game(id));
    listed_game(db, id).map_err(|error| cannot_open(error, id))
}

fn listed_game(db: &Connection, id: GameId) -> Result<(Game, GameRow)> {
    let row = GameRow::read(db, id)?;
    let summary = row.summary(id).ok_or(Damaged)?;
    let mut turns = Turns::default();
    each_packed_turn(db, id, row.turns.turns(), |_, packed| {
        turns.push_packed(packed);
        Ok(())
    })?;
    ensure!(turns.checksum() == row.turns && row.step < turns.len(), Damaged);
    let former_keys = match &row.former_keys {
        Some(hash) => contents::get_value(db, hash)?,
        None => BTreeSet::new(),
    };
    let game = Game {
        variant: variant(db, &row, &summary)?,
        seed: summary.seed,
        start: summary.start,
        started_at: summary.started_at,
        played: summary.played,
        assisted: summary.assisted,
        earlier: summary.earlier,
        is_seed_seen: summary.is_seed_seen,
        is_given_up: summary.is_given_up,
        daily: summary.daily,
        merges: summary.merges,
        before_repeat: summary.before_repeat,
        is_bot_played: summary.is_bot_played,
        former_keys,
        turns,
        step: row.step,
    };
    Ok((game, row))
}

fn variant(db: &Connection, row: &GameRow, summary: &Summary) -> Result<Variant> {
    let files = contents::get_files(db, &row.files, &summary.mod_name)?;
    let module = Mod::new(files, &summary.mod_name)
        .with_context(|| format!("game {} cannot be opened", summary.id))?
        .with_provenance(summary.provenance.clone());
    let mut options = (*summary.options).clone();
    for (option, hash) in &row.player_files {
        if let Some(OptionValue::File(file)) = options.get_mut(option) {
            *file = PlayerFile::new(&file.name(), &contents::get_value::<String>(db, hash)?)
                .with_path(row.player_path(option));
        }
    }
    match Variant::chosen(Arc::new(module), summary.chosen_size, &options) {
        // Every option is stored, so one that is missing has been lost.
        Ok(variant) if variant.options == *summary.options => Ok(variant),
        _ => bail!(Damaged),
    }
}

/// Hands `visit` the first `count` turns of a game, with their steps. Fails if any is missing.
fn each_packed_turn(
    db: &Connection,
    id: GameId,
    count: usize,
    mut visit: impl FnMut(usize, &[u8]) -> Result<()>,
) -> Result<()> {
    let mut query = db.prepare_cached("SELECT step, packed FROM turns WHERE game = ?1 ORDER BY step")?;
    let mut rows = query.query([id])?;
    for step in 0..count {
        let row = rows.next()?.ok_or(Damaged)?;
        ensure!(row.get::<_, i64>(0)? == step as i64, Damaged);
        visit(step, row.get_ref(1)?.as_blob()?)?;
    }
    Ok(())
}
