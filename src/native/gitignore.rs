//! Decides which of a mod's files its `.gitignore` files leave out, in a folder or in a zip.
//!
//! The crate `ignore` matches the patterns. Its walker is not used, since that cannot look into a zip or report what
//! it has left out, and it misreads the UTF-16 that PowerShell writes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Source;
use crate::mods::{
    MANIFEST, Package, RULES, TESTS, cases, files_of_module, is_script, names_read_by, parse_manifest,
};
use crate::text::decode;

/// The name of the file that lists what to leave out.
pub const GITIGNORE: &str = ".gitignore";

/// The limit on all the `.gitignore` files of a mod together.
const MAX_GITIGNORE_BYTES: usize = 1 << 20;

/// The patterns of some `.gitignore` files.
#[derive(Default)]
pub struct IgnoreRules {
    /// The key is a folder's path, which ends in `/` or is empty. Later and deeper files overrule the others.
    patterns: BTreeMap<String, Vec<Gitignore>>,
    bytes: usize,
}

impl IgnoreRules {
    /// Returns the rules of the git repository around `folder`, and the folder's path in that repository.
    ///
    /// Returns `None` if there is no repository, or if it ignores the whole mod, as one in a home folder often does.
    pub fn of_repository_around(folder: &Path) -> Result<Option<(Self, String)>> {
        let Ok(folder) = dunce::canonicalize(folder) else { return Ok(None) };
        let Some(top) = folder.ancestors().find(|outer| outer.join(".git").exists()) else { return Ok(None) };
        let (mut rules, mut base, mut outer) = (Self::default(), String::new(), top.to_owned());
        rules.add_file("", &top.join(".git/info/exclude"))?;
        for part in folder.strip_prefix(top)? {
            rules.add_file(&base, &outer.join(GITIGNORE))?;
            base = format!("{base}{}/", part.to_string_lossy());
            outer.push(part);
        }
        Ok((!rules.ignores(&format!("{base}{MANIFEST}"))).then_some((rules, base)))
    }

    /// Adds the file at `path`, if there is one, as the `.gitignore` of `folder`.
    pub fn add_file(&mut self, folder: &str, path: &Path) -> Result<()> {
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
            patterns.add_line(None, &String::from_iter(line.nfc())).ok();
        }
        self.patterns.entry(folder.to_owned()).or_default().push(patterns.build()?);
        Ok(())
    }

    /// Returns whether this file or folder is ignored, or is inside a folder that is.
    pub fn ignores(&self, path: &str) -> bool {
        let mut around = Vec::new();
        for folder in std::iter::once("").chain(paths_down_to(path)) {
            around.extend(self.patterns.get(folder).into_iter().flatten().map(|patterns| (folder, patterns)));
        }
        paths_down_to(path).any(|path| {
            let mut verdicts = around.iter().rev().filter_map(|(folder, patterns)| {
                let inside = path.strip_prefix(folder).filter(|inside| !inside.is_empty())?;
                // As in git on macOS, a pattern matches a name whose accents the disk has decomposed.
                let name = String::from_iter(inside.trim_end_matches('/').nfc());
                Some(patterns.matched(name, inside.ends_with('/')))
            });
            verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
        })
    }
}

/// Lists the paths that lead to a file: "a/b/c" gives "a/", "a/b/" and "a/b/c".
pub fn paths_down_to(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
    folders.chain(Some(path).filter(|path| !path.ends_with('/')))
}

/// Returns whether `ignored` lists this file, or a folder that it is in.
pub fn is_listed(name: &str, ignored: &[String]) -> bool {
    paths_down_to(name).any(|path| ignored.iter().any(|listed| listed == path))
}

/// Returns the fix for a file that is missing because it is ignored.
pub fn why_missing(name: &str) -> String {
    format!("a .gitignore leaves `{name}` out of the mod: take it off that list")
}

/// Finds the ignored files that the mod's other files name. A mod may well run on Lua that was generated.
pub fn needed_files(package: &dyn Package) -> Result<Vec<String>> {
    if package.ignored().is_empty() {
        return Ok(Vec::new());
    }
    let listed = BTreeSet::from_iter(package.names());
    let mut pending: Vec<String> =
        listed.iter().filter(|name| is_script(name) || *name == TESTS).cloned().collect();
    pending.extend([MANIFEST, RULES].map(String::from));
    let (mut seen, mut needed) = (BTreeSet::new(), Vec::new());
    while let Some(name) = pending.pop() {
        if seen.insert(name.clone())
            && let Some(bytes) = package.read(&name)?
        {
            pending.extend(named_in(&Source::new(&name, &bytes)).unwrap_or_default());
            needed.extend(Some(name).filter(|name| !listed.contains(name)));
        }
    }
    Ok(needed)
}

/// Lists the files that this one may ask for. Returns `None` if it has a mistake, which is reported elsewhere.
fn named_in(source: &Source) -> Option<Vec<String>> {
    Some(match source.name.as_str() {
        MANIFEST => parse_manifest(source, "").ok()?.own_files().map(|(_, name)| name.to_owned()).collect(),
        TESTS => cases::parse(source)
            .ok()?
            .iter()
            .flat_map(|case| case.options.values())
            .map(ToString::to_string)
            .collect(),
        name if is_script(name) => [required_by(&source.text), names_read_by(&source.text)].concat(),
        _ => Vec::new(),
    })
}

/// Lists the files that a script may mean where it spells out a module's name after `require`.
fn required_by(script: &str) -> Vec<String> {
    let code = script.lines().map(|line| line.split("--").next().unwrap_or_default());
    let modules = code.flat_map(|line| line.split("require").skip(1)).filter_map(|after| {
        let quoted = after.trim_start_matches([' ', '\t', '(', ',']).strip_prefix(['"', '\''])?;
        Some(quoted.split_once(['"', '\''])?.0)
    });
    modules.flat_map(files_of_module).collect()
}
