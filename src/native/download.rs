//! Finds the mods in what a user was sent, however many they are and however they are wrapped.
//!
//! A path may go on inside a file, as errors show it: `games.zip/puzzles/ferry` is one of the mods in `games.zip`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use anyhow::{Result, bail};

use super::archive::Archive;
use super::disk::file_name;
use super::gitignore::{GITIGNORE, IgnoreRules};
use super::{mod_folder, web_page};
use crate::diagnostic::Diagnostic;
use crate::mods::{
    Files, MANIFEST, Manifest, Mod, Variant, WHAT_A_MOD_IS, is_clutter, is_meant_as, parse_manifest,
};
use crate::play::Fit;
use crate::text::{decode, shell_word, shorten};

/// The limits on all the mods of a download together. Each has its own limits too.
const MAX_MODS: usize = 100;
const MAX_TOTAL_BYTES: u64 = 128 << 20;

/// How much of a file is read to tell its kind.
const START_BYTES: u64 = 256;

/// The kinds of file that tilemod opens.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Zip,
    /// A page that `tilemod web` wrote.
    Page,
    /// A game that `tilemod export` wrote.
    Export,
    /// A file in a mod's folder. Shells readily complete a path to one of those.
    PartOfMod,
}

impl FileKind {
    /// Goes by a regular file's extension, or else by how it starts, since a download may lose its name.
    pub fn of(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        let mut start = Vec::new();
        // A file that cannot be read fails with the reason when it is opened.
        File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)).ok();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "lua" | "toml" => Some(Self::PartOfMod),
            _ if start.starts_with(b"PK\x03\x04") => Some(Self::Zip),
            "zip" => Some(Self::Zip),
            "json" => Some(Self::Export),
            "html" | "htm" => Some(Self::Page),
            _ => match decode(&start).trim_start().chars().next()? {
                '{' => Some(Self::Export),
                '<' => Some(Self::Page),
                _ => None,
            },
        }
    }
}

/// A folder or a file with any number of mods in it.
pub struct Download {
    path: PathBuf,
    contents: Contents,
    /// The folder of each mod, from `path`. It ends in `/`, or is empty.
    roots: Vec<String>,
}

enum Contents {
    Folder,
    Zip(Archive),
    /// A zip that git made, which is nowhere on the disk.
    Commit(Archive),
    /// The games of a page, each by its root, which is the name of its mod.
    Page(BTreeMap<String, (Variant, Fit)>),
}

/// Returns the regular file that `path` names, or goes on inside of.
pub fn file_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|outer| outer.is_file())
}

/// Returns whether `path` is a folder or a regular file, or goes on inside such a file.
pub fn exists(path: &Path) -> bool {
    path.is_dir() || file_of(path).is_some()
}

impl Download {
    /// Opens a folder or a file, or the part of a file that `path` leads to.
    pub fn open(path: &Path) -> Result<Self> {
        let Some(file) = file_of(path) else { return Self::of_folder(path) };
        let mut download = match FileKind::of(file) {
            Some(FileKind::PartOfMod) => return Self::of_folder(folder_around(file)),
            Some(FileKind::Zip) => Self::of_archive(file, Archive::open(file)?, Contents::Zip),
            Some(FileKind::Page) => Self::of_page(file)?,
            Some(FileKind::Export) => {
                bail!(Diagnostic::new(format!("{} is not a mod", file.display())).help(format!(
                    "if it is an exported game, watch it with: tilemod replay {}",
                    argument(file)
                )))
            }
            None => {
                bail!(Diagnostic::new(format!("{} is not a mod", file.display())).note(WHAT_A_MOD_IS).help(
                    "give the mod's folder, its zip or its page; any other archive has to be unpacked first"
                ))
            }
        };
        download.roots.retain(|root| path_in(file, root).starts_with(path));
        if download.is_empty() && file != path {
            bail!(no_mod_in(path));
        }
        download.within_limits()
    }

    /// Opens the zip of a commit. Errors name its files as if the repository had been cloned into `folder`.
    pub fn of_commit(zip: File, folder: &Path) -> Result<Self> {
        Self::of_archive(folder, Archive::read(zip, folder)?, Contents::Commit).within_limits()
    }

    fn of_archive(path: &Path, archive: Archive, contents: fn(Archive) -> Contents) -> Self {
        let roots = mod_roots(archive.names(), archive.ignore_rules());
        Self { path: path.to_owned(), contents: contents(archive), roots }
    }

