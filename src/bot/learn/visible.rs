//! The world of any mod, as far as a net can see it.

use crate::bot::packed::Shortcut;
use crate::bot::scripted::Scripted;
use crate::bot::world::{Figures, Job, Standing, World};
use crate::diagnostic::Result;
use crate::engine::{Board, Input, Piece, Position, State};
use crate::script::Script;

/// Has only the turns that change the board. To a net the others look like standing still, and it might take
/// them for ever.
pub(super) struct Visible<'a>(pub Scripted<'a>);

type Moved<'a> = <Scripted<'a> as World>::Moved;

impl<'a> Visible<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self(Scripted::new(script))
    }

    /// `answer`, unless the mod has failed.
    pub fn unless_failed<T>(&mut self, answer: T) -> Result<T> {
        self.0.take_error().map_or(Ok(answer), Err)
    }

    /// Every turn that there is.
    pub fn turns(&mut self, position: &Position) -> Vec<Moved<'a>> {
        self.inputs(position).iter().filter_map(|input| self.act(position, input)).collect()
    }
}

/// Does `job` in the packed world if that holds, and else again in this one.
pub(super) fn run<J: Job>(
    script: &Script,
    shortcut: &mut Shortcut,
    position: &Position,
    job: &mut J,
) -> Result<J::Output> {
    if let Some(output) = shortcut.run(position, job) {
        return Ok(output);
    }
    script.forget_reads();
    let mut world = Visible::new(script);
    let output = job.run(&mut world, position.clone());
    world.unless_failed(output)
}

impl<'a> World for Visible<'a> {
    type Node = Position;
    type Moved = Moved<'a>;
    type Key = (Board, State, bool, Option<i64>, Option<i64>);
    type Input = Input;
    type Inputs = <Scripted<'a> as World>::Inputs;

    fn inputs(&mut self, node: &Position) -> Self::Inputs {
        self.0.inputs(node)
    }

    fn act(&mut self, node: &Position, input: &Input) -> Option<Self::Moved> {
        self.0.act(node, input).filter(|moved| moved.position().board != node.board)
    }

    fn retries(
        &mut self,
        node: &Position,
        input: &Input,
        moved: &Self::Moved,
        count: usize,
    ) -> Vec<Self::Moved> {
        self.0.retries(node, input, moved, count)
    }

    fn finish(&mut self, moved: Self::Moved) -> Position {
        self.0.finish(moved)
    }

    fn outcomes(&mut self, moved: &Self::Moved, outcomes: &mut Vec<(f64, Position)>) {
        self.0.outcomes(moved, outcomes);
    }

    fn guess(&mut self, moved: &Self::Moved) -> f64 {
        self.0.guess(moved)
    }

    /// A net tells the points that are still to come, so those so far matter only if the rules read them.
    fn key(&self, moved: &Self::Moved) -> Self::Key {
        let (Position { board, state, won, score, moves, .. }, reads) =
            (moved.position(), self.0.script().reads());
        (board.clone(), state.clone(), *won, reads.score.then_some(*score), reads.moves.then_some(*moves))
    }

    fn as_played(input: &Input) -> Input {
        input.clone()
    }

    fn pieces(&self, moved: &Self::Moved) -> impl Iterator<Item = Piece> {
        self.0.pieces(moved)
    }

    fn score(moved: &Self::Moved) -> i64 {
        Scripted::score(moved)
    }

    fn standing(node: &Position) -> Standing {
        Scripted::standing(node)
    }

    fn figures(node: &Position) -> Figures {
        Scripted::figures(node)
    }
}
