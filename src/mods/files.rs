//! A mod's files: only regular files, only inside the mod, and only so many.
//!
//! Those that the rules can use are held, and make up a game and its fingerprint. The others, such as a README or a
//! stray note, are spare: they are read only on demand, to check the mod or to share it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use super::listing::{FolderListing, paths_down_to};
use super::{MANIFEST, Manifest, RULES, TESTS, cases};
use crate::diagnostic::{Diagnostic, Source};
use crate::text::{decode, shorten};

const MAX_FILES: usize = 2_000;
const MAX_BYTES: u64 = 32 << 20;
const MAX_NAME_BYTES: usize = 1_000;

pub(super) const WHAT_A_MOD_IS: &str =
    "a mod is a folder with a mod.toml and a rules.lua; `tilemod new DIR` makes one";

#[derive(Clone, Debug)]
pub struct Files {
    /// What errors put in front of a file's name.
    root: PathBuf,
    /// By path inside the mod, with `/` between folders.
    contents: BTreeMap<String, Vec<u8>>,
    folders: BTreeSet<String>,
    bytes: u64,
    /// The other files, with their bytes unless they are still on the disk.
    spare: Arc<BTreeMap<String, Option<Vec<u8>>>>,
    /// What `.gitignore` leaves out. A folder ends in `/`.
    pub(super) ignored: BTreeSet<String>,
}

