//! The input that waits while a screen is busy with earlier input.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::event::{Event, Message, Mouse};

/// A game with ticks that is this far behind the keyboard cannot keep up with a key that is held down.
const LONGEST_LAG: Duration = Duration::from_millis(200);

/// Input that is still to be handled, oldest first.
#[derive(Default)]
pub struct Backlog {
    messages: VecDeque<Message>,
    /// When a message last found it empty.
    filled_at: Option<Instant>,
}

impl Backlog {
    /// Adds `message` at the end. Of several places of the pointer in a row, only the last is kept.
    ///
    /// A terminal does not say that a key is held. So if a game that `is_real_time` lags, it drops a key that repeats
    /// the one before, or a piece would go on moving long after the player has let go.
    pub fn push(&mut self, message: Message, is_real_time: bool) {
        let lags = is_real_time && self.filled_at.is_some_and(|then| then.elapsed() >= LONGEST_LAG);
        match (self.messages.back_mut(), &message) {
            (None, _) => self.filled_at = Some(Instant::now()),
            (Some(last), _) if is_hover(last) && is_hover(&message) => return *last = message,
            (Some(Message::Input(last)), Message::Input(new))
                if lags && new.key().is_some() && last == new =>
            {
                return;
            }
            _ => {}
        }
        self.messages.push_back(message);
    }

    /// Adds `message` ahead of all others.
    pub fn push_front(&mut self, message: Message) {
        self.messages.push_front(message);
    }

    /// Takes the oldest message.
    pub fn pop_front(&mut self) -> Option<Message> {
        self.messages.pop_front()
    }

    /// Drops the messages that `is_kept` does not accept.
    pub fn retain(&mut self, is_kept: impl Fn(&Message) -> bool) {
        self.messages.retain(is_kept);
    }

    /// The messages, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Message> {
        self.messages.iter()
    }

    /// Whether nothing waits.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }
}

fn is_hover(message: &Message) -> bool {
    matches!(message, Message::Input(Event::Mouse(Mouse::Hover(_))))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left of `keys`, if all but the first come `lag` after it.
    fn kept(keys: &str, lag: Duration, is_real_time: bool) -> String {
        let mut backlog = Backlog::default();
        for key in keys.chars() {
            backlog.push(Message::Input(Event::Character(key)), is_real_time);
            backlog.filled_at = (!lag.is_zero()).then(|| Instant::now() - lag);
        }
        let character = |message: &Message| match message {
            Message::Input(Event::Character(key)) => *key,
            _ => unreachable!(),
        };
        backlog.iter().map(character).collect()
    }

    #[test]
    fn only_a_game_with_ticks_that_lags_drops_the_repeats_of_a_key() {
        assert_eq!(kept("aaadda", LONGEST_LAG, true), "ada");
        assert_eq!(kept("aaadda", Duration::ZERO, true), "aaadda");
        assert_eq!(kept("aaadda", LONGEST_LAG, false), "aaadda");
    }
}
