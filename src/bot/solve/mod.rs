//! Finds out whether one game can be won, and in how few moves. Unlike the bot, it rolls the game's own dice.

mod frontier;

use rustc_hash::FxHashSet;

use super::Bot;
use super::key::Keys;
use super::scripted::Scripted;
use super::search::planner;
use super::world::World;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Input, Position};
use crate::mods::Variant;
use crate::script::{Hook, Reads, Script};
use frontier::{Found, Order};

/// In the units of [`Scripted::spent`]. A proof gets less where the mod has a way to guide a search without one.
const EFFORT_TO_PROVE: usize = 16_000_000;
const EFFORT_TO_PROVE_WITH_A_GUIDE: usize = 1_000_000;
const EFFORT_TO_WIN: usize = 4_000_000;

/// What is known of a game.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Solved(Solution),
    /// No position within reach is a win.
    Impossible,
    Unknown,
}

/// A way to win, which has been played to see that it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub inputs: Vec<Input>,
    /// The game's own count.
    pub moves: i64,
    /// Whether it is proved that no win has fewer.
    pub is_shortest: bool,
}

/// `effort` is how many times the usual one to spend.
pub fn solve(variant: &Variant, opening: &Opening, effort: usize) -> Result<Answer> {
    Bot::new(variant)?.naming_the_hook(|bot| {
        let answer = answer(&bot.script, &turn::begin(&*bot.script, opening)?, effort)?;
        bot.script.audit()?;
        Ok(answer)
    })
}

fn answer(script: &Script, start: &Position, effort: usize) -> Result<Answer> {
    if !start.won && (start.over || !script.has(Hook::Win)) {
        return Ok(Answer::Impossible);
    }
    script.forget_reads();
    let mut world = Scripted::new(script);
    let found = find(&mut world, start, effort);
    if let Some(error) = world.take_error() {
        return Err(error);
    }
    Ok(match found {
        Found::Win { line, is_shortest } => {
            Answer::Solved(Solution { moves: moves_of(script, start, &line)?, inputs: line, is_shortest })
        }
        Found::NoWin => Answer::Impossible,
        Found::OutOfEffort => Answer::Unknown,
    })
}

/// Tries for a proof first, and then for any win, by the ways that give the shorter ones first.
fn find(world: &mut Scripted, start: &Position, effort: usize) -> Found {
    let (to_win, has_evaluate) = (EFFORT_TO_WIN * effort, world.script().has(Hook::Evaluate));
    let hinted = follow_hints(world, start, to_win);
    let to_prove =
        if has_evaluate || hinted.is_some() { EFFORT_TO_PROVE_WITH_A_GUIDE } else { EFFORT_TO_PROVE };
    match frontier::search(world, start, Order::FewestMoves, to_prove * effort) {
        Found::OutOfEffort => {}
        proved => return proved,
    }
    match hinted.or_else(|| planner::find_win(world, start)) {
        Some(line) => Found::Win { line, is_shortest: false },
        None if has_evaluate => frontier::search(world, start, Order::MostPromising, to_win),
        None => Found::OutOfEffort,
    }
}

/// The mod's own way to a win, if its hints lead to one.
fn follow_hints(world: &mut Scripted, start: &Position, effort: usize) -> Option<Vec<Input>> {
    let (mut keys, mut seen) = (Keys::new(world.script(), start, Reads::default()), FxHashSet::default());
    let (mut position, mut line, limit) = (start.clone(), Vec::new(), world.spent().saturating_add(effort));
    while !position.won {
        if position.over || world.spent() > limit || !seen.insert(keys.of(&position)) {
            return None;
        }
        let input = world.hint(&position).input?;
        let moved = world.act(&position, &input)?;
        position = world.finish(moved);
        line.push(input);
    }
    Some(line)
}

/// Plays `line` as a player would. A search that was misled must not pass for a solution.
fn moves_of(script: &Script, start: &Position, line: &[Input]) -> Result<i64> {
    let mut position = start.clone();
    for input in line {
        if let (Some(turn), _) = turn::play(script, &position, input, Spawning::On)? {
            position = turn.position;
        }
    }
    if !position.won {
        return Err(Diagnostic::new("a solution was found, but does not win when it is played")
            .help("look for a rule that reads one of the `counters` in mod.toml"));
    }
    Ok(position.moves)
}
