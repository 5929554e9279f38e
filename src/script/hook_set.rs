//! The hooks that one mod defines, and the slips that are made in defining them.

use mlua::{Function, Lua, Value};

use super::Hook;
use super::sandbox::Sandbox;
use super::sources::{Sources, code_lines};
use super::values::{describe, key_name};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::mods::RULES;
use crate::text::{decode, find_word};

/// No more keys are looked at: a table with so many has a wrong one among them.
const MOST_KEYS: usize = 100;

pub(super) struct HookSet {
    /// Indexed by [`Hook`].
    functions: Vec<Option<Function>>,
    /// A slip that mods have always been loaded with, and so only `check` may refuse.
    pub tolerated: Option<Diagnostic>,
    /// What may be a slip, in a mod that has always passed `check`.
    pub doubt: Option<Diagnostic>,
}

impl HookSet {
    /// From what `rules.lua` returned.
    pub fn new(sandbox: &Sandbox, sources: &Sources, returned: &Value) -> Result<Self> {
        let source = sources.files().source(RULES)?;
        let global_hook = |hook| global_hook(hook, &sandbox.lua, sources, returned, &source);
        if let Some(error) = Hook::all().filter(|hook| !hook.is_later()).find_map(global_hook) {
            return Err(error);
        }
        let Some(table) = returned.as_table() else {
            let cause = format!("rules.lua must return its table of hooks, not {}", describe(returned));
            return Err(Diagnostic::new(cause)
                .help("start the file with `local rules = {}` and end it with `return rules`")
                .at_line(&source, usize::MAX, None));
        };
        let mut entries: Vec<(Value, Value)> = table.pairs().take(MOST_KEYS).collect::<mlua::Result<_>>()?;
        entries.sort_by_cached_key(|(key, _)| describe(key));
        let doubt = Hook::all().filter(|hook| hook.is_later()).find_map(global_hook);
        let mut hooks = Self { functions: Hook::all().map(|_| None).collect(), tolerated: None, doubt };
        for (key, value) in entries {
            let name = key_name(&key);
            let blame = |error: Diagnostic| match value.as_function() {
                Some(function) => sources.at_function(error, function, &name),
                None => error.at_line(&source, first_mention(&source, &name), Some(&name)),
            };
            let (hook, function) = as_hook(&name, &value).map_err(blame)?;
            match wrong_parameters(hook, sandbox.first_parameter(&function)?.as_deref()) {
                Some(Slip::Refused(error)) => return Err(blame(error)),
                Some(Slip::Tolerated(error)) => hooks.tolerated = Some(blame(error)),
                None => {}
            }
            hooks.functions[hook as usize] = Some(function);
        }
        if let (Some(_), Some(function)) = (hooks.get(Hook::Merge), hooks.get(Hook::MergeRun)) {
            let error = Diagnostic::new("a mod cannot have both `merge` and `merge_run`")
                .help("delete `merge`; for a pair, let `merge_run` return 2 and the new tile");
            return Err(sources.at_function(error, function, Hook::MergeRun.name()));
        }
        if hooks.doubt.is_none() && hooks.get(Hook::Clue).is_some() {
            hooks.doubt = misnamed_side(&source);
        }
        Ok(hooks)
    }

    pub fn get(&self, hook: Hook) -> Option<&Function> {
        self.functions[hook as usize].as_ref()
    }
}

fn as_hook(name: &str, value: &Value) -> Result<(Hook, Function)> {
    let Some(hook) = Hook::all().find(|hook| hook.name() == name) else {
        return Err(Diagnostic::unknown("hook", name, Hook::all().map(Hook::name))
            .note("the table holds only hooks; make anything else a `local`"));
    };
    match value.as_function() {
        Some(function) => Ok((hook, function.clone())),
        None => Err(Diagnostic::new(format!("the hook `{name}` is {}, not a function", describe(value)))
            .help(format!("write `{} ... end`", hook.definition()))),
    }
}

enum Slip {
    Refused(Diagnostic),
    Tolerated(Diagnostic),
}

/// Parameters are known by their place, so these slips would otherwise go unnoticed.
fn wrong_parameters(hook: Hook, first: Option<&str>) -> Option<Slip> {
    let name = hook.name();
    let error = |cause: String| Diagnostic::new(cause).help(format!("write `{}`", hook.definition()));
    Some(match (first?, hook.parameters()) {
        ("self", _) => Slip::Refused(error(format!(
            "`{name}` is defined with a colon, which shifts its arguments by one"
        ))),
        ("game", ["game", ..]) => return None,
        ("game", [.., "game"]) => Slip::Refused(error(format!("`{name}` gets `game` last, not first"))),
        ("game", [_, "game", ..]) => Slip::Refused(error(format!("`{name}` gets `game` second, not first"))),
        ("game", []) => Slip::Refused(error(format!("`{name}` does not get `game`"))),
        ("game", _) => Slip::Tolerated(error(format!("`{name}` does not get `game`"))),
        (first, ["game", second, ..]) if first == *second => {
            Slip::Refused(error(format!("`{name}` gets `game` before `{first}`")))
        }
        _ => return None,
    })
}

/// A global with a hook's name is a helper if it is used, and otherwise a hook that would never run.
fn global_hook(
    hook: Hook,
    lua: &Lua,
    sources: &Sources,
    returned: &Value,
    source: &Source,
) -> Option<Diagnostic> {
    let has_hooks = returned.as_table().is_some_and(|table| !table.is_empty());
    let is_used = |name: &str| {
        let scripts = sources.files().iter().filter(|(file, _)| file.ends_with(".lua"));
        let mentions = |text: String| {
            let words = code_lines(&text)
                .flat_map(|(_, code)| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
            words.filter(|word| *word == name).count()
        };
        scripts.map(|(_, bytes)| mentions(decode(bytes))).sum::<usize>() > 1
    };
    let name = hook.name();
    let Ok(Value::Function(function)) = lua.globals().raw_get(name) else { return None };
    if has_hooks && is_used(name) {
        return None;
    }
    let error = Diagnostic::new(format!(
        "`{name}` is a global function, and tilemod calls only the hooks that the file returns"
    ))
    .help(format!(
        "start with `local rules = {{}}`, write `function rules.{name}`, and end with `return rules`"
    ));
    Some(sources.at_function(error, &function, name).at_line(source, 1, None))
}

/// A `clue` that waits for the side "top" would simply never give a clue.
fn misnamed_side(source: &Source) -> Option<Diagnostic> {
    code_lines(&source.text).find_map(|(line, code)| {
        let code = code.replace('\'', "\"").replace(' ', "");
        let is_compared = |name: &str| code.contains(&format!("=\"{name}\"")) && code.contains("side");
        let (wrong, right) =
            [("top", "up"), ("bottom", "down")].into_iter().find(|(wrong, _)| is_compared(wrong))?;
        let error = Diagnostic::new(format!("`clue` never gets the side \"{wrong}\""));
        Some(error.help(format!("write \"{right}\"")).at_line(source, line, Some(wrong)))
    })
}

fn first_mention(source: &Source, name: &str) -> usize {
    code_lines(&source.text)
        .find(|(_, code)| find_word(code, name).is_some())
        .map_or(usize::MAX, |(line, _)| line)
}
