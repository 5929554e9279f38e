//! Plays a recorded game again: to watch it, or to verify that every turn is what its rules give.

use std::rc::Rc;

use super::{Game, Report, Start};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Input, Motion, Position, Turn};
use crate::script::{Mode, Script};

/// A game that is being watched.
pub struct Replay {
    script: Rc<Script>,
    game: Game,
    step: usize,
    turn: Turn,
}

impl Replay {
    /// Starts at the opening.
    pub fn new(game: Game) -> Result<Self> {
        Ok(Self { script: Script::load(&game.variant, Mode::Play)?, step: 0, turn: game.turns.get(0)?, game })
    }

    /// Returns the rules that the game was played under.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// Returns the step that the replay stands at.
    pub fn step(&self) -> usize {
        self.step
    }

    /// Returns the step that the game stands at, which is the last one that can be watched.
    pub fn last_step(&self) -> usize {
        self.game.step
    }

    /// Returns the turn that led to the current step.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// Returns the inputs that are still to come, as far as they can be read.
    pub fn next_inputs(&self) -> impl Iterator<Item = Input> {
        (self.step + 1..=self.last_step()).map_while(|step| self.game.turns.get(step).ok()?.input)
    }

    /// Goes to a step, or to the last if it is beyond that. One step forward is played again, to get its motion.
    pub fn seek(&mut self, step: usize) -> Result<Report> {
        let step = step.min(self.last_step());
        let (before, turn) = (&self.turn.position, self.game.turns.get(step)?);
        let report = if step == self.step + 1 && turn.input.is_some() {
            Report::turn(before, &turn, self.motion_of(&turn))
        } else {
            Report::jump(before, &turn.position)
        };
        (self.step, self.turn) = (step, turn);
        Ok(report)
    }

    /// Plays the next turn again for its motion. That is empty if the rules give another turn than the recorded one.
    fn motion_of(&self, next: &Turn) -> Motion {
        let Some(input) = &next.input else { return Motion::default() };
        match turn::play(&*self.script, &self.turn.position, input, Spawning::On) {
            Ok((Some(again), motion)) if again == *next => motion,
            _ => Motion::default(),
        }
    }

    /// Returns the game that is being watched.
    pub fn game(&self) -> &Game {
        &self.game
    }
}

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
fn fields(Turn { gained, after_move, position, .. }: &Turn) -> [(&'static str, String); 12] {
    [
        ("after_move", after_move.to_string()),
        ("after_spawn", position.board.to_string()),
        ("gained", gained.to_string()),
        ("score", position.score.to_string()),
        ("moves", position.moves.to_string()),
        ("player", serde_json::json!(position.player).to_string()),
        ("result", serde_json::json!(position.result).to_string()),
        ("pace", serde_json::json!(position.pace).to_string()),
        ("won", position.won.to_string()),
        ("over", position.over.to_string()),
        ("state", serde_json::to_string(&position.state).unwrap_or_default()),
        ("dice", format!("{:016x}", position.dice.0)),
    ]
}
