//! A game's turns, packed. They are the same bytes in memory and in the store, so a long game resumes
//! without being unpacked.
//!
//! A turn holds only what it changed in `game.state`. Now and then one holds the whole state, and any
//! turn is unpacked by starting from the last of those.

mod delta;
mod packing;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use packing::PackedTurn;

use crate::diagnostic::Result;
use crate::engine::state::TableKey;
use crate::engine::{State, Turn};
use packing::{PackedState, Unpacker, damaged_turn, has_same_state, has_whole_state, to_bytes};

/// The state is stored whole again once the turns after its last copy take this many times as much room.
/// So copies add about a quarter to a game, and reaching a turn costs about five times its state.
const ROOM_BETWEEN_COPIES: usize = 4;

/// The opening is step 0.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    bytes: Vec<u8>,
    /// For each step, where it ends in `bytes`, and the checksum of all turns up to there.
    ends: Vec<(usize, Checksum)>,
    /// The steps that have a whole state, in order.
    copies: Vec<usize>,
}

/// Vouches for a run of packed turns: how many they are, their bytes and their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checksum {
    turns: usize,
    crc: u32,
}

impl Checksum {
    /// This checksum, with one more turn.
    pub fn with(self, packed: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc);
        hasher.update(packed);
        Self { turns: self.turns + 1, crc: hasher.finalize() }
    }

    /// How many turns it covers.
    pub fn turns(self) -> usize {
        self.turns
    }
}

impl Turns {
    /// How many there are, the opening included.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Keeps only the first `len`.
    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.bytes.truncate(self.start_of(self.len()));
        self.copies.truncate(self.copies.partition_point(|&step| step < len));
    }

    /// Adds a turn. `before` is the state of the last one, unless there is none or it is damaged.
    pub fn push(&mut self, turn: &Turn, before: Option<&State>) {
        let state = &turn.position.state;
        let change = before.and_then(|before| self.pack_change(before, state));
        let mut packed = change.unwrap_or_else(|| to_bytes(&PackedState::whole(state)));
        packed.extend(to_bytes(&PackedTurn::new(turn)));
        self.push_packed(&packed);
    }

    /// `None` if it is better to store the whole state.
    fn pack_change(&self, before: &State, state: &State) -> Option<Vec<u8>> {
        let &copy = self.copies.last()?;
        let copy_size = self.packed(copy).len();
        if self.bytes.len() - self.start_of(copy + 1) > ROOM_BETWEEN_COPIES * copy_size {
            return None;
        }
        let change = to_bytes(&PackedState::since(before, state));
        (change.len() < copy_size).then_some(change)
    }

    /// Adds a turn as [`packed`](Self::packed) gave it. No bytes at all stand for a damaged turn.
    pub fn push_packed(&mut self, packed: &[u8]) {
        if has_whole_state(packed) {
            self.copies.push(self.len());
        }
        self.bytes.extend_from_slice(packed);
        self.ends.push((self.bytes.len(), self.checksum().with(packed)));
    }

    /// The bytes of a step that there is.
    pub fn packed(&self, step: usize) -> &[u8] {
        &self.bytes[self.start_of(step)..self.start_of(step + 1)]
    }

    fn start_of(&self, step: usize) -> usize {
        if step == 0 { 0 } else { self.ends[step - 1].0 }
    }

    /// Of all the turns.
    pub fn checksum(&self) -> Checksum {
        self.ends.last().map_or_else(Checksum::default, |&(_, checksum)| checksum)
    }

    /// Unpacks one turn.
    pub fn get(&self, step: usize) -> Result<Turn> {
        let copies = &self.copies[..self.copies.partition_point(|&copy| copy <= step)];
        let copy = match copies.last() {
            Some(&copy) if step < self.len() => copy,
            _ => return Err(damaged_turn(step)),
        };
        let mut unpacker = Unpacker::default();
        for earlier in copy..step {
            unpacker.follow_state(self.packed(earlier)).ok_or_else(|| damaged_turn(step))?;
        }
        unpacker.unpack(step, self.packed(step))
    }

    /// Unpacks all turns in order, which is much faster than calling [`get`](Self::get) for each.
    pub fn iter(&self) -> impl Iterator<Item = Result<Turn>> {
        let mut unpacker = Unpacker::default();
        (0..self.len()).map(move |step| unpacker.unpack(step, self.packed(step)))
    }

    /// Every top-level key that the state has had, up to and at `step`.
    pub fn state_keys(&self, step: usize) -> BTreeSet<TableKey> {
        let (mut keys, mut unpacker) = (BTreeSet::new(), Unpacker::default());
        for step in 0..=step {
            let packed = self.packed(step);
            if !has_same_state(packed) && unpacker.follow_state(packed).is_some() {
                keys.extend(unpacker.keys());
            }
        }
        keys
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::state::{Table, Value};
    use crate::engine::{Dice, Position};

    fn turn(state: Table) -> Turn {
        let position = Position::new("2 .".parse().unwrap(), Dice(0));
        Turn::opening(Position { state: State::new(state), ..position })
    }

    /// From few keys and values, so that one state is often much like the last.
    fn value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            (0..2_i64).prop_map(Value::Integer),
            any::<bool>().prop_map(Value::Boolean),
            Just(Value::Float(1.0_f64.to_bits())),
            prop::collection::vec(0xfe..=0xff_u8, 0..4).prop_map(Value::Text),
        ];
        leaf.prop_recursive(3, 30, 5, |inner| {
            let list = prop::collection::vec(inner.clone(), 0..5)
                .prop_map(|items| (1..).map(TableKey::Integer).zip(items).collect());
            let map = prop::collection::btree_map((0..4_i64).prop_map(TableKey::Integer), inner, 0..4);
            prop_oneof![list, map].prop_map(Value::Table)
        })
    }

    proptest! {
        #[test]
        fn every_turn_comes_back_as_it_went_in(plays in prop::collection::vec((value(), 0..3_usize), 1..60)) {
            let (mut turns, mut expected) = (Turns::default(), Vec::<Turn>::new());
            for (number, (value, undone)) in plays.into_iter().enumerate() {
                if number % 4 == 0 {
                    expected.truncate(expected.len().saturating_sub(undone));
                    turns.truncate(expected.len());
                }
                // Without the ballast, most changes would be larger than the state and not be stored as such.
                let ballast = Value::Text(vec![0; 50]);
                let next = turn(Table::from([(TableKey::Integer(0), ballast), (TableKey::Integer(1), value)]));
                turns.push(&next, expected.last().map(|last| &last.position.state));
                expected.push(next);
            }
            for (step, turn) in expected.iter().enumerate() {
                prop_assert_eq!(&turns.get(step).unwrap(), turn);
            }
        }
    }

    #[test]
    fn a_large_state_is_copied_seldom_but_is_copied() {
        let unchanged = turn(Table::from([(TableKey::Integer(1), Value::Text(vec![0; 4_000]))]));
        let mut turns = Turns::default();
        for _ in 0..10_000 {
            turns.push(&unchanged, Some(&unchanged.position.state));
        }
        assert!((5..20).contains(&turns.copies.len()), "{:?}", turns.copies);
    }
}
