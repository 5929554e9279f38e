//! A board as it is shown from one frame to the next: its scene, its animation and how far it is scrolled.

use std::f32::consts::PI;
use std::time::Duration;

use ratatui::layout::{Position, Rect};

use super::animation::{Animation, Phase, ease};
use super::face::Face;
use super::geometry::{Contents, Geometry, scrolled};
use super::marks::Marks;
use super::scene::Scene;
use super::{edges, tile};
use crate::diagnostic::Result;
use crate::engine::{self, Cell, Direction, Input, Motion, Spot, TileEvent};
use crate::script::Script;
use crate::tui::paint::colour::{WHITE, mix};
use crate::tui::paint::{Canvas, Palette, Patch, ROW};

/// How many columns or rows one key or one notch of the wheel scrolls.
const SCROLL_STEP: isize = 3;
/// How far every other tile is tinted where tiles touch.
const CHEQUER_TINT: f32 = 0.07;
/// A merged tile glows towards white, in a few steps so that most frames change few cells.
const GLOW_STEPS: f32 = 4.0;
const GLOW_A_STEP: f32 = 0.06;
/// The part of its size that a new tile grows from.
const FIRST_SIZE: f32 = 0.3;

/// Drawing it never calls the mod.
pub struct BoardView {
    scene: Scene,
    animation: Option<Animation>,
    /// Whether tiles must leave room for a cursor, shown or not.
    pub has_cursor: bool,
    /// As it was last drawn.
    geometry: Option<Geometry>,
    /// Whether the last frame began or ceased to crop it, which the keys in that frame could not know.
    has_cropping_changed: bool,
    /// Where a board that is larger than the window is scrolled to, and a cell to bring into view.
    first: Cell,
    wanted: Option<Cell>,
}

impl BoardView {
    /// Shows `scene` at rest, from its top left corner.
    pub fn new(scene: Scene, has_cursor: bool) -> Self {
        Self {
            scene,
            animation: None,
            has_cursor,
            geometry: None,
            has_cropping_changed: false,
            first: Cell::default(),
            wanted: None,
        }
    }

    /// What is shown once any animation is over.
    pub fn scene(&self) -> &Scene {
        &self.scene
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
        let ((scene, drawn), events) = (Scene::new(script, position), &motion.events[..]);
        self.animation = speed.and_then(|speed| Animation::new(&self.scene, &scene, events, speed));
        self.scene = scene;
        // When little moves, that is where the player is looking.
        if let [TileEvent::Slid { to, .. }] | [TileEvent::Slid { to, .. }, TileEvent::Slid { .. }] = events {
            self.bring_into_view(*to);
        }
        drawn
    }

    /// Fits the board to what is shown now. Call it for a new game: within one, the board keeps its size.
    pub fn measure_again(&mut self) {}

    /// Lets time pass, and returns whether the board needs drawing again. `script` draws the next stage.
    pub fn tick(&mut self, _script: &Script) -> bool {
        let was_running = self.animation.is_some();
        self.animation.take_if(|animation| animation.phase().is_none());
        std::mem::take(&mut self.has_cropping_changed) || was_running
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
        let step = |from: usize, by: i64| from.saturating_add_signed(SCROLL_STEP * by as isize);
        self.first = Cell { x: step(self.first.x, dx), y: step(self.first.y, dy) };
    }

    /// Whether the last frame had room for only a part of the board.
    pub fn is_cropped(&self) -> bool {
        self.geometry.is_some_and(|geometry| geometry.shown != self.scene.size)
    }

    /// The cell that the last frame had at `point`.
    pub fn cell_at(&self, point: Position) -> Option<Cell> {
        self.geometry?.cell_at(point).filter(|&cell| self.scene.size.contains(cell))
    }

    /// The cell, or the place in the margin, that the last frame had at `point`. Never a hole.
    pub fn spot_at(&self, point: Position) -> Option<Spot> {
        self.cell_at(point).filter(|&cell| !self.scene.is_hole(cell)).map(Spot::from)
    }

    /// Where the last frame had it.
    pub fn geometry(&self) -> Option<&Geometry> {
        self.geometry.as_ref()
    }

    /// Whether the last frame left out columns, and whether it left out rows.
    pub fn overflow(&self) -> (bool, bool) {
        let size = self.scene.size;
        let shown = self.geometry.map_or(size, |geometry| geometry.shown);
        (shown.width() < size.width(), shown.height() < size.height())
    }

    /// The text of `cell` that the last frame had no room for.
    pub fn hidden_text(&self, _cell: Cell) -> Option<String> {
        None
    }

    /// Draws `marks` on the board that has just been drawn.
    pub fn draw_marks(&self, canvas: &mut Canvas, marks: &Marks) {
        if let Some(Input::Move(direction)) = marks.hint {
            self.draw_pointer(canvas, direction);
        }
        let cursor = marks.cursor.and_then(|spot| spot.cell(self.scene.size));
        for cell in marks.selection.map(|(from, _)| from).into_iter().chain(cursor) {
            self.draw_cursor(canvas, cell);
        }
    }

    /// Where it would be drawn in `area`, if there is room at all.
    pub fn fit(&self, area: Rect, palette: &Palette) -> Option<Geometry> {
        let contents =
            Contents { size: self.scene.size, widest: self.scene.widest, has_cursor: self.has_cursor };
        Geometry::fit(contents, area, palette)
    }

