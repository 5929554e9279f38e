//! Beam search, for games without chance. It tries a complete breadth-first search, then ever wider beams until one
//! finds a line, and then one more beam for a better line.

use super::moves::{Inputs, MOVE_EFFORT, Move, MoveGenerator, Profile};
use super::weights::Weights;
use crate::bot::model::{Effort, LuaModel};
use crate::bot::transposition::{MAX_STATES, PositionTable};
use crate::engine::{Input, Position, Rules};
use crate::script::{Hook, ReadSet, Script};

/// A puzzle with at most this many positions at each depth is searched completely, which gives a shortest win.
const COMPLETE_WIDTH: usize = 2_000;
/// The complete search gives up when one move doubles the positions to more than this.
const EXPLOSION_WIDTH: usize = 200;
/// How many moves the first beam tries at each depth, and how many times wider each later beam is.
const FIRST_BEAM_MOVES: f64 = 48.0;
const WIDENING: usize = 4;
/// These limits on a beam's positions and cells bound its memory.
const MAX_WIDTH: usize = 32_000;
const MAX_CELLS: usize = 500_000;
/// The depth of a plan in a game that has no win to look for.
const HORIZON: usize = 100;
/// A beam stops after this many moves without a better position.
const PATIENCE: usize = 150;
/// The profile learns from this many positions of a pass, since the walk of a slow game sees too few to prune by.
const RECORDED_POSITIONS: usize = 16;
/// Improving a line gets the effort of one move for each of its inputs, within these limits.
const MIN_IMPROVEMENT_MOVES: usize = 8;
const MAX_IMPROVEMENT_MOVES: usize = 40;

/// Each width is tried with these. They suit games of captures, which strand a tile that is far from the others, games
/// that clear the board, and games that build large groups.
const WEIGHTS: [Weights; 3] = [
    Weights { scatter: -1.0, ..Weights::SCORE_ONLY },
    Weights { empty_cells: 2.0, pairs: 1.0, perimeter: -0.5, ..Weights::SCORE_ONLY },
    Weights { groups: 0.15, ..Weights::SCORE_ONLY },
];

/// The search has stopped because a move rolled dice.
pub(in crate::bot) struct RolledDice;

/// The inputs of a win, if the search finds one.
pub(in crate::bot) fn find_win_by_beams(
    model: &mut LuaModel,
    start: &Position,
    effort: Effort,
) -> Result<Option<Vec<Input>>, RolledDice> {
    let mut profile = Profile::new(model, start);
    let generator = &mut MoveGenerator::new(model, &mut profile);
    let plan = BeamSearch { generator, start, objective: Objective::Win }.run(effort)?;
    Ok(plan.merit.wins.then_some(plan.line))
}

/// What a line is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Objective {
    /// A win in the fewest moves.
    Win,
    /// As many points as possible, with a win if there is one.
    Points,
    /// A better `evaluate`, in a game that has no win to look for.
    Evaluation,
}

/// The best that a search has found.
pub(super) struct Plan {
    /// It is empty if nothing was better than the start.
    pub line: Vec<Input>,
    pub merit: Merit,
    /// Whether the search has seen every reachable position.
    pub is_complete: bool,
    moves: usize,
}

/// How good the end of a line is. The fields are compared in their order.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Merit {
    pub wins: bool,
    /// In a game for points: the line has gained some, and the game goes on beyond the search.
    survives: bool,
    /// The points or the value that it has gained since the start.
    gain: f64,
}

impl Plan {
    /// Of two plans with the same merit, the shorter wins, or else the older. Completeness is that of the newer.
    fn or_better(self, new: Self) -> Self {
        let is_better = (new.merit, self.moves) > (self.merit, new.moves);
        if is_better { new } else { Self { is_complete: new.is_complete, ..self } }
    }
}

/// The settings of one pass.
#[derive(Clone, Copy)]
struct Beam {
    inputs: Inputs,
    /// Without weights, the pass gives up as soon as it would have to drop a position.
    weights: Option<Weights>,
    width: usize,
    max_moves: usize,
}

pub(super) struct BeamSearch<'r, 'a, 's> {
    pub generator: &'r mut MoveGenerator<'a, 's>,
    pub start: &'r Position,
    pub objective: Objective,
}

