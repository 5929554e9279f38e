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

/// What to write to get from `shown` to `next`: nothing if they are equal, and all if their sizes differ.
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
    // The terminal's cursor, where that is certain, and the end of the cells that must be written even if
    // they have not changed.
    let (mut cursor, mut spoilt_until) = (None, 0);
    let mut x = 0;
    while let Some(cell) = new.get(x) {
        let symbol = cell.symbol();
        let width = columns(symbol);
        if x < spoilt_until || old.is_none_or(|old| old[x] != *cell) {
            if cursor != Some(x) {
                queue!(out, MoveTo(x as u16, y))?;
            }
            change_pen(out, pen, cell)?;
            if width > 1 {
                // All of its cells get their colour even if the terminal fills only one.
                write!(out, "{:width$}", "")?;
                queue!(out, MoveTo(x as u16, y))?;
            }
            out.extend(symbol.as_bytes());
            cursor = is_surely_narrow(symbol).then_some(x + 1);
            spoilt_until = spoilt_until.max(x + reach(symbol));
            // Writing over a part of a wide character removes all of it.
            for (at, covered) in old.unwrap_or_default().iter().enumerate().skip(x).take(width) {
                spoilt_until = spoilt_until.max(at + columns(covered.symbol()));
            }
        }
        x += width;
    }
    Ok(())
}

/// Whether every terminal gives it one column: ASCII, lines and blocks.
fn is_surely_narrow(symbol: &str) -> bool {
    symbol.len() == 1 || matches!(symbol.parse(), Ok('─'..='▟'))
}

fn columns(symbol: &str) -> usize {
    if is_surely_narrow(symbol) { 1 } else { symbol.width().max(1) }
}

/// How many columns writing it may touch. A terminal that cannot join an emoji draws its parts side by side.
fn reach(symbol: &str) -> usize {
    if is_surely_narrow(symbol) {
        return 1;
    }
    match symbol.chars().count() {
        1 => columns(symbol),
        parts => parts * WIDEST_CODE_POINT,
    }
}

fn change_pen(out: &mut Vec<u8>, pen: &mut Cell, cell: &Cell) -> io::Result<()> {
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
