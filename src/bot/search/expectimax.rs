//! Expectimax with iterative deepening and a transposition table, for games with few moves and much chance.

use rustc_hash::FxHashMap;

use crate::bot::model::{Algorithm, LOSS, Model, Status, WIN};
use crate::engine::Input;

/// A line of play that is less likely than this is not followed further.
const MIN_PROBABILITY: f64 = 0.0005;
/// This many turns are compared at the root, however slow the game is.
const MIN_ROOT_TURNS: usize = 256;
/// How often an input that rolls dice itself is sampled, at the root and below it.
const ROOT_SAMPLES: usize = 16;
const SAMPLES: usize = 3;

/// Gives values to the leaves of the search.
pub(in crate::bot) trait Evaluator {
    /// Whether a value is the points that are still to come. If so, the search adds the points that are gained on
    /// the way, and a loss is worth 0. If not, points count for nothing, and a loss is worse than any board.
    const IS_POINTS_TO_COME: bool;
    /// How many turns the search may look beyond the turn that it rates.
    const MAX_DEPTH: u32;

    fn value<M: Model>(&mut self, model: &mut M, after: &M::Afterstate) -> f64;

    /// The value of a game that has ended in a win at this score.
    fn win(&self, score: i64) -> f64;

    /// The reward for each turn that is spent having won, so that a win is not put off for ever.
    fn win_reward(&self) -> f64;
}

/// Evaluates by [`Model::heuristic`].
pub(super) struct Heuristic;

impl Evaluator for Heuristic {
    const IS_POINTS_TO_COME: bool = false;
    const MAX_DEPTH: u32 = 7;

    #[inline(always)]
    fn value<M: Model>(&mut self, model: &mut M, after: &M::Afterstate) -> f64 {
        model.heuristic(after)
    }

    fn win(&self, _: i64) -> f64 {
        WIN
    }

    /// This is enough to go for a win, but not enough to wreck the board for it when play goes on afterwards.
    fn win_reward(&self) -> f64 {
        10_000.0
    }
}

/// Rates each turn. It goes one turn deeper for as long as the next depth seems affordable.
pub(in crate::bot) struct Expectimax<E> {
    pub evaluator: E,
    /// About how many inputs it may try.
    pub budget: usize,
}

struct Search<'a, M: Model, E> {
    model: &'a mut M,
    evaluator: &'a mut E,
    /// The depth to which each afterstate was searched, and its value.
    transpositions: FxHashMap<M::Key, (u32, f64)>,
    /// One stack for the outcomes of all the open chance nodes, which saves allocations.
    outcomes: Vec<(f64, M::Node)>,
    inputs_tried: usize,
    max_inputs: usize,
    win_reward: f64,
}

impl<E: Evaluator> Algorithm for Expectimax<E> {
    type Output = Vec<(Input, f64)>;

    fn run<M: Model>(&mut self, model: &mut M, node: M::Node) -> Self::Output {
        let (inputs, budget, Status { score, won, .. }) =
            (model.inputs(&node), self.budget, M::status(&node));
        let turns = inputs.iter().filter_map(|input| {
            let after = model.act(&node, input)?;
            let samples = model.resample(&node, input, &after, ROOT_SAMPLES);
            Some((input, if samples.is_empty() { vec![after] } else { samples }))
        });
        let turns: Vec<_> = turns.take(budget.max(MIN_ROOT_TURNS)).collect();
        let mut search = Search {
            model,
            // In a game that is already won, the reward would only favour the deeper lines.
            win_reward: if won { 0.0 } else { self.evaluator.win_reward() },
            evaluator: &mut self.evaluator,
            transpositions: FxHashMap::default(),
            outcomes: Vec::new(),
            inputs_tried: 0,
            max_inputs: 4 * budget,
        };
        let (mut values, mut last_cost) = (Vec::new(), turns.iter().map(|(_, samples)| samples.len()).sum());
        for depth in 0..=E::MAX_DEPTH {
            let before = search.inputs_tried;
            let deeper = turns.iter().map(|(_, samples)| search.mean(score, samples, depth, 1.0)).collect();
            if search.inputs_tried > search.max_inputs {
                break;
            }
            values = deeper;
            // The cost is expected to grow by the same factor again.
            let cost = (search.inputs_tried - before).max(last_cost);
            if turns.len() <= 1 || cost.saturating_mul(cost) / last_cost > budget {
                break;
            }
            last_cost = cost;
        }
        turns.iter().map(|(input, _)| M::to_input(input)).zip(values).collect()
    }
}

/// In each method, `probability` is that of reaching the node at all.
impl<M: Model, E: Evaluator> Search<'_, M, E> {
    const LOSS: f64 = if E::IS_POINTS_TO_COME { 0.0 } else { LOSS };
    /// The least value of a game that goes on. The points to come may be negative.
    const FLOOR: f64 = if E::IS_POINTS_TO_COME { f64::NEG_INFINITY } else { LOSS };

    #[inline(always)]
    fn gain(points: i64) -> f64 {
        if E::IS_POINTS_TO_COME { points as f64 } else { 0.0 }
    }

    /// The mean value of the samples of one input, which was played at this score.
    fn mean(&mut self, score: i64, samples: &[M::Afterstate], depth: u32, probability: f64) -> f64 {
        let share = 1.0 / samples.len() as f64;
        let value =
            |after| Self::gain(M::score(after) - score) + self.chance_node(after, depth, probability * share);
        samples.iter().map(value).map(|value| share * value).sum()
    }

    /// The mean over the possible spawns.
    #[inline]
    fn chance_node(&mut self, after: &M::Afterstate, depth: u32, probability: f64) -> f64 {
        if depth == 0 || probability < MIN_PROBABILITY || self.inputs_tried > self.max_inputs {
            return self.evaluator.value(self.model, after);
        }
        let key = self.model.key(after);
        if let Some(&(_, value)) = self.transpositions.get(&key).filter(|(searched, _)| *searched >= depth) {
            return value;
        }
        let (bottom, mut value) = (self.outcomes.len(), 0.0);
        self.model.outcomes(after, &mut self.outcomes);
        while self.outcomes.len() > bottom
            && let Some((share, node)) = self.outcomes.pop()
        {
            let gain = Self::gain(M::status(&node).score - M::score(after));
            value += share * (gain + self.max_node(&node, depth - 1, probability * share));
        }
        self.transpositions.insert(key, (depth, value));
        value
    }

    /// The value of the best input.
    fn max_node(&mut self, node: &M::Node, depth: u32, probability: f64) -> f64 {
        let Status { score, won, over, .. } = M::status(node);
        let reward = if won { self.win_reward } else { 0.0 };
        if over {
            return if won { self.evaluator.win(score) + reward * f64::from(depth) } else { Self::LOSS };
        }
        let (mut best, inputs) = (None::<f64>, self.model.inputs(node));
        self.inputs_tried += inputs.len();
        for input in inputs.iter() {
            let Some(after) = self.model.act(node, input) else { continue };
            let samples = self.model.resample(node, input, &after, SAMPLES);
            self.inputs_tried += samples.len();
            let value = if samples.is_empty() {
                Self::gain(M::score(&after) - score) + self.chance_node(&after, depth, probability)
            } else {
                self.mean(score, &samples, depth, probability)
            };
            best = Some(best.unwrap_or(Self::FLOOR).max(value));
        }
        best.unwrap_or(Self::LOSS) + reward
    }
}
