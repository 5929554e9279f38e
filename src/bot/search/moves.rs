//! Generates the moves of any game, and profiles the game by a short random walk.
//!
//! A *selection* is a turn that changes only `game.state` and rolls no dice, such as picking a piece up. A tick
//! is never one. A *move* is any other turn, together with the selections that lead up to it. So a search cannot get
//! lost among selections.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::pruning::Pruning;
use crate::bot::model::{Afterstate, CALL, Effort, LuaModel, Model, is_idle, random_index};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Effect, Spawning};
use crate::engine::{Dice, Draft, Input, Position, Purpose, Rules, State};
use crate::script::{Hook, Script, instructions_used};

/// The average effort for choosing one move: about 20 ms.
pub(in crate::bot) const MOVE_EFFORT: Effort = 1_800_000;

/// The limit on the selections in one position. A counter in the state would give no end of them.
const MAX_SELECTIONS: usize = 1_024;

const WALK_STEPS: Effort = 48;
const WALK_EFFORT: Effort = 3 * MOVE_EFFORT;
/// The costs are measured on this many inputs before the walk, and on this many of its positions afterwards.
const FIRST_MEASURED_INPUTS: usize = 16;
const MEASURED_POSITIONS: usize = 4;
/// Lua counts instructions only in thousands, so this many calls are measured together.
const MEASURED_CALLS: usize = 32;
/// The effort of a call, with the bookkeeping that the search does around it.
const STEP: Effort = CALL + 10;
/// The effort of copying one entry of `game.state`.
const STATE_ENTRY: Effort = 15;
/// Lua counts a call of `game` as one instruction, though it takes longer. Such calls slow a hook by this factor.
const GAME_CALL_FACTOR: f64 = 1.2;
/// A search needs a few hundred turns to be of any use. So a call that takes more than `SLOW_CALL` is charged less
/// than it takes, and a slow game gets up to `MAX_SLOWDOWN` times the usual effort.
const SLOW_CALL: Effort = 2_000;
const MAX_SLOWDOWN: Effort = 5;
/// The charge for a call that fails when it is measured, as the very slowest do.
const UNMEASURABLE_CALL: Effort = 1_000_000;

#[derive(Clone)]
pub(super) struct Move {
    pub selections: Vec<Input>,
    pub input: Input,
    /// The position after the selections.
    pub before: Position,
    pub after: Position,
}

impl Move {
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.selections.iter().chain([&self.input])
    }

    pub fn first_input(&self) -> &Input {
        self.selections.first().unwrap_or(&self.input)
    }

    pub fn rolls_dice(&self) -> bool {
        self.after.dice != self.before.dice
    }
}

/// Which inputs are tried.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inputs {
    /// The directions and actions, without selections.
    Keys,
    /// Those that [`Pruning`] keeps.
    Pruned,
    /// All at the start of a move, and the pruned ones after a selection.
    AllFirst,
    /// All, after any number of selections.
    All,
    /// All, and each selection counts as a move of its own.
    AllTurns,
}

pub(super) struct MoveGenerator<'a, 's> {
    pub model: &'a mut LuaModel<'s>,
    pub profile: &'a mut Profile,
    /// It goes by the profile's [`Costs`].
    pub spent: Effort,
    /// Beyond this, the generator stops as soon as it has found one move.
    pub limit: Effort,
    /// While the costs are being measured, every input that is tried is listed here.
    log: Option<Vec<(Position, Input)>>,
}

impl<'a, 's> MoveGenerator<'a, 's> {
    pub fn new(model: &'a mut LuaModel<'s>, profile: &'a mut Profile) -> Self {
        Self { model, profile, spent: 0, limit: Effort::MAX, log: None }
    }

    /// Sets the limit to this much more effort.
    pub fn allow(&mut self, effort: Effort) {
        self.limit = self.spent.saturating_add(effort);
    }

    /// Whether the limit is reached, or the mod has failed.
    pub fn must_stop(&self) -> bool {
        self.spent > self.limit || self.model.error.is_some()
    }

    /// Plays a whole turn, with the position's own dice.
    pub fn play(&mut self, position: &Position, input: &Input) -> Option<Position> {
        let after = self.act(position, input)?;
        Some(self.model.finish(after))
    }

