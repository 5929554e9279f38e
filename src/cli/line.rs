//! The line mode: a front end that reads one command a line, and prints one answer to each.

use std::io::{self, BufRead};
use std::process::ExitCode;

use anyhow::Result;

use super::output::{exit_code, report, say, say_json, warn};
use crate::diagnostic::Diagnostic;
use crate::native::host::now;
use crate::session::{Alert, Command, Host, Launch, Session, Settings};
use crate::text;

const MAX_LINE_BYTES: usize = 1 << 20;

/// Plays `commands`, which has `;` between them, or else the lines of standard input.
pub fn run(launch: Launch, host: Host, json: bool, commands: Option<&str>) -> Result<ExitCode> {
    let session = Session::open(launch, host, Settings::default(), now()).map_err(|alert| alert.error)?;
    let mut mode = LineMode { session, json, has_failed: false };
    // The computer may have the first turn.
    let opened = mode.session.think().map_err(|alert| alert.error);
    mode.answer(opened)?;
    let mut lines = match commands {
        Some(commands) => Lines::new(io::Cursor::new(commands.replace(';', "\n"))),
        None => Lines::new(io::stdin().lock()),
    };
    while let Some(line) = lines.next()? {
        let command = match line.as_deref().map(Command::text_of) {
            Ok(None) => continue,
            Ok(Some(text)) if text.eq_ignore_ascii_case("quit") => break,
            Ok(Some(text)) if text::is_garbled(text) => {
                Err(Diagnostic::new("this is not text in UTF-8 or UTF-16")
                    .help("save the commands again, and choose UTF-8 as their encoding"))
            }
            Ok(Some(text)) => text.parse(),
            Err(error) => Err(error.clone()),
        };
        let command = command.map_err(|error| error.context(format_args!("line {}", lines.number)));
        let outcome = command.and_then(|command| mode.play(command).map_err(|alert| alert.error));
        mode.answer(outcome)?;
    }
    mode.session.tick(now()).map_err(|alert| alert.error)?;
    Ok(exit_code(!mode.has_failed))
}

struct LineMode {
    session: Session,
    json: bool,
    has_failed: bool,
}

impl LineMode {
    fn play(&mut self, command: Command) -> Result<(), Alert> {
        self.session.tick(now())?;
        self.session.apply(command)?;
        self.session.think()
    }

    fn answer(&mut self, outcome: Result<(), Diagnostic>) -> Result<()> {
        self.print_warnings();
        self.has_failed |= outcome.is_err() || self.session.save_failure().is_some();
        match outcome {
            Ok(()) if self.json => {
                let reply = self.session.reply();
                self.has_failed |= reply.error.is_some();
                say_json(&reply)?;
            }
            Ok(()) => {
                let (text, drawn) = self.session.describe();
                say(format_args!("{text}\n"))?;
                self.has_failed |= drawn.inspect_err(report).is_err();
            }
            Err(error) if self.json => {
                error.printed().iter().for_each(warn);
                say_json(&serde_json::json!({ "error": error.summary() }))?;
            }
            Err(error) => report(&error),
        }
        self.print_warnings();
        Ok(self.session.tick(now()).map_err(|alert| alert.error)?)
    }

    fn print_warnings(&mut self) {
        self.session.take_log().into_iter().for_each(warn);
        self.session.take_warnings().into_iter().for_each(warn);
    }
}

/// Splits input into lines, whichever line ends it has. A line is returned as soon as it ends, so that another
/// program can wait for each answer.
struct Lines {
    input: Box<dyn Iterator<Item = io::Result<char>>>,
    /// The number of the line that was read last.
    number: usize,
    /// Whether that line ended with a `\r`, in which case a `\n` that follows belongs to it.
    is_after_return: bool,
    /// Whether that line was too long, and the rest of it is still to be skipped.
    is_overlong: bool,
}

impl Lines {
    fn new(input: impl BufRead + 'static) -> Self {
        Self {
            input: Box::new(text::decode_stream(input)),
            number: 0,
            is_after_return: false,
            is_overlong: false,
        }
    }

    /// `None` at the end of the input. The inner error concerns this line only.
    fn next(&mut self) -> Result<Option<Result<String, Diagnostic>>> {
        let mut line = String::new();
        loop {
            let Some(character) = self.input.next().transpose()? else {
                if line.is_empty() {
                    return Ok(None);
                }
                break;
            };
            let is_after_return = std::mem::replace(&mut self.is_after_return, character == '\r');
            match character {
                '\n' if is_after_return => {}
                '\n' | '\r' if self.is_overlong => self.is_overlong = false,
                '\n' | '\r' => break,
                _ if self.is_overlong => {}
                _ if line.len() >= MAX_LINE_BYTES => {
                    (self.is_overlong, self.number) = (true, self.number + 1);
                    let error =
                        Diagnostic::new("this line is longer than 1 MiB").help("give one command a line");
                    return Ok(Some(Err(error)));
                }
                _ => line.push(character),
            }
        }
        self.number += 1;
        // DOS programs end a file with Ctrl-Z.
        Ok(Some(Ok(line.replace('\u{1a}', ""))))
    }
}
