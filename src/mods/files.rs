//! A mod's files, and the limits on their number and size.
//!
//! Only the files that the rules can use are loaded. They go into a saved game and make up the mod's fingerprint.
//! The others, such as a README, stay in the mod's [`Package`] until they are needed to check or to share the mod.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use super::file_names::{
    check_name, is_backup, is_clutter, is_meant_as, is_same_name, is_script, unportable_names,
};
use crate::diagnostic::{Diagnostic, Source};
use crate::text;

/// The name of a mod's manifest.
pub const MANIFEST: &str = "mod.toml";
/// The name of a mod's main script.
pub const RULES: &str = "rules.lua";
/// The name of the file with a mod's test cases.
pub const TESTS: &str = "tests.toml";

/// The fix for something that is no mod at all.
pub const WHAT_A_MOD_IS: &str =
    "a mod is a folder with a mod.toml and a rules.lua; `tilemod new DIR` makes one";

/// The limit on all of a mod's files together.
pub const MAX_BYTES: u64 = 32 << 20;
const MAX_FILES: usize = 2_000;

/// The files of a mod that have been loaded, and the package that has the rest.
///
/// A file's name is its path inside the mod, with `/` between folders. It can be asked for in any Unicode
/// normalisation.
#[derive(Clone)]
pub struct Files {
    /// The path that errors put in front of a file's name.
    root: PathBuf,
    contents: BTreeMap<String, Vec<u8>>,
    /// The folders and the bytes of `contents`, which are counted against the limits.
    folders: BTreeSet<String>,
    bytes: u64,
    package: Arc<dyn Package>,
}

/// A place that a mod's files come from, such as a folder, a zip or a saved game.
pub trait Package: Send + Sync {
    /// Lists the files that belong to the mod.
    fn names(&self) -> Vec<String>;

    /// Returns a file's bytes, or `None` if there is no such file. Reading may stop beyond the limit of 32 MiB.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>>;

    /// Lists what a `.gitignore` leaves out. The name of a folder ends in `/`.
    fn ignored(&self) -> Vec<String> {
        Vec::new()
    }

    /// Explains why a file that the user can see is not part of the mod.
    fn why_missing(&self, _name: &str) -> Option<String> {
        None
    }
}

