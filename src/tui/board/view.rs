//! A board as it is shown from one frame to the next: its scene, its animation and how far it is scrolled.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::layout::{Position, Rect};

use super::geometry::Geometry;
use super::marks::Highlights;
use super::needs::Needs;
use super::painter::Painter;
use super::{clues, edges, notes, pointing};
use crate::engine::{Cell, Direction, Spot};
use crate::session::{Scene, Step};
use crate::tui::paint::{Canvas, Palette};

/// The time from one frame to the next, at 60 a second.
pub const FRAME: Duration = Duration::from_micros(16_667);
/// How many columns or rows one key or one notch of the wheel scrolls.
const SCROLL_STEP: i32 = 3;

/// Drawing it never calls the mod.
pub struct BoardView {
    scene: Arc<Scene>,
    needs: Needs,
    /// The step that is shown, and when it started.
    step: Option<(Arc<Step>, Instant)>,
    /// Whether the last frame showed that step unfinished, or has not shown it yet.
    is_moving: bool,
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
    pub fn new(scene: Arc<Scene>, has_cursor: bool) -> Self {
        Self {
            needs: Needs::of(scene.for_layout()),
            scene,
            step: None,
            is_moving: false,
            has_cursor,
            geometry: None,
            has_cropping_changed: false,
            first: (0, 0),
            wanted: None,
        }
    }

    /// What is shown once any animation is over.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// The mod's status line, as of the step that is being shown.
    pub fn status(&self) -> &str {
        let scene = self.step.as_ref().map_or(&self.scene, |(step, _)| &step.after);
        scene.status.as_deref().unwrap_or_default()
    }

    /// Shows `step`, and then the scene that it ends at. Without a step, it shows `scene` at once.
    /// A step starts only if it is not the one that is shown already.
    pub fn show(&mut self, scene: Arc<Scene>, step: Option<Arc<Step>>) {
        let before = std::mem::replace(&mut self.scene, scene);
        // A scene whose hooks have failed has no holes, which is no reason to move the board.
        let is_outgrown = !self.scene.is_incomplete && !self.needs.bounds.holds(&self.scene);
        if is_outgrown || !before.has_same_grid(&self.scene) {
            self.measure_again();
        }
        if step.as_ref().map(Arc::as_ptr) != self.step.as_ref().map(|(shown, _)| Arc::as_ptr(shown)) {
            self.wanted = step.as_ref().and_then(|step| step.follow).or(self.wanted);
            self.is_moving = step.is_some();
            self.step = step.map(|step| (step, Instant::now()));
        }
    }

    /// Fits the board to what is shown now. Call it for a new game: within one, the board keeps its size.
    pub fn measure_again(&mut self) {
        self.needs = Needs::of(self.scene.for_layout());
    }

    /// Returns whether the board needs drawing again.
    pub fn tick(&mut self) -> bool {
        let was_moving = self.is_moving;
        self.is_moving = self
            .step
            .as_ref()
            .is_some_and(|(step, started)| started.elapsed() + FRAME < step.slide_time + step.change_time);
        std::mem::take(&mut self.has_cropping_changed) || was_moving
    }

    /// The time until the next frame, while something moves. Frames are counted from the start of the step, so
    /// drawing does not slow them.
    pub fn next_tick(&self) -> Option<Duration> {
        if self.has_cropping_changed {
            return Some(Duration::ZERO);
        }
        let (_, started) = self.step.as_ref().filter(|_| self.is_moving)?;
        Some(FRAME - Duration::from_nanos((started.elapsed().as_nanos() % FRAME.as_nanos()) as u64))
    }

    /// Scrolls for one notch of the mouse wheel: sideways if only the columns overflow.
    pub fn wheel_direction(&self, wheel: Direction) -> Direction {
        match (self.overflow(), wheel) {
            ((true, false), Direction::Up) => Direction::Left,
            ((true, false), Direction::Down) => Direction::Right,
            _ => wheel,
        }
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
        Some(Painter::new(&self.scene, self.geometry.as_ref()?))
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
        match &self.step {
            // A step runs one frame ahead, so that the first frame already shows movement.
            Some((step, started)) => Painter::draw_step(canvas, &geometry, step, started.elapsed() + FRAME),
            None => Painter::new(&self.scene, &geometry).draw(canvas),
        }
        edges::draw_scroll_bars(canvas, &geometry);
    }

    /// Draws `marks` on the board that has just been drawn.
    pub fn draw_marks(&self, canvas: &mut Canvas, marks: &Highlights) {
        if let Some(painter) = self.painter() {
            marks.draw(canvas, painter);
        }
    }
}
