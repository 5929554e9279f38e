//! The figures of many games. All are whole numbers, so the order of adding cannot change them.

use std::collections::{BTreeMap, BTreeSet};

use super::Secret;
use super::world::Figures;
use crate::engine::Tile;

/// How one game ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ending {
    pub figures: Figures,
    pub won: bool,
    /// Stopped by the limit on turns, with turns still to play.
    pub cut_short: bool,
    pub turns: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub games: u64,
    pub wins: u64,
    pub cut_short: u64,
    pub turns: u64,
    pub scores: Spread,
    pub moves: Spread,
    pub top_tiles: BTreeMap<Tile, u64>,
    /// What kept the bot from looking ahead, in some of the games or all.
    pub secrets: BTreeSet<Secret>,
}

/// How a number varies, in memory that does not grow with the number of games.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spread {
    pub total: i128,
    range: Option<(i64, i64)>,
    /// By value, cut to its leading [`Spread::BITS`].
    counts: BTreeMap<i64, u64>,
}

impl Tally {
    pub(super) fn add(&mut self, ending: &Ending) {
        self.games += 1;
        self.wins += u64::from(ending.won);
        self.cut_short += u64::from(ending.cut_short);
        self.turns += ending.turns;
        self.scores.add(ending.figures.score);
        self.moves.add(ending.figures.moves);
        *self.top_tiles.entry(ending.figures.top_tile).or_default() += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.cut_short += other.cut_short;
        self.turns += other.turns;
        self.scores.merge(&other.scores);
        self.moves.merge(&other.moves);
        merge_counts(&mut self.top_tiles, &other.top_tiles);
        self.secrets.extend(other.secrets.iter().cloned());
    }

    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.games as f64
    }

    /// Where the true win rate lies with 95% confidence. Wilson's interval holds near 0 and 1 too.
    pub fn win_rate_range(&self) -> (f64, f64) {
        let (games, rate, z2) = (self.games as f64, self.win_rate(), 1.96 * 1.96);
        let centre = (rate + z2 / (2.0 * games)) / (1.0 + z2 / games);
        let margin =
            (z2 * (rate * (1.0 - rate) / games + z2 / (4.0 * games * games))).sqrt() / (1.0 + z2 / games);
        ((centre - margin).clamp(0.0, rate), (centre + margin).clamp(rate, 1.0))
    }
}

impl Spread {
    const BITS: u32 = 10;

    fn add(&mut self, value: i64) {
        let dropped = (i64::BITS - value.abs().leading_zeros()).saturating_sub(Self::BITS);
        self.total += i128::from(value);
        self.widen((value, value));
        *self.counts.entry(value >> dropped << dropped).or_default() += 1;
    }

    fn merge(&mut self, other: &Self) {
        self.total += other.total;
        if let Some(range) = other.range {
            self.widen(range);
        }
        merge_counts(&mut self.counts, &other.counts);
    }

    fn widen(&mut self, (low, high): (i64, i64)) {
        let (min, max) = self.range.unwrap_or((low, high));
        self.range = Some((min.min(low), max.max(high)));
    }

    /// The least and the greatest value.
    pub fn range(&self) -> (i64, i64) {
        self.range.unwrap_or_default()
    }

    pub fn mean(&self) -> f64 {
        self.total as f64 / self.counts.values().sum::<u64>() as f64
    }

    /// The value that this share of the games do not exceed, to within 0.2%.
    pub fn quantile(&self, share: f64) -> i64 {
        let (wanted, mut seen) = (share * self.counts.values().sum::<u64>() as f64, 0);
        let reached = self.counts().find(|(_, count)| {
            seen += count;
            seen as f64 >= wanted
        });
        reached.map_or(0, |(value, _)| value)
    }

    /// Ascending values, each to within 0.2%, and how many games had them.
    pub fn counts(&self) -> impl Iterator<Item = (i64, u64)> {
        self.counts.iter().map(|(&value, &count)| (value.max(self.range().0), count))
    }
}

fn merge_counts(counts: &mut BTreeMap<i64, u64>, other: &BTreeMap<i64, u64>) {
    for (&value, count) in other {
        *counts.entry(value).or_default() += count;
    }
}
