//! A game's row, which holds its summary and the checksums of its turns and files.
//!
//! Rows are written by postcard, which stores fields in order and without their names. That is because every start
//! reads every row: 10,000 rows take 4 ms to decode, and as JSON with named fields they would take 18 ms.
//!
//! Every type in a row is thus part of the save format. A new format adds one optional struct at the end of
//! [`Appendix`], and a byte to `MISSING_FIELDS`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rusqlite::{Connection, OptionalExtension};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::damage::{Damaged, seal, unless_damaged, verified};
use crate::engine::{Size, Tile};
use crate::mods::{Best, OptionValue, Options, Provenance};
use crate::play::{Checksum, Contest, Daily, GameId, Results, Start, Summary};

/// A row of the table `games`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct GameRow {
    /// How often the game has been written since it was added.
    pub revision: u64,
    /// The turn that the game stands at. Later turns are kept to be redone.
    pub step: usize,
    pub turns: Checksum,
    /// The key in `contents` of the list of the mod's files.
    pub files: Hash,
    /// The key in `contents` of [`Game::former_keys`](crate::play::Game::former_keys), unless those are empty.
    pub former_keys: Option<Hash>,
    summary: PackedSummary,
    /// The key in `contents` of the text of each of the player's files, by option. Format 3 added this.
    pub player_files: BTreeMap<String, Hash>,
    format_4: Option<Format4Fields>,
    #[serde(skip)]
    pub appendix: Appendix,
}

/// The fields that formats after 4 have added to a row. A journal has a row in the middle of each entry, where it
/// cannot grow. So these are written apart from it, after the row or the entry.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Appendix {
    format_5: Option<Format5Fields>,
}

impl Appendix {
    /// Reads a sealed row or entry of any format, and the appendix that follows it.
    pub fn unseal<T: DeserializeOwned>(id: GameId, sealed: &[u8]) -> Result<(T, Self)> {
        // An older one ends early. These bytes complete it with `None` for `format_3`, no `player_files`, and `None`
        // for `format_4` and `format_5`. A newer one leaves them unread.
        const MISSING_FIELDS: &[u8] = &[0; 4];
        Ok(postcard::from_bytes(&[verified(id, sealed)?, MISSING_FIELDS].concat()).or(Err(Damaged))?)
    }
}

/// A SHA-256 hash, which is the key of a value in the table `contents`.
pub(super) type Hash = [u8; 32];

/// Identifies one state of a stored game. Journals hold this, so it is part of the save format.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Version {
    revision: u64,
    turns: Checksum,
}

/// The fields of a [`GameRow`] that point into `contents`.
pub(super) struct ContentHashes {
    pub files: Hash,
    pub former_keys: Option<Hash>,
    pub player_files: BTreeMap<String, Hash>,
}

/// A cache of options, keyed by their JSON. `None` stands for JSON that is not valid.
pub(super) type ParsedOptions = FxHashMap<String, Option<Arc<Options>>>;

/// A [`Summary`] in plain numbers and text.
#[derive(Clone, Serialize, Deserialize)]
struct PackedSummary {
    mod_name: String,
    fingerprint: String,
    size: PackedSize,
    chosen_size: PackedSize,
    /// The options as JSON.
    options: String,
    seed: u64,
    start: Start,
    best: Best,
    /// This and `saved_at` are in microseconds since 1970.
    started_at: i64,
    saved_at: i64,
    played_ms: u64,
    score: i64,
    moves: i64,
    top_tile: Tile,
    won: bool,
    over: bool,
    assisted: bool,
    /// The earlier result by the ranking `best`. Format 2 kept no other.
    earlier_result: Option<i64>,
    format_3: Option<Format3Fields>,
}

/// The fields that format 3 added to a summary.
#[derive(Clone, Serialize, Deserialize)]
struct Format3Fields {
    earlier: Results,
    is_seed_seen: bool,
    is_repeat: bool,
    is_given_up: bool,
    daily: Option<PackedDaily>,
    merges: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct PackedSize {
    width: i64,
    height: i64,
}

#[derive(Clone, Serialize, Deserialize)]
struct PackedDaily {
    year: i16,
    month: i8,
    day: i8,
    is_on_time: bool,
}

/// The fields that format 4 added to a row.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Format4Fields {
    provenance: Option<Provenance>,
    before_repeat: Results,
    is_bot_played: bool,
    is_early_daily: bool,
    /// Where the player's files were read from, by option.
    player_paths: BTreeMap<String, String>,
}

/// The fields that format 5 added to a row.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Format5Fields {
    has_ticks: bool,
    contest: Option<Contest>,
}

impl GameRow {
    /// Makes a row in the current format.
    pub fn new(
        revision: u64,
        step: usize,
        turns: Checksum,
        hashes: ContentHashes,
        summary: &Summary,
    ) -> Result<Self> {
        let path = |(option, value): (&String, &OptionValue)| match value {
            OptionValue::File(file) => Some((option.clone(), file.path()?.to_str()?.to_owned())),
            _ => None,
        };
        let format_4 = Some(Format4Fields {
            provenance: summary.provenance.clone(),
            before_repeat: summary.before_repeat,
            is_bot_played: summary.is_bot_played,
            is_early_daily: summary.daily.is_some_and(|daily| daily.is_early),
            player_paths: summary.options.iter().filter_map(path).collect(),
        });
        let format_5 = Some(Format5Fields { has_ticks: summary.has_ticks, contest: summary.contest });
        let ContentHashes { files, former_keys, player_files } = hashes;
        let summary = PackedSummary::new(summary)?;
        Ok(Self {
            revision,
            step,
            turns,
            files,
            former_keys,
            summary,
            player_files,
            format_4,
            appendix: Appendix { format_5 },
        })
    }

