//! The grid, and its text form.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cell, EMPTY, Line, Piece, Size, Tile};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::count;

/// Clones share their tiles until one is written to, so trying an input costs no copy.
#[derive(Clone, Debug, Eq)]
pub struct Board {
    size: Size,
    tiles: Arc<[Tile]>,
    /// Those that are not 0, by index. Most games have none, and then this is `None`.
    tags: Option<Arc<BTreeMap<usize, i64>>>,
}

impl Board {
    pub fn empty(size: Size) -> Self {
        Self { size, tiles: std::iter::repeat_n(EMPTY, size.area()).collect(), tags: None }
    }

    fn from_fn(size: Size, piece: impl Fn(Cell) -> Piece) -> Self {
        let tags: BTreeMap<usize, i64> =
            size.cells().map(|cell| piece(cell).tag).enumerate().filter(|&(_, tag)| tag != 0).collect();
        let tiles = size.cells().map(|cell| piece(cell).tile).collect();
        Self { size, tiles, tags: (!tags.is_empty()).then(|| Arc::new(tags)) }
    }

    pub fn from_rows(rows: &[Vec<Piece>]) -> Result<Self> {
        let width = rows.first().map_or(0, Vec::len);
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            let cells = count(rows[odd].len(), "cell");
            return Err(Diagnostic::new(format!("row {} has {cells}, but row 1 has {width}", odd + 1))
                .help("make every row the same length, with `.` for an empty cell"));
        }
        Ok(Self::from_fn(Size::new(width as i64, rows.len() as i64)?, |cell| rows[cell.y][cell.x]))
    }

    /// From its text form, or from rows in brackets as JSON has them. One flat list with a cell for each of
    /// `size` is cut into its rows.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self> {
        // Inside brackets, a row may run over several lines.
        let row_ends: &[char] = if text.contains([']', '}']) { &[']', '}', '/'] } else { &['/', '\n', '\r'] };
        let parse_row = |row: &str| {
            let words = row.split(|c: char| matches!(c, ',' | '[' | '{') || c.is_whitespace());
            words.filter(|word| !word.is_empty()).map(|word| word.trim_matches(['"', '\'']).parse()).collect()
        };
        let mut rows: Vec<Vec<Piece>> = text.split(row_ends).map(parse_row).collect::<Result<_>>()?;
        rows.retain(|row| !row.is_empty());
        match (&rows[..], size) {
            ([], _) => Err(Diagnostic::new("the board has no rows").help("write one like \"2 2 / . 4\"")),
            ([list], Some(size)) if list.len() == size.area() => {
                Ok(Self::from_fn(size, |cell| list[size.index(cell)]))
            }
            _ => Self::from_rows(&rows),
        }
    }

    /// From rows of tiles, and tags as [`tags`](Self::tags) gives them.
    pub fn from_numbers<'a>(rows: impl Iterator<Item = &'a [Tile]>, tags: &[i64]) -> Result<Self> {
        let mut tags = tags.iter().copied();
        let pieces =
            |row: &[Tile]| row.iter().map(|&tile| Piece::new(tile, tags.next().unwrap_or(0))).collect();
        Self::from_rows(&rows.map(pieces).collect::<Result<Vec<_>>>()?)
    }

    /// A board of another size, with the tiles that fit on it.
    pub fn resized(&self, size: Size) -> Self {
        Self::from_fn(size, |cell| if self.size.contains(cell) { self.piece(cell) } else { Piece::NONE })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell's tile, row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub fn rows(&self) -> Vec<&[Tile]> {
        self.tiles.chunks(self.size.width()).collect()
    }

    /// Every cell's tag, row by row; or none at all, if no tile has one.
    pub fn tags(&self) -> Vec<i64> {
        match self.tags {
            Some(_) => self.size.cells().map(|cell| self.piece(cell).tag).collect(),
            None => Vec::new(),
        }
    }

    pub fn tag_rows(&self) -> Vec<Vec<i64>> {
        self.tags().chunks(self.size.width()).map(<[i64]>::to_vec).collect()
    }

    pub fn has_tags(&self) -> bool {
        self.tags.is_some()
    }

    pub fn get(&self, cell: Cell) -> Tile {
        self.tiles[self.size.index(cell)]
    }

    #[inline]
    pub fn piece(&self, cell: Cell) -> Piece {
        let tag = self.tags.as_ref().and_then(|tags| tags.get(&self.size.index(cell)));
        Piece { tile: self.get(cell), tag: tag.copied().unwrap_or(0) }
    }

    #[inline]
    pub fn put(&mut self, cell: Cell, piece: Piece) {
        let index = self.size.index(cell);
        if self.tiles[index] != piece.tile {
            Arc::make_mut(&mut self.tiles)[index] = piece.tile;
        }
        if piece.tag != 0 || self.tags.is_some() {
            self.put_tag(index, piece.tag);
        }
    }

    /// Fills `pieces`, which is as long as the line.
    #[inline]
    pub fn read_line(&self, line: Line, pieces: &mut [Piece]) {
        let tiles = &*self.tiles;
        for (piece, index) in pieces.iter_mut().zip(line.indexes(self.size)) {
            *piece = Piece::plain(tiles[index]);
        }
        if let Some(tags) = &self.tags {
            for (piece, index) in pieces.iter_mut().zip(line.indexes(self.size)) {
                piece.tag = tags.get(&index).copied().unwrap_or(0);
            }
        }
    }

    /// Like [`put`](Self::put) for each cell of the line.
    #[inline]
    pub fn put_line(&mut self, line: Line, pieces: &[Piece]) {
        let tiles = Arc::make_mut(&mut self.tiles);
        let mut has_tags = self.tags.is_some();
        for (piece, index) in pieces.iter().zip(line.indexes(self.size)) {
            tiles[index] = piece.tile;
            has_tags |= piece.tag != 0;
        }
        if has_tags {
            for (piece, index) in pieces.iter().zip(line.indexes(self.size)) {
                self.put_tag(index, piece.tag);
            }
        }
    }

    fn put_tag(&mut self, index: usize, tag: i64) {
        if tag != 0 {
            Arc::make_mut(self.tags.get_or_insert_default()).insert(index, tag);
        } else if let Some(tags) = &mut self.tags
            && tags.contains_key(&index)
        {
            Arc::make_mut(tags).remove(&index);
            self.tags.take_if(|tags| tags.is_empty());
        }
    }

    /// The cells that hold `tile`, row by row.
    pub fn find(&self, tile: Tile) -> impl Iterator<Item = Cell> {
        let holds = move |(index, &held): (usize, &Tile)| (held == tile).then(|| self.size.cell_at(index));
        self.tiles.iter().enumerate().filter_map(holds)
    }

    /// The first of those.
    pub fn first(&self, tile: Tile) -> Option<Cell> {
        self.tiles.iter().position(|&held| held == tile).map(|index| self.size.cell_at(index))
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
        self.text_rows(self.size.cells().map(|cell| self.piece(cell).to_string().len()).max().unwrap_or(1))
    }

    fn text_rows(&self, width: usize) -> Vec<String> {
        let cells: Vec<String> =
            self.size.cells().map(|cell| format!("{:>width$}", self.piece(cell))).collect();
        cells.chunks(self.size.width()).map(|row| row.join(" ")).collect()
    }
}

/// Most inputs change nothing, so most boards that are compared share their tiles.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        let same_tiles = Arc::ptr_eq(&self.tiles, &other.tiles) || self.tiles == other.tiles;
        same_tiles && self.size == other.size && self.tags == other.tags
    }
}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.size, &self.tiles, &self.tags).hash(hasher);
    }
}

impl FromStr for Board {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text_rows(0).join(" / "))
    }
}

/// A board is serialized as its text form, such as `"2 2 / . 4"`.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
