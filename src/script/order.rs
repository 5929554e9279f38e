//! Replaces `next`, `pairs` and `table.sort` with versions that give the same order on every run.
//!
//! Lua's own order of keys depends on addresses and a random seed, and its sort picks pivots by the clock. The cost
//! in instructions must be repeatable too, because the bot measures its effort by it.
//!
//! `next` sorts a table's keys at the start of a traversal, and keeps that *snapshot* for the later steps. A work
//! list, from which a loop takes `next(todo)`, starts a traversal again and again. So a large table that does so
//! becomes a [proxy], which adds each new key to its snapshot.

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, Table};

use super::heap::{self, Heap};
use super::stack::{self, closure, is_key, run_original, text, wrap};
use super::{budget, proxy};

/// A table of up to this many keys is simply sorted again at each start.
const FEW_KEYS: usize = 32;

/// The cost, in instructions, of sorting, visiting or adding one key, or of one comparison.
const COST_OF_A_STEP: i64 = 8;
/// Moving this many keys of a snapshot counts as one instruction.
const KEYS_MOVED_PER_INSTRUCTION: usize = 32;

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    let snapshots = lua.create_table()?;
    snapshots.set_metatable(Some(lua.create_table_from([(heap::WEAK_MODE, "k")])?))?;
    let next = closure(lua, next, (globals.get::<Function>("next")?, snapshots))?;
    globals.set("pairs", closure(lua, pairs, (globals.get::<Function>("pairs")?, &next))?)?;
    globals.set("next", next)?;
    wrap(lua, &globals.get::<Table>("table")?, "sort", sort)
}

/// A table's key. The order of the variants is that of the keys.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Key {
    Number(Number),
    /// The snapshot that has the key keeps the string alive.
    Text(&'static [u8]),
    Boolean(bool),
    /// Its serial number.
    Object(u64),
}

/// A float here is never NaN, nor equal to an integer.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    Integer(i64),
    Float(f64),
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (*self, *other) {
            (Self::Integer(a), Self::Integer(b)) => a.partial_cmp(&b),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(&b),
            // The largest integers round up to a float that is above them all.
            (Self::Integer(a), Self::Float(b)) => Some((a as f64).total_cmp(&b).then(Ordering::Less)),
            (Self::Float(_), Self::Integer(_)) => other.partial_cmp(self).map(Ordering::reverse),
        }
    }
}

