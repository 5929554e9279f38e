//! Makes Lua functions out of Rust functions that take the [`Script`].
//!
//! There are two kinds. A [`function`] goes through mlua, and may call back into Lua. A [`fast_function`] reads its
//! arguments straight from Lua's stack, which is several times as quick, and must not run any of the script's code.
//! Both raise their errors as strings, as Lua's own library does.

use std::cell::Cell;
use std::ffi::c_int;
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};

use super::calls::Access;
use super::neighbours::{self, COST_OF_A_CELL, Region};
use super::runtime::Script;
use super::{budget, errors, stack, values};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{self, MAX_NUMBER};

/// A Lua function that calls `body`. It holds the script weakly, since the script holds the function.
pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
    script: &Rc<Script>,
    body: impl Fn(&Script, A) -> Result<R> + 'static,
) -> Result<Function> {
    let weak = Rc::downgrade(script);
    let function = script.lua().create_function(move |_, arguments| {
        let script = weak.upgrade().ok_or(mlua::Error::CallbackDestructed)?;
        body(&script, arguments).map_err(mlua::Error::external)
    })?;
    raising_text(script.lua(), function)
}

/// Like [`function`], for a method of `game`.
pub fn method<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
    script: &Rc<Script>,
    name: &'static str,
    body: fn(&Script, A) -> Result<R>,
) -> Result<(&'static str, Function)> {
    let checked = move |script: &Script, (this, arguments): (Value, A)| match this {
        Value::LightUserData(_) => body(script, arguments),
        _ => Err(called_with_a_dot(name)),
    };
    Ok((name, function(script, checked)?))
}

#[cold]
fn called_with_a_dot(name: &str) -> Diagnostic {
    Diagnostic::new(format!("`{name}` is a method, and was called with a dot"))
        .help(format!("write `game:{name}(...)`, with a colon"))
}

/// Wraps a function of mlua's, whose errors are objects, so that its errors are strings.
fn raising_text(lua: &Lua, function: Function) -> Result<Function> {
    unsafe extern "C-unwind" fn call(state: *mut lua_State) -> c_int {
        // SAFETY: Lua calls this as the closure that is made below.
        unsafe {
            ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
            ffi::lua_insert(state, 1);
            if ffi::lua_pcall(state, ffi::lua_gettop(state) - 1, ffi::LUA_MULTRET, 0) == ffi::LUA_OK {
                return ffi::lua_gettop(state);
            }
            if ffi::lua_type(state, 1) == ffi::LUA_TUSERDATA {
                ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
                ffi::lua_insert(state, 1);
                ffi::lua_call(state, 1, 1);
            }
            ffi::lua_error(state)
        }
    }
    let to_text = lua.create_function(|_, error: mlua::Error| Ok(errors::raise_as_text(error)))?;
    Ok(stack::closure(lua, call, (function, to_text))?)
}

/// The Rust side of a [`fast_function`].
pub trait Body: Fn(&Script, &Arguments) -> Result<Answer> + Copy + 'static {}

impl<F: Fn(&Script, &Arguments) -> Result<Answer> + Copy + 'static> Body for F {}

/// What a [`fast_function`] returns to Lua.
pub enum Answer {
    Nothing,
    Nil,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    /// Its `x` and `y`.
    Cell(engine::Cell),
    Table(Table),
    /// An iterator over the `x`, `y` and tile of every cell.
    AllCells,
    /// An iterator over the `x`, `y` and tile of the cells next to this place, which may be off the board.
    Neighbours {
        x: i64,
        y: i64,
        diagonal: bool,
    },
    /// The list of its cells. Its test is called once the [`Body`] has returned.
    Region(Region),
}

/// The arguments of a [`fast_function`], counted from 1. The first argument of a method is `game`.
pub struct Arguments<'a> {
    lua: &'a Lua,
    state: *mut lua_State,
}

// SAFETY, for each method: the call is running, and its arguments stay in place until it returns.
impl Arguments<'_> {
    pub fn count(&self) -> c_int {
        unsafe { ffi::lua_gettop(self.state) }
    }

    pub fn value(&self, index: c_int) -> Value {
        unsafe { stack::value(self.lua, self.state, index) }
    }

    pub fn text(&self, index: c_int) -> Option<&[u8]> {
        unsafe { stack::text(self.state, index) }
    }

    /// Whether Lua takes it for true.
    pub fn is_true(&self, index: c_int) -> bool {
        unsafe { ffi::lua_toboolean(self.state, index) != 0 }
    }

    pub fn is_function(&self, index: c_int) -> bool {
        unsafe { ffi::lua_isfunction(self.state, index) != 0 }
    }

    /// Like [`values::integer`].
    #[inline(always)]
    pub fn integer(&self, index: c_int, what: &str) -> Result<i64> {
        let is_number = unsafe { ffi::lua_type(self.state, index) } == ffi::LUA_TNUMBER;
        match unsafe { stack::integer(self.state, index) } {
            Some(integer) if is_number => Ok(integer),
            _ => self.convert(index, what, values::integer),
        }
    }

    /// Like [`values::number`].
    #[inline(always)]
    pub fn number(&self, index: c_int, what: &str) -> Result<i64> {
        match self.integer(index, what)? {
            number if number.unsigned_abs() <= MAX_NUMBER as u64 => Ok(number),
            _ => self.convert(index, what, values::number),
        }
    }

    #[cold]
    fn convert(&self, index: c_int, what: &str, read: fn(&Value, &str) -> Result<i64>) -> Result<i64> {
        read(&self.value(index), what)
    }
}

