//! A cover is a metatable of the host's on a script's table, through which the host hears of writes to it.
//!
//! `lua/covers.lua` and `library/order.rs` put covers on. `library/metatables.rs` hides them from the script, and the
//! functions here let the host read a table as the script sees it. Besides its metamethods, a cover has:
//!
//! - under [`ENTRIES`], the table that really holds the entries, which may be the covered one;
//! - `own`, the metatable that the script gave the table, if any;
//! - `store`, the function that does a `rawset`;
//! - `release`, the function that takes the cover off, if the entries are elsewhere.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{Function, LightUserData, Lua, Table, Value};

use crate::diagnostic::Result;

/// No script can make this value.
pub(super) const ENTRIES: LightUserData = LightUserData(std::ptr::dangling_mut());

/// The table that really holds the entries of `table`.
pub(super) fn entries(table: &Table) -> Result<Table> {
    if let Some(metatable) = table.metatable()
        && let Value::Table(entries) = metatable.raw_get(ENTRIES)?
    {
        return Ok(entries);
    }
    Ok(table.clone())
}

/// Whether the script has given `table` a metatable.
pub(super) fn has_own_metatable(table: &Table) -> Result<bool> {
    let Some(metatable) = table.metatable() else { return Ok(false) };
    let is_cover = metatable.raw_get::<Value>(ENTRIES)?.is_table();
    Ok(!is_cover || metatable.raw_get::<Value>("own")?.is_table())
}

// SAFETY, for each function below: it raises no error, and the caller has two free slots and gives a positive index.

/// Pushes the cover of the value at `index`, if it has one.
pub(super) unsafe fn push(state: *mut lua_State, index: c_int) -> bool {
    unsafe {
        if ffi::lua_getmetatable(state, index) == 0 {
            return false;
        }
        let is_cover = ffi::lua_rawgetp(state, -1, ENTRIES.0) != ffi::LUA_TNIL;
        ffi::lua_pop(state, if is_cover { 1 } else { 2 });
        is_cover
    }
}

/// Puts the table that holds its entries in the place of the value at `index`.
pub(super) unsafe fn see_through(state: *mut lua_State, index: c_int) {
    unsafe {
        if push(state, index) {
            ffi::lua_rawgetp(state, -1, ENTRIES.0);
            ffi::lua_replace(state, index);
            ffi::lua_pop(state, 1);
        }
    }
}

/// Whether the table at `index` has a metatable, other than a cover that leaves the entries where they are.
pub(super) unsafe fn has_metatable_to_heed(state: *mut lua_State, index: c_int) -> bool {
    unsafe {
        if ffi::lua_getmetatable(state, index) == 0 {
            return false;
        }
        ffi::lua_rawgetp(state, -1, ENTRIES.0);
        let holds_its_entries = ffi::lua_rawequal(state, -1, index) != 0;
        ffi::lua_pop(state, 2);
        !holds_its_entries
    }
}

/// Whether the value at `index` can be a table's key: nil and NaN cannot.
pub(super) unsafe fn is_key(state: *mut lua_State, index: c_int) -> bool {
    unsafe { ffi::lua_isnil(state, index) == 0 && ffi::lua_rawequal(state, index, index) != 0 }
}

/// A tracked table's `__len`. It is not in Lua, so that `#t` costs a mod one instruction, tracked or not.
pub(super) fn length_function(lua: &Lua) -> Result<Function> {
    unsafe extern "C-unwind" fn length(state: *mut lua_State) -> c_int {
        unsafe {
            see_through(state, 1);
            ffi::lua_pushinteger(state, ffi::lua_rawlen(state, 1) as ffi::lua_Integer);
        }
        1
    }
    Ok(unsafe { lua.create_c_function(length) }?)
}
