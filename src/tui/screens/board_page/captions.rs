//! Text outside the column and the header: the status line, and bands that go wherever there is room.

use ratatui::layout::{Alignment, Rect};

use super::plan::{MARGIN, Plan};
use crate::tui::paint::{Canvas, Tone};
use crate::tui::widgets::{padded, split_bottom, split_top};

/// As many as the rules can have.
const MOST_ROWS_COVERED: u16 = 3;

/// Draws the mod's status line, a row apart from the board if there is room. Returns the row under the board,
/// which is empty if it is taken.
pub fn draw_status(canvas: &mut Canvas, plan: &Plan, status: &str) -> Rect {
    let (board, ground, status) = (plan.geometry.extent.cells(), plan.ground, Tone::Plain.text(status));
    let all_across = Rect { x: 0, width: canvas.area().width, ..ground };
    let (width, is_apart) = (status.width().max(board.width), board.bottom() + 1 < ground.bottom());
    let row = if width <= ground.width {
        let x = (board.x + board.width / 2).saturating_sub(width / 2).clamp(ground.x, ground.right() - width);
        Rect { x, y: board.bottom() + u16::from(is_apart), width, height: 1 }
    } else {
        // Nothing stands beside the last row.
        split_bottom(all_across, 1)[1]
    };
    if row.y >= board.bottom() {
        canvas.print(row.intersection(all_across), Alignment::Center, &status);
    }
    Rect { y: board.bottom(), height: (is_apart || status.width() == 0).into(), ..board }.intersection(ground)
}

/// Draws `text` across the first of `places` that holds it, or else over one end of `body`.
pub fn draw_band(canvas: &mut Canvas, text: &str, places: &[Rect], body: Rect, is_at_bottom: bool) {
    let lines = Tone::Accent.wrap(text, padded(body, MARGIN).width);
    let rows = lines.len() as u16;
    let band = match places.iter().find(|place| place.height >= rows) {
        // No half of a sentence may be left of what stood there.
        Some(&place) if place.height <= MOST_ROWS_COVERED => place,
        Some(&place) => split_top(place, rows)[0],
        None if is_at_bottom => split_bottom(body, rows)[1],
        None => split_top(body, rows)[0],
    };
    canvas.fill(band, canvas.palette.panel);
    canvas.print_lines(padded(band, MARGIN), Alignment::Center, &lines);
}
