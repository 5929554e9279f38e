//! A Lua with only the harmless part of its library, and the loading of a mod's files into it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{
    FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, ObjectLike, StdLib, Table, Value, Variadic,
};

use super::errors::{HOST_CHUNK, Sources};
use super::heap::{self, Heap, Maker};
use super::stack::closure;
use super::{budget, library, order, pattern, portable, proxy};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::RULES;
use crate::mods::files_of_module;

/// The libraries that a mod has.
pub const LIBRARIES: [&str; 5] = ["coroutine", "math", "string", "table", "utf8"];
/// The globals that are removed. Lua's `io`, `os` and `package` are never loaded.
const REMOVED: [&str; 6] = ["collectgarbage", "debug", "dofile", "load", "loadfile", "warn"];
/// The tables of `lua/stand_ins.lua` that can be globals. `debug` cannot, because mods use that name for a switch.
pub const STAND_INS: [&str; 3] = ["io", "os", "package"];

const MAX_FILE_BYTES: usize = 4 << 20;

pub struct Sandbox {
    pub lua: Lua,
    pub heap: Rc<Heap>,
    pub sources: Sources,
    /// What `lua/proxies.lua` and `lua/audit.lua` returned.
    pub proxies: Table,
    pub audit: Table,
    /// `package.loaded` and `package.preload`.
    pub loaded: Table,
    preload: Table,
    /// The tables that `package.loaded` holds at first.
    pub libraries: Vec<Table>,
    /// Lua's real `debug` library, which no script can reach.
    debug: Table,
    /// Each file that has been required. A module from `package.preload` is here under its name.
    modules: RefCell<HashMap<String, Module>>,
}

enum Module {
    Loading,
    Loaded(Value),
}

/// Where a module comes from.
pub enum Loader<'a> {
    File(&'a str),
    /// An entry of `package.preload`.
    Preloaded(Function),
}

