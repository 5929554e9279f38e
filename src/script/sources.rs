//! Points an error at a line of the mod, and adds the usual fix.

use std::cell::RefCell;
use std::sync::Arc;

use mlua::Function;

use super::fixes::usual_fix;
use super::guard;
use super::sandbox::HOST_CHUNK;
use crate::diagnostic::{Diagnostic, Source};
use crate::mods::{Files, Mod, Variant};

thread_local! {
    /// The error that the host raised last, and the text that the script got for it.
    static RAISED: RefCell<Option<(String, mlua::Error)>> = const { RefCell::new(None) };
}

/// The text that a script gets for one of the host's errors. If that text comes back, it is taken for the error.
pub(super) fn raise_as_text(error: mlua::Error) -> String {
    let text = error.to_string().lines().next().unwrap_or_default().to_owned();
    RAISED.set(Some((text.clone(), error)));
    text
}

fn raised_as(text: &str) -> Option<mlua::Error> {
    RAISED.with_borrow(|raised| {
        raised.as_ref().filter(|(raised, _)| raised == text).map(|(_, error)| error.clone())
    })
}

/// For what can only fail by running out of memory, or through a script's metamethod.
impl From<mlua::Error> for Diagnostic {
    fn from(error: mlua::Error) -> Self {
        match error {
            mlua::Error::MemoryError(_) => guard::out_of_memory(),
            mlua::Error::CallbackError { cause, .. } => Self::from((*cause).clone()),
            mlua::Error::RuntimeError(text) => from_message(text.lines().next().unwrap_or_default()),
            other => other
                .downcast_ref::<Self>()
                .cloned()
                .unwrap_or_else(|| Self::new(other.to_string().lines().next().unwrap_or_default())),
        }
    }
}

/// One of Lua's messages, without its position.
fn from_message(cause: &str) -> Diagnostic {
    if let Some(error) = raised_as(cause) {
        return error.into();
    }
    let error = match cause {
        "not enough memory" => guard::out_of_memory(),
        _ if cause.contains("stack overflow") || cause.contains("string too large") => {
            guard::stopped(format_args!("by Lua: {cause}"))
        }
        _ if cause == "nil" || cause.starts_with("table: ") => {
            Diagnostic::new("`error` was called without a message")
                .help("give it text, like `error(\"why\")`")
        }
        _ => Diagnostic::new(cause),
    };
    match usual_fix(cause) {
        Some(fix) => error.help(fix),
        None => error,
    }
}

/// The mod's files, as the places that an error can have.
#[derive(Clone)]
pub(super) struct Sources(pub Arc<Mod>);

impl Sources {
    pub fn files(&self) -> &Files {
        &self.0.files
    }

    /// One of Lua's errors as ours, at the innermost line that is the mod's.
    pub fn explain(&self, error: &mlua::Error) -> Diagnostic {
        let (explained, traceback) = match error {
            mlua::Error::SyntaxError { message, .. } => (self.explain_message(message), ""),
            mlua::Error::RuntimeError(text) => {
                let (message, traceback) = text.rsplit_once("\nstack traceback:").unwrap_or((text, ""));
                (self.explain_message(message), traceback)
            }
            mlua::Error::CallbackError { traceback, .. } => (error.clone().into(), traceback.as_str()),
            _ => (error.clone().into(), ""),
        };
        let explained = guard::stop_reason().unwrap_or(explained);
        match traceback.lines().find_map(|frame| self.position_in(frame.trim_start())) {
            Some((source, line, _)) => {
                // Our own messages name the culprit last, in backticks.
                let culprit = explained.cause().rsplit('`').nth(1).map(str::to_owned);
                explained.at_line(&source, line, culprit.as_deref())
            }
            None => explained,
        }
    }

