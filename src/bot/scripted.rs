//! The world of any mod: the engine's own steps, calling Lua where they must.

use std::rc::Rc;

use super::features;
use super::ranks::Ranks;
use super::world::{Figures, LOSS, Standing, WIN, World, spawns};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Effect, Spawning};
use crate::engine::{
    Board, Cell, Dice, Draft, EMPTY, Input, Piece, Position, Purpose, Rules, Size, Sliding, State,
};
use crate::script::{Hint, Hook, Script, instructions_used};

/// How often to try a turn whose hooks roll the dice themselves, so that its odds are unknown.
const SAMPLES: usize = 4;
/// For a mod that does not list its own. Only drags come to so many.
const MOST_INPUTS: usize = 1_000_000;

/// So many of Lua's instructions, cells of a board or entries of a state cost about as much as a short call.
const INSTRUCTIONS_A_UNIT: usize = 50;
const CELLS_A_UNIT: usize = 64;
const ENTRIES_A_UNIT: usize = 2;

pub(super) struct Scripted<'a> {
    script: &'a Script,
    /// All of the mod's inputs, once they have been asked for.
    all_inputs: Option<Rc<[Input]>>,
    ranks: Rc<Ranks>,
    error: Option<Diagnostic>,
    spent: usize,
    has_rolled: bool,
    passes_over_idle_turns: bool,
}

pub(super) struct Moved {
    game: Draft,
    effect: Effect,
}

impl Moved {
    pub fn position(&self) -> &Position {
        &self.game.position
    }

    pub fn changes_board(&self) -> bool {
        self.effect == Effect::Moved
    }
}

