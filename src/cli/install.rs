//! `tilemod install` and `tilemod remove`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::check::require_pass;
use super::mods::folder_argument;
use super::output::{say, warn};
use super::pack::tell_ignored;
use crate::diagnostic::Diagnostic;
use crate::mods::git::Fetched;
use crate::mods::{Mod, git, installed};
use crate::native::config::Folders;
use crate::native::lookup::{self, Origin};
use crate::text::printable;

pub fn install(source: &Path, force: bool, folders: &Folders) -> Result<()> {
    let Fetched { module, submodules } = fetch(source)?;
    let without_submodules = |error| name_submodules(error, &submodules);
    let (module, home) = (Arc::new(module.map_err(without_submodules)?), folders.mods());
    let name = &module.manifest.name;
    if !force && let Some(old) = installed::folders_of(&home, name).first() {
        bail!(
            Diagnostic::new(format!("`{name}` is already installed, in {}", old.display()))
                .help("add --force to replace it; a copy that you have edited is set aside, not deleted")
        );
    }
    let files = module.files_to_share()?;
    let zip = (source.is_file() && module.folder.is_none()).then_some(source);
    require_pass(&module, &folder_argument(zip.unwrap_or(module.files.root())), "installed")
        .map_err(without_submodules)?;
    let set_aside = installed::install(&home, name, &files)?;
    say(printable(&format!("Installed `{name}` in {}.", home.join(name).display())))?;
    tell_ignored(&module)?;
    tell_set_aside(&set_aside)?;
    if !submodules.is_empty() {
        warn(left_out(&submodules).summary());
    }
    for other in lookup::named(name, &home) {
        match other.origin {
            Origin::Local(folder) => say(printable(&format!(
                "From this folder the name leads to {} instead, which comes first.",
                folder.display()
            )))?,
            Origin::BuiltIn(_) => say(format_args!("It hides the built-in `{name}` until you remove it."))?,
            Origin::Installed(_) => {}
        }
    }
    say(format_args!("Play it with: tilemod --mod {name}"))
}

fn name_submodules(error: anyhow::Error, submodules: &[String]) -> anyhow::Error {
    if submodules.is_empty() { error } else { error.context(left_out(submodules)) }
}

fn left_out(submodules: &[String]) -> Diagnostic {
    Diagnostic::new(format!("the repository's submodules (`{}`) were left out", submodules.join("`, `")))
        .help("if the mod needs them, run `git clone --recurse-submodules` yourself and install the folder")
}

fn fetch(source: &Path) -> Result<Fetched> {
    let whole = |module| Ok(Fetched { module, submodules: Vec::new() });
    match source.to_str() {
        _ if source.is_dir() => whole(Mod::find_in(source)),
        _ if source.is_file() => whole(lookup::from_file(source)),
        Some(url) if git::is_url(url) => git::fetch(url),
        _ => {
            bail!(
                Diagnostic::new(format!("there is no folder or zip {}", source.display()))
                    .help("give a mod's folder, a zip, or a git URL like https://host/path or host:path")
            )
        }
    }
}

pub fn remove(name: &str, folders: &Folders) -> Result<()> {
    let home = folders.mods();
    let old = installed::folders_of(&home, name);
    if old.is_empty() {
        bail!(not_installed(name, &home));
    }
    let set_aside = installed::remove(&home, &old)?;
    say(format_args!("Removed `{name}`. Its saved games stay in the history."))?;
    tell_set_aside(&set_aside)
}

fn not_installed(name: &str, home: &Path) -> Diagnostic {
    match lookup::named(name, home).next().as_ref().map(|listing| listing.origin.folder()) {
        Some(Some(folder)) => {
            Diagnostic::new(format!("`{name}` is not installed: it is in {}", folder.display()))
                .help("move or delete that folder yourself")
        }
        Some(None) => Diagnostic::new(format!("`{name}` is built in, so it cannot be removed")),
        None => {
            Diagnostic::unknown("installed mod", name, lookup::installed(home).map(|listing| listing.name))
        }
    }
}

fn tell_set_aside(folders: &[PathBuf]) -> Result<()> {
    folders.iter().try_for_each(|folder| {
        say(printable(&format!(
            "The old copy may hold work of yours, so it is kept in {}.",
            folder.display()
        )))
    })
}
