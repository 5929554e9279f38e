//! Where the board goes, and what room that leaves around it. Only what lasts for a whole game has a say in
//! this, so that the board stays where it is.

use ratatui::layout::Rect;

use super::panel::PanelLayout;
use super::{BoardPage, column, header};
use crate::tui::board::{BoardView, Geometry};
use crate::tui::paint::{Palette, Tone};
use crate::tui::widgets::{split_bottom, split_top};

/// How many rows the page needs before it gives one to each of these.
const ROWS_FOR_STATUS: u16 = 6;
const ROWS_FOR_FOOTER: u16 = 7;
const ROWS_FOR_BLANK_ABOVE_FOOTER: u16 = 16;
const ROWS_FOR_BLANK_ABOVE_STATUS: u16 = 24;
/// From this many rows on, the rules are shown even where there is no column for them.
pub const ROWS_FOR_RULES: u16 = 20;
const MOST_RULES_ROWS: usize = 3;
/// The page has a blank row at the top for each so many of its rows, and a row of header for each so many.
const ROWS_FOR_TOP_MARGIN: u16 = 30;
const ROWS_FOR_HEADER_ROW: u16 = 5;
const MOST_HEADER_ROWS: u16 = 2;

/// The column beside the board takes one in so many of the page's columns, within limits.
const COLUMNS_FOR_SIDE_COLUMN: u16 = 5;
const NARROWEST_COLUMN: u16 = 24;
const WIDEST_COLUMN: u16 = 40;
const FEWEST_COLUMN_ROWS: u16 = 18;
/// The columns between the board and that column, and on the far side of each.
const GAP: u16 = 3;
pub const MARGIN: u16 = 1;
/// A panel may start empty and fill later, so it gets at least so many columns, or else rows.
const NARROWEST_TOOLS: u16 = 10;
const FEWEST_PANEL_ROWS: u16 = 3;
/// Boxes that have to take turns get one in so many of the columns or rows.
const PARTS_FOR_TOOLS: u16 = 3;

/// The parts of a page.
pub struct Plan {
    pub geometry: Geometry,
    /// What the board and its status line have to themselves.
    pub ground: Rect,
    pub surround: Surround,
}

/// Where all else goes.
pub enum Surround {
    Column(Rect),
    Header(header::Rooms),
}

impl Plan {
    /// The most that the tools can get.
    pub fn room_for_tools(&self) -> Rect {
        match self.surround {
            Surround::Column(column) => split_top(column, column::FEWEST_OWN_ROWS)[1],
            Surround::Header(rooms) => rooms.tools,
        }
    }
}

/// Tries out the ways to lay out one page.
pub struct Planner<'a> {
    page: &'a BoardPage<'a>,
    board: &'a BoardView,
    panel: &'a PanelLayout,
    palette: &'a Palette,
    window: Rect,
    /// All between the top margin and the footer.
    body: Rect,
    /// The rows under the board, and how few of them will do.
    under: u16,
    least_under: u16,
    /// Whether the tools get all the room that they need, or only a share.
    is_generous: bool,
}

impl<'a> Planner<'a> {
    /// For a page that fills `window`.
    pub fn new(
        page: &'a BoardPage,
        board: &'a BoardView,
        panel: &'a PanelLayout,
        palette: &'a Palette,
        window: Rect,
    ) -> Self {
        let has_rows = |rows: u16| u16::from(window.height >= rows);
        let (least_under, blank) = match board.scene().status {
            Some(_) => (has_rows(ROWS_FOR_STATUS), has_rows(ROWS_FOR_BLANK_ABOVE_STATUS)),
            None => (has_rows(ROWS_FOR_BLANK_ABOVE_FOOTER), 0),
        };
        let [_, rest] = split_top(window, window.height / ROWS_FOR_TOP_MARGIN);
        let [body, _] = split_bottom(rest, footer_rows(window));
        let under = least_under + blank;
        Self { page, board, panel, palette, window, body, under, least_under, is_generous: true }
    }

    /// `None` if the window is too small.
    pub fn plan(self) -> Option<Plan> {
        self.best().or_else(|| Self { is_generous: false, ..self }.best())
    }

    fn best(&self) -> Option<Plan> {
        let rules = Tone::Plain.wrap(&self.page.description(), self.body.width.saturating_sub(2 * MARGIN));
        let rules_rows =
            if self.window.height >= ROWS_FOR_RULES { rules.len().min(MOST_RULES_ROWS) } else { 0 };
        let with_header = either(self.with_header(rules_rows as u16), self.with_header(0));
        either(self.with_column(), with_header)
    }

