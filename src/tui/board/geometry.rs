//! How large the tiles are, and where each one is. Lengths are in pixels, as in a [`Patch`].

use ratatui::layout::{Position, Rect};

use crate::engine::{Cell, Size};
use crate::tui::paint::{Palette, Patch, ROW};

/// The pitch is the height of a tile and the gap after it. Larger tiles only make the eye travel.
const LARGEST_PITCH: i32 = 40;
/// Below this pitch a tile is a single line of text.
const SMALLEST_PITCH: i32 = 4;
/// From this pitch on, the gaps are two pixels wide and not one.
const PITCH_FOR_WIDE_GAPS: i32 = 20;
/// Pixels are a little taller than wide, so a square needs one more column for each so many of its height.
const HEIGHT_FOR_A_COLUMN: i32 = 8;
/// From this height on, labels are in large type, which can be centred in any width.
pub const HEIGHT_FOR_LARGE_TYPE: i32 = 9;
/// A tile is made wide enough for a label of up to this many columns, where there is room.
const LONGEST_LABEL: usize = 16;
/// Any number can be shortened to this many columns.
const SHORTEST_LABEL: i32 = 4;
/// The columns that a space, a bracket or an outline on both sides of a label takes.
const BOTH_SIDES: i32 = 2;
/// With fewer columns or rows in view than this, a part of a board is of no use.
const FEWEST_IN_VIEW: usize = 4;
/// A tile of this height reads well, and will do for a larger one if it has this share of its height.
const READABLE_HEIGHT: i32 = 7;
const READABLE_PERCENT: i32 = 60;
/// Scrolling to a cell keeps one in so many of the lines in view between it and the edge.
const LINES_FOR_A_MARGIN: usize = 4;

/// What a board needs room for.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    pub size: Size,
    /// The columns of the longest label.
    pub widest: usize,
    /// Whether tiles must leave room for a cursor.
    pub has_cursor: bool,
}

/// A tile and the gap after it. Together they are whole rows high, so that every label sits alike in its tile.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Spacing {
    width: i32,
    height: i32,
    gap_x: i32,
    gap_y: i32,
}

/// A board's place on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    spacing: Spacing,
    /// The board with its rim.
    pub frame: Patch,
    /// The frame with the margins around it, where clues stand.
    pub extent: Patch,
    /// How many columns and rows are in view.
    pub shown: Size,
    /// The cell in view at the top left.
    pub first: Cell,
}

impl Spacing {
    /// The width and height of a board of `size`, with its rim.
    fn frame(self, size: Size) -> (i32, i32) {
        let (columns, rows) = (size.width() as i32, size.height() as i32);
        (columns * (self.width + self.gap_x) + self.gap_x, rows * (self.height + self.gap_y) + self.gap_y)
    }

    /// About square, or `None` if this terminal cannot draw a tile at that pitch.
    fn square(pitch: i32, palette: &Palette) -> Option<Self> {
        // Without half blocks a tile is whole rows high, and it needs a middle one for its label.
        let has_middle_row = |height: i32| height / ROW % 2 == 1;
        if palette.is_mono() {
            // Outlines keep the rows of tiles apart.
            return has_middle_row(pitch).then_some(Self {
                width: pitch + 1,
                height: pitch,
                gap_x: 1,
                gap_y: 0,
            });
        }
        let gap = if palette.abilities.unicode && pitch < PITCH_FOR_WIDE_GAPS { 1 } else { ROW };
        let height = pitch - gap;
        let square =
            Self { width: height + 1 + height / HEIGHT_FOR_A_COLUMN, height, gap_x: gap, gap_y: gap };
        (palette.abilities.unicode || has_middle_row(height)).then_some(square)
    }

