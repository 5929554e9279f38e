//! The folders that tilemod keeps things in, and careful reading and writing of single files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use etcetera::{AppStrategy, AppStrategyArgs, app_strategy};
use tempfile::{NamedTempFile, PersistError};

use crate::diagnostic::{Diagnostic, Result, Source};

/// The user's folders. None of them is made until something is written to it.
#[derive(Clone, Debug)]
pub struct Folders {
    /// Has `config.toml` and the user's themes.
    pub config: PathBuf,
    /// Has the save file and the installed mods.
    pub data: PathBuf,
    /// Has only what can be made again.
    pub cache: PathBuf,
}

impl Folders {
    /// Uses `TILEMOD_HOME` for all of them if that is set, and otherwise the usual folders of this system.
    pub fn find() -> Self {
        let all_in = |home: PathBuf| Self { config: home.clone(), cache: home.join("cache"), data: home };
        if let Some(home) = std::env::var_os("TILEMOD_HOME").filter(|home| !home.is_empty()) {
            return all_in(home.into());
        }
        let app = AppStrategyArgs {
            top_level_domain: String::new(),
            author: String::new(),
            app_name: "tilemod".into(),
        };
        match app_strategy::choose_native_strategy(app) {
            Ok(platform) => {
                Self { config: platform.config_dir(), data: platform.data_dir(), cache: platform.cache_dir() }
            }
            // A user without a home folder can still play.
            Err(_) => all_in(".tilemod".into()),
        }
    }

    /// Returns the folder of the installed mods.
    pub fn mods(&self) -> PathBuf {
        self.data.join("mods")
    }
}

/// Reads a regular text file of at most `max_mib` mebibytes.
pub fn read_text(path: &Path, max_mib: u64) -> Result<Source> {
    Source::checked(path.display(), &read(path, max_mib)?)
}

/// Reads a regular file of at most `max_mib` mebibytes.
pub fn read(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    let refuse = |cause: &str| Diagnostic::new(format!("cannot read {}: {cause}", path.display()));
    let unreadable =
        |error: io::Error| refuse(&error.to_string()).help("check the path, and who may read it");
    let metadata = path.metadata().map_err(unreadable)?;
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return Err(refuse("it is not a file").help("give the path of one text file"));
    }
    if metadata.len() > max_mib << 20 {
        return Err(refuse(&format!("it is larger than {max_mib} MiB")).help("split it into smaller files"));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(max_mib << 20).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

/// Writes a new file, and makes its folders. It never writes over a file, or through a link in its place.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(bytes)
}

/// Replaces the file at `path` in one step, so that a failure leaves the earlier file as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // A temporary file as the library makes it could be read only by its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    put_in_place(file, path)
}

/// Flushes a finished file to the disk, and moves it to `path`. Another process may be reading the file that is there.
pub fn put_in_place(file: NamedTempFile, path: &Path) -> io::Result<()> {
    file.as_file().sync_all()?;
    let Err(PersistError { file, error }) = file.persist(path) else { return Ok(()) };
    if !(cfg!(windows) && path.is_file()) {
        return Err(error);
    }
    // Windows cannot replace a file that is open, but it can move it away.
    let aside = file.path().with_file_name(format!("{}.old", file_name(file.path())));
    fs::rename(path, &aside)?;
    if let Err(failure) = file.persist(path) {
        fs::rename(&aside, path)?;
        return Err(failure.error);
    }
    fs::remove_file(aside).ok();
    Ok(())
}

/// Lists the paths in a folder, sorted. A folder that is missing or cannot be read counts as empty.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Returns the last part of a path, even if the path is written as `.`.
pub fn file_name(path: &Path) -> String {
    let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    name(path).or_else(|| name(&dunce::canonicalize(path).ok()?)).unwrap_or_default()
}
