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

/// Nothing, if the frames are equal.
pub fn changes(shown: &Buffer, next: &Buffer) -> io::Result<Vec<u8>> {
    let unknown;
    let shown = if shown.area == next.area {
        shown
    } else {
        unknown = Buffer::filled(next.area, Cell::new("?").set_fg(Color::Red).clone());
        &unknown
    };
    let mut cells = shown.diff_iter(next).peekable();
    let mut out = Vec::new();
    if cells.peek().is_none() {
        return Ok(out);
    }
    queue!(out, BeginSynchronizedUpdate)?;
    let (mut cursor, mut pen) = (None, Cell::EMPTY);
    let mut covered = None;
    for (x, y, cell) in cells {
        if covered == Some((x, y)) {
            continue;
        }
        if cursor != Some((x, y)) {
            queue!(out, MoveTo(x, y))?;
        }
        change_pen(&mut out, &mut pen, cell)?;
        let symbol = cell.symbol();
        let is_narrow = symbol.len() == 1 || symbol.chars().all(|c| ('─'..='▟').contains(&c));
        if !is_narrow && symbol.width() > 1 {
            // Both cells get their colour even if the terminal fills only one.
            write!(out, "  ")?;
            covered = Some((x + 1, y));
            queue!(out, MoveTo(x, y))?;
        }
        out.extend(symbol.as_bytes());
        cursor = is_narrow.then_some((x + 1, y));
    }
    write!(out, "{Reset}")?;
    queue!(out, EndSynchronizedUpdate)?;
    Ok(out)
}

fn change_pen(out: &mut Vec<u8>, pen: &mut Cell, cell: &Cell) -> io::Result<()> {
    let mut style = Style::new();
    if pen.modifier != cell.modifier {
        write!(out, "{Reset}")?;
        pen.reset();
        pen.modifier = cell.modifier;
        style = if cell.modifier.contains(Modifier::BOLD) { style.bold() } else { style };
        style = if cell.modifier.contains(Modifier::REVERSED) { style.invert() } else { style };
    }
    if pen.fg != cell.fg && cell.symbol() != " " {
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
