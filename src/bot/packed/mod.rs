//! The packed model: the fast path for mods that only slide, merge and spawn.
//!
//! A cell is a byte and a line is a word, and what a line slides into is looked up. Every answer first comes from the
//! engine and the mod. If one turns out to depend on more of the game than is kept here, the work is thrown away and
//! done again through Lua. So the fast path never changes a result.

mod cache;
mod grid;

use std::array::from_fn;
use std::rc::Rc;

use super::heuristic::Ranks;
use super::model::{Algorithm, GameResult, LuaModel, Model, Status, play_out, sample_spawns};
use crate::diagnostic::Result;
use crate::engine::{Dice, Direction, EMPTY, Input, MAX_NUMBER, Piece, Position, Rules, Shape, Size, Tile};
use crate::script::{Hook, Mode, Script};
use cache::{Cache, NO_TILE};
use grid::{Cells, Grid};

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
            (Shape::Square, ..=4) => PackedModel::<2, false>::enter(cache, $position, |$model, $node| $work),
            (Shape::Square, 5) => PackedModel::<5, false>::enter(cache, $position, |$model, $node| $work),
            (Shape::Square, _) => PackedModel::<8, false>::enter(cache, $position, |$model, $node| $work),
            (Shape::Hex, ..=5) => PackedModel::<5, true>::enter(cache, $position, |$model, $node| $work),
            (Shape::Hex, _) => PackedModel::<8, true>::enter(cache, $position, |$model, $node| $work),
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
    /// The largest tile, or [`NO_TILE`].
    max: Tile,
    dice: Dice,
    won: bool,
    over: bool,
}

impl<'a, const WORDS: usize, const HEX: bool> PackedModel<'a, WORDS, HEX> {
    const SHAPE: Shape = if HEX { Shape::Hex } else { Shape::Square };
    const SIDE: usize = Grid::<WORDS>::SIDE;

    fn enter<T>(
        cache: &'a mut Cache,
        position: &Position,
        work: impl FnOnce(&mut Self, Node<WORDS>) -> T,
    ) -> T {
        let Position { ref board, score, moves, dice, won, over, .. } = *position;
        let (mut grid, mut cells) = (Grid::EMPTY, Grid::EMPTY);
        for cell in board.size().cells() {
            grid.put(cell, cache.code(board.piece(cell)));
            cells.put(cell, 1);
        }
        let max = Some(board.max()).filter(|&max| max != EMPTY).unwrap_or(NO_TILE);
        // Far from the limit, counting moves needs no check.
        cache.is_invalid |= moves > MAX_NUMBER / 2;
        let keep_playing = cache.script.keeps_playing();
        let pushes = if HEX { pushes(board.size()) } else { Default::default() };
        work(
            &mut Self { cache, cells, keep_playing, pushes },
            Node { grid, score, moves, max, dice, won, over },
        )
    }

    /// Returns the grid after the slide, the points and the largest tile, or `None` if nothing moves.
    #[inline(always)]
    fn slide_straight(
        &mut self,
        grid: Grid<WORDS>,
        direction: Direction,
    ) -> Option<(Grid<WORDS>, i64, Tile)> {
        let before = grid.transposed_if(direction.is_vertical());
        let (mut after, mut points, mut max) = (Grid::EMPTY, 0, NO_TILE);
        let table = self.cache.slide_table(direction);
        for y in 0..Self::SIDE {
            let slid = self.cache.slide(table, before.row(y), Self::SIDE);
            after.put_row(y, slid.line);
            (points, max) = (points + slid.points, max.max(slid.max));
        }
        after.differs_from(&before).then(|| (after.transposed_if(direction.is_vertical()), points, max))
    }

