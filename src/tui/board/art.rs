//! Draws a mod's pictures.

use super::form::Form;
use crate::mods::{Art, Picture, Rgb};
use crate::tui::paint::{Canvas, Palette, PixelRect, ROW};

/// A picture whose pixels all come out the same size is as good as one with this much more detail each way.
const WORTH_OF_EVEN_PIXELS: f32 = 1.6;
/// A picture is stretched to fill its tile if it would leave no more than so many pixels free.
const MOST_STRETCH: i32 = 1;

/// The picture that suits a tile best. `None` if none fits, or if the terminal has no colours.
pub fn best<'a>(art: &'a Art, tile: PixelRect, palette: &Palette) -> Option<&'a Picture> {
    if palette.is_mono() {
        return None;
    }
    let worth = |picture: &Picture| {
        let is_even = place(picture, tile).width % picture.width as i32 == 0;
        picture.width as f32 * if is_even { WORTH_OF_EVEN_PIXELS } else { 1.0 }
    };
    let fits = |picture: &&Picture| {
        picture.width as i32 <= tile.width && picture.height as i32 * grain(palette) <= tile.height
    };
    art.pictures.iter().filter(fits).max_by(|a, b| worth(a).total_cmp(&worth(b)))
}

/// Draws `picture` as large as `tile` allows, and nothing outside its form.
pub fn draw(canvas: &mut Canvas, picture: &Picture, tile: PixelRect, form: Form, ground: Rgb) {
    let palette = canvas.palette;
    // With few colours, all of its own may be rounded to that of the ground.
    let is_lost = !palette.blends()
        && picture.pixels.iter().flatten().all(|&colour| palette.shown(colour) == palette.shown(ground));
    let (place, grain) = (place(picture, tile), grain(canvas.palette));
    let place = PixelRect { y: place.y - (place.y - tile.y) % grain, ..place };
    let lines = (place.height / grain).max(picture.height as i32).min(tile.height / grain);
    for line in 0..lines {
        let y = place.y + line * grain;
        let (row, span) = (sample(line, lines, picture.height), form.span(tile, y));
        for x in span.start.max(place.x)..span.end.min(place.right()) {
            let column = sample(x - place.x, place.width, picture.width);
            if let Some(colour) = picture.pixels[row * picture.width + column] {
                let colour = if is_lost { palette.visible(colour, ground) } else { colour };
                canvas.fill(PixelRect { x, y, width: 1, height: grain }, colour);
            }
        }
    }
}

/// The height of the smallest thing that can have a colour.
fn grain(palette: &Palette) -> i32 {
    if palette.capabilities.unicode { 1 } else { ROW }
}

/// In the middle of `tile`, and in its own proportions.
fn place(picture: &Picture, tile: PixelRect) -> PixelRect {
    let (width, height) = (picture.width as i32, picture.height as i32);
    let stretched = |length: i32, room: i32| if room - length <= MOST_STRETCH { room } else { length };
    let (width, height) = (
        stretched(tile.height * width / height, tile.width),
        stretched(tile.width * height / width, tile.height),
    );
    PixelRect { x: tile.x + (tile.width - width) / 2, y: tile.y + (tile.height - height) / 2, width, height }
}

/// Which of a picture's `pixels` is drawn at `at`, out of `length`. The second half mirrors the first, so that
/// a symmetric picture stays so at any size.
fn sample(at: i32, length: i32, pixels: usize) -> usize {
    let nearest = |at: i32| (2 * at + 1) as usize * pixels / (2 * length) as usize;
    if 2 * at < length { nearest(at) } else { pixels - 1 - nearest(length - 1 - at) }
}
