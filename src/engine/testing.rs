//! Rules for the engine's own tests, which have no Lua.

use super::{Dice, Merge, Piece, Position, Sliding};
use crate::diagnostic::Result;

pub fn position(board: &str) -> Position {
    Position::new(board.parse().unwrap(), Dice::default())
}

/// Equal tiles add up, opposite ones vanish, and -1 is a wall.
pub struct Adding;

impl Sliding for Adding {
    fn is_wall(&self, piece: Piece, _: &Position) -> Result<bool> {
        Ok(piece.tile == -1)
    }

    fn merge(&self, sliding: Piece, ahead: Piece, _: &Position) -> Result<Option<Merge>> {
        let sum = sliding.tile + ahead.tile;
        Ok((sliding.tile.abs() == ahead.tile.abs())
            .then_some(Merge { piece: Piece::plain(sum), points: sum }))
    }

    fn merges_runs(&self) -> bool {
        false
    }

    fn merge_run(&self, _: &[Piece], _: &Position) -> Result<Option<(usize, Merge)>> {
        Ok(None)
    }
}
