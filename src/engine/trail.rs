//! Follows tiles through a turn, so that any mod's moves can be animated.

use serde::Serialize;

use super::{Board, Cell, EMPTY, Size};

/// The net effect of a turn on one tile, however many steps the rules took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TileEvent {
    /// The tile that began the turn on `from` got as far as `to`.
    Slid { from: Cell, to: Cell },
    /// The tile that ends the turn here was made by a merge.
    Merged(Cell),
    /// The tile that ends the turn here is new.
    Appeared(Cell),
    /// The tile that began the turn on `from` left the board at `at`, and nothing took its place.
    Vanished { from: Cell, at: Cell },
}

#[derive(Clone, Copy, Debug, Default)]
struct Trace {
    /// Where the cell's tile began the turn, if it is that old.
    origin: Option<Cell>,
    merged: bool,
}

/// Its size is bounded by the board's, even if the rules never stop moving tiles.
#[derive(Clone, Debug)]
pub(super) struct Trail {
    size: Size,
    traces: Vec<Trace>,
    /// Where tiles that are gone began and ended.
    ended: Vec<(Cell, Cell)>,
}

impl Trail {
    pub fn new(board: &Board) -> Self {
        let trace = |cell| Trace { origin: (board.get(cell) != EMPTY).then_some(cell), merged: false };
        Self { size: board.size(), traces: board.size().cells().map(trace).collect(), ended: Vec::new() }
    }

    fn take(&mut self, cell: Cell) -> Trace {
        std::mem::take(&mut self.traces[self.size.index(cell)])
    }

    fn end(&mut self, trace: Trace, at: Cell) {
        self.ended.extend(trace.origin.map(|origin| (origin, at)));
    }

    pub fn replace(&mut self, cell: Cell) {
        let old = self.take(cell);
        self.end(old, cell);
    }

    pub fn travel(&mut self, from: Cell, to: Cell) {
        self.replace(to);
        self.swap(from, to);
    }

    pub fn swap(&mut self, a: Cell, b: Cell) {
        self.traces.swap(self.size.index(a), self.size.index(b));
    }

    pub fn merge(&mut self, from: Cell, to: Cell) {
        let absorbed = self.take(from);
        self.end(absorbed, to);
        self.traces[self.size.index(to)].merged = true;
    }

    pub fn events(&self, end: &Board) -> Vec<TileEvent> {
        let mut events = Vec::new();
        let slid = |from: Cell, to: Cell| (from != to).then_some(TileEvent::Slid { from, to });
        for &(from, at) in &self.ended {
            events.extend(slid(from, at));
            events.extend((end.get(at) == EMPTY).then_some(TileEvent::Vanished { from, at }));
        }
        for (cell, trace) in self.size.cells().zip(&self.traces).filter(|&(cell, _)| end.get(cell) != EMPTY) {
            events.extend(trace.origin.and_then(|from| slid(from, cell)));
            if trace.merged {
                events.push(TileEvent::Merged(cell));
            } else if trace.origin.is_none() {
                events.push(TileEvent::Appeared(cell));
            }
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::TileEvent::{Appeared, Merged, Slid, Vanished};
    use super::*;
    use crate::engine::testing::{Adding, position};
    use crate::engine::{Direction, Draft, Slide};

    const CELLS: [Cell; 3] = [Cell { x: 0, y: 0 }, Cell { x: 1, y: 0 }, Cell { x: 2, y: 0 }];

    fn events(board: &str, turn: impl FnOnce(&mut Draft)) -> Vec<TileEvent> {
        let mut game = Draft::filmed(&position(board));
        turn(&mut game);
        let end = game.position.clone();
        game.into_motion(&end).events
    }

    fn slide_left(game: &mut Draft) {
        game.slide(&Adding, Direction::Left, Slide::default()).unwrap();
    }

    #[test]
    fn many_steps_are_one_slide_and_a_round_trip_is_none() {
        let [a, b, c] = CELLS;
        let walk = |game: &mut Draft, to| {
            game.move_tile(a, b);
            game.swap(b, to);
        };
        assert_eq!(events("2 . .", |game| walk(game, c)), [Slid { from: a, to: c }]);
        assert_eq!(events("2 . .", |game| walk(game, a)), []);
    }

    #[test]
    fn both_tiles_of_a_merge_slide_to_it() {
        let [a, b, c] = CELLS;
        assert_eq!(
            events(". 2 2", slide_left),
            [Slid { from: c, to: a }, Slid { from: b, to: a }, Merged(a)]
        );
    }

    #[test]
    fn a_tile_vanishes_only_where_nothing_takes_its_place() {
        let [a, b, c] = CELLS;
        let gone = [Slid { from: b, to: a }, Vanished { from: b, at: a }, Vanished { from: a, at: a }];
        assert_eq!(events("3 -3 .", slide_left), gone);
        assert_eq!(events("2 . 4", |game| game.move_tile(a, c)), [Slid { from: a, to: c }]);
    }

    #[test]
    fn a_new_tile_appears_where_it_ends_and_the_same_tile_is_not_new() {
        let [a, _, c] = CELLS;
        let set_then_slide = |game: &mut Draft| {
            game.set(c, 2);
            slide_left(game);
        };
        assert_eq!(events(". . .", set_then_slide), [Appeared(a)]);
        assert_eq!(events("2 . .", |game| game.set(a, 4)), [Appeared(a)]);
        assert_eq!(events("2 . .", |game| game.set(a, 2)), []);
    }
}
