//! An n-tuple network: the value of a board is a sum of weights, each of which is looked up by a few of its cells.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

use super::tuples::{Layout, MAX_CELLS};
use crate::engine::{EMPTY, Piece, Tile};

/// With more kinds of piece than this in random play, each would be seen too seldom to learn about.
const MAX_KINDS: usize = 40;
const MIN_CODES: usize = 21;

/// Each cell's code, row by row. Its length lets a byte index it without a bounds check.
pub(super) type CodedBoard = [u8; MAX_CELLS];

pub(super) struct NTupleNetwork {
    pub layout: Layout,
    codes: Mutex<Codes>,
    /// A feature's codes are the digits of a number in this base.
    base: u32,
    /// The tuples' tables, one after another.
    pub weights: Vec<AtomicF32>,
    /// The features are grouped by their number of cells, so that the loop over the cells is unrolled.
    features: (Features<6>, Features<4>, Features<3>, Features<2>),
}

struct Features<const CELLS: usize>(Vec<Feature<CELLS>>);

/// One placement of a tuple on the board, and where the tuple's table lies among the weights.
struct Feature<const CELLS: usize> {
    cells: [u8; CELLS],
    start: u32,
    mask: u32,
}

impl NTupleNetwork {
    /// A network whose weights are all 0.
    pub fn new(layout: Layout, codes: Codes) -> Self {
        let features =
            (Features::of(&layout), Features::of(&layout), Features::of(&layout), Features::of(&layout));
        let weights = zeros(layout.weights());
        Self { layout, base: codes.capacity.into(), codes: Mutex::new(codes), weights, features }
    }

    pub fn codes(&self) -> MutexGuard<'_, Codes> {
        self.codes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many of the features have six cells. They come first.
    pub fn large_features(&self) -> usize {
        self.features.0.0.len()
    }

    /// Fills `indexes` with the index of each feature's weight for `board`, and starts to fetch those weights.
    #[inline]
    pub fn locate(&self, board: &CodedBoard, indexes: &mut [u32]) {
        let rest = self.features.0.locate(self, board, indexes);
        let rest = self.features.1.locate(self, board, rest);
        let rest = self.features.2.locate(self, board, rest);
        self.features.3.locate(self, board, rest);
    }

    /// The points that are still to come from the board that was located at `indexes`.
    #[inline]
    pub fn value(&self, indexes: &[u32]) -> f32 {
        // In a single sum, each addition would wait for the one before.
        let (groups, rest) = indexes.as_chunks::<4>();
        let weight = |&index: &u32| self.weights[index as usize].get();
        let mut sums = [0.0; 4];
        for group in groups {
            sums.iter_mut().zip(group).for_each(|(sum, index)| *sum += weight(index));
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3]) + rest.iter().map(weight).sum::<f32>()
    }

    /// Adds its step, times `factor`, to the weight at each of `indexes`.
    #[inline]
    pub fn adjust(&self, indexes: &[u32], steps: &[f32], factor: f32) {
        for (&index, step) in indexes.iter().zip(steps) {
            let weight = &self.weights[index as usize];
            weight.set(weight.get() + factor * step);
        }
    }
}

/// A number that threads can share. Its loads and stores are as quick as ordinary ones.
#[derive(Default)]
pub(super) struct AtomicF32(AtomicU32);

impl AtomicF32 {
    #[inline(always)]
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

pub(super) fn zeros<T: Default>(length: usize) -> Vec<T> {
    (0..length).map(|_| T::default()).collect()
}

impl<const CELLS: usize> Features<CELLS> {
    fn of(layout: &Layout) -> Self {
        let (mut features, mut start) = (Vec::new(), 0);
        for tuple in &layout.tuples {
            let mask = tuple.weights as u32 - 1;
            let fitting = tuple.placements.iter().filter_map(|cells| cells.as_slice().try_into().ok());
            features.extend(fitting.map(|cells| Feature { cells, start, mask }));
            start += tuple.weights as u32;
        }
        Self(features)
    }

