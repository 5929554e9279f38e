//! Runs a long command on several threads, and lets Ctrl-C or a time limit end it cleanly.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::script::Cancel;
pub use crate::script::{cores, on_threads};

/// The exit status that shells give a command which Ctrl-C has ended.
pub const INTERRUPTED: u8 = 130;
const POLLING_INTERVAL: Duration = Duration::from_millis(10);

/// Listens for the first Ctrl-C. A second one ends the process at once.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Takes over Ctrl-C for the rest of the process.
    pub fn listen() -> Result<Self> {
        let is_pressed = Arc::<AtomicBool>::default();
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), is_pressed.clone())
            .and_then(|_| flag::register(SIGINT, is_pressed.clone()))
            .context("cannot listen for Ctrl-C")?;
        Ok(Self(is_pressed))
    }

    /// Whether Ctrl-C has been pressed.
    pub fn is_pressed(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Runs `work`, and cancels it at Ctrl-C or after `time_limit`.
    pub fn watch<T>(&self, time_limit: Option<Duration>, work: impl FnOnce(&Cancel) -> T) -> Result<T> {
        let (cancel, began) = (&Cancel::default(), Instant::now());
        let (running, done) = mpsc::channel::<()>();
        let watch = move || {
            while done.recv_timeout(POLLING_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if self.is_pressed() || time_limit.is_some_and(|limit| began.elapsed() >= limit) {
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
