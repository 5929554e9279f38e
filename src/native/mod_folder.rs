//! Reads a mod from a folder.

use std::path::Path;

use anyhow::Result;

use crate::mods::{Files, Mod};

/// Reads the mod in `folder`.
pub fn read(folder: &Path) -> Result<Mod> {
    Mod::read(folder)
}

/// Lists the scripts in `folder` that are not ignored.
pub fn list_scripts(folder: &Path) -> Result<Vec<String>> {
    Files::list_scripts(folder)
}
