//! `tilemod mods`.

use serde_json::{Value, json};

use super::{say, say_json, table};
use crate::config::Folders;
use crate::error::Result;
use crate::mods::lookup::{self, Listing};
use crate::text::{printable, shorten};

pub fn run(as_json: bool, folders: &Folders) -> Result<()> {
    let listings = lookup::available(&folders.mods());
    if as_json {
        return say_json(&listings.iter().map(to_json).collect::<Vec<_>>());
    }
    table::print(["NAME", "TITLE", "FROM", "DESCRIPTION"], listings.iter().map(to_row).collect())?;
    say(printable(&format!(
        "Mods are looked up in ./mods, then in {}, then among those built in.",
        folders.mods().display()
    )))
}

fn to_row(listing: &Listing) -> [String; 4] {
    let (title, description) = match &listing.manifest {
        Ok(manifest) => (shorten(&manifest.title, 30), shorten(&manifest.description, 200)),
        Err(error) => ("(broken)".to_owned(), error.summary()),
    };
    [listing.name.clone(), title, listing.origin.to_string(), description]
}

fn to_json(listing: &Listing) -> Value {
    let manifest = listing.manifest.as_ref().ok();
    json!({
        "name": listing.name,
        "title": manifest.map_or(&listing.name, |manifest| &manifest.title),
        "description": manifest.map(|manifest| &manifest.description),
        "version": manifest.map(|manifest| &manifest.version),
        "authors": manifest.map(|manifest| &manifest.authors),
        "license": manifest.map(|manifest| &manifest.license),
        "from": listing.origin.to_string(),
        "path": listing.origin.folder().map(|folder| folder.to_string_lossy()),
        "error": listing.manifest.as_ref().err().map(|error| error.summary()),
    })
}
