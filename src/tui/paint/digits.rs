//! Numbers in large type.

use std::sync::LazyLock;

use super::{Canvas, Patch};
use crate::mods::Rgb;

const CHARACTERS: &str = "0123456789-";

/// `digits.txt` draws the fonts, each with `CHARACTERS` side by side. A mark there is a dot: half
/// a column wide and half a row high, so the letters look twice as wide as they come out.
static FONTS: LazyLock<Vec<Font>> = LazyLock::new(|| {
    let rows: Vec<Vec<&str>> =
        include_str!("digits.txt").lines().map(|row| row.split_whitespace().collect()).collect();
    rows.split(Vec::is_empty).map(|rows| Font { rows: rows.to_vec() }).collect()
});

struct Font {
    /// Each holds that row of every character.
    rows: Vec<Vec<&'static str>>,
}

impl Font {
    fn spacing(&self) -> i32 {
        (self.rows[0][0].len() as i32 + 5) / 6
    }
}

/// A number, set in one font at one scale.
pub struct Lettering {
    font: &'static Font,
    scale: i32,
    characters: Vec<usize>,
}

impl Lettering {
    /// The largest that fits so many pixels, if any does and `text` is a number.
    pub fn fit(text: &str, width: i32, height: i32) -> Option<Self> {
        let characters: Vec<usize> = text.chars().map(|c| CHARACTERS.find(c)).collect::<Option<_>>()?;
        let largest = |font| {
            let plain = Self { font, scale: 1, characters: characters.clone() };
            Self { scale: (2 * width / plain.half_width().max(1)).min(height / plain.height()), ..plain }
        };
        let fitting = FONTS.iter().map(largest).filter(|lettering| lettering.scale > 0 && !text.is_empty());
        // A finer font is worth a little height.
        fitting.max_by_key(|lettering| (lettering.height() - 3 * lettering.scale, lettering.half_width()))
    }

    /// In half columns.
    fn half_width(&self) -> i32 {
        let advance = |&character: &usize| self.font.rows[0][character].len() as i32 + self.font.spacing();
        (self.characters.iter().map(advance).sum::<i32>() - self.font.spacing()) * self.scale
    }

    pub fn width(&self) -> i32 {
        (self.half_width() + 1) / 2
    }

    fn height(&self) -> i32 {
        self.font.rows.len() as i32 * self.scale
    }

    /// In the middle of `patch`.
    pub fn draw(&self, canvas: &mut Canvas, patch: Patch, ink: Rgb) {
        let left = 2 * patch.x + (2 * patch.width - self.half_width()) / 2;
        let top = patch.y + (patch.height - self.height()) / 2;
        for y in 0..self.height() {
            let (row, mut x) = (&self.font.rows[(y / self.scale) as usize], left);
            for &character in &self.characters {
                for mark in row[character].bytes() {
                    if mark == b'#' {
                        (x..x + self.scale).for_each(|x| canvas.dot(x, top + y, ink));
                    }
                    x += self.scale;
                }
                x += self.font.spacing() * self.scale;
            }
        }
    }
}
