//! The progress line of a long command.

use std::io::{IsTerminal, Write, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::text::{clock, grouped};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const DEFAULT_COLUMNS: usize = 80;

/// A line on standard error, such as "12 of 40 games, 0:05 left". It is shown only on a terminal, and is erased
/// when it is dropped. Threads can share one.
pub struct Progress(Option<Mutex<Line>>);

struct Line {
    /// What is being counted.
    label: String,
    done: u64,
    total: Option<u64>,
    began: Instant,
    drawn_at: Instant,
    /// The length of the text on the screen, which the next text must cover.
    length: usize,
}

impl Progress {
    /// Starts counting from 0. `label` says what is counted.
    pub fn new(label: &str, total: Option<u64>) -> Self {
        let now = Instant::now();
        let line = Line { label: label.to_owned(), done: 0, total, began: now, drawn_at: now, length: 0 };
        let progress = Self(stderr().is_terminal().then(|| Mutex::new(line)));
        progress.update(|line| line.draw(&line.text()));
        progress
    }

    /// Shows only `text`, for work that cannot be counted.
    pub fn message(text: &str) -> Self {
        let progress = Self::new("", None);
        progress.update(|line| line.draw(text));
        progress
    }

    /// Sets how much there is to do.
    pub fn set_total(&self, total: u64) {
        self.update(|line| line.total = Some(total));
    }

    /// Changes the words after the count.
    pub fn set_label(&self, label: String) {
        self.update(|line| line.label = label);
    }

    /// Counts more work as done.
    pub fn add(&self, done: u64) {
        self.update(|line| {
            line.done += done;
            if line.drawn_at.elapsed() >= REDRAW_INTERVAL {
                line.draw(&line.text());
            }
        });
    }

    fn update(&self, change: impl FnOnce(&mut Line)) {
        if let Some(mut line) = self.0.as_ref().and_then(|line| line.lock().ok()) {
            change(&mut line);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.update(|line| line.draw(""));
    }
}

impl Line {
    fn text(&self) -> String {
        let (done, label, elapsed) = (grouped(self.done.cast_signed()), &self.label, self.began.elapsed());
        let Some(total) = self.total else { return format!("{done} {label}, {}", clock(elapsed)) };
        let seconds = elapsed.as_secs_f64() * total.saturating_sub(self.done) as f64 / self.done as f64;
        let left = Duration::try_from_secs_f64(seconds).map(|left| format!(", {} left", clock(left)));
        format!("{done} of {} {label}{}", grouped(total.cast_signed()), left.unwrap_or_default())
    }

    fn draw(&mut self, text: &str) {
        // A line that wraps could not be overwritten.
        let columns = crossterm::terminal::size().map_or(DEFAULT_COLUMNS, |(columns, _)| columns.into());
        let text: String = text.chars().take(columns.saturating_sub(1)).collect();
        stderr().write_all(format!("\r{text:0$}\r{text}", self.length).as_bytes()).ok();
        (self.length, self.drawn_at) = (text.len(), Instant::now());
    }
}
