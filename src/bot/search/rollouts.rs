//! Monte Carlo rollouts with successive halving, for any game of chance. It plays on from each move many times, and
//! keeps the better half of the moves until one is left.

use super::moves::{MOVE_EFFORT, Move, MoveGenerator};
use super::weights::Weights;
use crate::bot::model::{Effort, LOSS, WIN};
use crate::bot::ratings::ROLLOUT_END;
use crate::engine::{Dice, Position};
use crate::script::Hook;

/// A rollout is long in a game with few moves, and otherwise short.
const LONG_ROLLOUT: u64 = 8;
const SHORT_ROLLOUT: u64 = 2;
const MAX_BRANCHING_FOR_LONG: f64 = 8.0;
/// At each step, a rollout takes the best of this many random moves.
const BREADTH: usize = 4;
/// Later positions count for less, because they owe more to luck than to the first move.
const DISCOUNT: f64 = 0.85;
/// Only the moves that look best at once are rolled out. If not even the minimum can be afforded, the rollouts are
/// shortened, at worst to the move itself.
const MAX_CANDIDATES: usize = 16;
const MIN_CANDIDATES: usize = 4;

pub(super) struct Rollouts<'r, 'a, 's> {
    generator: &'r mut MoveGenerator<'a, 's>,
    weights: Weights,
    length: u64,
    /// Whether any rollout has scored or ended.
    pub has_seen_a_result: bool,
}

struct Candidate<'m> {
    first: &'m Move,
    total: f64,
    rollouts: u64,
}

impl Candidate<'_> {
    fn mean(&self) -> f64 {
        self.total / self.rollouts as f64
    }
}

impl<'r, 'a, 's> Rollouts<'r, 'a, 's> {
    pub fn new(generator: &'r mut MoveGenerator<'a, 's>, weights: Weights) -> Self {
        let length =
            if generator.profile.branching > MAX_BRANCHING_FOR_LONG { SHORT_ROLLOUT } else { LONG_ROLLOUT };
        Self { generator, weights, length, has_seen_a_result: false }
    }

    /// Returns the moves, best first, each with what it adds to the value of `here`. What the generator has spent on
    /// listing them counts towards the effort.
    pub fn rank<'m>(&mut self, moves: &'m [Move], here: &Position) -> Vec<(&'m Move, f64)> {
        let at_once =
            |first: &'m Move| Candidate { first, total: self.value(here, &first.after), rollouts: 1 };
        let mut candidates: Vec<Candidate> = moves.iter().map(at_once).collect();
        sort(&mut candidates);

        let effort = MOVE_EFFORT.saturating_sub(self.generator.spent).max(MOVE_EFFORT / 4);
        self.generator.allow(2 * effort);
        let mut left = self.affordable(&candidates, effort);
        if left > 1 {
            candidates[..left].iter_mut().for_each(|it| (it.total, it.rollouts) = (0.0, 0));
        }
        let (end, mut seeds) = (self.generator.spent + effort, here.dice);
        while left > 1 {
            let (spent, rounds) = (self.generator.spent, Effort::from(left.next_power_of_two().ilog2()));
            self.play_round(&mut candidates[..left], spent + end.saturating_sub(spent) / rounds, &mut seeds);
            left = left.div_ceil(2);
        }

        // A move that was dropped early may have been lucky in its few rollouts. It must not pass those that beat it.
        let (mut ceiling, base) = (f64::INFINITY, self.weights.value(self.generator, here));
        let rated = |candidate: &Candidate<'m>| {
            ceiling = ceiling.min(candidate.mean());
            (candidate.first, ceiling - base)
        };
        candidates.iter().map(rated).collect()
    }

    /// Returns how many of `candidates` to roll out, and shortens the rollouts if it must.
    fn affordable(&mut self, candidates: &[Candidate], effort: Effort) -> usize {
        let wanted = candidates.len().min(MAX_CANDIDATES);
        let [best, _, ..] = candidates else { return wanted };
        let before = self.generator.spent;
        self.roll_out(best.first, 0);
        // With one rollout in each round, halving takes twice as many rollouts as it has candidates.
        let (cost, minimum) = ((2 * (self.generator.spent - before)).max(1), wanted.min(MIN_CANDIDATES));
        let affordable = (effort / cost) as usize;
        if affordable >= minimum {
            return wanted.min(affordable);
        }
        self.length = self.length * effort / (cost * minimum as Effort);
        if self.length == 0 { wanted } else { minimum }
    }

    /// Rolls the candidates out until the effort is near `limit`, and sorts them.
    fn play_round(&mut self, candidates: &mut [Candidate], limit: Effort, seeds: &mut Dice) {
        loop {
            // All get the same dice, so that luck tells them apart as little as possible.
            let (seed, before) = (seeds.bits(), self.generator.spent);
            for candidate in &mut *candidates {
                candidate.total += self.roll_out(candidate.first, seed);
                candidate.rollouts += 1;
            }
            let spent = self.generator.spent;
            if spent + (spent - before) / 2 > limit || self.generator.must_stop() {
                return sort(candidates);
            }
        }
    }

    /// The discounted mean value of the positions on the way. The last one stands for all that would follow it.
    fn roll_out(&mut self, first: &Move, seed: u64) -> f64 {
        let (start, dice, mut policy_dice) = (&first.before, Dice(seed), Dice(!seed));
        let mut position = Position { dice, ..first.after.clone() };
        if first.rolls_dice() {
            let before = Position { dice, ..start.clone() };
            position = self.generator.play(&before, first.last_input()).unwrap_or(before);
        }
        let (mut value, mut mean, mut share) = (self.value(start, &position), 0.0, 1.0);
        for _ in 0..self.length {
            if position.over {
                break;
            }
            mean += share * (1.0 - DISCOUNT) * value;
            share *= DISCOUNT;
            let choices = self.generator.sample(&position, BREADTH, &mut policy_dice);
            let rated = choices.into_iter().map(|it| (self.value(start, &it.after), it.after));
            (value, position) = rated.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_else(|| {
                let stuck = Position { over: true, ..position.clone() };
                (self.value(start, &stuck), stuck)
            });
        }
        mean + share * value
    }

    fn value(&mut self, start: &Position, position: &Position) -> f64 {
        let has_won = position.won && !start.won;
        self.has_seen_a_result |= has_won || position.over || position.score != start.score;
        let has_evaluate = self.generator.model.script.has(Hook::Evaluate);
        let (win, loss) = if has_evaluate { (WIN, LOSS) } else { (ROLLOUT_END, self.weights.loss) };
        let end = match (has_won, position.over) {
            (true, _) => win,
            (false, true) => loss,
            (false, false) => 0.0,
        };
        self.weights.value(self.generator, position) + end
    }
}

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
}
