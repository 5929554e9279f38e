//! The review of the game that is being watched. It is made on another thread, while the replay can be used.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::bot::review::{Mistake, Review};
use crate::diagnostic::Result;
use crate::native::nets::NetCache;
use crate::play::Reviewable;
use crate::tui::shared::Shared;
use crate::tui::worker::{Pending, Worker};

/// How often the progress is looked at.
const INTERVAL: Duration = Duration::from_millis(100);

/// How many hundredths of the work are done.
pub type Progress = u16;

/// Dropping it stops the work.
pub struct Coach {
    /// Why the last turns are left out, if they are.
    pub reservation: Option<String>,
    /// `None` while it is being made, and if that has failed.
    pub review: Option<Review>,
    pending: Option<Pending<Review>>,
    progress: Arc<Mutex<Progress>>,
    progress_shown: Progress,
}

impl Coach {
    /// Starts on the review.
    pub fn new(subject: Reviewable, shared: &Shared) -> Self {
        let progress = Arc::<Mutex<Progress>>::default();
        Self {
            reservation: subject.reservation(),
            review: None,
            pending: Some(Worker::new(&shared.inbox, judge).ask((subject, shared.cache(), progress.clone()))),
            progress_shown: Progress::default(),
            progress,
        }
    }

    /// How far it has got, while it is at work.
    pub fn progress(&self) -> Option<Progress> {
        self.pending.is_some().then_some(self.progress_shown)
    }

    /// Those that are known.
    pub fn mistakes(&self) -> &[Mistake] {
        self.review.as_ref().map_or(&[], |review| &review.mistakes)
    }

    /// The place in that list of the first mistake that is still to be made at `step`.
    pub fn next_from(&self, step: usize) -> usize {
        self.mistakes().partition_point(|mistake| mistake.step <= step)
    }

    /// The mistake that the next turn from `step` is, if it is one.
    pub fn mistake_from(&self, step: usize) -> Option<&Mistake> {
        self.mistakes().get(self.next_from(step)).filter(|mistake| mistake.step == step + 1)
    }

    /// Returns whether there is news.
    pub fn tick(&mut self, shared: &mut Shared) -> bool {
        let Some(pending) = &self.pending else { return false };
        if let Some(answer) = pending.answer() {
            (self.review, self.pending) = (shared.attempt("This game cannot be reviewed", answer), None);
            if let Some(why) = self.review.as_mut().and_then(|review| review.notice.take()) {
                let alert = crate::session::Alert::ignored_net(&why);
                shared.show_error(alert.title, &alert.error);
            }
            return true;
        }
        let now = self.progress.lock().map_or(self.progress_shown, |progress| *progress);
        std::mem::replace(&mut self.progress_shown, now) != now
    }

    /// The time until the progress is looked at again.
    pub fn next_tick(&self) -> Option<Duration> {
        self.pending.is_some().then_some(INTERVAL)
    }
}

/// Where a mistake is shown: at the position that it was made in.
pub fn step_before(mistake: &Mistake) -> usize {
    mistake.step - 1
}

fn judge(
    (): &mut (),
    (subject, cache, progress): (Reviewable, NetCache, Arc<Mutex<Progress>>),
) -> Result<Review> {
    subject.review(&cache, &|share| {
        if let Ok(mut progress) = progress.lock() {
            *progress = (100.0 * share) as u16;
        }
    })
}
