//! Stops a script that runs away, or whose answer is no longer needed.
//!
//! Lua calls us after every thousand instructions, and we count them. That is the limit that a script normally
//! meets, and it is the same on every machine. Library functions that can loop for long pay for their work in
//! instructions too. Time that cannot be counted, such as comparing huge strings, is left to the watchdog in
//! `threads`, or in a browser to the one in `watchdog`. Any other build without the feature `native` has none.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua};

use super::hook::Hook;
#[cfg(feature = "native")]
use super::threads::Watchdog;
#[cfg(target_family = "wasm")]
use super::watchdog::Watchdog;
use crate::diagnostic::{Diagnostic, Result};

const MAX_INSTRUCTIONS: i64 = 200_000_000;
const INSTRUCTIONS_PER_CHECK: c_int = 1_000;
/// Each coroutine has its own counter, and what it does after its last check is never reported. So it is checked
/// more often, and pays for one interval in advance.
const INSTRUCTIONS_PER_COROUTINE_CHECK: c_int = 100;

/// Lets one thread stop the scripts of another. All its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops the scripts that [`run`](Self::run) is running, or will run.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Whether the work that this thread is [running](Self::run) has been cancelled.
    pub fn is_requested_here() -> bool {
        METER.with(|meter| meter.cancel.borrow().is_cancelled())
    }

    /// Runs `work`. Once this is cancelled, every script in `work` fails with an
    /// [interruption](Diagnostic::is_interruption).
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = METER.with(|meter| meter.cancel.replace(self.clone()));
        let result = work();
        METER.with(|meter| meter.cancel.replace(outer));
        result
    }
}

/// Why a script may not go on.
#[derive(Clone, Copy)]
enum Stop {
    Instructions,
    Time,
    Cancelled,
}

/// What the running script has spent. Each thread has one meter.
#[derive(Default)]
struct Meter {
    instructions_left: Cell<i64>,
    stop: Cell<Option<Stop>>,
    budgets_started: Cell<u64>,
    mod_name: RefCell<Arc<str>>,
    cancel: RefCell<Cancel>,
    watchdog: Watchdog,
}

thread_local! {
    static METER: Meter = Meter::default();
}

/// Without threads or a clock, only instructions are limited.
#[cfg(not(any(feature = "native", target_family = "wasm")))]
#[derive(Default)]
struct Watchdog {}

#[cfg(not(any(feature = "native", target_family = "wasm")))]
impl Watchdog {
    fn set_mod_name(&self, _: &str) {}
    fn set_hook(&self, _: Hook) {}
    fn begin(&self) {}
    fn resume(&self) {}
    fn pause(&self) {}
    fn is_out_of_time(&self, _: i64) -> bool {
        false
    }
}

/// Says what to do, instead of ending the process, if a script on this thread cannot be interrupted. `handler` is
/// called on another thread, and this thread may never return.
#[cfg(feature = "native")]
pub fn when_stuck(handler: impl Fn(Diagnostic) + Send + Sync + 'static) {
    METER.with(|meter| meter.watchdog.set_handler(Box::new(handler)));
}

/// Tells the watchdog that the page has sent another message.
#[cfg(target_family = "wasm")]
pub(crate) fn reset_watchdog() {
    METER.with(|meter| meter.watchdog.reset());
}

/// One allowance of instructions and time, which lasts until it is dropped.
pub(super) struct Budget;

impl Budget {
    /// With `carries_over`, the instructions since Lua's last check count towards this budget. Otherwise they are lost.
    pub fn start(lua: &Lua, mod_name: &Arc<str>, carries_over: bool) -> Self {
        METER.with(|meter| {
            meter.instructions_left.set(MAX_INSTRUCTIONS);
            meter.budgets_started.update(|count| count + 1);
            meter.stop.set(None);
            if !Arc::ptr_eq(&meter.mod_name.borrow(), mod_name) {
                meter.mod_name.replace(mod_name.clone());
                meter.watchdog.set_mod_name(mod_name);
            }
            meter.watchdog.begin();
        });
        // SAFETY: the state is alive and belongs to this thread, and mlua sets no hook of its own.
        unsafe {
            if !carries_over || ffi::lua_gethookcount(lua.state()) != INSTRUCTIONS_PER_CHECK {
                check_every(lua.state(), INSTRUCTIONS_PER_CHECK);
            }
        }
        Self
    }
}

impl Drop for Budget {
    fn drop(&mut self) {
        METER.with(|meter| meter.watchdog.pause());
    }
}

/// Counts `instructions`, and returns whether the script may go on.
#[inline]
pub(super) fn spend(instructions: i64) -> bool {
    METER.with(|meter| {
        let is_out_of_time = meter.watchdog.is_out_of_time(instructions);
        meter.instructions_left.update(|left| left - instructions);
        if meter.stop.get().is_some() {
            return false;
        }
        if meter.instructions_left.get() < 0 {
            meter.stop.set(Some(Stop::Instructions));
        } else if meter.cancel.borrow().is_cancelled() {
            meter.stop.set(Some(Stop::Cancelled));
        } else if is_out_of_time {
            meter.stop.set(Some(Stop::Time));
        }
        meter.stop.get().is_none()
    })
}

