//! `tilemod new`.

use std::path::Path;

use anyhow::Result;

use super::mods::{find, folder_argument};
use super::output::say;
use crate::mods::scaffold;
use crate::native::config::Folders;
use crate::native::lookup;
use crate::text::{printable, shell_word};

pub fn run(folder: &Path, from: Option<&Path>, folders: &Folders) -> Result<()> {
    let original = from.map(|wanted| find(wanted, folders)).transpose()?;
    let name = scaffold::create(folder, original.as_ref())?;
    let (shown, word) = (printable(&folder.to_string_lossy()), shell_word(&folder_argument(folder)));
    say(format_args!(
        "Made the mod `{name}` in {shown}. Its rules are in rules.lua.\n\n\
         Play it, and see each edit as you save:  tilemod --mod {word}\n\
         Run its tests and some test games:       tilemod check {word}\n\
         Zip it for a friend:                     tilemod pack {word}"
    ))?;
    let is_other = |listing: &lookup::Listing| {
        listing.origin.folder().and_then(|other| other.canonicalize().ok()) != folder.canonicalize().ok()
    };
    match lookup::named(&name, &folders.mods()).find(is_other) {
        Some(other) => say(format_args!(
            "\nThe {} mod `{name}` has the same name, so that name leads to only one of them.\n\
             Set another `name` in mod.toml to keep them apart.",
            other.origin
        )),
        None => Ok(()),
    }
}
