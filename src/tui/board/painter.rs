//! Draws the cells of a board, at rest or on their way to the next scene.

use super::face::SpriteColours;
use std::f32::consts::PI;

use super::brush::{Brush, picture};
use super::face::is_bright;
use super::geometry::Geometry;
use super::{borders, clues, label};
use crate::engine::{Cell, Shape};
use crate::mods::Rgb;
use crate::session::Scene;
use crate::session::Sprite;
use crate::session::{Background, Step};
use crate::tui::paint::colour::{BLACK, WHITE, mix};
use crate::tui::paint::{Canvas, Palette, PixelRect, ROW};
use std::time::Duration;

/// How far every other tile is tinted where tiles touch.
const CHEQUER_TINT: f32 = 0.07;
/// A merged tile glows towards white, in a few steps so that most frames change few cells.
const GLOW_STEPS: f32 = 4.0;
const GLOW_A_STEP: f32 = 0.06;
/// The part of its size that a new tile grows from.
const FIRST_SIZE: f32 = 0.3;

/// A scene in its place on the screen.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub scene: &'a Scene,
    pub geometry: &'a Geometry,
    has_corners: bool,
    /// Whether the floor only fences cells in, and so leaves their colours to the host.
    is_floor_a_fence: bool,
    /// Whether the floor is bright all over. Inverting that would mark nothing, and look like a wall.
    is_floor_bright: bool,
}

/// Starts fast and comes softly to rest.
fn ease(part: f32) -> f32 {
    1.0 - (1.0 - part).powi(2)
}

impl<'a> Painter<'a> {
    pub fn new(scene: &'a Scene, geometry: &'a Geometry) -> Self {
        let floors = || scene.size.cells().filter(|&cell| !scene.is_hole(cell)).map(|cell| scene.floor(cell));
        let is_bright =
            |floor: &Sprite| matches!(floor.background, Background::Colour(colour) if is_bright(colour));
        Self {
            scene,
            geometry,
            has_corners: scene.sprites().any(|sprite| !sprite.corner.is_empty()),
            is_floor_a_fence: scene.has_borders()
                && floors().flatten().all(|floor| floor.is_transparent() && floor.art.is_none()),
            is_floor_bright: floors().all(|floor| floor.is_some_and(is_bright)),
        }
    }