impl<'a> Scripted<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self {
            script,
            all_inputs: None,
            ranks: Rc::default(),
            error: None,
            spent: 0,
            has_rolled: false,
            passes_over_idle_turns: false,
        }
    }

    pub fn rank_by(&mut self, ranks: &Rc<Ranks>) {
        self.ranks = ranks.clone();
    }

    /// Whether to take a turn that changes only the state and the dice for no turn.
    pub fn pass_over_idle_turns(&mut self, passes: bool) {
        self.passes_over_idle_turns = passes;
    }

    pub fn script(&self) -> &'a Script {
        self.script
    }

    pub fn take_error(&mut self) -> Option<Diagnostic> {
        self.error.take()
    }

    /// Whether the mod has failed, or the work has been cancelled.
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// For a failure of other work on the same script.
    pub fn fail(&mut self, error: Diagnostic) {
        self.error = Some(error);
    }

    /// Goes on after a failure of the mod. Work that was cancelled or took too long stays so.
    pub fn forgive_failure(&mut self) {
        self.error.take_if(|error| !error.is_interruption());
    }

    /// Whether an input that was tried has rolled dice, even if it was no turn: with others it might have been one.
    pub fn has_rolled(&self) -> bool {
        self.has_rolled
    }

    fn run<T>(&mut self, work: impl FnOnce(&Script) -> Result<T>) -> Option<T> {
        if self.error.is_some() {
            return None;
        }
        let counted =
            self.script.with_budget(Purpose::Probe, || Ok((work(self.script)?, instructions_used())));
        let (answer, instructions) = counted.map_err(|error| self.error = Some(error)).ok()?;
        self.spent += 1 + instructions / INSTRUCTIONS_A_UNIT;
        Some(answer)
    }

    /// The work done so far, in a unit that is the same on every machine: about one short call of a hook.
    pub fn spent(&self) -> usize {
        self.spent
    }

    /// The mod's own opinion, if it has one.
    pub fn evaluate(&mut self, position: &Position) -> Option<f64> {
        self.run(|script| script.evaluate(position)).flatten().map(|worth| worth.clamp(LOSS, WIN))
    }

    /// The mod's own hint, without an input that would be no turn.
    pub fn hint(&mut self, position: &Position) -> Hint {
        let mut hint = self.run(|script| script.hint(position)).unwrap_or_default();
        hint.input.take_if(|input| self.act(position, input).is_none());
        hint
    }

    /// The input of the mod's hint and where it leads, if it is a turn.
    pub fn follow_hint(&mut self, position: &Position) -> Option<(Input, Position)> {
        let input = self.run(|script| script.hint(position))?.input?;
        if self.script.has(Hook::Inputs) && self.is_stuck(position) {
            return None;
        }
        let after = self.play(position, &input)?;
        Some((input, after))
    }

    /// Whether none of its [`inputs`](World::inputs) is a turn. The game is then over, whatever others would do.
    pub fn is_stuck(&mut self, position: &Position) -> bool {
        !self.inputs(position).iter().any(|input| self.act(position, input).is_some())
    }

    /// A whole turn, by the position's own dice.
    pub fn play(&mut self, position: &Position, input: &Input) -> Option<Position> {
        let moved = self.act(position, input)?;
        Some(self.finish(moved))
    }

    /// Each input of `line` with the position that it leads to, up to the first that is no turn.
    pub fn play_line(&mut self, start: &Position, line: &[Input]) -> Vec<(Input, Position)> {
        let mut steps: Vec<(Input, Position)> = Vec::new();
        for input in line {
            let Some(after) = self.play(steps.last().map_or(start, |(_, last)| last), input) else { break };
            steps.push((input.clone(), after));
        }
        steps
    }

    /// Plays each input that is a turn.
    pub fn each_turn(&mut self, position: &Position, mut visit: impl FnMut(&mut Self, &Input, &Position)) {
        for input in self.inputs(position).iter() {
            if let Some(after) = self.play(position, input) {
                visit(self, input, &after);
            }
        }
    }

    /// Whether a turn has more to it than a slide and a spawn.
    fn is_intricate(&self) -> bool {
        self.script.input_kinds().has_cursor()
            || self.script.has(Hook::After)
            || self.script.has(Hook::Evaluate)
    }

    /// Whether the engine's slide is the only input, and the spawn all that follows.
    pub fn only_slides(&self) -> bool {
        !self.is_intricate()
            && ![Hook::Move, Hook::Action, Hook::Inputs].into_iter().any(|hook| self.script.has(hook))
    }

    /// The bot's own guess. Tiles can turn into walls in mid-game, which the ranks cannot know.
    fn own_guess(&mut self, position: &Position) -> i64 {
        let (board, mut walls) = (&position.board, Vec::new());
        if board.has_tags() || self.is_intricate() {
            self.run(|script| {
                for piece in board.size().cells().map(|cell| board.piece(cell)) {
                    if piece != Piece::NONE && !walls.contains(&piece) && script.is_wall(piece, position)? {
                        walls.push(piece);
                    }
                }
                Ok(())
            });
        }
        features::of_board(board, self.script.input_kinds().shape, &self.ranks, &walls)
    }

    /// Roughly what a position of this game costs to look at, where a small sliding game's costs 1.
    pub fn weight(&mut self, position: &Position) -> usize {
        // The first call may have a module to load.
        self.evaluate(position);
        let instructions = self.run(|script| script.evaluate(position).map(|_| instructions_used()));
        let calls_lua = self.is_intricate() || self.script.has(Hook::Move);
        let data = position.board.size().area() / 64 + position.state.entries() / 4;
        1 + 7 * usize::from(calls_lua) + data + instructions.unwrap_or(0) / 200
    }

    fn settled(&mut self, mut game: Draft, effect: Effect) -> Position {
        self.run(|script| turn::settle(script, &mut game, effect));
        game.position
    }
}

/// Whether a turn has changed nothing that a player would call progress.
pub(super) fn is_idle(before: &Position, after: &Position) -> bool {
    (after.score, after.moves, after.won, after.over) == (before.score, before.moves, before.won, false)
        && after.board == before.board
}

fn all_inputs(script: &Script, size: Size) -> Result<Rc<[Input]>> {
    if script.input_kinds().inputs(size).nth(MOST_INPUTS).is_some() {
        return Err(Diagnostic::new(format!(
            "a {size} board has too many drags for the bot to try them all"
        ))
        .help("list those that are worth trying in the hook `inputs`"));
    }
    Ok(script.input_kinds().inputs(size).collect())
}

