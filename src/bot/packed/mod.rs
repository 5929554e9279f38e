//! The fast world, for mods that only slide, merge and spawn.
//!
//! A cell is a byte and a line is a word, and what a line slides into is looked up. Every answer is
//! first got from the engine and the mod. If one turns out to depend on more of the game than is
//! kept here, the work is thrown away and done again by the engine alone.

mod answers;
mod grid;
mod tables;

use std::array::from_fn;
use std::rc::Rc;

use super::random;
use super::ranks::Ranks;
use super::tally::Ending;
use super::world::{Figures, Job, Standing, World, spawns};
use crate::engine::{Dice, Direction, EMPTY, Input, MAX_NUMBER, Piece, Position, Rules, Shape, Size, Tile};
use crate::script::{Hook, Mode, Script};
use answers::{Answers, NO_TILE};
use grid::{Cells, Grid};

/// The way in: each method gives `None` where the engine has to do the work.
pub(super) struct Shortcut {
    /// `None` once it is clear that the mod's hooks allow no shortcut.
    script: Option<Rc<Script>>,
    answers: Option<Answers>,
}

/// Runs `$work` in the smallest world that the position fits in.
macro_rules! in_fitting_world {
    ($shortcut:expr, $position:expr, |$world:ident, $node:ident| $work:expr) => {{
        let size = $position.board.size();
        let answers = $shortcut.answers_for(size)?;
        let result = match (answers.script.input_kinds().shape, size.width().max(size.height())) {
            (Shape::Square, ..=4) => Packed::<2, false>::enter(answers, $position, |$world, $node| $work),
            (Shape::Square, 5) => Packed::<5, false>::enter(answers, $position, |$world, $node| $work),
            (Shape::Square, _) => Packed::<8, false>::enter(answers, $position, |$world, $node| $work),
            (Shape::Hex, ..=5) => Packed::<5, true>::enter(answers, $position, |$world, $node| $work),
            (Shape::Hex, _) => Packed::<8, true>::enter(answers, $position, |$world, $node| $work),
        };
        $shortcut.if_sound(result)
    }};
}

impl Shortcut {
    pub fn new(script: &Rc<Script>) -> Self {
        let has_more = [Hook::Move, Hook::After, Hook::Inputs].into_iter().any(|hook| script.has(hook));
        let kinds = script.input_kinds();
        let only_slides = kinds.arrows && !kinds.has_cursor() && kinds.actions.is_empty();
        let allowed = only_slides && !has_more && script.mode() != Mode::Reference;
        Self { script: allowed.then(|| script.clone()), answers: None }
    }

    pub fn play_at_random(&mut self, start: &Position, seed: u64, most_turns: u64) -> Option<Ending> {
        in_fitting_world!(self, start, |world, node| random::play(world, node, seed, most_turns))
    }

    /// For the guesses that are made from now on, on a board of this size.
    pub fn rank_by(&mut self, ranks: &Rc<Ranks>, size: Size) {
        if let Some(answers) = self.answers_for(size) {
            answers.rank_by(ranks);
        }
    }

    /// After `None`, whatever the job has gathered meanwhile is worthless.
    pub fn run<J: Job>(&mut self, position: &Position, job: &mut J) -> Option<J::Output> {
        in_fitting_world!(self, position, |world, node| job.run(world, node))
    }

    fn answers_for(&mut self, size: Size) -> Option<&mut Answers> {
        let script = self.script.as_ref().filter(|_| size.width().max(size.height()) <= 8)?;
        self.answers.take_if(|answers| answers.size != size);
        Some(self.answers.get_or_insert_with(|| Answers::new(script.clone(), size)))
    }

    fn if_sound<T>(&mut self, result: T) -> Option<T> {
        if self.answers.as_ref()?.unsound {
            (self.script, self.answers) = (None, None);
            return None;
        }
        Some(result)
    }

    #[cfg(test)]
    pub fn was_taken(&self) -> bool {
        self.answers.is_some()
    }
}

/// A board that fits in a [`Grid`] of this many words. Its shape is a constant, so that a square board pays
/// nothing for diagonals.
struct Packed<'a, const WORDS: usize, const HEX: bool> {
    answers: &'a mut Answers,
    /// 1 in each cell that is on the board.
    cells: Grid<WORDS>,
    keep_playing: bool,
    /// For each diagonal, how many bits to rotate it leftwards to push it to the left end of a row; and to the right.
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
    ended: bool,
}

impl<'a, const WORDS: usize, const HEX: bool> Packed<'a, WORDS, HEX> {
    const SHAPE: Shape = if HEX { Shape::Hex } else { Shape::Square };
    const SIDE: usize = Grid::<WORDS>::SIDE;

    fn enter<T>(
        answers: &'a mut Answers,
        position: &Position,
        work: impl FnOnce(&mut Self, Node<WORDS>) -> T,
    ) -> T {
        let Position { ref board, score, moves, dice, won, over, .. } = *position;
        let (mut grid, mut cells) = (Grid::EMPTY, Grid::EMPTY);
        for cell in board.size().cells() {
            grid.put(cell, answers.code(board.piece(cell)));
            cells.put(cell, 1);
        }
        let max = Some(board.max()).filter(|&max| max != EMPTY).unwrap_or(NO_TILE);
        // Far from the limit, counting moves needs no check.
        answers.unsound |= moves > MAX_NUMBER / 2;
        let keep_playing = answers.script.keeps_playing();
        let pushes = if HEX { pushes(board.size()) } else { Default::default() };
        work(
            &mut Self { answers, cells, keep_playing, pushes },
            Node { grid, score, moves, max, dice, won, ended: over },
        )
    }

