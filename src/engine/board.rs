//! The grid, and its text form.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::text::{count, shorten};

pub type Tile = i64;

pub const EMPTY: Tile = 0;

/// The largest tile, score or move count: JSON carries integers exactly up to here.
pub const MAX_NUMBER: i64 = (1 << 53) - 1;

/// A place on the board, counted from 0. Users count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub x: usize,
    pub y: usize,
}

/// Each side is 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        Err(Error::new(format!("a board cannot be {width}x{height}")).help(help))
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
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text.split_once(['x', 'X', '×']);
        match sides.map(|(width, height)| (width.trim().parse(), height.trim().parse())) {
            Some((Ok(width), Ok(height))) => Self::new(width, height),
            _ => Err(Error::new(format!("`{text}` is not a size"))
                .help(format!("write WIDTHxHEIGHT, like 5x4; each side is 1 to {}", Self::MAX_SIDE))),
        }
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Clones share their tiles until one is written to, so trying an input costs no copy.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    tiles: Arc<[Tile]>,
}

impl Board {
    pub fn empty(size: Size) -> Self {
        Self { size, tiles: vec![EMPTY; size.area()].into() }
    }

    pub fn from_rows<Row: AsRef<[Tile]>>(rows: &[Row]) -> Result<Self> {
        let rows: Vec<&[Tile]> = rows.iter().map(Row::as_ref).collect();
        let width = rows.first().map_or(0, |row| row.len());
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            let cells = count(rows[odd].len(), "cell");
            return Err(Error::new(format!("row {} has {cells}, but row 1 has {width}", odd + 1))
                .help("make every row the same length, with `.` for an empty cell"));
        }
        let size = Size::new(width as i64, rows.len() as i64)?;
        let tiles = rows.concat();
        match tiles.iter().find(|tile| tile.unsigned_abs() > MAX_NUMBER as u64) {
            Some(tile) => {
                Err(Error::new(format!("the tile {tile} is too large")).help("tiles lie within ±(2^53 - 1)"))
            }
            None => Ok(Self { size, tiles: tiles.into() }),
        }
    }

    /// A board of another size, with the tiles that fit on it.
    pub fn resized(&self, size: Size) -> Self {
        let kept = |cell: Cell| if self.size.contains(cell) { self.get(cell) } else { EMPTY };
        Self { size, tiles: size.cells().map(kept).collect() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell's tile, row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub fn rows(&self) -> Vec<&[Tile]> {
        self.tiles.chunks(self.size.width).collect()
    }

    pub fn get(&self, cell: Cell) -> Tile {
        self.tiles[self.size.index(cell)]
    }

    pub fn set(&mut self, cell: Cell, tile: Tile) {
        Arc::make_mut(&mut self.tiles)[self.size.index(cell)] = tile;
    }

    /// The cells that hold `tile`, row by row.
    pub fn find(&self, tile: Tile) -> impl Iterator<Item = Cell> {
        let holds = move |(index, &held): (usize, &Tile)| (held == tile).then(|| self.size.cell_at(index));
        self.tiles.iter().enumerate().filter_map(holds)
    }

    pub fn count(&self, tile: Tile) -> usize {
        self.tiles.iter().filter(|&&held| held == tile).count()
    }

    /// The largest tile, empty cells aside.
    pub fn max(&self) -> Tile {
        self.tiles.iter().copied().filter(|&tile| tile != EMPTY).max().unwrap_or(EMPTY)
    }

    /// The text form, a row a line, in even columns.
    pub fn lines(&self) -> Vec<String> {
        let width = self.tiles.iter().map(|&tile| tile_text(tile).len()).max().unwrap_or(1);
        self.rows().iter().map(|row| row_text(row, width)).collect()
    }
}

fn tile_text(tile: Tile) -> String {
    if tile == EMPTY { ".".to_owned() } else { tile.to_string() }
}

fn row_text(row: &[Tile], width: usize) -> String {
    let cells: Vec<String> = row.iter().map(|&tile| format!("{:>width$}", tile_text(tile))).collect();
    cells.join(" ")
}

fn parse_row(row: &str) -> Result<Vec<Tile>> {
    let parse = |word: &str| match word {
        "." => Ok(EMPTY),
        _ => word.replace('−', "-").parse().map_err(|_| {
            Error::new(format!("`{}` is not a tile", shorten(word, 30)))
                .help("write whole numbers, `.` for an empty cell and `/` between rows, like \"2 2 / . 4\"")
        }),
    };
    row.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()).map(parse).collect()
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rows: Vec<Vec<Tile>> = text.split(['/', '\n', '\r']).map(parse_row).collect::<Result<_>>()?;
        rows.retain(|row| !row.is_empty());
        if rows.is_empty() {
            return Err(Error::new("the board has no rows").help("write one like \"2 2 / . 4\""));
        }
        Self::from_rows(&rows)
    }
}

impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rows: Vec<String> = self.rows().iter().map(|row| row_text(row, 0)).collect();
        f.write_str(&rows.join(" / "))
    }
}
