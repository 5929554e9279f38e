//! Forward models: the game as an algorithm plays it. [`LuaModel`] runs the engine and suits any mod. The packed
//! model is far quicker, but suits only simple sliding games.

use std::hash::Hash;
use std::ops::Deref;
use std::rc::Rc;
use std::time::Duration;

use super::heuristic::{self, Ranks};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Effect, Spawning};
use crate::engine::{
    Board, Cell, Dice, Draft, EMPTY, Input, Odds, Piece, Position, Purpose, Rules, Size, Slide, Sliding,
    State, TickPace, Tile, Turn,
};
use crate::script::{Hint, Hook, Script, instructions_used};

/// An amount of work. The unit is one Lua instruction, or other work that takes as long: 10 to 20 nanoseconds.
pub type Effort = u64;

/// The effort of calling a hook, apart from the hook's own instructions.
pub(super) const CALL: Effort = 50;

/// The values of a won game and a lost one. They lie beyond any heuristic value.
pub(super) const WIN: f64 = 1e12;
pub(super) const LOSS: f64 = -1e9;

/// How many outcomes are sampled when the hooks roll dice themselves, so that the odds are unknown.
const OUTCOME_SAMPLES: usize = 4;
/// How many cells and tiles stand for all the possible spawns.
const MAX_SPAWN_CELLS: usize = 8;
const MAX_SPAWN_TILES: usize = 4;
/// The limit for a mod that does not list its inputs. Only drags reach it.
const MAX_INPUTS: usize = 1_000_000;
/// In a game with ticks the bot must not be quicker than a person, so each of its inputs takes this long.
pub const INPUT_TIME: Duration = Duration::from_millis(50);

/// A game that has been played. Its turns are read one at a time, since there may be very many.
pub struct Played<'a> {
    /// The number of the last turn. The opening is step 0.
    pub last_step: usize,
    /// Reads the turn at a step.
    pub turn_at: Box<dyn Fn(usize) -> Result<Turn> + 'a>,
}

impl Played<'_> {
    pub(super) fn position_at(&self, step: usize) -> Result<Position> {
        Ok((self.turn_at)(step)?.position)
    }

    pub(super) fn end(&self) -> Result<Position> {
        self.position_at(self.last_step)
    }

    /// The position at `step`, in which the inputs since the last tick have [taken their time](time_after_input).
    pub(super) fn timed_position_at(&self, script: &Script, step: usize) -> Result<Position> {
        let mut position = self.position_at(step)?;
        // A tick that is no turn leaves no trace in the game, so the bot would wait for it for ever.
        if position.pace.is_some() && LuaModel::new(script).act(&position, &Input::Tick).is_some() {
            for earlier in (1..=step).rev() {
                if position.pace.is_none() || (self.turn_at)(earlier)?.input == Some(Input::Tick) {
                    break;
                }
                position.pace = time_after_input(position.pace);
            }
        }
        Ok(position)
    }
}

/// The engine's turn, split where chance comes in.
///
/// A model that fails keeps the error for its owner, and offers no more turns. So an algorithm need not handle errors.
pub(super) trait Model {
    /// A position between turns.
    type Node;
    /// A position after an input, but before the spawn.
    type Afterstate;
    /// Identifies an afterstate in a transposition table.
    type Key: Hash + Eq;
    type Input: Clone;
    type Inputs: Deref<Target = [Self::Input]>;

    /// The inputs to try, always in the same order for the same node.
    fn inputs(&mut self, node: &Self::Node) -> Self::Inputs;

    /// Plays the first half of a turn. Returns `None` if the input is no turn.
    fn act(&mut self, node: &Self::Node, input: &Self::Input) -> Option<Self::Afterstate>;

    /// If `input` rolled dice on its way to `after`, plays it up to `count` more times with other dice. A player
    /// must judge it by these samples, or it would know how its move turns out.
    #[inline(always)]
    fn resample(
        &mut self,
        _node: &Self::Node,
        _input: &Self::Input,
        _after: &Self::Afterstate,
        _count: usize,
    ) -> Vec<Self::Afterstate> {
        Vec::new()
    }

    /// Plays the second half of a turn, with the node's own dice.
    fn finish(&mut self, after: Self::Afterstate) -> Self::Node;

    /// Pushes the ways in which the turn could end, each with its probability.
    fn outcomes(&mut self, after: &Self::Afterstate, outcomes: &mut Vec<(f64, Self::Node)>);

    /// The value without any search: the mod's `evaluate`, or else the heuristic for merging games.
    fn heuristic(&mut self, after: &Self::Afterstate) -> f64;

