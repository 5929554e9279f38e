//! The player that needs no training. It profiles the game, and picks an algorithm to suit.
//!
//! | The game | The algorithm |
//! | --- | --- |
//! | has no chance | beam search, and best-first search to prove that there is no win |
//! | has few moves, and seldom rolls dice | breadth-first search with novelty pruning |
//! | has few moves, and either an `evaluate` or merges like those of 2048 | expectimax |
//! | any other | rollouts |

mod beam;
mod best_first;
mod expectimax;
mod moves;
mod power_ups;
mod pruning;
mod rollouts;
mod weights;

use std::collections::VecDeque;
use std::rc::Rc;

pub(super) use beam::{RolledDice, find_win_by_beams};
pub use best_first::{Answer, Solution, solve_without_dice};
pub(super) use best_first::{BestFirst, Goal, PROOF_EFFORT, are_keys_exact, is_trust_harmless};
pub(super) use expectimax::{Evaluator, Expectimax};
pub(super) use moves::{MOVE_EFFORT, shuffled};
use rustc_hash::FxHashSet;

use super::heuristic::Ranks;
use super::model::{Algorithm, Effort, LuaModel, Model, is_idle, random_index, with_own_dice};
use super::packed::FastPath;
use super::ratings::{Ratings, Scale};
use crate::diagnostic::Result;
use crate::engine::{Dice, Input, Position};
use crate::mods::Best;
use crate::script::{Hook, Script};
use beam::{BeamSearch, Objective};
use expectimax::Heuristic;
use moves::{Inputs, Move, MoveGenerator, Profile};
use power_ups::{SLIDING_EFFORT, rate_slides};
use rollouts::Rollouts;
use weights::Weights;

const PLAN_EFFORT: Effort = 200 * MOVE_EFFORT;
/// After a plan has ended without a win, searching as hard again would be in vain.
const REPLAN_EFFORT: Effort = 12 * MOVE_EFFORT;

/// With at most this many moves in a position, all can be followed a few turns deep.
const LOW_BRANCHING: f64 = 12.0;
/// If at most this share of the moves roll dice, a plan will usually hold.
const RARE_CHANCE: f64 = 0.2;

/// The novelty search gets the effort of this many moves. If it fails, it rests for as many turns.
const NOVELTY_MOVES: u64 = 16;
/// Points count only if a depth-first search of limited size finds that the game can go on this long afterwards.
const SURVIVAL_MOVES: usize = 20;
const SURVIVAL_POSITIONS: usize = 200;

const MAX_VISITED: usize = 256;
/// Rolling dice again and again can be the game, but only this often with nothing to show for it.
const MAX_IDLE_TURNS: usize = 24;

/// Rates the moves of one variant.
#[derive(Default)]
pub(super) struct Searcher {
    /// These two are found out once, from a deal of the bot's own.
    weights: Option<Weights>,
    has_power_ups: Option<bool>,
    /// All that it has spent outside the packed model.
    pub spent: Effort,
    /// These two are made from the first position of a game that the bot is asked about.
    ranks: Option<Rc<Ranks>>,
    profile: Option<Profile>,
    memory: Memory,
}

/// What the search remembers from one turn of a game to the next.
#[derive(Default)]
struct Memory {
    /// The line of play that has been decided on: each position, with the input to play there, and then its end. It
    /// serves for as long as the game keeps to it, even after an undo.
    line: Vec<(Position, Option<Input>)>,
    /// The positions that the bot has been asked about since the score last changed.
    visited: Vec<Position>,
    /// Whether the beams have proved useless, mostly by meeting dice that the profile did not see.
    has_given_up_beams: bool,
    /// Whether the hook `move` has been seen to do anything but slide.
    has_own_moves: bool,
    /// For how many more turns the novelty search rests.
    novelty_rest: u64,
}

impl Searcher {
    /// Forgets all that could make one game depend on another.
    pub fn new_game(&mut self) {
        (self.ranks, self.profile, self.memory) = Default::default();
    }