impl Sandbox {
    pub fn new(sources: Sources) -> Result<Self> {
        let libraries =
            StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::DEBUG;
        // SAFETY: `debug` is the one unsafe library here, and it leaves the globals before a mod runs.
        let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::default()) };
        let (heap, globals) = (Heap::attach(&lua), lua.globals());
        heap::rename_mode(&lua)?;

        // The host's own Lua gets the globals as they came, in a table that no mod can reach.
        let host = copy(&lua, &globals)?;
        let off_budget = budget::off_budget(&lua)?;
        let [length, set_metatable, numbered_like] =
            [proxy::length, proxy::replace_metatable, heap::table_numbered_like]
                .map(|it| closure(&lua, it, ()));
        let arguments = (proxy::ENTRIES, length?, set_metatable?, numbered_like?, &off_budget);
        let proxies: Table = run_host_code(&lua, &host, include_str!("lua/proxies.lua"), arguments)?;
        let audit = run_host_code(&lua, &host, include_str!("lua/audit.lua"), (&proxies, &off_budget))?;

        for install in [library::install, portable::install, proxy::install, order::install, pattern::install]
        {
            install(&lua)?;
        }
        for name in REMOVED {
            globals.raw_remove(name)?;
        }
        globals.get::<Table>("string")?.raw_remove("dump")?;
        globals.get::<Table>("math")?.raw_remove("randomseed")?;
        number_functions(&heap, &globals)?;

        let loaded: Table = run_host_code(&lua, &host, include_str!("lua/stand_ins.lua"), ())?;
        // Lua's errors look up a function's name here. They read raw, and must not depend on what a mod adds.
        let names: Table = lua.named_registry_value("_LOADED")?;
        for name in LIBRARIES.into_iter().chain(["_G"]) {
            let library: Table = globals.get(name)?;
            names.set(name, copy(&lua, &library)?)?;
            loaded.set(name, library)?;
        }
        // The stand-ins are for libraries. In a mod without any, an error helps more than a clock that stands still.
        if sources.files().iter().any(|(name, _)| name.ends_with(".lua") && name != RULES) {
            for name in STAND_INS {
                globals.set(name, loaded.get::<Table>(name)?)?;
            }
        }
        let preload = loaded.get::<Table>("package")?.get("preload")?;
        let libraries = loaded.pairs::<Value, _>().map(|entry| Ok(entry?.1)).collect::<Result<_>>()?;
        let (debug, modules) = (host.get("debug")?, RefCell::default());
        Ok(Self { lua, heap, sources, proxies, audit, loaded, preload, libraries, debug, modules })
    }

    /// The name of a Lua function's first parameter.
    pub fn first_parameter(&self, function: &Function) -> Result<Option<String>> {
        Ok(self.debug.call_function("getlocal", (function, 1))?)
    }

    /// The module of this name. If it has not been loaded yet, `load` is called to run its loader.
    pub fn require(&self, name: &str, load: impl FnOnce(Loader) -> Result<Value>) -> Result<Value> {
        // A file of the mod's own takes precedence over a library of the same name.
        let file = self.file_of(name);
        let known: Value = self.loaded.get(name)?;
        let is_shadowed =
            file.is_ok() && self.libraries.iter().any(|library| known.as_table() == Some(library));
        if !matches!(known, Value::Nil | Value::Boolean(false)) && !is_shadowed {
            return Ok(known);
        }
        let preloaded = self.preload.get::<Value>(name)?.as_function().cloned();
        let file = if preloaded.is_some() { name.to_owned() } else { file? };
        match self.modules.borrow().get(&file) {
            Some(Module::Loaded(module)) => return Ok(module.clone()),
            Some(Module::Loading) => {
                return Err(Diagnostic::new(format!("`{file}` is required while it is loading"))
                    .help("move what both files need to a third"));
            }
            None => {}
        }
        self.modules.borrow_mut().insert(file.clone(), Module::Loading);
        let loaded = load(preloaded.map_or(Loader::File(&file), Loader::Preloaded));
        match &loaded {
            Ok(module) => self.modules.borrow_mut().insert(file, Module::Loaded(module.clone())),
            Err(_) => self.modules.borrow_mut().remove(&file),
        };
        loaded
    }

    fn file_of(&self, name: &str) -> Result<String> {
        let (files, places) = (self.sources.files(), files_of_module(name));
        if places[1].split('/').any(str::is_empty) {
            return Err(Diagnostic::new(format!(
                "cannot require `{name}`: it is not inside the mod's folder"
            ))
            .help("copy the file into the mod"));
        }
        if let Some(file) = places.iter().find_map(|file| files.spelling_of(file)) {
            return Ok(file.to_owned());
        }
        let help = places.iter().find_map(|file| files.why_missing(file));
        let help =
            help.unwrap_or("`require` takes the mod's own .lua files, and follows no links".to_owned());
        let [file, init] = places;
        Err(Diagnostic::new(format!("cannot require `{name}`: the mod has no file `{file}` or `{init}`"))
            .help(help))
    }

    /// As in Lua, a loader that returns nothing may have put its module in `package.loaded`.
    pub fn run_loader(&self, name: &str, loader: Loader) -> Result<Value> {
        let returned = match loader {
            Loader::File(file) => self.run_file(file, Some(name))?,
            Loader::Preloaded(function) => {
                self.call(&function, vec![name, ":preload:"]).map_err(|error| self.sources.explain(&error))?
            }
        };
        let module = if returned.is_nil() { self.loaded.get(name)? } else { returned };
        Ok(if module.is_nil() { Value::Boolean(true) } else { module })
    }

    fn call(&self, loader: &Function, arguments: Vec<&str>) -> mlua::Result<Value> {
        self.heap.making(Maker::File, || loader.call(Variadic::from(arguments)))
    }

    /// Runs the top level of a file. A module's `...` is the name that it was required by, and its file.
    pub fn run_file(&self, file: &str, required_as: Option<&str>) -> Result<Value> {
        let source = self.sources.files().source(file)?;
        if source.text.len() > MAX_FILE_BYTES {
            return Err(Diagnostic::new(format!("{} is larger than 4 MiB", source.name))
                .help("split it, and load the parts with `require`"));
        }
        // Lua's own file loader skips a `#!` line.
        let shebang = if source.text.starts_with('#') { "--" } else { "" };
        let arguments = match required_as {
            Some(name) => vec![name, file],
            None => Vec::new(),
        };
        self.lua
            .load(format!("{shebang}{}", source.text))
            .set_name(format!("@{file}"))
            .set_mode(ChunkMode::Text)
            .into_function()
            .and_then(|function| self.call(&function, arguments))
            .map_err(|error| self.sources.explain(&error).at_line(&source, 1, None))
    }
}

fn copy(lua: &Lua, table: &Table) -> Result<Table> {
    let copy = lua.create_table()?;
    table.for_each(|name: Value, value: Value| copy.set(name, value))?;
    Ok(copy)
}

fn run_host_code<T: FromLuaMulti>(
    lua: &Lua,
    globals: &Table,
    code: &str,
    arguments: impl IntoLuaMulti,
) -> Result<T> {
    Ok(lua.load(code).set_name(format!("={HOST_CHUNK}")).set_environment(globals.clone()).call(arguments)?)
}

/// Gives serial numbers to the library's C functions, which Lua does not allocate.
fn number_functions(heap: &Heap, library: &Table) -> mlua::Result<()> {
    heap.number(library.to_pointer());
    let mut entries: Vec<(String, Value)> = library.pairs().collect::<mlua::Result<_>>()?;
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    for (_, value) in entries {
        match value {
            Value::Function(function) => heap.number(function.to_pointer()),
            Value::Table(inner) if inner != *library => number_functions(heap, &inner)?,
            _ => {}
        }
    }
    Ok(())
}
