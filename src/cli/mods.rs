//! `tilemod mods`, and how the other commands name a mod.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{say, say_json, say_table, warn};
use crate::mods::{MANIFEST, Manifest, Mod, Options};
use crate::native::config::Folders;
use crate::native::lookup::{self, Listing};
use crate::text::{printable, shorten};

pub fn run(as_json: bool, folders: &Folders) -> Result<()> {
    let listings = lookup::available(&folders.mods());
    if as_json {
        return say_json(&listings.iter().map(to_json).collect::<Vec<_>>());
    }
    say_table(["NAME", "TITLE", "FROM", "DESCRIPTION"], listings.iter().map(to_row).collect())?;
    say(printable(&format!(
        "Mods are looked up in ./mods, then in {}, then among those built in.",
        folders.mods().display()
    )))
}

fn description(manifest: &Manifest) -> String {
    manifest.description(manifest.default_preset().map_or(&Options::new(), |preset| &preset.options))
}

fn to_row(listing: &Listing) -> [String; 4] {
    let (title, description) = match &listing.manifest {
        Ok(manifest) => (shorten(&manifest.title, 30), shorten(&description(manifest), 200)),
        Err(error) => ("(broken)".to_owned(), error.summary()),
    };
    [listing.name.clone(), title, listing.origin.to_string(), description]
}

fn to_json(listing: &Listing) -> Value {
    let manifest = listing.manifest.as_ref().ok();
    json!({
        "name": listing.name,
        "title": manifest.map_or(&listing.name, |manifest| &manifest.title),
        "description": manifest.map(description),
        "version": manifest.map(|manifest| &manifest.version),
        "authors": manifest.map(|manifest| &manifest.authors),
        "license": manifest.map(|manifest| &manifest.license),
        "from": listing.origin.to_string(),
        "path": listing.origin.folder().map(|folder| folder.to_string_lossy()),
        "error": listing.manifest.as_ref().err().map(|error| error.summary()),
    })
}

/// Loads a mod, and warns if its name has led away from a folder that may have been meant.
pub fn find(wanted: &Path, folders: &Folders) -> Result<Mod> {
    let module = lookup::find(wanted, &folders.mods())?;
    let real = |folder: &Path| folder.canonicalize().ok();
    if wanted.join(MANIFEST).is_file() && module.folder.as_deref().and_then(real) != real(wanted) {
        let name = &module.manifest.name;
        warn(format_args!(
            "Using the `{name}` that `tilemod mods` lists. For the folder here, write ./{name}"
        ));
    }
    if let Some(notice) = lookup::replacement_notice(&module)
        && Manifest::is_name(&wanted.to_string_lossy())
    {
        warn(notice);
    }
    Ok(module)
}

/// A path as an argument that cannot be taken for a mod's name.
pub fn folder_argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if Manifest::is_name(&text) || text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
}
