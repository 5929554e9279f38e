//! A Lua with only the harmless part of its library, changed so that it does the same on every run.

use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, ObjectLike, StdLib, Table, Value};

use super::heap::Heap;
use super::{cover, guard, library};
use crate::diagnostic::Result;
use crate::mods::{Files, RULES};

/// How errors and tracebacks name the host's own Lua.
pub(super) const HOST_CHUNK: &str = "[tilemod]";

/// The libraries that a mod has.
pub(super) const LIBRARIES: [&str; 5] = ["coroutine", "math", "string", "table", "utf8"];
/// Taken out of the libraries that are loaded. Lua's `io`, `os` and `package` never are.
const REMOVED: [&str; 6] = ["collectgarbage", "debug", "dofile", "load", "loadfile", "warn"];
/// The tables of `lua/stand_ins.lua` that can be globals. `debug` cannot: mods use that name for a switch.
pub(super) const STAND_INS: [&str; 3] = ["io", "os", "package"];

pub(super) struct Sandbox {
    pub lua: Lua,
    pub heap: Rc<Heap>,
    /// Lua's globals as they came, for the host's own code. A mod can neither reach nor change this table.
    host_globals: Table,
    /// `package.loaded`.
    pub loaded: Table,
    /// What the files in `lua/` returned.
    pub covers: Table,
    pub audit: Table,
    pub reuse: Function,
}

impl Sandbox {
    /// For a mod of these files.
    pub fn new(files: &Files) -> Result<Self> {
        let libraries =
            StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::DEBUG;
        // SAFETY: `debug` is the one unsafe library here, and it leaves the globals before a mod runs.
        let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::default()) };
        let (heap, globals) = (Heap::attach(&lua), lua.globals());
        let host_globals = copy(&lua, &globals)?;

        let off_budget = guard::off_budget(&lua)?;
        let (length, set_metatable) = (cover::length_function(&lua)?, library::unchecked_setmetatable(&lua)?);
        let for_covers = (cover::ENTRIES, length, set_metatable, &off_budget);
        let covers: Table = run(&lua, &host_globals, include_str!("lua/covers.lua"), for_covers)?;
        let audit: Table = run(&lua, &host_globals, include_str!("lua/audit.lua"), (&covers, &off_budget))?;
        let for_reuse = (&covers, audit.get::<Function>("differs")?, Heap::stand_in(&lua)?, &off_budget);
        let reuse = run(&lua, &host_globals, include_str!("lua/reuse.lua"), for_reuse)?;

        library::install(&lua)?;
        for name in REMOVED {
            globals.raw_remove(name)?;
        }
        globals.get::<Table>("string")?.raw_remove("dump")?;
        globals.get::<Table>("math")?.raw_remove("randomseed")?;
        library::number(&heap, &globals)?;

        let loaded = lua.create_table()?;
        run::<()>(&lua, &host_globals, include_str!("lua/stand_ins.lua"), &loaded)?;
        // Lua's errors find a function's name here. They read raw, and must not depend on what a mod adds.
        let names: Table = lua.named_registry_value("_LOADED")?;
        for name in LIBRARIES.into_iter().chain(["_G"]) {
            let library: Table = globals.get(name)?;
            names.set(name, copy(&lua, &library)?)?;
            loaded.set(name, library)?;
        }
        // The stand-ins are for libraries. Without one, an error is more help than a clock that stands still.
        if files.iter().any(|(name, _)| name.ends_with(".lua") && name != RULES) {
            for name in STAND_INS {
                globals.set(name, loaded.get::<Table>(name)?)?;
            }
        }
        Ok(Self { lua, heap, host_globals, loaded, covers, audit, reuse })
    }

    pub fn first_parameter(&self, function: &Function) -> Result<Option<String>> {
        Ok(self.host_globals.get::<Table>("debug")?.call_function("getlocal", (function, 1))?)
    }
}

fn copy(lua: &Lua, table: &Table) -> Result<Table> {
    let copy = lua.create_table()?;
    table.for_each(|name: Value, value: Value| copy.set(name, value))?;
    Ok(copy)
}

fn run<T: FromLuaMulti>(lua: &Lua, globals: &Table, code: &str, arguments: impl IntoLuaMulti) -> Result<T> {
    Ok(lua.load(code).set_name(format!("={HOST_CHUNK}")).set_environment(globals.clone()).call(arguments)?)
}
