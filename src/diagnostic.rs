//! An error in something that a person wrote, with its cause, its place and a fix.
//!
//! Code that touches files, processes or the terminal returns `anyhow` errors instead, which may carry a
//! diagnostic. Both kinds are converted to a diagnostic before they are shown.

use std::fmt::{self, Display};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::text::{self, printable};

/// A result whose error is a [`Diagnostic`] by default.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// An error for a person to read. Its text never holds control characters, even if it came from a mod.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Details {
    cause: String,
    place: Option<Place>,
    notes: Vec<String>,
    help: Option<String>,
    /// The last lines that a mod printed before it failed, if they have not been shown elsewhere.
    printed: Vec<String>,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Mistake,
    Interruption,
    Refusal,
    WrongUsage,
}

/// One line of a file, and the part of it that is to blame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Place {
    file: String,
    line: usize,
    text: String,
    blamed: Range<usize>,
}

/// A file's text, under the name that errors give it.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's name or path.
    pub name: String,
    /// The whole file, decoded.
    pub text: String,
}

/// Messages and source lines are cut after this many characters.
const MAX_CHARS: usize = 400;
const MAX_PRINTED_LINES: usize = 30;

fn tidy(text: &str) -> String {
    printable(&text::shorten(text, MAX_CHARS))
}

impl Diagnostic {
    /// An error with only a cause.
    pub fn new(cause: impl Display) -> Self {
        Self(Box::new(Details {
            cause: tidy(&cause.to_string()),
            place: None,
            notes: Vec::new(),
            help: None,
            printed: Vec::new(),
            kind: Kind::Mistake,
        }))
    }

    /// The error for a `name` that is not one of `known`. Its help suggests the nearest name, or lists them
    /// all.
    pub fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(S::as_ref).collect();
        let help = match text::nearest(name, &known) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => format!("there is no {what} to choose from"),
            None => format!("use one of: {}", known.join(", ")),
        };
        Self::new(format!("unknown {what} `{}`", text::shorten(name, 60))).help(help)
    }

    /// Sets the suggested fix.
    pub fn help(mut self, fix: impl Display) -> Self {
        self.0.help = Some(tidy(&fix.to_string()));
        self
    }

    /// Adds background, which may run to several lines.
    pub fn note(mut self, note: impl Display) -> Self {
        let lines: Vec<String> = note.to_string().lines().map(printable).collect();
        self.0.notes.push(lines.join("\n"));
        self
    }

    /// Puts what was being done in front of the cause.
    pub fn context(mut self, doing: impl Display) -> Self {
        self.0.cause = format!("{}: {}", tidy(&doing.to_string()), self.0.cause);
        self
    }

    /// Adds what a mod printed before it failed.
    pub fn after_printing(mut self, lines: Vec<String>) -> Self {
        let first = lines.len().saturating_sub(MAX_PRINTED_LINES);
        self.0.printed.extend(lines[first..].iter().map(|line| tidy(line)));
        self
    }

    /// Marks the error of a script that was stopped by the time limit or by the player. The same call may
    /// succeed next time, so no game may depend on such an error.
    pub fn interruption(mut self) -> Self {
        self.0.kind = Kind::Interruption;
        self
    }

    /// Marks a message from a mod to the player, such as "this board is too small". It gets no source line,
    /// because the mod is not at fault.
    pub fn refusal(mut self) -> Self {
        self.0.kind = Kind::Refusal;
        self
    }

    /// Marks a wrong command-line argument that could be recognised only by running the mod.
    pub fn wrong_usage(mut self) -> Self {
        self.0.kind = Kind::WrongUsage;
        self
    }

    /// Blames these bytes of `source`, unless the error has a place already.
    pub fn at(mut self, source: &Source, span: Range<usize>) -> Self {
        if self.0.place.is_none() && !self.is_refusal() {
            self.0.place = Place::new(source, span);
        }
        self
    }

    /// Blames `word` on this line (from 1), or the whole line if the word is not on it.
    pub fn at_line(self, source: &Source, line: usize, word: Option<&str>) -> Self {
        let mut lines = source.text.trim_end().split_inclusive('\n');
        let line = line.clamp(1, lines.clone().count().max(1));
        let start: usize = lines.by_ref().take(line - 1).map(str::len).sum();
        let text = lines.next().unwrap_or_default();
        let (offset, length) = word
            .and_then(|word| Some((text::find_word(text, word)?, word.len())))
            .unwrap_or((text.len() - text.trim_start().len(), text.trim().len()));
        self.at(source, start + offset..start + offset + length)
    }

    /// Blames the first line after byte `from` of a TOML file that sets `key`, or else that byte's line.
    pub fn at_key(self, source: &Source, from: usize, key: &str) -> Self {
        let first = source.text.get(..from).map_or(0, |before| before.matches('\n').count());
        let sets_key = |line: &str| line.split_once('=').is_some_and(|(name, _)| name.trim() == key);
        let further = source.text.lines().skip(first).position(sets_key);
        self.at_line(source, first + further.unwrap_or(0) + 1, None)
    }

    /// Whether it is marked as an [`interruption`](Self::interruption).
    pub fn is_interruption(&self) -> bool {
        self.0.kind == Kind::Interruption
    }

    /// Whether it is marked as a [`refusal`](Self::refusal).
    pub fn is_refusal(&self) -> bool {
        self.0.kind == Kind::Refusal
    }

    /// Whether it is marked as [`wrong_usage`](Self::wrong_usage).
    pub fn is_wrong_usage(&self) -> bool {
        self.0.kind == Kind::WrongUsage
    }

    /// What the mod printed before it failed.
    pub fn printed(&self) -> &[String] {
        &self.0.printed
    }

    /// What went wrong, without the place or the fix.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The cause and the fix, if the error has nothing else to show: no source line, note or printed text.
    pub fn sentences(&self) -> Option<(&str, Option<&str>)> {
        let Details { cause, place, notes, help, printed, .. } = &*self.0;
        (place.is_none() && notes.is_empty() && printed.is_empty()).then_some((cause, help.as_deref()))
    }

    /// The place, the cause and the fix on one line.
    pub fn summary(&self) -> String {
        let Details { cause, place, help, .. } = &*self.0;
        let place = place.as_ref().map(|place| format!("{}:{}: ", place.file, place.line));
        let help = help.as_ref().map(|help| format!("; {help}"));
        format!("{}{cause}{}", place.unwrap_or_default(), help.unwrap_or_default())
    }

    /// The full report with its source line.
    pub fn report(&self) -> String {
        self.render(&Renderer::plain())
    }

    /// The [`report`](Self::report), in colour.
    pub fn coloured(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mut report = Group::with_title(Level::ERROR.primary_title(self.cause()));
        if let Some(place) = &self.0.place {
            let snippet = Snippet::source(&place.text).line_start(place.line).path(&place.file);
            report = report.element(snippet.annotation(AnnotationKind::Primary.span(place.blamed.clone())));
        }
        if !self.0.printed.is_empty() {
            let printed = format!("before that, the mod printed:\n{}", self.0.printed.join("\n"));
            report = report.element(Level::NOTE.message(printed));
        }
        let notes = self.0.notes.iter().map(|note| Level::NOTE.message(note));
        let help = self.0.help.iter().map(|help| Level::HELP.message(help));
        renderer.render(&[report.elements(notes.chain(help))])
    }
}

