//! For games without chance: searches for a win with ever wider beams, then follows the plan.

use super::beam::{Beam, Chance, Pass, keys_for};
use crate::bot::key::{Key, Keys};
use crate::bot::scripted::Scripted;
use crate::bot::world::World;
use crate::engine::{Dice, Input, Position, Rules};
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
pub(super) struct Planner(Option<Route>);

/// The last line that was found.
struct Route {
    keys: Keys,
    /// A position's key, and the input to play there.
    steps: Vec<(Key, Input)>,
    /// Where it ends without a win. Searching as hard again from there would be in vain.
    dead_end: Option<Key>,
}

impl Planner {
    pub fn advise(&mut self, world: &mut Scripted, position: &Position) -> Planned {
        let mut is_dead_end = false;
        if let Some(route) = &mut self.0 {
            let here = route.key_of(position);
            // The route also serves after an undo, and when asked twice.
            if let Some((_, input)) = route.steps.iter().find(|(key, _)| *key == here) {
                return Planned::Play(input.clone());
            }
            is_dead_end = route.dead_end == Some(here);
        }
        let wants_win = world.script().has(Hook::Win) && !position.won;
        let effort = if wants_win && !is_dead_end { EFFORT_TO_WIN } else { EFFORT_TO_GO_ON };
        let Ok(pass) = search(world, position, effort) else { return Planned::Chance };
        if wants_win && !pass.wins && pass.complete {
            return Planned::Nothing;
        }
        let route = self.0.insert(Route::along(&pass, world, position));
        route.steps.first().map_or(Planned::Nothing, |(_, input)| Planned::Play(input.clone()))
    }
}

impl Route {
    fn along(pass: &Pass, world: &mut Scripted, start: &Position) -> Self {
        let mut position = start.clone();
        let keys = keys_for(world, &Position { dice: Dice::default(), ..start.clone() });
        let mut route = Self { keys, steps: Vec::new(), dead_end: None };
        for &place in &pass.line {
            let Some(input) = world.inputs(&position).get(place).cloned() else { break };
            let Some(moved) = world.act(&position, &input) else { break };
            let key = route.key_of(&position);
            route.steps.push((key, input));
            position = world.finish(moved);
        }
        route.dead_end = (!pass.wins).then(|| route.key_of(&position));
        route
    }

    /// No dice are rolled along it, and the bot brings other ones to each turn.
    fn key_of(&mut self, position: &Position) -> Key {
        self.keys.of(&Position { dice: Dice::default(), ..position.clone() })
    }
}

/// The inputs of a win, if the beams find one.
pub(in crate::bot) fn find_win(world: &mut Scripted, start: &Position) -> Option<Vec<Input>> {
    let pass = search(world, start, EFFORT_TO_WIN).ok().filter(|pass| pass.wins)?;
    Some(Route::along(&pass, world, start).steps.into_iter().map(|(_, input)| input).collect())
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
