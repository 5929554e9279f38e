//! Commands as lines, in whatever encoding and with whatever line ends a script was saved.

use std::io::{self, BufRead};

use anyhow::Result;

use crate::diagnostic::Diagnostic;
use crate::text;

const MAX_LINE_BYTES: usize = 1 << 20;

pub struct Lines {
    input: Box<dyn Iterator<Item = io::Result<char>>>,
    number: usize,
    /// How the last line was left: at a `\r` that a `\n` may follow, or unread for being too long.
    after_return: bool,
    overlong: bool,
}

pub fn from_stdin() -> Result<Lines> {
    Ok(Lines::new(io::stdin().lock()))
}

/// For commands in one argument, with `;` between them.
pub fn from_argument(commands: &str) -> Lines {
    Lines::new(io::Cursor::new(commands.replace(';', "\n")))
}

impl Lines {
    fn new(input: impl BufRead + 'static) -> Self {
        Self { input: Box::new(text::decode_stream(input)), number: 0, after_return: false, overlong: false }
    }

    /// The number of the line that was read last.
    pub fn number(&self) -> usize {
        self.number
    }

    /// `None` at the end. The inner error is about this line alone.
    pub fn next(&mut self) -> Result<Option<Result<String, Diagnostic>>> {
        let mut line = String::new();
        loop {
            let Some(character) = self.input.next().transpose()? else {
                if line.is_empty() {
                    return Ok(None);
                }
                break;
            };
            let after_return = std::mem::replace(&mut self.after_return, character == '\r');
            match character {
                '\n' if after_return => {}
                '\n' | '\r' if self.overlong => self.overlong = false,
                '\n' | '\r' => break,
                _ if self.overlong => {}
                _ if line.len() >= MAX_LINE_BYTES => {
                    (self.overlong, self.number) = (true, self.number + 1);
                    return Ok(Some(Err(
                        Diagnostic::new("this line is longer than 1 MiB").help("give one command a line")
                    )));
                }
                _ => line.push(character),
            }
        }
        self.number += 1;
        // DOS programs end a file with Ctrl-Z.
        Ok(Some(Ok(line.replace('\u{1a}', ""))))
    }
}
