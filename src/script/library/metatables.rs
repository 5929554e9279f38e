//! The functions that would show a script one of the host's [covers](crate::script::cover), or arm a `__gc`.

use std::ffi::{CStr, c_int};

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua};

use crate::script::cover;
use crate::script::guard::{closure, run_original, wrap};

pub(super) fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    wrap(lua, &globals, "rawget", read_entries)?;
    wrap(lua, &globals, "rawlen", read_entries)?;
    wrap(lua, &globals, "rawset", rawset)?;
    wrap(lua, &globals, "getmetatable", getmetatable)?;
    wrap(lua, &globals, "setmetatable", setmetatable)
}

/// A `setmetatable` for the host, which replaces any metatable or cover.
pub fn unchecked_setmetatable(lua: &Lua) -> mlua::Result<Function> {
    closure(lua, set_without_finalizer, ())
}

// SAFETY, for each function below: Lua calls it as a closure that was made above, with 20 free slots.

unsafe extern "C-unwind" fn read_entries(state: *mut lua_State) -> c_int {
    unsafe {
        cover::see_through(state, 1);
        run_original(state)
    }
}

unsafe extern "C-unwind" fn rawset(state: *mut lua_State) -> c_int {
    unsafe {
        // Lua's own function has the errors for a missing argument, and for a key that is nil or NaN.
        let is_valid = ffi::lua_gettop(state) >= 3 && cover::is_key(state, 2);
        if !is_valid || !push_from_cover(state, 1, c"store") {
            return run_original(state);
        }
        for argument in 1..=3 {
            ffi::lua_pushvalue(state, argument);
        }
        ffi::lua_call(state, 3, 0);
        ffi::lua_settop(state, 1);
        1
    }
}

unsafe extern "C-unwind" fn getmetatable(state: *mut lua_State) -> c_int {
    unsafe {
        if !cover::push(state, 1) {
            return run_original(state);
        }
        if ffi::luaL_getmetafield(state, 1, c"__metatable".as_ptr()) == ffi::LUA_TNIL {
            ffi::lua_getfield(state, -1, c"own".as_ptr());
        }
        1
    }
}

/// Lua reads a metatable raw, and asks only the table's own. So neither table may stay covered.
unsafe extern "C-unwind" fn setmetatable(state: *mut lua_State) -> c_int {
    unsafe {
        let is_valid = ffi::lua_istable(state, 1) != 0
            && matches!(ffi::lua_type(state, 2), ffi::LUA_TNIL | ffi::LUA_TTABLE);
        if !is_valid || ffi::luaL_getmetafield(state, 1, c"__metatable".as_ptr()) != ffi::LUA_TNIL {
            return run_original(state);
        }
        for table in [1, 2] {
            if push_from_cover(state, table, c"release") {
                ffi::lua_pushvalue(state, table);
                ffi::lua_call(state, 1, 0);
            }
        }
        set_without_finalizer(state)
    }
}

/// A finalizer would run at a time that differs from run to run, and with no budget. Lua arms it only if the
/// metatable has it at this moment.
unsafe extern "C-unwind" fn set_without_finalizer(state: *mut lua_State) -> c_int {
    const FINALIZER: c_int = 3;
    unsafe {
        ffi::lua_settop(state, 2);
        ffi::lua_pushstring(state, c"__gc".as_ptr());
        let has_finalizer = ffi::lua_istable(state, 2) != 0 && ffi::lua_rawget(state, 2) != ffi::LUA_TNIL;
        // The key has its place in the table, so setting it allocates nothing and cannot fail.
        let pop_into_metatable = || {
            ffi::lua_pushstring(state, c"__gc".as_ptr());
            ffi::lua_insert(state, -2);
            ffi::lua_rawset(state, 2);
        };
        if has_finalizer {
            ffi::lua_pushnil(state);
            pop_into_metatable();
        }
        ffi::lua_pushvalue(state, 2);
        ffi::lua_setmetatable(state, 1);
        if has_finalizer {
            ffi::lua_pushvalue(state, FINALIZER);
            pop_into_metatable();
        }
        ffi::lua_settop(state, 1);
        1
    }
}

/// Pushes this field of the cover of the value at `index`, if there are both.
unsafe fn push_from_cover(state: *mut lua_State, index: c_int, field: &CStr) -> bool {
    unsafe {
        if !cover::push(state, index) {
            return false;
        }
        ffi::lua_pop(state, 1);
        ffi::luaL_getmetafield(state, index, field.as_ptr()) != ffi::LUA_TNIL
    }
}
