//! A game as the bot walks through it.

use std::hash::Hash;
use std::ops::Deref;

use crate::engine::{Input, Odds, Piece, Tile};

/// The engine's turn, cut where chance comes in. [`Scripted`](super::scripted::Scripted) runs the
/// engine itself. [`Packed`](super::packed) replays its remembered answers, and must agree with it.
///
/// A world that fails keeps the failure for its owner, and from then on has no turns to offer.
pub(super) trait World {
    /// A position between turns.
    type Node;
    /// A position after an input, before the spawn.
    type Moved;
    /// Equal for two `Moved` that are as good as each other.
    type Key: Hash + Eq;
    type Input: Clone;
    type Inputs: Deref<Target = [Self::Input]>;

    /// Those that are worth trying, always in the same order for the same node.
    fn inputs(&mut self, node: &Self::Node) -> Self::Inputs;

    /// `None` if the input is no turn.
    fn act(&mut self, node: &Self::Node, input: &Self::Input) -> Option<Self::Moved>;

    /// If `input` has rolled dice on its way to `moved`, what it does with up to `count` other ones. A player has to
    /// go by those, or it would know how its move comes out.
    #[inline(always)]
    fn retries(
        &mut self,
        _: &Self::Node,
        _input: &Self::Input,
        _moved: &Self::Moved,
        _count: usize,
    ) -> Vec<Self::Moved> {
        Vec::new()
    }

    /// The rest of the turn, by the node's own dice.
    fn finish(&mut self, moved: Self::Moved) -> Self::Node;

    /// Pushes the ways in which the turn could end, each with its chance.
    fn outcomes(&mut self, moved: &Self::Moved, outcomes: &mut Vec<(f64, Self::Node)>);

    /// How good it looks without searching on.
    fn guess(&mut self, moved: &Self::Moved) -> f64;

    fn key(&self, moved: &Self::Moved) -> Self::Key;

    /// What a player would do for it.
    fn as_played(input: &Self::Input) -> Input;

    /// Every cell's piece, row by row.
    fn pieces(&self, moved: &Self::Moved) -> impl Iterator<Item = Piece>;

    fn score(moved: &Self::Moved) -> i64;

    fn standing(node: &Self::Node) -> Standing;

    fn figures(node: &Self::Node) -> Figures;
}

/// Work that can be done in any world.
pub(super) trait Job {
    type Output;

    fn run<W: World>(&mut self, world: &mut W, node: W::Node) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Standing {
    pub won: bool,
    /// By `win` or `lose`. Being stuck shows when no input is a turn.
    pub ended: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Figures {
    pub score: i64,
    pub moves: i64,
    pub top_tile: Tile,
}

/// What a win adds to a position's worth, and what a loss is worth: beyond any guess.
pub(super) const WIN: f64 = 1e12;
pub(super) const LOSS: f64 = -1e9;

/// On a roomy board a few cells stand for all.
const MOST_CELLS: usize = 8;
const MOST_TILES: usize = 4;

/// The spawns worth looking at: which empty cell, which of the odds' tiles, and the chance.
#[inline]
pub(super) fn spawns(odds: &Odds, empty_cells: usize, mut visit: impl FnMut(usize, usize, f64)) {
    let (chances, cells) = (odds.chances(), empty_cells.min(MOST_CELLS));
    let stride = chances.len().div_ceil(MOST_TILES);
    for (group, chances) in chances.chunks(stride).enumerate() {
        let chance = chances.iter().sum::<f64>() / cells as f64;
        (0..cells).for_each(|cell| visit(cell * empty_cells / cells, group * stride, chance));
    }
}