    /// The ratings are empty if there is no turn, or no hope.
    pub fn rate(
        &mut self,
        script: &Script,
        fast_path: &mut FastPath,
        position: &Position,
    ) -> Result<Ratings> {
        if position.over {
            return Ok(Ratings::default());
        } else if let Some((_, Some(input))) = self.memory.step_at(position) {
            return Ok(Ratings::only(Some(input)));
        }
        script.forget_reads();
        let mut model = LuaModel::new(script);
        let here = &with_own_dice(position);
        model.ranks = self.ranks.get_or_insert_with(|| Rc::new(Ranks::new(script, here))).clone();
        model.arrows_only =
            model.ranks.merges_climb && *self.has_power_ups.get_or_insert_with(|| power_ups::exist(script));
        let ratings = if model.arrows_only {
            self.search_with_power_ups(&mut model, fast_path, here)
        } else {
            self.search(&mut model, fast_path, here)
        };
        // The profile may be that of a dead end, which says nothing about the game after an undo.
        self.profile.take_if(|_| ratings.values.is_empty());
        self.spent += model.spent;
        model.check().map(|()| ratings)
    }

    /// The inputs of a random move. There are none if nothing is left but selections.
    pub fn random_move(&mut self, model: &mut LuaModel, here: &Position, dice: &mut Dice) -> Vec<Input> {
        let profile = self.profile.get_or_insert_with(|| Profile::new(model, here));
        let mut generator = MoveGenerator::new(model, profile);
        generator.allow(MOVE_EFFORT);
        let found = generator.sample(here, 1, dice).pop();
        found.or_else(|| generator.record_moves(here, Inputs::All).pop()).map_or(Vec::new(), |it| it.inputs)
    }

    fn search_with_power_ups(
        &mut self,
        model: &mut LuaModel,
        fast_path: &mut FastPath,
        here: &Position,
    ) -> Ratings {
        self.memory.has_own_moves = self.memory.has_own_moves || !power_ups::arrows_only_slide(model, here);
        model.skips_move_hook = !self.memory.has_own_moves;
        let mut ratings =
            if model.is_stuck(here) { Ratings::default() } else { self.search(model, fast_path, here) };
        if ratings.best().is_none_or(|slide| power_ups::may_lose(model, here, slide))
            && let Some((best, value)) = power_ups::best_use(model, fast_path, here)
            && ratings.best_value().is_none_or(|of_slide| value > of_slide)
        {
            self.memory.follow(model, here, &best.inputs);
            ratings.values.push((best.first_input().clone(), value));
        }
        ratings
    }

    fn search(&mut self, model: &mut LuaModel, fast_path: &mut FastPath, here: &Position) -> Ratings {
        let script = model.script;
        if model.only_slides() && model.ranks.merges_climb && first_turn_rolls_dice(model, here) {
            let values = rate_slides(model, fast_path, here, SLIDING_EFFORT);
            return Ratings { scale: Scale::Heuristic, values };
        }

        let profile = self.profile.get_or_insert_with(|| Profile::new(model, here));
        let mut generator = MoveGenerator::new(model, profile);
        let planned = self.memory.plan(&mut generator, here);
        let weights = || *self.weights.get_or_insert_with(|| Weights::choose(script));
        planned.unwrap_or_else(|| self.memory.rate_next_move(&mut generator, weights, here))
    }
}

impl Memory {
    /// Decides on a line to follow, unless there is too much chance for one.
    fn plan(&mut self, generator: &mut MoveGenerator, here: &Position) -> Option<Ratings> {
        let Profile { chance, branching, has_ends, .. } = *generator.profile;
        // While time passes, having nothing to gain is no reason to stop: there may be a loss to put off.
        let must_survive = has_ends && generator.model.script.has(Hook::Tick);
        if chance == 0.0 && !self.has_given_up_beams {
            match self.plan_by_beams(generator, here) {
                Ok(ratings) if must_survive && ratings == Ratings::default() => {
                    self.has_given_up_beams = true
                }
                Ok(ratings) => return Some(ratings),
                Err(RolledDice) if first_turn_rolls_dice(generator.model, here) => return None,
                Err(RolledDice) => self.has_given_up_beams = true,
            }
        }
        if chance > RARE_CHANCE || branching > LOW_BRANCHING || generator.model.script.has(Hook::Evaluate) {
            return None;
        } else if self.novelty_rest > 0 {
            self.novelty_rest -= 1;
            return None;
        }
        let Some(line) = find_nearest_gain(generator, here) else {
            self.novelty_rest = NOVELTY_MOVES;
            return None;
        };
        Some(self.follow(generator.model, here, &line))
    }

