//! The colours of a sprite on this terminal.

use crate::mods::Rgb;
use crate::session::{Background, Sprite};
use crate::tui::paint::Palette;
use crate::tui::paint::colour::{BLACK, WHITE, luminance};

/// Without colours, tiles from this shade on are shown inverted.
const FIRST_BRIGHT_SHADE: u32 = 7;
/// So are tiles with a colour of their own whose luminance is above this.
const BRIGHT_LUMINANCE: f32 = 0.4;

/// Whether a colour of a mod's is shown inverted where there are no colours.
pub fn is_bright(colour: Rgb) -> bool {
    luminance(colour) > BRIGHT_LUMINANCE
}

/// The colours of a sprite on this terminal.
pub trait SpriteColours {
    fn ground(&self, palette: &Palette) -> Rgb;
    fn ink(&self, palette: &Palette, ground: Rgb) -> Rgb;
}

impl SpriteColours for Sprite {
    fn ground(&self, palette: &Palette) -> Rgb {
        match self.background {
            Background::Shade(FIRST_BRIGHT_SHADE..) if palette.is_mono() => WHITE,
            Background::Shade(shade) => palette.theme.shade(shade),
            Background::Colour(colour) if palette.is_mono() && is_bright(colour) => WHITE,
            Background::Colour(_) if palette.is_mono() => BLACK,
            Background::Colour(colour) => palette.tile(colour),
        }
    }

    fn ink(&self, palette: &Palette, ground: Rgb) -> Rgb {
        match (self.fg, self.background) {
            _ if palette.is_mono() => palette.ink_on(ground),
            (None, _) => palette.ink_on(ground),
            (Some(ink), Background::Colour(_)) if palette.blends() => ink,
            (Some(ink), _) => palette.readable(ink, ground),
        }
    }
}
