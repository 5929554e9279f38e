//! Short names for the layouts that are needed most.

use ratatui::layout::{Margin, Rect};

use crate::tui::paint::{StyledText, Tone};

/// So many rows at the top of `area`, or all that it has, and the rest.
pub fn split_top(area: Rect, rows: u16) -> [Rect; 2] {
    let rows = rows.min(area.height);
    [Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area }]
}

/// The rest, and so many rows at the bottom of `area`.
pub fn split_bottom(area: Rect, rows: u16) -> [Rect; 2] {
    split_top(area, area.height.saturating_sub(rows))
}

/// At most this large, in the middle of `area`. Unlike `Rect::centered` it rounds up and to the left, as
/// centred text does.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// Without so many columns on either side.
pub fn padded(area: Rect, columns: u16) -> Rect {
    area.inner(Margin::new(columns, 0))
}

/// `parts` with `between` between them. Any that would make the line wider than `width` is left out whole.
pub fn in_line(parts: impl IntoIterator<Item = StyledText>, between: &str, width: u16) -> StyledText {
    let mut line = StyledText::default();
    for part in parts {
        let longer =
            if line.width() == 0 { part } else { line.clone().and(Tone::Muted, between).then(&part) };
        if longer.width() <= width {
            line = longer;
        }
    }
    line
}