    fn of_page(path: &Path) -> Result<Self> {
        let games = web_page::read(path)?;
        let roots: Vec<String> = games.iter().map(|(game, _)| format!("{}/", game.manifest().name)).collect();
        let contents = Contents::Page(roots.iter().cloned().zip(games).collect());
        Ok(Self { path: path.to_owned(), contents, roots })
    }

    fn of_folder(path: &Path) -> Result<Self> {
        let (mut names, mut rules) = (Vec::new(), IgnoreRules::default());
        // The folders of a mod need not be searched, since all that is in them belongs to that mod.
        if path.join(MANIFEST).exists() {
            names.push(MANIFEST.to_owned());
        } else {
            rules.add_file("", &path.join(GITIGNORE))?;
            mod_folder::walk(path, |name| {
                let enters = name.ends_with('/') && !path.join(&name).with_file_name(MANIFEST).exists();
                if enters {
                    rules.add_file(&name, &path.join(&name).join(GITIGNORE))?;
                }
                names.push(name);
                Ok(enters)
            })?;
        }
        let roots = mod_roots(names.iter().map(String::as_str), &rules);
        Self { path: path.to_owned(), contents: Contents::Folder, roots }.within_limits()
    }

    fn within_limits(self) -> Result<Self> {
        let size = |root: &String| match &self.contents {
            Contents::Folder => mod_folder::size(&path_in(&self.path, root)),
            Contents::Zip(archive) | Contents::Commit(archive) => archive.size(root),
            // A page is not compressed, so the limit on its own size is enough.
            Contents::Page(_) => 0,
        };
        let total = || self.roots.iter().map(size).fold(0, u64::saturating_add);
        if self.roots.len() > MAX_MODS || (self.roots.len() > 1 && total() > MAX_TOTAL_BYTES) {
            bail!(
                Diagnostic::new(format!(
                    "{} holds more than 100 mods, or 128 MiB of them",
                    self.path.display()
                ))
                .help("give the folder of one mod, or of fewer")
            );
        }
        Ok(self)
    }

    /// Returns whether it holds no mod.
    pub fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    /// Reads every mod, to be installed. There is at least one, and no two have the same name.
    pub fn all(&self) -> Result<Vec<Mod>> {
        let mut mods: Vec<Mod> = Vec::new();
        for root in &self.roots {
            let module = self.read(root)?;
            if let Some(twin) = mods.iter().find(|other| other.manifest.name == module.manifest.name) {
                let [one, other] = [twin, &module].map(|it| it.files.root().display());
                bail!(
                    Diagnostic::new(format!("{one} and {other} are both called `{}`", module.manifest.name))
                        .help(
                            "give the path of the one that you want, or set another `name` in its mod.toml"
                        )
                );
            }
            mods.push(module);
        }
        if mods.is_empty() { Err(no_mod_in(&self.path).into()) } else { Ok(mods) }
    }

    /// Reads the one mod that it should hold.
    pub fn only(&self) -> Result<Mod> {
        match (&self.roots[..], &self.contents) {
            // Reading the folder says best why it is no mod.
            ([], Contents::Folder) => mod_folder::read(&self.path),
            ([], _) => bail!(no_mod_in(&self.path)),
            ([root], _) => self.read_in_place(root),
            (roots, _) => bail!(
                Diagnostic::new(format!(
                    "{} holds several mods: {}",
                    self.path.display(),
                    shorten(&roots.join(", "), 200)
                ))
                .help(format!(
                    "give the path of one, like {}, or add them all with: tilemod install {}",
                    argument(&path_in(&self.path, &roots[0])),
                    argument(&self.path)
                ))
            ),
        }
    }

    /// Reads the mod of this name, if it is there and can be read.
    pub fn named(&self, name: &str) -> Option<Mod> {
        let mut mods = self.roots.iter().filter_map(|root| self.read_in_place(root).ok());
        mods.find(|module| module.manifest.name == name)
    }

    /// Lists the games that the maker of a page has given a preset, a size or options.
    pub fn chosen_games(&self) -> Vec<&(Variant, Fit)> {
        let Contents::Page(games) = &self.contents else { return Vec::new() };
        self.roots.iter().map(|root| &games[root]).filter(|(_, fit)| *fit != Fit::AnyGame).collect()
    }

