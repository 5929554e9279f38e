//! The usual calls of `game` and `math.random`, answered straight from Lua's stack.
//!
//! A call through mlua costs several times what these do. Each stands in front of the function of its name in
//! `game` or `globals`. At anything unusual it changes nothing and gives `None`, and that function takes the
//! call, so every error comes from there.

mod stack;
pub(super) mod tables;

use std::rc::Rc;

use mlua::Function;

use super::{Access, Mode, Script, counting, globals};
use crate::diagnostic::Result;
use crate::engine::{Board, Cell, Draft, MAX_NUMBER, Piece, Tile};
pub(super) use stack::cells;
use stack::{Answer, Arguments, Body};

/// `checked`, or a function that does the same more quickly.
pub(super) fn in_front_of(script: &Rc<Script>, name: &str, checked: Function) -> Result<Function> {
    let body: Body = match name {
        _ if script.mode == Mode::Reference => return Ok(checked),
        "__index" => read_field,
        "__newindex" => write_field,
        "get" => |script, arguments| look_at_piece(script, arguments, |piece| piece.tile),
        "tag" => |script, arguments| look_at_piece(script, arguments, |piece| piece.tag),
        "set" => set,
        "set_tag" => set_tag,
        "move" => |script, arguments| change_two_cells(script, arguments, Draft::move_tile),
        "swap" => |script, arguments| change_two_cells(script, arguments, Draft::swap),
        "find" => find,
        "count" => count,
        "max" => max,
        "random" => random,
        _ => return Ok(checked),
    };
    stack::function(script, body, checked)
}

#[inline(always)]
fn board<T>(script: &Script, look: impl FnOnce(&Board) -> T) -> Option<T> {
    script.calls.read(Access::Anything, |game| Ok(look(&game.position.board))).ok()
}

#[inline(always)]
fn change(script: &Script, change: impl FnOnce(&mut Draft) -> Option<()>) -> Option<Answer> {
    script.calls.write("", |game| Ok(change(game))).ok()??;
    Some(Answer::Nothing)
}

/// A tile, a tag, a score or a move count.
fn in_range(number: i64) -> Option<i64> {
    (-MAX_NUMBER..=MAX_NUMBER).contains(&number).then_some(number)
}

fn cell(game: &Draft, x: i64, y: i64) -> Option<Cell> {
    game.position.board.size().cell(x, y)
}

fn read_field(script: &Script, arguments: &Arguments) -> Option<Answer> {
    let figure = match arguments.text(2)? {
        b"state" => return state(script),
        b"width" => board(script, |board| board.size().width() as i64),
        b"height" => board(script, |board| board.size().height() as i64),
        b"score" => script.calls.score().ok(),
        b"moves" => script.calls.moves().ok(),
        _ => None,
    };
    figure.map(Answer::Integer)
}

fn state(script: &Script) -> Option<Answer> {
    match script.calls.state_to_copy() {
        Some(state) => Some(Answer::FirstCopy(state)),
        None => script.calls.state_table().ok().map(Answer::Table),
    }
}

fn write_field(script: &Script, arguments: &Arguments) -> Option<Answer> {
    let (name, figure) = (arguments.text(2)?, in_range(arguments.integer(3)?)?);
    script.calls.note_written(name);
    change(script, |game| {
        match name {
            b"score" => game.position.score = figure,
            b"moves" => counting::set_moves(script, game, figure).ok()?,
            _ => return None,
        }
        Some(())
    })
}

#[inline(always)]
fn look_at_piece(script: &Script, arguments: &Arguments, part: impl Fn(Piece) -> i64) -> Option<Answer> {
    let [x, y] = arguments.of_method()?;
    board(script, |board| match board.size().cell(x, y) {
        Some(cell) => Answer::Integer(part(board.piece(cell))),
        None => Answer::Nil,
    })
}

fn set(script: &Script, arguments: &Arguments) -> Option<Answer> {
    let [x, y, tile] = arguments.of_method()?;
    change(script, |game| {
        game.set(cell(game, x, y)?, in_range(tile)?);
        Some(())
    })
}

fn set_tag(script: &Script, arguments: &Arguments) -> Option<Answer> {
    let [x, y, tag] = arguments.of_method()?;
    change(script, |game| game.set_tag(cell(game, x, y)?, in_range(tag)?).ok())
}

fn change_two_cells(
    script: &Script,
    arguments: &Arguments,
    how: impl Fn(&mut Draft, Cell, Cell),
) -> Option<Answer> {
    let [x, y, other_x, other_y] = arguments.of_method()?;
    change(script, |game| {
        how(game, cell(game, x, y)?, cell(game, other_x, other_y)?);
        Some(())
    })
}

fn tile(arguments: &Arguments) -> Option<Tile> {
    let [tile] = arguments.of_method()?;
    in_range(tile)
}

fn find(script: &Script, arguments: &Arguments) -> Option<Answer> {
    let tile = tile(arguments)?;
    board(script, |board| board.first(tile).map_or(Answer::Nil, Answer::Cell))
}

fn count(script: &Script, arguments: &Arguments) -> Option<Answer> {
    let tile = tile(arguments)?;
    board(script, |board| Answer::Integer(board.count(tile) as i64))
}

fn max(script: &Script, arguments: &Arguments) -> Option<Answer> {
    let [] = arguments.of_method()?;
    script.calls.read(Access::MaxTile, |game| Ok(Answer::Integer(game.position.board.max()))).ok()
}

fn random(script: &Script, arguments: &Arguments) -> Option<Answer> {
    let (low, high) = match arguments.count() {
        0 => return script.calls.write("", |game| Ok(Answer::Float(game.dice().fraction()))).ok(),
        1 => (1, arguments.integer(1)?),
        2 => (arguments.integer(1)?, arguments.integer(2)?),
        _ => return None,
    };
    if low > high {
        return None;
    }
    script.calls.write("", |game| Ok(Answer::Integer(globals::roll(game.dice(), low, high)))).ok()
}

/// One step of `game:cells()`.
#[inline(always)]
fn nth_cell(script: &Script, index: usize) -> Option<(Cell, Tile)> {
    if script.mode == Mode::Reference {
        return None;
    }
    board(script, |board| board.tiles().get(index).map(|&tile| (board.size().cell_at(index), tile)))?
}
