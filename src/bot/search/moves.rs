//! Generates the moves of any game, and profiles the game by a short random walk.
//!
//! A *selection* is a turn that rolls no dice, and only changes `game.state` or [marks a tile](find_marks), as picking
//! a piece up does. A tick is never one. A *move* is any other turn, together with the selections that lead up to it.
//! So a search cannot get lost among selections.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pruning::Pruning;
use crate::bot::model::{Afterstate, CALL, Effort, LuaModel, Model, is_idle, random_index};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Effect, Opening, Spawning};
use crate::engine::{Button, Cell, Dice, Draft, EMPTY, Input, Piece, Position, Purpose, Rules, Tile};
use crate::script::{Hook, Mode, Script, instructions_used};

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
    /// The selections, and then the input that completes the move.
    pub inputs: Vec<Input>,
    /// The position after the selections.
    pub before: Position,
    pub after: Position,
}

impl Move {
    pub fn first_input(&self) -> &Input {
        &self.inputs[0]
    }

    pub fn last_input(&self) -> &Input {
        &self.inputs[self.inputs.len() - 1]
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
        self.record(start, &moves);
        moves
    }

    /// Lets the profile learn from the moves of a position.
    pub fn record(&mut self, start: &Position, moves: &[Move]) {
        let Profile { max_selections, pruning, .. } = &mut *self.profile;
        *max_selections = moves.iter().map(|it| it.inputs.len() - 1).fold(*max_selections, usize::max);
        if !self.model.script.has(Hook::Inputs) && self.model.due_tick(start).is_none() {
            moves.iter().for_each(|it| pruning.record(&start.board, &it.inputs));
            pruning.update(&self.model.inputs(start));
        }
    }

    /// One move for each result. Two moves whose selections show only in the state count as one, unless the mod has
    /// an `evaluate` that could tell them apart.
    pub fn distinct_moves(&mut self, start: &Position, inputs: Inputs) -> Vec<Move> {
        // Marking a tile may add to the count of moves, which must not make each change of mind a new position.
        let has_marks = !self.profile.marks.is_empty();
        let visible = |it: &Position| (it.board.clone(), it.score, if has_marks { 0 } else { it.moves });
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
                let played = [&selections[..], std::slice::from_ref(input)].concat();
                if inputs == Inputs::AllTurns || !self.is_selection(&before, input, &after) {
                    moves.push(Move { inputs: played, before: before.clone(), after });
                } else if selections.len() < max_selections && queued < MAX_SELECTIONS {
                    queued += 1;
                    queue.push_back((played, after));
                }
            }
            next = queue.pop_front();
        }
        moves
    }

    /// Up to `count` random moves. If a move can take several selections, all the moves have to be listed anyway, so
    /// all are returned.
    pub fn sample(&mut self, start: &Position, count: usize, dice: &mut Dice) -> Vec<Move> {
        if self.profile.max_selections > 1 {
            let (mut moves, mut seen) = (self.distinct_moves(start, Inputs::Pruned), FxHashSet::default());
            // Of the moves that look alike, the first has the fewest selections.
            moves.retain(|it @ Move { after, .. }| {
                seen.insert((it.last_input().clone(), after.board.clone(), after.score, after.over))
            });
            return shuffled(&moves, dice).cloned().collect();
        }
        let (mut moves, mut dead_ends) = (Vec::new(), Vec::new());
        let (inputs, mut later_dice) = (self.list(start, None, Inputs::Pruned), Dice(dice.bits()));
        for input in shuffled(&inputs, dice) {
            let Some(after) = self.play(start, input) else { continue };
            if !self.is_selection(start, input, &after) {
                // Time passes too. Otherwise a rollout could put every danger off until it has ended.
                let tick = self.model.script.input_kinds().tick().filter(|tick| tick != input && !after.over);
                let after = tick.and_then(|tick| self.play(&after, &tick)).unwrap_or(after);
                moves.push(Move { inputs: vec![input.clone()], before: start.clone(), after });
            } else if self.profile.max_selections == 1 && !dead_ends.contains(&after) {
                let (later_inputs, before) = (self.list(&after, Some(input), Inputs::Pruned), after);
                let complete = |last: &Input| {
                    let after =
                        self.play(&before, last).filter(|it| !self.is_selection(&before, last, it))?;
                    Some(Move { inputs: vec![input.clone(), last.clone()], before: before.clone(), after })
                };
                match shuffled(&later_inputs, &mut later_dice).find_map(complete) {
                    Some(found) => moves.push(found),
                    None => dead_ends.push(before),
                }
            }
            if moves.len() == count {
                break;
            }
        }
        moves
    }

    fn is_selection(&self, before: &Position, input: &Input, after: &Position) -> bool {
        let marks = &self.profile.marks;
        let unmarked = |piece| marks.get(&piece).copied().unwrap_or(piece);
        let is_same = |cell| unmarked(before.board.piece(cell)) == unmarked(after.board.piece(cell));
        let only_marks = || {
            (after.score, after.won, after.over) == (before.score, before.won, false)
                && before.board.size().cells().all(is_same)
        };
        *input != Input::Tick
            && after.dice == before.dice
            && if marks.is_empty() { is_idle(before, after) } else { only_marks() }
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
        let prunes_here = inputs == Inputs::AllFirst && selection.is_some() && *max_selections > 0;
        match inputs {
            _ if self.model.due_tick(position).is_some() => self.model.inputs(position),
            _ if self.model.script.has(Hook::Inputs) => {
                self.spent += costs.list;
                self.model.inputs(position)
            }
            Inputs::Keys => self.model.script.input_kinds().keys().collect(),
            _ if inputs == Inputs::Pruned || prunes_here => pruning.inputs(selection, &position.board),
            _ => self.model.inputs(position),
        }
    }
}

