//! How large the tiles are, and where each one is.

use ratatui::layout::{Position, Rect};

use super::Scene;
use crate::engine::{Cell, Size};
use crate::tui::paint::{Palette, Patch};

/// In pixels. Larger tiles only make the eye travel.
const LARGEST_PITCH: i32 = 40;

/// A tile and the gap after it, in pixels. Together they are whole rows high, so that every label
/// sits alike in its tile.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Spacing {
    width: i32,
    height: i32,
    gap_x: i32,
    gap_y: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    spacing: Spacing,
    /// The board with its rim.
    pub frame: Patch,
    /// How many columns and rows are in view, and the first of them.
    pub shown: Size,
    pub first: Cell,
}

impl Spacing {
    fn frame(self, size: Size) -> (i32, i32) {
        let (columns, rows) = (size.width() as i32, size.height() as i32);
        (columns * (self.width + self.gap_x) + self.gap_x, rows * (self.height + self.gap_y) + self.gap_y)
    }

    /// About square, or `None` if this terminal cannot draw a tile at that pitch.
    fn square(pitch: i32, palette: &Palette) -> Option<Self> {
        let (gap_x, gap_y) = match pitch {
            // Outlines keep the tiles apart, and a label needs a middle row.
            _ if palette.is_mono() => (pitch % 4 == 2).then_some((1, 0))?,
            _ if !palette.abilities.unicode => (pitch % 4 == 0).then_some((2, 2))?,
            ..20 => (1, 1),
            _ => (2, 2),
        };
        let height = pitch - gap_y;
        let width = if palette.is_mono() { height + 1 } else { height + 1 + height / 8 };
        Some(Self { width, height, gap_x, gap_y })
    }

    /// From the largest to the smallest.
    fn choices(scene: &Scene, has_cursor: bool, palette: &Palette) -> impl Iterator<Item = Self> {
        let whole = scene.widest.clamp(1, 16) as i32;
        let least = whole.min(4);
        let border = if palette.is_mono() { 2 } else { 0 };
        let squares = (2..=LARGEST_PITCH / 2).rev().filter_map(move |rows| Self::square(2 * rows, palette));
        let tall = squares.flat_map(move |square| {
            // A short label is in the very middle only if the columns beside it are even.
            let odd = if square.height < 9 { (square.width - 1) | 1 } else { square.width };
            let widths = [odd.max(whole + 2), odd.max(least + border), (square.height - 1).max(least + 2)];
            widths.map(|width| Self { width, ..square })
        });
        // On one line, a label needs a space before the next, and the cursor needs two brackets.
        let widths = [whole + 2, least + 2, least + 1 + i32::from(has_cursor)];
        tall.chain(widths.map(|width| Self { width, height: 2, gap_x: 0, gap_y: 0 }))
    }
}

impl Geometry {
    /// The largest board that `area` holds, in its middle. Failing that, a part of the board, with
    /// room for scroll bars. `None` if even that would be of no use.
    pub fn fit(scene: &Scene, has_cursor: bool, area: Rect, palette: &Palette) -> Option<Self> {
        let room = Patch::from(area);
        let fits = |spacing: &Spacing| {
            let (width, height) = spacing.frame(scene.size);
            width <= room.width && height <= room.height
        };
        if let Some(spacing) = Spacing::choices(scene, has_cursor, palette).find(fits) {
            return Some(Self::centred(spacing, scene.size, room));
        }
        let spacing = Spacing::choices(scene, has_cursor, palette).last()?;
        let room = Patch { width: room.width - 1, height: room.height - 2, ..room };
        let part = |side: usize, fitting: i32| {
            Some(i64::from(fitting).min(side as i64)).filter(|&part| part >= side.min(4) as i64)
        };
        let (columns, rows) = (
            part(scene.size.width(), room.width / spacing.width)?,
            part(scene.size.height(), room.height / 2)?,
        );
        Some(Self::centred(spacing, Size::new(columns, rows).ok()?, room))
    }

    fn centred(spacing: Spacing, shown: Size, room: Patch) -> Self {
        let (width, height) = spacing.frame(shown);
        // Every tile starts on a whole row.
        let top = spacing.gap_y % 2;
        let (x, y) =
            (room.x + (room.width - width) / 2, room.y + top + (room.height - height - top + 2) / 4 * 2);
        Self { spacing, frame: Patch { x, y, width, height }, shown, first: Cell::default() }
    }

    /// Whether it is nearly as easy to read as `other`.
    pub fn will_do_for(&self, other: &Self) -> bool {
        let (own, others) = (self.spacing.height, other.spacing.height);
        self.shown.area() >= other.shown.area() && (own >= others || (own >= 7 && own * 5 >= others * 3))
    }

    pub fn gap(&self) -> (i32, i32) {
        (self.spacing.gap_x, self.spacing.gap_y)
    }

    pub fn tile(&self, cell: Cell) -> Patch {
        let Spacing { width, height, gap_x, gap_y } = self.spacing;
        let x = self.frame.x + gap_x + (cell.x as i32 - self.first.x as i32) * (width + gap_x);
        let y = self.frame.y + gap_y + (cell.y as i32 - self.first.y as i32) * (height + gap_y);
        Patch { x, y, width, height }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.shown.cells().map(|cell| Cell { x: cell.x + self.first.x, y: cell.y + self.first.y })
    }

    pub fn cell_at(&self, point: Position) -> Option<Cell> {
        self.cells().find(|&cell| self.tile(cell).cells().contains(point))
    }
}
