//! The pane for what a mod prints.

use std::collections::VecDeque;

use ratatui::layout::{Alignment, Rect};
use ratatui::widgets::{Block, Borders, Padding};

use crate::engine::Direction;
use crate::tui::paint::{Canvas, Tone};
use crate::tui::widgets::split_bottom;

const KEPT_LINES: usize = 500;
const SCROLL_STEP: isize = 3;
/// The pane takes a third of the window, up to this many rows.
const MOST_ROWS: u16 = 12;

/// The latest lines that the mod has printed.
#[derive(Default)]
pub struct LogPane {
    lines: VecDeque<String>,
    pub is_open: bool,
    /// How many lines up from the latest it is scrolled.
    back: usize,
}

impl LogPane {
    /// If there are any, it scrolls to them.
    pub fn add(&mut self, lines: Vec<String>) {
        if !lines.is_empty() {
            self.back = 0;
        }
        self.lines.extend(lines);
        self.lines.drain(..self.lines.len().saturating_sub(KEPT_LINES));
    }

    /// Whether the mod has printed nothing.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Up is towards older lines.
    pub fn scroll(&mut self, direction: Direction) {
        let lines = if direction == Direction::Up { SCROLL_STEP } else { -SCROLL_STEP };
        self.back = self.back.saturating_add_signed(lines).min(self.lines.len().saturating_sub(1));
    }

    /// Draws it at the bottom of the window if it is open, and returns the room that is left.
    pub fn draw(&self, canvas: &mut Canvas) -> Rect {
        let window = canvas.area();
        if !self.is_open {
            return window;
        }
        let [rest, pane] = split_bottom(window, (window.height / 3).min(MOST_ROWS));
        let block = Block::new().borders(Borders::TOP).title("─ Log ").padding(Padding::horizontal(1));
        let inside = block.inner(pane);
        canvas.fill(pane, canvas.palette.panel);
        canvas.render(block.style(Tone::Muted.style()), pane);
        let latest_first = self.lines.iter().rev().skip(self.back);
        let rows = latest_first.flat_map(|line| Tone::Plain.wrap(line, inside.width).into_iter().rev());
        let mut rows: Vec<_> = rows.take(inside.height.into()).collect();
        rows.reverse();
        if self.is_empty() {
            rows.push(Tone::Muted.text("What the mod prints appears here."));
        }
        canvas.print_lines(inside, Alignment::Left, &rows);
        rest
    }
}
