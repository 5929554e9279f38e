//! Converts a save file of format 1, which had no checksums, a whole state in each turn, and all of a
//! mod's files for each edit.
//!
//! A damaged game is converted as far as it can be read, and is still reported as damaged afterwards.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use sha2::{Digest, Sha256};

use super::damage::{Damaged, unless_damaged};
use super::games;
use super::row::{ContentHashes, GameRow, Hash};
use super::schema::{self, Ledger, NewContents};
use crate::engine::{Position, Turn};
use crate::mods::{Best, Files};
use crate::play::{GameId, PackedTurn, Results, Summary, Turns};
use crate::text::{decode_legacy, printable};

/// How many ids are tried one by one when the table of games cannot be followed to its end.
const MAX_IDS_TRIED: GameId = 1_000_000;

/// Nothing has this hash, so a game that names it as its files is damaged.
const LOST_FILES: Hash = [0; 32];

/// Returns a database in memory, in the current format, with all that `old` holds.
pub(super) fn convert(old: &Connection) -> Result<Connection> {
    let new = schema::in_memory()?;
    let transaction = new.unchecked_transaction()?;
    let mut converter = Converter { old, new: &new, mods: BTreeMap::new() };
    let sequence = "SELECT seq FROM sqlite_sequence WHERE name = 'games'";
    let last_id = old.query_row(sequence, [], |row| row.get("seq")).optional().map_err(Into::into);
    let last_id = unless_damaged(last_id)?.flatten().unwrap_or(0);

    let mut games = BTreeSet::new();
    if unless_damaged(converter.games("true", &mut games))?.is_none() {
        for id in 1..=MAX_IDS_TRIED.min(last_id) {
            if !games.contains(&id)
                && unless_damaged(converter.games(&format!("id = {id}"), &mut games))?.is_none()
            {
                games.insert(id);
            }
        }
    }
    Ledger { last_id: last_id.max(games.last().copied().unwrap_or(0)), games }.write(&new)?;
    transaction.commit()?;
    Ok(new)
}

struct Converter<'a> {
    old: &'a Connection,
    new: &'a Connection,
    /// For each mod that has been converted, its old fingerprint maps to the new one and the hash of its file list.
    mods: BTreeMap<String, (String, Hash)>,
}

impl Converter<'_> {
    /// Converts the games that meet an SQL condition, and adds their ids to `seen`.
    fn games(&mut self, condition: &str, seen: &mut BTreeSet<GameId>) -> Result<()> {
        let mut query = self.old.prepare(&format!("SELECT * FROM games WHERE {condition}"))?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let id = row.get("id")?;
            // A damaged game gets no row but goes into the ledger, so that it is reported as damaged.
            if seen.insert(id) {
                unless_damaged(self.game(id, row))?;
            }
        }
        Ok(())
    }

    fn game(&mut self, id: GameId, row: &Row) -> Result<()> {
        let mut summary = summary(id, row)?;
        let step = usize::try_from(row.get::<_, i64>("step")?).or(Err(Damaged))?;
        let mut turns = Turns::default();
        if unless_damaged(self.turns(id, &mut turns))?.is_none() {
            turns.push_packed(&[]);
        }
        if let Ok(turn) = turns.get(step) {
            summary.size = turn.position.board.size();
        }
        if !self.mods.contains_key(&summary.fingerprint) {
            let mod_files = unless_damaged(self.mod_files(&summary.fingerprint))?;
            let lost = (summary.fingerprint.clone(), LOST_FILES);
            self.mods.insert(summary.fingerprint.clone(), mod_files.unwrap_or(lost));
        }
        let (fingerprint, files) = self.mods[&summary.fingerprint].clone();
        let revision = lenient::<i64>(row, "revision").unsigned_abs();
        let hashes = ContentHashes { files, former_keys: None, player_files: BTreeMap::new() };
        let summary = Summary { fingerprint, ..summary };
        GameRow::new(revision, step, turns.checksum(), hashes, &summary)?.write(self.new, id)?;
        games::replace_turns(self.new, id, 0, (0..turns.len()).map(|step| turns.packed(step)))
    }

    /// Adds a game's turns to `turns`, and fails at the first that is missing.
    fn turns(&self, id: GameId, turns: &mut Turns) -> Result<()> {
        let mut query =
            self.old.prepare_cached("SELECT step, packed FROM turns WHERE game = ?1 ORDER BY step")?;
        let mut rows = query.query([id])?;
        let mut before: Option<(String, Position)> = None;
        while let Some(row) = rows.next()? {
            ensure!(row.get::<_, i64>("step")? == turns.len() as i64, Damaged);
            match unpack(row.get_ref("packed")?.as_blob().unwrap_or_default(), before.as_ref()) {
                Some((json, turn)) => {
                    turns.push(&turn, before.as_ref().map(|(_, position)| position));
                    before = Some((json, turn.position));
                }
                None => {
                    turns.push_packed(&[]);
                    before = None;
                }
            }
        }
        Ok(())
    }

    /// Stores a mod's files. Returns their fingerprint as it is computed now, and the hash of their list.
    fn mod_files(&self, fingerprint: &str) -> Result<(String, Hash)> {
        let mut query = self.old.prepare_cached("SELECT name, content FROM files WHERE fingerprint = ?1")?;
        let stored: BTreeMap<String, Vec<u8>> = query
            .query_map([fingerprint], |row| Ok((row.get("name")?, row.get("content")?)))?
            .collect::<Result<_, _>>()?;
        ensure!(old_fingerprint(&stored) == fingerprint, Damaged);
        let mut files = Files::new("");
        for (name, bytes) in stored {
            files.add(&name, bytes.as_slice()).or(Err(Damaged))?;
        }
        let mut contents = NewContents::default();
        let list = contents.add_files(&files)?;
        contents.store(self.new)?;
        Ok((files.fingerprint(), list))
    }
}

