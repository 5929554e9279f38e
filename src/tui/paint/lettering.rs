//! Numbers and short words in large type.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use font8x8::legacy::BASIC_LEGACY;

use super::{Canvas, PixelRect};
use crate::mods::Rgb;

/// The characters that `digits.txt` draws side by side, in each of several sizes. A mark there is
/// a dot, half a column wide and half a row high, so they look twice as wide as they come out.
const DIGITS: &str = "0123456789-";

static DIGIT_FONTS: LazyLock<Vec<Font>> = LazyLock::new(|| {
    let rows: Vec<Vec<&str>> =
        include_str!("digits.txt").lines().map(|row| row.split_whitespace().collect()).collect();
    rows.split(Vec::is_empty).map(Font::of_digits).collect()
});
static TEXT_FONT: LazyLock<Font> = LazyLock::new(Font::of_ascii);

/// A smaller font looks coarse when it is scaled up.
const SCALES_FROM: i32 = 7;

/// How many pixels of height a finer font is worth, for each step of scaling that it saves.
const COST_OF_SCALING: i32 = 3;

struct Font {
    height: i32,
    spacing: i32,
    glyphs: BTreeMap<char, Glyph>,
}

struct Glyph {
    width: i32,
    dots: Vec<(i32, i32)>,
}

impl Glyph {
    /// Without the blank columns at its sides.
    fn new(width: usize, height: usize, is_inked: impl Fn(usize, usize) -> bool) -> Self {
        let all = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
        let inked: Vec<_> = all.filter(|&(x, y)| is_inked(x, y)).collect();
        let (left, right) = inked.first().zip(inked.last()).map_or((0, 2), |(first, last)| (first.0, last.0));
        Self {
            width: (right - left + 1) as i32,
            dots: inked.iter().map(|&(x, y)| ((x - left) as i32, y as i32)).collect(),
        }
    }
}

impl Font {
    fn of_digits(rows: &[Vec<&str>]) -> Self {
        let glyph = |index: usize| {
            Glyph::new(rows[0][index].len(), rows.len(), |x, y| rows[y][index].as_bytes()[x] == b'#')
        };
        let glyphs = DIGITS.chars().zip((0..).map(glyph)).collect();
        Self { height: rows.len() as i32, spacing: (rows[0][0].len() as i32 + 5) / 6, glyphs }
    }

    /// Its eighth row holds only the tails of letters like g.
    fn of_ascii() -> Self {
        let glyph = |character: char| {
            (character, Glyph::new(8, 8, |x, y| BASIC_LEGACY[character as usize][y] >> x & 1 == 1))
        };
        Self { height: 7, spacing: 1, glyphs: (' '..='~').map(glyph).collect() }
    }

    /// In dots. `None` if it lacks a character.
    fn measure(&self, text: &str) -> Option<i32> {
        let advances = text.chars().map(|character| Some(self.glyphs.get(&character)?.width + self.spacing));
        Some(advances.sum::<Option<i32>>()? - self.spacing).filter(|&width| width > 0)
    }
}

/// Text, set in one font at one scale.
pub struct Lettering<'a> {
    text: &'a str,
    font: &'static Font,
    scale: i32,
}

impl<'a> Lettering<'a> {
    /// The largest that fits so many pixels, if any does.
    pub fn fit(text: &'a str, width: i32, height: i32) -> Option<Self> {
        let is_number = text.chars().all(|character| DIGITS.contains(character));
        let fonts = if is_number { DIGIT_FONTS.as_slice() } else { std::slice::from_ref(&*TEXT_FONT) };
        let largest = |sample: &str| {
            let scaled = |font: &'static Font| {
                let scale = (2 * width / font.measure(sample)?).min(height / font.height);
                (scale > 0).then_some(Self {
                    text,
                    font,
                    scale: if font.height < SCALES_FROM { 1 } else { scale },
                })
            };
            fonts
                .iter()
                .filter_map(scaled)
                .max_by_key(|lettering| lettering.height() - COST_OF_SCALING * lettering.scale)
        };
        // A 1 is narrow, but 512 should be no larger than 256.
        largest(&text.replace('1', "0")).or_else(|| largest(text))
    }

    fn dots_wide(&self) -> i32 {
        self.font.measure(self.text).unwrap_or(0) * self.scale
    }

    /// In pixels.
    pub fn width(&self) -> i32 {
        (self.dots_wide() + 1) / 2
    }

    fn height(&self) -> i32 {
        self.font.height * self.scale
    }

    /// Draws it in the middle of `patch`.
    pub fn draw(&self, canvas: &mut Canvas, patch: PixelRect, ink: Rgb) {
        let Self { text, font, scale } = *self;
        let mut left = 2 * patch.x + (2 * patch.width - self.dots_wide()) / 2;
        // A letter on its own is centred by its ink, without the blank rows above a small one.
        let headroom = text
            .parse()
            .ok()
            .filter(char::is_ascii_alphabetic)
            .and_then(|lone: char| font.glyphs[&lone].dots.iter().map(|dot| dot.1).min());
        let top = patch.y + (patch.height - self.height()) / 2 - headroom.unwrap_or(0) * scale / 2;
        for glyph in text.chars().map(|character| &font.glyphs[&character]) {
            for (x, y) in &glyph.dots {
                for part in 0..scale * scale {
                    canvas.dot(left + x * scale + part % scale, top + y * scale + part / scale, ink);
                }
            }
            left += (glyph.width + font.spacing) * scale;
        }
    }
}
