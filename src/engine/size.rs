//! The size of a board, and places on it.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};

/// A place on the board, counted from 0. Users count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub x: usize,
    pub y: usize,
}

/// A cell or a place in the margin, as users count: cells are from 1, and the margin is just beyond them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Spot {
    pub x: usize,
    pub y: usize,
}

impl Spot {
    /// `None` in the margin, or further out.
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

/// Each side is 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Size {
    width: usize,
    height: usize,
}

impl Size {
    pub const MAX_SIDE: i64 = 64;

    pub fn new(width: i64, height: i64) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Ok(Self { width: width as usize, height: height as usize });
        }
        let help = format!("each side is 1 to {}", Self::MAX_SIDE);
        Err(Diagnostic::new(format!("a board cannot be {width}x{height}")).help(help))
    }

    pub fn width(self) -> usize {
        self.width
    }

    pub fn height(self) -> usize {
        self.height
    }

    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The cell that users call `x`, `y`, if it is on the board.
    pub fn cell(self, x: i64, y: i64) -> Option<Cell> {
        let inside = (1..=self.width as i64).contains(&x) && (1..=self.height as i64).contains(&y);
        inside.then(|| Cell { x: x as usize - 1, y: y as usize - 1 })
    }

    pub fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// A cell's number, row by row.
    pub fn index(self, cell: Cell) -> usize {
        cell.y * self.width + cell.x
    }

    pub fn cell_at(self, index: usize) -> Cell {
        Cell { x: index % self.width, y: index / self.width }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell { x, y }))
    }

    /// The places at both ends of each row and column. The corners belong to neither.
    pub fn margin(self) -> impl Iterator<Item = Spot> {
        let beside = (1..=self.height).flat_map(move |y| [0, self.width + 1].map(|x| Spot { x, y }));
        beside.chain((1..=self.width).flat_map(move |x| [0, self.height + 1].map(|y| Spot { x, y })))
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
