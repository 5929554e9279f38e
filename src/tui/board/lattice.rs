//! The thin cells of a lattice: an edge is drawn as a line, and a corner as a dot or as the joint of its edges.

use super::shapes::{ASCII_JOINTS, HEAVY_LINES, draw_small_label, fitted_label, junction, middle_row};
use super::tile::{background, foreground};
use crate::engine::Direction::{self, Down, Left, Right, Up};
use crate::engine::{Cell, Lattice};
use crate::mods::Rgb;
use crate::session::{Scene, Sprite};
use crate::tui::paint::{Canvas, Palette, PixelRect};

/// An edge or a corner in its place on the screen.
pub struct ThinCell<'a> {
    pub scene: &'a Scene,
    pub cell: Cell,
    pub rect: PixelRect,
    /// Whether the lattice is large enough for lines that fill their cells.
    pub is_bold: bool,
}

impl ThinCell<'_> {
    /// Draws `sprite` on the floor that is there already. A label lies on an edge's line, and replaces a corner's dot.
    pub fn draw(&self, canvas: &mut Canvas, sprite: &Sprite) {
        let ink = ink(sprite, canvas.palette, self.background(canvas));
        match ink {
            Some(ink) if !self.is_corner() => self.draw_line(canvas, &self.course(), ink),
            Some(ink) if sprite.label.is_blank() => self.draw_dot(canvas, "●", ink),
            Some(_) => canvas.fill(self.rect, background(sprite, canvas.palette)),
            None => {}
        }
        self.draw_label(canvas, sprite, ink.filter(|_| !self.is_corner() && !self.is_bold));
    }

    /// Draws the label of `sprite`, in `ink` or else in its own colour.
    pub fn draw_label(&self, canvas: &mut Canvas, sprite: &Sprite, ink: Option<Rgb>) {
        let label = fitted_label(&sprite.label, self.rect.width, canvas.palette.capabilities.unicode);
        let fg = ink.unwrap_or(foreground(sprite, canvas.palette, self.background(canvas)));
        draw_small_label(canvas, &label, self.rect, fg, true);
    }

    fn background(&self, canvas: &Canvas) -> Rgb {
        canvas.colour_at(self.rect.x, self.rect.y)
    }

    /// Draws a corner on which nothing lies: the joint of the edges among `sprites` that end there, or a faint dot.
    pub fn draw_bare_corner(&self, canvas: &mut Canvas, sprites: &[Sprite]) {
        let (palette, bg) = (canvas.palette, self.background(canvas));
        let edge = |side| {
            let next = self.scene.neighbour(self.cell, side)?;
            Some((side, ink(&sprites[self.scene.size.index(next)], palette, bg)?))
        };
        let (sides, inks): (Vec<_>, Vec<_>) = Direction::STRAIGHT.into_iter().filter_map(edge).unzip();
        match inks.first() {
            Some(&ink) => self.draw_line(canvas, &sides, ink),
            None if self.is_bold => canvas.fill(self.rect, palette.theme.empty),
            None => self.draw_dot(canvas, "·", palette.visible(palette.theme.board, bg)),
        }
    }

    /// Draws an edge as a broken line, for a terminal that has no faint colours.
    pub fn draw_dashes(&self, canvas: &mut Canvas, fg: Rgb) {
        let dash = if Lattice::is_thin(self.cell.y) { "╌" } else { "╎" };
        for (x, row) in self.rect.characters() {
            canvas.write_faintly(x, row, dash, fg);
        }
    }

    /// Whether both its column and its row are thin.
    pub fn is_corner(&self) -> bool {
        Lattice::is_thin(self.cell.x) && Lattice::is_thin(self.cell.y)
    }

    /// The two directions in which an edge runs.
    fn course(&self) -> [Direction; 2] {
        if Lattice::is_thin(self.cell.y) { [Left, Right] } else { [Up, Down] }
    }

    fn draw_line(&self, canvas: &mut Canvas, sides: &[Direction], ink: Rgb) {
        if self.is_bold {
            return canvas.fill(self.rect, ink);
        }
        let joints = if canvas.palette.capabilities.unicode { HEAVY_LINES } else { ASCII_JOINTS };
        let line = junction(joints, sides.iter().copied());
        for (x, row) in self.rect.characters() {
            canvas.write(x, row, &line, ink, true);
        }
    }

    fn draw_dot(&self, canvas: &mut Canvas, dot: &str, ink: Rgb) {
        if self.is_bold {
            canvas.fill(self.rect, ink);
        } else {
            canvas.write(self.rect.x, middle_row(self.rect), dot, ink, true);
        }
    }
}

/// The colour of the line or the dot that `sprite` stands for on `bg`. It is `None` if the sprite is transparent.
fn ink(sprite: &Sprite, palette: &Palette, bg: Rgb) -> Option<Rgb> {
    (!sprite.is_transparent()).then(|| palette.visible(background(sprite, palette), bg))
}
