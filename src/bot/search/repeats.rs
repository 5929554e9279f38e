//! Clicks that only repeat an earlier one, as in a game where it is the column that counts, or the patch of colour.

use crate::engine::{Board, Cell, Input};

/// A pattern is trusted once so many clicks have made a move of their own, and none of them has fitted it.
const ENOUGH_CLICKS: usize = 40;

/// Ways in which a cell may be like one that comes before it.
const PATTERNS: [fn(&Board, Cell) -> bool; 3] =
    [|_, cell| cell.x > 0, |_, cell| cell.y > 0, follows_its_like];

fn follows_its_like(board: &Board, Cell { x, y }: Cell) -> bool {
    let is_alike = |other| board.piece(other) == board.piece(Cell { x, y });
    (x > 0 && is_alike(Cell { x: x - 1, y })) || (y > 0 && is_alike(Cell { x, y: y - 1 }))
}

#[derive(Clone, Default)]
pub(super) struct Repeats {
    clicks: usize,
    is_refuted: [bool; PATTERNS.len()],
}

impl Repeats {
    /// `input` was the first on `board` to give its result.
    pub fn learn(&mut self, board: &Board, input: &Input) {
        let Some(cell) = clicked(board, input) else { return };
        self.clicks += 1;
        for (is_refuted, fits) in self.is_refuted.iter_mut().zip(PATTERNS) {
            *is_refuted |= fits(board, cell);
        }
    }

    /// Whether any click can be left out.
    pub fn are_known(&self) -> bool {
        self.clicks >= ENOUGH_CLICKS && self.is_refuted.contains(&false)
    }

    pub fn include(&self, board: &Board, input: &Input) -> bool {
        let trusted = || PATTERNS.iter().zip(self.is_refuted).filter(|&(_, is_refuted)| !is_refuted);
        clicked(board, input).is_some_and(|cell| trusted().any(|(fits, _)| fits(board, cell)))
    }
}

fn clicked(board: &Board, input: &Input) -> Option<Cell> {
    if let Input::Click(spot, _) = input { spot.cell(board.size()) } else { None }
}
