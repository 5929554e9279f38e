//! The fields and methods of `game`.

use std::ffi::c_int;
use std::rc::Rc;

use mlua::{IntoLuaMulti, LightUserData, Table, Value};

use super::binding::{Answer, Arguments, fast_function, fast_method, function, method};
use super::budget;
use super::calls::Access;
use super::hook::Hook;
use super::neighbours::Region;
use super::runtime::Script;
use super::values::{self, integer, number, wrong};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::state::{self, TableKey};
use crate::engine::{
    Board, Cell, Direction, Draft, EMPTY, Piece, Position, Size, Slide, State, Travel, turn,
};
use crate::text::{nearest, shorten};

const FIELDS: [&str; 7] = ["width", "height", "score", "moves", "state", "won", "over"];

/// The cost, in instructions, of shuffling one item.
const COST_OF_A_SWAP: i64 = 20;

/// The capacity of the tables in which Lua looks up each method. With room to spare, hardly any two names collide.
const ROOM_FOR_METHODS: usize = 512;

/// `game` is a light userdata, and all of those share one metatable.
pub fn install(script: &Rc<Script>) -> Result<()> {
    let lua = script.lua();
    let methods = lua.create_table_with_capacity(0, ROOM_FOR_METHODS)?;
    for (name, method) in [
        // Mods call these in their inner loops.
        fast_method(script, "get", get)?,
        fast_method(script, "tag", tag)?,
        fast_method(script, "set", set)?,
        fast_method(script, "set_tag", set_tag)?,
        fast_method(script, "move", move_tile)?,
        fast_method(script, "swap", swap)?,
        fast_method(script, "cells", cells)?,
        fast_method(script, "find", find)?,
        fast_method(script, "count", count)?,
        fast_method(script, "max", max)?,
        fast_method(script, "neighbours", neighbours)?,
        fast_method(script, "region", region)?,
        fast_method(script, "cursor", cursor)?,
        method(script, "slide", slide)?,
        method(script, "slid", slid)?,
        method(script, "travels", travels)?,
        method(script, "spawn", spawn)?,
        method(script, "frame", frame)?,
        method(script, "empty", empty)?,
        method(script, "resize", resize)?,
        method(script, "add_to", add_to)?,
        method(script, "shuffle", shuffle)?,
        method(script, "say", say)?,
        method(script, "skip_spawn", skip_spawn)?,
        method(script, "skip_count", skip_count)?,
        method(script, "move_cursor", move_cursor)?,
    ] {
        methods.set(name, method)?;
    }
    methods.set_metatable(Some(
        lua.create_table_from([("__index", fast_function(script, None, read_field)?)])?,
    ))?;

    let metatable = lua.create_table_with_capacity(0, ROOM_FOR_METHODS)?;
    metatable.set("__index", methods)?;
    metatable.set("__newindex", fast_function(script, None, write_field)?)?;
    metatable.set("__tostring", function(script, |script, ()| board(script, Board::to_string))?)?;
    metatable.set("__name", "game")?;
    metatable.set("__metatable", false)?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
}

#[inline(always)]
fn board<T>(script: &Script, read: impl FnOnce(&Board) -> T) -> Result<T> {
    script.calls.read(Access::Anything, |game| Ok(read(&game.position.board)))
}

fn read_field(script: &Script, arguments: &Arguments) -> Result<Answer> {
    Ok(Answer::Integer(match arguments.text(2) {
        Some(b"state") => return script.calls.state_table().map(Answer::Table),
        Some(b"won") => return ending(script, "won", |position| position.won),
        Some(b"over") => return ending(script, "over", |position| position.over),
        Some(b"width") => board(script, |board| board.size().width() as i64)?,
        Some(b"height") => board(script, |board| board.size().height() as i64)?,
        Some(b"score") => script.calls.score()?,
        Some(b"moves") => script.calls.moves()?,
        _ => return Err(unknown_field(&values::key_name(&arguments.value(2)), &arguments.value(1))),
    }))
}

