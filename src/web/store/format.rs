//! What a browser stores of a game. Every type here that serde writes is part of the format, and so is every type in
//! one of them. `page/storage.ts` has the other half: the tables that these go into.
//!
//! Fields are stored by name, so a later release can add one that has a default. If an older page would do harm by
//! ignoring a change, raise [`FORMAT`] and keep reading the formats before it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Tile;
use crate::engine::state::TableKey;
use crate::mods::{Best, Options, Portable, PortableFile, Provenance, Variant};
use crate::play::{Checksum, Contest, Daily, Game, GameId, Results, Start, Summary, Turns};

/// The format that this release writes. Each game has its own, since pages of any age share one database.
///
/// Format 2 added games for two, games with ticks, and turns that hold only what they changed on the board.
const FORMAT: i64 = 2;

/// A game without its turns and its rules, as the page handles it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Row {
    pub id: GameId,
    #[serde(rename = "mod")]
    pub mod_name: String,
    format: i64,
    /// Tells the states of a game apart, so that the page notices if another tab has played on. Time alone does not
    /// change it, or two tabs that only show a running clock would be in conflict.
    version: String,
    /// The key of the game's [`Rules`].
    rules: String,
    /// [`Details`] as JSON. It is text because JavaScript would round its numbers.
    details: String,
    checksum: String,
}

/// Why a [`Row`] cannot be read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unreadable {
    Damaged,
    Newer,
}

/// The fields without a comment are those of a [`Summary`] and a [`Game`].
#[derive(Serialize, Deserialize)]
struct Details {
    authors: Vec<String>,
    fingerprint: String,
    /// This and `chosen_size` are written like "4x4".
    size: String,
    chosen_size: String,
    options: Arc<Options>,
    seed: u64,
    start: Start,
    best: Best,
    /// This and `saved_at` are in milliseconds since 1970.
    started_at: i64,
    saved_at: i64,
    played_ms: u64,
    score: i64,
    moves: i64,
    top_tile: Tile,
    won: bool,
    over: bool,
    assisted: bool,
    earlier: Results,
    is_seed_seen: bool,
    is_repeat: bool,
    before_repeat: Results,
    is_bot_played: bool,
    is_given_up: bool,
    daily: Option<StoredDaily>,
    merges: bool,
    #[serde(default)]
    has_ticks: bool,
    contest: Option<Contest>,
    former_keys: BTreeSet<TableKey>,
    step: usize,
    turns: Checksum,
}

#[derive(Serialize, Deserialize)]
struct StoredDaily {
    /// Written like "2026-12-31".
    date: String,
    is_on_time: bool,
    is_early: bool,
}

/// The files that a game is played by. They are stored as JSON under their hash, once for all games.
#[derive(Serialize, Deserialize)]
struct Rules {
    files: BTreeMap<String, PortableFile>,
    option_files: BTreeMap<String, String>,
}

/// What a [`Row`] says.
pub(super) struct Header {
    pub summary: Summary,
    /// The key of the game's [`Rules`].
    pub rules: String,
    former_keys: BTreeSet<TableKey>,
    step: usize,
    turns: Checksum,
}

impl Header {
    pub fn new(game: &Game, summary: Summary, rules: String) -> Self {
        let former_keys = game.former_keys.clone();
        Self { summary, rules, former_keys, step: game.step, turns: game.turns.checksum() }
    }

    /// Puts the game together. It fails unless `turns` and `rules` are exactly what was saved.
    pub fn game(&self, turns: &Turns, rules: &str) -> Result<Game> {
        let summary = &self.summary;
        if turns.checksum() != self.turns || self.step >= turns.len() || hash(rules) != self.rules {
            return Err(Unreadable::Damaged.explain());
        }
        let Rules { files, option_files } = serde_json::from_str(rules).map_err(Diagnostic::new)?;
        let (mod_name, size) = (summary.mod_name.clone(), summary.chosen_size.to_string());
        let portable = Portable {
            mod_name,
            size,
            options: (*summary.options).clone(),
            files,
            option_files,
            versus: Default::default(),
        };
        Ok(summary.game(from_a_page(portable.variant()?), turns.clone(), self.step, self.former_keys.clone()))
    }
}

impl Row {
    pub fn new(header: &Header) -> Self {
        let Header { summary, rules, step, turns, .. } = header;
        let version = to_json(&(summary.started_at.as_millisecond(), turns, step, summary.assisted));
        let mut row = Self {
            id: summary.id,
            mod_name: summary.mod_name.clone(),
            format: FORMAT,
            version: crc(&[&version]),
            rules: rules.clone(),
            details: to_json(&Details::new(header)),
            checksum: String::new(),
        };
        row.checksum = row.right_checksum();
        row
    }

    pub fn read(&self) -> Result<Header, Unreadable> {
        if self.format > FORMAT {
            return Err(Unreadable::Newer);
        }
        let is_intact = self.format >= 1 && self.checksum == self.right_checksum();
        let details = serde_json::from_str::<Details>(&self.details).ok().filter(|_| is_intact);
        details.and_then(|details| details.into_header(self).ok()).ok_or(Unreadable::Damaged)
    }

