//! For games without chance: a beam search for a win, whose plan is then followed.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::scripted::Scripted;
use super::world::World;
use crate::engine::{EMPTY, Position, Rules};
use crate::mods::Best;
use crate::script::Hook;

/// In inputs tried, times the game's weight: to shorten a win, and to find one at all.
const EFFORT_TO_IMPROVE: usize = 1_600_000;
const EFFORT_TO_WIN: usize = 12_000_000;
/// For each further plan in a game where the last one found no win.
const EFFORT_TO_GO_ON: usize = 200_000;

const FIRST_WIDTH: usize = 16;
/// Divided by the game's weight. It bounds the memory.
const MOST_WIDTH: usize = 100_000;
/// How many turns a search goes on without getting anywhere better.
const PATIENCE: usize = 150;

pub(super) enum Advice {
    Play(usize),
    /// There is no turn, or every position within reach has been seen and none wins.
    Nothing,
    /// The game rolls dice, so no plan would hold.
    Chance,
}

#[derive(Default)]
pub(super) struct Planner {
    /// Last to first: a position's key, and the input to play there.
    plan: Vec<(u64, usize)>,
    /// How much of the plan was still to come when last asked.
    remaining: usize,
    found_no_win: bool,
}

/// The game rolled dice.
struct Chance;

/// One pass at one width.
struct Pass {
    /// The inputs of a win, or else of the longest line that looked good.
    line: Vec<usize>,
    wins: bool,
    /// Whether it looked at every position that could matter.
    complete: bool,
    spent: usize,
}

impl Planner {
    pub fn advise(&mut self, world: &mut Scripted, position: &Position) -> Advice {
        let here = key(world, position);
        // The plan also serves after an undo, and when asked twice.
        if let Some(step) = self
            .plan
            .iter()
            .position(|&(key, _)| key == here)
            .filter(|&step| !self.found_no_win || step <= self.remaining)
        {
            self.remaining = step;
            return Advice::Play(self.plan[step].1);
        }
        let Ok(pass) = self.search(world, position) else { return Advice::Chance };
        self.found_no_win = !pass.wins;
        self.plan.clear();
        if pass.wins || !pass.complete || position.won || !world.script().has(Hook::Win) {
            let mut position = position.clone();
            for input in pass.line {
                let Some(moved) = world.act(&position, input) else { break };
                self.plan.push((key(world, &position), input));
                position = world.finish(moved);
            }
            self.plan.reverse();
        }
        self.remaining = self.plan.len();
        self.plan.last().map_or(Advice::Nothing, |&(_, input)| Advice::Play(input))
    }

    /// Tries the keys alone first: there are few of them, and clicks often only repeat them.
    fn search(&self, world: &mut Scripted, start: &Position) -> Result<Pass, Chance> {
        let (keys, all) = (world.script().outline().keys().count(), world.inputs());
        let can_win = world.script().has(Hook::Win) && !start.won && !self.found_no_win;
        let effort = if can_win { EFFORT_TO_WIN } else { EFFORT_TO_GO_ON };
        if world.script().outline().arrows && keys < all {
            let by_keys = widen(world, start, keys, effort / 2)?;
            if by_keys.wins {
                return Ok(by_keys);
            }
            return widen(world, start, all, effort / 2);
        }
        widen(world, start, all, effort)
    }
}

