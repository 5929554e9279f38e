//! Time, which play is told and never looks up.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::engine::turn::{self, Spawning};
use crate::engine::{Dice, Direction, Draft, Position, Purpose, Rules};
use crate::script::Script;

/// A longer pause is a player who has walked away.
const LONGEST_PAUSE: Duration = Duration::from_secs(5 * 60);

/// Tells the time.
pub trait Clock {
    /// The date and time, for the history.
    fn now(&self) -> Timestamp;

    /// The zone that the player is in at this moment.
    fn time_zone(&self) -> TimeZone {
        TimeZone::UTC
    }

    /// The time since some fixed moment. Unlike [`now`](Self::now), it never goes back.
    fn uptime(&self) -> Duration;
}

/// For games that nobody times, such as test cases.
pub struct StoppedClock;

impl Clock for StoppedClock {
    fn now(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH
    }

    fn uptime(&self) -> Duration {
        Duration::ZERO
    }
}

/// Whether a game that opens like this is dealt only by one of its first inputs: `setup` has rolled no dice and
/// left nothing to study, and there is an input that rolls them.
pub(super) fn is_dealt_in_play(script: &Script, opening: &Position, seed: u64) -> bool {
    let manifest = script.variant().manifest();
    let cells = opening.board.tiles().iter();
    let mut tiles = cells.filter(|&&tile| !manifest.is_hole(tile) && !manifest.walls.contains(&tile));
    let first = tiles.next();
    if opening.dice != Dice(seed) || tiles.any(|tile| Some(tile) != first) {
        return false;
    }
    let clues = script.appearance(opening).clues;
    if Direction::STRAIGHT.into_iter().flat_map(|side| clues.on(side)).any(|line| !line.is_empty()) {
        return false;
    }
    let rolls_dice = script.with_budget(Purpose::Probe, || {
        for input in script.input_kinds().inputs(opening.board.size()) {
            let mut game = Draft::new(opening);
            if let Some(effect) = turn::act(script, &mut game, &input)? {
                turn::finish(script, &mut game, effect, Spawning::On)?;
                if game.position.dice != opening.dice {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    });
    // A deal can take more than a probe may.
    rolls_dice.unwrap_or(true)
}

/// Measures the time since the last turn, and hands it out in parts.
pub(super) struct Stopwatch {
    /// The uptime at the last turn, while the watch runs.
    since: Option<Duration>,
    taken: Duration,
    longest: Duration,
}

impl Stopwatch {
    /// A stopped one. If it `allows_breaks`, a long pause counts as a short one.
    pub fn new(allows_breaks: bool) -> Self {
        let longest = if allows_breaks { LONGEST_PAUSE } else { Duration::MAX };
        Self { since: None, taken: Duration::ZERO, longest }
    }

    /// Goes back to zero, and then runs or not.
    pub fn reset(&mut self, clock: &dyn Clock, runs: bool) {
        (self.since, self.taken) = (runs.then(|| clock.uptime()), Duration::ZERO);
    }

    fn elapsed(&self, clock: &dyn Clock) -> Duration {
        match self.since {
            Some(since) => clock.uptime().saturating_sub(since).min(self.longest),
            None => Duration::ZERO,
        }
    }

    pub fn runs(&self, clock: &dyn Clock) -> bool {
        self.since.is_some() && self.elapsed(clock) < self.longest
    }

    /// What [`take`](Self::take) would give.
    pub fn untaken(&self, clock: &dyn Clock) -> Duration {
        self.elapsed(clock).saturating_sub(self.taken)
    }

    /// The time that has passed since this was last called.
    pub fn take(&mut self, clock: &dyn Clock) -> Duration {
        let part = self.untaken(clock);
        self.taken += part;
        part
    }
}