/// Like [`spend`], but leaves it to the next check to stop the script.
#[inline]
pub(super) fn charge(instructions: i64) {
    METER.with(|meter| meter.instructions_left.update(|left| left - instructions));
}

/// Fails if the running script may not go on. It is for Rust code between two calls to Lua.
#[inline]
pub(super) fn checkpoint() -> Result<()> {
    if spend(0) { Ok(()) } else { stop_reason().map_or(Ok(()), Err) }
}

/// Like [`spend`], for a C function. It raises a Lua error if the script may not go on.
#[inline]
pub(super) unsafe fn pay(state: *mut lua_State, instructions: i64) {
    if !spend(instructions) {
        // SAFETY: the caller was called by Lua.
        unsafe { stop(state) }
    }
}

/// Raises an error now and at every further instruction, so that no `pcall` or `__close` can go on.
#[cold]
pub(super) unsafe fn stop(state: *mut lua_State) -> ! {
    // SAFETY: the caller was called by Lua.
    unsafe {
        check_every(state, 1);
        // The error is not a string, because a script can give strings a `__tostring`, which would run unchecked.
        ffi::lua_pushboolean(state, 0);
        ffi::lua_error(state)
    }
}

unsafe fn check_every(state: *mut lua_State, instructions: c_int) {
    unsafe extern "C-unwind" fn check(state: *mut lua_State, _: *mut ffi::lua_Debug) {
        // SAFETY: Lua lets a debug hook use a few slots of the stack, and raise an error.
        unsafe { pay(state, ffi::lua_gethookcount(state).into()) }
    }
    // SAFETY: the caller gives a thread that is alive.
    unsafe { ffi::lua_sethook(state, Some(check), ffi::LUA_MASKCOUNT, instructions) };
}

/// Makes a new coroutine count against the budget.
pub(super) unsafe fn count_in_coroutine(coroutine: *mut lua_State) {
    charge(INSTRUCTIONS_PER_COROUTINE_CHECK.into());
    // SAFETY: the caller has just made the thread.
    unsafe { check_every(coroutine, INSTRUCTIONS_PER_COROUTINE_CHECK) };
}

/// Returns a Lua function that wraps the host's own Lua functions, so that they cost the mod nothing and are never
/// stopped halfway. They run on another Lua thread, where they do not advance the mod's instruction counter.
pub(super) fn off_budget(lua: &Lua) -> mlua::Result<Function> {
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
            METER.with(|meter| meter.watchdog.pause());
            let status = ffi::lua_pcall(thread, arguments, ffi::LUA_MULTRET, 0);
            METER.with(|meter| meter.watchdog.resume());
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

/// Tells the watchdog which hook to name if the script gets stuck.
#[inline]
pub(super) fn now_running(hook: Hook) {
    METER.with(|meter| meter.watchdog.set_hook(hook));
}

/// Tells the watchdog that a mod's files are about to run. The native one assumes this until it is told of a hook.
pub(super) fn now_loading() {
    #[cfg(target_family = "wasm")]
    METER.with(|meter| meter.watchdog.set_loading());
}

/// A number that differs for each budget of this thread.
#[inline]
pub(super) fn serial() -> u64 {
    METER.with(|meter| meter.budgets_started.get())
}

/// What the running budget has spent, rounded down to a thousand.
pub fn instructions_used() -> usize {
    let used = METER.with(|meter| MAX_INSTRUCTIONS - meter.instructions_left.get());
    (used - used % i64::from(INSTRUCTIONS_PER_CHECK)) as usize
}

/// The error to report, if the running script has been stopped.
pub(super) fn stop_reason() -> Option<Diagnostic> {
    const HELP: &str = "look for a loop that never ends, or a string pattern with many `.-` or `.*`";
    Some(match METER.with(|meter| meter.stop.get())? {
        Stop::Instructions => stopped("after 200 million instructions").help(HELP),
        Stop::Time => stopped("after 5 seconds").help(HELP).interruption(),
        Stop::Cancelled => stopped("because its answer is no longer needed").interruption(),
    })
}

pub(super) fn out_of_memory() -> Diagnostic {
    stopped("at its 256 MiB of memory").help("look for a table or a string that grows without end")
}

/// The error for a runaway. It names the mod that this thread ran last.
pub(super) fn stopped(how: impl Display) -> Diagnostic {
    METER.with(|meter| Diagnostic::new(format!("the mod `{}` was stopped {how}", meter.mod_name.borrow())))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `counting.h` has a hand in this, and the web page counts without it.
    #[test]
    fn every_instruction_counts_once() {
        let lua = Lua::new();
        let _budget = Budget::start(&lua, &"test".into(), false);
        // Each round is a move, a call, a return and the step of the loop.
        lua.load("local function f() end for _ = 1, 1000000 do f() end").exec().unwrap();
        assert_eq!(instructions_used(), 4_000_000);
    }
}
