//! Cells that look alike, and may yet hide different things: face-down cards, fog, or the covered cells of a minefield.
//!
//! A level can fix such a secret without any dice. So the tests here do not ask where it came from.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::trial::Trial;
use crate::engine::{Board, Button, Cell, Direction, Input, Lattice, Piece, Position, Rules, Size};
use crate::mods::Sides;
use crate::script::{Script, instructions_used};
use crate::session::sprite::Face;

/// At most this many of the pieces that look alike are tried in each other's place.
const MAX_TWINS: usize = 8;
/// The limit on the search for covers in one position, in Lua instructions. Each input also costs one for each cell.
const MAX_EFFORT: usize = 2_000_000;

/// How the cells of one position look, and which pieces each of those looks may stand for.
pub(super) struct Covers {
    size: Size,
    /// Row by row.
    faces: Vec<Face>,
    /// Each list is sorted, so that it does not tell where its pieces lie.
    pieces: IndexMap<Face, Vec<Piece>, FxBuildHasher>,
}

impl Covers {
    /// Returns `None` if the mod fails to draw `position`.
    pub fn of(script: &Script, position: &Position) -> Option<Self> {
        let (size, cells) = (position.board.size(), Vec::from_iter(position.board.size().cells()));
        let faces = Face::of_cells(script, position, &cells).ok()?;
        let mut pieces: IndexMap<Face, Vec<Piece>, _> = IndexMap::default();
        for (cell, face) in cells.into_iter().zip(&faces) {
            pieces.entry(face.clone()).or_default().push(position.board.piece(cell));
        }
        pieces.values_mut().for_each(sort_out);
        Some(Self { size, faces, pieces })
    }

    /// Adds the pieces that had the same looks in an `earlier` position.
    pub fn remember(&mut self, earlier: &Self) {
        for (face, pieces) in &mut self.pieces {
            pieces.extend(earlier.pieces.get(face).into_iter().flatten());
            sort_out(pieces);
        }
    }

    pub fn face(&self, cell: Cell) -> &Face {
        &self.faces[self.size.index(cell)]
    }

    /// Boards that look like that of `position`, with other pieces under the covers. Each has the same piece under all
    /// covers of a kind, so it owes nothing to where the real ones lie. In one more, `target` differs from the rest.
    pub fn twins(
        &self,
        script: &Script,
        position: &Position,
        target: Option<Cell>,
    ) -> impl Iterator<Item = Board> {
        let count = self.pieces.values().map(Vec::len).max().filter(|&count| count > 1).unwrap_or(0);
        let choices = (0..count.min(MAX_TWINS)).map(|nth| (nth, nth)).chain((count > 0).then_some((0, 1)));
        choices.map(move |(elsewhere, at_target)| {
            let mut twin = position.clone();
            for cell in self.size.cells() {
                let pieces = &self.pieces[self.face(cell)];
                let nth = if Some(cell) == target { at_target } else { elsewhere };
                twin.board.put(cell, pieces[nth % pieces.len()]);
            }
            // Two pieces may look alike only where they are, so a cell that looks different now gets its own back.
            let is_changed = |&cell: &Cell| twin.board.piece(cell) != position.board.piece(cell);
            let changed: Vec<Cell> = self.size.cells().filter(is_changed).collect();
            for (&cell, face) in
                changed.iter().zip(Face::of_cells(script, &twin, &changed).unwrap_or_default())
            {
                if face != *self.face(cell) {
                    twin.board.put(cell, position.board.piece(cell));
                }
            }
            twin.board
        })
    }

    /// Whether cells that look alike turn into different things, for no reason that the board shows. Each is tried on
    /// a board that is full of its like, where its neighbours cannot make the difference.
    pub fn hide_different_things(&self, trial: &Trial, position: &Position) -> bool {
        let kinds = trial.script.input_kinds();
        let has_lattice = trial.script.variant().manifest().lattice.is_some();
        let (mut boards, mut outcomes, mut effort) = (FxHashMap::default(), FxHashMap::default(), 0);
        for cell in self.size.cells() {
            let face = self.face(cell);
            let click = kinds.clicks.then(|| Input::Click(cell.into(), Button::Left));
            let next = self.size.neighbour(cell, Direction::Right).filter(|_| kinds.drags);
            let shape = has_lattice.then(|| [cell.x, cell.y].map(Lattice::is_thin));
            for input in click.into_iter().chain(next.map(|next| Input::Drag(cell, next, Button::Left))) {
                if effort > MAX_EFFORT {
                    return false;
                }
                let piece = self.pieces[face][0];
                let board = boards.entry(piece).or_insert_with(|| filled(self.size, piece)).clone();
                let after = trial.play(&Position { board, ..position.clone() }, &input);
                effort += self.size.area() + instructions_used();
                let Some(after) = after.filter(|after| after.board.piece(cell) != piece) else { continue };
                let Some(mut outcome) = trial.faces(&after, &[cell]).and_then(|mut faces| faces.pop()) else {
                    continue;
                };
                // At the edge of the board, a piece may be moved to fit, so that another part of it lands on the cell.
                outcome.tile.join = Sides::default();
                let group = (face, shape, matches!(input, Input::Click(..)));
                if *outcomes.entry(group).or_insert_with(|| outcome.clone()) != outcome {
                    return true;
                }
            }
        }
        false
    }
}

fn sort_out(pieces: &mut Vec<Piece>) {
    pieces.sort_by_key(|piece| (piece.tile, piece.tag));
    pieces.dedup();
}

fn filled(size: Size, piece: Piece) -> Board {
    let mut board = Board::empty(size);
    size.cells().for_each(|cell| board.put(cell, piece));
    board
}
