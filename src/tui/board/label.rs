//! What is written in the middle of a tile, in small or large type.

use unicode_width::UnicodeWidthStr;

use crate::mods::Rgb;
use crate::session::Label;
use crate::tui::paint::{Canvas, Lettering, PixelRect, ROW, abbreviated, ascii, ellipsis};

/// From this height of a tile on, labels are in large type, which can be centred in any width.
pub const HEIGHT_FOR_LARGE_TYPE: i32 = 8;
/// The height of the only font that has letters, and the least that a tile has to spare around it.
const LETTER_HEIGHT: i32 = 7;
const AROUND_LETTERS: i32 = 2;
/// Large type takes up about this much of a tile's height, and leaves this much of its width free.
const TYPE_HEIGHT: f32 = 4.0 / 7.0;
const TYPE_MARGINS: f32 = 1.0 / 8.0;
/// Pixels added to that height before it is rounded down, so that a font that nearly fits is taken.
const TYPE_EXTRA: f32 = 0.75;

/// `label` in at most `width` columns.
pub fn fitted(label: &Label, width: i32, unicode: bool) -> String {
    let width = width.max(0) as usize;
    match label {
        Label::Number(number) => abbreviated(*number, width),
        Label::Text(text) if unicode || text.is_ascii() => ellipsis(text, width),
        Label::Text(text) => {
            text.chars().flat_map(|c| ascii(c).chars()).filter(|c| !c.is_control()).take(width).collect()
        }
    }
}

/// The row in the middle of `patch`, or else the upper of two.
pub fn middle_row(patch: PixelRect) -> i32 {
    (patch.y + (patch.height - 1) / 2).div_euclid(ROW)
}

/// Writes `text` in the middle of `room`, in type that suits the whole `tile`.
pub fn draw(canvas: &mut Canvas, text: &str, tile: PixelRect, room: PixelRect, ink: Rgb) {
    match lettering(text, tile, room).filter(|_| canvas.palette.capabilities.unicode) {
        Some(lettering) => lettering.draw(canvas, room, ink),
        None => draw_small(canvas, text, room, ink),
    }
}

/// Writes `text` in the middle of `room`, if all of that row may be drawn on.
pub fn draw_small(canvas: &mut Canvas, text: &str, room: PixelRect, ink: Rgb) {
    write(canvas, text, room, ink, true);
}

/// The same, but not in bold.
pub fn draw_plain(canvas: &mut Canvas, text: &str, room: PixelRect, ink: Rgb) {
    write(canvas, text, room, ink, false);
}

fn write(canvas: &mut Canvas, text: &str, room: PixelRect, ink: Rgb, bold: bool) {
    let (x, row) = (room.x + (room.width - text.width() as i32) / 2, middle_row(room));
    if canvas.reaches(PixelRect { x, y: ROW * (row + 1) - 1, width: 1, height: 1 }) {
        canvas.write(x, row, text, ink, bold);
    }
}

/// Large type with a good margin, or else with the least.
fn lettering(text: &str, tile: PixelRect, room: PixelRect) -> Option<Lettering<'_>> {
    // A dot is meant to be quiet, and a large one is not.
    if tile.height < HEIGHT_FOR_LARGE_TYPE || text == "." {
        return None;
    }
    let least = if text.parse::<i64>().is_ok() { 0 } else { LETTER_HEIGHT.min(tile.height - AROUND_LETTERS) };
    let height = ((tile.height as f32 * TYPE_HEIGHT + TYPE_EXTRA) as i32).max(least).min(room.height);
    let fit = |margins: i32| Lettering::fit(text, (tile.width - margins).min(room.width), height);
    fit(((tile.width as f32 * TYPE_MARGINS) as i32).max(2)).or_else(|| fit(1))
}
