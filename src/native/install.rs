//! Puts mods into the user's mod folder, and takes them out.
//!
//! What the user has made, edited or dropped in there is set aside, never deleted.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::disk::{file_name, write_new};
use super::{archive, gitignore, lookup, mod_folder, web_page};
use crate::diagnostic::Diagnostic;
use crate::mods::{Files, Mod};

/// The file that holds the fingerprint that a mod had when it was installed.
const RECEIPT: &str = ".installed";
/// The folder that edited mods are moved to.
const SET_ASIDE: &str = ".removed";

/// Loads the files that `pack` and `install` pass on: all but earlier packs and pages, and what `.gitignore` leaves out.
pub fn files_to_share(module: &Mod) -> Result<Files> {
    let (mut shared, ignored) = (Files::new(module.files.root()), module.files.package().ignored());
    let is_output = |name: &str, bytes| {
        archive::is_pack(bytes)
            || ([".html", ".htm"].iter().any(|end| name.ends_with(end)) && web_page::has_games(bytes))
    };
    let all = module.files.with_all()?;
    for (name, bytes) in all.iter().filter(|(name, bytes)| !is_output(name, bytes)) {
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

/// Lists the folders and zips in `installed` that hold mods of these names, and no other mod.
pub fn places_of(installed: &Path, names: &[&str]) -> Vec<PathBuf> {
    let (mut ours, mut others) = (BTreeSet::new(), BTreeSet::new());
    for listing in lookup::installed(installed) {
        let places = if names.contains(&listing.name.as_str()) { &mut ours } else { &mut others };
        let outermost =
            listing.origin.path().and_then(|path| path.ancestors().find(|it| it.parent() == Some(installed)));
        places.extend(outermost.map(Path::to_owned));
    }
    ours.difference(&others).cloned().collect()
}

/// Installs mods in place of any with their names, or fails and changes nothing. Returns what was set aside.
pub fn install(installed: &Path, mods: &[(&str, Files)]) -> Result<Vec<PathBuf>> {
    let names: Vec<&str> = mods.iter().map(|&(name, _)| name).collect();
    let old = places_of(installed, &names);
    let is_in_the_way = |target: &PathBuf| target.symlink_metadata().is_ok() && !old.contains(target);
    if let Some(target) = names.iter().map(|name| installed.join(name)).find(is_in_the_way) {
        bail!(
            Diagnostic::new(format!("{} is in the way, and is not this mod", target.display()))
                .help("rename it, or move it elsewhere")
        );
    }
    let scratch = scratch_in(installed).with_context(|| unwritable(installed))?;
    let (staged, bin) = (scratch.path().join("new"), scratch.path().join("old"));
    for (name, files) in mods {
        write_mod(&staged.join(name), files)?;
    }
    Renames::all_or_none(|renames| {
        // No rename can replace a folder. So a new one first moves in beside the old, under a name that leads to the
        // same mod. Wherever the process is killed, one of the two is found.
        let mut arrived = Vec::new();
        for name in &names {
            let beside = free_place(|tries| installed.join(format!("{name}{}", "+".repeat(tries))));
            renames.rename(&staged.join(name), &beside)?;
            arrived.push((beside, installed.join(name)));
        }
        let set_aside = move_away(installed, &old, &bin, renames)?;
        arrived.iter().try_for_each(|(beside, target)| renames.rename(beside, target))?;
        Ok(set_aside)
    })
    .with_context(|| unwritable(installed))
}

/// Takes these folders and zips out of `installed`. Returns those that were set aside.
pub fn remove(installed: &Path, places: &[PathBuf]) -> Result<Vec<PathBuf>> {
    scratch_in(installed)
        .and_then(|bin| Renames::all_or_none(|renames| move_away(installed, places, bin.path(), renames)))
        .with_context(|| unwritable(installed))
}

fn unwritable(installed: &Path) -> String {
    format!("cannot write to {}", installed.display())
}

/// Makes a hidden folder on the same disk, so that a mod can be moved in or out by one rename.
fn scratch_in(installed: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(installed)?;
    tempfile::tempdir_in(installed)
}

/// Every file and folder is made anew. So if this disk takes two names for the same, that is an error and no loss.
fn write_mod(folder: &Path, files: &Files) -> Result<()> {
    write_new(&folder.join(RECEIPT), files.fingerprint().as_bytes()).with_context(|| unwritable(folder))?;
    let mut made = BTreeSet::new();
    for (name, bytes) in files.iter() {
        let folders = name.match_indices('/').map(|(slash, _)| &name[..slash]);
        (folders
            .filter(|&inner| made.insert(inner))
            .try_for_each(|inner| fs::create_dir(folder.join(inner))))
        .and_then(|()| write_new(&folder.join(name), bytes))
        .with_context(|| format!("cannot copy {}", files.root().join(name).display()))?;
    }
    Ok(())
}

/// Moves to `bin` what [`install`] wrote, and sets the rest aside. Returns where that now is.
fn move_away(
    installed: &Path,
    old: &[PathBuf],
    bin: &Path,
    renames: &mut Renames,
) -> io::Result<Vec<PathBuf>> {
    let mut set_aside = Vec::new();
    for path in old {
        // A link is safe to delete, since that leaves its target alone.
        let is_ours = path.is_symlink() || is_as_installed(path);
        let parent = if is_ours { bin.to_owned() } else { installed.join(SET_ASIDE) };
        fs::create_dir_all(&parent)?;
        let name = file_name(path);
        let (stem, extension) =
            name.split_at(name.rfind('.').filter(|_| path.is_file()).unwrap_or(name.len()));
        let place = free_place(|tries| match tries {
            1 => parent.join(&name),
            _ => parent.join(format!("{stem}-{tries}{extension}")),
        });
        renames.rename(path, &place)?;
        set_aside.extend((!is_ours).then_some(place));
    }
    Ok(set_aside)
}

/// Returns the first of the paths for 1, 2, 3 and so on that is not taken.
fn free_place(path: impl Fn(usize) -> PathBuf) -> PathBuf {
    let mut tries = 1;
    while path(tries).symlink_metadata().is_ok() {
        tries += 1;
    }
    path(tries)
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

/// The renames that have been done, each as its old and its new path.
struct Renames(Vec<(PathBuf, PathBuf)>);

impl Renames {
    /// Runs `work`, and takes its renames back if it fails.
    fn all_or_none<T>(work: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<T> {
        let mut renames = Self(Vec::new());
        let result = work(&mut renames);
        if result.is_err() {
            renames.0.iter().rev().try_for_each(|(from, to)| fs::rename(to, from))?;
        }
        result
    }

    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)?;
        self.0.push((from.to_owned(), to.to_owned()));
        Ok(())
    }
}
