//! A number with its name, in a box.

use ratatui::layout::Constraint::Length;
use ratatui::layout::{Alignment, Layout, Margin, Rect};

use super::layout::{centred, padded, split_top};
use crate::engine::Position;
use crate::mods::Best;
use crate::text::grouped;
use crate::tui::paint::{Canvas, Lettering, Patch, Phrase, ROW, Tone};

/// Around the name and the value.
const PADDING: Margin = Margin::new(2, 1);
/// The pixels that a value in large type leaves free, above and below it together.
const AROUND_LARGE_TYPE: i32 = 3;
/// So many figures get a box of their own, where there is room.
const MAIN_FIGURES: usize = 2;
/// The value of a figure that has none yet.
const NONE: &str = "-";

/// Something like the score or the time.
pub struct Figure {
    pub name: &'static str,
    pub value: String,
    /// Beside the value, like the points just gained.
    pub aside: Phrase,
}

/// How several figures are set, one under the other.
#[derive(Clone, Copy, PartialEq)]
pub enum FigureStyle {
    /// The first two have a box each, in large type or small. The others share a row of boxes.
    Large,
    Boxes,
    /// Two boxes to a row.
    Pairs,
    /// A line each, in one box or bare.
    List,
    Lines,
}

impl FigureStyle {
    /// The rows that so many figures take.
    pub fn rows(self, figures: usize) -> u16 {
        let (all, main) = (figures as u16, figures.min(MAIN_FIGURES) as u16);
        let others = if all > main { Figure::ROWS } else { 0 };
        match self {
            Self::Large => main * Figure::LARGE_ROWS + others,
            Self::Boxes => main * Figure::ROWS + others,
            Self::Pairs => all.div_ceil(2) * Figure::ROWS,
            Self::List => all + 2 * PADDING.vertical,
            Self::Lines => all,
        }
    }
}

impl Figure {
    /// The height of its box, and the height at which the value is in large type.
    pub const ROWS: u16 = 4;
    /// See [`ROWS`](Self::ROWS).
    pub const LARGE_ROWS: u16 = 8;

    /// With nothing beside the value.
    pub fn new(name: &'static str, value: impl ToString) -> Self {
        Self { name, value: value.to_string(), aside: Phrase::default() }
    }

    /// A best result, of which there may be none yet.
    pub fn record(name: &'static str, ranking: Best, record: Option<i64>) -> Self {
        Self::new(name, record.map_or(NONE.to_owned(), |record| ranking.figure(record)))
    }

    /// The score and the moves: first the one that the game is ranked by.
    pub fn of(position: &Position, gained: i64, best: Best) -> Vec<Self> {
        let aside = if gained == 0 { Phrase::default() } else { Tone::Accent.say(format!("{gained:+}")) };
        let score = Self { aside, ..Self::new("Score", grouped(position.score)) };
        let moves = Self::new("Moves", grouped(position.moves));
        match best {
            Best::Score => vec![score, moves],
            Best::Moves | Best::Time if position.score == 0 => vec![moves],
            Best::Moves | Best::Time => vec![moves, score],
        }
    }

    /// Draws them from the top of `area`.
    pub fn draw_all(canvas: &mut Canvas, mut area: Rect, figures: &[Self], style: FigureStyle) {
        let (main, others) = figures.split_at(figures.len().min(MAIN_FIGURES));
        let main_rows = if style == FigureStyle::Large { Self::LARGE_ROWS } else { Self::ROWS };
        let rows: Vec<(&[Self], u16)> = match style {
            FigureStyle::Large | FigureStyle::Boxes => {
                main.chunks(1).map(|one| (one, main_rows)).chain([(others, Self::ROWS)]).collect()
            }
            FigureStyle::Pairs => figures.rchunks(2).rev().map(|pair| (pair, Self::ROWS)).collect(),
            FigureStyle::List => {
                draw_ground(canvas, area);
                return Self::draw_lines(canvas, area.inner(PADDING), figures);
            }
            FigureStyle::Lines => return Self::draw_lines(canvas, padded(area, PADDING.horizontal), figures),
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
            let (name, value) = (Tone::Muted.say(name.to_uppercase()), Tone::Strong.say(value));
            let both = value.clone().and(Tone::Plain, " ").then(aside);
            canvas.say(row, Alignment::Left, &name);
            canvas.say(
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
        canvas.say(inside, Alignment::Left, &Tone::Muted.say(name.to_uppercase()));
        if aside.width() + (name.len() as u16) < inside.width {
            canvas.say(inside, Alignment::Right, aside);
        }
        let below = Rect { y: inside.y + 1, ..inside }.intersection(inside);
        let (room, digits) = (Patch::from(below), value.replace(',', ""));
        match Lettering::fit(&digits, room.width, room.height - AROUND_LARGE_TYPE) {
            Some(lettering) if value != NONE => {
                let ink = palette.ink(Tone::Strong, palette.panel);
                lettering.draw(canvas, Patch { width: lettering.width(), ..room }, ink);
            }
            _ => canvas.say(centred(below, below.width, 1), Alignment::Left, &Tone::Strong.say(value)),
        }
    }
}

/// A box leaves half a row free above and below it, or in ASCII a whole one.
fn draw_ground(canvas: &mut Canvas, area: Rect) {
    let free = if canvas.palette.abilities.unicode { 1 } else { ROW };
    canvas.fill(Patch::from(area).grown(0, -free), canvas.palette.panel);
}
