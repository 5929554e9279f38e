//! A mod that is ready to be played, where it comes from, and the mods that are built in.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use include_dir::{Dir, DirEntry};
use serde::{Deserialize, Serialize};

use super::data_files::DataFiles;
use super::file_names::{is_same_name, is_script, why_unportable};
use super::files::{Files, MANIFEST, Package};
use super::manifest::Manifest;
use super::manifest_parser::parse_manifest;
use super::options::PlayerFile;
use super::scripts::lua_tokens;
use crate::diagnostic::{Diagnostic, Source};
use crate::text::{decode, shorten};

#[cfg(not(target_family = "wasm"))]
static BUILT_IN: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/mods");
/// A web page has only the games that were put into it.
#[cfg(target_family = "wasm")]
static BUILT_IN: Dir = Dir::new("", &[]);

/// A mod. All that its rules can use is in memory, so later edits to its folder do not affect it.
#[derive(Clone, Debug)]
pub struct Mod {
    pub manifest: Manifest,
    pub files: Files,
    /// The folder that it was read from, if any.
    pub folder: Option<PathBuf>,
    /// The canonical path of its folder or zip.
    path: Option<String>,
    provenance: OnceLock<Option<Provenance>>,
    pub(super) data_files: DataFiles,
}

impl Mod {
    /// Parses the manifest, and loads the files that it or a script names. `default_name` is used if it gives no name.
    pub fn new(mut files: Files, default_name: &str) -> Result<Self> {
        let source = files.source(MANIFEST)?;
        let manifest = parse_manifest(&source, default_name)?;
        manifest.own_files().try_for_each(|(_, name)| files.load(name))?;
        let data_files = DataFiles::load(&mut files)?;
        let module =
            Self { manifest, files, folder: None, path: None, provenance: OnceLock::new(), data_files };
        for (option, name) in module.manifest.own_files() {
            let at_name = |error: Diagnostic| error.at(&source, source.quoted(name, 0..source.text.len()));
            module.option_text(option, name).map_err(at_name)?;
        }
        Ok(module)
    }

    /// Records the canonical path of the mod's folder or zip, for its [`Provenance`].
    pub fn with_path(self, path: Option<PathBuf>) -> Self {
        Self { path: path.map(|path| path.to_string_lossy().into_owned()), ..self }
    }

