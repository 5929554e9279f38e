//! The packed model: the fast path for mods that only slide, merge and spawn.
//!
//! A cell is a code and a line is a word, and what a line slides into is looked up. Every answer first comes from the
//! engine and the mod. If one turns out to depend on more of the game than is kept here, the work is thrown away and
//! done again through Lua. So the fast path never changes a result.

mod cache;
mod grid;

use std::array::from_fn;
use std::rc::Rc;

use super::heuristic::Ranks;
use super::model::{Algorithm, GameResult, LuaModel, Model, Status, play_out, sample_spawns};
use crate::diagnostic::Result;
use crate::engine::{Dice, Direction, Input, MAX_NUMBER, Piece, Position, Rules, Shape, Size, Tile};
use crate::script::{Hook, Mode, Script};
use cache::{Cache, CodedTile, MAX_SMALL_LINE, Slid};
use grid::{Cells, Grid, Line, line_with};

/// Runs work in the packed model. A method returns `None` if the work has to be done through Lua instead.
pub(super) struct FastPath {
    /// `None` once it is clear that the mod's hooks rule the fast path out.
    script: Option<Rc<Script>>,
    cache: Option<Cache>,
}

/// Runs `$work` in the smallest model that the position fits in.
macro_rules! in_fitting_model {
    ($fast_path:expr, $position:expr, |$model:ident, $node:ident| $work:expr) => {{
        let size = $position.board.size();
        let cache = $fast_path.cache_for(size)?;
        let result = match (cache.script.input_kinds().shape, size.width().max(size.height())) {
            (Shape::Square, ..=4) => PackedModel::<1, false>::enter(cache, $position, |$model, $node| $work),
            (Shape::Square, 5) => PackedModel::<3, false>::enter(cache, $position, |$model, $node| $work),
            (Shape::Square, _) => PackedModel::<4, false>::enter(cache, $position, |$model, $node| $work),
            (Shape::Hex, ..=5) => PackedModel::<3, true>::enter(cache, $position, |$model, $node| $work),
            (Shape::Hex, _) => PackedModel::<4, true>::enter(cache, $position, |$model, $node| $work),
        };
        $fast_path.if_valid(result)
    }};
}

impl FastPath {
    pub fn new(script: &Rc<Script>) -> Self {
        let ruled_out_by = [Hook::After, Hook::Inputs, Hook::Tick, Hook::Type, Hook::Player];
        let has_more = ruled_out_by.into_iter().any(|hook| script.has(hook));
        let allowed = script.input_kinds().arrows && !has_more && script.mode() != Mode::Reference;
        Self { script: allowed.then(|| script.clone()), cache: None }
    }

    pub fn play_at_random(&mut self, start: &Position, seed: u64, max_turns: u64) -> Option<GameResult> {
        if !self.has_every_input() {
            return None;
        }
        in_fitting_model!(self, start, |model, node| play_out(model, node, seed, max_turns, |_, _| None))
    }

    /// Gives the heuristic its ranks, for boards of this size.
    pub fn set_ranks(&mut self, ranks: &Rc<Ranks>, size: Size) {
        if let Some(cache) = self.cache_for(size) {
            cache.set_ranks(ranks);
        }
    }

    /// The algorithm gets no inputs but the engine's own slides. After `None`, it must forget what it has gathered in this run.
    pub fn run<A: Algorithm>(&mut self, position: &Position, algorithm: &mut A) -> Option<A::Output> {
        in_fitting_model!(self, position, |model, node| algorithm.run(model, node))
    }

    /// Runs `algorithm` here if possible, and otherwise in [`LuaModel::for_net`].
    pub fn run_for_net<A: Algorithm>(
        &mut self,
        script: &Script,
        position: &Position,
        algorithm: &mut A,
    ) -> Result<A::Output> {
        if self.has_every_input()
            && let Some(output) = self.run(position, algorithm)
        {
            return Ok(output);
        }
        script.forget_reads();
        let mut model = LuaModel::for_net(script);
        let output = algorithm.run(&mut model, position.clone());
        model.check().map(|()| output)
    }

    fn has_every_input(&self) -> bool {
        self.script.as_ref().is_some_and(|script| {
            !script.has(Hook::Move)
                && !script.input_kinds().has_cursor()
                && script.input_kinds().actions.is_empty()
        })
    }

    fn cache_for(&mut self, size: Size) -> Option<&mut Cache> {
        let script = self.script.as_ref().filter(|_| size.width().max(size.height()) <= 8)?;
        self.cache.take_if(|cache| cache.size != size);
        Some(self.cache.get_or_insert_with(|| Cache::new(script.clone(), size)))
    }

    fn if_valid<T>(&mut self, result: T) -> Option<T> {
        if self.cache.as_ref()?.is_invalid {
            (self.script, self.cache) = (None, None);
            return None;
        }
        Some(result)
    }

    #[cfg(test)]
    pub fn was_taken(&self) -> bool {
        self.cache.is_some()
    }
}

