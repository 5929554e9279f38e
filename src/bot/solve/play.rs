//! Finds a win in a game of chance by letting the search play it, and going back a little whenever it loses.

use crate::bot::scripted::Scripted;
use crate::bot::world::World;
use crate::bot::{Bot, random};
use crate::diagnostic::Result;
use crate::engine::{Dice, Input, Position};

/// So many random turns show whether a game has chance.
const TURNS_TO_WATCH: u64 = 50;
/// After its first loss it goes back so many turns, after the next twice as many, and so on.
const TURNS_BACK: usize = 4;

pub(super) fn has_chance(world: &mut Scripted, start: &Position) -> bool {
    let mut has_rolled = false;
    random::play_with(world, start.clone(), 0, TURNS_TO_WATCH, |_, position| {
        has_rolled |= position.dice != start.dice;
        None
    });
    has_rolled
}

/// Gives up after `most_turns`, or once the search has spent `effort`.
pub(super) fn find_win(
    bot: &mut Bot,
    world: &mut Scripted,
    start: &Position,
    most_turns: usize,
    effort: usize,
) -> Result<Option<Vec<Input>>> {
    let mut line: Vec<(Input, Position)> = Vec::new();
    let (mut losses, mut has_gone_back, mut dice) = (0, false, Dice::default());
    for _ in 0..most_turns {
        let here = line.last().map_or(start, |(_, position)| position);
        if here.won {
            return Ok(Some(line.into_iter().map(|(input, _)| input).collect()));
        } else if bot.searcher.spent() > effort || world.has_failed() {
            break;
        }
        // The search would only do the same again, so the first turn after going back is a random one.
        let input = if std::mem::take(&mut has_gone_back) {
            any_turn(world, here, &mut dice)
        } else {
            bot.rate(here)?.best().cloned()
        };
        match input.and_then(|input| Some((world.play(here, &input)?, input))) {
            Some((after, input)) => line.push((input, after)),
            None => {
                (losses, has_gone_back) = (losses + 1, true);
                line.truncate(line.len().saturating_sub(losses * TURNS_BACK));
            }
        }
    }
    Ok(None)
}

fn any_turn(world: &mut Scripted, position: &Position, dice: &mut Dice) -> Option<Input> {
    let inputs = world.inputs(position);
    let turns: Vec<&Input> = inputs.iter().filter(|input| world.act(position, input).is_some()).collect();
    turns.get(dice.below(turns.len().max(1) as u64) as usize).map(|&input| input.clone())
}