    /// Fills the start of `indexes`, and returns the rest.
    #[inline(always)]
    fn locate<'a>(
        &self,
        network: &NTupleNetwork,
        board: &CodedBoard,
        indexes: &'a mut [u32],
    ) -> &'a mut [u32] {
        let (own, rest) = indexes.split_at_mut(self.0.len());
        let base = network.base;
        for (index, feature) in own.iter_mut().zip(&self.0) {
            let digits = feature.cells.iter().map(|&cell| u32::from(board[usize::from(cell)]));
            let number = digits.fold(0u32, |number, digit| number.wrapping_mul(base).wrapping_add(digit));
            *index = feature.start + (number & feature.mask);
            prefetch(&network.weights, *index);
        }
        rest
    }
}

/// How finely pieces are told apart.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Detail {
    TileAndTag,
    Tile,
    /// Only the tile's sign and its number of binary digits.
    Magnitude,
}

impl Detail {
    fn kind(self, Piece { tile, tag }: Piece) -> (Tile, i64) {
        match self {
            Self::TileAndTag => (tile, tag),
            Self::Tile => (tile, 0),
            Self::Magnitude => (tile.signum() * i64::from(i64::BITS - tile.abs().leading_zeros()), 0),
        }
    }
}

/// Small numbers for the kinds of piece, given out in the order in which training meets them.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Codes {
    detail: Detail,
    /// How many codes there can be. It is odd, so that every cell of a tuple counts in a table that wraps around.
    pub capacity: u8,
    /// The kind that each code stands for. Code 0 is the empty cell.
    kinds: Vec<(Tile, i64)>,
}

impl Codes {
    /// Leaves room for twice the kinds that random play has `seen`, since good play gets further.
    pub fn new(seen: &FxHashSet<Piece>) -> Self {
        let count =
            |detail: Detail| seen.iter().map(|&piece| detail.kind(piece)).collect::<FxHashSet<_>>().len();
        let detail =
            [Detail::TileAndTag, Detail::Tile].into_iter().find(|&detail| count(detail) <= MAX_KINDS);
        let detail = detail.unwrap_or(Detail::Magnitude);
        Self { detail, capacity: (2 * count(detail) + 1).max(MIN_CODES) as u8, kinds: vec![(EMPTY, 0)] }
    }

    /// The code of a piece, or else the code of the most similar one.
    #[cold]
    pub fn nearest(&self, piece: Piece) -> u8 {
        let (tile, tag) = self.detail.kind(piece);
        let distance = |&(_, &(other, other_tag)): &(usize, &(Tile, i64))| {
            ((other == EMPTY) != (tile == EMPTY), other.abs_diff(tile), other_tag.abs_diff(tag))
        };
        self.kinds.iter().enumerate().min_by_key(distance).map_or(0, |(code, _)| code as u8)
    }

    /// Like [`nearest`](Self::nearest), but gives a new kind its own code while there is room.
    #[cold]
    pub fn assign(&mut self, piece: Piece) -> u8 {
        let kind = self.detail.kind(piece);
        if self.kinds.len() < usize::from(self.capacity) && !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
        self.nearest(piece)
    }
}

/// Turns boards into codes, through a set-associative cache of the pieces that it has met.
pub(super) struct Encoder {
    cache: [[(Piece, u8); 4]; 128],
    board: CodedBoard,
}

impl Encoder {
    pub fn new() -> Self {
        Self { cache: [[(Piece::NONE, 0); 4]; 128], board: [0; MAX_CELLS] }
    }

    /// `code` must always give the same answer for the same piece.
    #[inline(always)]
    pub fn encode(&mut self, pieces: impl Iterator<Item = Piece>, code: impl Fn(Piece) -> u8) -> &CodedBoard {
        pieces.enumerate().for_each(|(cell, piece)| {
            let set = &mut self.cache[FxBuildHasher.hash_one(piece) as usize % self.cache.len()];
            self.board[cell % MAX_CELLS] = match set.iter().find(|(known, _)| *known == piece) {
                Some(&(_, code)) => code,
                None => Self::remember(set, piece, code(piece)),
            };
        });
        &self.board
    }

    #[cold]
    fn remember(set: &mut [(Piece, u8)], piece: Piece, code: u8) -> u8 {
        set.rotate_right(1);
        set[0] = (piece, code);
        code
    }
}

/// Starts to bring an entry into the processor's cache. Learning spends much of its time waiting for memory.
#[inline(always)]
pub(super) fn prefetch<T>(table: &[T], index: u32) {
    let _entry = table.as_ptr().wrapping_add(index as usize);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this instruction, and no address makes it fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_entry.cast(), std::arch::x86_64::_MM_HINT_T0)
    };
}
