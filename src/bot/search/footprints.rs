//! Keeps a game of chance from going round in circles, where doing nothing often looks safest.

use super::walker::Move;
use crate::bot::scripted::is_idle;
use crate::engine::Position;

const MOST_KEPT: usize = 256;
/// Rolling again and again can be the game, but only so often without anything to show for it.
const MOST_IDLE_TURNS: usize = 24;

/// The positions that the bot has been asked about since the score last changed.
#[derive(Default)]
pub(super) struct Footprints(Vec<Position>);

impl Footprints {
    /// Notes that the game stands at `here`, and drops the moves that would get it no further, unless all would.
    pub fn keep_fresh(&mut self, here: &Position, moves: &mut Vec<Move>) {
        // What has been undone is forgotten, and to be asked twice is no circle.
        self.0.retain(|old| old.score == here.score && old.moves <= here.moves);
        self.0.pop_if(|last| are_alike(last, here));
        let was_at = |position: &Position| self.0.iter().any(|old| are_alike(old, position));
        let idle_turns = self.0.iter().rev().take_while(|old| is_idle(old, here)).count();
        let may_idle = idle_turns < MOST_IDLE_TURNS && !was_at(here);
        let is_fresh = |found: &Move| {
            if found.rolls_dice() { may_idle || !is_idle(here, &found.after) } else { !was_at(&found.after) }
        };
        if moves.iter().any(is_fresh) {
            moves.retain(is_fresh);
        }
        if self.0.len() == MOST_KEPT {
            self.0.remove(0);
        }
        self.0.push(here.clone());
    }
}

fn are_alike(a: &Position, b: &Position) -> bool {
    (a.score, &a.board, &a.state) == (b.score, &b.board, &b.state)
}
