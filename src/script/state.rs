//! Copies `game.state` from a position into Lua, and reads it back.
//!
//! This happens for most calls of most hooks, so it is done on Lua's stack. mlua would make a protected call for
//! each entry.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, Table};

use super::errors::ZERO_DIVISOR;
use super::heap::Maker;
use super::sandbox::Sandbox;
use super::values::describe;
use super::{budget, proxy, stack};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::State;
use crate::engine::state::{self, TableKey, Value};
use crate::text::shorten;

const MAX_DEPTH: usize = 100;
const MAX_BYTES: usize = 4 << 20;
/// The size of an entry without its strings, which is the least that it takes as JSON.
const ENTRY_BYTES: usize = 2;
/// The stack slots for one level of tables: a key, a value, and two for looking at a metatable.
const SLOTS_PER_TABLE: c_int = 4;

/// A shared copy costs more than a plain one, above all if the state is small. So it is made only once a probe's
/// plain copies have cost this much, counted in entries.
const MAX_PLAIN_COST: usize = 100;
/// The cost of a copy without its entries.
const BASE_COST: usize = 12;

/// Makes Lua's copies of a state, and reads them back.
///
/// The search for a possible turn may try thousands of inputs on one position. They share one copy, which notes
/// what each of them writes, and takes it back.
pub struct StateCopies {
    sandbox: Rc<Sandbox>,
    /// What the plain copies of this probe have cost. It is `None` outside a probe.
    spent: Cell<Option<usize>>,
    shared: RefCell<Option<SharedCopy>>,
    /// Whether it is an error to read a field that a plain copy does not have.
    pub is_strict: Cell<bool>,
}

/// A state, and what `share_state` in `lua/proxies.lua` returned for it.
#[derive(Clone)]
struct SharedCopy {
    state: State,
    table: Table,
    may_have_changed: Function,
    reset: Function,
}

impl StateCopies {
    pub fn new(sandbox: Rc<Sandbox>) -> Self {
        Self { sandbox, spent: Cell::new(None), shared: RefCell::new(None), is_strict: Cell::new(false) }
    }

    /// Starts a budget. Earlier copies are forgotten, so that the cost of one budget never depends on another.
    pub fn begin(&self, is_probe: bool) {
        self.spent.set(is_probe.then_some(0));
        *self.shared.borrow_mut() = None;
    }

    /// A new table with the entries of `state`.
    pub fn plain(&self, state: &State) -> Result<Table> {
        let lua = &self.sandbox.lua;
        let copy = self.sandbox.heap.making(Maker::StateCopy, || to_lua(lua, state))?;
        if self.is_strict.get() {
            // It is a proxy that holds its own entries. Looking a missing one up in `true` fails.
            let metatable = lua.create_table_from([("__index", true)])?;
            metatable.raw_set(proxy::ENTRIES, &copy)?;
            copy.set_metatable(Some(metatable))?;
        }
        Ok(copy)
    }

    /// A copy of `state`, which may be the shared one. Only one may be in use at a time.
    pub fn lend(&self, state: &State) -> Result<Table> {
        if self.spent.get().is_none_or(|spent| spent <= MAX_PLAIN_COST) {
            self.spent.update(|spent| spent.map(|spent| spent + BASE_COST + state.entries()));
            return self.plain(state);
        }
        if let Some(shared) = self.shared.borrow().clone()
            && shared.state == *state
            && shared.reset.call::<bool>(())?
        {
            return Ok(shared.table);
        }
        let share: Function = self.sandbox.proxies.get("share_state")?;
        let (table, may_have_changed, reset): (Table, _, _) = share.call(self.plain(state)?)?;
        self.shared.replace(Some(SharedCopy {
            state: state.clone(),
            table: table.clone(),
            may_have_changed,
            reset,
        }));
        Ok(table)
    }

    /// The state that `table` holds now, which is often the `likely` one.
    pub fn read(&self, table: &Table, likely: &State) -> Result<State> {
        if let Some(shared) = self.shared.borrow().clone()
            && shared.table == *table
            && !shared.may_have_changed.call::<bool>(())?
        {
            return Ok(shared.state);
        }
        from_lua(&self.sandbox.lua, table, likely)
    }
}

