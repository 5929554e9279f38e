//! A game's turns, packed into bytes.
//!
//! The bytes are the same in memory and in the store, so a long game resumes without being unpacked. A turn holds only
//! what it changed in `game.state`, and on the board if that is little. Now and then one is a snapshot, which holds
//! everything, and any turn is unpacked by starting from the last snapshot before it.
//!
//! A packed turn is one of these two, followed by a `PlayerAndPace` if its position has any:
//!
//! - a `PackedState` and a [`PackedTurn`]
//! - the byte `RELATIVE`, a `PackedState` and a `RelativeTurn`
//!
//! Every type in this folder that serde writes is part of the save format. postcard writes fields and variants by
//! their position, so add a variant only at the end.

mod state;
mod turn;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::state::{TableKey, Value};
use crate::engine::{Position, State, Turn};
use state::{Delta, Tree};
pub use turn::PackedTurn;
use turn::{PlayerAndPace, RelativeTurn};

/// The first byte of a turn whose board is its difference from the one before. No `PackedState` starts with it.
const RELATIVE: u8 = 0x7f;

/// A new snapshot is made once the turns after the last one take this many times its size. Snapshots thus add
/// about a quarter to a game, and reaching any turn reads about five times the size of its state.
const SNAPSHOT_SPACING: usize = 4;

/// The turns of a game. The opening is step 0.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    bytes: Vec<u8>,
    /// For each step, where it ends in `bytes`, and the checksum of all turns up to there.
    ends: Vec<(usize, Checksum)>,
    /// The steps that are snapshots, in order.
    snapshots: Vec<usize>,
}

impl Turns {
    /// Returns the number of turns, the opening included.
    #[expect(clippy::len_without_is_empty, reason = "a game always has its opening")]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Keeps only the first `len` turns.
    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.bytes.truncate(self.start_of(self.len()));
        self.snapshots.truncate(self.snapshots.partition_point(|&step| step < len));
    }

    /// Adds a turn. `before` is the position of the last turn, or `None` if there is none or it is damaged.
    pub fn push(&mut self, turn: &Turn, before: Option<&Position>) {
        let state = &turn.position.state;
        let whole = || to_bytes(&PackedTurn::new(turn));
        let mut parts =
            match before.and_then(|before| Some((before, self.pack_change(&before.state, state)?))) {
                Some((before, change)) => match RelativeTurn::new(before, turn) {
                    Some(relative) => vec![vec![RELATIVE], change, to_bytes(&relative)],
                    None => vec![change, whole()],
                },
                None => vec![to_bytes(&PackedState::whole(state)), whole()],
            };
        parts.extend(PlayerAndPace::of(&turn.position).as_ref().map(to_bytes));
        self.push_packed(&parts.concat());
    }

    /// Packs the change of state. Returns `None` if it is better to make a snapshot.
    fn pack_change(&self, before: &State, state: &State) -> Option<Vec<u8>> {
        let &snapshot = self.snapshots.last()?;
        let snapshot_size = self.packed(snapshot).len();
        if self.bytes.len() - self.start_of(snapshot + 1) > SNAPSHOT_SPACING * snapshot_size {
            return None;
        }
        let change = to_bytes(&PackedState::since(before, state));
        (change.len() < snapshot_size).then_some(change)
    }

    /// Adds a turn as [`packed`](Self::packed) returned it. An empty slice stands for a damaged turn.
    pub fn push_packed(&mut self, packed: &[u8]) {
        if packed.first() == Some(&PackedState::WHOLE) {
            self.snapshots.push(self.len());
        }
        self.bytes.extend_from_slice(packed);
        self.ends.push((self.bytes.len(), self.checksum().with(packed)));
    }

    /// Returns the bytes of a step, which must exist.
    pub fn packed(&self, step: usize) -> &[u8] {
        &self.bytes[self.start_of(step)..self.start_of(step + 1)]
    }

    fn start_of(&self, step: usize) -> usize {
        if step == 0 { 0 } else { self.ends[step - 1].0 }
    }

    /// Returns the checksum of all the turns.
    pub fn checksum(&self) -> Checksum {
        self.ends.last().map_or_else(Checksum::default, |&(_, checksum)| checksum)
    }

    /// Unpacks one turn.
    pub fn get(&self, step: usize) -> Result<Turn> {
        let snapshots = &self.snapshots[..self.snapshots.partition_point(|&snapshot| snapshot <= step)];
        let snapshot = match snapshots.last() {
            Some(&snapshot) if step < self.len() => snapshot,
            _ => return Err(damaged_turn(step)),
        };
        let mut unpacker = Unpacker::default();
        let whole = (snapshot..=step).rfind(|&step| !is_relative(self.packed(step))).unwrap_or(snapshot);
        for earlier in snapshot..whole {
            unpacker.follow_state(self.packed(earlier)).ok_or_else(|| damaged_turn(step))?;
        }
        for earlier in whole..step {
            unpacker.follow(self.packed(earlier)).ok_or_else(|| damaged_turn(step))?;
        }
        unpacker.unpack(step, self.packed(step))
    }

    /// Unpacks all turns in order, which is much faster than calling [`get`](Self::get) for each.
    pub fn iter(&self) -> impl Iterator<Item = Result<Turn>> {
        let mut unpacker = Unpacker::default();
        (0..self.len()).map(move |step| unpacker.unpack(step, self.packed(step)))
    }

    /// Lists every top-level key that the state has had, up to and including `step`.
    pub fn state_keys(&self, step: usize) -> BTreeSet<TableKey> {
        let (mut keys, mut unpacker) = (BTreeSet::new(), Unpacker::default());
        for step in 0..=step {
            let packed = self.packed(step);
            let is_same = matches!(packed, [PackedState::SAME, ..] | [RELATIVE, PackedState::SAME, ..]);
            if !is_same && unpacker.follow_state(packed).is_some() {
                keys.extend(unpacker.keys());
            }
        }
        keys
    }
}

