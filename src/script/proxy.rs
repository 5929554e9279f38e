//! Proxies: tables whose writes the host hears of, without the script being able to tell.
//!
//! A table becomes a proxy by getting a metatable of the host's. `lua/proxies.lua` makes proxies for the audit, for
//! shared copies of `game.state` and for `options`, and `order` makes them for work lists. Besides metamethods,
//! such a metatable has these entries:
//!
//! | Key | Value |
//! | --- | --- |
//! | [`ENTRIES`] | The table that really holds the entries. For a work list, that is the proxy itself. |
//! | `own` | The metatable that the script gave the table, if any. |
//! | `store` | The function that does a `rawset`. |
//! | `release` | The function that makes it an ordinary table again, if the entries are elsewhere. |
//!
//! This file lets the host read a table as the script sees it, and replaces the functions of Lua's library that
//! would reveal a proxy.

use std::ffi::{CStr, c_int};

use mlua::ffi::{self, lua_State};
use mlua::{LightUserData, Lua, Table, Value};

use super::stack::{is_key, run_original, wrap};
use crate::diagnostic::Result;

/// No script can make this value.
pub const ENTRIES: LightUserData = LightUserData(std::ptr::dangling_mut());

/// The table that really holds the entries of `table`.
pub fn entries(table: &Table) -> Result<Table> {
    if let Some(metatable) = table.metatable()
        && let Value::Table(entries) = metatable.raw_get(ENTRIES)?
    {
        return Ok(entries);
    }
    Ok(table.clone())
}

// SAFETY, for the next four functions: they raise no error, and the caller has two free slots and gives a positive
// index.

/// Pushes the metatable of the value at `index`, if that value is a proxy.
unsafe fn push_metatable(state: *mut lua_State, index: c_int) -> bool {
    unsafe {
        if ffi::lua_getmetatable(state, index) == 0 {
            return false;
        }
        let is_proxy = ffi::lua_rawgetp(state, -1, ENTRIES.0) != ffi::LUA_TNIL;
        ffi::lua_pop(state, if is_proxy { 1 } else { 2 });
        is_proxy
    }
}

/// Replaces a proxy at `index` with the table that holds its entries.
pub unsafe fn see_through(state: *mut lua_State, index: c_int) {
    unsafe {
        if push_metatable(state, index) {
            ffi::lua_rawgetp(state, -1, ENTRIES.0);
            ffi::lua_replace(state, index);
            ffi::lua_pop(state, 1);
        }
    }
}

/// Whether the script has given the table at `index` a metatable.
pub unsafe fn has_own_metatable(state: *mut lua_State, index: c_int) -> bool {
    unsafe {
        if ffi::lua_getmetatable(state, index) == 0 {
            return false;
        }
        let is_proxy = ffi::lua_rawgetp(state, -1, ENTRIES.0) != ffi::LUA_TNIL;
        ffi::lua_pop(state, 1);
        // Pushing the key allocates nothing, because `proxies.lua` holds the same string.
        let has_own = !is_proxy || ffi::lua_getfield(state, -1, c"own".as_ptr()) != ffi::LUA_TNIL;
        ffi::lua_pop(state, if is_proxy { 2 } else { 1 });
        has_own
    }
}

/// Whether the table at `index` has no metatable, or only that of a work list.
pub unsafe fn is_plain(state: *mut lua_State, index: c_int) -> bool {
    unsafe {
        if ffi::lua_getmetatable(state, index) == 0 {
            return true;
        }
        ffi::lua_rawgetp(state, -1, ENTRIES.0);
        let holds_its_entries = ffi::lua_rawequal(state, -1, index) != 0;
        ffi::lua_pop(state, 2);
        holds_its_entries
    }
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    wrap(lua, &globals, "rawget", read_entries)?;
    wrap(lua, &globals, "rawlen", read_entries)?;
    wrap(lua, &globals, "rawset", rawset)?;
    wrap(lua, &globals, "getmetatable", getmetatable)?;
    wrap(lua, &globals, "setmetatable", setmetatable)
}

// SAFETY, for each function below: Lua calls it, or its caller, as a C function.

/// A proxy's `__len`. It is not written in Lua, so that `#t` costs a mod one instruction for any table.
pub unsafe extern "C-unwind" fn length(state: *mut lua_State) -> c_int {
    unsafe {
        see_through(state, 1);
        ffi::lua_pushinteger(state, ffi::lua_rawlen(state, 1) as ffi::lua_Integer);
    }
    1
}

unsafe extern "C-unwind" fn read_entries(state: *mut lua_State) -> c_int {
    unsafe {
        see_through(state, 1);
        run_original(state)
    }
}

unsafe extern "C-unwind" fn rawset(state: *mut lua_State) -> c_int {
    unsafe {
        // Lua's own function raises the errors for a missing argument, and for a key that is nil or NaN.
        let is_valid = ffi::lua_gettop(state) >= 3 && is_key(state, 2);
        if !is_valid || !push_proxy_field(state, 1, c"store") {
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
        if !push_metatable(state, 1) {
            return run_original(state);
        }
        if ffi::luaL_getmetafield(state, 1, c"__metatable".as_ptr()) == ffi::LUA_TNIL {
            ffi::lua_getfield(state, -1, c"own".as_ptr());
        }
        1
    }
}

/// Lua reads a metatable raw, and a table has only one. So neither of the two tables can stay a proxy.
unsafe extern "C-unwind" fn setmetatable(state: *mut lua_State) -> c_int {
    unsafe {
        let is_valid = ffi::lua_istable(state, 1) != 0
            && matches!(ffi::lua_type(state, 2), ffi::LUA_TNIL | ffi::LUA_TTABLE);
        if !is_valid || ffi::luaL_getmetafield(state, 1, c"__metatable".as_ptr()) != ffi::LUA_TNIL {
            return run_original(state);
        }
        for table in [1, 2] {
            if push_proxy_field(state, table, c"release") {
                ffi::lua_pushvalue(state, table);
                ffi::lua_call(state, 1, 0);
            }
        }
        replace_metatable(state)
    }
}

/// Replaces any metatable, even a proxy's or a protected one, and never arms a `__gc`.
///
/// A finalizer would run with no budget, and at a time that differs from run to run. Lua arms it only if the
/// metatable has it at this moment, so it is taken out meanwhile.
pub unsafe extern "C-unwind" fn replace_metatable(state: *mut lua_State) -> c_int {
    const FINALIZER: c_int = 3;
    unsafe {
        ffi::lua_settop(state, 2);
        ffi::lua_pushstring(state, c"__gc".as_ptr());
        let has_finalizer = ffi::lua_istable(state, 2) != 0 && ffi::lua_rawget(state, 2) != ffi::LUA_TNIL;
        // The table has a slot for the key already, so setting it allocates nothing and cannot fail.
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

/// If the value at `index` is a proxy whose metatable has `field`, pushes that field.
unsafe fn push_proxy_field(state: *mut lua_State, index: c_int, field: &CStr) -> bool {
    unsafe {
        if !push_metatable(state, index) {
            return false;
        }
        ffi::lua_pop(state, 1);
        ffi::luaL_getmetafield(state, index, field.as_ptr()) != ffi::LUA_TNIL
    }
}
