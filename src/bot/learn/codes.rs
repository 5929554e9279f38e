//! Small numbers for pieces, whatever tiles and tags a mod uses.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::tuples::MOST_CELLS;
use crate::engine::{EMPTY, Piece, Tile};

/// With more kinds of piece than this in random play, each would be seen too seldom to learn about.
const MOST_KINDS: usize = 40;
const FEWEST_CODES: usize = 21;

/// Each cell's code, row by row. A byte always indexes it.
pub(super) type Coded = [u8; MOST_CELLS];

/// How finely pieces are told apart. It is stored, so its variants keep their order.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Grain {
    Piece,
    /// Without its tag.
    Tile,
    /// Only its sign and how many binary digits it has.
    Magnitude,
}

impl Grain {
    fn kind(self, Piece { tile, tag }: Piece) -> (Tile, i64) {
        match self {
            Self::Piece => (tile, tag),
            Self::Tile => (tile, 0),
            Self::Magnitude => (tile.signum() * i64::from(i64::BITS - tile.abs().leading_zeros()), 0),
        }
    }
}

/// Kinds of piece get their codes in the order in which training meets them. It is stored, so its fields keep
/// their order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Codes {
    grain: Grain,
    /// How many there can be. It is odd, so that every cell of a tuple counts in a table that wraps round.
    pub room: u8,
    /// By code. The first is the empty cell.
    kinds: Vec<(Tile, i64)>,
}

impl Codes {
    /// With room for twice the kinds that random play has `seen`, since good play gets further.
    pub fn suiting(seen: &FxHashSet<Piece>) -> Self {
        let count =
            |grain: Grain| seen.iter().map(|&piece| grain.kind(piece)).collect::<FxHashSet<_>>().len();
        let grain = [Grain::Piece, Grain::Tile].into_iter().find(|&grain| count(grain) <= MOST_KINDS);
        let grain = grain.unwrap_or(Grain::Magnitude);
        Self { grain, room: (2 * count(grain) + 1).max(FEWEST_CODES) as u8, kinds: vec![(EMPTY, 0)] }
    }

    /// A piece that has no code passes for the one most like it.
    #[cold]
    pub fn of(&self, piece: Piece) -> u8 {
        let (tile, tag) = self.grain.kind(piece);
        let distance = |&(_, &(other, other_tag)): &(usize, &(Tile, i64))| {
            ((other == EMPTY) != (tile == EMPTY), other.abs_diff(tile), other_tag.abs_diff(tag))
        };
        self.kinds.iter().enumerate().min_by_key(distance).map_or(0, |(code, _)| code as u8)
    }

    /// The same, but gives a new kind a code while there is room.
    #[cold]
    pub fn admit(&mut self, piece: Piece) -> u8 {
        let kind = self.grain.kind(piece);
        if self.kinds.len() < usize::from(self.room) && !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
        self.of(piece)
    }
}

/// Turns boards into codes, and remembers those of the pieces that it has met.
pub(super) struct Coder {
    recent: [(Piece, u8); 256],
    coded: Coded,
}

impl Coder {
    /// One that has met only the empty cell.
    pub fn new() -> Self {
        Self { recent: [(Piece::NONE, 0); 256], coded: [0; MOST_CELLS] }
    }

    /// `code` must always give the same answer for the same piece.
    #[inline(always)]
    pub fn read(&mut self, pieces: impl Iterator<Item = Piece>, mut code: impl FnMut(Piece) -> u8) -> &Coded {
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        pieces.enumerate().for_each(|(cell, piece)| {
            let mixed = (piece.tile ^ piece.tag << 24).cast_unsigned().wrapping_mul(SCATTER);
            let recent = &mut self.recent[(mixed >> 56) as usize];
            if recent.0 != piece {
                *recent = (piece, code(piece));
            }
            self.coded[cell % MOST_CELLS] = recent.1;
        });
        &self.coded
    }
}