/// A board that fits in a [`Grid`] of this many words. Its shape is a constant, so that a square board pays
/// nothing for diagonals.
struct PackedModel<'a, const WORDS: usize, const HEX: bool> {
    cache: &'a mut Cache,
    /// 1 in each cell that is on the board.
    cells: Grid<WORDS>,
    keep_playing: bool,
    /// For each diagonal, the rotation in bits that pushes it to the left end of a row, and to the right end.
    pushes: [[u8; 16]; 2],
}

#[derive(Clone, Copy)]
struct Node<const WORDS: usize> {
    grid: Grid<WORDS>,
    score: i64,
    moves: i64,
    /// The largest tile.
    max: CodedTile,
    dice: Dice,
    won: bool,
    over: bool,
}

impl<'a, const WORDS: usize, const HEX: bool> PackedModel<'a, WORDS, HEX> {
    const SIDE: usize = Grid::<WORDS>::SIDE;

    fn enter<T>(
        cache: &'a mut Cache,
        position: &Position,
        work: impl FnOnce(&mut Self, Node<WORDS>) -> T,
    ) -> T {
        let Position { ref board, score, moves, dice, won, over, .. } = *position;
        let (mut grid, mut cells, mut max) = (Grid::EMPTY, Grid::EMPTY, CodedTile::NONE);
        for cell in board.size().cells() {
            let tile = cache.encode(board.piece(cell));
            grid.put_row(cell.y, line_with(cell.x, tile.code()));
            cells.put_row(cell.y, line_with(cell.x, 1));
            max = max.max(tile);
        }
        // Far from the limit, counting moves needs no check.
        cache.is_invalid |= moves > MAX_NUMBER / 2;
        let keep_playing = cache.script.keeps_playing();
        let pushes = if HEX { pushes(board.size()) } else { Default::default() };
        work(
            &mut Self { cache, cells, keep_playing, pushes },
            Node { grid, score, moves, max, dice, won, over },
        )
    }

    /// Returns `None` if nothing moves.
    #[inline(always)]
    fn slide(&mut self, grid: Grid<WORDS>, direction: Direction) -> Option<Slid<Grid<WORDS>>> {
        // A diagonal is never longer than a row, so it is pushed to the end of one and slides as that would.
        let (table, pushes) = match direction {
            Direction::DownLeft if HEX => (Direction::Left, Some(&self.pushes[0])),
            Direction::UpRight if HEX => (Direction::Right, Some(&self.pushes[1])),
            _ => (direction, None),
        };
        let table = self.cache.slide_table(table);
        // Usually every line is small and known. A slide that assumes so calls nothing, and stays in registers.
        // It empties any other line, so if it finds that nothing moves, it is right.
        if let Some(grid) = grid.if_only_low().filter(|_| Self::SIDE <= MAX_SMALL_LINE)
            && let Some(look_up) = self.cache.small_slides(table, Self::SIDE)
            && let slid = Self::slide_lines(grid, direction, pushes, look_up)?
            && slid.max != CodedTile::UNKNOWN
        {
            return Some(slid);
        }
        Self::slide_lines(grid, direction, pushes, |line| self.cache.slide(table, line, Self::SIDE))
    }

    /// Slides the diagonals if there are `pushes` for them, and otherwise the rows or the columns.
    #[inline(always)]
    fn slide_lines(
        grid: Grid<WORDS>,
        direction: Direction,
        pushes: Option<&[u8; 16]>,
        mut look_up: impl FnMut(Line) -> Slid<Line>,
    ) -> Option<Slid<Grid<WORDS>>> {
        let (mut points, mut max) = (0, CodedTile::NONE);
        let mut add = |slid: Slid<Line>| {
            (points, max) = (points + slid.points, max.max(slid.max));
            slid.cells
        };
        if let Some(&pushes) = pushes {
            let mut diagonals = grid.diagonals();
            for (line, push) in diagonals.iter_mut().zip(pushes).take(2 * Self::SIDE - 1) {
                *line = add(look_up(line.rotate_left(push.into()))).rotate_right(push.into());
            }
            let cells = Grid::from_diagonals(&diagonals);
            return cells.differs_from(&grid).then_some(Slid { cells, points, max });
        }
        let (before, mut after) = (grid.transposed_if(direction.is_vertical()), Grid::EMPTY);
        for (y, &row) in before.rows()[..Self::SIDE].iter().enumerate() {
            after.put_row(y, add(look_up(row)));
        }
        let cells = after.transposed_if(direction.is_vertical());
        after.differs_from(&before).then_some(Slid { cells, points, max })
    }

    #[inline(always)]
    fn judge(&mut self, mut node: Node<WORDS>) -> Node<WORDS> {
        let cache = self.cache.hook_answers(node.max);
        node.won |= cache.win;
        node.over = (node.won & !self.keep_playing) | cache.lose | self.cache.is_invalid;
        node
    }
}

/// The first and the last column that have a cell whose `x + y` is `sum`.
#[inline(always)]
fn columns_of_diagonal(size: Size, sum: usize) -> (usize, usize) {
    (sum.saturating_sub(size.height() - 1), sum.min(size.width() - 1))
}

