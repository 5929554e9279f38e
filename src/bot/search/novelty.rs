//! For games with few moves, little chance and points that are far apart: finds the way to the next ones.
//!
//! It goes breadth-first, but only through positions that show something new: a tile on a cell where it has not been.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::costs::A_MOVE;
use super::walker::{Reach, Walker};
use crate::engine::{Input, Position, Tile};

/// A way usually has many moves, and this is about their effort.
pub(super) const MOVES_WORTH: usize = 16;
/// Points count only if the game can go on for so many moves after them.
const MOVES_TO_SURVIVE: usize = 20;
const POSITIONS_TO_SURVIVE: usize = 200;

/// The inputs up to the nearest win or gain, if there is one within reach.
pub(super) fn find_gain(walker: &mut Walker, start: &Position) -> Option<Vec<Input>> {
    walker.allow(MOVES_WORTH * A_MOVE);
    let mut seen = FxHashSet::<(i64, usize, Tile)>::default();
    let mut waiting = VecDeque::from([(start.clone(), Vec::new())]);
    while let Some((position, line)) = waiting.pop_front().filter(|_| !walker.is_spent()) {
        for found in walker.distinct_moves(&position, Reach::Usual) {
            let (after, known) = (&found.after, seen.len());
            let line = || line.iter().chain(found.inputs()).cloned().collect::<Vec<Input>>();
            if after.won && !start.won {
                return Some(line());
            }
            let cells = after.board.tiles().iter().zip(position.board.tiles()).enumerate();
            seen.extend(
                cells.filter(|(_, (new, old))| new != old).map(|(cell, (&new, _))| (after.score, cell, new)),
            );
            if after.score > start.score {
                if survives(walker, after) {
                    return Some(line());
                }
            } else if !after.over && seen.len() > known {
                waiting.push_back((after.clone(), line()));
            }
        }
    }
    None
}

fn survives(walker: &mut Walker, start: &Position) -> bool {
    let mut waiting = vec![(start.clone(), 0)];
    for _ in 0..POSITIONS_TO_SURVIVE {
        match waiting.pop() {
            None => break,
            Some((position, _)) if position.over => {}
            Some((_, MOVES_TO_SURVIVE)) => return true,
            Some((position, moves)) => {
                let nexts = walker.distinct_moves(&position, Reach::Usual).into_iter();
                waiting.extend(nexts.map(|found| (found.after, moves + 1)));
            }
        }
    }
    false
}
