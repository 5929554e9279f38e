//! The guard's calls to Lua's C interface.
//!
//! Lua raises an error by jumping over the functions in between. So no function here holds anything that
//! needs dropping at a point where Lua may raise one.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLuaMulti, Lua, Table};

use super::pattern::{self, Interrupted, Pattern};
use super::{INSTRUCTIONS_PER_CHECK, METER};

/// Each coroutine counts for itself, and nobody hears of what it has done since its last check. So it checks more
/// often, and pays for one such stretch in advance.
const INSTRUCTIONS_PER_COROUTINE_CHECK: c_int = 100;

pub(super) fn count_instructions(lua: &Lua) {
    // SAFETY: the state is alive and belongs to this thread, and mlua sets no hook of its own.
    unsafe {
        ffi::lua_sethook(lua.state(), Some(on_instructions), ffi::LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK)
    };
}

/// For a new coroutine.
pub unsafe fn count_in_coroutine(coroutine: *mut lua_State) {
    super::charge(INSTRUCTIONS_PER_COROUTINE_CHECK.into());
    // SAFETY: the caller has just made the thread.
    unsafe {
        ffi::lua_sethook(
            coroutine,
            Some(on_instructions),
            ffi::LUA_MASKCOUNT,
            INSTRUCTIONS_PER_COROUTINE_CHECK,
        )
    };
}

unsafe extern "C-unwind" fn on_instructions(state: *mut lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Lua lets a hook use a few slots of the stack, and raise an error.
    unsafe { pay(state, ffi::lua_gethookcount(state).into()) }
}

/// Counts work as this many instructions, and stops the script if it may not go on.
#[inline]
pub unsafe fn pay(state: *mut lua_State, instructions: i64) {
    if !METER.with(|meter| meter.spend(instructions)) {
        // SAFETY: the caller was called by Lua, and holds nothing that needs dropping.
        unsafe { stop(state) }
    }
}

/// Raises an error now and on every further instruction, so that no `pcall` or `__close` can go on.
#[cold]
unsafe fn stop(state: *mut lua_State) -> ! {
    // SAFETY: the caller was called by Lua.
    unsafe {
        ffi::lua_sethook(state, Some(on_instructions), ffi::LUA_MASKCOUNT, 1);
        // The error is no string, because a script can give strings a `__tostring`, which would run with no hook.
        ffi::lua_pushboolean(state, 0);
        ffi::lua_error(state)
    }
}

/// A Lua function that wraps one of the host's own, so that it costs the mod nothing and is never stopped halfway.
/// That one runs on another Lua thread, since it would otherwise shift the moments at which the mod's are counted.
pub fn off_budget(lua: &Lua) -> mlua::Result<Function> {
    const THREAD: c_int = ffi::lua_upvalueindex(1);
    const FUNCTION: c_int = ffi::lua_upvalueindex(2);

    unsafe extern "C-unwind" fn make_wrapper(state: *mut lua_State) -> c_int {
        // SAFETY: Lua calls this as the closure that is made below, with the function as its argument.
        unsafe {
            ffi::lua_pushvalue(state, THREAD);
            ffi::lua_insert(state, 1);
            ffi::lua_pushcclosure(state, call_on_thread, 2);
        }
        1
    }

    unsafe extern "C-unwind" fn call_on_thread(state: *mut lua_State) -> c_int {
        // SAFETY: the host's functions take and return a few values, for which both threads have room.
        unsafe {
            let (thread, arguments) = (ffi::lua_tothread(state, THREAD), ffi::lua_gettop(state));
            let top = ffi::lua_gettop(thread);
            ffi::lua_pushvalue(state, FUNCTION);
            ffi::lua_insert(state, 1);
            ffi::lua_xmove(state, thread, arguments + 1);
            let call = || ffi::lua_pcall(thread, arguments, ffi::LUA_MULTRET, 0);
            let status = METER.with(|meter| meter.watchdog.looking_away(call));
            let results = ffi::lua_gettop(thread) - top;
            ffi::lua_xmove(thread, state, results);
            if status == ffi::LUA_OK { results } else { ffi::lua_error(state) }
        }
    }

    // SAFETY: the thread is the one value on the stack, and becomes the upvalue.
    unsafe {
        lua.exec_raw((), |state| {
            let thread = ffi::lua_newthread(state);
            ffi::lua_sethook(thread, None, 0, 0);
            ffi::lua_pushcclosure(state, make_wrapper, 1);
        })
    }
}

/// A C function with these upvalues.
pub fn closure(
    lua: &Lua,
    function: ffi::lua_CFunction,
    upvalues: impl IntoLuaMulti,
) -> mlua::Result<Function> {
    // SAFETY: the upvalues are all that is on the stack.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, function, ffi::lua_gettop(state))) }
}

/// Puts `wrapper` in the place of one of Lua's functions, which it can then run by [`run_original`].
pub fn wrap(lua: &Lua, library: &Table, name: &str, wrapper: ffi::lua_CFunction) -> mlua::Result<()> {
    library.set(name, closure(lua, wrapper, library.get::<Function>(name)?)?)
}

