//! The symbols of a game that is written in, as keys for the mouse.

use ratatui::layout::{Alignment, Rect};

use super::flow::flow;
use crate::mods::Manifest;
use crate::native::config::Key;
use crate::tui::paint::{Canvas, PixelRect, StyledText, Tone};

/// The columns of a key with the gap after it: usually, and in a keypad of this width.
const PITCH: u16 = 4;
const WIDE_PITCH: u16 = 6;
const COLUMNS_FOR_WIDE_KEYS: u16 = 29;

/// The symbols, the eraser, and the pencil if the game has one.
pub struct Keypad {
    caps: Vec<Cap>,
}

struct Cap {
    label: StyledText,
    key: Key,
    is_down: bool,
}

impl Keypad {
    /// `None` if the mod has no symbols, or only one that has a word: its place in the footer is a better key.
    pub fn new(manifest: &Manifest, has_pencil: bool) -> Option<Self> {
        let has_word = manifest.words.write.as_ref().is_some_and(|word| !word.short.is_empty());
        if manifest.symbols.is_empty() || (manifest.symbols.len() == 1 && has_word) {
            return None;
        }
        let cap = |label: &str, key| Cap { label: Tone::Strong.text(label), key, is_down: false };
        let mut caps: Vec<Cap> =
            manifest.symbols.iter().map(|&symbol| cap(&symbol.to_string(), Key::of(symbol))).collect();
        caps.push(cap("del", Key::Backspace));
        if let Some(key) = manifest.pencil {
            caps.push(Cap { is_down: has_pencil, ..cap(" pencil", Key::Char(key)) });
        }
        Some(Self { caps })
    }

    /// Keys that stand apart are on a grid, with a column between them and two rows each. Others are just words.
    fn places(&self, area: Rect, are_apart: bool) -> Vec<Rect> {
        let pitch = if area.width >= COLUMNS_FOR_WIDE_KEYS { WIDE_PITCH } else { PITCH };
        let size = |cap: &Cap| match cap.label.width() {
            width if are_apart => ((width + 1).next_multiple_of(pitch) - 1, 2),
            width => (width + 2, 1),
        };
        flow(self.caps.iter().map(size), area, are_apart.into())
    }

    /// The rows that it takes at this width.
    pub fn height(&self, width: u16, are_apart: bool) -> u16 {
        self.places(Rect { width, ..Rect::ZERO }, are_apart).last().map_or(0, |last| last.bottom())
    }

    /// Draws it from the top of `area`, with its keys apart if there is room for that.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (palette, are_apart) = (canvas.palette, self.height(area.width, true) <= area.height);
        for (cap, place) in self.caps.iter().zip(self.places(area, are_apart)) {
            let place = place.intersection(area);
            let mut patch = PixelRect::from(Rect { height: place.height.min(1), ..place });
            patch.height += i32::from(are_apart && palette.has_pixels());
            canvas.fill(patch, if cap.is_down { palette.theme.accent } else { palette.theme.empty });
            canvas.print(place, Alignment::Center, &cap.label);
            canvas.button(place, cap.key);
        }
    }
}
