//! The column beside the board: title, tools, figures, marks and rules. The more it has to hold, the plainer
//! its title and figures become.

use ratatui::layout::{Alignment, Rect};

use super::BoardPage;
use super::plan::MARGIN;
use crate::tui::paint::{Canvas, Lettering, Patch, Phrase, ROW, Tone};
use crate::tui::widgets::{Figure, FigureStyle, centred, split_bottom, split_top};

/// What the tools have to leave for the title, the figures and the marks.
pub const FEWEST_OWN_ROWS: u16 = 7;
/// Its rows beside a board that has fewer, and as many as large type needs.
const USUAL_ROWS: u16 = 20;
const ROWS_FOR_LARGE_TYPE: u16 = 36;
/// The pixels that a title in large type leaves free, and the shade behind it.
const AROUND_TITLE: (i32, i32) = (4, 5);
const TITLE_SHADE: u32 = 8;
const TITLE_ROWS: u16 = 3;

#[derive(Clone, Copy)]
struct Style {
    title_rows: u16,
    figures: FigureStyle,
}

/// The richest first.
const STYLES: [Style; 7] = [
    Style { title_rows: 7, figures: FigureStyle::Large },
    Style { title_rows: 7, figures: FigureStyle::Boxes },
    Style { title_rows: TITLE_ROWS, figures: FigureStyle::Boxes },
    Style { title_rows: TITLE_ROWS, figures: FigureStyle::Pairs },
    Style { title_rows: TITLE_ROWS, figures: FigureStyle::List },
    Style { title_rows: TITLE_ROWS, figures: FigureStyle::Lines },
    PLAINEST,
];
const PLAINEST: Style = Style { title_rows: 1, figures: FigureStyle::Lines };

/// The column as it is laid out for one frame.
pub struct Column<'a> {
    page: &'a BoardPage<'a>,
    /// All the rows that it may use, and those that it would rather keep to.
    room: Rect,
    wanted: Rect,
    rules: Vec<Phrase>,
}

/// Its parts, from the top down.
pub struct Parts {
    title: Rect,
    choices: Rect,
    pub tools: Rect,
    rest: Rect,
}

impl<'a> Column<'a> {
    /// It is level with the tiles of a board in `frame`, if that is tall enough.
    pub fn new(page: &'a BoardPage, room: Rect, frame: Patch) -> Self {
        let half_row = frame.y % ROW;
        let tiles = Patch { y: frame.y + half_row, height: frame.height - half_row, ..frame }.cells();
        let (y, height) = if tiles.height >= USUAL_ROWS {
            (tiles.y, tiles.height)
        } else {
            (room.y + room.height.saturating_sub(USUAL_ROWS).div_ceil(2), USUAL_ROWS)
        };
        let rules = Tone::Muted.wrap(&page.manifest().description, room.width);
        Self { page, room, wanted: Rect { y, height, ..room }.intersection(room), rules }
    }

    /// The rows for all but the tools and the text.
    fn own_rows(&self, style: Style) -> u16 {
        style.title_rows + 1 + style.figures.rows(self.page.figures.len()) + 1
    }

    /// The rows that the tools can have with the rules in view, and without.
    pub fn rows_for_tools(&self) -> [u16; 2] {
        let most = self.room.height.saturating_sub(self.own_rows(PLAINEST));
        [most.saturating_sub(self.rules.len() as u16), most]
    }

    /// With so many rows of tools. It depends on nothing that comes and goes.
    pub fn parts(&self, tools_rows: u16, has_large_type: bool) -> Parts {
        let is_large = has_large_type && self.wanted.height >= ROWS_FOR_LARGE_TYPE;
        let needed = |style| self.own_rows(style) + tools_rows + self.rules.len() as u16;
        let mut styles = STYLES.into_iter().filter(|style| is_large || style.title_rows <= TITLE_ROWS);
        let style = styles.find(|&style| needed(style) <= self.room.height).unwrap_or(PLAINEST);
        let height = needed(style).clamp(self.wanted.height, self.room.height);
        let y = self.wanted.y.saturating_sub((height - self.wanted.height) / 2);
        let [title, rest] = split_top(Rect { y, height, ..self.room }.clamp(self.room), style.title_rows);
        let [choices, rest] = split_top(rest, 1);
        let [tools, rest] = split_top(rest, tools_rows);
        Parts { title, choices, tools, rest }
    }

    /// Draws all but the tools. Returns what it had no room for.
    pub fn draw(&self, canvas: &mut Canvas, parts: &Parts, message: Option<&str>) -> Missing {
        let (page, mut rest) = (self.page, parts.rest);
        self.draw_title(canvas, parts.title);
        canvas.say(parts.choices, Alignment::Center, &Tone::Muted.say(page.choices()));
        let message = message.map(|message| Tone::Accent.wrap(message, rest.width));
        let message = message.filter(|lines| lines.len() < rest.height.into());
        let text = message.as_ref().unwrap_or(&self.rules);
        let ending = page.ending.as_ref().filter(|ending| ending.least_height(rest.width) <= rest.height);
        if let Some(ending) = ending {
            let [card, below] = split_top(rest, ending.height(rest.width));
            ending.draw_in(canvas, card, 0);
            rest = below;
        } else {
            let fits = |style: &FigureStyle| {
                usize::from(style.rows(page.figures.len())) + text.len() < rest.height.into()
            };
            let styles = STYLES.into_iter().filter(|style| style.title_rows <= parts.title.height);
            let style = styles.map(|style| style.figures).find(fits);
            if let Some(style) = style.or(message.is_none().then_some(FigureStyle::Lines)) {
                let [figures, below] = split_top(rest, style.rows(page.figures.len()));
                Figure::draw_all(canvas, figures, &page.figures, style);
                rest = below;
            }
        }
        canvas.say(rest, Alignment::Center, &page.marks_in_line(rest.width));
        let has_room = text.len() < rest.height.into();
        if has_room {
            canvas.say_all(split_bottom(rest, text.len() as u16)[1], Alignment::Left, text);
        }
        Missing {
            ending: ending.is_none(),
            message: !has_room || message.is_none(),
            rules: !has_room || message.is_some(),
        }
    }

    fn draw_title(&self, canvas: &mut Canvas, area: Rect) {
        let (title, palette) = (&self.page.manifest().title, canvas.palette);
        let (patch, ground) = (Patch::from(area), palette.theme.shade(TITLE_SHADE));
        canvas.fill(patch, ground);
        if palette.is_mono() && area.height >= TITLE_ROWS {
            canvas.outline(patch, palette.theme.text, true);
        }
        match Lettering::fit(title, patch.width - AROUND_TITLE.0, patch.height - AROUND_TITLE.1) {
            Some(lettering) => lettering.draw(canvas, patch, palette.ink_on(ground)),
            None => {
                let row = centred(area, area.width.saturating_sub(2 * MARGIN), 1);
                canvas.say(row, Alignment::Center, &Tone::Strong.say(title));
            }
        }
    }
}

/// What the column has not shown.
pub struct Missing {
    pub ending: bool,
    pub message: bool,
    pub rules: bool,
}
