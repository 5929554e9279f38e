//! Draws one tile.

use unicode_width::UnicodeWidthStr;

use super::face::Face;
use crate::mods::Rgb;
use crate::tui::paint::digits::Lettering;
use crate::tui::paint::{Canvas, Patch};

/// `face` in `patch`, whose size decides how the label is set. The tile itself covers `body`, which
/// differs while it grows or pops.
pub fn draw(canvas: &mut Canvas, face: &Face, patch: Patch, body: Patch, ground: Rgb) {
    let (palette, is_line) = (canvas.palette, patch.height <= 2);
    let ink = face.ink(palette, ground);
    let mut inside = patch;
    canvas.fill_rounded(body, ground);
    if palette.is_mono() && !is_line {
        inside = patch.grown(-1, -2);
        if !face.is_flat() && ground == palette.theme.background && body.height >= 4 {
            canvas.outline(body, ink, false);
        }
    }
    let text = face.label.fitted((inside.width - i32::from(is_line)) as usize, palette.abilities.unicode);
    let text = match text.as_str() {
        // Without colours, these would look the same.
        "" if palette.is_mono() && face.is_flat() => "·".to_owned(),
        "" if palette.is_mono() && is_line && ground == palette.theme.background => {
            "░".repeat(inside.width as usize - 1)
        }
        "" if is_line && face.is_flat() && !palette.blends() => "·".to_owned(),
        "" => return,
        _ => text,
    };
    let margin = patch.width / 9;
    let lettering =
        Lettering::fit(&text, (patch.width - 2 * margin).min(inside.width), (patch.height * 3 + 1) / 5);
    canvas.clipped(body, |canvas| {
        match lettering.filter(|_| palette.abilities.unicode && patch.height > 8) {
            Some(lettering) => lettering.draw(canvas, patch, ink),
            None => {
                let (x, row) = (
                    patch.x + (patch.width - text.width() as i32 + 1) / 2,
                    (patch.y + patch.height / 2).div_euclid(2),
                );
                if body.y <= 2 * row && 2 * row + 2 <= body.bottom() {
                    canvas.write(x, row, &text, ink, true);
                }
            }
        }
    });
}

/// Marks the tile in `patch`, which has gaps of this size around it.
pub fn mark(canvas: &mut Canvas, face: &Face, patch: Patch, (gap_x, gap_y): (i32, i32)) {
    let palette = canvas.palette;
    let ink = palette.ink_on(face.ground(palette));
    if patch.height <= 2 && gap_y == 0 {
        canvas.write(patch.x, patch.y / 2, "[", ink, true);
        canvas.write(patch.right() - 1, patch.y / 2, "]", ink, true);
    } else if palette.is_mono() {
        canvas.outline(patch, ink, true);
    } else {
        let ring = patch.grown(gap_x, gap_y);
        let (across, down) = (Patch { height: gap_y, ..ring }, Patch { width: gap_x, ..ring });
        for side in [across, down, Patch { y: patch.bottom(), ..across }, Patch { x: patch.right(), ..down }]
        {
            canvas.fill(side, palette.theme.accent);
        }
    }
}
