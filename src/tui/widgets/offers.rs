//! Keys with what they do, as the footer and cards list them. Each can be clicked.

use ratatui::layout::{Alignment, Rect};

use super::{centred, take_left};
use crate::config::Key;
use crate::engine::Direction;
use crate::tui::paint::{Canvas, Phrase, Tone};

const SPACING: u16 = 2;

#[derive(Clone, Debug)]
pub struct Offer {
    key: Option<Key>,
    pub(super) phrase: Phrase,
}

pub fn arrow(direction: Direction) -> &'static str {
    ["←", "→", "↑", "↓"][direction as usize]
}

pub fn key_name(key: Key) -> String {
    match key {
        Key::Arrow(direction) => arrow(direction).to_owned(),
        Key::ShiftArrow(direction) => format!("shift+{}", arrow(direction)),
        other => other.to_string(),
    }
}

impl Offer {
    pub fn new(key: Key, what: &str) -> Self {
        Self { key: Some(key), ..Self::several(&key_name(key), what) }
    }

    /// For a group of keys, like the arrows.
    pub fn several(keys: &str, what: &str) -> Self {
        Self { key: None, phrase: Tone::Strong.say(keys).and(Tone::Muted, format!(" {what}")) }
    }

    pub fn draw(&self, canvas: &mut Canvas, row: Rect) {
        canvas.say(row, Alignment::Left, &self.phrase);
        self.key.into_iter().for_each(|key| canvas.button(row, key));
    }
}

pub(super) fn width(offers: &[Offer]) -> u16 {
    let sum: usize = offers.iter().map(|offer| usize::from(offer.phrase.width() + SPACING)).sum();
    (sum.min(10_000) as u16).saturating_sub(SPACING)
}

/// Side by side, in the middle of `row`. The last always stays; those before it give way.
pub(super) fn draw_row(canvas: &mut Canvas, row: Rect, offers: &[Offer]) {
    let mut offers = offers.to_vec();
    while offers.len() > 1 && width(&offers) + 2 > row.width {
        offers.remove(offers.len() - 2);
    }
    let mut row = centred(row, width(&offers), 1);
    for offer in offers {
        offer.draw(canvas, take_left(&mut row, offer.phrase.width()));
        take_left(&mut row, SPACING);
    }
}

/// The keys, unless there is a notice to show.
pub fn draw_footer(canvas: &mut Canvas, row: Rect, notice: Option<&str>, offers: &[Offer]) {
    match notice {
        Some(notice) => canvas.say(row, Alignment::Center, &Tone::Accent.say(notice)),
        None => draw_row(canvas, row, offers),
    }
}