fn pushes(size: Size) -> [[u8; 16]; 2] {
    let bits = |cells: usize| (cells % 16 * 4) as u8;
    [
        from_fn(|sum| bits(columns_of_diagonal(size, sum).0.wrapping_neg())),
        from_fn(|sum| bits(size.width() - 1 - columns_of_diagonal(size, sum).1)),
    ]
}

impl<const WORDS: usize> Node<WORDS> {
    #[inline(always)]
    fn with(mut self, empty: &Cells<WORDS>, cell: usize, tile: CodedTile) -> Self {
        self.grid = self.grid.with(empty, cell, tile.code());
        self.max = self.max.max(tile);
        self
    }
}

impl<const WORDS: usize, const HEX: bool> Model for PackedModel<'_, WORDS, HEX> {
    type Node = Node<WORDS>;
    type Afterstate = Node<WORDS>;
    type Key = (Grid<WORDS>, bool);
    type Input = Direction;
    type Inputs = &'static [Direction];

    #[inline(always)]
    fn inputs(&mut self, _: &Node<WORDS>) -> Self::Inputs {
        (if HEX { Shape::Hex } else { Shape::Square }).directions()
    }

    #[inline(always)]
    fn act(&mut self, node: &Node<WORDS>, &direction: &Direction) -> Option<Node<WORDS>> {
        let Slid { cells: grid, points, max } = self.slide(node.grid, direction)?;
        let score = node.score + points;
        self.cache.is_invalid |= score.abs() > MAX_NUMBER;
        Some(Node { grid, score, moves: node.moves + 1, max, ..*node })
    }

    #[inline(always)]
    fn finish(&mut self, mut node: Node<WORDS>) -> Node<WORDS> {
        let (empty, cache) = (node.grid.empty_cells(&self.cells), self.cache.hook_answers(node.max));
        if let Some(odds) = cache.odds.as_ref().filter(|_| empty.count() > 0) {
            let (cell, tile) = odds.draw(empty.count(), &mut node.dice);
            node = node.with(&empty, cell, cache.spawned[tile]);
        }
        self.judge(node)
    }

    fn outcomes(&mut self, after: &Node<WORDS>, outcomes: &mut Vec<(f64, Node<WORDS>)>) {
        let (empty, cache, first) =
            (after.grid.empty_cells(&self.cells), self.cache.hook_answers(after.max), outcomes.len());
        match cache.odds.as_ref().filter(|_| empty.count() > 0) {
            Some(odds) => sample_spawns(odds, empty.count(), |cell, tile, chance| {
                outcomes.push((chance, after.with(&empty, cell, cache.spawned[tile])))
            }),
            None => outcomes.push((1.0, *after)),
        }
        for (_, node) in &mut outcomes[first..] {
            *node = self.judge(*node);
        }
    }

    #[inline(always)]
    fn heuristic(&mut self, after: &Node<WORDS>) -> f64 {
        let (grid, size, mut value) = (after.grid, self.cache.size, 0);
        for &row in &grid.rows()[..size.height()] {
            value += self.cache.value(row, size.width(), Self::SIDE);
        }
        for &column in &grid.transposed_if(true).rows()[..size.width()] {
            value += self.cache.value(column, size.height(), Self::SIDE);
        }
        if HEX {
            for (sum, line) in grid.diagonals().into_iter().enumerate().take(size.width() + size.height() - 1)
            {
                // A line has the same value from either end.
                let (first, last) = columns_of_diagonal(size, sum);
                value += self.cache.value(line >> (4 * first), last + 1 - first, Self::SIDE);
            }
        }
        value as f64
    }

    fn key(&self, after: &Node<WORDS>) -> Self::Key {
        (after.grid, after.won)
    }

    fn to_input(direction: &Direction) -> Input {
        Input::Move(*direction)
    }

    #[inline(always)]
    fn pieces(&self, after: &Node<WORDS>) -> impl Iterator<Item = Piece> {
        let width = self.cache.size.width().min(Self::SIDE);
        let rows = after.grid.rows().into_iter().take(self.cache.size.height());
        rows.flat_map(move |row| self.cache.pieces(row, width))
    }

    #[inline(always)]
    fn score(after: &Node<WORDS>) -> i64 {
        after.score
    }

    #[inline(always)]
    fn status(node: &Node<WORDS>) -> Status {
        Status { score: node.score, moves: node.moves, won: node.won, over: node.over }
    }

    fn top_tile(node: &Node<WORDS>) -> Tile {
        node.max.tile()
    }

    fn position(&self, node: &Node<WORDS>, start: &Position) -> Position {
        let (Node { score, moves, dice, won, over, .. }, mut board) = (*node, start.board.clone());
        board.size().cells().zip(self.pieces(node)).for_each(|(cell, piece)| board.put(cell, piece));
        Position { board, score, moves, dice, won, over, ..start.clone() }
    }
}