impl Key {
    /// The value at `index`, which is neither nil nor NaN.
    #[inline]
    unsafe fn at(state: *mut lua_State, index: c_int) -> Self {
        // SAFETY: this only reads.
        unsafe {
            match ffi::lua_type(state, index) {
                ffi::LUA_TNUMBER => Self::Number(match stack::integer(state, index) {
                    Some(integer) => Number::Integer(integer),
                    None => Number::Float(ffi::lua_tonumber(state, index)),
                }),
                ffi::LUA_TSTRING => Self::Text(text(state, index).unwrap_or_default()),
                ffi::LUA_TBOOLEAN => Self::Boolean(ffi::lua_toboolean(state, index) != 0),
                _ => Self::Object(Heap::of(state).serial(ffi::lua_topointer(state, index))),
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    /// Unless the key is an integer, its place in the snapshot's list of Lua values.
    place: u32,
    /// The traversal during which the key was added. That traversal skips it, just as it would in a small table.
    added_in: u32,
}

/// The sorted keys of a table. It is the header of a userdata, in which the entries follow.
struct Snapshot {
    /// A snapshot serves only the budget that paid for it, so that no cost depends on earlier inputs.
    budget: u64,
    /// The sorted entries are those from `start` to `end`. Some may have left the table.
    start: usize,
    end: usize,
    /// How many more keys may be added.
    room: usize,
    /// The length of the list of Lua values.
    values: u32,
    traversal: u32,
    /// The key that `next` returned last, and its index at that time.
    last: Option<(Key, usize)>,
    entries: *mut Entry,
}

/// A snapshot's user values: the keys that are not integers, and the proxy metatable that keeps it up to date.
const VALUES: c_int = 1;
const METATABLE: c_int = 2;

/// The stack of `next` and of `add_key`.
const TABLE: c_int = 1;
const KEY: c_int = 2;
const SNAPSHOT: c_int = 3;
/// The second upvalue of both functions: a weak table that maps each table to its snapshot.
const SNAPSHOTS: c_int = ffi::lua_upvalueindex(2);

// SAFETY, for each method: the snapshot is at `SNAPSHOT`, and its userdata has room for `end + room` entries, of
// which the first `end` are set. The caller was called by Lua, and has most of its 20 slots free.
impl Snapshot {
    /// Pushes the table's snapshot or nil, and returns the snapshot if it belongs to the running budget.
    unsafe fn find<'a>(state: *mut lua_State) -> Option<&'a mut Self> {
        unsafe {
            ffi::lua_pushvalue(state, TABLE);
            ffi::lua_rawget(state, SNAPSHOTS);
            let snapshot = ffi::lua_touserdata(state, SNAPSHOT).cast::<Self>().as_mut()?;
            (snapshot.budget == budget::serial()).then_some(snapshot)
        }
    }

    /// Sorts the table's `count` keys into a new snapshot, with `room` for more.
    unsafe fn take<'a>(state: *mut lua_State, count: usize, room: usize) -> &'a mut Self {
        unsafe {
            budget::pay(state, COST_OF_A_STEP * count as i64);
            let size = size_of::<Self>() + (count + room) * size_of::<Entry>();
            let block = ffi::lua_newuserdatauv(state, size, METATABLE).cast::<Self>();
            ffi::lua_replace(state, SNAPSHOT);
            let budget = budget::serial();
            block.write(Self {
                budget,
                start: 0,
                end: 0,
                room,
                values: 0,
                traversal: 1,
                last: None,
                entries: block.add(1).cast(),
            });
            let snapshot = &mut *block;
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, TABLE) != 0 {
                ffi::lua_pop(state, 1);
                let entry = snapshot.entry_for(state, ffi::lua_gettop(state), count);
                snapshot.entries.add(snapshot.end).write(entry);
                snapshot.end += 1;
            }
            snapshot.entries().sort_unstable_by(|a, b| a.key.partial_cmp(&b.key).unwrap_or(Ordering::Equal));
            ffi::lua_pushvalue(state, TABLE);
            ffi::lua_pushvalue(state, SNAPSHOT);
            ffi::lua_rawset(state, SNAPSHOTS);
            snapshot
        }
    }

    fn entries(&mut self) -> &mut [Entry] {
        unsafe { std::slice::from_raw_parts_mut(self.entries, self.end) }
    }

    /// Makes the entry for the key at `index`. `count` is the number of keys to expect.
    unsafe fn entry_for(&mut self, state: *mut lua_State, index: c_int, count: usize) -> Entry {
        unsafe {
            let key = Key::at(state, index);
            if !matches!(key, Key::Number(Number::Integer(_))) {
                if self.values == 0 {
                    ffi::lua_createtable(state, count as c_int, 0);
                    ffi::lua_setiuservalue(state, SNAPSHOT, VALUES);
                }
                ffi::lua_getiuservalue(state, SNAPSHOT, VALUES);
                ffi::lua_pushvalue(state, index);
                ffi::lua_rawseti(state, -2, i64::from(self.values) + 1);
                ffi::lua_pop(state, 1);
                self.values += 1;
            }
            Entry { key, place: self.values, added_in: 0 }
        }
    }

    /// The index of the first entry after `key`.
    fn after(&mut self, key: Key) -> usize {
        let start = self.start;
        match self.last.map(|(_, at)| at) {
            Some(at) if at >= start && self.entries()[at].key == key => at + 1,
            _ => start + self.entries()[start..].partition_point(|entry| entry.key <= key),
        }
    }

    /// Pushes the first key from `from` on that the table still has, and its value.
    unsafe fn push_next(&mut self, state: *mut lua_State, from: usize) -> Option<usize> {
        unsafe {
            ffi::lua_getiuservalue(state, SNAPSHOT, VALUES);
            for at in from..self.end {
                budget::pay(state, COST_OF_A_STEP);
                let entry = self.entries()[at];
                match entry.key {
                    Key::Number(Number::Integer(integer)) => ffi::lua_pushinteger(state, integer),
                    _ => _ = ffi::lua_rawgeti(state, -1, entry.place.into()),
                }
                ffi::lua_pushvalue(state, -1);
                if ffi::lua_rawget(state, TABLE) != ffi::LUA_TNIL && entry.added_in != self.traversal {
                    self.last = Some((entry.key, at));
                    return Some(at);
                }
                ffi::lua_pop(state, 2);
            }
            None
        }
    }

    /// Whether the table is a work list, and this snapshot has every key that was added to it.
    unsafe fn is_complete(&self, state: *mut lua_State) -> bool {
        unsafe {
            if self.room == 0 || ffi::lua_getmetatable(state, TABLE) == 0 {
                return false;
            }
            ffi::lua_getiuservalue(state, SNAPSHOT, METATABLE);
            let is_its_proxy = ffi::lua_rawequal(state, -1, -2) != 0;
            ffi::lua_pop(state, 2);
            is_its_proxy
        }
    }

    /// Adds the key at `KEY`, unless the snapshot has it already.
    unsafe fn add(&mut self, state: *mut lua_State) {
        unsafe {
            let key = Key::at(state, KEY);
            let (start, end, at) = (self.start, self.end, self.after(key));
            if at > start && self.entries()[at - 1].key == key {
                return;
            }
            let entry = Entry { added_in: self.traversal, ..self.entry_for(state, KEY, 0) };
            let moved = if start > 0 && at - start < end - at {
                self.entries().copy_within(start..at, start - 1);
                self.entries()[at - 1] = entry;
                self.start -= 1;
                at - start
            } else {
                self.entries.add(end).write(entry);
                self.end += 1;
                self.entries().copy_within(at..end, at + 1);
                self.entries()[at] = entry;
                end - at
            };
            self.room -= 1;
            budget::pay(state, COST_OF_A_STEP + (moved / KEYS_MOVED_PER_INSTRUCTION) as i64);
        }
    }
}

// SAFETY, for each function below: Lua calls it, or its caller, as a closure that was made in this file.

unsafe extern "C-unwind" fn pairs(state: *mut lua_State) -> c_int {
    unsafe {
        let is_custom = ffi::lua_gettop(state) == 0
            || ffi::luaL_getmetafield(state, 1, c"__pairs".as_ptr()) != ffi::LUA_TNIL;
        if is_custom {
            return run_original(state);
        }
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
        ffi::lua_pushvalue(state, 1);
        ffi::lua_pushnil(state);
        3
    }
}

unsafe extern "C-unwind" fn next(state: *mut lua_State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, TABLE, ffi::LUA_TTABLE);
        ffi::lua_settop(state, KEY);
        proxy::see_through(state, TABLE);
        let key = match ffi::lua_type(state, KEY) {
            ffi::LUA_TNIL => None,
            _ if is_key(state, KEY) => Some(Key::at(state, KEY)),
            _ => return run_original(state),
        };
        let goes_on = |snapshot: &Snapshot| snapshot.last.is_some_and(|(last, _)| Some(last) == key);
        let snapshot = match Snapshot::find(state) {
            Some(snapshot) if goes_on(snapshot) => snapshot,
            Some(snapshot) if snapshot.is_complete(state) => {
                snapshot.traversal += 1;
                snapshot
            }
            Some(snapshot) if snapshot.end > FEW_KEYS && proxy::is_plain(state, TABLE) => {
                make_work_list(state)
            }
            Some(snapshot) if snapshot.end > FEW_KEYS && key.is_none() => {
                let Some(least) = push_least(state) else { return push_end(state) };
                // The snapshot still serves the loop that made it, but one that starts here needs its own.
                snapshot.last.take_if(|(last, _)| *last == least);
                return 2;
            }
            _ => match count_keys(state) {
                0 => return push_end(state),
                count => Snapshot::take(state, count, 0),
            },
        };
        let from = key.map_or(snapshot.start, |key| snapshot.after(key));
        let found = snapshot.push_next(state, from);
        if key.is_none() {
            snapshot.start = found.unwrap_or(snapshot.end);
        }
        if found.is_some() {
            return 2;
        }
        snapshot.last = None;
        if !snapshot.is_complete(state) {
            ffi::lua_pushvalue(state, TABLE);
            ffi::lua_pushnil(state);
            ffi::lua_rawset(state, SNAPSHOTS);
        }
        push_end(state)
    }
}

