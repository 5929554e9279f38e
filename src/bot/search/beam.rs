//! One pass of a beam search through a game without chance.

use rustc_hash::FxHashSet;

use crate::bot::key::{Key, Keys};
use crate::bot::scripted::Scripted;
use crate::bot::world::World;
use crate::engine::{EMPTY, Input, Position};
use crate::mods::Best;
use crate::script::Reads;

/// How many turns a search goes on without getting anywhere better.
const PATIENCE: usize = 150;

/// The game rolled dice.
pub(super) struct Chance;

/// One pass at one width.
pub(super) struct Pass {
    /// The inputs of a win, or else of the longest line that looked good. Each is its place among those of its
    /// position.
    pub line: Vec<usize>,
    pub wins: bool,
    /// Whether it looked at every position that could matter.
    pub complete: bool,
    pub spent: usize,
}

/// The index in the trail of the step before, and the input from there.
type Step = (usize, usize);

struct Candidate {
    worth: f64,
    position: Position,
    step: Step,
}

/// Goes turn by turn, keeping only the `width` best positions.
pub(super) struct Beam<'a, 'w> {
    world: &'a mut Scripted<'w>,
    start: &'a Position,
    /// Only so many of a position's inputs are tried.
    most_inputs: usize,
    width: usize,
    effort: usize,
    keys: Keys,
    seen: FxHashSet<Key>,
    trail: Vec<Step>,
    /// The end of the best line so far.
    last_step: Option<Step>,
    pass: Pass,
}

impl<'a, 'w> Beam<'a, 'w> {
    pub fn new(
        world: &'a mut Scripted<'w>,
        start: &'a Position,
        most_inputs: usize,
        width: usize,
        effort: usize,
    ) -> Self {
        let mut keys = keys_for(world, start);
        let seen = FxHashSet::from_iter([keys.of(start)]);
        let pass = Pass { line: Vec::new(), wins: false, complete: true, spent: 0 };
        Self {
            world,
            start,
            most_inputs,
            width,
            effort,
            keys,
            seen,
            trail: vec![(0, 0)],
            last_step: None,
            pass,
        }
    }

    pub fn run(mut self, most_turns: usize) -> Result<Pass, Chance> {
        let mut level = vec![(0, self.start.clone())];
        let (mut record, mut record_turn) = (f64::NEG_INFINITY, 0);
        for turn in 0..most_turns {
            let next = self.expand(&level)?;
            let Some(leader) = next.first() else { break };
            self.last_step = Some(leader.step);
            if leader.worth > record {
                (record, record_turn) = (leader.worth, turn);
            }
            if self.pass.spent >= self.effort || turn > record_turn + PATIENCE {
                self.pass.complete = false;
                break;
            }
            let first = self.trail.len();
            self.trail.extend(next.iter().map(|candidate| candidate.step));
            level = (first..).zip(next.into_iter().map(|candidate| candidate.position)).collect();
        }
        self.pass.complete &= !self.keys.are_outdated(self.world.script());
        let steps =
            std::iter::successors(self.last_step, |&(index, _)| (index > 0).then(|| self.trail[index]));
        self.pass.line = steps.map(|(_, input)| input).collect();
        self.pass.line.reverse();
        Ok(self.pass)
    }

    /// The best of the new positions one turn on, best first. None if one of them wins.
    fn expand(&mut self, level: &[(usize, Position)]) -> Result<Vec<Candidate>, Chance> {
        let mut next = Vec::new();
        'level: for (index, before) in level {
            for (place, input) in self.world.inputs(before).iter().take(self.most_inputs).enumerate() {
                if self.pass.spent >= self.effort && !next.is_empty() {
                    break 'level;
                }
                self.pass.spent += 1;
                let step = (*index, place);
                let Some(position) = self.reach(before, input, step)? else { continue };
                if position.won && !self.start.won {
                    (self.last_step, self.pass.wins) = (Some(step), true);
                    return Ok(Vec::new());
                } else if !position.over {
                    let worth = self.world.evaluate(&position).unwrap_or_else(|| guess(&position));
                    next.push(Candidate { worth, position, step });
                }
                if next.len() > 4 * self.width {
                    self.pass.complete &= keep_best(&mut next, self.width);
                }
            }
        }
        self.pass.complete &= keep_best(&mut next, self.width);
        Ok(next)
    }

    /// Where a step leads, if it is a turn and that is new.
    fn reach(&mut self, before: &Position, input: &Input, step: Step) -> Result<Option<Position>, Chance> {
        let Some(moved) = self.world.act(before, input) else { return Ok(None) };
        self.last_step = self.last_step.or(Some(step));
        if moved.position().dice == self.start.dice && !self.seen.insert(self.keys.of(moved.position())) {
            return Ok(None);
        }
        let position = self.world.finish(moved);
        if position.dice == self.start.dice { Ok(Some(position)) } else { Err(Chance) }
    }
}

/// Sorts, best first, and returns whether all were kept.
fn keep_best(candidates: &mut Vec<Candidate>, width: usize) -> bool {
    let all_fit = candidates.len() <= width;
    candidates.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    candidates.truncate(width);
    all_fit
}

/// Without `evaluate`: points, and a clear board.
fn guess(position: &Position) -> f64 {
    position.score as f64 + position.board.count(EMPTY) as f64
}

/// In a game for points, a position with more of them is a better one, whether or not a rule reads them.
pub(super) fn keys_for(world: &Scripted, start: &Position) -> Keys {
    let script = world.script();
    let for_points = Reads { score: script.variant().manifest().best == Best::Score, moves: false };
    Keys::new(script, start, script.reads().with(for_points))
}
