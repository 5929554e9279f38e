//! The state of a game at one moment: a [`Position`], and within it the mod's own [`State`].

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value as Json;

use super::{Board, Dice, Outcome, Player};

/// Everything that the rest of a game depends on, including the dice. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    /// The tiles.
    pub board: Board,
    /// `game.score`.
    pub score: i64,
    /// `game.moves`.
    pub moves: i64,
    /// `game.state`.
    pub state: State,
    /// The state of the random numbers.
    pub dice: Dice,
    /// Whether the game has been won, now or earlier. In a game for two, whether player 1 has won.
    pub won: bool,
    /// Whether no further input can be played.
    pub over: bool,
    /// In a game for two that is not over: whose turn it is.
    pub player: Option<Player>,
    /// In a game for two that is over: how it ended.
    pub result: Option<Outcome>,
    /// In a game with ticks: the wait from the last tick, or from the start, to the next.
    pub pace: Option<TickPace>,
}

impl Position {
    /// A position with no score, moves or state.
    pub fn new(board: Board, dice: Dice) -> Self {
        let (state, player, result, pace) = Default::default();
        Self { board, score: 0, moves: 0, state, dice, won: false, over: false, player, result, pace }
    }

    /// Whether this is a position of a game for two.
    pub fn has_two_players(&self) -> bool {
        self.player.is_some() || self.result.is_some()
    }
}

/// The time between two ticks. It is written as a number of milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "u16")]
pub struct TickPace(u16);

impl TickPace {
    /// The pace of a mod without the hook `pace`.
    pub const USUAL: Self = Self(500);

    /// The nearest pace that is allowed.
    pub fn from_millis(millis: f64) -> Self {
        Self(millis.clamp(20.0, 60_000.0).round() as u16)
    }

    /// How long the wait is.
    pub fn duration(self) -> Duration {
        Duration::from_millis(self.0.into())
    }
}

impl From<u16> for TickPace {
    fn from(millis: u16) -> Self {
        Self::from_millis(millis.into())
    }
}

/// What a mod keeps in `game.state`: a tree of plain data. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State(Option<Arc<Tree>>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Tree {
    /// How many keys there are, at any depth.
    entries: usize,
    table: Table,
}

/// A Lua table of plain data.
pub type Table = BTreeMap<TableKey, Value>;

/// A key of a [`Table`]. Saves store the index of the variant, so add new variants only at the end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum TableKey {
    Integer(i64),
    Text(Vec<u8>),
}

/// What a [`Table`] can hold. Text is bytes, as in Lua.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Boolean(bool),
    Integer(i64),
    /// The bits of a finite float. Comparing bits keeps 0.0 and -0.0 apart, which a script can tell apart
    /// too.
    Float(u64),
    Text(Vec<u8>),
    Table(Table),
}

impl State {
    /// A state with these entries.
    pub fn new(table: Table) -> Self {
        Self((!table.is_empty()).then(|| Arc::new(Tree { entries: count_entries(&table), table })))
    }

    /// The top-level table.
    pub fn table(&self) -> &Table {
        static NOTHING: Table = Table::new();
        self.0.as_ref().map_or(&NOTHING, |tree| &tree.table)
    }

    /// How many keys it has, at any depth.
    pub fn entries(&self) -> usize {
        self.0.as_ref().map_or(0, |tree| tree.entries)
    }

    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        fn of_table(table: &Table) -> usize {
            let of_entry = |(key, value): (&TableKey, &Value)| {
                let of_key = if let TableKey::Text(text) = key { text.len() } else { 0 };
                let of_value = match value {
                    Value::Text(text) => text.len(),
                    Value::Table(inner) => of_table(inner),
                    _ => 0,
                };
                size_of::<(TableKey, Value)>() + of_key + of_value
            };
            table.iter().map(of_entry).sum()
        }
        of_table(self.table())
    }

    /// A copy of this state in which the top-level entries of `other` are added or replace its own.
    pub fn overlaid(&self, other: &Self) -> Self {
        if other.0.is_none() {
            return self.clone();
        }
        Self::new(self.table().clone().into_iter().chain(other.table().clone()).collect())
    }
}

