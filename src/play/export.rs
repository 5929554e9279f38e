//! A game as a file: CSV for a spreadsheet, or JSON that another tilemod can replay.
//!
//! Both hold the game up to where it stands, without turns that were undone. `docs/saves.md` describes them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use jiff::Timestamp;
use serde::ser::{Error, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Game, Start, verify};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::{Board, Dice, Input, MAX_NUMBER, Outcome, Player, Position, State, TickPace, Tile, Turn};
use crate::mods::{Opponent, Options, Portable, PortableFile, Versus};

/// The action that exports and the line mode give the opening, which no input led to.
pub const OPENING_ACTION: &str = "start";

/// The version of the JSON layout.
const FORMAT: u32 = 1;

/// A game that has been read from a JSON export.
pub struct Export {
    /// The game, standing at its last turn.
    pub game: Game,
    totals: Totals,
}

/// What a file states about the end of its game. Its turns may contradict that.
struct Totals {
    score: i64,
    moves: i64,
    won: bool,
    over: bool,
    result: Option<Outcome>,
}

impl Export {
    /// Reads an export. This runs none of the Lua in it.
    pub fn parse(source: &Source) -> Result<Self> {
        #[derive(Deserialize)]
        struct FormatOnly {
            format: u32,
        }
        let parsed = serde_json::from_str::<ExportedGame<Vec<&RawValue>>>(&source.text);
        let format = match &parsed {
            Ok(exported) => exported.format,
            // A newer format may have other keys, and then the format is what the user should hear about.
            Err(_) => serde_json::from_str(&source.text).map_or(FORMAT, |FormatOnly { format }| format),
        };
        if format != FORMAT {
            let cause =
                format!("{} is in format {format}, and this tilemod knows format {FORMAT}", source.name);
            return Err(Diagnostic::new(cause).help("upgrade tilemod"));
        }
        let exported = parsed.map_err(|error| not_an_export(&error, &source.text, source))?;
        let ExportedGame { score, moves, won, over, result, .. } = exported;
        let totals = Totals { score, moves, won, over, result: result.flatten() };
        Ok(Self { game: exported.into_game(source)?, totals })
    }

    /// Runs [`verify()`] on the game, and also checks the totals that the file states.
    pub fn verify(&self) -> Result<()> {
        verify(&self.game)?;
        let Totals { score, moves, won, over, result } = self.totals;
        let end = self.game.position()?;
        let text = |result: Option<Outcome>| result.map_or("null".to_owned(), |result| result.to_string());
        for (field, stated, real) in [
            ("score", score.to_string(), end.score.to_string()),
            ("moves", moves.to_string(), end.moves.to_string()),
            ("won", won.to_string(), self.game.variant.versus.has_won(&end).to_string()),
            ("over", over.to_string(), end.over.to_string()),
            ("result", text(result), text(end.result)),
        ] {
            if stated != real {
                let cause = format!("the file's `{field}` is {stated}, but its turns end with {real}");
                return Err(Diagnostic::new(cause));
            }
        }
        Ok(())
    }
}

/// Explains an error from parsing `part`, which is a slice of the text of `source`.
fn not_an_export(error: &serde_json::Error, part: &str, source: &Source) -> Diagnostic {
    let part_start = part.as_ptr().addr() - source.text.as_ptr().addr();
    let lines_before = part.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = part_start + lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let at = (0..=offset).rfind(|&at| source.text.is_char_boundary(at)).unwrap_or(0);
    // serde's own line and column count from the start of `part`, so they are left out.
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    Diagnostic::new(format!("this is not a game's export: {cause}"))
        .help("`tilemod export ID --format json` makes one")
        .at(source, at..at)
}