    fn key(&self, after: &Self::Afterstate) -> Self::Key;

    /// Every cell's piece, row by row.
    fn pieces(&self, after: &Self::Afterstate) -> impl Iterator<Item = Piece>;

    fn to_input(input: &Self::Input) -> Input;

    fn score(after: &Self::Afterstate) -> i64;

    fn status(node: &Self::Node) -> Status;

    fn top_tile(node: &Self::Node) -> Tile;

    /// The engine's position for a node of the game that began at `start`.
    fn position(&self, node: &Self::Node, start: &Position) -> Position;
}

/// Work that can be done in any model. It is a trait because a closure cannot be generic.
pub(super) trait Algorithm {
    type Output;

    fn run<M: Model>(&mut self, model: &mut M, node: M::Node) -> Self::Output;
}

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    pub(super) score: i64,
    pub(super) moves: i64,
    pub(super) won: bool,
    /// Whether `win` or `lose` has ended it. A stuck game shows only when no input is a turn.
    pub(super) over: bool,
}

/// How one game ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameResult {
    pub(super) status: Status,
    pub(super) top_tile: Tile,
    pub(super) turns: u64,
    /// Whether the limit on turns stopped it while it could have gone on.
    pub(super) cut_short: bool,
    /// Whether it was a game for two that neither has won.
    pub(super) is_draw: bool,
}

/// Visits a sample of the possible spawns: the index of an empty cell, the index of a tile, and the probability.
#[inline]
pub(super) fn sample_spawns(odds: &Odds, empty_cells: usize, mut visit: impl FnMut(usize, usize, f64)) {
    let (chances, cells) = (odds.chances(), empty_cells.min(MAX_SPAWN_CELLS));
    let stride = chances.len().div_ceil(MAX_SPAWN_TILES);
    for (group, chances) in chances.chunks(stride).enumerate() {
        let chance = chances.iter().sum::<f64>() / cells as f64;
        (0..cells).for_each(|cell| visit(cell * empty_cells / cells, group * stride, chance));
    }
}

/// Plays a game to its end. Wherever `policy` offers no turn, it plays a random one.
#[inline(always)]
pub(super) fn play_out<M: Model>(
    model: &mut M,
    mut node: M::Node,
    seed: u64,
    max_turns: u64,
    mut policy: impl FnMut(&mut M, &M::Node) -> Option<M::Afterstate>,
) -> GameResult {
    // The player has dice of its own, so the game's dice fall as they would for a person.
    let (mut player, mut turns) = (RandomPlayer { dice: Dice(Dice(seed).bits()), untried: Vec::new() }, 0);
    while turns < max_turns && !M::status(&node).over {
        let Some(after) = policy(model, &node).or_else(|| player.act(model, &node)) else { break };
        node = model.finish(after);
        turns += 1;
    }
    let status = M::status(&node);
    let cut_short = turns == max_turns && !status.over && player.act(model, &node).is_some();
    GameResult { status, top_tile: M::top_tile(&node), turns, cut_short, is_draw: false }
}

/// Picks uniformly among the inputs that are a turn.
struct RandomPlayer {
    dice: Dice,
    untried: Vec<usize>,
}

impl RandomPlayer {
    /// The first pick is usually a turn, so the other inputs are listed only if it is not.
    #[inline(always)]
    fn act<M: Model>(&mut self, model: &mut M, node: &M::Node) -> Option<M::Afterstate> {
        let inputs = model.inputs(node);
        if inputs.is_empty() {
            return None;
        }
        let (mut input, mut is_first) = (self.dice.below(inputs.len() as u64) as usize, true);
        loop {
            if let Some(after) = model.act(node, &inputs[input]) {
                return Some(after);
            }
            if std::mem::take(&mut is_first) {
                self.untried.clear();
                self.untried.extend(0..inputs.len());
                self.untried.swap_remove(input);
            }
            if self.untried.is_empty() {
                return None;
            }
            input = self.untried.swap_remove(self.dice.below(self.untried.len() as u64) as usize);
        }
    }
}

/// A random index into a list of this length, or 0 if the list is empty.
pub(super) fn random_index(length: usize, dice: &mut Dice) -> usize {
    dice.below(length.max(1) as u64) as usize
}

/// Replaces the game's dice, which would tell a player the future.
pub(super) fn with_own_dice(position: &Position) -> Position {
    Position { dice: Dice(!position.moves.cast_unsigned()), ..position.clone() }
}

