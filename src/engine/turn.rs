//! The definition of a turn: act, spawn, `after`, judge.
//!
//! [`play`] runs the whole of it. The bot calls the same steps one at a time, to look at every tile
//! that could spawn.

use super::{Board, Dice, Draft, Input, Motion, Position, Purpose, Rules, State, Turn};
use crate::diagnostic::Result;

/// How a game begins.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    pub seed: u64,
    /// Replaces the board that `setup` made.
    pub board: Option<Board>,
    /// Goes over the state that `setup` made.
    pub state: State,
}

/// What an input did, if it was a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// It changed the board, so a spawn and `after` follow.
    Moved,
    /// It changed only the score, the moves or the state.
    BoardUnchanged,
}

/// Test cases turn spawning off, to have a board that they can predict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spawning {
    On,
    Off,
}

pub fn begin(rules: &impl Rules, opening: &Opening) -> Result<Position> {
    let mut game = Draft::for_setup(&Position::new(Board::empty(rules.board_size()), Dice(opening.seed)));
    rules.with_budget(Purpose::Play, || rules.setup(&mut game))?;
    let mut position = game.position;
    if let Some(board) = &opening.board {
        position = Position { board: board.clone(), score: 0, moves: 0, ..position };
    }
    position.state = position.state.overlaid(&opening.state);
    adopt(rules, position)
}

/// Judges afresh a position that did not come from a turn under these rules.
pub fn adopt(rules: &impl Rules, mut position: Position) -> Result<Position> {
    position.won = false;
    rules.with_budget(Purpose::Play, || judge(rules, &mut position))?;
    position.over = position.over || is_stuck(rules, &position)?;
    Ok(position)
}

/// The turn that `input` makes from `before`, if it makes one, and what there is to show of it.
pub fn play(
    rules: &impl Rules,
    before: &Position,
    input: &Input,
    spawning: Spawning,
) -> Result<(Option<Turn>, Motion)> {
    let input = rules.input_kinds().admit(input, before.board.size())?;
    if before.over {
        return Ok((None, Motion::default()));
    }
    let mut game = Draft::filmed(before);
    let after_move = rules.with_budget(Purpose::Play, || {
        let Some(effect) = act(rules, &mut game, &input)? else { return Ok(None) };
        let after_move = game.position.board.clone();
        finish(rules, &mut game, effect, spawning)?;
        Ok(Some(after_move))
    })?;
    let Some(after_move) = after_move else {
        return Ok((None, Motion { events: Vec::new(), ..game.into_motion(before) }));
    };
    let mut position = game.position.clone();
    position.over = position.over || is_stuck(rules, &position)?;
    let (gained, motion) = (position.score - before.score, game.into_motion(&position));
    Ok((Some(Turn { input: Some(input), gained, after_move, position }), motion))
}

/// Hands the input to the rules, and counts the move. `None` if it was no turn.
pub fn act(rules: &impl Rules, game: &mut Draft, input: &Input) -> Result<Option<Effect>> {
    let before = game.position.clone();
    rules.act(game, input)?;
    let now = &game.position;
    if now.board != before.board {
        game.count_move()?;
        return Ok(Some(Effect::Moved));
    }
    let noted = (now.score, now.moves, &now.state) != (before.score, before.moves, &before.state);
    Ok(noted.then_some(Effect::BoardUnchanged))
}

/// The rest of a turn after [`act`], short of asking whether the game is stuck.
pub fn finish(rules: &impl Rules, game: &mut Draft, effect: Effect, spawning: Spawning) -> Result<()> {
    if effect == Effect::Moved && spawning == Spawning::On {
        game.spawn(rules)?;
    }
    settle(rules, game, effect)
}

/// The part of [`finish`] that follows the spawn.
pub fn settle(rules: &impl Rules, game: &mut Draft, effect: Effect) -> Result<()> {
    if effect == Effect::Moved {
        rules.after(game)?;
    }
    judge(rules, &mut game.position)
}

fn judge(rules: &impl Rules, position: &mut Position) -> Result<()> {
    position.won = position.won || rules.win(position)?;
    position.over = (position.won && !rules.keeps_playing()) || rules.lose(position)?;
    Ok(())
}

/// An input that fails counts as possible: its error is for when it is played. An interruption says nothing
/// about the input, and is passed on.
fn is_possible(rules: &impl Rules, position: &Position, input: &Input) -> Result<bool> {
    match act(rules, &mut Draft::new(position), input) {
        Ok(effect) => Ok(effect.is_some()),
        Err(error) if error.is_interruption() => Err(error),
        Err(_) => Ok(true),
    }
}

/// Fails rather than let the clock decide whether a game is over.
fn is_stuck(rules: &impl Rules, position: &Position) -> Result<bool> {
    let mut untried: Box<dyn Iterator<Item = Input>> =
        match rules.with_budget(Purpose::Play, || rules.inputs(position))? {
            Some(listed) => Box::new(listed.into_iter()),
            None => Box::new(rules.input_kinds().inputs(position.board.size())),
        };
    let mut find_turn = || {
        rules.with_budget(Purpose::Probe, || {
            for input in &mut untried {
                if is_possible(rules, position, &input)? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    };
    match find_turn() {
        Ok(found) => Ok(!found),
        // If a later input is a turn, it does not matter what the slow one would have done.
        Err(error) if error.is_interruption() && find_turn() != Ok(true) => {
            let error = error.context("while looking for a possible turn");
            Err(error.note("the hook `inputs` can list those that are worth trying"))
        }
        Err(_) => Ok(false),
    }
}

/// The inputs that would be a turn, or would fail: of those that the rules list, or else of their directions
/// and actions.
pub fn legal(rules: &impl Rules, position: &Position) -> Result<Vec<Input>> {
    if position.over {
        return Ok(Vec::new());
    }
    let Some(listed) = rules.with_budget(Purpose::Probe, || rules.inputs(position))? else {
        let possible = |input: &Input| {
            rules.with_budget(Purpose::Probe, || is_possible(rules, position, input)).unwrap_or(true)
        };
        return Ok(rules.input_kinds().keys().filter(possible).collect());
    };
    // They may be very many, so they share one budget.
    rules.with_budget(Purpose::Probe, || {
        let mut legal = Vec::new();
        for input in listed {
            if is_possible(rules, position, &input)? {
                legal.push(input);
            }
        }
        Ok(legal)
    })
}