/// The upvalues of a fast function: its [`Context`], and the function that raises [`FAILURE`].
const CONTEXT: c_int = ffi::lua_upvalueindex(1);
const RAISE: c_int = ffi::lua_upvalueindex(2);

#[derive(Clone, Copy)]
struct Context<B> {
    /// The script owns its Lua, and so outlives every call.
    script: *const Script,
    method: Option<&'static str>,
    body: B,
}

thread_local! {
    /// The error of a fast function, on its way to being raised through mlua, which adds a traceback.
    static FAILURE: Cell<Option<Diagnostic>> = const { Cell::new(None) };
}

/// A Lua function that calls `body` without mlua in between. `method` is its name, if it is a method of `game`.
///
/// Each body has its own C function, in which the compiler knows what kind of answer it gives.
pub fn fast_function<B: Body>(
    script: &Rc<Script>,
    method: Option<&'static str>,
    body: B,
) -> Result<Function> {
    let context = Context { script: Rc::as_ptr(script), method, body };
    // SAFETY: the function that is made has the context that `call_fast` expects.
    with_context(script, call_fast::<B>, &|state| unsafe { stack::push_data(state, context) })
}

/// Like [`fast_function`], for a method of `game`.
pub fn fast_method(
    script: &Rc<Script>,
    name: &'static str,
    body: impl Body,
) -> Result<(&'static str, Function)> {
    Ok((name, fast_function(script, Some(name), body)?))
}

fn with_context(
    script: &Rc<Script>,
    call: ffi::lua_CFunction,
    push_context: &dyn Fn(*mut lua_State),
) -> Result<Function> {
    let raise = function(script, |_, ()| FAILURE.take().map_or(Ok(()), Err))?;
    // SAFETY: the context goes below `raise`, the one value on the stack.
    Ok(unsafe {
        script.lua().exec_raw(raise, |state| {
            push_context(state);
            ffi::lua_insert(state, -2);
            ffi::lua_pushcclosure(state, call, 2);
        })
    }?)
}

unsafe extern "C-unwind" fn call_fast<B: Body>(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `fast_function` made.
    unsafe {
        let Context::<B> { script, method, body } = *ffi::lua_touserdata(state, CONTEXT).cast();
        let answer = match method {
            Some(name) if ffi::lua_type(state, 1) != ffi::LUA_TLIGHTUSERDATA => Err(called_with_a_dot(name)),
            _ => body(&*script, &Arguments { lua: (*script).lua(), state }),
        };
        push_answer(state, &*script, answer)
    }
}

/// Returns how many values it has pushed. A web page has no room for a copy in each fast function.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
unsafe fn push_answer(state: *mut lua_State, script: &Script, answer: Result<Answer>) -> c_int {
    // SAFETY: the caller is `call_fast`. Wherever Lua can raise an error, the answer owns nothing.
    unsafe {
        match answer {
            Ok(Answer::Nothing) => return 0,
            Ok(Answer::Nil) => ffi::lua_pushnil(state),
            Ok(Answer::Boolean(boolean)) => ffi::lua_pushboolean(state, boolean.into()),
            Ok(Answer::Integer(integer)) => ffi::lua_pushinteger(state, integer),
            Ok(Answer::Float(float)) => ffi::lua_pushnumber(state, float),
            Ok(Answer::Cell(cell)) => {
                stack::push_cell(state, cell);
                return 2;
            }
            Ok(Answer::Table(table)) => stack::push_table(script.lua(), state, &table),
            Ok(Answer::AllCells) => {
                stack::push_data(state, AllCells { script, index: 0 });
                ffi::lua_pushcclosure(state, next_cell, 1);
            }
            Ok(Answer::Neighbours { x, y, diagonal }) => {
                neighbours::push_iterator(state, script, x, y, diagonal)
            }
            Ok(Answer::Region(region)) => region.push_cells(state, script),
            Err(error) => {
                FAILURE.set(Some(error));
                ffi::lua_pushvalue(state, RAISE);
                ffi::lua_call(state, 0, 1);
            }
        }
        1
    }
}

/// The upvalue of an iterator over the cells.
#[derive(Clone, Copy)]
struct AllCells<'a> {
    script: &'a Script,
    /// The index of the next cell.
    index: usize,
}

unsafe extern "C-unwind" fn next_cell(state: *mut lua_State) -> c_int {
    budget::charge(COST_OF_A_CELL);
    // SAFETY: Lua calls this as the closure that `push_answer` made. The script owns its Lua, and so is alive.
    unsafe {
        let AllCells { script, index } = &mut *ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast();
        let step = script.calls.read(Access::Anything, |game| {
            let board = &game.position.board;
            Ok(board.tiles().get(*index).map(|&tile| (board.size().cell_at(*index), tile)))
        });
        let Some((cell, tile)) = step.ok().flatten() else {
            ffi::lua_pushnil(state);
            return 1;
        };
        *index += 1;
        stack::push_cell(state, cell);
        ffi::lua_pushinteger(state, tile);
        3
    }
}
