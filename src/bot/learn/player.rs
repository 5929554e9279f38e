//! Plays by a net: expectimax that stops at the net's worths.

use super::codes::Coder;
use super::{Learnt, visible};
use crate::bot::evaluator::Evaluator;
use crate::bot::expectimax::Expectimax;
use crate::bot::ratings::{Ratings, Scale};
use crate::bot::world::World;
use crate::bot::{Bot, blindfolded};
use crate::diagnostic::Result;
use crate::engine::Position;

/// What each turn of having won adds, as a share of the best score in training.
const TURN_WON: f64 = 0.02;
/// What a win that ends the game adds, likewise.
const GAME_WON: f64 = 0.5;
const MOST_TURNS_AHEAD: u32 = 4;

/// Goes by the points that are still to come.
struct Prospects<'a> {
    learnt: &'a Learnt,
    coder: Coder,
    places: Vec<u32>,
}

impl Prospects<'_> {
    fn bonus(&self, share: f64) -> f64 {
        share * self.learnt.schooling.best_score.max(1) as f64
    }
}

impl Evaluator for Prospects<'_> {
    fn scale(&self) -> Scale {
        Scale::Points
    }

    #[inline]
    fn worth<W: World>(&mut self, world: &mut W, moved: &W::Moved) -> f64 {
        let net = &self.learnt.net;
        net.locate(self.coder.read(world.pieces(moved), |piece| net.codes.of(piece)), &mut self.places);
        net.worth(&self.places).into()
    }

    fn of_points(&self, points: i64) -> f64 {
        points as f64
    }

    fn of_loss(&self) -> f64 {
        0.0
    }

    /// The points to come may be negative.
    fn least_worth(&self) -> f64 {
        f64::NEG_INFINITY
    }

    fn of_win(&self, score: i64) -> f64 {
        (self.learnt.schooling.prize() - score as f64).max(0.0) + self.bonus(GAME_WON)
    }

    fn of_turn_won(&self) -> f64 {
        self.bonus(TURN_WON)
    }

    fn most_turns_ahead(&self) -> u32 {
        MOST_TURNS_AHEAD
    }
}

impl Bot {
    /// The points that each turn that changes the board can expect from here on, its own included. Empty if the
    /// board is not of the net's size.
    pub(in crate::bot) fn rate_by_net(&mut self, learnt: &Learnt, position: &Position) -> Result<Ratings> {
        let layout = &learnt.net.layout;
        if position.over || !layout.fits(position.board.size()) {
            return Ok(Ratings::default());
        }
        let evaluator = Prospects { learnt, coder: Coder::new(), places: vec![0; layout.views()] };
        let mut job = Expectimax { evaluator, effort: learnt.schooling.cost.effort(layout) };
        visible::run(&self.script, &mut self.shortcut, &blindfolded(position), &mut job)
    }
}
