//! How far along each tile is, learnt by asking the mod what merges with what.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::engine::{Draft, EMPTY, Merge, Piece, Position, Purpose, Rules, Sliding, Tile};
use crate::script::Script;

/// Where to stop following what tiles make, since most games go on for ever.
const MOST_TILES: usize = 48;
const SPAWNS_TO_WATCH: usize = 8;
const LONGEST_RUN: usize = 6;

/// A tile that nothing makes has rank 1; any other, one more than the tiles that make it.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Ranks {
    ranks: BTreeMap<Tile, i64>,
    merging: FxHashSet<(Tile, Tile)>,
    walls: FxHashSet<Piece>,
    only_climb: bool,
}

/// Two tiles, and what they make.
type Recipe = (Tile, Tile, Tile);

impl Ranks {
    /// A question that the mod fails on counts as answered with no.
    pub fn learn(script: &Script, position: &Position) -> Self {
        let learnt = script.with_budget(Purpose::Probe, || {
            let mut tiles = first_tiles(script, position);
            let (recipes, least_points) = recipes(script, position, &mut tiles);
            let on_board = position.board.size().cells().map(|cell| position.board.piece(cell));
            let pieces = on_board.chain(tiles.iter().copied().map(Piece::plain));
            let is_wall =
                |&piece: &Piece| piece != Piece::NONE && script.is_wall(piece, position).unwrap_or(false);
            let walls = pieces.filter(is_wall).collect();
            Ok((tiles, recipes, least_points, walls))
        });
        let (tiles, recipes, least_points, walls) = learnt.unwrap_or_default();
        let ranks = rank(&tiles, &recipes);
        // The last tile that is made may be beyond the ranks.
        let rank_of = |tile: &Tile| ranks.get(tile).copied().unwrap_or(i64::MAX);
        let climbs = |(a, b, made): &Recipe| *made != EMPTY && rank_of(made) > rank_of(a).min(rank_of(b));
        Self {
            only_climb: !recipes.is_empty() && least_points >= 0 && recipes.iter().all(climbs),
            ranks,
            merging: recipes.iter().map(|&(a, b, _)| (a.min(b), a.max(b))).collect(),
            walls,
        }
    }

    /// 0 for an empty cell. A tile that was never seen follows the next smaller one.
    pub fn of(&self, tile: Tile) -> i64 {
        match self.ranks.range(..=tile).next_back() {
            _ if tile == EMPTY => 0,
            Some((&known, &rank)) => rank + i64::from(known != tile),
            None => 1,
        }
    }

    /// Whether tiles merge, always into one that is further along and at no cost in points. The bot's own guess is
    /// made for such games.
    pub fn only_climb(&self) -> bool {
        self.only_climb
    }

    pub fn merge(&self, a: Tile, b: Tile) -> bool {
        self.merging.contains(&(a.min(b), a.max(b)))
    }

    pub fn is_wall(&self, piece: Piece) -> bool {
        self.walls.contains(&piece)
    }
}

/// Those on the board, and those that spawn.
fn first_tiles(script: &Script, position: &Position) -> Vec<Tile> {
    let mut tiles: BTreeSet<Tile> = position.board.tiles().iter().copied().collect();
    let mut game = Draft::new(position);
    for _ in 0..SPAWNS_TO_WATCH {
        let Ok(odds) = script.spawn(&mut game) else { break };
        tiles.extend(odds.iter().flat_map(|odds| odds.tiles()).chain(game.position.board.tiles()));
    }
    tiles.into_iter().filter(|&tile| tile != EMPTY).take(MOST_TILES).collect()
}

/// Tries every pair, adding what they make to `tiles`. Also returns the least points that a merge gives, or 0.
fn recipes(script: &Script, position: &Position, tiles: &mut Vec<Tile>) -> (Vec<Recipe>, i64) {
    let (mut recipes, mut least_points, mut newest) = (Vec::new(), 0, 0);
    while newest < tiles.len() {
        for older in 0..=newest {
            let (a, b) = (tiles[newest], tiles[older]);
            let Some(merge) = merge(script, position, a, b).or_else(|| merge(script, position, b, a)) else {
                continue;
            };
            recipes.push((a, b, merge.piece.tile));
            least_points = least_points.min(merge.points);
            if tiles.len() < MOST_TILES && merge.piece.tile != EMPTY && !tiles.contains(&merge.piece.tile) {
                tiles.push(merge.piece.tile);
            }
        }
        newest += 1;
    }
    (recipes, least_points)
}

/// What `sliding` makes with `ahead`, or with the fewest of those that it takes.
fn merge(script: &Script, position: &Position, sliding: Tile, ahead: Tile) -> Option<Merge> {
    let (sliding, ahead) = (Piece::plain(sliding), Piece::plain(ahead));
    if !script.merges_runs() {
        return script.merge(sliding, ahead, position).ok()?;
    }
    (2..=LONGEST_RUN).find_map(|length| {
        let mut run = vec![ahead; length - 1];
        run.push(sliding);
        let (count, merge) = script.merge_run(&run, position).ok()??;
        (count == length).then_some(merge)
    })
}

fn rank(tiles: &[Tile], recipes: &[Recipe]) -> BTreeMap<Tile, i64> {
    let is_made = |tile: Tile| recipes.iter().any(|&(a, b, made)| made == tile && a != tile && b != tile);
    let mut ranks: BTreeMap<Tile, i64> =
        tiles.iter().filter(|&&tile| !is_made(tile)).map(|&tile| (tile, 1)).collect();
    for rank in 2..=MOST_TILES as i64 {
        let ready = recipes.iter().filter(|(a, b, made)| {
            ranks.contains_key(a) && ranks.contains_key(b) && !ranks.contains_key(made)
        });
        let made: Vec<Tile> = ready.map(|&(.., made)| made).filter(|&made| made != EMPTY).collect();
        ranks.extend(made.into_iter().map(|tile| (tile, rank)));
    }
    ranks
}
