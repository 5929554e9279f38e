//! Likely mistakes in a mod that works. `check` reports them, and passes.

use std::collections::HashSet;

use crate::bot::Bot;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Dice, EMPTY, Input, Outcome, Player, Position, Purpose, Rules};
use crate::mods::{MANIFEST, RULES, Variant};
use crate::script::{Hook, Script, code_lines};

/// A game for two is played at random this often, for at most this many turns times cells in all.
const RANDOM_GAMES: u64 = 8;
const TURNS_TIMES_CELLS: usize = 40_000;
const MOST_INPUTS: usize = 5_000;

/// A `clue` that waits for the side "top" would never give a clue.
pub fn misnamed_side(script: &Script) -> Result<Option<Diagnostic>> {
    let source = script.variant().module.files.source(RULES)?;
    Ok(code_lines(&source.text).filter(|_| script.has(Hook::Clue)).find_map(|(line, code)| {
        let code = code.replace('\'', "\"").replace(' ', "");
        let is_compared = |name: &str| code.contains(&format!("=\"{name}\"")) && code.contains("side");
        let (wrong, right) =
            [("top", "up"), ("bottom", "down")].into_iter().find(|(wrong, _)| is_compared(wrong))?;
        let error = Diagnostic::new(format!("`clue` never gets the side \"{wrong}\""));
        Some(error.help(format!("write \"{right}\"")).at_line(&source, line, Some(wrong)))
    }))
}

/// `hints = false` declares a secret, which a preview could give away.
pub fn preview_without_hints(variant: &Variant) -> Result<Option<Diagnostic>> {
    if !variant.manifest().preview || variant.manifest().hints {
        return Ok(None);
    }
    let error = Diagnostic::new("there are no previews, as `hints = false` says that the game has a secret")
        .help("delete one of the two; to turn off only the search, let a `hint` hook return \"none\"");
    Ok(Some(error.at_key(&variant.module.files.source(MANIFEST)?, 0, "preview")))
}

/// The author may not know that the game hides anything.
pub fn secret_without_hints(variant: &Variant, script: &Script) -> Result<Option<Diagnostic>> {
    if !variant.manifest().hints || script.has(Hook::Hint) {
        return Ok(None);
    }
    let also = if script.has(Hook::Player) { " and the opponent plays at random" } else { "" };
    Ok(Bot::new(variant)?.secret()?.map(|secret| {
        Diagnostic::new(format!("`{}` has no hints{also}, as {secret}", variant.manifest().name))
            .help("show it, write a `hint` hook, or set `hints = false`; if no rule reads a field, list it under `counters`")
    }))
}

/// A pace that is far too quick has probably been given in seconds.
pub fn pace_in_seconds(script: &Script) -> Result<Option<Diagnostic>> {
    if !script.has(Hook::Pace) {
        return Ok(None);
    }
    let start = turn::begin(script, &Opening::default())?;
    let millis = script.with_budget(Purpose::Probe, || script.wanted_pace(&start))?;
    Ok(millis.filter(|&millis| millis > 0.0 && millis < 10.0).map(|millis| {
        let error = Diagnostic::new(format!("the pace is {millis} milliseconds, which is raised to 20"));
        script.at_hook(error.help(format!("for {millis} seconds, return {}", millis * 1000.0)), Hook::Pace)
    }))
}

/// The usual mistakes in a game for two: the turn never passes, or a player who cannot move has no way to pass.
pub fn turns_of_two(script: &Script) -> Result<Option<Diagnostic>> {
    if !script.has_two_players() {
        return Ok(None);
    }
    let (mut have_played, mut turns_left) = (HashSet::new(), TURNS_TIMES_CELLS / script.board_size().area());
    for seed in 1..=RANDOM_GAMES {
        let (mut position, mut dice) =
            (turn::begin(script, &Opening { seed, ..Opening::default() })?, Dice(seed));
        while turns_left > 0
            && let Some(next) = random_turn(script, &position, &mut dice)?
        {
            have_played.extend(position.player);
            (position, turns_left) = (next, turns_left - 1);
        }
        let is_stuck = position.result == Some(Outcome::Draw)
            && script.with_budget(Purpose::Probe, || script.result(&position))?.is_none();
        if is_stuck && position.board.count(EMPTY) > 0 {
            let error = Diagnostic::new("a test game was drawn because a player had no move, and `result` gave nil")
                .note(format!("the board was: {}", position.board))
                .help("add an action to pass, and list it in `inputs`; or let `result` say who has won, or \"draw\"");
            return Ok(Some(script.at_hook(error, Hook::Result)));
        }
    }
    let idle =
        Player::BOTH.into_iter().find(|player| have_played.len() == 1 && !have_played.contains(player));
    Ok(idle.map(|player| {
        let error = Diagnostic::new(format!("player {player} never had a turn in the test games"))
            .help("switch sides when a turn ends, like `game.state.turn = 3 - game.state.turn`");
        script.at_hook(error, Hook::Player)
    }))
}

/// The position after one of the inputs that are turns.
fn random_turn(script: &Script, position: &Position, dice: &mut Dice) -> Result<Option<Position>> {
    if position.over {
        return Ok(None);
    }
    let listed = script.with_budget(Purpose::Probe, || script.inputs(position))?;
    let all = || script.input_kinds().inputs(position.board.size()).take(MOST_INPUTS).collect();
    let mut inputs: Vec<Input> = listed.unwrap_or_else(all);
    while !inputs.is_empty() {
        let input = inputs.swap_remove(dice.below(inputs.len() as u64) as usize);
        if let (Some(turn), _) = turn::play(script, position, &input, Spawning::On)? {
            return Ok(Some(turn.position));
        }
    }
    Ok(None)
}
