//! What the host draws over a board: the cursor, a drag's selection and a hint.

use std::cmp::Ordering;

use super::form::Form;
use super::label::middle_row;
use super::painter::Painter;
use super::spacing::Spacing;
use super::{brush, clues, edges};
use crate::engine::{Cell, Direction, Input, Shape, Spot};
use crate::mods::Rgb;
use crate::tui::paint::colour::{BLACK, WHITE, distance, mix};
use crate::tui::paint::{Canvas, Palette, Patch, ROW, arrow};

/// A hint is green. Like the cursor, it takes the first of the spare colours that stands out if its own does not.
const HINT: Rgb = Rgb::hex(0x12b85a);
const SPARE_COLOURS: [Rgb; 3] = [Rgb::hex(0xffd21f), Rgb::hex(0xe0289b), WHITE];
const LEAST_DISTANCE: u32 = 170;
/// How far a tile's colours move towards that of a mark: if that is all of the mark, and if it is in passing.
const STRONG_TINT: f32 = 0.65;
const LIGHT_TINT: f32 = 0.3;
/// The same for the clues in line with the cursor, and for a picture that has marks in its corners.
const FAINT_TINT: f32 = 0.18;
/// A mark in a corner is one in so many of a tile's pixels long.
const PIXELS_FOR_A_CORNER: i32 = 3;

/// All that may be marked at once.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// On a cell, or in the margin.
    pub cursor: Option<Spot>,
    /// Where a drag began, and where it is now.
    pub selection: Option<(Cell, Cell)>,
    /// The input that a hint suggests.
    pub hint: Option<Input>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Cursor,
    Selection,
    Hint,
}

impl Marks {
    pub(super) fn draw(&self, canvas: &mut Canvas, painter: Painter) {
        let size = painter.scene.size;
        if let Some((from, to)) =
            self.selection.filter(|&(from, to)| size.contains(from) && size.contains(to))
        {
            Mark::Selection.draw_drag(canvas, painter, from, to);
        }
        let hinted = match self.hint {
            Some(Input::Move(direction)) => {
                edges::draw_pointer(canvas, painter.geometry, direction);
                None
            }
            Some(Input::Drag(from, to, _)) if size.contains(from) && size.contains(to) => {
                Mark::Hint.draw_drag(canvas, painter, from, to);
                Mark::Hint.draw_on_cell(canvas, painter, to, &[]);
                draw_arrow(canvas, painter, from, to);
                Some(to.into())
            }
            Some(Input::Click(spot, _)) => Some(spot),
            Some(Input::Write { cell, .. }) => Some(cell.into()),
            _ => None,
        };
        match (hinted, hinted.and_then(|spot| spot.cell(size))) {
            _ if matches!(self.hint, Some(Input::Drag(..))) => {}
            (_, Some(cell)) => Mark::Hint.draw_on_piece(canvas, painter, cell),
            (Some(spot), None) => Mark::Hint.draw_in_margin(canvas, painter, spot),
            (None, None) => {}
        }
        // The cursor would hide a hint that it stands on.
        if let Some(spot) = self.cursor.filter(|&spot| Some(spot) != hinted || canvas.palette.is_mono()) {
            match spot.cell(size) {
                Some(cell) => {
                    light_clues(canvas, painter, cell);
                    Mark::Cursor.draw_on_cell(canvas, painter, cell, &[]);
                }
                None => Mark::Cursor.draw_in_margin(canvas, painter, spot),
            }
        }
    }
}

impl Mark {
    /// Its colour on or around `ground`.
    fn colour(self, ground: Rgb, palette: &Palette) -> Rgb {
        let own = if self == Self::Hint { HINT } else { palette.theme.accent };
        let stands_out =
            |colour: &Rgb| distance(palette.shown(*colour), palette.shown(ground)) >= LEAST_DISTANCE;
        [own].into_iter().chain(SPARE_COLOURS).find(stands_out).unwrap_or(BLACK)
    }

    /// What stands on both sides of a label.
    fn brackets(self) -> [&'static str; 2] {
        match self {
            Self::Cursor => ["[", "]"],
            Self::Selection => ["(", ")"],
            Self::Hint => [">", "<"],
        }
    }

