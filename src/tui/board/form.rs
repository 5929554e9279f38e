//! The outline of a tile, as the pixels that it covers on each line.

use std::ops::Range;

use crate::mods::Rgb;
use crate::tui::paint::{Canvas, PixelRect};

/// The width of a hexagon's tip, and the columns by which each side moves out on each line from there.
const TIP: i32 = 3;
const SLOPE: i32 = 2;

/// What is drawn in a patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Rectangle,
    /// With a tip at the top and one at the bottom.
    Hexagon,
}

impl Form {
    /// The columns that it covers on the line `y`.
    pub fn span(self, patch: PixelRect, y: i32) -> Range<i32> {
        let from_tip = (y - patch.y).min(patch.bottom() - 1 - y);
        let inset = match self {
            _ if from_tip < 0 => return 0..0,
            Self::Rectangle => 0,
            Self::Hexagon => ((patch.width - TIP) / 2 - SLOPE * from_tip).max(0),
        };
        patch.x + inset..patch.right() - inset
    }

    /// Whether it covers that pixel.
    pub fn covers(self, patch: PixelRect, x: i32, y: i32) -> bool {
        self.span(patch, y).contains(&x)
    }

    /// The lines on which it is as wide as `patch`.
    pub fn trunk(self, patch: PixelRect) -> PixelRect {
        match self {
            Self::Rectangle => patch,
            Self::Hexagon => patch.grown(0, -((patch.width - TIP) / 2 + SLOPE - 1) / SLOPE),
        }
    }

    /// Its pixels, as few patches.
    pub fn strips(self, patch: PixelRect) -> impl Iterator<Item = PixelRect> {
        let trunk = self.trunk(patch);
        let line = move |y: i32| {
            let span = self.span(patch, y);
            PixelRect { x: span.start, y, width: span.end - span.start, height: 1 }
        };
        (patch.y..trunk.y).chain(trunk.bottom()..patch.bottom()).map(line).chain([trunk])
    }

    /// Colours it, and removes any text there.
    pub fn fill(self, canvas: &mut Canvas, patch: PixelRect, colour: Rgb) {
        for strip in self.strips(patch) {
            canvas.fill(strip, colour);
        }
    }
}

/// The height at which hexagons leave a gap of one pixel, if they are `across` and `down` pixels apart.
pub fn hexagon_height(across: i32, down: i32) -> i32 {
    down - 1 + (across / 2 - 1) / SLOPE
}
