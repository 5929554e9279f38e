//! Numbers with their names, like the score, and a bar chart of results.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Layout, Margin, Rect};

use crate::mods::Best;
use crate::text::grouped;
use crate::tui::paint::{
    Canvas, Lettering, PixelRect, ROW, StyledText, Tone, centred, padded, split_bottom, split_top,
};

/// The padding of a box, around the name and the value.
const PADDING: Margin = Margin::new(2, 1);
/// The pixels that a value in large type leaves free, above and below it together.
const AROUND_LARGE_TYPE: i32 = 3;
/// The first this many stats get a box of their own, where there is room.
const MAIN_STATS: usize = 2;
/// What is shown for a record that has not been set yet.
const NO_VALUE: &str = "-";
/// The columns for the numbers to the left of a chart.
const AXIS_WIDTH: u16 = 6;
/// The most columns that a bar takes, with its gap.
const WIDEST_BAR: u16 = 6;
/// With fewer rows than this, or fewer columns for the bars, no chart is drawn.
const SMALLEST_CHART: u16 = 4;

/// A number with its name, like the score or the time.
pub struct Stat {
    pub name: &'static str,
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
            Self::List => all + 2 * PADDING.vertical,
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
    pub fn new(name: &'static str, value: impl ToString) -> Self {
        Self { name, value: value.to_string(), aside: StyledText::default() }
    }

    /// A best result, of which there may be none yet.
    pub fn record(name: &'static str, ranking: Best, record: Option<i64>) -> Self {
        Self::new(name, record.map_or(NO_VALUE.to_owned(), |record| ranking.figure(record)))
    }

    /// The score and the moves, starting with the one that the game is ranked by.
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
                return Self::draw_lines(canvas, area.inner(PADDING), stats);
            }
            StatLayout::Lines => return Self::draw_lines(canvas, padded(area, PADDING.horizontal), stats),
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
    pub fn draw_row(canvas: &mut Canvas, row: Rect, stats: &[Self]) {
        let count = stats.len() as u16;
        let room = (row.width + 1).saturating_sub(count);
        let widths = (0..count).map(|index| Length((room + index) / count));
        for (stat, &area) in stats.iter().zip(Layout::horizontal(widths).spacing(1).split(row).iter()) {
            stat.draw(canvas, area);
        }
    }

    /// Draws it in a box.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (Self { name, value, aside }, palette) = (self, canvas.palette);
        draw_box(canvas, area);
        let inside = area.inner(PADDING);
        canvas.print(inside, Alignment::Left, &Tone::Muted.text(name.to_uppercase()));
        if aside.width() + (name.len() as u16) < inside.width {
            canvas.print(inside, Alignment::Right, aside);
        }
        let below = Rect { y: inside.y + 1, ..inside }.intersection(inside);
        let (room, digits) = (PixelRect::from(below), value.replace(',', ""));
        match Lettering::fit(&digits, room.width, room.height - AROUND_LARGE_TYPE) {
            Some(lettering) if value != NO_VALUE => {
                let fg = palette.text_on(Tone::Strong, palette.panel);
                lettering.draw(canvas, PixelRect { width: lettering.width(), ..room }, fg);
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

/// One result in a chart.
pub struct Bar {
    pub value: i64,
    pub tone: Tone,
}

/// Draws `bars`, with the names of the first and the last under them. If there are more bars than columns, neighbours
/// are averaged. `unit` formats a value for a given width. Returns whether the chart was drawn.
pub fn draw_chart(
    canvas: &mut Canvas,
    area: Rect,
    bars: &[Bar],
    unit: impl Fn(i64, usize) -> String,
    [first, last]: [String; 2],
) -> bool {
    let [axis, column] = Layout::horizontal([Length(AXIS_WIDTH), Fill(1)]).spacing(1).areas(area);
    if bars.is_empty() || column.height < SMALLEST_CHART || column.width < SMALLEST_CHART {
        return false;
    }
    let [plot, names] = split_bottom(column, 1);
    let bars: Vec<Bar> = bars.chunks(bars.len().div_ceil(plot.width.into())).map(mean).collect();
    let (low, high) = bars.iter().fold((0, 1), |(low, high), bar| (bar.value.min(low), bar.value.max(high)));
    draw_bars(canvas, plot, &bars, low, high);

    let number = |value| Tone::Muted.text(unit(value, AXIS_WIDTH.into()));
    canvas.print(axis, Alignment::Right, &number(high));
    canvas.print(Rect { y: plot.bottom() - 1, ..axis }, Alignment::Right, &number(low));
    canvas.print(names, Alignment::Left, &Tone::Muted.text(&first));
    if usize::from(names.width) > first.len() + last.len() && first != last {
        canvas.print(names, Alignment::Right, &Tone::Muted.text(last));
    }
    true
}

fn mean(group: &[Bar]) -> Bar {
    let sum: i128 = group.iter().map(|bar| i128::from(bar.value)).sum();
    Bar { value: (sum / group.len() as i128) as i64, tone: group[group.len() - 1].tone }
}

fn draw_bars(canvas: &mut Canvas, plot: Rect, bars: &[Bar], low: i64, high: i64) {
    let (palette, area) = (canvas.palette, PixelRect::from(plot));
    // Heights go by half rows, or in ASCII by whole ones.
    let step = if palette.capabilities.unicode { 1 } else { ROW };
    let pitch = i32::from((plot.width / bars.len() as u16).min(WIDEST_BAR));
    canvas.fill(plot, palette.panel);
    for (index, bar) in (0..).zip(bars) {
        let part = (bar.value as f64 - low as f64) / (high as f64 - low as f64);
        let height = ((part * f64::from(area.height / step)).round() as i32).max(1) * step;
        let (x, width) = (area.x + index * pitch, (pitch - 1).max(1));
        canvas.fill(
            PixelRect { x, y: area.bottom() - height, width, height },
            palette.text_on(bar.tone, palette.panel),
        );
    }
}