    /// Returns what [`with_path`](Self::with_path) has recorded.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref().map(Path::new)
    }

    /// Gives the copy in a saved game the provenance of its original.
    pub fn with_provenance(self, provenance: Option<Provenance>) -> Self {
        Self { provenance: provenance.into(), ..self }
    }

    /// Returns where the mod comes from, or `None` for a copy in a game that was saved before saves recorded this.
    pub fn provenance(&self) -> Option<&Provenance> {
        let find = || {
            let built_in = built_in(&self.manifest.name);
            Some(Provenance {
                path: self.path.clone(),
                is_built_in: built_in.is_some_and(|it| it.files.fingerprint() == self.files.fingerprint()),
                authors: self.manifest.authors.clone(),
            })
        };
        self.provenance.get_or_init(find).as_ref()
    }

    /// Returns whether every game of `older` goes the same way in this version of the mod. The two may then differ
    /// only in such things as words, pictures, presets, added options, and the comments and layout of scripts.
    pub fn plays_like(&self, older: &Self) -> bool {
        let is_data = |name: &str| {
            older.manifest.own_files().any(|(_, own)| is_same_name(own, name)) || older.may_read(name)
        };
        let is_same_code =
            |new: &[u8], old: &[u8]| new == old || lua_tokens(&decode(new)) == lua_tokens(&decode(old));
        self.manifest.plays_like(&older.manifest)
            && self.files.fingerprint_of(is_data) == older.files.fingerprint_of(is_data)
            && self.scripts().count() == older.scripts().count()
            && self
                .scripts()
                .zip(older.scripts())
                .all(|((name, new), (old_name, old))| name == old_name && is_same_code(new, old))
    }

    /// Returns whether its scripts use the global `read`, and do not have something of their own by that name.
    pub fn uses_read(&self) -> bool {
        !self.data_files.is_empty()
    }

    /// Returns whether its scripts may `read` the file of this name.
    pub fn may_read(&self, name: &str) -> bool {
        self.data_files.includes(name)
    }

    /// Returns the text that a script gets from `read(name)`.
    pub fn read(&self, name: &str) -> Result<String, Diagnostic> {
        self.data_files.text(&self.files, name)
    }

    /// Reports the names that Windows or macOS could not hold. The mod's own name counts, since it is the name of its
    /// folder in a zip and once it is installed.
    pub fn unportable_names(&self) -> Vec<Diagnostic> {
        let name = &self.manifest.name;
        let own = why_unportable(name).zip(self.files.source(MANIFEST).ok()).map(|(why, source)| {
            Diagnostic::new(format!("a mod called `{}` cannot be shared, as {why}", shorten(name, 80)))
                .help("give it another `name` in mod.toml; its `title` can be any text")
                .at_key(&source, 0, "name")
        });
        own.into_iter().chain(self.files.unportable_names()).collect()
    }

    fn scripts(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().filter(|(name, _)| is_script(name))
    }

    /// Returns a copy with one more of its files loaded, because that was chosen for an option.
    pub(super) fn with_file(&self, name: &str) -> Result<Self> {
        // The added file must not make a built-in game look like an edited one.
        let provenance = self.provenance().cloned().into();
        Ok(Self { files: self.files.with(name)?, provenance, ..self.clone() })
    }

    /// Returns the text of the mod's own file `name`, as the value of `option`.
    pub(super) fn option_text(&self, option: &str, name: &str) -> Result<String, Diagnostic> {
        let refusal = || Diagnostic::new(format!("the option `{option}` cannot be `{name}`"));
        if !self.files.contains(name) {
            return Err(refusal().help(match self.files.misnamed(name.trim_start_matches("./")) {
                Some(other) => format!("did you mean `{other}`?"),
                None => "name a file in the mod's folder; only the player can choose another".to_owned(),
            }));
        }
        let text = self.files.source(name)?.text;
        if text.len() as u64 > PlayerFile::MAX_MIB << 20 {
            return Err(refusal().help(format!("keep the file to {} MiB", PlayerFile::MAX_MIB)));
        }
        Ok(text)
    }
}

/// Where a mod comes from, which tells apart mods that have the same name.
///
/// This is part of the save format. It never goes into an export.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The full path of its folder or zip, if it has one.
    pub path: Option<String>,
    /// Whether it is a built-in game, or an unchanged copy of one.
    pub is_built_in: bool,
    pub authors: Vec<String>,
}

impl Provenance {
    /// Returns whether the two mods may be the work of the same people. A mod that names no author may be anybody's.
    pub fn may_share_author(&self, other: &Self) -> bool {
        self.authors.is_empty()
            || other.authors.is_empty()
            || self.authors.iter().any(|author| other.authors.contains(author))
    }
}

/// Lists the names of the built-in games.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.dirs().filter_map(|dir| dir.path().to_str())
}

/// Loads the built-in game of this name.
pub fn built_in(name: &str) -> Option<Mod> {
    Mod::new(Files::open(name, BUILT_IN.get_dir(name)?).ok()?, name).ok()
}

/// Parses only the manifest of the built-in game of this name, which is quicker than loading the game.
pub fn built_in_manifest(name: &str) -> Option<Manifest> {
    let file = BUILT_IN.get_file(format!("{name}/{MANIFEST}"))?;
    parse_manifest(&Source::new(file.path().display(), file.contents()), name).ok()
}

impl Package for &'static Dir<'static> {
    fn names(&self) -> Vec<String> {
        let (mut names, mut pending) = (Vec::new(), Vec::from_iter(self.entries()));
        while let Some(entry) = pending.pop() {
            pending.extend(entry.children());
            if let (DirEntry::File(_), Ok(name)) = (entry, entry.path().strip_prefix(self.path())) {
                names.push(name.to_string_lossy().replace('\\', "/"));
            }
        }
        names
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.get_file(self.path().join(name)).map(|file| file.contents().to_vec()))
    }
}
