//! The search for games like falling blocks, in which ticks bring pieces down and pile them up. Points are too far off
//! to aim for. So it lists the places where the piece can land, and takes the one that leaves the lowest and most
//! compact pile.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::moves::{MOVE_EFFORT, MoveGenerator};
use crate::bot::model::{Effort, LuaModel, Model};
use crate::engine::turn::{self, Opening};
use crate::engine::{Board, EMPTY, Input, Position, Rules, Tile};
use crate::script::Script;

const PLACEMENT_EFFORT: Effort = 8 * MOVE_EFFORT;
/// The limit on the ticks of a game in which nothing is played, and on the turns that one piece takes to land.
const MAX_WAIT: usize = 500;
const MAX_FALL: usize = 100;
/// In that game at least this many pieces must land, and take at least this many ticks each.
const MIN_LANDINGS: usize = 3;
const MIN_FALL: usize = 3;
/// A new piece may have no room to turn until it has fallen this far.
const TICKS_TO_MAKE_ROOM: usize = 2;

/// The costs of a tile beside an empty cell, of one above or below an empty cell, and of each row of a tile's height.
/// They follow Dellacherie's row transitions, column transitions and landing height.
const ROW_TRANSITION: f64 = 1.0;
const COLUMN_TRANSITION: f64 = 3.0;
const HEIGHT: f64 = 0.25;

/// What is known of a game in which pieces pile up.
#[derive(Clone, Default)]
pub(super) struct Falling {
    /// The tiles that are no part of the pile, such as a piece's ghost.
    passing_tiles: FxHashSet<Tile>,
}

/// Some inputs, and the position that they lead to.
#[derive(Clone)]
struct Line {
    inputs: Vec<Input>,
    end: Position,
}

impl Falling {
    /// Waits through a game of its own. Returns `None` unless pieces pile up until that game is over.
    pub fn detect(script: &Script) -> Option<Self> {
        let tick = script.input_kinds().tick()?;
        let (start, mut model) = (turn::begin(script, &Opening::default()).ok()?, LuaModel::new(script));
        let wait = |position: &Position| if position.over { None } else { model.play(position, &tick) };
        let game: Vec<Position> = std::iter::successors(Some(start), wait).take(MAX_WAIT).collect();
        let mut falling = Self::default();
        game.windows(2).for_each(|pair| falling.note_tick(&pair[0], &pair[1]));
        let sizes: Vec<usize> = game.iter().map(|position| falling.pile_size(&position.board)).collect();
        let landings = sizes.windows(2).filter(|pair| pair[1] > pair[0]).count();
        let has_only_grown = sizes.is_sorted() && game.last()?.over;
        (has_only_grown && (MIN_LANDINGS..=game.len() / MIN_FALL).contains(&landings)).then_some(falling)
    }

    /// The inputs that land the piece in the best place.
    pub fn place(&mut self, generator: &mut MoveGenerator, start: &Position) -> Option<Vec<Input>> {
        generator.allow(PLACEMENT_EFFORT);
        let mut queue = VecDeque::from([Line { inputs: Vec::new(), end: start.clone() }]);
        self.watch(generator, start);
        let drop = self.quickest_drop(generator, &queue[0]);
        for _ in 0..TICKS_TO_MAKE_ROOM {
            let lower = queue.back().and_then(|line| line.then(generator, &Input::Tick));
            queue.extend(lower.filter(|line| !self.has_landed(start, &line.end)));
        }

        // It goes on only from the lines after which the piece would land somewhere new.
        let (mut visited, mut piles, mut best) = (FxHashSet::default(), FxHashSet::default(), None);
        while let Some(line) = queue.pop_front().filter(|_| best.is_none() || !generator.must_stop()) {
            for input in generator.model.inputs(&line.end).iter() {
                let is_new = |next: &Line| visited.insert((next.end.board.clone(), next.end.state.clone()));
                let Some(next) = line.then(generator, input).filter(is_new) else { continue };
                let Some(landed) = self.land(generator, start, &next, &drop) else { continue };
                if piles.insert(self.pile(&landed.end.board)) && !self.has_landed(start, &next.end) {
                    queue.push_back(next);
                }
                let merit = self.merit(generator, start, &landed);
                if best.as_ref().is_none_or(|(highest, _)| merit > *highest) {
                    best = Some((merit, landed.inputs));
                }
            }
        }
        best.map(|(_, inputs)| inputs)
    }

