//! For games without chance: searches for a win with ever wider beams, then follows the plan.

use super::beam::{Beam, Chance, Pass, key};
use super::scripted::Scripted;
use super::world::World;
use crate::engine::{Input, Position, Rules};
use crate::script::Hook;

/// In inputs tried, times the game's weight: to shorten a win, and to find one at all.
const EFFORT_TO_IMPROVE: usize = 900_000;
const EFFORT_TO_WIN: usize = 6_000_000;
/// For each further plan in a game where the last one found no win.
const EFFORT_TO_GO_ON: usize = 200_000;

const FIRST_WIDTH: usize = 16;
/// Divided by the game's weight. It bounds the memory.
const MOST_WIDTH: usize = 100_000;

pub(super) enum Planned {
    Play(Input),
    /// There is no turn, or every position within reach has been seen and none wins.
    Nothing,
    /// The game rolls dice, so no plan would hold.
    Chance,
}

#[derive(Default)]
pub(super) struct Planner {
    /// A position's key, and the input to play there.
    plan: Vec<(u64, Input)>,
    /// Where the plan ends without a win. Searching as hard again from there would be in vain.
    dead_end: Option<u64>,
}

impl Planner {
    pub fn advise(&mut self, world: &mut Scripted, position: &Position) -> Planned {
        let here = key(world, position);
        // The plan also serves after an undo, and when asked twice.
        if let Some((_, input)) = self.plan.iter().find(|(key, _)| *key == here) {
            return Planned::Play(input.clone());
        }
        let wants_win = world.script().has(Hook::Win) && !position.won;
        let effort = if wants_win && self.dead_end != Some(here) { EFFORT_TO_WIN } else { EFFORT_TO_GO_ON };
        let Ok(pass) = search(world, position, effort) else { return Planned::Chance };
        if wants_win && !pass.wins && pass.complete {
            return Planned::Nothing;
        }
        let mut position = position.clone();
        self.plan.clear();
        for place in pass.line {
            let Some(input) = world.inputs(&position).get(place).cloned() else { break };
            let Some(moved) = world.act(&position, &input) else { break };
            self.plan.push((key(world, &position), input));
            position = world.finish(moved);
        }
        self.dead_end = (!pass.wins).then(|| key(world, &position));
        self.plan.first().map_or(Planned::Nothing, |(_, input)| Planned::Play(input.clone()))
    }
}

/// Tries the keys alone first: there are few of them, and clicks often only repeat them.
fn search(world: &mut Scripted, start: &Position, effort: usize) -> Result<Pass, Chance> {
    let (script, all) = (world.script(), usize::MAX);
    let keys = script.outline().keys().count();
    if script.has(Hook::Inputs) || !script.outline().arrows || keys == world.inputs(start).len() {
        return widen(world, start, all, effort);
    }
    let by_keys = widen(world, start, keys, effort / 2)?;
    if by_keys.wins { Ok(by_keys) } else { widen(world, start, all, effort / 2) }
}

/// Widens the beam until it wins, then spends what is left on one wide pass for a shorter win.
fn widen(world: &mut Scripted, start: &Position, most_inputs: usize, effort: usize) -> Result<Pass, Chance> {
    let (weight, inputs) = (world.weight(start), world.inputs(start).len().min(most_inputs).max(1));
    let (mut left, widest) = (effort / weight, (MOST_WIDTH / weight).max(FIRST_WIDTH));
    let mut width = (FIRST_WIDTH * 4 / inputs).max(1);
    let mut best = Beam::new(world, start, most_inputs, width, left).run(usize::MAX)?;
    left = left.saturating_sub(best.spent);
    while !best.wins && !best.complete && left > 0 && width < widest {
        width = widest.min(4 * width);
        let pass = Beam::new(world, start, most_inputs, width, left).run(usize::MAX)?;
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
            let pass = Beam::new(world, start, most_inputs, wider, 2 * allowed).run(best.line.len() - 1)?;
            best = if pass.wins { pass } else { best };
        }
    }
    Ok(best)
}
