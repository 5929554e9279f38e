//! Makes a cell stand out, whatever is on it and whatever the terminal can show.

use super::face::SpriteColours;
use super::label::middle_row;
use super::painter::Painter;
use super::{brush, clues};
use crate::engine::{Cell, Direction, Spot};
use crate::mods::Rgb;
use crate::tui::paint::colour::{BLACK, WHITE, contrast, distance, mix};
use crate::tui::paint::{Canvas, Palette, PixelRect, ROW};

/// A hint is green, and the cursor has the theme's accent. Each takes the next colour where that would be lost.
const HINT_COLOURS: [Rgb; 4] = [Rgb::hex(0x0a9648), Rgb::hex(0x4dffa0), Rgb::hex(0x1457e6), WHITE];
/// A hint for another button than the left one often means the opposite, like a flag, so it is never green.
const OTHER_BUTTON_COLOURS: [Rgb; 4] = [Rgb::hex(0xd81e5b), Rgb::hex(0xff7ab8), Rgb::hex(0x8a1fd1), BLACK];
const SPARE_COLOURS: [Rgb; 3] = [Rgb::hex(0xffd21f), Rgb::hex(0xff4fd8), WHITE];
/// A colour is lost on one that is nearer than this. On a dark ground, it also needs so much contrast.
const LEAST_DISTANCE: u32 = 150;
const LEAST_CONTRAST_IN_THE_DARK: f32 = 4.5;
/// A ground is dark if white has more contrast to it than this.
const CONTRAST_OF_THE_DARK: f32 = 12.0;
/// How far a tile's colours move towards that of a highlight: if that is all of it, and if it is in passing.
const STRONG_TINT: f32 = 0.65;
pub const LIGHT_TINT: f32 = 0.3;

/// Why a cell stands out.
#[derive(Clone, Copy, PartialEq)]
pub enum Highlight {
    Cursor,
    Selection,
    Hint,
    OtherButtonHint,
}

impl Highlight {
    /// The first of its colours that is lost on the fewest of `grounds`.
    fn colour(self, grounds: &[Rgb], palette: &Palette) -> Rgb {
        let [first, second, third] = SPARE_COLOURS;
        let colours = match self {
            Self::Hint => HINT_COLOURS,
            Self::OtherButtonHint => OTHER_BUTTON_COLOURS,
            Self::Cursor | Self::Selection => [palette.theme.accent, first, second, third],
        };
        let is_lost = |colour: Rgb, ground: Rgb| {
            let is_dark = contrast(WHITE, ground) > CONTRAST_OF_THE_DARK;
            distance(colour, ground) < LEAST_DISTANCE
                || (is_dark && contrast(colour, ground) < LEAST_CONTRAST_IN_THE_DARK)
        };
        let losses = |&colour: &Rgb| {
            grounds.iter().filter(|&&ground| is_lost(palette.shown(colour), palette.shown(ground))).count()
        };
        colours.into_iter().min_by_key(losses).unwrap_or(BLACK)
    }

    /// What stands on both sides of a label.
    fn brackets(self) -> [&'static str; 2] {
        match self {
            Self::Cursor => ["[", "]"],
            Self::Selection => ["(", ")"],
            Self::Hint => [">", "<"],
            Self::OtherButtonHint => ["!", "!"],
        }
    }

    /// On `cell` alone.
    pub fn draw_on_cell(self, canvas: &mut Canvas, painter: Painter, cell: Cell) {
        self.draw(canvas, painter, cell, &[]);
    }

    /// On `cell` and all that are joined to it, as one.
    pub fn draw_on_piece(self, canvas: &mut Canvas, painter: Painter, cell: Cell) {
        for cell in painter.scene.piece(cell) {
            let is_joined = |&side: &Direction| painter.scene.joined(cell, side).is_some();
            let open: Vec<_> = Direction::STRAIGHT.into_iter().filter(is_joined).collect();
            self.draw(canvas, painter, cell, &open);
        }
    }

    /// On a place in the margin.
    pub fn draw_in_margin(self, canvas: &mut Canvas, painter: Painter, spot: Spot) {
        let palette = canvas.palette;
        let Some(slot) = clues::slots(painter).into_iter().find(|slot| slot.spot(painter.scene) == spot)
        else {
            return;
        };
        if palette.is_mono() {
            self.draw_without_colour(canvas, slot.patch, false);
        } else {
            let colour = self.colour(&[palette.theme.background], palette);
            canvas.recolour(slot.patch, |_| colour);
        }
    }

