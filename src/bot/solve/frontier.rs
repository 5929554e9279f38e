//! A search that forgets no position, and so can prove something.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::atlas::Atlas;
use crate::bot::scripted::Scripted;
use crate::engine::{Input, Position};

/// `evaluate` is compared to this many parts of a unit.
const PARTS: f64 = 1024.0;

/// Which position is looked at next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// The first win is then a shortest one.
    FewestMoves,
    /// By the mod's `evaluate`, which finds some win much sooner.
    MostPromising,
}

/// How a search has ended.
pub(super) enum Found {
    Win {
        line: Vec<Input>,
        is_shortest: bool,
    },
    /// Every position within reach has been looked at.
    NoWin,
    OutOfEffort,
}

/// The number of the position before, and of the input from there.
type Step = (u32, u32);

struct Frontier {
    order: Order,
    atlas: Atlas,
    /// For each position, the end of the best way there so far. The start has none.
    steps: Vec<Option<Step>>,
    /// The positions that are yet to be looked at, each after its rank. Of equal ones the oldest comes first.
    waiting: BinaryHeap<Reverse<(i64, usize)>>,
    /// Whether a turn has taken moves back, so that a longer way may end with fewer.
    have_moves_fallen: bool,
}

/// Goes on until `world` has spent `effort` more.
pub(super) fn search(world: &mut Scripted, start: &Position, order: Order, effort: usize) -> Found {
    let limit = world.spent().saturating_add(effort);
    loop {
        let atlas = Atlas::new(world.script(), start);
        let frontier = Frontier {
            order,
            atlas,
            steps: Vec::new(),
            waiting: BinaryHeap::new(),
            have_moves_fallen: false,
        };
        if let Some(found) = frontier.run(world, start, limit) {
            return found;
        }
    }
}

impl Frontier {
    /// `None` if it has to start again with other keys.
    fn run(mut self, world: &mut Scripted, start: &Position, limit: usize) -> Option<Found> {
        self.reach(world, start, None);
        while let Some(Reverse((rank, number))) = self.waiting.pop() {
            let position = self.atlas.position(number);
            let has_come_up_before = self.order == Order::FewestMoves && rank > position.moves;
            if has_come_up_before {
                continue;
            }
            if position.won {
                let is_shortest = self.order == Order::FewestMoves && !self.have_moves_fallen;
                return Some(Found::Win { line: self.line_to(number), is_shortest });
            }
            if world.spent() > limit {
                return Some(Found::OutOfEffort);
            }
            world.each_turn(&position, |world, input, next| {
                self.have_moves_fallen |= next.moves < position.moves;
                if next.won || !next.over {
                    self.reach(world, next, Some((number, input)));
                }
            });
            if self.atlas.is_outdated(world.script()) {
                return None;
            }
        }
        Some(Found::NoWin)
    }

    /// Notes a way to `position`, unless one that is as good is known.
    fn reach(&mut self, world: &mut Scripted, position: &Position, step: Option<(usize, &Input)>) {
        // Where moves can fall, taking each better way might never end.
        let may_improve = self.order == Order::FewestMoves && !self.have_moves_fallen;
        let (number, is_noted) = self.atlas.add(position, |moves| may_improve && position.moves < moves);
        if !is_noted {
            return;
        }
        self.steps.resize(self.atlas.len(), None);
        self.steps[number] = step.map(|(before, input)| (before as u32, self.atlas.add_input(input)));
        let rank = match self.order {
            Order::FewestMoves => position.moves,
            Order::MostPromising if position.won => i64::MIN,
            Order::MostPromising => (-PARTS * world.evaluate(position).unwrap_or_default()) as i64,
        };
        self.waiting.push(Reverse((rank, number)));
    }

    fn line_to(&self, number: usize) -> Vec<Input> {
        let steps = std::iter::successors(self.steps[number], |&(before, _)| self.steps[before as usize]);
        let mut line: Vec<Input> = steps.map(|(_, input)| self.atlas.input(input)).collect();
        line.reverse();
        line
    }
}
