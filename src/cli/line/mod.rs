//! The line mode: one command a line in, one answer out.

mod json;
mod lines;
pub mod plain;

use std::process::ExitCode;

use anyhow::Result;

use super::output::{exit_code, report, say, say_json, warn};
use crate::diagnostic::Diagnostic;
use crate::native::config::Folders;
use crate::native::nets::NetCache;
use crate::play::{Command, Play, Report};

struct LineMode {
    play: Play,
    json: bool,
    /// What the last answer in words was made from.
    view: Option<plain::View>,
    failed: bool,
    /// Whether the player has been told that saving fails.
    told_not_saved: bool,
    /// What the player was last told of a trained net that is ignored.
    told_of_net: String,
}

/// Reads `commands`, or else standard input.
pub fn run(mut play: Play, json: bool, commands: Option<&str>, folders: &Folders) -> Result<ExitCode> {
    play.consult(NetCache::in_folder(&folders.cache));
    if let Some(damage) = play.lost_turns() {
        warn(damage.summary());
    }
    let opening = Report::jump(play.position(), play.position());
    let mut mode =
        LineMode { play, json, view: None, failed: false, told_not_saved: false, told_of_net: String::new() };
    mode.answer(None, &opening)?;
    let mut lines = match commands {
        Some(commands) => lines::from_argument(commands),
        None => lines::from_stdin()?,
    };
    while let Some(line) = lines.next()? {
        let command = match line.as_deref().map(Command::text_of) {
            Ok(None) => continue,
            Ok(Some(text)) if text.eq_ignore_ascii_case("quit") => break,
            Ok(Some(text)) => text.parse(),
            Err(error) => Err(error.clone()),
        };
        let command = command.map_err(|error| error.context(format_args!("line {}", lines.number())));
        match command.and_then(|command| Ok((mode.play.apply(&command)?, command))) {
            Ok((report, command)) => mode.answer(Some(&command), &report)?,
            Err(error) => mode.fail(&error)?,
        }
    }
    Ok(exit_code(!mode.failed))
}

impl LineMode {
    fn answer(&mut self, command: Option<&Command>, done: &Report) -> Result<()> {
        self.flush_log();
        // Drawing is no part of a turn: if it fails, the turn stands and is reported with the error.
        let drawn = if self.json {
            let (reply, drawn) = json::reply(&self.play, command, done);
            say_json(&reply)?;
            drawn
        } else {
            let (text, drawn) = plain::answer(&self.play, command, done, &mut self.view);
            say(text)?;
            drawn.inspect_err(report)
        };
        self.flush_log();
        if let Some(notice) = self.play.net_notice().filter(|&notice| notice != self.told_of_net) {
            warn(notice);
            self.told_of_net = notice.to_owned();
        }
        let not_saved = self.play.save_failure();
        if let Some(error) = not_saved.filter(|_| !self.told_not_saved) {
            warn(format_args!("This game is not saved: {}", error.summary()));
        }
        self.told_not_saved = not_saved.is_some();
        self.failed |= drawn.is_err() || not_saved.is_some();
        Ok(())
    }

    fn fail(&mut self, error: &Diagnostic) -> Result<()> {
        self.flush_log();
        self.failed = true;
        if self.json {
            error.printed().iter().for_each(warn);
            return say_json(&serde_json::json!({ "error": error.summary() }));
        }
        report(error);
        Ok(())
    }

    fn flush_log(&self) {
        self.play.script().take_log().into_iter().for_each(warn);
    }
}
