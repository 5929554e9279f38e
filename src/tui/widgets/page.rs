//! What the menu, the history and the statistics share: tabs above, keys below.

use ratatui::layout::{Alignment, Rect};

use super::{Offer, centred, draw_footer, padded, take_bottom, take_left, take_top};
use crate::config::Key;
use crate::tui::paint::{Canvas, Patch, Tone};

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Games,
    History,
    Statistics,
}

impl Tab {
    const ALL: [Self; 3] = [Self::Games, Self::History, Self::Statistics];

    fn key(self) -> Key {
        Key::Char(char::from(b'1' + self as u8))
    }

    /// The other tab that `key` leads to from this one.
    pub fn after(self, key: Key) -> Option<Self> {
        let next = (key == Key::Tab).then(|| Self::ALL[(self as usize + 1) % Self::ALL.len()]);
        next.or(Self::ALL.into_iter().find(|&tab| tab.key() == key && tab != self))
    }
}

/// Returns the room that is left.
pub fn draw_page(canvas: &mut Canvas, current: Tab, notice: Option<&str>, offers: &[Offer]) -> Rect {
    let mut area = centred(canvas.area(), 124, 44);
    let air = u16::from(area.height >= 18);
    draw_footer(canvas, take_bottom(&mut area, 1), notice, offers);
    take_bottom(&mut area, air);
    area = padded(area, if area.width >= 60 { 2 } else { 0 });
    take_top(&mut area, air);
    let mut row = take_top(&mut area, 1);
    if row.width >= 60 {
        draw_name(canvas, take_left(&mut row, 26), air);
    }
    for (tab, name) in Tab::ALL.into_iter().zip(["Games", "History", "Statistics"]) {
        let tone = if tab == current { Tone::Accent } else { Tone::Muted };
        let phrase = Tone::Muted.say(format!(" {} ", tab.key())).and(tone, name);
        let place = take_left(&mut row, phrase.width() + 2);
        canvas.say(place, Alignment::Left, &phrase);
        canvas.button(place, tab.key());
        if tab == current && air > 0 {
            let line = Rect { y: place.y + 1, ..padded(place, 1) };
            canvas.say(line, Alignment::Left, &Tone::Accent.say("─".repeat(line.width.into())));
        }
    }
    take_top(&mut area, 2 * air);
    area
}

/// The program's name, a tile to a letter.
fn draw_name(canvas: &mut Canvas, mut row: Rect, air: u16) {
    let has_halves = canvas.palette.abilities.unicode && !canvas.palette.is_mono();
    for (letter, shade) in "tilemod".chars().zip(3..) {
        let tile = take_left(&mut row, 3);
        let patch = Patch::from(tile).grown(0, i32::from(has_halves && air > 0));
        canvas.fill(patch, canvas.palette.theme.shade(shade));
        canvas.say(tile, Alignment::Center, &Tone::Strong.say(letter));
    }
}
