//! How large tiles can be, and how far apart. Lengths are in pixels, as in a [`PixelRect`].

use super::form::{Form, hexagon_height};
use super::label::HEIGHT_FOR_LARGE_TYPE;
use super::needs::{Needs, SHORTEST_NUMBER};
use crate::engine::{Direction, Shape};
use crate::mods::Rgb;
use crate::tui::paint::{Canvas, Palette, PixelRect, ROW};

/// The pitch is the distance from one row of tiles to the next. Larger tiles only make the eye travel.
const LARGEST_PITCH: i32 = 40;
/// Below this pitch a tile is a single line of text.
const SMALLEST_PITCH: i32 = 4;
/// Below this one, bricks look better than hexagons.
const PITCH_FOR_HEXAGONS: i32 = 6;
/// From this pitch on, the gaps are two pixels wide and not one.
const PITCH_FOR_WIDE_GAPS: i32 = 20;
/// Pixels are a little taller than wide, so a square needs one more column for each so many of its height.
const HEIGHT_FOR_A_COLUMN: i32 = 8;
/// Hexagons are this much further apart across than down.
const HEXAGON_ASPECT: f32 = 1.2;
/// The columns that a space, a bracket or an outline on both sides of a label takes.
const BOTH_SIDES: i32 = 2;
/// Numbers up to 999,999 can be shortened to this many columns.
pub const NARROWEST_FOR_NUMBERS: i32 = 3;

/// The size of a tile, and the way to the next. Rows of tiles are whole rows of text apart, so that every label
/// sits alike in its tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacing {
    pub width: i32,
    pub height: i32,
    pub gap_x: i32,
    pub gap_y: i32,
    pub pitch_x: i32,
    pub pitch_y: i32,
    pub form: Form,
    pub shape: Shape,
    /// Whether outlines stand in for the colours that the terminal lacks.
    pub has_outlines: bool,
    /// Whether lines are drawn with characters and not pixels.
    pub has_thin_lines: bool,
    /// Whether labels run into each other, or will once they have grown.
    pub is_cramped: bool,
}

impl Spacing {
    /// Rectangles of that size, with gaps of that size.
    pub fn new((width, height): (i32, i32), (gap_x, gap_y): (i32, i32), palette: &Palette) -> Self {
        Self {
            width,
            height,
            gap_x,
            gap_y,
            pitch_x: width + gap_x,
            pitch_y: height + gap_y,
            form: Form::Rectangle,
            shape: Shape::Square,
            has_outlines: palette.is_mono() && height > 2 * ROW,
            has_thin_lines: height <= ROW || !palette.has_pixels(),
            is_cramped: false,
        }
    }

    /// For a board that has to scroll anyway: the narrowest single line in which labels stand apart.
    pub fn for_a_part(needs: &Needs, palette: &Palette) -> Self {
        let width = Self::tightest(needs, palette).max(Self::uncramped(needs));
        Self { shape: needs.style.shape, ..Self::new((width, ROW), (0, 0), palette) }
    }

    /// From the largest to the smallest, which is a single line without gaps.
    pub fn choices(needs: &Needs, has_cursor: bool, palette: &Palette) -> Vec<Self> {
        let has_hexagons = needs.style.shape == Shape::Hex && palette.has_pixels();
        let mut choices = Vec::new();
        for pitch in (SMALLEST_PITCH..=LARGEST_PITCH).rev().step_by(ROW as usize) {
            if has_hexagons && pitch >= PITCH_FOR_HEXAGONS {
                choices.push(Self::hexagon(pitch, needs, palette));
            } else if needs.style.gap {
                choices.extend(Self::apart(pitch, needs, palette));
            } else {
                choices.extend(Self::touching(pitch, needs, palette));
            }
        }
        choices.extend(Self::lines(needs, has_cursor, palette));
        for choice in &mut choices {
            choice.shape = needs.style.shape;
            // In two rows, a label would cover much of a broad stroke.
            let has_labels = needs.labelled_lines.is_some_and(|size| size > choice.height as usize);
            choice.has_thin_lines |= has_labels && choice.height <= 2 * ROW;
        }
        choices
    }

    /// About square tiles with gaps, in several widths. None if this terminal cannot draw them at that pitch.
    fn apart(pitch: i32, needs: &Needs, palette: &Palette) -> Vec<Self> {
        let gap = match palette.has_pixels() {
            // Outlines keep the rows of tiles apart.
            false if palette.is_mono() => (1, 0),
            true if pitch < PITCH_FOR_WIDE_GAPS => (1, 1),
            _ => (ROW, ROW),
        };
        let height = pitch - gap.1;
        // Without half blocks a tile is whole rows high, and it needs a middle one for its label.
        if !palette.has_pixels() && height / ROW % 2 == 0 {
            return Vec::new();
        }
        let (square, outline) = match palette.is_mono() {
            true => (height + 1, BOTH_SIDES),
            false if needs.is_pictorial() => (height, 0),
            false => (height + 1 + height / HEIGHT_FOR_A_COLUMN, 0),
        };
        // One small character is in the very middle only of an odd width.
        let usual = if height < HEIGHT_FOR_LARGE_TYPE && square % 2 == 0 { square - 1 } else { square };
        let short = needs.label.max(needs.number).min(SHORTEST_NUMBER);
        let padded = usual.max(needs.label + BOTH_SIDES).max(needs.text.max(short) + outline);
        let widths = [
            padded.max(needs.wished() + outline),
            padded,
            usual.max(short + outline),
            (height - 1).max(short + outline).max(needs.label.min(short) + BOTH_SIDES),
        ];
        widths.map(|width| Self::new((width, height), gap, palette)).to_vec()
    }

