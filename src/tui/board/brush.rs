//! Draws one face.

use super::face::SpriteColours;
use super::form::Form;
use super::label;
use super::needs::SHORTEST_NUMBER;
use super::notes::Writing;
use super::spacing::{NARROWEST_FOR_NUMBERS, Spacing};
use super::{art, strokes};
use crate::engine::Direction::{Down, Left, Right, Up};
use crate::engine::Shape;
use crate::mods::{Picture, Rgb};
use crate::session::Label;
use crate::session::Sprite;
use crate::tui::paint::colour::{BLACK, mix};
use crate::tui::paint::{Canvas, Palette, PixelRect, ROW};

/// Heights of a tile, in pixels, at which its label is half a row above the middle. A darker edge along the
/// bottom makes the label look centred.
const HEIGHTS_WITH_AN_EDGE: [i32; 2] = [3, 7];
const EDGE_DARKNESS: f32 = 0.1;
/// How far a note's ink is from the label's towards the ground.
const NOTE_FADING: f32 = 0.35;

/// All that decides how a face is drawn, apart from the face.
#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub spacing: Spacing,
    /// Those that keep their places in a note.
    pub symbols: &'a [char],
    /// Whether any tile has text in its corner.
    pub has_corners: bool,
    /// The floor's corner, which stays in sight unless the tile has one.
    pub floor_corner: &'a str,
}

