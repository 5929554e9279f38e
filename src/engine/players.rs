//! The two sides of a game for two, and how such a game ends.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// One side of a game for two. Hooks, command lines and JSON call them 1 and 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Player {
    #[default]
    One,
    Two,
}

impl Player {
    /// Both sides, in order.
    pub const BOTH: [Self; 2] = [Self::One, Self::Two];

    /// The side with this number, if there is one.
    pub fn from_number(number: i64) -> Option<Self> {
        Self::BOTH.into_iter().find(|&player| i64::from(u8::from(player)) == number)
    }

    /// The other side.
    pub fn other(self) -> Self {
        if self == Self::One { Self::Two } else { Self::One }
    }
}

impl From<Player> for u8 {
    fn from(player: Player) -> Self {
        player as u8 + 1
    }
}

impl TryFrom<u8> for Player {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::from_number(number.into()).ok_or("a player is 1 or 2")
    }
}

impl Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        u8::from(*self).fmt(f)
    }
}

/// How a game for two has ended. In JSON and TOML it is 1, 2 or `"draw"`, which only a self-describing format can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "a result is 1, 2 or \"draw\"")]
pub enum Outcome {
    Draw,
    #[serde(untagged)]
    Win(Player),
}

impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Draw => f.write_str("draw"),
            Self::Win(player) => player.fmt(f),
        }
    }
}
