//! A board as it is shown from one frame to the next: its scene, its animation and how far it is scrolled.

use std::rc::Rc;
use std::time::{Duration, Instant};

use ratatui::layout::{Position, Rect};

use super::animation::Animation;
use super::geometry::Geometry;
use super::marks::Marks;
use super::needs::Needs;
use super::painter::Painter;
use super::reel::{Reel, SHORTEST_STAGE};
use super::scene::Scene;
use super::{clues, edges, notes, pointing};
use crate::diagnostic::Result;
use crate::engine::{self, Cell, Direction, Motion, Spot, TileEvent};
use crate::script::Script;
use crate::tui::paint::{Canvas, Palette};

/// How many columns or rows one key or one notch of the wheel scrolls.
const SCROLL_STEP: i32 = 3;
/// If the mod takes this long to draw a position, the first stage waits for a frame, so that the key is answered.
const SLOW_SCENE: Duration = Duration::from_millis(5);

/// Drawing it never calls the mod.
pub struct BoardView {
    scene: Rc<Scene>,
    needs: Needs,
    animation: Option<Animation>,
    /// The stages that follow the animation.
    reel: Option<Reel>,
    /// Whether tiles should leave room for a cursor, shown or not.
    pub has_cursor: bool,
    /// As it was last drawn.
    geometry: Option<Geometry>,
    /// Whether the last frame began or ceased to crop it, which the keys in that frame could not know.
    has_cropping_changed: bool,
    /// The columns and rows that are scrolled away, and a cell to bring into view.
    first: (i32, i32),
    wanted: Option<Cell>,
}

impl BoardView {
    /// Shows `scene` at rest, from its top left corner.
    pub fn new(scene: Scene, has_cursor: bool) -> Self {
        Self {
            needs: Needs::of(&scene),
            scene: Rc::new(scene),
            animation: None,
            reel: None,
            has_cursor,
            geometry: None,
            has_cropping_changed: false,
            first: (0, 0),
            wanted: None,
        }
    }

    /// What is shown once any animation is over.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The mod's status line, as of the stage that is being shown.
    pub fn status(&self) -> &str {
        let scene = self.animation.as_ref().map_or(&self.scene, |animation| &animation.after);
        scene.status.as_deref().unwrap_or_default()
    }

    /// Goes on to `position`, at `speed` or else at once. An animation that still runs is cut short.
    /// Fails if a hook that draws did, and then shows the position without that hook.
    pub fn show(
        &mut self,
        script: &Script,
        position: &engine::Position,
        motion: &Motion,
        speed: Option<f32>,
    ) -> Result<()> {
        let began = Instant::now();
        let (scene, drawn) = Scene::new(script, position);
        let before = std::mem::replace(&mut self.scene, Rc::new(scene));
        (self.animation, self.reel) = (None, None);
        // Another board has no way here from the last one, and cannot keep its place.
        let is_same_board = before.size == self.scene.size && before.style.shape == self.scene.style.shape;
        if !is_same_board || (drawn.is_ok() && !self.needs.bounds.holds(&self.scene)) {
            self.measure_again();
        }
        match speed.filter(|_| is_same_board) {
            Some(speed) if !motion.frames.is_empty() => {
                self.reel = Some(Reel::new(&motion.frames, self.scene.clone(), speed));
                if began.elapsed() < SLOW_SCENE {
                    self.start_stage(before, script);
                } else {
                    self.animation = Some(
                        Animation::new(before.clone(), before, &[], speed).into_stage(SHORTEST_STAGE, speed),
                    );
                }
                return drawn;
            }
            Some(speed) => {
                let animation = Animation::new(before, self.scene.clone(), &motion.events, speed);
                self.animation = animation.phase().is_some().then_some(animation);
            }
            None => {}
        }
        self.follow(&motion.events);
        drawn
    }

    /// Fits the board to what is shown now. Call it for a new game: within one, the board keeps its size.
    pub fn measure_again(&mut self) {
        self.needs = Needs::of(&self.scene);
    }

    fn start_stage(&mut self, shown: Rc<Scene>, script: &Script) {
        match self.reel.as_mut().and_then(|reel| reel.next(shown, script)) {
            Some((animation, events)) => {
                self.animation = Some(animation);
                self.follow(&events);
            }
            None => self.reel = None,
        }
    }

