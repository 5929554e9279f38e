//! Replaces the functions of Lua's library that differ from run to run, or that could not be stopped.
//!
//! Most replacements do their part and then run Lua's own function in their place on the stack, so that results and
//! errors are exactly Lua's. Lua raises an error by jumping over the functions in between, so no function in this
//! folder holds anything that needs dropping.

mod control;
mod metatables;
mod order;

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{Lua, Table, Value};

pub(super) use control::raising_text;
pub(super) use metatables::unchecked_setmetatable;

use super::direct::tables::text;
use super::guard::{self, run_original, wrap};
use super::heap::Heap;

/// What `table.move` counts for each item, in instructions.
const COST_OF_A_MOVE: i64 = 4;

pub(super) fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    let (string, table): (Table, Table) = (globals.get("string")?, globals.get("table")?);
    wrap(lua, &globals, "tostring", tostring)?;
    wrap(lua, &string, "format", string_format)?;
    wrap(lua, &string, "rep", string_rep)?;
    wrap(lua, &table, "move", table_move)?;
    control::install(lua)?;
    metatables::install(lua)?;
    order::install(lua)?;
    guard::make_patterns_interruptible(lua)
}

/// Gives serial numbers to the library's C functions, which Lua does not allocate.
pub(super) fn number(heap: &Heap, library: &Table) -> mlua::Result<()> {
    heap.number(library.to_pointer());
    let mut entries: Vec<(String, Value)> = library.pairs().collect::<mlua::Result<_>>()?;
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    for (_, value) in entries {
        match value {
            Value::Function(function) => heap.number(function.to_pointer()),
            Value::Table(inner) if inner != *library => number(heap, &inner)?,
            _ => {}
        }
    }
    Ok(())
}

/// Whether the value at `index` is one that Lua knows only by its address.
unsafe fn is_object(state: *mut lua_State, index: c_int) -> bool {
    // SAFETY: this only reads.
    matches!(unsafe { ffi::lua_type(state, index) }, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD)
}

unsafe fn serial(state: *mut lua_State, index: c_int) -> u64 {
    // SAFETY: the caller runs in a sandbox.
    unsafe { Heap::of(state).serial(ffi::lua_topointer(state, index)) }
}

/// If Lua would show the argument at `index` by its address, puts that text there, with the serial number.
unsafe fn hide_address(state: *mut lua_State, index: c_int) -> bool {
    // SAFETY: the caller was called by Lua, and has 20 free slots.
    unsafe {
        if !is_object(state, index) {
            return false;
        }
        let top = ffi::lua_gettop(state);
        let shows_address = ffi::luaL_getmetafield(state, index, c"__tostring".as_ptr()) == ffi::LUA_TNIL;
        if shows_address {
            let name = match ffi::luaL_getmetafield(state, index, c"__name".as_ptr()) {
                ffi::LUA_TSTRING => ffi::lua_tostring(state, -1),
                _ => ffi::luaL_typename(state, index),
            };
            ffi::lua_pushfstring(state, c"%s: %p".as_ptr(), name, serial(state, index) as *const u8);
            ffi::lua_replace(state, index);
        }
        ffi::lua_settop(state, top);
        shows_address
    }
}

unsafe extern "C-unwind" fn tostring(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `wrap` made.
    unsafe {
        if hide_address(state, 1) {
            ffi::lua_settop(state, 1);
            return 1;
        }
        run_original(state)
    }
}

unsafe extern "C-unwind" fn string_format(state: *mut lua_State) -> c_int {
    // SAFETY: as for `tostring`. The format stays in place while it is an argument.
    unsafe {
        let arguments = 2..=ffi::lua_gettop(state);
        if arguments.clone().any(|index| is_object(state, index)) {
            for (index, conversion) in arguments.zip(conversions(text(state, 1).unwrap_or_default())) {
                if conversion == b's' {
                    hide_address(state, index);
                } else if conversion == b'p' && is_object(state, index) {
                    ffi::lua_pushlightuserdata(state, serial(state, index) as *mut _);
                    ffi::lua_replace(state, index);
                }
            }
        }
        run_original(state)
    }
}

/// The letter of each conversion in a format that takes an argument.
fn conversions(format: &[u8]) -> impl Iterator<Item = u8> {
    let mut bytes = format.iter().copied();
    let next = move || {
        bytes.find(|&byte| byte == b'%')?;
        bytes.find(|&byte| byte == b'%' || byte.is_ascii_alphabetic())
    };
    std::iter::from_fn(next).filter(|&letter| letter != b'%')
}

/// Lua would repeat nothing as often as it is told to.
unsafe extern "C-unwind" fn string_rep(state: *mut lua_State) -> c_int {
    // SAFETY: as for `tostring`.
    unsafe {
        let is_empty = |index| text(state, index).is_some_and(<[u8]>::is_empty);
        let has_no_separator = ffi::lua_isnoneornil(state, 3) != 0 || is_empty(3);
        if is_empty(1) && has_no_separator {
            ffi::luaL_checkinteger(state, 2);
            ffi::lua_settop(state, 1);
            return 1;
        }
        run_original(state)
    }
}

/// Lua counts no instructions for its loop, so that is paid for first.
unsafe extern "C-unwind" fn table_move(state: *mut lua_State) -> c_int {
    // SAFETY: as for `tostring`.
    unsafe {
        let (first, last) = (ffi::luaL_checkinteger(state, 2), ffi::luaL_checkinteger(state, 3));
        guard::pay(state, COST_OF_A_MOVE * last.saturating_sub(first).clamp(0, i32::MAX.into()));
        run_original(state)
    }
}