/// Finds the pieces by which a game shows a selection on the board, each with the piece that it stands for. Such marks
/// come with a click, are not in the deal, and are gone once another click has changed the board.
///
/// It plays a deal of its own, in which nothing is selected yet. A failure there is no fault of the real game.
fn find_marks(script: &Script) -> Option<FxHashMap<Piece, Piece>> {
    let start = script.input_kinds().clicks.then(|| turn::begin(script, &Opening::default()))?.ok()?;
    let (cells, dealt) = (|| start.board.size().cells(), |cell| start.board.piece(cell));
    let after_clicks = |before: &Position| {
        let (mut model, click) =
            (LuaModel::new(script), |cell: Cell| Input::Click(cell.into(), Button::Left));
        let turns =
            cells().map_while(|it| (model.spent < MOVE_EFFORT).then(|| model.play(before, &click(it))));
        Vec::from_iter(turns.flatten().filter(|after| after.board != before.board))
    };
    let marked = after_clicks(&start);
    let changes = marked.iter().flat_map(|it| cells().map(|cell| (it.board.piece(cell), dealt(cell))));
    let marks = FxHashMap::from_iter(changes.filter(|(mark, piece)| mark != piece));
    let first = marked.first().filter(|_| cells().all(|cell| !marks.contains_key(&dealt(cell))))?;
    let loses_a_mark = |later: &Position| {
        cells().any(|cell| ![dealt(cell), later.board.piece(cell)].contains(&first.board.piece(cell)))
    };
    after_clicks(first).iter().all(loses_a_mark).then_some(marks)
}

/// Shuffles only as far as the result is read.
pub(in crate::bot) fn shuffled<'a, T>(all: &'a [T], dice: &mut Dice) -> impl Iterator<Item = &'a T> {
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
    /// The tiles of which each move takes one off the board, if the game is of that kind.
    pub captured_tiles: Vec<Tile>,
    marks: FxHashMap<Piece, Piece>,
    /// The most selections that a move has needed. This and `pruning` go on learning during the game.
    pub max_selections: usize,
    pruning: Pruning,
}

