//! The commands that share mods: `pack`, `install` and `remove`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::choice::{find_mod, path_argument};
use super::mods::require_pass;
use super::output::{say, warn};
use crate::diagnostic::Diagnostic;
use crate::mods::Mod;
use crate::native::git::Fetched;
use crate::native::lookup::{self, Origin};
use crate::native::{Folders, archive, disk, install};
use crate::text::{count, grouped, printable, shell_word, shorten};

/// How many characters of the list of ignored files are shown.
const MAX_LIST_LENGTH: usize = 300;

/// Runs `tilemod pack`.
pub fn pack(wanted: &Path, output: Option<&Path>, folders: &Folders) -> Result<()> {
    let module = Arc::new(find_mod(wanted, folders)?);
    let name = &module.manifest.name;
    let usual = PathBuf::from(format!("{name}.zip"));
    let path = match output {
        Some(folder) if folder.is_dir() => folder.join(usual),
        Some(file) => file.to_owned(),
        None => usual,
    };
    let is_replaceable =
        |file: fs::Metadata| file.is_file() && (file.len() == 0 || archive::is_pack_of(&path, name));
    if !path.symlink_metadata().map_or(true, is_replaceable) {
        bail!(
            Diagnostic::new(format!("{} exists, and is not an earlier pack of `{name}`", path.display()))
                .help("move it away, or name another file with -o")
        );
    }
    let files = install::files_to_share(&module)?;
    require_pass(&module, &wanted.to_string_lossy(), "packed")?;
    disk::write_atomically(&path, &archive::pack(name, &files)?)
        .with_context(|| format!("cannot write {}", path.display()))?;
    say(format_args!("Packed `{name}` into {}:", printable(&path.to_string_lossy())))?;
    for (name, bytes) in files.iter() {
        say(format_args!("  {} ({})", printable(name), count(grouped(bytes.len() as i64), "byte")))?;
    }
    tell_ignored(&module)?;
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    say(format_args!("A friend adds it with: tilemod install {}", shell_word(&file)))
}

/// Runs `tilemod install`.
pub fn install(source: &Path, force: bool, folders: &Folders) -> Result<()> {
    let Fetched { module, submodules } = install::fetch(source)?;
    let without_submodules = |error| name_submodules(error, &submodules);
    let (module, home) = (Arc::new(module.map_err(without_submodules)?), folders.mods());
    let name = &module.manifest.name;
    if !force && let Some(old) = install::folders_of(&home, name).first() {
        bail!(
            Diagnostic::new(format!("`{name}` is already installed, in {}", old.display()))
                .help("add --force to replace it; a copy that you have edited is set aside, not deleted")
        );
    }
    let files = install::files_to_share(&module)?;
    let zip = (source.is_file() && module.folder.is_none()).then_some(source);
    require_pass(&module, &path_argument(zip.unwrap_or(module.files.root())), "installed")
        .map_err(without_submodules)?;
    let set_aside = install::install(&home, name, &files)?;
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
            Origin::BuiltIn => say(format_args!("It hides the built-in `{name}` until you remove it."))?,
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

/// Runs `tilemod remove`.
pub fn remove(name: &str, folders: &Folders) -> Result<()> {
    let home = folders.mods();
    let old = install::folders_of(&home, name);
    if old.is_empty() {
        bail!(not_installed(name, &home));
    }
    let set_aside = install::remove(&home, &old)?;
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

fn tell_ignored(module: &Mod) -> Result<()> {
    let mut ignored = module.files.package().ignored();
    ignored.retain(|name| !module.files.contains(name));
    if ignored.is_empty() {
        return Ok(());
    }
    say(format_args!("Left out by .gitignore: {}", printable(&shorten(&ignored.join(", "), MAX_LIST_LENGTH))))
}
