//! Plays the stages that a mod has ended with `game:frame()`, one animation after another.
//!
//! The mod is asked how a stage looks only when its turn comes, so a long cascade holds up no key.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::animation::{Animation, FRAME};
use super::scene::Scene;
use crate::engine::{Frame, TileEvent};
use crate::script::Script;

/// The longest that all stages take at the usual speed.
const LONGEST: Duration = Duration::from_secs(3);
/// Stages are skipped rather than given less time than this.
pub const SHORTEST_STAGE: Duration = FRAME.saturating_mul(2);

/// The stages that are yet to be shown.
pub struct Reel {
    frames: VecDeque<Frame>,
    /// How the last of them looks.
    end: Rc<Scene>,
    speed: f32,
    deadline: Instant,
}

impl Reel {
    /// Starts the clock for `frames`, the last of which looks like `end`.
    pub fn new(frames: &[Frame], end: Rc<Scene>, speed: f32) -> Self {
        let deadline = Instant::now() + LONGEST.div_f32(speed);
        Self { frames: frames.iter().cloned().collect(), end, speed, deadline }
    }

    /// The way from `shown` to the next stage, and what happens on it. `None` after the last.
    pub fn next(&mut self, shown: Rc<Scene>, script: &Script) -> Option<(Animation, Vec<TileEvent>)> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        let affordable = time_left.div_duration_f32(SHORTEST_STAGE).max(1.0) as usize;
        let skipped = self.frames.len().checked_sub(1)? / affordable;
        self.frames.drain(..skipped);
        let Frame { mut events, position } = self.frames.pop_front()?;
        if skipped > 0 {
            events.clear();
        }
        if !self.frames.is_empty() {
            let (scene, drawn) = Scene::new(script, &position);
            // Without its hooks, a stage could show what they hide.
            if drawn.is_ok() && scene.size == shown.size {
                let share = (time_left / (self.frames.len() as u32 + 1)).max(SHORTEST_STAGE);
                let animation = Animation::new(shown, Rc::new(scene), &events, self.speed);
                return Some((animation.into_stage(share, self.speed), events));
            }
            self.frames.clear();
            events.clear();
        }
        Some((Animation::new(shown, self.end.clone(), &events, self.speed), events))
    }
}
