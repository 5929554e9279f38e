//! Finds hidden state: data that a hook has changed outside the game, where undo and saves would miss it.
//!
//! `lua/audit.lua` does the watching. This file starts it, and turns what it finds into errors.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{BString, Function, ObjectLike, Table, Value};

use super::errors::{Sources, code_lines};
use super::hook::Hook;
use super::sandbox::{LIBRARIES, STAND_INS, Sandbox};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::mods::RULES;
use crate::text::find_word;

/// Auditing each of the bot's calls would cost too much, so only the first calls and a sample of the rest are.
const SAMPLE_FIRST: u64 = 32;
const SAMPLE_EVERY: u64 = 2_048;

/// How many entries an audit compares. Further tables become proxies, which are a little slower to read.
const MAX_COMPARED: usize = 200;

pub struct Audit {
    sandbox: Rc<Sandbox>,
    restore: Function,
    /// Until `rules.lua` has loaded, the modules that it has required, which may still change.
    waiting: RefCell<Option<Vec<(Value, String)>>>,
    /// The last hook to have run since the last audit.
    suspect: Cell<Option<Hook>>,
    samples_offered: Cell<u64>,
    has_found_change: Cell<bool>,
}

impl Audit {
    pub fn new(sandbox: Rc<Sandbox>) -> Result<Self> {
        Ok(Self {
            restore: sandbox.audit.get("restore")?,
            sandbox,
            waiting: RefCell::new(Some(Vec::new())),
            suspect: Cell::new(None),
            samples_offered: Cell::new(0),
            has_found_change: Cell::new(false),
        })
    }

    /// Marks the functions in `library` as the host's. Call it before the mod can have changed that table.
    pub fn trust(&self, library: &Table) -> Result<()> {
        Ok(self.sandbox.audit.call_function("trust", library)?)
    }

    /// From now on, the globals, the hooks and the modules must stay as they are.
    pub fn start(&self, rules: Value) -> Result<()> {
        self.sandbox.audit.call_function::<()>("postpone", &self.sandbox.loaded)?;
        // In most mods the libraries have more entries than all else together, so they are always proxies.
        for name in LIBRARIES.into_iter().chain(STAND_INS) {
            self.watch(self.sandbox.loaded.raw_get(name)?, Some(name), 0)?;
        }
        self.watch(self.sandbox.audit.get("string_metatable")?, Some("getmetatable('')"), 0)?;
        self.watch(Value::Table(self.sandbox.lua.globals()), None, MAX_COMPARED)?;
        self.watch(rules, Some("rules"), MAX_COMPARED)?;
        for (module, name) in self.waiting.take().unwrap_or_default() {
            self.watch(module, Some(&name), MAX_COMPARED)?;
        }
        self.watch(Value::Table(self.sandbox.loaded.clone()), Some("package.loaded"), 0)
    }

    /// Likewise for what a file returned to `require`.
    pub fn add_module(&self, module: Value, name: &str) -> Result<()> {
        if let Some(waiting) = self.waiting.borrow_mut().as_mut() {
            waiting.push((module, name.to_owned()));
            return Ok(());
        }
        self.watch(module, Some(name), MAX_COMPARED)
    }

    fn watch(&self, root: Value, name: Option<&str>, max_compared: usize) -> Result<()> {
        let watch = || self.sandbox.audit.call_function("watch", (root, name, max_compared));
        let opaque: (Option<BString>, Option<String>) =
            self.sandbox.heap.for_the_host(watch).map_err(|error| self.sandbox.sources.explain(&error))?;
        let (Some(name), Some(kind)) = opaque else { return Ok(()) };
        let name = name.to_string();
        let error = Diagnostic::new(format!(
            "`{name}` is {kind}, which remembers its place from one hook to the next"
        ))
        .help("make it inside the hook, or keep its results in a table");
        Err(blame(&self.sandbox.sources, error, &name, None))
    }

    /// The next audit blames this hook for what it finds.
    pub fn suspect(&self, hook: Hook) {
        self.suspect.set(Some(hook));
    }

    /// Whether a hook has run since the last audit.
    pub fn is_pending(&self) -> bool {
        self.suspect.get().is_some()
    }

    /// Whether to audit this call, if only some can be.
    pub fn takes_sample(&self) -> bool {
        let offered = self.samples_offered.get();
        self.samples_offered.set(offered + 1);
        offered < SAMPLE_FIRST || offered.is_multiple_of(SAMPLE_EVERY)
    }

    pub fn has_found_change(&self) -> bool {
        self.has_found_change.get()
    }

    /// Undoes every change since the last audit, and reports the first one with the hook to blame.
    pub fn run(&self) -> Result<Option<(Hook, Diagnostic)>> {
        let Some(hook) = self.suspect.get() else { return Ok(None) };
        let (path, variable, file): (Option<BString>, Option<BString>, Option<String>) =
            self.restore.call(()).map_err(|error| self.sandbox.sources.explain(&error))?;
        self.suspect.set(None);
        let (Some(path), Some(variable)) = (path, variable) else { return Ok(None) };
        self.has_found_change.set(true);
        let (path, variable) = (path.to_string(), variable.to_string());
        let field = path.strip_prefix("rules.").unwrap_or(&variable);
        let error =
            Diagnostic::new(format!("`{}` changed `{path}`, which lives outside the game", hook.name()))
                .note("undo, saves and replays keep only the board, the score, the moves and `game.state`")
                .help(format!(
                    "keep it in `game.state.{field}` and set it first in `setup`, or work on a local copy"
                ));
        Ok(Some((hook, blame(&self.sandbox.sources, error, &variable, file.as_deref()))))
    }
}

/// An audit sees a change but not its line, so this picks the likeliest one.
fn blame(sources: &Sources, error: Diagnostic, variable: &str, file: Option<&str>) -> Diagnostic {
    let Some(source) = sources.named(file.unwrap_or(RULES)) else { return error };
    match likeliest_line(&source, variable) {
        Some(line) => error.at_line(&source, line, Some(variable)),
        None => error,
    }
}

/// The first assignment to `variable` inside a function, or else a call that changes it, or its first mention.
fn likeliest_line(source: &Source, variable: &str) -> Option<usize> {
    let assigns = |code: &str| {
        let mut statements = code
            .split(';')
            .flat_map(|part| part.split(") "))
            .filter(|part| !part.trim_start().starts_with("local "));
        let is_target = |statement: &str| {
            let rest = find_word(statement, variable).map(|at| &statement[at..]);
            rest.and_then(|rest| rest.split_once('=')).is_some_and(|(target, value)| {
                !target.ends_with(['<', '>', '~']) && !value.starts_with('=') && !target.contains(" then")
            })
        };
        (code.starts_with([' ', '\t']) || code.contains("function")) && statements.any(is_target)
    };
    let mentions = |code: &str| find_word(code, variable).is_some();
    let edits = |code: &str| {
        ["table.insert(", "table.remove(", "table.sort(", "rawset("]
            .iter()
            .any(|call| code.contains(&format!("{call}{variable}")))
    };
    let first = |is_it: &dyn Fn(&str) -> bool| code_lines(&source.text).find(|(_, code)| is_it(code));
    first(&assigns).or_else(|| first(&edits)).or_else(|| first(&mentions)).map(|(line, _)| line)
}
