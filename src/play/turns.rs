//! A game's turns, packed into bytes.
//!
//! The bytes are the same in memory and in the store, so a long game resumes without being unpacked. A turn holds only
//! what it changed in `game.state`. Now and then one is a snapshot, which holds the whole state, and any turn is
//! unpacked by starting from the last snapshot before it.
//!
//! A packed turn is a `PackedState` followed by a [`PackedTurn`]. Every type here that serde writes is part of the save
//! format. postcard writes fields and variants by their position, so add a variant only at the end.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::state::{self, Table, TableKey, Value};
use crate::engine::{Board, Dice, Input, MAX_NUMBER, Outcome, Player, Position, State, TickPace, Tile, Turn};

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

    /// Adds a turn. `before` is the state of the last turn, or `None` if there is none or it is damaged.
    pub fn push(&mut self, turn: &Turn, before: Option<&State>) {
        let state = &turn.position.state;
        let change = before.and_then(|before| self.pack_change(before, state));
        let mut packed = change.unwrap_or_else(|| to_bytes(&PackedState::whole(state)));
        packed.extend(to_bytes(&PackedTurn::new(turn)));
        let Position { player, result, pace, .. } = turn.position;
        if turn.position.has_two_players() || pace.is_some() {
            let winner =
                result.map(|result| if let Outcome::Win(player) = result { Some(player) } else { None });
            packed.extend(to_bytes(&(player, winner, pace)));
        }
        self.push_packed(&packed);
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
        for earlier in snapshot..step {
            unpacker.follow_state(self.packed(earlier)).ok_or_else(|| damaged_turn(step))?;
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
            if packed.first() != Some(&PackedState::SAME) && unpacker.follow_state(packed).is_some() {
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
    // postcard starts an enum with the number of its variant, so these are the first byte of a packed turn.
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

/// All of a turn but its state.
#[derive(Serialize, Deserialize)]
pub struct PackedTurn {
    /// The input as a command, so that a new kind of input needs no new format. It is empty for the opening.
    input: String,
    gained: i64,
    score: i64,
    moves: i64,
    won: bool,
    over: bool,
    dice: u64,
    width: usize,
    after_move: Vec<Tile>,
    /// The cells that changed after the move, by index.
    after_spawn: Vec<(usize, Tile)>,
    after_move_tags: Vec<i64>,
    after_spawn_tags: Vec<i64>,
}

impl PackedTurn {
    /// Packs a turn, whose two boards must be of one size.
    fn new(turn: &Turn) -> Self {
        let Turn { input, gained, after_move, position } = turn;
        let cells = position.board.tiles().iter().copied().enumerate();
        Self {
            input: input.as_ref().map(Input::to_string).unwrap_or_default(),
            gained: *gained,
            score: position.score,
            moves: position.moves,
            won: position.won,
            over: position.over,
            dice: position.dice.0,
            width: after_move.size().width(),
            after_move: after_move.tiles().to_vec(),
            after_spawn: cells.filter(|&(index, tile)| after_move.tiles()[index] != tile).collect(),
            after_move_tags: after_move.tags(),
            after_spawn_tags: position.board.tags(),
        }
    }

    /// Unpacks the turn. Returns `None` if it holds values that no game can have.
    pub fn with_state(self, state: State) -> Option<Turn> {
        let board = |tiles: &[Tile], tags| Board::from_numbers(tiles.chunks(self.width.max(1)), tags).ok();
        let counter = |count: i64| (-MAX_NUMBER..=MAX_NUMBER).contains(&count).then_some(count);
        let mut tiles = self.after_move.clone();
        for &(index, tile) in &self.after_spawn {
            *tiles.get_mut(index)? = tile;
        }
        Some(Turn {
            input: Input::parse(&self.input).ok()?,
            gained: self.gained,
            after_move: board(&self.after_move, &self.after_move_tags)?,
            position: Position {
                board: board(&tiles, &self.after_spawn_tags)?,
                score: counter(self.score)?,
                moves: counter(self.moves)?,
                state,
                dice: Dice(self.dice),
                won: self.won,
                over: self.over,
                player: None,
                result: None,
                pace: None,
            },
        })
    }
}

/// Unpacks turns in order, starting from a snapshot.
#[derive(Default)]
struct Unpacker {
    tree: Option<Tree>,
    /// `tree` as a state. This is cached until `tree` changes.
    state: Option<State>,
}

impl Unpacker {
    /// Unpacks the next turn. `step` is its number, for the error.
    fn unpack(&mut self, step: usize, packed: &[u8]) -> Result<Turn> {
        self.try_unpack(packed).ok_or_else(|| damaged_turn(step))
    }

    fn try_unpack(&mut self, packed: &[u8]) -> Option<Turn> {
        let (turn, rest): (PackedTurn, _) = postcard::take_from_bytes(self.follow_state(packed)?).ok()?;
        if self.state.is_none() {
            let Value::Table(table) = self.tree.as_ref()?.to_value() else { return None };
            self.state = Some(State::new(table));
        }
        let mut turn = turn.with_state(self.state.clone()?)?;
        if !rest.is_empty() {
            let (player, winner, pace): (_, Option<Option<Player>>, Option<TickPace>) =
                postcard::from_bytes(rest).ok()?;
            let result = winner.map(|winner| winner.map_or(Outcome::Draw, Outcome::Win));
            turn.position = Position { player, result, pace, ..turn.position };
        }
        Some(turn)
    }

    /// Applies only the next turn's state, and returns the rest of its bytes. Returns `None` if it is damaged.
    fn follow_state<'a>(&mut self, packed: &'a [u8]) -> Option<&'a [u8]> {
        let (state, rest) = postcard::take_from_bytes(packed).ok()?;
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

fn damaged_turn(step: usize) -> Diagnostic {
    Diagnostic::new(format!("turn {step} of this game is damaged"))
        .help("other games are not affected; `tilemod forget ID` removes this one")
}

fn to_bytes(part: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(part).expect("packing into memory cannot fail")
}

/// A list that is used as a queue loses items from its front. A loss of up to this many is recognised.
const MAX_DROPPED: usize = 16;

/// A value of the state. Lists are kept apart from other tables, since they need no keys and their items can shift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Tree {
    Boolean(bool),
    Integer(i64),
    Float(u64),
    Text(Vec<u8>),
    List(Vec<Tree>),
    Map(BTreeMap<TableKey, Tree>),
}

/// The changes that turn one [`Tree`] into another.
#[derive(Debug, Serialize, Deserialize)]
enum Delta {
    Replace(Tree),
    Text(Splice<u8>),
    /// First `dropped` items leave the front. Then some of the rest change in place, by index. The splice comes last.
    List {
        dropped: usize,
        changed: Vec<(usize, Delta)>,
        splice: Splice<Tree>,
    },
    Map {
        changed: Vec<(TableKey, Delta)>,
        removed: Vec<TableKey>,
        inserted: Vec<(TableKey, Tree)>,
    },
}

/// Replaces `removed` items, from index `at` on, with `inserted`.
#[derive(Debug, Serialize, Deserialize)]
struct Splice<T> {
    at: usize,
    removed: usize,
    inserted: Vec<T>,
}

impl<T: Clone> Splice<T> {
    /// Replaces what `old` has from `at` on with what `new` has there.
    fn of_rest(old: &[T], new: &[T], at: usize) -> Self {
        Self { at, removed: old.len() - at, inserted: new[at..].to_vec() }
    }

    fn apply(self, items: &mut Vec<T>) -> Option<()> {
        let end = self.at.checked_add(self.removed).filter(|&end| end <= items.len())?;
        items.splice(self.at..end, self.inserted);
        Some(())
    }
}

impl Tree {
    fn from_table(table: &Table) -> Self {
        if state::is_list(table) {
            Self::List(table.values().map(Self::from_value).collect())
        } else {
            Self::Map(table.iter().map(|(key, value)| (key.clone(), Self::from_value(value))).collect())
        }
    }

    fn from_value(value: &Value) -> Self {
        match value {
            Value::Boolean(boolean) => Self::Boolean(*boolean),
            Value::Integer(integer) => Self::Integer(*integer),
            Value::Float(bits) => Self::Float(*bits),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Table(table) => Self::from_table(table),
        }
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Boolean(boolean) => Value::Boolean(*boolean),
            Self::Integer(integer) => Value::Integer(*integer),
            Self::Float(bits) => Value::Float(*bits),
            Self::Text(text) => Value::Text(text.clone()),
            Self::List(items) => {
                Value::Table(self.keys().into_iter().zip(items.iter().map(Self::to_value)).collect())
            }
            Self::Map(entries) => {
                Value::Table(entries.iter().map(|(key, tree)| (key.clone(), tree.to_value())).collect())
            }
        }
    }

    /// Lists the keys of a table. Any other value has none.
    fn keys(&self) -> Vec<TableKey> {
        match self {
            Self::List(items) => (1..=items.len() as i64).map(TableKey::Integer).collect(),
            Self::Map(entries) => entries.keys().cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// Applies a delta. Returns `None` if that was made for another tree.
    fn apply(&mut self, delta: Delta) -> Option<()> {
        match (self, delta) {
            (tree, Delta::Replace(new)) => *tree = new,
            (Self::Text(text), Delta::Text(splice)) => splice.apply(text)?,
            (Self::List(items), Delta::List { dropped, changed, splice }) => {
                Splice { at: 0, removed: dropped, inserted: Vec::new() }.apply(items)?;
                for (index, delta) in changed {
                    items.get_mut(index)?.apply(delta)?;
                }
                splice.apply(items)?;
            }
            (Self::Map(entries), Delta::Map { changed, removed, inserted }) => {
                for (key, delta) in changed {
                    entries.get_mut(&key)?.apply(delta)?;
                }
                for key in removed {
                    entries.remove(&key)?;
                }
                entries.extend(inserted);
            }
            _ => return None,
        }
        Some(())
    }
}

impl Delta {
    fn between(old: &Tree, new: &Tree) -> Self {
        match (old, new) {
            (Tree::Text(old), Tree::Text(new)) => Self::between_texts(old, new),
            (Tree::List(old), Tree::List(new)) => Self::between_lists(old, new),
            (Tree::Map(old), Tree::Map(new)) => Self::between_maps(old, new),
            _ => Self::Replace(new.clone()),
        }
    }

    fn between_texts(old: &[u8], new: &[u8]) -> Self {
        let (old, new) = without_same_end(old, new);
        let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        Self::Text(Splice::of_rest(old, new, same_start))
    }

    /// When a card is drawn, all those after it shift. Matching them up again keeps the delta short.
    fn between_lists(old: &[Tree], new: &[Tree]) -> Self {
        let dropped =
            (0..old.len().min(MAX_DROPPED + 1)).find(|&count| new.starts_with(&old[count..])).unwrap_or(0);
        let old = &old[dropped..];
        let (old, new) = if new.starts_with(old) { (old, new) } else { without_same_end(old, new) };
        let at = old.len().min(new.len());
        let changed = (0..at)
            .filter(|&index| old[index] != new[index])
            .map(|index| (index, Self::between(&old[index], &new[index])))
            .collect();
        Self::List { dropped, changed, splice: Splice::of_rest(old, new, at) }
    }

    fn between_maps(old: &BTreeMap<TableKey, Tree>, new: &BTreeMap<TableKey, Tree>) -> Self {
        let (mut changed, mut inserted) = (Vec::new(), Vec::new());
        for (key, tree) in new {
            match old.get(key) {
                Some(before) if before == tree => {}
                Some(before) => changed.push((key.clone(), Self::between(before, tree))),
                None => inserted.push((key.clone(), tree.clone())),
            }
        }
        let removed = old.keys().filter(|key| !new.contains_key(key)).cloned().collect();
        Self::Map { changed, removed, inserted }
    }
}

fn without_same_end<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> (&'a [T], &'a [T]) {
    let same = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    (&old[..old.len() - same], &new[..new.len() - same])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
        assert!((5..20).contains(&turns.snapshots.len()), "{:?}", turns.snapshots);
    }
}
