//! Parts that several screens are made of.

mod card;
mod chart;
mod figure;
mod list;
mod offers;
mod page;
mod popup;
mod stage;
mod typing;

use ratatui::layout::Rect;

pub use card::Card;
pub use chart::{Bar, draw_chart};
pub use figure::Figure;
pub use list::List;
pub use offers::{Offer, arrow, draw_footer, key_name};
pub use page::{Tab, draw_page};
pub use popup::{Popup, Reaction};
pub use stage::Stage;
pub use typing::{Typed, type_into};

/// Takes so many rows off the top of `area`, or all that it has.
pub fn take_top(area: &mut Rect, rows: u16) -> Rect {
    let top = Rect { height: rows.min(area.height), ..*area };
    (area.y, area.height) = (top.bottom(), area.height - top.height);
    top
}

pub fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    let rest = take_top(area, area.height.saturating_sub(rows));
    std::mem::replace(area, rest)
}

pub fn take_left(area: &mut Rect, columns: u16) -> Rect {
    let left = Rect { width: columns.min(area.width), ..*area };
    (area.x, area.width) = (left.right(), area.width - left.width);
    left
}

/// At most this large, in the middle of `area`.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// Without so many columns on either side.
pub fn padded(area: Rect, columns: u16) -> Rect {
    centred(area, area.width.saturating_sub(2 * columns), area.height)
}
