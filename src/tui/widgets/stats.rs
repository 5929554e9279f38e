//! Numbers with their names, like the score.

use crate::session::Figure;
use crate::tui::paint::{
    Alignment, Canvas, Lettering, PixelRect, ROW, Rect, StyledText, Tone, centred, padded, split_left,
    split_top,
};

/// The free columns on each side of the name and the value in a box.
const PADDING: u16 = 2;
/// The pixels that a value in large type leaves free, above and below it together.
const AROUND_LARGE_TYPE: i32 = 3;
/// The first this many stats get a box of their own, where there is room.
const MAIN_STATS: usize = 2;
/// What is shown for a record that has not been set yet.
const NO_VALUE: &str = "-";

/// A number with its name, like the score or the time.
pub struct Stat {
    pub name: String,
    pub value: String,
    /// What stands beside the value, like the points just gained.
    pub aside: StyledText,
}

/// How several stats are arranged, from the largest way to the smallest.
#[derive(Clone, Copy, PartialEq)]
pub enum StatLayout {
    /// The first two have a box each, in large type. The others share a row of boxes.
    Large,
    /// The same in small type.
    Boxes,
    /// Two boxes to a row.
    Pairs,
    /// One line each, all in one box.
    List,
    /// One line each, with no box.
    Lines,
}

impl StatLayout {
    /// The rows that `stats` stats take.
    pub fn rows(self, stats: usize) -> u16 {
        let (all, main) = (stats as u16, stats.min(MAIN_STATS) as u16);
        let others = if all > main { Stat::ROWS } else { 0 };
        match self {
            Self::Large => main * Stat::LARGE_ROWS + others,
            Self::Boxes => main * Stat::ROWS + others,
            Self::Pairs => all.div_ceil(2) * Stat::ROWS,
            Self::List => all + 2,
            Self::Lines => all,
        }
    }
}

impl Stat {
    /// The height of a stat's box.
    pub const ROWS: u16 = 4;
    /// The height of a box whose value is in large type.
    const LARGE_ROWS: u16 = 8;

    /// A stat with nothing beside its value.
    pub fn new(name: &str, value: impl ToString) -> Self {
        Self { name: name.to_owned(), value: value.to_string(), aside: StyledText::default() }
    }

    /// A stat that may have no value yet, such as a record.
    pub fn optional(name: &str, value: Option<String>) -> Self {
        Self::new(name, value.as_deref().unwrap_or(NO_VALUE))
    }

    /// Stats that show `figures`.
    pub fn all(figures: Vec<Figure>) -> Vec<Self> {
        let stat = |Figure { name, value, gain, remark }| {
            let aside = remark.map(|it| Tone::Muted.text(it)).or(gain.map(|it| Tone::Accent.text(it)));
            Self { aside: aside.unwrap_or_default(), ..Self::optional(&name, value) }
        };
        figures.into_iter().map(stat).collect()
    }

    /// Draws `stats` from the top of `area`.
    pub fn draw_all(canvas: &mut Canvas, mut area: Rect, stats: &[Self], style: StatLayout) {
        let (main, others) = stats.split_at(stats.len().min(MAIN_STATS));
        let main_rows = if style == StatLayout::Large { Self::LARGE_ROWS } else { Self::ROWS };
        let rows: Vec<(&[Self], u16)> = match style {
            StatLayout::Large | StatLayout::Boxes => {
                main.chunks(1).map(|one| (one, main_rows)).chain([(others, Self::ROWS)]).collect()
            }
            StatLayout::Pairs => stats.rchunks(2).rev().map(|pair| (pair, Self::ROWS)).collect(),
            StatLayout::List => {
                draw_box(canvas, area);
                return Self::draw_lines(canvas, area.inset(PADDING, 1), stats);
            }
            StatLayout::Lines => return Self::draw_lines(canvas, padded(area, PADDING), stats),
        };
        for (stats, height) in rows {
            let [row, rest] = split_top(area, height);
            Self::draw_row(canvas, row, stats);
            area = rest;
        }
    }

    /// Draws each stat on a line across the whole of `area`.
    pub fn draw_lines(canvas: &mut Canvas, area: Rect, stats: &[Self]) {
        for (row, Self { name, value, aside }) in area.rows().zip(stats) {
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

    /// Draws `stats` side by side. Any columns that are left over go to the last boxes.
    pub fn draw_row(canvas: &mut Canvas, mut row: Rect, stats: &[Self]) {
        let count = stats.len() as u16;
        let room = (row.width + 1).saturating_sub(count);
        for (index, stat) in (0..).zip(stats) {
            let [area, rest] = split_left(row, (room + index) / count, 1);
            stat.draw(canvas, area);
            row = rest;
        }
    }

    /// Draws it in a box.
    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (Self { name, value, aside }, palette) = (self, canvas.palette);
        draw_box(canvas, area);
        let inside = area.inset(PADDING, 1);
        canvas.print(inside, Alignment::Left, &Tone::Muted.text(name.to_uppercase()));
        if aside.width() + Tone::Muted.text(name).width() < inside.width {
            canvas.print(inside, Alignment::Right, aside);
        }
        let below = Rect { y: inside.y + 1, ..inside }.intersection(inside);
        let (room, digits) = (PixelRect::from(below), value.replace(',', ""));
        match Lettering::fit(&digits, room.width, room.height - AROUND_LARGE_TYPE) {
            Some(lettering) if value != NO_VALUE => {
                let fg = palette.text_on(Tone::Strong, palette.panel);
                canvas.write_large(&lettering, PixelRect { width: lettering.width(), ..room }, fg);
            }
            _ => canvas.print(centred(below, below.width, 1), Alignment::Left, &Tone::Strong.text(value)),
        }
    }
}

/// Fills a box, leaving half a row free above and below it, or in ASCII a whole row.
fn draw_box(canvas: &mut Canvas, area: Rect) {
    let free = if canvas.palette.capabilities.unicode { 1 } else { ROW };
    canvas.fill(PixelRect::from(area).grown(0, -free), canvas.palette.panel);
}