    /// Draws it where [`fit`](Self::fit) has found room.
    pub fn draw(&mut self, canvas: &mut Canvas, mut geometry: Geometry) {
        let (size, shown, wanted) = (self.scene.size, geometry.shown, self.wanted.take());
        self.first = Cell {
            x: scrolled(self.first.x, wanted.map(|cell| cell.x), shown.width(), size.width()),
            y: scrolled(self.first.y, wanted.map(|cell| cell.y), shown.height(), size.height()),
        };
        geometry.first = self.first;
        self.has_cropping_changed = self.is_cropped() != (shown != size);
        self.geometry = Some(geometry);
        canvas.fill(geometry.frame, canvas.palette.theme.board);
        canvas.clipped(geometry.frame, |canvas| {
            match self.animation.as_ref().and_then(|animation| Some((animation, animation.phase()?))) {
                None => self.draw_still(canvas, &geometry, &self.scene.faces),
                Some((animation, Phase::Sliding(part))) => {
                    self.draw_sliding(canvas, &geometry, animation, part)
                }
                Some((animation, Phase::Changing(part))) => {
                    self.draw_changing(canvas, &geometry, animation, part)
                }
            }
        });
        edges::draw_scroll_bars(canvas, &geometry, size);
    }

    fn draw_still(&self, canvas: &mut Canvas, geometry: &Geometry, faces: &[Face]) {
        for cell in geometry.cells() {
            let (face, patch) = (&faces[self.scene.size.index(cell)], geometry.tile(cell));
            let mut ground = face.ground(canvas.palette);
            // With no gaps, a faint chequer tells like tiles apart.
            if geometry.gap() == (0, 0) && (cell.x + cell.y) % 2 == 1 && canvas.palette.blends() {
                ground = mix(ground, canvas.palette.ink_on(ground), CHEQUER_TINT);
            }
            tile::draw(canvas, face, patch, patch, ground);
        }
    }

    fn draw_sliding(&self, canvas: &mut Canvas, geometry: &Geometry, animation: &Animation, part: f32) {
        self.draw_still(canvas, geometry, &animation.staying);
        let between = |from: i32, to: i32, step: i32| {
            from + ((to - from) as f32 * ease(part) / step as f32).round() as i32 * step
        };
        for (from, to, face) in &animation.slides {
            let (from, to) = (geometry.tile(*from), geometry.tile(*to));
            let step = grain(canvas.palette, from);
            let patch = Patch { x: between(from.x, to.x, 1), y: between(from.y, to.y, step), ..from };
            if canvas.reaches(patch) {
                tile::draw(canvas, face, patch, patch, face.ground(canvas.palette));
            }
        }
    }

    fn draw_changing(&self, canvas: &mut Canvas, geometry: &Geometry, animation: &Animation, part: f32) {
        let (palette, size) = (canvas.palette, self.scene.size);
        let faces = |index: usize| (&animation.arrived[index], &self.scene.faces[index]);
        let under =
            (0..size.area()).map(faces).map(|(old, new)| if new.is_flat() { new } else { old }.clone());
        self.draw_still(canvas, geometry, &under.collect::<Vec<_>>());
        for cell in geometry.cells() {
            let ((old, new), patch) = (faces(size.index(cell)), geometry.tile(cell));
            let step = grain(palette, patch);
            let scaled = |scale: f32| {
                let lost = |side: i32| (side as f32 * (1.0 - scale) / 2.0).round() as i32;
                patch.grown(-lost(patch.width), -lost(patch.height) / step * step)
            };
            if animation.merged[size.index(cell)] {
                let (swell, (gap_x, gap_y)) = ((part * PI).sin(), geometry.gap());
                let out = |gap: i32| (gap as f32 * swell).round() as i32;
                let glow = if palette.blends() { (swell * GLOW_STEPS).round() * GLOW_A_STEP } else { 0.0 };
                let body = patch.grown(out(gap_x), out(gap_y) / step * step);
                tile::draw(canvas, new, patch, body, mix(new.ground(palette), WHITE, glow));
            } else if old != new && !new.is_flat() {
                tile::draw(
                    canvas,
                    new,
                    patch,
                    scaled(FIRST_SIZE + (1.0 - FIRST_SIZE) * ease(part)),
                    new.ground(palette),
                );
            } else if old != new && !old.is_flat() {
                tile::draw(canvas, old, patch, scaled(1.0 - ease(part)), old.ground(palette));
            }
        }
    }

    /// Marks `cell` on the board that has just been drawn.
    pub fn draw_cursor(&self, canvas: &mut Canvas, cell: Cell) {
        if let Some(geometry) = self.geometry
            && self.scene.size.contains(cell)
        {
            let face = &self.scene.faces[self.scene.size.index(cell)];
            canvas.clipped(geometry.frame, |canvas| {
                tile::draw_cursor(canvas, face, geometry.tile(cell), geometry.gap())
            });
        }
    }

    /// Points out `direction` beside the board that has just been drawn.
    pub fn draw_pointer(&self, canvas: &mut Canvas, direction: Direction) {
        if let Some(geometry) = &self.geometry {
            edges::draw_pointer(canvas, geometry, direction);
        }
    }
}

/// How many pixels a tile moves up or down at a time.
fn grain(palette: &Palette, tile: Patch) -> i32 {
    if palette.abilities.unicode && !palette.is_mono() && tile.height >= 2 * ROW { 1 } else { ROW }
}
