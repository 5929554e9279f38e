//! Gives each level a short search, to find those that cannot be won.

use rayon::prelude::*;

use crate::bot::solve::{Answer, solve_without_dice};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening};
use crate::engine::{Board, Dice, Draft, Position, Purpose, Rules};
use crate::mods::Variant;
use crate::play::{Level, has_levels};
use crate::script::{Hook, Mode, Script, instructions_used};

/// In the units of `solve`, of which a million take about a second. The levels share it, within these limits.
const EFFORT: usize = 500_000;
const LEAST_EFFORT_A_LEVEL: usize = 2_000;
const MOST_EFFORT_A_LEVEL: usize = 100_000;
/// So many of Lua's instructions may go into loading and setting up the levels. Those beyond that are left out.
const INSTRUCTIONS_TO_LOAD: usize = 500_000_000;
/// What it takes to make a Lua, and to compile or copy a byte of the mod, in instructions.
const A_LUA: usize = 200_000;
const A_BYTE: usize = 2;
/// A proof costs much more than a search that finds none, so it stops after so many.
const MOST_WARNINGS: usize = 20;
const SEED: u64 = 1;

/// The levels to search, each with the value that chooses it.
pub(super) fn list(script: &Script) -> Result<Vec<(String, Variant)>> {
    if !has_levels(script) || !script.has(Hook::Win) {
        return Ok(Vec::new());
    }
    let levels = Level::all(script.variant(), script.levels())?;
    let levels = levels.iter().take(1 + INSTRUCTIONS_TO_LOAD / cost_of_a_level(script.variant()));
    levels.map(|level| Ok((level.value.to_string(), level.of(script.variant())?))).collect()
}

fn cost_of_a_level(variant: &Variant) -> usize {
    let instructions = Script::load_without_levels(variant, Mode::Bot).and_then(|script| {
        let to_load = instructions_used();
        let mut game = Draft::for_setup(&Position::new(Board::empty(variant.size), Dice(SEED)));
        script.with_budget(Purpose::Probe, || script.setup(&mut game).map(|()| to_load + instructions_used()))
    });
    let bytes: usize = variant.module.files.iter().map(|(_, bytes)| bytes.len()).sum();
    A_LUA + A_BYTE * bytes + instructions.unwrap_or_default()
}

/// A warning for each level that is proved impossible, or that fails in the search.
pub(super) fn search(levels: &[(String, Variant)], one_done: impl Fn() + Sync) -> Vec<Diagnostic> {
    let effort = (EFFORT / levels.len().max(1)).clamp(LEAST_EFFORT_A_LEVEL, MOST_EFFORT_A_LEVEL);
    let warning = |(level, variant): &(String, Variant)| {
        let fault = fault(variant, effort).unwrap_or_else(Some);
        one_done();
        Some(fault?.context(format_args!("level {level}")))
    };
    let batches = levels.chunks(MOST_WARNINGS);
    batches
        .flat_map(|batch| batch.par_iter().filter_map(&warning).collect::<Vec<_>>())
        .take(MOST_WARNINGS)
        .collect()
}

fn fault(level: &Variant, effort: usize) -> Result<Option<Diagnostic>> {
    let script = Script::load_without_levels(level, Mode::Bot)?;
    let start = turn::begin(&*script, &Opening { seed: SEED, ..Opening::default() })?;
    if solve_without_dice(&script, &start, effort)? != Answer::Impossible {
        return Ok(None);
    }
    // A start may also be stuck by the luck of the dice.
    let deal =
        if start.dice == Dice(SEED) && !start.over { String::new() } else { format!(" with seed {SEED}") };
    Ok(Some(Diagnostic::new(format!("impossible{deal}, since no position within reach is a win"))))
}
