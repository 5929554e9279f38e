//! The hooks that tell the host and the bot what is worth playing.

use mlua::Value;
use serde::Serialize;

use super::game::GAME;
use super::values::{self, wrong};
use super::{Hook, Script};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Input, Position, Rules, Size};
use crate::text::shorten;

const MOST_INPUTS: usize = 100_000;
/// What `hint` returns in place of a command if there is none to be found.
const HOPELESS: &str = "none";

/// What to play, and why. Either may be missing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Hint {
    pub input: Option<Input>,
    /// A printable sentence.
    pub why: Option<String>,
    /// Whether the mod knows that nothing is worth playing, so that no search should say otherwise.
    pub is_hopeless: bool,
}

impl Hint {
    pub fn is_empty(&self) -> bool {
        self.input.is_none() && self.why.is_none()
    }
}

/// Those that call a hook are to be called inside [`Rules::with_budget`].
impl Script {
    /// Whether the player can ask for a hint, be it the mod's or the search's.
    pub fn offers_hints(&self) -> bool {
        self.variant.manifest().hints || self.has(Hook::Hint)
    }

    /// The mod's own hint, which is empty if it has none.
    pub fn hint(&self, game: &Position) -> Result<Hint> {
        let hint = self.ask_hook(Hook::Hint, game, |hint| {
            let (command, why): (Value, Value) = self.invoke(hint, GAME)?;
            let is_hopeless = command
                .as_string()
                .is_some_and(|command| command.as_bytes().eq_ignore_ascii_case(HOPELESS.as_bytes()));
            let command = if is_hopeless { Value::Nil } else { command };
            Ok(Hint {
                is_hopeless,
                input: values::if_given(&command, |command| self.input(command, game.board.size()))?,
                why: Some(values::line(&why, "the sentence")?).filter(|why| !why.trim().is_empty()),
            })
        });
        Ok(hint?.unwrap_or_default())
    }

    /// The mod's own opinion of a position, if it has one.
    pub fn evaluate(&self, game: &Position) -> Result<Option<f64>> {
        self.ask_hook(Hook::Evaluate, game, |evaluate| values::worth(&self.invoke(evaluate, GAME)?))
    }

    pub(super) fn listed_inputs(&self, game: &Position) -> Result<Option<Vec<Input>>> {
        if !self.has(Hook::Inputs) {
            return Ok(None);
        }
        self.memos.inputs.recall_constant(self, &game.board.size(), || self.ask_for_inputs(game))
    }

    fn ask_for_inputs(&self, game: &Position) -> Result<Option<Vec<Input>>> {
        self.ask_hook(Hook::Inputs, game, |inputs| {
            let example = "return one like `{ \"left\", \"click 2 3\" }`, or `{}` if nothing can be played";
            let commands = values::list(&self.invoke(inputs, GAME)?, "the answer", MOST_INPUTS, example)?;
            commands.iter().map(|command| self.input(command, game.board.size())).collect()
        })
    }

    fn input(&self, command: &Value, size: Size) -> Result<Input> {
        let Some(text) = command.as_string().map(|text| text.to_string_lossy()) else {
            return Err(wrong("a command", "a string", command)
                .help("write it as it is typed, like `\"click \" .. x .. \" \" .. y`"));
        };
        let quoted = |error: Diagnostic| {
            let error = error.context(format_args!("\"{}\"", shorten(&text, 40)));
            if text.contains(".0") { error.help("`/` makes 4.0 of a 4; divide with `//`") } else { error }
        };
        let input = Input::parse(&text).map_err(quoted)?;
        let input = input.ok_or_else(|| Diagnostic::unknown("input", &text, Input::VERBS))?;
        let missing = match input {
            Input::Drag(..) if !self.has(Hook::Drag) => Hook::Drag,
            Input::Write { .. } if !self.has(Hook::Write) => Hook::Write,
            // A drag that goes nowhere is a click, and is easily listed among the others.
            Input::Click(..) if !self.has(Hook::Click) && !self.has(Hook::Drag) => Hook::Click,
            _ => return self.input_kinds().admit(&input, size),
        };
        Err(Diagnostic::new(format!("`{input}` can do nothing, since there is no `{}` hook", missing.name()))
            .help(format!("add `{}`", missing.definition())))
    }
}
