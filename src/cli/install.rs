//! `tilemod install` and `tilemod remove`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::choice::path_argument;
use super::mods::{refuse_failures, tell_ignored, with_progress};
use super::output::{say, warn};
use crate::check;
use crate::diagnostic::Diagnostic;
use crate::mods::{Files, Mod};
use crate::native::download::{self, Download};
use crate::native::lookup::{self, Origin};
use crate::native::{Folders, git, install};
use crate::text::{printable, shell_word};

/// Runs `tilemod install`. It installs all the mods in `source`, or none.
pub fn install(source: &Path, force: bool, folders: &Folders) -> Result<()> {
    let ((download, submodules), home) = (fetch(source)?, folders.mods());
    let without_submodules = |error| name_submodules(error, &submodules);
    let mods: Vec<Arc<Mod>> = download.all().map_err(without_submodules)?.into_iter().map(Arc::new).collect();
    if !force {
        refuse_to_replace(&mods, &home)?;
    }
    let checked =
        mods.iter().map(|module| Ok((module.manifest.name.as_str(), checked_files(module, mods.len())?)));
    let checked = checked.collect::<Result<Vec<_>>>().map_err(without_submodules)?;
    let set_aside = install::install(&home, &checked)?;
    mods.iter().try_for_each(|module| tell_installed(module, &home))?;
    tell_set_aside(&set_aside)?;
    tell_settings(&download, source)?;
    if !submodules.is_empty() {
        warn(left_out(&submodules).summary());
    }
    match &checked[..] {
        [(name, _)] => say(format_args!("Play it with: tilemod --mod {name}")),
        _ => say("Choose one from the menu with: tilemod"),
    }
}

/// Opens a folder, a file or a git repository. Also returns the submodules that a repository comes without.
fn fetch(source: &Path) -> Result<(Download, Vec<String>)> {
    if download::exists(source) {
        return Ok((Download::open(source)?, Vec::new()));
    }
    let Some(url) = source.to_str().filter(|text| git::is_url(text)) else {
        bail!(
            Diagnostic::new(format!("there is no folder or file {}", source.display()))
                .help("give a mod's folder, a zip, a page, or a git URL like https://host/path or host:path")
        );
    };
    let commit = git::fetch(url)?;
    Ok((Download::of_commit(commit.zip, Path::new(&commit.name))?, commit.submodules))
}

fn refuse_to_replace(mods: &[Arc<Mod>], home: &Path) -> Result<()> {
    let mut installed = lookup::installed(home);
    let Some(old) = installed.find(|old| mods.iter().any(|new| new.manifest.name == old.name)) else {
        return Ok(());
    };
    let place = old.origin.place().unwrap_or(home).display();
    let outcome = if mods.len() > 1 { ", so none of the mods was installed" } else { "" };
    bail!(
        Diagnostic::new(format!("`{}` is already installed, in {place}{outcome}", old.name))
            .help("add --force to replace it; a copy that you have edited is set aside, not deleted")
    )
}

/// Checks a mod that is one of `total`, and returns the files to install.
fn checked_files(module: &Arc<Mod>, total: usize) -> Result<Files> {
    let files = install::files_to_share(module)?;
    let called = path_argument(files.root());
    let mut findings = with_progress(|progress| check::check_rules(module.clone(), &called, progress));
    // Windows would send `aux.lua` to a device, and call that a success. Other systems hold a name, or say otherwise.
    let unportable = if cfg!(windows) { &mut findings.failures } else { &mut findings.warnings };
    unportable.extend(module.unportable_names());
    refuse_failures(
        module,
        findings,
        if total > 1 { "installed, nor were the others" } else { "installed" },
    )?;
    Ok(files)
}

fn tell_installed(module: &Mod, home: &Path) -> Result<()> {
    let name = &module.manifest.name;
    say(printable(&format!("Installed `{name}` in {}.", home.join(name).display())))?;
    tell_ignored(module)?;
    lookup::named(name, home).try_for_each(|other| match other.origin {
        Origin::Local(path) => say(printable(&format!(
            "From this folder the name leads to {} instead, which comes first.",
            path.display()
        ))),
        Origin::BuiltIn => say(format_args!("It hides the built-in `{name}` until you remove it.")),
        Origin::Installed(_) | Origin::Given(_) => Ok(()),
    })
}

fn tell_settings(download: &Download, source: &Path) -> Result<()> {
    let settings = download.chosen_games().into_iter().map(|(game, _)| game.choices());
    settings.filter(|settings| !settings.is_empty()).try_for_each(|settings| {
        let page = shell_word(&path_argument(source));
        say(printable(&format!("The page's own settings ({settings}) stay in the page: tilemod {page}")))
    })
}

fn name_submodules(error: anyhow::Error, submodules: &[String]) -> anyhow::Error {
    if submodules.is_empty() { error } else { error.context(left_out(submodules)) }
}

fn left_out(submodules: &[String]) -> Diagnostic {
    Diagnostic::new(format!("the repository's submodules (`{}`) were left out", submodules.join("`, `")))
        .help("if the mod needs them, run `git clone --recurse-submodules` yourself and install the folder")
}

/// Runs `tilemod remove`.
pub fn remove(name: &str, folders: &Folders) -> Result<()> {
    let home = folders.mods();
    let old = install::places_of(&home, &[name]);
    if !old.is_empty() {
        let set_aside = install::remove(&home, &old)?;
        say(format_args!("Removed `{name}`. Its saved games stay in the history."))?;
        tell_set_aside(&set_aside)?;
    }
    let remaining = lookup::installed(&home).find(|listing| listing.name == name);
    match remaining.as_ref().and_then(|listing| listing.origin.place()) {
        Some(zip) => bail!(
            Diagnostic::new(format!("`{name}` is still in {}, which holds other mods too", zip.display()))
                .help(format!(
                    "delete that zip, or first unpack its mods with: tilemod install --force {}",
                    shell_word(&zip.to_string_lossy())
                ))
        ),
        None if old.is_empty() => bail!(not_installed(name, &home)),
        None => Ok(()),
    }
}

fn not_installed(name: &str, home: &Path) -> Diagnostic {
    match lookup::named(name, home).next().as_ref().map(|listing| listing.origin.place()) {
        Some(Some(place)) => {
            Diagnostic::new(format!("`{name}` is not installed: it is in {}", place.display()))
                .help("move or delete that yourself")
        }
        Some(None) => Diagnostic::new(format!("`{name}` is built in, so it cannot be removed")),
        None => {
            Diagnostic::unknown("installed mod", name, lookup::installed(home).map(|listing| listing.name))
        }
    }
}

fn tell_set_aside(places: &[PathBuf]) -> Result<()> {
    places.iter().try_for_each(|place| {
        say(printable(&format!("The old copy may hold work of yours, so it is kept in {}.", place.display())))
    })
}
