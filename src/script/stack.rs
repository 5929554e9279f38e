//! Helpers for code that works on Lua's stack, without mlua in between.
//!
//! Two rules hold for all such code in `script`, and its `SAFETY` comments rely on them:
//!
//! - Lua raises an error by jumping over the functions in between. So nothing that needs dropping may be alive at
//!   a point where Lua can raise one, which includes every allocation.
//! - When Lua calls a C function, it has 20 free slots on the stack. An index past the last argument, but within
//!   those slots, reads as no value.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLuaMulti, Lua, Table, Value};

use crate::engine::Cell;

/// The string at `index`, if there is one. It is valid while Lua holds on to it.
pub unsafe fn text<'a>(state: *mut lua_State, index: c_int) -> Option<&'a [u8]> {
    let mut length = 0;
    // SAFETY: this only reads, since a string needs no converting.
    unsafe {
        (ffi::lua_type(state, index) == ffi::LUA_TSTRING).then(|| {
            let start = ffi::lua_tolstring(state, index, &mut length);
            std::slice::from_raw_parts(start.cast::<u8>(), length)
        })
    }
}

/// The value at `index`, if Lua can convert it to an integer. That includes `4.0` and `"4"`.
#[inline]
pub unsafe fn integer(state: *mut lua_State, index: c_int) -> Option<i64> {
    let mut is_integer = 0;
    // SAFETY: this only reads.
    let integer = unsafe { ffi::lua_tointegerx(state, index, &mut is_integer) };
    (is_integer != 0).then_some(integer)
}

/// Whether the value at `index` can be a table's key. Nil and NaN cannot.
pub unsafe fn is_key(state: *mut lua_State, index: c_int) -> bool {
    // SAFETY: this only reads.
    unsafe { ffi::lua_isnil(state, index) == 0 && ffi::lua_rawequal(state, index, index) != 0 }
}

/// The value at `index`, as mlua has it. `state` may be a coroutine, while mlua works on another thread's stack.
pub unsafe fn value(lua: &Lua, state: *mut lua_State, index: c_int) -> Value {
    // SAFETY: the caller has a free slot, and so has mlua's thread, which is either `state` or is resuming it.
    unsafe {
        if ffi::lua_isnone(state, index) != 0 {
            return Value::Nil;
        }
        ffi::lua_pushvalue(state, index);
        ffi::lua_xmove(state, lua.state(), 1);
        lua.exec_raw_lua(|raw| raw.pop_value())
    }
}

/// Pushes one of mlua's tables.
pub unsafe fn push_table(lua: &Lua, state: *mut lua_State, table: &Table) {
    // SAFETY: as for `value`.
    unsafe {
        lua.exec_raw_lua(|raw| raw.push(table)).expect("pushing a table cannot fail");
        ffi::lua_xmove(lua.state(), state, 1);
    }
}

/// Pushes a cell's `x` and `y`, counted from 1.
#[inline]
pub unsafe fn push_cell(state: *mut lua_State, cell: Cell) {
    // SAFETY: the caller has two free slots.
    unsafe {
        ffi::lua_pushinteger(state, cell.x as i64 + 1);
        ffi::lua_pushinteger(state, cell.y as i64 + 1);
    }
}

/// Pushes a userdata that holds `data`.
pub unsafe fn push_data<T: Copy>(state: *mut lua_State, data: T) {
    // SAFETY: the caller has a free slot, and may raise an error. Lua aligns a userdata for any of its numbers.
    unsafe { ffi::lua_newuserdatauv(state, size_of::<T>(), 0).cast::<T>().write(data) }
}

/// A C function with these upvalues. No script can reach them, since scripts have no `debug`.
pub fn closure(
    lua: &Lua,
    function: ffi::lua_CFunction,
    upvalues: impl IntoLuaMulti,
) -> mlua::Result<Function> {
    // SAFETY: the upvalues are all that is on the stack.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, function, ffi::lua_gettop(state))) }
}

/// Replaces one of Lua's library functions with `wrapper`, which can then call [`run_original`].
pub fn wrap(lua: &Lua, library: &Table, name: &str, wrapper: ffi::lua_CFunction) -> mlua::Result<()> {
    library.set(name, closure(lua, wrapper, library.get::<Function>(name)?)?)
}

/// Runs the wrapped function on the wrapper's own stack, so that its results and errors are exactly Lua's.
pub unsafe fn run_original(state: *mut lua_State) -> c_int {
    // SAFETY: the first upvalue is one of the library's C functions, which has no upvalues of its own.
    unsafe { ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |original| original(state)) }
}
