//! Replays a game under its own rules, to check that every turn is what the rules give.

use super::{Game, Start};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Position, Turn};
use crate::script::{Mode, Script};

/// Replays the game up to where it stands. The error names the first turn that comes out differently.
pub fn verify(game: &Game) -> Result<()> {
    let script = Script::load(&game.variant, Mode::Play)?;
    let mut before = None;
    for (step, recorded) in (0..=game.step).zip(game.turns.iter()) {
        let recorded = recorded?;
        let checked = match &before {
            None => check_opening(&script, game, &recorded),
            Some(position) => check_turn(&script, position, &recorded),
        };
        checked.map_err(|error| differs(step, &recorded, error))?;
        before = Some(recorded.position);
    }
    Ok(())
}

fn differs(step: usize, turn: &Turn, error: Diagnostic) -> Diagnostic {
    match &turn.input {
        Some(input) => error.context(format!("turn {step} ({input}) differs")),
        None => error.context(format!("turn {step} (the opening) differs")),
    }
}

/// A set-up board and the position that a reload kept do not follow from the seed, so they are taken on trust.
fn check_opening(script: &Script, game: &Game, recorded: &Turn) -> Result<()> {
    let begin = |board| turn::begin(script, &Opening { seed: game.seed, board, ..Opening::default() });
    let again = match game.start {
        Start::Setup => begin(None)?,
        Start::Board => begin(Some(recorded.position.board.clone()))?,
        Start::Reload => turn::adopt(script, recorded.position.clone())?,
    };
    compare(recorded, &Turn::opening(again))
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
    Err(Diagnostic::new("the rules give another turn"))
}

/// Lists the fields of a turn, under the names that they have in an export.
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
