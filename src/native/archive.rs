//! Reads and writes mods as zip files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::gitignore::{self, GITIGNORE, IgnoreRules};
use crate::diagnostic::{Diagnostic, Source};
use crate::mods::{Files, MAX_BYTES, Package, check_name, is_backup, is_clutter};

/// This is more than a mod may hold, since a zip often carries a repository's history too.
const MAX_ZIP_BYTES: u64 = 128 << 20;

/// The comment that [`pack`] gives a zip. A zip's comment is the last thing in its file.
const PACK_COMMENT: &str = "Packed by tilemod. Play it with: tilemod install FILE";

type Zip = ZipArchive<BufReader<File>>;

/// An open zip. Its files are unpacked only when they are read, and only into memory.
pub struct Archive {
    reader: Arc<Reader>,
    /// The regular files by their paths, with `/` between folders.
    entries: BTreeMap<String, Entry>,
    ignore_rules: IgnoreRules,
    is_pack: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    index: usize,
    /// Its size when it is unpacked. The crate `zip` refuses a file that turns out to be larger.
    size: u64,
}

impl Archive {
    /// Opens the zip at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(File::open(path).with_context(|| format!("cannot read {}", path.display()))?, path)
    }

    /// Reads the list of a zip's files, and its `.gitignore` files. Errors call the zip `shown`.
    pub fn read(file: File, shown: &Path) -> Result<Self> {
        if file.metadata()?.len() > MAX_ZIP_BYTES {
            bail!(
                Diagnostic::new(format!("{} is too big for a mod", shown.display()))
                    .help("a zip may be 128 MiB at most; `tilemod pack` leaves out what a mod does not need")
            );
        }
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|why| {
            Diagnostic::new(format!("{} is not a zip, or not all of one", shown.display()))
                .note(why)
                .help("download it again, or unpack it yourself and give the folder")
        })?;
        let files = regular_files(&zip).with_context(|| cannot_unpack(shown))?;
        let (count, entries) = (files.len(), BTreeMap::from_iter(files));
        if zip.has_duplicate_names() || entries.len() < count {
            bail!(
                Diagnostic::new(format!("{} holds two files of the same name", shown.display()))
                    .help("zip the mod again, or use `tilemod pack`")
            );
        }
        Ok(Self {
            ignore_rules: ignore_rules(&mut zip, &entries).with_context(|| cannot_unpack(shown))?,
            entries,
            is_pack: zip.comment() == PACK_COMMENT.as_bytes(),
            reader: Arc::new(Reader { zip: Mutex::new(zip), shown: shown.to_owned() }),
        })
    }

    /// Lists the paths of its files.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Returns the rules of all its `.gitignore` files.
    pub fn ignore_rules(&self) -> &IgnoreRules {
        &self.ignore_rules
    }

    /// Returns whether [`pack`] made it.
    pub fn is_pack(&self) -> bool {
        self.is_pack
    }

    /// Returns the unpacked size of the folder `root`, without dotfiles and the like.
    pub fn size(&self, root: &str) -> u64 {
        let sizes = self.entries_in(root).filter(|(path, _)| !is_clutter(path)).map(|(_, entry)| entry.size);
        sizes.fold(0, u64::saturating_add)
    }

    /// Reads the text file at `path`, if there is one. Errors call it `shown`.
    pub fn source(&self, path: &str, shown: &Path) -> Option<Result<Source>> {
        let bytes = self.reader.read(*self.entries.get(path)?);
        Some(bytes.and_then(|bytes| Ok(Source::checked(shown.display(), &bytes)?)))
    }

    /// Opens the mod in the folder `root`, which ends in `/` or is empty. Errors call that folder `shown`.
    pub fn files(&self, root: &str, shown: &Path) -> Result<Files> {
        let (mut entries, mut files, mut ignored) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (path, &entry) in self.entries_in(root).filter(|(path, _)| !is_backup(path)) {
            let name = &path[root.len()..];
            if !is_clutter(name) && self.ignore_rules.ignores(path) {
                ignored.push(name.to_owned());
            } else {
                check_name(shown, name)?;
                files.extend((!is_clutter(name)).then(|| name.to_owned()));
            }
            entries.insert(name.to_owned(), entry);
        }
        let mut package = ZippedMod { reader: self.reader.clone(), entries, files, ignored };
        package.files.extend(gitignore::needed_files(&package)?);
        Files::open(shown, package)
    }

    fn entries_in(&self, root: &str) -> impl Iterator<Item = (&String, &Entry)> {
        self.entries.range(root.to_owned()..).take_while(move |(path, _)| path.starts_with(root))
    }
}