    /// A ring in the gap around `cell`, but for its `open` sides. Where there is no gap, it marks the tile itself.
    fn draw(self, canvas: &mut Canvas, painter: Painter, cell: Cell, open: &[Direction]) {
        if !painter.shows(cell) {
            return;
        }
        let (palette, spacing, tile) =
            (canvas.palette, painter.geometry.spacing, painter.geometry.tile(cell));
        let face = painter.scene.tile(cell);
        let layers = || painter.scene.floor(cell).into_iter().chain([face]);
        let ground = painter.colour(face, cell, palette);
        canvas.clipped(painter.geometry.clip(), |canvas| {
            if palette.is_mono() {
                self.draw_without_colour(
                    canvas,
                    tile,
                    !spacing.touches() || painter.brush(cell).outlines(face),
                );
            } else if !spacing.touches() {
                let colour = self.colour(&[ground, palette.theme.board], palette);
                for &side in spacing.shape.directions().iter().filter(|side| !open.contains(side)) {
                    spacing.fill_gap(canvas, tile, side, colour);
                }
            } else if let Some(lined) = layers().find(|face| face.has_lines()) {
                // Behind the lines, so that it hides neither their colour nor where they lead.
                let colour = self.colour(&[ground, lined.ink(palette, ground)], palette);
                for strip in spacing.form.strips(tile) {
                    canvas.recolour(strip, |old| if old == ground { colour } else { old });
                }
            } else if !spacing.is_line() && layers().any(|face| brush::picture(face, tile, palette).is_some())
            {
                self.draw_frame(canvas, painter, tile);
            } else {
                self.draw_as_tint(canvas, painter, cell);
            }
        });
    }

    /// Around a picture. Like a border, it takes the last pixels of this tile and of those left of it and above.
    fn draw_frame(self, canvas: &mut Canvas, painter: Painter, tile: PixelRect) {
        let thickness = if canvas.palette.has_pixels() { 1 } else { ROW };
        let frame = PixelRect {
            x: tile.x - 1,
            width: tile.width + 1,
            ..tile.between(tile.y - thickness, tile.bottom())
        };
        let frame = frame.within(painter.geometry.frame);
        let sides = [
            PixelRect { height: thickness, ..frame },
            frame.between(frame.bottom() - thickness, frame.bottom()),
            PixelRect { width: 1, ..frame },
            PixelRect { x: frame.right() - 1, width: 1, ..frame },
        ];
        // The picture counts, and not a neighbour's highlight, which may be on its last pixels.
        let inside = PixelRect { width: tile.width - 1, ..tile.between(tile.y, tile.bottom() - thickness) };
        let under: Vec<_> = inside.characters().map(|(x, row)| canvas.colour_at(x, ROW * row)).collect();
        let colour = self.colour(&under, canvas.palette);
        for side in sides {
            canvas.fill_around_text(side, colour);
        }
    }

    fn draw_as_tint(self, canvas: &mut Canvas, painter: Painter, cell: Cell) {
        let (spacing, tile, face) =
            (painter.geometry.spacing, painter.geometry.tile(cell), painter.scene.tile(cell));
        if canvas.palette.has_tints() {
            self.tint(canvas, painter, cell, STRONG_TINT);
        } else {
            // If only its colour tells what a tile is, some of that has to stay.
            let is_halved = !face.is_marked() && !face.is_transparent();
            let covered = if is_halved { PixelRect { width: tile.width / 2, ..tile } } else { tile };
            canvas.clipped(covered, |canvas| self.tint(canvas, painter, cell, 1.0));
        }
        // Among tiles of many colours, a tint would pass for one more.
        let needs_brackets = spacing.is_line() || !(face.is_transparent() || painter.scene.style.has_pencil);
        let (row, ends) = (middle_row(tile), [tile.x, tile.right() - 1]);
        if self == Self::Cursor && needs_brackets && ends.iter().all(|&x| canvas.is_blank(x, row)) {
            for (x, bracket) in ends.into_iter().zip(self.brackets()) {
                canvas.write(x, row, bracket, canvas.palette.ink_on(canvas.colour_at(x, ROW * row)), true);
            }
        }
    }

    /// Moves the colours of `cell` that `part` of the way to its own.
    pub fn tint(self, canvas: &mut Canvas, painter: Painter, cell: Cell, part: f32) {
        let (geometry, palette) = (painter.geometry, canvas.palette);
        let colour = self.colour(&[painter.colour(painter.scene.tile(cell), cell, palette)], palette);
        for strip in geometry.spacing.form.strips(geometry.tile(cell)) {
            canvas.recolour(strip.within(geometry.clip()), |old| mix(old, colour, part));
        }
    }

    fn draw_without_colour(self, canvas: &mut Canvas, tile: PixelRect, has_room_for_outline: bool) {
        match self {
            Self::Cursor if has_room_for_outline => return canvas.outline(tile, WHITE, true),
            Self::Cursor => canvas.recolour(tile, |old| if old == WHITE { BLACK } else { WHITE }),
            _ => {}
        }
        let (row, [left, right]) = (middle_row(tile), self.brackets());
        if has_room_for_outline || canvas.is_blank(tile.x, row) {
            canvas.write(tile.x, row, left, WHITE, true);
        }
        // One bracket has to be there, even if it covers the end of a label. An inverted block is clear without.
        if self != Self::Cursor || tile.height <= ROW || canvas.is_blank(tile.right() - 1, row) {
            canvas.write(tile.right() - 1, row, right, WHITE, true);
        }
    }
}