    /// Marks the piece at `from`, and lightly the cells from there to `to`.
    fn draw_drag(self, canvas: &mut Canvas, painter: Painter, from: Cell, to: Cell) {
        let (palette, piece) = (canvas.palette, painter.scene.piece(from));
        for (cell, tile) in painter.tiles() {
            if !is_between(cell, from, to, painter.scene.style.shape) || piece.contains(&cell) {
                continue;
            }
            if palette.blends() {
                let colour = self.colour(ground(painter, cell, palette), palette);
                canvas.clipped(painter.geometry.clip(), |canvas| {
                    tint(canvas, painter.geometry.spacing.form, tile, colour, LIGHT_TINT)
                });
            } else if cell != to {
                self.draw_on_cell(canvas, painter, cell, &[]);
            }
        }
        self.draw_on_piece(canvas, painter, from);
    }

    fn draw_on_piece(self, canvas: &mut Canvas, painter: Painter, cell: Cell) {
        for cell in painter.scene.piece(cell) {
            let is_joined = |&side: &Direction| painter.scene.joined(cell, side).is_some();
            let open: Vec<_> = Direction::STRAIGHT.into_iter().filter(is_joined).collect();
            self.draw_on_cell(canvas, painter, cell, &open);
        }
    }

    /// A ring in the gap around `cell`, but for its `open` sides. Where there is no gap, it marks the tile itself.
    fn draw_on_cell(self, canvas: &mut Canvas, painter: Painter, cell: Cell, open: &[Direction]) {
        if !painter.shows(cell) {
            return;
        }
        let (palette, spacing, tile) =
            (canvas.palette, painter.geometry.spacing, painter.geometry.tile(cell));
        let (face, colour) = (painter.scene.face(cell), self.colour(ground(painter, cell, palette), palette));
        let mut layers = painter.scene.floor(cell).into_iter().chain([face]);
        let has_figure = layers.any(|face| face.has_lines() || brush::picture(face, tile, palette).is_some());
        canvas.clipped(painter.geometry.clip(), |canvas| {
            if palette.is_mono() {
                self.draw_without_colour(canvas, spacing, tile);
            } else if !spacing.touches() {
                for &side in spacing.shape.directions().iter().filter(|side| !open.contains(side)) {
                    spacing.fill_gap(canvas, tile, side, colour);
                }
            } else if has_figure && !spacing.is_line() && palette.has_pixels() {
                if palette.blends() {
                    tint(canvas, spacing.form, tile, colour, FAINT_TINT);
                }
                draw_corners(canvas, spacing.form.trunk(tile), colour);
            } else if has_figure && !palette.blends() {
                let ground = ground(painter, cell, palette);
                canvas.recolour(tile, |old| if old == ground { colour } else { old });
                self.draw_brackets(canvas, tile);
            } else {
                tint(canvas, spacing.form, tile, colour, STRONG_TINT);
                if self == Self::Cursor && spacing.is_line() {
                    self.draw_brackets(canvas, tile);
                }
            }
        });
    }

    fn draw_without_colour(self, canvas: &mut Canvas, spacing: Spacing, tile: Patch) {
        if self == Self::Cursor && spacing.has_outlines && !spacing.touches() {
            return canvas.outline(tile, WHITE, true);
        }
        if self == Self::Cursor {
            invert(canvas, tile);
        }
        let row = middle_row(tile);
        let [left, right] = self.brackets();
        if spacing.has_outlines && !spacing.touches() {
            canvas.write(tile.x, row, left, WHITE, true);
            canvas.write(tile.right() - 1, row, right, WHITE, true);
        } else if !self.draw_brackets(canvas, tile) {
            // In a narrow tile, one bracket has to do, even if it covers the end of the label.
            let is_free = canvas.is_blank(tile.right() - 1, row);
            if is_free || spacing.is_line() {
                canvas.write(tile.right() - 1, row, right, WHITE, true);
            }
        }
    }

