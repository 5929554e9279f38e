//! The column beside the board: title, tools, figures, remarks and rules. The more it has to hold, the plainer
//! its title and figures become.

use ratatui::layout::{Alignment, Rect};

use super::plan::MARGIN;
use super::tools::Tools;
use super::{BoardPage, Shown};
use crate::tui::paint::{Canvas, Lettering, PixelRect, ROW, StyledText, Tone};
use crate::tui::widgets::{Stat, StatLayout, centred, split_bottom, split_top};

/// What the tools have to leave for the title, the figures and the badges.
pub const FEWEST_OWN_ROWS: u16 = 7;
/// Its rows beside a board that has fewer, and as many as large type needs.
const USUAL_ROWS: u16 = 20;
const ROWS_FOR_LARGE_TYPE: u16 = 36;
/// The pixels that a title in large type leaves free, and the shade behind it.
const AROUND_TITLE: (i32, i32) = (4, 5);
const TITLE_SHADE: u32 = 8;
const TITLE_ROWS: u16 = 3;
const LARGE_TITLE_ROWS: u16 = 7;
/// One for the size and options, and one for the badges.
const SINGLE_ROWS: u16 = 2;

#[derive(Clone, Copy)]
struct Style {
    title_rows: u16,
    figures: StatLayout,
}

/// The richest first.
const STYLES: [Style; 7] = [
    Style { title_rows: LARGE_TITLE_ROWS, figures: StatLayout::Large },
    Style { title_rows: LARGE_TITLE_ROWS, figures: StatLayout::Boxes },
    Style { title_rows: TITLE_ROWS, figures: StatLayout::Boxes },
    Style { title_rows: TITLE_ROWS, figures: StatLayout::Pairs },
    Style { title_rows: TITLE_ROWS, figures: StatLayout::List },
    Style { title_rows: TITLE_ROWS, figures: StatLayout::Lines },
    PLAINEST,
];
const PLAINEST: Style = Style { title_rows: 1, figures: StatLayout::Lines };

/// Draws it in `room`, beside `board`. `message` stands in for the rules.
pub fn draw(
    page: &BoardPage,
    canvas: &mut Canvas,
    room: Rect,
    board: PixelRect,
    tools: Tools,
    message: Option<&str>,
) -> Shown {
    let rules = Tone::Muted.wrap(&page.description(), room.width);
    let own_rows = |style: Style| style.title_rows + style.figures.rows(page.stats.len()) + SINGLE_ROWS;
    // The tools would like half of the rows. If they need more, the rules give way last.
    let most = room.height.saturating_sub(own_rows(PLAINEST));
    let above_rules = most.saturating_sub(rules.len() as u16);
    let limits = [above_rules.min(room.height / 2), above_rules, most];
    let tools_rows =
        limits.into_iter().find_map(|rows| tools.height_within(room.width, rows)).unwrap_or(most);

    let wanted = level_with(board, room);
    let is_large = canvas.palette.capabilities.unicode && wanted.height >= ROWS_FOR_LARGE_TYPE;
    let needed = |style| own_rows(style) + tools_rows + rules.len() as u16;
    let mut styles = STYLES.into_iter().filter(|style| is_large || style.title_rows <= TITLE_ROWS);
    let style = styles.find(|&style| needed(style) <= room.height).unwrap_or(PLAINEST);
    let height = needed(style).clamp(wanted.height, room.height);
    let area = Rect { y: wanted.y.saturating_sub((height - wanted.height) / 2), height, ..room }.clamp(room);

    let [title, rest] = split_top(area, style.title_rows);
    let [choices, rest] = split_top(rest, 1);
    let [tools_area, rest] = split_top(rest, tools_rows);
    draw_title(canvas, title, &page.manifest().title);
    canvas.print(choices, Alignment::Center, &Tone::Muted.text(page.choices()));
    tools.draw(canvas, tools_area);
    draw_lower_part(page, canvas, rest, style, &rules, message)
}

/// The rows of `room` that the tiles of `board` have, if they are enough.
fn level_with(board: PixelRect, room: Rect) -> Rect {
    let half_row = board.y % ROW;
    let tiles = PixelRect { y: board.y + half_row, height: board.height - half_row, ..board }.cells();
    let (y, height) = if tiles.height >= USUAL_ROWS {
        (tiles.y, tiles.height)
    } else {
        (room.y + room.height.saturating_sub(USUAL_ROWS).div_ceil(2), USUAL_ROWS)
    };
    Rect { y, height, ..room }.intersection(room)
}

/// The part that changes in the course of a game. A long message makes the figures plainer, or takes their place.
fn draw_lower_part(
    page: &BoardPage,
    canvas: &mut Canvas,
    mut area: Rect,
    style: Style,
    rules: &[StyledText],
    message: Option<&str>,
) -> Shown {
    let message = message
        .map(|message| Tone::Accent.wrap(message, area.width))
        .filter(|lines| lines.len() < area.height.into());
    let text = message.as_deref().unwrap_or(rules);
    let ending = page.ending.as_ref().filter(|ending| ending.least_height(area.width) <= area.height);
    let rows = |figures: StatLayout| figures.rows(page.stats.len());
    let styles =
        STYLES.into_iter().map(|other| other.figures).skip_while(|&figures| figures != style.figures);
    let mut fitting = styles.filter(|&figures| usize::from(rows(figures)) + text.len() < area.height.into());
    if let Some(ending) = ending {
        let [card, below] = split_top(area, ending.height(area.width));
        ending.draw_in(canvas, card, 0);
        area = below;
    } else if let Some(figures) = fitting.next().or(message.is_none().then_some(PLAINEST.figures)) {
        let [top, below] = split_top(area, rows(figures));
        Stat::draw_all(canvas, top, &page.stats, figures);
        area = below;
    }
    canvas.print(area, Alignment::Center, &page.remarks_in_line(area.width));
    let has_text = text.len() < area.height.into();
    if has_text {
        canvas.print_lines(split_bottom(area, text.len() as u16)[1], Alignment::Left, text);
    }
    Shown {
        ending: ending.is_some(),
        message: has_text && message.is_some(),
        rules: has_text,
        spare: Vec::new(),
    }
}

fn draw_title(canvas: &mut Canvas, area: Rect, title: &str) {
    let palette = canvas.palette;
    let (patch, ground) = (PixelRect::from(area), palette.theme.shade(TITLE_SHADE));
    canvas.fill(patch, ground);
    if palette.is_mono() && area.height >= TITLE_ROWS {
        canvas.outline(patch, palette.theme.text, true);
    }
    match Lettering::fit(title, patch.width - AROUND_TITLE.0, patch.height - AROUND_TITLE.1) {
        Some(lettering) => lettering.draw(canvas, patch, palette.ink_on(ground)),
        None => {
            let row = centred(area, area.width.saturating_sub(2 * MARGIN), 1);
            canvas.print(row, Alignment::Center, &Tone::Strong.text(title));
        }
    }
}
