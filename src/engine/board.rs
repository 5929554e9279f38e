//! The tiles on a board, and their text form.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cell, Direction, Line, Size};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::{count, shorten};

/// A tile is a number. The mod decides what it means.
pub type Tile = i64;

/// The tile of an empty cell.
pub const EMPTY: Tile = 0;

/// The largest tile, score or move count. JSON readers keep integers exact only up to this number.
pub const MAX_NUMBER: i64 = (1 << 53) - 1;

/// A grid of tiles. Clones share their tiles until one is written to, so trying an input costs no copy.
#[derive(Clone, Debug, Eq)]
pub struct Board {
    size: Size,
    tiles: Arc<[Tile]>,
    /// The tags that are not 0, by cell index. It is `None` rather than empty, since most games have no tags.
    tags: Option<Arc<BTreeMap<usize, i64>>>,
}

impl Board {
    /// A board with no tiles.
    pub fn empty(size: Size) -> Self {
        Self { size, tiles: std::iter::repeat_n(EMPTY, size.area()).collect(), tags: None }
    }

    fn from_fn(size: Size, piece: impl Fn(Cell) -> Piece) -> Self {
        let tags: BTreeMap<usize, i64> =
            size.cells().map(|cell| piece(cell).tag).enumerate().filter(|&(_, tag)| tag != 0).collect();
        let tiles = size.cells().map(|cell| piece(cell).tile).collect();
        Self { size, tiles, tags: (!tags.is_empty()).then(|| Arc::new(tags)) }
    }

    /// Fails if the rows differ in length, or if the size is out of range.
    pub fn from_rows(rows: &[Vec<Piece>]) -> Result<Self> {
        let width = rows.first().map_or(0, Vec::len);
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            let cells = count(rows[odd].len(), "cell");
            return Err(Diagnostic::new(format!("row {} has {cells}, but row 1 has {width}", odd + 1))
                .help("make every row the same length, with `.` for an empty cell"));
        }
        Ok(Self::from_fn(Size::new(width as i64, rows.len() as i64)?, |cell| rows[cell.y][cell.x]))
    }

    /// Reads the text form, such as `2 2 / . 4`, or rows in brackets as JSON has them. A single flat list is
    /// cut into rows if it has exactly as many cells as `size`.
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

    /// Builds a board from rows of tiles, and from tags as [`tags`](Self::tags) returns them.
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

    /// The board's width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell's tile, row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The tiles, as one slice for each row.
    pub fn rows(&self) -> Vec<&[Tile]> {
        self.tiles.chunks(self.size.width()).collect()
    }

    /// Every cell's tag, row by row. The list is empty if no tile has a tag.
    pub fn tags(&self) -> Vec<i64> {
        match self.tags {
            Some(_) => self.size.cells().map(|cell| self.piece(cell).tag).collect(),
            None => Vec::new(),
        }
    }

    /// The [`tags`](Self::tags), as one list for each row.
    pub fn tag_rows(&self) -> Vec<Vec<i64>> {
        self.tags().chunks(self.size.width()).map(<[i64]>::to_vec).collect()
    }

    /// Whether any tile has a tag.
    pub fn has_tags(&self) -> bool {
        self.tags.is_some()
    }

    /// The tile on `cell`.
    pub fn get(&self, cell: Cell) -> Tile {
        self.tiles[self.size.index(cell)]
    }

    /// The tile on `cell`, with its tag.
    #[inline]
    pub fn piece(&self, cell: Cell) -> Piece {
        let tag = self.tags.as_ref().and_then(|tags| tags.get(&self.size.index(cell)));
        Piece { tile: self.get(cell), tag: tag.copied().unwrap_or(0) }
    }

    /// Replaces whatever is on `cell`.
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

    /// Appends the pieces of `line` to `pieces`.
    #[inline]
    pub fn read_line(&self, line: Line, pieces: &mut Vec<Piece>) {
        match self.tags {
            None => pieces.extend(line.indexes(self.size).map(|index| Piece::plain(self.tiles[index]))),
            Some(_) => pieces.extend(line.cells().map(|cell| self.piece(cell))),
        }
    }

    /// Replaces every piece. They are listed as the [lines](Size::lines) in `direction` have them.
    pub fn put_lines(&mut self, direction: Direction, pieces: &[Piece]) {
        let (tiles, mut tags, mut pieces) = (Arc::make_mut(&mut self.tiles), BTreeMap::new(), pieces.iter());
        for line in self.size.lines(direction) {
            for (index, piece) in line.indexes(self.size).zip(&mut pieces) {
                tiles[index] = piece.tile;
                if piece.tag != 0 {
                    tags.insert(index, piece.tag);
                }
            }
        }
        self.tags = (!tags.is_empty()).then(|| Arc::new(tags));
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

    /// The first cell that holds `tile`, row by row.
    pub fn first(&self, tile: Tile) -> Option<Cell> {
        self.tiles.iter().position(|&held| held == tile).map(|index| self.size.cell_at(index))
    }

    /// The cell that holds `tile` after `n` others that do, row by row.
    pub fn nth(&self, tile: Tile, n: usize) -> Option<Cell> {
        // Counting is quicker than branching on each tile, which cannot be foreseen.
        let mut seen = 0;
        let is_reached = |&held: &Tile| {
            seen += usize::from(held == tile);
            seen > n
        };
        self.tiles.iter().position(is_reached).map(|index| self.size.cell_at(index))
    }

    /// The number of cells that hold `tile`.
    pub fn count(&self, tile: Tile) -> usize {
        self.tiles.iter().filter(|&&held| held == tile).count()
    }

    /// The largest tile, which may be negative, or [`EMPTY`] if there is no tile.
    pub fn max(&self) -> Tile {
        self.tiles.iter().copied().filter(|&tile| tile != EMPTY).max().unwrap_or(EMPTY)
    }

    /// The text form with one string for each row, padded so that the columns line up.
    pub fn lines(&self) -> Vec<String> {
        self.text_rows(self.size.cells().map(|cell| self.piece(cell).to_string().len()).max().unwrap_or(1))
    }

    fn text_rows(&self, width: usize) -> Vec<String> {
        let cells: Vec<String> =
            self.size.cells().map(|cell| format!("{:>width$}", self.piece(cell))).collect();
        cells.chunks(self.size.width()).map(|row| row.join(" ")).collect()
    }
}

