//! A game at one moment, and the step from one moment to the next.

use super::{Board, Dice, Input, State};

/// Everything that the rest of a game depends on, the dice included. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub board: Board,
    pub score: i64,
    pub moves: i64,
    pub state: State,
    pub dice: Dice,
    pub won: bool,
    pub over: bool,
}

impl Position {
    pub fn new(board: Board, dice: Dice) -> Self {
        Self { board, score: 0, moves: 0, state: State::default(), dice, won: false, over: false }
    }
}

/// One step of a game's history.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// `None` for the opening position.
    pub input: Option<Input>,
    pub gained: i64,
    /// The board before the spawn.
    pub after_move: Board,
    pub position: Position,
}

impl Turn {
    pub fn opening(position: Position) -> Self {
        Self { input: None, gained: 0, after_move: position.board.clone(), position }
    }
}