    /// Square tiles without gaps, in several widths.
    fn touching(height: i32, needs: &Needs, palette: &Palette) -> Vec<Self> {
        let outline = if palette.is_mono() && height > 2 * ROW { BOTH_SIDES } else { 0 };
        let whole = needs.label.max(needs.text).max(needs.number + 1) + outline;
        // An odd width has a middle column for a label, and five columns in two rows hold nine notes.
        let is_square = needs.is_pictorial() && palette.has_pixels() && !needs.has_notes;
        let usual = if is_square { height } else { height + 1 };
        let widths = [usual.max(whole), height.max(whole.min(SHORTEST_NUMBER + 1 + outline))];
        widths.map(|width| Self::new((width, height), (0, 0), palette)).to_vec()
    }

    fn hexagon(pitch_y: i32, needs: &Needs, palette: &Palette) -> Self {
        // It is even, so that the next row is a whole number of columns to the right.
        let pitch_x = 2 * (pitch_y as f32 * HEXAGON_ASPECT / 2.0).round() as i32;
        // Hexagons that touch take the gap on all sides, and share it.
        let (gap, more) = if needs.style.gap { (1, 0) } else { (0, 2) };
        let size = (pitch_x - 1 + more, hexagon_height(pitch_x, pitch_y) + more);
        Self { pitch_x, pitch_y, form: Form::Hexagon, ..Self::new(size, (gap, gap), palette) }
    }

    /// Tiles of a single line, in several widths.
    fn lines(needs: &Needs, has_cursor: bool, palette: &Palette) -> Vec<Self> {
        let label = needs.label.max(needs.number);
        let (whole, short) = (label.max(needs.text), label.min(SHORTEST_NUMBER));
        let tightest = Self::tightest(needs, palette);
        let widths = if needs.style.gap {
            let around = if has_cursor { BOTH_SIDES } else { 1 };
            let padded = whole.max(label + BOTH_SIDES);
            vec![padded.max(needs.wished() + 1), padded, short + BOTH_SIDES, short + around, tightest]
        } else {
            // Without tints, only a space tells tiles apart.
            let spare = i32::from(!palette.has_tints() || !palette.capabilities.unicode || needs.has_notes);
            let usual = whole.max(2) + spare;
            // Where there is room, a corner stands beside the label, and a label that stands in for art has a margin.
            let roomy = match needs.corner {
                0 if !needs.style.art.is_empty() && !needs.has_lines => whole + BOTH_SIDES,
                0 => usual,
                corner => whole + BOTH_SIDES * (corner + 1),
            };
            (usual..=roomy.max(usual).max(needs.clue + 1)).rev().chain([tightest]).collect()
        };
        // The room that is kept for numbers to grow in is given up before any of the board is.
        let least = if needs.style.merges { (needs.label + 1).max(NARROWEST_FOR_NUMBERS) } else { tightest };
        let widths = widths.into_iter().map(|width| width.max(tightest)).chain((least..tightest).rev());
        let spacing = |width| Self {
            is_cramped: width < Self::uncramped(needs),
            ..Self::new((width, ROW), (0, 0), palette)
        };
        widths.map(spacing).collect()
    }

    /// The width of a line that holds all that may come.
    fn tightest(needs: &Needs, palette: &Palette) -> i32 {
        let text = needs.label.max(needs.text).min(SHORTEST_NUMBER);
        // A number needs a space before the next. So does a clue, where no stripe sets it off.
        let number = needs.number.min(SHORTEST_NUMBER) + 1;
        let clue = needs.clue.min(SHORTEST_NUMBER) + i32::from(!palette.has_tints());
        // Two columns make a square.
        text.max(number).max(clue).max(2)
    }

    /// The width of a line with a space after each label.
    fn uncramped(needs: &Needs) -> i32 {
        needs.label.max(needs.number).min(SHORTEST_NUMBER) + 1
    }

    /// Whether a tile is a single line of text.
    pub fn is_line(self) -> bool {
        self.height <= ROW
    }

    /// Whether there is no gap between tiles.
    pub fn touches(self) -> bool {
        self.gap_x == 0
    }

    /// The board's rim above the first row and below the last. Around the tips of hexagons it may be cut off.
    pub fn rim(self) -> i32 {
        if self.form == Form::Hexagon { 0 } else { self.gap_y }
    }

    /// From a tile to its neighbour.
    pub fn step(self, direction: Direction) -> (i32, i32) {
        let (dx, dy) = direction.delta();
        let halves = 2 * dx + if self.shape == Shape::Hex { dy } else { 0 };
        (halves as i32 * self.pitch_x / 2, dy as i32 * self.pitch_y)
    }

    /// `tile` with the gap around it.
    pub fn with_gap(self, tile: PixelRect) -> PixelRect {
        tile.grown(self.gap_x, self.gap_y)
    }

    /// Colours the gap between `tile` and its neighbour, with both of its ends.
    pub fn fill_gap(self, canvas: &mut Canvas, tile: PixelRect, direction: Direction, colour: Rgb) {
        let (around, next) = (self.with_gap(tile), self.with_gap(tile.moved(self.step(direction))));
        if self.form == Form::Rectangle {
            return canvas.fill(around.within(next), colour);
        }
        // Along a slope, the gap may be a pixel deeper here and there.
        let next = next.grown(0, 1);
        for y in around.y..around.bottom() {
            for x in self.form.span(around, y) {
                if self.form.covers(next, x, y) && !self.form.covers(tile, x, y) {
                    canvas.fill(PixelRect { x, y, width: 1, height: 1 }, colour);
                }
            }
        }
    }
}