/// `game.won` or `game.over`. They are settled only at the end of a turn, so the rules would get stale answers.
fn ending(script: &Script, name: &str, field: fn(&Position) -> bool) -> Result<Answer> {
    if !script.calls.is_drawing() {
        script.calls.touch(Access::Anything);
        return Err(Diagnostic::new(format!("only the hooks that draw may read `game.{name}`"))
            .note("it is decided at the end of a turn, by `win` and `lose`")
            .help("test the same thing as those hooks do, or keep a flag in `game.state`"));
    }
    script.calls.read(Access::Anything, |game| Ok(Answer::Boolean(field(&game.position))))
}

#[cold]
fn unknown_field(name: &str, methods: &Value) -> Diagnostic {
    if matches!(name, "board" | "grid" | "tiles") {
        return Diagnostic::new("`game` does not hold its board as a table")
            .help("read a cell with `game:get(x, y)`, or all with `for x, y, tile in game:cells() do`");
    }
    let entries = methods.as_table().into_iter().flat_map(Table::pairs::<String, Value>).flatten();
    let mut methods: Vec<String> = entries.map(|(name, _)| name).collect();
    methods.sort();
    Diagnostic::unknown("field", name, FIELDS.into_iter().chain(methods.iter().map(String::as_str)))
        .note("a mod's own values go in `game.state`")
}

fn write_field(script: &Script, arguments: &Arguments) -> Result<Answer> {
    let name = arguments.text(2).unwrap_or_default();
    script.calls.note_written(name);
    script.calls.write("change the game", |game| {
        match name {
            b"score" => game.position.score = arguments.number(3, "`game.score`")?,
            b"moves" => set_moves(script, game, arguments.number(3, "`game.moves`")?)?,
            b"state" => match arguments.value(3) {
                Value::Table(table) => script.calls.replace_state(table),
                other => {
                    return Err(wrong("`game.state`", "a table", &other)
                        .help("set a field of it, like `game.state.phase = 2`"));
                }
            },
            _ => return Err(cannot_be_set(&values::key_name(&arguments.value(2)))),
        }
        Ok(Answer::Nothing)
    })
}

#[cold]
fn cannot_be_set(name: &str) -> Diagnostic {
    if matches!(name, "width" | "height") {
        return Diagnostic::new(format!("`game.{name}` is read-only"))
            .help("call `game:resize(width, height)` in `setup`");
    }
    if matches!(name, "won" | "over") {
        return Diagnostic::new(format!("`game.{name}` is read-only"))
            .help("end the game by returning true from `rules.win` or `rules.lose`");
    }
    let help = match nearest(name, &["score", "moves", "state"]) {
        Some(field) => format!("did you mean `game.{field}`? Anything else goes in `game.state.{name}`"),
        None => format!("keep it in `game.state.{name}`"),
    };
    Diagnostic::new(format!("`game.{name}` cannot be set")).help(help)
}

/// The solver relies on [`Script::may_lower_moves`], so the mod is held to it.
fn set_moves(script: &Script, game: &mut Draft, moves: i64) -> Result<()> {
    if moves < game.position.moves && !script.may_lower_moves() {
        return Err(Diagnostic::new("`game.moves` can be lowered only by a mod that spells that out")
            .help("write `game.moves = ...`"));
    }
    game.position.moves = moves;
    Ok(())
}

/// The cell whose `x` and `y` are the arguments at `index` and after it. It must be on the board.
#[inline(always)]
fn cell(game: &Draft, arguments: &Arguments, index: c_int) -> Result<Cell> {
    let (x, y) = (arguments.integer(index, "x")?, arguments.integer(index + 1, "y")?);
    let size = game.position.board.size();
    size.cell(x, y).ok_or_else(|| {
        Diagnostic::new(format!("({x}, {y}) is off the {size} board"))
            .help("x and y count from 1; `game:get(x, y)` is nil off the board, so test that first")
    })
}

#[inline(always)]
fn read_piece(script: &Script, arguments: &Arguments, part: impl Fn(Piece) -> i64) -> Result<Answer> {
    let (x, y) = (arguments.integer(2, "x")?, arguments.integer(3, "y")?);
    board(script, |board| match board.size().cell(x, y) {
        Some(cell) => Answer::Integer(part(board.piece(cell))),
        None => Answer::Nil,
    })
}

#[inline]
fn get(script: &Script, arguments: &Arguments) -> Result<Answer> {
    read_piece(script, arguments, |piece| piece.tile)
}

