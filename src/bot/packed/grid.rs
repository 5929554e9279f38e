//! A board of bytes, worked on a word at a time and without branches.

use std::array::from_fn;
use std::hint::select_unpredictable;

use crate::engine::Cell;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

/// An 8x8 grid has 15 diagonals.
type Diagonals = [u64; 15];

/// A square of bytes, row by row: 4x4 in two words, or else a word for each row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Grid<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Grid<WORDS> {
    pub const SIDE: usize = if WORDS == 2 { 4 } else { WORDS };
    /// How many bytes it is from one row to the next.
    const STRIDE: usize = 8 * WORDS / Self::SIDE;
    pub const EMPTY: Self = Self([0; WORDS]);

    /// The cell must be empty.
    pub fn put(&mut self, cell: Cell, code: u8) {
        let byte = cell.y * Self::STRIDE + cell.x;
        self.0[byte / 8] |= u64::from(code) << (byte % 8 * 8);
    }

    /// Byte `x` of the result is the cell in column `x`.
    #[inline(always)]
    pub fn row(&self, y: usize) -> u64 {
        let byte = y * Self::STRIDE;
        self.0[byte / 8] >> (byte % 8 * 8) & u64::MAX >> (64 - 8 * Self::STRIDE)
    }

    /// The row must be empty.
    #[inline(always)]
    pub fn put_row(&mut self, y: usize, row: u64) {
        let byte = y * Self::STRIDE;
        self.0[byte / 8] |= row << (byte % 8 * 8);
    }

    /// The cells of each `x + y`. As in a row, byte `x` of each is the cell in column `x`.
    #[inline(always)]
    pub fn diagonals(&self) -> Diagonals {
        let mut diagonals = Diagonals::default();
        for y in 0..Self::SIDE {
            for x in 0..Self::SIDE {
                diagonals[x + y] |= self.row(y) & 0xff << (8 * x);
            }
        }
        diagonals
    }

    #[inline(always)]
    pub fn from_diagonals(diagonals: &Diagonals) -> Self {
        let mut grid = Self::EMPTY;
        for y in 0..Self::SIDE {
            for x in 0..Self::SIDE {
                grid.put_row(y, diagonals[x + y] & 0xff << (8 * x));
            }
        }
        grid
    }

    #[inline(always)]
    pub fn differs_from(&self, other: &Self) -> bool {
        (0..WORDS).fold(0, |difference, word| difference | self.0[word] ^ other.0[word]) != 0
    }

    /// Swaps blocks across the diagonal: single cells, then 2x2, then 4x4. Masking the swaps away
    /// is quicker than branching on a direction that cannot be foreseen.
    #[inline(always)]
    pub fn transposed_if(self, wanted: bool) -> Self {
        let wanted = select_unpredictable(wanted, u64::MAX, 0);
        let mut words = [0; 8];
        words[..WORDS].copy_from_slice(&self.0);
        let mut swap = |upper: usize, lower: usize, shift: u32, mask: u64| {
            let difference = (words[upper].rotate_right(shift) ^ words[lower]) & (mask & wanted);
            words[upper] ^= difference.rotate_left(shift);
            words[lower] ^= difference;
        };
        if Self::SIDE == 4 {
            swap(0, 0, 24, 0x0000_0000_ff00_ff00);
            swap(1, 1, 24, 0x0000_0000_ff00_ff00);
            swap(0, 1, 16, 0x0000_ffff_0000_ffff);
        } else {
            for y in [0, 2, 4, 6] {
                swap(y, y + 1, 8, 0x00ff_00ff_00ff_00ff);
            }
            for y in [0, 1, 4, 5] {
                swap(y, y + 2, 16, 0x0000_ffff_0000_ffff);
            }
            for y in [0, 1, 2, 3] {
                swap(y, y + 4, 32, 0x0000_0000_ffff_ffff);
            }
        }
        Self(from_fn(|word| words[word]))
    }

    /// `board` has a 1 in each cell that exists.
    #[inline(always)]
    pub fn empty_cells(&self, board: &Self) -> Cells<WORDS> {
        let is_zero = |word: u64| !(((word & !HIGH_BITS) + !HIGH_BITS) | word) >> 7;
        let members: [u64; WORDS] = from_fn(|word| is_zero(self.0[word]) & board.0[word]);
        let mut count = 0;
        let numbers = members.map(|word| {
            let numbers = (word + count).wrapping_mul(LOW_BITS);
            count = numbers >> 56;
            numbers
        });
        Cells { members, numbers }
    }

    /// Puts `code` in the nth of `cells`, counted from 0, row by row.
    #[inline(always)]
    pub fn with(self, cells: &Cells<WORDS>, n: usize, code: u8) -> Self {
        let wanted = (n as u64 + 1) * LOW_BITS;
        Self(from_fn(|word| {
            // Numbers are below 128, so taking a byte from 128 leaves the high bit set only if the byte is 0.
            let has_number = (HIGH_BITS - (cells.numbers[word] ^ wanted)) >> 7;
            self.0[word] | ((has_number & cells.members[word]) * u64::from(code))
        }))
    }
}

/// A set of a grid's cells.
pub(super) struct Cells<const WORDS: usize> {
    /// Each member is 1, and every other cell is 0.
    members: [u64; WORDS],
    /// The prefix sums of `members`: in each cell, the number of members up to and including that cell.
    numbers: [u64; WORDS],
}

impl<const WORDS: usize> Cells<WORDS> {
    #[inline(always)]
    pub fn count(&self) -> usize {
        (self.numbers[WORDS - 1] >> 56) as usize
    }
}
