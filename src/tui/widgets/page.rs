//! What the screens without a game share: tabs or a title above, keys below.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Layout, Rect};
use ratatui::style::Style;
use ratatui::widgets::Tabs;

use super::footer::draw_footer;
use super::layout::{centred, padded};
use crate::native::config::Key;
use crate::tui::keymap::KeySource::IfFree;
use crate::tui::keymap::{KeyCommand, KeyLabel};
use crate::tui::paint::{Canvas, PixelRect, StyledText, Tone};

/// In a larger window the page stays this size, in the middle.
const MOST_COLUMNS: u16 = 124;
const MOST_ROWS: u16 = 44;
/// From this many rows on there are blank ones between the parts.
const ROWS_FOR_SPACING: u16 = 18;
/// From this many columns on there are margins.
const COLUMNS_FOR_EXTRAS: u16 = 60;
const MARGIN: u16 = 2;
/// The logo is the program's name, a tile to a letter, in the theme's shades from this one on.
const LOGO: &str = "tilemod";
const LOGO_SHADE: u32 = 3;
const LOGO_TILE: u16 = 3;
const LOGO_COLUMNS: u16 = 26;
const COLUMNS_FOR_LOGO: u16 = 73;
/// A list gets a third of the page, within limits, or all of a page too narrow for details.
const NARROWEST_LIST: u16 = 16;
const WIDEST_LIST: u16 = 24;
const COLUMNS_FOR_DETAILS: u16 = 36;
/// The gap holds the list's scroll bar. With room for margins it is a column wider.
const GAP_BEFORE_DETAILS: u16 = 2;

/// One of the pages.
#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Games,
    History,
    Statistics,
    Daily,
}

impl Tab {
    const ALL: [Self; 4] = [Self::Games, Self::History, Self::Statistics, Self::Daily];

    fn name(self) -> &'static str {
        match self {
            Self::Games => "Games",
            Self::History => "History",
            Self::Statistics => "Statistics",
            Self::Daily => "Daily",
        }
    }

    fn key(self) -> Key {
        Key::Char(char::from(b'1' + self as u8))
    }

    /// The command that leads from this tab to any other.
    pub fn command<A>(self, open: fn(Self) -> A) -> KeyCommand<A> {
        let next = Self::ALL[(self as usize + 1) % Self::ALL.len()];
        let help = Self::ALL.map(Self::name).join(", ").to_lowercase();
        let command = KeyCommand::new(help).on([IfFree(Key::Tab)], open(next));
        Self::ALL.into_iter().fold(command, |command, tab| command.on([IfFree(tab.key())], open(tab)))
    }
}

/// Draws the tabs and the footer, and returns the room that is left.
pub fn draw_page(canvas: &mut Canvas, current: Tab, notice: Option<&str>, labels: &[KeyLabel]) -> Rect {
    let (row, body, is_spaced) = draw_frame(canvas, notice, labels);
    let logo_columns = if row.width >= COLUMNS_FOR_LOGO { LOGO_COLUMNS } else { 0 };
    let [logo, tabs] = Layout::horizontal([Length(logo_columns), Fill(1)]).areas(row);
    if !logo.is_empty() {
        draw_logo(canvas, logo, is_spaced);
    }
    draw_tabs(canvas, tabs, current, is_spaced);
    body
}

/// The same with a title on the left and a remark on the right, in place of the tabs.
pub fn draw_titled_page(
    canvas: &mut Canvas,
    [title, remark]: [StyledText; 2],
    notice: Option<&str>,
    labels: &[KeyLabel],
) -> Rect {
    let (row, body, _) = draw_frame(canvas, notice, labels);
    let row = padded(row, 1);
    canvas.print(
        Rect { width: row.width.saturating_sub(remark.width() + 1), ..row },
        Alignment::Left,
        &title,
    );
    canvas.print(row, Alignment::Right, &remark);
    body
}

/// Draws the footer. Returns the top row, the body, and whether there are blank rows around them.
fn draw_frame(canvas: &mut Canvas, notice: Option<&str>, labels: &[KeyLabel]) -> (Rect, Rect, bool) {
    let page = centred(canvas.area(), MOST_COLUMNS, MOST_ROWS);
    let is_spaced = page.height >= ROWS_FOR_SPACING;
    let space = u16::from(is_spaced);
    let [top, body, footer] =
        Layout::vertical([Length(1 + 2 * space), Fill(1), Length(1)]).spacing(space).areas(page);
    draw_footer(canvas, footer, notice, labels);
    let margin = if page.width >= COLUMNS_FOR_EXTRAS { MARGIN } else { 0 };
    (centred(padded(top, margin), page.width, 1), padded(body, margin), is_spaced)
}

/// A column for a list, and the rest of `body` for details of its selected item.
pub fn list_and_details(body: Rect) -> [Rect; 2] {
    if body.width < COLUMNS_FOR_DETAILS {
        return [body, Rect::ZERO];
    }
    let list = (body.width / 3).clamp(NARROWEST_LIST, WIDEST_LIST);
    let gap = GAP_BEFORE_DETAILS + u16::from(body.width >= COLUMNS_FOR_EXTRAS);
    Layout::horizontal([Length(list), Fill(1)]).spacing(gap).areas(body)
}

fn draw_tabs(canvas: &mut Canvas, row: Rect, current: Tab, is_underlined: bool) {
    let titles_with = |after: &str| {
        Tab::ALL.map(|tab| {
            let tone = if tab == current { Tone::Accent } else { Tone::Muted };
            Tone::Muted.text(format!(" {} ", tab.key())).and(tone, tab.name()).and(Tone::Plain, after)
        })
    };
    let is_tight = titles_with("  ").iter().map(StyledText::width).sum::<u16>() > row.width;
    let titles = titles_with(if is_tight { "" } else { "  " });
    let mut x = row.x;
    for (tab, title) in Tab::ALL.into_iter().zip(&titles) {
        let place = Rect { x, width: title.width(), ..row }.intersection(row);
        canvas.button(place, tab.key());
        if tab == current && is_underlined {
            let line = Rect { y: row.y + 1, ..padded(place, 1) };
            canvas.print(line, Alignment::Left, &Tone::Accent.text("─".repeat(line.width.into())));
        }
        x += title.width();
    }
    canvas.render(Tabs::new(titles).divider("").padding("", "").highlight_style(Style::new()), row);
}

fn draw_logo(canvas: &mut Canvas, row: Rect, is_tall: bool) {
    let has_halves = canvas.palette.capabilities.unicode && !canvas.palette.is_mono();
    for (index, letter) in (0..).zip(LOGO.chars()) {
        let tile = Rect { x: row.x + index * LOGO_TILE, width: LOGO_TILE, ..row };
        let patch = PixelRect::from(tile).grown(0, i32::from(has_halves && is_tall));
        canvas.fill(patch, canvas.palette.theme.shade(LOGO_SHADE + u32::from(index)));
        canvas.print(tile, Alignment::Center, &Tone::Strong.text(letter));
    }
}
