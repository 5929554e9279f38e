//! The symbols of a game that is written in, as keys for the mouse.

use ratatui::layout::{Alignment, Rect};

use super::flow::flow;
use crate::config::Key;
use crate::mods::Manifest;
use crate::tui::paint::{Canvas, Patch, Phrase, Tone};

/// The symbols, the eraser, and the pencil if the game has one.
pub struct Keypad {
    caps: Vec<Cap>,
}

struct Cap {
    label: String,
    key: Key,
    is_down: bool,
}

impl Keypad {
    /// `None` if the mod has no symbols.
    pub fn new(manifest: &Manifest, has_pencil: bool) -> Option<Self> {
        if manifest.symbols.is_empty() {
            return None;
        }
        let cap = |label: &str, key| Cap { label: label.to_owned(), key, is_down: false };
        let mut caps: Vec<Cap> =
            manifest.symbols.iter().map(|&symbol| cap(&format!(" {symbol} "), Key::of(symbol))).collect();
        caps.push(cap("del", Key::Backspace));
        if let Some(key) = manifest.pencil {
            caps.push(Cap { is_down: has_pencil, ..cap(" pencil ", Key::Char(key)) });
        }
        Some(Self { caps })
    }

    /// Keys that stand apart have a column between them, and take two rows each.
    fn places(&self, area: Rect, are_apart: bool) -> Vec<Rect> {
        let gap = u16::from(are_apart);
        flow(self.caps.iter().map(|cap| (cap.phrase().width(), 1 + gap)), area, gap)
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
            let mut patch = Patch::from(Rect { height: place.height.min(1), ..place });
            patch.height += i32::from(are_apart && palette.abilities.unicode && !palette.is_mono());
            canvas.fill(patch, if cap.is_down { palette.theme.accent } else { palette.theme.empty });
            canvas.say(place, Alignment::Left, &cap.phrase());
            canvas.button(place, cap.key);
        }
    }
}

impl Cap {
    fn phrase(&self) -> Phrase {
        Tone::Strong.say(&self.label)
    }
}
