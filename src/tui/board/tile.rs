//! Draws one tile.

use unicode_width::UnicodeWidthStr;

use super::face::Face;
use crate::mods::Rgb;
use crate::tui::paint::Lettering;
use crate::tui::paint::colour::{BLACK, contrast, mix};
use crate::tui::paint::{Canvas, Palette, Patch, Tone};

/// `face` in `patch`, whose size decides how the label is set. The tile itself covers `body`, which
/// differs while it grows or pops.
pub fn draw(canvas: &mut Canvas, face: &Face, patch: Patch, body: Patch, ground: Rgb) {
    let palette = canvas.palette;
    let (ink, is_outlined) = (face.ink(palette, ground), palette.is_mono() && !is_line(patch));
    canvas.fill(body, ground);
    if is_outlined && !face.is_flat() && body.height >= 4 {
        canvas.outline(body, ink, false);
    }
    // At these heights the label's row is not the middle one, until the last pixel is made an edge.
    if matches!(patch.height, 3 | 7) && body == patch && !face.is_flat() && palette.blends() {
        canvas.fill(Patch { y: patch.bottom() - 1, height: 1, ..patch }, mix(ground, BLACK, 0.1));
    }
    let inside = if is_outlined { patch.grown(-1, -2) } else { patch };
    let text =
        face.label.fitted((inside.width - i32::from(is_line(patch))) as usize, palette.abilities.unicode);
    let large = lettering(&text, patch, inside).filter(|_| palette.abilities.unicode);
    let text = if text.is_empty() { &stand_in(face, patch, ground, palette) } else { &text };
    canvas.clipped(body, |canvas| match large {
        Some(lettering) => lettering.draw(canvas, patch, ink),
        None => {
            let x = patch.x + (patch.width - text.width() as i32) / 2;
            let row = (patch.y + (patch.height - 1) / 2).div_euclid(2);
            if body.y <= 2 * row && 2 * row + 2 <= body.bottom() {
                canvas.write(x, row, text, ink, true);
            }
        }
    });
}

fn is_line(tile: Patch) -> bool {
    tile.height <= 2
}

/// For a blank tile that its colour alone would not make out.
fn stand_in(face: &Face, patch: Patch, ground: Rgb, palette: &Palette) -> String {
    if face.is_flat() && (palette.is_mono() || (is_line(patch) && !palette.blends())) {
        "·".to_owned()
    } else if palette.is_mono() && is_line(patch) && ground == palette.theme.background {
        "░".repeat(patch.width as usize - 1)
    } else {
        String::new()
    }
}

/// Large type with a good margin, or else with the least.
fn lettering(text: &str, patch: Patch, inside: Patch) -> Option<Lettering<'_>> {
    let height = (patch.height * 4 + 5) / 7;
    // Letters come in no smaller size, and a dot that is meant to be quiet would not be.
    let height = match text {
        "." => return None,
        _ if text.parse::<i64>().is_err() => height.max(7),
        _ => height,
    };
    let fit = |margins: i32| {
        Lettering::fit(text, (patch.width - margins).min(inside.width), height.min(inside.height))
    };
    (patch.height > 8).then(|| fit((patch.width / 8).max(2)).or_else(|| fit(1)))?
}

/// Marks the tile in `patch`, which has gaps of this size around it.
pub fn mark(canvas: &mut Canvas, face: &Face, patch: Patch, (gap_x, gap_y): (i32, i32)) {
    let palette = canvas.palette;
    let ink = palette.ink_on(face.ground(palette));
    if gap_x == 0 {
        canvas.write(patch.x, patch.y / 2, "[", ink, true);
        canvas.write(patch.right() - 1, patch.y / 2, "]", ink, true);
    } else if palette.is_mono() {
        canvas.outline(patch, ink, true);
    } else {
        let stands_out = contrast(palette.theme.accent, face.ground(palette)) > 1.4;
        let colour = if stands_out {
            palette.theme.accent
        } else {
            palette.ink(Tone::Danger, palette.theme.background)
        };
        let ring = patch.grown(gap_x, gap_y);
        let (across, down) = (Patch { height: gap_y, ..ring }, Patch { width: gap_x, ..ring });
        for side in [across, down, Patch { y: patch.bottom(), ..across }, Patch { x: patch.right(), ..down }]
        {
            canvas.fill(side, colour);
        }
    }
}