impl Place {
    fn new(source: &Source, span: Range<usize>) -> Option<Self> {
        let (before, rest) = source.text.split_at_checked(span.start)?;
        let rest = rest.lines().next().unwrap_or_default();
        let (blamed, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let skip = lead.chars().count().saturating_sub(MAX_CHARS);
        let lead = printable(&lead.chars().skip(skip).collect::<String>());
        let blamed = tidy(blamed);
        Some(Self {
            file: printable(&source.name),
            line: before.matches('\n').count() + 1,
            text: format!("{lead}{blamed}{}", tidy(after)),
            blamed: lead.len()..lead.len() + blamed.len(),
        })
    }
}

/// Writes only the cause, so that a diagnostic can be one link in a chain of errors.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.cause())
    }
}

impl std::error::Error for Diagnostic {}

/// The whole chain becomes the cause. A diagnostic in the chain gives the place and the fix.
impl From<anyhow::Error> for Diagnostic {
    fn from(error: anyhow::Error) -> Self {
        let links: Vec<String> = error.chain().map(|link| tidy(&link.to_string())).collect();
        let mut diagnostic = error.downcast().unwrap_or_else(|_| Self::new(""));
        diagnostic.0.cause = links.join(": ");
        diagnostic
    }
}

impl Source {
    /// Decodes `bytes`, in whichever encoding the file was saved.
    pub fn new(name: impl Display, bytes: &[u8]) -> Self {
        Self { name: name.to_string(), text: text::decode(bytes) }
    }

    /// Like [`new`](Self::new), but fails if the bytes are neither UTF-8 nor UTF-16 with a byte order mark.
    pub fn checked(name: impl Display, bytes: &[u8]) -> Result<Self> {
        let text = text::try_decode(bytes);
        let is_valid = text.is_ok();
        let source = Self { name: name.to_string(), text: text.unwrap_or_else(|lossy| lossy) };
        if is_valid {
            return Ok(source);
        }
        let at = source.text.find([char::REPLACEMENT_CHARACTER, '\0']).unwrap_or(0);
        Err(Diagnostic::new("this file is not text in UTF-8 or UTF-16")
            .help("save it again, and choose UTF-8 as its encoding")
            .at(&source, at..at))
    }

    /// The first place `within` these bytes where `text` stands in quotes. Without one, it is all of
    /// `within`.
    pub fn quoted(&self, text: &str, within: Range<usize>) -> Range<usize> {
        let find = |quote: char| self.text.get(within.clone())?.find(&format!("{quote}{text}{quote}"));
        match ['"', '\''].into_iter().filter_map(find).min() {
            Some(offset) => within.start + offset..within.start + offset + text.len() + 2,
            None => within,
        }
    }
}
