//! The functions that `rules.lua` may define.

use mlua::{Function, ObjectLike, Table, Value};

use super::Script;
use super::values::describe;
use crate::error::{Error, Result, Source};
use crate::mods::RULES;
use crate::text::find_word;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Setup,
    Move,
    Click,
    Action,
    Spawn,
    After,
    Merge,
    Win,
    Lose,
    Status,
    Look,
    Evaluate,
}

impl Hook {
    /// In the order of the variants.
    pub const NAMES: [&str; 12] = [
        "setup", "move", "click", "action", "spawn", "after", "merge", "win", "lose", "status", "look",
        "evaluate",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether it may change the game and roll dice.
    pub(super) fn writes(self) -> bool {
        matches!(self, Self::Setup | Self::Move | Self::Click | Self::Action | Self::Spawn | Self::After)
    }
}

/// The hooks in what `rules.lua` returned, indexed by [`Hook`].
pub(super) fn collect(script: &Script, returned: &Value, debug: &Table) -> Result<Vec<Option<Function>>> {
    let source = script.variant.module.files.source(RULES)?;
    if returned.as_table().is_none_or(Table::is_empty) {
        refuse_global_hooks(script, &source)?;
    }
    let Some(table) = returned.as_table() else {
        return Err(Error::new(format!(
            "rules.lua must return its table of hooks, not {}",
            describe(returned)
        ))
        .help("start the file with `local rules = {}` and end it with `return rules`")
        .at_line(&source, usize::MAX, None));
    };
    let mut entries: Vec<(Value, Value)> = table.pairs().take(100).collect::<mlua::Result<_>>()?;
    entries.sort_by_cached_key(|(key, _)| describe(key));
    let mut hooks = vec![None; Hook::NAMES.len()];
    for (key, value) in entries {
        let name = key.as_string().map_or_else(|| describe(&key), |name| name.to_string_lossy());
        let blame = |error: Error| match value.as_function() {
            Some(function) => script.at_function(error, function, &name),
            None => error.at_line(&source, first_mention(&source, &name), Some(&name)),
        };
        let Some(index) = Hook::NAMES.iter().position(|hook| *hook == name) else {
            return Err(blame(
                Error::unknown("hook", &name, Hook::NAMES)
                    .note("the table holds only hooks; make anything else a `local`"),
            ));
        };
        let Some(function) = value.as_function() else {
            return Err(blame(
                Error::new(format!("the hook `{name}` is {}, not a function", describe(&value)))
                    .help(format!("write `function rules.{name}(...) ... end`")),
            ));
        };
        if debug.call_function::<Option<String>>("getlocal", (function, 1))?.as_deref() == Some("self") {
            return Err(blame(
                Error::new(format!("`{name}` is defined with a colon, which shifts its arguments by one"))
                    .help(format!("write `function rules.{name}`, with a dot")),
            ));
        }
        hooks[index] = Some(function.clone());
    }
    Ok(hooks)
}

fn refuse_global_hooks(script: &Script, source: &Source) -> Result<()> {
    for name in Hook::NAMES {
        if let Value::Function(function) = script.lua.globals().raw_get(name)? {
            let error = Error::new(format!(
                "`{name}` is a global function, and tilemod calls only the hooks that the file returns"
            ))
            .help(format!(
                "start with `local rules = {{}}`, write `function rules.{name}`, and end with `return rules`"
            ));
            return Err(script.at_function(error, &function, name).at_line(source, 1, None));
        }
    }
    Ok(())
}

fn first_mention(source: &Source, name: &str) -> usize {
    let code = |line: &str| line.split("--").next().and_then(|code| find_word(code, name)).is_some();
    source.text.lines().position(code).map_or(usize::MAX, |index| index + 1)
}
