//! Whom the player takes on in a game for two.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::engine::{Outcome, Player, Position};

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

    /// Whether the computer is to play at `position`.
    pub fn is_computers_turn(self, position: &Position) -> bool {
        position.player.is_some_and(|player| self.is_computer(player))
    }

    /// The side whose win is a win in the records. Between friends, that is player 1.
    pub fn own_side(self) -> Player {
        if self.opponent == Opponent::Friend { Player::One } else { self.side }
    }

    /// Whether the person has won at `position`, which may also be of a game for one.
    pub fn has_won(self, position: &Position) -> bool {
        position.result.map_or(position.won, |result| result == Outcome::Win(self.own_side()))
    }

    /// Whether this is what a player gets who has chosen nothing.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// As much of a [`Versus`] as the player has named.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VersusChoice {
    pub opponent: Option<Opponent>,
    pub side: Option<Player>,
}

impl VersusChoice {
    /// Whether nothing is named.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// `versus` with what is named put over it.
    pub fn over(self, versus: Versus) -> Versus {
        Versus { opponent: self.opponent.unwrap_or(versus.opponent), side: self.side.unwrap_or(versus.side) }
    }

    /// Whether `versus` has all that is named. Between friends, the side makes no difference.
    pub fn admits(self, versus: Versus) -> bool {
        let chosen = self.over(versus);
        (chosen.opponent, chosen.own_side()) == (versus.opponent, versus.own_side())
    }
}

impl From<Versus> for VersusChoice {
    fn from(Versus { opponent, side }: Versus) -> Self {
        Self { opponent: Some(opponent), side: Some(side) }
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

    /// Like "against hard" or "with a friend".
    pub fn phrase(self) -> &'static str {
        ["against random", "against easy", "against medium", "against hard", "with a friend"][self as usize]
    }
}

impl FromStr for Opponent {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let named = Self::ALL.into_iter().find(|opponent| opponent.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| Diagnostic::unknown("opponent", text, Self::ALL.map(Self::name)))
    }
}

impl Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
