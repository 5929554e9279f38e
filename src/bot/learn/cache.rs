//! Where nets are kept.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

use super::Learnt;
use super::file::{self, Flaw};
use super::name::Name;
use super::tuples::Build;
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::Variant;
use crate::text::printable;

/// Nobody asks for these, so they must not pile up.
const MOST_QUICK_NETS: usize = 20;
/// The ending of a file that is being written. One of this age was left by a process that was killed.
const UNFINISHED: (&str, Duration) = (".unfinished", Duration::from_secs(3600));

/// The folder of the nets.
#[derive(Clone, Debug)]
pub struct Cache(PathBuf);

/// What the cache has for a variant.
#[derive(Default)]
pub struct Found {
    pub learnt: Option<Arc<Learnt>>,
    /// A sentence about a file that was ignored.
    pub notice: Option<String>,
}

fn ending(build: Build) -> &'static str {
    match build {
        Build::Quick => ".quick",
        Build::Full => ".net",
    }
}

impl Cache {
    /// Touches nothing until it is used.
    pub fn in_folder(cache: &Path) -> Self {
        Self(cache.join("nets"))
    }

    /// What `train` has learnt.
    pub fn trained(&self, variant: &Variant) -> Found {
        self.find(variant, Build::Full)
    }

    /// The same, if it has proved better than the search.
    pub fn proven(&self, variant: &Variant) -> Found {
        let found = self.trained(variant);
        Found { learnt: found.learnt.filter(|learnt| learnt.is_proven()), ..found }
    }

    /// Fails if nothing can be kept.
    pub fn check_writable(&self) -> Result<()> {
        let written = self.new_file().and_then(|mut file| file.write_all(b"\n"));
        written.map_err(|error| self.unwritable(&error))
    }

    /// Keeps what `train` has learnt, in place of what it had for this or earlier rules. Returns the file's path.
    pub fn keep(&self, variant: &Variant, learnt: &Learnt) -> Result<PathBuf> {
        self.put(variant, Build::Full, learnt).map_err(|error| self.unwritable(&error))
    }

    pub(super) fn find(&self, variant: &Variant, build: Build) -> Found {
        let names = self.names(ending(build));
        if names.is_empty() {
            return Found::default();
        }
        let Name { slot, game } = Name::of(variant);
        let fit =
            |name: &&String| (name.ends_with(&format!("{game}{}", ending(build))), name.starts_with(&slot));
        let Some(name) = names.iter().filter(|name| fit(name) != (false, false)).max_by_key(fit) else {
            return Found::default();
        };
        let path = self.0.join(name);
        let bytes = if fit(&name).0 { read_whole(&path) } else { Err(Flaw::OtherRules) };
        let why = match bytes.and_then(|bytes| file::read(&bytes, &game)) {
            Ok(learnt) => return Found { learnt: Some(Arc::new(learnt)), notice: None },
            Err(Flaw::Damaged) => "is damaged or cannot be read",
            Err(Flaw::LaterFormat) => "was written by a later tilemod",
            Err(Flaw::OtherRules) => "was learnt before the rules changed",
        };
        let path = printable(&path.to_string_lossy());
        Found { learnt: None, notice: Some(format!("The trained net is ignored, as it {why}: {path}")) }
    }

    pub(super) fn put(&self, variant: &Variant, build: Build, learnt: &Learnt) -> io::Result<PathBuf> {
        let Name { slot, game } = Name::of(variant);
        let name = format!("{slot}-{game}{}", ending(build));
        let mut file = self.new_file()?;
        file::write(learnt, &game, file.as_file_mut())?;
        file.as_file().sync_all()?;
        file.persist(self.0.join(&name))?;

        let mut unwanted = self.names(ending(build));
        unwanted.retain(|other| other.starts_with(&slot) && *other != name);
        unwanted.extend(self.names(UNFINISHED.0).into_iter().filter(|name| self.age(name) > UNFINISHED.1));
        let mut quick = self.names(ending(Build::Quick));
        quick.sort_by_cached_key(|name| self.age(name));
        for name in unwanted.iter().chain(quick.iter().skip(MOST_QUICK_NETS)) {
            fs::remove_file(self.0.join(name)).ok();
        }
        Ok(self.0.join(name))
    }

    /// Of the files that end so, in order.
    fn names(&self, ending: &str) -> Vec<String> {
        let Ok(entries) = fs::read_dir(&self.0) else { return Vec::new() };
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let mut names: Vec<String> = names.filter(|name| name.ends_with(ending)).collect();
        names.sort();
        names
    }

    fn age(&self, name: &str) -> Duration {
        let written = self.0.join(name).metadata().and_then(|file| file.modified());
        written.ok().and_then(|written| SystemTime::now().duration_since(written).ok()).unwrap_or_default()
    }

    fn new_file(&self) -> io::Result<NamedTempFile> {
        fs::create_dir_all(&self.0)?;
        tempfile::Builder::new().suffix(UNFINISHED.0).tempfile_in(&self.0)
    }

    fn unwritable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::new(format!("cannot keep a net in {}: {}", self.0.display(), error.kind()))
            .help("make that folder writable, with 100 MB free, or set TILEMOD_HOME to another")
    }
}

fn read_whole(path: &Path) -> Result<Vec<u8>, Flaw> {
    // Opening a pipe would wait for ever.
    let is_plausible = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= file::MOST_BYTES);
    if is_plausible { fs::read(path).map_err(|_| Flaw::Damaged) } else { Err(Flaw::Damaged) }
}
