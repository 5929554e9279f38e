//! For games without chance: searches for a win with ever wider beams, and then for a better one.

use super::beam::{Beam, Chance, Pass};
use super::costs::A_MOVE;
use super::survey::Survey;
use super::taste::Taste;
use super::walker::{Reach, Walker};
use crate::engine::{Input, Position, Rules};
use crate::mods::Best;
use crate::script::Hook;

pub(super) const EFFORT_TO_WIN: usize = 200 * A_MOVE;
/// For each further plan in a game where the last one found no win.
pub(super) const EFFORT_TO_GO_ON: usize = 12 * A_MOVE;
/// To improve a line gets the effort of its moves, within these limits, less what it took to find it.
const FEWEST_MOVES_WORTH: usize = 8;
const MOST_MOVES_WORTH: usize = 40;

/// A puzzle with no more positions than this at any one move is searched whole, which gives a shortest win.
const WHOLE_WIDTH: usize = 2_000;
/// How many moves the first beam tries at each step, and how many times wider each next one is.
const FIRST_TRIES: f64 = 48.0;
const WIDENING: usize = 4;
/// A beam holds no more cells than this, nor more positions than that, which bounds the memory.
const MOST_CELLS: usize = 500_000;
const MOST_WIDTH: usize = 32_000;
/// How far a plan goes in a game that is only for points.
const HORIZON: usize = 100;

const TASTES: [Taste; 3] = [
    Taste { empty_cells: 1.0, ..Taste::POINTS },
    Taste { empty_cells: 2.0, pairs: 1.0, shores: -0.5, ..Taste::POINTS },
    Taste { groups: 0.15, ..Taste::POINTS },
];

/// What a line is for.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// In the fewest moves.
    Win,
    /// As many as can be, and if it can, with a win.
    Points,
    /// A better `evaluate`, in a game that has no win left.
    Worth,
}

/// The way to a win, or else to more points or a better `evaluate`. Empty if it has found none of them, and `None`
/// if it has run out of positions without a win.
pub(super) fn plan(
    walker: &mut Walker,
    survey: &Survey,
    start: &Position,
    effort: usize,
) -> Result<Option<Vec<Input>>, Chance> {
    let script = walker.world.script();
    let has_evaluate = script.has(Hook::Evaluate);
    let is_scored = script.variant().manifest().best == Best::Score && survey.points > 0.0;
    let aim = match script.has(Hook::Win) && !start.won {
        true if is_scored => Aim::Points,
        true => Aim::Win,
        false if has_evaluate => Aim::Worth,
        false => Aim::Points,
    };
    let best = Planner { start, survey, aim }.search(walker, effort)?;
    Ok(match aim {
        Aim::Win if best.merit.wins => Some(best.line),
        Aim::Win if best.is_complete => None,
        // A taste may lead to a win, but is no reason to believe that one is nearer.
        Aim::Win if !has_evaluate => Some(Vec::new()),
        _ => Some(best.line),
    })
}

/// Just a win, whatever the points.
pub(super) fn find_win(
    walker: &mut Walker,
    survey: &Survey,
    start: &Position,
    effort: usize,
) -> Option<Vec<Input>> {
    let best = Planner { start, survey, aim: Aim::Win }.search(walker, effort).ok()?;
    best.merit.wins.then_some(best.line)
}

struct Planner<'p> {
    start: &'p Position,
    survey: &'p Survey,
    aim: Aim,
}

