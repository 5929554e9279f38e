//! Carries `game.state` between a position and Lua.

use mlua::{Lua, Table, Value};

use super::cover;
use super::fixes::ZERO_DIVISOR;
use super::values::describe;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::State;
use crate::engine::state::{self, TableKey};
use crate::text::shorten;

pub(super) const MAX_DEPTH: usize = 100;
pub(super) const MAX_BYTES: usize = 4 << 20;
/// What an entry counts for, besides its strings: the least that it takes as JSON.
pub(super) const ENTRY_BYTES: usize = 2;

pub(super) fn to_lua(lua: &Lua, state: &State) -> Result<Table> {
    Ok(table_to_lua(lua, state.table())?)
}

fn table_to_lua(lua: &Lua, entries: &state::Table) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    for (key, value) in entries {
        let value = match value {
            state::Value::Boolean(boolean) => Value::Boolean(*boolean),
            state::Value::Integer(integer) => Value::Integer(*integer),
            state::Value::Float(bits) => Value::Number(f64::from_bits(*bits)),
            state::Value::Text(text) => Value::String(lua.create_string(text)?),
            state::Value::Table(inner) => Value::Table(table_to_lua(lua, inner)?),
        };
        match key {
            TableKey::Integer(integer) => table.raw_set(*integer, value)?,
            TableKey::Text(text) => table.raw_set(lua.create_string(text)?, value)?,
        }
    }
    Ok(table)
}

pub(super) fn from_lua(table: &Table) -> Result<State> {
    let mut reader = Reader { path: Vec::new(), bytes: 0 };
    reader.table(table).map(State::new)
}

struct Reader {
    /// The keys that lead to what is being read.
    path: Vec<TableKey>,
    bytes: usize,
}

impl Reader {
    fn table(&mut self, table: &Table) -> Result<state::Table> {
        if self.path.len() > MAX_DEPTH {
            self.path.truncate(3);
            return Err(self.refuse(
                "goes more than 100 tables deep",
                "see that no table holds itself: keep an index or a name, not the table",
            ));
        }
        if cover::has_own_metatable(table)? {
            return Err(self.refuse(
                "has a metatable, which cannot be saved",
                "keep plain data in it, and pass that to functions",
            ));
        }
        let mut entries = Vec::new();
        for entry in cover::entries(table)?.pairs() {
            let (key, value): (Value, Value) = entry?;
            let key = match &key {
                Value::Integer(integer) => TableKey::Integer(*integer),
                Value::String(text) => TableKey::Text(self.text(text)?),
                _ => {
                    return Err(self.refuse(
                        &format!("has {} as a key", describe(&key)),
                        "use strings and whole numbers as keys",
                    ));
                }
            };
            self.spend(ENTRY_BYTES)?;
            self.path.push(key);
            let value = self.value(&value)?;
            entries.extend(self.path.pop().map(|key| (key, value)));
        }
        Ok(entries.into_iter().collect())
    }

    fn value(&mut self, value: &Value) -> Result<state::Value> {
        Ok(match value {
            Value::Boolean(boolean) => state::Value::Boolean(*boolean),
            Value::Integer(integer) => state::Value::Integer(*integer),
            Value::Number(float) if float.is_finite() => state::Value::Float(float.to_bits()),
            Value::Number(float) => {
                return Err(self.refuse(&format!("is {float}, which cannot be saved"), ZERO_DIVISOR));
            }
            Value::String(text) => state::Value::Text(self.text(text)?),
            Value::Table(table) => state::Value::Table(self.table(table)?),
            _ => {
                return Err(self.refuse(
                    &format!("is {}, which cannot be saved", describe(value)),
                    "keep to tables, strings, booleans and finite numbers",
                ));
            }
        })
    }

    fn text(&mut self, text: &mlua::LuaString) -> Result<Vec<u8>> {
        self.spend(text.as_bytes().len())?;
        Ok(text.as_bytes().to_vec())
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes > MAX_BYTES {
            return Err(Diagnostic::new("`game.state` is larger than 4 MiB")
                .help("keep what never changes in a file-level local, and drop what is no longer needed"));
        }
        Ok(())
    }

    fn refuse(&self, cause: &str, help: &str) -> Diagnostic {
        let step = |key: &TableKey| match key {
            TableKey::Integer(integer) => format!("[{integer}]"),
            TableKey::Text(text) => format!(".{}", shorten(&String::from_utf8_lossy(text), 30)),
        };
        Diagnostic::new(format!("`game.state{}` {cause}", self.path.iter().map(step).collect::<String>()))
            .help(help)
    }
}
