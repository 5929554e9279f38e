//! Replaces the functions of Lua's library that would show an address, loop without being counted, or let a script
//! go on after it has been stopped.
//!
//! Most replacements do their part and then run Lua's own function, so that results and errors are exactly Lua's.

use std::ffi::c_int;
use std::io::Write;

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, Table};

use super::budget;
use super::heap::Heap;
use super::stack::{closure, run_original, text, wrap};

/// The cost, in instructions, of each item of a `table.move`.
const COST_OF_A_MOVE: i64 = 4;

unsafe extern "C-unwind" {
    /// mlua declares this only if it has compiled Lua itself.
    fn lua_closethread(coroutine: *mut lua_State, from: *mut lua_State) -> c_int;
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    let (string, table): (Table, Table) = (globals.get("string")?, globals.get("table")?);
    wrap(lua, &globals, "tostring", tostring)?;
    wrap(lua, &string, "format", string_format)?;
    wrap(lua, &string, "rep", string_rep)?;
    wrap(lua, &table, "move", table_move)?;
    wrap(lua, &globals, "xpcall", xpcall)?;
    let coroutine: Table = globals.get("coroutine")?;
    coroutine.set("create", closure(lua, coroutine_create, ())?)?;
    coroutine.set("wrap", closure(lua, coroutine_wrap, coroutine.get::<Function>("resume")?)?)?;
    wrap(lua, &coroutine, "resume", run_coroutine)?;
    wrap(lua, &coroutine, "close", run_coroutine)
}

/// Whether the value at `index` is one that Lua knows only by its address.
unsafe fn is_object(state: *mut lua_State, index: c_int) -> bool {
    // SAFETY: this only reads.
    matches!(unsafe { ffi::lua_type(state, index) }, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD)
}

/// An object's serial number, written like an address, as a C string.
unsafe fn serial_text(state: *mut lua_State, index: c_int) -> [u8; 19] {
    // SAFETY: the caller runs in a sandbox.
    let serial = unsafe { Heap::of(state).serial(ffi::lua_topointer(state, index)) };
    let mut text = [0; 19];
    write!(&mut text[..], "{serial:#x}").expect("64 bits are 16 digits");
    text
}

/// If Lua would show the argument at `index` by its address, replaces it with a text that shows its serial number.
unsafe fn hide_address(state: *mut lua_State, index: c_int) -> bool {
    // SAFETY: the caller was called by Lua.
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
            ffi::lua_pushfstring(state, c"%s: %s".as_ptr(), name, serial_text(state, index).as_ptr());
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
            let (format, top) = (text(state, 1).unwrap_or_default(), ffi::lua_gettop(state));
            // A serial number may not fit in a pointer, so in a copy of the format each `%p` becomes a `%s`.
            let copy = ffi::lua_newuserdatauv(state, format.len(), 0).cast::<u8>();
            copy.copy_from(format.as_ptr(), format.len());
            for (index, (at, conversion)) in arguments.zip(conversions(format)) {
                if conversion == b's' {
                    hide_address(state, index);
                } else if conversion == b'p' && is_object(state, index) {
                    ffi::lua_pushstring(state, serial_text(state, index).as_ptr().cast());
                    ffi::lua_replace(state, index);
                    copy.add(at).write(b's');
                }
            }
            if !format.is_empty() {
                ffi::lua_pushlstring(state, copy.cast(), format.len());
                ffi::lua_replace(state, 1);
            }
            ffi::lua_settop(state, top);
        }
        run_original(state)
    }
}

/// The place and the letter of each conversion in a format that takes an argument.
fn conversions(format: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut bytes = format.iter().copied().enumerate();
    let next = move || {
        bytes.find(|&(_, byte)| byte == b'%')?;
        bytes.find(|&(_, byte)| byte == b'%' || byte.is_ascii_alphabetic())
    };
    std::iter::from_fn(next).filter(|&(_, letter)| letter != b'%')
}

/// Lua's own `rep` would loop over an empty string, however large the count.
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

/// Lua counts no instructions for its loop, so the loop is paid for first.
unsafe extern "C-unwind" fn table_move(state: *mut lua_State) -> c_int {
    // SAFETY: as for `tostring`.
    unsafe {
        let (first, last) = (ffi::luaL_checkinteger(state, 2), ffi::luaL_checkinteger(state, 3));
        budget::pay(state, COST_OF_A_MOVE * last.saturating_sub(first).clamp(0, i32::MAX.into()));
        run_original(state)
    }
}

// The budget stops a script by raising an error from Lua's debug hook, and Lua calls no hook until that error has
// been caught. So after a stop, the functions below must run none of the script's code: neither a message handler,
// nor the `__close` of a dead coroutine.

unsafe extern "C-unwind" fn xpcall(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `wrap` made.
    unsafe {
        ffi::luaL_checktype(state, 2, ffi::LUA_TFUNCTION);
        ffi::lua_pushvalue(state, 2);
        ffi::lua_pushcclosure(state, handle_unless_stopped, 1);
        ffi::lua_replace(state, 2);
        run_original(state)
    }
}

unsafe extern "C-unwind" fn handle_unless_stopped(state: *mut lua_State) -> c_int {
    if budget::spend(0) {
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
    // SAFETY: Lua calls this as a C function, and a new thread has free slots.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        let coroutine = ffi::lua_newthread(state);
        budget::count_in_coroutine(coroutine);
        ffi::lua_pushvalue(state, 1);
        ffi::lua_xmove(state, coroutine, 1);
    }
    1
}

/// `resume` and `close`. Both return an error rather than raise it, but a stop must reach the caller too.
unsafe extern "C-unwind" fn run_coroutine(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as a closure whose first upvalue is one of those two.
    unsafe {
        budget::pay(state, 0);
        let results = run_original(state);
        if !budget::spend(0) {
            // The results may have left no room for the error.
            ffi::lua_settop(state, 0);
            budget::pay(state, 0);
        }
        results
    }
}

/// `coroutine.wrap`. Its upvalue is Lua's `resume`.
unsafe extern "C-unwind" fn coroutine_wrap(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `install` made.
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
    // SAFETY: Lua calls this as the closure that `coroutine_wrap` made.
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
            status = lua_closethread(coroutine, state);
            ffi::lua_xmove(coroutine, state, 1);
            budget::pay(state, 0);
        }
        if status != ffi::LUA_ERRMEM && ffi::lua_type(state, -1) == ffi::LUA_TSTRING {
            ffi::luaL_where(state, 1);
            ffi::lua_insert(state, -2);
            ffi::lua_concat(state, 2);
        }
        ffi::lua_error(state)
    }
}
