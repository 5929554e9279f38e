//! Measures the time between turns.

use std::time::{Duration, Instant};

/// A longer pause is a player who has walked away.
const LONGEST_PAUSE: Duration = Duration::from_secs(5 * 60);

#[derive(Default)]
pub(super) struct Stopwatch {
    since: Option<Instant>,
}

impl Stopwatch {
    pub fn elapsed(&self) -> Duration {
        self.since.map_or(Duration::ZERO, |since| since.elapsed().min(LONGEST_PAUSE))
    }

    pub fn runs(&self) -> bool {
        self.since.is_some() && self.elapsed() < LONGEST_PAUSE
    }

    /// The time since the last lap. The watch then starts again, or stops.
    pub fn lap(&mut self, go_on: bool) -> Duration {
        let lap = self.elapsed();
        self.since = go_on.then(Instant::now);
        lap
    }
}
