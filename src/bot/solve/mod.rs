//! Finds out whether one game can be won, and in how few moves. Unlike the bot, it rolls the game's own dice.

mod atlas;
mod frontier;
mod play;
#[cfg(test)]
mod tests;
mod ways;

use rustc_hash::FxHashSet;

use super::Bot;
use super::key::Keys;
use super::scripted::Scripted;
use super::search;
use crate::diagnostic::Result;
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Input, Position, Turn};
use crate::mods::Variant;
use crate::script::{Hook, ReadSet, Script};
use frontier::{Found, Order, Search};
use ways::Map;
pub use ways::Way;

/// In the units of [`Scripted::spent`]. The search by moves gets less where a win is known, or `evaluate` may lead
/// to one.
const EFFORT_BY_MOVES: usize = 16_000_000;
const EFFORT_BY_MOVES_WITH_A_GUIDE: usize = 1_000_000;
const EFFORT_TO_PROVE: usize = 3_000_000;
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

impl Solution {
    /// Of two that are as long, this one.
    fn or_shorter(self, other: Self) -> Self {
        if other.moves < self.moves { other } else { self }
    }
}

/// `effort` is how many times the usual one to spend.
pub fn solve(variant: &Variant, opening: &Opening, effort: usize) -> Result<Answer> {
    Bot::new(variant)?.naming_the_hook(|bot| {
        let start = turn::begin(&*bot.script, opening)?;
        answer(bot, &start, effort)
    })
}

/// Like [`solve`], for a game that stands at `start`.
pub fn solve_from(variant: &Variant, start: &Position, effort: usize) -> Result<Answer> {
    Bot::new(variant)?.naming_the_hook(|bot| answer(bot, start, effort))
}

/// Whether a mod with a `win` can be won however the dice fall, by a search of every position. `effort` is in the
/// units of [`Scripted::spent`]; a proof that there is no win may take more.
pub fn solve_without_dice(script: &Script, start: &Position, effort: usize) -> Result<Answer> {
    if start.over && !start.won {
        return Ok(Answer::Impossible);
    }
    let search = Search {
        order: Order::FewestMoves,
        effort,
        to_prove_shortest: 0,
        to_prove_no_win: EFFORT_TO_PROVE,
        knows_dice: false,
    };
    let mut world = Scripted::new(script);
    let found = search.run(&mut world, start);
    conclude(&mut world, start, found)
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
        let from = map.ways(&mut world, start, &line, EFFORT_TO_REVIEW);
        world.take_error().map_or_else(|| bot.script.audit(), Err)?;
        Ok(Some(Ways { from, are_shortest: map.is_whole && frontier::is_belief_safe(&bot.script) }))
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
    conclude(&mut world, start, found)
}

fn conclude(world: &mut Scripted, start: &Position, found: Found) -> Result<Answer> {
    let script = world.script();
    world.take_error().map_or_else(|| script.audit(), Err)?;
    Ok(match found {
        Found::Win(win) => match played(script, start, win.inputs)? {
            Some(played) => Answer::Solved(Solution { is_shortest: win.is_shortest, ..played }),
            None => Answer::Unknown,
        },
        Found::NoWin => Answer::Impossible,
        Found::NoWinInSight | Found::GaveUp => Answer::Unknown,
    })
}

/// Tries for a proof first, and then for any win.
fn find(bot: &mut Bot, world: &mut Scripted, start: &Position, effort: usize) -> Result<Found> {
    let script = world.script();
    let (to_win, has_evaluate) = (EFFORT_TO_WIN * effort, script.has(Hook::Evaluate));
    let check = |line: Option<Vec<Input>>| line.map_or(Ok(None), |line| played(script, start, line));
    let mut known = check(follow_hints(world, start, to_win))?;
    if known.is_none() && play::has_chance(world, start) {
        known = check(play::find_win(bot, world, start, TURNS_TO_PLAY * effort, to_win)?)?;
    }
    let has_guide = has_evaluate || known.is_some();
    let by_moves = Search {
        order: Order::FewestMoves,
        effort: effort * if has_guide { EFFORT_BY_MOVES_WITH_A_GUIDE } else { EFFORT_BY_MOVES },
        to_prove_shortest: effort * EFFORT_TO_PROVE,
        to_prove_no_win: effort * EFFORT_TO_PROVE,
        knows_dice: true,
    };
    match (by_moves.run(world, start), known) {
        (Found::Win(win), Some(known)) => return Ok(Found::Win(win.or_shorter(known))),
        (_, Some(known)) => return Ok(Found::Win(known)),
        (Found::GaveUp, None) => {}
        (found, None) => return Ok(found),
    }

    // The beams find short wins, but only where the way is fairly straight.
    let beams = if has_evaluate { MOVES_TO_DO_BETTER } else { MOVES_TO_WIN };
    if let Some(win) = check(search::find_win(world, start, beams * effort)?)? {
        return Ok(Found::Win(win));
    } else if !has_evaluate {
        return Ok(Found::GaveUp);
    }
    let by_promise = Search { order: Order::MostPromising, effort: to_win, ..by_moves };
    Ok(match by_promise.run(world, start) {
        Found::Win(win) if !win.is_shortest => Found::Win(shortened(world, start, win, effort)),
        other => other,
    })
}

/// Cuts out the detours that a look around `win` shows.
fn shortened(world: &mut Scripted, start: &Position, win: Solution, effort: usize) -> Solution {
    let steps = world.play_line(start, &win.inputs);
    let map = Map::around(world, start, &steps, EFFORT_TO_SHORTEN * effort, &|_| ());
    map.play_from(world, 0, start).unwrap_or(win)
}

/// The mod's own way to a win, if its hints lead to one.
fn follow_hints(world: &mut Scripted, start: &Position, effort: usize) -> Option<Vec<Input>> {
    let (mut keys, mut seen) = (Keys::new(world.script(), start, ReadSet::default()), FxHashSet::default());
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

/// Plays `inputs` as a player would. A search that was misled must not pass for a solution.
fn played(script: &Script, start: &Position, inputs: Vec<Input>) -> Result<Option<Solution>> {
    let mut position = start.clone();
    for input in &inputs {
        if let (Some(turn), _) = turn::play(script, &position, input, Spawning::On)? {
            position = turn.position;
        }
    }
    Ok(position.won.then_some(Solution { inputs, moves: position.moves, is_shortest: false }))
}