/// Only a lack of memory can make this fail, so it needs a protected call but not mlua's traceback.
fn to_lua(lua: &Lua, copied: &State) -> Result<Table> {
    unsafe extern "C-unwind" fn copy(state: *mut lua_State) -> c_int {
        // SAFETY: Lua calls this as a C function, with the pointer that is pushed below.
        unsafe { push_entries(state, &*ffi::lua_touserdata(state, 1).cast()) };
        1
    }
    let state = lua.state();
    // SAFETY: the slots are asked for first, and the call leaves one value, which is popped.
    unsafe {
        if ffi::lua_checkstack(state, SLOTS_PER_TABLE) == 0 {
            return Err(budget::out_of_memory());
        }
        ffi::lua_pushcfunction(state, copy);
        ffi::lua_pushlightuserdata(state, std::ptr::from_ref(copied.table()).cast_mut().cast());
        ffi::lua_pcall(state, 1, 1, 0);
        match lua.exec_raw_lua(|raw| raw.pop_value()) {
            mlua::Value::Table(table) => Ok(table),
            _ => Err(budget::out_of_memory()),
        }
    }
}

unsafe fn push_entries(state: *mut lua_State, entries: &state::Table) {
    let (listed, named) = room_for(entries);
    // SAFETY: the caller may raise an error, and the slots are asked for first.
    unsafe {
        let push_text = |text: &[u8]| _ = ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len());
        ffi::luaL_checkstack(state, SLOTS_PER_TABLE, std::ptr::null());
        ffi::lua_createtable(state, listed as c_int, named as c_int);
        for (key, value) in entries {
            if let TableKey::Text(text) = key {
                push_text(text);
            }
            match value {
                Value::Boolean(boolean) => ffi::lua_pushboolean(state, c_int::from(*boolean)),
                Value::Integer(integer) => ffi::lua_pushinteger(state, *integer),
                Value::Float(bits) => ffi::lua_pushnumber(state, f64::from_bits(*bits)),
                Value::Text(text) => push_text(text),
                Value::Table(inner) => push_entries(state, inner),
            }
            match key {
                TableKey::Integer(integer) => ffi::lua_rawseti(state, -2, *integer),
                TableKey::Text(_) => ffi::lua_rawset(state, -3),
            }
        }
    }
}

/// The sizes of the array part and the hash part that the table would grow to, if those are easy to tell. Any other
/// sizes could change what `#` gives once the table has holes.
fn room_for(entries: &state::Table) -> (usize, usize) {
    let mut listed: usize = 0;
    for key in entries.keys() {
        match *key {
            TableKey::Integer(index) if index == listed as i64 + 1 => listed += 1,
            TableKey::Integer(_) => return (0, 0),
            TableKey::Text(_) => break,
        }
    }
    (if listed == 0 { 0 } else { listed.next_power_of_two() }, entries.len() - listed)
}

/// The state that `table` holds. If it equals `likely`, nothing is copied. Fails unless it is all plain data.
pub fn from_lua(lua: &Lua, table: &Table, likely: &State) -> Result<State> {
    let mut reader = Reader { lua, state: lua.state(), path: Vec::new(), bytes: 0 };
    // SAFETY: the slots are asked for first, the reader starts on the table, and the stack is left as it was.
    unsafe {
        let top = ffi::lua_gettop(reader.state);
        if ffi::lua_checkstack(reader.state, SLOTS_PER_TABLE) == 0 {
            return Err(budget::out_of_memory());
        }
        stack::push_table(lua, reader.state, table);
        let read = if reader.equals(likely.table()) {
            Ok(likely.clone())
        } else {
            ffi::lua_settop(reader.state, top + 1);
            reader.table().map(State::new)
        };
        ffi::lua_settop(reader.state, top);
        read
    }
}

/// Reads the value at the top of the stack. After a failure, more values may be left there.
struct Reader<'a> {
    lua: &'a Lua,
    state: *mut lua_State,
    /// The keys that lead to the value that is being read.
    path: Vec<TableKey>,
    bytes: usize,
}

