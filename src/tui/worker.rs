//! Runs a mod's Lua on another thread, so that the screen never waits for it.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::inbox::{Inbox, Message};
use crate::diagnostic::Result;
use crate::script::{self, Cancel, STACK_SIZE};

/// A thread that answers one request after another. It ends when this is dropped.
pub struct Worker<Q, A>(Sender<Job<Q, A>>);

/// An answer that is being worked out. Dropping it stops the work.
pub struct Pending<A> {
    answer: Receiver<Result<A>>,
    cancel: Cancel,
}

struct Job<Q, A> {
    request: Q,
    reply: Sender<Result<A>>,
    cancel: Cancel,
}

/// Where the answer to the running job goes. Either the thread takes it, or the watchdog if that is stuck.
type ReplySlot<A> = Mutex<Option<Sender<Result<A>>>>;

/// All that a thread needs to do the work, so that a new one can take over from one that is stuck.
struct Service<Memory, Q, A> {
    jobs: Mutex<Receiver<Job<Q, A>>>,
    work: fn(&mut Memory, Q) -> Result<A>,
    inbox: Inbox,
}

impl<Q: Send + 'static, A: Send + 'static> Worker<Q, A> {
    /// `work` keeps a `Memory` from one request to the next, unless it fails or is stopped. Each answer is
    /// announced in `inbox`.
    pub fn new<Memory: Default + 'static>(inbox: &Inbox, work: fn(&mut Memory, Q) -> Result<A>) -> Self {
        let (sender, jobs) = mpsc::channel();
        Arc::new(Service { jobs: Mutex::new(jobs), work, inbox: inbox.clone() }).start_thread();
        Self(sender)
    }

    /// Queues `request`. Earlier requests are answered first, unless they have been dropped.
    pub fn ask(&self, request: Q) -> Pending<A> {
        let ((reply, answer), cancel) = (mpsc::channel(), Cancel::default());
        self.0.send(Job { request, reply, cancel: cancel.clone() }).ok();
        Pending { answer, cancel }
    }
}

impl<A> Pending<A> {
    /// Takes the answer, if it has come.
    pub fn answer(&self) -> Option<Result<A>> {
        self.answer.try_recv().ok()
    }

    /// The same, but it waits for up to `patience`.
    pub fn wait(&self, patience: Duration) -> Option<Result<A>> {
        self.answer.recv_timeout(patience).ok()
    }
}

impl<A> Drop for Pending<A> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl<Memory: Default + 'static, Q: Send + 'static, A: Send + 'static> Service<Memory, Q, A> {
    fn start_thread(self: Arc<Self>) {
        // If there is no thread, no answer comes, and the screen still works.
        thread::Builder::new().name("worker".into()).stack_size(STACK_SIZE).spawn(|| self.serve()).ok();
    }

    fn serve(self: Arc<Self>) {
        let running = Arc::<ReplySlot<A>>::default();
        let (service, stuck) = (self.clone(), running.clone());
        script::when_stuck(move |error| {
            if service.answer(&stuck, Err(error)) {
                service.clone().start_thread();
            }
        });
        let mut memory = Memory::default();
        while let Some(Job { request, reply, cancel }) = self.next_job() {
            if let Ok(mut slot) = running.lock() {
                *slot = Some(reply);
            }
            let answer = cancel.run(|| (self.work)(&mut memory, request));
            if answer.is_err() || cancel.is_cancelled() {
                memory = Memory::default();
            }
            let was_replaced = !self.answer(&running, answer);
            if was_replaced {
                return;
            }
        }
    }

    fn next_job(&self) -> Option<Job<Q, A>> {
        self.jobs.lock().ok()?.iter().find(|job| !job.cancel.is_cancelled())
    }

    /// Returns false if the job has been answered already.
    fn answer(&self, slot: &ReplySlot<A>, answer: Result<A>) -> bool {
        let Some(reply) = slot.lock().ok().and_then(|mut reply| reply.take()) else { return false };
        if reply.send(answer).is_ok() {
            self.inbox.send(Message::Wake);
        }
        true
    }
}
