//! A game's row: its summary, and the checksums that vouch for the rest of it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::contents::Hash;
use super::errors::{Damaged, unless_damaged};
use super::seal::{seal, unseal_grown};
use crate::engine::{Size, Tile};
use crate::mods::{Best, Options};
use crate::play::{Checksum, Daily, GameId, Results, Start, Summary};

/// Part of the save format, as are the types in it. postcard writes fields in order and without their
/// names, so a later format puts what it adds after these.
#[derive(Serialize, Deserialize)]
pub(super) struct GameRow {
    /// How often the game has been written since it was added.
    pub revision: u64,
    /// Where the game stands. Later turns are there to be redone.
    pub step: usize,
    pub turns: Checksum,
    /// Where `contents` has the list of the mod's files.
    pub files: Hash,
    /// Where `contents` has the game's former keys, if it has any.
    pub former_keys: Option<Hash>,
    pub summary: PackedSummary,
    /// Since format 3: the options that are files of the player's, and where `contents` has their texts.
    pub player_files: Vec<(String, Hash)>,
}

/// What a row of format 2 lacks, as postcard writes it: `None` for `later`, and no `player_files`.
const ADDED_BY_FORMAT_3: [u8; 2] = [0, 0];

/// A [`Summary`] in plain numbers and text.
#[derive(Serialize, Deserialize)]
pub(super) struct PackedSummary {
    mod_name: String,
    fingerprint: String,
    /// Width and height.
    size: [i64; 2],
    chosen_size: [i64; 2],
    /// JSON.
    options: String,
    seed: u64,
    start: Start,
    best: Best,
    /// Both in microseconds since 1970.
    started_at: i64,
    saved_at: i64,
    played_ms: u64,
    score: i64,
    moves: i64,
    top_tile: Tile,
    won: bool,
    over: bool,
    assisted: bool,
    /// The one of the earlier results that `best` ranks by. Format 2 kept no other.
    earlier_result: Option<i64>,
    later: Option<LaterFacts>,
}

/// What format 3 adds to a summary.
#[derive(Serialize, Deserialize)]
struct LaterFacts {
    earlier: Results,
    is_seed_seen: bool,
    is_repeat: bool,
    is_given_up: bool,
    /// The year, month and day, and whether it was begun then.
    daily: Option<(i16, i8, i8, bool)>,
    merges: bool,
}

impl GameRow {
    /// A row that is not there counts as damaged: ask the ledger whether it should be.
    pub fn read(db: &Connection, id: GameId) -> Result<Self> {
        let mut query = db.prepare_cached("SELECT sealed FROM games WHERE id = ?1")?;
        let sealed: Option<Vec<u8>> = query.query_row([id], |row| row.get(0)).optional()?;
        unseal_grown(id, &sealed.ok_or(Damaged)?, &ADDED_BY_FORMAT_3)
    }

    /// Hands `visit` each sound row, as far as the table can be followed.
    pub fn scan(db: &Connection, mut visit: impl FnMut(GameId, Self)) -> Result<()> {
        let mut query = db.prepare_cached("SELECT id, sealed FROM games")?;
        let mut rows = query.query([])?;
        while let Some(Some(row)) = unless_damaged(rows.next().map_err(Into::into))? {
            if let (Ok(id), Ok(sealed)) = (row.get(0), row.get_ref(1)?.as_blob())
                && let Ok(game) = unseal_grown(id, sealed, &ADDED_BY_FORMAT_3)
            {
                visit(id, game);
            }
        }
        Ok(())
    }

    pub fn write(&self, db: &Connection, id: GameId) -> Result<()> {
        let upsert = "INSERT INTO games VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sealed = ?2";
        db.prepare_cached(upsert)?.execute((id, seal(id, self)?))?;
        Ok(())
    }
}

impl PackedSummary {
    pub fn new(summary: &Summary) -> Result<Self> {
        let sides = |size: Size| [size.width() as i64, size.height() as i64];
        Ok(Self {
            mod_name: summary.mod_name.clone(),
            fingerprint: summary.fingerprint.clone(),
            size: sides(summary.size),
            chosen_size: sides(summary.chosen_size),
            options: serde_json::to_string(&*summary.options)?,
            seed: summary.seed,
            start: summary.start,
            best: summary.best,
            started_at: summary.started_at.as_microsecond(),
            saved_at: summary.saved_at.as_microsecond(),
            played_ms: summary.played.as_millis().try_into().unwrap_or(u64::MAX),
            score: summary.score,
            moves: summary.moves,
            top_tile: summary.top_tile,
            won: summary.won,
            over: summary.over,
            assisted: summary.assisted,
            earlier_result: summary.earlier.by(summary.best),
            later: Some(LaterFacts {
                earlier: summary.earlier,
                is_seed_seen: summary.is_seed_seen,
                is_repeat: summary.is_repeat,
                is_given_up: summary.is_given_up,
                daily: summary
                    .daily
                    .map(|Daily { date, is_on_time }| (date.year(), date.month(), date.day(), is_on_time)),
                merges: summary.merges,
            }),
        })
    }

    /// Of the mod's files, as they were when it was written.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// `None` if no game can have had this summary.
    pub fn unpack(self, id: GameId) -> Option<Summary> {
        self.unpack_with(id, &mut HashMap::new())
    }

    /// For many games. Most have the same options as another, and `parsed` saves parsing those again.
    pub fn unpack_with(
        self,
        id: GameId,
        parsed: &mut HashMap<String, Option<Arc<Options>>>,
    ) -> Option<Summary> {
        let parse = |json: &String| serde_json::from_str(json).ok().map(Arc::new);
        let options = parsed.entry(self.options).or_insert_with_key(parse);
        let size = |[width, height]: [i64; 2]| Size::new(width, height).ok();
        let later = self.later.unwrap_or(LaterFacts {
            earlier: Results::only(self.best, self.earlier_result),
            is_seed_seen: false,
            is_repeat: false,
            is_given_up: false,
            daily: None,
            merges: self.best == Best::Score,
        });
        let daily = match later.daily {
            Some((year, month, day, is_on_time)) => {
                Some(Daily { date: Date::new(year, month, day).ok()?, is_on_time })
            }
            None => None,
        };
        Some(Summary {
            id,
            mod_name: self.mod_name,
            fingerprint: self.fingerprint,
            size: size(self.size)?,
            chosen_size: size(self.chosen_size)?,
            options: options.clone()?,
            seed: self.seed,
            start: self.start,
            best: self.best,
            started_at: Timestamp::from_microsecond(self.started_at).ok()?,
            saved_at: Timestamp::from_microsecond(self.saved_at).ok()?,
            played: Duration::from_millis(self.played_ms),
            score: self.score,
            moves: self.moves,
            top_tile: self.top_tile,
            won: self.won,
            over: self.over,
            assisted: self.assisted,
            earlier: later.earlier,
            is_seed_seen: later.is_seed_seen,
            is_repeat: later.is_repeat,
            is_given_up: later.is_given_up,
            daily,
            merges: later.merges,
        })
    }
}