    /// Like [`distinct_moves`](Self::distinct_moves), but the profile learns from them.
    pub fn record_moves(&mut self, start: &Position, inputs: Inputs) -> Vec<Move> {
        let moves = self.distinct_moves(start, inputs);
        let Profile { max_selections, pruning, .. } = &mut *self.profile;
        *max_selections = moves.iter().map(|it| it.selections.len()).fold(*max_selections, usize::max);
        if !self.model.script.has(Hook::Inputs) && self.model.due_tick(start).is_none() {
            moves.iter().for_each(|it| pruning.record(&it.before.board, &it.selections, &it.input));
            pruning.update(&self.model.inputs(start));
        }
        moves
    }

    /// One move for each result. Two moves whose selections show only in the state count as one, unless the mod has
    /// an `evaluate` that could tell them apart.
    pub fn distinct_moves(&mut self, start: &Position, inputs: Inputs) -> Vec<Move> {
        let visible = |position: &Position| (position.board.clone(), position.score, position.moves);
        let has_evaluate = self.model.script.has(Hook::Evaluate);
        let mut positions = FxHashSet::from_iter([(visible(start), start.state.clone())]);
        let (mut visible_results, is_tick_due) = (FxHashSet::default(), self.model.due_tick(start).is_some());
        self.moves(start, inputs, |after, has_selected| {
            let is_board_new = after.board != start.board;
            // Two different bets may happen to come out alike. A tick that is due is a move even if it does nothing.
            if !is_board_new && (after.dice != start.dice || is_tick_due) {
                return true;
            }
            let looks_old = is_board_new && !visible_results.insert(visible(after));
            !(looks_old && has_selected && !has_evaluate)
                && positions.insert((visible(after), after.state.clone()))
        })
    }

    /// The moves that `is_new` accepts. It is given each turn's afterstate, and whether a selection came first.
    pub fn moves(
        &mut self,
        start: &Position,
        inputs: Inputs,
        mut is_new: impl FnMut(&Position, bool) -> bool,
    ) -> Vec<Move> {
        let max_selections = match inputs {
            Inputs::Keys | Inputs::AllTurns => 0,
            Inputs::Pruned => self.profile.max_selections,
            Inputs::AllFirst => self.profile.max_selections.max(1),
            Inputs::All => usize::MAX,
        };
        let (mut moves, mut queue, mut queued) = (Vec::new(), VecDeque::new(), 0);
        let mut next = Some((Vec::new(), start.clone()));
        while let Some((selections, before)) = next {
            for input in self.list(&before, selections.last(), inputs).iter() {
                if self.must_stop() && !moves.is_empty() {
                    return moves;
                }
                let after =
                    self.act(&before, input).filter(|it| is_new(it.position(), !selections.is_empty()));
                let Some(after) = after.map(|after| self.model.finish(after)) else { continue };
                if inputs == Inputs::AllTurns || !is_selection(&before, input, &after) {
                    let (selections, input, before) = (selections.clone(), input.clone(), before.clone());
                    moves.push(Move { selections, input, before, after });
                } else if selections.len() < max_selections && queued < MAX_SELECTIONS {
                    queued += 1;
                    queue.push_back(([&selections[..], std::slice::from_ref(input)].concat(), after));
                }
            }
            next = queue.pop_front();
        }
        moves
    }

    /// The results of `count` random moves. If a move can take several selections, all the moves have to be listed
    /// anyway, so all are returned.
    pub fn sample(&mut self, start: &Position, count: usize, dice: &mut Dice) -> Vec<Position> {
        if self.profile.max_selections > 1 {
            let (mut moves, mut seen) = (self.distinct_moves(start, Inputs::Pruned), FxHashSet::default());
            // Of the moves that look alike, the first has the fewest selections.
            moves.retain(|Move { input, after, .. }| {
                seen.insert((input.clone(), after.board.clone(), after.score, after.over))
            });
            return shuffled(&moves, dice).map(|it| it.after.clone()).collect();
        }
        let (mut results, mut dead_ends) = (Vec::new(), Vec::<State>::new());
        let (inputs, mut later_dice) = (self.list(start, None, Inputs::Pruned), Dice(dice.bits()));
        for input in shuffled(&inputs, dice) {
            let Some(after) = self.play(start, input) else { continue };
            if !is_selection(start, input, &after) {
                // Time passes too. Otherwise a rollout could put every danger off until it has ended.
                let tick = self.model.script.input_kinds().tick().filter(|tick| tick != input && !after.over);
                results.push(tick.and_then(|tick| self.play(&after, &tick)).unwrap_or(after));
            } else if self.profile.max_selections == 1 && !dead_ends.contains(&after.state) {
                let later_inputs = self.list(&after, Some(input), Inputs::Pruned);
                let end = |later| self.play(&after, later).filter(|end| !is_selection(&after, later, end));
                match shuffled(&later_inputs, &mut later_dice).find_map(end) {
                    Some(end) => results.push(end),
                    None => dead_ends.push(after.state),
                }
            }
            if results.len() == count {
                break;
            }
        }
        results
    }

