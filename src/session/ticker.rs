//! Decides when the next tick of a real-time game is due. Times are uptimes, and come from the caller.

use std::time::Duration;

use crate::engine::TickPace;

/// Timers always fire a little late. Up to this part of the pace is taken off the next wait, so that the game keeps
/// its speed. Any more is lost, so that late ticks never come in a burst.
const CATCH_UP_DIVISOR: u32 = 8;

/// The wait for the next tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ticker {
    /// The game stands still. What has passed of the wait is kept, or pausing would hold off the tick for ever.
    Stopped {
        waited: Duration,
    },
    /// The last tick's frames are being shown, and the wait starts after them.
    ShowingFrames,
    Running {
        due: Duration,
    },
}

impl Ticker {
    /// For a game that waits for the player, with a whole wait ahead.
    pub const AT_START: Self = Self::Stopped { waited: Duration::ZERO };

    pub fn is_stopped(self) -> bool {
        matches!(self, Self::Stopped { .. })
    }

    /// Lets time pass, if it does not already.
    pub fn start(&mut self, pace: TickPace, now: Duration) {
        if let Self::Stopped { waited } = *self {
            *self = Self::Running { due: now + pace.duration().saturating_sub(waited) };
        }
    }

    pub fn stop(&mut self, pace: TickPace, now: Duration) {
        match *self {
            Self::Stopped { .. } => {}
            Self::ShowingFrames => *self = Self::AT_START,
            Self::Running { due } => {
                *self = Self::Stopped { waited: pace.duration().saturating_sub(due.saturating_sub(now)) };
            }
        }
    }

    pub fn due(self) -> Option<Duration> {
        match self {
            Self::Running { due } => Some(due),
            Self::Stopped { .. } | Self::ShowingFrames => None,
        }
    }

    /// The wait that follows a tick, which was `due` then and has been played `now`.
    pub fn after_tick(due: Duration, pace: TickPace, now: Duration) -> Self {
        let lateness = (now - due).min(pace.duration() / CATCH_UP_DIVISOR);
        Self::Running { due: now + pace.duration() - lateness }
    }

    /// Starts the wait, if it was held up by a tick's frames.
    pub fn end_frames(&mut self, pace: TickPace, now: Duration) {
        if *self == Self::ShowingFrames {
            *self = Self::Running { due: now + pace.duration() };
        }
    }
}
