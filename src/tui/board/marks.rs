//! What the host draws over a board: the cursor, a drag's selection and a hint.

use std::cmp::Ordering;

use super::form::Form;
use super::label::middle_row;
use super::painter::Painter;
use super::{brush, clues, edges};
use crate::engine::{Cell, Direction, Input, Shape, Spot};
use crate::mods::Rgb;
use crate::tui::paint::colour::{BLACK, WHITE, contrast, distance, mix};
use crate::tui::paint::{Canvas, Palette, Patch, ROW, arrow};

/// A hint is green, and the cursor has the theme's accent. Each takes the next colour where that would be lost.
const HINT_COLOURS: [Rgb; 4] = [Rgb::hex(0x0a9648), Rgb::hex(0x4dffa0), Rgb::hex(0x1457e6), WHITE];
const SPARE_COLOURS: [Rgb; 3] = [Rgb::hex(0xffd21f), Rgb::hex(0xff4fd8), WHITE];
const LEAST_DISTANCE: u32 = 170;
/// A mark around a figure is thin, so it also needs this much contrast to the ground.
const LEAST_CONTRAST: f32 = 3.5;
/// How far a tile's colours move towards that of a mark: if that is all of the mark, and if it is in passing.
const STRONG_TINT: f32 = 0.65;
const LIGHT_TINT: f32 = 0.3;
/// The same for the clues in line with the cursor.
const FAINT_TINT: f32 = 0.18;
/// The ground behind a figure is enough of a mark if one in so many of the pixels shows it.
const PIXELS_FOR_A_BARE_ONE: i32 = 3;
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
    /// Those of its colours that stand out from all of `others`, the best first.
    fn colours(self, others: &[Rgb], palette: &Palette) -> impl Iterator<Item = Rgb> {
        let [first, second, third] = SPARE_COLOURS;
        let colours =
            if self == Self::Hint { HINT_COLOURS } else { [palette.theme.accent, first, second, third] };
        colours.into_iter().filter(move |&colour| {
            others
                .iter()
                .all(|&other| distance(palette.shown(colour), palette.shown(other)) >= LEAST_DISTANCE)
        })
    }

    /// Its colour on or around `ground`.
    fn colour(self, ground: Rgb, palette: &Palette) -> Rgb {
        self.colours(&[ground], palette).next().unwrap_or(BLACK)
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
        let (ground, figure) = (ground(painter, cell, palette), figure_colours(painter, cell, palette));
        let colour = self.colour(ground, palette);
        canvas.clipped(painter.geometry.clip(), |canvas| {
            if palette.is_mono() {
                let is_outlined = painter.brush(cell).outlines(painter.scene.face(cell));
                self.draw_without_colour(canvas, tile, is_outlined || !spacing.touches());
            } else if !spacing.touches() {
                let colour = self.colours(&[ground, palette.theme.board], palette).next().unwrap_or(colour);
                for &side in spacing.shape.directions().iter().filter(|side| !open.contains(side)) {
                    spacing.fill_gap(canvas, tile, side, colour);
                }
            } else if !figure.is_empty() && !spacing.is_line() {
                self.draw_around_figure(canvas, spacing.form, tile, ground, &figure);
            } else if !palette.has_tints()
                && !painter.scene.face(cell).is_marked()
                && !painter.scene.face(cell).is_flat()
            {
                // Only its colour tells what the tile is, so some of that has to stay.
                tint(canvas, spacing.form, Patch { width: tile.width / 2, ..tile }, colour, STRONG_TINT);
            } else {
                tint(canvas, spacing.form, tile, colour, STRONG_TINT);
                if self == Self::Cursor && spacing.is_line() {
                    self.draw_brackets(canvas, tile);
                }
            }
        });
    }

    /// Colours the ground behind a picture or lines, and the corners too if little of it shows.
    fn draw_around_figure(self, canvas: &mut Canvas, form: Form, tile: Patch, ground: Rgb, figure: &[Rgb]) {
        let palette = canvas.palette;
        let is_clear =
            |colour: &Rgb| contrast(palette.shown(*colour), palette.shown(ground)) >= LEAST_CONTRAST;
        let colour = self.colours(figure, palette).find(is_clear).unwrap_or(self.colour(ground, palette));
        let pixels = (tile.y..tile.bottom()).flat_map(|y| form.span(tile, y).map(move |x| (x, y)));
        let bare = pixels.filter(|&(x, y)| canvas.colour_at(x, y) == ground).count() as i32;
        for strip in form.strips(tile) {
            canvas.recolour(strip, |old| if old == ground { colour } else { old });
        }
        if bare * PIXELS_FOR_A_BARE_ONE < tile.width * tile.height {
            draw_corners(canvas, form.trunk(tile), colour);
        }
    }

    fn draw_without_colour(self, canvas: &mut Canvas, tile: Patch, has_room_for_outline: bool) {
        match self {
            Self::Cursor if has_room_for_outline => return canvas.outline(tile, WHITE, true),
            Self::Cursor => invert(canvas, tile),
            _ => {}
        }
        let row = middle_row(tile);
        let [left, right] = self.brackets();
        if has_room_for_outline || canvas.is_blank(tile.x, row) && tile.width > ROW {
            canvas.write(tile.x, row, left, WHITE, true);
        }
        // One bracket has to be there, even if it covers the end of a label. An inverted block is clear without.
        if self != Self::Cursor || tile.height <= ROW || canvas.is_blank(tile.right() - 1, row) {
            canvas.write(tile.right() - 1, row, right, WHITE, true);
        }
    }

    /// Only if there is room for both.
    fn draw_brackets(self, canvas: &mut Canvas, tile: Patch) {
        let (row, ends) = (middle_row(tile), [tile.x, tile.right() - 1]);
        let is_free = tile.width > ends.len() as i32 && ends.iter().all(|&x| canvas.is_blank(x, row));
        for (x, bracket) in ends.into_iter().zip(self.brackets()).filter(|_| is_free) {
            canvas.write(x, row, bracket, canvas.palette.ink_on(canvas.colour_at(x, ROW * row)), true);
        }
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
            _ => self.draw_without_colour(canvas, slot.patch, false),
        }
    }
}

/// The colour that a mark on `cell` has to stand out from.
fn ground(painter: Painter, cell: Cell, palette: &Palette) -> Rgb {
    painter.colour(painter.scene.face(cell), cell, palette)
}

/// The colours of the pictures and lines that are drawn in `cell`.
fn figure_colours(painter: Painter, cell: Cell, palette: &Palette) -> Vec<Rgb> {
    let mut colours = Vec::new();
    for face in painter.scene.floor(cell).into_iter().chain([painter.scene.face(cell)]) {
        if let Some(picture) = brush::picture(face, painter.geometry.tile(cell), palette) {
            colours.extend(picture.pixels.iter().flatten());
        }
        colours.extend(face.has_lines().then(|| face.ink(palette, ground(painter, cell, palette))));
    }
    colours.dedup();
    colours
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
    let arms = if canvas.palette.has_pixels() { [(length, 1), (1, length)] } else { [(1, ROW); 2] };
    for (width, height) in arms {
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
