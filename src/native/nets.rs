//! The cache of trained nets. It has one file for each mod, size and choice of options.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::disk;
use crate::bot::learn::{BadNet, Net, NetUse};
use crate::bot::{FoundNet, Nets};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::{MANIFEST, Variant};
use crate::text::printable;

/// The extension of a file that is being written.
const UNFINISHED: &str = ".unfinished";
/// An unfinished file of this age was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
const MAX_NAME_LENGTH: usize = 40;
const HASH_BYTES: usize = 8;

/// The folder of the nets.
#[derive(Clone, Debug)]
pub struct NetCache(PathBuf);

impl Nets for NetCache {
    fn proven(&self, variant: &Variant) -> FoundNet {
        match self.read(variant, NetUse::Play) {
            Ok(net) => FoundNet { net: net.filter(Net::is_proven).map(Arc::new), notice: None },
            Err(notice) => FoundNet { net: None, notice: Some(notice) },
        }
    }
}

impl NetCache {
    /// Touches nothing until it is used.
    pub fn in_folder(cache: &Path) -> Self {
        Self(cache.join("nets"))
    }

    /// Reads the net for `variant`, if there is one. The error is a sentence that says why a file is ignored.
    pub fn read(&self, variant: &Variant, purpose: NetUse) -> Result<Option<Net>, String> {
        let path = self.path(variant);
        // Opening a pipe would wait for ever.
        if !path.is_file() {
            return Ok(None);
        }
        let file = File::open(&path).map_err(|_| BadNet::Unreadable);
        let why = match file.and_then(|file| Net::read(BufReader::new(file), &rules_hash(variant), purpose)) {
            Ok(net) => return Ok(Some(net)),
            Err(BadNet::Unreadable) => "is damaged, or from another version of tilemod",
            Err(BadNet::OtherRules) => "was learnt before the rules changed",
        };
        Err(format!("The trained net is ignored, as it {why}: {}", printable(&path.to_string_lossy())))
    }

    /// Fails if no net could be written.
    pub fn check_writable(&self) -> Result<()> {
        self.new_file().and_then(|mut file| file.write_all(b"\n")).map_err(|error| self.unwritable(&error))
    }

    /// Replaces the net for `variant` in one step, and returns its path.
    pub fn write(&self, variant: &Variant, net: &Net) -> Result<PathBuf> {
        let path = self.path(variant);
        let written = self.new_file().and_then(|mut file| {
            net.write(&rules_hash(variant), BufWriter::new(file.as_file_mut()))?;
            disk::put_in_place(file, &path)
        });
        written.map_err(|error| self.unwritable(&error))?;
        self.remove_abandoned_files();
        Ok(path)
    }

    /// The name outlasts an edit to the mod, so a new net replaces the outdated one. It includes the mod's folder,
    /// so that two mods of the same name keep their own nets.
    fn path(&self, variant: &Variant) -> PathBuf {
        let folder = variant.module.folder.as_ref().map(|it| dunce::canonicalize(it).unwrap_or(it.clone()));
        let name = &variant.manifest().name;
        let hash = hash(&json!([folder.unwrap_or_default().to_string_lossy(), name, variant.choices()]));
        let letters = name.chars().filter(|&letter| letter.is_ascii_alphanumeric() || letter == '-');
        self.0.join(format!("{}-{hash}.net", letters.take(MAX_NAME_LENGTH).collect::<String>()))
    }

    fn new_file(&self) -> io::Result<NamedTempFile> {
        fs::create_dir_all(&self.0)?;
        tempfile::Builder::new().suffix(UNFINISHED).tempfile_in(&self.0)
    }

    fn remove_abandoned_files(&self) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|it| it.elapsed().ok());
            if entry.file_name().to_string_lossy().contains(UNFINISHED) && age > Some(ABANDONED_AFTER) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }

    fn unwritable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::new(format!("cannot keep a net in {}: {}", self.0.display(), error.kind()))
            .help("make that folder writable, with 600 MB free, or set TILEMOD_HOME to another")
    }
}

/// A hash of all that the course of a game depends on. A change to the manifest's words or looks keeps the net.
fn rules_hash(variant: &Variant) -> String {
    let manifest = variant.manifest();
    // A file counts by its text, whatever its name.
    let option = |(name, value): (&String, _)| {
        json!([name, variant.file_text(name).map_or(json!(value), Value::from)])
    };
    hash(&json!({
        "scripts": variant.module.files.fingerprint_of(|name| name != MANIFEST),
        "board": [variant.size.to_string(), manifest.shape.directions().len(), manifest.walls],
        "keep_playing": manifest.keep_playing,
        "inputs": [manifest.click_margin, manifest.middle_click, manifest.symbols, manifest.pencil.is_some()],
        "actions": Vec::from_iter(manifest.actions.iter().map(|action| &*action.name)),
        "options": Value::from_iter(variant.options.iter().filter(|(name, _)| !manifest.is_cosmetic(name)).map(option)),
    }))
}

fn hash(value: &Value) -> String {
    Sha256::digest(value.to_string())[..HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}