impl Profile {
    /// A failure is left in `model`.
    pub fn new(model: &mut LuaModel, start: &Position) -> Self {
        // The costs are measured without any caching.
        let loaded = Script::load(model.script.variant(), Mode::Reference);
        let Ok(reference) = &loaded.map_err(|error| model.error = Some(error)) else {
            return Self::default();
        };
        let inputs = model.inputs(start);
        let tries: Vec<_> =
            spread(&inputs, FIRST_MEASURED_INPUTS).map(|it| (start.clone(), it.clone())).collect();
        let marks = find_marks(reference).unwrap_or_default();
        let mut profile = Self { costs: Costs::measure(reference, start, &tries), marks, ..Self::default() };
        let mut generator = MoveGenerator::new(model, &mut profile);
        let visited = Self::walk(&mut generator, start);

        // The first inputs may all have been selections, or no turns at all. So the costs are measured again.
        generator.log = Some(Vec::new());
        for position in spread(&visited, MEASURED_POSITIONS) {
            generator.allow(MOVE_EFFORT / MEASURED_POSITIONS as Effort);
            generator.distinct_moves(position, Inputs::Pruned);
        }
        let costs = Costs::measure(reference, start, &generator.log.unwrap_or_default());
        Self { costs, captured_tiles: captured_tiles(&visited), ..profile }
    }

    /// Plays at random, and returns the positions on the way. It takes its statistics from all the moves of as many
    /// of those positions as it can afford.
    fn walk(generator: &mut MoveGenerator, start: &Position) -> Vec<Position> {
        let (mut visited, mut dice, mut position) = (Vec::new(), Dice::default(), None);
        let (mut listed_positions, mut gains, mut rolls) = (0, Vec::new(), Vec::new());
        for step in 0..WALK_STEPS {
            let is_first = position.is_none();
            let here = position.unwrap_or_else(|| Position { dice: Dice(dice.bits()), ..start.clone() });
            let moves = if generator.spent <= step * WALK_EFFORT / WALK_STEPS {
                generator.allow(WALK_EFFORT / 2);
                let moves = generator.record_moves(&here, Inputs::All);
                listed_positions += 1;
                gains.extend(moves.iter().map(|it| (it.after.score - it.before.score) as f64));
                rolls.extend(moves.iter().filter(|_| !is_first).map(|it| f64::from(it.rolls_dice())));
                generator.profile.has_ends |= moves.is_empty() || moves.iter().any(|it| it.after.over);
                moves.into_iter().filter(|it| !it.after.over).collect()
            } else {
                generator.sample(&here, 1, &mut dice)
            };
            position = moves
                .get(random_index(moves.len(), &mut dice))
                .map(|it| it.after.clone())
                .filter(|it| !it.over);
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

fn captured_tiles(walk: &[Position]) -> Vec<Tile> {
    let moves = || walk.iter().zip(&walk[1..]).filter(|(before, after)| after.moves > before.moves);
    let loss = |tile, (before, after): (&Position, &Position)| {
        before.board.count(tile) as i64 - after.board.count(tile) as i64
    };
    let mut tiles = BTreeSet::from_iter(walk[0].board.tiles().iter().copied().filter(|&tile| tile != EMPTY));
    tiles.retain(|&tile| moves().all(|it| loss(tile, it) >= 0) && moves().any(|it| loss(tile, it) > 0));
    let takes_one = moves().all(|it| tiles.iter().map(|&tile| loss(tile, it)).sum::<i64>() == 1);
    if takes_one { Vec::from_iter(tiles) } else { Vec::new() }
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
        let changes_board = |(position, input): &&(Position, Input)| {
            let act = || turn::act(script, &mut Draft::new(position), input);
            matches!(script.with_budget(Purpose::Probe, act), Ok(Some(it)) if it != Effect::BoardUnchanged)
        };
        let (turns, misses): (Vec<_>, Vec<_>) = spread(tries, 8 * MEASURED_CALLS).partition(changes_board);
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
