//! The layout of a JSON export, and its conversion to and from a game. `docs/saves.md` describes it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use base64::read::DecoderReader;
use jiff::Timestamp;
use serde::ser::{Error, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};

use super::{OPENING_ACTION, action};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Board, Dice, Input, MAX_NUMBER, Position, State, Tile, Turn};
use crate::mods::{Files, Manifest, Mod, OptionValue, Options, PlayerFile, Variant};
use crate::play::{Heading, Recording, Start};

pub(super) const FORMAT: u32 = 1;

/// The whole file. `T` stands in for the list of turns, which is never in memory.
#[derive(Serialize, Deserialize)]
pub(super) struct ExportedGame<T> {
    pub format: u32,
    #[serde(rename = "mod")]
    mod_name: String,
    size: String,
    options: Options,
    seed: u64,
    start: Start,
    date: String,
    seconds: f64,
    assisted: bool,
    score: i64,
    moves: i64,
    won: bool,
    over: bool,
    opening: ExportedTurn,
    turns: T,
    files: BTreeMap<String, ExportedFile>,
    /// The texts of the player's own files, by their options.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    option_files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ExportedTurn {
    action: String,
    gained: i64,
    score: i64,
    moves: i64,
    won: bool,
    over: bool,
    after_move: Vec<Vec<Tile>>,
    after_spawn: Vec<Vec<Tile>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    after_move_tags: Vec<Vec<i64>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    after_spawn_tags: Vec<Vec<i64>>,
    state: State,
    /// In hex, since not every JSON reader carries 64 bits.
    dice: String,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a file is its text, or {\"base64\": ...}")]
enum ExportedFile {
    Text(String),
    Bytes { base64: String },
}

/// The export of a game. Its turns are read while it is being serialised.
pub fn to_json(recording: &dyn Recording) -> impl Serialize {
    let Heading {
        ref variant,
        seed,
        start,
        started_at,
        played,
        assisted,
        ref opening,
        score,
        moves,
        won,
        over,
    } = *recording.heading();
    let files = variant.module.files.iter().map(|(name, bytes)| (name.to_owned(), ExportedFile::new(bytes)));
    let texts =
        variant.player_files().filter_map(|(option, file)| Some((option.clone(), file.text()?.to_owned())));
    ExportedGame {
        format: FORMAT,
        mod_name: variant.manifest().name.clone(),
        size: variant.size.to_string(),
        options: variant.options.clone(),
        seed,
        start,
        date: format!("{started_at:.0}"),
        seconds: played.as_millis() as f64 / 1000.0,
        assisted,
        score,
        moves,
        won,
        over,
        opening: ExportedTurn::new(opening.clone()),
        turns: TurnsOf(recording),
        files: files.collect(),
        option_files: texts.collect(),
    }
}

struct TurnsOf<'a>(&'a dyn Recording);

impl Serialize for TurnsOf<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        // The serialiser's own error is kept aside, so that a closed pipe is known for what it is.
        let mut written = Ok(());
        let read = self.0.each_turn(&mut |turn| {
            written = list.serialize_element(&ExportedTurn::new(turn));
            anyhow::ensure!(written.is_ok(), "cannot write");
            Ok(())
        });
        written?;
        read.map_err(|error| S::Error::custom(Diagnostic::from(error).summary()))?;
        list.end()
    }
}

impl<T> ExportedGame<T> {
    pub fn into_heading(mut self) -> Result<Heading> {
        let mut files = Files::new(Manifest::name_from(&self.mod_name));
        for (name, content) in self.files {
            match content {
                ExportedFile::Text(text) => files.add(&name, text.as_bytes())?,
                ExportedFile::Bytes { base64 } => {
                    files.add(&name, DecoderReader::new(base64.as_bytes(), &BASE64_STANDARD))?
                }
            }
        }
        let module = Arc::new(Mod::new(files, &self.mod_name)?);
        for (option, value) in &mut self.options {
            if let OptionValue::File(file) = value {
                let missing = || {
                    Diagnostic::new(format!(
                        "`option_files` lacks the text of `{option}`, or has another one"
                    ))
                };
                let whole = self.option_files.get(option).map(|text| PlayerFile::new(&file.name(), text));
                *file = whole.filter(|whole| whole == file).ok_or_else(missing)?;
            }
        }
        Ok(Heading {
            variant: Variant::chosen(module, self.size.parse()?, &self.options)?,
            seed: self.seed,
            start: self.start,
            started_at: self.date.parse().unwrap_or(Timestamp::UNIX_EPOCH),
            played: Duration::try_from_secs_f64(self.seconds).unwrap_or_default(),
            assisted: self.assisted || self.start != Start::Setup,
            opening: self.opening.into_turn().map_err(|error| error.context("turn 0"))?,
            score: self.score,
            moves: self.moves,
            won: self.won,
            over: self.over,
        })
    }
}

impl ExportedFile {
    fn new(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(text) => Self::Text(text.to_owned()),
            Err(_) => Self::Bytes { base64: BASE64_STANDARD.encode(bytes) },
        }
    }
}

impl ExportedTurn {
    fn new(turn: Turn) -> Self {
        let rows = |board: &Board| board.rows().into_iter().map(<[Tile]>::to_vec).collect();
        let action = action(&turn);
        let Position { board, score, moves, state, dice, won, over } = turn.position;
        Self {
            action,
            gained: turn.gained,
            score,
            moves,
            won,
            over,
            after_move: rows(&turn.after_move),
            after_spawn: rows(&board),
            after_move_tags: turn.after_move.tag_rows(),
            after_spawn_tags: board.tag_rows(),
            state,
            dice: format!("{:016x}", dice.0),
        }
    }

    pub fn into_turn(self) -> Result<Turn> {
        let read = |rows: &[Vec<Tile>], tags: &[Vec<i64>]| {
            Board::from_numbers(rows.iter().map(Vec::as_slice), &tags.concat())
        };
        let after_move = read(&self.after_move, &self.after_move_tags)?;
        let board = read(&self.after_spawn, &self.after_spawn_tags)?;
        let dice = u64::from_str_radix(&self.dice, 16)
            .map_err(|_| Diagnostic::new("`dice` is not 16 hex digits"))?;
        let input = Input::parse(&self.action)?;
        if input.is_none() && self.action != OPENING_ACTION {
            return Err(Diagnostic::unknown("action", &self.action, Input::VERBS));
        }
        if after_move.size() != board.size() {
            return Err(Diagnostic::new("`after_move` and `after_spawn` are not the same size"));
        }
        if self.score.unsigned_abs().max(self.moves.unsigned_abs()) > MAX_NUMBER as u64 {
            return Err(Diagnostic::new("`score` and `moves` must lie within ±(2^53 - 1)"));
        }
        let Self { gained, score, moves, won, over, .. } = self;
        Ok(Turn {
            input,
            gained,
            after_move,
            position: Position { board, score, moves, state: self.state, dice: Dice(dice), won, over },
        })
    }
}