impl BeamSearch<'_, '_, '_> {
    /// Tries more inputs each time that fewer have found nothing. The plan is complete only if all were tried.
    pub fn run(&mut self, effort: Effort) -> Result<Plan, RolledDice> {
        let (script, limit) = (self.generator.model.script, self.generator.spent + effort);
        // The keys come first, because there are few of them and clicks often only repeat them.
        let has_both =
            script.input_kinds().arrows && script.input_kinds().has_cursor() && !script.has(Hook::Inputs);
        let first = if has_both && self.objective == Objective::Win { Inputs::Keys } else { Inputs::Pruned };
        let mut best = self.widen(first, effort * 2 / 3)?;
        for inputs in [Inputs::Pruned, Inputs::AllTurns] {
            if inputs != first && !self.is_enough(&best) {
                let left = limit.saturating_sub(self.generator.spent);
                let effort = if inputs == Inputs::AllTurns { left } else { left * 2 / 3 };
                best = best.or_better(self.widen(inputs, effort)?);
            }
        }
        Ok(best)
    }

    fn is_enough(&self, plan: &Plan) -> bool {
        plan.merit.wins || (self.objective != Objective::Win && !plan.line.is_empty())
    }

    fn widen(&mut self, inputs: Inputs, effort: Effort) -> Result<Plan, RolledDice> {
        let (script, began) = (self.generator.model.script, self.generator.spent);
        let is_for_points = self.objective == Objective::Points;
        // Ticks may bring points for ever, so a line for points would have no end.
        let is_endless = is_for_points && script.has(Hook::Tick);
        let may_win = script.has(Hook::Win) && !self.start.won && !is_endless;
        let max_moves = if may_win { usize::MAX } else { HORIZON };
        let complete = Beam { inputs, weights: None, width: COMPLETE_WIDTH, max_moves };
        self.generator.allow(if is_for_points { MOVE_EFFORT } else { effort * 2 / 3 });
        let (mut best, _) = self.pass(complete)?;
        if best.is_complete || (best.merit.wins && !is_for_points) {
            return Ok(best);
        }

        self.generator.limit = began + effort;
        // If selections counted as moves, marking a straggler would pass for capturing it.
        let captures = inputs != Inputs::AllTurns && !self.generator.profile.captured_tiles.is_empty();
        let all_weights = match script.has(Hook::Evaluate) {
            true => &WEIGHTS[1..2],
            false if captures => &WEIGHTS,
            false => &WEIGHTS[1..],
        };
        let mut width = (FIRST_BEAM_MOVES / self.generator.profile.branching.max(1.0)).ceil() as usize;
        loop {
            let mut results = Vec::new();
            for &weights in all_weights {
                let (beam, before) =
                    (Beam { weights: Some(weights), width, ..complete }, self.generator.spent);
                let (plan, promise) = self.pass(beam)?;
                results.push((promise, beam, self.generator.spent - before));
                best = best.or_better(plan);
                if best.is_complete {
                    return Ok(best);
                }
            }
            let most_promising = results.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
            // Where each move captures, a line with some points is no reason to stop looking for a win.
            let is_good = if captures && may_win { best.merit.wins } else { self.is_enough(&best) };
            if let Some((_, beam, cost)) = most_promising.filter(|_| is_good) {
                return self.improve(best, beam, cost);
            } else if self.generator.must_stop() || width >= self.max_width() {
                return Ok(best);
            }
            width = self.max_width().min(WIDENING * width);
        }
    }

    /// Makes one more pass like `beam`, which cost `cost`, but as wide as can be afforded.
    fn improve(&mut self, best: Plan, beam: Beam, cost: Effort) -> Result<Plan, RolledDice> {
        let effort =
            best.line.len().clamp(MIN_IMPROVEMENT_MOVES, MAX_IMPROVEMENT_MOVES) as Effort * MOVE_EFFORT;
        let effort = effort.saturating_sub(self.generator.spent).max(effort / 2);
        let max_moves = if self.objective == Objective::Win { best.moves - 1 } else { beam.max_moves };
        let width = (beam.width as Effort * effort / cost.max(1)).min(self.max_width() as Effort) as usize;
        if width <= beam.width || max_moves == 0 {
            return Ok(best);
        }
        self.generator.allow(2 * effort);
        Ok(best.or_better(self.pass(Beam { width, max_moves, ..beam })?.0))
    }

    fn max_width(&self) -> usize {
        MAX_WIDTH.min(MAX_CELLS / self.start.board.size().area())
    }

    /// Also returns how much the beam's weights deserve a wider pass. In a game for points that is the most that any
    /// line has gained, because a wider pass of the richest beam often wins as well.
    fn pass(&mut self, beam: Beam) -> Result<(Plan, f64), RolledDice> {
        let (script, start) = (self.generator.model.script, self.start);
        let is_for_points = self.objective == Objective::Points;
        let reads = if is_for_points { |it: &Script| it.reads().with(ReadSet::SCORE) } else { Script::reads };
        let mut pass = Pass {
            generator: self.generator,
            beam,
            start,
            is_for_points,
            visited: PositionTable::new(script, start, reads),
            tree: vec![Step::default()],
            best: Default::default(),
            max_gain: 0.0,
            is_complete: true,
        };
        pass.run()?;

        let (merit, last) = &pass.best;
        let steps =
            std::iter::successors(Some(last), |step| (step.parent > 0).then(|| &pass.tree[step.parent]));
        let steps: Vec<&Step> = steps.collect();
        let line = steps.iter().rev().flat_map(|step| &step.inputs);
        let is_complete = pass.is_complete && !pass.visited.is_outdated(script);
        let promise = match self.objective {
            Objective::Win if merit.wins => -(steps.len() as f64),
            Objective::Win => f64::NEG_INFINITY,
            Objective::Points | Objective::Evaluation => pass.max_gain,
        };
        Ok((Plan { line: line.cloned().collect(), merit: *merit, is_complete, moves: steps.len() }, promise))
    }
}

