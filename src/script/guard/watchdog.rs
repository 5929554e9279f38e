//! A thread that keeps an eye on one that runs scripts.
//!
//! While a script runs, the watchdog asks it ten times a second to look at its processor time. A script that
//! does not answer is stuck inside one call to Lua's library, where nothing can interrupt it. Unless its
//! thread has said otherwise, the watchdog then ends the process.

use std::cell::RefCell;
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread::{self, Thread};
use std::time::Duration;

use cpu_time::ProcessTime;

use super::MAX_TIME;
use crate::diagnostic::Diagnostic;
use crate::script::Hook;

const INTERVAL: Duration = Duration::from_millis(100);
const NO_HOOK: usize = usize::MAX;

static BEFORE_FATAL_EXIT: OnceLock<fn()> = OnceLock::new();

/// Has `restore` run, on another thread, if a script can only be stopped by ending the process.
pub fn before_fatal_exit(restore: fn()) {
    BEFORE_FATAL_EXIT.get_or_init(|| restore);
}

type Handler = Box<dyn Fn(Diagnostic) + Send + Sync>;

/// What the two threads share.
#[derive(Default)]
struct Watched {
    /// Goes up when a script starts and when it ends, so it is odd while one runs.
    starts_and_ends: AtomicU64,
    /// Set by the watchdog, and cleared by the script's thread.
    is_asked: AtomicBool,
    /// The number of the running hook, or [`NO_HOOK`] while a file loads.
    hook: AtomicUsize,
    mod_name: Mutex<String>,
    handler: Mutex<Option<Handler>>,
}

/// The watched thread's end.
pub(super) struct Watchdog {
    watched: Arc<Watched>,
    /// `None` if no thread could be started. Instructions are counted all the same.
    thread: Option<Thread>,
    /// A copy that can be read without a lock.
    mod_name: RefCell<String>,
}

impl Watchdog {
    pub fn start() -> Self {
        let watched = Arc::<Watched>::default();
        let weak = Arc::downgrade(&watched);
        let handle = thread::Builder::new().name("watchdog".into()).spawn(move || keep_watch(&weak));
        Self {
            watched,
            thread: handle.ok().map(|handle| handle.thread().clone()),
            mod_name: RefCell::default(),
        }
    }

    pub fn set_handler(&self, handler: Handler) {
        *locked(&self.watched.handler) = Some(handler);
    }

    pub fn begin(&self, mod_name: &str) {
        if *self.mod_name.borrow() != mod_name {
            self.mod_name.replace(mod_name.to_owned());
            mod_name.clone_into(&mut locked(&self.watched.mod_name));
        }
        self.watched.hook.store(NO_HOOK, Relaxed);
        self.watch();
    }

    /// Runs `work` in the middle of a script. It is the host's own, and sure to end.
    pub fn looking_away<T>(&self, work: impl FnOnce() -> T) -> T {
        self.end();
        let result = work();
        self.watch();
        result
    }

    fn watch(&self) {
        self.count_start_or_end();
        // It sleeps only after a question that has long gone unanswered.
        if self.watched.is_asked.load(Relaxed) {
            self.wake();
        }
    }

    pub fn end(&self) {
        self.count_start_or_end();
    }

    /// No other thread writes the count, so this need not be one step.
    fn count_start_or_end(&self) {
        let count = &self.watched.starts_and_ends;
        count.store(count.load(Relaxed) + 1, Relaxed);
    }

    pub fn note_hook(&self, hook: Hook) {
        self.watched.hook.store(hook as usize, Relaxed);
    }

    /// Shows that the script is not stuck. Returns whether the watchdog had asked.
    pub fn answer(&self) -> bool {
        self.watched.is_asked.load(Relaxed) && self.watched.is_asked.swap(false, Relaxed)
    }

    pub fn mod_name(&self) -> String {
        self.mod_name.borrow().clone()
    }

    fn wake(&self) {
        if let Some(thread) = &self.thread {
            thread.unpark();
        }
    }
}

impl Drop for Watchdog {
    /// Lets the thread see that there is nothing left to watch.
    fn drop(&mut self) {
        self.wake();
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_watch(watched: &Weak<Watched>) {
    let (mut last_seen, mut is_idle) = (0, false);
    // Both must pass the limit: the wait alone may be a busy machine, and the work alone another thread's.
    let (mut waited, mut work_since) = (Duration::ZERO, ProcessTime::now());
    loop {
        if is_idle {
            thread::park();
        }
        thread::sleep(INTERVAL);
        let Some(watched) = watched.upgrade() else { return };
        let seen = watched.starts_and_ends.load(Relaxed);
        let is_unanswered = watched.is_asked.swap(true, Relaxed) && seen == last_seen;
        (last_seen, is_idle) = (seen, is_unanswered && seen % 2 == 0);
        if is_unanswered && !is_idle {
            waited += INTERVAL;
        } else {
            (waited, work_since) = (Duration::ZERO, ProcessTime::now());
        }
        if waited > MAX_TIME && work_since.elapsed() > MAX_TIME {
            return give_up(&watched);
        }
    }
}

fn give_up(watched: &Watched) {
    let doing = match Hook::all().nth(watched.hook.load(Relaxed)) {
        Some(hook) => format!("in `{}`", hook.name()),
        None => "while loading".to_owned(),
    };
    let name = locked(&watched.mod_name).clone();
    let error = Diagnostic::new(format!(
        "the mod `{name}` ran for over 5 seconds {doing} and could not be interrupted"
    ))
    .help("look for a library call on a huge string or range");
    if let Some(handler) = &*locked(&watched.handler) {
        return handler(error);
    }
    if let Some(restore) = BEFORE_FATAL_EXIT.get() {
        restore();
    }
    writeln!(std::io::stderr(), "{}", error.note("every turn that was saved is intact").report()).ok();
    std::process::exit(1)
}
