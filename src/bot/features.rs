//! The bot's own guess at a board, which takes no knowledge of the game but [`Ranks`].
//!
//! It is a sum of whole numbers over the board's lines, so they can be remembered one by one. A
//! tile's *height* is its rank cubed. The weights were tuned by playing 2048 and Fibonacci.

use super::ranks::Ranks;
use crate::engine::{Board, Piece, Shape};

/// It must outweigh the height that a merge of small tiles adds, or the bot hoards them.
const EMPTY_CELL: i64 = 1_600;
/// Two tiles that could merge, with none between them.
const PAIR: i64 = 2_400;
const HEIGHT: i64 = -35;
/// Each unit of height between neighbours, and again for each against the line's main slope.
const STEP: i64 = -15;
const STEP_AGAINST_THE_SLOPE: i64 = -47;
const POINT: i64 = 100;

/// For games in which points are not simply what tidy play brings.
pub(super) fn of_points(score: i64) -> i64 {
    score.saturating_mul(POINT)
}

/// `walls` are those on this board that `ranks` may not know of.
pub(super) fn of_board(board: &Board, shape: Shape, ranks: &Ranks, walls: &[Piece]) -> i64 {
    let is_wall = |piece| ranks.is_wall(piece) || walls.contains(&piece);
    let lines = shape.axes().flat_map(|axis| board.size().lines(axis));
    lines.map(|line| between_walls(line.cells().map(|cell| board.piece(cell)), ranks, is_wall)).sum()
}

pub(super) fn of_line(line: impl Iterator<Item = Piece>, ranks: &Ranks) -> i64 {
    between_walls(line, ranks, |piece| ranks.is_wall(piece))
}

fn between_walls(line: impl Iterator<Item = Piece>, ranks: &Ranks, is_wall: impl Fn(Piece) -> bool) -> i64 {
    let (mut worth, mut stretch) = (0, Stretch::default());
    for piece in line {
        if is_wall(piece) {
            worth += std::mem::take(&mut stretch).worth();
        } else {
            stretch.add(piece, ranks);
        }
    }
    worth + stretch.worth()
}

/// The cells between two walls.
#[derive(Default)]
struct Stretch {
    of_cells: i64,
    rise: i64,
    fall: i64,
    last_height: Option<i64>,
    last_piece: Piece,
}

impl Stretch {
    fn add(&mut self, piece: Piece, ranks: &Ranks) {
        let height = ranks.of(piece.tile).pow(3);
        let step = self.last_height.replace(height).map_or(0, |last| height - last);
        self.rise += step.max(0);
        self.fall -= step.min(0);
        if piece == Piece::NONE {
            self.of_cells += EMPTY_CELL;
        } else {
            self.of_cells +=
                HEIGHT * height + PAIR * i64::from(ranks.merge(self.last_piece.tile, piece.tile));
            self.last_piece = piece;
        }
    }

    fn worth(&self) -> i64 {
        self.of_cells + STEP * (self.rise + self.fall) + STEP_AGAINST_THE_SLOPE * self.rise.min(self.fall)
    }
}