/// Returns the JSON export of a game. Its turns are unpacked one at a time while it is being serialised.
pub fn to_json(game: &Game) -> Result<impl Serialize> {
    let Portable { mod_name, size, options, files, option_files, versus } = Portable::new(&game.variant);
    let end = game.position()?;
    let is_for_two = end.has_two_players();
    Ok(ExportedGame {
        format: FORMAT,
        mod_name,
        size,
        options,
        seed: game.seed,
        start: game.start,
        date: format!("{:.0}", game.started_at),
        seconds: game.played.as_millis() as f64 / 1000.0,
        assisted: game.assisted,
        score: end.score,
        moves: end.moves,
        won: versus.has_won(&end),
        over: end.over,
        opponent: is_for_two.then_some(versus.opponent),
        side: is_for_two.then_some(versus.side),
        result: is_for_two.then_some(end.result),
        opening: ExportedTurn::new(game.turns.get(0)?, versus),
        turns: TurnsOf(game),
        files,
        option_files,
    })
}

/// Writes the CSV export of a game: a header, then a row for the opening and for each turn.
pub fn write_csv(game: &Game, out: impl Write) -> anyhow::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let header = ["step", "action", "gained", "score", "after_move", "after_spawn"];
    csv.write_record(header).map_err(io_error)?;
    for (step, turn) in (0..=game.step).zip(game.turns.iter()) {
        let turn = turn?;
        let [action, after_move, after_spawn] =
            [action(&turn), turn.after_move.to_string(), turn.position.board.to_string()].map(escape_formula);
        csv.serialize((step, action, turn.gained, turn.position.score, after_move, after_spawn))
            .map_err(io_error)?;
    }
    Ok(csv.flush()?)
}

/// A board that starts with a wall starts with a minus sign, which a spreadsheet would take for a formula.
fn escape_formula(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// Unwraps an I/O error, so that the caller can recognise a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn action(turn: &Turn) -> String {
    turn.input.as_ref().map_or_else(|| OPENING_ACTION.to_owned(), Input::to_string)
}

/// The layout of a JSON export.
///
/// `T` is the list of turns: [`TurnsOf`] for writing, and their unparsed JSON for reading. Each turn has a whole
/// state, which takes many times more memory once it is parsed, so turns are parsed and packed one at a time.
#[derive(Serialize, Deserialize)]
struct ExportedGame<T> {
    format: u32,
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
    /// Only a game for two has this, `side` and `result`.
    #[serde(skip_serializing_if = "Option::is_none")]
    opponent: Option<Opponent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<Player>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    result: Option<Option<Outcome>>,
    opening: ExportedTurn,
    turns: T,
    files: BTreeMap<String, PortableFile>,
    /// The texts of the player's own files, by their options.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    option_files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct ExportedTurn {
    action: String,
    gained: i64,
    score: i64,
    moves: i64,
    won: bool,
    over: bool,
    /// Only a game for two has this, and only a game with ticks has `pace`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    player: Option<Option<Player>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pace: Option<u64>,
    after_move: Vec<Vec<Tile>>,
    after_spawn: Vec<Vec<Tile>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    after_move_tags: Vec<Vec<i64>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    after_spawn_tags: Vec<Vec<i64>>,
    state: State,
    /// This is written in hex, since not every JSON reader can hold a 64-bit number.
    dice: String,
}

/// Reads a key that is there, so that `null` can be told from a missing key.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Serialises as the list of a game's turns after the opening.
struct TurnsOf<'a>(&'a Game);

impl Serialize for TurnsOf<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for turn in self.0.turns.iter().skip(1).take(self.0.step) {
            let turn = turn.map_err(|error| S::Error::custom(error.summary()))?;
            list.serialize_element(&ExportedTurn::new(turn, self.0.variant.versus))?;
        }
        list.end()
    }
}

