//! A Lua with only the harmless part of its library, changed so that it does the same on every run.

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, ObjectLike, StdLib, Table, Value};

use super::{cover, guard};
use crate::diagnostic::Result;
use crate::mods::Files;
use crate::text::decode;

/// How errors and tracebacks name the host's own Lua.
pub(super) const HOST_CHUNK: &str = "[tilemod]";

/// Taken out of the libraries that are loaded. `io`, `os`, `package` and `coroutine` never are.
const REMOVED: [&str; 6] = ["collectgarbage", "debug", "dofile", "load", "loadfile", "warn"];

pub(super) struct Sandbox {
    pub lua: Lua,
    /// Lua's globals as they came, for the host's own code. A mod can neither reach nor change this table.
    host_globals: Table,
    /// What the files in `lua/` returned.
    pub covers: Table,
    pub audit: Table,
    pub reuse: Function,
    collector: Function,
}

impl Sandbox {
    /// For a mod of these files.
    pub fn new(files: &Files) -> Result<Self> {
        let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::DEBUG;
        // SAFETY: `debug` is the one unsafe library here, and it leaves the globals before a mod runs.
        let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::default()) };
        let host_globals = lua.create_table()?;
        lua.globals().for_each(|name: Value, value: Value| host_globals.set(name, value))?;

        let for_covers = (cover::ENTRIES, cover::length_function(&lua)?);
        let covers: Table = run(&lua, &host_globals, include_str!("lua/covers.lua"), for_covers)?;
        let audit: Table = run(&lua, &host_globals, include_str!("lua/audit.lua"), &covers)?;
        let reuse = run(
            &lua,
            &host_globals,
            include_str!("lua/reuse.lua"),
            (&covers, audit.get::<Function>("differs")?),
        )?;
        let expect: Function = run(&lua, &host_globals, include_str!("lua/expect.lua"), ())?;
        run::<()>(&lua, &host_globals, include_str!("lua/order.lua"), (&covers, &expect))?;
        let collector: Function =
            run(&lua, &host_globals, include_str!("lua/sandbox.lua"), (&covers, &expect))?;
        lua.set_named_registry_value(&guard::COLLECTOR.to_string_lossy(), &collector)?;
        guard::make_patterns_interruptible(&lua)?;

        for name in REMOVED {
            lua.globals().raw_remove(name)?;
        }
        lua.globals().get::<Table>("string")?.raw_remove("dump")?;
        lua.globals().get::<Table>("math")?.raw_remove("randomseed")?;
        lua.set_memory_limit(guard::MAX_MEMORY)?;
        if files.iter().any(|(name, bytes)| name.ends_with(".lua") && decode(bytes).contains("__mode")) {
            // `sandbox.lua` says why.
            lua.gc_stop();
        }
        Ok(Self { lua, host_globals, covers, audit, reuse, collector })
    }

    pub fn first_parameter(&self, function: &Function) -> Result<Option<String>> {
        Ok(self.host_globals.get::<Table>("debug")?.call_function("getlocal", (function, 1))?)
    }

    /// Collects garbage if that is left to the host, and due. The guard does so too, but only in a long call.
    pub fn collect_garbage(&self) -> Result<()> {
        if !self.lua.gc_is_running() {
            guard::exempt(|| self.collector.call::<()>(()))?;
        }
        Ok(())
    }
}

fn run<T: FromLuaMulti>(lua: &Lua, globals: &Table, code: &str, arguments: impl IntoLuaMulti) -> Result<T> {
    Ok(lua.load(code).set_name(format!("={HOST_CHUNK}")).set_environment(globals.clone()).call(arguments)?)
}