/// A checksum over a sequence of packed turns: their number, their bytes and their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checksum {
    turns: usize,
    crc: u32,
}

impl Checksum {
    /// Extends the checksum by one turn.
    fn with(self, packed: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc);
        hasher.update(packed);
        Self { turns: self.turns + 1, crc: hasher.finalize() }
    }

    /// Returns how many turns it covers.
    pub fn turns(self) -> usize {
        self.turns
    }
}

/// A turn's state, either whole or as its difference from the state of the turn before.
#[derive(Serialize, Deserialize)]
enum PackedState {
    Whole(Tree),
    Same,
    Changed(Delta),
}

impl PackedState {
    // postcard starts an enum with the number of its variant, so these are its first byte.
    const WHOLE: u8 = 0;
    const SAME: u8 = 1;

    fn whole(state: &State) -> Self {
        Self::Whole(Tree::from_table(state.table()))
    }

    fn since(before: &State, state: &State) -> Self {
        if before == state {
            return Self::Same;
        }
        Self::Changed(Delta::between(&Tree::from_table(before.table()), &Tree::from_table(state.table())))
    }
}

/// Unpacks turns in order, starting from a snapshot.
#[derive(Default)]
struct Unpacker {
    tree: Option<Tree>,
    /// `tree` as a state. This is cached until `tree` changes.
    state: Option<State>,
    /// The latest turn, without its state.
    turn: Option<Turn>,
}

impl Unpacker {
    /// Unpacks the next turn. `step` is its number, for the error.
    fn unpack(&mut self, step: usize, packed: &[u8]) -> Result<Turn> {
        self.try_unpack(packed).ok_or_else(|| damaged_turn(step))
    }

    fn try_unpack(&mut self, packed: &[u8]) -> Option<Turn> {
        let mut turn = self.follow(packed)?.clone();
        if self.state.is_none() {
            let Value::Table(table) = self.tree.as_ref()?.to_value() else { return None };
            self.state = Some(State::new(table));
        }
        turn.position.state = self.state.clone()?;
        Some(turn)
    }

    /// Applies the next turn, and returns it without its state. Returns `None` if it is damaged.
    fn follow(&mut self, packed: &[u8]) -> Option<&Turn> {
        let before = self.turn.take().map(|turn| turn.position);
        let rest = self.follow_state(packed)?;
        let (mut turn, rest) = if is_relative(packed) {
            let (relative, rest): (RelativeTurn, _) = postcard::take_from_bytes(rest).ok()?;
            (relative.after(before?)?, rest)
        } else {
            let (whole, rest): (PackedTurn, _) = postcard::take_from_bytes(rest).ok()?;
            (whole.with_state(State::default())?, rest)
        };
        if !rest.is_empty() {
            postcard::from_bytes::<PlayerAndPace>(rest).ok()?.put_into(&mut turn.position);
        }
        Some(self.turn.insert(turn))
    }

