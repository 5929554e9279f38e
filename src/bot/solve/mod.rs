//! Finds out whether one game can be won, and in how few moves. Unlike the bot, it rolls the game's own dice.

mod atlas;
mod frontier;
mod play;
mod ways;

use rustc_hash::FxHashSet;

use super::Bot;
use super::key::Keys;
use super::scripted::Scripted;
use super::search;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Input, Position, Turn};
use crate::mods::Variant;
use crate::script::{Hook, Reads, Script};
use frontier::{Found, Order};
use ways::Map;
pub use ways::Way;

/// In the units of [`Scripted::spent`]. A proof gets less where a win is known, or `evaluate` may lead to one.
const EFFORT_TO_PROVE: usize = 16_000_000;
const EFFORT_TO_PROVE_WITH_A_GUIDE: usize = 1_000_000;
const EFFORT_TO_WIN: usize = 8_000_000;
const EFFORT_TO_SHORTEN: usize = 300_000;
const EFFORT_TO_REVIEW: usize = 2_000_000;

/// For the bot's own search, in the effort that it spends on a move.
const MOVES_TO_WIN: usize = 240;
const MOVES_TO_DO_BETTER: usize = 20;
const TURNS_TO_PLAY: usize = 5_000;

/// What is known of a game.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Solved(Solution),
    /// No position within reach is a win.
    Impossible,
    /// The mod has no `win`.
    Winless,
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
        let start = turn::begin(&*bot.script, opening)?;
        let answer = answer(bot, &start, effort)?;
        bot.script.audit()?;
        Ok(answer)
    })
}

/// The ways to a win from each position of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Ways {
    /// One for each turn up to the first that has won, the opening included.
    pub from: Vec<Way>,
    /// Whether it is proved that none is shorter.
    pub are_shortest: bool,
}

/// `turns` starts with the opening. `None` if the game was not won, or has rolled dice on the way. `progress` hears
/// what share of the work is done.
pub fn ways_to_win(variant: &Variant, turns: &[Turn], progress: &dyn Fn(f64)) -> Result<Option<Ways>> {
    let Some(won) = turns.iter().position(|turn| turn.position.won) else { return Ok(None) };
    let start = &turns[0].position;
    if turns[won].position.dice != start.dice {
        return Ok(None);
    }
    let line: Vec<(Input, Position)> =
        turns[1..=won].iter().filter_map(|turn| Some((turn.input.clone()?, turn.position.clone()))).collect();
    Bot::new(variant)?.naming_the_hook(|bot| {
        let mut world = Scripted::new(&bot.script);
        let map = Map::around(&mut world, start, &line, EFFORT_TO_REVIEW, progress);
        world.take_error().map_or_else(|| bot.script.audit(), Err)?;
        Ok(Some(Ways { from: map.ways(), are_shortest: map.is_whole }))
    })
}

fn answer(bot: &mut Bot, start: &Position, effort: usize) -> Result<Answer> {
    let script = &*bot.script.clone();
    if !script.has(Hook::Win) {
        return Ok(Answer::Winless);
    } else if start.over && !start.won {
        return Ok(Answer::Impossible);
    }
    script.forget_reads();
    let mut world = Scripted::new(script);
    let found = find(bot, &mut world, start, effort)?;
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

/// Tries for a proof first, and then for any win.
fn find(bot: &mut Bot, world: &mut Scripted, start: &Position, effort: usize) -> Result<Found> {
    let (to_win, has_evaluate) = (EFFORT_TO_WIN * effort, world.script().has(Hook::Evaluate));
    let mut known = follow_hints(world, start, to_win);
    if known.is_none() && play::has_chance(world, start) {
        known = play::find_win(bot, world, start, TURNS_TO_PLAY * effort, to_win)?;
    }
    let to_prove =
        if has_evaluate || known.is_some() { EFFORT_TO_PROVE_WITH_A_GUIDE } else { EFFORT_TO_PROVE };
    match frontier::search(world, start, Order::FewestMoves, to_prove * effort) {
        Found::OutOfEffort => {}
        proved => return Ok(proved),
    }
    if known.is_none() {
        // The beams find short wins, but only where the way is fairly straight.
        let beams = if has_evaluate { MOVES_TO_DO_BETTER } else { MOVES_TO_WIN };
        known = search::find_win(world, start, beams * effort)?;
    }
    if let Some(line) = known {
        return Ok(Found::Win { line, is_shortest: false });
    } else if !has_evaluate {
        return Ok(Found::OutOfEffort);
    }
    Ok(match frontier::search(world, start, Order::MostPromising, to_win) {
        Found::Win { line, .. } => {
            Found::Win { line: shortened(world, start, &line, effort), is_shortest: false }
        }
        other => other,
    })
}

/// Cuts out the detours that a look around `line` shows.
fn shortened(world: &mut Scripted, start: &Position, line: &[Input], effort: usize) -> Vec<Input> {
    let steps = world.play_line(start, line);
    Map::around(world, start, &steps, EFFORT_TO_SHORTEN * effort, &|_| ()).shortest_line()
}

/// The mod's own way to a win, if its hints lead to one.
fn follow_hints(world: &mut Scripted, start: &Position, effort: usize) -> Option<Vec<Input>> {
    let (mut keys, mut seen) = (Keys::new(world.script(), start, Reads::default()), FxHashSet::default());
    let (mut position, mut line, limit) = (start.clone(), Vec::new(), world.spent().saturating_add(effort));
    while !position.won {
        if position.over || world.spent() > limit || !seen.insert(keys.of(&position)) {
            return None;
        }
        let (input, after) = world.follow_hint(&position)?;
        position = after;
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
