//! The globals that tilemod adds to Lua's: `options`, `print`, `require` and the dice.

use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, ObjectLike, Table, Value, Variadic};

use super::values::{describe, integer};
use super::{Access, Mode, Script, cover, direct, library, log};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Dice, Purpose};
use crate::mods::OptionValue;

/// A Lua function that calls `body`. It holds the script weakly, since the script holds it.
pub(super) fn function<A: FromLuaMulti, R: IntoLuaMulti>(
    script: &Rc<Script>,
    body: impl Fn(&Script, A) -> Result<R> + 'static,
) -> Result<Function> {
    let weak = Rc::downgrade(script);
    let function = script.lua().create_function(move |_, arguments| {
        let script = weak.upgrade().ok_or(mlua::Error::CallbackDestructed)?;
        script.checked_calls.update(|calls| calls + 1);
        body(&script, arguments).map_err(mlua::Error::external)
    })?;
    Ok(library::raising_text(script.lua(), function)?)
}

pub(super) fn install(script: &Rc<Script>) -> Result<()> {
    let globals = script.lua().globals();
    globals.set("options", options(script)?)?;
    let tostring = globals.get("tostring")?;
    globals.set("print", function(script, move |script, values| print(script, &tostring, values))?)?;
    let random = direct::in_front_of(script, "random", function(script, random)?)?;
    globals.get::<Table>("math")?.set("random", random)?;
    globals.set("require", function(script, require)?)?;
    Ok(())
}

/// From now on a new global is an error on the line that makes it, which the audit could only guess.
pub(super) fn close(script: &Script) -> Result<()> {
    let lua = script.lua();
    let refuse = lua.create_function(|_, (_, name): (Value, Value)| -> mlua::Result<()> {
        let name = name.to_string()?;
        let error = Diagnostic::new(format!("`{name}` is a global, and hooks cannot set globals")).help(format!(
            "write `local {name}` if it is only needed here, or `game.state.{name}` to keep it between turns"
        ));
        Err(mlua::Error::external(error))
    })?;
    if !cover::has_own_metatable(&lua.globals())? {
        let metatable = lua.create_table_from([("__newindex", library::raising_text(lua, refuse)?)])?;
        script.audit.trust(&metatable)?;
        lua.globals().set_metatable(Some(metatable))?;
    }
    Ok(())
}

fn options(script: &Rc<Script>) -> Result<Table> {
    let values = script.lua().create_table()?;
    for (name, value) in &script.variant.options {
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
    let on_unknown = function(script, |script, (_, name): (Value, Value)| -> Result<()> {
        Err(Diagnostic::unknown("option", &name.to_string()?, script.variant.options.keys())
            .note("options are declared under [options] in mod.toml"))
    })?;
    let on_write = function(script, |_, ()| -> Result<()> {
        Err(Diagnostic::new("`options` is read-only").help("keep what changes during play in `game.state`"))
    })?;
    Ok(script.sandbox.covers.call_function("read_only", (values, on_unknown, on_write))?)
}

fn print(script: &Script, tostring: &Function, values: Variadic<Value>) -> Result<()> {
    // Even a line that nobody sees is made, since a `__tostring` may fail or change the game.
    let line = log::line(&values, tostring)?;
    if script.mode == Mode::Play {
        // Whoever prints wants to see every call, so none may be skipped.
        script.calls.touch(Access::Anything);
        if script.purpose.get() == Purpose::Play {
            script.log.add(&line);
        }
    }
    Ok(())
}

/// As in Lua: a fraction, or an integer up to `m` or from `m` to `n`; `math.random(0)` is any integer.
fn random(script: &Script, bounds: Variadic<Value>) -> Result<Value> {
    let bound = |value| integer(value, "a bound of `math.random`");
    let range = match &bounds[..] {
        [] => None,
        [only] => Some(bound(only).map(|high| if high == 0 { (i64::MIN, i64::MAX) } else { (1, high) })?),
        [low, high] => Some((bound(low)?, bound(high)?)),
        _ => return Err(Diagnostic::new("`math.random` takes at most two numbers")),
    };
    script.calls.write("roll dice", |game| {
        let dice = game.dice();
        let Some((low, high)) = range else { return Ok(Value::Number(dice.fraction())) };
        if low > high {
            return Err(Diagnostic::new(format!("`math.random` has no number to pick from {low} to {high}"))
                .help("check for an empty list first"));
        }
        Ok(Value::Integer(roll(dice, low, high)))
    })
}

/// An integer from `low` to `high`, which is no less.
pub(super) fn roll(dice: &mut Dice, low: i64, high: i64) -> i64 {
    let offset = match high.abs_diff(low).checked_add(1) {
        Some(count) => dice.below(count),
        None => dice.bits(),
    };
    low.wrapping_add_unsigned(offset)
}

fn require(script: &Script, name: Value) -> Result<Value> {
    let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
        return Err(Diagnostic::new(format!("`require` takes a file's name, not {}", describe(&name))));
    };
    let module = script.modules.require(&name, |loader| {
        let module = script.calls.while_loading(|| script.modules.run_loader(&name, loader))?;
        script.audit.add_module(module.clone(), &name)?;
        Ok(module)
    })?;
    // An entry that a hook made would be hidden state.
    if script.calls.running_hook().is_none() {
        script.sandbox.loaded.set(name, &module)?;
    }
    Ok(module)
}