unsafe fn push_end(state: *mut lua_State) -> c_int {
    unsafe { ffi::lua_pushnil(state) };
    1
}

unsafe fn count_keys(state: *mut lua_State) -> usize {
    let mut count = 0;
    unsafe {
        // A table that was once large takes long to look through, even if it is empty now.
        budget::pay(state, 0);
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, TABLE) != 0 {
            ffi::lua_pop(state, 1);
            count += 1;
        }
    }
    count
}

/// Finds the first key by looking at them all, at an instruction each. Pushes it and its value.
unsafe fn push_least(state: *mut lua_State) -> Option<Key> {
    let (mut least, mut count) = (None, 0);
    unsafe {
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, TABLE) != 0 {
            ffi::lua_pop(state, 1);
            let key = Key::at(state, -1);
            if least.is_none_or(|least| key < least) {
                least = Some(key);
                ffi::lua_copy(state, -1, KEY);
            }
            count += 1;
        }
        budget::pay(state, count);
        ffi::lua_pushvalue(state, KEY);
        ffi::lua_pushvalue(state, KEY);
        ffi::lua_rawget(state, TABLE);
    }
    least
}

/// Takes a snapshot, and makes the table a proxy that keeps it up to date. The table must not have a metatable of
/// the script's, since the proxy would miss later changes to that metatable.
unsafe fn make_work_list<'a>(state: *mut lua_State) -> &'a mut Snapshot {
    unsafe {
        let count = count_keys(state);
        let snapshot = Snapshot::take(state, count, count.max(FEW_KEYS));
        ffi::lua_createtable(state, 0, 4);
        ffi::lua_pushvalue(state, TABLE);
        ffi::lua_rawsetp(state, -2, proxy::ENTRIES.0);
        ffi::lua_pushnil(state);
        ffi::lua_pushvalue(state, SNAPSHOTS);
        ffi::lua_pushcclosure(state, add_key, 2);
        ffi::lua_pushvalue(state, -1);
        ffi::lua_setfield(state, -3, c"store".as_ptr());
        ffi::lua_setfield(state, -2, c"__newindex".as_ptr());
        ffi::lua_pushvalue(state, -1);
        ffi::lua_setiuservalue(state, SNAPSHOT, METATABLE);
        ffi::lua_setmetatable(state, TABLE);
        snapshot
    }
}

