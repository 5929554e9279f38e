//! The definition of a turn: act, spawn, run `after`, and decide whether the game is won or over.
//!
//! [`play`] runs a whole turn. The bot calls the same steps one at a time, so that it can look at every tile
//! that could spawn.

use std::rc::Rc;

use super::{
    Board, Dice, Draft, Input, InputKinds, Motion, Odds, Outcome, Player, Position, Size, Sliding, State,
    TickPace,
};
use crate::diagnostic::Result;

/// The rules of a game. Most methods stand for the hook of the same name, or for its default.
pub trait Rules: Sliding {
    /// The kinds of input that the rules take.
    fn input_kinds(&self) -> &InputKinds;
    /// The size of the board before `setup`, which may resize it.
    fn board_size(&self) -> Size;
    /// Fails if no board of these rules can have this size.
    fn check_size(&self, size: Size) -> Result<()>;
    /// Whether the game goes on after a win.
    fn keeps_playing(&self) -> bool;
    /// Whether two players take turns, so that `player` and `result` stand in for `win` and `lose`.
    fn has_two_players(&self) -> bool;

    /// Runs `work` with a fresh limit on instructions and time. The methods below must be called inside it.
    fn with_budget<T>(&self, purpose: Purpose, work: impl FnOnce() -> Result<T>) -> Result<T>;

    /// Fills the empty board of a new game.
    fn setup(&self, game: &mut Draft) -> Result<()>;
    /// Hands the input to the hook for its kind.
    fn act(&self, game: &mut Draft, input: &Input) -> Result<()>;
    /// The tiles of which the caller should place one, or `None` if there is nothing for it to place.
    fn spawn(&self, game: &mut Draft) -> Result<Option<Rc<Odds>>>;
    /// Runs after the spawn.
    fn after(&self, game: &mut Draft) -> Result<()>;

    /// Whether the position is won.
    fn win(&self, game: &Position) -> Result<bool>;
    /// Whether the position is lost.
    fn lose(&self, game: &Position) -> Result<bool>;
    /// Whose turn it is.
    fn player(&self, game: &Position) -> Result<Player>;
    /// How a game for two has ended, if it has.
    fn result(&self, game: &Position) -> Result<Option<Outcome>>;
    /// The wait until the next tick.
    fn pace(&self, game: &Position) -> Result<TickPace>;
    /// The inputs that are worth trying, or `None` if the rules do not narrow them down.
    fn inputs(&self, game: &Position) -> Result<Option<Vec<Input>>>;
}

/// Why the rules are being run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// The player will see the result.
    Play,
    /// The caller only wants to know what would happen, and shows nothing of it.
    Probe,
}

/// One step of a game's history.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// The input that was played. It is `None` for the opening position.
    pub input: Option<Input>,
    /// The change in the score.
    pub gained: i64,
    /// The board before the spawn.
    pub after_move: Board,
    /// The position at the end of the turn.
    pub position: Position,
}

impl Turn {
    /// The first step of a history.
    pub fn opening(position: Position) -> Self {
        Self { input: None, gained: 0, after_move: position.board.clone(), position }
    }
}

/// How a game begins.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// The initial state of the dice.
    pub seed: u64,
    /// Replaces the board that `setup` made.
    pub board: Option<Board>,
    /// Entries that are added to the state that `setup` made.
    pub state: State,
}

/// What an input did, if it was a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// It changed the board, so a spawn and `after` follow.
    Moved,
    /// It changed the board and called `game:skip_spawn()`, so only `after` follows.
    MovedWithoutSpawn,
    /// It changed only the score, the moves or the state.
    BoardUnchanged,
    /// It was a tick. That is not a move even if it changed the board, and neither a spawn nor `after` follows.
    Ticked,
}

/// Test cases turn spawning off, to have a board that they can predict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spawning {
    /// A turn that changes the board calls `spawn`.
    On,
    /// No turn calls it.
    Off,
}

/// Sets up a new game and returns its first position.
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

/// Works out all that follows from the board and the state, for a position that did not come from a turn under these
/// rules.
pub fn adopt(rules: &impl Rules, mut position: Position) -> Result<Position> {
    rules.check_size(position.board.size())?;
    (position.won, position.player, position.result) = (false, None, None);
    rules.with_budget(Purpose::Play, || {
        position.pace = rules.input_kinds().ticks.then(|| rules.pace(&position)).transpose()?;
        judge(rules, &mut position)
    })?;
    end_if_stuck(rules, &mut position)?;
    Ok(position)
}

/// Plays `input`. Returns the turn, or `None` if the input changed nothing, along with its animation.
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
    let mut game = Draft::recorded(before);
    let after_move = rules.with_budget(Purpose::Play, || {
        let Some(effect) = act_from(rules, before, &mut game, &input)? else { return Ok(None) };
        let after_move = game.position.board.clone();
        finish(rules, &mut game, effect, spawning)?;
        Ok(Some(after_move))
    })?;
    let Some(after_move) = after_move else {
        return Ok((None, Motion { events: Vec::new(), ..game.into_motion(before) }));
    };
    let mut position = game.position.clone();
    end_if_stuck(rules, &mut position)?;
    let (gained, motion) = (position.score - before.score, game.into_motion(&position));
    Ok((Some(Turn { input: Some(input), gained, after_move, position }), motion))
}

