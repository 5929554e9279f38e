//! Reads and writes mods as zip files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::disk::file_name;
use super::gitignore::{self, GITIGNORE, IgnoreRules};
use crate::diagnostic::Diagnostic;
use crate::mods::{
    Files, MANIFEST, MAX_BYTES, Mod, Package, WHAT_A_MOD_IS, check_name, is_backup, is_clutter, is_meant_as,
};

/// This is more than a mod may hold, since a zip often carries a repository's history too.
const MAX_ZIP_BYTES: u64 = 128 << 20;

/// The comment that [`pack`] gives a zip. A zip's comment is the last thing in its file.
const PACK_COMMENT: &str = "Packed by tilemod. Play it with: tilemod install FILE";

type Archive = ZipArchive<BufReader<File>>;

/// Reads the mod in the zip at `path`, however many folders it is wrapped in. Errors call the zip `shown`.
pub fn unpack(path: &Path, shown: &Path) -> Result<Mod> {
    let mut archive = open(path, shown)?;
    let all = regular_files(&archive).with_context(|| cannot_unpack(shown))?;
    let rules = ignore_rules(&mut archive, &all).with_context(|| cannot_unpack(shown))?;
    let root = mod_root(shown, all.keys().map(String::as_str))?;
    let folder: PathBuf = shown.join(root).components().collect();

    let (mut entries, mut files, mut ignored) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (path, &index) in &all {
        let Some(name) = path.strip_prefix(root).filter(|name| !is_backup(name)) else { continue };
        if !is_clutter(name) && rules.ignores(path) {
            ignored.push(name.to_owned());
        } else {
            check_name(&folder, name)?;
            files.extend((!is_clutter(name)).then(|| name.to_owned()));
        }
        entries.insert(name.to_owned(), index);
    }
    let name = file_name(&folder);
    let name = if archive.comment() == PACK_COMMENT.as_bytes() { &name } else { plain_name(&name) };
    let mut zip = Zip { archive: Mutex::new(archive), shown: shown.to_owned(), entries, files, ignored };
    zip.files.extend(gitignore::needed_files(&zip)?);
    Ok(Mod::new(Files::open(&folder, zip)?, name)?.with_path(path.canonicalize().ok()))
}

/// The mod in an open zip.
struct Zip {
    archive: Mutex<Archive>,
    shown: PathBuf,
    /// The index in `archive` of each file in the mod's folder, ignored or not.
    entries: BTreeMap<String, usize>,
    files: Vec<String>,
    ignored: Vec<String>,
}

impl Package for Zip {
    fn names(&self) -> Vec<String> {
        self.files.clone()
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.entries.get(name) else { return Ok(None) };
        let (mut archive, mut bytes) =
            (self.archive.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        let read =
            archive.by_index(index).and_then(|file| Ok(file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?));
        read.with_context(|| cannot_unpack(&self.shown))?;
        Ok(Some(bytes))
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

fn ignore_rules(archive: &mut Archive, entries: &BTreeMap<String, usize>) -> Result<IgnoreRules> {
    let mut rules = IgnoreRules::default();
    for (path, &index) in entries {
        if let Some(folder) = path.strip_suffix(GITIGNORE).filter(|it| it.is_empty() || it.ends_with('/')) {
            rules.add(folder, archive.by_index(index)?)?;
        }
    }
    Ok(rules)
}

fn open(path: &Path, shown: &Path) -> Result<Archive> {
    let unreadable = || format!("cannot read {}", shown.display());
    let refuse = |error: Diagnostic| if claims_to_be_zip(path) { error } else { not_a_mod(shown) };
    if fs::metadata(path).with_context(unreadable)?.len() > MAX_ZIP_BYTES {
        bail!(refuse(
            Diagnostic::new(format!("{} is too big for a mod", shown.display()))
                .help("a zip may be 128 MiB at most; `tilemod pack` leaves out what a mod does not need")
        ));
    }
    let zip = ZipArchive::new(BufReader::new(File::open(path).with_context(unreadable)?)).map_err(|why| {
        refuse(
            Diagnostic::new(format!("{} is not a zip, or not all of one", shown.display()))
                .note(why)
                .help("download it again, or unpack it yourself and give the folder"),
        )
    })?;
    if zip.has_duplicate_names() {
        bail!(
            Diagnostic::new(format!("{} holds two files of the same name", shown.display()))
                .help("zip the mod again, or use `tilemod pack`")
        );
    }
    Ok(zip)
}

/// Returns whether the name or the first bytes of a file say that it is a zip.
fn claims_to_be_zip(path: &Path) -> bool {
    let mut start = [0; 4];
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && &start == b"PK\x03\x04"
}

fn not_a_mod(shown: &Path) -> Diagnostic {
    Diagnostic::new(format!("{} is not a mod", shown.display()))
        .note(WHAT_A_MOD_IS)
        .help("give the mod's folder, or a zip of it; any other archive has to be unpacked first")
}

/// Maps the name of each file, with `/` between folders, to its index in the zip.
fn regular_files(zip: &Archive) -> ZipResult<BTreeMap<String, usize>> {
    let mut files = BTreeMap::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        // Some Windows programs write backslashes.
        let name = entry.name()?.replace('\\', "/");
        if entry.is_file() && !name.ends_with('/') {
            files.insert(name.trim_start_matches("./").to_owned(), index);
        }
    }
    Ok(files)
}

/// Finds the mod among the files of a download: it is the outermost folder with a manifest.
///
/// The folder's path ends in `/`, or is empty.
pub fn mod_root<'a>(source: &Path, names: impl Iterator<Item = &'a str>) -> Result<&'a str, Diagnostic> {
    let manifests = names
        .filter(|name| is_meant_as(name.rsplit('/').next().unwrap_or(name), MANIFEST) && !is_clutter(name));
    let mut roots: BTreeSet<&str> = manifests.map(|name| name.trim_end_matches(|c| c != '/')).collect();
    let depth = |root: &str| root.matches('/').count();
    let least = roots.iter().map(|root| depth(root)).min();
    roots.retain(|root| Some(depth(root)) == least);
    match Vec::from_iter(roots)[..] {
        [root] => Ok(root),
        [] => {
            Err(Diagnostic::new(format!("there is no `{MANIFEST}` in {}", source.display()))
                .help(WHAT_A_MOD_IS))
        }
        ref several => {
            Err(Diagnostic::new(format!("{} holds several mods: {}", source.display(), several.join(", ")))
                .help("give the folder of one; a zip or a repository has to be unpacked or cloned first"))
        }
    }
}

/// Strips what browsers and code hosts add to a name: "thing-master (1).zip" gives "thing".
pub fn plain_name(name: &str) -> &str {
    let name = name.trim_end_matches(".zip").trim_end_matches(".ZIP");
    let is_copy =
        |(_, count): &(&str, &str)| count.strip_suffix(')').is_some_and(|n| n.parse::<u32>().is_ok());
    let name = name.rsplit_once('(').filter(is_copy).map_or(name, |(name, _)| name.trim_end());
    name.strip_suffix("-master").or(name.strip_suffix("-main")).unwrap_or(name)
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
    open(path, path).is_ok_and(|zip| {
        let is_inside = |file: &String| file.split('/').next() == Some(name);
        zip.comment() == PACK_COMMENT.as_bytes()
            && regular_files(&zip).is_ok_and(|files| files.keys().all(is_inside))
    })
}
