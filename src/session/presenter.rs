//! Keeps the scene, the animation and the cursor up with a game.

use std::sync::Arc;
use std::time::Duration;

use super::cursor::Grid;
use super::{Animation, Cursor, Gesture, Scene, Step, cell_to_follow, visible_events};
use crate::diagnostic::Diagnostic;
use crate::engine::{Cell, Input, Motion, Rules};
use crate::play::Play;

/// What is shown of the board. The mod is not asked to draw until a scene is wanted, so a script that only plays
/// never pays for drawing.
pub(super) struct Presenter {
    scene: Option<Arc<Scene>>,
    animation: Option<Animation>,
    /// The step of the animation that is playing, or the last one.
    pub step: Option<Arc<Step>>,
    pub cursor: Cursor,
    pub scroll_to: Option<Cell>,
    /// Why the latest scene is incomplete, if it is.
    pub error: Option<Diagnostic>,
}

impl Presenter {
    pub fn new(play: &Play) -> Self {
        let cursor = Cursor::new(play.position().board.size());
        Self { scene: None, animation: None, step: None, cursor, scroll_to: None, error: None }
    }

    /// The scene of the current position.
    pub fn scene(&mut self, play: &Play) -> Arc<Scene> {
        let scene = self.scene.get_or_insert_with(|| {
            let (scene, drawn) = Scene::new(play.script(), play.position());
            self.cursor.settle(&Grid { scene: &scene, inputs: play.script().input_kinds() });
            self.error = drawn.err();
            Arc::new(scene)
        });
        scene.clone()
    }

    /// Goes on to the current position of `play` by way of `motion`: at `speed`, or else at once.
    pub fn show(&mut self, play: &Play, motion: &Motion, speed: Option<f32>, now: Duration) {
        self.stop_animation();
        let Some(before) = self.scene.take() else { return };
        let after = self.scene(play);
        match speed {
            Some(speed) => self.animation = Some(Animation::new(before, after, motion, speed, now)),
            None => {
                self.scroll_to =
                    cell_to_follow(&visible_events(&before, &after, &motion.events)).or(self.scroll_to)
            }
        }
        self.tick(play, now);
    }

    /// Starts the next step of the animation, if that is due.
    pub fn tick(&mut self, play: &Play, now: Duration) {
        if let Some(step) =
            self.animation.as_mut().and_then(|animation| animation.next_step(play.script(), now))
        {
            self.step = Some(step);
        }
    }

    /// The uptime at which the next step is due.
    pub fn due(&self) -> Option<Duration> {
        self.animation.as_ref()?.due()
    }

    pub fn stop_animation(&mut self) {
        (self.animation, self.step) = (None, None);
    }

    /// Has the cursor follow `gesture`, and returns the input that it completes.
    pub fn follow(&mut self, gesture: Gesture, play: &Play) -> Option<Input> {
        let scene = self.scene(play);
        let input = self.cursor.follow(gesture, &Grid { scene: &scene, inputs: play.script().input_kinds() });
        // The board must not scroll away from under a pointer.
        if gesture.is_at_cursor() {
            self.scroll_to_cursor(play);
        }
        input
    }

    /// Brings the cursor to the place where `input` begins, if it has one.
    pub fn point_to(&mut self, input: &Input, play: &Play) {
        if let Some(scene) = &self.scene
            && self.cursor.point_to(input, &Grid { scene, inputs: play.script().input_kinds() })
        {
            self.scroll_to_cursor(play);
        }
    }

    pub fn scroll_to_cursor(&mut self, play: &Play) {
        self.scroll_to = Some(self.cursor.nearest_cell(play.position().board.size()));
    }
}