/// What the mods in one zip share.
struct Reader {
    zip: Mutex<Zip>,
    shown: PathBuf,
}

impl Reader {
    /// Stops just beyond the limit on the size of a mod.
    fn read(&self, entry: Entry) -> Result<Vec<u8>> {
        let (mut zip, mut bytes) = (self.zip.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        let read = zip
            .by_index(entry.index)
            .and_then(|file| Ok(file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?));
        read.with_context(|| cannot_unpack(&self.shown))?;
        Ok(bytes)
    }
}

/// One mod in an open zip.
struct ZippedMod {
    reader: Arc<Reader>,
    /// Each file in the mod's folder, ignored or not.
    entries: BTreeMap<String, Entry>,
    files: Vec<String>,
    ignored: Vec<String>,
}

impl Package for ZippedMod {
    fn names(&self) -> Vec<String> {
        self.files.clone()
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.entries.get(name).map(|&entry| self.reader.read(entry)).transpose()
    }

    fn ignored(&self) -> Vec<String> {
        self.ignored.clone()
    }

    fn why_missing(&self, name: &str) -> Option<String> {
        gitignore::is_listed(name, &self.ignored).then(|| gitignore::why_missing(name))
    }
}

fn cannot_unpack(shown: &Path) -> Diagnostic {
    Diagnostic::new(format!("cannot unpack {}", shown.display()))
        .help("zip the mod again, with no password, or use `tilemod pack`")
}

fn ignore_rules(zip: &mut Zip, entries: &BTreeMap<String, Entry>) -> Result<IgnoreRules> {
    let mut rules = IgnoreRules::default();
    for (path, entry) in entries {
        if let Some(folder) = path.strip_suffix(GITIGNORE).filter(|it| it.is_empty() || it.ends_with('/')) {
            rules.add(folder, zip.by_index(entry.index)?)?;
        }
    }
    Ok(rules)
}

fn regular_files(zip: &Zip) -> ZipResult<Vec<(String, Entry)>> {
    let mut files = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        // Some Windows programs write backslashes.
        let name = entry.name()?.replace('\\', "/");
        if entry.is_file() && !name.ends_with('/') {
            files.push((name.trim_start_matches("./").to_owned(), Entry { index, size: entry.size() }));
        }
    }
    Ok(files)
}

/// Zips a mod. The same files always give the same bytes, since there are no dates and no compression.
pub fn pack(mod_name: &str, files: &Files) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let write = || -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(PACK_COMMENT)?;
        for (name, bytes) in files.iter() {
            zip.start_file(format!("{mod_name}/{name}"), options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().with_context(|| format!("cannot pack {}", files.root().display()))
}

/// Returns whether [`pack`] made these bytes.
pub fn is_pack(bytes: &[u8]) -> bool {
    bytes.ends_with(PACK_COMMENT.as_bytes())
}

/// Returns whether [`pack`] made the file at `path`, from a mod of this name.
pub fn is_pack_of(path: &Path, name: &str) -> bool {
    Archive::open(path)
        .is_ok_and(|zip| zip.is_pack && zip.names().all(|file| file.split('/').next() == Some(name)))
}
