//! Which cells are neighbours, and which lie in a line.
//!
//! A hex board is a square one that is drawn askew, so that one of its diagonals becomes a third axis. Both
//! shapes have the same cells, and differ only in the directions that a player has.

use serde::{Deserialize, Serialize};

use super::{Cell, Size};

/// From a cell to one that touches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
    UpRight,
    DownLeft,
    UpLeft,
    DownRight,
}

impl Direction {
    /// Each is followed by its opposite.
    pub const ALL: [Self; 8] = [
        Self::Left,
        Self::Right,
        Self::Up,
        Self::Down,
        Self::UpRight,
        Self::DownLeft,
        Self::UpLeft,
        Self::DownRight,
    ];
    /// Those of the arrow keys, which are also the sides of a cell or a board.
    pub const STRAIGHT: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// `dx` and `dy`; `y` runs down.
    pub fn delta(self) -> (i64, i64) {
        [(-1, 0), (1, 0), (0, -1), (0, 1), (1, -1), (-1, 1), (-1, -1), (1, 1)][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["left", "right", "up", "down", "up-right", "down-left", "up-left", "down-right"][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub fn is_diagonal(self) -> bool {
        self as usize >= Self::STRAIGHT.len()
    }

    /// Whether it leads to later cells, as they are counted row by row.
    pub fn is_forward(self) -> bool {
        self as usize % 2 == 1
    }

    /// The number that mods know for the line that runs this way through `cell`.
    pub fn line_through(self, cell: Cell) -> i64 {
        let (x, y) = (cell.x as i64 + 1, cell.y as i64 + 1);
        match self {
            Self::Left | Self::Right => y,
            Self::Up | Self::Down => x,
            Self::UpRight | Self::DownLeft => x + y,
            Self::UpLeft | Self::DownRight => x - y,
        }
    }
}

/// What a board's cells are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Square,
    /// Each row is half a cell right of the one above.
    Hex,
}

impl Shape {
    /// The ways to a cell's neighbours, which are the moves that a player has.
    pub fn directions(self) -> &'static [Direction] {
        match self {
            Self::Square => &Direction::STRAIGHT,
            Self::Hex => &Direction::ALL[..6],
        }
    }

    /// The way that `direction` leads on the screen, where a hex board's columns lean.
    pub fn as_drawn(self, direction: Direction) -> Direction {
        match (self, direction) {
            (Self::Hex, Direction::Up) => Direction::UpLeft,
            (Self::Hex, Direction::Down) => Direction::DownRight,
            _ => direction,
        }
    }

    /// One direction of each opposite pair.
    pub fn axes(self) -> impl Iterator<Item = Direction> {
        self.directions().iter().copied().step_by(2)
    }
}

/// The cells from one edge of the board to another, along which tiles slide.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// The cell that the direction leads to.
    lead: Cell,
    /// That of the direction.
    delta: (i64, i64),
    length: usize,
}

impl Line {
    /// Counted from the leading cell.
    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        let (dx, dy) = self.delta;
        let back = |from: usize, by: i64| (from as i64 - by * index as i64) as usize;
        Cell { x: back(self.lead.x, dx), y: back(self.lead.y, dy) }
    }

    /// The [numbers](Size::index) of its cells on a board of this size, the leading one first.
    #[inline]
    pub fn indexes(self, size: Size) -> impl Iterator<Item = usize> {
        let (first, step) = (size.index(self.lead) as i64, self.delta.1 * size.width() as i64 + self.delta.0);
        (0..self.length).map(move |nth| (first - step * nth as i64) as usize)
    }

    /// The leading one first.
    #[inline]
    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell> {
        (0..self.length).map(move |index| self.cell(index))
    }
}

impl Size {
    /// `None` at the edge of the board.
    pub fn neighbour(self, cell: Cell, direction: Direction) -> Option<Cell> {
        let (dx, dy) = direction.delta();
        self.cell(cell.x as i64 + 1 + dx, cell.y as i64 + 1 + dy)
    }

    /// All that run this way, in the order of their [numbers](Direction::line_through).
    pub fn lines(self, direction: Direction) -> impl Iterator<Item = Line> {
        let (width, height) = (self.width(), self.height());
        let count = match direction {
            Direction::Left | Direction::Right => height,
            Direction::Up | Direction::Down => width,
            _ => width + height - 1,
        };
        let delta = direction.delta();
        (0..count).map(move |nth| {
            let (earliest, length) = match direction {
                Direction::Left | Direction::Right => (Cell { x: 0, y: nth }, width),
                Direction::Up | Direction::Down => (Cell { x: nth, y: 0 }, height),
                Direction::UpRight | Direction::DownLeft => {
                    let top = Cell { x: nth.min(width - 1), y: nth.saturating_sub(width - 1) };
                    (top, (top.x + 1).min(height - top.y))
                }
                Direction::UpLeft | Direction::DownRight => {
                    let top = Cell { x: nth.saturating_sub(height - 1), y: (height - 1).saturating_sub(nth) };
                    (top, (width - top.x).min(height - top.y))
                }
            };
            if !direction.is_forward() {
                return Line { lead: earliest, delta, length };
            }
            let backwards = Line { lead: earliest, delta: (-delta.0, -delta.1), length };
            Line { lead: backwards.cell(length - 1), delta, length }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_chains_of_neighbours_that_cover_the_board_in_the_order_of_their_numbers() {
        for (width, height) in [(1, 1), (1, 3), (4, 2), (2, 5), (3, 3)] {
            let size = Size::new(width, height).unwrap();
            for direction in Direction::ALL {
                let (mut covered, mut numbers) = (Vec::new(), Vec::new());
                for line in size.lines(direction) {
                    let mut ahead = None;
                    for cell in line.cells() {
                        assert_eq!(size.neighbour(cell, direction), ahead, "{size} {direction:?}");
                        covered.push(cell);
                        ahead = Some(cell);
                    }
                    numbers.push(direction.line_through(line.cell(0)));
                }
                covered.sort_by_key(|&cell| size.index(cell));
                assert_eq!(covered, size.cells().collect::<Vec<_>>(), "{size} {direction:?}");
                assert!(numbers.is_sorted_by(|a, b| a < b), "{size} {direction:?}");
            }
        }
    }
}