    /// A diagonal is never longer than a row, so it is pushed to the end of one and slides as that would.
    #[inline(always)]
    fn slide_diagonally(
        &mut self,
        grid: Grid<WORDS>,
        direction: Direction,
    ) -> Option<(Grid<WORDS>, i64, Tile)> {
        let (mut diagonals, mut points, mut max) = (grid.diagonals(), 0, NO_TILE);
        let is_rightwards = direction == Direction::UpRight;
        let table = self.cache.slide_table(if is_rightwards { Direction::Right } else { Direction::Left });
        let pushes = self.pushes[usize::from(is_rightwards)];
        for (line, push) in diagonals.iter_mut().zip(pushes).take(2 * Self::SIDE - 1) {
            let slid = self.cache.slide(table, line.rotate_left(push.into()), Self::SIDE);
            *line = slid.line.rotate_right(push.into());
            (points, max) = (points + slid.points, max.max(slid.max));
        }
        let after = Grid::from_diagonals(&diagonals);
        after.differs_from(&grid).then_some((after, points, max))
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
    let bits = |cells: usize| (cells % 8 * 8) as u8;
    [
        from_fn(|sum| bits(columns_of_diagonal(size, sum).0.wrapping_neg())),
        from_fn(|sum| bits(size.width() - 1 - columns_of_diagonal(size, sum).1)),
    ]
}

impl<const WORDS: usize> Node<WORDS> {
    #[inline(always)]
    fn with(mut self, empty: &Cells<WORDS>, cell: usize, (code, tile): (u8, Tile)) -> Self {
        self.grid = self.grid.with(empty, cell, code);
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
        Self::SHAPE.directions()
    }

    #[inline(always)]
    fn act(&mut self, node: &Node<WORDS>, &direction: &Direction) -> Option<Node<WORDS>> {
        let (grid, points, max) = if HEX && direction.is_diagonal() {
            self.slide_diagonally(node.grid, direction)?
        } else {
            self.slide_straight(node.grid, direction)?
        };
        let score = node.score + points;
        if score.abs() > MAX_NUMBER {
            self.cache.is_invalid = true;
        }
        Some(Node { grid, score, moves: node.moves + 1, max, ..*node })
    }

    #[inline(always)]
    fn finish(&mut self, mut node: Node<WORDS>) -> Node<WORDS> {
        let (empty, cache) = (node.grid.empty_cells(&self.cells), self.cache.hook_answers(node.max));
        if let Some(odds) = cache.odds.as_deref().filter(|_| empty.count() > 0) {
            let (cell, tile) = odds.draw(empty.count(), &mut node.dice);
            node = node.with(&empty, cell, cache.spawned[tile]);
        }
        self.judge(node)
    }

    fn outcomes(&mut self, after: &Node<WORDS>, outcomes: &mut Vec<(f64, Node<WORDS>)>) {
        let (empty, cache, first) =
            (after.grid.empty_cells(&self.cells), self.cache.hook_answers(after.max), outcomes.len());
        match cache.odds.as_deref().filter(|_| empty.count() > 0) {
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
        let (rows, columns, size) = (after.grid, after.grid.transposed_if(true), self.cache.size);
        let mut value = 0;
        for index in 0..Self::SIDE {
            if index < size.height() {
                value += self.cache.value(rows.row(index), size.width(), Self::SIDE);
            }
            if index < size.width() {
                value += self.cache.value(columns.row(index), size.height(), Self::SIDE);
            }
        }
        if HEX {
            for (sum, line) in rows.diagonals().into_iter().enumerate().take(size.width() + size.height() - 1)
            {
                let (first, last) = columns_of_diagonal(size, sum);
                let from_the_top = (line << (8 * (7 - last))).swap_bytes();
                value += self.cache.value(from_the_top, last + 1 - first, Self::SIDE);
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
        let size = self.cache.size;
        let codes = (0..size.height())
            .flat_map(move |y| after.grid.row(y).to_le_bytes().into_iter().take(size.width()));
        codes.map(|code| self.cache.piece(code))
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
        if node.max == NO_TILE { EMPTY } else { node.max }
    }

    fn position(&self, node: &Node<WORDS>, start: &Position) -> Position {
        let (Node { score, moves, dice, won, over, .. }, mut board) = (*node, start.board.clone());
        board.size().cells().zip(self.pieces(node)).for_each(|(cell, piece)| board.put(cell, piece));
        Position { board, score, moves, dice, won, over, ..start.clone() }
    }
}
