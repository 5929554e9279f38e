//! What is around a board that leaves no room for a column: a row or two above it, its tools and its rules.

use ratatui::layout::{Alignment, Rect};

use super::plan::MARGIN;
use super::tools::Tools;
use super::{BoardPage, Shown};
use crate::tui::paint::{Canvas, StyledText, Tone};
use crate::tui::widgets::{Stat, padded};

const NARROWEST: u16 = 48;

/// What has been kept free around the board.
#[derive(Clone, Copy)]
pub struct Rooms {
    pub header: Rect,
    /// Beside the board or under it.
    pub tools: Rect,
    pub rules: Rect,
}

/// Draws all of that around `board`.
pub fn draw(page: &BoardPage, canvas: &mut Canvas, rooms: Rooms, board: Rect, tools: Tools) -> Shown {
    let below = if rooms.tools.y < board.bottom() { board.union(rooms.tools) } else { board };
    let rows =
        Rect { y: below.y.saturating_sub(rooms.header.height + 1).max(rooms.header.y), ..rooms.header };
    let width = below.width.max(NARROWEST);
    let header = Rect { x: (below.x + below.width / 2).saturating_sub(width / 2), width, ..rows }.clamp(rows);
    let (first_row, second_row) = (Rect { height: 1, ..header }, header.rows().nth(1));
    match (&page.ending, second_row) {
        (Some(ending), Some(keys)) => ending.draw_as_band(canvas, [first_row, keys]),
        (Some(_), None) => {}
        (None, Some(figures)) => {
            draw_title(page, canvas, first_row);
            draw_figures(&page.stats, canvas, figures);
        }
        (None, None) => draw_figures(&page.stats, canvas, header),
    }
    tools.draw(canvas, rooms.tools);

    let place = padded(rooms.rules, MARGIN);
    let rules = Tone::Muted.wrap(&page.description(), place.width);
    let has_rules = rules.len() <= place.height.into();
    if has_rules {
        canvas.print_lines(place, Alignment::Center, &rules);
    }
    let mut spare = vec![rooms.rules];
    if !page.has_panel() && page.keypad.is_none() {
        spare.push(rooms.tools);
    }
    spare.extend([rows.bottom(), rows.y].map(|y| Rect { y, height: below.y.saturating_sub(y), ..rows }));
    Shown { ending: second_row.is_some(), message: false, rules: has_rules, spare }
}

fn draw_title(page: &BoardPage, canvas: &mut Canvas, row: Rect) {
    let title = Tone::Accent.text(&page.manifest().title).and(Tone::Muted, format!("  {}", page.choices()));
    let marks = page.remarks_in_line(row.width);
    canvas.print(Rect { width: row.width.saturating_sub(marks.width() + 1), ..row }, Alignment::Left, &title);
    canvas.print(row, Alignment::Right, &marks);
}

/// Whatever does not fit is left out whole.
fn draw_figures(figures: &[Stat], canvas: &mut Canvas, row: Rect) {
    let mut line = StyledText::default();
    for Stat { name, value, aside } in figures {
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
    canvas.print(row, Alignment::Left, &line);
}