/// What is left of the `time` until a tick after one more input, or `None` if that is too short for another.
///
/// In the bot's own positions, `pace` counts down so. No hook can read it, and the next tick sets it again.
pub fn time_after_input(time: Option<TickPace>) -> Option<TickPace> {
    let left = time?.duration().saturating_sub(INPUT_TIME);
    (left >= INPUT_TIME).then(|| TickPace::from(left.as_millis() as u16))
}

/// The tick, if the bot has no time for any other input.
pub(super) fn due_tick(script: &Script, position: &Position) -> Option<Input> {
    script.input_kinds().tick().filter(|_| position.pace.is_none() && !position.over)
}

/// Whether a turn has changed nothing but the state and the dice.
pub(super) fn is_idle(before: &Position, after: &Position) -> bool {
    (after.score, after.moves, after.won, after.over) == (before.score, before.moves, before.won, false)
        && after.board == before.board
}

/// The effort of copying a position. 64 cells, or two entries of the state, cost about as much as a call.
pub(super) fn copy_effort(position: &Position) -> Effort {
    CALL * (position.board.size().area() / 64 + position.state.entries() / 2) as Effort
}

/// The model of any mod. It runs the engine's own steps, and counts their effort.
pub(super) struct LuaModel<'a> {
    pub script: &'a Script,
    /// For the heuristic.
    pub ranks: Rc<Ranks>,
    /// Whether to hide the turns that leave the board as it is.
    board_only: bool,
    /// Whether to list no inputs but the directions.
    pub arrows_only: bool,
    /// Whether a direction is the engine's own slide, even in a mod with the hook `move`.
    pub skips_move_hook: bool,
    /// Whether inputs [take time](time_after_input). In a proof they take none, because the rules set no such limit.
    pub is_timed: bool,
    /// The first error, or a cancellation.
    pub error: Option<Diagnostic>,
    pub spent: Effort,
    /// Whether any input has rolled dice, even one that was no turn. With other dice it might have been one.
    pub has_rolled: bool,
    all_inputs: Option<Rc<[Input]>>,
}

/// A turn of a [`LuaModel`] that waits for its spawn.
#[derive(Clone)]
pub(super) struct Afterstate {
    game: Draft,
    pub effect: Effect,
}

impl Afterstate {
    pub fn position(&self) -> &Position {
        &self.game.position
    }
}

