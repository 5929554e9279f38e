//! Answers by line. Looking them up is most of a turn, and waiting for memory is most of that.
//!
//! So a *small* line, of at most five cells with codes below 16, is its own index into a table of small entries.
//! Other lines are hashed. `side` is always that of the line's [`Grid`](super::grid::Grid), and a constant.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::engine::Tile;

const LONGEST_SMALL_LINE: usize = 5;
/// The bits that a small line may have: the low half of each byte.
const SMALL_CODES: u64 = 0x0f_0f0f_0f0f;
const INDEX_BITS: usize = 4 * LONGEST_SMALL_LINE;
/// As many as can be counted beside an index.
const MOST_RESULTS: usize = (1 << (32 - INDEX_BITS)) - 1;

/// A hash table that gets this big starts again: on a big board, lines hardly ever repeat.
const MOST_HASHED_LINES: usize = 100_000;

/// `None` unless the line is small. Its third cell goes lowest, and the first two lie between that and the others.
/// The ends of a line are often empty or holes, so lines that differ in the middle are the ones to keep together.
#[inline(always)]
fn index(line: u64, side: usize) -> Option<usize> {
    let is_small = side <= LONGEST_SMALL_LINE && line & !SMALL_CODES == 0;
    is_small.then_some((line >> 16 | line << 4) as usize % (1 << INDEX_BITS))
}

/// The line of the index in the low bits of `entry`.
#[inline(always)]
fn line_at(entry: u32) -> u64 {
    let index = u64::from(entry) % (1 << INDEX_BITS);
    (index << 16 | index >> 4) & SMALL_CODES
}

/// Answers by index, where 0 stands for none; and the others by line.
struct Table<Small, Other> {
    /// As long as it has had to be.
    small: Vec<Small>,
    hashed: FxHashMap<u64, Other>,
}

impl<Small, Other> Default for Table<Small, Other> {
    fn default() -> Self {
        Self { small: Vec::new(), hashed: FxHashMap::default() }
    }
}

impl<Small: Copy + Default, Other: Copy> Table<Small, Other> {
    #[inline(always)]
    fn small(&self, line: u64, side: usize) -> Option<Small> {
        self.small.get(index(line, side)?).copied()
    }

    fn hashed(&self, line: u64) -> Option<Other> {
        self.hashed.get(&line).copied()
    }

    fn keep_small(&mut self, index: usize, answer: Small) {
        if index >= self.small.len() {
            self.small.resize((index + 1).next_power_of_two(), Small::default());
        }
        self.small[index] = answer;
    }

    fn keep_hashed(&mut self, line: u64, answer: Other) {
        if self.hashed.len() == MOST_HASHED_LINES {
            self.hashed.clear();
        }
        self.hashed.insert(line, answer);
    }
}

/// A line after a slide.
#[derive(Clone, Copy)]
pub(super) struct Slid {
    pub line: u64,
    pub points: i64,
    pub max: Tile,
}

/// For one direction.
#[derive(Default)]
pub(super) struct Slides {
    /// A small entry is the index of the line after the slide, and above it a place in `results`, from 1.
    table: Table<u32, Slid>,
    /// Points, and the largest tile.
    results: IndexSet<(i64, Tile)>,
}

impl Slides {
    #[inline(always)]
    pub fn small(&self, line: u64, side: usize) -> Option<Slid> {
        let entry = self.table.small(line, side)?;
        let &(points, max) = self.results.get_index((entry as usize >> INDEX_BITS).wrapping_sub(1))?;
        Some(Slid { line: line_at(entry), points, max })
    }

    pub fn hashed(&self, line: u64) -> Option<Slid> {
        self.table.hashed(line)
    }

    pub fn insert(&mut self, line: u64, side: usize, slid: Slid) {
        match (index(line, side), index(slid.line, side)) {
            (Some(before), Some(after)) if self.results.len() < MOST_RESULTS => {
                let (result, _) = self.results.insert_full((slid.points, slid.max));
                self.table.keep_small(before, ((result + 1) << INDEX_BITS | after) as u32);
            }
            _ => self.table.keep_hashed(line, slid),
        }
    }
}

/// For lines of one length.
#[derive(Default)]
pub(super) struct Worths(Table<i32, i64>);

impl Worths {
    #[inline(always)]
    pub fn small(&self, line: u64, side: usize) -> Option<i64> {
        self.0.small(line, side).filter(|&worth| worth != 0).map(i64::from)
    }

    pub fn hashed(&self, line: u64) -> Option<i64> {
        self.0.hashed(line)
    }

    pub fn insert(&mut self, line: u64, side: usize, worth: i64) {
        match (index(line, side), i32::try_from(worth)) {
            (Some(index), Ok(small)) if small != 0 => self.0.keep_small(index, small),
            _ => self.0.keep_hashed(line, worth),
        }
    }
}
