//! The bytes that turn one frame into the next.
//!
//! Terminals disagree on the width of emoji, so the cursor is placed anew after each character that is in doubt.

use std::io::{self, Write};

use anstyle::{Effects, Reset, Style};
use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::terminal::{BeginSynchronizedUpdate, EndSynchronizedUpdate};
use unicode_width::UnicodeWidthStr;

use crate::tui::paint::{Character, Frame};

/// The most columns that a terminal gives one code point.
const WIDEST_CODE_POINT: usize = 2;

/// The bytes that turn `shown` into `next`. If their sizes differ, the whole frame is written.
pub fn changes(shown: &Frame, next: &Frame) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    queue!(out, BeginSynchronizedUpdate)?;
    let unchanged = out.len();
    let width = usize::from(next.area.width).max(1);
    let mut pen = Style::new();
    for (y, row) in next.characters.chunks(width).enumerate() {
        let old_row = (shown.area == next.area).then(|| &shown.characters[y * width..][..width]);
        if old_row != Some(row) {
            change_row(&mut out, &mut pen, y as u16, old_row, row)?;
        }
    }
    if out.len() == unchanged {
        return Ok(Vec::new());
    }
    write!(out, "{Reset}")?;
    queue!(out, EndSynchronizedUpdate)?;
    Ok(out)
}

fn change_row(
    out: &mut Vec<u8>,
    pen: &mut Style,
    y: u16,
    old: Option<&[Character]>,
    new: &[Character],
) -> io::Result<()> {
    // `cursor` is the terminal's column, when that is certain. Cells before `dirty_until` are written even if
    // unchanged.
    let (mut cursor, mut dirty_until) = (None, 0);
    let mut x = 0;
    while let Some(cell) = new.get(x) {
        let symbol = &*cell.symbol;
        let width = columns(symbol);
        if x < dirty_until || old.is_none_or(|old| old[x] != *cell) {
            if cursor != Some(x) {
                queue!(out, MoveTo(x as u16, y))?;
            }
            set_style(out, pen, cell)?;
            if width > 1 {
                // Spaces colour all of a wide character's cells, in case the terminal thinks that it is narrow.
                write!(out, "{:width$}", "")?;
                queue!(out, MoveTo(x as u16, y))?;
            }
            out.extend(symbol.as_bytes());
            cursor = is_surely_narrow(symbol).then_some(x + 1);
            dirty_until = dirty_until.max(x + columns_touched(symbol));
            // Writing over a part of a wide character removes all of it.
            for (at, covered) in old.unwrap_or_default().iter().enumerate().skip(x).take(width) {
                dirty_until = dirty_until.max(at + columns(&covered.symbol));
            }
        }
        x += width;
    }
    Ok(())
}

/// Whether every terminal gives `symbol` one column, as it does for ASCII, lines and blocks.
fn is_surely_narrow(symbol: &str) -> bool {
    symbol.len() == 1 || matches!(symbol.parse(), Ok('─'..='▟'))
}

fn columns(symbol: &str) -> usize {
    if is_surely_narrow(symbol) { 1 } else { symbol.width().max(1) }
}

/// How many columns writing `symbol` may change. A terminal that cannot join an emoji draws its parts side by side.
fn columns_touched(symbol: &str) -> usize {
    if is_surely_narrow(symbol) {
        return 1;
    }
    match symbol.chars().count() {
        1 => columns(symbol),
        parts => parts * WIDEST_CODE_POINT,
    }
}

/// Switches from the style of `pen` to that of `cell`, and records the change in `pen`.
fn set_style(out: &mut Vec<u8>, pen: &mut Style, cell: &Character) -> io::Result<()> {
    let (fg, bg, effects) = (cell.style.get_fg_color(), cell.style.get_bg_color(), cell.style.get_effects());
    let mut change = Style::new();
    if pen.get_effects() != effects {
        write!(out, "{Reset}")?;
        change = change.effects(effects);
        *pen = change;
    }
    if pen.get_fg_color() != fg && (cell.symbol != " " || effects.contains(Effects::UNDERLINE)) {
        (*pen, change) = (pen.fg_color(fg), change.fg_color(fg));
    }
    if pen.get_bg_color() != bg {
        (*pen, change) = (pen.bg_color(bg), change.bg_color(bg));
    }
    if change.is_plain() { Ok(()) } else { change.write_to(out) }
}
