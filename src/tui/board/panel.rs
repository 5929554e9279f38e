//! The boxes of tiles that a mod shows beside its board.

use super::face::SpriteColours;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::brush::{Brush, picture};
use super::needs::SHORTEST_NUMBER;
use super::spacing::Spacing;
use crate::session::Sprite;
use crate::session::{Scene, TileBox};
use crate::tui::paint::{Canvas, PixelRect, ROW};

/// A box of the mod's panel on the screen. Its tiles are drawn at a scale, which is how many rows each takes, from 1.
#[derive(Clone, Copy)]
pub struct BoxView<'a> {
    pub title: &'a str,
    pub action: Option<&'a Arc<str>>,
    rows: &'a [Vec<Option<Sprite>>],
    has_gap: bool,
}

impl<'a> BoxView<'a> {
    /// The boxes of `scene`.
    pub fn all(scene: &'a Scene) -> Vec<Self> {
        let view = |shown: &'a TileBox| Self {
            title: &shown.title,
            action: shown.action.as_ref(),
            rows: &shown.rows,
            has_gap: scene.style.gap,
        };
        scene.panel.iter().map(view).collect()
    }

    /// The columns and rows that its tiles take at `scale`, without the title.
    pub fn measure(&self, scale: u16) -> (u16, u16) {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        (columns as u16 * self.pitch(scale), self.rows.len() as u16 * scale)
    }

    /// Draws its tiles in the middle of `area`, and nothing outside it.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, scale: u16) {
        let (columns, rows) = self.measure(scale);
        let left = i32::from(area.x + area.width.saturating_sub(columns) / 2);
        let top = ROW * i32::from(area.y + area.height.saturating_sub(rows) / 2);
        let (pitch_x, pitch_y) = (i32::from(self.pitch(scale)), ROW * i32::from(scale));
        let gap = i32::from(self.has_gap && scale > 1 && canvas.palette.has_pixels());
        let (width, height) = (pitch_x - gap, pitch_y - gap);
        let spacing = Spacing::new((width, height), (gap, gap), canvas.palette);
        let brush = Brush { spacing, symbols: &[], has_corners: false, floor_corner: "" };
        canvas.clipped(area.into(), |canvas| {
            for (y, row) in (0..).zip(self.rows) {
                for (x, face) in (0..).zip(row) {
                    let Some(face) = face else { continue };
                    let tile = PixelRect { x: left + x * pitch_x, y: top + y * pitch_y, width, height };
                    let is_bare = face.is_transparent() || picture(face, tile, canvas.palette).is_some();
                    let ground =
                        if is_bare { canvas.colour_at(tile.x, tile.y) } else { face.ground(canvas.palette) };
                    brush.draw(canvas, face, tile, tile, ground);
                }
            }
        });
    }

    /// The columns from one tile to the next: enough for a square, and for the widest label with a space.
    fn pitch(&self, scale: u16) -> u16 {
        let widest = self.faces().map(|face| face.label.width()).max().unwrap_or(0);
        (ROW as u16 * scale).max(widest.min(SHORTEST_NUMBER as usize) as u16 + scale.min(2))
    }

    fn faces(&self) -> impl Iterator<Item = &Sprite> {
        self.rows.iter().flat_map(|row| row.iter().flatten())
    }
}
