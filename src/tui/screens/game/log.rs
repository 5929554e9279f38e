//! The pane for what a mod prints.

use std::collections::VecDeque;

use ratatui::layout::{Alignment, Rect};

use crate::tui::paint::{Canvas, Tone};
use crate::tui::widgets::{padded, take_bottom, take_top};

const KEPT: usize = 500;

#[derive(Default)]
pub struct Log {
    lines: VecDeque<String>,
    pub is_open: bool,
    /// How many lines up from the latest it is scrolled.
    back: usize,
}

impl Log {
    pub fn add(&mut self, lines: Vec<String>) {
        self.back = if lines.is_empty() { self.back } else { 0 };
        self.lines.extend(lines);
        self.lines.drain(..self.lines.len().saturating_sub(KEPT));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn scroll_back(&mut self, lines: isize) {
        self.back = self.back.saturating_add_signed(lines).min(self.lines.len().saturating_sub(1));
    }

    /// Takes its room from the bottom of `area`.
    pub fn draw(&self, canvas: &mut Canvas, area: &mut Rect) {
        if !self.is_open {
            return;
        }
        let mut pane = take_bottom(area, (area.height / 3).min(12));
        canvas.fill(pane, canvas.palette.panel);
        let rule = format!("─ Log {}", "─".repeat(usize::from(pane.width).saturating_sub(6)));
        canvas.say(take_top(&mut pane, 1), Alignment::Left, &Tone::Muted.say(rule));
        let pane = padded(pane, 1);
        let latest_first = self.lines.iter().rev().skip(self.back);
        let rows = latest_first.flat_map(|line| Tone::Plain.wrap(line, pane.width).into_iter().rev());
        let mut rows: Vec<_> = rows.take(pane.height.into()).collect();
        rows.reverse();
        if self.is_empty() {
            rows.push(Tone::Muted.say("What the mod prints appears here."));
        }
        canvas.say_all(pane, Alignment::Left, &rows);
    }
}
