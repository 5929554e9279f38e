//! Makes and reads whole tables in one visit to Lua's stack, where mlua makes one for each entry.
//!
//! What makes a table may run out of memory, so it holds nothing that needs dropping. What
//! reads one raises no error, and gives up at anything that `state` would refuse or has to see through.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{Lua, Table};

use crate::diagnostic::Result;
use crate::engine::state::{self, TableKey, Value};
use crate::engine::{Board, EMPTY, State};
use crate::script::cover;
use crate::script::state::{ENTRY_BYTES, MAX_BYTES, MAX_DEPTH};

/// A table, a key and a value, and the value's metatable.
const SLOTS_A_TABLE: c_int = 4;

/// The string at this index, if that is what is there. It lasts while it stays there.
pub unsafe fn text<'a>(state: *mut lua_State, index: c_int) -> Option<&'a [u8]> {
    let mut length = 0;
    // SAFETY: this only reads, since a string needs no converting.
    unsafe {
        (ffi::lua_type(state, index) == ffi::LUA_TSTRING).then(|| {
            let start = ffi::lua_tolstring(state, index, &mut length);
            std::slice::from_raw_parts(start.cast::<u8>(), length)
        })
    }
}

pub(super) unsafe fn push(lua: &Lua, table: &Table) {
    // SAFETY: the caller has a free slot, and a table of this Lua needs nothing else.
    lua.exec_raw_lua(|raw| unsafe { raw.push(table) }).expect("pushing a table cannot fail");
}

/// What `game:empty()` returns.
pub fn empty_cells(lua: &Lua, board: &Board) -> Result<Table> {
    // SAFETY: this takes three of the 20 slots that a protected call has.
    let make = |state| unsafe {
        ffi::lua_createtable(state, board.count(EMPTY) as c_int, 0);
        for (cell, place) in board.find(EMPTY).zip(1..) {
            ffi::lua_createtable(state, 0, 2);
            for (name, index) in [(c"x", cell.x), (c"y", cell.y)] {
                ffi::lua_pushinteger(state, index as i64 + 1);
                ffi::lua_setfield(state, -2, name.as_ptr());
            }
            ffi::lua_rawseti(state, -2, place);
        }
    };
    // SAFETY: `make` leaves one table on the stack.
    Ok(unsafe { lua.exec_raw((), make) }?)
}

/// A new table with the entries of `state`.
pub fn from_state(lua: &Lua, state: &State) -> Result<Table> {
    // SAFETY: `push_entries` leaves one table on the stack.
    Ok(unsafe { lua.exec_raw((), |stack| push_entries(stack, state.table())) }?)
}

pub(super) unsafe fn push_entries(state: *mut lua_State, entries: &state::Table) {
    let (listed, named) = room_for(entries);
    // SAFETY: the caller may raise an error, and the slots are asked for first.
    unsafe {
        let push_text = |text: &[u8]| _ = ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len());
        ffi::luaL_checkstack(state, SLOTS_A_TABLE, std::ptr::null());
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

/// The room for a list and for other keys that a table would grow to, if that is easily told, and else none.
/// Any other room could change what `#` gives once the table has holes.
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

/// The state that `table` holds, if it is all plain. Where that is `likely`, nothing is copied.
pub fn to_state(lua: &Lua, table: &Table, likely: &State) -> Option<State> {
    let state = lua.state();
    // SAFETY: the slots are asked for first, the readers start on the table, and the stack is left as it was.
    unsafe {
        let top = ffi::lua_gettop(state);
        if ffi::lua_checkstack(state, SLOTS_A_TABLE) == 0 {
            return None;
        }
        push(lua, table);
        let read = if (Reader { state, bytes: 0 }).confirm(likely.table(), 0).is_some() {
            Some(likely.clone())
        } else {
            ffi::lua_settop(state, top + 1);
            Reader { state, bytes: 0 }.table(0).map(State::new)
        };
        ffi::lua_settop(state, top);
        read
    }
}

/// Its methods work on the top of the stack. When they give up, they may leave more there.
struct Reader {
    state: *mut lua_State,
    bytes: usize,
}

// SAFETY, for each method: `enter` has asked for the slots, and `lua_next` gets its key back unchanged.
impl Reader {
    /// Starts on the table at the top.
    unsafe fn enter(&self, depth: usize) -> Option<()> {
        unsafe {
            let has_room = depth <= MAX_DEPTH && ffi::lua_checkstack(self.state, SLOTS_A_TABLE) != 0;
            let is_plain = has_room && !cover::has_metatable_to_heed(self.state, ffi::lua_gettop(self.state));
            is_plain.then(|| ffi::lua_pushnil(self.state))
        }
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.bytes += bytes;
        (self.bytes <= MAX_BYTES).then_some(())
    }

    unsafe fn integer(&self, index: c_int) -> Option<i64> {
        unsafe { (ffi::lua_isinteger(self.state, index) != 0).then(|| ffi::lua_tointeger(self.state, index)) }
    }

    unsafe fn text<'a>(&mut self, index: c_int) -> Option<&'a [u8]> {
        let text = unsafe { text(self.state, index) }?;
        self.spend(text.len()).map(|()| text)
    }

    unsafe fn value(&mut self, depth: usize) -> Option<Value> {
        unsafe {
            Some(match ffi::lua_type(self.state, -1) {
                ffi::LUA_TBOOLEAN => Value::Boolean(ffi::lua_toboolean(self.state, -1) != 0),
                ffi::LUA_TNUMBER => match self.integer(-1) {
                    Some(integer) => Value::Integer(integer),
                    None => {
                        let float = ffi::lua_tonumber(self.state, -1);
                        float.is_finite().then_some(Value::Float(float.to_bits()))?
                    }
                },
                ffi::LUA_TTABLE => Value::Table(self.table(depth + 1)?),
                _ => Value::Text(self.text(-1)?.to_vec()),
            })
        }
    }

    unsafe fn table(&mut self, depth: usize) -> Option<state::Table> {
        let mut entries = state::Table::new();
        unsafe {
            self.enter(depth)?;
            while ffi::lua_next(self.state, -2) != 0 {
                self.spend(ENTRY_BYTES)?;
                let key = match self.integer(-2) {
                    Some(integer) => TableKey::Integer(integer),
                    None => TableKey::Text(self.text(-2)?.to_vec()),
                };
                entries.insert(key, self.value(depth)?);
                ffi::lua_pop(self.state, 1);
            }
        }
        Some(entries)
    }

    /// Gives up unless [`table`](Self::table) would give `entries`.
    unsafe fn confirm(&mut self, entries: &state::Table, depth: usize) -> Option<()> {
        let mut count = 0;
        unsafe {
            self.enter(depth)?;
            while ffi::lua_next(self.state, -2) != 0 {
                self.spend(ENTRY_BYTES)?;
                let expected = match self.integer(-2) {
                    Some(integer) => entries.get(&TableKey::Integer(integer)),
                    None => named(entries, self.text(-2)?),
                };
                match expected? {
                    Value::Table(inner) if ffi::lua_istable(self.state, -1) != 0 => {
                        self.confirm(inner, depth + 1)?
                    }
                    Value::Text(text) => (self.text(-1)? == text).then_some(())?,
                    other => (self.value(depth)? == *other).then_some(())?,
                }
                ffi::lua_pop(self.state, 1);
                count += 1;
            }
        }
        (count == entries.len()).then_some(())
    }
}

/// In a table of up to so many keys, looking at each is quicker than making a key to look up.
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
