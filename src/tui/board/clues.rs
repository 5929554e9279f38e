//! The margins of a board: its clues, and the places there that can be clicked.

use super::face::SpriteColours;
use unicode_width::UnicodeWidthStr;

use super::label::{self, middle_row};
use super::painter::Painter;
use crate::engine::Direction::{self, Down, Left, Right, Up};
use crate::engine::{Cell, Line, Spot};
use crate::session::Scene;
use crate::session::Sprite;
use crate::tui::paint::colour::{is_grey, mix};
use crate::tui::paint::{Canvas, PixelRect, ROW, Tone};

/// The least width of a margin that can be clicked, and what stands there if no clue does.
const BUTTON_WIDTH: i32 = 3;
const BUTTON: &str = "○";
/// How far every other list of clues is tinted.
const STRIPE_TINT: f32 = 0.14;

/// The margin at one end of a row or column.
#[derive(Clone, Copy)]
pub struct Slot {
    pub side: Direction,
    /// The row or column, from 0.
    pub line: usize,
    /// In whole rows.
    pub patch: PixelRect,
    /// The row that is level with the labels.
    row: i32,
}

/// The columns or rows that the margin on that side needs.
pub fn depth(scene: &Scene, side: Direction) -> i32 {
    let button = if side.is_vertical() { 1 } else { BUTTON_WIDTH };
    let lengths = scene.clues(side).iter().map(|clues| clues.iter().map(|clue| length(clue, side)).sum());
    lengths.max().unwrap_or(0).max(if scene.style.click_margin { button } else { 0 })
}

/// The rows that a clue takes, or the columns with the space between it and the board.
fn length(clue: &Sprite, side: Direction) -> i32 {
    if side.is_vertical() { 1 } else { clue.label.width().max(1) as i32 + 1 }
}

/// Those in view that have a clue or can be clicked.
pub fn slots(Painter { scene, geometry, .. }: Painter) -> Vec<Slot> {
    let mut slots = Vec::new();
    for side in Direction::STRAIGHT {
        let (margin, depth) = (geometry.margin(side), depth(scene, side));
        if depth == 0 {
            continue;
        }
        let (width, height) = (depth.min(margin.width), (ROW * depth).min(margin.height));
        let used = match side {
            Left => PixelRect { x: margin.right() - width, width, ..margin },
            Right => PixelRect { width, ..margin },
            Up => PixelRect { y: margin.bottom() - height, height, ..margin },
            _ => PixelRect { height, ..margin },
        };
        let ends: Vec<PixelRect> =
            scene.size.lines(side).map(|line| geometry.tile(end_of(scene, line))).collect();
        for (line, (&tile, clues)) in ends.iter().zip(scene.clues(side)).enumerate() {
            if clues.is_empty() && !scene.style.click_margin {
                continue;
            }
            let patch = match side.is_vertical() {
                true => {
                    // Along the slope of a hex board, the ends of columns are only half a tile apart.
                    let distances =
                        ends.iter().map(|other| (other.x - tile.x).abs()).filter(|&apart| apart > 0);
                    let width = distances.fold(tile.width, i32::min);
                    PixelRect { x: tile.x + (tile.width - width) / 2, width, ..used }
                }
                false => {
                    let rows = geometry.spacing.form.trunk(tile);
                    used.between(
                        rows.y - rows.y.rem_euclid(ROW),
                        rows.bottom() + rows.bottom().rem_euclid(ROW),
                    )
                }
            };
            if !patch.within(used).is_empty() {
                slots.push(Slot { side, line, patch: patch.within(used), row: middle_row(tile) });
            }
        }
    }
    slots
}

/// The leading cell of `line` that is no hole, unless they all are.
fn end_of(scene: &Scene, line: Line) -> Cell {
    line.cells().find(|&cell| !scene.is_hole(cell)).unwrap_or(line.cell(0))
}

/// Draws all margins.
pub fn draw(canvas: &mut Canvas, painter: Painter) {
    let (scene, palette) = (painter.scene, canvas.palette);
    // Stripes keep apart the lists above columns that touch.
    let has_stripes =
        |side: Direction| palette.has_tints() && painter.geometry.spacing.touches() && depth(scene, side) > 1;
    let striped: Vec<_> = [Up, Down].into_iter().filter(|&side| has_stripes(side)).collect();
    for slot in slots(painter) {
        if striped.contains(&slot.side) && slot.line % 2 == 0 {
            canvas.fill(slot.patch, mix(palette.theme.background, palette.theme.text, STRIPE_TINT));
        }
        canvas.clipped(slot.patch, |canvas| slot.draw(canvas, &scene.clues(slot.side)[slot.line]));
    }
}

