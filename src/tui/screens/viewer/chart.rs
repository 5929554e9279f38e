//! A game's prospects from its opening to its end: the score, and on top of that what was still to come.

use ratatui::layout::Rect;

use super::timeline::Timeline;
use super::words::tone;
use crate::bot::review::{Outlook, Review};
use crate::mods::Rgb;
use crate::tui::paint::mix;
use crate::tui::paint::{Canvas, Tone, split_bottom};

/// A cell that is filled from below by so many eighths.
const BLOCKS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
const ASCII_BLOCKS: [&str; 9] = [" ", "_", "_", ".", ".", ".", ":", ":", ":"];
const EIGHTHS: usize = 8;

/// The same in every theme, since an accent could be taken for the colour of a mistake.
const HUE: Rgb = Rgb::hex(0x3d8bd9);
/// How far what is to come is from the chart's ground towards its hue, and the cursor's column towards the text.
const TO_COME_TINT: f32 = 0.55;
const CURSOR_TINT: f32 = 0.35;

/// One column of the chart. Heights are in eighths of a row.
struct Column {
    area: Rect,
    scored: usize,
    in_all: usize,
    /// That of its mistake.
    tone: Option<Tone>,
    is_current: bool,
}

/// Draws it above the bar of `timeline`, with a cursor at `step`.
pub fn draw(canvas: &mut Canvas, timeline: &Timeline, review: &Review, step: usize) {
    let [plot, _] = split_bottom(timeline.area, 1);
    let outlook_of = |column| mean(review.outlooks.get(timeline.steps_of(column))?);
    let outlooks: Vec<Option<Outlook>> = (0..plot.width.into()).map(outlook_of).collect();
    let total = |outlook: &Outlook| outlook.scored + outlook.to_come;
    let highest = outlooks.iter().flatten().map(total).fold(1.0, f32::max);
    let height = |value: f32| (value / highest * f32::from(plot.height) * EIGHTHS as f32).round() as usize;
    let marks = timeline.marks(&review.mistakes);
    for (index, area) in plot.columns().enumerate() {
        let outlook = outlooks[index].unwrap_or_default();
        let column = Column {
            area,
            scored: height(outlook.scored),
            in_all: height(total(&outlook)).max(outlooks[index].is_some().into()),
            tone: marks[index].map(|mistake| tone(mistake.severity)),
            is_current: index == timeline.column_of(step),
        };
        if canvas.palette.has_tints() && canvas.palette.capabilities.unicode {
            column.paint(canvas);
        } else {
            column.write(canvas);
        }
    }
}

fn mean(outlooks: &[Outlook]) -> Option<Outlook> {
    let mean_of = |part: fn(&Outlook) -> f32| outlooks.iter().map(part).sum::<f32>() / outlooks.len() as f32;
    (!outlooks.is_empty())
        .then(|| Outlook { scored: mean_of(|it| it.scored), to_come: mean_of(|it| it.to_come) })
}

impl Column {
    /// Each cell from the bottom up, with the eighths of it that are scored and those that are filled at all.
    fn cells(&self) -> impl Iterator<Item = (Rect, usize, usize)> {
        self.area.rows().rev().enumerate().map(|(level, cell)| {
            let within = |height: usize| height.saturating_sub(level * EIGHTHS).min(EIGHTHS);
            (cell, within(self.scored), within(self.in_all))
        })
    }

    /// A cell has two colours, so where it would need three, the score's gives way.
    fn paint(&self, canvas: &mut Canvas) {
        let palette = canvas.palette;
        let hue = self.tone.map_or(HUE, |tone| palette.tone_colour(tone));
        let tint = if self.tone == Some(Tone::Danger) { 1.0 } else { TO_COME_TINT };
        let lit =
            |colour| if self.is_current { mix(colour, palette.theme.text, CURSOR_TINT) } else { colour };
        let [bg, to_come, score] = [palette.panel, mix(palette.panel, hue, tint), hue].map(lit);
        for (cell, scored, filled) in self.cells() {
            let (eighths, fg, above) = match (scored, filled) {
                (0, _) => (filled, to_come, bg),
                (_, EIGHTHS) => (scored, score, to_come),
                _ => (filled, if 2 * scored > filled { score } else { to_come }, bg),
            };
            canvas.fill(cell, if eighths == EIGHTHS { fg } else { above });
            if (1..EIGHTHS).contains(&eighths) {
                canvas.write(cell.x.into(), cell.y.into(), BLOCKS[eighths], fg, false);
            }
        }
    }

    /// For a terminal without tints or without blocks: only the outline of the whole.
    fn write(&self, canvas: &mut Canvas) {
        let palette = canvas.palette;
        let blocks = if palette.capabilities.unicode { BLOCKS } else { ASCII_BLOCKS };
        let bg = palette.theme.background;
        let fg = match self.tone {
            Some(tone) => palette.text_on(tone, bg),
            None if self.is_current => palette.theme.text,
            None => palette.visible(HUE, bg),
        };
        for (cell, _, filled) in self.cells() {
            canvas.write(
                cell.x.into(),
                cell.y.into(),
                if self.is_current { "│" } else { blocks[filled] },
                fg,
                false,
            );
        }
    }
}
