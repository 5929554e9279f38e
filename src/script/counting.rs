//! What a proof may rely on about the things that a game counts.
//!
//! A rule that reads a count may do anything with it, so `game:add_to` keeps one without showing it. And a search
//! may stop at its first win only if no later turn takes moves back. The mod's text tells whether one can, and the
//! mod is held to that.

use mlua::Value;

use super::Script;
use super::values::{number, wrong};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::state::{self, TableKey};
use crate::engine::{Draft, State};
use crate::text::{decode, shorten};

impl Script {
    /// If this is false, no turn has fewer `moves` than the one before it.
    pub fn may_lower_moves(&self) -> bool {
        *self.may_lower_moves.get_or_init(|| {
            let mut files = self.sources.files().iter();
            files.any(|(name, bytes)| name.ends_with(".lua") && may_set_moves(&decode(bytes)))
        })
    }
}

/// Whether Lua code looks as if it could assign to `game.moves`, be it through a variable that holds the name.
fn may_set_moves(code: &str) -> bool {
    let code: String = code.split_whitespace().collect();
    let code = code.replace('\'', "\"").replace(":add_to(\"moves\"", "");
    let is_assigned = |rest: &str| {
        // It may be one of several, as in `game.moves, game.score = 0, 0`.
        let is_in_target = |letter: char| letter.is_alphanumeric() || "_.,[]".contains(letter);
        let rest = if rest.starts_with(',') { rest.trim_start_matches(is_in_target) } else { rest };
        rest.starts_with('=') && !rest.starts_with("==")
    };
    code.split(".moves").skip(1).any(is_assigned) || code.contains("\"moves\"") || code.contains("game[")
}

/// `game.moves = moves`.
pub(super) fn set_moves(script: &Script, game: &mut Draft, moves: i64) -> Result<()> {
    if moves < game.position.moves && !script.may_lower_moves() {
        return Err(Diagnostic::new("`game.moves` can be lowered only by a mod that spells that out")
            .help("write `game.moves = ...`"));
    }
    game.position.moves = moves;
    Ok(())
}

/// `game:add_to(name, amount)`.
pub(super) fn add_to(script: &Script, (name, amount): (Value, Value)) -> Result<()> {
    let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
        return Err(wrong("the name", "a string", &name).help("write it like `game:add_to(\"score\", 10)`"));
    };
    let amount = number(&amount, "the amount")?;
    let sum = |count: i64| number(&Value::Integer(count.saturating_add(amount)), "the sum");
    let is_in_state = !matches!(name.as_str(), "score" | "moves");
    if let Some(live) = script.calls.live_state().filter(|_| is_in_state) {
        script.calls.write("keep count", |_| Ok(()))?;
        let Value::Integer(count) = live.get(name.as_str())? else { return Err(no_count(&name)) };
        return Ok(live.set(name.as_str(), sum(count)?)?);
    }
    script.calls.write("keep count", |game| {
        let position = &mut game.position;
        match name.as_str() {
            "score" => position.score = sum(position.score)?,
            "moves" if amount < 0 => {
                return Err(
                    Diagnostic::new("`game:add_to` cannot take moves back").help("set `game.moves` for that")
                );
            }
            "moves" => position.moves = sum(position.moves)?,
            field => {
                let mut table = position.state.table().clone();
                let Some(state::Value::Integer(count)) = table.get_mut(&TableKey::Text(field.into())) else {
                    return Err(no_count(field));
                };
                *count = sum(*count)?;
                position.state = State::new(table);
            }
        }
        Ok(())
    })
}

fn no_count(field: &str) -> Diagnostic {
    let field = shorten(field, 30);
    Diagnostic::new(format!("`game.state.{field}` is no integer that could be added to"))
        .help(format!("begin with `game.state.{field} = 0` in `setup`"))
}

#[cfg(test)]
mod tests {
    use super::may_set_moves;

    #[test]
    fn an_assignment_to_the_moves_is_told_from_a_read() {
        for code in ["g.moves\n= 0", "g.moves, g.score = 0, 0", "bump(g, 'moves', -1)", "game[name] = 0"] {
            assert!(may_set_moves(code), "{code}");
        }
        for code in ["if g.moves == 3", "f(g.moves, 1) x = 2", "local moves = {}", "g:add_to('moves', 1)"] {
            assert!(!may_set_moves(code), "{code}");
        }
    }
}
