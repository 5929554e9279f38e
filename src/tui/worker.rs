//! Runs a mod's Lua on other threads, so that drawing, resizing and quitting never wait for it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::event::{Message, post};
use crate::diagnostic::{Diagnostic, Result};
use crate::script::{self, Cancel, STACK_SIZE};

/// How often a thread that waits for a task looks whether the worker has failed.
const FAILURE_INTERVAL: Duration = Duration::from_millis(50);

type Job<State> = Box<dyn FnOnce(&mut State) + Send>;
/// Why a worker will answer no more: its script is stuck where it cannot be interrupted.
type Failure = Arc<OnceLock<Diagnostic>>;

/// A thread that does one job after another. It owns a `State` for them, which need not be `Send`, and it ends when
/// the last clone of this is dropped.
pub struct Worker<State> {
    jobs: Sender<Job<State>>,
    failure: Failure,
}

impl<State: Default + 'static> Worker<State> {
    /// Starts the thread.
    pub fn start() -> Self {
        let ((jobs, queue), failure) = (mpsc::channel::<Job<State>>(), Failure::default());
        let when_stuck = failure.clone();
        let started = thread::Builder::new().name("worker".into()).stack_size(STACK_SIZE).spawn(|| {
            script::when_stuck(move |error| {
                when_stuck.set(error).ok();
                post(Message::Wake);
            });
            let mut state = State::default();
            queue.into_iter().for_each(|job| job(&mut state));
        });
        if let Err(error) = started {
            failure.set(Diagnostic::new(format!("cannot start a thread: {error}"))).ok();
        }
        Self { jobs, failure }
    }

    /// Queues `work`, and wakes the loop when it is done. Work that is stopped half-way may leave the state
    /// incomplete, so that is then dropped. A worker that has failed is replaced first.
    pub fn run<T: Send + 'static>(&mut self, work: impl FnOnce(&mut State) -> T + Send + 'static) -> Task<T> {
        if self.failure.get().is_some() {
            *self = Self::start();
        }
        let ((reply, answer), cancel) = (mpsc::channel(), Cancel::default());
        let task = Task(Some(Running { answer, cancel: cancel.clone(), failure: self.failure.clone() }));
        let job = move |state: &mut State| {
            if cancel.is_cancelled() {
                return;
            }
            let result = cancel.run(|| work(state));
            if cancel.is_cancelled() {
                *state = State::default();
            } else if reply.send(result).is_ok() {
                post(Message::Wake);
            }
        };
        self.jobs.send(Box::new(job)).ok();
        task
    }
}

impl<State> Clone for Worker<State> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone(), failure: self.failure.clone() }
    }
}

/// Work whose result is still to be taken, or by default no work. Dropping it stops the work.
pub struct Task<T>(Option<Running<T>>);

struct Running<T> {
    answer: Receiver<T>,
    cancel: Cancel,
    failure: Failure,
}

impl<T: Send + 'static> Task<T> {
    /// Does `work` on a thread of its own.
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Worker::start().run(|()| work())
    }

    /// Whether a result is still to be taken.
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Takes the result, if it has come. It is an error if the worker has failed.
    pub fn poll(&mut self) -> Option<Result<T>> {
        self.wait(Duration::ZERO)
    }

    /// Like [`poll`](Self::poll), but it waits for up to `patience`.
    pub fn wait(&mut self, patience: Duration) -> Option<Result<T>> {
        let (Running { answer, failure, .. }, began) = (self.0.as_ref()?, Instant::now());
        loop {
            let left = patience.saturating_sub(began.elapsed());
            let result = match (answer.recv_timeout(left.min(FAILURE_INTERVAL)), failure.get()) {
                (Ok(result), _) => Ok(result),
                (Err(_), Some(error)) => Err(error.clone()),
                (Err(RecvTimeoutError::Disconnected), None) => Err(Diagnostic::new("a worker has crashed")),
                (Err(RecvTimeoutError::Timeout), None) if left.is_zero() => return None,
                (Err(RecvTimeoutError::Timeout), None) => continue,
            };
            self.0 = None;
            return Some(result);
        }
    }
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
