//! The `game` object.

use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Table, Value};

use super::globals::function;
use super::values::{self, describe, integer, number};
use super::{Access, Hook, Mode, Script, counting, direct};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Board, Cell, Direction, Draft, EMPTY, Piece, Size, Slide, Travel, turn};

/// What hooks get as `game`: a bare token, which stands for the game of the hook that is running.
pub(super) const GAME: LightUserData = LightUserData(std::ptr::null_mut());

const FIELDS: [&str; 5] = ["width", "height", "score", "moves", "state"];

pub(super) fn install(script: &Rc<Script>) -> Result<()> {
    let lua = script.lua();
    let (_, refuse_dot) = method(script, "cells", |_, ()| Ok(()))?;
    let methods = [
        method(script, "get", get)?,
        method(script, "set", set)?,
        method(script, "tag", tag)?,
        method(script, "set_tag", set_tag)?,
        method(script, "move", move_tile)?,
        method(script, "swap", swap)?,
        method(script, "slide", slide)?,
        method(script, "slid", slid)?,
        method(script, "travels", travels)?,
        method(script, "spawn", spawn)?,
        method(script, "frame", frame)?,
        ("cells", direct::cells(script, function(script, nth_cell)?, refuse_dot)?),
        method(script, "empty", empty)?,
        method(script, "find", find)?,
        method(script, "count", count)?,
        method(script, "max", max)?,
        method(script, "resize", resize)?,
        method(script, "add_to", counting::add_to)?,
    ];
    let members: Vec<&str> = FIELDS.into_iter().chain(methods.iter().map(|(name, _)| *name)).collect();
    let read =
        function(script, move |script, (_, name): (Value, Value)| read_field(script, &name, &members))?;
    let read = direct::in_front_of(script, "__index", read)?;
    let write = direct::in_front_of(script, "__newindex", function(script, write_field)?)?;
    let methods = lua.create_table_from(methods)?;
    methods.set_metatable(Some(lua.create_table_from([("__index", read)])?))?;

    let metatable = lua.create_table()?;
    metatable.set("__index", methods)?;
    metatable.set("__newindex", write)?;
    metatable
        .set("__tostring", function(script, |script, ()| board(script, |board| Ok(board.to_string())))?)?;
    metatable.set("__name", "game")?;
    metatable.set("__metatable", false)?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
}

fn method<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
    script: &Rc<Script>,
    name: &'static str,
    body: fn(&Script, A) -> Result<R>,
) -> Result<(&'static str, Function)> {
    let checked = move |script: &Script, (this, arguments): (Value, A)| match this {
        Value::LightUserData(_) => body(script, arguments),
        _ => Err(Diagnostic::new(format!("`{name}` is a method, and was called with a dot"))
            .help(format!("write `game:{name}(...)`, with a colon"))),
    };
    Ok((name, direct::in_front_of(script, name, function(script, checked)?)?))
}

fn read_field(script: &Script, name: &Value, members: &[&str]) -> Result<Value> {
    let side = |read: fn(Size) -> usize| board(script, |board| Ok(Value::Integer(read(board.size()) as i64)));
    match name.as_string().map(|name| name.as_bytes()).as_deref() {
        Some(b"width") => side(Size::width),
        Some(b"height") => side(Size::height),
        Some(b"score") => script.calls.score().map(Value::Integer),
        Some(b"moves") => script.calls.moves().map(Value::Integer),
        Some(b"state") => script.calls.state_table().map(Value::Table),
        Some(b"board" | b"grid" | b"tiles") => {
            Err(Diagnostic::new("`game` does not hold its board as a table")
                .help("read a cell with `game:get(x, y)`, or all with `for x, y, tile in game:cells() do`"))
        }
        _ => Err(Diagnostic::unknown("field", &name.to_string()?, members)
            .note("a mod's own values go in `game.state`")),
    }
}

