//! What is drawn along the outside of a board.

use super::geometry::Geometry;
use crate::engine::Direction;
use crate::tui::paint::{Canvas, PixelRect, ROW, Tone, arrow, thumb};

/// The pointer has three arrows: side by side so many columns apart, or else one to a row.
const ARROW_SPACING: i32 = 3;
/// How many pixels its ground reaches beyond the middle arrow, sideways and up and down.
const WIDE_POINTER: (i32, i32) = (5, 0);
const TALL_POINTER: (i32, i32) = (1, 4);
/// A slanting pointer is one in so many of the board's columns from its corner.
const COLUMNS_FROM_CORNER: i32 = 8;

/// Shows which part of the board is in view, unless all of it is.
pub fn draw_scroll_bars(canvas: &mut Canvas, Geometry { frame, outer, bounds, shown, first, .. }: &Geometry) {
    let ink = canvas.palette.ink(Tone::Accent, canvas.palette.theme.background);
    for x in thumb(frame.width, first.0, shown.0, bounds.columns()) {
        canvas.write(frame.x + x, outer.bottom() / ROW, "━", ink, false);
    }
    for row in thumb(frame.height / ROW, first.1, shown.1, bounds.rows) {
        canvas.write(outer.right(), frame.y / ROW + row, "┃", ink, false);
    }
}

/// Draws arrows on the edge that `direction` leads to.
pub fn draw_pointer(canvas: &mut Canvas, geometry: &Geometry, direction: Direction) {
    let direction = geometry.spacing.shape.as_drawn(direction);
    let (frame, extent) = (PixelRect::from(geometry.frame.cells()), PixelRect::from(geometry.extent.cells()));
    let (across, down) = direction.delta();
    let (dx, dy) = if down == 0 { TALL_POINTER } else { WIDE_POINTER };
    let x = match (across, down) {
        (0, _) => frame.x + frame.width / 2,
        (-1, 0) => extent.x - 1 - dx,
        (_, 0) => extent.right() + dx,
        (-1, _) => frame.x + frame.width / COLUMNS_FROM_CORNER,
        _ => frame.right() - 1 - frame.width / COLUMNS_FROM_CORNER,
    };
    let x = x.min(i32::from(canvas.area().right()) - 1 - dx).max(dx);
    let row = match down {
        0 => (frame.y + frame.height / 2) / ROW,
        -1 => (extent.y / ROW - 1).max(0),
        _ => extent.bottom() / ROW,
    };
    let accent = canvas.palette.theme.accent;
    canvas.fill(PixelRect { x, y: ROW * row, width: 1, height: ROW }.grown(dx, dy), accent);
    for along in -1..=1 {
        let (x, row) = if down == 0 { (x, row + along) } else { (x + ARROW_SPACING * along, row) };
        canvas.write(x, row, arrow(direction), canvas.palette.ink_on(accent), true);
    }
}