    /// Applies only the next turn's state, and returns the rest of its bytes. Returns `None` if it is damaged.
    fn follow_state<'a>(&mut self, packed: &'a [u8]) -> Option<&'a [u8]> {
        let (state, rest) =
            postcard::take_from_bytes(packed.strip_prefix(&[RELATIVE]).unwrap_or(packed)).ok()?;
        match state {
            PackedState::Same => return Some(rest),
            PackedState::Whole(tree) => self.tree = Some(tree),
            PackedState::Changed(delta) => self.tree.as_mut()?.apply(delta)?,
        }
        self.state = None;
        Some(rest)
    }

    /// Lists the top-level keys of the latest state.
    fn keys(&self) -> Vec<TableKey> {
        self.tree.as_ref().map(Tree::keys).unwrap_or_default()
    }
}

fn is_relative(packed: &[u8]) -> bool {
    packed.first() == Some(&RELATIVE)
}

fn damaged_turn(step: usize) -> Diagnostic {
    Diagnostic::new(format!("turn {step} of this game is damaged"))
        .help("other games are not affected; `tilemod forget ID` removes this one")
}

fn to_bytes(part: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(part).expect("packing into memory cannot fail")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::state::Table;
    use crate::engine::{Board, Dice, Input, Outcome, Piece, Player, Size, TickPace};

    fn turn(state: Table) -> Turn {
        let position = Position::new("2 .".parse().unwrap(), Dice(0));
        Turn::opening(Position { state: State::new(state), ..position })
    }

    /// There are few keys and values, so that one state is often much like the last.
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
                turns.push(&next, expected.last().map(|last| &last.position));
                expected.push(next);
            }
            for (step, turn) in expected.iter().enumerate() {
                prop_assert_eq!(&turns.get(step).unwrap(), turn);
            }
        }

        #[test]
        fn so_does_every_board(
            plays in prop::collection::vec((prop::collection::vec((0..36_usize, 0..3_i64, 0..2_i64), 0..14), 0..4_usize), 1..60)
        ) {
            let size = Size::new(6, 6).unwrap();
            let (mut turns, mut expected) = (Turns::default(), Vec::<Turn>::new());
            for (mut cells, kind) in plays {
                let before = expected.last().map(|last| &last.position);
                let mut position = before.cloned().unwrap_or(Position::new(Board::empty(size), Dice(0)));
                let put = |board: &mut Board, (index, tile, tag)| {
                    board.put(size.cell_at(index), Piece { tile, tag: tile * tag });
                };
                let spawn = cells.pop();
                cells.into_iter().for_each(|cell| put(&mut position.board, cell));
                let after_move = position.board.clone();
                spawn.into_iter().for_each(|cell| put(&mut position.board, cell));
                (position.score, position.dice) = (kind as i64 - 1, Dice(kind as u64));
                position.player = Player::BOTH.get(kind).copied();
                position.result = [Some(Outcome::Win(Player::Two)), None, Some(Outcome::Draw), None][kind];
                position.pace = (kind == 1).then_some(TickPace::USUAL);
                let next = Turn { input: Some(Input::Tick), gained: 1, after_move, position };
                turns.push(&next, before);
                expected.push(next);
            }
            prop_assert_eq!(&turns.iter().collect::<Result<Vec<_>>>().unwrap(), &expected);
            for (step, turn) in expected.iter().enumerate() {
                prop_assert_eq!(&turns.get(step).unwrap(), turn);
            }
        }
    }

    #[test]
    fn a_snake_that_grows_at_the_front_of_a_list_costs_little() {
        let size = Size::new(20, 15).unwrap();
        let at = |step: usize| {
            let (mut board, body) = (Board::empty(size), (step..step + 100).rev());
            body.clone().for_each(|index| board.put(size.cell_at(index % size.area()), Piece::plain(1)));
            let body = (1..).map(TableKey::Integer).zip(body.map(|index| Value::Integer(index as i64)));
            let position = Position { state: State::new(body.collect()), ..Position::new(board, Dice(0)) };
            Turn { input: Some(Input::Tick), ..Turn::opening(position) }
        };
        let mut turns = Turns::default();
        for step in 1..=500 {
            turns.push(&at(step), Some(&at(step - 1).position));
        }
        assert_eq!(turns.get(499).unwrap(), at(500));
        assert!(turns.bytes.len() < 500 * 45, "{}", turns.bytes.len());
    }

    #[test]
    fn a_large_state_is_copied_seldom_but_is_copied() {
        let unchanged = turn(Table::from([(TableKey::Integer(1), Value::Text(vec![0; 4_000]))]));
        let mut turns = Turns::default();
        for _ in 0..10_000 {
            turns.push(&unchanged, Some(&unchanged.position));
        }
        assert!((5..20).contains(&turns.snapshots.len()), "{:?}", turns.snapshots);
    }
}
