//! Whom the player takes on in a game for two.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::engine::Player;

/// The opponent, and the side that the person plays. A game for one ignores both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Versus {
    pub opponent: Opponent,
    pub side: Player,
}

impl Versus {
    /// Two people, who share one screen.
    pub const FRIENDS: Self = Self { opponent: Opponent::Friend, side: Player::One };

    /// Whether the computer plays this side.
    pub fn is_computer(self, player: Player) -> bool {
        self.opponent != Opponent::Friend && player != self.side
    }

    /// The side whose win is a win in the records. Between friends, that is player 1.
    pub fn own_side(self) -> Player {
        if self.opponent == Opponent::Friend { Player::One } else { self.side }
    }
}

/// Who plays the other side. Saves hold a variant's number, so add new ones only at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opponent {
    Random,
    Easy,
    #[default]
    Medium,
    Hard,
    /// Another person at the same screen.
    Friend,
}

impl Opponent {
    /// Every opponent, with the computer's levels from the weakest up.
    pub const ALL: [Self; 5] = [Self::Random, Self::Easy, Self::Medium, Self::Hard, Self::Friend];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["random", "easy", "medium", "hard", "friend"][self as usize]
    }
}

impl Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