    /// From the largest to the smallest.
    fn choices(contents: Contents, palette: &Palette) -> Vec<Self> {
        let whole = contents.widest.clamp(1, LONGEST_LABEL) as i32;
        let short = whole.min(SHORTEST_LABEL);
        let outline = if palette.is_mono() { BOTH_SIDES } else { 0 };
        let mut choices = Vec::new();
        for pitch in (SMALLEST_PITCH..=LARGEST_PITCH).rev().step_by(ROW as usize) {
            let Some(square) = Self::square(pitch, palette) else { continue };
            // One small character is in the very middle only of an odd width.
            let is_small = square.height < HEIGHT_FOR_LARGE_TYPE;
            let usual = if is_small && square.width % 2 == 0 { square.width - 1 } else { square.width };
            let narrow = square.height - 1;
            let widths =
                [usual.max(whole + BOTH_SIDES), usual.max(short + outline), narrow.max(short + BOTH_SIDES)];
            choices.extend(widths.map(|width| Self { width, ..square }));
        }
        // On one line, a label needs a space before the next, and the cursor needs two brackets.
        let tightest = short + if contents.has_cursor { BOTH_SIDES } else { 1 };
        let widths = [whole + BOTH_SIDES, short + BOTH_SIDES, tightest];
        choices.extend(widths.map(|width| Self { width, height: ROW, gap_x: 0, gap_y: 0 }));
        choices
    }
}

impl Geometry {
    /// The largest board that `area` holds, in its middle. Failing that, a part of the board, with
    /// room for scroll bars. `None` if even that would be of no use.
    pub fn fit(contents: Contents, area: Rect, palette: &Palette) -> Option<Self> {
        let (room, size) = (Patch::from(area), contents.size);
        let choices = Spacing::choices(contents, palette);
        for &spacing in &choices {
            let (width, height) = spacing.frame(size);
            if width <= room.width && height <= room.height {
                return Some(Self::centred(spacing, size, room));
            }
        }
        let spacing = *choices.last()?;
        let room = Patch { width: room.width - 1, height: room.height - ROW, ..room };
        let in_view = |side: usize, fitting: i32| {
            let lines = i64::from(fitting).min(side as i64);
            (lines >= side.min(FEWEST_IN_VIEW) as i64).then_some(lines)
        };
        let columns = in_view(size.width(), room.width / spacing.width)?;
        let rows = in_view(size.height(), room.height / ROW)?;
        Some(Self::centred(spacing, Size::new(columns, rows).ok()?, room))
    }

    fn centred(spacing: Spacing, shown: Size, room: Patch) -> Self {
        let (width, height) = spacing.frame(shown);
        // Every tile starts on a whole row, so a rim of one pixel starts half a row down.
        let offset = spacing.gap_y % ROW;
        let rows_above = ((room.height - height - offset) / ROW + 1) / 2;
        let (x, y) = (room.x + (room.width - width) / 2, room.y + rows_above * ROW + offset);
        let frame = Patch { x, y, width, height };
        Self { spacing, frame, extent: frame, shown, first: Cell::default() }
    }

    /// Whether it is nearly as easy to read as `other`.
    pub fn will_do_for(&self, other: &Self) -> bool {
        let (own, others) = (self.spacing.height, other.spacing.height);
        let is_readable = own >= READABLE_HEIGHT && 100 * own >= READABLE_PERCENT * others;
        self.shown.area() >= other.shown.area() && (own >= others || is_readable)
    }

    /// Between two tiles: sideways, and up and down.
    pub fn gap(&self) -> (i32, i32) {
        (self.spacing.gap_x, self.spacing.gap_y)
    }

    /// Where `cell` is, which is outside the frame if it is not in view.
    pub fn tile(&self, cell: Cell) -> Patch {
        let Spacing { width, height, gap_x, gap_y } = self.spacing;
        let x = self.frame.x + gap_x + (cell.x as i32 - self.first.x as i32) * (width + gap_x);
        let y = self.frame.y + gap_y + (cell.y as i32 - self.first.y as i32) * (height + gap_y);
        Patch { x, y, width, height }
    }