/// The lists of clues for the row and the column of `cell` that are not shown in full.
pub fn hidden(painter: Painter, cell: Cell) -> Vec<String> {
    let (slots, mut hidden) = (slots(painter), Vec::new());
    for side in Direction::STRAIGHT {
        let (name, line) = if side.is_vertical() { ("Column", cell.x) } else { ("Row", cell.y) };
        let clues = &painter.scene.clues(side)[line];
        let slot = slots.iter().find(|slot| (slot.side, slot.line) == (side, line));
        if !clues.is_empty() && !slot.is_some_and(|slot| slot.holds(clues)) {
            let labels: Vec<_> = clues.iter().map(|clue| clue.label.text()).collect();
            hidden.push(format!("{name}: {}", labels.join(" ")));
        }
    }
    hidden
}

impl Slot {
    /// As a click names it.
    pub fn spot(self, scene: &Scene) -> Spot {
        let (line, size) = (self.line + 1, scene.size);
        match self.side {
            Left => Spot { x: 0, y: line },
            Right => Spot { x: size.width() + 1, y: line },
            Up => Spot { x: line, y: 0 },
            _ => Spot { x: line, y: size.height() + 1 },
        }
    }

    /// Whether it is at an end of the row or column of `cell`.
    pub fn is_in_line_with(self, cell: Cell) -> bool {
        self.line == if self.side.is_vertical() { cell.x } else { cell.y }
    }

    /// Whether all of `clues` can be shown in full.
    fn holds(self, clues: &[Sprite]) -> bool {
        let is_narrow = |clue: &Sprite| clue.label.width() as i32 <= self.patch.width;
        self.count_fitting(clues) == clues.len() && clues.iter().all(is_narrow)
    }

    fn depth(self) -> i32 {
        if self.side.is_vertical() { self.patch.height / ROW } else { self.patch.width }
    }

    /// How many of `clues` there is room for, from the board outwards.
    fn count_fitting(self, clues: &[Sprite]) -> usize {
        let mut room = self.depth();
        let fitting = self.outwards(clues).take_while(|clue| {
            room -= length(clue, self.side);
            room >= 0
        });
        fitting.count()
    }

    fn outwards(self, clues: &[Sprite]) -> impl Iterator<Item = &Sprite> {
        (0..clues.len())
            .map(move |nth| &clues[if self.side.is_forward() { nth } else { clues.len() - 1 - nth }])
    }

    /// The place of something that takes `length` columns or rows, after `used` of them from the board.
    fn place(self, used: i32, length: i32) -> PixelRect {
        let (patch, y, height) = (self.patch, ROW * self.row, ROW);
        match self.side {
            Left => PixelRect { x: patch.right() - used - length, y, width: length - 1, height },
            Right => PixelRect { x: patch.x + used + 1, y, width: length - 1, height },
            Up => PixelRect { y: patch.bottom() - ROW * (used + 1), height, ..patch },
            _ => PixelRect { y: patch.y + ROW * used, height, ..patch },
        }
    }

    fn draw(self, canvas: &mut Canvas, clues: &[Sprite]) {
        let muted = canvas.palette.ink(Tone::Muted, canvas.palette.theme.background);
        let sign = |canvas: &mut Canvas, used: i32, sign: &str| {
            let place = self.place(used, 2);
            canvas.write(place.x + (place.width - 1) / 2, place.y / ROW, sign, muted, false);
        };
        if clues.is_empty() {
            return sign(canvas, 0, BUTTON);
        }
        // Dots take the place of the last one that fits, if there are more.
        let fitting = self.count_fitting(clues);
        let shown = match clues.len() {
            all if all == fitting || all == 1 => all,
            _ => fitting.saturating_sub(1),
        };
        let mut used = 0;
        for clue in self.outwards(clues).take(shown) {
            let length = length(clue, self.side).min(self.depth());
            let place = self.place(used, length);
            let is_crowded =
                self.side.is_vertical() && place.width > 1 && clue.label.width() as i32 >= place.width;
            draw_clue(canvas, clue, place, is_crowded);
            used += length;
        }
        if shown < clues.len() {
            sign(canvas, used, "…");
        }
    }
}

/// One that `is_crowded` touches its neighbours, so it is set off: a 13 beside a 2 must not read as 132.
fn draw_clue(canvas: &mut Canvas, clue: &Sprite, place: PixelRect, is_crowded: bool) {
    let palette = canvas.palette;
    let text = label::fitted(&clue.label, place.width, palette.capabilities.unicode);
    let (x, row) = (place.x + (place.width - text.width() as i32) / 2, place.y / ROW);
    if !clue.is_transparent() {
        let ground = clue.ground(palette);
        canvas.fill(place, ground);
        return canvas.write(x, row, &text, clue.ink(palette, ground), true);
    }
    let ground = canvas.colour_at(x, place.y);
    match clue.fg {
        // Grey is meant to step back.
        Some(grey) if is_grey(grey) => canvas.write_faintly(x, row, &text, palette.visible(grey, ground)),
        Some(ink) => canvas.write(x, row, &text, palette.readable(ink, ground), true),
        None if is_crowded => canvas.write(x, row, &text, palette.ink(Tone::Accent, ground), true),
        None => canvas.write(x, row, &text, palette.readable(palette.theme.text, ground), true),
    }
    if is_crowded {
        (x..place.right()).for_each(|x| canvas.underline(x, row, palette.theme.text));
    }
}