impl<'a> LuaModel<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self {
            script,
            ranks: Rc::default(),
            board_only: false,
            arrows_only: false,
            skips_move_hook: false,
            is_timed: true,
            error: None,
            spent: 0,
            has_rolled: false,
            all_inputs: None,
        }
    }

    /// A model with only the turns that change the board. A net cannot see the others, and might repeat one for ever.
    pub fn for_net(script: &'a Script) -> Self {
        Self { board_only: true, ..Self::new(script) }
    }

    /// Takes the error, if there has been one.
    pub fn check(&mut self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// The mod's `evaluate`, if it has one.
    pub fn evaluate(&mut self, position: &Position) -> Option<f64> {
        self.call(|script| script.evaluate(position)).flatten().map(|value| value.clamp(LOSS, WIN))
    }

    /// The mod's own hint. An input that would be no turn is left out.
    pub fn hint(&mut self, position: &Position) -> Hint {
        let mut hint = self.call(|script| script.hint(position)).unwrap_or_default();
        if hint.input.take_if(|input| self.act(position, input).is_none()).is_some() {
            hint.advice = None;
        }
        hint
    }

    /// Plays the mod's own hint, if that is a turn. A tick that is due comes first.
    pub fn follow_hint(&mut self, position: &Position) -> Option<(Input, Position)> {
        let input = self.due_tick(position).or_else(|| self.call(|script| script.hint(position))?.input)?;
        if self.script.has(Hook::Inputs) && self.is_stuck(position) {
            return None;
        }
        let after = self.play(position, &input)?;
        Some((input, after))
    }

    /// Whether no listed input is a turn. The game is then over, whatever other inputs would do.
    pub fn is_stuck(&mut self, position: &Position) -> bool {
        !self.inputs(position).iter().any(|input| self.act(position, input).is_some())
    }

    /// Every listed input that is a turn, with its afterstate.
    pub fn turns(&mut self, position: &Position) -> Vec<(Input, Afterstate)> {
        let inputs = self.inputs(position);
        inputs.iter().filter_map(|input| Some((input.clone(), self.act(position, input)?))).collect()
    }

    /// Plays a whole turn, with the position's own dice.
    pub fn play(&mut self, position: &Position, input: &Input) -> Option<Position> {
        let after = self.act(position, input)?;
        Some(self.finish(after))
    }

    /// Pairs each input of `line` with the position that it leads to. Stops at an input that is no turn.
    pub fn play_line(&mut self, start: &Position, line: &[Input]) -> Vec<(Input, Position)> {
        let mut steps: Vec<(Input, Position)> = Vec::new();
        for input in line {
            let Some(after) = self.play(steps.last().map_or(start, |(_, last)| last), input) else { break };
            steps.push((input.clone(), after));
        }
        steps
    }

    /// Whether the engine's slide is the only input, and the spawn is all that follows it.
    pub fn only_slides(&self) -> bool {
        let has_any = |hooks: &[Hook]| hooks.iter().any(|&hook| self.script.has(hook));
        !self.judges_whole_turns()
            && !has_any(&[Hook::Inputs, Hook::Tick, Hook::Type, Hook::Player])
            && (self.skips_move_hook || !self.script.has(Hook::Move))
            && (self.arrows_only || !self.script.has(Hook::Action))
    }

    /// Whether any of its inputs is about a cell.
    pub fn has_cursor(&self) -> bool {
        self.script.input_kinds().has_cursor() && !self.arrows_only
    }

    /// The tick, if no other input may be played.
    pub fn due_tick(&self, position: &Position) -> Option<Input> {
        due_tick(self.script, position).filter(|_| self.is_timed)
    }

    /// Whether an afterstate says too little about its turn to be judged.
    fn judges_whole_turns(&self) -> bool {
        self.has_cursor() || self.script.has(Hook::After) || self.script.has(Hook::Evaluate)
    }

    /// Runs `work` on a budget of its own. Returns `None` once the model has failed.
    pub fn call<T>(&mut self, work: impl FnOnce(&Script) -> Result<T>) -> Option<T> {
        if self.error.is_some() {
            return None;
        }
        let counted =
            self.script.with_budget(Purpose::Probe, || Ok((work(self.script)?, instructions_used())));
        let (answer, instructions) = counted.map_err(|error| self.error = Some(error)).ok()?;
        self.spent += CALL + instructions as Effort;
        Some(answer)
    }

    fn act_unfiltered(&mut self, node: &Position, input: &Input) -> Option<Afterstate> {
        let mut game = Draft::new(node);
        if self.is_timed && !matches!(input, Input::Tick) {
            if self.due_tick(node).is_some() {
                return None;
            }
            game.position.pace = time_after_input(node.pace);
        }
        self.spent += copy_effort(node);
        let effect = match *input {
            Input::Move(direction) if self.skips_move_hook => self.call(|script| {
                let has_slid = game.slide(script, direction, Slide::default())?;
                has_slid.then(|| game.count_move().map(|()| Effect::Moved)).transpose()
            }),
            _ => self.call(|script| turn::act_from(script, node, &mut game, input)),
        };
        self.has_rolled |= game.position.dice != node.dice;
        Some(Afterstate { game, effect: effect?? })
    }

    fn settle(&mut self, mut game: Draft, effect: Effect) -> Position {
        self.call(|script| turn::settle(script, &mut game, effect));
        game.position
    }

    fn merge_heuristic(&mut self, position: &Position) -> f64 {
        let (board, mut walls) = (&position.board, Vec::new());
        // A tile can become a wall in mid-game, which the ranks cannot know.
        if board.has_tags() || self.judges_whole_turns() {
            self.call(|script| {
                for piece in board.size().cells().map(|cell| board.piece(cell)) {
                    if piece != Piece::NONE && !walls.contains(&piece) && script.is_wall(piece, position)? {
                        walls.push(piece);
                    }
                }
                Ok(())
            });
        }
        self.ranks.board_value(board, self.script.input_kinds().shape, &walls) as f64
    }
}

fn all_inputs(script: &Script, size: Size) -> Result<Rc<[Input]>> {
    if script.input_kinds().inputs(size).nth(MAX_INPUTS).is_some() {
        let cause = format!("a {size} board has too many drags for the bot to try them all");
        return Err(Diagnostic::new(cause).help("list those that are worth trying in the hook `inputs`"));
    }
    Ok(script.input_kinds().inputs(size).collect())
}

