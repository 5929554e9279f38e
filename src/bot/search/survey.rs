//! A short random walk that shows what kind of game this is.

use super::costs::{A_MOVE, Costs, Try, spread};
use super::habits::Habits;
use super::walker::{Move, Reach, Walker};
use crate::bot::scripted::Scripted;
use crate::bot::world::World;
use crate::engine::{Dice, Position};
use crate::script::Script;

const STEPS: usize = 48;
const EFFORT: usize = 3 * A_MOVE;
/// How many inputs, and then positions, show what a turn costs.
const FIRST_TRIES: usize = 16;
const MEASURED_POSITIONS: usize = 4;
const FEW_CHOICES: f64 = 12.0;
const RARE_CHANCE: f64 = 0.2;

/// What the walk has seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    pub costs: Costs,
    /// How many moves a position has, on average.
    pub choices: f64,
    /// The share of moves that roll dice, but for the first, which may be a deal.
    pub chance: f64,
    /// The points that a move wins or loses, on average.
    pub points: f64,
    /// Whether moves lose more points than they win.
    pub drains: bool,
    /// Whether a game has ended.
    pub has_ends: bool,
}

/// Sums over the moves that were met.
#[derive(Default)]
struct Counts {
    positions: usize,
    moves: usize,
    points: f64,
    balance: f64,
    later_moves: usize,
    later_rolls: usize,
    has_ends: bool,
}

impl Counts {
    fn add(&mut self, moves: &[Move], is_first: bool) {
        self.positions += 1;
        self.moves += moves.len();
        for gain in moves.iter().map(|found| (found.after.score - found.before.score) as f64) {
            self.points += gain.abs();
            self.balance += gain;
        }
        self.has_ends |= moves.is_empty() || moves.iter().any(|found| found.after.over);
        if !is_first {
            self.later_moves += moves.len();
            self.later_rolls += moves.iter().filter(|found| found.rolls_dice()).count();
        }
    }
}

impl Survey {
    /// `plain` is the same mod without shortcuts. The `habits` learn on the way.
    pub fn take(world: &mut Scripted, plain: &Script, start: &Position, habits: &mut Habits) -> Self {
        let inputs = world.inputs(start);
        let tries: Vec<Try> =
            spread(&inputs, FIRST_TRIES).map(|input| (start.clone(), input.clone())).collect();
        let mut walker = Walker::new(world, habits, Costs::measure(plain, start, &tries));
        let (counts, visited) = walk(&mut walker, start);

        walker.log = Some(Vec::new());
        for position in spread(&visited, MEASURED_POSITIONS) {
            walker.allow(A_MOVE / MEASURED_POSITIONS);
            walker.distinct_moves(position, Reach::Usual);
        }
        Self {
            costs: Costs::measure(plain, start, &walker.log.unwrap_or_default()),
            choices: counts.moves as f64 / counts.positions as f64,
            chance: counts.later_rolls as f64 / counts.later_moves.max(1) as f64,
            points: counts.points / counts.moves.max(1) as f64,
            drains: counts.balance < 0.0,
            has_ends: counts.has_ends,
        }
    }

    /// Whether all moves can be followed a few turns deep.
    pub fn has_few_choices(&self) -> bool {
        self.choices <= FEW_CHOICES
    }

    /// Whether a plan will usually hold.
    pub fn has_rare_chance(&self) -> bool {
        self.chance <= RARE_CHANCE
    }
}

/// Lists all the moves of as many positions as the effort allows, evenly along the way.
fn walk(walker: &mut Walker, start: &Position) -> (Counts, Vec<Position>) {
    let (mut counts, mut visited, mut dice) = (Counts::default(), Vec::new(), Dice::default());
    let mut position = None;
    for step in 0..STEPS {
        let is_first = position.is_none();
        let here = position.unwrap_or_else(|| Position { dice: Dice(dice.bits()), ..start.clone() });
        let nexts = if walker.spent <= step * EFFORT / STEPS {
            walker.allow(EFFORT / 2);
            let moves = walker.survey_moves(&here, Reach::Whole);
            counts.add(&moves, is_first);
            moves.into_iter().map(|found| found.after).filter(|after| !after.over).collect()
        } else {
            walker.sample(&here, 1, &mut dice)
        };
        position =
            nexts.get(dice.below(nexts.len().max(1) as u64) as usize).filter(|next| !next.over).cloned();
        visited.push(here);
        if walker.spent > 2 * EFFORT {
            break;
        }
    }
    (counts, visited)
}
