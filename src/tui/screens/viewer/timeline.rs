//! The steps of a game from left to right: the bar that shows where the replay stands, with the mistakes on it.

use std::ops::Range;

use ratatui::layout::{Alignment, Position, Rect};

use super::coach::step_before;
use super::words::{sign, tone};
use crate::bot::review::Mistake;
use crate::tui::paint::{Canvas, Tone, split_bottom};

/// The bar is its last row. Any rows above that are the chart's.
#[derive(Clone, Copy, Default)]
pub struct Timeline {
    pub area: Rect,
    pub last_step: usize,
}

impl Timeline {
    fn last_column(&self) -> usize {
        usize::from(self.area.width.saturating_sub(1))
    }

    /// Columns are counted from its own first.
    pub fn column_of(&self, step: usize) -> usize {
        rescaled(step, self.last_step, self.last_column())
    }

    /// The steps that a column stands for. In a short game, several columns have the same one.
    pub fn steps_of(&self, column: usize) -> Range<usize> {
        let step_at = |column| rescaled(column, self.last_column(), self.last_step);
        step_at(column)..step_at(column + 1).clamp(step_at(column) + 1, self.last_step + 1)
    }

    /// For each column, the first of the worst mistakes that are marked there.
    pub fn marks<'a>(&self, mistakes: &'a [Mistake]) -> Vec<Option<&'a Mistake>> {
        let mut marks = vec![None::<&Mistake>; self.last_column() + 1];
        for mistake in mistakes {
            let mark = &mut marks[self.column_of(step_before(mistake))];
            if mark.is_none_or(|other| other.severity < mistake.severity) {
                *mark = Some(mistake);
            }
        }
        marks
    }

    /// The step that `point` asks for. A mark is easier to hit than its one step would be.
    pub fn step_under(&self, point: Position, mistakes: &[Mistake]) -> Option<usize> {
        let column = self.area.contains(point).then(|| usize::from(point.x - self.area.x))?;
        Some(self.marks(mistakes)[column].map_or(self.steps_of(column).start, step_before))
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
