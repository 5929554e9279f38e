//! Answers by line. Looking them up is most of a turn, and waiting for memory is most of that.
//!
//! So a *short* line, of at most four cells, is its own index into a table of small entries. Only
//! the pages that hold real lines are ever touched. Longer lines are hashed.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::engine::Tile;

pub(super) const SHORT: usize = 4;
/// How many codes the cells of a short line can have.
pub(super) const SHORT_CODES: usize = 32;
const SHORT_LINES: usize = SHORT_CODES.pow(SHORT as u32);

/// A hash table that gets this big starts again: on a big board, lines hardly ever repeat.
const MOST_LONG_LINES: usize = 100_000;

/// Closes the gaps between the four codes.
#[inline(always)]
fn index(line: u64) -> usize {
    let pairs = (line & 0x001f_001f) | (line >> 3 & 0x03e0_03e0);
    ((pairs & 0x3ff) | (pairs >> 16 << 10)) as usize
}

fn keep<T>(table: &mut FxHashMap<u64, T>, line: u64, answer: T) {
    if table.len() == MOST_LONG_LINES {
        table.clear();
    }
    table.insert(line, answer);
}

/// A line after a slide.
#[derive(Clone, Copy)]
pub(super) struct Slid {
    pub line: u64,
    pub points: i64,
    pub max: Tile,
}

pub(super) struct Slides {
    /// The line after the slide, and the place in `results` counted from 1; or 0 if it is not known.
    short: Vec<(u32, u32)>,
    /// Points, and the largest tile.
    results: IndexSet<(i64, Tile)>,
    long: FxHashMap<u64, Slid>,
}

impl Slides {
    pub fn new(short: bool) -> Self {
        Self {
            short: vec![(0, 0); if short { SHORT_LINES } else { 0 }],
            results: IndexSet::new(),
            long: FxHashMap::default(),
        }
    }

    #[inline(always)]
    pub fn get(&self, line: u64, short: bool) -> Option<Slid> {
        if !short {
            return self.long.get(&line).copied();
        }
        let (line, result) = self.short[index(line)];
        let &(points, max) = self.results.get_index((result as usize).wrapping_sub(1))?;
        Some(Slid { line: line.into(), points, max })
    }

    pub fn insert(&mut self, line: u64, slid: Slid) {
        if self.short.is_empty() {
            return keep(&mut self.long, line, slid);
        }
        let (result, _) = self.results.insert_full((slid.points, slid.max));
        self.short[index(line)] = (slid.line as u32, result as u32 + 1);
    }
}

pub(super) struct Worths {
    /// 0 where it is not known. A worth that really is 0, or does not fit, is worked out each time.
    short: Vec<i32>,
    long: FxHashMap<u64, i64>,
}

impl Worths {
    pub fn new(short: bool) -> Self {
        Self { short: vec![0; if short { SHORT_LINES } else { 0 }], long: FxHashMap::default() }
    }

    #[inline(always)]
    pub fn get(&self, line: u64, short: bool) -> Option<i64> {
        if short {
            Some(self.short[index(line)].into()).filter(|&worth| worth != 0)
        } else {
            self.long.get(&line).copied()
        }
    }

    pub fn insert(&mut self, line: u64, worth: i64) {
        if self.short.is_empty() {
            return keep(&mut self.long, line, worth);
        }
        self.short[index(line)] = worth.try_into().unwrap_or(0);
    }
}
