//! Draws a face's lines: in pixels, or with characters where there are too few.

use unicode_width::UnicodeWidthStr;

use super::label::{self, middle_row};
use super::spacing::Spacing;
use crate::engine::Direction::{self, Left, Right, Up};
use crate::mods::Rgb;
use crate::session::Sprite;
use crate::tui::paint::colour::is_grey;
use crate::tui::paint::{Canvas, PixelRect, ROW};

/// A stroke is one in so many of a tile's pixels thick.
const PIXELS_FOR_A_STROKE: i32 = 3;
/// Lines as characters, by which sides meet: 1 left, 2 right, 4 up, 8 down.
pub const HEAVY: &str = " ╸╺━╹┛┗┻╻┓┏┳┃┫┣╋";
const LIGHT: &str = " ╴╶─╵┘└┴╷┐┌┬│┤├┼";
/// In ASCII. The second tells up from down, and leaves left and right to the characters at either side.
pub const PLAIN: &str = " ---|+++|+++|+++";
const ASCII: &str = " ---''''....|||+";

/// The character among `junctions` in which lines from `sides` meet.
pub fn junction(junctions: &str, sides: impl IntoIterator<Item = Direction>) -> String {
    let index = sides.into_iter().map(|side| 1 << side as usize).sum();
    junctions.chars().nth(index).into_iter().collect()
}

/// Draws the lines of `face` from the middle of `tile`, on `ground`.
pub fn draw(canvas: &mut Canvas, face: &Sprite, tile: PixelRect, spacing: Spacing, ground: Rgb) {
    let ink = ink(canvas, face, ground);
    if spacing.has_thin_lines {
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
pub fn draw_label(
    canvas: &mut Canvas,
    face: &Sprite,
    text: &str,
    tile: PixelRect,
    spacing: Spacing,
    ground: Rgb,
) {
    let (ink, row, width) = (ink(canvas, face, ground), middle_row(tile), text.width() as i32);
    if !spacing.has_thin_lines {
        let hub = PixelRect { x: tile.x + (tile.width - width) / 2, y: ROW * row, width, height: ROW };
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

/// A stroke is broad, so it needs less contrast than text.
fn ink(canvas: &Canvas, face: &Sprite, ground: Rgb) -> Rgb {
    match face.fg {
        Some(ink) if !canvas.palette.is_mono() => canvas.palette.visible(ink, ground),
        _ => canvas.palette.ink_on(ground),
    }
}

fn draw_in_characters(canvas: &mut Canvas, face: &Sprite, tile: PixelRect, spacing: Spacing, ink: Rgb) {
    // Without colours, weight tells grey lines from the others.
    let is_faint = canvas.palette.is_mono() && face.fg.is_some_and(is_grey);
    let junctions = match canvas.palette.capabilities.unicode {
        true if is_faint => LIGHT,
        true => HEAVY,
        false => ASCII,
    };
    let (x, row, reach) = (tile.x + (tile.width - 1) / 2, middle_row(tile), spacing.with_gap(tile));
    let centre = PixelRect { x, y: ROW * row, width: 1, height: ROW };
    for side in face.lines.iter() {
        let arm = match side {
            Left => PixelRect { x: reach.x, width: x - reach.x, ..centre },
            Right => PixelRect { width: reach.right() - x, ..centre },
            Up => centre.between(reach.y, centre.y),
            _ => centre.between(centre.y, reach.bottom()),
        };
        let line = junction(junctions, [side, side.opposite()]);
        for (x, row) in arm.characters() {
            canvas.write(x, row, &line, ink, !is_faint);
        }
    }
    canvas.write(x, row, &junction(junctions, face.lines.iter()), ink, !is_faint);
}
