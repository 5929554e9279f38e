//! Threads that run scripts, and the watchdog that limits their processor time.
//!
//! Each such thread has a watchdog thread. Ten times a second, the watchdog asks the running script to check its
//! processor time. A script that does not answer is stuck inside Lua's library, where nothing can interrupt it. The
//! watchdog then calls the thread's handler, or else ends the process.

use std::cell::Cell;
use std::io::Write;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread::{self, Thread};
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};

use super::hook::Hook;
use super::watchdog::{Activity, MAX_TIME, stuck};
use crate::diagnostic::{Diagnostic, Result};

/// The stack size for a thread that runs scripts. Lua's deepest recursion fits in it.
pub const STACK_SIZE: usize = 8 << 20;

const INTERVAL: Duration = Duration::from_millis(100);
const NO_HOOK: usize = usize::MAX;

/// The number of threads that can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on `count` threads that have a large enough stack for Lua, and returns each thread's result. If the
/// system refuses some of the threads, the others share the work.
pub fn on_threads<T: Send>(count: usize, work: impl Fn() -> T + Sync) -> Result<Vec<T>> {
    thread::scope(|scope| {
        let spawn = || thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, &work);
        let first = spawn().map_err(|why| Diagnostic::new(format!("cannot start a thread: {why}")))?;
        let threads: Vec<_> = [first].into_iter().chain((1..count).map_while(|_| spawn().ok())).collect();
        Ok(threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))).collect())
    })
}

static BEFORE_FATAL_EXIT: OnceLock<fn()> = OnceLock::new();

/// Sets a function to run, on another thread, before a stuck script ends the process.
pub fn before_fatal_exit(restore: fn()) {
    BEFORE_FATAL_EXIT.get_or_init(|| restore);
}

type Handler = Box<dyn Fn(Diagnostic) + Send + Sync>;

/// What a script's thread and its watchdog share.
#[derive(Default)]
struct Shared {
    /// It goes up when a script starts and when it ends, so it is odd while one runs.
    starts_and_ends: AtomicU64,
    /// The watchdog sets it, and the script's thread clears it.
    is_asked: AtomicBool,
    /// The running hook as a number, or [`NO_HOOK`] while a file loads.
    hook: AtomicUsize,
    mod_name: Mutex<String>,
    handler: Mutex<Option<Handler>>,
}

/// The handle that a script's thread has to its watchdog.
pub(super) struct Watchdog {
    shared: Arc<Shared>,
    /// It is `None` if no thread could be started. Instructions are still counted then.
    thread: Option<Thread>,
    /// The thread's processor time when the watchdog first asked. Most budgets end before that, and so never pay
    /// for reading the clock.
    first_asked: Cell<Option<ThreadTime>>,
}

impl Default for Watchdog {
    fn default() -> Self {
        let shared = Arc::<Shared>::default();
        let weak = Arc::downgrade(&shared);
        let handle = thread::Builder::new().name("watchdog".into()).spawn(move || keep_watch(&weak));
        Self {
            shared,
            thread: handle.ok().map(|handle| handle.thread().clone()),
            first_asked: Cell::new(None),
        }
    }
}

impl Watchdog {
    pub fn set_handler(&self, handler: Handler) {
        *locked(&self.shared.handler) = Some(handler);
    }

    pub fn set_mod_name(&self, name: &str) {
        name.clone_into(&mut locked(&self.shared.mod_name));
    }

    #[inline]
    pub fn set_hook(&self, hook: Hook) {
        self.shared.hook.store(hook as usize, Relaxed);
    }

    /// Starts watching a new budget.
    #[inline]
    pub fn begin(&self) {
        self.first_asked.set(None);
        self.shared.hook.store(NO_HOOK, Relaxed);
        self.resume();
    }

    #[inline]
    pub fn resume(&self) {
        self.count_start_or_end();
        // The watchdog may be parked, but only if its last question went unanswered.
        if self.shared.is_asked.load(Relaxed) {
            self.wake();
        }
    }

    /// Says that no script is running, so that the watchdog expects no answer.
    #[inline]
    pub fn pause(&self) {
        self.count_start_or_end();
    }

    /// No other thread writes the count, so this need not be an atomic addition.
    #[inline]
    fn count_start_or_end(&self) {
        let count = &self.shared.starts_and_ends;
        count.store(count.load(Relaxed) + 1, Relaxed);
    }

    /// Answers the watchdog, if it has asked.
    #[inline]
    pub fn is_out_of_time(&self, _instructions: i64) -> bool {
        self.shared.is_asked.load(Relaxed) && self.answer() > MAX_TIME
    }

    #[cold]
    fn answer(&self) -> Duration {
        self.shared.is_asked.store(false, Relaxed);
        let now = ThreadTime::now();
        let first_asked = self.first_asked.get().unwrap_or(now);
        self.first_asked.set(Some(first_asked));
        now.duration_since(first_asked)
    }

    fn wake(&self) {
        if let Some(thread) = &self.thread {
            thread.unpark();
        }
    }
}

impl Drop for Watchdog {
    /// Lets the watchdog's thread see that there is nothing left to watch.
    fn drop(&mut self) {
        self.wake();
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_watch(shared: &Weak<Shared>) {
    let (mut last_seen, mut is_idle) = (0, false);
    // Both must pass the limit. A long wait alone may be a busy machine, and much work alone may be another thread's.
    let (mut waited, mut work_since) = (Duration::ZERO, ProcessTime::now());
    loop {
        if is_idle {
            thread::park();
        }
        thread::sleep(INTERVAL);
        let Some(shared) = shared.upgrade() else { return };
        let seen = shared.starts_and_ends.load(Relaxed);
        let is_unanswered = shared.is_asked.swap(true, Relaxed) && seen == last_seen;
        (last_seen, is_idle) = (seen, is_unanswered && seen % 2 == 0);
        if is_unanswered && !is_idle {
            waited += INTERVAL;
        } else {
            (waited, work_since) = (Duration::ZERO, ProcessTime::now());
        }
        if waited > MAX_TIME && work_since.elapsed() > MAX_TIME {
            return give_up(&shared);
        }
    }
}

fn give_up(shared: &Shared) {
    let hook = Hook::all().find(|&hook| hook as usize == shared.hook.load(Relaxed));
    let error = stuck(&locked(&shared.mod_name), Some(hook.map_or(Activity::Loading, Activity::Hook)));
    if let Some(handler) = &*locked(&shared.handler) {
        return handler(error);
    }
    if let Some(restore) = BEFORE_FATAL_EXIT.get() {
        restore();
    }
    writeln!(std::io::stderr(), "{}", error.note("every turn that was saved is intact").report()).ok();
    std::process::exit(1)
}
