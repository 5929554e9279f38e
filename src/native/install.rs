//! Installs and removes mods. What the user has made or edited in the mod folder is set aside, never deleted.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::disk::{file_name, write_new};
use super::git::{self, Fetched};
use super::{archive, gitignore, lookup, mod_folder};
use crate::diagnostic::Diagnostic;
use crate::mods::{Files, MANIFEST, Mod};

/// The file that holds the fingerprint that a mod had when it was installed.
const RECEIPT: &str = ".installed";
/// The folder that edited mods are moved to.
const SET_ASIDE: &str = ".removed";

/// Reads the mod to install from a folder, a zip or a git repository.
pub fn fetch(source: &Path) -> Result<Fetched> {
    let module = match source.to_str() {
        _ if source.is_dir() => find_in(source),
        _ if source.is_file() => lookup::from_file(source),
        Some(url) if git::is_url(url) => return git::fetch(url),
        _ => bail!(
            Diagnostic::new(format!("there is no folder or zip {}", source.display()))
                .help("give a mod's folder, a zip, or a git URL like https://host/path or host:path")
        ),
    };
    Ok(Fetched { module, submodules: Vec::new() })
}

/// Reads the mod in an unpacked download, which may have it in a folder further in.
fn find_in(download: &Path) -> Result<Mod> {
    let mut folder = download.to_owned();
    if !folder.join(MANIFEST).exists() {
        let mut names = Vec::new();
        mod_folder::walk(download, |name| {
            // Nothing inside a mod can be the outermost mod, so its folders need not be searched.
            let is_in_mod = download.join(&name).with_file_name(MANIFEST).exists();
            names.push(name);
            Ok(!is_in_mod)
        })?;
        folder.extend(archive::mod_root(download, names.iter().map(String::as_str))?.split_terminator('/'));
    }
    mod_folder::read_as(&folder, archive::plain_name(&file_name(&folder)))
}

/// Loads the files that `pack` and `install` pass on: all but earlier packs and what `.gitignore` leaves out.
pub fn files_to_share(module: &Mod) -> Result<Files> {
    let (mut shared, ignored) = (Files::new(module.files.root()), module.files.package().ignored());
    for (name, bytes) in module.files.with_all()?.iter().filter(|(_, bytes)| !archive::is_pack(bytes)) {
        // Whoever made a zip or a commit has already decided to send the files that the rules need.
        if module.folder.is_some() && gitignore::is_listed(name, &ignored) {
            bail!(
                Diagnostic::new(format!("the mod needs `{name}`, but a .gitignore leaves it out"))
                    .help("take it off that list, or make the mod do without it")
            );
        }
        shared.add(name, bytes)?;
    }
    Ok(shared)
}

/// Lists the folders in `installed` that hold a mod of this name.
pub fn folders_of(installed: &Path, name: &str) -> Vec<PathBuf> {
    let named = lookup::installed(installed).filter(|listing| listing.name == name);
    named.filter_map(|listing| listing.origin.folder().map(Path::to_owned)).collect()
}

/// Installs a mod in place of any with its name, or fails and changes nothing. Returns the folders set aside.
pub fn install(installed: &Path, name: &str, files: &Files) -> Result<Vec<PathBuf>> {
    let (target, old) = (installed.join(name), folders_of(installed, name));
    if target.symlink_metadata().is_ok() && !old.contains(&target) {
        bail!(
            Diagnostic::new(format!("{} is in the way, and is not this mod", target.display()))
                .help("rename it, or move it elsewhere")
        );
    }
    let unwritable = || format!("cannot write to {}", installed.display());
    let scratch = scratch_in(installed).with_context(unwritable)?;
    let staged = scratch.path().join("new");
    for (name, bytes) in files.iter() {
        write_new(&staged.join(name), bytes)
            .with_context(|| format!("cannot copy {}", files.root().join(name).display()))?;
    }
    fs::write(staged.join(RECEIPT), files.fingerprint()).with_context(unwritable)?;
    // No rename can replace a folder. So the new one first moves in beside the old, under a name that leads to the
    // same mod. Wherever the process is killed, one of the two is found.
    let mut beside = installed.join(format!("{name}+"));
    while beside.symlink_metadata().is_ok() {
        beside.as_mut_os_string().push("+");
    }
    fs::rename(&staged, &beside).with_context(unwritable)?;
    let set_aside = replace(installed, &old, scratch.path(), || fs::rename(&beside, &target));
    if set_aside.is_err() {
        fs::rename(&beside, &staged).ok();
    }
    set_aside.with_context(unwritable)
}

/// Takes these folders out of `installed`. Returns those that were set aside.
pub fn remove(installed: &Path, folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    scratch_in(installed)
        .and_then(|scratch| replace(installed, folders, scratch.path(), || Ok(())))
        .with_context(|| format!("cannot write to {}", installed.display()))
}

/// Makes a hidden folder on the same disk, so that a mod can be moved in or out by one rename.
fn scratch_in(installed: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(installed)?;
    tempfile::tempdir_in(installed)
}

/// Moves the `old` folders away and calls `arrive`. If anything fails, they are moved back.
fn replace(
    installed: &Path,
    old: &[PathBuf],
    bin: &Path,
    arrive: impl FnOnce() -> io::Result<()>,
) -> io::Result<Vec<PathBuf>> {
    let mut moved: Vec<(&Path, PathBuf)> = Vec::new();
    let leave = old.iter().try_for_each(|folder| {
        // A link is safe to delete, since that leaves its target alone.
        let is_ours = folder.is_symlink() || is_as_installed(folder);
        let place = free_place(&if is_ours { bin.to_owned() } else { installed.join(SET_ASIDE) }, folder)?;
        fs::rename(folder, &place)?;
        moved.push((folder, place));
        Ok(())
    });
    if let Err(why) = leave.and_then(|()| arrive()) {
        moved.iter().try_for_each(|(folder, place)| fs::rename(place, folder))?;
        return Err(why);
    }
    Ok(moved.into_iter().map(|(_, place)| place).filter(|place| !place.starts_with(bin)).collect())
}

/// Finds a path in `parent` that is named after `folder` and is not taken.
fn free_place(parent: &Path, folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let name = file_name(folder);
    let (mut place, mut copies) = (parent.join(&name), 1);
    while place.symlink_metadata().is_ok() {
        copies += 1;
        place = parent.join(format!("{name}-{copies}"));
    }
    Ok(place)
}

/// Returns whether the folder holds what [`install`] wrote and nothing else, not even a dotfile.
fn is_as_installed(folder: &Path) -> bool {
    let files = mod_folder::open(folder).and_then(|files| files.with_all());
    let (Ok(files), Ok(receipt)) = (files, fs::read_to_string(folder.join(RECEIPT))) else {
        return false;
    };
    let mut on_disk = WalkDir::new(folder).into_iter();
    let count =
        on_disk.try_fold(0, |count, entry| Some(count + usize::from(!entry.ok()?.file_type().is_dir())));
    files.fingerprint() == receipt && count == Some(files.iter().count() + 1)
}
