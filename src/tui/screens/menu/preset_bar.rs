//! The row of a mod's presets, above its preview.

use ratatui::layout::{Alignment, Position, Rect};

use crate::mods::Variant;
use crate::tui::paint::{Canvas, Tone};
use crate::tui::widgets::Jump;

/// It keeps where it was last drawn, for the mouse.
#[derive(Default)]
pub struct PresetBar(Vec<(Rect, Jump)>);

impl PresetBar {
    /// The preset that a click there chooses.
    pub fn jump_at(&self, point: Position) -> Option<Jump> {
        self.0.iter().find(|(place, _)| place.contains(point)).map(|&(_, jump)| jump)
    }

    /// All the names if `row` has room for them, and otherwise the chosen one between arrows.
    pub fn draw(&mut self, canvas: &mut Canvas, row: Rect, variant: &Variant) {
        let chosen = variant.setting().preset().map(|preset| preset.name.as_str());
        let presets = variant.manifest().presets.iter().enumerate();
        let mut entries: Vec<(&str, Jump)> =
            presets.map(|(index, it)| (it.name.as_str(), Jump::To(index))).collect();
        let phrase = |name: &str| {
            if Some(name) == chosen { Tone::Strong } else { Tone::Muted }.text(format!(" {name} "))
        };
        if entries.iter().map(|(name, _)| u32::from(phrase(name).width())).sum::<u32>() > row.width.into() {
            let name = chosen.unwrap_or("your own");
            entries = vec![("‹", Jump::Items(-1)), (name, Jump::Items(1)), ("›", Jump::Items(1))];
        }
        self.0.clear();
        let mut x = row.x;
        for (name, jump) in entries {
            let place = Rect { x, width: phrase(name).width(), ..row }.intersection(row);
            if Some(name) == chosen {
                canvas.fill(place, canvas.palette.theme.accent);
            }
            canvas.print(place, Alignment::Left, &phrase(name));
            self.0.push((place, jump));
            x = place.right();
        }
    }

    /// For a frame in which it is not drawn.
    pub fn hide(&mut self) {
        self.0.clear();
    }
}
