//! How a game for two counts: as a win, a draw or a loss against its opponent.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::engine::{Outcome, Player, Position};
use crate::mods::{Opponent, Variant, Versus};

/// What the history knows of a game for two. It is part of both save formats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    pub versus: Versus,
    /// How the game stands, whatever help it had. It is `None` until it is over.
    pub verdict: Option<Verdict>,
    /// How it ended the first time. No undo changes that.
    pub first_ending: Option<FirstEnding>,
    /// Whether the person has played a turn. Until then, the game counts for nothing.
    pub has_own_turn: bool,
}

impl Contest {
    /// The result by sides, if the game is over.
    pub fn result(self) -> Option<Outcome> {
        Some(match self.verdict? {
            Verdict::Win => Outcome::Win(self.versus.own_side()),
            Verdict::Draw => Outcome::Draw,
            Verdict::Loss => Outcome::Win(self.versus.own_side().other()),
        })
    }

    /// Whether the game counts as a loss if the player goes on to another one.
    pub fn is_lost_by_leaving(self) -> bool {
        self.has_own_turn && self.first_ending.is_none() && !self.is_between_friends()
    }

    /// Whether two people play.
    pub fn is_between_friends(self) -> bool {
        self.versus.opponent == Opponent::Friend
    }
}

/// A result as the person sees it, or between friends as player 1 does. Saves hold a variant's number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Win,
    Draw,
    Loss,
}

impl Verdict {
    /// The verdict at `position`, if that ends a game for two.
    pub fn at(position: &Position, versus: Versus) -> Option<Self> {
        Some(match position.result? {
            Outcome::Draw => Self::Draw,
            Outcome::Win(winner) if winner == versus.own_side() => Self::Win,
            Outcome::Win(_) => Self::Loss,
        })
    }

    /// "won", "drawn" or "lost".
    pub fn word(self) -> &'static str {
        ["won", "drawn", "lost"][self as usize]
    }
}

/// How a game for two first ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FirstEnding {
    pub verdict: Verdict,
    /// Whether the person had got there without help, and without having seen the deal.
    pub is_honest: bool,
}

/// The record of some games for two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub wins: usize,
    pub draws: usize,
    /// The wins that had help, which are not among `wins`.
    pub assisted_wins: usize,
    /// The games that were lost or given up, and those that are still open.
    losses_and_open: usize,
    /// When the last of the games was played, and whether it is open.
    #[serde(skip)]
    latest: Option<(Timestamp, bool)>,
}

impl Tally {
    /// The games that were lost, given up, or left open for a later one. Otherwise leaving would avoid a loss.
    pub fn losses(self) -> usize {
        self.losses_and_open - usize::from(self.latest.is_some_and(|(_, is_open)| is_open))
    }

    /// Like "3 won, 1 drawn, 2 lost", for games of `variant`. `None` until one has counted.
    pub fn words(self, variant: &Variant) -> Option<String> {
        let (wins, draws, losses) = (self.wins, self.draws, self.losses());
        let [one, two] = Player::BOTH.map(|side| variant.manifest().words.player(side));
        (wins + draws + losses > 0).then(|| match variant.versus.opponent {
            Opponent::Friend if draws == 0 => format!("Wins: {one} {wins}, {two} {losses}"),
            Opponent::Friend => format!("Wins: {one} {wins}, {two} {losses}. Draws: {draws}"),
            _ => format!("{wins} won, {draws} drawn, {losses} lost"),
        })
    }

    /// Takes one more game into account, which was last played at `saved_at`.
    pub(super) fn count(&mut self, game: Contest, saved_at: Timestamp, is_given_up: bool) {
        // Friends agree between themselves what is fair, and neither has lost a game that they both left.
        let ending = match game.is_between_friends() {
            true => game.verdict.map(|verdict| (verdict, true)),
            false => game.first_ending.map(|ending| (ending.verdict, ending.is_honest)),
        };
        if !game.has_own_turn || (game.is_between_friends() && ending.is_none()) {
            return;
        }
        match ending {
            Some((Verdict::Win, true)) => self.wins += 1,
            Some((Verdict::Win, false)) => self.assisted_wins += 1,
            Some((Verdict::Draw, is_honest)) => self.draws += usize::from(is_honest),
            Some((Verdict::Loss, _)) | None => self.losses_and_open += 1,
        }
        if self.latest.is_none_or(|(latest, _)| saved_at >= latest) {
            self.latest = Some((saved_at, ending.is_none() && !is_given_up));
        }
    }
}
