//! Functions that Lua calls with no mlua in between.
//!
//! Lua raises an error by jumping over the functions in between. So nothing here holds anything that needs
//! dropping at a point where Lua may raise one, and a [`Body`] is given no way to make it do so.

use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use mlua::{Function, LightUserData, Table};

use super::tables;
use crate::diagnostic::Result;
use crate::engine::{Cell, State};
use crate::script::heap::Maker;
use crate::script::{Script, guard};

/// `None` leaves the call to the checked function.
pub(super) type Body = fn(&Script, &Arguments) -> Option<Answer>;

/// What a call returns.
pub(super) enum Answer {
    Nothing,
    Nil,
    Integer(i64),
    Float(f64),
    /// Its `x` and `y`.
    Cell(Cell),
    Table(Table),
    /// A new table, which is `game.state` from now on.
    FirstCopy(State),
}

/// Those of the call that is running, counted from 1.
pub(super) struct Arguments(*mut lua_State);

// SAFETY, for each method: it only reads, and a place up to 20 past the last argument reads as no value.
impl Arguments {
    pub fn count(&self) -> c_int {
        unsafe { ffi::lua_gettop(self.0) }
    }

    /// An integer, or a float with no fraction.
    #[inline(always)]
    pub fn integer(&self, place: c_int) -> Option<i64> {
        let mut is_whole = 0;
        if unsafe { ffi::lua_type(self.0, place) } != ffi::LUA_TNUMBER {
            return None;
        }
        let integer = unsafe { ffi::lua_tointegerx(self.0, place, &mut is_whole) };
        (is_whole != 0).then_some(integer)
    }

    /// The string stays in place while it is an argument.
    pub fn text(&self, place: c_int) -> Option<&[u8]> {
        unsafe { tables::text(self.0, place) }
    }

    /// The integers that follow `game`.
    #[inline(always)]
    pub fn of_method<const N: usize>(&self) -> Option<[i64; N]> {
        if unsafe { ffi::lua_type(self.0, 1) } != ffi::LUA_TLIGHTUSERDATA {
            return None;
        }
        let mut integers = [0; N];
        for (integer, place) in integers.iter_mut().zip(2..) {
            *integer = self.integer(place)?;
        }
        Some(integers)
    }
}

/// The upvalues of each function here. No script can reach them, since it has no `debug`.
const CONTEXT: c_int = ffi::lua_upvalueindex(1);
const CHECKED: c_int = ffi::lua_upvalueindex(2);
/// Of `game:cells`, the function that refuses a dot; of its iterators, how many steps they have taken.
const REFUSE_DOT: c_int = ffi::lua_upvalueindex(3);
const STEPS: c_int = ffi::lua_upvalueindex(3);

/// What a step of `game:cells()` counts for, so that the limit on instructions stops a loop over it in time.
const INSTRUCTIONS_A_STEP: i64 = 6;

/// The script owns its Lua, and so outlives every call.
#[derive(Clone, Copy)]
struct Context {
    script: *const Script,
    body: Body,
}

/// A function that tries `body`, and then `checked`.
pub(super) fn function(script: &Rc<Script>, body: Body, checked: Function) -> Result<Function> {
    let context = Context { script: Rc::as_ptr(script), body };
    // SAFETY: Lua aligns a userdata for a pointer. It goes below `checked`, the one value on the stack.
    Ok(unsafe {
        script.lua().exec_raw(checked, |state| {
            ffi::lua_newuserdatauv(state, size_of::<Context>(), 0).cast::<Context>().write(context);
            ffi::lua_insert(state, -2);
            ffi::lua_pushcclosure(state, call, 2);
        })
    }?)
}