impl Planner<'_> {
    /// Tries more inputs each time that fewer have not done. The pass is complete only if all were tried.
    fn search(&self, walker: &mut Walker, effort: usize) -> Result<Pass, Chance> {
        // The keys come first: there are few of them, and clicks often only repeat them.
        let (script, limit) = (walker.world.script(), walker.spent + effort);
        let has_both =
            script.input_kinds().arrows && script.input_kinds().has_cursor() && !script.has(Hook::Inputs);
        let first = if has_both && self.aim == Aim::Win { Reach::Keys } else { Reach::Usual };
        let mut best = self.widen(walker, first, effort * 2 / 3)?;
        for reach in [Reach::Usual, Reach::Turns] {
            if reach == first || self.is_enough(&best) {
                continue;
            }
            let left = limit.saturating_sub(walker.spent);
            let pass = self.widen(walker, reach, if reach == Reach::Turns { left } else { left * 2 / 3 })?;
            best = Pass { is_complete: pass.is_complete, ..better(best, pass) };
        }
        Ok(best)
    }

    fn is_enough(&self, pass: &Pass) -> bool {
        pass.merit.wins || (self.aim != Aim::Win && !pass.line.is_empty())
    }

    fn widen(&self, walker: &mut Walker, reach: Reach, effort: usize) -> Result<Pass, Chance> {
        let (script, began, is_for_points) = (walker.world.script(), walker.spent, self.aim == Aim::Points);
        let most_moves = if script.has(Hook::Win) && !self.start.won { usize::MAX } else { HORIZON };
        let whole = Beam { reach, taste: None, width: WHOLE_WIDTH, most_moves, is_for_points };
        walker.allow(if is_for_points { A_MOVE } else { effort * 2 / 3 });
        let mut best = whole.run(walker, self.start)?;
        if best.is_complete || (best.merit.wins && !is_for_points) {
            return Ok(best);
        }

        walker.limit = began + effort;
        let tastes = if script.has(Hook::Evaluate) { &TASTES[..1] } else { &TASTES };
        let mut width = (FIRST_TRIES / self.survey.choices.max(1.0)).ceil() as usize;
        loop {
            let beam = |taste: &Taste| Beam { taste: Some(taste.scaled(self.survey.points)), width, ..whole };
            let passes = tastes.iter().map(|taste| beam(taste).run(walker, self.start));
            let passes: Vec<Pass> = passes.collect::<Result<_, _>>()?;
            let favourite = self.favourite(&passes).map(|pass| (pass.beam, pass.spent));
            let is_complete = passes.iter().any(|pass| pass.is_complete);
            best = Pass { is_complete, ..passes.into_iter().fold(best, better) };
            match favourite {
                _ if is_complete => return Ok(best),
                Some((beam, cost)) if self.is_enough(&best) => return self.improve(walker, best, beam, cost),
                _ if walker.is_spent() || width >= self.widest() => return Ok(best),
                _ => width = self.widest().min(WIDENING * width),
            }
        }
    }

    /// The pass whose taste deserves a wider one. In a game for points, the richest will then often win as well.
    fn favourite<'a>(&self, passes: &'a [Pass]) -> Option<&'a Pass> {
        match self.aim {
            Aim::Win => passes.iter().filter(|pass| pass.merit.wins).min_by_key(|pass| pass.moves),
            Aim::Points | Aim::Worth => passes.iter().max_by(|a, b| a.most_gain.total_cmp(&b.most_gain)),
        }
    }

    /// One more pass like `beam`, which has had that `cost`, but as wide as can be afforded.
    fn improve(&self, walker: &mut Walker, best: Pass, beam: Beam, cost: usize) -> Result<Pass, Chance> {
        let effort = best.line.len().clamp(FEWEST_MOVES_WORTH, MOST_MOVES_WORTH) * A_MOVE;
        let effort = effort.saturating_sub(walker.spent).max(effort / 2);
        let most_moves = if self.aim == Aim::Win { best.moves - 1 } else { beam.most_moves };
        let width = self.widest().min(beam.width * effort / cost.max(1));
        if width <= beam.width || most_moves == 0 {
            return Ok(best);
        }
        walker.allow(2 * effort);
        Ok(better(best, Beam { width, most_moves, ..beam }.run(walker, self.start)?))
    }

    fn widest(&self) -> usize {
        MOST_WIDTH.min(MOST_CELLS / self.start.board.size().area())
    }
}

/// Of two that are as good, the shorter, or else the older.
fn better(old: Pass, new: Pass) -> Pass {
    if (new.merit, old.moves) > (old.merit, new.moves) { new } else { old }
}