/// Compares pointers first. Most inputs change nothing, so the two boards usually share their tiles.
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

/// A tile with its tag, which is a hidden number that travels with the tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The number that the player sees.
    pub tile: Tile,
    /// It is 0 unless the rules set it, and always 0 in an empty cell.
    pub tag: i64,
}

impl Piece {
    /// The content of an empty cell.
    pub const NONE: Self = Self::plain(EMPTY);

    /// A tile without a tag.
    pub const fn plain(tile: Tile) -> Self {
        Self { tile, tag: 0 }
    }

    /// Fails if a number is out of range, or if an empty cell would have a tag.
    pub fn new(tile: Tile, tag: i64) -> Result<Self> {
        if let Some(large) = [tile, tag].into_iter().find(|number| number.unsigned_abs() > MAX_NUMBER as u64)
        {
            return Err(Diagnostic::new(format!("{large} is too large"))
                .help("tiles and tags lie within ±(2^53 - 1)"));
        }
        if tile == EMPTY && tag != 0 {
            return Err(Diagnostic::new("an empty cell cannot have a tag")
                .help("a tag belongs to a tile; put one there first"));
        }
        Ok(Self { tile, tag })
    }
}

/// Reads "4", or "4:1" with a tag. An empty cell is ".", "_", "-" or "null".
impl FromStr for Piece {
    type Err = Diagnostic;

    fn from_str(word: &str) -> Result<Self> {
        let (tile, tag) = word.split_once(':').unwrap_or((word, "0"));
        let tile = if matches!(tile, "." | "_" | "-" | "null") { "0" } else { tile };
        match [tile, tag].map(|number| number.replace('−', "-").parse()) {
            [Ok(tile), Ok(tag)] => Self::new(tile, tag),
            _ => Err(Diagnostic::new(format!("`{}` is not a tile", shorten(word, 30)))
                .help("write whole numbers, `.` for an empty cell and `/` between rows, like \"2 2 / . 4\"")),
        }
    }
}

impl Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::NONE => f.pad("."),
            Self { tile, tag: 0 } => tile.fmt(f),
            Self { tile, tag } => f.pad(&format!("{tile}:{tag}")),
        }
    }
}