unsafe extern "C-unwind" fn call(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `function` made, with 20 free slots on the stack.
    unsafe {
        let Context { script, body } = *ffi::lua_touserdata(state, CONTEXT).cast();
        match body(&*script, &Arguments(state)) {
            Some(Answer::Nothing) => return 0,
            Some(Answer::Nil) => ffi::lua_pushnil(state),
            Some(Answer::Integer(integer)) => ffi::lua_pushinteger(state, integer),
            Some(Answer::Float(float)) => ffi::lua_pushnumber(state, float),
            Some(Answer::Cell(cell)) => {
                push_cell(state, cell);
                return 2;
            }
            Some(Answer::Table(table)) => {
                // In a coroutine, mlua is at work on another thread's stack.
                let lua = (*script).lua();
                tables::push(lua, &table);
                ffi::lua_xmove(lua.state(), state, 1);
            }
            Some(Answer::FirstCopy(copied)) => push_first_copy(state, &*script, ManuallyDrop::new(copied)),
            None => return pass_on(state, CHECKED),
        }
        1
    }
}

/// If Lua runs out of memory, `copied` is never dropped.
unsafe fn push_first_copy(state: *mut lua_State, script: &Script, copied: ManuallyDrop<State>) {
    // SAFETY: the caller was called by Lua, has three free slots, and holds nothing that needs dropping.
    unsafe {
        script.sandbox.heap.making(Maker::StateCopy, || tables::push_entries(state, copied.table()));
        drop(ManuallyDrop::into_inner(copied));
        ffi::lua_pushvalue(state, -1);
        ffi::lua_xmove(state, script.lua().state(), 1);
        let table = script.lua().exec_raw_lua(|raw| raw.pop());
        script.calls.keep_first_copy(table.expect("a table was just pushed"));
    }
}

unsafe fn push_cell(state: *mut lua_State, cell: Cell) {
    // SAFETY: the caller has two free slots.
    unsafe {
        ffi::lua_pushinteger(state, cell.x as i64 + 1);
        ffi::lua_pushinteger(state, cell.y as i64 + 1);
    }
}

/// Calls the upvalue `function` with all that is on the stack, and returns its results.
#[cold]
unsafe fn pass_on(state: *mut lua_State, function: c_int) -> c_int {
    // SAFETY: the caller was called by Lua, has a free slot, and holds nothing that needs dropping.
    unsafe {
        ffi::lua_pushvalue(state, function);
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, ffi::lua_gettop(state) - 1, ffi::LUA_MULTRET);
        ffi::lua_gettop(state)
    }
}

/// `game:cells`. `nth_cell` is the checked step, which takes the number of steps before it.
pub(in crate::script) fn cells(
    script: &Rc<Script>,
    nth_cell: Function,
    refuse_dot: Function,
) -> Result<Function> {
    let upvalues = (LightUserData(Rc::as_ptr(script) as *mut c_void), nth_cell, refuse_dot);
    // SAFETY: the three upvalues are all that is on the stack.
    Ok(unsafe { script.lua().exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, start_cells, 3)) }?)
}

unsafe extern "C-unwind" fn start_cells(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `cells` made, with 20 free slots on the stack.
    unsafe {
        if Arguments(state).of_method::<0>().is_none() {
            return pass_on(state, REFUSE_DOT);
        }
        ffi::lua_pushvalue(state, CONTEXT);
        ffi::lua_pushvalue(state, CHECKED);
        ffi::lua_pushinteger(state, 0);
        ffi::lua_pushcclosure(state, next_cell, 3);
        1
    }
}

unsafe extern "C-unwind" fn next_cell(state: *mut lua_State) -> c_int {
    guard::charge(INSTRUCTIONS_A_STEP);
    // SAFETY: Lua calls this as the closure that `start_cells` made, with 20 free slots on the stack.
    unsafe {
        let script = &*ffi::lua_touserdata(state, CONTEXT).cast::<Script>();
        let steps = ffi::lua_tointeger(state, STEPS);
        ffi::lua_pushinteger(state, steps + 1);
        ffi::lua_copy(state, -1, STEPS);
        let Some((cell, tile)) = super::nth_cell(script, steps as usize) else {
            ffi::lua_settop(state, 0);
            ffi::lua_pushinteger(state, steps);
            return pass_on(state, CHECKED);
        };
        push_cell(state, cell);
        ffi::lua_pushinteger(state, tile);
        3
    }
}
