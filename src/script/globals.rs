//! The globals that tilemod adds or replaces: `options`, `print`, `read`, `require` and `math.random`.

use std::rc::Rc;

use mlua::{Function, LuaString, ObjectLike, Table, Value, Variadic};

use super::binding::{Answer, Arguments, fast_function, function};
use super::hook::Hook;
use super::runtime::Script;
use super::values::describe;
use super::{budget, state};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::State;
use crate::mods::OptionValue;
use crate::text::shorten;

const MAX_PRINTED_CHARS: usize = 2_000;
/// Reading this many bytes of a file counts as one instruction.
const BYTES_READ_PER_INSTRUCTION: usize = 4;

pub fn install(script: &Rc<Script>) -> Result<()> {
    let globals = script.lua().globals();
    globals.set("options", options(script)?)?;
    let tostring = globals.get("tostring")?;
    globals.set("print", function(script, move |script, values| print(script, &tostring, values))?)?;
    globals.get::<Table>("math")?.set("random", fast_function(script, None, random)?)?;
    globals.set("require", function(script, require)?)?;
    if script.variant.module.uses_read() {
        globals.set("read", function(script, read)?)?;
    }
    Ok(())
}

/// Makes a new global an error on the line that sets it. The audit would find it too, but could only guess the line.
pub fn forbid_new_globals(script: &Rc<Script>) -> Result<()> {
    let lua = script.lua();
    if script.sandbox.proxies.call_function::<Value>("own_metatable", lua.globals())?.is_table() {
        return Ok(());
    }
    let refuse = function(script, |_, (_, name): (Value, Value)| -> Result<()> {
        let name = name.to_string()?;
        Err(Diagnostic::new(format!("`{name}` is a global, and hooks cannot set globals")).help(format!(
            "write `local {name}` if it is only needed here, or `game.state.{name}` to keep it between turns"
        )))
    })?;
    let metatable = lua.create_table_from([("__newindex", refuse)])?;
    script.audit.trust(&metatable)?;
    Ok(lua.globals().set_metatable(Some(metatable))?)
}

/// Cosmetic options are kept out of the table, so that neither `pairs` nor `rawget` can show one to a rule.
fn options(script: &Rc<Script>) -> Result<Table> {
    let (plain, cosmetic) = (script.lua().create_table()?, script.lua().create_table()?);
    for (name, value) in &script.variant.options {
        let values = if script.variant.manifest().options[name].cosmetic { &cosmetic } else { &plain };
        match value {
            OptionValue::Boolean(boolean) => values.set(name.as_str(), *boolean),
            OptionValue::Integer(integer) => values.set(name.as_str(), *integer),
            OptionValue::Float(float) => values.set(name.as_str(), *float),
            OptionValue::Text(text) => {
                values.set(name.as_str(), script.variant.file_text(name).unwrap_or_else(|| text.clone()))
            }
            OptionValue::File(file) => values.set(name.as_str(), file.text()),
        }?;
    }
    let on_missing = function(script, move |script, (_, name): (Value, Value)| {
        match (cosmetic.raw_get(&name)?, name.to_string()?) {
            (Value::Nil, name) => Err(Diagnostic::unknown("option", &name, script.variant.options.keys())
                .note("options are declared under [options] in mod.toml")),
            (value, _) if script.calls.is_drawing() => Ok(value),
            (_, name) => Err(Diagnostic::new(format!(
                "only the hooks that draw may read the cosmetic option `{name}`"
            ))
            .note("the player can change it during a game, so no rule may depend on it")
            .help(format!(
                "read it inside one of {}; or leave out its `cosmetic = true` in mod.toml",
                Hook::list(Hook::draws)
            ))),
        }
    })?;
    let on_write = function(script, |_, ()| -> Result<()> {
        Err(Diagnostic::new("`options` is read-only").help("keep what changes during play in `game.state`"))
    })?;
    Ok(script.sandbox.proxies.call_function("read_only", (plain, on_missing, on_write))?)
}

/// A table of plain data is printed with its contents. The line is built even if nobody will see it, since a
/// `__tostring` may fail or change the game.
fn print(script: &Script, tostring: &Function, values: Variadic<Value>) -> Result<()> {
    let mut line = String::new();
    for (index, value) in values.iter().enumerate() {
        let text = match value.as_table().map(|table| state::from_lua(script.lua(), table, &State::default()))
        {
            Some(Ok(data)) => data.to_string(),
            _ => tostring.call::<LuaString>(value)?.to_string_lossy(),
        };
        let gap = if index == 0 { "" } else { "  " };
        line = shorten(&format!("{line}{gap}{}", shorten(&text, MAX_PRINTED_CHARS)), MAX_PRINTED_CHARS);
    }
    script.log(&line);
    Ok(())
}

/// As in Lua, the result is a fraction, or an integer up to `m` or from `m` to `n`. `math.random(0)` is any integer.
fn random(script: &Script, arguments: &Arguments) -> Result<Answer> {
    let bound = |index| arguments.integer(index, "a bound of `math.random`");
    let (low, high) = match arguments.count() {
        0 => return script.calls.write("roll dice", |game| Ok(Answer::Float(game.dice().fraction()))),
        1 => bound(1).map(|high| if high == 0 { (i64::MIN, i64::MAX) } else { (1, high) })?,
        2 => (bound(1)?, bound(2)?),
        _ => return Err(Diagnostic::new("`math.random` takes at most two numbers")),
    };
    script.calls.write("roll dice", |game| {
        if low > high {
            return Err(Diagnostic::new(format!("`math.random` has no number to pick from {low} to {high}"))
                .help("check for an empty list first"));
        }
        let offset = match high.abs_diff(low).checked_add(1) {
            Some(count) => game.dice().below(count),
            None => game.dice().bits(),
        };
        Ok(Answer::Integer(low.wrapping_add_unsigned(offset)))
    })
}

fn read(script: &Script, name: Value) -> Result<String> {
    let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
        return Err(Diagnostic::new(format!("`read` takes a file's name, not {}", describe(&name)))
            .help("write it in quotes, like `read(\"words.txt\")`"));
    };
    if !script.calls.is_loading() {
        return Err(Diagnostic::new("a hook cannot call `read`").help(format!(
            "read the file once, outside all functions: `local text = read(\"{}\")`",
            shorten(&name, 80)
        )));
    }
    let text = script.variant.module.read(&name)?;
    budget::charge((text.len() / BYTES_READ_PER_INSTRUCTION) as i64);
    Ok(text)
}

fn require(script: &Script, name: Value) -> Result<Value> {
    let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
        return Err(Diagnostic::new(format!("`require` takes a file's name, not {}", describe(&name))));
    };
    let module = script.sandbox.require(&name, |loader| {
        let module = script.calls.while_loading(|| script.sandbox.run_loader(&name, loader))?;
        script.audit.add_module(module.clone(), &name)?;
        Ok(module)
    })?;
    // An entry that a hook made would be hidden state.
    if script.calls.running_hook().is_none() {
        script.sandbox.loaded.set(name, &module)?;
    }
    Ok(module)
}
