//! The heuristic for merging games like 2048. It likes empty cells, possible merges and monotonic lines.
//!
//! All that it knows of a game is the tiles' [`Ranks`]. A board's value is a sum of whole numbers over its lines, so
//! the packed model can cache it line by line. The weights were tuned by playing 2048 and Fibonacci.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::engine::{Board, Draft, EMPTY, Merge, Piece, Position, Purpose, Rules, Shape, Sliding, Tile};
use crate::script::Script;

/// This must outweigh the height that a merge of small tiles adds, or the bot hoards them.
const EMPTY_CELL: i64 = 1_600;
/// For two tiles that could merge, with no tile between them.
const MERGEABLE_PAIR: i64 = 2_400;
/// A tile's height is its rank cubed.
const HEIGHT: i64 = -35;
/// For each unit of height between neighbours.
const ROUGHNESS: i64 = -15;
/// For each such unit that goes against the line's main slope.
const NON_MONOTONICITY: i64 = -47;
/// The value of a point, for games in which a tidy board does not bring points by itself.
pub(super) const POINT: f64 = 100.0;

/// Most games make new tiles without end, so only this many are ranked.
const MAX_TILES: usize = 48;
const SPAWN_SAMPLES: usize = 8;
const MAX_RUN: usize = 6;

/// How advanced each tile is, found by asking the mod which tiles merge. A tile that no merge makes has rank 1, and
/// any other tile ranks one above the tiles that make it.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Ranks {
    ranks: BTreeMap<Tile, i64>,
    /// The pairs that merge, with the smaller tile first.
    mergeable: FxHashSet<(Tile, Tile)>,
    walls: FxHashSet<Piece>,
    /// Whether tiles merge, always into a higher rank and at no cost in points. The heuristic suits only such games.
    pub merges_climb: bool,
}

/// Two tiles, and the tile that they make.
type Recipe = (Tile, Tile, Tile);

impl Ranks {
    /// If a hook fails on a made-up question, the answer counts as no.
    pub fn new(script: &Script, position: &Position) -> Self {
        let answers = script.with_budget(Purpose::Probe, || {
            let mut tiles = first_tiles(script, position);
            let (recipes, costs_points) = find_recipes(script, position, &mut tiles);
            let on_board = position.board.size().cells().map(|cell| position.board.piece(cell));
            let pieces = on_board.chain(tiles.iter().copied().map(Piece::plain));
            let walls =
                pieces.filter(|&piece| piece != Piece::NONE && script.is_wall(piece, position) == Ok(true));
            let walls = walls.collect();
            Ok((tiles, recipes, costs_points, walls))
        });
        let (tiles, recipes, costs_points, walls) = answers.unwrap_or_default();
        let ranks = assign_ranks(&tiles, &recipes);
        // The last tile that is made may have got no rank.
        let rank = |tile: &Tile| ranks.get(tile).copied().unwrap_or(i64::MAX);
        let climbs = |(a, b, made): &Recipe| *made != EMPTY && rank(made) > rank(a).min(rank(b));
        let merges_climb = !recipes.is_empty() && !costs_points && recipes.iter().all(climbs);
        let mergeable = recipes.iter().map(|&(a, b, _)| (a.min(b), a.max(b))).collect();
        Self { ranks, mergeable, walls, merges_climb }
    }

    /// The value of a board. `new_walls` are pieces that have become walls since the ranks were made.
    pub fn board_value(&self, board: &Board, shape: Shape, new_walls: &[Piece]) -> i64 {
        let lines = shape.axes().flat_map(|axis| board.size().lines(axis));
        lines.map(|line| self.line_value(line.cells().map(|cell| board.piece(cell)), new_walls)).sum()
    }

    /// The value of one row, column or diagonal.
    pub fn line_value(&self, line: impl Iterator<Item = Piece>, new_walls: &[Piece]) -> i64 {
        let (mut value, mut segment) = (0, Segment::default());
        for piece in line {
            if self.walls.contains(&piece) || new_walls.contains(&piece) {
                value += std::mem::take(&mut segment).value();
            } else {
                segment.add(piece, self);
            }
        }
        value + segment.value()
    }