    fn plan_by_beams(
        &mut self,
        generator: &mut MoveGenerator,
        here: &Position,
    ) -> Result<Ratings, RolledDice> {
        let (script, has_evaluate) = (generator.model.script, generator.model.script.has(Hook::Evaluate));
        let is_scored =
            script.variant().manifest().best == Best::Score && generator.profile.points_per_move > 0.0;
        let objective = match script.has(Hook::Win) && !here.won {
            true if !is_scored => Objective::Win,
            false if has_evaluate => Objective::Evaluation,
            _ => Objective::Points,
        };
        let is_dead_end = self.step_at(here).is_some();
        let effort = if is_dead_end { REPLAN_EFFORT } else { PLAN_EFFORT };
        let plan = BeamSearch { generator, start: here, objective }.run(effort)?;
        let has_failed = objective == Objective::Win && !plan.merit.wins;
        Ok(if has_failed && plan.is_complete {
            self.prove_no_win(generator.model, here)
        } else if has_failed && !has_evaluate && generator.profile.captured_tiles.is_empty() {
            // The weights may lead to a win, but they show progress only in a game of captures.
            self.follow(generator.model, here, &[])
        } else {
            self.follow(generator.model, here, &plan.line)
        })
    }

    /// The beams have run out of positions, but they trust the mod. A proof confirms that, or finds the win.
    fn prove_no_win(&mut self, model: &mut LuaModel, here: &Position) -> Ratings {
        match solve_without_dice(model.script, here, PROOF_EFFORT) {
            Ok(Answer::Impossible) => return Ratings { scale: Scale::NoWin, values: Vec::new() },
            Ok(Answer::Solved(win)) => return self.follow(model, here, &win.inputs),
            Err(error) if error.is_interruption() || model.script.has_hidden_state() => {
                model.error = Some(error)
            }
            // A hint should not fail over an input that only a proof would try.
            Ok(Answer::Winless | Answer::Unknown) | Err(_) => {}
        }
        self.follow(model, here, &[])
    }

    fn follow(&mut self, model: &mut LuaModel, here: &Position, line: &[Input]) -> Ratings {
        let (inputs, later): (Vec<_>, Vec<_>) = model.play_line(here, line).into_iter().unzip();
        let inputs = inputs.into_iter().map(Some).chain([None]);
        self.line = [here].into_iter().chain(&later).map(as_planned).zip(inputs).collect();
        Ratings::only(line.first())
    }

    /// If the line passes the position twice, this is the later step, which leaves out the loop.
    fn step_at(&self, position: &Position) -> Option<&(Position, Option<Input>)> {
        let position = as_planned(position);
        self.line.iter().rfind(|(planned, _)| *planned == position)
    }

    /// Rates one move at a time, in a game with too much chance for a plan. `weights` is called only if it is needed.
    fn rate_next_move(
        &mut self,
        generator: &mut MoveGenerator,
        weights: impl FnOnce() -> Weights,
        here: &Position,
    ) -> Ratings {
        (self.line, generator.spent) = (Vec::new(), 0);
        generator.allow(MOVE_EFFORT);
        let mut moves = generator.record_moves(here, Inputs::AllFirst);
        if moves.is_empty() {
            moves = generator.record_moves(here, Inputs::All);
        }
        // Where time passes anyway, going back is no way to put things off, and may be the only way to safety.
        if !moves.iter().any(|it| *it.last_input() == Input::Tick) {
            self.avoid_repetition(here, &mut moves);
        }

        let (model, profile) = (&*generator.model, &*generator.profile);
        let has_evaluate = model.script.has(Hook::Evaluate);
        let is_like_2048 = model.ranks.merges_climb && !profile.loses_points && !model.has_cursor();
        if (has_evaluate || is_like_2048) && profile.branching <= LOW_BRANCHING && profile.max_selections == 0
        {
            return rate_by_expectimax(generator, &moves, here);
        }
        let has_an_aim = profile.points_per_move > 0.0 || profile.has_ends;
        let mut rollouts =
            Rollouts::new(generator, if has_evaluate { Weights::SCORE_ONLY } else { weights() });
        let mut ranked = rollouts.rank(&moves, here);
        let scale = match (has_evaluate, has_an_aim || rollouts.has_seen_a_result) {
            (true, _) => Scale::Order,
            (false, true) => Scale::Rollouts,
            (false, false) => Scale::Random,
        };
        if scale == Scale::Random && !ranked.is_empty() {
            ranked = vec![ranked[random_index(ranked.len(), &mut Dice(here.dice.0))]];
        }
        if let Some((best, _)) = ranked.first().filter(|(best, _)| best.inputs.len() > 1) {
            self.follow(generator.model, here, &best.inputs);
        }
        let mut first_inputs = FxHashSet::default();
        ranked.retain(|(it, _)| first_inputs.insert(it.first_input()));
        Ratings {
            scale,
            values: ranked.iter().map(|(it, value)| (it.first_input().clone(), *value)).collect(),
        }
    }

