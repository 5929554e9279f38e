//! A number with its name, in a box.

use ratatui::layout::Constraint::Length;
use ratatui::layout::{Alignment, Layout, Margin, Rect};

use super::layout::{centred, padded, split_top};
use crate::mods::Best;
use crate::text::grouped;
use crate::tui::paint::{Canvas, Lettering, PixelRect, ROW, StyledText, Tone};

/// Around the name and the value.
const PADDING: Margin = Margin::new(2, 1);
/// The pixels that a value in large type leaves free, above and below it together.
const AROUND_LARGE_TYPE: i32 = 3;
/// So many figures get a box of their own, where there is room.
const MAIN_FIGURES: usize = 2;
/// The value of a figure that has none yet.
const NONE: &str = "-";

/// Something like the score or the time.
pub struct Stat {
    pub name: &'static str,
    pub value: String,
    /// Beside the value, like the points just gained.
    pub aside: StyledText,
}

/// How several figures are set, one under the other.
#[derive(Clone, Copy, PartialEq)]
pub enum StatLayout {
    /// The first two have a box each, in large type or small. The others share a row of boxes.
    Large,
    Boxes,
    /// Two boxes to a row.
    Pairs,
    /// A line each, in one box or bare.
    List,
    Lines,
}

impl StatLayout {
    /// The rows that so many figures take.
    pub fn rows(self, figures: usize) -> u16 {
        let (all, main) = (figures as u16, figures.min(MAIN_FIGURES) as u16);
        let others = if all > main { Stat::ROWS } else { 0 };
        match self {
            Self::Large => main * Stat::LARGE_ROWS + others,
            Self::Boxes => main * Stat::ROWS + others,
            Self::Pairs => all.div_ceil(2) * Stat::ROWS,
            Self::List => all + 2 * PADDING.vertical,
            Self::Lines => all,
        }
    }
}

impl Stat {
    /// The height of its box, and the height at which the value is in large type.
    pub const ROWS: u16 = 4;
    /// See [`ROWS`](Self::ROWS).
    pub const LARGE_ROWS: u16 = 8;

    /// With nothing beside the value.
    pub fn new(name: &'static str, value: impl ToString) -> Self {
        Self { name, value: value.to_string(), aside: StyledText::default() }
    }

    /// A best result, of which there may be none yet.
    pub fn record(name: &'static str, ranking: Best, record: Option<i64>) -> Self {
        Self::new(name, record.map_or(NONE.to_owned(), |record| ranking.figure(record)))
    }

    /// The score and the moves: first the one that the game is ranked by.
    pub fn of(score: i64, moves: i64, gained: i64, best: Best) -> Vec<Self> {
        let aside =
            if gained == 0 { StyledText::default() } else { Tone::Accent.text(format!("{gained:+}")) };
        let points = Self { aside, ..Self::new("Score", grouped(score)) };
        let moves = Self::new("Moves", grouped(moves));
        match best {
            Best::Score => vec![points, moves],
            Best::Moves | Best::Time if score == 0 => vec![moves],
            Best::Moves | Best::Time => vec![moves, points],
        }
    }

    /// Draws them from the top of `area`.
    pub fn draw_all(canvas: &mut Canvas, mut area: Rect, figures: &[Self], style: StatLayout) {
        let (main, others) = figures.split_at(figures.len().min(MAIN_FIGURES));
        let main_rows = if style == StatLayout::Large { Self::LARGE_ROWS } else { Self::ROWS };
        let rows: Vec<(&[Self], u16)> = match style {
            StatLayout::Large | StatLayout::Boxes => {
                main.chunks(1).map(|one| (one, main_rows)).chain([(others, Self::ROWS)]).collect()
            }
            StatLayout::Pairs => figures.rchunks(2).rev().map(|pair| (pair, Self::ROWS)).collect(),
            StatLayout::List => {
                draw_ground(canvas, area);
                return Self::draw_lines(canvas, area.inner(PADDING), figures);
            }
            StatLayout::Lines => return Self::draw_lines(canvas, padded(area, PADDING.horizontal), figures),
        };
        for (figures, height) in rows {
            let [row, rest] = split_top(area, height);
            Self::draw_row(canvas, row, figures);
            area = rest;
        }
    }

    /// Draws a line for each, across the whole of `area`.
    pub fn draw_lines(canvas: &mut Canvas, area: Rect, figures: &[Self]) {
        for (row, Self { name, value, aside }) in area.rows().zip(figures) {
            let (name, value) = (Tone::Muted.text(name.to_uppercase()), Tone::Strong.text(value));
            let both = value.clone().and(Tone::Plain, " ").then(aside);
            canvas.print(row, Alignment::Left, &name);
            canvas.print(
                row,
                Alignment::Right,
                if aside.width() > 0 && name.width() + both.width() < row.width { &both } else { &value },
            );
        }
    }

    /// Draws them side by side, with any odd columns in the last ones.
    pub fn draw_row(canvas: &mut Canvas, row: Rect, figures: &[Self]) {
        let count = figures.len() as u16;
        let room = (row.width + 1).saturating_sub(count);
        let widths = (0..count).map(|index| Length((room + index) / count));
        for (figure, &area) in figures.iter().zip(Layout::horizontal(widths).spacing(1).split(row).iter()) {
            figure.draw(canvas, area);
        }
    }

    /// Draws it in a box.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (Self { name, value, aside }, palette) = (self, canvas.palette);
        draw_ground(canvas, area);
        let inside = area.inner(PADDING);
        canvas.print(inside, Alignment::Left, &Tone::Muted.text(name.to_uppercase()));
        if aside.width() + (name.len() as u16) < inside.width {
            canvas.print(inside, Alignment::Right, aside);
        }
        let below = Rect { y: inside.y + 1, ..inside }.intersection(inside);
        let (room, digits) = (PixelRect::from(below), value.replace(',', ""));
        match Lettering::fit(&digits, room.width, room.height - AROUND_LARGE_TYPE) {
            Some(lettering) if value != NONE => {
                let ink = palette.ink(Tone::Strong, palette.panel);
                lettering.draw(canvas, PixelRect { width: lettering.width(), ..room }, ink);
            }
            _ => canvas.print(centred(below, below.width, 1), Alignment::Left, &Tone::Strong.text(value)),
        }
    }
}

/// A box leaves half a row free above and below it, or in ASCII a whole one.
fn draw_ground(canvas: &mut Canvas, area: Rect) {
    let free = if canvas.palette.capabilities.unicode { 1 } else { ROW };
    canvas.fill(PixelRect::from(area).grown(0, -free), canvas.palette.panel);
}