fn write_field(script: &Script, (_, name, value): (Value, Value, Value)) -> Result<()> {
    let name = name.to_string()?;
    script.calls.note_written(name.as_bytes());
    script.calls.write("change the game", |game| {
        match (name.as_str(), &value) {
            ("score", _) => game.position.score = number(&value, "`game.score`")?,
            ("moves", _) => counting::set_moves(script, game, number(&value, "`game.moves`")?)?,
            ("state", Value::Table(table)) => script.calls.replace_state(table),
            ("state", _) => {
                return Err(Diagnostic::new(format!(
                    "`game.state` must be a table, not {}",
                    describe(&value)
                ))
                .help("set a field of it, like `game.state.phase = 2`"));
            }
            ("width" | "height", _) => {
                return Err(Diagnostic::new(format!("`game.{name}` is read-only"))
                    .help("call `game:resize(width, height)` in `setup`"));
            }
            _ => {
                return Err(Diagnostic::new(format!("`game.{name}` cannot be set"))
                    .help(format!("keep it in `game.state.{name}`")));
            }
        }
        Ok(())
    })
}

fn board<T>(script: &Script, look: impl FnOnce(&Board) -> Result<T>) -> Result<T> {
    script.calls.read(Access::Anything, |game| look(&game.position.board))
}

/// A cell to write to.
fn cell(game: &Draft, x: &Value, y: &Value) -> Result<Cell> {
    let (x, y, size) = (integer(x, "x")?, integer(y, "y")?, game.position.board.size());
    size.cell(x, y).ok_or_else(|| {
        Diagnostic::new(format!("({x}, {y}) is off the {size} board"))
            .help("x and y count from 1; `game:get(x, y)` is nil off the board, so test that first")
    })
}

/// What is on a cell, unless that is off the board.
fn piece(script: &Script, (x, y): &(Value, Value)) -> Result<Option<Piece>> {
    let (x, y) = (integer(x, "x")?, integer(y, "y")?);
    board(script, |board| Ok(board.size().cell(x, y).map(|cell| board.piece(cell))))
}

fn get(script: &Script, at: (Value, Value)) -> Result<Option<i64>> {
    Ok(piece(script, &at)?.map(|piece| piece.tile))
}

fn tag(script: &Script, at: (Value, Value)) -> Result<Option<i64>> {
    Ok(piece(script, &at)?.map(|piece| piece.tag))
}

fn set_tag(script: &Script, (x, y, tag): (Value, Value, Value)) -> Result<()> {
    script.calls.write("set a tag", |game| game.set_tag(cell(game, &x, &y)?, number(&tag, "a tag")?))
}

fn set(script: &Script, (x, y, tile): (Value, Value, Value)) -> Result<()> {
    script.calls.write("set a tile", |game| {
        game.set(cell(game, &x, &y)?, number(&tile, "a tile")?);
        Ok(())
    })
}

fn move_tile(script: &Script, (x, y, to_x, to_y): (Value, Value, Value, Value)) -> Result<()> {
    script.calls.write("move a tile", |game| {
        game.move_tile(cell(game, &x, &y)?, cell(game, &to_x, &to_y)?);
        Ok(())
    })
}

fn swap(script: &Script, (x1, y1, x2, y2): (Value, Value, Value, Value)) -> Result<()> {
    script.calls.write("swap tiles", |game| {
        game.swap(cell(game, &x1, &y1)?, cell(game, &x2, &y2)?);
        Ok(())
    })
}

fn slide(script: &Script, (dx, dy, how): (Value, Value, Value)) -> Result<(bool, Vec<i64>)> {
    let delta = (integer(&dx, "dx")?, integer(&dy, "dy")?);
    let direction =
        Direction::ALL.into_iter().find(|direction| direction.delta() == delta).ok_or_else(|| {
            Diagnostic::new(format!("cannot slide by {delta:?}"))
                .help("dx and dy are each -1, 0 or 1, and not both 0")
        })?;
    let how = values::slide(&how)?;
    if how.merge && how.steps != Slide::default().steps && script.has(Hook::MergeRun) {
        return Err(Diagnostic::new("with `merge_run`, a slide that merges cannot have `steps`")
            .help("leave out `steps`, or add `merge = false`"));
    }
    script.write_with_hooks("slide", |game| {
        let changed = game.slide(script, direction, how)?;
        match game.slid() {
            Some(slid) if changed => Ok((true, lines(slid))),
            _ => Ok((false, Vec::new())),
        }
    })
}

fn slid(script: &Script, (): ()) -> Result<impl IntoLuaMulti + use<>> {
    script.calls.read(Access::Anything, |game| {
        let (dx, dy) = game.slid().map(|(direction, _)| direction.delta()).unzip();
        Ok((dx, dy, game.slid().map(lines)))
    })
}