/// The board at each `game:frame()` that the hook for `input` calls.
pub fn boards_on_the_way(rules: &impl Rules, before: &Position, input: &Input) -> Result<Vec<Board>> {
    let mut game = Draft::recorded(before).with_every_frame();
    rules.with_budget(Purpose::Play, || rules.act(&mut game, input))?;
    let end = game.position.clone();
    let mut frames = game.into_motion(&end).frames;
    frames.pop();
    Ok(frames.into_iter().map(|frame| frame.position.board).collect())
}

/// The first step of a turn: hands the input to the rules and counts the move. Returns `None` if it was no
/// turn.
pub fn act(rules: &impl Rules, game: &mut Draft, input: &Input) -> Result<Option<Effect>> {
    act_from(rules, &game.position.clone(), game, input)
}

/// Like [`act`], for a draft that was made from `before`. It saves a copy.
pub fn act_from(
    rules: &impl Rules,
    before: &Position,
    game: &mut Draft,
    input: &Input,
) -> Result<Option<Effect>> {
    rules.act(game, input)?;
    if matches!(input, Input::Tick) {
        game.position.pace = Some(rules.pace(&game.position)?);
        // The dice count too. If they were put back, the next tick would roll the same, for ever.
        return Ok((game.position != *before).then_some(Effect::Ticked));
    }
    let now = &game.position;
    if now.board != before.board {
        if !game.skips_count {
            game.count_move()?;
        }
        return Ok(Some(if game.skips_spawn { Effect::MovedWithoutSpawn } else { Effect::Moved }));
    }
    let is_turn = (now.score, now.moves, &now.state) != (before.score, before.moves, &before.state);
    Ok(is_turn.then_some(Effect::BoardUnchanged))
}

/// The rest of a turn after [`act`], except for the test whether the game is stuck.
pub fn finish(rules: &impl Rules, game: &mut Draft, effect: Effect, spawning: Spawning) -> Result<()> {
    if effect == Effect::Moved && spawning == Spawning::On {
        spawn(rules, game)?;
    }
    settle(rules, game, effect)
}

/// Asks the rules what may spawn, and places one such tile.
#[inline]
pub fn spawn(rules: &impl Rules, game: &mut Draft) -> Result<()> {
    if let Some(odds) = rules.spawn(game)? {
        game.place(&odds);
    }
    Ok(())
}

/// The part of [`finish`] that follows the spawn.
pub fn settle(rules: &impl Rules, game: &mut Draft, effect: Effect) -> Result<()> {
    if matches!(effect, Effect::Moved | Effect::MovedWithoutSpawn) {
        rules.after(game)?;
    }
    judge(rules, &mut game.position)
}

fn judge(rules: &impl Rules, position: &mut Position) -> Result<()> {
    if rules.has_two_players() {
        match rules.result(position)? {
            Some(result) => end_with(position, result),
            None => (position.player, position.over) = (Some(rules.player(position)?), false),
        }
        return Ok(());
    }
    position.won = position.won || rules.win(position)?;
    position.over = (position.won && !rules.keeps_playing()) || rules.lose(position)?;
    Ok(())
}

fn end_with(position: &mut Position, result: Outcome) {
    (position.player, position.result) = (None, Some(result));
    (position.won, position.over) = (result == Outcome::Win(Player::One), true);
}

fn end_if_stuck(rules: &impl Rules, position: &mut Position) -> Result<()> {
    if !position.over && is_stuck(rules, position)? {
        position.over = true;
        if rules.has_two_players() {
            end_with(position, Outcome::Draw);
        }
    }
    Ok(())
}

/// The inputs that the rules list, if they do. Time passes whatever they list, so the tick is always among them.
pub fn listed_inputs(rules: &impl Rules, position: &Position) -> Result<Option<Vec<Input>>> {
    let Some(mut listed) = rules.inputs(position)? else { return Ok(None) };
    let tick = rules.input_kinds().tick().filter(|tick| !listed.contains(tick));
    listed.extend(tick);
    Ok(Some(listed))
}

/// Whether `input` would be a turn.
///
/// An input that fails counts as possible, so that the player sees its error on playing it. An interruption
/// says nothing about the input, so it is passed on.
fn is_possible(rules: &impl Rules, position: &Position, input: &Input) -> Result<bool> {
    match act_from(rules, position, &mut Draft::new(position), input) {
        Ok(effect) => Ok(effect.is_some()),
        Err(error) if error.is_interruption() => Err(error),
        Err(_) => Ok(true),
    }
}

/// Whether no input would be a turn. If time runs out this fails, because a game's end must not depend on the
/// speed of the machine.
fn is_stuck(rules: &impl Rules, position: &Position) -> Result<bool> {
    let mut untried: Box<dyn Iterator<Item = Input>> =
        match rules.with_budget(Purpose::Play, || listed_inputs(rules, position))? {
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

/// The inputs that would be a turn, or would fail. The candidates are those that the rules list, or else those
/// that are about no cell.
pub fn legal(rules: &impl Rules, position: &Position) -> Result<Vec<Input>> {
    if position.over {
        return Ok(Vec::new());
    }
    let Some(listed) = rules.with_budget(Purpose::Probe, || listed_inputs(rules, position))? else {
        let possible = |input: &Input| {
            rules.with_budget(Purpose::Probe, || is_possible(rules, position, input)).unwrap_or(true)
        };
        return Ok(rules.input_kinds().keys().filter(possible).collect());
    };
    // The list may be very long, so its inputs share one budget.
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
