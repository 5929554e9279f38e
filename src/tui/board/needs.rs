//! What a board needs room for. It is measured once for a game, so that the board never jumps.

use unicode_width::UnicodeWidthStr;

use super::clues;
use crate::engine::{Cell, Direction, Shape};
use crate::session::Sprite;
use crate::session::{BoardStyle, Label, Scene};

/// Any number can be shortened to this many columns.
pub const SHORTEST_NUMBER: i32 = 4;
/// A tile is made wide enough for a label of up to this many columns, where there is room.
const LONGEST_LABEL: usize = 16;

/// All that a board's geometry depends on, apart from the window. Widths are in columns.
#[derive(Clone, Debug)]
pub struct Needs {
    pub style: BoardStyle,
    pub bounds: Bounds,
    /// The widest label that is on the board.
    pub label: i32,
    /// The widest number that is there, or that merging is likely to make. 0 if there is none.
    pub number: i32,
    /// The widest text that may turn up in a tile, or as a clue above or below one.
    pub text: i32,
    /// The widest of those clues.
    pub clue: i32,
    /// The widest text in a corner.
    pub corner: i32,
    pub has_lines: bool,
    /// The least size of a tile in which pictures stand in for all labels on lines. `None` if there are no such
    /// labels.
    pub labelled_lines: Option<usize>,
    pub has_notes: bool,
    pub gutters: Gutters,
    /// For each side, the columns or rows that its clues take.
    pub margins: [i32; 4],
}

/// The part of a board that is laid out. Across, it counts half cells, by which the rows of a hex board shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    shape: Shape,
    left: i32,
    top: i32,
    pub halves: i32,
    pub rows: i32,
}

/// The lines of a gapless board that are borders from end to end, and so get room of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gutters {
    pub columns: Lines,
    pub rows: Lines,
}

/// A set of grid lines, each known by the column or row that follows it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lines(u128);

/// The borders that run one way.
struct Survey {
    /// Those from end to end, and of them the outermost two.
    whole: Lines,
    rim: Lines,
    /// Whether one inside the board stops short.
    is_ragged: bool,
}

impl Needs {
    /// For a game that begins with `scene`.
    pub fn of(scene: &Scene) -> Self {
        let style = scene.style.clone();
        let is_number = |face: &&Sprite| matches!(face.label, Label::Number(_));
        let grown = if style.merges { SHORTEST_NUMBER } else { 0 };
        let over_columns = [Direction::Up, Direction::Down].into_iter().flat_map(|side| scene.clues(side));
        let clue = widest(over_columns.flatten());
        let labelled = scene.sprites().filter(|face| face.has_lines() && !face.label.is_blank());
        let picture_size =
            |face: &Sprite| face.art.as_ref().map_or(usize::MAX, |(_, art)| art.pictures[0].height);
        Self {
            bounds: Bounds::of(scene),
            label: widest(scene.sprites()).max(1),
            number: widest(scene.sprites().filter(is_number)).max(grown),
            clue,
            corner: scene.sprites().map(|face| face.corner.width()).max().unwrap_or(0).min(LONGEST_LABEL)
                as i32,
            labelled_lines: labelled.map(picture_size).max(),
            text: clue.max(style.widest_label.min(LONGEST_LABEL) as i32),
            has_lines: scene.sprites().any(Sprite::has_lines),
            has_notes: style.has_pencil || scene.sprites().any(|face| !face.note.is_empty()),
            gutters: Gutters::of(scene),
            margins: Direction::STRAIGHT.map(|side| clues::depth(scene, side)),
            style,
        }
    }

    /// The columns that are worth keeping for labels yet to come, if tiles are no smaller for it.
    pub fn wished(&self) -> i32 {
        if self.style.has_looks && !self.is_pictorial() { self.text.max(SHORTEST_NUMBER) } else { self.text }
    }

    /// Whether cells hold pictures or lines, which want square cells.
    pub fn is_pictorial(&self) -> bool {
        !self.style.art.is_empty() || self.has_lines
    }
}

fn widest<'a>(faces: impl Iterator<Item = &'a Sprite>) -> i32 {
    faces.map(|face| face.label.width()).max().unwrap_or(0).min(LONGEST_LABEL) as i32
}

impl Bounds {
    /// All of a square board, and of a hex board the cells that are not holes.
    fn of(scene: &Scene) -> Self {
        let shape = scene.style.shape;
        let unmoved = Self { shape, left: 0, top: 0, halves: 0, rows: 0 };
        let cells = scene.size.cells().filter(|&cell| shape == Shape::Square || !scene.is_hole(cell));
        let (across, down): (Vec<_>, Vec<_>) = cells.map(|cell| unmoved.place(cell)).unzip();
        let ends = |places: &[i32]| (*places.iter().min().unwrap_or(&0), *places.iter().max().unwrap_or(&0));
        let ((left, right), (top, bottom)) = (ends(&across), ends(&down));
        Self { shape, left, top, halves: right - left + 2, rows: bottom - top + 1 }
    }

    /// In half cells from the left, and rows from the top.
    pub fn place(self, cell: Cell) -> (i32, i32) {
        let shift = if self.shape == Shape::Hex { cell.y } else { 0 };
        ((2 * cell.x + shift) as i32 - self.left, cell.y as i32 - self.top)
    }

    /// Whether every cell of `scene` that is no hole has a place.
    pub fn holds(self, scene: &Scene) -> bool {
        let mut places = scene.size.cells().filter(|&cell| !scene.is_hole(cell)).map(|cell| self.place(cell));
        places.all(|(half, row)| (0..self.halves - 1).contains(&half) && (0..self.rows).contains(&row))
    }

    /// The width in whole cells.
    pub fn columns(self) -> i32 {
        (self.halves + 1) / 2
    }
}

impl Gutters {
    fn of(scene: &Scene) -> Self {
        if scene.style.gap || scene.style.shape == Shape::Hex {
            return Self::default();
        }
        let survey = |before: Direction, line_of: fn(Cell) -> usize, last: usize| {
            let (mut bordered, mut open) = (0_u128, 0_u128);
            for cell in scene.size.cells().filter(|&cell| !scene.is_hole(cell)) {
                for (side, line) in [(before, line_of(cell)), (before.opposite(), line_of(cell) + 1)] {
                    if scene.has_border(cell, side) {
                        bordered |= 1 << line;
                    } else {
                        open |= 1 << line;
                    }
                }
            }
            let (whole, rim) = (bordered & !open, 1 | 1 << last);
            Survey { whole: Lines(whole), rim: Lines(whole & rim), is_ragged: bordered & open & !rim != 0 }
        };
        let columns = survey(Direction::Left, |cell| cell.x, scene.size.width());
        let rows = survey(Direction::Up, |cell| cell.y, scene.size.height());
        // Among cages, a border that happens to cross the board means no more than the others.
        if columns.is_ragged || rows.is_ragged {
            return Self { columns: columns.rim, rows: rows.rim };
        }
        Self { columns: columns.whole, rows: rows.whole }
    }

    /// Whether one runs along that side of `cell`.
    pub fn lie_on(self, cell: Cell, side: Direction) -> bool {
        let (lines, line) = if side.is_vertical() { (self.rows, cell.y) } else { (self.columns, cell.x) };
        lines.0 >> (line + usize::from(side.is_forward())) & 1 == 1
    }
}

impl Lines {
    /// How many there are.
    pub fn count(self) -> i32 {
        self.0.count_ones() as i32
    }

    /// How many come before that column or row.
    pub fn before(self, line: usize) -> i32 {
        Self(self.0 & ((2 << line) - 1)).count()
    }
}
