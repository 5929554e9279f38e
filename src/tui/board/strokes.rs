//! Draws a face's lines: in pixels, or with characters where there are too few.

use unicode_width::UnicodeWidthStr;

use super::face::Face;
use super::label::{self, middle_row};
use super::spacing::Spacing;
use crate::engine::Direction::{Down, Left, Right, Up};
use crate::mods::Rgb;
use crate::tui::paint::{Canvas, Patch, ROW};

/// A stroke is one in so many of a tile's pixels thick.
const PIXELS_FOR_A_STROKE: i32 = 3;
/// By which sides meet: 1 left, 2 right, 4 up, 8 down.
const JUNCTIONS: [&str; 16] =
    [" ", "╸", "╺", "━", "╹", "┛", "┗", "┻", "╻", "┓", "┏", "┳", "┃", "┫", "┣", "╋"];
/// The same in ASCII, where only the characters at either side tell left from right.
const ASCII_JUNCTIONS: [&str; 16] =
    [" ", "-", "-", "-", "'", "'", "'", "'", ".", ".", ".", ".", "|", "|", "|", "+"];

/// Draws the lines of `face` from the middle of `tile`, on `ground`.
pub fn draw(canvas: &mut Canvas, face: &Face, tile: Patch, spacing: Spacing, ground: Rgb) {
    let ink = ink(canvas, face, ground);
    if is_in_characters(canvas, spacing) {
        return draw_in_characters(canvas, face, tile, spacing, ink);
    }
    let thickness = tile.height / PIXELS_FOR_A_STROKE;
    let centre = tile.grown(-(tile.width - thickness) / 2, -(tile.height - thickness) / 2);
    // It ends at the edge, or in the middle of the gap.
    let reach = tile.grown((spacing.gap_x + 1) / 2, (spacing.gap_y + 1) / 2);
    for side in face.lines.iter() {
        let (dx, dy) = spacing.step(side);
        let steps = dx.abs().max(dy.abs());
        for step in 0..=(steps + 1) / 2 {
            canvas.fill(centre.moved((dx * step / steps, dy * step / steps)).within(reach), ink);
        }
    }
}

/// Writes `text` where the lines meet, so that both can be read.
pub fn draw_label(canvas: &mut Canvas, face: &Face, text: &str, tile: Patch, spacing: Spacing, ground: Rgb) {
    let (ink, row, width) = (ink(canvas, face, ground), middle_row(tile), text.width() as i32);
    if !is_in_characters(canvas, spacing) {
        let hub = Patch { x: tile.x + (tile.width - width) / 2, y: ROW * row, width, height: ROW };
        canvas.fill(hub.grown(1, 1).within(tile.grown(-1, -1)), ink);
        canvas.fill(hub, ink);
        return label::draw_small(canvas, text, tile, canvas.palette.ink_on(ink));
    }
    // Without a row above and below it, only the junction shows whether a line goes up or down.
    let junction = tile.x + (tile.width - 1) / 2;
    let free =
        if face.lines.has(Right) && junction - width >= tile.x { junction - width } else { junction + 1 };
    if tile.height <= 2 * ROW && free + width <= tile.right() {
        canvas.write(free, row, text, ink, true);
    } else {
        label::draw_small(canvas, text, tile, ink);
    }
}

fn is_in_characters(canvas: &Canvas, spacing: Spacing) -> bool {
    spacing.is_line() || !canvas.palette.abilities.unicode
}

/// A stroke is broad, so it needs less contrast than text.
fn ink(canvas: &Canvas, face: &Face, ground: Rgb) -> Rgb {
    match face.own_ink {
        Some(ink) if !canvas.palette.is_mono() => canvas.palette.visible(ink, ground),
        _ => canvas.palette.ink_on(ground),
    }
}

fn draw_in_characters(canvas: &mut Canvas, face: &Face, tile: Patch, spacing: Spacing, ink: Rgb) {
    let (junctions, across, down) = if canvas.palette.abilities.unicode {
        (JUNCTIONS, "━", "┃")
    } else {
        (ASCII_JUNCTIONS, "-", "|")
    };
    let (x, row, reach) = (tile.x + (tile.width - 1) / 2, middle_row(tile), spacing.with_gap(tile));
    for (side, columns) in [(Left, reach.x..x), (Right, x..reach.right())] {
        for x in columns.filter(|_| face.lines.has(side)) {
            canvas.write(x, row, across, ink, true);
        }
    }
    for (side, rows) in [(Up, reach.y / ROW..row), (Down, row..reach.bottom() / ROW)] {
        for row in rows.filter(|_| face.lines.has(side)) {
            canvas.write(x, row, down, ink, true);
        }
    }
    canvas.write(
        x,
        row,
        junctions[face.lines.iter().map(|side| 1 << side as usize).sum::<usize>()],
        ink,
        true,
    );
}
