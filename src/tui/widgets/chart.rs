//! A bar chart of results over time.

use ratatui::layout::{Alignment, Rect};

use super::{take_bottom, take_left};
use crate::mods::Rgb;
use crate::tui::board::abbreviated;
use crate::tui::paint::{Canvas, Patch, Tone};

/// In columns: the labels on the left, and a bar with its gap.
const AXIS: u16 = 7;
const WIDEST: i32 = 6;

pub struct Bar {
    pub value: i64,
    pub colour: Rgb,
}

/// Bars that do not fit share a column with their neighbours, which then shows their mean.
pub fn draw_chart(canvas: &mut Canvas, mut area: Rect, bars: &[Bar], [first, last]: [String; 2]) {
    if bars.is_empty() || area.height < 4 || area.width < AXIS + 4 {
        return;
    }
    let mut dates = take_bottom(&mut area, 1);
    take_left(&mut dates, AXIS);
    let mut axis = take_left(&mut area, AXIS);
    axis.width -= 1;
    let mean = |group: &[Bar]| Bar {
        value: (group.iter().map(|bar| i128::from(bar.value)).sum::<i128>() / group.len() as i128) as i64,
        colour: group[group.len() - 1].colour,
    };
    let bars: Vec<Bar> = bars.chunks(bars.len().div_ceil(area.width.into())).map(mean).collect();
    let (low, high) = bars.iter().fold((0, 1), |(low, high), bar| (bar.value.min(low), bar.value.max(high)));
    let plot = Patch::from(area);
    canvas.fill(plot, canvas.palette.panel);
    let left = |index: i32| (index * plot.width / bars.len() as i32).min(index * WIDEST);
    let (gap, grain) = (i32::from(left(1) > 1), if canvas.palette.abilities.unicode { 1 } else { 2 });
    for (bar, index) in bars.iter().zip(0..) {
        let part = (bar.value as f64 - low as f64) / (high as f64 - low as f64);
        let height = ((part * f64::from(plot.height / grain)).round() as i32).max(1) * grain;
        let width = if gap > 0 { left(1) - gap } else { left(index + 1) - left(index) };
        canvas.fill(Patch { x: plot.x + left(index), y: plot.bottom() - height, width, height }, bar.colour);
    }
    let label = |value| Tone::Muted.say(abbreviated(value, usize::from(AXIS - 1)));
    canvas.say(axis, Alignment::Right, &label(high));
    canvas.say(take_bottom(&mut axis, 1), Alignment::Right, &label(low));
    canvas.say(dates, Alignment::Left, &Tone::Muted.say(&first));
    if usize::from(dates.width) > first.len() + last.len() && first != last {
        canvas.say(dates, Alignment::Right, &Tone::Muted.say(last));
    }
}
