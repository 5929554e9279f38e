//! Finds mods: in `./mods`, among the installed ones, then among those built in.

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use include_dir::{Dir, DirEntry, include_dir};

use super::{Files, MANIFEST, Manifest, Mod, RULES, Variant, archive, folder_name};
use crate::diagnostic::Diagnostic;
use crate::text::printable;

pub(super) static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");

/// The folder, inside the current one, in which a name is looked up first.
const LOCAL: &str = "mods";

#[derive(Clone, Debug)]
pub enum Origin {
    Local(PathBuf),
    Installed(PathBuf),
    BuiltIn(&'static Dir<'static>),
}

/// A mod of which only the manifest has been read.
#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    pub origin: Origin,
    pub manifest: Result<Manifest, Diagnostic>,
}

impl Origin {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Local(folder) | Self::Installed(folder) => Some(folder),
            Self::BuiltIn(_) => None,
        }
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Local(_) => "local",
            Self::Installed(_) => "installed",
            Self::BuiltIn(_) => "built-in",
        })
    }
}

impl Listing {
    fn new(origin: Origin) -> Self {
        let (folder, manifest) = match &origin {
            Origin::Local(path) | Origin::Installed(path) => (folder_name(path), Files::read_manifest(path)),
            Origin::BuiltIn(dir) => {
                (folder_name(dir.path()), embedded(dir).and_then(|files| Ok(files.source(MANIFEST)?)))
            }
        };
        let manifest =
            manifest.map_err(Diagnostic::from).and_then(|source| Manifest::parse(&source, &folder));
        let name = match &manifest {
            Ok(manifest) => manifest.name.clone(),
            Err(_) => Manifest::name_from(&folder),
        };
        Self { name, origin, manifest }
    }

    pub fn load(&self) -> Result<Mod> {
        match &self.origin {
            Origin::Local(folder) | Origin::Installed(folder) => Mod::read(folder),
            Origin::BuiltIn(dir) => Mod::new(embedded(dir)?, &self.name),
        }
    }
}

fn embedded(root: &Dir) -> Result<Files> {
    let mut files = Files::new(root.path());
    let mut pending: Vec<&DirEntry> = root.entries().iter().collect();
    while let Some(entry) = pending.pop() {
        pending.extend(entry.children());
        if let (Some(file), Ok(name)) = (entry.as_file(), entry.path().strip_prefix(root.path())) {
            files.add(&name.to_string_lossy().replace('\\', "/"), file.contents())?;
        }
    }
    Ok(files)
}

/// What can be read of a folder, which need not exist.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(folder) else { return Vec::new() };
    listing.flatten().map(|entry| entry.path()).collect()
}

/// The folders in `parent` that look like an attempt at a mod, by name.
fn mod_folders(parent: &Path) -> Vec<PathBuf> {
    let names = |path: PathBuf| folder_name(&path).to_lowercase();
    let is_mod = |folder: &Path| {
        folder.join(MANIFEST).exists()
            || entries(folder)
                .into_iter()
                .map(names)
                .any(|name| name.starts_with(MANIFEST) || name.starts_with(RULES))
    };
    let visible = |folder: &Path| !folder_name(folder).starts_with('.');
    let mut folders: Vec<PathBuf> =
        entries(parent).into_iter().filter(|path| visible(path) && is_mod(path)).collect();
    folders.sort();
    folders
}

/// Every mod in the order of lookup, read as it is reached. `installed` is the user's mod folder.
pub fn all(installed: &Path) -> impl Iterator<Item = Listing> {
    let local = mod_folders(Path::new(LOCAL)).into_iter().map(Origin::Local);
    let built_in = BUILT_IN.dirs().map(Origin::BuiltIn);
    local.map(Listing::new).chain(self::installed(installed)).chain(built_in.map(Listing::new))
}

/// The built-in game of this name, whatever hides it.
pub(super) fn built_in(name: &str) -> Option<Mod> {
    Mod::new(embedded(BUILT_IN.get_dir(name)?).ok()?, name).ok()
}

/// The mods in the user's mod folder.
pub fn installed(folder: &Path) -> impl Iterator<Item = Listing> {
    mod_folders(folder).into_iter().map(Origin::Installed).map(Listing::new)
}

/// Every mod of this name. The first hides the others.
pub fn named(name: &str, installed: &Path) -> impl Iterator<Item = Listing> {
    all(installed).filter(move |listing| listing.name == name)
}

/// The mod that each name leads to, by name.
pub fn available(installed: &Path) -> Vec<Listing> {
    let mut listings: Vec<Listing> = all(installed).collect();
    listings.sort_by(|a, b| a.name.cmp(&b.name));
    listings.dedup_by(|later, first| later.name == first.name);
    listings
}

/// What to tell the player if this mod is from `./mods`, and has the name of a built-in game but other rules.
pub fn replacement_notice(module: &Mod) -> Option<String> {
    let folder = module.folder.as_deref().filter(|folder| folder.parent() == Some(Path::new(LOCAL)))?;
    let name = &module.manifest.name;
    let built_in = built_in(name)?;
    let start = |module: &Mod| module.manifest.default_preset().map(|it| (it.size, it.options.clone()));
    let is_same = module.plays_like(&built_in) && start(module) == start(&built_in);
    (!is_same).then(|| {
        printable(&format!("Not the built-in `{name}`: these rules are from ./{}", folder.display()))
    })
}

/// The daily games of all mods, by title. `other` may be a mod that was found by its path.
pub fn dailies(installed: &Path, other: Option<&Arc<Mod>>) -> Vec<Variant> {
    let other = other.filter(|other| other.manifest.daily.is_some());
    let has_daily = |listing: &Listing| {
        listing.manifest.as_ref().is_ok_and(|manifest| manifest.daily.is_some())
            && other.is_none_or(|other| other.manifest.name != listing.name)
    };
    let listed = available(installed).into_iter().filter(has_daily).filter_map(|listing| listing.load().ok());
    let mut dailies: Vec<Variant> =
        listed.map(Arc::new).chain(other.cloned()).filter_map(Variant::daily).collect();
    dailies.sort_by_cached_key(|variant| variant.manifest().title.to_lowercase());
    dailies
}

/// Loads the mod with this name, or else the one at this path.
pub fn find(wanted: &Path, installed: &Path) -> Result<Mod> {
    let text = wanted.to_string_lossy();
    if Manifest::is_name(&text)
        && let Some(listing) = named(&text, installed).next()
    {
        return listing.load();
    }
    if wanted.is_dir() {
        return Mod::read(wanted);
    }
    if wanted.is_file() {
        return from_file(wanted);
    }
    if text.contains(std::path::is_separator) {
        bail!(
            Diagnostic::new(format!("there is no folder {text}"))
                .help("`tilemod mods` lists the mods that you have")
        );
    }
    bail!(Diagnostic::unknown(
        "mod",
        &printable(&text),
        available(installed).iter().map(|listing| &listing.name)
    ))
}

/// Loads a zip, or the mod around one of its files: shells complete to those as readily as to the folder.
pub fn from_file(path: &Path) -> Result<Mod> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("lua" | "toml") => {
            Mod::read(path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new(".")))
        }
        _ => archive::unpack(path, path),
    }
}