fn count_entries(table: &Table) -> usize {
    let within = |value: &Value| if let Value::Table(inner) = value { count_entries(inner) } else { 0 };
    table.len() + table.values().map(within).sum::<usize>()
}

/// Writes the state much like a table in Lua source.
impl Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_table(self.table(), f)
    }
}

fn write_table(table: &Table, f: &mut fmt::Formatter) -> fmt::Result {
    let listed = is_list(table);
    let entry = |(key, value): (&TableKey, &Value)| {
        if listed { value.to_string() } else { format!("{key} = {value}") }
    };
    write!(f, "{{{}}}", table.iter().map(entry).collect::<Vec<_>>().join(", "))
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Boolean(boolean) => boolean.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Self::Text(text) => write!(f, "{:?}", String::from_utf8_lossy(text)),
            Self::Table(table) => write_table(table, f),
        }
    }
}

impl Display for TableKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "[{integer}]"),
            Self::Text(text) => String::from_utf8_lossy(text).fmt(f),
        }
    }
}

/// Whether the keys of `table` are exactly 1 to N, for some N above 0.
pub fn is_list(table: &Table) -> bool {
    !table.is_empty() && table.keys().zip(1..).all(|(key, index)| *key == TableKey::Integer(index))
}

// JSON has only string keys and only Unicode text. So the integer key 5 is written as "#5". Text that is not
// UTF-8, or that itself starts with "#" or "%", is written as "%" followed by its base64.

fn text_to_json(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if !text.starts_with(['#', '%']) => text.to_owned(),
        _ => format!("%{}", BASE64_STANDARD.encode(bytes)),
    }
}

fn text_from_json(text: &str) -> Option<Vec<u8>> {
    match text.strip_prefix('%') {
        Some(encoded) => BASE64_STANDARD.decode(encoded).ok(),
        None => Some(text.into()),
    }
}

fn serialize_table<S: Serializer>(table: &Table, serializer: S) -> Result<S::Ok, S::Error> {
    let key = |key: &TableKey| match key {
        TableKey::Integer(integer) => format!("#{integer}"),
        TableKey::Text(text) => text_to_json(text),
    };
    if is_list(table) {
        serializer.collect_seq(table.values())
    } else {
        serializer.collect_map(table.iter().map(|(name, value)| (key(name), value)))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Boolean(boolean) => serializer.serialize_bool(*boolean),
            Self::Integer(integer) => serializer.serialize_i64(*integer),
            Self::Float(bits) => serializer.serialize_f64(f64::from_bits(*bits)),
            Self::Text(text) => serializer.serialize_str(&text_to_json(text)),
            Self::Table(table) => serialize_table(table, serializer),
        }
    }
}

fn table_from_json(json: &Json) -> Option<Table> {
    let value = |json: &Json| match json {
        Json::Bool(boolean) => Some(Value::Boolean(*boolean)),
        Json::Number(number) if number.is_f64() => Some(Value::Float(number.as_f64()?.to_bits())),
        Json::Number(number) => number.as_i64().map(Value::Integer),
        Json::String(text) => text_from_json(text).map(Value::Text),
        _ => table_from_json(json).map(Value::Table),
    };
    let key = |key: &str| match key.strip_prefix('#') {
        Some(integer) => integer.parse().ok().map(TableKey::Integer),
        None => text_from_json(key).map(TableKey::Text),
    };
    match json {
        Json::Array(list) => {
            list.iter().zip(1..).map(|(v, index)| Some((TableKey::Integer(index), value(v)?))).collect()
        }
        Json::Object(map) => map.iter().map(|(k, v)| Some((key(k)?, value(v)?))).collect(),
        _ => None,
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_table(self.table(), serializer)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let table = table_from_json(&Json::deserialize(deserializer)?);
        table.map(Self::new).ok_or_else(|| de::Error::custom("`state` holds a value that no game can"))
    }
}
