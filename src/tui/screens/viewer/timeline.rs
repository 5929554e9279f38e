//! The turns of a game from left to right: a bar that shows where the replay stands, with the mistakes on it, and above
//! that a chart of the score and of what was still to come.

use std::ops::Range;

use crate::bot::review::{Mistake, Outlook, Review, Severity};
use crate::mods::Rgb;
use crate::tui::paint::{Alignment, Canvas, Point, Rect, Tone, mix, split_bottom};

/// The characters that fill a cell from below, indexed by the eighths that they fill.
const BLOCKS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
const ASCII_BLOCKS: [&str; 9] = [" ", "_", "_", ".", ".", ".", ":", ":", ":"];
const EIGHTHS: usize = 8;

/// The chart's colour is the same in every theme, since an accent could be taken for the colour of a mistake.
const HUE: Rgb = Rgb::hex(0x3d8bd9);
/// How far the band of points to come is tinted from the chart's background towards its colour.
const TO_COME_TINT: f32 = 0.55;
/// How far the cursor's column is tinted towards the colour of text.
const CURSOR_TINT: f32 = 0.35;

/// The colour of such a mistake.
pub fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Doubtful => Tone::Caution,
        Severity::Blunder => Tone::Danger,
    }
}

/// The mark of such a mistake, which also works without colours.
pub fn sign(severity: Severity) -> &'static str {
    match severity {
        Severity::Doubtful => "?",
        Severity::Blunder => "×",
    }
}

/// Where the turns are drawn. The last row is the bar, and any rows above that are the chart.
#[derive(Clone, Copy, Default)]
pub struct Timeline {
    pub area: Rect,
    pub last_step: usize,
}

impl Timeline {
    fn last_column(&self) -> usize {
        usize::from(self.area.width.saturating_sub(1))
    }

    /// The column of `step`, counted from the left end of the bar.
    fn column_of(&self, step: usize) -> usize {
        rescaled(step, self.last_step, self.last_column())
    }

    /// The steps that a column stands for. In a short game, several columns have the same one.
    fn steps_of(&self, column: usize) -> Range<usize> {
        let step_at = |column| rescaled(column, self.last_column(), self.last_step);
        step_at(column)..step_at(column + 1).clamp(step_at(column) + 1, self.last_step + 1)
    }

    /// For each column, the first of the worst mistakes that are marked there.
    fn marks<'a>(&self, mistakes: &'a [Mistake]) -> Vec<Option<&'a Mistake>> {
        let mut marks = vec![None::<&Mistake>; self.last_column() + 1];
        for mistake in mistakes {
            let mark = &mut marks[self.column_of(mistake.step - 1)];
            if mark.is_none_or(|other| other.severity < mistake.severity) {
                *mark = Some(mistake);
            }
        }
        marks
    }

    /// The step that `point` asks for. A mark is easier to hit than its one step would be.
    pub fn step_under(&self, point: Point, mistakes: &[Mistake]) -> Option<usize> {
        let column = self.area.contains(point).then(|| usize::from(point.x - self.area.x))?;
        Some(self.marks(mistakes)[column].map_or(self.steps_of(column).start, |mistake| mistake.step - 1))
    }

    /// Draws the bar, filled up to `step`.
    pub fn draw_bar(&self, canvas: &mut Canvas, step: usize, mistakes: &[Mistake], filling: Tone) {
        let [_, row] = split_bottom(self.area, 1);
        let width = usize::from(row.width);
        let done = (width * step).checked_div(self.last_step).unwrap_or(width);
        let bar = filling.text("━".repeat(done)).and(Tone::Muted, "─".repeat(width - done));
        canvas.print(row, Alignment::Left, &bar);
        for (place, mark) in row.columns().zip(self.marks(mistakes)) {
            if let Some(Mistake { severity, .. }) = mark {
                canvas.print(place, Alignment::Left, &tone(*severity).text(sign(*severity)));
            }
        }
    }
}

/// `number` out of `from`, as the nearest number out of `to`.
fn rescaled(number: usize, from: usize, to: usize) -> usize {
    (number * to + from / 2).checked_div(from).unwrap_or(0)
}

/// One column of the chart. Heights are in eighths of a row.
struct Column {
    area: Rect,
    scored: usize,
    in_all: usize,
    /// The tone of the mistake in this column, if it has one.
    tone: Option<Tone>,
    is_current: bool,
}

/// Draws the chart above the bar of `timeline`, with a cursor at `step`.
pub fn draw_chart(canvas: &mut Canvas, timeline: &Timeline, review: &Review, step: usize) {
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
    /// Each cell from the bottom up, with how many of its eighths the score fills, and how many the total does.
    fn cells(&self) -> impl Iterator<Item = (Rect, usize, usize)> {
        self.area.rows().rev().enumerate().map(|(level, cell)| {
            let within = |height: usize| height.saturating_sub(level * EIGHTHS).min(EIGHTHS);
            (cell, within(self.scored), within(self.in_all))
        })
    }

    /// A character has only two colours, so a cell that would need three leaves out the smaller band.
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

    /// Draws only the total, for a terminal without tints or without blocks.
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
            let symbol = if self.is_current { "│" } else { blocks[filled] };
            canvas.write(cell.x.into(), cell.y.into(), symbol, fg, false);
        }
    }
}
