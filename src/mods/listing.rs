//! Lists a mod's folder, and tells which of its files `.gitignore` leaves out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::MANIFEST;
use super::files::{is_backup, is_clutter};
use crate::diagnostic::Diagnostic;
use crate::text::decode;

/// How many files and folders are looked at.
pub(super) const MAX_SEARCHED: usize = 100_000;

pub(super) const GITIGNORE: &str = ".gitignore";
/// Of all the `.gitignore` files of a mod together.
const MAX_GITIGNORE_BYTES: usize = 1 << 20;

/// The names in a folder and below, without links, backups and other clutter.
#[derive(Default)]
pub(super) struct FolderListing {
    pub files: BTreeSet<String>,
    /// An ignored folder stands for all that is in it, and ends in `/`.
    pub ignored: BTreeSet<String>,
}

/// The patterns of some `.gitignore` files.
#[derive(Default)]
pub(super) struct IgnoreRules {
    /// By their folder, whose path ends in `/` or is empty. Later and deeper ones overrule the others.
    patterns: BTreeMap<String, Vec<Gitignore>>,
    bytes: usize,
}

impl FolderListing {
    pub fn of(folder: &Path) -> Result<Self> {
        let (mut rules, base) = IgnoreRules::around(folder)?.unwrap_or_default();
        let (mut listing, mut pending, mut entries) = (Self::default(), vec![String::new()], 0);
        while let Some(prefix) = pending.pop() {
            let path = folder.join(&prefix);
            let found = match fs::read_dir(&path) {
                // A stray folder that cannot be read is no reason to refuse the mod.
                Err(_) if !prefix.is_empty() => continue,
                found => found.with_context(|| format!("cannot read {}", path.display()))?,
            };
            rules.add_file(&format!("{base}{prefix}"), &path.join(GITIGNORE))?;
            for entry in found.flatten() {
                entries += 1;
                if entries > MAX_SEARCHED {
                    bail!(Diagnostic::new(format!("{} holds over 100,000 files", folder.display())).help(
                        "list the folders that the mod does not need in a .gitignore, or move them out"
                    ));
                }
                let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
                let name = match entry.file_type() {
                    _ if is_clutter(&name) => continue,
                    Ok(kind) if kind.is_file() && !is_backup(&name) => name,
                    Ok(kind) if kind.is_dir() => name + "/",
                    _ => continue,
                };
                if rules.leave_out(&format!("{base}{name}")) {
                    listing.ignored.insert(name);
                } else if name.ends_with('/') {
                    pending.push(name);
                } else {
                    listing.files.insert(name);
                }
            }
        }
        Ok(listing)
    }
}

impl IgnoreRules {
    /// The rules of the git repository around `folder`, and the folder's path in it. `None` if there is none, or if
    /// it ignores the mod as a whole, as a repository in the home folder often does.
    fn around(folder: &Path) -> Result<Option<(Self, String)>> {
        let Ok(folder) = folder.canonicalize() else { return Ok(None) };
        let Some(top) = folder.ancestors().find(|outer| outer.join(".git").exists()) else { return Ok(None) };
        let (mut rules, mut base, mut outer) = (Self::default(), String::new(), top.to_owned());
        rules.add_file("", &top.join(".git/info/exclude"))?;
        for part in folder.strip_prefix(top)? {
            rules.add_file(&base, &outer.join(GITIGNORE))?;
            base = format!("{base}{}/", part.to_string_lossy());
            outer.push(part);
        }
        Ok((!rules.leave_out(&format!("{base}{MANIFEST}"))).then_some((rules, base)))
    }

    fn add_file(&mut self, folder: &str, path: &Path) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let unreadable = || format!("cannot read {}", path.display());
        self.add(folder, File::open(path).with_context(unreadable)?).with_context(unreadable)
    }

    /// Adds the `.gitignore` of `folder`.
    pub fn add(&mut self, folder: &str, file: impl Read) -> Result<()> {
        let mut bytes = Vec::new();
        self.bytes += file.take(MAX_GITIGNORE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(self.bytes <= MAX_GITIGNORE_BYTES, "the .gitignore files are larger than 1 MiB");
        let mut patterns = GitignoreBuilder::new(".");
        for line in decode(&bytes).lines() {
            // As in git, a line that is no valid pattern matches nothing.
            patterns.add_line(None, line).ok();
        }
        self.patterns.entry(folder.to_owned()).or_default().push(patterns.build()?);
        Ok(())
    }

    /// Whether this file or folder is ignored, or a folder that it is in.
    pub fn leave_out(&self, path: &str) -> bool {
        let mut around = Vec::new();
        for folder in std::iter::once("").chain(paths_down_to(path)) {
            around.extend(self.patterns.get(folder).into_iter().flatten().map(|patterns| (folder, patterns)));
        }
        paths_down_to(path).any(|path| {
            let mut verdicts = around.iter().rev().filter_map(|(folder, patterns)| {
                let inside = path.strip_prefix(folder).filter(|inside| !inside.is_empty())?;
                Some(patterns.matched(inside.trim_end_matches('/'), inside.ends_with('/')))
            });
            verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
        })
    }
}

/// "a/b/c" gives "a/", "a/b/" and "a/b/c".
pub(super) fn paths_down_to(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
    folders.chain(Some(path).filter(|path| !path.ends_with('/')))
}