    /// The cells in view.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.shown.cells().map(|cell| Cell { x: cell.x + self.first.x, y: cell.y + self.first.y })
    }

    /// The cell that a click at `point` is on.
    pub fn cell_at(&self, point: Position) -> Option<Cell> {
        self.cells().find(|&cell| self.tile(cell).cells().contains(point))
    }
}

/// The first of `shown` lines out of `all`, moved so that `wanted` and its neighbours are among them.
pub fn scrolled(mut first: usize, wanted: Option<usize>, shown: usize, all: usize) -> usize {
    if let Some(line) = wanted {
        let margin = (shown - 1) / LINES_FOR_A_MARGIN;
        first = first.clamp((line + margin + 1).saturating_sub(shown), line.saturating_sub(margin));
    }
    first.min(all - shown)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::config::Theme;
    use crate::tui::paint::colour::{BLACK, WHITE};
    use crate::tui::terminal::{Abilities, Depth};

    fn palette(depth: Depth, unicode: bool) -> Palette {
        let (name, tiles) = (String::new(), vec![WHITE]);
        let theme =
            Theme { name, background: BLACK, text: WHITE, accent: WHITE, board: BLACK, empty: BLACK, tiles };
        Palette::new(theme, Abilities { depth, unicode })
    }

    fn fit(side: i64, columns: u16, rows: u16) -> Option<Geometry> {
        let contents = Contents { size: Size::new(side, side).unwrap(), widest: 4, has_cursor: false };
        Geometry::fit(contents, Rect::new(0, 0, columns, rows), &palette(Depth::True, true))
    }

    #[test]
    fn tiles_shrink_then_the_board_is_cropped_then_it_is_given_up() {
        let tile = |columns, rows| fit(4, columns, rows).map(|it| (it.spacing.width, it.spacing.height));
        assert_eq!(tile(500, 200), Some((43, 38)));
        assert_eq!(tile(51, 21), Some((11, 9)));
        assert_eq!(tile(20, 4), Some((5, 2)));
        assert_eq!(fit(64, 41, 11).unwrap().shown, Size::new(8, 10).unwrap());
        assert_eq!(fit(64, 20, 11), None);
    }

    #[test]
    fn scrolling_moves_no_further_than_it_must() {
        assert_eq!(scrolled(10, Some(14), 9, 64), 10);
        assert_eq!(scrolled(10, Some(17), 9, 64), 11);
        assert_eq!(scrolled(10, Some(11), 9, 64), 9);
        assert_eq!(scrolled(10, Some(63), 9, 64), 55);
        assert_eq!(scrolled(99, None, 9, 64), 55);
    }

    proptest! {
        #[test]
        fn the_board_is_in_its_area_and_a_click_finds_its_tile(
            (width, height) in (1..24i64, 1..24i64),
            (widest, has_cursor) in (0..20usize, any::<bool>()),
            (columns, rows) in (0..200u16, 0..70u16),
            (is_mono, unicode) in any::<(bool, bool)>(),
        ) {
            let palette = palette(if is_mono { Depth::Mono } else { Depth::True }, unicode);
            let (size, area) = (Size::new(width, height).unwrap(), Rect::new(3, 2, columns, rows));
            if let Some(geometry) = Geometry::fit(Contents { size, widest, has_cursor }, area, &palette) {
                prop_assert_eq!(geometry.frame.within(area.into()), geometry.frame);
                for cell in geometry.cells() {
                    let tile = geometry.tile(cell);
                    prop_assert_eq!(tile.within(geometry.frame), tile);
                    prop_assert_eq!(tile.y % ROW, 0);
                    prop_assert!(tile.width >= SHORTEST_LABEL.min(widest as i32));
                    let (first, last) = (tile.cells().as_position(), tile.cells().positions().last().unwrap());
                    prop_assert_eq!([geometry.cell_at(first), geometry.cell_at(last)], [Some(cell); 2]);
                }
            }
        }
    }
}
