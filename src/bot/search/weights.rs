//! A linear evaluation function for games that have no `evaluate` and are not like 2048, and the choice of its weights.

use super::moves::{MOVE_EFFORT, MoveGenerator, Profile};
use crate::bot::model::{Effort, LuaModel};
use crate::bot::ratings::ROLLOUT_END;
use crate::engine::turn::{self, Opening};
use crate::engine::{Board, Dice, EMPTY, Piece, Position, Rules, Shape, Tile};
use crate::script::{Hook, Script};

/// A clear board with equal tiles together. That suits most games, so other weights must do clearly better.
const DEFAULT: Weights = Weights { empty_cells: 1.0, perimeter: -0.5, pairs: 0.5, ..Weights::SCORE_ONLY };
const ALTERNATIVES: [Weights; 3] = [
    Weights::SCORE_ONLY,
    Weights { empty_cells: -1.0, ..Weights::SCORE_ONLY },
    Weights { pairs: 1.0, groups: 0.1, ..Weights::SCORE_ONLY },
];
/// The share by which an alternative must beat the default.
const MARGIN: f64 = 0.5;

const TEST_EFFORT: Effort = 2 * MOVE_EFFORT;
/// The test's player takes the best of this many random moves.
const TEST_BREADTH: usize = 8;
const WIN_REWARD: f64 = 100.0;
const SURVIVAL_REWARD: f64 = 0.1;
/// It takes this many lost games to show that putting the end off does not pay.
const MIN_LOSSES: usize = 8;

/// The weights of a few features that any board has. The points of an average move are worth 1.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    pub empty_cells: f64,
    /// For each side of an empty cell that touches a tile or the rim.
    pub perimeter: f64,
    /// For two equal tiles side by side.
    pub pairs: f64,
    /// For each group of connected equal tiles, times the square of its size.
    pub groups: f64,
    /// For each tile that can be captured, times the sixth power of its distance from the centre of them all.
    pub scatter: f64,
    /// For an end without a win.
    pub loss: f64,
}

impl Weights {
    pub const SCORE_ONLY: Self =
        Self { empty_cells: 0.0, perimeter: 0.0, pairs: 0.0, groups: 0.0, scatter: 0.0, loss: -ROLLOUT_END };

    /// The mod's `evaluate` if it has one, and otherwise the weighted features.
    pub fn value(&self, generator: &mut MoveGenerator, position: &Position) -> f64 {
        generator.spent += generator.profile.costs.evaluation;
        if let Some(value) = generator.model.evaluate(position) {
            return value;
        }
        let (board, shape) = (&position.board, generator.model.script.input_kinds().shape);
        let mut value =
            points_value(generator.profile, position.score) + self.empty_cells * board.count(EMPTY) as f64;
        if self.perimeter != 0.0 || self.pairs != 0.0 {
            let (perimeter, pairs) = perimeter_and_pairs(board, shape);
            value += self.perimeter * perimeter as f64 + self.pairs * pairs as f64;
        }
        if self.groups != 0.0 {
            value += self.groups * squared_group_sizes(board, shape) as f64;
        }
        if self.scatter != 0.0 {
            value += self.scatter * scatter(board, &generator.profile.captured_tiles);
        }
        value
    }

    /// Chooses the weights for a game of chance, by a little greedy play with each candidate. It plays a deal of its
    /// own, so the answer is the same for every game of a variant. A failure there is no fault of the real game.
    pub fn choose(script: &Script) -> Self {
        let Ok(start) = turn::begin(script, &Opening::default()) else { return DEFAULT };
        let mut model = LuaModel::new(script);
        let mut profile = Profile::new(&mut model, &start);
        let mut generator = MoveGenerator::new(&mut model, &mut profile);
        let (mut weights, mut best) = (DEFAULT, DEFAULT.test(&mut generator, &start));
        let threshold = best.reward_per_game() + MARGIN * best.reward_per_game().abs();
        for alternative in ALTERNATIVES {
            let result = alternative.test(&mut generator, &start);
            if result.reward_per_game() > best.reward_per_game().max(threshold) {
                (weights, best) = (alternative, result);
            }
        }
        // The end is nothing to fear if ending the game is the way to score, or if playing on only costs points.
        let pays_to_end = best.losses >= MIN_LOSSES && best.regret > 0;
        let only_costs = best.reward < 0.0 && !script.has(Hook::Win);
        if pays_to_end || only_costs { Self { loss: 0.0, ..weights } } else { weights }
    }

