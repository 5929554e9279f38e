//! A board of bytes, worked on a word at a time and without branches.

use std::hint::select_unpredictable;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

/// `N` rows, where `N` is 4 or 8. Byte `x` of row `y` is the cell numbered `8 * y + x`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Grid<const N: usize>(pub [u64; N]);

impl<const N: usize> Grid<N> {
    pub const EMPTY: Self = Self([0; N]);

    /// The cell must be empty.
    #[inline(always)]
    pub fn put(&mut self, cell: usize, code: u8) {
        let shifted = u64::from(code) << (cell % 8 * 8);
        for (y, row) in self.0.iter_mut().enumerate() {
            *row |= select_unpredictable(y == cell / 8, shifted, 0);
        }
    }

    /// Swaps ever larger blocks across the diagonal.
    #[inline(always)]
    pub fn transposed(mut self) -> Self {
        for (block, mask) in
            [(1, 0x00ff_00ff_00ff_00ff), (2, 0x0000_ffff_0000_ffff), (4, 0x0000_0000_ffff_ffff)]
        {
            for y in 0..N {
                if y & block == 0 && block < N {
                    let difference = (self.0[y] >> (8 * block) ^ self.0[y + block]) & mask;
                    self.0[y] ^= difference << (8 * block);
                    self.0[y + block] ^= difference;
                }
            }
        }
        self
    }

    #[inline(always)]
    pub fn transposed_if(self, wanted: bool) -> Self {
        let transposed = self.transposed();
        Self(std::array::from_fn(|y| select_unpredictable(wanted, transposed.0[y], self.0[y])))
    }

    /// `on_board` has a bit for each cell that exists.
    #[inline(always)]
    pub fn empty_cells(&self, on_board: u64) -> Cells {
        let mut bits = 0;
        for (y, row) in self.0.iter().enumerate() {
            let zero_bytes = !(((row & !HIGH_BITS) + !HIGH_BITS) | row) & HIGH_BITS;
            // The multiplication gathers the eight high bits in the top byte.
            bits |= zero_bytes.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * y);
        }
        Cells::new(bits & on_board)
    }
}

/// A set of cells.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    bits: u64,
    /// Byte `y` counts the cells in rows 0 to `y`.
    running_counts: u64,
}

/// Where the nth set bit of a byte is.
static NTH_BIT: [[u8; 8]; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0usize);
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        index += 1;
    }
    table
};

impl Cells {
    #[inline(always)]
    fn new(bits: u64) -> Self {
        let pairs = bits - (bits >> 1 & 0x5555_5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
        let bytes = (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
        Self { bits, running_counts: bytes.wrapping_mul(LOW_BITS) }
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        (self.running_counts >> 56) as usize
    }

    /// The number of the nth cell, row by row. `n` must be less than the count.
    #[inline(always)]
    pub fn nth(self, n: usize) -> usize {
        let rows_beyond = ((self.running_counts | HIGH_BITS) - (n as u64 + 1) * LOW_BITS) & HIGH_BITS;
        let row_start = rows_beyond.trailing_zeros() as usize & 56;
        let before = (self.running_counts << 8 >> row_start) as u8 as usize;
        row_start + usize::from(NTH_BIT[(self.bits >> row_start) as u8 as usize][(n - before) % 8])
    }
}
