//! Errors and coroutines.
//!
//! The guard stops a script by an error from its hook, and Lua calls no hook until that error has been caught. So
//! after a stop, nothing here runs the script's code: no message handler, and no `__close` of a dead coroutine.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, Table};

use crate::script::guard::{self, closure, run_original, wrap};
use crate::script::sources;

/// The name in Lua's registry of the function that turns one of the host's errors into text.
const ERROR_TEXT: &std::ffi::CStr = c"tilemod error text";

pub(super) fn install(lua: &Lua) -> mlua::Result<()> {
    let error_text = lua.create_function(|_, error: mlua::Error| Ok(sources::raise_as_text(error)))?;
    lua.set_named_registry_value(&ERROR_TEXT.to_string_lossy(), error_text)?;
    wrap(lua, &lua.globals(), "xpcall", xpcall)?;
    let coroutine: Table = lua.globals().get("coroutine")?;
    coroutine.set("create", closure(lua, coroutine_create, ())?)?;
    coroutine.set("wrap", closure(lua, coroutine_wrap, coroutine.get::<Function>("resume")?)?)?;
    wrap(lua, &coroutine, "resume", run_coroutine)?;
    wrap(lua, &coroutine, "close", run_coroutine)
}

/// `function`, but its errors are strings, as those of Lua's library are. mlua's are objects.
pub fn raising_text(lua: &Lua, function: Function) -> mlua::Result<Function> {
    closure(lua, call_raising_text, function)
}

unsafe extern "C-unwind" fn call_raising_text(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that was made above, with 20 free slots.
    unsafe {
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, 1);
        if ffi::lua_pcall(state, ffi::lua_gettop(state) - 1, ffi::LUA_MULTRET, 0) == ffi::LUA_OK {
            return ffi::lua_gettop(state);
        }
        if ffi::lua_type(state, 1) == ffi::LUA_TUSERDATA {
            ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, ERROR_TEXT.as_ptr());
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, 1, 1);
        }
        ffi::lua_error(state)
    }
}

unsafe extern "C-unwind" fn xpcall(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `wrap` made, with 20 free slots.
    unsafe {
        ffi::luaL_checktype(state, 2, ffi::LUA_TFUNCTION);
        ffi::lua_pushvalue(state, 2);
        ffi::lua_pushcclosure(state, handle_unless_stopped, 1);
        ffi::lua_replace(state, 2);
        run_original(state)
    }
}

unsafe extern "C-unwind" fn handle_unless_stopped(state: *mut lua_State) -> c_int {
    if guard::may_go_on() {
        // SAFETY: Lua calls this as the closure that `xpcall` made, with the error as its argument.
        unsafe {
            ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, 1, 1);
        }
    }
    1
}

unsafe extern "C-unwind" fn coroutine_create(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this with 20 free slots, and a new thread has as many.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        let coroutine = ffi::lua_newthread(state);
        guard::count_in_coroutine(coroutine);
        ffi::lua_pushvalue(state, 1);
        ffi::lua_xmove(state, coroutine, 1);
    }
    1
}

/// `resume` and `close`. Both return an error rather than raise it, but a stop must reach the caller too.
unsafe extern "C-unwind" fn run_coroutine(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as a closure whose first upvalue is one of those two.
    unsafe {
        guard::pay(state, 0);
        let results = run_original(state);
        if !guard::may_go_on() {
            // The results may have left no room for the error.
            ffi::lua_settop(state, 0);
            guard::pay(state, 0);
        }
        results
    }
}

/// Its upvalue is Lua's `resume`.
unsafe extern "C-unwind" fn coroutine_wrap(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `install` made, with 20 free slots.
    unsafe {
        coroutine_create(state);
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, -2);
        ffi::lua_pushcclosure(state, resume_wrapped, 2);
    }
    1
}

/// Like the function that Lua's `wrap` returns, it closes a coroutine that has failed and adds the caller's line.
unsafe extern "C-unwind" fn resume_wrapped(state: *mut lua_State) -> c_int {
    const COROUTINE: c_int = ffi::lua_upvalueindex(2);
    // SAFETY: Lua calls this as the closure that `coroutine_wrap` made, with 20 free slots.
    unsafe {
        ffi::lua_pushvalue(state, COROUTINE);
        ffi::lua_insert(state, 1);
        let results = run_coroutine(state);
        if ffi::lua_toboolean(state, -results) != 0 {
            return results - 1;
        }
        let coroutine = ffi::lua_tothread(state, COROUTINE);
        let mut status = ffi::lua_status(coroutine);
        if status != ffi::LUA_OK && status != ffi::LUA_YIELD {
            status = ffi::lua_closethread(coroutine, state);
            ffi::lua_xmove(coroutine, state, 1);
            guard::pay(state, 0);
        }
        if status != ffi::LUA_ERRMEM && ffi::lua_type(state, -1) == ffi::LUA_TSTRING {
            ffi::luaL_where(state, 1);
            ffi::lua_insert(state, -2);
            ffi::lua_concat(state, 2);
        }
        ffi::lua_error(state)
    }
}
