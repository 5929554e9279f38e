//! How fast the bot or a replay plays.

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use crate::engine::Direction;
use crate::native::config::Control;
use crate::tui::board::Animation;
use crate::tui::keymap::KeyCommand;

const TURNS_A_SECOND: [u32; 8] = [1, 2, 4, 8, 15, 30, 60, 1000];
const FIRST_LEVEL: usize = 2;

/// A speed, and when the last turn was played at it.
pub struct Pace {
    level: usize,
    last_turn: Instant,
}

impl Default for Pace {
    fn default() -> Self {
        Self { level: FIRST_LEVEL, last_turn: Instant::now() }
    }
}

impl Pace {
    /// The command that changes it.
    pub fn command<A>(action: fn(Direction) -> A) -> KeyCommand<A> {
        KeyCommand::new("faster or slower")
            .bound(Control::Move(Direction::Up), action(Direction::Up))
            .bound(Control::Move(Direction::Down), action(Direction::Down))
    }

    /// Up is faster.
    pub fn change(&mut self, direction: Direction) {
        let by = if direction == Direction::Up { 1 } else { -1 };
        self.level = self.level.saturating_add_signed(by).min(TURNS_A_SECOND.len() - 1);
    }

    fn interval(&self) -> Duration {
        Duration::from_secs(1) / TURNS_A_SECOND[self.level]
    }

    /// How long it is until the next turn.
    pub fn wait(&self) -> Duration {
        self.interval().saturating_sub(self.last_turn.elapsed())
    }

    /// Starts the wait for the next turn.
    pub fn note_turn(&mut self) {
        self.last_turn = Instant::now();
    }

    /// The player's animation speed, raised so that each turn is over before the next.
    pub fn animation(&self, speed: Option<f32>) -> Option<f32> {
        speed.map(|speed| speed.max(Animation::LENGTH.div_duration_f32(self.interval())))
    }
}

impl Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match TURNS_A_SECOND.get(self.level + 1) {
            Some(_) => write!(f, "{}/s", TURNS_A_SECOND[self.level]),
            None => f.write_str("max"),
        }
    }
}