    /// Returns what tells this state of the game from its others.
    pub fn version(&self) -> Version {
        Version { revision: self.revision, turns: self.turns }
    }

    /// Returns the hashes, for the next row of the same game.
    pub fn content_hashes(&self) -> ContentHashes {
        ContentHashes {
            files: self.files,
            former_keys: self.former_keys,
            player_files: self.player_files.clone(),
        }
    }

    /// Returns the fingerprint that the mod's files had when the row was written.
    pub fn fingerprint(&self) -> &str {
        &self.summary.fingerprint
    }

    /// Returns the path that the player's file for `option` was read from, if that is known.
    pub fn player_path(&self, option: &str) -> Option<PathBuf> {
        self.format_4.as_ref()?.player_paths.get(option).map(PathBuf::from)
    }

    /// Unpacks the summary. Returns `None` if it holds values that no game can have.
    pub fn summary(&self, id: GameId) -> Option<Summary> {
        self.clone().into_summary(id, &mut ParsedOptions::default())
    }

    /// Like [`summary`](Self::summary), for many games. Most games share their options, which `parsed` caches.
    pub fn into_summary(self, id: GameId, parsed: &mut ParsedOptions) -> Option<Summary> {
        self.summary.unpack(id, self.format_4, self.appendix.format_5.unwrap_or_default(), parsed)
    }

    /// Reads a row. A missing row counts as damage, so first ask the ledger whether the game should exist.
    pub fn read(db: &Connection, id: GameId) -> Result<Self> {
        let mut query = db.prepare_cached("SELECT sealed FROM games WHERE id = ?1")?;
        let sealed: Option<Vec<u8>> = query.query_row([id], |row| row.get("sealed")).optional()?;
        Self::unseal(id, &sealed.ok_or(Damaged)?)
    }

    /// Calls `visit` for each intact row. It stops without an error at the first damaged page.
    pub fn scan(db: &Connection, mut visit: impl FnMut(GameId, Self)) -> Result<()> {
        let mut query = db.prepare_cached("SELECT id, sealed FROM games")?;
        let (id_column, sealed_column) = (query.column_index("id")?, query.column_index("sealed")?);
        let mut rows = query.query([])?;
        while let Some(Some(row)) = unless_damaged(rows.next().map_err(Into::into))? {
            if let (Ok(id), Ok(sealed)) = (row.get(id_column), row.get_ref(sealed_column)?.as_blob())
                && let Ok(game) = Self::unseal(id, sealed)
            {
                visit(id, game);
            }
        }
        Ok(())
    }

    fn unseal(id: GameId, sealed: &[u8]) -> Result<Self> {
        let (row, appendix) = Appendix::unseal(id, sealed)?;
        Ok(Self { appendix, ..row })
    }

    /// Stores the row, in place of any earlier one.
    pub fn write(&self, db: &Connection, id: GameId) -> Result<()> {
        let upsert = "INSERT INTO games (id, sealed) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sealed = ?2";
        db.prepare_cached(upsert)?.execute((id, seal(id, &(self, &self.appendix))?))?;
        Ok(())
    }
}

impl PackedSummary {
    fn new(summary: &Summary) -> Result<Self> {
        let sides = |size: Size| PackedSize { width: size.width() as i64, height: size.height() as i64 };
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
            format_3: Some(Format3Fields {
                earlier: summary.earlier,
                is_seed_seen: summary.is_seed_seen,
                is_repeat: summary.is_repeat,
                is_given_up: summary.is_given_up,
                daily: summary.daily.map(|Daily { date, is_on_time, .. }| PackedDaily {
                    year: date.year(),
                    month: date.month(),
                    day: date.day(),
                    is_on_time,
                }),
                merges: summary.merges,
            }),
        })
    }

    fn unpack(
        self,
        id: GameId,
        format_4: Option<Format4Fields>,
        format_5: Format5Fields,
        parsed: &mut ParsedOptions,
    ) -> Option<Summary> {
        let parse = |json: &String| serde_json::from_str(json).ok().map(Arc::new);
        let options = parsed.entry(self.options).or_insert_with_key(parse);
        let size = |PackedSize { width, height }| Size::new(width, height).ok();
        let format_3 = self.format_3.unwrap_or(Format3Fields {
            earlier: Results::only(self.best, self.earlier_result),
            is_seed_seen: false,
            is_repeat: false,
            is_given_up: false,
            daily: None,
            merges: self.best == Best::Score,
        });
        let started_at = Timestamp::from_microsecond(self.started_at).ok()?;
        let daily = match format_3.daily {
            Some(PackedDaily { year, month, day, is_on_time }) => {
                let date = Date::new(year, month, day).ok()?;
                let is_early = match &format_4 {
                    Some(fields) => fields.is_early_daily,
                    None => !is_on_time && TimeZone::system().to_datetime(started_at).date() < date,
                };
                Some(Daily { date, is_on_time, is_early })
            }
            None => None,
        };
        let format_4 = format_4.unwrap_or_default();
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
            started_at,
            saved_at: Timestamp::from_microsecond(self.saved_at).ok()?,
            played: Duration::from_millis(self.played_ms),
            score: self.score,
            moves: self.moves,
            top_tile: self.top_tile,
            won: self.won,
            over: self.over,
            assisted: self.assisted,
            earlier: format_3.earlier,
            is_seed_seen: format_3.is_seed_seen,
            is_repeat: format_3.is_repeat,
            is_given_up: format_3.is_given_up,
            daily,
            merges: format_3.merges,
            provenance: format_4.provenance,
            before_repeat: format_4.before_repeat,
            is_bot_played: format_4.is_bot_played,
            has_ticks: format_5.has_ticks,
            contest: format_5.contest,
        })
    }
}