    /// Plays greedily, game after game, and ends a game only when it has to.
    fn test(self, generator: &mut MoveGenerator, start: &Position) -> TestResult {
        let (mut result, mut dice) = (TestResult::default(), Dice::default());
        let (mut position, mut last_offer) = (start.clone(), None);
        generator.allow(TEST_EFFORT);
        while !generator.must_stop() {
            // Without this charge, a start that has no move would be tried for ever.
            generator.spent += generator.profile.costs.evaluation;
            let moves = generator.sample(&position, TEST_BREADTH, &mut dice);
            let final_scores = moves.iter().filter(|it| it.after.over).map(|it| it.after.score);
            let (offer, worst_end) =
                (final_scores.clone().max(), final_scores.min().unwrap_or(position.score));
            let rated = moves
                .into_iter()
                .map(|it| it.after)
                .map(|it| ((it.won, !it.over, self.value(generator, &it)), it));
            let best = rated.reduce(|a, b| if b.0 > a.0 { b } else { a });
            let next = best.map_or_else(|| Position { over: true, ..position.clone() }, |(_, next)| next);
            result.reward += SURVIVAL_REWARD + points_value(generator.profile, next.score - position.score);
            if next.won {
                result.reward += WIN_REWARD;
            } else if next.over {
                result.losses += 1;
                // This player sees how the dice fall, and so picks its end. A real player could meet the worst.
                result.regret = result.regret.saturating_add(last_offer.map_or(0, |score| score - worst_end));
            } else {
                (position, last_offer) = (next, offer.or(last_offer));
                continue;
            }
            (position, last_offer) = (Position { dice: Dice(dice.bits()), ..start.clone() }, None);
        }
        result
    }
}

#[derive(Default)]
struct TestResult {
    reward: f64,
    losses: usize,
    /// How many more points the lost games would have had if each had been ended at its last chance.
    regret: i64,
}

impl TestResult {
    fn reward_per_game(&self) -> f64 {
        self.reward / (self.losses + 1) as f64
    }
}

fn points_value(profile: &Profile, points: i64) -> f64 {
    points as f64 / if profile.points_per_move > 0.0 { profile.points_per_move } else { 1.0 }
}

/// The power is high because one straggler is enough to spoil a win. It divides only at the end, so that mirror images
/// get exactly the same value.
fn scatter(board: &Board, tiles: &[Tile]) -> f64 {
    let cells = Vec::from_iter(tiles.iter().flat_map(|&tile| board.find(tile)));
    let (x, y) = cells.iter().fold((0, 0), |(x, y), cell| (x + cell.x, y + cell.y));
    let square = |at: usize, sum| ((cells.len() * at).abs_diff(sum) as u128).pow(2);
    let total: u128 = cells.iter().map(|cell| (square(cell.x, x) + square(cell.y, y)).pow(3)).sum();
    total as f64 / (cells.len().max(1) as u128).pow(6) as f64
}

fn perimeter_and_pairs(board: &Board, shape: Shape) -> (usize, usize) {
    let (size, tiles, mut empty_pairs, mut pairs) = (board.size(), board.tiles(), 0, 0);
    for line in shape.axes().flat_map(|axis| size.lines(axis)) {
        for (a, b) in line.indexes(size).zip(line.indexes(size).skip(1)) {
            empty_pairs += usize::from(tiles[a] == tiles[b] && tiles[a] == EMPTY);
            pairs += usize::from(tiles[a] == tiles[b] && tiles[a] != EMPTY);
        }
    }
    (shape.directions().len() * board.count(EMPTY) - 2 * empty_pairs, pairs)
}

fn squared_group_sizes(board: &Board, shape: Shape) -> usize {
    let (mut left, mut stack, mut total) = (board.clone(), Vec::new(), 0);
    for first in board.size().cells() {
        let mut size = 0;
        stack.push(first);
        while let Some(cell) = stack.pop() {
            if left.get(cell) != EMPTY && left.get(cell) == board.get(first) {
                left.put(cell, Piece::NONE);
                size += 1;
                stack.extend(shape.directions().iter().filter_map(|&to| board.size().neighbour(cell, to)));
            }
        }
        total += size * size;
    }
    total
}
