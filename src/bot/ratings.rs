//! The values that a search gives to moves, and how they become grades and reasons. The values themselves are too
//! rough to show.

use serde::{Deserialize, Serialize};

use super::model::{LOSS, LuaModel, Model, with_own_dice};
use crate::engine::{Board, Cell, Direction, EMPTY, Input, Position, Rules, Tile};
use crate::script::Script;
use crate::text::{count, grouped};

/// What a win adds and a loss takes away on [`Scale::Rollouts`].
pub(super) const ROLLOUT_END: f64 = 400.0;

/// The share that a doubtful or a bad move gives up: of the points to come, or of the chance to survive as far as the
/// search can see.
const DOUBTFUL_SHARE: f64 = 0.1;
const BAD_SHARE: f64 = 0.3;
/// The gap in heuristic value at which a trained net finds most moves of 2048 doubtful.
const DOUBTFUL_HEURISTIC_GAP: f64 = 32_000.0;
/// A smaller chance is lost in the noise.
const MIN_CHANCE: f64 = 0.01;

/// A tile is walled in when all its neighbours are at least this many times as large.
const WALLED_IN_RATIO: Tile = 4;
/// The largest tile belongs in a corner once it is this many times the smallest.
const CORNER_RATIO: Tile = 32;
/// Missed points are mentioned only from this share of the largest tile.
const NOTABLE_POINTS: f64 = 0.125;

/// The moves that were compared. Each has its first input and its value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ratings {
    pub scale: Scale,
    pub values: Vec<(Input, f64)>,
}

/// What the values of [`Ratings`] measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Scale {
    /// Only their order means anything.
    #[default]
    Order,
    /// There was no reason to prefer any move, so one was picked at random.
    Random,
    /// There are no values, because it is proved that no move leads to a win.
    NoWin,
    /// The mean results of rollouts, in which the points of an average move count as 1.
    Rollouts,
    /// The heuristic for merging games.
    Heuristic,
    /// The points that a net expects from here on.
    Points,
}

/// How a move compares with the best one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// The hint's own move.
    Best,
    /// It gives up little.
    Good,
    /// It gives up a tenth of the game's prospects, or leaves a much worse board.
    Doubtful,
    /// It gives up three tenths of them.
    Bad,
}

/// The directions that could be graded, from the best to the worst.
pub type Grades = Vec<(Direction, Grade)>;

impl Grade {
    /// The word for the screen and for JSON.
    pub fn name(self) -> &'static str {
        ["best", "good", "doubtful", "bad"][self as usize]
    }
}

impl Ratings {
    /// The ratings of a choice that was made without comparing moves.
    pub fn only(input: Option<&Input>) -> Self {
        Self { scale: Scale::Order, values: Vec::from_iter(input.map(|input| (input.clone(), 0.0))) }
    }

    /// Averages the moves that are in all the ratings. If there are none, returns the first ratings.
    pub fn mean(all: &[Self]) -> Self {
        let Some(first) = all.iter().find(|ratings| !ratings.values.is_empty()) else {
            return Self::default();
        };
        let mean = |(input, _): &(Input, f64)| {
            let sum: Option<f64> =
                all.iter().map(|it| it.value(input).filter(|_| it.scale == first.scale)).sum();
            Some((input.clone(), sum? / all.len() as f64))
        };
        let values: Vec<_> = first.values.iter().filter_map(mean).collect();
        if values.is_empty() { first.clone() } else { Self { scale: first.scale, values } }
    }

    /// The first of the moves with the highest value.
    pub fn best(&self) -> Option<&Input> {
        self.values.iter().min_by(|(_, a), (_, b)| b.total_cmp(a)).map(|(input, _)| input)
    }

    pub fn best_value(&self) -> Option<f64> {
        self.value(self.best()?)
    }

    /// Grades the directions in the `position` that was rated. Returns none if only the best one has a grade.
    pub fn grade_directions(&self, script: &Script, position: &Position) -> Grades {
        let mut values = self.values.clone();
        values.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let graded = |(input, _): &(Input, f64)| match *input {
            Input::Move(direction) => Some((direction, self.grade(script, position, input)?)),
            _ => None,
        };
        let mut grades: Grades = values.iter().filter_map(graded).collect();
        grades.sort_by_key(|&(_, grade)| grade);
        if grades.iter().all(|&(_, grade)| grade == Grade::Best) { Grades::new() } else { grades }
    }

