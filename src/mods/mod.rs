//! Mods as data: their files and manifests, and where they are found. Nothing here runs Lua.

mod best;
pub mod cases;
mod files;
mod look;
pub mod lookup;
mod manifest;
mod options;
mod variant;

use std::path::{Path, PathBuf};

pub use best::Best;
pub use files::Files;
pub use look::{Look, Rgb};
pub use manifest::{Action, Manifest};
pub use options::{OptionSpec, OptionValue, Options};
pub use variant::Variant;

use crate::error::Result;

pub const MANIFEST: &str = "mod.toml";
pub const RULES: &str = "rules.lua";
pub const TESTS: &str = "tests.toml";

/// A mod, wholly in memory: later edits to its folder do not reach it.
#[derive(Debug)]
pub struct Mod {
    pub manifest: Manifest,
    pub files: Files,
    /// The folder it was read from, unless it is built in or came from a save.
    pub folder: Option<PathBuf>,
}

impl Mod {
    /// `default_name` serves when the manifest gives none.
    pub fn new(files: Files, default_name: &str) -> Result<Self> {
        let manifest = Manifest::parse(&files.source(MANIFEST)?, default_name)?;
        Ok(Self { manifest, files, folder: None })
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let read = Self::new(Files::read(folder)?, &folder_name(folder))?;
        Ok(Self { folder: Some(folder.to_owned()), ..read })
    }
}

/// The last part of the path, also when that is written `.`.
fn folder_name(folder: &Path) -> String {
    let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    name(folder).or_else(|| name(&folder.canonicalize().ok()?)).unwrap_or_default()
}
