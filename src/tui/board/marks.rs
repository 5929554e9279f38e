//! What the host marks on a board: the cursor, a drag's selection and a hint.

use super::highlight::{Highlight, LIGHT_TINT};
use super::label::middle_row;
use super::painter::Painter;
use super::{clues, edges};
use crate::engine::{Button, Cell, Direction, Input, Shape, Spot};
use crate::tui::paint::colour::mix;
use crate::tui::paint::{Canvas, ROW, arrow};

/// How far the clues in line with the cursor are tinted.
const CLUE_TINT: f32 = 0.22;

/// All that may be marked at once.
#[derive(Clone, Debug, Default)]
pub struct Highlights {
    /// On a cell, or in the margin.
    pub cursor: Option<Spot>,
    /// Where a drag began, and where it is now.
    pub selection: Option<(Cell, Cell)>,
    /// The input that a hint suggests.
    pub hint: Option<Input>,
}

impl Highlights {
    pub(super) fn draw(&self, canvas: &mut Canvas, painter: Painter) {
        let hinted = self.hint.as_ref().and_then(|hint| draw_hint(canvas, painter, hint));
        if let Some((from, to)) = self.selection {
            draw_drag(canvas, painter, Highlight::Selection, from, to);
        }
        let Some(spot) = self.cursor else { return };
        let cell = spot.cell(painter.scene.size);
        if let Some(cell) = cell {
            light_clues(canvas, painter, cell);
        }
        // In colour, the cursor would hide a hint that it stands on.
        if hinted == Some(spot) && !canvas.palette.is_mono() {
            return;
        }
        match cell {
            Some(cell) => Highlight::Cursor.draw_on_cell(canvas, painter, cell),
            None => Highlight::Cursor.draw_in_margin(canvas, painter, spot),
        }
        // Its outline has covered the hint's brackets, which tell the button.
        if let Some(hint) = self.hint.as_ref().filter(|_| hinted == Some(spot)) {
            draw_hint(canvas, painter, hint);
        }
    }
}

/// Returns the spot where the hinted input starts, if it has one.
fn draw_hint(canvas: &mut Canvas, painter: Painter, hint: &Input) -> Option<Spot> {
    let highlight = match *hint {
        Input::Click(_, button) | Input::Drag(.., button) if button != Button::Left => {
            Highlight::OtherButtonHint
        }
        _ => Highlight::Hint,
    };
    let spot = match *hint {
        Input::Action(_) => return None,
        Input::Move(direction) => {
            edges::draw_pointer(canvas, painter.geometry, direction);
            return None;
        }
        Input::Drag(from, to, _) => {
            draw_drag(canvas, painter, highlight, from, to);
            highlight.draw_on_cell(canvas, painter, to);
            draw_arrow(canvas, painter, from, to);
            return Some(from.into());
        }
        Input::Click(spot, _) => spot,
        Input::Write { cell, .. } => cell.into(),
    };
    match spot.cell(painter.scene.size) {
        Some(cell) => highlight.draw_on_piece(canvas, painter, cell),
        None => highlight.draw_in_margin(canvas, painter, spot),
    }
    Some(spot)
}

/// Highlights the piece at `from`, and lightly the cells between there and `to`.
fn draw_drag(canvas: &mut Canvas, painter: Painter, highlight: Highlight, from: Cell, to: Cell) {
    let (palette, scene) = (canvas.palette, painter.scene);
    let piece = scene.piece(from);
    for (cell, _) in painter.tiles() {
        if !is_between(cell, from, to, scene.style.shape) || cell == to || piece.contains(&cell) {
            continue;
        }
        if palette.blends() {
            highlight.tint(canvas, painter, cell, LIGHT_TINT);
        } else {
            highlight.draw_on_cell(canvas, painter, cell);
        }
    }
    highlight.draw_on_piece(canvas, painter, from);
}

/// Whether `cell` is in the rectangle with these corners. On a hex board, whether it is on a shortest way.
fn is_between(cell: Cell, from: Cell, to: Cell, shape: Shape) -> bool {
    let spans =
        |axis: fn(Cell) -> usize| (axis(from).min(axis(to))..=axis(from).max(axis(to))).contains(&axis(cell));
    spans(|cell| cell.x) && spans(|cell| cell.y) && (shape == Shape::Square || spans(|cell| cell.x + cell.y))
}

/// Shows at `to` which way a drag goes, unless that would cover something.
fn draw_arrow(canvas: &mut Canvas, painter: Painter, from: Cell, to: Cell) {
    if !painter.shows(to) || painter.scene.tile(to).art.is_some() || painter.scene.tile(to).is_marked() {
        return;
    }
    let (start, tile) = (painter.geometry.tile(from), painter.geometry.tile(to));
    let way = (i64::from(tile.x - start.x).signum(), i64::from(tile.y - start.y).signum());
    let (x, row) = (tile.x + (tile.width - 1) / 2, middle_row(tile));
    if let Some(direction) = Direction::ALL.into_iter().find(|direction| direction.delta() == way) {
        canvas.write(x, row, arrow(direction), canvas.palette.ink_on(canvas.colour_at(x, ROW * row)), true);
    }
}

/// Leads the eye from the cursor to the clues of its row and column, on each side where every line has some.
fn light_clues(canvas: &mut Canvas, painter: Painter, cell: Cell) {
    let palette = canvas.palette;
    for slot in clues::slots(painter).into_iter().filter(|slot| slot.is_in_line_with(cell)) {
        if palette.blends() && painter.scene.clues(slot.side).iter().all(|clues| !clues.is_empty()) {
            canvas.recolour(slot.patch, |old| mix(old, palette.theme.accent, CLUE_TINT));
        }
    }
}