    fn act(&mut self, position: &Position, input: &Input) -> Option<Afterstate> {
        if let Some(log) = &mut self.log {
            log.push((position.clone(), input.clone()));
        }
        let (after, costs) = (self.model.act(position, input), &self.profile.costs);
        self.spent += if after.as_ref().is_some_and(|it| it.effect != Effect::BoardUnchanged) {
            costs.turn
        } else {
            costs.miss
        };
        after
    }

    fn list(&mut self, position: &Position, selection: Option<&Input>, inputs: Inputs) -> Rc<[Input]> {
        let Profile { pruning, costs, max_selections, .. } = &*self.profile;
        match inputs {
            _ if self.model.due_tick(position).is_some() => self.model.inputs(position),
            _ if self.model.script.has(Hook::Inputs) => {
                self.spent += costs.list;
                self.model.inputs(position)
            }
            Inputs::Keys => self.model.script.input_kinds().keys().collect(),
            Inputs::Pruned => pruning.inputs(selection, &position.board),
            Inputs::AllFirst if selection.is_some() && *max_selections > 0 => {
                pruning.inputs(selection, &position.board)
            }
            Inputs::AllFirst | Inputs::All | Inputs::AllTurns => self.model.inputs(position),
        }
    }
}

fn is_selection(before: &Position, input: &Input, after: &Position) -> bool {
    *input != Input::Tick && after.dice == before.dice && is_idle(before, after)
}

/// Shuffles only as far as the result is read.
fn shuffled<'a, T>(all: &'a [T], dice: &mut Dice) -> impl Iterator<Item = &'a T> {
    let mut left: Vec<&T> = all.iter().collect();
    std::iter::from_fn(move || (!left.is_empty()).then(|| left.swap_remove(random_index(left.len(), dice))))
}

/// What kind of game this is.
#[derive(Default)]
pub(super) struct Profile {
    pub costs: Costs,
    /// The mean number of moves in a position.
    pub branching: f64,
    /// The share of moves that roll dice. A game's first move is left out, since it may be a deal.
    pub chance: f64,
    /// The mean number of points that a move wins or loses.
    pub points_per_move: f64,
    /// Whether moves lose more points than they win.
    pub loses_points: bool,
    /// Whether a game has ended during the walk.
    pub has_ends: bool,
    /// The most selections that a move has needed. This and `pruning` go on learning during the game.
    pub max_selections: usize,
    pruning: Pruning,
}

impl Profile {
    /// `reference` is the same mod, loaded as a [`Mode::Reference`](crate::script::Mode::Reference).
    pub fn new(model: &mut LuaModel, reference: &Script, start: &Position) -> Self {
        let inputs = model.inputs(start);
        let tries: Vec<_> =
            spread(&inputs, FIRST_MEASURED_INPUTS).map(|it| (start.clone(), it.clone())).collect();
        let mut profile = Self { costs: Costs::measure(reference, start, &tries), ..Self::default() };
        let mut generator = MoveGenerator::new(model, &mut profile);
        let visited = Self::walk(&mut generator, start);

        // The first inputs may all have been selections, or no turns at all. So the costs are measured again.
        generator.log = Some(Vec::new());
        for position in spread(&visited, MEASURED_POSITIONS) {
            generator.allow(MOVE_EFFORT / MEASURED_POSITIONS as Effort);
            generator.distinct_moves(position, Inputs::Pruned);
        }
        profile.costs = Costs::measure(reference, start, &generator.log.unwrap_or_default());
        profile
    }

