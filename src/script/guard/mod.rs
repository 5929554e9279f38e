//! Stops a script that runs away, or whose answer nobody wants any more.
//!
//! Lua calls us every thousand instructions. We count them, and that count is the limit that a script
//! normally meets, because it is the same on every machine. We also see whether the work has been cancelled
//! and, when the watchdog asks, how much processor time it has taken. Lua does not call while it is inside
//! its own library, so `pattern` covers the one part of that which is often slow, and the watchdog the rest.

mod pattern;
mod raw;
mod watchdog;

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use cpu_time::ThreadTime;
use mlua::Lua;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(super) use raw::{
    closure, count_in_coroutine, integer, make_patterns_interruptible, off_budget, pay, run_original, wrap,
};
pub use watchdog::before_fatal_exit;

use super::Hook;
use crate::diagnostic::{Diagnostic, Result};
use watchdog::Watchdog;

pub(super) const MAX_MEMORY: usize = 256 << 20;
const MAX_INSTRUCTIONS: i64 = 200_000_000;
const INSTRUCTIONS_PER_CHECK: i32 = 1_000;
const MAX_TIME: Duration = Duration::from_secs(5);

/// The stack for a thread that runs scripts: Lua's deepest recursion fits in it.
pub const STACK_SIZE: usize = 8 << 20;

/// Threads that may run scripts: so many, or else one for each core.
pub fn thread_pool(threads: Option<usize>) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK_SIZE);
    pool.build().map_err(|why| Diagnostic::new(format!("cannot start threads: {why}")))
}

/// Lets one thread stop the scripts of another. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Runs `work`. From the moment of [`cancel`](Self::cancel), every script in it fails with an
    /// [interruption](Diagnostic::is_interruption).
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = METER.with(|meter| meter.cancel.replace(self.clone()));
        let result = work();
        METER.with(|meter| meter.cancel.replace(outer));
        result
    }

    /// Whether the work that is running on this thread has been cancelled.
    pub fn is_requested_here() -> bool {
        METER.with(|meter| meter.cancel.borrow().is_cancelled())
    }
}

/// Says what to do if a script on this thread is stuck where it cannot be interrupted, in place of ending
/// the process. `handler` is called on another thread, and this one may never return.
pub fn when_stuck(handler: impl Fn(Diagnostic) + Send + Sync + 'static) {
    METER.with(|meter| meter.watchdog.set_handler(Box::new(handler)));
}

/// Why a script may not go on.
#[derive(Clone, Copy)]
enum Stop {
    Instructions,
    Time,
    Cancelled,
}

/// What the running script has spent. Each thread has one.
struct Meter {
    instructions_left: Cell<i64>,
    /// The thread's processor time when the watchdog first asked. Most calls end before it does.
    started: Cell<Option<ThreadTime>>,
    stop: Cell<Option<Stop>>,
    budgets_started: Cell<u64>,
    cancel: RefCell<Cancel>,
    watchdog: Watchdog,
}

thread_local! {
    static METER: Meter = Meter {
        instructions_left: Cell::new(0),
        started: Cell::new(None),
        stop: Cell::new(None),
        budgets_started: Cell::new(0),
        cancel: RefCell::default(),
        watchdog: Watchdog::start(),
    };
}

impl Meter {
    /// Returns whether the script may go on.
    #[inline]
    fn spend(&self, instructions: i64) -> bool {
        let is_asked = self.watchdog.answer();
        self.instructions_left.update(|left| left - instructions);
        if self.stop.get().is_some() {
            return false;
        }
        if self.instructions_left.get() < 0 {
            self.stop.set(Some(Stop::Instructions));
        } else if self.cancel.borrow().is_cancelled() {
            self.stop.set(Some(Stop::Cancelled));
        } else if is_asked && self.time_used() > MAX_TIME {
            self.stop.set(Some(Stop::Time));
        }
        self.stop.get().is_none()
    }

    fn time_used(&self) -> Duration {
        let now = ThreadTime::now();
        let started = self.started.get().unwrap_or(now);
        self.started.set(Some(started));
        now.duration_since(started)
    }
}

/// One allowance of instructions and time, which lasts until it is dropped.
pub(super) struct Budget;

impl Budget {
    pub fn start(lua: &Lua, mod_name: &str) -> Self {
        METER.with(|meter| {
            meter.instructions_left.set(MAX_INSTRUCTIONS);
            meter.budgets_started.update(|count| count + 1);
            meter.started.set(None);
            meter.stop.set(None);
            meter.watchdog.begin(mod_name);
        });
        raw::count_instructions(lua);
        Self
    }
}

impl Drop for Budget {
    fn drop(&mut self) {
        METER.with(|meter| meter.watchdog.end());
    }
}

/// For work that Lua counts no instructions for.
#[inline]
pub(super) fn may_go_on() -> bool {
    METER.with(|meter| meter.spend(0))
}

/// Fails if the running script may not go on. For the host's side of a call, where Lua counts nothing.
#[inline]
pub(super) fn checkpoint() -> Result<()> {
    if may_go_on() {
        return Ok(());
    }
    match stop_reason() {
        Some(reason) => Err(reason),
        None => Ok(()),
    }
}

/// Counts work that the host does in place of so many instructions. Lua's next call to us acts on it.
#[inline]
pub(super) fn charge(instructions: i64) {
    METER.with(|meter| meter.instructions_left.update(|left| left - instructions));
}

/// Tells the watchdog which hook to name.
#[inline]
pub(super) fn now_running(hook: Hook) {
    METER.with(|meter| meter.watchdog.note_hook(hook));
}

/// Tells the running budget from the earlier ones of this thread.
#[inline]
pub(super) fn budget_number() -> u64 {
    METER.with(|meter| meter.budgets_started.get())
}

/// What the running budget has spent, rounded down to a thousand.
pub fn instructions_used() -> usize {
    let used = METER.with(|meter| MAX_INSTRUCTIONS - meter.instructions_left.get());
    (used - used % i64::from(INSTRUCTIONS_PER_CHECK)) as usize
}

/// The error to report, if the running script has been stopped.
pub(super) fn stop_reason() -> Option<Diagnostic> {
    Some(match METER.with(|meter| meter.stop.get())? {
        Stop::Instructions => {
            stopped("after 200 million instructions").help("look for a loop that never ends")
        }
        Stop::Time => stopped("after 5 seconds")
            .help("look for a loop that never ends, or a string pattern with many `.-` or `.*`")
            .interruption(),
        Stop::Cancelled => stopped("because its answer is no longer needed").interruption(),
    })
}

pub(super) fn out_of_memory() -> Diagnostic {
    stopped("at its 256 MiB of memory").help("look for a table or a string that grows without end")
}

/// The error for a runaway, which names the mod that this thread last ran.
pub(super) fn stopped(how: impl Display) -> Diagnostic {
    let name = METER.with(|meter| meter.watchdog.mod_name());
    Diagnostic::new(format!("the mod `{name}` was stopped {how}"))
}