/// A move in the search tree, and the index of the move before it.
#[derive(Clone, Default)]
struct Step {
    parent: usize,
    inputs: Vec<Input>,
}

struct Candidate {
    value: f64,
    position: Position,
    step: Step,
}

struct Pass<'r, 'a, 's> {
    generator: &'r mut MoveGenerator<'a, 's>,
    beam: Beam,
    start: &'r Position,
    /// If so, the pass goes on after its first win, for a win with more points.
    is_for_points: bool,
    visited: PositionTable,
    tree: Vec<Step>,
    best: (Merit, Step),
    max_gain: f64,
    is_complete: bool,
}

impl Pass<'_, '_, '_> {
    /// Goes one move deeper at a time, and keeps only the best positions.
    fn run(&mut self) -> Result<(), RolledDice> {
        let start_value = self.value(self.start);
        let (mut layer, mut best_value, mut best_depth) = (vec![(0, self.start.clone())], start_value, 0);
        for depth in 1.. {
            let next = self.expand(&layer)?;
            let Some(leader) = next.first() else { break };
            if leader.value > best_value {
                (best_value, best_depth) = (leader.value, depth);
            }
            let is_stalled = self.beam.weights.is_some() && depth > best_depth + PATIENCE;
            let is_last = self.must_stop() || is_stalled || depth >= self.beam.max_moves;
            if !self.is_for_points {
                self.consider(Merit { gain: leader.value - start_value, ..Merit::default() }, &leader.step);
            } else if is_last && leader.position.score > self.start.score {
                self.consider(Merit { survives: true, ..self.merit(&leader.position) }, &leader.step);
            }
            let explodes = next.len() > EXPLOSION_WIDTH.max(2 * layer.len());
            if is_last || (self.beam.weights.is_none() && (explodes || !self.is_complete)) {
                self.is_complete = false;
                break;
            }
            let first = self.tree.len();
            self.tree.extend(next.iter().map(|candidate| candidate.step.clone()));
            layer = (first..).zip(next.into_iter().map(|candidate| candidate.position)).collect();
        }
        Ok(())
    }

    /// Returns the best new positions one move on, best first. Returns none after a win that ends the pass.
    fn expand(&mut self, layer: &[(usize, Position)]) -> Result<Vec<Candidate>, RolledDice> {
        let (mut next, is_pruned) = (Vec::new(), self.beam.inputs == Inputs::Pruned);
        for (parent, position) in layer {
            // At the start, the player may have made a selection that has to be taken back.
            let may_deselect = is_pruned && *parent == 0 && self.generator.profile.max_selections > 0;
            let (inputs, mut lookups) = (if may_deselect { Inputs::All } else { self.beam.inputs }, 0);
            let moves = self.generator.moves(position, inputs, |after, _| {
                lookups += 1;
                after.dice != position.dice || self.visited.add(after, false).1
            });
            self.generator.spent += lookups * self.generator.profile.costs.lookup;
            if is_pruned && *parent < RECORDED_POSITIONS {
                self.generator.record(position, &moves);
            }
            if moves.iter().any(Move::rolls_dice) {
                return Err(RolledDice);
            }
            for Move { inputs, after, .. } in moves {
                let (step, merit) = (Step { parent: *parent, inputs }, self.merit(&after));
                if self.is_for_points {
                    self.consider(merit, &step);
                } else if merit.wins {
                    self.best = (merit, step);
                    return Ok(Vec::new());
                }
                if !after.over && !merit.wins {
                    next.push(Candidate { value: self.value(&after), position: after, step });
                }
            }
            if self.must_stop() {
                self.is_complete = false;
                break;
            } else if next.len() > 4 * self.beam.width {
                self.keep_best(&mut next);
            }
        }
        self.keep_best(&mut next);
        Ok(next)
    }

    fn must_stop(&self) -> bool {
        self.generator.must_stop() || self.visited.states() > MAX_STATES
    }

    fn value(&mut self, position: &Position) -> f64 {
        self.beam.weights.map_or(0.0, |weights| weights.value(self.generator, position))
    }

    fn merit(&self, position: &Position) -> Merit {
        let gain = if self.is_for_points { (position.score - self.start.score) as f64 } else { 0.0 };
        Merit { wins: position.won && !self.start.won, survives: false, gain }
    }

    fn consider(&mut self, merit: Merit, step: &Step) {
        self.max_gain = self.max_gain.max(merit.gain);
        if merit > self.best.0 {
            self.best = (merit, step.clone());
        }
    }

    fn keep_best(&mut self, candidates: &mut Vec<Candidate>) {
        self.is_complete &= candidates.len() <= self.beam.width;
        candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
        // Mirror images are equally scattered, and would fill the beam with copies of a few positions.
        if candidates.len() > self.beam.width && self.beam.weights.is_some_and(|it| it.scatter != 0.0) {
            candidates.dedup_by_key(|it| it.value);
        }
        candidates.truncate(self.beam.width);
    }
}