    /// Plays at random, and returns the positions on the way. It takes its statistics from all the moves of as many
    /// of those positions as it can afford.
    fn walk(generator: &mut MoveGenerator, start: &Position) -> Vec<Position> {
        let (mut visited, mut dice, mut position) = (Vec::new(), Dice::default(), None);
        let (mut listed_positions, mut gains, mut rolls) = (0, Vec::new(), Vec::new());
        for step in 0..WALK_STEPS {
            let is_first = position.is_none();
            let here = position.unwrap_or_else(|| Position { dice: Dice(dice.bits()), ..start.clone() });
            let results = if generator.spent <= step * WALK_EFFORT / WALK_STEPS {
                generator.allow(WALK_EFFORT / 2);
                let moves = generator.record_moves(&here, Inputs::All);
                listed_positions += 1;
                gains.extend(moves.iter().map(|it| (it.after.score - it.before.score) as f64));
                rolls.extend(moves.iter().filter(|_| !is_first).map(|it| f64::from(it.rolls_dice())));
                generator.profile.has_ends |= moves.is_empty() || moves.iter().any(|it| it.after.over);
                moves.into_iter().map(|it| it.after).filter(|after| !after.over).collect()
            } else {
                generator.sample(&here, 1, &mut dice)
            };
            position = results.get(random_index(results.len(), &mut dice)).filter(|it| !it.over).cloned();
            visited.push(here);
            if generator.spent > 2 * WALK_EFFORT {
                break;
            }
        }
        let profile = &mut *generator.profile;
        profile.branching = gains.len() as f64 / f64::from(listed_positions);
        profile.chance = rolls.iter().sum::<f64>() / rolls.len().max(1) as f64;
        profile.points_per_move =
            gains.iter().map(|gain| gain.abs()).sum::<f64>() / gains.len().max(1) as f64;
        profile.loses_points = gains.iter().sum::<f64>() < 0.0;
        visited
    }
}

/// The mean effort of each step of a search, so that a slow game is searched less far.
///
/// The search charges these means instead of counting each call. Most calls are too short for Lua to count, and what
/// a script has cached from earlier games would change the count, and with it the moves.
#[derive(Default)]
pub(super) struct Costs {
    /// An input that leaves the board as it is, and is no tick.
    pub miss: Effort,
    /// Any other input, with the rest of its turn.
    pub turn: Effort,
    pub evaluation: Effort,
    /// Looking a position up in a visited set.
    pub lookup: Effort,
    /// The hook `inputs`.
    pub list: Effort,
}

impl Costs {
    fn measure(script: &Script, position: &Position, tries: &[(Position, Input)]) -> Self {
        let (turns, misses): (Vec<_>, Vec<_>) =
            spread(tries, 8 * MEASURED_CALLS).partition(|(position, input)| {
                let act = || turn::act(script, &mut Draft::new(position), input);
                matches!(script.with_budget(Purpose::Probe, act), Ok(Some(effect)) if effect != Effect::BoardUnchanged)
            });
        let play = |(position, input): &&(Position, Input)| {
            let mut game = Draft::new(position);
            let effect = turn::act(script, &mut game, input)?;
            effect.map_or(Ok(()), |effect| turn::finish(script, &mut game, effect, Spawning::On))
        };
        let area = position.board.size().area() as Effort;
        let state = STATE_ENTRY * position.state.entries() as Effort;
        let listed = script.with_budget(Purpose::Probe, || script.inputs(position));
        let listed = listed.ok().flatten().map_or(0, |inputs| inputs.len()) as Effort;
        Self {
            miss: STEP + state + mean_effort(script, &misses, play),
            turn: 3 * STEP + 2 * state + area + mean_effort(script, &turns, play),
            evaluation: STEP + area + mean_effort(script, &[position], |it| script.evaluate(it).map(drop)),
            lookup: STEP + area + state,
            list: STEP + STEP * listed + mean_effort(script, &[position], |it| script.inputs(it).map(drop)),
        }
    }
}

fn mean_effort<T>(script: &Script, cases: &[T], run: impl Fn(&T) -> Result<()>) -> Effort {
    let measure = || {
        script.with_budget(Purpose::Probe, || {
            spread(cases, MEASURED_CALLS).cycle().take(MEASURED_CALLS).try_for_each(&run)?;
            Ok((instructions_used() as f64 * GAME_CALL_FACTOR) as Effort / MEASURED_CALLS as Effort)
        })
    };
    // The first time, a hook may have a module to load.
    let effort = measure().and_then(|_| measure());
    effort.map_or(UNMEASURABLE_CALL, |effort| effort.min(SLOW_CALL).max(effort / MAX_SLOWDOWN))
}

/// Up to `count` items, spread evenly over the list.
fn spread<T>(all: &[T], count: usize) -> impl Iterator<Item = &T> + Clone {
    let count = all.len().min(count);
    (0..count).map(move |index| &all[index * all.len() / count])
}