fn tag(script: &Script, arguments: &Arguments) -> Result<Answer> {
    read_piece(script, arguments, |piece| piece.tag)
}

fn set(script: &Script, arguments: &Arguments) -> Result<Answer> {
    script.calls.write("set a tile", |game| {
        game.set(cell(game, arguments, 2)?, arguments.number(4, "a tile")?);
        Ok(Answer::Nothing)
    })
}

fn set_tag(script: &Script, arguments: &Arguments) -> Result<Answer> {
    script.calls.write("set a tag", |game| {
        game.set_tag(cell(game, arguments, 2)?, arguments.number(4, "a tag")?)?;
        Ok(Answer::Nothing)
    })
}

#[inline(always)]
fn change_two_cells(
    script: &Script,
    arguments: &Arguments,
    doing: &str,
    change: impl Fn(&mut Draft, Cell, Cell),
) -> Result<Answer> {
    script.calls.write(doing, |game| {
        change(game, cell(game, arguments, 2)?, cell(game, arguments, 4)?);
        Ok(Answer::Nothing)
    })
}

fn move_tile(script: &Script, arguments: &Arguments) -> Result<Answer> {
    change_two_cells(script, arguments, "move a tile", Draft::move_tile)
}

fn swap(script: &Script, arguments: &Arguments) -> Result<Answer> {
    change_two_cells(script, arguments, "swap tiles", Draft::swap)
}

fn cells(_: &Script, _: &Arguments) -> Result<Answer> {
    Ok(Answer::AllCells)
}

fn find(script: &Script, arguments: &Arguments) -> Result<Answer> {
    let tile = arguments.number(2, "a tile")?;
    board(script, |board| board.first(tile).map_or(Answer::Nil, Answer::Cell))
}

fn count(script: &Script, arguments: &Arguments) -> Result<Answer> {
    let tile = arguments.number(2, "a tile")?;
    board(script, |board| Answer::Integer(board.count(tile) as i64))
}

fn max(script: &Script, _: &Arguments) -> Result<Answer> {
    script.calls.read(Access::MaxTile, |game| Ok(Answer::Integer(game.position.board.max())))
}

fn neighbours(script: &Script, arguments: &Arguments) -> Result<Answer> {
    let (x, y) = (arguments.integer(2, "x")?, arguments.integer(3, "y")?);
    board(script, |_| Answer::Neighbours { x, y, diagonal: arguments.is_true(4) })
}

fn region(script: &Script, arguments: &Arguments) -> Result<Answer> {
    const TEST: c_int = 4;
    let (x, y) = (arguments.integer(2, "x")?, arguments.integer(3, "y")?);
    let test = arguments.is_true(TEST).then_some(TEST);
    if test.is_some() && !arguments.is_function(TEST) {
        return Err(wrong("the test", "a function", &arguments.value(TEST))
            .help("write one like `function(tile) return tile > 0 end`, or leave it out for equal tiles"));
    }
    board(script, |board| {
        Answer::Region(Region { start: board.size().cell(x, y).map(|cell| (cell, board.get(cell))), test })
    })
}

fn cursor(script: &Script, _: &Arguments) -> Result<Answer> {
    script.calls.touch(Access::Anything);
    if !script.calls.is_drawing() {
        return Err(Diagnostic::new("only the hooks that draw may ask for the `cursor`")
            .note("the cursor is no part of the position, so no rule may depend on it")
            .help(format!(
                "ask in one of {}; `click` and `write` get its cell as `x, y`",
                Hook::list(Hook::draws)
            )));
    }
    script.is_cursor_read.set(true);
    Ok(script.cursor.get().map_or(Answer::Nil, Answer::Cell))
}

fn move_cursor(script: &Script, (x, y): (Value, Value)) -> Result<()> {
    let (x, y) = (integer(&x, "x")?, integer(&y, "y")?);
    script.calls.write("move the cursor", |game| {
        let board = &game.position.board;
        if let Some(cell) = board.size().cell(x, y)
            && !script.variant.manifest().is_hole(board.get(cell))
        {
            game.move_cursor(cell);
        }
        Ok(())
    })
}

fn say(script: &Script, text: Value) -> Result<()> {
    let line = values::line(&text, "the message")?;
    script.calls.write("say anything", |game| {
        game.say(line);
        Ok(())
    })
}

