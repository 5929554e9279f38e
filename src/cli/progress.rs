//! Shows that a long command is getting on.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts these things. It is shown only if standard error is a terminal, and goes when it is dropped.
pub fn bar(things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("[{bar:30}] {human_pos}/{human_len} {msg}, {eta} left")
        .expect("a valid template")
        .progress_chars("=> ");
    ProgressBar::no_length().with_style(style).with_message(things).with_finish(ProgressFinish::AndClear)
}

/// The same where there is no end to count towards.
pub fn counter(things: &'static str) -> ProgressBar {
    bar(things)
        .with_style(ProgressStyle::with_template("{human_pos} {msg}, {elapsed}").expect("a valid template"))
}

/// The same where there is nothing to count but the time.
pub fn timer(doing: &'static str) -> ProgressBar {
    let timer =
        bar(doing).with_style(ProgressStyle::with_template("{msg}, {elapsed}").expect("a valid template"));
    timer.enable_steady_tick(Duration::from_secs(1));
    timer
}