    /// Lists the path, the name and the manifest of each mod. Of a zip it reads no more than that.
    pub fn manifests(&self) -> Vec<(PathBuf, String, Result<Manifest, Diagnostic>)> {
        let entry = |root: &String| {
            let (path, default_name) = (path_in(&self.path, root), self.default_name(root));
            let source = match &self.contents {
                Contents::Zip(archive) => archive.source(&format!("{root}{MANIFEST}"), &path.join(MANIFEST)),
                _ => None,
            };
            let manifest = match source {
                Some(source) => source.and_then(|source| Ok(parse_manifest(&source, &default_name)?)),
                None => self.read(root).map(|module| module.manifest),
            };
            let name =
                manifest.as_ref().map_or_else(|_| Manifest::name_from(&default_name), |it| it.name.clone());
            let path = if self.roots.len() == 1 { self.path.clone() } else { path };
            (path, name, manifest.map_err(Diagnostic::from))
        };
        self.roots.iter().map(entry).collect()
    }

    /// A folder that is played where it is keeps its whole name, as it does when it is reloaded.
    fn read_in_place(&self, root: &str) -> Result<Mod> {
        match self.contents {
            Contents::Folder => mod_folder::read(&path_in(&self.path, root)),
            _ => self.read(root),
        }
    }

    fn read(&self, root: &str) -> Result<Mod> {
        let (folder, name) = (path_in(&self.path, root), self.default_name(root));
        match &self.contents {
            Contents::Folder => mod_folder::read_as(&folder, &name),
            Contents::Zip(archive) => Ok(Mod::new(archive.files(root, &folder)?, &name)?
                .with_path(dunce::canonicalize(&self.path).ok())),
            Contents::Commit(archive) => Mod::new(archive.files(root, &folder)?, &name),
            Contents::Page(games) => {
                let all = games[root].0.module.files.with_all()?;
                let files = all.iter().map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
                Ok(Mod::new(Files::stored(folder, files)?, &name)?
                    .with_path(dunce::canonicalize(&self.path).ok()))
            }
        }
    }

    fn default_name(&self, root: &str) -> String {
        let name = file_name(&path_in(&self.path, root));
        match &self.contents {
            Contents::Zip(archive) if archive.is_pack() => name,
            Contents::Page(_) => name,
            _ => plain_name(&name).to_owned(),
        }
    }
}

/// Finds the folders that have a manifest and are inside no other mod. One that is ignored, such as a build's copy,
/// counts only if all of them are.
fn mod_roots<'a>(names: impl Iterator<Item = &'a str>, rules: &IgnoreRules) -> Vec<String> {
    let manifests = names
        .filter(|name| is_meant_as(name.rsplit('/').next().unwrap_or(name), MANIFEST) && !is_clutter(name));
    let roots: BTreeSet<&str> = manifests.map(|name| name.trim_end_matches(|c| c != '/')).collect();
    let mut roots = Vec::from_iter(roots);
    roots.dedup_by(|later, outer| later.starts_with(*outer));
    let (ignored, listed): (Vec<_>, Vec<_>) =
        roots.into_iter().map(str::to_owned).partition(|root| rules.ignores(&format!("{root}{MANIFEST}")));
    if listed.is_empty() { ignored } else { listed }
}

/// Unlike [`Path::join`], this stays inside `outer` even if a zip names its folder `/games` or `C:`.
fn path_in(outer: &Path, root: &str) -> PathBuf {
    let mut path = outer.components().collect::<PathBuf>().into_os_string();
    for part in root.split('/').filter(|part| !part.is_empty()) {
        path.push(MAIN_SEPARATOR_STR);
        path.push(part);
    }
    path.into()
}

fn folder_around(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn argument(path: &Path) -> String {
    shell_word(&path.to_string_lossy())
}

/// Returns the error for a folder or a file that holds no mod.
pub fn no_mod_in(path: &Path) -> Diagnostic {
    Diagnostic::new(format!("there is no `{MANIFEST}` in {}", path.display())).help(WHAT_A_MOD_IS)
}

/// Strips what browsers and code hosts add to a name: "thing-master (1).zip" gives "thing".
pub fn plain_name(name: &str) -> &str {
    let name = name.trim_end_matches(".zip").trim_end_matches(".ZIP");
    let is_copy =
        |(_, count): &(&str, &str)| count.strip_suffix(')').is_some_and(|n| n.parse::<u32>().is_ok());
    let name = name.rsplit_once('(').filter(is_copy).map_or(name, |(name, _)| name.trim_end());
    name.strip_suffix("-master").or(name.strip_suffix("-main")).unwrap_or(name)
}
