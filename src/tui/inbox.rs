//! The messages that wake the loop.

use std::sync::mpsc::{self, Receiver, Sender};

use super::event::Event;

/// Something that the loop has to act on.
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
pub enum Message {
    Input(Event),
    /// The window was resized, which may have garbled what it showed.
    Redraw,
    /// A worker has an answer.
    Wake,
    Suspend,
    /// The process runs again, and another one may have used the terminal meanwhile.
    Continued,
    Quit,
}

/// Sends messages to the loop, from any thread.
#[derive(Clone)]
pub struct Inbox(Sender<Message>);

impl Inbox {
    /// An inbox, and the loop's end of it.
    pub fn new() -> (Self, Receiver<Message>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    /// Once the loop has ended, the message is dropped.
    pub fn send(&self, message: Message) {
        self.0.send(message).ok();
    }
}
