//! For any game of chance: plays on from each move many times, and keeps the better half until one is left.

use super::costs::A_MOVE;
use super::survey::Survey;
use super::taste::{AN_END, Taste};
use super::walker::{Move, Walker};
use crate::bot::world::{LOSS, WIN};
use crate::engine::{Dice, Position};
use crate::script::Hook;

/// How many moves a rollout goes on: far where there are few to choose from, and else just a little.
const LONG: usize = 8;
const SHORT: usize = 2;
const MOST_CHOICES_FOR_LONG: f64 = 8.0;
/// Among how many moves it picks each.
const BREADTH: usize = 4;
/// What a position counts for beside the one before it. Later ones owe more to luck than to the first move.
const FADING: f64 = 0.85;
/// Only so many of the moves that look best at once are rolled out. If not even the fewest can be afforded,
/// rollouts are cut short, at worst to the move itself.
const MOST_CANDIDATES: usize = 16;
const FEWEST_CANDIDATES: usize = 4;

pub(super) struct Rollouts<'r, 'a, 'w> {
    walker: &'r mut Walker<'a, 'w>,
    taste: Taste,
    length: usize,
    /// Whether any has scored or ended.
    pub has_seen_a_difference: bool,
}

struct Candidate<'m> {
    choice: &'m Move,
    total: f64,
    tries: u64,
}

impl Candidate<'_> {
    fn mean(&self) -> f64 {
        self.total / self.tries as f64
    }
}

impl<'r, 'a, 'w> Rollouts<'r, 'a, 'w> {
    pub fn new(walker: &'r mut Walker<'a, 'w>, survey: &Survey, taste: Taste) -> Self {
        let length = if survey.choices > MOST_CHOICES_FOR_LONG { SHORT } else { LONG };
        Self { walker, taste, length, has_seen_a_difference: false }
    }

    /// The moves with what each adds to the worth of `here`, the best first. The walker has listed them, which
    /// counts towards the effort.
    pub fn rank<'m>(&mut self, moves: &'m [Move], here: &Position) -> Vec<(&'m Move, f64)> {
        let at_once = |choice: &'m Move| Candidate {
            choice,
            total: self.worth(&choice.before, &choice.after),
            tries: 1,
        };
        let mut candidates: Vec<Candidate> = moves.iter().map(at_once).collect();
        sort(&mut candidates);

        let effort = A_MOVE.saturating_sub(self.walker.spent).max(A_MOVE / 4);
        self.walker.allow(2 * effort);
        let mut left = self.affordable(&candidates, effort);
        if left > 1 {
            candidates[..left].iter_mut().for_each(|candidate| (candidate.total, candidate.tries) = (0.0, 0));
        }
        let (end, mut seeds) = (self.walker.spent + effort, here.dice);
        while left > 1 {
            let rounds = left.next_power_of_two().ilog2() as usize;
            let limit = self.walker.spent + end.saturating_sub(self.walker.spent) / rounds;
            self.compare(&mut candidates[..left], limit, &mut seeds);
            left = left.div_ceil(2);
        }

        // One that was dropped may have been lucky in its few tries, but does not pass those that beat it.
        let (mut most, now) = (f64::INFINITY, self.taste.worth(self.walker, here));
        let rated = |candidate: &Candidate<'m>| {
            most = most.min(candidate.mean());
            (candidate.choice, most - now)
        };
        candidates.iter().map(rated).collect()
    }

    /// How many of `candidates` to roll out.
    fn affordable(&mut self, candidates: &[Candidate], effort: usize) -> usize {
        let wanted = candidates.len().min(MOST_CANDIDATES);
        let [first, _, ..] = candidates else { return wanted };
        let before = self.walker.spent;
        self.roll_out(first.choice, 0);
        // With one try in each round, halving takes twice as many as it starts with.
        let (cost, fewest) = ((2 * (self.walker.spent - before)).max(1), wanted.min(FEWEST_CANDIDATES));
        if effort / cost >= fewest {
            return wanted.min(effort / cost);
        }
        self.length = self.length * effort / (cost * fewest);
        if self.length == 0 { wanted } else { fewest }
    }

    /// Sorts them by rollouts, of which it makes about as many as bring the effort up to `limit`.
    fn compare(&mut self, candidates: &mut [Candidate], limit: usize, seeds: &mut Dice) {
        loop {
            // All get the same dice, so that luck tells them apart as little as can be.
            let (seed, before) = (seeds.bits(), self.walker.spent);
            for candidate in &mut *candidates {
                candidate.total += self.roll_out(candidate.choice, seed);
                candidate.tries += 1;
            }
            let half_a_try = (self.walker.spent - before) / 2;
            if self.walker.spent + half_a_try > limit || self.walker.is_spent() {
                return sort(candidates);
            }
        }
    }

    /// The mean worth of the positions on the way. The last stands for all that would follow it.
    fn roll_out(&mut self, first: &Move, seed: u64) -> f64 {
        let (start, dice, mut picks) = (&first.before, Dice(seed), Dice(!seed));
        let mut position = Position { dice, ..first.after.clone() };
        if first.rolls_dice() {
            let before = Position { dice, ..start.clone() };
            position = self.walker.play(&before, &first.input).unwrap_or(before);
        }
        let (mut worth, mut mean, mut share) = (self.worth(start, &position), 0.0, 1.0);
        for _ in 0..self.length {
            if position.over {
                break;
            }
            mean += share * (1.0 - FADING) * worth;
            share *= FADING;
            let nexts = self.walker.sample(&position, BREADTH, &mut picks);
            let rated = nexts.into_iter().map(|next| (self.worth(start, &next), next));
            (worth, position) = rated.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_else(|| {
                let stuck = Position { over: true, ..position.clone() };
                (self.worth(start, &stuck), stuck)
            });
        }
        mean + share * worth
    }

    fn worth(&mut self, start: &Position, position: &Position) -> f64 {
        let has_won = position.won && !start.won;
        self.has_seen_a_difference |= has_won || position.over || position.score != start.score;
        let has_evaluate = self.walker.world.script().has(Hook::Evaluate);
        let (win, loss) = if has_evaluate { (WIN, LOSS) } else { (AN_END, self.taste.loss) };
        let end = match (has_won, position.over) {
            (true, _) => win,
            (false, true) => loss,
            (false, false) => 0.0,
        };
        self.taste.worth(self.walker, position) + end
    }
}

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
}
