//! What a front end can ask of a game, and what it is told.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::bot::Suggestion;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Board, Input, Motion, Position, Turn};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Input(Input),
    Undo,
    Redo,
    Hint,
    /// Changes nothing. The line mode answers with all that is drawn.
    Look,
    New,
    /// A new game of the same deal.
    Restart,
    /// A new game from this board.
    Board(Board),
}

impl Command {
    /// A line of input without its comment and outer spaces; `None` if nothing is left.
    pub fn text_of(line: &str) -> Option<&str> {
        line.split('#').next().map(str::trim).filter(|text| !text.is_empty())
    }
}

impl FromStr for Command {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        const VERBS: [&str; 8] = ["undo", "redo", "hint", "look", "new", "restart", "board", "quit"];
        if let Some(input) = Input::parse(text)? {
            return Ok(Self::Input(input));
        }
        let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let mut verbs = Input::VERBS.into_iter().chain(VERBS);
        match (word.to_lowercase().as_str(), rest) {
            ("undo", "") => Ok(Self::Undo),
            ("redo", "") => Ok(Self::Redo),
            ("hint", "") => Ok(Self::Hint),
            ("look", "") => Ok(Self::Look),
            ("new", "") => Ok(Self::New),
            ("restart", "") => Ok(Self::Restart),
            ("board", rows) => Ok(Self::Board(rows.trim().trim_matches(['"', '\'']).parse()?)),
            ("quit", "") => Err(Diagnostic::new("`quit` has no place here").help("leave it out")),
            (verb, rest)
                if !rest.is_empty()
                    && (verbs.any(|known| known == verb) || Input::parse(verb)?.is_some()) =>
            {
                Err(Diagnostic::new(format!("nothing can follow `{word}`"))
                    .help("give one command at a time, each on a line of its own"))
            }
            _ => Err(Diagnostic::unknown("command", word, Input::VERBS.into_iter().chain(VERBS))),
        }
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Input(input) => input.fmt(f),
            Self::Undo => f.write_str("undo"),
            Self::Redo => f.write_str("redo"),
            Self::Hint => f.write_str("hint"),
            Self::Look => f.write_str("look"),
            Self::New => f.write_str("new"),
            Self::Restart => f.write_str("restart"),
            Self::Board(board) => write!(f, "board {board}"),
        }
    }
}

/// What a command did.
#[derive(Clone, Debug)]
pub struct Report {
    /// Whether the position changed.
    pub changed: bool,
    pub gained: i64,
    pub before: Board,
    /// The board before the spawn, or simply the board if no turn was played.
    pub after_move: Board,
    pub motion: Motion,
    /// Empty but for a hint.
    pub suggestion: Suggestion,
}

impl Report {
    pub(super) fn turn(before: &Position, turn: &Turn, motion: Motion) -> Self {
        Self {
            gained: turn.gained,
            after_move: turn.after_move.clone(),
            motion,
            changed: true,
            ..Self::jump(before, &turn.position)
        }
    }

    /// For getting from one position to another without a turn.
    pub fn jump(before: &Position, after: &Position) -> Self {
        Self {
            changed: before != after,
            gained: 0,
            before: before.board.clone(),
            after_move: after.board.clone(),
            motion: Motion::default(),
            suggestion: Suggestion::default(),
        }
    }
}
