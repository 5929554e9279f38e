//! The geometry of a board: its size, its cells, and which of them are neighbours or lie in a line.
//!
//! A hex board is a square board that is drawn slanted, so that one of its diagonals becomes a third axis.
//! Both shapes have the same cells, and differ only in the directions that a player can move in.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};

/// The width and height of a board. Each is 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Size {
    width: usize,
    height: usize,
}

impl Size {
    /// The largest width or height.
    pub const MAX_SIDE: i64 = 64;

    /// Fails if a side is out of range.
    pub fn new(width: i64, height: i64) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Ok(Self { width: width as usize, height: height as usize });
        }
        let help = format!("each side is 1 to {}", Self::MAX_SIDE);
        Err(Diagnostic::new(format!("a board cannot be {width}x{height}")).help(help))
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The cell in column `x` and row `y`, both counted from 1, if it is on the board.
    pub fn cell(self, x: i64, y: i64) -> Option<Cell> {
        let inside = (1..=self.width as i64).contains(&x) && (1..=self.height as i64).contains(&y);
        inside.then(|| Cell { x: x as usize - 1, y: y as usize - 1 })
    }

    /// Whether `cell` is on the board.
    pub fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// The index of `cell`, counted row by row.
    pub fn index(self, cell: Cell) -> usize {
        cell.y * self.width + cell.x
    }

    /// The inverse of [`index`](Self::index).
    pub fn cell_at(self, index: usize) -> Cell {
        Cell { x: index % self.width, y: index / self.width }
    }

    /// All cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell { x, y }))
    }

    /// The places just beyond both ends of each row and column. That leaves out the four corners.
    pub fn margin(self) -> impl Iterator<Item = Spot> {
        let beside = (1..=self.height).flat_map(move |y| [0, self.width + 1].map(|x| Spot { x, y }));
        beside.chain((1..=self.width).flat_map(move |x| [0, self.height + 1].map(|y| Spot { x, y })))
    }

    /// The cell next to `cell` in `direction`, or `None` at the edge of the board.
    pub fn neighbour(self, cell: Cell, direction: Direction) -> Option<Cell> {
        let (dx, dy) = direction.delta();
        self.cell(cell.x as i64 + 1 + dx, cell.y as i64 + 1 + dy)
    }

    /// All lines that run in `direction`, in the order of their [numbers](Direction::line_through).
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

impl FromStr for Size {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text.split_once(['x', 'X', '×']);
        match sides.map(|(width, height)| (width.trim().parse(), height.trim().parse())) {
            Some((Ok(width), Ok(height))) => Self::new(width, height),
            _ => Err(Diagnostic::new(format!("`{text}` is not a size"))
                .help(format!("write WIDTHxHEIGHT, like 5x4; each side is 1 to {}", Self::MAX_SIDE))),
        }
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A place on the board, counted from 0. Users and mods count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}

/// A place that can be clicked, counted as users count. Cells start at 1, so the margin is at 0 and just past
/// the last row or column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Spot {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}

impl Spot {
    /// The cell at this place, or `None` if it is off the board.
    pub fn cell(self, size: Size) -> Option<Cell> {
        size.cell(self.x as i64, self.y as i64)
    }
}

impl From<Cell> for Spot {
    fn from(cell: Cell) -> Self {
        Self { x: cell.x + 1, y: cell.y + 1 }
    }
}

impl Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.x, self.y)
    }
}

/// The way from a cell to one that touches it.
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
    /// All directions. Each is paired with its opposite.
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
    /// The directions of the arrow keys, which also name the sides of a cell or a board.
    pub const STRAIGHT: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// One step, as `(dx, dy)`. `y` grows downwards.
    pub fn delta(self) -> (i64, i64) {
        [(-1, 0), (1, 0), (0, -1), (0, 1), (1, -1), (-1, 1), (-1, -1), (1, 1)][self as usize]
    }

    /// The name that commands use, such as "up-right".
    pub fn name(self) -> &'static str {
        ["left", "right", "up", "down", "up-right", "down-left", "up-left", "down-right"][self as usize]
    }

    /// The direction that leads back.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Whether it is up or down.
    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// Whether it changes both the row and the column.
    pub fn is_diagonal(self) -> bool {
        self as usize >= Self::STRAIGHT.len()
    }

    /// Whether it leads to a cell with a higher [index](Size::index).
    pub fn is_forward(self) -> bool {
        self as usize % 2 == 1
    }

    /// The number by which mods know the line that runs through `cell` in this direction.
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

/// The shape of a board's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// A cell has four neighbours.
    #[default]
    Square,
    /// A cell has six neighbours. Each row is drawn half a cell to the right of the one above.
    Hex,
}

impl Shape {
    /// The directions of a cell's neighbours, which are also the moves that a player has.
    pub fn directions(self) -> &'static [Direction] {
        match self {
            Self::Square => &Direction::STRAIGHT,
            Self::Hex => &Direction::ALL[..6],
        }
    }

    /// Where `direction` points on the screen. It differs on a hex board, whose columns are slanted.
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

/// A row, column or diagonal, along which tiles slide in one direction.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// The cell at the edge that the tiles slide towards.
    lead: Cell,
    /// One step in the direction of the slide.
    delta: (i64, i64),
    length: usize,
}

impl Line {
    /// The cell that is `index` steps behind the leading cell.
    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        let (dx, dy) = self.delta;
        let back = |from: usize, by: i64| (from as i64 - by * index as i64) as usize;
        Cell { x: back(self.lead.x, dx), y: back(self.lead.y, dy) }
    }

    /// The [indexes](Size::index) of the line's cells, starting with the leading cell.
    #[inline]
    pub fn indexes(self, size: Size) -> impl Iterator<Item = usize> {
        let (first, step) = (size.index(self.lead) as i64, self.delta.1 * size.width() as i64 + self.delta.0);
        (0..self.length).map(move |nth| (first - step * nth as i64) as usize)
    }

    /// The line's cells, starting with the leading cell.
    #[inline]
    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell> {
        (0..self.length).map(move |index| self.cell(index))
    }
}

/// A board whose odd columns and rows are thin, as in dots and boxes. The variant says which cells can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lattice {
    /// The cells that are thin in one direction.
    Edges,
    /// The cells that are thin in neither direction.
    Faces,
    /// Those, and the corners too.
    All,
}

impl Lattice {
    /// Whether the column or row with this index, counted from 0, is thin.
    pub fn is_thin(index: usize) -> bool {
        index.is_multiple_of(2)
    }

    /// Whether a click can snap to `cell`, and the cursor can visit it.
    pub fn is_target(self, cell: Cell) -> bool {
        match self {
            Self::Edges => Self::is_thin(cell.x) != Self::is_thin(cell.y),
            Self::Faces => !Self::is_thin(cell.x) && !Self::is_thin(cell.y),
            Self::All => true,
        }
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