    /// The grid after the slide, the points, and the largest tile.
    #[inline(always)]
    fn slide_straight(
        &mut self,
        grid: Grid<WORDS>,
        direction: Direction,
    ) -> Option<(Grid<WORDS>, i64, Tile)> {
        let before = grid.transposed_if(direction.is_vertical());
        let (mut after, mut points, mut max) = (Grid::EMPTY, 0, NO_TILE);
        let table = self.answers.slide_table(direction);
        for y in 0..Self::SIDE {
            let slid = self.answers.slide(table, before.row(y), Self::SIDE);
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
        let table = self.answers.slide_table(if is_rightwards { Direction::Right } else { Direction::Left });
        let pushes = self.pushes[usize::from(is_rightwards)];
        for (line, push) in diagonals.iter_mut().zip(pushes).take(2 * Self::SIDE - 1) {
            let slid = self.answers.slide(table, line.rotate_left(push.into()), Self::SIDE);
            *line = slid.line.rotate_right(push.into());
            (points, max) = (points + slid.points, max.max(slid.max));
        }
        let after = Grid::from_diagonals(&diagonals);
        after.differs_from(&grid).then_some((after, points, max))
    }

    #[inline(always)]
    fn judged(&mut self, mut node: Node<WORDS>) -> Node<WORDS> {
        let answers = self.answers.at_max(node.max);
        node.won |= answers.win;
        node.ended = (node.won & !self.keep_playing) | answers.lose | self.answers.unsound;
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

impl<const WORDS: usize, const HEX: bool> World for Packed<'_, WORDS, HEX> {
    type Node = Node<WORDS>;
    type Moved = Node<WORDS>;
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
            self.answers.unsound = true;
        }
        Some(Node { grid, score, moves: node.moves + 1, max, ..*node })
    }

    #[inline(always)]
    fn finish(&mut self, mut node: Node<WORDS>) -> Node<WORDS> {
        let (empty, answers) = (node.grid.empty_cells(&self.cells), self.answers.at_max(node.max));
        if let Some(odds) = answers.odds.as_deref().filter(|_| empty.count() > 0) {
            let (cell, tile) = odds.draw(empty.count(), &mut node.dice);
            node = node.with(&empty, cell, answers.spawned[tile]);
        }
        self.judged(node)
    }

    fn outcomes(&mut self, moved: &Node<WORDS>, outcomes: &mut Vec<(f64, Node<WORDS>)>) {
        let (empty, answers, first) =
            (moved.grid.empty_cells(&self.cells), self.answers.at_max(moved.max), outcomes.len());
        match answers.odds.as_deref().filter(|_| empty.count() > 0) {
            Some(odds) => spawns(odds, empty.count(), |cell, tile, chance| {
                outcomes.push((chance, moved.with(&empty, cell, answers.spawned[tile])))
            }),
            None => outcomes.push((1.0, *moved)),
        }
        for (_, node) in &mut outcomes[first..] {
            *node = self.judged(*node);
        }
    }

    #[inline(always)]
    fn guess(&mut self, moved: &Node<WORDS>) -> f64 {
        let (rows, columns, size) = (moved.grid, moved.grid.transposed_if(true), self.answers.size);
        let mut worth = 0;
        for index in 0..Self::SIDE {
            if index < size.height() {
                worth += self.answers.worth(rows.row(index), size.width(), Self::SIDE);
            }
            if index < size.width() {
                worth += self.answers.worth(columns.row(index), size.height(), Self::SIDE);
            }
        }
        if HEX {
            for (sum, line) in rows.diagonals().into_iter().enumerate().take(size.width() + size.height() - 1)
            {
                let (first, last) = columns_of_diagonal(size, sum);
                let from_the_top = (line << (8 * (7 - last))).swap_bytes();
                worth += self.answers.worth(from_the_top, last + 1 - first, Self::SIDE);
            }
        }
        worth as f64
    }

    fn key(&self, moved: &Node<WORDS>) -> Self::Key {
        (moved.grid, moved.won)
    }

    fn as_played(direction: &Direction) -> Input {
        Input::Move(*direction)
    }

    #[inline(always)]
    fn pieces(&self, moved: &Node<WORDS>) -> impl Iterator<Item = Piece> {
        let size = self.answers.size;
        let codes = (0..size.height())
            .flat_map(move |y| moved.grid.row(y).to_le_bytes().into_iter().take(size.width()));
        codes.map(|code| self.answers.piece(code))
    }

    #[inline(always)]
    fn score(moved: &Node<WORDS>) -> i64 {
        moved.score
    }

    #[inline(always)]
    fn standing(node: &Node<WORDS>) -> Standing {
        Standing { won: node.won, ended: node.ended }
    }

    fn figures(node: &Node<WORDS>) -> Figures {
        Figures {
            score: node.score,
            moves: node.moves,
            top_tile: if node.max == NO_TILE { EMPTY } else { node.max },
        }
    }
}