impl Files {
    /// Returns an empty set of files, to be filled with [`add`](Self::add).
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let (contents, folders) = Default::default();
        Self { root: root.into(), contents, folders, bytes: 0, package: Arc::new(StoredFiles::default()) }
    }

    /// Loads the manifest and the scripts of a package.
    pub fn open(root: impl Into<PathBuf>, package: impl Package + 'static) -> Result<Self> {
        let mut files = Self { package: Arc::new(package), ..Self::new(root) };
        for name in files.package.names().iter().filter(|name| *name == MANIFEST || is_script(name)) {
            files.load(name)?;
        }
        Ok(files)
    }

    /// Opens the copy of a mod that a saved game or an export carries.
    pub fn stored(root: impl Into<PathBuf>, contents: BTreeMap<String, Vec<u8>>) -> Result<Self> {
        let root = root.into();
        contents.keys().try_for_each(|name| check_name(&root, name))?;
        Self::open(root, StoredFiles(contents))
    }

    /// Adds a file, and enforces the limits. Every file comes in through here. Dotfiles and the like are skipped.
    pub fn add(&mut self, name: &str, content: impl Read) -> Result<()> {
        check_name(&self.root, name)?;
        if is_clutter(name) {
            return Ok(());
        }
        let mut bytes = Vec::new();
        let read = content.take(MAX_BYTES - self.bytes + 1).read_to_end(&mut bytes);
        self.bytes += read.with_context(|| format!("cannot read {}", self.root.join(name).display()))? as u64;
        self.contents.insert(name.to_owned(), bytes);
        self.folders.extend(name.match_indices('/').map(|(end, _)| name[..end].to_owned()));
        if self.bytes > MAX_BYTES || self.contents.len().max(self.folders.len()) > MAX_FILES {
            bail!(self.too_big());
        }
        Ok(())
    }

    fn too_big(&self) -> Diagnostic {
        let cause = match self.iter().max_by_key(|(_, bytes)| bytes.len()) {
            Some((largest, _)) if self.bytes > MAX_BYTES => format!("its largest file is `{largest}`"),
            _ => "it has too many files".to_owned(),
        };
        Diagnostic::new(format!("{} is too big for a mod: {cause}", self.root.display()))
            .help("a mod holds at most 32 MiB in 2,000 files; list the rest in a .gitignore, or move it out")
    }

    /// Loads one more file from the package. It is no error if the package lacks it.
    pub(super) fn load(&mut self, name: &str) -> Result<()> {
        if !self.load_as_spelt(name)?
            && let Some(spelling) = self.package.names().iter().find(|other| is_same_name(other, name))
        {
            self.load_as_spelt(spelling)?;
        }
        Ok(())
    }

    /// Returns whether there is a file of exactly this name.
    fn load_as_spelt(&mut self, name: &str) -> Result<bool> {
        if self.contents.contains_key(name) {
            return Ok(true);
        }
        let Some(bytes) = self.package.read(name)? else { return Ok(false) };
        self.add(name, bytes.as_slice()).map(|()| true)
    }

    /// Like [`load`](Self::load), for a name that the package lists. It skips a file that is not text, such as a picture.
    pub(super) fn load_if_text(&mut self, name: &str) -> Result<()> {
        if !self.contents.contains_key(name)
            && let Some(bytes) = self.package.read(name)?
            && text::try_decode(&bytes).is_ok()
        {
            self.add(name, bytes.as_slice())?;
        }
        Ok(())
    }

    /// Returns a copy in which this file is loaded too, if the mod has it.
    pub fn with(&self, name: &str) -> Result<Self> {
        let mut files = self.clone();
        files.load(name)?;
        Ok(files)
    }

    /// Returns a copy in which every file of the mod is loaded.
    pub fn with_all(&self) -> Result<Self> {
        let mut files = self.clone();
        self.package.names().iter().try_for_each(|name| files.load(name))?;
        Ok(files)
    }

    /// Returns the path that errors show for the mod's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the place that the files come from.
    pub fn package(&self) -> &dyn Package {
        &*self.package
    }

    /// Iterates over the loaded files, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.contents.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// Returns whether this file is loaded.
    pub fn contains(&self, name: &str) -> bool {
        self.spelling_of(name).is_some()
    }

    /// Returns the name that this file is loaded under, which may be in another Unicode normalisation.
    pub fn spelling_of(&self, name: &str) -> Option<&str> {
        let exact = self.contents.get_key_value(name).map(|(name, _)| name);
        exact.or_else(|| self.contents.keys().find(|other| is_same_name(other, name))).map(String::as_str)
    }

    /// Returns the text of a loaded file.
    pub fn source(&self, name: &str) -> Result<Source, Diagnostic> {
        if let Some(name) = self.spelling_of(name) {
            return Source::checked(self.root.join(name).display(), &self.contents[name]);
        }
        let help = self.why_missing(name).unwrap_or_else(|| WHAT_A_MOD_IS.to_owned());
        Err(Diagnostic::new(format!("there is no `{name}` in {}", self.root.display())).help(help))
    }

    /// Finds a file that is called `name`, or would be but for its letter case or an added `.txt`.
    pub fn misnamed(&self, name: &str) -> Option<String> {
        self.contents.keys().cloned().chain(self.package.names()).find(|other| is_meant_as(other, name))
    }

    /// Explains why a file that the user believes to be there is missing, and what to do about it.
    pub fn why_missing(&self, name: &str) -> Option<String> {
        match self.misnamed(name) {
            Some(other) => Some(format!("rename `{other}` to `{name}`")),
            None => self.package.why_missing(name),
        }
    }

    /// Reports the files and folders, loaded or not, that Windows or macOS could not hold.
    pub fn unportable_names(&self) -> Vec<Diagnostic> {
        let names = self.package.names();
        let names = names.iter().chain(self.contents.keys()).filter(|name| !is_clutter(name));
        unportable_names(&self.root, names.map(String::as_str))
    }

    /// Returns a hash of the loaded files. Encodings, line ends and editors' backups do not change it.
    pub fn fingerprint(&self) -> String {
        self.fingerprint_of(|_| true)
    }

    /// Returns the [`fingerprint`](Self::fingerprint) of only the files for which `counts` is true.
    pub fn fingerprint_of(&self, counts: impl Fn(&str) -> bool) -> String {
        let mut hash = Sha256::new();
        for (name, bytes) in self.iter().filter(|(name, _)| !is_backup(name) && counts(name)) {
            let text = text::try_decode(bytes);
            for part in [name.as_bytes(), text.as_ref().map_or(bytes, String::as_bytes)] {
                hash.update((part.len() as u64).to_le_bytes());
                hash.update(part);
            }
        }
        BASE64_URL_SAFE_NO_PAD.encode(hash.finalize())
    }
}

impl Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.contents.keys()).finish()
    }
}

/// The files in a saved game or an export.
#[derive(Default)]
struct StoredFiles(BTreeMap<String, Vec<u8>>);

impl Package for StoredFiles {
    fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    /// Earlier releases stored files in encodings that a mod may no longer use. Those are converted to UTF-8.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.0.get(name).map(|bytes| match text::try_decode(bytes) {
            Ok(_) => bytes.clone(),
            Err(_) => text::decode_legacy(bytes).into_bytes(),
        }))
    }
}