impl Model for LuaModel<'_> {
    type Node = Position;
    type Afterstate = Afterstate;
    type Key = (Board, State, bool, Option<i64>, Option<i64>, Option<TickPace>, Effect);
    type Input = Input;
    type Inputs = Rc<[Input]>;

    fn inputs(&mut self, node: &Position) -> Rc<[Input]> {
        if let Some(tick) = self.due_tick(node) {
            return Rc::new([tick]);
        } else if self.script.has(Hook::Inputs) {
            let mut listed =
                self.call(|script| turn::listed_inputs(script, node)).flatten().unwrap_or_default();
            listed.retain(|input| !self.arrows_only || matches!(input, Input::Move(_)));
            return listed.into();
        } else if self.arrows_only {
            return self.script.input_kinds().shape.directions().iter().copied().map(Input::Move).collect();
        }
        if self.all_inputs.is_none() {
            self.all_inputs = self.call(|script| all_inputs(script, node.board.size()));
        }
        self.all_inputs.clone().unwrap_or_default()
    }

    fn act(&mut self, node: &Position, input: &Input) -> Option<Afterstate> {
        self.act_unfiltered(node, input)
            .filter(|after| !self.board_only || after.effect != Effect::BoardUnchanged)
    }

    fn resample(
        &mut self,
        node: &Position,
        input: &Input,
        after: &Afterstate,
        count: usize,
    ) -> Vec<Afterstate> {
        if after.position().dice == node.dice {
            return Vec::new();
        }
        let mut seeds = Dice(!node.dice.0);
        let sample = |_| self.act_unfiltered(&Position { dice: Dice(seeds.bits()), ..node.clone() }, input);
        (0..count).filter_map(sample).collect()
    }

    fn finish(&mut self, Afterstate { mut game, effect }: Afterstate) -> Position {
        let dice = game.position.dice;
        self.call(|script| turn::finish(script, &mut game, effect, Spawning::On));
        self.has_rolled |= game.position.dice != dice;
        game.position
    }

    fn outcomes(&mut self, after: &Afterstate, outcomes: &mut Vec<(f64, Position)>) {
        let mut seeds = after.position().dice;
        for sample in 0..OUTCOME_SAMPLES {
            let (mut game, dice) = (after.game.clone(), Dice(seeds.bits()));
            game.position.dice = dice;
            let odds = match after.effect {
                Effect::Moved => self.call(|script| script.spawn(&mut game)).flatten(),
                Effect::MovedWithoutSpawn | Effect::BoardUnchanged | Effect::Ticked => None,
            };
            let empty: Vec<Cell> = game.position.board.find(EMPTY).collect();
            match odds.filter(|_| !empty.is_empty()) {
                // `spawn` has stated its odds without rolling dice.
                Some(odds) if sample == 0 && game.position.dice == dice => {
                    return sample_spawns(&odds, empty.len(), |cell, tile, chance| {
                        let mut game = game.clone();
                        game.set(empty[cell], odds.tiles()[tile]);
                        game.position.dice = Dice(seeds.bits());
                        outcomes.push((chance, self.settle(game, after.effect)));
                    });
                }
                Some(odds) => game.place(&odds),
                None => {}
            }
            let position = self.settle(game, after.effect);
            if sample == 0 && position.dice == dice {
                return outcomes.push((1.0, position));
            }
            outcomes.push((1.0 / OUTCOME_SAMPLES as f64, position));
        }
    }

    fn heuristic(&mut self, after: &Afterstate) -> f64 {
        if !self.judges_whole_turns() {
            return self.merge_heuristic(after.position());
        }
        let end = self.finish(after.clone());
        if end.over {
            return if end.won { WIN } else { LOSS };
        }
        self.evaluate(&end)
            .unwrap_or_else(|| self.merge_heuristic(&end) + heuristic::POINT * end.score as f64)
    }

    fn key(&self, after: &Afterstate) -> Self::Key {
        let (Position { board, state, won, score, moves, pace, .. }, reads) =
            (after.position(), self.script.reads());
        // The heuristic value of a whole turn includes the score. A net's value does not.
        let score = (reads.score || (self.judges_whole_turns() && !self.board_only)).then_some(*score);
        (board.clone(), state.clone(), *won, score, reads.moves.then_some(*moves), *pace, after.effect)
    }

    fn pieces(&self, after: &Afterstate) -> impl Iterator<Item = Piece> {
        let board = &after.position().board;
        board.size().cells().map(|cell| board.piece(cell))
    }

    fn to_input(input: &Input) -> Input {
        input.clone()
    }

    fn score(after: &Afterstate) -> i64 {
        after.position().score
    }

    fn status(node: &Position) -> Status {
        Status { score: node.score, moves: node.moves, won: node.won, over: node.over }
    }

    fn top_tile(node: &Position) -> Tile {
        node.board.max()
    }

    fn position(&self, node: &Position, _: &Position) -> Position {
        node.clone()
    }
}