impl Brush<'_> {
    /// Draws `face` in `tile`, whose size decides how its text is set. It covers `body`, which differs while it
    /// grows or pops. `ground` is its colour, or that of the floor if it is flat.
    pub fn draw(&self, canvas: &mut Canvas, face: &Sprite, tile: PixelRect, body: PixelRect, ground: Rgb) {
        let picture = picture(face, tile, canvas.palette);
        if picture.is_none() && !face.is_transparent() {
            self.draw_body(canvas, face, tile, body, ground);
        }
        self.draw_figure(canvas, face, tile, body, ground);
        canvas.clipped(body, |canvas| self.draw_text(canvas, face, tile, ground));
    }

    /// Draws the lines and the picture.
    pub fn draw_figure(
        &self,
        canvas: &mut Canvas,
        face: &Sprite,
        tile: PixelRect,
        body: PixelRect,
        ground: Rgb,
    ) {
        if face.has_lines() {
            let reach = if body == tile { self.spacing.with_gap(tile) } else { body };
            canvas.clipped(reach, |canvas| strokes::draw(canvas, face, tile, self.spacing, ground));
        }
        if let Some(picture) = picture(face, tile, canvas.palette) {
            art::draw(canvas, picture, body, self.spacing.form, ground);
        }
    }

    /// Draws the label, the corner and the note.
    pub fn draw_text(&self, canvas: &mut Canvas, face: &Sprite, tile: PixelRect, ground: Rgb) {
        let (palette, writing) = (canvas.palette, Writing::new(self, face, tile));
        if !face.label.is_blank() && picture(face, tile, palette).is_none() {
            let text = label::fitted(&face.label, self.label_width(face), palette.capabilities.unicode);
            let ink = face.ink(palette, ground);
            if face.has_lines() {
                strokes::draw_label(canvas, face, &text, tile, self.spacing, ground);
            } else if face.is_transparent() && palette.is_mono() && !self.spacing.has_outlines {
                // Only weight can tell a label on the floor from one on a tile.
                label::draw_plain(canvas, &text, writing.label, ink);
            } else if face.is_joined() {
                label::draw_small(canvas, &text, writing.label, ink);
            } else {
                label::draw(canvas, &text, tile, writing.label, ink);
            }
        }
        for (x, row, text) in &writing.note {
            let ground = canvas.colour_at(*x, ROW * row);
            let faded = mix(face.fg.unwrap_or(palette.ink_on(ground)), ground, NOTE_FADING);
            let ink = if palette.has_tints() { faded } else { palette.theme.accent };
            canvas.write_faintly(*x, *row, text, palette.readable(ink, ground));
        }
        if !face.corner.is_empty() {
            draw_corner(canvas, &writing);
        }
    }

    /// Draws the floor's corner over `face`.
    pub fn draw_floor_corner(&self, canvas: &mut Canvas, face: &Sprite, tile: PixelRect) {
        if face.corner.is_empty() && !self.floor_corner.is_empty() {
            draw_corner(canvas, &Writing::new(self, face, tile));
        }
    }

    /// What stands in the corner of `face`.
    pub fn corner<'a>(&'a self, face: &'a Sprite) -> &'a str {
        if face.corner.is_empty() { self.floor_corner } else { &face.corner }
    }

    /// The columns that the label of `face` may take.
    pub fn label_width(&self, face: &Sprite) -> i32 {
        // On one line, a number or a long text would run on into the next.
        let is_long = self.spacing.width > SHORTEST_NUMBER && face.label.width() as i32 > self.spacing.width;
        let is_number = matches!(face.label, Label::Number(_)) && self.spacing.width > NARROWEST_FOR_NUMBERS;
        let is_run_on = self.spacing.is_line() && (is_long || is_number);
        self.spacing.width - i32::from(is_run_on) - 2 * i32::from(self.outlines(face))
    }

    /// Whether `face` is drawn with a line around it.
    pub fn outlines(&self, face: &Sprite) -> bool {
        self.spacing.has_outlines && !face.is_transparent() && !face.has_lines()
    }

    fn draw_body(&self, canvas: &mut Canvas, face: &Sprite, tile: PixelRect, body: PixelRect, ground: Rgb) {
        let (spacing, palette) = (self.spacing, canvas.palette);
        spacing.form.fill(canvas, body, ground);
        if body == tile {
            self.draw_joins(canvas, face, tile, ground);
        }
        // How far it reaches on a side, if it is joined there.
        let beyond = |side, length: i32| if face.join.has(side) && body == tile { length } else { 0 };
        let widened = |x: i32, y: i32| {
            let (left, up) = (beyond(Left, x), beyond(Up, y));
            let (width, height) = (left + body.width + beyond(Right, x), up + body.height + beyond(Down, y));
            PixelRect { x: body.x - left, y: body.y - up, width, height }
        };
        let piece = widened(spacing.gap_x, spacing.gap_y);

        if self.outlines(face) && body.height >= 2 * ROW {
            // On a joined side, the outline closes out of sight.
            let outline = widened(spacing.gap_x + 1, spacing.gap_y + ROW);
            canvas.clipped(piece, |canvas| canvas.outline(outline, palette.ink_on(ground), false));
        } else if palette.is_mono() && ground == BLACK && !face.is_marked() {
            // Nothing else would show that there is a tile.
            let shading = "░".repeat((body.width - 1).max(0) as usize);
            for row in body.y / ROW..body.bottom() / ROW {
                canvas.write(body.x, row, &shading, palette.ink_on(ground), false);
            }
        }
        let has_edge = HEIGHTS_WITH_AN_EDGE.contains(&tile.height) && spacing.form == Form::Rectangle;
        if has_edge && body == tile && !face.join.has(Down) && !face.has_lines() && palette.blends() {
            canvas.fill(piece.between(tile.bottom() - 1, tile.bottom()), mix(ground, BLACK, EDGE_DARKNESS));
        }
    }

    fn draw_joins(&self, canvas: &mut Canvas, face: &Sprite, tile: PixelRect, ground: Rgb) {
        let spacing = self.spacing;
        for side in face.join.iter() {
            let between = match spacing.shape {
                Shape::Hex if spacing.form == Form::Hexagon => spacing.with_gap(tile),
                _ if side.is_vertical() => tile.grown(0, spacing.gap_y),
                _ => tile.grown(spacing.gap_x, 0),
            };
            canvas.clipped(between, |canvas| spacing.fill_gap(canvas, tile, side, ground));
        }
        if face.starts_block && spacing.shape == Shape::Square {
            let (width, height) = (spacing.gap_x, spacing.gap_y);
            canvas.fill(PixelRect { x: tile.right(), y: tile.bottom(), width, height }, ground);
        }
    }
}

/// The picture that is drawn for `face` in `tile`, if one is.
pub fn picture<'a>(face: &'a Sprite, tile: PixelRect, palette: &Palette) -> Option<&'a Picture> {
    art::best(&face.art.as_ref()?.1, tile, palette)
}

fn draw_corner(canvas: &mut Canvas, writing: &Writing) {
    if let Some((x, row, text)) = &writing.corner {
        canvas.write(*x, *row, text, canvas.palette.ink_on(canvas.colour_at(*x, ROW * row)), false);
    }
}