    /// What a mod has to say by `error(text, 0)` about the size, options or files that it was given. Those are to
    /// blame, not the mod.
    pub fn refusal(&self, error: &mlua::Error, variant: &Variant) -> Option<Diagnostic> {
        let mlua::Error::RuntimeError(text) = error else { return None };
        let (message, traceback) = text.rsplit_once("\nstack traceback:")?;
        let mut names: Vec<String> = variant.player_files().map(|(_, file)| file.name()).collect();
        if names.is_empty() {
            let files = variant.manifest().options.iter().filter(|(_, spec)| spec.file);
            names.extend(files.map(|(name, _)| variant.options[name].to_string()));
        }
        let is_meant = traceback.contains("function 'error'") && guard::stop_reason().is_none();
        if !is_meant || self.position_in(message).is_some() || message.starts_with(HOST_CHUNK) {
            return None;
        }
        // `error()` and `error({})` have no position either, but they say nothing to a player.
        if message == "nil" || message.starts_with("table: ") {
            return None;
        }
        let refusal = Diagnostic::new(message).refusal();
        Some(if names.is_empty() { refusal } else { refusal.context(names.join(", ")) })
    }

    fn explain_message(&self, message: &str) -> Diagnostic {
        // `coroutine.wrap` puts its caller's position before the one where the error arose.
        let inner = |&(.., rest): &(Source, usize, _)| self.position_in(rest);
        let position = std::iter::successors(self.position_in(message), inner).last();
        let from_host = message.strip_prefix(HOST_CHUNK).and_then(|rest| rest.split_once(": "));
        let cause =
            position.as_ref().map(|(.., rest)| *rest).or(from_host.map(|(_, rest)| rest)).unwrap_or(message);
        if let Some(error) = raised_as(message).or_else(|| raised_as(cause)) {
            return self.explain(&error);
        }
        let error = from_message(cause);
        // Lua names the culprit last, in quotes.
        let culprit = cause.rsplit('\'').nth(1).filter(|word| !word.is_empty());
        match position {
            Some((source, line, _)) => error.at_line(&source, line, culprit),
            None => error,
        }
    }

    /// Splits "file:line: rest", if the file is one of the mod's.
    fn position_in<'a>(&self, text: &'a str) -> Option<(Source, usize, &'a str)> {
        let mut parts = text.splitn(3, ':');
        let (file, line, rest) = (parts.next()?, parts.next()?.parse().ok()?, parts.next()?);
        Some((self.named(file)?, line, rest.trim_start()))
    }

    /// Lua shortens a long file name to "..." and its end.
    pub fn named(&self, shown: &str) -> Option<Source> {
        let files = self.files();
        let matches =
            |name: &&str| shown.strip_prefix("...").map_or(*name == shown, |end| name.ends_with(end));
        files.source(files.iter().map(|(name, _)| name).find(matches)?).ok()
    }

    /// Blames the line where `function` is defined, unless the error has a place already.
    pub fn at_function(&self, error: Diagnostic, function: &Function, name: &str) -> Diagnostic {
        let info = function.info();
        match (info.short_src.and_then(|file| self.named(&file)), info.line_defined) {
            (Some(source), Some(line)) => error.at_line(&source, line, Some(name)),
            _ => error,
        }
    }

    /// For a wrong answer: blames the line that returns it, if `function` has only one such.
    pub fn at_return(&self, error: Diagnostic, function: &Function) -> Diagnostic {
        let info = function.info();
        let Some(source) = info.short_src.and_then(|file| self.named(&file)) else { return error };
        let body = info.line_defined.unwrap_or(0)..=info.last_line_defined.unwrap_or(0);
        let returns_value = |code: &str| {
            code.split("return ")
                .skip(1)
                .any(|value| !matches!(value.split_whitespace().next(), None | Some("end" | "nil")))
        };
        let mut returns =
            code_lines(&source.text).filter(|(line, code)| body.contains(line) && returns_value(code));
        match (returns.next(), returns.next()) {
            (Some((line, _)), None) => error.at_line(&source, line, None),
            _ => error,
        }
    }
}

/// Each line of Lua with its number, and without its comment.
pub(super) fn code_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(|line| line.split("--").next().unwrap_or_default()))
}