impl ExportedGame<Vec<&RawValue>> {
    fn into_game(self, source: &Source) -> Result<Game> {
        let sides = match (self.opponent, self.side, self.result) {
            (Some(opponent), Some(side), Some(result)) => Some((Versus { opponent, side }, result)),
            (None, None, None) => None,
            _ => {
                let cause =
                    "a game for two has `opponent`, `side` and `result`, and any other has none of them";
                return Err(Diagnostic::new(cause).context(&source.name));
            }
        };
        let versus = sides.map(|(versus, _)| versus).unwrap_or_default();
        let Self { mod_name, size, options, files, option_files, .. } = self;
        let variant = Portable { mod_name, size, options, files, option_files, versus }
            .variant()
            .map_err(|error| error.context(&source.name))?;
        let in_turn = |step: usize, error: Diagnostic| error.context(format!("{}: turn {step}", source.name));
        let opening = self.opening.into_turn(sides).map_err(|error| in_turn(0, error))?;
        if opening != Turn::opening(opening.position.clone()) {
            let cause = "the opening cannot have an action, a gain or two different boards";
            return Err(in_turn(0, Diagnostic::new(cause)));
        }
        let started_at = self.date.parse().unwrap_or(Timestamp::UNIX_EPOCH);
        let mut game = Game::new(variant, self.seed, self.start, &opening.position, started_at);
        game.played = Duration::try_from_secs_f64(self.seconds).unwrap_or_default();
        game.assisted |= self.assisted;
        let mut before = opening.position;
        for json in self.turns.into_iter().map(RawValue::get) {
            let turn: ExportedTurn =
                serde_json::from_str(json).map_err(|error| not_an_export(&error, json, source))?;
            let turn = turn.into_turn(sides).map_err(|error| in_turn(game.step + 1, error))?;
            game.add_turn(&turn, &before);
            before = turn.position;
        }
        Ok(game)
    }
}

impl ExportedTurn {
    fn new(turn: Turn, versus: Versus) -> Self {
        let rows = |board: &Board| board.rows().into_iter().map(<[Tile]>::to_vec).collect();
        let action = action(&turn);
        let won = versus.has_won(&turn.position);
        let player = turn.position.has_two_players().then_some(turn.position.player);
        let Position { board, score, moves, state, dice, over, pace, .. } = turn.position;
        Self {
            action,
            gained: turn.gained,
            score,
            moves,
            won,
            over,
            player,
            pace: pace.map(|pace| pace.duration().as_millis() as u64),
            after_move: rows(&turn.after_move),
            after_spawn: rows(&board),
            after_move_tags: turn.after_move.tag_rows(),
            after_spawn_tags: board.tag_rows(),
            state,
            dice: format!("{:016x}", dice.0),
        }
    }

    /// `sides` is who plays a game for two, and its result. That belongs to the step at which the game is over.
    fn into_turn(self, sides: Option<(Versus, Option<Outcome>)>) -> Result<Turn> {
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
        let pace = self.pace.map(|millis| TickPace::from_millis(millis as f64));
        if pace.map(TickPace::duration) != self.pace.map(Duration::from_millis) {
            return Err(Diagnostic::new("`pace` must lie within 20 to 60,000"));
        }
        let (player, result) = self.player_and_result(sides)?;
        let won = result.map_or(self.won, |result| result == Outcome::Win(Player::One));
        let Self { gained, score, moves, over, state, .. } = self;
        let position =
            Position { board, score, moves, state, dice: Dice(dice), won, over, player, result, pace };
        Ok(Turn { input, gained, after_move, position })
    }

    fn player_and_result(
        &self,
        sides: Option<(Versus, Option<Outcome>)>,
    ) -> Result<(Option<Player>, Option<Outcome>)> {
        let refuse = |cause: &str| Err(Diagnostic::new(cause));
        let Some((versus, result)) = sides else {
            return if self.player.is_some() {
                refuse("it has `player`, but the game has no `opponent`")
            } else {
                Ok((None, None))
            };
        };
        let (player, result) = (self.player.flatten(), result.filter(|_| self.over));
        if player.is_none() != self.over {
            refuse("`player` must be 1 or 2 until the game is over, and then null")
        } else if result.is_none() && self.over {
            refuse("the game is over, but its `result` is null")
        } else if self.won != (result == Some(Outcome::Win(versus.own_side()))) {
            refuse("`won` does not agree with the game's `result` and `side`")
        } else {
            Ok((player, result))
        }
    }
}
