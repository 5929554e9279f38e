//! The boxes of tiles that a mod shows beside its board.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::face::Face;
use super::tile;
use crate::engine::{EMPTY, Tile};
use crate::mods::Manifest;
use crate::script::PanelBox;
use crate::tui::paint::{Canvas, Patch, ROW};

/// One box of the mod's panel. Its tiles are drawn at a scale, which is how many rows each takes, from 1.
#[derive(Clone, Debug)]
pub struct TileBox {
    /// Possibly empty.
    pub title: String,
    /// What a click on it plays.
    pub action: Option<Arc<str>>,
    /// They may differ in length. `None` is blank.
    rows: Vec<Vec<Option<Face>>>,
}

impl TileBox {
    pub(super) fn new(PanelBox { title, tiles, action }: PanelBox, manifest: &Manifest) -> Self {
        let face = |&tile: &Tile| {
            (tile != EMPTY).then(|| Face::new(tile, manifest.tiles.get(&tile).cloned().unwrap_or_default()))
        };
        Self { title, action, rows: tiles.iter().map(|row| row.iter().map(face).collect()).collect() }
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
        let (width, height) = (i32::from(self.pitch(scale)), ROW * i32::from(scale));
        canvas.clipped(area.into(), |canvas| {
            for (y, row) in (0..).zip(&self.rows) {
                for (x, face) in (0..).zip(row) {
                    let Some(face) = face else { continue };
                    let patch = Patch { x: left + x * width, y: top + y * height, width, height };
                    tile::draw(canvas, face, patch, patch, face.ground(canvas.palette));
                }
            }
        });
    }

    fn pitch(&self, scale: u16) -> u16 {
        let widest = self.rows.iter().flatten().flatten().map(|face| face.label.width()).max().unwrap_or(0);
        (2 * scale).max(widest.min(4) as u16 + 1)
    }
}
