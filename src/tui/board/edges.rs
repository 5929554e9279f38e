//! What is drawn along the outside of a board.

use std::ops::Range;

use super::geometry::Geometry;
use crate::engine::{Direction, Size};
use crate::tui::paint::{Canvas, Patch, ROW, Tone, arrow};

/// The pointer has three arrows: side by side so many columns apart, or else one to a row.
const ARROW_SPACING: i32 = 3;
/// How many pixels its ground reaches beyond the middle arrow, sideways and up and down.
const WIDE_POINTER: (i32, i32) = (5, 0);
const TALL_POINTER: (i32, i32) = (1, 4);

/// Shows which part of a board of `size` is in view, unless all of it is.
pub fn draw_scroll_bars(canvas: &mut Canvas, Geometry { frame, shown, first, .. }: &Geometry, size: Size) {
    let area = frame.cells();
    let ink = canvas.palette.ink(Tone::Accent, canvas.palette.theme.background);
    for x in thumb(area.width, first.x, shown.width(), size.width()) {
        canvas.write(frame.x + x, area.bottom().into(), "━", ink, false);
    }
    for row in thumb(area.height, first.y, shown.height(), size.height()) {
        canvas.write(frame.right(), i32::from(area.y) + row, "┃", ink, false);
    }
}

/// The part of a bar's `length` that stands for `shown` lines out of `all`, from `first` on.
fn thumb(length: u16, first: usize, shown: usize, all: usize) -> Range<i32> {
    let length = if shown < all { usize::from(length) } else { 0 };
    (first * length / all) as i32..((first + shown) * length).div_ceil(all) as i32
}

/// Draws arrows on the edge that `direction` leads to.
pub fn draw_pointer(canvas: &mut Canvas, geometry: &Geometry, direction: Direction) {
    let frame = Patch::from(geometry.frame.cells());
    let (middle_x, middle_row) = (frame.x + frame.width / 2, (frame.y + frame.height / 2) / ROW);
    let (reach, last_x) = (TALL_POINTER.0, i32::from(canvas.area().right()) - 1);
    let (x, row) = match direction {
        Direction::Left => ((frame.x - 1 - reach).max(reach), middle_row),
        Direction::Right => ((frame.right() + reach).min(last_x - reach), middle_row),
        Direction::Up | Direction::UpLeft | Direction::UpRight => (middle_x, (frame.y / ROW - 1).max(0)),
        Direction::Down | Direction::DownLeft | Direction::DownRight => (middle_x, frame.bottom() / ROW),
    };
    let (dx, dy) = if direction.is_vertical() { WIDE_POINTER } else { TALL_POINTER };
    let accent = canvas.palette.theme.accent;
    canvas.fill(Patch { x, y: ROW * row, width: 1, height: ROW }.grown(dx, dy), accent);
    for along in -1..=1 {
        let (x, row) =
            if direction.is_vertical() { (x + ARROW_SPACING * along, row) } else { (x, row + along) };
        canvas.write(x, row, arrow(direction), canvas.palette.ink_on(accent), true);
    }
}
