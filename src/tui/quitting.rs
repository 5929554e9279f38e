//! Lets a request to quit overtake a busy loop.
//!
//! The loop takes such a request in its turn, so the keys before it are played. But one hook can take seconds,
//! and many keys can be waiting. So a thread watches the queue, and if a request has waited there for too long,
//! ends the process wherever the loop is. That loses no turn that was shown: each is saved before it is drawn.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::ProcessTime;

use super::event::Event;
use super::inbox::{Inbox, Message};
use super::keymap::{SEARCH, TYPE_VALUE};
use super::terminal;
use crate::native::config::Key;

/// The processor time that the keys before a request may take. By the clock, a busy machine would lose them.
const MOST_WORK: Duration = Duration::from_millis(400);
/// The time that they may take in all, since waiting for a disk or the terminal takes no processor time.
const MOST_WAITING: Duration = Duration::from_secs(3);
const INTERVAL: Duration = Duration::from_millis(20);

/// What it takes to tell, without playing them, whether the keys that wait will end in quitting.
#[derive(Default)]
pub struct QuitKeys {
    /// The keys that quit as the screen stands.
    pub quit: Vec<Key>,
    /// The keys that leave a game or a replay.
    pub leave: Vec<Key>,
    /// Whether the screen must be left before any text can be typed.
    pub is_far_from_text: bool,
}

impl QuitKeys {
    fn finds_request(&self, messages: &VecDeque<Message>) -> bool {
        let (mut can_start_text, mut may_be_text) = (!self.is_far_from_text, false);
        for message in messages {
            let key = match message {
                Message::Quit | Message::Input(Event::Key(Key::INTERRUPT)) => return true,
                Message::Input(event) => event.key(),
                _ => None,
            };
            let Some(key) = key else { continue };
            if self.quit.contains(&key) && !(may_be_text && matches!(key, Key::Char(_))) {
                return true;
            }
            may_be_text |= can_start_text && [SEARCH, TYPE_VALUE].contains(&key);
            can_start_text |= self.leave.contains(&key);
        }
        false
    }
}

/// The loop's handle on the watching thread.
pub struct QuitWatch(Arc<Mutex<QuitKeys>>);

impl QuitWatch {
    /// Starts the thread, which sleeps for as long as no message comes. It calls `sync_saves` before it ends the process.
    pub fn start(inbox: &Inbox, sync_saves: Box<dyn Fn() + Send>) -> Result<Self> {
        let keys = Arc::<Mutex<QuitKeys>>::default();
        let (watched, known) = (inbox.clone(), keys.clone());
        let thread =
            thread::Builder::new().name("quit".into()).spawn(move || watch(&watched, &known, sync_saves));
        inbox.set_observer(thread.context("cannot start a thread")?.thread().clone());
        Ok(Self(keys))
    }

    /// To be called before the loop does anything that may take long.
    pub fn update(&self, keys: QuitKeys) {
        if let Ok(mut known) = self.0.lock() {
            *known = keys;
        }
    }
}

fn watch(inbox: &Inbox, keys: &Mutex<QuitKeys>, sync_saves: impl FnOnce()) {
    let has_request = || keys.lock().is_ok_and(|keys| keys.finds_request(&inbox.waiting()));
    loop {
        if inbox.waiting().is_empty() {
            thread::park();
        }
        thread::sleep(INTERVAL);
        // The sleeps are added up, because the clock also runs while the process is suspended.
        let (began, mut waited) = (ProcessTime::now(), Duration::ZERO);
        while has_request() {
            if began.elapsed() >= MOST_WORK || waited >= MOST_WAITING {
                terminal::exit(0, sync_saves);
            }
            thread::sleep(INTERVAL);
            waited += INTERVAL;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quit_key_is_no_request_where_it_may_turn_out_to_be_text() {
        let finds = |is_far_from_text, typed: &str| {
            let keys = QuitKeys { quit: vec![Key::Char('q')], leave: vec![Key::Char('m')], is_far_from_text };
            keys.finds_request(&typed.chars().map(|key| Message::Input(Event::Character(key))).collect())
        };
        assert!(finds(true, "asdQ") && finds(true, "a/q") && finds(true, "amq") && finds(false, "q/"));
        assert!(!finds(true, "asd") && !finds(true, "am/q") && !finds(false, "/q") && !finds(false, "o=q"));
    }
}
