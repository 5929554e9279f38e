//! Keys with what they do, as the footer and cards list them. Each can be clicked.

use ratatui::layout::{Alignment, Rect};
use unicode_width::UnicodeWidthStr;

use super::layout::centred;
use crate::tui::keymap::{KeyLabel, Priority};
use crate::tui::paint::{Canvas, Tone};

/// The columns between two labels, and those that a row of them leaves free at its ends together.
const SPACING: usize = 2;

/// Draws one label at the start of `row`.
pub(super) fn draw_label(canvas: &mut Canvas, row: Rect, label: &KeyLabel) {
    canvas.print(
        row,
        Alignment::Left,
        &Tone::Strong.text(&label.name).and(Tone::Muted, format!(" {}", label.what)),
    );
    if let Some(key) = label.key {
        canvas.button(row, key);
    }
}

/// The columns of a label with the spacing after it.
fn pitch(label: &KeyLabel) -> usize {
    label.name.width() + 1 + label.what.width() + SPACING
}

/// The columns that a row needs to show all of `labels`.
pub(super) fn room_for(labels: &[KeyLabel]) -> u16 {
    labels.iter().map(pitch).sum::<usize>().try_into().unwrap_or(u16::MAX)
}

/// As many of `labels` as `room` columns hold. The last always stays; then it goes by priority, and by order.
fn fitting(labels: &[KeyLabel], room: usize) -> Vec<&KeyLabel> {
    let Some((last, others)) = labels.split_last() else { return Vec::new() };
    let mut by_need: Vec<_> = others.iter().enumerate().collect();
    by_need.sort_by_key(|(_, label)| label.priority);
    let (mut used, mut kept) = (pitch(last), Vec::new());
    for (place, label) in by_need {
        if used + pitch(label) <= room {
            used += pitch(label);
            kept.push(place);
        } else if label.priority != Priority::Essential {
            break;
        }
    }
    kept.sort();
    kept.into_iter().map(|place| &others[place]).chain([last]).collect()
}

/// Side by side, in the middle of `row`.
pub(super) fn draw_labels(canvas: &mut Canvas, row: Rect, labels: &[KeyLabel]) {
    let shown = fitting(labels, row.width.into());
    let room = shown.iter().copied().map(pitch).sum();
    let columns = |pitch: usize| pitch.saturating_sub(SPACING).min(row.width.into()) as u16;
    let row = centred(row, columns(room), 1);
    let mut x = row.x;
    for label in shown {
        let width = columns(pitch(label));
        draw_label(canvas, Rect { x, width, ..row }, label);
        x += width + SPACING as u16;
    }
}

/// The keys, unless there is a notice to show.
pub fn draw_footer(canvas: &mut Canvas, row: Rect, notice: Option<&str>, labels: &[KeyLabel]) {
    match notice {
        Some(notice) => canvas.print(row, Alignment::Center, &Tone::Accent.text(notice)),
        None => draw_labels(canvas, row, labels),
    }
}
