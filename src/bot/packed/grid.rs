//! A board of one-byte codes, worked on a word at a time and without branches.
//!
//! The low halves of the codes lie in one plane, and the high halves in another. Most games never get beyond code 15.
//! Their high plane is empty, and a line of the low plane is short enough to be an index into a table.

use std::array::from_fn;
use std::hint::select_unpredictable;

/// 1 in each of a word's 16 cells.
const ONES: u64 = 0x1111_1111_1111_1111;
/// The bits of the first cell of a [`Line`].
const FIRST_CELL: u64 = 0xf_0000_000f;

/// Up to eight cells. The low plane is in the lower half of the word, and the high plane in the upper.
pub(super) type Line = u64;

/// An 8x8 grid has 15 diagonals.
type Diagonals = [Line; 15];

/// The line that has only this code, in column `x`.
#[inline(always)]
pub(super) fn line_with(x: usize, code: u8) -> Line {
    (u64::from(code & 15) | u64::from(code >> 4) << 32) << (4 * x)
}

#[inline(always)]
pub(super) fn code_at(line: Line, x: usize) -> u8 {
    let cell = line >> (4 * x) & FIRST_CELL;
    (cell | cell >> 28) as u8
}

/// A square of codes. Each plane goes row by row: 4x4 in one word, or else two rows in each word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Grid<const WORDS: usize> {
    low: [u64; WORDS],
    high: [u64; WORDS],
}

impl<const WORDS: usize> Grid<WORDS> {
    pub const SIDE: usize = match WORDS {
        1 => 4,
        3 => 5,
        _ => 8,
    };
    /// How many bits it is from one row to the next.
    const STRIDE: usize = if WORDS == 1 { 16 } else { 32 };
    pub const EMPTY: Self = Self { low: [0; WORDS], high: [0; WORDS] };

    /// The rows beyond the grid's side are empty.
    #[inline(always)]
    pub fn rows(&self) -> [Line; 8] {
        let mut rows = [0; 8];
        for (y, row) in rows[..Self::SIDE].iter_mut().enumerate() {
            let (word, shift) = (y * Self::STRIDE / 64, y * Self::STRIDE % 64);
            let half = |plane: [u64; WORDS]| plane[word] >> shift & u64::MAX >> (64 - Self::STRIDE);
            *row = half(self.low) | half(self.high) << 32;
        }
        rows
    }

    /// The cells that `row` fills must be empty.
    #[inline(always)]
    pub fn put_row(&mut self, y: usize, row: Line) {
        let (word, shift) = (y * Self::STRIDE / 64, y * Self::STRIDE % 64);
        self.low[word] |= (row & 0xffff_ffff) << shift;
        self.high[word] |= row >> 32 << shift;
    }

    /// The same grid if its high plane is empty. The compiler then knows that too, and leaves out half of the work.
    #[inline(always)]
    pub fn if_only_low(self) -> Option<Self> {
        let only_low = Self { low: self.low, ..Self::EMPTY };
        (!self.differs_from(&only_low)).then_some(only_low)
    }

    /// The cells of each `x + y`. As in a row, each cell is in the place of its column.
    #[inline(always)]
    pub fn diagonals(&self) -> Diagonals {
        let (rows, mut diagonals) = (self.rows(), Diagonals::default());
        for y in 0..Self::SIDE {
            for x in 0..Self::SIDE {
                diagonals[x + y] |= rows[y] & FIRST_CELL << (4 * x);
            }
        }
        diagonals
    }

    #[inline(always)]
    pub fn from_diagonals(diagonals: &Diagonals) -> Self {
        let mut grid = Self::EMPTY;
        for y in 0..Self::SIDE {
            grid.put_row(y, (0..Self::SIDE).fold(0, |row, x| row | diagonals[x + y] & FIRST_CELL << (4 * x)));
        }
        grid
    }

    #[inline(always)]
    pub fn differs_from(&self, other: &Self) -> bool {
        let difference = |word: usize| self.low[word] ^ other.low[word] | self.high[word] ^ other.high[word];
        (0..WORDS).fold(0, |any, word| any | difference(word)) != 0
    }

    #[inline(always)]
    pub fn transposed_if(self, wanted: bool) -> Self {
        let high = if self.if_only_low().is_some() { [0; WORDS] } else { transposed_if(self.high, wanted) };
        Self { low: transposed_if(self.low, wanted), high }
    }

    /// `board` has code 1 in each cell that exists.
    #[inline(always)]
    pub fn empty_cells(&self, board: &Self) -> Cells<WORDS> {
        let members = from_fn(|word| zero_cells(self.low[word] | self.high[word]) & board.low[word]);
        Cells { members, numbers: members.map(|word| (word << 4).wrapping_mul(ONES)) }
    }

    /// Puts `code` in the nth of `cells`, counted from 0, row by row.
    #[inline(always)]
    pub fn with(mut self, cells: &Cells<WORDS>, n: usize, code: u8) -> Self {
        let mut n = n as u64;
        for word in 0..WORDS {
            let members = select_unpredictable(WORDS == 1 || n < 16, cells.members[word], 0);
            let cell = members & zero_cells(cells.numbers[word] ^ n.wrapping_mul(ONES));
            self.low[word] |= cell * u64::from(code & 15);
            self.high[word] |= cell * u64::from(code >> 4);
            n = n.wrapping_sub(cells.count_in(word));
        }
        self
    }
}

/// Sets the lowest bit of each cell that is 0, and clears that of any other. The remaining bits mean nothing.
#[inline(always)]
fn zero_cells(word: u64) -> u64 {
    let folded = word | word >> 2;
    !(folded | folded >> 1)
}

/// Swaps blocks across the diagonal: single cells, then 2x2, then 4x4. Masking the swaps away
/// is quicker than branching on a direction that cannot be foreseen.
#[inline(always)]
fn transposed_if<const WORDS: usize>(plane: [u64; WORDS], wanted: bool) -> [u64; WORDS] {
    let wanted = select_unpredictable(wanted, u64::MAX, 0);
    let mut words = [0; 4];
    words[..WORDS].copy_from_slice(&plane);
    let mut swap = |upper: usize, lower: usize, shift: u32, mask: u64| {
        let difference = (words[upper] >> shift ^ words[lower]) & (mask & wanted);
        words[upper] ^= difference << shift;
        words[lower] ^= difference;
    };
    if WORDS == 1 {
        swap(0, 0, 12, 0x0000_f0f0_0000_f0f0);
        swap(0, 0, 24, 0x0000_0000_ff00_ff00);
    } else {
        for word in 0..WORDS {
            swap(word, word, 28, 0x0000_0000_f0f0_f0f0);
        }
        for word in [0, 2] {
            swap(word, word + 1, 8, 0x00ff_00ff_00ff_00ff);
        }
        for word in [0, 1] {
            swap(word, word + 2, 16, 0x0000_ffff_0000_ffff);
        }
    }
    from_fn(|word| words[word])
}

/// A set of a grid's cells.
pub(super) struct Cells<const WORDS: usize> {
    /// Each member is 1, and every other cell is 0.
    members: [u64; WORDS],
    /// The prefix sums of `members`: in each cell, the number of members that come before it in its word.
    numbers: [u64; WORDS],
}

impl<const WORDS: usize> Cells<WORDS> {
    #[inline(always)]
    fn count_in(&self, word: usize) -> u64 {
        (self.numbers[word] >> 60) + (self.members[word] >> 60)
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        (0..WORDS).map(|word| self.count_in(word)).sum::<u64>() as usize
    }
}
