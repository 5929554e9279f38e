//! Which groups of cells a net looks at, and the symmetries of the board that let them share weights.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::engine::{Board, Shape, Size};
use crate::text::count;

/// With this limit, a cell's index fits in a byte.
pub(super) const MAX_CELLS: usize = 256;
/// Training takes 12 bytes for each weight.
const MAX_WEIGHTS: usize = 34 << 20;
/// A table for six cells cannot hold every combination. Few of them ever occur, so its index wraps around.
const MAX_TABLE: usize = 1 << 23;

/// `x` and `y`.
type Point = (i64, i64);

/// The more useful patterns come first. The small ones learn quickly, and cover the boards that the large ones have not
/// seen yet.
const PATTERNS: [&[Point]; 6] = [
    &[(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)],
    &[(0, 0), (1, 0), (2, 0)],
    &[(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (1, 1)],
    &[(0, 0), (1, 0), (0, 1), (1, 1)],
    &[(0, 0), (1, 0), (2, 0), (3, 0)],
    &[(0, 0), (1, 0)],
];
/// The first patterns cover the board, so they are laid in full even if that takes too many features.
const ESSENTIAL_PATTERNS: usize = 2;
const LARGE: usize = 6;
/// More large tuples would leave each too small a table.
const MAX_LARGE_TUPLES: usize = 12;
const MAX_LARGE_FEATURES: usize = 60;

/// The board that a net is made for.
pub(super) struct Geometry {
    pub size: Size,
    pub shape: Shape,
    /// The indexes of the cells in play. A cell that always holds the same piece, such as a hole, is left out.
    pub open_cells: Vec<u8>,
}

/// A rotation or reflection of the board: the index that each cell goes to.
#[derive(Clone, PartialEq)]
pub(super) struct Symmetry(Vec<u8>);

/// A table, with a weight for each way in which some cells can be filled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tuple {
    /// The length of the table, which is a power of two.
    pub weights: usize,
    /// The cells, once for each symmetry.
    pub placements: Vec<Vec<u8>>,
}

/// The tuples of a net.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Layout {
    pub width: usize,
    pub height: usize,
    pub tuples: Vec<Tuple>,
}

impl Geometry {
    /// The symmetries that map the open cells onto each other. The first is the identity.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let cells = self.open_cells.iter().map(|&index| self.size.cell_at(index.into()));
        let points: Vec<Point> = cells.map(|cell| (cell.x as i64, cell.y as i64)).collect();
        let fit = |orientation: Orientation| {
            let turned: Vec<Point> = points.iter().map(|&point| orientation.apply(point)).collect();
            let (from, to) = (turned.iter().min()?, points.iter().min()?);
            let mut images: Vec<u8> = (0..self.size.area()).map(|index| index as u8).collect();
            for (&index, (x, y)) in self.open_cells.iter().zip(&turned) {
                let shifted = (x - from.0 + to.0, y - from.1 + to.1);
                images[usize::from(index)] = self.open_cells[points.iter().position(|&it| it == shifted)?];
            }
            Some(Symmetry(images))
        };
        let mut all = Vec::new();
        for symmetry in orientations(self.shape).into_iter().filter_map(fit) {
            if !all.contains(&symmetry) {
                all.push(symmetry);
            }
        }
        all
    }

    /// Makes a tuple wherever `pattern` fits, unless that place is symmetric to an earlier one.
    fn tuples(&self, pattern: &[Point], symmetries: &[Symmetry], codes: u8) -> Vec<Tuple> {
        let weights =
            usize::from(codes).saturating_pow(pattern.len() as u32).min(MAX_TABLE).next_power_of_two();
        let sorted = |cells: &Vec<u8>| {
            let mut cells = cells.clone();
            cells.sort_unstable();
            cells
        };
        let (mut tuples, mut seen) = (Vec::new(), FxHashSet::default());
        for orientation in orientations(self.shape) {
            for origin in self.size.cells() {
                let cell = |&point: &Point| {
                    let (dx, dy) = orientation.apply(point);
                    let cell = self.size.cell(origin.x as i64 + 1 + dx, origin.y as i64 + 1 + dy)?;
                    Some(self.size.index(cell) as u8).filter(|index| self.open_cells.contains(index))
                };
                let Some(cells) = pattern.iter().map(cell).collect::<Option<Vec<u8>>>() else { continue };
                if !seen.contains(&sorted(&cells)) {
                    let image =
                        |Symmetry(to): &Symmetry| cells.iter().map(|&it| to[usize::from(it)]).collect();
                    let placements: Vec<Vec<u8>> = symmetries.iter().map(image).collect();
                    seen.extend(placements.iter().map(sorted));
                    tuples.push(Tuple { weights, placements });
                }
            }
        }
        tuples
    }
}

