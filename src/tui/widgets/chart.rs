//! A bar chart of results over time.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Layout, Rect};
use ratatui::symbols::bar;
use ratatui::widgets::{self, BarChart};

use super::layout::split_bottom;
use crate::tui::paint::{Canvas, Tone};

/// In columns: the numbers on the left, and the most for a bar with its gap.
const AXIS: u16 = 6;
const WIDEST_BAR: u16 = 6;
/// With fewer rows, or fewer columns for bars, there is no chart.
const LEAST_ROOM: u16 = 4;
/// ratatui measures bars in eighths of a row.
const EIGHTHS: u64 = 8;

/// One result.
pub struct Bar {
    pub value: i64,
    pub tone: Tone,
}

/// Draws `bars`, with the names of the first and the last under them. Bars that do not fit share a column with
/// their neighbours, which then shows their mean. `unit` writes a value in so many columns. Returns whether there was
/// anything to draw, and room for it.
pub fn draw_chart(
    canvas: &mut Canvas,
    area: Rect,
    bars: &[Bar],
    unit: impl Fn(i64, usize) -> String,
    [first, last]: [String; 2],
) -> bool {
    let [axis, column] = Layout::horizontal([Length(AXIS), Fill(1)]).spacing(1).areas(area);
    if bars.is_empty() || column.height < LEAST_ROOM || column.width < LEAST_ROOM {
        return false;
    }
    let [plot, names] = split_bottom(column, 1);
    let bars: Vec<Bar> = bars.chunks(bars.len().div_ceil(plot.width.into())).map(mean).collect();
    let (low, high) = bars.iter().fold((0, 1), |(low, high), bar| (bar.value.min(low), bar.value.max(high)));
    draw_bars(canvas, plot, &bars, low, high);

    let number = |value| Tone::Muted.text(unit(value, AXIS.into()));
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
    // Heights go by half rows, or in ASCII by whole ones, and even the lowest bar can be seen.
    let step = if canvas.palette.capabilities.unicode { EIGHTHS / 2 } else { EIGHTHS };
    let top = u64::from(plot.height) * EIGHTHS;
    let to_widget = |bar: &Bar| {
        let part = (bar.value as f64 - low as f64) / (high as f64 - low as f64);
        let steps = (part * (top / step) as f64).round() as u64;
        widgets::Bar::new(steps.max(1) * step).text_value("").style(bar.tone.style())
    };
    let pitch = (plot.width / bars.len() as u16).min(WIDEST_BAR);
    let gap = u16::from(pitch > 1);
    let chart = BarChart::new(bars.iter().map(to_widget).collect::<Vec<_>>());
    canvas.fill(plot, canvas.palette.panel);
    canvas.render(chart.max(top).bar_set(bar::THREE_LEVELS).bar_width(pitch - gap).bar_gap(gap), plot);
}
