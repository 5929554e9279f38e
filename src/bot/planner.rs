//! For games without chance: searches for a win with ever wider beams, then follows the plan.

use super::beam::{Beam, Chance, Pass, key};
use super::scripted::Scripted;
use super::world::World;
use crate::engine::{Position, Rules};
use crate::script::Hook;

/// In inputs tried, times the game's weight: to shorten a win, and to find one at all.
const EFFORT_TO_IMPROVE: usize = 1_600_000;
const EFFORT_TO_WIN: usize = 12_000_000;
/// For each further plan in a game where the last one found no win.
const EFFORT_TO_GO_ON: usize = 200_000;

const FIRST_WIDTH: usize = 16;
/// Divided by the game's weight. It bounds the memory.
const MOST_WIDTH: usize = 100_000;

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
    let mut best = Beam::new(world, start, inputs, width, left).run(usize::MAX)?;
    left = left.saturating_sub(best.spent);
    while !best.wins && !best.complete && left > 0 && width < widest {
        width = widest.min(4 * width);
        let pass = Beam::new(world, start, inputs, width, left).run(usize::MAX)?;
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
            let pass = Beam::new(world, start, inputs, wider, 2 * allowed).run(best.line.len() - 1)?;
            best = if pass.wins { pass } else { best };
        }
    }
    Ok(best)
}
