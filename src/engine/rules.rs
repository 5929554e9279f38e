//! What the engine asks of a rule set.

use std::rc::Rc;

use super::{Draft, Input, InputKinds, Odds, Piece, Position, Size};
use crate::diagnostic::Result;

/// What merging tiles become, and the points for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    pub piece: Piece,
    pub points: i64,
}

/// Why the rules are being run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Play,
    /// To see what would happen: nothing of it is shown.
    Probe,
}

/// All that a slide asks. `game` is as it was when the slide began.
pub trait Sliding {
    fn is_wall(&self, piece: Piece, game: &Position) -> Result<bool>;
    /// What `sliding` and `ahead` make, if they merge.
    fn merge(&self, sliding: Piece, ahead: Piece, game: &Position) -> Result<Option<Merge>>;
    /// Whether [`merge_run`](Self::merge_run) is to be asked in place of `merge`.
    fn merges_runs(&self) -> bool;
    /// How many of the leading tiles of `run` merge, from two to all, and what they make.
    fn merge_run(&self, run: &[Piece], game: &Position) -> Result<Option<(usize, Merge)>>;
}

/// A game's rules. Each method is the hook of its name, or what happens without one.
pub trait Rules: Sliding {
    fn input_kinds(&self) -> &InputKinds;
    /// The size of the board before `setup`, which may resize it.
    fn board_size(&self) -> Size;
    /// Whether the game goes on after a win.
    fn keeps_playing(&self) -> bool;

    /// Runs `work` on one budget of instructions and time. Every call below happens inside one.
    fn with_budget<T>(&self, purpose: Purpose, work: impl FnOnce() -> Result<T>) -> Result<T>;

    fn setup(&self, game: &mut Draft) -> Result<()>;
    /// Hands the input to the hook for its kind.
    fn act(&self, game: &mut Draft, input: &Input) -> Result<()>;
    /// The tiles to choose from, or `None` if there is nothing left to place.
    fn spawn(&self, game: &mut Draft) -> Result<Option<Rc<Odds>>>;
    fn after(&self, game: &mut Draft) -> Result<()>;

    fn win(&self, game: &Position) -> Result<bool>;
    fn lose(&self, game: &Position) -> Result<bool>;
    /// The inputs that are worth trying, or `None` if all are.
    fn inputs(&self, game: &Position) -> Result<Option<Vec<Input>>>;
}
