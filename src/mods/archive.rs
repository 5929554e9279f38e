//! Mods as zip files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::download::{mod_root, plain_name};
use super::files::{WHAT_A_MOD_IS, is_backup, is_clutter};
use super::listing::{GITIGNORE, IgnoreRules};
use super::{Files, Mod, folder_name};
use crate::diagnostic::Diagnostic;

/// More than a mod may hold, since a zip often carries a repository's history too.
const MAX_ZIP_BYTES: u64 = 128 << 20;

/// A packed mod's comment, and so the last bytes of its file.
const MARK: &str = "Packed by tilemod. Play it with: tilemod install FILE";

/// The mod in the zip at `path`, however deep it is wrapped. Errors call the zip `shown`.
pub fn unpack(path: &Path, shown: &Path) -> Result<Mod> {
    let mut zip = open(path, shown)?;
    let unreadable = || {
        Diagnostic::new(format!("cannot unpack {}", shown.display()))
            .help("zip the mod again, with no password, or use `tilemod pack`")
    };
    let entries = regular_files(&zip).with_context(unreadable)?;
    let root = mod_root(shown, entries.iter().map(|(_, name)| name.as_str()))?;

    let folder = shown.join(root).components().collect::<std::path::PathBuf>();
    let rules = ignore_rules(&mut zip, &entries).with_context(unreadable)?;
    let (mut files, mut ignored) = (Files::new(&folder), BTreeMap::new());
    for (index, path) in &entries {
        match path.strip_prefix(root).filter(|name| !is_backup(name)) {
            Some(name) if !is_clutter(name) && rules.leave_out(path) => {
                ignored.insert(name.to_owned(), *index);
            }
            Some(name) => files.add(name, zip.by_index(*index).with_context(unreadable)?)?,
            None => {}
        }
    }
    files.ignored = ignored.keys().cloned().collect();
    files.add_needed(|files, name| files.add(name, zip.by_index(ignored[name]).with_context(unreadable)?))?;
    let name = folder_name(&folder);
    Mod::new(files, if zip.comment() == MARK.as_bytes() { &name } else { plain_name(&name) })
}

/// The rules of the zip's `.gitignore` files.
fn ignore_rules(zip: &mut ZipArchive<BufReader<File>>, entries: &[(usize, String)]) -> Result<IgnoreRules> {
    let mut folders: Vec<(&str, usize)> = entries
        .iter()
        .filter_map(|(index, path)| Some((path.strip_suffix(GITIGNORE)?, *index)))
        .filter(|(folder, _)| folder.is_empty() || folder.ends_with('/'))
        .collect();
    folders.sort();
    let mut rules = IgnoreRules::default();
    for (folder, index) in folders {
        rules.add(folder, zip.by_index(index)?)?;
    }
    Ok(rules)
}

fn open(path: &Path, shown: &Path) -> Result<ZipArchive<BufReader<File>>> {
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

/// By its name or by its first bytes.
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

/// Each file's place in the zip, and its name with `/` between folders.
fn regular_files(zip: &ZipArchive<BufReader<File>>) -> ZipResult<Vec<(usize, String)>> {
    let mut files = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        // Some Windows programs write backslashes.
        let name = entry.name()?.replace('\\', "/");
        if entry.is_file() && !name.ends_with('/') {
            files.push((index, name.trim_start_matches("./").to_owned()));
        }
    }
    Ok(files)
}

/// The same files always give the same bytes: there are no dates, and no compressor to differ.
pub fn pack(mod_name: &str, files: &Files) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let write = || -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(MARK)?;
        for (name, bytes) in files.iter() {
            zip.start_file(format!("{mod_name}/{name}"), options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().with_context(|| format!("cannot pack {}", files.root().display()))
}

/// Whether [`pack`] made these bytes.
pub(super) fn is_pack(bytes: &[u8]) -> bool {
    bytes.ends_with(MARK.as_bytes())
}

/// Whether [`pack`] made the file at `path`, from a mod of this name.
pub fn is_pack_of(path: &Path, name: &str) -> bool {
    open(path, path).is_ok_and(|zip| {
        let is_inside = |(_, file): &(usize, String)| file.split('/').next() == Some(name);
        zip.comment() == MARK.as_bytes() && regular_files(&zip).is_ok_and(|files| files.iter().all(is_inside))
    })
}
