//! Finds mods by name: first in `./mods`, then among the installed ones, then among those built in.
//! In the first two, a mod is a folder or a zip.
//!
//! Where a function takes `installed`, that is the user's mod folder, [`Folders::mods`](super::Folders::mods).

use std::cmp::Reverse;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::disk::{self, file_name};
use super::download::{self, Download};
use super::mod_folder;
use crate::diagnostic::Diagnostic;
use crate::mods::{
    MANIFEST, Manifest, Mod, RULES, Variant, built_in, built_in_manifest, built_in_names, parse_manifest,
};
use crate::text::printable;

/// The folder, inside the current one, in which a name is looked up first.
const LOCAL: &str = "mods";

/// Where a mod was found. If a zip holds several mods, the path goes on inside it.
#[derive(Clone, Debug)]
pub enum Origin {
    Local(PathBuf),
    Installed(PathBuf),
    BuiltIn,
    /// In none of the usual places, but at a path that the user gave.
    Given(PathBuf),
}

/// A mod of which only the manifest has been read.
#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    pub origin: Origin,
    pub manifest: Result<Manifest, Diagnostic>,
}

impl Origin {
    /// Returns the path that leads to the mod, unless it is built in.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Local(path) | Self::Installed(path) | Self::Given(path) => Some(path),
            Self::BuiltIn => None,
        }
    }

    /// Returns the folder or the zip that holds the mod, unless it is built in.
    pub fn place(&self) -> Option<&Path> {
        self.path().map(|path| download::file_of(path).unwrap_or(path))
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Local(_) => "local",
            Self::Installed(_) => "installed",
            Self::BuiltIn => "built-in",
            Self::Given(_) => "given",
        })
    }
}

impl Listing {
    /// Reads the whole mod.
    pub fn load(&self) -> Result<Mod> {
        let Some(path) = self.origin.path() else {
            return built_in(&self.name).context("this built-in game is broken");
        };
        let Some(zip) = download::file_of(path) else { return mod_folder::read(path) };
        let module = Download::open(path)?.only()?;
        if let Origin::Given(_) = self.origin {
            return Ok(module);
        }
        // Saved games know a mod by its path. That of the folder it would be installed in stays the same when the zip
        // makes way for a newer download, or for that folder.
        let parent = zip.parent().and_then(|parent| dunce::canonicalize(parent).ok());
        Ok(module.with_path(parent.map(|parent| parent.join(&self.name))))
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

/// Folders come first, since one may be a zip that has been unpacked and edited.
fn mods_in(parent: &Path, origin: fn(PathBuf) -> Origin) -> impl Iterator<Item = Listing> {
    let visible = disk::list(parent).into_iter().filter(|path| !file_name(path).starts_with('.'));
    let is_zip =
        |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && path.is_file();
    let (zips, folders): (Vec<_>, Vec<_>) = visible.partition(is_zip);
    let folders = folders.into_iter().map(unwrapped).filter(|folder| looks_like_mod(folder));
    let zipped = std::iter::once_with(move || mods_in_zips(zips, origin)).flatten();
    folders.map(move |folder| mod_in_folder(folder, origin)).chain(zipped)
}

/// Windows unpacks `ferry.zip` into a folder `ferry`, even if that is all the zip holds.
fn unwrapped(folder: PathBuf) -> PathBuf {
    match &disk::list(&folder)[..] {
        [only] if only.join(MANIFEST).is_file() => only.clone(),
        _ => folder,
    }
}

fn mod_in_folder(folder: PathBuf, origin: fn(PathBuf) -> Origin) -> Listing {
    let folder_name = file_name(&folder);
    let source = mod_folder::read_manifest(&folder).map_err(Diagnostic::from);
    let manifest = source.and_then(|source| parse_manifest(&source, &folder_name));
    let name = manifest.as_ref().map_or_else(|_| Manifest::name_from(&folder_name), |it| it.name.clone());
    Listing { name, origin: origin(folder), manifest }
}

/// The newest zip comes first, and broken ones come last, so that half a download hides no mod that works.
fn mods_in_zips(mut zips: Vec<PathBuf>, origin: fn(PathBuf) -> Origin) -> Vec<Listing> {
    zips.sort_by_cached_key(|zip| Reverse(zip.metadata().and_then(|file| file.modified()).ok()));
    let mut listings: Vec<Listing> = zips.iter().flat_map(|zip| mods_in_zip(zip, origin)).collect();
    listings.sort_by_key(|listing| listing.manifest.is_err());
    listings
}

fn mods_in_zip(zip: &Path, origin: fn(PathBuf) -> Origin) -> Vec<Listing> {
    let error = match Download::open(zip) {
        // A folder `./mods` may well belong to another game.
        Ok(download) if !download.is_empty() || zip.starts_with(LOCAL) => {
            let listing = |(path, name, manifest)| Listing { name, origin: origin(path), manifest };
            return download.manifests().into_iter().map(listing).collect();
        }
        Ok(_) => download::no_mod_in(zip),
        Err(error) => error.into(),
    };
    let name = Manifest::name_from(download::plain_name(&file_name(zip)));
    vec![Listing { name, origin: origin(zip.to_owned()), manifest: Err(error) }]
}

/// A folder whose files are misnamed counts too, so that it is listed with its mistake.
fn looks_like_mod(folder: &Path) -> bool {
    let is_mod_file = |path: &PathBuf| {
        let name = file_name(path).to_lowercase();
        name.starts_with(MANIFEST) || name.starts_with(RULES)
    };
    folder.join(MANIFEST).exists() || disk::list(folder).iter().any(is_mod_file)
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

/// Like [`available`], but `other` is listed too, even if it was found by its path. It hides any mod of its name.
pub fn available_with(other: &Mod, installed: &Path) -> Vec<Listing> {
    let mut listings = available(installed);
    let is_in_file = || other.path().is_some_and(Path::is_file);
    let path = other.files.root();
    if (other.folder.is_some() || is_in_file()) && !listings.iter().any(|it| it.origin.path() == Some(path)) {
        let name = other.manifest.name.clone();
        listings.retain(|listing| listing.name != name);
        listings.push(Listing {
            name,
            origin: Origin::Given(path.to_owned()),
            manifest: Ok(other.manifest.clone()),
        });
    }
    listings
}

/// Returns a notice for the player if this mod is from `./mods`, and has the name of a built-in game but other rules.
pub fn replacement_notice(module: &Mod) -> Option<String> {
    let folder = Some(module.files.root()).filter(|folder| folder.starts_with(LOCAL))?;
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

/// Loads the mod with this name, or else the one mod in the folder or the file at this path.
pub fn find(wanted: &Path, installed: &Path) -> Result<Mod> {
    let text = wanted.to_string_lossy();
    if Manifest::is_name(&text)
        && let Some(listing) = named(&text, installed).next()
    {
        return listing.load();
    }
    if download::exists(wanted) {
        return Download::open(wanted)?.only();
    }
    if text.contains(std::path::is_separator) || wanted.extension().is_some() {
        bail!(
            Diagnostic::new(format!("there is no folder or file {text}"))
                .help("`tilemod mods` lists the mods that you have")
        );
    }
    bail!(Diagnostic::unknown(
        "mod",
        &printable(&text),
        available(installed).iter().map(|listing| &listing.name)
    ))
}
