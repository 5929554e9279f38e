//! Plays seeded random games, to find what the cases did not think of.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::picker::Picker;
use super::{check_line, command_line};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Position, Purpose, Rules};
use crate::mods::{OptionValue, Variant};
use crate::play::has_levels;
use crate::script::{Mode, Script};

/// Games at the mod's own options. Each preset, each level and each other value that an option lists gets one.
const GAMES: usize = 8;
const MOST_OTHER_GAMES: usize = 40;

/// How many inputs a game gets, turns or not, on a small board. Larger boards get fewer.
const INPUTS: usize = 400;
const SMALL_BOARD: usize = 100;
const MOST_FRAMES_DRAWN: usize = 4;

enum Failure {
    /// Playing the same commands fails the same way.
    InPlay(Diagnostic),
    /// One game in line mode would not show it.
    Unseen(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::InPlay(error)
    }
}

/// What each test game is a game of.
pub(super) fn variants(script: &Script) -> Vec<Variant> {
    std::iter::repeat_n(script.variant().clone(), GAMES)
        .chain(other_variants(script).take(MOST_OTHER_GAMES))
        .collect()
}

/// The turns of all the games, or the failure of the first that fails.
pub(super) fn run(variants: &[Variant], called: &str, one_done: impl Fn() + Sync) -> Result<usize> {
    let turns = AtomicUsize::new(0);
    let failure = variants.par_iter().enumerate().find_map_first(|(index, variant)| {
        let (seed, mut commands) = (index as u64 + 1, Vec::new());
        let failure = test_game(variant, seed, &mut commands).err();
        turns.fetch_add(commands.len(), Relaxed);
        one_done();
        let failure = failure?;
        let game = command_line(called, variant, seed, &commands);
        Some(match failure {
            Failure::InPlay(error) => error.note(format!("found in a test game; repeat it with:\n{game}")),
            Failure::Unseen(error) => error
                .note(format!("found at the end of this test game:\n{game}"))
                .note(format!("repeat it with: {}", check_line(called))),
        })
    });
    match failure {
        Some(error) => Err(error),
        None => Ok(turns.into_inner()),
    }
}

fn other_variants(script: &Script) -> impl Iterator<Item = Variant> {
    let (variant, count) = (script.variant(), script.levels().map(<[_]>::len));
    let presets = variant.manifest().presets.iter().map(|preset| variant.with_preset(preset));
    // Levels are tried only where the mod says where they end.
    let levels = std::iter::successors(variant.next().filter(|_| has_levels(script)), Variant::next)
        .take_while(move |level| level.check_level(count).is_ok());
    let listed = variant.manifest().options.iter().flat_map(move |(name, spec)| {
        let values = match spec.default {
            OptionValue::Boolean(default) => vec![OptionValue::Boolean(!default)],
            _ => spec.choices.iter().filter(|choice| **choice != spec.default).cloned().collect(),
        };
        values
            .into_iter()
            .filter_map(move |value| variant.clone().with_options(&[(name.clone(), value)].into()).ok())
    });
    // Unlike a preset, one option's value need not go with the defaults of the others.
    presets.chain(listed.filter(|variant| !is_refused(variant))).chain(levels)
}

fn is_refused(variant: &Variant) -> bool {
    let begun =
        Script::load(variant, Mode::Bot).and_then(|script| turn::begin(&*script, &Opening::default()));
    begun.is_err_and(|error| error.is_refusal())
}

/// Plays one game in two Luas, one of which takes no shortcut. `commands` gets its turns, and an input that fails.
fn test_game(variant: &Variant, seed: u64, commands: &mut Vec<String>) -> Result<(), Failure> {
    let (script, reference) = (Script::load(variant, Mode::Play)?, Script::load(variant, Mode::Reference)?);
    play_in_both(&script, &reference, seed, commands).map_err(|failure| match failure {
        Failure::InPlay(error) => Failure::InPlay(script.with_log(error)),
        Failure::Unseen(error) => Failure::Unseen(script.with_log(error)),
    })
}

fn play_in_both(
    script: &Script,
    reference: &Script,
    seed: u64,
    commands: &mut Vec<String>,
) -> Result<(), Failure> {
    let opening = Opening { seed, ..Opening::default() };
    let mut position = turn::begin(script, &opening)?;
    same(Some(&position), Some(&turn::begin(reference, &opening)?))?;
    show(script, &position)?;

    let size = position.board.size();
    let mut picker = Picker::new(script.input_kinds(), size, seed);
    for _ in 0..INPUTS * SMALL_BOARD / size.area().clamp(SMALL_BOARD, 10 * SMALL_BOARD) {
        if position.over {
            break;
        }
        let input = &picker.pick(script, &position).inspect_err(|_| commands.push("hint".to_owned()))?;
        commands.push(input.to_string());
        let play = |script: &Script| {
            let (turn, motion) = turn::play(script, &position, input, Spawning::On)?;
            Ok::<_, Diagnostic>((turn.map(|turn| turn.position), motion.frames))
        };
        let (next, frames) = play(script)?;
        same(next.as_ref(), play(reference)?.0.as_ref())?;
        for frame in frames.iter().take(MOST_FRAMES_DRAWN) {
            script
                .appearance(&frame.position)
                .drawn
                .map_err(|error| Failure::Unseen(error.context("in a frame")))?;
        }
        match next {
            Some(next) => position = next,
            None => {
                commands.pop();
                continue;
            }
        }
        show(script, &position)?;
    }
    Ok(())
}

/// Calls the hooks that are no part of a turn.
fn show(script: &Script, position: &Position) -> Result<(), Failure> {
    script.appearance(position).drawn?;
    script.with_budget(Purpose::Play, || script.evaluate(position)).map(drop).map_err(Failure::Unseen)
}

fn same(one: Option<&Position>, other: Option<&Position>) -> Result<(), Failure> {
    if one == other {
        return Ok(());
    }
    Err(Failure::Unseen(
        Diagnostic::new("the same seed and inputs gave two different games")
            .help("look for `tostring` of a table or function, or `#` on a table with holes"),
    ))
}
