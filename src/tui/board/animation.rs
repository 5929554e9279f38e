//! Gets from one scene to the next: first tiles slide, then the cells that look different change.
//!
//! It goes by faces rather than tiles, so it shows no change that a mod has hidden.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::face::Face;
use super::scene::Scene;
use super::slides::{self, Slide};
use crate::engine::TileEvent;

/// The time from one frame to the next, at 60 a second.
pub const FRAME: Duration = Duration::from_micros(16_667);
const SLIDING: Duration = Duration::from_millis(100);
const CHANGING: Duration = Duration::from_millis(120);

/// The way from one scene to the next.
pub struct Animation {
    started: Instant,
    sliding: Duration,
    changing: Duration,
    /// Whether tiles come softly to rest, which they do not if they may have further to go.
    is_eased: bool,
    pub(super) before: Rc<Scene>,
    pub(super) after: Rc<Scene>,
    pub(super) slides: Vec<Slide>,
    /// What lies in each cell while tiles slide, and once they have arrived.
    pub(super) staying: Vec<Face>,
    pub(super) arrived: Vec<Face>,
    /// For each cell, whether tiles merge in it.
    pub(super) merged: Vec<bool>,
}

/// What an animation is doing, and how much of that is done, from 0 to 1.
#[derive(Clone, Copy)]
pub enum Phase {
    Sliding(f32),
    Changing(f32),
}

impl Animation {
    /// The longest that it takes at the usual speed.
    pub const LENGTH: Duration = SLIDING.saturating_add(CHANGING);

    /// Between two scenes of one size. If there is nothing to see, it is over at once.
    pub(super) fn new(before: Rc<Scene>, after: Rc<Scene>, events: &[TileEvent], speed: f32) -> Self {
        let (size, slides) = (after.size, slides::visible(&before, &after, events));
        let (mut filled, mut merged) = (vec![false; size.area()], vec![false; size.area()]);
        for event in events {
            match *event {
                TileEvent::Appeared(cell) => filled[size.index(cell)] = true,
                TileEvent::Merged(cell) => {
                    (filled[size.index(cell)], merged[size.index(cell)]) = (true, true)
                }
                TileEvent::Slid { .. } | TileEvent::Vanished { .. } => {}
            }
        }
        for slide in &slides {
            filled[size.index(slide.to)] = true;
        }
        let mut staying = before.faces.clone();
        for index in slides.iter().map(|slide| size.index(slide.from)) {
            staying[index] = if filled[index] { &after.blank } else { &after.faces[index] }.clone();
        }
        let mut arrived = staying.clone();
        for slide in &slides {
            arrived[size.index(slide.to)] = before.face(slide.from).clone();
        }
        let length =
            |usual: Duration, needed: bool| if needed { usual.div_f32(speed) } else { Duration::ZERO };
        let (sliding, changing) =
            (length(SLIDING, !slides.is_empty()), length(CHANGING, arrived != after.faces));
        let started = Instant::now();
        Self { started, sliding, changing, is_eased: true, before, after, slides, staying, arrived, merged }
    }

    /// As a stage that others follow, which takes `most` at most. One with nothing to see is a pause.
    pub(super) fn into_stage(mut self, most: Duration, speed: f32) -> Self {
        if (self.sliding + self.changing).is_zero() {
            self.changing = CHANGING.div_f32(speed);
        }
        let part = most.div_duration_f32(self.sliding + self.changing).min(1.0);
        Self {
            sliding: self.sliding.mul_f32(part),
            changing: self.changing.mul_f32(part),
            is_eased: false,
            ..self
        }
    }

    /// The time until the next frame. Frames are counted from the start, so drawing does not slow them.
    pub(super) fn next_frame(&self) -> Duration {
        FRAME - Duration::from_nanos((self.started.elapsed().as_nanos() % FRAME.as_nanos()) as u64)
    }

    /// `None` once it is over. It runs a frame ahead, so that the first frame already shows movement.
    pub(super) fn phase(&self) -> Option<Phase> {
        let time = self.started.elapsed() + FRAME;
        match time.checked_sub(self.sliding) {
            None => {
                let part = time.div_duration_f32(self.sliding);
                Some(Phase::Sliding(if self.is_eased { ease(part) } else { part }))
            }
            Some(time) => {
                (time < self.changing).then(|| Phase::Changing(time.div_duration_f32(self.changing)))
            }
        }
    }
}

/// Starts fast and comes softly to rest.
pub fn ease(part: f32) -> f32 {
    1.0 - (1.0 - part).powi(2)
}
