//! How much of a game may be reviewed. A review does not mark a game as assisted, so it must be no help in a game
//! that can still set a record.

use super::{Game, Start};
use crate::bot::review::{self, Listener, Review};
use crate::bot::{Nets, Played};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::count;

/// In a game that can still set a record, this many of the last turns are left out.
const TURNS_WITHHELD: usize = 10;

/// A game that may be reviewed. It can be sent to another thread.
#[derive(Clone)]
pub struct Reviewable {
    game: Game,
    last_judged: usize,
}

impl Reviewable {
    /// Refuses the first try at a daily game, until that is decided.
    pub fn new(game: Game) -> Result<Self> {
        let position = game.position()?;
        let (has_stake, mut last_judged) = (game.has_record_at_stake(&position), game.step);
        if has_stake && game.daily.is_some() {
            let refusal = Diagnostic::new("the first try at a daily game is not reviewed while it counts");
            return Err(refusal.help("play it to its end first").refusal());
        }
        // A review says nothing about an unfinished puzzle anyway.
        if has_stake && !game.variant.manifest().best.is_puzzle() {
            // Turns that leave the board as it is do not count, or a player could use them to get the present reviewed.
            while last_judged > 0 && game.turns.get(last_judged - 1)?.position.board == position.board {
                last_judged -= 1;
            }
            last_judged = last_judged.saturating_sub(TURNS_WITHHELD);
        }
        Ok(Self { game, last_judged })
    }

    /// The whole game, including any turns that are left out.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How many of the last turns are left out.
    pub fn withheld(&self) -> usize {
        self.game.step - self.last_judged
    }

    /// A sentence about the turns that are left out, if there are any.
    pub fn reservation(&self) -> Option<String> {
        let turns = count(self.withheld(), "turn");
        (self.withheld() > 0)
            .then(|| format!("This game can still set a record, so the review leaves out its last {turns}."))
    }

    /// Judges the turns up to where the game stands, and none that were undone.
    pub fn review(&self, nets: &dyn Nets, listener: Listener) -> Result<Review> {
        let mut variant = self.game.variant.clone();
        // A net knows one size, and a set-up board may have brought its own.
        if self.game.start == Start::Board {
            variant.resize(self.game.turns.get(0)?.position.board.size()).ok();
        }
        review::review(
            &variant,
            &Played { last_step: self.last_judged, ..self.game.so_far() },
            nets,
            listener,
        )
    }
}
