//! The random numbers of a game.
//!
//! A saved game is verified by playing its seed and inputs again, so no result of this file may change.

use super::Tile;

/// A SplitMix64 generator. Its whole state is one number, which is saved with every position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dice(pub u64);

impl Dice {
    /// The distance between two neighbouring results of [`fraction`](Self::fraction).
    const UNIT: f64 = 1.0 / (1u64 << 53) as f64;

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A uniform number in `0..bound`, by Lemire's multiply-and-reject method.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.bits()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// A uniform number in `0.0..1.0`.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        self.units() as f64 * Self::UNIT
    }

    /// A fraction, as a multiple of [`UNIT`](Self::UNIT).
    #[inline]
    fn units(&mut self) -> u64 {
        self.bits() >> 11
    }
}

/// The tiles that may spawn, each with its probability.
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    tiles: Vec<Tile>,
    chances: Vec<f64>,
    /// The running totals of `chances` as multiples of [`Dice::UNIT`]. The last total is 1, and is left out.
    thresholds: Vec<u64>,
}

impl Odds {
    /// Turns weights into probabilities. Returns `None` if no tile has a weight above 0.
    pub fn new(mut weights: Vec<(Tile, f64)>) -> Option<Self> {
        weights.retain(|&(_, weight)| weight > 0.0);
        weights.sort_by_key(|&(tile, _)| tile);
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let (tiles, chances): (Vec<Tile>, Vec<f64>) =
            weights.iter().map(|&(tile, weight)| (tile, weight / total)).unzip();
        let add = |sum: &mut f64, chance: &f64| {
            *sum += chance;
            Some((*sum / Dice::UNIT).ceil() as u64)
        };
        let thresholds = chances.split_last()?.1.iter().scan(0.0, add).collect();
        Some(Self { tiles, chances, thresholds })
    }

    /// The tiles, in ascending order.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The probability of each of the [`tiles`](Self::tiles).
    pub fn chances(&self) -> &[f64] {
        &self.chances
    }

    /// Picks one of the empty cells and one of the tiles, and returns their indexes.
    #[inline]
    pub fn draw(&self, empty_cells: usize, dice: &mut Dice) -> (usize, usize) {
        let cell = dice.below(empty_cells as u64) as usize;
        let roll = dice.units();
        (cell, self.thresholds.iter().filter(|&&threshold| threshold <= roll).count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_splitmix64() {
        let mut dice = Dice(1234567);
        let published = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431];
        assert_eq!(published.map(|_| dice.bits()), published);
    }

    #[test]
    fn draws_never_change() {
        let mut dice = Dice(1234567);
        assert_eq!([dice.below(100), dice.below(100), dice.below(6)], [35, 17, 3]);
        let odds = Odds::new(vec![(4, 9.0), (8, 0.0), (2, 1.0)]).unwrap();
        assert_eq!((odds.tiles(), odds.draw(16, &mut Dice(1234567))), (&[2, 4][..], (5, 1)));
    }
}
