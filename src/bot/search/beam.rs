//! One pass of a beam search through a game without chance.

use rustc_hash::FxHashSet;

use super::taste::Taste;
use super::walker::{Move, Reach, Walker};
use crate::bot::key::{Key, Keys};
use crate::engine::{Input, Position};
use crate::script::ReadSet;

/// How many moves a search goes on without getting anywhere better.
const PATIENCE: usize = 150;
/// Where one move doubles the positions to more than this, there is no hope of looking at them all.
const SURELY_FEW: usize = 200;

/// The game rolled dice.
pub(super) struct Chance;

/// How to make a pass.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    pub reach: Reach,
    /// Without one, the pass gives up as soon as it would have to choose.
    pub taste: Option<Taste>,
    /// How many positions are kept after each move.
    pub width: usize,
    pub most_moves: usize,
    /// Whether to go on after the first win, for one with more points.
    pub is_for_points: bool,
}

/// What a pass has found.
pub(super) struct Pass {
    pub beam: Beam,
    /// The way to the best that it saw. Empty if nothing was better than the start.
    pub line: Vec<Input>,
    pub moves: usize,
    pub merit: Merit,
    /// The most that any line gained, with a win or without.
    pub most_gain: f64,
    /// Whether it looked at every position within its reach.
    pub is_complete: bool,
    pub spent: usize,
}

/// How good the end of a line is. The fields are compared in their order.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Merit {
    pub wins: bool,
    /// In a game for points: it has gained some, and the game goes on beyond what was searched.
    lives_on: bool,
    /// Since the start: in points, or else in worth.
    gain: f64,
}

/// The inputs of a move, and the index in the trail of the move before.
#[derive(Clone, Default)]
struct Step {
    before: usize,
    selections: Vec<Input>,
    input: Option<Input>,
}

struct Candidate {
    worth: f64,
    position: Position,
    step: Step,
}

struct Run<'r, 'a, 'w> {
    walker: &'r mut Walker<'a, 'w>,
    beam: Beam,
    start: &'r Position,
    keys: Keys,
    seen: FxHashSet<Key>,
    trail: Vec<Step>,
    best: (Merit, Step),
    most_gain: f64,
    is_complete: bool,
}

impl Beam {
    /// Goes move by move, keeping only the best positions, until the walker's effort is spent.
    pub fn run(self, walker: &mut Walker, start: &Position) -> Result<Pass, Chance> {
        let (script, began) = (walker.world.script(), walker.spent);
        let mut keys = Keys::new(
            script,
            start,
            script.reads().with(ReadSet { score: self.is_for_points, ..ReadSet::default() }),
        );
        let (seen, trail, best) =
            (FxHashSet::from_iter([keys.of(start)]), vec![Step::default()], Default::default());
        let mut run =
            Run { walker, beam: self, start, keys, seen, trail, best, most_gain: 0.0, is_complete: true };
        run.advance()?;

        let (merit, last) = &run.best;
        let steps =
            std::iter::successors(Some(last), |step| (step.before > 0).then(|| &run.trail[step.before]));
        let steps: Vec<&Step> = steps.collect();
        Ok(Pass {
            beam: self,
            line: steps
                .iter()
                .rev()
                .flat_map(|step| step.selections.iter().chain(&step.input))
                .cloned()
                .collect(),
            moves: steps.len(),
            merit: *merit,
            most_gain: run.most_gain,
            is_complete: run.is_complete && run.keys.suffice_for(script.reads()),
            spent: run.walker.spent - began,
        })
    }
}

impl Run<'_, '_, '_> {
    fn advance(&mut self) -> Result<(), Chance> {
        let first_worth = self.worth(self.start);
        let (mut level, mut record) = (vec![(0, self.start.clone())], (first_worth, 0));
        for moves in 1.. {
            let next = self.expand(&level)?;
            let Some(leader) = next.first() else { break };
            if leader.worth > record.0 {
                record = (leader.worth, moves);
            }
            let is_stalled = self.beam.taste.is_some() && moves > record.1 + PATIENCE;
            let is_last = self.walker.is_spent() || is_stalled || moves >= self.beam.most_moves;
            if !self.beam.is_for_points {
                self.consider(Merit { gain: leader.worth - first_worth, ..Merit::default() }, &leader.step);
            } else if is_last && leader.position.score > self.start.score {
                self.consider(Merit { lives_on: true, ..self.merit(&leader.position) }, &leader.step);
            }
            let explodes = next.len() > SURELY_FEW.max(2 * level.len());
            if is_last || (self.beam.taste.is_none() && (explodes || !self.is_complete)) {
                self.is_complete = false;
                break;
            }
            let first = self.trail.len();
            self.trail.extend(next.iter().map(|candidate| candidate.step.clone()));
            level = (first..).zip(next.into_iter().map(|candidate| candidate.position)).collect();
        }
        Ok(())
    }

    /// The best of the new positions one move on, best first. None after a win that ends the search.
    fn expand(&mut self, level: &[(usize, Position)]) -> Result<Vec<Candidate>, Chance> {
        let mut next = Vec::new();
        for (before, position) in level {
            let mut keyed = 0;
            let is_new = |now: &Position, _| {
                keyed += 1;
                now.dice != position.dice || self.seen.insert(self.keys.of(now))
            };
            let moves = self.walker.moves(position, self.beam.reach, is_new);
            self.walker.spent += keyed * self.walker.costs.key;
            for found in moves {
                if found.rolls_dice() {
                    return Err(Chance);
                }
                let Move { selections, input, after, .. } = found;
                let (step, merit) =
                    (Step { before: *before, selections, input: Some(input) }, self.merit(&after));
                if self.beam.is_for_points {
                    self.consider(merit, &step);
                } else if merit.wins {
                    self.best = (merit, step);
                    return Ok(Vec::new());
                }
                if !after.over && !merit.wins {
                    next.push(Candidate { worth: self.worth(&after), position: after, step });
                }
            }
            if self.walker.is_spent() {
                self.is_complete = false;
                break;
            } else if next.len() > 4 * self.beam.width {
                self.keep_best(&mut next);
            }
        }
        self.keep_best(&mut next);
        Ok(next)
    }

    fn worth(&mut self, position: &Position) -> f64 {
        self.beam.taste.map_or(0.0, |taste| taste.worth(self.walker, position))
    }

    fn merit(&self, position: &Position) -> Merit {
        let gain = if self.beam.is_for_points { (position.score - self.start.score) as f64 } else { 0.0 };
        Merit { wins: position.won && !self.start.won, lives_on: false, gain }
    }

    fn consider(&mut self, merit: Merit, step: &Step) {
        self.most_gain = self.most_gain.max(merit.gain);
        if merit > self.best.0 {
            self.best = (merit, step.clone());
        }
    }

    /// Sorts them, best first.
    fn keep_best(&mut self, candidates: &mut Vec<Candidate>) {
        self.is_complete &= candidates.len() <= self.beam.width;
        candidates.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        candidates.truncate(self.beam.width);
    }
}
