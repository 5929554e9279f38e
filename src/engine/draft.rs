//! A position that a turn is changing. If the turn fails, the draft is simply dropped.

use super::trail::Trail;
use super::{Cell, Direction, EMPTY, Event, MAX_NUMBER, Odds, Position, Rules, Slide, Tile, slide_line};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Draft {
    pub position: Position,
    /// This turn's latest slide that changed anything, with the lines it changed as a bit set.
    slid: Option<(Direction, u64)>,
    trail: Option<Box<Trail>>,
}

impl Draft {
    pub fn new(position: &Position) -> Self {
        Self { position: position.clone(), slid: None, trail: None }
    }

    /// A draft that can tell its [`events`](Self::events).
    pub fn traced(position: &Position) -> Self {
        Self { trail: Some(Box::new(Trail::new(&position.board))), ..Self::new(position) }
    }

    pub fn events(&self) -> Vec<Event> {
        self.trail.as_ref().map(|trail| trail.events(&self.position.board)).unwrap_or_default()
    }

    /// The direction of this turn's latest slide, and the rows or columns it changed, ascending.
    pub fn slid(&self) -> Option<(Direction, Vec<usize>)> {
        self.slid
            .map(|(direction, lines)| (direction, (0..64).filter(|line| lines >> line & 1 == 1).collect()))
    }

    fn trace(&mut self, note: impl FnOnce(&mut Trail)) {
        if let Some(trail) = &mut self.trail {
            note(trail);
        }
    }

    pub fn set(&mut self, cell: Cell, tile: Tile) {
        if self.position.board.get(cell) != tile {
            self.position.board.set(cell, tile);
            self.trace(|trail| trail.replace(cell));
        }
    }

    pub fn move_tile(&mut self, from: Cell, to: Cell) {
        if from != to {
            let board = &mut self.position.board;
            board.set(to, board.get(from));
            board.set(from, EMPTY);
            self.trace(|trail| trail.travel(from, to));
        }
    }

    pub fn swap(&mut self, a: Cell, b: Cell) {
        let board = &mut self.position.board;
        let held = board.get(a);
        board.set(a, board.get(b));
        board.set(b, held);
        self.trace(|trail| trail.swap(a, b));
    }

    /// Slides every tile and adds the points. Returns whether the board changed.
    pub fn slide(&mut self, rules: &impl Rules, direction: Direction, how: Slide) -> Result<bool> {
        let before = self.position.clone();
        let (width, height) = (before.board.size().width(), before.board.size().height());
        let (lines, length) = if direction.is_vertical() { (width, height) } else { (height, width) };
        let (mut changed, mut points) = (0u64, 0i128);
        let mut tiles = Vec::with_capacity(length);
        for line in 0..lines {
            let cell = |from_edge: usize| {
                let along = if direction.is_forward() { length - 1 - from_edge } else { from_edge };
                if direction.is_vertical() { Cell { x: line, y: along } } else { Cell { x: along, y: line } }
            };
            tiles.clear();
            tiles.extend((0..length).map(|index| before.board.get(cell(index))));
            let merge = |sliding, ahead| rules.merge(sliding, ahead, &before);
            slide_line(&mut tiles, &rules.outline().walls, how, merge, |from, to, merged| {
                changed |= 1 << line;
                let (from, to) = (cell(from), cell(to));
                let Some(merged) = merged else { return self.move_tile(from, to) };
                points += i128::from(merged.points);
                self.trace(|trail| trail.merge(from, to));
                self.position.board.set(from, EMPTY);
                match merged.tile {
                    EMPTY => self.set(to, EMPTY),
                    tile => self.position.board.set(to, tile),
                }
            })?;
        }
        self.position.score = add("score", self.position.score, points)?;
        if changed != 0 {
            self.slid = Some((direction, changed));
        }
        Ok(changed != 0)
    }

    /// Runs the spawn rule once.
    pub fn spawn(&mut self, rules: &impl Rules) -> Result<()> {
        if let Some(odds) = rules.spawn(self)? {
            self.place(&odds);
        }
        Ok(())
    }

    /// Puts one of the tiles on a random empty cell, if there is one.
    pub fn place(&mut self, odds: &Odds) {
        let empty_cells = self.position.board.count(EMPTY);
        if empty_cells > 0 {
            let (nth, tile) = odds.draw(empty_cells, &mut self.position.dice);
            let cell = self.position.board.find(EMPTY).nth(nth).expect("drawn below the count");
            self.set(cell, odds.tiles()[tile]);
        }
    }

    pub fn count_move(&mut self) -> Result<()> {
        self.position.moves = add("moves", self.position.moves, 1)?;
        Ok(())
    }
}

fn add(name: &str, count: i64, more: i128) -> Result<i64> {
    let sum = i128::from(count) + more;
    if sum.abs() > i128::from(MAX_NUMBER) {
        return Err(
            Error::new(format!("`game.{name}` would become {sum}")).help("keep it within ±(2^53 - 1)")
        );
    }
    Ok(sum as i64)
}
