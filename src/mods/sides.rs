//! Some of a cell's four sides, written like "up right".

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Direction;
use crate::text::words;
use crate::toml_file;

/// A set of straight directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sides(u8);

impl Sides {
    pub fn has(self, side: Direction) -> bool {
        self.0 & 1 << side as u8 != 0
    }

    /// In the order left, right, up, down.
    pub fn iter(self) -> impl Iterator<Item = Direction> {
        Direction::STRAIGHT.into_iter().filter(move |&side| self.has(side))
    }
}

impl FromIterator<Direction> for Sides {
    fn from_iter<T: IntoIterator<Item = Direction>>(sides: T) -> Self {
        Self(sides.into_iter().fold(0, |bits, side| bits | 1 << side as u8))
    }
}

impl FromStr for Sides {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let side = |word: &str| {
            let side = Direction::STRAIGHT.into_iter().find(|side| side.name().eq_ignore_ascii_case(word));
            side.ok_or_else(|| Diagnostic::unknown("side", word, Direction::STRAIGHT.map(Direction::name)))
        };
        words(text).into_iter().map(side).collect()
    }
}

impl Display for Sides {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.iter().map(Direction::name).collect::<Vec<_>>().join(" "))
    }
}

impl<'de> Deserialize<'de> for Sides {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        toml_file::from_text(deserializer)
    }
}

impl Serialize for Sides {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
