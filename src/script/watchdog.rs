//! The limit on a script's time, and its watchdog where there are no threads. `threads` has the native one.

use std::time::Duration;

use super::hook::Hook;
use crate::diagnostic::Diagnostic;

#[cfg(target_family = "wasm")]
pub(super) use in_browser::Watchdog;

pub(super) const MAX_TIME: Duration = Duration::from_secs(5);

/// What a script is doing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activity {
    Loading,
    Hook(Hook),
}

/// The error for a script that has stopped answering its watchdog.
pub(super) fn stuck(mod_name: &str, activity: Option<Activity>) -> Diagnostic {
    let doing = match activity {
        Some(Activity::Loading) => " while loading".to_owned(),
        Some(Activity::Hook(hook)) => format!(" in `{}`", hook.name()),
        None => String::new(),
    };
    let seconds = MAX_TIME.as_secs();
    Diagnostic::new(format!(
        "the mod `{mod_name}` ran for over {seconds} seconds{doing} and could not be interrupted"
    ))
    .help("look for a library call on a huge string or range")
}

#[cfg(target_family = "wasm")]
mod in_browser {
    use std::cell::{Cell, RefCell};
    use std::time::Duration;

    use super::{Activity, Hook, MAX_TIME, stuck};
    use crate::browser;

    /// Reading the clock is too slow to be done at every check.
    const INSTRUCTIONS_PER_READING: i64 = 1_000;
    const COST_OF_A_CHECK: i64 = 20;
    /// Any longer gap between two readings counts as this much, because the browser may have frozen the worker.
    const LONGEST_GAP_MS: f64 = 1_000.0;
    /// The bot changes hooks far too often to tell the page each time. After this many, the error names no hook.
    const ANNOUNCEMENTS_PER_MESSAGE: usize = 24;

    /// A running script reads the browser's clock now and then. If it stops doing so, the page ends its worker.
    /// The page cannot look into a stuck worker, so it is told beforehand what to report.
    #[derive(Default)]
    pub struct Watchdog {
        mod_name: RefCell<String>,
        announced: Cell<Option<Activity>>,
        announcements: Cell<usize>,
        instructions_since_reading: Cell<i64>,
        last_reading: Cell<Option<f64>>,
        spent: Cell<Duration>,
    }

    impl Watchdog {
        /// Starts on a new message from the page, which has forgotten what it was told during the last.
        pub fn reset(&self) {
            self.announced.set(None);
            self.announcements.set(0);
        }

        pub fn set_mod_name(&self, name: &str) {
            if self.mod_name.replace(name.to_owned()) != name {
                self.reset();
            }
        }

        #[inline]
        pub fn set_hook(&self, hook: Hook) {
            self.announce(Activity::Hook(hook));
        }

        pub fn set_loading(&self) {
            self.announce(Activity::Loading);
        }

        #[inline]
        pub fn begin(&self) {
            self.last_reading.set(None);
            self.spent.set(Duration::ZERO);
        }

        pub fn resume(&self) {}

        pub fn pause(&self) {}

        #[inline]
        pub fn is_out_of_time(&self, instructions: i64) -> bool {
            self.instructions_since_reading.update(|count| count + instructions + COST_OF_A_CHECK);
            self.instructions_since_reading.get() >= INSTRUCTIONS_PER_READING && self.read_clock() > MAX_TIME
        }

        #[cold]
        fn read_clock(&self) -> Duration {
            self.instructions_since_reading.set(0);
            let now = browser::now();
            let gap = now - self.last_reading.replace(Some(now)).unwrap_or(now);
            self.spent.update(|spent| spent + Duration::from_millis(gap.clamp(0.0, LONGEST_GAP_MS) as u64));
            self.spent.get()
        }

        #[inline]
        fn announce(&self, activity: Activity) {
            let count = self.announcements.get();
            if count <= ANNOUNCEMENTS_PER_MESSAGE && self.announced.replace(Some(activity)) != Some(activity)
            {
                self.announcements.set(count + 1);
                let activity = (count < ANNOUNCEMENTS_PER_MESSAGE).then_some(activity);
                browser::running(&stuck(&self.mod_name.borrow(), activity));
            }
        }
    }
}
