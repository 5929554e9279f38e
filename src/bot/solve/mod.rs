//! Finds out whether one game can be won, and in how few moves. Unlike a hint, it uses the game's own dice.

mod shortcuts;

use super::advisor::Bot;
use super::model::{Effort, LuaModel, random_index};
pub use super::search::{Answer, Solution, solve_without_dice};
use super::search::{BestFirst, Goal, MOVE_EFFORT, PROOF_EFFORT, RolledDice, find_win_by_beams};
use super::transposition::PositionTable;
use crate::diagnostic::Result;
use crate::engine::turn::{self, Opening};
use crate::engine::{Dice, Input, Position};
use crate::mods::Variant;
use crate::script::{Hook, ReadSet};
pub(super) use shortcuts::{Distances, distances_to_win};

/// The uniform-cost search gets the lesser effort if a win was easy to find, or if `evaluate` may lead to one.
/// So it does in a game with ticks, which are no moves: it may never get past the positions that waiting leads to.
const UNIFORM_COST_EFFORT: Effort = 800_000_000;
const GUIDED_UNIFORM_COST_EFFORT: Effort = 50_000_000;
/// The beam search gets the lesser effort if the greedy search by `evaluate` can follow it.
const BEAM_EFFORT: Effort = 240 * MOVE_EFFORT;
const GUIDED_BEAM_EFFORT: Effort = 20 * MOVE_EFFORT;
/// For each of the other methods, which look for any win.
const ANY_WIN_EFFORT: Effort = 400_000_000;
const SHORTCUT_EFFORT: Effort = 15_000_000;

/// How many turns the bot may play in a game of chance.
const MAX_TURNS_TO_PLAY: u64 = 5_000;
/// It takes back this many turns after its first loss, twice as many after the second, and so on.
const TURNS_TO_BACKTRACK: usize = 4;

/// Solves the game that `opening` deals. All its limits of effort are multiplied by `factor`.
pub fn solve(variant: &Variant, opening: &Opening, factor: u64) -> Result<Answer> {
    Bot::new(variant)?.audited(|bot| answer(bot, &turn::begin(&*bot.script, opening)?, factor))
}

/// Like [`solve`], for a game that stands at `start`.
pub(super) fn solve_from(variant: &Variant, start: &Position) -> Result<Answer> {
    Bot::new(variant)?.audited(|bot| answer(bot, start, 1))
}

/// Tries each method in turn.
fn answer(bot: &mut Bot, start: &Position, factor: u64) -> Result<Answer> {
    let script = &*bot.script.clone();
    if !script.has(Hook::Win) {
        return Ok(Answer::Winless);
    }
    script.forget_reads();
    let (model, has_evaluate) = (&mut LuaModel::new(script), script.has(Hook::Evaluate));
    let mut line = follow_hints(model, start, factor * ANY_WIN_EFFORT);
    let mut is_guided = has_evaluate || line.is_some() || script.has(Hook::Tick);
    if line.is_none() && !start.over {
        // Beams find short wins, but only where the way is fairly straight.
        let effort = if has_evaluate { GUIDED_BEAM_EFFORT } else { BEAM_EFFORT };
        match find_win_by_beams(model, start, factor * effort) {
            Ok(found) => line = found,
            Err(RolledDice) => {
                line = play_and_backtrack(bot, model, start, factor)?;
                is_guided |= line.is_some();
            }
        }
    }
    let known = line.map_or(Ok(None), |line| Solution::verify(script, start, line))?;

    let uniform_cost = BestFirst {
        goal: Goal::FewestMoves,
        effort: factor * if is_guided { GUIDED_UNIFORM_COST_EFFORT } else { UNIFORM_COST_EFFORT },
        proof_effort: factor * PROOF_EFFORT,
        moves_to_beat: known.as_ref().filter(|_| !is_guided).map(|win| win.moves),
    };
    let greedy = BestFirst { goal: Goal::AnyWin, effort: factor * ANY_WIN_EFFORT, ..uniform_cost };
    let answer = match (uniform_cost.run(model, start), known) {
        (Answer::Solved(win), Some(known)) => Answer::Solved(win.or_shorter(known)),
        (_, Some(known)) => Answer::Solved(known),
        (Answer::Unknown, None) if has_evaluate => {
            shortcuts::shorten(greedy.run(model, start), model, start, factor * SHORTCUT_EFFORT)
        }
        (answer, None) => answer,
    };
    answer.checked(model, start)
}

/// The mod's own way to a win, if its hints lead to one.
fn follow_hints(model: &mut LuaModel, start: &Position, effort: Effort) -> Option<Vec<Input>> {
    let mut visited = PositionTable::new(model.script, start, |_| ReadSet::default());
    let (mut position, mut line, limit) = (start.clone(), Vec::new(), model.spent + effort);
    while !position.won {
        if position.over || model.spent > limit {
            return None;
        }
        let (input, after) = model.follow_hint(&position).filter(|(_, after)| visited.add(after, false).1)?;
        position = after;
        line.push(input);
    }
    Some(line)
}

/// Lets the bot play a game of chance, and takes some turns back whenever it loses.
fn play_and_backtrack(
    bot: &mut Bot,
    model: &mut LuaModel,
    start: &Position,
    factor: u64,
) -> Result<Option<Vec<Input>>> {
    let mut line: Vec<(Input, Position)> = Vec::new();
    let (mut losses, mut has_backtracked, mut dice) = (0, false, Dice::default());
    for _ in 0..factor * MAX_TURNS_TO_PLAY {
        let here = line.last().map_or(start, |(_, position)| position);
        if here.won {
            return Ok(Some(line.into_iter().map(|(input, _)| input).collect()));
        } else if bot.searcher.spent > factor * ANY_WIN_EFFORT || model.error.is_some() {
            break;
        }
        // The bot would only play the same again, so the first turn after backtracking is a random one.
        let input = if std::mem::take(&mut has_backtracked) {
            let turns = model.turns(here);
            turns.get(random_index(turns.len(), &mut dice)).map(|(input, _)| input.clone())
        } else {
            bot.rate(here)?.best().cloned()
        };
        match input.and_then(|input| Some((model.play(here, &input)?, input))) {
            Some((after, input)) => line.push((input, after)),
            None => {
                (losses, has_backtracked) = (losses + 1, true);
                line.truncate(line.len().saturating_sub(losses * TURNS_TO_BACKTRACK));
            }
        }
    }
    Ok(None)
}