    /// A tile that leaves the board altogether, and for no points, was never in the pile.
    fn note_tick(&mut self, before: &Position, after: &Position) {
        let tiles = before.board.tiles().iter().filter(|&&tile| tile != EMPTY && before.score == after.score);
        self.passing_tiles.extend(tiles.filter(|tile| !after.board.tiles().contains(tile)));
    }

    /// Lets the piece fall, since it may be of a kind that has not come before.
    fn watch(&mut self, generator: &mut MoveGenerator, start: &Position) {
        let mut position = start.clone();
        for _ in 0..MAX_FALL {
            let Some(after) = generator.play(&position, &Input::Tick).filter(|it| !it.over) else { break };
            self.note_tick(&position, &after);
            position = after;
        }
    }

    /// The key that lands the piece where waiting would, in the fewest turns.
    fn quickest_drop(&self, generator: &mut MoveGenerator, start: &Line) -> Input {
        let keys = generator.model.script.input_kinds().keys();
        let mut land = |key| self.land(generator, &start.end, start, &key).map(|line| (line, key));
        let Some((waited, _)) = land(Input::Tick) else { return Input::Tick };
        let pile = self.pile(&waited.end.board);
        let drops = keys.filter_map(land).filter(|(line, _)| self.pile(&line.end.board) == pile);
        drops.min_by_key(|(line, _)| line.inputs.len()).map_or(Input::Tick, |(_, key)| key)
    }

    /// Plays `drop`, or the tick where that is no turn, until the piece of `start` has landed.
    fn land(
        &self,
        generator: &mut MoveGenerator,
        start: &Position,
        line: &Line,
        drop: &Input,
    ) -> Option<Line> {
        let fall = |line: &Line| {
            let may_fall = !self.has_landed(start, &line.end);
            [drop, &Input::Tick]
                .into_iter()
                .filter(|_| may_fall)
                .find_map(|input| line.then(generator, input))
        };
        let last = std::iter::successors(Some(line.clone()), fall).take(MAX_FALL).last();
        last.filter(|line| self.has_landed(start, &line.end))
    }

    /// A pile that shrinks for no points is only a piece that sticks out of the board.
    fn has_landed(&self, start: &Position, now: &Position) -> bool {
        let (before, after) = (self.pile_size(&start.board), self.pile_size(&now.board));
        now.over || after > before || (after < before && now.score != start.score)
    }

    fn is_in_pile(&self, tile: Tile) -> bool {
        tile != EMPTY && !self.passing_tiles.contains(&tile)
    }

    fn pile(&self, board: &Board) -> Vec<Tile> {
        board.tiles().iter().map(|&tile| if self.is_in_pile(tile) { tile } else { EMPTY }).collect()
    }

    fn pile_size(&self, board: &Board) -> usize {
        board.tiles().iter().filter(|&&tile| self.is_in_pile(tile)).count()
    }

    /// The parts are compared in their order.
    fn merit(&self, generator: &mut MoveGenerator, start: &Position, line: &Line) -> (bool, bool, f64, i64) {
        let Line { end, .. } = line;
        let value = generator.model.evaluate(end).unwrap_or_else(|| -self.pile_cost(&end.board));
        (end.won && !start.won, !end.over, value, end.score)
    }

    fn pile_cost(&self, board: &Board) -> f64 {
        let size = board.size();
        // The walls and the floor count as tiles, but the space above the board does not.
        let is_solid = |x, y| size.cell(x, y).map_or(y > 0, |cell| self.is_in_pile(board.get(cell)));
        let cost = |(x, y): (i64, i64)| {
            if is_solid(x, y) {
                return HEIGHT * (size.height() as i64 - y) as f64;
            }
            let beside = u8::from(is_solid(x - 1, y)) + u8::from(is_solid(x + 1, y));
            let above_and_below = u8::from(is_solid(x, y - 1)) + u8::from(is_solid(x, y + 1));
            ROW_TRANSITION * f64::from(beside) + COLUMN_TRANSITION * f64::from(above_and_below)
        };
        size.cells().map(|cell| cost((cell.x as i64 + 1, cell.y as i64 + 1))).sum()
    }
}

impl Line {
    /// The line with one more input, and with the tick too if that is then due. Returns `None` if the input is no turn.
    fn then(&self, generator: &mut MoveGenerator, input: &Input) -> Option<Self> {
        let end = generator.play(&self.end, input)?;
        let line = Self { inputs: [&self.inputs[..], std::slice::from_ref(input)].concat(), end };
        match generator.model.due_tick(&line.end) {
            Some(tick) => line.then(generator, &tick),
            None => Some(line),
        }
    }
}
