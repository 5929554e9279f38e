//! Gives each level a short search, to find those that cannot be won.

use rayon::prelude::*;

use super::variant_options;
use crate::bot::solve::{Answer, solve_without_dice};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Dice;
use crate::engine::turn::{self, Opening};
use crate::mods::Variant;
use crate::play::{Level, has_levels};
use crate::script::{Hook, Mode, Script};

/// In the units of `solve`, of which a million take about half a second. The levels share the first.
const EFFORT: usize = 4_000_000;
const MOST_EFFORT_A_LEVEL: usize = 400_000;
const MOST_LEVELS: usize = 2_000;
const SEED: u64 = 1;

/// The levels to search, each with the value that chooses it.
pub(super) fn list(script: &Script) -> Result<Vec<(String, Variant)>> {
    if !has_levels(script) || !script.has(Hook::Win) {
        return Ok(Vec::new());
    }
    let levels = Level::all(script.variant(), script.levels())?;
    let levels = levels.iter().take(MOST_LEVELS);
    levels.map(|level| Ok((level.value.to_string(), level.of(script.variant())?))).collect()
}

/// A warning for each level that is proved impossible, or that fails in the search.
pub(super) fn search(
    levels: &[(String, Variant)],
    called: &str,
    one_done: impl Fn() + Sync,
) -> Vec<Diagnostic> {
    let effort = MOST_EFFORT_A_LEVEL.min(EFFORT / levels.len().max(1));
    let warning = |(level, variant): &(String, Variant)| {
        let fault = fault(variant, effort).unwrap_or_else(Some);
        one_done();
        let repeat = format!("repeat it with: tilemod solve {}", variant_options(called, variant, SEED));
        Some(fault?.context(format_args!("level {level}")).help(repeat))
    };
    levels.par_iter().filter_map(warning).collect()
}

fn fault(level: &Variant, effort: usize) -> Result<Option<Diagnostic>> {
    let script = Script::load(level, Mode::Bot)?;
    let start = turn::begin(&*script, &Opening { seed: SEED, ..Opening::default() })?;
    if solve_without_dice(&script, &start, effort)? != Answer::Impossible {
        return Ok(None);
    }
    let deal = if start.dice == Dice(SEED) { String::new() } else { format!(" with seed {SEED}") };
    Ok(Some(Diagnostic::new(format!("it is impossible{deal}: no position within reach is a win"))))
}
