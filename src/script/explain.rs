//! Turns Lua's errors into ours, with the line in the mod and the usual fix.

use mlua::Function;

use super::sandbox::HOST_CHUNK;
use super::{Hook, Script, guard};
use crate::error::{Error, Source};

/// Words in a message of Lua's, and what they usually call for. The first match wins.
const FIXES: [(&str, &str); 20] = [
    ("(global 'game')", "add `game` to the hook's parameters"),
    ("(global 'rules')", "start the file with `local rules = {}`"),
    ("(global 'io')", "a mod has no files; use `print` to see a value"),
    ("(global 'os')", "a mod has no clock; `math.random` is seeded already"),
    ("(field 'randomseed')", "leave it out: tilemod seeds the dice, so that games reproduce"),
    ("(global 'unpack')", "in Lua 5.4 it is `table.unpack`"),
    ("(field 'pow')", "in Lua 5.4, write `a ^ b`"),
    ("a number value (method", "it is a field, not a method: write it like `game.width`"),
    ("a nil value (global", "check its spelling; a `local` must be defined above where it is used"),
    ("a nil value (field", "check its spelling, and give it a first value in `setup`"),
    ("with nil", "one side is nil: an unset variable, or `game:get` off the board"),
    ("nil with", "one side is nil: an unset variable, or `game:get` off the board"),
    ("nil value", "it is nil here: check what was meant to set it"),
    ("stack overflow", "look for a function that calls itself without end"),
    ("near '!'", "\"not equal\" is `~=`, and \"not\" is `not`"),
    ("'then' expected near '='", "compare with `==`"),
    (
        "'end' expected",
        "every `function`, `if`, `for` and `while` needs its own `end`; `else if` is `elseif`",
    ),
    ("syntax error near '+'", "Lua has no `+=` or `++`: write `n = n + 1`"),
    ("near '<\\226>'", "use straight quotes and a plain minus sign, not a word processor's"),
    ("near '<\\194>'", "this line may hold a no-break space; type its spaces again"),
];

/// For what can only fail by running out of memory, or through a script's metamethod.
impl From<mlua::Error> for Error {
    fn from(error: mlua::Error) -> Self {
        match error {
            mlua::Error::MemoryError(_) => Self::new("out of memory: a mod may use 256 MiB")
                .help("look for a table or a string that grows without end"),
            mlua::Error::CallbackError { cause, .. } => Self::from((*cause).clone()),
            other => other
                .downcast_ref::<Self>()
                .cloned()
                .unwrap_or_else(|| Self::new(other.to_string().lines().next().unwrap_or_default())),
        }
    }
}

impl Script {
    pub(super) fn explain(&self, error: &mlua::Error) -> Error {
        let (explained, traceback) = match error {
            mlua::Error::SyntaxError { message, .. } => (self.explain_message(message), ""),
            mlua::Error::RuntimeError(text) => {
                let (message, traceback) = text.rsplit_once("\nstack traceback:").unwrap_or((text, ""));
                (self.explain_message(message), traceback)
            }
            mlua::Error::CallbackError { traceback, .. } => (error.clone().into(), traceback.as_str()),
            _ => (error.clone().into(), ""),
        };
        let explained = guard::exhausted().unwrap_or(explained);
        match traceback.lines().find_map(|frame| self.position_in(frame.trim_start())) {
            Some((source, line, _)) => explained.at_line(&source, line, None),
            None => explained,
        }
    }

    fn explain_message(&self, message: &str) -> Error {
        let position = self.position_in(message);
        let from_host = message.strip_prefix(HOST_CHUNK).and_then(|rest| rest.split_once(": "));
        let cause =
            position.as_ref().map(|(.., rest)| *rest).or(from_host.map(|(_, rest)| rest)).unwrap_or(message);
        let mut error = Error::new(cause);
        if let Some((_, fix)) = FIXES.iter().find(|(words, _)| cause.contains(words)) {
            error = error.help(fix);
        }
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
        Some((self.source_named(file)?, line, rest.trim_start()))
    }

    /// Lua shortens a long file name to "..." and its end.
    pub(super) fn source_named(&self, shown: &str) -> Option<Source> {
        let files = &self.variant.module.files;
        let matches =
            |name: &&str| shown.strip_prefix("...").map_or(*name == shown, |end| name.ends_with(end));
        files.source(files.iter().map(|(name, _)| name).find(matches)?).ok()
    }

    /// Blames the line where `function` is defined, unless the error has a place already.
    pub(super) fn at_function(&self, error: Error, function: &Function, name: &str) -> Error {
        let info = function.info();
        match info.short_src.and_then(|file| self.source_named(&file)).zip(info.line_defined) {
            Some((source, line)) => error.at_line(&source, line, Some(name)),
            None => error,
        }
    }

    pub(super) fn at_hook(&self, error: Error, hook: Hook) -> Error {
        match self.function(hook) {
            Some(function) => self.at_function(error, function, hook.name()),
            None => error,
        }
    }
}