    /// An empty cell has rank 0. An unknown tile ranks just above the next smaller one.
    fn rank(&self, tile: Tile) -> i64 {
        match self.ranks.range(..=tile).next_back() {
            _ if tile == EMPTY => 0,
            Some((&known, &rank)) => rank + i64::from(known != tile),
            None => 1,
        }
    }
}

/// The cells of a line between two walls.
#[derive(Default)]
struct Segment {
    cell_values: i64,
    rise: i64,
    fall: i64,
    last_height: Option<i64>,
    last_tile: Tile,
}

impl Segment {
    fn add(&mut self, piece: Piece, ranks: &Ranks) {
        let height = ranks.rank(piece.tile).pow(3);
        let step = self.last_height.replace(height).map_or(0, |last| height - last);
        self.rise += step.max(0);
        self.fall -= step.min(0);
        if piece == Piece::NONE {
            self.cell_values += EMPTY_CELL;
        } else {
            let pair = (self.last_tile.min(piece.tile), self.last_tile.max(piece.tile));
            self.cell_values += HEIGHT * height + MERGEABLE_PAIR * i64::from(ranks.mergeable.contains(&pair));
            self.last_tile = piece.tile;
        }
    }

    fn value(&self) -> i64 {
        self.cell_values + ROUGHNESS * (self.rise + self.fall) + NON_MONOTONICITY * self.rise.min(self.fall)
    }
}

/// The tiles that are on the board or that spawn.
fn first_tiles(script: &Script, position: &Position) -> Vec<Tile> {
    let mut tiles: BTreeSet<Tile> = position.board.tiles().iter().copied().collect();
    let mut game = Draft::new(position);
    for _ in 0..SPAWN_SAMPLES {
        let Ok(odds) = script.spawn(&mut game) else { break };
        tiles.extend(odds.iter().flat_map(|odds| odds.tiles()).chain(game.position.board.tiles()));
    }
    tiles.into_iter().filter(|&tile| tile != EMPTY).take(MAX_TILES).collect()
}

/// Tries to merge every pair, and adds the results to `tiles`. Also returns whether any merge costs points.
fn find_recipes(script: &Script, position: &Position, tiles: &mut Vec<Tile>) -> (Vec<Recipe>, bool) {
    let (mut recipes, mut costs_points, mut newest) = (Vec::new(), false, 0);
    while newest < tiles.len() {
        for older in 0..=newest {
            let (a, b) = (tiles[newest], tiles[older]);
            let merged = merge(script, position, a, b).or_else(|| merge(script, position, b, a));
            let Some(Merge { piece, points, .. }) = merged else { continue };
            recipes.push((a, b, piece.tile));
            costs_points |= points < 0;
            if tiles.len() < MAX_TILES && piece.tile != EMPTY && !tiles.contains(&piece.tile) {
                tiles.push(piece.tile);
            }
        }
        newest += 1;
    }
    (recipes, costs_points)
}

/// Merges `sliding` with `ahead`, or with the shortest run of that tile that will merge.
fn merge(script: &Script, position: &Position, sliding: Tile, ahead: Tile) -> Option<Merge> {
    let (sliding, ahead) = (Piece::plain(sliding), Piece::plain(ahead));
    if !script.merges_runs() {
        return script.merge(sliding, ahead, position).ok()?;
    }
    (2..=MAX_RUN).find_map(|length| {
        let mut run = vec![ahead; length - 1];
        run.push(sliding);
        let (count, merge) = script.merge_run(&run, position).ok()??;
        (count == length).then_some(merge)
    })
}

fn assign_ranks(tiles: &[Tile], recipes: &[Recipe]) -> BTreeMap<Tile, i64> {
    let is_made = |tile: Tile| recipes.iter().any(|&(a, b, made)| made == tile && a != tile && b != tile);
    let mut ranks: BTreeMap<Tile, i64> =
        tiles.iter().filter(|&&tile| !is_made(tile)).map(|&tile| (tile, 1)).collect();
    for rank in 2..=MAX_TILES as i64 {
        let has_rank = |tile| ranks.contains_key(tile);
        let ready = recipes.iter().filter(|(a, b, made)| has_rank(a) && has_rank(b) && !has_rank(made));
        let made: Vec<Tile> = ready.map(|&(.., made)| made).filter(|&made| made != EMPTY).collect();
        ranks.extend(made.into_iter().map(|tile| (tile, rank)));
    }
    ranks
}