/// Wraps each function of `string` that takes a pattern. The wrapper tries the search first, and then runs
/// Lua's function in its own place on the stack, so that results and errors are exactly Lua's.
pub fn make_patterns_interruptible(lua: &Lua) -> mlua::Result<()> {
    let string: Table = lua.globals().get("string")?;
    wrap(lua, &string, "find", string_find)?;
    wrap(lua, &string, "match", string_match)?;
    wrap(lua, &string, "gsub", string_gsub)?;
    wrap(lua, &string, "gmatch", string_gmatch)
}

unsafe extern "C-unwind" fn string_find(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that was made above.
    unsafe {
        let is_plain = ffi::lua_toboolean(state, 4) != 0;
        if is_plain { run_original(state) } else { string_match(state) }
    }
}

unsafe extern "C-unwind" fn string_match(state: *mut lua_State) -> c_int {
    // SAFETY: as for `string_find`.
    unsafe {
        if let Some((text, pattern)) = slow_search(state, 1, 2) {
            let from = pattern::start(text, integer(state, 3));
            try_first(state, || Pattern::anchorable(pattern).find(text, from, None));
        }
        run_original(state)
    }
}

unsafe extern "C-unwind" fn string_gsub(state: *mut lua_State) -> c_int {
    // SAFETY: as for `string_find`.
    unsafe {
        if let Some((text, pattern)) = slow_search(state, 1, 2) {
            let most = integer(state, 4).unwrap_or(i64::MAX);
            try_first(state, || Pattern::anchorable(pattern).find_all(text, most));
        }
        run_original(state)
    }
}

/// The upvalues of the iterator that [`string_gmatch`] makes.
const ITERATOR: c_int = ffi::lua_upvalueindex(1);
const TEXT: c_int = ffi::lua_upvalueindex(2);
const PATTERN: c_int = ffi::lua_upvalueindex(3);
const INIT: c_int = ffi::lua_upvalueindex(4);
/// Where the last match ended, or nil.
const LAST_END: c_int = ffi::lua_upvalueindex(5);

/// A loop may stop at the first match, so the searches are tried one at a time, by the iterator.
unsafe extern "C-unwind" fn string_gmatch(state: *mut lua_State) -> c_int {
    // SAFETY: as for `string_find`. A C function has 20 free slots on the stack.
    unsafe {
        if slow_search(state, 1, 2).is_none() {
            return run_original(state);
        }
        ffi::lua_settop(state, 3);
        for index in [ffi::lua_upvalueindex(1), 1, 2, 3] {
            ffi::lua_pushvalue(state, index);
        }
        ffi::lua_call(state, 3, 1);
        ffi::lua_insert(state, 1);
        ffi::lua_pushnil(state);
        ffi::lua_pushcclosure(state, next_match, 5);
        1
    }
}

unsafe extern "C-unwind" fn next_match(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `string_gmatch` made.
    unsafe {
        if let Some((text, pattern)) = slow_search(state, TEXT, PATTERN) {
            let last_end = integer(state, LAST_END).map(|end| end as usize);
            let from = last_end.unwrap_or(pattern::start(text, integer(state, INIT)));
            if let Some(end) = try_first(state, || Pattern::new(pattern).find(text, from, last_end)) {
                ffi::lua_pushinteger(state, end as i64);
                ffi::lua_replace(state, LAST_END);
            }
        }
        ffi::lua_settop(state, 0);
        ffi::lua_pushvalue(state, ITERATOR);
        ffi::lua_call(state, 0, ffi::LUA_MULTRET);
        ffi::lua_gettop(state)
    }
}

/// The text and the pattern at these indexes, if they are strings and their search may take long.
unsafe fn slow_search<'a>(
    state: *mut lua_State,
    text: c_int,
    pattern: c_int,
) -> Option<(&'a [u8], &'a [u8])> {
    // SAFETY: a string stays in place while it is an argument or an upvalue of the running function.
    unsafe {
        // Many quick searches are a slow one, and take hardly any instructions.
        pay(state, 0);
        let bytes = |index| {
            let mut length = 0;
            (ffi::lua_type(state, index) == ffi::LUA_TSTRING).then(|| {
                let start = ffi::lua_tolstring(state, index, &mut length);
                std::slice::from_raw_parts(start.cast::<u8>(), length)
            })
        };
        let (text, pattern) = (bytes(text)?, bytes(pattern)?);
        pattern::is_worth_trying(text, pattern).then_some((text, pattern))
    }
}

unsafe fn try_first<T: Copy>(state: *mut lua_State, search: impl FnOnce() -> Result<T, Interrupted>) -> T {
    // SAFETY: the caller was called by Lua, and the search has dropped what it made.
    search().unwrap_or_else(|Interrupted| unsafe { stop(state) })
}

pub unsafe fn integer(state: *mut lua_State, index: c_int) -> Option<i64> {
    let mut is_integer = 0;
    // SAFETY: this only reads, and an index past the last argument reads as no value.
    let integer = unsafe { ffi::lua_tointegerx(state, index, &mut is_integer) };
    (is_integer != 0).then_some(integer)
}

pub unsafe fn run_original(state: *mut lua_State) -> c_int {
    // SAFETY: the first upvalue is one of the library's C functions, which has no upvalues of its own.
    unsafe { ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |original| original(state)) }
}
