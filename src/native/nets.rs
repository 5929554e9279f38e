//! Where nets are kept.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::bot::learn::file::{self, Flaw, Use};
use crate::bot::learn::trial::Outcome;
use crate::bot::learn::{Learnt, Schooling};
use crate::bot::{FoundNet, Nets};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::{MANIFEST, Mod, OptionValue, Variant};
use crate::text::printable;

const ENDING: &str = ".net";
/// The ending of a file that is being written. One of this age was left by a process that was killed.
const UNFINISHED: (&str, Duration) = (".unfinished", Duration::from_secs(3600));

/// The folder of the nets.
#[derive(Clone, Debug)]
pub struct NetCache(PathBuf);

impl Nets for NetCache {
    fn proven(&self, variant: &Variant) -> FoundNet {
        let found = self.trained(variant);
        FoundNet { learnt: found.learnt.filter(|learnt| learnt.is_proven()), ..found }
    }
}

impl NetCache {
    /// Touches nothing until it is used.
    pub fn in_folder(cache: &Path) -> Self {
        Self(cache.join("nets"))
    }

    /// What `train` has learnt.
    pub fn trained(&self, variant: &Variant) -> FoundNet {
        self.find(variant, Use::Play)
    }

    /// The same, with all that it takes to go on learning.
    pub fn to_train(&self, variant: &Variant) -> FoundNet {
        self.find(variant, Use::Training)
    }

    /// Fails if nothing can be kept.
    pub fn check_writable(&self) -> Result<()> {
        let written = self.new_file().and_then(|mut file| file.write_all(b"\n"));
        written.map_err(|error| self.unwritable(&error))
    }

    /// Keeps a trainer's net, in place of the one for these or earlier rules. Returns the file's path.
    pub fn keep(&self, variant: &Variant, learnt: &Learnt) -> Result<PathBuf> {
        self.put(variant, learnt).map_err(|error| self.unwritable(&error))
    }

    /// Adds the outcome of its trial to the net that is kept, unless another training has changed that meanwhile.
    pub fn keep_trial(&self, variant: &Variant, tried: &Schooling, outcome: &Outcome) -> Result<()> {
        let kept = self.to_train(variant).learnt.and_then(Arc::into_inner);
        let Some(mut kept) = kept.filter(|kept| kept.schooling.curve == tried.curve) else {
            return Err(Diagnostic::new("the net was replaced or removed during its trial")
                .help("train a game only once at a time"));
        };
        kept.schooling.trial = Some(outcome.clone());
        self.keep(variant, &kept).map(drop)
    }

    fn find(&self, variant: &Variant, wanted: Use) -> FoundNet {
        let names = self.names(ENDING);
        if names.is_empty() {
            return FoundNet::default();
        }
        let Name { slot, game } = Name::of(variant);
        let fit = |name: &&String| (name.ends_with(&format!("{game}{ENDING}")), name.starts_with(&slot));
        let Some(name) = names.iter().filter(|name| fit(name) != (false, false)).max_by_key(fit) else {
            return FoundNet::default();
        };
        let path = self.0.join(name);
        let file = if fit(&name).0 { open(&path) } else { Err(Flaw::OtherRules) };
        let why = match file.and_then(|file| file::read(BufReader::new(file), &game, wanted)) {
            Ok(learnt) => return FoundNet { learnt: Some(Arc::new(learnt)), notice: None },
            Err(Flaw::Damaged) => "is damaged or cannot be read",
            Err(Flaw::LaterFormat) => "was written by a later tilemod",
            Err(Flaw::OtherRules) => "was learnt before the rules changed",
        };
        let path = printable(&path.to_string_lossy());
        FoundNet { learnt: None, notice: Some(format!("The trained net is ignored, as it {why}: {path}")) }
    }

    fn put(&self, variant: &Variant, learnt: &Learnt) -> io::Result<PathBuf> {
        let Name { slot, game } = Name::of(variant);
        let name = format!("{slot}-{game}{ENDING}");
        let mut file = self.new_file()?;
        file::write(learnt, &game, BufWriter::new(file.as_file_mut()))?;
        file.as_file().sync_all()?;
        file.persist(self.0.join(&name))?;

        let mut unwanted = self.names(ENDING);
        unwanted.retain(|other| other.starts_with(&slot) && *other != name);
        unwanted.extend(self.names(UNFINISHED.0).into_iter().filter(|name| self.age(name) > UNFINISHED.1));
        for name in unwanted {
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
            .help("make that folder writable, with 300 MB free, or set TILEMOD_HOME to another")
    }
}

fn open(path: &Path) -> Result<File, Flaw> {
    // Opening a pipe would wait for ever.
    if path.is_file() { File::open(path).map_err(|_| Flaw::Damaged) } else { Err(Flaw::Damaged) }
}

const LONGEST_MOD_NAME: usize = 40;
const HASH_BYTES: usize = 8;

/// The two halves of a name.
struct Name {
    /// The mod's name, and a hash of its folder, size and options. It outlasts an edit to the mod, so that a new
    /// net takes the place of the old one, but not that of another mod with the same name.
    pub slot: String,
    /// A hash of the rules, size and options. A net serves any mod for which this is the same.
    pub game: String,
}

impl Name {
    pub fn of(variant: &Variant) -> Self {
        let module = &variant.module;
        let folder = module.folder.as_ref().map(|folder| folder.canonicalize().unwrap_or(folder.clone()));
        let folder = folder.unwrap_or_default().to_string_lossy().into_owned();
        let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '-';
        let name: String = module.manifest.name.chars().filter(is_plain).take(LONGEST_MOD_NAME).collect();

        // A default is part of the rules, which an edit may change.
        let place = [folder, module.manifest.name.clone(), variant.choices()];
        Self { slot: format!("{name}-{}", hash(&place)), game: game(variant) }
    }
}

fn game(variant: &Variant) -> String {
    let mut parts = rules(&variant.module);
    parts.push(variant.size.to_string());
    for (option, value) in &variant.options {
        let text = variant.file_text(option).map(OptionValue::Text);
        parts.push(serde_json::json!([option, text.as_ref().unwrap_or(value)]).to_string());
    }
    hash(&parts)
}

/// All that the course of a game depends on, and no words or pictures.
fn rules(Mod { manifest, files, .. }: &Mod) -> Vec<String> {
    let scripts = files.fingerprint_of(|name| name != MANIFEST);
    let actions: Vec<&str> = manifest.actions.iter().map(|action| &*action.name).collect();
    let board = (manifest.shape.directions().len(), &manifest.walls, manifest.keep_playing);
    let inputs = (manifest.click_margin, manifest.middle_click, &manifest.symbols, manifest.pencil.is_some());
    vec![scripts, serde_json::json!([board, inputs, actions]).to_string()]
}

fn hash(parts: &[String]) -> String {
    Sha256::digest(parts.join("\0"))[..HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}
