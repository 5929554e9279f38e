//! Mods as data: their files and manifests, and where they are found. Nothing here runs Lua.

pub mod archive;
mod best;
pub mod cases;
mod colour;
mod download;
mod files;
pub mod git;
pub mod installed;
mod look;
pub mod lookup;
mod manifest;
mod options;
pub mod scaffold;
mod sides;
mod variant;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use best::Best;
pub use colour::Rgb;
pub use files::Files;
pub use look::Look;
#[cfg(test)]
pub use manifest::HOST_KEYS;
pub use manifest::{Action, Art, HEX_KEYS, Manifest, Picture};
pub use options::{OptionSpec, OptionValue, Options};
pub use sides::Sides;
pub use variant::Variant;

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

    /// Like [`read`](Self::read), for a download: the mod may be in a folder further in.
    pub fn find_in(folder: &Path) -> Result<Self> {
        let mut folder = folder.to_owned();
        if !folder.join(MANIFEST).exists() {
            let names = download::names_down_to_manifest(&folder)?;
            folder
                .extend(download::mod_root(&folder, names.iter().map(String::as_str))?.split_terminator('/'));
        }
        let read = Self::new(Files::read(&folder)?, download::plain_name(&folder_name(&folder)))?;
        Ok(Self { folder: Some(folder), ..read })
    }
}

/// The last part of the path, also when that is written `.`.
fn folder_name(folder: &Path) -> String {
    let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    name(folder).or_else(|| name(&folder.canonicalize().ok()?)).unwrap_or_default()
}