    /// The floor, if it decides the colour of `cell`.
    fn paving(self, cell: Cell) -> Option<&'a Sprite> {
        self.scene.floor(cell).filter(|_| !self.is_floor_a_fence)
    }

    /// The cells that are in view and are no holes, with their places.
    pub fn tiles(self) -> impl Iterator<Item = (Cell, PixelRect)> {
        let cells = self.scene.size.cells().filter(move |&cell| self.shows(cell));
        cells.map(move |cell| (cell, self.geometry.tile(cell)))
    }

    /// Whether `cell` is in view and is no hole.
    pub fn shows(self, cell: Cell) -> bool {
        !self.scene.is_hole(cell) && self.geometry.shows(cell)
    }

    /// What a tile that lies on `cell` is drawn with.
    pub fn brush(self, cell: Cell) -> Brush<'a> {
        let (symbols, has_corners) = (&self.scene.style.symbols, self.has_corners);
        let floor_corner = self.scene.floor(cell).map_or("", |floor| &floor.corner);
        Brush { spacing: self.geometry.spacing, symbols, has_corners, floor_corner }
    }

    /// Draws the scene at rest.
    pub fn draw(self, canvas: &mut Canvas) {
        self.draw_around(canvas, &self.scene.tiles, |canvas| self.draw_faces(canvas, &self.scene.tiles));
    }

    /// Draws `step` as it stands after `time`.
    pub fn draw_step(canvas: &mut Canvas, geometry: &Geometry, step: &Step, time: Duration) {
        if time < step.slide_time {
            let (before, part) =
                (Painter::new(&step.before, geometry), time.div_duration_f32(step.slide_time));
            return before.draw_around(canvas, &step.resting, |canvas| {
                before.draw_faces(canvas, &step.resting);
                before.draw_slides(canvas, step, if step.is_eased { ease(part) } else { part });
            });
        }
        let (after, time) = (Painter::new(&step.after, geometry), time - step.slide_time);
        if time >= step.change_time {
            return after.draw(canvas);
        }
        let part = time.div_duration_f32(step.change_time);
        after.draw_around(canvas, &after.scene.tiles, |canvas| after.draw_changes(canvas, step, part));
    }

    /// Draws all that stays put, under and over the tiles. `faces` are those that lie on the floor.
    fn draw_around(self, canvas: &mut Canvas, faces: &[Sprite], draw_tiles: impl FnOnce(&mut Canvas)) {
        let (spacing, size) = (self.geometry.spacing, self.scene.size);
        canvas.clipped(self.geometry.clip(), |canvas| {
            for (_, tile) in self.tiles().filter(|_| !spacing.touches()) {
                spacing.form.fill(canvas, spacing.with_gap(tile), canvas.palette.theme.board);
            }
            for (cell, tile) in self.tiles() {
                self.draw_floor(canvas, cell, tile, &faces[size.index(cell)]);
            }
            draw_tiles(canvas);
            for (cell, tile) in self.tiles() {
                self.brush(cell).draw_floor_corner(canvas, &faces[size.index(cell)], tile);
            }
            borders::draw(canvas, self);
        });
        clues::draw(canvas, self);
    }

    fn draw_floor(self, canvas: &mut Canvas, cell: Cell, tile: PixelRect, face: &Sprite) {
        let (palette, brush, floor) = (canvas.palette, self.brush(cell), self.scene.floor(cell));
        let ground = self.floor_colour(cell, palette);
        brush.spacing.form.fill(canvas, tile, ground);
        if let Some(floor) = floor {
            brush.draw_figure(canvas, floor, tile, tile, ground);
        }
        if face.is_marked() || picture(face, tile, palette).is_some() {
            return;
        }
        // Where nothing else would show that there is a cell, a dot does.
        let is_lost = palette.is_mono()
            || (brush.spacing.touches() && self.paving(cell).is_none() && !self.has_chequer(palette));
        match floor {
            Some(floor) if floor.is_marked() => brush.draw_text(canvas, floor, tile, ground),
            _ if is_lost => label::draw_small(canvas, "·", tile, palette.ink_on(ground)),
            _ => {}
        }
    }

    fn draw_faces(self, canvas: &mut Canvas, faces: &[Sprite]) {
        for (cell, tile) in self.tiles() {
            self.draw_face(canvas, &faces[self.scene.size.index(cell)], cell, tile);
        }
    }

    fn draw_face(self, canvas: &mut Canvas, face: &Sprite, cell: Cell, body: PixelRect) {
        let ground = self.colour(face, cell, canvas.palette);
        self.brush(cell).draw(canvas, face, self.geometry.tile(cell), body, ground);
    }

    fn draw_slides(self, canvas: &mut Canvas, animation: &Step, part: f32) {
        let (palette, grain) = (canvas.palette, self.grain(canvas.palette));
        let along = |length: i32, step: i32| (length as f32 * part / step as f32).round() as i32 * step;
        for slide in &animation.slides {
            let (from, to) = (self.geometry.tile(slide.from), self.geometry.tile(slide.to));
            let tile = from.moved((along(to.x - from.x, 1), along(to.y - from.y, grain)));
            if canvas.reaches(tile) {
                let face = self.scene.tile(slide.from);
                let ground = match self.shows_floor(face, palette) {
                    true => self.floor_colour(slide.from, palette),
                    false => face.ground(palette),
                };
                self.brush(slide.from).draw(canvas, face, tile, tile, ground);
            }
        }
    }

    fn draw_changes(self, canvas: &mut Canvas, animation: &Step, part: f32) {
        let palette = canvas.palette;
        let mut merged = Vec::new();
        for (cell, tile) in self.tiles() {
            let index = self.scene.size.index(cell);
            let (old, new) = (&animation.arrived[index], self.scene.tile(cell));
            let [was_picture, is_picture] = [old, new].map(|face| picture(face, tile, palette).is_some());
            let grown = self.scaled(tile, FIRST_SIZE + (1.0 - FIRST_SIZE) * ease(part), palette);
            let shrunk = self.scaled(tile, 1.0 - ease(part), palette);
            if old != new && animation.merges.contains(&cell) {
                merged.push(cell);
            } else if old == new || (was_picture && is_picture) || (old.has_lines() && new.has_lines()) {
                // A figure that only turns or lights up would flicker if it grew anew.
                self.draw_face(canvas, new, cell, tile);
            } else if new.is_transparent() && !is_picture {
                self.draw_face(canvas, new, cell, tile);
                if was_picture || !old.is_transparent() {
                    self.draw_face(canvas, old, cell, shrunk);
                }
            } else {
                self.draw_face(canvas, old, cell, if is_picture { shrunk } else { tile });
                self.draw_face(canvas, new, cell, grown);
            }
        }
        for cell in merged {
            self.draw_merged(canvas, cell, part);
        }
    }

    fn draw_merged(self, canvas: &mut Canvas, cell: Cell, part: f32) {
        let (face, tile) = (self.scene.tile(cell), self.geometry.tile(cell));
        let (palette, spacing, swell) = (canvas.palette, self.geometry.spacing, (part * PI).sin());
        let (out, grain) = (|gap: i32| (gap as f32 * swell).round() as i32, self.grain(palette));
        let glow = if palette.blends() { (swell * GLOW_STEPS).round() * GLOW_A_STEP } else { 0.0 };
        let body = tile.grown(out(spacing.gap_x), out(spacing.gap_y) / grain * grain);
        self.brush(cell).draw(canvas, face, tile, body, mix(face.ground(palette), WHITE, glow));
    }

    fn scaled(self, tile: PixelRect, scale: f32, palette: &Palette) -> PixelRect {
        let (lost, grain) =
            (|side: i32| (side as f32 * (1.0 - scale) / 2.0).round() as i32, self.grain(palette));
        tile.grown(-lost(tile.width), -lost(tile.height) / grain * grain)
    }

    /// How many pixels a tile moves up or down at a time.
    fn grain(self, palette: &Palette) -> i32 {
        if palette.has_pixels() && self.geometry.spacing.height >= 2 * ROW { 1 } else { ROW }
    }

    /// The colour of `cell` while `face` lies on it.
    pub fn colour(self, face: &Sprite, cell: Cell, palette: &Palette) -> Rgb {
        match face.ground(palette) {
            _ if self.shows_floor(face, palette) => self.floor_colour(cell, palette),
            // Of 256 colours, only the greys of empty cells are close enough for a chequer.
            ground if face.is_joined() || !palette.blends() => ground,
            ground => self.chequered(ground, cell, palette),
        }
    }

    fn shows_floor(self, face: &Sprite, palette: &Palette) -> bool {
        face.is_transparent() || picture(face, self.geometry.tile(Cell::default()), palette).is_some()
    }

    fn floor_colour(self, cell: Cell, palette: &Palette) -> Rgb {
        match self.paving(cell) {
            Some(_) if palette.is_mono() && self.is_floor_bright => BLACK,
            Some(&Sprite { background: Background::Colour(colour), .. })
                if self.geometry.spacing.touches() && !palette.is_mono() =>
            {
                palette.shown(colour)
            }
            Some(floor) => floor.ground(palette),
            None => self.chequered(
                if self.scene.style.gap { palette.theme.empty } else { palette.paper },
                cell,
                palette,
            ),
        }
    }

    /// With no gaps, a faint chequer tells like tiles apart. With 256 colours it is so coarse that only the
    /// smallest tiles are better off with it.
    fn has_chequer(self, palette: &Palette) -> bool {
        let spacing = self.geometry.spacing;
        spacing.touches() && (palette.blends() || (palette.has_tints() && spacing.is_line()))
    }

    fn chequered(self, ground: Rgb, cell: Cell, palette: &Palette) -> Rgb {
        // On a hex board it takes three tints for all neighbours to differ.
        let tints = match self.scene.style.shape {
            Shape::Square => (cell.x + cell.y) % 2,
            Shape::Hex => (cell.x + 2 * cell.y) % 3,
        };
        if tints == 0 || !self.has_chequer(palette) || self.paving(cell).is_some() {
            return ground;
        }
        mix(ground, palette.ink_on(ground), tints as f32 * CHEQUER_TINT)
    }
}
