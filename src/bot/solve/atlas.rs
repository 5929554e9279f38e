//! Every position and input that a search has met, each under a number.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::bot::key::{Key, Keys};
use crate::engine::{Input, Position};
use crate::script::{ReadSet, Script};

/// What its key may leave out of a position.
#[derive(Clone, Copy)]
struct Rest {
    score: i64,
    moves: i64,
    state: usize,
}

/// Positions are numbered from 0, in the order in which they are added.
pub(super) struct Atlas {
    keys: Keys,
    reads: fn(&Script) -> ReadSet,
    positions: IndexMap<Key, Rest, FxBuildHasher>,
    inputs: IndexSet<Input, FxBuildHasher>,
}

impl Atlas {
    /// For positions that follow from `first`. `reads` tells which counts set two of them apart.
    pub fn new(script: &Script, first: &Position, reads: fn(&Script) -> ReadSet) -> Self {
        let keys = Keys::new(script, first, reads(script));
        Self { keys, reads, positions: IndexMap::default(), inputs: IndexSet::default() }
    }

    /// Whether the rules have shown that they tell more positions apart than this does.
    pub fn is_outdated(&self, script: &Script) -> bool {
        !self.keys.suffice_for((self.reads)(script))
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Its number, and whether it has been noted now: because it is new, or because `replaces` accepts the moves
    /// with which it was known.
    pub fn add(&mut self, position: &Position, replaces: impl FnOnce(i64) -> bool) -> (usize, bool) {
        let key = self.keys.of(position);
        if let Some((number, _, known)) = self.positions.get_full(&key)
            && !replaces(known.moves)
        {
            return (number, false);
        }
        let state = self.keys.number_of(&position.state);
        (
            self.positions.insert_full(key, Rest { score: position.score, moves: position.moves, state }).0,
            true,
        )
    }

    pub fn position(&self, number: usize) -> Position {
        let (key, rest) = self.positions.get_index(number).expect("a number that `add` gave");
        self.keys.position(key, rest.score, rest.moves, rest.state)
    }

    pub fn add_input(&mut self, input: &Input) -> u32 {
        self.inputs.get_index_of(input).unwrap_or_else(|| self.inputs.insert_full(input.clone()).0) as u32
    }

    pub fn input(&self, number: u32) -> Input {
        self.inputs[number as usize].clone()
    }
}
