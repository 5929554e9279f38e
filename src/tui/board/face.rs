//! What a player may see of a tile. If it has a label, its number is not kept, so no drawing can give it away.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::label::Label;
use crate::engine::{EMPTY, Tile};
use crate::mods::{Art, Look, Manifest, Rgb, Sides};
use crate::tui::paint::Palette;
use crate::tui::paint::colour::{BLACK, WHITE, luminance};

/// Without colours, tiles from this shade on are shown inverted.
const FIRST_BRIGHT_SHADE: u32 = 7;
/// So are tiles with a colour of their own whose luminance is above this.
const BRIGHT_LUMINANCE: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Ground {
    Shade(u32),
    Colour(Rgb),
}

/// Whether a colour of a mod's is shown inverted where there are no colours.
pub(super) fn is_bright(colour: Rgb) -> bool {
    luminance(colour) > BRIGHT_LUMINANCE
}

/// The parts of a look that move with a tile. Floors and clues have faces too.
///
/// Two faces are equal if they look the same, so what a picture stands in for does not count.
#[derive(Clone, Debug)]
pub struct Face {
    pub label: Label,
    pub(super) ground: Ground,
    /// The colour of the label and the lines, if the mod chose it.
    pub own_ink: Option<Rgb>,
    pub art: Option<Arc<Art>>,
    pub note: String,
    pub corner: String,
    pub lines: Sides,
    pub join: Sides,
    /// Whether it is the top left of four tiles that are all joined, so that no gap is left in their middle.
    pub leads_block: bool,
    /// Whether it is part of a floor that is bright all over. Inverting that would mark nothing, and look like a wall.
    pub is_backdrop: bool,
}

impl Face {
    /// Where `look` says nothing, a tile shows its number, in the shade of its power of two.
    pub fn new(tile: Tile, look: &Look, manifest: &Manifest) -> Self {
        let trimmed = |text: &Option<String>| text.as_deref().unwrap_or_default().trim().to_owned();
        Self {
            label: match &look.label {
                None if tile != EMPTY => Label::Number(tile),
                text => Label::Text(trimmed(text)),
            },
            ground: look.bg.map_or(Ground::Shade(look.shade_for(tile)), Ground::Colour),
            own_ink: look.fg,
            art: look.art.as_ref().and_then(|name| manifest.art.get(name)).cloned(),
            note: trimmed(&look.note),
            corner: trimmed(&look.corner),
            lines: look.lines.unwrap_or_default(),
            join: look.join.unwrap_or_default(),
            leads_block: false,
            is_backdrop: false,
        }
    }

    /// As `[tiles]` has it.
    pub fn listed(tile: Tile, manifest: &Manifest) -> Self {
        Self::new(tile, &manifest.look(tile), manifest)
    }

    /// Whether it has no colour of its own, so that the floor shows.
    pub fn is_flat(&self) -> bool {
        self.ground == Ground::Shade(0)
    }

    /// Whether it has strokes.
    pub fn has_lines(&self) -> bool {
        self.lines != Sides::default()
    }

    /// Whether it is a part of a larger piece.
    pub fn is_joined(&self) -> bool {
        self.join != Sides::default()
    }

    /// Whether it has a label, a note or lines.
    pub fn is_marked(&self) -> bool {
        !self.label.is_blank() || !self.note.is_empty() || self.has_lines()
    }

    /// The tile's colour.
    pub fn ground(&self, palette: &Palette) -> Rgb {
        match self.ground {
            Ground::Shade(FIRST_BRIGHT_SHADE..) if palette.is_mono() => WHITE,
            Ground::Shade(shade) => palette.theme.shade(shade),
            Ground::Colour(colour) if palette.is_mono() && is_bright(colour) && !self.is_backdrop => WHITE,
            Ground::Colour(_) if palette.is_mono() => BLACK,
            Ground::Colour(colour) => palette.tile(colour),
        }
    }

    /// Its colour as a floor that covers the whole board, and so need not be kept apart from the board's colours.
    pub fn ground_alone(&self, palette: &Palette) -> Rgb {
        match self.ground {
            Ground::Colour(colour) if !palette.is_mono() => palette.shown(colour),
            _ => self.ground(palette),
        }
    }

    /// The label's colour on `ground`, which is the tile's colour, a tint of it or the floor.
    pub fn ink(&self, palette: &Palette, ground: Rgb) -> Rgb {
        match (self.own_ink, self.ground) {
            _ if palette.is_mono() => palette.ink_on(ground),
            (None, _) => palette.ink_on(ground),
            // A mod that sets both colours gets them, where they need no rounding or are meant to hide the label.
            (Some(ink), Ground::Colour(own)) if ink == own => ground,
            (Some(ink), Ground::Colour(_)) if palette.blends() => ink,
            (Some(ink), _) => palette.readable(ink, ground),
        }
    }

    fn seen(&self) -> impl Eq + Hash {
        let uncovered = self.art.is_none().then_some((&self.label, self.ground));
        let art = self.art.as_ref().map(Arc::as_ptr);
        (uncovered, art, self.own_ink, &self.note, &self.corner, self.lines, self.join)
    }
}

impl PartialEq for Face {
    fn eq(&self, other: &Self) -> bool {
        self.seen() == other.seen()
    }
}

impl Eq for Face {}

impl Hash for Face {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.seen().hash(state);
    }
}
