//! Recognises a position that has been reached before, by whatever way.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::engine::state::TableKey;
use crate::engine::{Board, Dice, Input, Piece, Position, State, TickPace, Tile};
use crate::script::{ReadSet, Script};

/// A search stops once it has this many distinct states, which take about a kilobyte each. Typing or a timer makes
/// new ones so cheaply that the limit on effort would not bound the memory.
pub(super) const MAX_STATES: usize = 400_000;

/// Two positions have the same key exactly if they differ only in counts that the rules do not read. A key is no
/// hash, so a proof can rest on it. It is small, because it holds only the cells that differ from the first board.
type Key = Box<[u8]>;

/// A cell's index, tile and tag.
type ChangedCell = (usize, Tile, i64);
/// What a key encodes: the cells, the state's index, the score and moves if they are read, `won`, `over`, the
/// dice and the pace. It has no player, so it suits only games for one.
type KeyFields = (Vec<ChangedCell>, usize, (Option<i64>, Option<i64>), bool, bool, u64, Option<TickPace>);

/// A transposition table that forgets nothing. It numbers positions and inputs from 0, in the order they are added.
pub(super) struct PositionTable {
    first: Position,
    reads: fn(&Script) -> ReadSet,
    /// The counts that are part of a key.
    keyed: ReadSet,
    counters: Vec<TableKey>,
    positions: IndexMap<Key, Counts, FxBuildHasher>,
    states: IndexSet<State, FxBuildHasher>,
    inputs: IndexSet<Input, FxBuildHasher>,
}

/// The parts of a position that its key may leave out.
struct Counts {
    score: i64,
    moves: i64,
    /// The index of the whole state, with its counters.
    state: usize,
}

impl PositionTable {
    /// A table that holds `first`, for the positions that follow from it. `reads` says which counts tell them apart.
    pub fn new(script: &Script, first: &Position, reads: fn(&Script) -> ReadSet) -> Self {
        let counters = script.variant().manifest().counters.clone();
        let keyed = reads(script).with(ReadSet { counters: counters.is_empty(), ..ReadSet::default() });
        let (positions, states, inputs) = Default::default();
        let mut table = Self { first: first.clone(), reads, keyed, counters, positions, states, inputs };
        table.add(first, false);
        table
    }

    /// Whether the rules have since read a count that the keys leave out.
    pub fn is_outdated(&self, script: &Script) -> bool {
        self.keyed.with((self.reads)(script)) != self.keyed
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// How many distinct states it has stored.
    pub fn states(&self) -> usize {
        self.states.len()
    }

    /// Returns the position's number, and whether it was stored. A known position is stored again only if
    /// `keep_shorter` is set and it has been reached in fewer moves.
    pub fn add(&mut self, position: &Position, keep_shorter: bool) -> (usize, bool) {
        let key = self.key(position);
        if let Some((number, _, known)) = self.positions.get_full(&key)
            && !(keep_shorter && position.moves < known.moves)
        {
            return (number, false);
        }
        let state = self.intern(&position.state);
        let counts = Counts { score: position.score, moves: position.moves, state };
        (self.positions.insert_full(key, counts).0, true)
    }

    pub fn position(&self, number: usize) -> Position {
        let (bytes, &Counts { score, moves, state }) =
            self.positions.get_index(number).expect("a number that `add` gave");
        let (cells, .., won, over, dice, pace): KeyFields =
            postcard::from_bytes(bytes).expect("written by `key`");
        let mut board = self.first.board.clone();
        for (index, tile, tag) in cells {
            board.put(board.size().cell_at(index), Piece { tile, tag });
        }
        let (state, dice) = (self.states[state].clone(), Dice(dice ^ self.first.dice.0));
        Position { board, score, moves, state, dice, won, over, pace, ..self.first }
    }

    pub fn add_input(&mut self, input: &Input) -> u32 {
        self.inputs.get_index_of(input).unwrap_or_else(|| self.inputs.insert_full(input.clone()).0) as u32
    }

    pub fn input(&self, number: u32) -> Input {
        self.inputs[number as usize].clone()
    }

    fn key(&mut self, position: &Position) -> Key {
        let state = self.intern(&self.without_counters(&position.state));
        let counts = (self.keyed.score.then_some(position.score), self.keyed.moves.then_some(position.moves));
        let (cells, dice) = (self.changed_cells(&position.board), position.dice.0 ^ self.first.dice.0);
        let fields: KeyFields = (cells, state, counts, position.won, position.over, dice, position.pace);
        postcard::to_allocvec(&fields).expect("numbers can always be written").into()
    }

    /// Stores each distinct state once, and returns its index.
    fn intern(&mut self, state: &State) -> usize {
        self.states.get_index_of(state).unwrap_or_else(|| self.states.insert_full(state.clone()).0)
    }

    fn changed_cells(&self, board: &Board) -> Vec<ChangedCell> {
        let (first, has_tags) = (&self.first.board, board.has_tags() || self.first.board.has_tags());
        let mut changes = Vec::new();
        for (index, (tile, old)) in board.tiles().iter().zip(first.tiles()).enumerate() {
            if tile != old || has_tags {
                let cell = board.size().cell_at(index);
                let piece = board.piece(cell);
                if piece != first.piece(cell) {
                    changes.push((index, piece.tile, piece.tag));
                }
            }
        }
        changes
    }

    fn without_counters(&self, state: &State) -> State {
        if self.keyed.counters {
            return state.clone();
        }
        let kept = state.table().iter().filter(|(name, _)| !self.counters.contains(name));
        State::new(kept.map(|(name, value)| (name.clone(), value.clone())).collect())
    }
}
