//! Runs the mod's `.lua` files, each at most once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Value, Variadic};

use super::heap::{Heap, Maker};
use super::sandbox::Sandbox;
use super::sources::Sources;
use crate::diagnostic::{Diagnostic, Result};

const MAX_FILE_BYTES: usize = 4 << 20;

enum Module {
    Loading,
    Loaded(Value),
}

/// Where a module comes from.
pub(super) enum Loader<'a> {
    File(&'a str),
    /// An entry of `package.preload`.
    Preloaded(Function),
}

pub(super) struct Modules {
    lua: Lua,
    heap: Rc<Heap>,
    sources: Sources,
    /// `package.loaded` and `package.preload`.
    loaded: Table,
    preload: Table,
    /// What `package.loaded` holds at first.
    libraries: Vec<Table>,
    /// A module from `package.preload` is here under its name.
    by_file: RefCell<HashMap<String, Module>>,
}

impl Modules {
    pub fn new(sandbox: &Sandbox, sources: Sources) -> Result<Self> {
        Ok(Self {
            lua: sandbox.lua.clone(),
            heap: sandbox.heap.clone(),
            sources,
            loaded: sandbox.loaded.clone(),
            preload: sandbox.loaded.get::<Table>("package")?.get("preload")?,
            libraries: sandbox.loaded.pairs::<Value, _>().map(|entry| Ok(entry?.1)).collect::<Result<_>>()?,
            by_file: RefCell::default(),
        })
    }

    /// The module of this name. The first time, it is what `load` makes of the module's loader.
    pub fn require(&self, name: &str, load: impl FnOnce(Loader) -> Result<Value>) -> Result<Value> {
        // A file of the mod's own goes before a library of the same name.
        let file = self.file_of(name);
        let known: Value = self.loaded.get(name)?;
        let is_shadowed =
            file.is_ok() && self.libraries.iter().any(|library| known.as_table() == Some(library));
        if !matches!(known, Value::Nil | Value::Boolean(false)) && !is_shadowed {
            return Ok(known);
        }
        let preloaded = self.preload.get::<Value>(name)?.as_function().cloned();
        let file = if preloaded.is_some() { name.to_owned() } else { file? };
        match self.by_file.borrow().get(&file) {
            Some(Module::Loaded(module)) => return Ok(module.clone()),
            Some(Module::Loading) => {
                return Err(Diagnostic::new(format!("`{file}` is required while it is loading"))
                    .help("move what both files need to a third"));
            }
            None => {}
        }
        self.by_file.borrow_mut().insert(file.clone(), Module::Loading);
        let loaded = load(preloaded.map_or(Loader::File(&file), Loader::Preloaded));
        match &loaded {
            Ok(module) => self.by_file.borrow_mut().insert(file, Module::Loaded(module.clone())),
            Err(_) => self.by_file.borrow_mut().remove(&file),
        };
        loaded
    }

    /// As in Lua, `lib.deck` is `lib/deck.lua`, or else `lib/deck/init.lua`.
    fn file_of(&self, name: &str) -> Result<String> {
        let stem = name.trim_start_matches("./").trim_end_matches(".lua").replace('.', "/");
        if stem.split('/').any(str::is_empty) {
            return Err(Diagnostic::new(format!(
                "cannot require `{name}`: it is not inside the mod's folder"
            ))
            .help("copy the file into the mod"));
        }
        let (files, places) = (self.sources.files(), [format!("{stem}.lua"), format!("{stem}/init.lua")]);
        if let Some(file) = places.iter().find(|file| files.contains(file)) {
            return Ok(file.clone());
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
            Loader::File(file) => self.run(file, Some(name))?,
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
    pub fn run(&self, file: &str, required_as: Option<&str>) -> Result<Value> {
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
