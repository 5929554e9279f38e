//! A search that forgets no position, and so can prove something.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::bot::key::{Key, Keys};
use crate::bot::scripted::Scripted;
use crate::bot::world::World;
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

/// What its key leaves out of a position, and the best way there so far.
#[derive(Clone, Copy)]
struct Node {
    score: i64,
    moves: i64,
    state: usize,
    /// The index of the node before, and of the input from there. The start has none.
    step: Option<(u32, u32)>,
}

struct Frontier<'a, 'w> {
    world: &'a mut Scripted<'w>,
    order: Order,
    keys: Keys,
    nodes: IndexMap<Key, Node, FxBuildHasher>,
    inputs: IndexSet<Input, FxBuildHasher>,
    /// The nodes that are yet to be looked at, each after its rank. Of equal ones the oldest comes first.
    waiting: BinaryHeap<Reverse<(i64, usize)>>,
    /// Whether a turn has taken moves back, so that a longer way may end with fewer.
    have_moves_fallen: bool,
}

/// Goes on until `world` has spent `effort` more.
pub(super) fn search(world: &mut Scripted, start: &Position, order: Order, effort: usize) -> Found {
    let limit = world.spent().saturating_add(effort);
    loop {
        let script = world.script();
        let frontier = Frontier {
            keys: Keys::new(script, start, script.reads()),
            nodes: IndexMap::default(),
            inputs: IndexSet::default(),
            waiting: BinaryHeap::new(),
            have_moves_fallen: false,
            world,
            order,
        };
        if let Some(found) = frontier.run(start, limit) {
            return found;
        }
    }
}

impl Frontier<'_, '_> {
    /// `None` if it has to start again with other keys.
    fn run(mut self, start: &Position, limit: usize) -> Option<Found> {
        self.reach(start, None);
        while let Some(Reverse((rank, index))) = self.waiting.pop() {
            let (key, node) = self.nodes.get_index(index).expect("only nodes wait");
            let has_come_up_before = self.order == Order::FewestMoves && rank > node.moves;
            if has_come_up_before {
                continue;
            }
            let position = self.keys.position(key, node.score, node.moves, node.state);
            if position.won {
                let is_shortest = self.order == Order::FewestMoves && !self.have_moves_fallen;
                return Some(Found::Win { line: self.line_to(index), is_shortest });
            }
            if self.world.spent() > limit {
                return Some(Found::OutOfEffort);
            }
            self.expand(index, &position);
            if self.keys.are_outdated(self.world.script()) {
                return None;
            }
        }
        Some(Found::NoWin)
    }

    fn expand(&mut self, index: usize, position: &Position) {
        for input in self.world.inputs(position).iter() {
            let Some(moved) = self.world.act(position, input) else { continue };
            let next = self.world.finish(moved);
            self.have_moves_fallen |= next.moves < position.moves;
            if next.won || !next.over {
                self.reach(&next, Some((index, input)));
            }
        }
    }

    /// Notes a way to `position`, unless one that is as good is known.
    fn reach(&mut self, position: &Position, step: Option<(usize, &Input)>) {
        let key = self.keys.of(position);
        // Where moves can fall, taking each better way might never end.
        let may_improve = self.order == Order::FewestMoves && !self.have_moves_fallen;
        if self.nodes.get(&key).is_some_and(|known| !may_improve || known.moves <= position.moves) {
            return;
        }
        let step =
            step.map(|(before, input)| (before as u32, self.inputs.insert_full(input.clone()).0 as u32));
        let state = self.keys.number_of(&position.state);
        let (index, _) =
            self.nodes.insert_full(key, Node { score: position.score, moves: position.moves, state, step });
        let rank = match self.order {
            Order::FewestMoves => position.moves,
            Order::MostPromising if position.won => i64::MIN,
            Order::MostPromising => (-PARTS * self.world.evaluate(position).unwrap_or_default()) as i64,
        };
        self.waiting.push(Reverse((rank, index)));
    }

    fn line_to(&self, index: usize) -> Vec<Input> {
        let steps =
            std::iter::successors(self.nodes[index].step, |&(before, _)| self.nodes[before as usize].step);
        let mut line: Vec<Input> = steps.map(|(_, input)| self.inputs[input as usize].clone()).collect();
        line.reverse();
        line
    }
}
