//! What a player may see of a tile. If it has a label, its number is not kept, so no drawing can give it away.

use unicode_width::UnicodeWidthStr;

use crate::engine::{EMPTY, Tile};
use crate::mods::{Look, Rgb};
use crate::tui::paint::colour::{BLACK, WHITE, luminance};
use crate::tui::paint::{Palette, abbreviated, ascii, ellipsis};

/// Without colours, tiles from this shade on are shown inverted.
const FIRST_BRIGHT_SHADE: u32 = 7;
/// So are tiles with a colour of their own whose luminance is above this.
const BRIGHT_LUMINANCE: f32 = 0.4;

/// What is written on a tile.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Number(Tile),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ground {
    Shade(u32),
    Colour(Rgb),
}

/// A tile's label and colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub label: Label,
    ground: Ground,
    ink: Option<Rgb>,
}

impl Face {
    /// Where `look` says nothing, a tile shows its number, in the shade of its power of two.
    pub fn new(tile: Tile, look: Look) -> Self {
        let ground = look.bg.map_or(Ground::Shade(look.shade_for(tile)), Ground::Colour);
        let label = match look.label {
            None if tile != EMPTY => Label::Number(tile),
            text => Label::Text(text.unwrap_or_default().trim().to_owned()),
        };
        Self { label, ground, ink: look.fg }
    }

    /// Whether it is in the colour of an empty cell.
    pub fn is_flat(&self) -> bool {
        self.ground == Ground::Shade(0)
    }

    /// The tile's colour.
    pub fn ground(&self, palette: &Palette) -> Rgb {
        match self.ground {
            Ground::Shade(FIRST_BRIGHT_SHADE..) if palette.is_mono() => WHITE,
            Ground::Shade(shade) => palette.theme.shade(shade),
            Ground::Colour(colour) if palette.is_mono() && luminance(colour) > BRIGHT_LUMINANCE => WHITE,
            Ground::Colour(_) if palette.is_mono() => BLACK,
            Ground::Colour(colour) => palette.tile(colour),
        }
    }

    /// The label's colour on `ground`, which is the tile's colour or a tint of it.
    pub fn ink(&self, palette: &Palette, ground: Rgb) -> Rgb {
        match (self.ink, self.ground) {
            _ if palette.is_mono() => palette.ink_on(ground),
            (None, _) => palette.ink_on(ground),
            // A mod that sets both colours gets them, where they need no rounding or are meant to hide the label.
            (Some(ink), Ground::Colour(own)) if ink == own => ground,
            (Some(ink), Ground::Colour(_)) if palette.blends() => ink,
            (Some(ink), _) => palette.readable(ink, ground),
        }
    }
}

impl Label {
    /// In columns, at full length.
    pub fn width(&self) -> usize {
        match self {
            Self::Number(number) => number.to_string().len(),
            Self::Text(text) => text.width(),
        }
    }

    /// In at most `width` columns.
    pub fn fitted(&self, width: usize, unicode: bool) -> String {
        match self {
            Self::Number(number) => abbreviated(*number, width),
            Self::Text(text) => match text.parse() {
                Ok(number) if text.len() > width => abbreviated(number, width),
                _ if unicode => ellipsis(text, width),
                _ => text
                    .chars()
                    .flat_map(|c| ascii(c).chars())
                    .filter(|c| !c.is_control())
                    .take(width)
                    .collect(),
            },
        }
    }
}