/// The lines that a slide changed.
fn lines((direction, travels): &(Direction, Vec<Travel>)) -> Vec<i64> {
    let line = |travel: &Travel| direction.line_through(travel.to);
    travels.chunk_by(|a, b| line(a) == line(b)).map(|in_line| line(&in_line[0])).collect()
}

fn travels(script: &Script, (): ()) -> Result<Vec<Table>> {
    let travels =
        script.calls.read(Access::Anything, |game| Ok(game.slid().map(|(_, travels)| travels.clone())))?;
    let to_lua = |Travel { piece, from, to, merged }| {
        let places = [("from_x", from.x), ("from_y", from.y), ("x", to.x), ("y", to.y)];
        let travel = script.lua().create_table_from(places.map(|(name, index)| (name, index + 1)))?;
        travel.set("tile", piece.tile)?;
        travel.set("tag", piece.tag)?;
        travel.set("merged", merged)?;
        Ok(travel)
    };
    travels.unwrap_or_default().into_iter().map(to_lua).collect()
}

fn spawn(script: &Script, extra: Value) -> Result<()> {
    if !extra.is_nil() {
        return Err(Diagnostic::new("`game:spawn()` takes nothing: the `spawn` hook picks the tile")
            .help("to place a tile of your choice, call `game:set` on one of `game:empty()`"));
    }
    if script.calls.running_hook() == Some(Hook::Spawn) {
        script.calls.touch(Access::Anything);
        return Err(Diagnostic::new("`game:spawn()` runs the `spawn` hook, so that hook cannot call it")
            .help("place more tiles with `game:set`, or call `game:spawn()` in `after`"));
    }
    script.write_with_hooks("spawn", |game| turn::spawn(script, game))
}

fn frame(script: &Script, (): ()) -> Result<()> {
    let is_kept = script.calls.read(Access::Anything, |game| Ok(game.keeps_frame()))?;
    let state = if is_kept { script.calls.unfinished_state() } else { None };
    script.calls.write("end a frame", |game| game.end_frame(state))
}

fn nth_cell(script: &Script, index: usize) -> Result<(Option<usize>, usize, i64)> {
    board(script, |board| {
        let Some(&tile) = board.tiles().get(index) else { return Ok((None, 0, EMPTY)) };
        let cell = board.size().cell_at(index);
        Ok((Some(cell.x + 1), cell.y + 1, tile))
    })
}

fn empty(script: &Script, (): ()) -> Result<Table> {
    let (lua, board) = (script.lua(), board(script, |board| Ok(board.clone()))?);
    if script.mode != Mode::Reference {
        return direct::tables::empty_cells(lua, &board);
    }
    let cells = board.find(EMPTY).map(|cell| lua.create_table_from([("x", cell.x + 1), ("y", cell.y + 1)]));
    Ok(lua.create_sequence_from(cells.collect::<mlua::Result<Vec<_>>>()?)?)
}

fn find(script: &Script, tile: Value) -> Result<mlua::MultiValue> {
    let tile = number(&tile, "a tile")?;
    Ok(match board(script, |board| Ok(board.first(tile)))? {
        Some(cell) => (cell.x + 1, cell.y + 1).into_lua_multi(script.lua())?,
        None => Value::Nil.into_lua_multi(script.lua())?,
    })
}

fn count(script: &Script, tile: Value) -> Result<usize> {
    let tile = number(&tile, "a tile")?;
    board(script, |board| Ok(board.count(tile)))
}

fn max(script: &Script, (): ()) -> Result<i64> {
    script.calls.read(Access::MaxTile, |game| Ok(game.position.board.max()))
}

/// Keeps the tiles that still fit.
fn resize(script: &Script, (width, height): (Value, Value)) -> Result<()> {
    let in_setup = script.calls.running_hook() == Some(Hook::Setup);
    script.calls.write("resize the board", |game| {
        if !in_setup {
            return Err(Diagnostic::new("the board can be resized only in `setup`"));
        }
        game.position.board = game
            .position
            .board
            .resized(Size::new(integer(&width, "the width")?, integer(&height, "the height")?)?);
        Ok(())
    })
}
