//! Feeds a board with the steps of an animation, on the thread that draws.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use super::view::BoardView;
use crate::diagnostic::Result;
use crate::engine::{Motion, Position};
use crate::script::Script;
use crate::session::{Animation, Scene, cell_to_follow};

#[derive(Default)]
pub struct Animator(Option<Animation>);

impl Animator {
    pub fn now() -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    pub fn show(
        &mut self,
        board: &mut BoardView,
        script: &Script,
        position: &Position,
        motion: &Motion,
        speed: Option<f32>,
    ) -> Result<()> {
        let (scene, drawn) = Scene::new(script, position);
        let scene = Arc::new(scene);
        self.0 = speed
            .map(|speed| Animation::new(board.scene().clone(), scene.clone(), motion, speed, Self::now()));
        board.show(scene, None);
        if let Some(cell) = cell_to_follow(&motion.events).filter(|_| speed.is_none()) {
            board.bring_into_view(cell);
        }
        self.feed(board, script);
        drawn
    }

    fn feed(&mut self, board: &mut BoardView, script: &Script) {
        if let Some(step) = self.0.as_mut().and_then(|animation| animation.next_step(script, Self::now())) {
            board.show(board.scene().clone(), Some(step));
        }
    }

    pub fn tick(&mut self, board: &mut BoardView, script: &Script) -> bool {
        let was_waiting = self.next_tick().is_some();
        self.feed(board, script);
        board.tick() || was_waiting
    }

    pub fn next_tick(&self) -> Option<Duration> {
        Some(self.0.as_ref()?.due()?.saturating_sub(Self::now()))
    }
}