    /// Returns whether there was room for them.
    fn draw_brackets(self, canvas: &mut Canvas, tile: Patch) -> bool {
        let (row, ends) = (middle_row(tile), [tile.x, tile.right() - 1]);
        let is_free = tile.width > ends.len() as i32 && ends.iter().all(|&x| canvas.is_blank(x, row));
        for (x, bracket) in ends.into_iter().zip(self.brackets()).filter(|_| is_free) {
            canvas.write(x, row, bracket, canvas.palette.ink_on(canvas.colour_at(x, ROW * row)), true);
        }
        is_free
    }

    fn draw_in_margin(self, canvas: &mut Canvas, painter: Painter, spot: Spot) {
        let palette = canvas.palette;
        let Some(slot) = clues::slots(painter).into_iter().find(|slot| slot.spot(painter.scene) == spot)
        else {
            return;
        };
        match self {
            _ if !palette.is_mono() => {
                tint(canvas, Form::Rectangle, slot.patch, self.colour(palette.theme.background, palette), 1.0)
            }
            Self::Cursor => invert(canvas, slot.patch),
            _ => drop(self.draw_brackets(canvas, slot.patch)),
        }
    }
}

/// The colour that a mark on `cell` has to stand out from.
fn ground(painter: Painter, cell: Cell, palette: &Palette) -> Rgb {
    painter.colour(painter.scene.face(cell), cell, palette)
}

/// Whether `cell` is in the rectangle with these corners. On a hex board, whether it is on a shortest way.
fn is_between(cell: Cell, from: Cell, to: Cell, shape: Shape) -> bool {
    let spans =
        |axis: fn(Cell) -> usize| (axis(from).min(axis(to))..=axis(from).max(axis(to))).contains(&axis(cell));
    spans(|cell| cell.x) && spans(|cell| cell.y) && (shape == Shape::Square || spans(|cell| cell.x + cell.y))
}

/// Moves the colours of a tile towards `colour`: all the way, if the terminal has none between.
fn tint(canvas: &mut Canvas, form: Form, tile: Patch, colour: Rgb, part: f32) {
    let part = if canvas.palette.has_tints() { part } else { 1.0 };
    for strip in form.strips(tile) {
        canvas.recolour(strip, |old| mix(old, colour, part));
    }
}

fn invert(canvas: &mut Canvas, patch: Patch) {
    canvas.recolour(patch, |old| if old == WHITE { BLACK } else { WHITE });
}

/// They leave the middle of each side free, where lines meet.
fn draw_corners(canvas: &mut Canvas, tile: Patch, colour: Rgb) {
    let length = (tile.height / PIXELS_FOR_A_CORNER).max(1);
    for (width, height) in [(length, 1), (1, length)] {
        for x in [tile.x, tile.right() - width] {
            for y in [tile.y, tile.bottom() - height] {
                canvas.fill_around_text(Patch { x, y, width, height }, colour);
            }
        }
    }
}

/// Shows at `to` which way a drag goes, if there is room beside any label.
fn draw_arrow(canvas: &mut Canvas, painter: Painter, from: Cell, to: Cell) {
    let (start, tile) = (painter.geometry.tile(from), painter.geometry.tile(to));
    let sign = |order: Ordering| order as i64;
    let way = (sign(tile.x.cmp(&start.x)), sign(tile.y.cmp(&start.y)));
    let (x, row) = (tile.x + (tile.width - 1) / 2, middle_row(tile));
    if let Some(direction) = Direction::ALL.into_iter().find(|direction| direction.delta() == way)
        && painter.shows(to)
        && painter.scene.face(to).art.is_none()
        && !painter.scene.face(to).is_marked()
    {
        canvas.write(x, row, arrow(direction), canvas.palette.ink_on(canvas.colour_at(x, ROW * row)), true);
    }
}

/// Leads the eye from the cursor to the clues of its row and column.
fn light_clues(canvas: &mut Canvas, painter: Painter, cell: Cell) {
    let palette = canvas.palette;
    for slot in clues::slots(painter).into_iter().filter(|slot| slot.is_in_line_with(cell)) {
        if palette.blends() && painter.scene.clues(slot.side).iter().all(|clues| !clues.is_empty()) {
            tint(canvas, Form::Rectangle, slot.patch, palette.theme.accent, FAINT_TINT);
        }
    }
}