    /// Drops the moves that lead back to a visited position, unless all do. Doing nothing often looks safest, so the
    /// bot would otherwise go round in circles.
    fn avoid_repetition(&mut self, here: &Position, moves: &mut Vec<Move>) {
        let are_same =
            |a: &Position, b: &Position| (a.score, &a.board, &a.state) == (b.score, &b.board, &b.state);
        // Positions that were undone are forgotten, and being asked twice is no repetition.
        self.visited.retain(|old| old.score == here.score && old.moves <= here.moves);
        self.visited.pop_if(|last| are_same(last, here));
        let is_visited = |position: &Position| self.visited.iter().any(|old| are_same(old, position));
        let idle_turns = self.visited.iter().rev().take_while(|old| is_idle(old, here)).count();
        let may_idle = idle_turns < MAX_IDLE_TURNS && !is_visited(here);
        let is_new = |it: &Move| {
            if it.rolls_dice() { may_idle || !is_idle(here, &it.after) } else { !is_visited(&it.after) }
        };
        if moves.iter().any(is_new) {
            moves.retain(is_new);
        }
        if self.visited.len() == MAX_VISITED {
            self.visited.remove(0);
        }
        self.visited.push(here.clone());
    }
}

/// Rates only `moves`, which have no selections.
fn rate_by_expectimax(generator: &mut MoveGenerator, moves: &[Move], here: &Position) -> Ratings {
    let (has_evaluate, costs) = (generator.model.script.has(Hook::Evaluate), &generator.profile.costs);
    let budget = (MOVE_EFFORT / (costs.turn + costs.evaluation)) as usize;
    let mut values = Expectimax { evaluator: Heuristic, budget }.run(generator.model, here.clone());
    values.retain(|(input, _)| moves.iter().any(|it| it.first_input() == input));
    if values.is_empty() {
        return Ratings::only(moves.first().map(Move::first_input));
    }
    Ratings { scale: if has_evaluate { Scale::Order } else { Scale::Heuristic }, values }
}

fn first_turn_rolls_dice(model: &mut LuaModel, here: &Position) -> bool {
    let first = model.inputs(here).iter().find_map(|input| model.play(here, input));
    first.is_some_and(|after| after.dice != here.dice)
}

/// Finds the way to the nearest win or points, for games like Snake in which those are far apart. It searches breadth
/// first, but only through novel positions, which put a tile on a cell where it has not been yet.
fn find_nearest_gain(generator: &mut MoveGenerator, start: &Position) -> Option<Vec<Input>> {
    generator.allow(NOVELTY_MOVES * MOVE_EFFORT);
    let (mut seen, mut queue) = (FxHashSet::default(), VecDeque::from([(start.clone(), Vec::new())]));
    while let Some((position, line)) = queue.pop_front().filter(|_| !generator.must_stop()) {
        for found in generator.distinct_moves(&position, Inputs::Pruned) {
            let (after, known) = (&found.after, seen.len());
            let line = || [&line[..], &found.inputs].concat();
            let cells = after.board.tiles().iter().zip(position.board.tiles()).enumerate();
            seen.extend(
                cells.filter(|(_, (new, old))| new != old).map(|(cell, (&new, _))| (after.score, cell, new)),
            );
            if (after.won && !start.won) || (after.score > start.score && can_survive(generator, after)) {
                return Some(line());
            } else if after.score <= start.score && !after.over && seen.len() > known {
                queue.push_back((after.clone(), line()));
            }
        }
    }
    None
}

fn can_survive(generator: &mut MoveGenerator, start: &Position) -> bool {
    let mut stack = vec![(start.clone(), 0)];
    for _ in 0..SURVIVAL_POSITIONS {
        match stack.pop() {
            None => break,
            Some((position, _)) if position.over => {}
            Some((_, SURVIVAL_MOVES)) => return true,
            Some((position, depth)) => {
                let moves = generator.distinct_moves(&position, Inputs::Pruned);
                stack.extend(moves.into_iter().map(|it| (it.after, depth + 1)));
            }
        }
    }
    false
}

/// A plan is made with other dice than the game's, and a person keeps another pace, so it must ignore both.
fn as_planned(position: &Position) -> Position {
    Position { dice: Dice::default(), pace: None, ..position.clone() }
}