    /// When little moves, that is where the player is looking.
    fn follow(&mut self, events: &[TileEvent]) {
        if let [TileEvent::Slid { to, .. }] | [TileEvent::Slid { to, .. }, TileEvent::Slid { .. }] = events {
            self.bring_into_view(*to);
        }
    }

    /// Lets time pass, and returns whether the board needs drawing again. `script` draws the next stage.
    pub fn tick(&mut self, script: &Script) -> bool {
        let was_running = self.animation.is_some();
        if let Some(over) = self.animation.take_if(|animation| animation.phase().is_none()) {
            self.start_stage(over.after, script);
        }
        std::mem::take(&mut self.has_cropping_changed) || was_running
    }

    /// Whether stages of the last input are still to come.
    pub fn has_stages_left(&self) -> bool {
        self.reel.is_some()
    }

    /// The time until the next frame, while something moves.
    pub fn next_tick(&self) -> Option<Duration> {
        if self.has_cropping_changed {
            return Some(Duration::ZERO);
        }
        self.animation.as_ref().map(Animation::next_frame)
    }

    /// Has the next frame scroll to `cell`, if it must.
    pub fn bring_into_view(&mut self, cell: Cell) {
        self.wanted = Some(cell);
    }

    /// Moves the view over a board that is larger than the window.
    pub fn scroll(&mut self, direction: Direction) {
        let (dx, dy) = direction.delta();
        self.first = (self.first.0 + SCROLL_STEP * dx as i32, self.first.1 + SCROLL_STEP * dy as i32);
    }

    /// Where the last frame had it.
    pub fn geometry(&self) -> Option<&Geometry> {
        self.geometry.as_ref()
    }

    /// Whether the last frame left out columns, and whether it left out rows.
    pub fn overflow(&self) -> (bool, bool) {
        self.geometry.as_ref().map(Geometry::overflow).unwrap_or_default()
    }

    /// Whether the last frame had room for only a part of the board.
    pub fn is_cropped(&self) -> bool {
        self.overflow() != (false, false)
    }

    fn painter(&self) -> Option<Painter<'_>> {
        Some(Painter { scene: &self.scene, geometry: self.geometry.as_ref()? })
    }

    /// The cell, or the place in the margin, that the last frame had at `point`. Never a hole.
    pub fn spot_at(&self, point: Position) -> Option<Spot> {
        pointing::spot_at(self.painter()?, point)
    }

    /// Those that the last frame showed, which are no holes.
    pub fn cells_in_view(&self) -> impl Iterator<Item = Cell> {
        self.painter().into_iter().flat_map(Painter::tiles).map(|(cell, _)| cell)
    }

    /// The text of `cell` that the last frame had no room for, in full: its label, its corner, its note, and the
    /// clues of its row and column.
    pub fn hidden_text(&self, cell: Cell) -> Option<String> {
        let painter = self.painter().filter(|painter| painter.shows(cell))?;
        let hidden = [notes::hidden(painter, cell), clues::hidden(painter, cell)].concat();
        (!hidden.is_empty()).then(|| hidden.join(" · "))
    }

    /// Where it would be drawn in `area`, if there is room at all.
    pub fn fit(&self, area: Rect, palette: &Palette) -> Option<Geometry> {
        Geometry::fit(&self.needs, self.has_cursor, area, palette)
    }

    /// Draws it where [`fit`](Self::fit) has found room.
    pub fn draw(&mut self, canvas: &mut Canvas, geometry: Geometry) {
        let geometry = geometry.scrolled(self.first, self.wanted.take());
        self.has_cropping_changed = self.overflow() != geometry.overflow();
        (self.first, self.geometry) = (geometry.first, Some(geometry));
        match &self.animation {
            Some(animation) => Painter::draw_animation(canvas, &geometry, animation),
            None => Painter { scene: &self.scene, geometry: &geometry }.draw(canvas),
        }
        edges::draw_scroll_bars(canvas, &geometry);
    }

    /// Draws `marks` on the board that has just been drawn.
    pub fn draw_marks(&self, canvas: &mut Canvas, marks: &Marks) {
        if let Some(painter) = self.painter() {
            marks.draw(canvas, painter);
        }
    }
}