fn skip_spawn(script: &Script, (): ()) -> Result<()> {
    script.calls.write("skip the spawn", |game| {
        game.skips_spawn = true;
        Ok(())
    })
}

fn skip_count(script: &Script, (): ()) -> Result<()> {
    let is_late = matches!(script.calls.running_hook(), Some(Hook::Spawn | Hook::After));
    script.calls.write("skip the count", |game| {
        if is_late {
            return Err(Diagnostic::new("it is too late for `game:skip_count()`: the move has been counted")
                .help("call it in the input's own hook, such as `click` or `move`"));
        }
        game.skips_count = true;
        Ok(())
    })
}

/// The Fisher-Yates shuffle. It rolls just as `for i = #list, 2, -1` with `math.random(i)` does.
fn shuffle(script: &Script, list: Value) -> Result<Table> {
    let Value::Table(list) = list else {
        return Err(
            wrong("what is shuffled", "a list", &list).help("write it like `game:shuffle({ 1, 2, 3 })`")
        );
    };
    script.calls.write("roll dice", |_| Ok(()))?;
    for last in (2..=list.len()?).rev() {
        budget::charge(COST_OF_A_SWAP);
        budget::checkpoint()?;
        let other = 1 + script.calls.write("roll dice", |game| Ok(game.dice().below(last as u64)))? as i64;
        let (item, other_item): (Value, Value) = (list.get(last)?, list.get(other)?);
        list.set(last, other_item)?;
        list.set(other, item)?;
    }
    Ok(list)
}

fn empty(script: &Script, (): ()) -> Result<Vec<Table>> {
    let to_lua = |cell: Cell| Ok(script.lua().create_table_from([("x", cell.x + 1), ("y", cell.y + 1)])?);
    board(script, Board::clone)?.find(EMPTY).map(to_lua).collect()
}

/// `game:add_to` changes a counter without revealing its value, so the solver knows that no rule depends on it.
fn add_to(script: &Script, (name, amount): (Value, Value)) -> Result<()> {
    let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
        return Err(wrong("the name", "a string", &name).help("write it like `game:add_to(\"score\", 10)`"));
    };
    let amount = number(&amount, "the amount")?;
    let sum = |count: i64| number(&Value::Integer(count.saturating_add(amount)), "the sum");
    let is_in_state = !matches!(name.as_str(), "score" | "moves");
    if let Some(live) = script.calls.live_state().filter(|_| is_in_state) {
        script.calls.write("keep count", |_| Ok(()))?;
        let Value::Integer(count) = live.get(name.as_str())? else { return Err(no_count(&name)) };
        return Ok(live.set(name.as_str(), sum(count)?)?);
    }
    script.calls.write("keep count", |game| {
        let position = &mut game.position;
        match name.as_str() {
            "score" => position.score = sum(position.score)?,
            "moves" if amount < 0 => {
                return Err(
                    Diagnostic::new("`game:add_to` cannot take moves back").help("set `game.moves` for that")
                );
            }
            "moves" => position.moves = sum(position.moves)?,
            field => {
                let mut table = position.state.table().clone();
                let Some(state::Value::Integer(count)) = table.get_mut(&TableKey::Text(field.into())) else {
                    return Err(no_count(field));
                };
                *count = sum(*count)?;
                position.state = State::new(table);
            }
        }
        Ok(())
    })
}

fn no_count(field: &str) -> Diagnostic {
    let field = shorten(field, 30);
    Diagnostic::new(format!("`game.state.{field}` is no integer that could be added to"))
        .help(format!("begin with `game.state.{field} = 0` in `setup`"))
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

/// The numbers of the lines that a slide changed.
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

/// Keeps the tiles that still fit.
fn resize(script: &Script, (width, height): (Value, Value)) -> Result<()> {
    let in_setup = script.calls.running_hook() == Some(Hook::Setup);
    script.calls.write("resize the board", |game| {
        if !in_setup {
            return Err(Diagnostic::new("the board can be resized only in `setup`"));
        }
        let size = Size::new(integer(&width, "the width")?, integer(&height, "the height")?)?;
        script.variant.manifest().check_size(size)?;
        game.position.board = game.position.board.resized(size);
        Ok(())
    })
}
