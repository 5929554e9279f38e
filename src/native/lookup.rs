//! Finds mods by name: first in `./mods`, then among the installed ones, then among those built in.
//!
//! Where a function takes `installed`, that is the user's mod folder, [`Folders::mods`](super::Folders::mods).

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::disk::{self, file_name};
use super::{archive, mod_folder};
use crate::diagnostic::Diagnostic;
use crate::mods::{
    MANIFEST, Manifest, Mod, RULES, Variant, built_in, built_in_manifest, built_in_names, parse_manifest,
};
use crate::text::printable;

/// The folder, inside the current one, in which a name is looked up first.
const LOCAL: &str = "mods";

/// Where a mod was found.
#[derive(Clone, Debug)]
pub enum Origin {
    Local(PathBuf),
    Installed(PathBuf),
    BuiltIn,
}

/// A mod of which only the manifest has been read.
#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    pub origin: Origin,
    pub manifest: Result<Manifest, Diagnostic>,
}

impl Origin {
    /// Returns the mod's folder, unless it is built in.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Local(folder) | Self::Installed(folder) => Some(folder),
            Self::BuiltIn => None,
        }
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Local(_) => "local",
            Self::Installed(_) => "installed",
            Self::BuiltIn => "built-in",
        })
    }
}

impl Listing {
    /// Reads the whole mod.
    pub fn load(&self) -> Result<Mod> {
        match self.origin.folder() {
            Some(folder) => mod_folder::read(folder),
            None => built_in(&self.name).context("this built-in game is broken"),
        }
    }
}

/// Lists every mod in the order of lookup. Each manifest is read only when the iterator reaches it.
pub fn all(installed: &Path) -> impl Iterator<Item = Listing> {
    let built_in = built_in_names().filter_map(|name| {
        Some(Listing {
            name: name.to_owned(),
            origin: Origin::BuiltIn,
            manifest: Ok(built_in_manifest(name)?),
        })
    });
    mods_in(Path::new(LOCAL), Origin::Local).chain(self::installed(installed)).chain(built_in)
}

/// Lists the mods in the user's mod folder.
pub fn installed(folder: &Path) -> impl Iterator<Item = Listing> {
    mods_in(folder, Origin::Installed)
}

fn mods_in(parent: &Path, origin: fn(PathBuf) -> Origin) -> impl Iterator<Item = Listing> {
    disk::list(parent).into_iter().filter(|folder| looks_like_mod(folder)).map(move |folder| {
        let folder_name = file_name(&folder);
        let source = mod_folder::read_manifest(&folder).map_err(Diagnostic::from);
        let manifest = source.and_then(|source| parse_manifest(&source, &folder_name));
        let name = manifest.as_ref().map_or_else(|_| Manifest::name_from(&folder_name), |it| it.name.clone());
        Listing { name, origin: origin(folder), manifest }
    })
}

/// A folder whose files are misnamed counts too, so that it is listed with its mistake.
fn looks_like_mod(folder: &Path) -> bool {
    let is_mod_file = |path: &PathBuf| {
        let name = file_name(path).to_lowercase();
        name.starts_with(MANIFEST) || name.starts_with(RULES)
    };
    !file_name(folder).starts_with('.')
        && (folder.join(MANIFEST).exists() || disk::list(folder).iter().any(is_mod_file))
}

/// Lists every mod of this name. The first hides the others.
pub fn named(name: &str, installed: &Path) -> impl Iterator<Item = Listing> {
    all(installed).filter(move |listing| listing.name == name)
}

/// Lists the mod that each name leads to, sorted by name.
pub fn available(installed: &Path) -> Vec<Listing> {
    let mut listings: Vec<Listing> = all(installed).collect();
    listings.sort_by(|a, b| a.name.cmp(&b.name));
    listings.dedup_by(|later, first| later.name == first.name);
    listings
}

/// Returns a notice for the player if this mod is from `./mods`, and has the name of a built-in game but other rules.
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

/// Lists the daily games of all mods, sorted by title. `other` adds a mod that was found by its path.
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

/// Loads the mod with this name, or else the folder or zip at this path.
pub fn find(wanted: &Path, installed: &Path) -> Result<Mod> {
    let text = wanted.to_string_lossy();
    if Manifest::is_name(&text)
        && let Some(listing) = named(&text, installed).next()
    {
        return listing.load();
    }
    if wanted.is_dir() {
        return mod_folder::read(wanted);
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

/// Loads a zip, or the mod that a `.lua` or `.toml` file belongs to, since shells readily complete a path to those.
pub fn from_file(path: &Path) -> Result<Mod> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("lua" | "toml") => mod_folder::read(
            path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new(".")),
        ),
        _ => archive::unpack(path, path),
    }
}
