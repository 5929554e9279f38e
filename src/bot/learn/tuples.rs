//! Which groups of cells a net looks at.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::survey::Survey;
use super::symmetry::{Point, orientations};
use crate::engine::Size;
use crate::text::count;

/// So a cell's index is a byte.
pub(super) const MOST_CELLS: usize = 256;
/// Training takes 12 bytes for each.
pub(super) const MOST_WEIGHTS: usize = 22 << 20;
/// A table for six cells cannot hold every combination. Few of them ever occur, so it wraps round.
const LARGEST_TABLE: usize = 1 << 22;

/// These learn quickly, and speak for boards that the large ones have not seen yet.
const SMALL_PATTERNS: [&[Point]; 4] = [
    &[(0, 0), (1, 0)],
    &[(0, 0), (1, 0), (2, 0)],
    &[(0, 0), (1, 0), (2, 0), (3, 0)],
    &[(0, 0), (1, 0), (0, 1), (1, 1)],
];
/// The more useful one first.
const LARGE_PATTERNS: [&[Point]; 2] =
    [&[(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)], &[(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (1, 1)]];
/// More would leave each too small a table.
const MOST_LARGE_TUPLES: usize = 12;
const MOST_LARGE_VIEWS: usize = 60;

/// A table, with a weight for each way in which some cells can be filled. It is stored, so its fields keep their
/// order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tuple {
    /// A power of two.
    pub weights: usize,
    /// The cells that it is looked up by, once for each symmetry.
    pub views: Vec<Vec<u8>>,
}

/// The tuples of a net. It is stored, so its fields keep their order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Layout {
    width: usize,
    height: usize,
    pub tuples: Vec<Tuple>,
}

impl Layout {
    /// Lays each pattern on the board in every way that it fits.
    pub fn suiting(survey: &Survey) -> Self {
        let mut tuples = Vec::new();
        for pattern in LARGE_PATTERNS {
            let more = placed(pattern, survey);
            let all = tuples.len() + more.len();
            if all <= MOST_LARGE_TUPLES && all * survey.symmetries.len() <= MOST_LARGE_VIEWS {
                tuples.extend(more);
            }
        }
        tuples.extend(SMALL_PATTERNS.into_iter().flat_map(|pattern| placed(pattern, survey)));
        let mut layout = Self { width: survey.size.width(), height: survey.size.height(), tuples };
        let mut largest = LARGEST_TABLE;
        while layout.weights() > MOST_WEIGHTS {
            largest /= 2;
            layout.tuples.iter_mut().for_each(|tuple| tuple.weights = tuple.weights.min(largest));
        }
        layout
    }

    /// Whether it is for boards of this size.
    pub fn fits(&self, size: Size) -> bool {
        (self.width, self.height) == (size.width(), size.height())
    }

    pub fn cells(&self) -> usize {
        self.width * self.height
    }

    pub fn weights(&self) -> usize {
        self.tuples.iter().map(|tuple| tuple.weights).sum()
    }

    /// How many weights add up to the worth of a board.
    pub fn views(&self) -> usize {
        self.tuples.iter().map(|tuple| tuple.views.len()).sum()
    }

    /// Whether a net can be made of it, for one that was read from a file.
    pub fn is_sound(&self) -> bool {
        let is_sound = |tuple: &Tuple| {
            tuple.weights.is_power_of_two()
                && tuple.weights <= LARGEST_TABLE
                && tuple.views.iter().all(|cells| matches!(cells.len(), 2 | 3 | 4 | 6))
        };
        self.width.saturating_mul(self.height) <= MOST_CELLS
            && self.views() > 0
            && self.tuples.iter().all(is_sound)
            && self.weights() <= MOST_WEIGHTS
    }

    /// Like "16 tuples of up to 6 cells, with 8 symmetries".
    pub fn describe(&self) -> String {
        let longest = self.tuples.iter().flat_map(|tuple| &tuple.views).map(Vec::len).max().unwrap_or(0);
        let symmetries = match self.views() / self.tuples.len() {
            1 => "no symmetry".to_owned(),
            several => format!("{several} symmetries"),
        };
        format!("{} of up to {longest} cells, with {symmetries}", count(self.tuples.len(), "tuple"))
    }
}

/// A tuple for each place where `pattern` fits, but for those that are a view of another.
fn placed(pattern: &[Point], survey: &Survey) -> Vec<Tuple> {
    let combinations = usize::from(survey.codes.room).saturating_pow(pattern.len() as u32);
    let weights = combinations.min(LARGEST_TABLE).next_power_of_two();
    let sorted = |cells: &[u8]| {
        let mut cells = cells.to_vec();
        cells.sort_unstable();
        cells
    };
    let (mut tuples, mut seen) = (Vec::new(), FxHashSet::default());
    for orientation in orientations(survey.shape) {
        for origin in survey.size.cells() {
            let cell = |&point: &Point| {
                let (dx, dy) = orientation.turn(point);
                let cell = survey.size.cell(origin.x as i64 + 1 + dx, origin.y as i64 + 1 + dy)?;
                Some(survey.size.index(cell) as u8).filter(|index| survey.open_cells.contains(index))
            };
            let Some(cells) = pattern.iter().map(cell).collect::<Option<Vec<u8>>>() else { continue };
            if !seen.contains(&sorted(&cells)) {
                let views: Vec<Vec<u8>> = survey.symmetries.iter().map(|it| it.of_cells(&cells)).collect();
                seen.extend(views.iter().map(|view| sorted(view)));
                tuples.push(Tuple { weights, views });
            }
        }
    }
    tuples
}