    /// Grades a move for hints and reviews alike. Returns `None` if the move was not rated, or if the scale does
    /// not say how much worse it is.
    pub fn grade(&self, script: &Script, position: &Position, input: &Input) -> Option<Grade> {
        let grade = self.grade_by_value(input)?;
        // Leaving the corner usually goes well, so it costs little on average. But it is a needless risk.
        let leaves_corner = || {
            let (mut model, before) = (LuaModel::new(script), &with_own_dice(position));
            let (played, better) = (model.act(before, input)?, model.act(before, self.best()?)?);
            let (played, better) = (played.position(), better.position());
            Some(Comparison { script, before, played, better }.leaves_corner())
        };
        Some(if grade == Grade::Good && leaves_corner() == Some(true) { Grade::Doubtful } else { grade })
    }

    /// Says why `input`, which led from `before` to `played`, is worse than the best move: "leaves one free cell".
    pub fn reason(&self, script: &Script, before: &Position, input: &Input, played: &Position) -> String {
        let better = self.best().and_then(|best| LuaModel::new(script).play(before, best));
        let visible =
            better.and_then(|better| Comparison { script, before, played, better: &better }.reason());
        let general = match self.scale {
            Scale::Points => "leaves a board with fewer points to come",
            _ if self.survival_lost(input) >= Some(MIN_CHANCE) => {
                "makes a loss within a few moves more likely"
            }
            _ => "leads to worse boards within a few moves",
        };
        visible.unwrap_or_else(|| general.to_owned())
    }

    fn value(&self, input: &Input) -> Option<f64> {
        self.values.iter().find(|(rated, _)| rated == input).map(|&(_, value)| value)
    }

    /// The share of the best move's chance of survival that `input` gives up.
    fn survival_lost(&self, input: &Input) -> Option<f64> {
        let loss = if self.scale == Scale::Rollouts { -ROLLOUT_END } else { LOSS };
        let [best, own] =
            [self.best_value()?, self.value(input)?].map(|it| 1.0 - (it / loss).clamp(0.0, 1.0));
        Some((best - own) / best.max(MIN_CHANCE))
    }

    fn grade_by_value(&self, input: &Input) -> Option<Grade> {
        if self.best()? == input {
            return Some(Grade::Best);
        }
        let (best, survival_lost) = (self.best_value()?, self.survival_lost(input)?);
        let gap = best - self.value(input)?;
        // Beside a win that is in sight, a slower win would look like a loss.
        let sees_a_win = best > -LOSS;
        let lost = match self.scale {
            Scale::Points => gap / best.abs().max(1.0),
            Scale::Rollouts => survival_lost,
            _ if survival_lost >= DOUBTFUL_SHARE => survival_lost,
            Scale::Heuristic if !sees_a_win && gap >= DOUBTFUL_HEURISTIC_GAP => return Some(Grade::Doubtful),
            Scale::Heuristic if !sees_a_win => return Some(Grade::Good),
            _ => return None,
        };
        Some(match lost {
            BAD_SHARE.. => Grade::Bad,
            DOUBTFUL_SHARE.. => Grade::Doubtful,
            _ => Grade::Good,
        })
    }
}

/// A position, where the played move led from there, and where the better move would have led.
struct Comparison<'a> {
    script: &'a Script,
    before: &'a Position,
    played: &'a Position,
    better: &'a Position,
}

impl Comparison<'_> {
    /// The most serious fault on the board that the played move has and the better move avoids.
    fn reason(&self) -> Option<String> {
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
    fn leaves_corner(&self) -> bool {
        let is_cornered = |position: &Position| {
            let board = &position.board;
            board.size().cells().any(|cell| board.get(cell) >= self.top() && self.is_corner(board, cell))
        };
        let smallest = self.before.board.tiles().iter().filter(|&&tile| tile > 0).min();
        let is_large = smallest.is_some_and(|smallest| self.top() >= CORNER_RATIO * smallest);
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
            tile > 0 && self.neighbours(board, cell).all(|other| other >= WALLED_IN_RATIO * tile)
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

    /// A cell is a corner if every line through it ends there.
    fn is_corner(&self, board: &Board, cell: Cell) -> bool {
        let is_open = |direction| self.neighbour(board, cell, direction).is_some();
        self.script.input_kinds().shape.axes().all(|axis| !is_open(axis) || !is_open(axis.opposite()))
    }

    fn neighbours(&self, board: &Board, cell: Cell) -> impl Iterator<Item = Tile> {
        let directions = self.script.input_kinds().shape.directions().iter();
        directions.filter_map(move |&direction| self.neighbour(board, cell, direction))
    }

    /// Returns `None` for a neighbour that is off the board or a hole.
    fn neighbour(&self, board: &Board, cell: Cell, direction: Direction) -> Option<Tile> {
        let tile = board.get(board.size().neighbour(cell, direction)?);
        (!self.script.variant().manifest().is_hole(tile)).then_some(tile)
    }
}
