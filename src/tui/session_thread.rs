//! Runs a [`Session`] on a worker, so that the screen stays live however slow the mod is.

use std::sync::Arc;
use std::time::Duration;

use super::inbox::Inbox;
use super::worker::{Pending, Worker};
use crate::bot::Suggestion;
use crate::diagnostic::Result;
use crate::native::host::now;
use crate::play::{Game, Level, Store};
use crate::session::{Alert, BotRequest, Command, Gesture, Host, Launch, Session, Settings, View};

/// How long closing a session may wait for the disk, and how long for a hook that has been told to stop.
const PATIENCE_WITH_DISK: Duration = Duration::from_secs(3);
const PATIENCE_WITH_MOD: Duration = Duration::from_millis(200);

/// A session on another thread. It takes one request at a time. Dropping it closes the session.
pub struct SessionThread {
    worker: Worker<Request, Answer>,
    pending: Option<Pending<Answer>>,
    store: Option<Arc<dyn Store>>,
}

/// A call of one of the session's methods.
pub enum Request {
    Open(Box<(Launch, Host, Settings)>),
    Apply(Command),
    Gesture(Gesture),
    Receive(Result<Suggestion>),
    Tick,
    Levels,
    Review,
    Close,
}

pub enum Answer {
    Update(Box<Update>),
    NotOpened(Alert),
    Closed,
}

/// Everything that the session has to say after a request.
pub struct Update {
    pub view: View,
    /// The request's own failure comes last.
    pub alerts: Vec<Alert>,
    pub log: Vec<String>,
    pub bot_request: Option<BotRequest>,
    pub is_waiting_for_bot: bool,
    /// The uptime at which the session wants its next tick.
    pub tick_due: Option<Duration>,
    /// The answers to [`Request::Levels`] and [`Request::Review`].
    pub levels: Option<Result<Vec<Level>>>,
    pub game_to_review: Option<Game>,
}

impl SessionThread {
    /// Starts the thread, and has it open the session.
    pub fn open(launch: Launch, host: Host, settings: Settings, inbox: &Inbox) -> Self {
        let mut thread = Self { worker: Worker::new(inbox, serve), pending: None, store: host.store.clone() };
        thread.send(Request::Open(Box::new((launch, host, settings))));
        thread
    }

    /// Whether the last request is still to be answered. Until then, no other may be sent.
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    pub fn send(&mut self, request: Request) {
        self.pending = Some(self.worker.ask(request));
    }

    /// The answer, if it comes within `patience`. It is an error if the mod is stuck for good.
    pub fn receive(&mut self, patience: Duration) -> Option<Result<Answer>> {
        let answer = self.pending.as_ref()?.wait(patience)?;
        self.pending = None;
        Some(answer)
    }
}

impl Drop for SessionThread {
    fn drop(&mut self) {
        // Dropping the pending request stops its Lua. No turn that was shown is lost, since each is saved before that.
        let patience = if self.pending.take().is_some() { PATIENCE_WITH_MOD } else { PATIENCE_WITH_DISK };
        self.send(Request::Close);
        if let (None, Some(store)) = (self.receive(patience), &self.store) {
            store.sync();
        }
    }
}

fn serve(slot: &mut Option<Session>, request: Request) -> Result<Answer> {
    let update = match (slot.as_mut(), request) {
        (_, Request::Open(opening)) => {
            let (launch, host, settings) = *opening;
            match Session::open(launch, host, settings, now()) {
                Ok(session) => update(slot.insert(session), Request::Tick),
                Err(alert) => return Ok(Answer::NotOpened(alert)),
            }
        }
        (Some(session), Request::Close) => {
            session.tick(now()).ok();
            *slot = None;
            return Ok(Answer::Closed);
        }
        (Some(session), request) => update(session, request),
        (None, _) => return Ok(Answer::Closed),
    };
    Ok(Answer::Update(Box::new(update)))
}

fn update(session: &mut Session, request: Request) -> Update {
    let (mut levels, mut game_to_review) = (None, None);
    let before = session.tick(now());
    let outcome = match request {
        Request::Apply(command) => session.apply(command),
        Request::Gesture(gesture) => session.gesture(gesture),
        Request::Receive(suggestion) => session.receive(suggestion),
        Request::Levels => {
            levels = Some(session.levels());
            session.apply(Command::StopBot).and_then(|()| session.apply(Command::Pause))
        }
        Request::Review => {
            game_to_review = Some(session.game_to_review());
            session.apply(Command::Pause)
        }
        Request::Tick | Request::Open(_) | Request::Close => Ok(()),
    };
    let time = now();
    let after = session.tick(time);
    let view = session.view();
    let mut alerts = session.take_warnings();
    alerts.extend([before, outcome, after].into_iter().filter_map(Result::err));
    Update {
        view,
        alerts,
        log: session.take_log(),
        bot_request: session.take_bot_request(),
        is_waiting_for_bot: session.is_waiting_for_bot(),
        tick_due: session.next_tick().map(|wait| time.uptime + wait),
        levels,
        game_to_review,
    }
}