impl Files {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let (contents, folders, spare, ignored) = Default::default();
        Self { root: root.into(), contents, folders, bytes: 0, spare, ignored }
    }

    /// Reads the manifest and the scripts in `folder`. Its other files are spare.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        // The manifest comes first, so that a folder which is no mod is refused before it is walked.
        Self::read_manifest(folder)?;
        let FolderListing { files: names, ignored } = FolderListing::of(folder)?;
        let mut files = Self { ignored, ..Self::new(folder) };
        for name in names {
            if is_code(&name) {
                files.add_from_disk(&name)?;
            } else {
                Arc::make_mut(&mut files.spare).insert(name, None);
            }
        }
        files.add_needed(Self::fetch)?;
        Ok(files)
    }

    /// The manifest alone, for listing many mods quickly.
    pub fn read_manifest(folder: &Path) -> Result<Source> {
        let mut files = Self::new(folder);
        if fs::symlink_metadata(folder.join(MANIFEST)).is_ok_and(|file| file.is_file()) {
            files.add_from_disk(MANIFEST)?;
        } else {
            for entry in
                fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?.flatten()
            {
                let name = entry.file_name().to_string_lossy().into_owned();
                files.contents.extend((name != MANIFEST).then_some((name, Vec::new())));
            }
        }
        Ok(files.source(MANIFEST)?)
    }

    /// The names of the scripts in `folder` that are not ignored.
    pub fn list_scripts(folder: &Path) -> Result<Vec<String>> {
        Ok(FolderListing::of(folder)?.files.into_iter().filter(|name| is_script(name)).collect())
    }

    /// Makes all files spare but for the manifest, the scripts and those that `is_named`.
    pub(super) fn narrow(&mut self, is_named: impl Fn(&str) -> bool) {
        let (held, spare): (BTreeMap<_, _>, BTreeMap<_, _>) = std::mem::take(&mut self.contents)
            .into_iter()
            .partition(|(name, _)| is_code(name) || is_named(name));
        self.bytes = held.values().map(|bytes| bytes.len() as u64).sum();
        self.contents = held;
        Arc::make_mut(&mut self.spare).extend(spare.into_iter().map(|(name, bytes)| (name, Some(bytes))));
    }

    /// Holds this file too, if it is spare or ignored.
    pub(super) fn fetch(&mut self, name: &str) -> Result<()> {
        match self.spare.clone().get(name) {
            _ if self.contains(name) => Ok(()),
            Some(Some(bytes)) => self.add(name, bytes.as_slice()),
            Some(None) => self.add_from_disk(name),
            None if self.is_ignored(name) && self.is_on_disk(name) => self.add_from_disk(name),
            None => Ok(()),
        }
    }

    /// A copy that holds this file too, if the mod has it.
    pub fn with(&self, name: &str) -> Result<Self> {
        let mut files = self.clone();
        files.fetch(name)?;
        Ok(files)
    }

    /// A copy that holds the spare files too.
    pub fn with_spare(&self) -> Result<Self> {
        let mut files = self.clone();
        self.spare_names().try_for_each(|name| files.fetch(name))?;
        files.add_needed(Self::fetch)?;
        Ok(files)
    }

    pub(super) fn spare_names(&self) -> impl Iterator<Item = &str> {
        self.spare.keys().map(String::as_str)
    }

    /// Calls `add` for each ignored file that the others name, since a mod may well run on Lua that was generated.
    pub(super) fn add_needed(&mut self, mut add: impl FnMut(&mut Self, &str) -> Result<()>) -> Result<()> {
        if self.ignored.is_empty() {
            return Ok(());
        }
        let mut pending: Vec<String> =
            self.contents.keys().cloned().chain([MANIFEST, RULES].map(String::from)).collect();
        let mut seen = BTreeSet::new();
        while let Some(name) = pending.pop() {
            if seen.insert(name.clone()) {
                if self.is_ignored(&name) && !self.contains(&name) {
                    add(self, &name)?;
                }
                pending.extend(self.named_in(&name).unwrap_or_default());
            }
        }
        Ok(())
    }

    /// The files that this one may ask for. `None` if it is missing or has a mistake, which is reported elsewhere.
    fn named_in(&self, name: &str) -> Option<Vec<String>> {
        let source = || self.contains(name).then(|| self.source(name).ok()).flatten();
        match name {
            MANIFEST => {
                let manifest = Manifest::parse(&source()?, "").ok()?;
                Some(manifest.own_files().map(|(_, name)| name.to_owned()).collect())
            }
            TESTS => {
                let cases = cases::parse(&source()?).ok()?;
                Some(cases.iter().flat_map(|case| case.options.values()).map(ToString::to_string).collect())
            }
            _ if is_script(name) => Some(required_by(&source()?.text)),
            _ => None,
        }
    }

    /// Whether `.gitignore` leaves out this file, or a folder that it is in.
    pub(super) fn is_ignored(&self, name: &str) -> bool {
        paths_down_to(name).any(|path| self.ignored.contains(path))
    }

    /// Whether this is a regular file inside the mod's folder, with no link on the way to it.
    fn is_on_disk(&self, name: &str) -> bool {
        let is_link = |path: &str| self.root.join(path.trim_end_matches('/')).is_symlink();
        check_name(&self.root, name).is_ok()
            && !paths_down_to(name).any(is_link)
            && self.root.join(name).is_file()
    }

    fn add_from_disk(&mut self, name: &str) -> Result<()> {
        let path = self.root.join(name);
        self.add(name, File::open(&path).with_context(|| format!("cannot read {}", path.display()))?)
    }

    /// The one way in, whether from a folder, an archive or a save. Dotfiles are left out.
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

    /// Writes the files into `folder`, which has none of them yet.
    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        self.iter().try_for_each(|(name, bytes)| {
            write_new(&folder.join(name), bytes)
                .with_context(|| format!("cannot copy {}", self.root.join(name).display()))
        })
    }

    /// What errors call the mod's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Those that are held, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.contents.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.contents.contains_key(name)
    }

    /// A file that was probably meant to be `name`: in other letter case, or with `.txt` added.
    pub fn misnamed(&self, name: &str) -> Option<&str> {
        self.iter().map(|(name, _)| name).chain(self.spare_names()).find(|other| is_meant_as(other, name))
    }

    /// Why a file that seems to be there is not, and what to do about it.
    pub fn why_missing(&self, name: &str) -> Option<String> {
        match self.misnamed(name) {
            Some(other) => Some(format!("rename `{other}` to `{name}`")),
            None if self.root.join(name).is_symlink() => {
                Some("it is a link, and a mod is only its own files: copy the file in".to_owned())
            }
            None if self.ignored.contains(name) || (self.is_ignored(name) && self.is_on_disk(name)) => {
                Some(format!("a .gitignore leaves `{name}` out of the mod: take it off that list"))
            }
            None => None,
        }
    }

    pub fn source(&self, name: &str) -> Result<Source, Diagnostic> {
        let path = self.root.join(name);
        if let Some(bytes) = self.contents.get(name) {
            return Ok(Source::new(path.display(), bytes));
        }
        let help = self.why_missing(name).unwrap_or_else(|| WHAT_A_MOD_IS.to_owned());
        Err(Diagnostic::new(format!("there is no `{name}` in {}", self.root.display())).help(help))
    }

    /// Equal for two mods that hold the same files, whatever their line endings and backups.
    pub fn fingerprint(&self) -> String {
        self.fingerprint_of(|_| true)
    }

    /// The same, of only the files that `counts`.
    pub fn fingerprint_of(&self, counts: impl Fn(&str) -> bool) -> String {
        let mut hash = Sha256::new();
        for (name, bytes) in self.iter().filter(|(name, _)| !is_backup(name) && counts(name)) {
            let is_text = str::from_utf8(bytes).is_ok()
                || [".lua", ".toml", ".md", ".txt"].iter().any(|end| name.ends_with(end));
            let text = is_text.then(|| decode(bytes));
            for part in [name.as_bytes(), text.as_ref().map_or(bytes, String::as_bytes)] {
                hash.update((part.len() as u64).to_le_bytes());
                hash.update(part);
            }
        }
        BASE64_URL_SAFE_NO_PAD.encode(hash.finalize())
    }
}

