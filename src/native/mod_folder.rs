//! Reads a mod from a folder.
//!
//! Only regular files inside the folder count: no link is ever followed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

use super::disk::{self, file_name};
use super::gitignore::{self, GITIGNORE, IgnoreRules, paths_down_to};
use crate::diagnostic::{Diagnostic, Source};
use crate::mods::{Files, MANIFEST, MAX_BYTES, Mod, Package, check_name, is_backup, is_clutter, is_script};

/// How many files and folders a walk may look at.
const MAX_ENTRIES: usize = 100_000;

/// Reads the mod in `folder`.
pub fn read(folder: &Path) -> Result<Mod> {
    read_as(folder, &file_name(folder))
}

/// Reads the mod in `folder`, which is called `default_name` unless its manifest gives a name.
pub(super) fn read_as(folder: &Path, default_name: &str) -> Result<Mod> {
    let mut module = Mod::new(open(folder)?, default_name)?.with_path(dunce::canonicalize(folder).ok());
    module.folder = Some(folder.to_owned());
    Ok(module)
}

/// Lists the files of the mod in `folder`, and loads its manifest and its scripts.
pub(super) fn open(folder: &Path) -> Result<Files> {
    // The manifest comes first, so that a large folder that is no mod is refused before it is walked.
    read_manifest(folder)?;
    let mut package = Folder::list(folder)?;
    package.files.extend(gitignore::needed_files(&package)?);
    Files::open(folder, package)
}

/// Reads only the manifest, for listing many mods quickly.
pub(super) fn read_manifest(folder: &Path) -> Result<Source> {
    let mut files = BTreeSet::from([MANIFEST.to_owned()]);
    if !fs::symlink_metadata(folder.join(MANIFEST)).is_ok_and(|file| file.is_file()) {
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        // The error then points out any file that was meant to be the manifest.
        files = disk::list(folder).iter().map(|path| file_name(path)).collect();
        files.retain(|name| name != MANIFEST && !is_script(name));
    }
    let package = Folder { root: folder.to_owned(), files, ignored: Vec::new() };
    Ok(Files::open(folder, package)?.source(MANIFEST)?)
}

/// Lists the files in `folder` that no `.gitignore` leaves out.
pub fn list_files(folder: &Path) -> Result<BTreeSet<String>> {
    Ok(Folder::list(folder)?.files)
}

/// Returns the size of the files of the mod in `folder`. What cannot be read counts as empty.
pub(super) fn size(folder: &Path) -> u64 {
    let names = Folder::list(folder).map(|found| found.files).unwrap_or_default();
    names
        .iter()
        .filter_map(|name| folder.join(name).metadata().ok())
        .map(|file| file.len())
        .fold(0, u64::saturating_add)
}

/// Returns whether `folder` holds nothing but dotfiles and the like, as after `git init`.
pub(super) fn is_empty(folder: &Path) -> bool {
    folder.is_dir()
        && Folder::list(folder).is_ok_and(|found| found.files.is_empty() && found.ignored.is_empty())
}

/// Calls `visit` for each file and folder below `root`, except for links and clutter.
///
/// `visit` gets the path from `root`, which for a folder ends in `/`. It returns whether to enter that folder.
pub(super) fn walk(root: &Path, mut visit: impl FnMut(String) -> Result<bool>) -> Result<()> {
    let (mut entries, mut count) = (WalkDir::new(root).min_depth(1).into_iter(), 0);
    while let Some(entry) = entries.next() {
        // A stray folder that cannot be read is no reason to refuse the mod.
        let Ok(entry) = entry else { continue };
        count += 1;
        if count > MAX_ENTRIES {
            bail!(
                Diagnostic::new(format!("{} holds over 100,000 files", root.display()))
                    .help("give only the mod's own folder, and list what it does not need in a .gitignore")
            );
        }
        let enters = name_in(root, &entry).map_or(Ok(false), &mut visit)?;
        if entry.file_type().is_dir() && !enters {
            entries.skip_current_dir();
        }
    }
    Ok(())
}

fn name_in(root: &Path, entry: &DirEntry) -> Option<String> {
    let parts: Vec<_> =
        entry.path().strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    let name = Some(parts.join("/")).filter(|name| !is_clutter(name))?;
    if entry.file_type().is_dir() { Some(name + "/") } else { entry.file_type().is_file().then_some(name) }
}

/// A mod's folder, as it was listed at one moment.
struct Folder {
    root: PathBuf,
    files: BTreeSet<String>,
    /// An ignored folder stands for all that is in it.
    ignored: Vec<String>,
}

impl Folder {
    fn list(root: &Path) -> Result<Self> {
        let (mut rules, base) = IgnoreRules::of_repository_around(root)?.unwrap_or_default();
        rules.add_file(&base, &root.join(GITIGNORE))?;
        let (mut files, mut ignored) = (BTreeSet::new(), Vec::new());
        walk(root, |name| {
            let (path, is_folder) = (format!("{base}{name}"), name.ends_with('/'));
            if !is_folder && is_backup(&name) {
                return Ok(false);
            }
            if rules.ignores(&path) {
                ignored.push(name);
                return Ok(false);
            }
            if is_folder {
                rules.add_file(&path, &root.join(name).join(GITIGNORE))?;
            } else {
                files.insert(name);
            }
            Ok(true)
        })?;
        ignored.sort();
        Ok(Self { root: root.to_owned(), files, ignored })
    }

    /// Returns whether this is an ignored regular file inside the folder, with no link on the way to it.
    fn has_ignored(&self, name: &str) -> bool {
        let is_link = |path: &str| self.root.join(path.trim_end_matches('/')).is_symlink();
        gitignore::is_listed(name, &self.ignored)
            && check_name(&self.root, name).is_ok()
            && !paths_down_to(name).any(is_link)
            && self.root.join(name).is_file()
    }
}

impl Package for Folder {
    fn names(&self) -> Vec<String> {
        self.files.iter().cloned().collect()
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        if !self.files.contains(name) && !self.has_ignored(name) {
            return Ok(None);
        }
        let (path, mut bytes) = (self.root.join(name), Vec::new());
        let read = File::open(&path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(bytes))
    }

    fn ignored(&self) -> Vec<String> {
        self.ignored.clone()
    }

    fn why_missing(&self, name: &str) -> Option<String> {
        if self.root.join(name).is_symlink() {
            return Some("it is a link, and a mod is only its own files: copy the file in".to_owned());
        }
        self.has_ignored(name).then(|| gitignore::why_missing(name))
    }
}
