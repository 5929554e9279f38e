//! The bytes that turn one frame into the next.
//!
//! ratatui's own backend writes the 16 colours in the 256-colour form, which a 16-colour terminal
//! does not know, and it trusts the terminal to agree on the width of every emoji.

use std::io::{self, Write};

use anstyle::{Ansi256Color, Reset, RgbColor, Style};
use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::terminal::{BeginSynchronizedUpdate, EndSynchronizedUpdate};
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

/// The most columns that a terminal gives one code point.
const WIDEST_CODE_POINT: usize = 2;

/// The bytes that turn `shown` into `next`. If their sizes differ, the whole frame is written.
pub fn changes(shown: &Buffer, next: &Buffer) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    queue!(out, BeginSynchronizedUpdate)?;
    let unchanged = out.len();
    let width = usize::from(next.area.width).max(1);
    let mut pen = Cell::EMPTY;
    for (y, row) in next.content.chunks(width).enumerate() {
        let old_row = (shown.area == next.area).then(|| &shown.content[y * width..][..width]);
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
    pen: &mut Cell,
    y: u16,
    old: Option<&[Cell]>,
    new: &[Cell],
) -> io::Result<()> {
    // `cursor` is the terminal's column, when that is certain. Cells before `dirty_until` are written even if
    // unchanged.
    let (mut cursor, mut dirty_until) = (None, 0);
    let mut x = 0;
    while let Some(cell) = new.get(x) {
        let symbol = cell.symbol();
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
                dirty_until = dirty_until.max(at + columns(covered.symbol()));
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
fn set_style(out: &mut Vec<u8>, pen: &mut Cell, cell: &Cell) -> io::Result<()> {
    let mut style = Style::new();
    if pen.modifier != cell.modifier {
        write!(out, "{Reset}")?;
        pen.reset();
        pen.modifier = cell.modifier;
        style = if cell.modifier.contains(Modifier::BOLD) { style.bold() } else { style };
        style = if cell.modifier.contains(Modifier::REVERSED) { style.invert() } else { style };
        style = if cell.modifier.contains(Modifier::DIM) { style.dimmed() } else { style };
        style = if cell.modifier.contains(Modifier::UNDERLINED) { style.underline() } else { style };
    }
    if pen.fg != cell.fg && (cell.symbol() != " " || cell.modifier.contains(Modifier::UNDERLINED)) {
        (pen.fg, style) = (cell.fg, style.fg_color(colour(cell.fg)));
    }
    if pen.bg != cell.bg {
        (pen.bg, style) = (cell.bg, style.bg_color(colour(cell.bg)));
    }
    if style.is_plain() { Ok(()) } else { style.write_to(out) }
}

fn colour(colour: Color) -> Option<anstyle::Color> {
    match colour {
        Color::Rgb(r, g, b) => Some(RgbColor(r, g, b).into()),
        Color::Indexed(index) => {
            Some(Ansi256Color(index).into_ansi().map_or(Ansi256Color(index).into(), Into::into))
        }
        _ => None,
    }
}