    fn with_column(&self) -> Option<Plan> {
        let [rows, _] = split_bottom(self.body, self.under);
        if rows.height < FEWEST_COLUMN_ROWS {
            return None;
        }
        let usual = (rows.width / COLUMNS_FOR_SIDE_COLUMN).clamp(NARROWEST_COLUMN, WIDEST_COLUMN);
        let room = Rect { x: rows.x + MARGIN, width: rows.width.saturating_sub(2 * MARGIN), ..self.body };
        let least = if self.is_generous {
            self.tools_width(usual, rows.height - column::FEWEST_OWN_ROWS)?
        } else {
            usual
        };
        let (geometry, ground, beside) = self.leaving_beside(room, least, GAP)?;
        let column = Rect { height: rows.height, ..beside };
        Some(Plan { geometry, ground, surround: Surround::Column(column) })
    }

    fn with_header(&self, rules_rows: u16) -> Option<Plan> {
        let [header, rest] =
            split_top(self.body, (self.window.height / ROWS_FOR_HEADER_ROW).min(MOST_HEADER_ROWS));
        let [room, rules] = split_bottom(rest, rules_rows);
        let plan = |(geometry, ground, tools)| Plan {
            geometry,
            ground,
            surround: Surround::Header(header::Rooms { header, tools, rules }),
        };
        let below = self.with_tools_below(room).map(plan);
        match (self.page.has_panel(), &self.page.keypad) {
            (true, _) => either(self.with_tools_beside(room).map(plan), below),
            (false, Some(_)) => either(below, self.with_tools_beside(room).map(plan)),
            (false, None) => below,
        }
    }

    /// This and the next two return the board, its ground, and the room for the tools.
    fn with_tools_below(&self, room: Rect) -> Option<(Geometry, Rect, Rect)> {
        let rows = match (self.is_generous, self.page.has_panel()) {
            (true, true) => self.tools_height(room.width)?.max(FEWEST_PANEL_ROWS),
            (true, false) => self.tools_height(room.width)?,
            (false, true) => room.height / PARTS_FOR_TOOLS,
            // The keys can do all that the keypad does.
            (false, false) => 0,
        };
        let [ground, _] = split_bottom(room, rows);
        let geometry = self.fit(ground)?;
        let scroll_bar = u16::from(!self.is_whole(&geometry));
        let bottom = (geometry.extent.cells().bottom() + scroll_bar + self.under).min(ground.bottom());
        let [ground, tools] = split_top(room, bottom - room.y);
        Some((geometry, ground, tools))
    }

    fn with_tools_beside(&self, room: Rect) -> Option<(Geometry, Rect, Rect)> {
        let height = room.height.saturating_sub(self.under);
        let least = if self.is_generous {
            self.tools_width(NARROWEST_TOOLS, height)?
        } else {
            room.width / PARTS_FOR_TOOLS
        };
        let (geometry, ground, beside) = self.leaving_beside(room, least, MARGIN)?;
        Some((geometry, ground, Rect { height, ..beside }))
    }

    /// At least `width` columns stay free. A panel may grow, so it also gets those that the board cannot use.
    fn leaving_beside(&self, room: Rect, mut width: u16, gap: u16) -> Option<(Geometry, Rect, Rect)> {
        let ground_for = |width: u16| Rect { width: room.width.saturating_sub(width + gap), ..room };
        let mut geometry = self.fit(ground_for(width))?;
        if self.page.has_panel() && self.is_whole(&geometry) {
            let unused = ground_for(width).width.saturating_sub(geometry.extent.cells().width);
            width = width.max(WIDEST_COLUMN.min(width + unused));
            geometry = self.fit(ground_for(width))?;
        }
        let beside = Rect { x: geometry.extent.cells().right() + gap, width, ..room };
        let ground = Rect { width: ground_for(width).width.min(beside.x - room.x), ..room };
        Some((geometry, ground, beside))
    }

    /// The blank row above the status line is given up for a larger board.
    fn fit(&self, ground: Rect) -> Option<Geometry> {
        let above = |rows: u16| {
            self.board.fit(Rect { height: ground.height.saturating_sub(rows), ..ground }, self.palette)
        };
        match (above(self.under), above(self.least_under)) {
            (Some(usual), Some(tight)) if tight.extent.height <= usual.extent.height => Some(usual),
            (usual, tight) => tight.filter(|tight| self.is_whole(tight)).or(usual),
        }
    }

    fn is_whole(&self, geometry: &Geometry) -> bool {
        geometry.overflow() == (false, false)
    }

    fn tools_height(&self, width: u16) -> Option<u16> {
        Some(self.panel.planned_height(width)? + self.page.keypad_height(width, false))
    }

    /// The fewest columns, from `least` on, in which the tools take no more than `rows`.
    fn tools_width(&self, least: u16, rows: u16) -> Option<u16> {
        (least..self.body.width).find(|&width| self.tools_height(width).is_some_and(|height| height <= rows))
    }
}

/// One, unless the window is very low.
pub fn footer_rows(window: Rect) -> u16 {
    (window.height >= ROWS_FOR_FOOTER).into()
}

/// The first, unless the other's board is clearly better.
fn either(first: Option<Plan>, other: Option<Plan>) -> Option<Plan> {
    match (first, other) {
        (Some(first), Some(other)) if !first.geometry.will_do_for(&other.geometry) => Some(other),
        (first, other) => first.or(other),
    }
}