impl World for Scripted<'_> {
    type Node = Position;
    type Moved = Moved;
    type Key = (Board, State, bool, Option<i64>, Option<i64>);
    type Input = Input;
    type Inputs = Rc<[Input]>;

    fn inputs(&mut self, node: &Position) -> Rc<[Input]> {
        if self.script.has(Hook::Inputs) {
            return self.run(|script| script.inputs(node)).flatten().unwrap_or_default().into();
        }
        if self.all_inputs.is_none() {
            self.all_inputs = self.run(|script| all_inputs(script, node.board.size()));
        }
        self.all_inputs.clone().unwrap_or_default()
    }

    fn act(&mut self, node: &Position, input: &Input) -> Option<Moved> {
        let mut game = Draft::new(node);
        self.spent += node.board.size().area() / CELLS_A_UNIT + node.state.entries() / ENTRIES_A_UNIT;
        let effect = self.run(|script| turn::act(script, &mut game, input));
        self.has_rolled |= game.position.dice != node.dice;
        match effect {
            Some(Some(Effect::BoardUnchanged)) if self.passes_over_idle_turns => {
                let after = self.settled(game.clone(), Effect::BoardUnchanged);
                (!is_idle(node, &after)).then_some(Moved { game, effect: Effect::BoardUnchanged })
            }
            Some(Some(effect)) => Some(Moved { game, effect }),
            // The input did nothing, or the mod failed.
            _ => None,
        }
    }

    fn retries(&mut self, node: &Position, input: &Input, moved: &Moved, count: usize) -> Vec<Moved> {
        if moved.position().dice == node.dice {
            return Vec::new();
        }
        let mut seeds = Dice(!node.dice.0);
        (0..count)
            .filter_map(|_| self.act(&Position { dice: Dice(seeds.bits()), ..node.clone() }, input))
            .collect()
    }

    fn finish(&mut self, Moved { mut game, effect }: Moved) -> Position {
        let dice = game.position.dice;
        self.run(|script| turn::finish(script, &mut game, effect, Spawning::On));
        self.has_rolled |= game.position.dice != dice;
        game.position
    }

    fn outcomes(&mut self, moved: &Moved, outcomes: &mut Vec<(f64, Position)>) {
        let mut seeds = moved.game.position.dice;
        for sample in 0..SAMPLES {
            let (mut game, dice) = (moved.game.clone(), Dice(seeds.bits()));
            game.position.dice = dice;
            let odds = match moved.effect {
                Effect::Moved => self.run(|script| script.spawn(&mut game)).flatten(),
                Effect::BoardUnchanged => None,
            };
            let empty: Vec<Cell> = game.position.board.find(EMPTY).collect();
            match odds.filter(|_| !empty.is_empty()) {
                Some(odds) if sample == 0 && game.position.dice == dice => {
                    return spawns(&odds, empty.len(), |cell, tile, chance| {
                        let mut game = game.clone();
                        game.set(empty[cell], odds.tiles()[tile]);
                        game.position.dice = Dice(seeds.bits());
                        outcomes.push((chance, self.settled(game, moved.effect)));
                    });
                }
                Some(odds) => game.place(&odds),
                None => {}
            }
            let position = self.settled(game, moved.effect);
            if sample == 0 && position.dice == dice {
                return outcomes.push((1.0, position));
            }
            outcomes.push((1.0 / SAMPLES as f64, position));
        }
    }

    fn guess(&mut self, moved: &Moved) -> f64 {
        if !self.is_intricate() {
            return self.own_guess(moved.position()) as f64;
        }
        // Half a turn would mislead here, so it is finished in one of the ways it could be.
        let position = self.finish(Moved { game: moved.game.clone(), effect: moved.effect });
        match Self::standing(&position) {
            Standing { won: true, ended: true } => WIN,
            Standing { won: false, ended: true } => LOSS,
            _ => self.evaluate(&position).unwrap_or_else(|| {
                self.own_guess(&position) as f64 + features::of_points(position.score) as f64
            }),
        }
    }

    fn key(&self, moved: &Moved) -> Self::Key {
        let (Position { board, state, won, score, moves, .. }, reads) =
            (&moved.game.position, self.script.reads());
        // The bot's own guess at an intricate game counts the points.
        let score = (reads.score || self.is_intricate()).then_some(*score);
        (board.clone(), state.clone(), *won, score, reads.moves.then_some(*moves))
    }

    fn as_played(input: &Input) -> Input {
        input.clone()
    }

    fn pieces(&self, moved: &Moved) -> impl Iterator<Item = Piece> {
        let board = &moved.position().board;
        board.size().cells().map(|cell| board.piece(cell))
    }

    fn score(moved: &Moved) -> i64 {
        moved.position().score
    }

    fn standing(node: &Position) -> Standing {
        Standing { won: node.won, ended: node.over }
    }

    fn figures(node: &Position) -> Figures {
        Figures { score: node.score, moves: node.moves, top_tile: node.board.max() }
    }
}
