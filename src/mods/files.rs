//! A mod's files: only regular files, only inside the mod, and only so many.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use super::MANIFEST;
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
}

impl Files {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), contents: BTreeMap::new(), folders: BTreeSet::new(), bytes: 0 }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        // The manifest comes first, so that a folder which is no mod is refused before it is walked.
        Self::read_manifest(folder)?;
        let mut files = Self::new(folder);
        for name in Self::list(folder)? {
            files.add_from_disk(&name)?;
        }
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

    /// The names of the files in `folder` that belong to its mod. Links are passed over.
    pub fn list(folder: &Path) -> Result<Vec<String>> {
        let (mut names, mut pending, mut folders) = (Vec::new(), vec![String::new()], 0);
        while let Some(prefix) = pending.pop() {
            let path = folder.join(&prefix);
            let unreadable = || format!("cannot read {}", path.display());
            for entry in fs::read_dir(&path).with_context(unreadable)? {
                let entry = entry.with_context(unreadable)?;
                let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
                match entry.file_type().with_context(unreadable)? {
                    _ if is_clutter(&name) => {}
                    kind if kind.is_file() && is_backup(&name) => {}
                    kind if kind.is_file() => names.push(name),
                    kind if kind.is_dir() => {
                        folders += 1;
                        pending.push(name + "/");
                    }
                    _ => {}
                }
                if names.len().max(folders) > MAX_FILES {
                    bail!(too_big(folder));
                }
            }
        }
        names.sort();
        Ok(names)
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
            bail!(too_big(&self.root));
        }
        Ok(())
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

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.contents.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.contents.contains_key(name)
    }

    /// A file that was probably meant to be `name`: in other letter case, or with `.txt` added.
    pub fn misnamed(&self, name: &str) -> Option<&str> {
        self.contents.keys().map(String::as_str).find(|other| is_meant_as(other, name))
    }

    pub fn source(&self, name: &str) -> Result<Source, Diagnostic> {
        let path = self.root.join(name);
        if let Some(bytes) = self.contents.get(name) {
            return Ok(Source::new(path.display(), bytes));
        }
        let help = match self.misnamed(name) {
            Some(other) => format!("rename `{other}` to `{name}`"),
            None if path.is_symlink() => {
                "it is a link, and a mod is only its own files: copy the file in".to_owned()
            }
            None => WHAT_A_MOD_IS.to_owned(),
        };
        Err(Diagnostic::new(format!("there is no `{name}` in {}", self.root.display())).help(help))
    }

    /// Equal for two mods with the same files, whatever their line endings and backups.
    pub fn fingerprint(&self) -> String {
        self.fingerprint_of(|_| true)
    }

    /// The same, of only the files that `counts`.
    pub(super) fn fingerprint_of(&self, counts: impl Fn(&str) -> bool) -> String {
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

fn too_big(root: &Path) -> Diagnostic {
    Diagnostic::new(format!("{} is too big for a mod", root.display()))
        .help("a mod holds at most 32 MiB in 2,000 files; move the rest out of its folder")
}
