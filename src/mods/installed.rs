//! Changes the user's mod folder. What the user made or edited there is never deleted, only set aside.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Files, folder_name, lookup};
use crate::diagnostic::Diagnostic;

/// Holds the fingerprint that a mod had when it was installed.
const RECEIPT: &str = ".installed";
const SET_ASIDE: &str = ".removed";

/// The folders in `installed` that hold a mod of this name.
pub fn folders_of(installed: &Path, name: &str) -> Vec<PathBuf> {
    let named = lookup::installed(installed).filter(|listing| listing.name == name);
    named.filter_map(|listing| listing.origin.folder().map(Path::to_owned)).collect()
}

/// Puts the mod in the place of any of its name, or changes nothing. Returns what was set aside.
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
    files.write(&staged)?;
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

/// Takes these folders out of `installed`. Returns what was set aside.
pub fn remove(installed: &Path, folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    scratch_in(installed)
        .and_then(|scratch| replace(installed, folders, scratch.path(), || Ok(())))
        .with_context(|| format!("cannot write to {}", installed.display()))
}

/// A hidden folder on the same disk, so that a mod comes or goes by one rename.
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
        // Deleting a link leaves what it points to alone.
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

/// A path in `parent` that is named after `folder` and not yet taken.
fn free_place(parent: &Path, folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let name = folder_name(folder);
    let (mut place, mut copies) = (parent.join(&name), 1);
    while place.symlink_metadata().is_ok() {
        copies += 1;
        place = parent.join(format!("{name}-{copies}"));
    }
    Ok(place)
}

/// Whether the folder holds what `install` wrote and nothing else, not even a dotfile.
fn is_as_installed(folder: &Path) -> bool {
    let files = Files::read(folder).and_then(|files| files.with_spare());
    let (Ok(files), Ok(receipt)) = (files, fs::read_to_string(folder.join(RECEIPT))) else {
        return false;
    };
    files.fingerprint() == receipt && count_files(folder).is_ok_and(|all| all == files.iter().count() + 1)
}

fn count_files(folder: &Path) -> io::Result<usize> {
    let count =
        |entry: fs::DirEntry| if entry.file_type()?.is_dir() { count_files(&entry.path()) } else { Ok(1) };
    fs::read_dir(folder)?.map(|entry| count(entry?)).sum()
}