/// Unpacks a turn, and also returns its state as JSON. `before` is the same of the last turn, to save parsing.
fn unpack(packed: &[u8], before: Option<&(String, Position)>) -> Option<(String, Turn)> {
    let (turn, json): (PackedTurn, String) = postcard::from_bytes(packed).ok()?;
    let state = match before {
        Some((same, position)) if *same == json => position.state.clone(),
        _ => serde_json::from_str(&json).ok()?,
    };
    Some((json, turn.with_state(state)?))
}

/// Computes the fingerprint as format 1 did, over all the files that it kept.
fn old_fingerprint(files: &BTreeMap<String, Vec<u8>>) -> String {
    let mut hash = Sha256::new();
    for (name, bytes) in files {
        let is_text = str::from_utf8(bytes).is_ok()
            || [".lua", ".toml", ".md", ".txt"].iter().any(|end| name.ends_with(end));
        let content = if is_text { decode_legacy(bytes).into_bytes() } else { bytes.clone() };
        for part in [name.as_bytes(), &content] {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
    }
    BASE64_URL_SAFE_NO_PAD.encode(hash.finalize())
}

/// Reads a summary. Its `size` is the chosen size, since that of the board is only known from a turn.
fn summary(id: GameId, row: &Row) -> Result<Summary> {
    let text = |column| lenient::<String>(row, column);
    let time = |column| Timestamp::from_microsecond(lenient(row, column)).unwrap_or_default();
    let size = text("size").parse().or(Err(Damaged))?;
    let (assisted, best) = (lenient(row, "assisted"), named(&text("best")).unwrap_or_default());
    Ok(Summary {
        id,
        mod_name: printable(&text("mod")),
        fingerprint: text("fingerprint"),
        size,
        chosen_size: size,
        options: serde_json::from_str(&text("options")).unwrap_or_default(),
        seed: lenient::<i64>(row, "seed").cast_unsigned(),
        start: named(&text("start")).ok_or(Damaged)?,
        best,
        started_at: time("started_at"),
        saved_at: time("saved_at"),
        played: Duration::from_millis(lenient::<i64>(row, "played_ms").unsigned_abs()),
        score: lenient(row, "score"),
        moves: lenient(row, "moves"),
        top_tile: lenient(row, "top_tile"),
        won: lenient(row, "won"),
        over: lenient(row, "over"),
        assisted,
        earlier: Results::only(best, if assisted { lenient(row, "unassisted_result") } else { None }),
        is_seed_seen: false,
        is_repeat: false,
        is_given_up: false,
        daily: None,
        merges: best == Best::Score,
        provenance: None,
        before_repeat: Results::default(),
        is_bot_played: false,
        has_ticks: false,
        contest: None,
    })
}

/// Reads a column. A damaged value gives the default, as it did in format 1, where such a game could still be played.
fn lenient<T: FromSql + Default>(row: &Row, column: &str) -> T {
    row.get(column).unwrap_or_default()
}

/// Returns the variant of an enum that has this name.
fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(name)).ok()
}