// SAFETY, for each method: no call here can raise a Lua error. `enter` has asked for the slots, and `lua_next` gets
// its key back unchanged.
impl Reader<'_> {
    /// Prepares the table at the top for `lua_next`.
    unsafe fn enter(&self) -> Result<()> {
        unsafe {
            let top = ffi::lua_gettop(self.state);
            if ffi::lua_checkstack(self.state, SLOTS_PER_TABLE) == 0 {
                return Err(budget::out_of_memory());
            }
            if proxy::has_own_metatable(self.state, top) {
                return Err(self.refuse(
                    "has a metatable, which cannot be saved",
                    "keep plain data in it, and pass that to functions",
                ));
            }
            proxy::see_through(self.state, top);
            ffi::lua_pushnil(self.state);
            Ok(())
        }
    }

    unsafe fn integer(&self, index: c_int) -> Option<i64> {
        unsafe { (ffi::lua_isinteger(self.state, index) != 0).then(|| ffi::lua_tointeger(self.state, index)) }
    }

    unsafe fn table(&mut self) -> Result<state::Table> {
        if self.path.len() > MAX_DEPTH {
            self.path.truncate(3);
            return Err(self.refuse(
                "goes more than 100 tables deep",
                "see that no table holds itself: keep an index or a name, not the table",
            ));
        }
        let mut entries = state::Table::new();
        unsafe {
            self.enter()?;
            while ffi::lua_next(self.state, -2) != 0 {
                self.spend(ENTRY_BYTES)?;
                let key = match (self.integer(-2), stack::text(self.state, -2)) {
                    (Some(integer), _) => TableKey::Integer(integer),
                    (_, Some(text)) => TableKey::Text(self.copy(text)?),
                    _ => {
                        let cause = format!("has {} as a key", self.describe(-2));
                        return Err(self.refuse(&cause, "use strings and whole numbers as keys"));
                    }
                };
                self.path.push(key);
                let value = self.value()?;
                entries.insert(self.path.pop().expect("it was pushed above"), value);
                ffi::lua_pop(self.state, 1);
            }
        }
        Ok(entries)
    }

    unsafe fn value(&mut self) -> Result<Value> {
        unsafe {
            Ok(match ffi::lua_type(self.state, -1) {
                ffi::LUA_TBOOLEAN => Value::Boolean(ffi::lua_toboolean(self.state, -1) != 0),
                ffi::LUA_TNUMBER => match self.integer(-1) {
                    Some(integer) => Value::Integer(integer),
                    None => match ffi::lua_tonumber(self.state, -1) {
                        float if float.is_finite() => Value::Float(float.to_bits()),
                        float => {
                            return Err(
                                self.refuse(&format!("is {float}, which cannot be saved"), ZERO_DIVISOR)
                            );
                        }
                    },
                },
                ffi::LUA_TSTRING => Value::Text(self.copy(stack::text(self.state, -1).unwrap_or_default())?),
                ffi::LUA_TTABLE => Value::Table(self.table()?),
                _ => {
                    let cause = format!("is {}, which cannot be saved", self.describe(-1));
                    return Err(self.refuse(&cause, "keep to tables, strings, booleans and finite numbers"));
                }
            })
        }
    }

    /// Whether [`table`](Self::table) would return `entries`. It is much quicker, because it builds nothing.
    unsafe fn equals(&self, entries: &state::Table) -> bool {
        let (state, mut count) = (self.state, 0);
        unsafe {
            if self.enter().is_err() {
                return false;
            }
            while ffi::lua_next(state, -2) != 0 {
                let expected = match self.integer(-2) {
                    Some(integer) => entries.get(&TableKey::Integer(integer)),
                    None => stack::text(state, -2).and_then(|name| named(entries, name)),
                };
                let is_equal = match (expected, ffi::lua_type(state, -1)) {
                    (Some(Value::Integer(integer)), _) => self.integer(-1) == Some(*integer),
                    (Some(Value::Text(text)), _) => stack::text(state, -1) == Some(text),
                    (Some(Value::Table(inner)), ffi::LUA_TTABLE) => self.equals(inner),
                    (Some(Value::Boolean(boolean)), ffi::LUA_TBOOLEAN) => {
                        (ffi::lua_toboolean(state, -1) != 0) == *boolean
                    }
                    (Some(Value::Float(bits)), ffi::LUA_TNUMBER) => {
                        self.integer(-1).is_none() && ffi::lua_tonumber(state, -1).to_bits() == *bits
                    }
                    _ => false,
                };
                if !is_equal {
                    return false;
                }
                ffi::lua_pop(state, 1);
                count += 1;
            }
        }
        count == entries.len()
    }

    unsafe fn describe(&self, index: c_int) -> String {
        describe(&unsafe { stack::value(self.lua, self.state, index) })
    }

    fn copy(&mut self, text: &[u8]) -> Result<Vec<u8>> {
        self.spend(text.len())?;
        Ok(text.to_vec())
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

/// In a table of up to this many keys, looking at each is quicker than allocating a key to look up.
const FEW_KEYS: usize = 8;

fn named<'a>(entries: &'a state::Table, name: &[u8]) -> Option<&'a Value> {
    if entries.len() > FEW_KEYS {
        return entries.get(&TableKey::Text(name.to_vec()));
    }
    entries
        .iter()
        .find(|(key, _)| matches!(key, TableKey::Text(text) if text == name))
        .map(|(_, value)| value)
}
