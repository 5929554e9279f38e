//! The ways to turn or mirror a board that make no difference to the rules.

use rustc_hash::FxHashSet;

use super::visible::Visible;
use crate::bot::world::World;
use crate::engine::{Board, Position, Shape, Size};
use crate::script::Script;

/// By how many standard deviations two counts may differ and still pass for chance.
const TOLERANCE: f64 = 4.5;

/// `x` and `y`.
pub(super) type Point = (i64, i64);

/// A way to turn or mirror the plane: where a step right leads then, and where a step down does.
#[derive(Clone, Copy)]
pub(super) struct Orientation(Point, Point);

impl Orientation {
    pub fn turn(self, (x, y): Point) -> Point {
        let Self(right, down) = self;
        (x * right.0 + y * down.0, x * right.1 + y * down.1)
    }
}

/// Those that keep neighbours neighbours: 8 for squares and 12 for hexagons. The first changes nothing.
pub(super) fn orientations(shape: Shape) -> Vec<Orientation> {
    let steps: FxHashSet<Point> = shape.directions().iter().map(|direction| direction.delta()).collect();
    let mut ordered = Vec::from_iter(steps.iter().copied());
    ordered.sort_by_key(|&step| (step != (1, 0), step != (0, 1), step));
    let all = ordered.iter().flat_map(|&right| ordered.iter().map(move |&down| Orientation(right, down)));
    all.filter(|it| steps.iter().map(|&step| it.turn(step)).collect::<FxHashSet<_>>() == steps).collect()
}

/// Where each cell goes.
#[derive(Clone, PartialEq)]
pub(super) struct Symmetry(Vec<u8>);

impl Symmetry {
    /// Those that lay the `open` cells on each other, and leave the others. The first changes nothing.
    pub fn of_board(size: Size, shape: Shape, open: &[u8]) -> Vec<Self> {
        let cells = open.iter().map(|&index| size.cell_at(index.into()));
        let points: Vec<Point> = cells.map(|cell| (cell.x as i64, cell.y as i64)).collect();
        let fit = |orientation: Orientation| {
            let turned: Vec<Point> = points.iter().map(|&point| orientation.turn(point)).collect();
            let (from, to) = (turned.iter().min()?, points.iter().min()?);
            let mut places: Vec<u8> = (0..size.area()).map(|index| index as u8).collect();
            for (&index, (x, y)) in open.iter().zip(&turned) {
                let shifted = (x - from.0 + to.0, y - from.1 + to.1);
                places[usize::from(index)] = open[points.iter().position(|&point| point == shifted)?];
            }
            Some(Self(places))
        };
        let mut all = Vec::new();
        for symmetry in orientations(shape).into_iter().filter_map(fit) {
            if !all.contains(&symmetry) {
                all.push(symmetry);
            }
        }
        all
    }

    pub fn of_cells(&self, cells: &[u8]) -> Vec<u8> {
        cells.iter().map(|&cell| self.0[usize::from(cell)]).collect()
    }

    fn image(&self, board: &Board) -> Board {
        let (size, mut image) = (board.size(), board.clone());
        for (cell, &place) in size.cells().zip(&self.0) {
            image.put(size.cell_at(place.into()), board.piece(cell));
        }
        image
    }

    /// Whether the image of each of `samples` has the images of its turns. What follows a turn is left to chance,
    /// so that need only agree on the whole. An image that the rules fail on counts against it.
    pub fn holds(&self, script: &Script, samples: &[Position]) -> bool {
        let (mut world, mut differences) = (Visible::new(script), Differences::new(self.0.len()));
        for sample in samples {
            let mut twins = world.turns(&Position { board: self.image(&sample.board), ..sample.clone() });
            for moved in world.turns(sample) {
                let (board, score) = (self.image(&moved.position().board), moved.position().score);
                let is_twin = |twin: &Position| twin.board == board && twin.score == score;
                let Some(twin) = twins.iter().position(|twin| is_twin(twin.position())) else { return false };
                let end = world.finish(moved);
                let end = Position { board: self.image(&end.board), ..end };
                differences.add(&board, &end, &world.finish(twins.swap_remove(twin)));
            }
            if !twins.is_empty() {
                return false;
            }
        }
        world.unless_failed(differences.pass_for_chance()).unwrap_or(false)
    }
}

/// How often a turn's end had more of something than its twin's, and how often less: of points, of being won, of
/// being over, and of change in each cell.
struct Differences(Vec<(f64, f64)>);

impl Differences {
    fn new(cells: usize) -> Self {
        Self(vec![(0.0, 0.0); 3 + cells])
    }

    fn add(&mut self, moved: &Board, end: &Position, twin: &Position) {
        let measures = |end: &Position| {
            let changes =
                moved.size().cells().map(|cell| (moved.piece(cell) != end.board.piece(cell)).into());
            [end.score, end.won.into(), end.over.into()].into_iter().chain(changes).collect::<Vec<i64>>()
        };
        for ((more, less), (own, other)) in
            self.0.iter_mut().zip(measures(end).into_iter().zip(measures(twin)))
        {
            *more += f64::from(own > other);
            *less += f64::from(own < other);
        }
    }

    fn pass_for_chance(&self) -> bool {
        self.0.iter().all(|(more, less)| (more - less).abs() <= TOLERANCE * (more + less).sqrt())
    }
}