    fn right_checksum(&self) -> String {
        crc(&[&self.mod_name, &self.rules, &self.details])
    }
}

impl Unreadable {
    pub fn explain(self) -> Diagnostic {
        match self {
            Self::Damaged => Diagnostic::new("a saved game is damaged")
                .help("other games are not affected; you can delete this one in the history"),
            Self::Newer => Diagnostic::new("a game was saved by a newer page, so this one cannot read it")
                .help("it is left as it is; open the newer page to go on with it"),
        }
    }
}

impl Details {
    fn new(Header { summary, former_keys, step, turns, .. }: &Header) -> Self {
        Self {
            authors: summary.provenance.as_ref().map(|it| it.authors.clone()).unwrap_or_default(),
            fingerprint: summary.fingerprint.clone(),
            size: summary.size.to_string(),
            chosen_size: summary.chosen_size.to_string(),
            options: summary.options.clone(),
            seed: summary.seed,
            start: summary.start,
            best: summary.best,
            started_at: summary.started_at.as_millisecond(),
            saved_at: summary.saved_at.as_millisecond(),
            played_ms: summary.played.as_millis().try_into().unwrap_or(u64::MAX),
            score: summary.score,
            moves: summary.moves,
            top_tile: summary.top_tile,
            won: summary.won,
            over: summary.over,
            assisted: summary.assisted,
            earlier: summary.earlier,
            is_seed_seen: summary.is_seed_seen,
            is_repeat: summary.is_repeat,
            before_repeat: summary.before_repeat,
            is_bot_played: summary.is_bot_played,
            is_given_up: summary.is_given_up,
            daily: summary.daily.map(|Daily { date, is_on_time, is_early }| StoredDaily {
                date: date.to_string(),
                is_on_time,
                is_early,
            }),
            merges: summary.merges,
            has_ticks: summary.has_ticks,
            contest: summary.contest,
            former_keys: former_keys.clone(),
            step: *step,
            turns: *turns,
        }
    }

    fn into_header(self, row: &Row) -> anyhow::Result<Header> {
        let daily = match self.daily {
            Some(StoredDaily { date, is_on_time, is_early }) => {
                Some(Daily { date: date.parse()?, is_on_time, is_early })
            }
            None => None,
        };
        let summary = Summary {
            id: row.id,
            mod_name: row.mod_name.clone(),
            fingerprint: self.fingerprint,
            provenance: Some(provenance(self.authors)),
            size: self.size.parse()?,
            chosen_size: self.chosen_size.parse()?,
            options: self.options,
            seed: self.seed,
            start: self.start,
            best: self.best,
            started_at: Timestamp::from_millisecond(self.started_at)?,
            saved_at: Timestamp::from_millisecond(self.saved_at)?,
            played: Duration::from_millis(self.played_ms),
            score: self.score,
            moves: self.moves,
            top_tile: self.top_tile,
            won: self.won,
            over: self.over,
            assisted: self.assisted,
            earlier: self.earlier,
            is_seed_seen: self.is_seed_seen,
            is_repeat: self.is_repeat,
            before_repeat: self.before_repeat,
            is_bot_played: self.is_bot_played,
            is_given_up: self.is_given_up,
            daily,
            merges: self.merges,
            has_ticks: self.has_ticks,
            contest: self.contest,
        };
        let (rules, former_keys) = (row.rules.clone(), self.former_keys);
        Ok(Header { summary, rules, former_keys, step: self.step, turns: self.turns })
    }
}

/// Returns the key and the text of the [`Rules`] of `variant`.
pub(super) fn write_rules(variant: &Variant) -> (String, String) {
    let Portable { files, option_files, .. } = Portable::new(variant);
    let text = to_json(&Rules { files, option_files });
    (hash(&text), text)
}

/// A turn is stored as the base64 of its packed bytes.
pub(super) fn write_turn(packed: &[u8]) -> String {
    BASE64_STANDARD.encode(packed)
}

/// Damage shows in the checksum of the result.
pub(super) fn read_turns(texts: &[String]) -> Turns {
    let mut turns = Turns::default();
    for text in texts {
        turns.push_packed(&BASE64_STANDARD.decode(text).unwrap_or_default());
    }
    turns
}

/// Gives a mod the provenance that it has in a browser, so that its saved games are recognised.
pub(in crate::web) fn from_a_page(variant: Variant) -> Variant {
    let provenance = provenance(variant.manifest().authors.clone());
    let module = Arc::unwrap_or_clone(variant.module).with_provenance(Some(provenance));
    Variant { module: Arc::new(module), ..variant }
}

/// A newer page of a game may have any address. So all pages count as one folder, in which two mods with the same
/// name are the same mod unless their authors differ.
fn provenance(authors: Vec<String>) -> Provenance {
    Provenance { path: Some("a web page".to_owned()), is_built_in: false, authors }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are text")
}

fn hash(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(text))
}

fn crc(parts: &[&str]) -> String {
    format!("{:08x}", crc32fast::hash(parts.join("\n").as_bytes()))
}