/// Refuses a name that could lead out of the mod's folder on any system.
fn check_name(root: &Path, name: &str) -> Result<(), Diagnostic> {
    let is_odd = !is_clutter(name) && name.contains(|c: char| matches!(c, '\\' | ':') || c.is_control());
    let leaves = |part: &str| matches!(part, "" | "..");
    if !is_odd && name.len() <= MAX_NAME_BYTES && !name.split('/').any(leaves) {
        return Ok(());
    }
    Err(Diagnostic::new(format!("{}: `{}` is not a path inside the mod", root.display(), shorten(name, 80)))
        .help("a file's name cannot start with `/`, hold `..`, `\\`, `:` or a control character, or be over 1,000 bytes"))
}

/// Never writes over a file, nor through a link in its place.
pub(super) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)?.write_all(bytes)
}

pub(super) fn is_meant_as(written: &str, name: &str) -> bool {
    written.to_lowercase().trim_end_matches(".txt") == name.to_lowercase()
}

/// What editors, version control, operating systems and `tilemod pack` leave in folders.
pub(super) fn is_clutter(name: &str) -> bool {
    ["~", ".zip", ":Zone.Identifier"].iter().any(|end| name.ends_with(end))
        || name.split('/').any(|part| {
            part.starts_with('.') || matches!(part, "__MACOSX" | "Thumbs.db" | "desktop.ini" | "Icon\r")
        })
}

/// What editors keep of a file's earlier text. [`Files::add`] takes these, because saves and exports have them.
pub(super) fn is_backup(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    file.ends_with(".bak") || file.ends_with(".orig") || (file.starts_with('#') && file.ends_with('#'))
}

/// Whether `require` can reach a file of this name. In a module's name, a dot stands for a slash.
pub(super) fn is_script(name: &str) -> bool {
    name.strip_suffix(".lua").is_some_and(|stem| !stem.contains('.'))
        && check_name(Path::new(""), name).is_ok()
}

fn is_code(name: &str) -> bool {
    name == MANIFEST || is_script(name)
}

/// The files that a script may mean where it spells out a module's name after `require`.
fn required_by(script: &str) -> Vec<String> {
    let code = script.lines().map(|line| line.split("--").next().unwrap_or_default());
    let modules = code.flat_map(|line| line.split("require").skip(1)).filter_map(|after| {
        let quoted = after.trim_start_matches([' ', '\t', '(', ',']).strip_prefix(['"', '\''])?;
        Some(quoted.split_once(['"', '\''])?.0)
    });
    let stems =
        modules.map(|module| module.trim_start_matches("./").trim_end_matches(".lua").replace('.', "/"));
    stems.flat_map(|stem| [format!("{stem}.lua"), format!("{stem}/init.lua")]).collect()
}
