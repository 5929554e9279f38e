//! What to like in a position of a game that has no `evaluate` and is no 2048.

use super::walker::Walker;
use crate::engine::{Board, EMPTY, Position, Rules, Shape};

/// What a win or a loss is worth, where a move's points are about 1.
pub(in crate::bot) const AN_END: f64 = 400.0;

/// Weights for a few things that any board has. Which ones suit a game is found out by playing it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Taste {
    /// For a point.
    pub points: f64,
    pub empty_cells: f64,
    /// For each side of an empty cell that a tile or the rim touches.
    pub shores: f64,
    /// For two equal tiles side by side.
    pub pairs: f64,
    /// For each tile, times the size of the group of equal ones that it is part of.
    pub groups: f64,
    /// For an end without a win.
    pub loss: f64,
}

impl Taste {
    pub const POINTS: Self =
        Self { points: 1.0, empty_cells: 0.0, shores: 0.0, pairs: 0.0, groups: 0.0, loss: -AN_END };

    /// For a game in which a move wins so many points on average. Such a move is then worth 1.
    pub fn scaled(self, points_a_move: f64) -> Self {
        if points_a_move > 0.0 { Self { points: self.points / points_a_move, ..self } } else { self }
    }

    /// By the mod's `evaluate`, if it has one.
    pub fn worth(&self, walker: &mut Walker, position: &Position) -> f64 {
        walker.spent += walker.costs.look;
        if let Some(worth) = walker.world.evaluate(position) {
            return worth;
        }
        let (board, shape) = (&position.board, walker.world.script().input_kinds().shape);
        let mut worth = self.points * position.score as f64 + self.empty_cells * board.count(EMPTY) as f64;
        if self.shores != 0.0 || self.pairs != 0.0 {
            let (shores, pairs) = shores_and_pairs(board, shape);
            worth += self.shores * shores as f64 + self.pairs * pairs as f64;
        }
        if self.groups != 0.0 {
            worth += self.groups * squared_groups(board, shape) as f64;
        }
        worth
    }
}

/// Calls `visit` with the indexes of each two neighbours.
fn each_two(board: &Board, shape: Shape, mut visit: impl FnMut(usize, usize)) {
    let size = board.size();
    for line in shape.axes().flat_map(|axis| size.lines(axis)) {
        line.indexes(size).zip(line.indexes(size).skip(1)).for_each(|(a, b)| visit(a, b));
    }
}

fn shores_and_pairs(board: &Board, shape: Shape) -> (usize, usize) {
    let (tiles, mut open_sides, mut pairs) = (board.tiles(), 0, 0);
    each_two(board, shape, |a, b| {
        let are_equal = tiles[a] == tiles[b];
        open_sides += 2 * usize::from(are_equal && tiles[a] == EMPTY);
        pairs += usize::from(are_equal && tiles[a] != EMPTY);
    });
    (shape.directions().len() * board.count(EMPTY) - open_sides, pairs)
}

fn squared_groups(board: &Board, shape: Shape) -> usize {
    // Each cell points to another of its group, and the last to itself.
    fn leader(links: &mut [usize], mut cell: usize) -> usize {
        while links[cell] != cell {
            links[cell] = links[links[cell]];
            cell = links[cell];
        }
        cell
    }
    let tiles = board.tiles();
    let mut links: Vec<usize> = (0..tiles.len()).collect();
    each_two(board, shape, |a, b| {
        if tiles[a] == tiles[b] && tiles[a] != EMPTY {
            let (a, b) = (leader(&mut links, a), leader(&mut links, b));
            links[a] = b;
        }
    });
    let mut sizes = vec![0; tiles.len()];
    (0..tiles.len())
        .filter(|&cell| tiles[cell] != EMPTY)
        .for_each(|cell| sizes[leader(&mut links, cell)] += 1);
    sizes.iter().map(|size| size * size).sum()
}
