//! The row or two above a board that leaves no room for a column.

use ratatui::layout::{Alignment, Rect};

use super::BoardPage;
use crate::tui::paint::{Canvas, Phrase, Tone};
use crate::tui::widgets::Figure;

const NARROWEST: u16 = 48;

/// Where it stands: as high as `room`, and just above `board`.
pub fn place(room: Rect, board: Rect) -> Rect {
    let rows = Rect { y: board.y.saturating_sub(room.height + 1).max(room.y), ..room };
    let width = board.width.max(NARROWEST);
    Rect { x: (board.x + board.width / 2).saturating_sub(width / 2), width, ..rows }.clamp(rows)
}

/// An ending needs two rows, and takes `footer` for its keys if the header has only one.
pub fn draw(page: &BoardPage, canvas: &mut Canvas, header: Rect, footer: &mut Rect) {
    let (first_row, second_row) = (Rect { height: 1, ..header }, header.rows().nth(1));
    match (&page.ending, second_row) {
        (Some(ending), Some(keys)) => ending.draw_as_band(canvas, [first_row, keys]),
        (Some(ending), None) => ending.draw_as_band(canvas, [first_row, std::mem::take(footer)]),
        (None, Some(figures)) => {
            draw_title(page, canvas, first_row);
            draw_figures(&page.figures, canvas, figures);
        }
        (None, None) => draw_figures(&page.figures, canvas, header),
    }
}

fn draw_title(page: &BoardPage, canvas: &mut Canvas, row: Rect) {
    let title = Tone::Accent.say(&page.manifest().title).and(Tone::Muted, format!("  {}", page.choices()));
    let marks = page.marks_in_line(row.width);
    canvas.say(Rect { width: row.width.saturating_sub(marks.width() + 1), ..row }, Alignment::Left, &title);
    canvas.say(row, Alignment::Right, &marks);
}

/// Whatever does not fit is left out whole.
fn draw_figures(figures: &[Figure], canvas: &mut Canvas, row: Rect) {
    let mut line = Phrase::default();
    for Figure { name, value, aside } in figures {
        let space = if line.width() == 0 { "" } else { "  " };
        let longer = line.clone().and(Tone::Muted, format!("{space}{name} ")).and(Tone::Strong, value);
        if longer.width() > row.width {
            continue;
        }
        line = longer;
        if aside.width() > 0 && line.width() + aside.width() < row.width {
            line = line.and(Tone::Plain, " ").then(aside);
        }
    }
    canvas.say(row, Alignment::Left, &line);
}