/// Widens the beam until it wins, then spends what is left on one wide pass for a shorter win.
fn widen(world: &mut Scripted, start: &Position, inputs: usize, effort: usize) -> Result<Pass, Chance> {
    let weight = world.weight(start);
    let (mut left, widest) = (effort / weight, (MOST_WIDTH / weight).max(FIRST_WIDTH));
    let mut width = (FIRST_WIDTH * 4 / inputs.max(1)).max(1);
    let mut best = beam(world, start, inputs, width, usize::MAX, left)?;
    left = left.saturating_sub(best.spent);
    while !best.wins && !best.complete && left > 0 && width < widest {
        width = widest.min(4 * width);
        let pass = beam(world, start, inputs, width, usize::MAX, left)?;
        left = left.saturating_sub(pass.spent);
        // A pass that was cut short has only the start of a line.
        if pass.wins || left > 0 {
            best = pass;
        }
    }
    if best.wins && !best.complete {
        let allowed = EFFORT_TO_IMPROVE / weight;
        let wider = widest.min(allowed / (inputs * best.line.len()) * 4 / 3);
        if wider > width {
            let pass = beam(world, start, inputs, wider, best.line.len() - 1, 2 * allowed)?;
            best = if pass.wins { pass } else { best };
        }
    }
    Ok(best)
}

struct Candidate {
    worth: f64,
    position: Position,
    /// The index in the trail of the position before, and the input from there.
    step: (usize, usize),
}

fn beam(
    world: &mut Scripted,
    start: &Position,
    inputs: usize,
    width: usize,
    most_turns: usize,
    effort: usize,
) -> Result<Pass, Chance> {
    let mut seen = FxHashSet::from_iter([key(world, start)]);
    let (mut trail, mut level) = (vec![(0, 0)], vec![(0, start.clone())]);
    let mut pass = Pass { line: Vec::new(), wins: false, complete: true, spent: 0 };
    let (mut record, mut record_turn, mut last_step) = (f64::NEG_INFINITY, 0, None);
    for turn in 0..most_turns {
        let mut next: Vec<Candidate> = Vec::new();
        for (index, position) in &level {
            pass.spent += inputs;
            for input in 0..inputs {
                let Some(moved) = world.act(position, input) else { continue };
                let step = (*index, input);
                last_step = last_step.or(Some(step));
                if moved.position().dice == start.dice && !seen.insert(key(world, moved.position())) {
                    continue;
                }
                let position = world.finish(moved);
                if position.dice != start.dice {
                    return Err(Chance);
                } else if position.won && !start.won {
                    return Ok(Pass { line: line(&trail, step), wins: true, ..pass });
                }
                if !position.over {
                    let worth = world.evaluate(&position).unwrap_or_else(|| guess(&position));
                    next.push(Candidate { worth, position, step });
                }
            }
            if next.len() > 4 * width {
                pass.complete &= keep_best(&mut next, width);
            }
        }
        pass.complete &= keep_best(&mut next, width);
        let Some(leader) = next.first() else { break };
        last_step = Some(leader.step);
        if leader.worth > record {
            (record, record_turn) = (leader.worth, turn);
        }
        if pass.spent >= effort || turn > record_turn + PATIENCE {
            pass.complete = false;
            break;
        }
        level = next
            .iter()
            .zip(trail.len()..)
            .map(|(candidate, index)| (index, candidate.position.clone()))
            .collect();
        trail.extend(next.iter().map(|candidate| candidate.step));
    }
    Ok(Pass { line: last_step.map(|step| line(&trail, step)).unwrap_or_default(), ..pass })
}

/// Sorts, best first, and returns whether all were kept.
fn keep_best(candidates: &mut Vec<Candidate>, width: usize) -> bool {
    let all_fit = candidates.len() <= width;
    candidates.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    candidates.truncate(width);
    all_fit
}

fn line(trail: &[(usize, usize)], last: (usize, usize)) -> Vec<usize> {
    let steps = std::iter::successors(Some(last), |&(index, _)| (index > 0).then(|| trail[index]));
    let mut line: Vec<usize> = steps.map(|(_, input)| input).collect();
    line.reverse();
    line
}

/// Without `evaluate`: points, and a clear board.
fn guess(position: &Position) -> f64 {
    position.score as f64 + position.board.count(EMPTY) as f64
}

/// The same for a position however it was reached.
fn key(world: &Scripted, position: &Position) -> u64 {
    let score = (world.script().variant().manifest().best == Best::Score).then_some(position.score);
    FxBuildHasher.hash_one((&position.board, &position.state, score))
}