impl Symmetry {
    pub fn apply(&self, board: &Board) -> Board {
        let (size, mut image) = (board.size(), board.clone());
        for (cell, &index) in size.cells().zip(&self.0) {
            image.put(size.cell_at(index.into()), board.piece(cell));
        }
        image
    }
}

/// A rotation or reflection of the plane, given by the images of a step right and a step down.
#[derive(Clone, Copy)]
struct Orientation(Point, Point);

impl Orientation {
    fn apply(self, (x, y): Point) -> Point {
        let Self(right, down) = self;
        (x * right.0 + y * down.0, x * right.1 + y * down.1)
    }
}

/// The orientations that keep neighbours together: 8 for squares and 12 for hexagons. The first is the identity.
fn orientations(shape: Shape) -> Vec<Orientation> {
    let steps: FxHashSet<Point> = shape.directions().iter().map(|direction| direction.delta()).collect();
    let mut ordered = Vec::from_iter(steps.iter().copied());
    ordered.sort_by_key(|&step| (step != (1, 0), step != (0, 1), step));
    let all = ordered.iter().flat_map(|&right| ordered.iter().map(move |&down| Orientation(right, down)));
    all.filter(|it| steps.iter().map(|&step| it.apply(step)).collect::<FxHashSet<_>>() == steps).collect()
}

impl Layout {
    /// Lays each pattern on the board in every way that it fits. `codes` is the number of codes that a cell can have.
    pub fn new(board: &Geometry, symmetries: &[Symmetry], codes: u8, max_features: usize) -> Self {
        let (mut tuples, mut large) = (Vec::new(), 0);
        for (rank, pattern) in PATTERNS.into_iter().enumerate() {
            let mut more = board.tuples(pattern, symmetries, codes);
            if rank >= ESSENTIAL_PATTERNS {
                more.truncate((max_features / symmetries.len()).saturating_sub(tuples.len()));
            }
            if pattern.len() == LARGE {
                large += more.len();
                if large > MAX_LARGE_TUPLES || large * symmetries.len() > MAX_LARGE_FEATURES {
                    continue;
                }
            }
            tuples.extend(more);
        }
        let mut layout = Self { width: board.size.width(), height: board.size.height(), tuples };
        let mut largest = MAX_TABLE;
        while layout.weights() > MAX_WEIGHTS {
            largest /= 2;
            layout.tuples.iter_mut().for_each(|tuple| tuple.weights = tuple.weights.min(largest));
        }
        layout
    }

    pub fn weights(&self) -> usize {
        self.tuples.iter().fold(0, |sum, tuple| sum.saturating_add(tuple.weights))
    }

    /// How many weights add up to the value of a board.
    pub fn features(&self) -> usize {
        self.tuples.iter().map(|tuple| tuple.placements.len()).sum()
    }

    /// Whether a layout that was read from a file is safe to use.
    pub fn is_valid(&self) -> bool {
        let is_valid = |tuple: &Tuple| {
            tuple.weights.is_power_of_two()
                && tuple.placements.iter().all(|it| matches!(it.len(), 2 | 3 | 4 | 6))
        };
        self.features() > 0 && self.weights() <= MAX_WEIGHTS && self.tuples.iter().all(is_valid)
    }

    /// For example, "16 tuples of up to 6 cells, with 8 symmetries".
    pub fn describe(&self) -> String {
        let longest = self.tuples.iter().flat_map(|tuple| &tuple.placements).map(Vec::len).max().unwrap_or(0);
        let symmetries = match self.features() / self.tuples.len() {
            1 => "no symmetry".to_owned(),
            several => format!("{several} symmetries"),
        };
        format!("{} of up to {longest} cells, with {symmetries}", count(self.tuples.len(), "tuple"))
    }
}
