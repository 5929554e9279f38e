//! Lets Ctrl-C, or the clock, end a long command in good order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::script::Cancel;

/// The exit status that shells give a command which Ctrl-C has ended.
pub const INTERRUPTED: u8 = 130;
const INTERVAL: Duration = Duration::from_millis(10);

/// Hears of the first Ctrl-C. A second one ends the process at once.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn listen() -> Result<Self> {
        let has_come = Arc::<AtomicBool>::default();
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), has_come.clone())
            .and_then(|_| flag::register(SIGINT, has_come.clone()))
            .context("cannot listen for Ctrl-C")?;
        Ok(Self(has_come))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Runs `work`, and cancels it at Ctrl-C or when it has had the time `allowed`.
    pub fn watch<T>(&self, allowed: Option<Duration>, work: impl FnOnce(&Cancel) -> T) -> Result<T> {
        let (cancel, began, (running, done)) = (&Cancel::default(), Instant::now(), mpsc::channel::<()>());
        let watch = move || {
            while done.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if self.has_come() || allowed.is_some_and(|allowed| began.elapsed() >= allowed) {
                    return cancel.cancel();
                }
            }
        };
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, watch).context("cannot start a thread")?;
            let result = work(cancel);
            drop(running);
            Ok(result)
        })
    }
}
