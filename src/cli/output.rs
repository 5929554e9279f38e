//! What commands print: lines, tables, JSON and errors.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::Diagnostic;

/// Prints a line. Unlike `println!`, this does not panic when the pipe is closed.
pub fn say(line: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Prints a line on standard error. A failure to write is ignored, since there is nowhere to report it.
pub fn warn(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Prints an error with its source line, in colour if standard error is a terminal.
pub fn report(error: &Diagnostic) {
    writeln!(anstream::stderr(), "{}", error.coloured()).ok();
}

/// Prints rows of text in aligned columns.
pub fn say_table<const N: usize>(header: [&str; N], rows: Vec<[String; N]>) -> Result<()> {
    let rows: Vec<[String; N]> = [header.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        cells.collect::<String>().trim_end().to_owned()
    };
    say(rows.iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// Prints a value as one line of JSON, and flushes it.
pub fn say_json(value: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut out, EscapeControls))
        .map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// Escapes every control character. JSON allows some of them unescaped, and a terminal would obey those.
struct EscapeControls;

impl serde_json::ser::Formatter for EscapeControls {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let mut written = 0;
        for (at, control) in fragment.char_indices().filter(|(_, c)| c.is_control()) {
            write!(out, "{}\\u{:04x}", &fragment[written..at], u32::from(control))?;
            written = at + control.len_utf8();
        }
        out.write_all(&fragment.as_bytes()[written..])
    }
}

/// Returns the exit status 0 for success, and otherwise 1.
pub fn exit_code(success: bool) -> ExitCode {
    if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
