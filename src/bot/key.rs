//! When two positions are the same one, however they were reached.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::engine::state::TableKey;
use crate::engine::{Board, Dice, Piece, Position, State, Tile};
use crate::script::{ReadSet, Script};

/// Equal for two positions just if they differ only in counts that the rules do not read. It is the position itself
/// and no hash of it, but small, since it has only the cells that differ from the first board of a search.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key(Box<[u8]>);

/// The index of a cell, its tile and its tag.
type Change = (usize, Tile, i64);

/// Makes the keys of one search.
pub(super) struct Keys {
    first: Position,
    counters: Vec<TableKey>,
    /// The counts that are part of a position.
    reads: ReadSet,
    states: IndexSet<State, FxBuildHasher>,
}

impl Keys {
    /// For positions that follow from `first`, under rules that depend on no more than `reads`.
    pub fn new(script: &Script, first: &Position, reads: ReadSet) -> Self {
        let counters = script.variant().manifest().counters.clone();
        let reads = ReadSet { counters: reads.counters || counters.is_empty(), ..reads };
        Self { first: first.clone(), counters, reads, states: IndexSet::default() }
    }

    /// Whether they still hold for rules that depend on `reads`. If not, all keys so far are void.
    pub fn suffice_for(&self, reads: ReadSet) -> bool {
        self.reads.with(reads) == self.reads
    }

    pub fn of(&mut self, position: &Position) -> Key {
        let state = self.number_of(&self.without_counters(&position.state));
        let figures =
            (self.reads.score.then_some(position.score), self.reads.moves.then_some(position.moves));
        let rest = (state, figures, position.won, position.over, position.dice.0 ^ self.first.dice.0);
        let bytes = postcard::to_allocvec(&(self.changes(&position.board), rest));
        Key(bytes.expect("numbers can always be written").into())
    }

    /// The same number for the same state, so that each is kept only once.
    pub fn number_of(&mut self, state: &State) -> usize {
        self.states.get_index_of(state).unwrap_or_else(|| self.states.insert_full(state.clone()).0)
    }

    /// The position of `key`, given all that a key may leave out. `state` is from [`number_of`](Self::number_of).
    pub fn position(&self, Key(bytes): &Key, score: i64, moves: i64, state: usize) -> Position {
        type Rest = (usize, (Option<i64>, Option<i64>), bool, bool, u64);
        let (changes, (.., won, over, dice)): (Vec<Change>, Rest) =
            postcard::from_bytes(bytes).expect("written by `of`");
        let mut board = self.first.board.clone();
        for (index, tile, tag) in changes {
            board.put(board.size().cell_at(index), Piece { tile, tag });
        }
        let (state, dice) = (self.states[state].clone(), Dice(dice ^ self.first.dice.0));
        Position { board, score, moves, state, dice, won, over }
    }

    fn changes(&self, board: &Board) -> Vec<Change> {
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
        if self.reads.counters {
            return state.clone();
        }
        let kept = state.table().iter().filter(|(name, _)| !self.counters.contains(name));
        State::new(kept.map(|(name, value)| (name.clone(), value.clone())).collect())
    }
}