/// A work list's `__newindex`.
unsafe extern "C-unwind" fn add_key(state: *mut lua_State) -> c_int {
    unsafe {
        if !is_key(state, KEY) {
            let key = if ffi::lua_isnil(state, KEY) != 0 { c"nil" } else { c"NaN" };
            return ffi::luaL_error(state, c"table index is %s".as_ptr(), key.as_ptr());
        }
        let is_removal = ffi::lua_isnil(state, 3) != 0;
        ffi::lua_pushvalue(state, KEY);
        ffi::lua_insert(state, 3);
        ffi::lua_rawset(state, TABLE);
        if let Some(snapshot) = Snapshot::find(state)
            && !is_removal
            && snapshot.is_complete(state)
        {
            snapshot.add(state);
        }
        0
    }
}

/// Lua's sort picks its pivots by the clock only in longer lists than this.
const LONGEST_REPEATABLE_SORT: i64 = 100;
/// Lua's sort can notice an invalid order only in lists of at least this length.
const SHORTEST_CHECKED_SORT: usize = 4;

/// `table.sort`, as a stable merge sort.
unsafe extern "C-unwind" fn sort(state: *mut lua_State) -> c_int {
    const LIST: c_int = 1;
    const ORDER: c_int = 2;
    const ITEMS: c_int = 3;
    unsafe {
        ffi::luaL_checktype(state, LIST, ffi::LUA_TTABLE);
        let length = ffi::luaL_len(state, LIST);
        if length < 2 {
            return 0;
        }
        ffi::luaL_argcheck(state, (length < c_int::MAX.into()).into(), LIST, c"array too big".as_ptr());
        ffi::lua_settop(state, ORDER);
        let has_order = ffi::lua_isnil(state, ORDER) == 0;
        if has_order {
            ffi::luaL_checktype(state, ORDER, ffi::LUA_TFUNCTION);
        }
        ffi::lua_createtable(state, length as c_int, 0);
        let room = ffi::lua_newuserdatauv(state, (length as usize).saturating_mul(2 * size_of::<u32>()), 0);
        room.cast::<u32>().write_bytes(0, 2 * length as usize);
        let room = std::slice::from_raw_parts_mut(room.cast::<u32>(), 2 * length as usize);
        let (places, spare) = room.split_at_mut(length as usize);
        for (place, index) in places.iter_mut().zip(1..) {
            *place = index;
            ffi::lua_geti(state, LIST, index.into());
            ffi::lua_rawseti(state, ITEMS, index.into());
        }

        let precedes = |a: u32, b: u32| {
            budget::pay(state, COST_OF_A_STEP);
            let top = ffi::lua_gettop(state);
            ffi::lua_pushvalue(state, ORDER);
            ffi::lua_rawgeti(state, ITEMS, a.into());
            ffi::lua_rawgeti(state, ITEMS, b.into());
            let answer = if has_order {
                ffi::lua_call(state, 2, 1);
                ffi::lua_toboolean(state, -1)
            } else {
                ffi::lua_compare(state, -2, -1, ffi::LUA_OPLT)
            };
            ffi::lua_settop(state, top);
            answer != 0
        };
        let sorted = merge_sort(places, spare, precedes);
        let is_invalid = sorted.len() >= SHORTEST_CHECKED_SORT
            && (precedes(1, 1) || sorted.windows(2).any(|pair| precedes(pair[1], pair[0])));
        for (&place, index) in sorted.iter().zip(1..) {
            ffi::lua_rawgeti(state, ITEMS, place.into());
            ffi::lua_seti(state, LIST, index);
        }
        if !is_invalid {
            return 0;
        }
        if length > LONGEST_REPEATABLE_SORT {
            return ffi::luaL_error(state, c"invalid order function for sorting".as_ptr());
        }
        // Lua accepts many invalid orders, so its own sort decides about this one, working on the copy.
        ffi::lua_copy(state, ITEMS, LIST);
        run_original(state)
    }
}

/// Rust's own sort is not used, because a new release may compare in another order, which a script could see.
fn merge_sort<'a>(
    mut from: &'a mut [u32],
    mut to: &'a mut [u32],
    precedes: impl Fn(u32, u32) -> bool,
) -> &'a [u32] {
    let mut width = 1;
    while width < from.len() {
        for (runs, merged) in from.chunks(2 * width).zip(to.chunks_mut(2 * width)) {
            let (mut left, mut right) = runs.split_at(width.min(runs.len()));
            for slot in merged {
                let takes_right = left.is_empty() || !right.is_empty() && precedes(right[0], left[0]);
                let run = if takes_right { &mut right } else { &mut left };
                (*slot, *run) = (run[0], &run[1..]);
            }
        }
        (from, to, width) = (to, from, 2 * width);
    }
    from
}
