//! Says what is wrong with a move, by something that the player can see on the board.

use crate::engine::{Board, Cell, Direction, EMPTY, Position, Rules, Tile};
use crate::script::Script;
use crate::text::{count, grouped};

/// A tile is walled in by neighbours that are at least this many times as large.
const FAR_LARGER: Tile = 4;
/// The largest tile is worth a corner once it is this many times the smallest.
const WORTH_A_CORNER: Tile = 32;
/// Fewer points than this share of the largest tile are not worth a word.
const NOTABLE_POINTS: f64 = 0.125;

/// Where a position's played move has led, and where the better one would have.
pub(super) struct Comparison<'a> {
    pub script: &'a Script,
    pub before: &'a Position,
    pub played: &'a Position,
    pub better: &'a Position,
}

impl Comparison<'_> {
    /// The first thing that is true of the played move and not of the better one, like "leaves one free cell".
    pub fn reason(&self) -> Option<String> {
        let free = |position: &Position| position.board.count(EMPTY);
        let (left, room) = (free(self.played), free(self.better));
        let crowding = match left {
            _ if left >= room => None,
            0 => Some("leaves no free cell".to_owned()),
            1 => Some("leaves one free cell".to_owned()),
            _ => Some(format!("leaves {left} free cells in place of {room}")),
        };
        let ending =
            (self.played.over && !self.played.won && !self.better.over).then(|| "ends the game".to_owned());
        let corner =
            self.leaves_corner().then(|| format!("lets the {} leave its corner", self.name(self.top())));
        let (urgent, mild) = if left <= 1 { (crowding, None) } else { (None, crowding) };
        ending.or(corner).or(urgent).or_else(|| self.disorder()).or_else(|| self.missed_points()).or(mild)
    }

    /// Whether the largest tile of a merging game stood in a corner, and only the better move keeps it in one.
    pub fn leaves_corner(&self) -> bool {
        let is_cornered = |position: &Position| {
            let board = &position.board;
            board.size().cells().any(|cell| board.get(cell) >= self.top() && self.is_corner(board, cell))
        };
        let smallest = self.before.board.tiles().iter().filter(|&&tile| tile > 0).min();
        let is_large = smallest.is_some_and(|smallest| self.top() >= WORTH_A_CORNER * smallest);
        self.script.merges()
            && is_large
            && is_cornered(self.before)
            && is_cornered(self.better)
            && !is_cornered(self.played)
    }

    /// In a merging game, large tiles belong together, and small ones where they can be reached.
    fn disorder(&self) -> Option<String> {
        if !self.script.merges() {
            return None;
        }
        let top = self.top();
        let second =
            self.before.board.tiles().iter().copied().filter(|&tile| tile != EMPTY && tile < top).max()?;
        let touch = |Position { board, .. }: &Position| {
            board.find(top).any(|cell| self.neighbours(board, cell).any(|tile| tile >= second))
        };
        if touch(self.before) && touch(self.better) && !touch(self.played) && self.played.board.max() == top {
            return Some(format!("parts the {} from the {}", self.name(second), self.name(top)));
        }
        let [before, played, better] =
            [self.before, self.played, self.better].map(|it| self.walled_in(&it.board));
        let tile = played.iter().min().filter(|_| played.len() > before.len().max(better.len()))?;
        Some(format!("walls in the {} among larger tiles", self.name(*tile)))
    }

    fn walled_in(&self, board: &Board) -> Vec<Tile> {
        let is_walled_in = |&cell: &Cell| {
            let tile = board.get(cell);
            tile > 0 && self.neighbours(board, cell).all(|other| other >= FAR_LARGER * tile)
        };
        board.size().cells().filter(is_walled_in).map(|cell| board.get(cell)).collect()
    }

    fn missed_points(&self) -> Option<String> {
        let missed = self.better.score - self.played.score;
        let least = if self.script.merges() { NOTABLE_POINTS * self.top() as f64 } else { 0.0 };
        (missed > 0 && missed as f64 >= least)
            .then(|| format!("passes up {}", count(grouped(missed), "point")))
    }

    fn top(&self) -> Tile {
        self.before.board.max()
    }

    /// The mod's own word for a tile, or else its number.
    fn name(&self, tile: Tile) -> String {
        let look = self.script.variant().manifest().tiles.get(&tile);
        let word = look.and_then(|look| look.name.clone().or_else(|| look.label.clone()));
        word.filter(|word| !word.trim().is_empty()).unwrap_or_else(|| tile.to_string())
    }

    /// Every line through a corner ends there.
    fn is_corner(&self, board: &Board, cell: Cell) -> bool {
        let is_open = |direction| self.neighbour(board, cell, direction).is_some();
        self.script.input_kinds().shape.axes().all(|axis| !is_open(axis) || !is_open(axis.opposite()))
    }

    fn neighbours(&self, board: &Board, cell: Cell) -> impl Iterator<Item = Tile> {
        let directions = self.script.input_kinds().shape.directions().iter();
        directions.filter_map(move |&direction| self.neighbour(board, cell, direction))
    }

    /// `None` off the board, and in a hole.
    fn neighbour(&self, board: &Board, cell: Cell, direction: Direction) -> Option<Tile> {
        let tile = board.get(board.size().neighbour(cell, direction)?);
        (!self.script.variant().manifest().is_hole(tile)).then_some(tile)
    }
}
