//! Plays a recorded game again, to see that it is true.

use super::{Heading, Recording, Start};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Position, Turn};
use crate::script::{Mode, Script};

/// Plays the game under its own rules, and returns how many turns it has. The error names the first turn
/// that differs from the recording.
pub fn verify(recording: &dyn Recording) -> anyhow::Result<usize> {
    let heading = recording.heading();
    let script = Script::load(&heading.variant, Mode::Play)?;
    check_opening(&script, heading).map_err(|error| differs(0, &heading.opening, error))?;
    let (mut step, mut position) = (0, heading.opening.position.clone());
    recording.each_turn(&mut |recorded| {
        step += 1;
        check_turn(&script, &position, &recorded).map_err(|error| differs(step, &recorded, error))?;
        position = recorded.position;
        Ok(())
    })?;
    check_totals(heading, &position)?;
    Ok(step)
}

fn differs(step: usize, turn: &Turn, error: Diagnostic) -> Diagnostic {
    match &turn.input {
        Some(input) => error.context(format!("turn {step} ({input}) differs")),
        None => error.context(format!("turn {step} (the opening) differs")),
    }
}

/// A set-up board, and the position that a reload kept, follow from no seed. They are taken as they are.
fn check_opening(script: &Script, heading: &Heading) -> Result<()> {
    let recorded = &heading.opening.position;
    let begin = |board| turn::begin(script, &Opening { seed: heading.seed, board, ..Opening::default() });
    let again = match heading.start {
        Start::Setup => begin(None)?,
        Start::Board => begin(Some(recorded.board.clone()))?,
        Start::Reload => turn::adopt(script, recorded.clone())?,
    };
    compare(&heading.opening, &Turn::opening(again))
}

fn check_turn(script: &Script, before: &Position, recorded: &Turn) -> Result<()> {
    if let Some(input) = &recorded.input
        && let (Some(again), _) = turn::play(script, before, input, Spawning::On)?
    {
        return compare(recorded, &again);
    }
    Err(Diagnostic::new("under the rules it changes nothing"))
}

fn compare(recorded: &Turn, again: &Turn) -> Result<()> {
    if recorded == again {
        return Ok(());
    }
    for ((field, recorded), (_, again)) in fields(recorded).into_iter().zip(fields(again)) {
        if recorded != again {
            return Err(Diagnostic::new(format!(
                "`{field}` is recorded as {recorded}, but the rules give {again}"
            )));
        }
    }
    Err(Diagnostic::new("an opening has no action"))
}

/// By their names in an export.
fn fields(Turn { gained, after_move, position, .. }: &Turn) -> [(&'static str, String); 9] {
    [
        ("after_move", after_move.to_string()),
        ("after_spawn", position.board.to_string()),
        ("gained", gained.to_string()),
        ("score", position.score.to_string()),
        ("moves", position.moves.to_string()),
        ("won", position.won.to_string()),
        ("over", position.over.to_string()),
        ("state", serde_json::to_string(&position.state).unwrap_or_default()),
        ("dice", format!("{:016x}", position.dice.0)),
    ]
}

fn check_totals(heading: &Heading, end: &Position) -> Result<()> {
    for (field, claimed, real) in [
        ("score", heading.score.to_string(), end.score.to_string()),
        ("moves", heading.moves.to_string(), end.moves.to_string()),
        ("won", heading.won.to_string(), end.won.to_string()),
        ("over", heading.over.to_string(), end.over.to_string()),
    ] {
        if claimed != real {
            return Err(Diagnostic::new(format!(
                "the file's `{field}` is {claimed}, but its turns end with {real}"
            )));
        }
    }
    Ok(())
}
