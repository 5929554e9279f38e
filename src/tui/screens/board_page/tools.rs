//! What a player works with beside the board: the boxes of the mod's panel, and under them the keypad.

use ratatui::layout::Rect;

use super::{BoardPage, PanelLayout};
use crate::tui::board::BoxView;
use crate::tui::paint::Canvas;
use crate::tui::widgets::split_top;

/// The tiles in the boxes grow by a row for each so many rows of the window.
const ROWS_FOR_ZOOM: u16 = 12;

/// The tools of one frame.
pub struct Tools<'a> {
    page: &'a BoardPage<'a>,
    boxes: &'a [BoxView<'a>],
    panel: &'a mut PanelLayout,
    most_zoom: u16,
}

impl<'a> Tools<'a> {
    /// For a page that fills `window`.
    pub fn new(page: &'a BoardPage, boxes: &'a [BoxView], panel: &'a mut PanelLayout, window: Rect) -> Self {
        // A lone row of tiles, like the next card, can afford to be larger.
        let is_one_row =
            matches!(boxes, [only] if only.measure(1).1 == 1) && window.height >= 2 * ROWS_FOR_ZOOM;
        Self { page, boxes, panel, most_zoom: (window.height / ROWS_FOR_ZOOM).max(1) + u16::from(is_one_row) }
    }

    /// The rows that they take at their largest within so many columns and rows, if they fit at all.
    pub fn height_within(&self, width: u16, rows: u16) -> Option<u16> {
        [true, false].into_iter().find_map(|are_keys_apart| {
            let keypad = self.page.keypad_height(width, are_keys_apart);
            let zoom = self.panel.zoom_for(width, rows.checked_sub(keypad)?, self.most_zoom)?;
            Some(self.panel.height(width, zoom)? + keypad)
        })
    }

    /// Draws them from the top of `area`.
    pub fn draw(self, canvas: &mut Canvas, area: Rect) {
        let Self { page, boxes, panel, most_zoom } = self;
        let room = area.height.saturating_sub(page.keypad_height(area.width, false));
        let zoom = panel.zoom_for(area.width, room, most_zoom);
        let [top, rest] =
            split_top(area, zoom.and_then(|zoom| panel.height(area.width, zoom)).unwrap_or(room));
        let actions = if page.is_playable { &page.manifest().actions[..] } else { &[] };
        panel.draw(canvas, top, zoom, boxes, actions);
        if let Some(keypad) = &page.keypad {
            keypad.draw(canvas, rest);
        }
    }
}
