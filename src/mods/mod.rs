//! Mods as data: their files and manifests, and where they are found. Nothing here runs Lua.

pub mod archive;
mod best;
pub mod cases;
mod colour;
mod download;
mod editions;
mod files;
pub mod git;
pub mod installed;
mod listing;
mod look;
pub mod lookup;
mod manifest;
mod options;
mod player_file;
mod provenance;
pub mod scaffold;
mod setting;
mod sides;
mod variant;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};

use crate::diagnostic::Diagnostic;
pub use best::Best;
pub use colour::Rgb;
pub use files::Files;
pub use look::Look;
pub use manifest::{Action, Art, DailySetting, HEX_KEYS, Manifest, Picture, Preset, Word, Words};
pub use options::{OptionSpec, OptionValue, Options};
pub use player_file::PlayerFile;
pub use provenance::Provenance;
pub use setting::Setting;
pub use sides::Sides;
pub use variant::Variant;

pub const MANIFEST: &str = "mod.toml";
pub const RULES: &str = "rules.lua";
pub const TESTS: &str = "tests.toml";

/// A mod, with all that its rules can use in memory: later edits to its folder do not reach that.
#[derive(Debug)]
pub struct Mod {
    pub manifest: Manifest,
    pub files: Files,
    /// The folder it was read from, unless it is built in or came from a save.
    pub folder: Option<PathBuf>,
    provenance: OnceLock<Option<Provenance>>,
}

impl Mod {
    /// `default_name` serves when the manifest gives none.
    pub fn new(mut files: Files, default_name: &str) -> Result<Self> {
        let source = files.source(MANIFEST)?;
        let manifest = Manifest::parse(&source, default_name)?;
        files.narrow(|name| manifest.own_files().any(|(_, own)| own == name));
        manifest.own_files().try_for_each(|(_, name)| files.fetch(name))?;
        let module = Self { manifest, files, folder: None, provenance: OnceLock::new() };
        for (option, name) in module.manifest.own_files() {
            let at_name = |error: Diagnostic| error.at(&source, source.quoted(name, 0..source.text.len()));
            module.text_for(option, name).map_err(at_name)?;
        }
        Ok(module)
    }

    /// The text of one of its own files, as the value of `option`.
    fn text_for(&self, option: &str, name: &str) -> Result<String, Diagnostic> {
        let refuse =
            |help: String| Diagnostic::new(format!("the option `{option}` cannot be `{name}`")).help(help);
        match self.files.source(name) {
            Ok(source) if source.text.len() <= player_file::MAX_BYTES => Ok(source.text),
            Ok(_) => Err(refuse("keep the file to 4 MiB".to_owned())),
            Err(_) => Err(refuse(match self.files.misnamed(name.trim_start_matches("./")) {
                Some(other) => format!("did you mean `{other}`?"),
                None => "name a file in the mod's folder; only the player can choose another".to_owned(),
            })),
        }
    }

    /// The same mod, holding one more of its files because the player or a case has chosen it for an option.
    fn with_file(&self, name: &str) -> Result<Self> {
        let (manifest, folder) = (self.manifest.clone(), self.folder.clone());
        Ok(Self {
            manifest,
            files: self.files.with(name)?,
            folder,
            provenance: self.provenance().cloned().into(),
        })
    }

    /// What `pack` and `install` pass on: all but earlier packs and what `.gitignore` leaves out.
    pub fn files_to_share(&self) -> Result<Files> {
        let mut shared = Files::new(self.files.root());
        for (name, bytes) in self.files.with_spare()?.iter().filter(|(_, bytes)| !archive::is_pack(bytes)) {
            // Whoever made a zip or a commit has already decided to send the files that the rules need.
            if self.folder.is_some() && self.files.is_ignored(name) {
                bail!(
                    Diagnostic::new(format!("the mod needs `{name}`, but a .gitignore leaves it out"))
                        .help("take it off that list, or make the mod do without it")
                );
            }
            shared.add(name, bytes)?;
        }
        Ok(shared)
    }

    /// The files and folders that are not shared because of a `.gitignore`.
    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        self.files.ignored.iter().map(String::as_str).filter(|name| !self.files.contains(name))
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let read = Self::new(Files::read(folder)?, &folder_name(folder))?;
        Ok(Self { folder: Some(folder.to_owned()), ..read })
    }

    /// Like [`read`](Self::read), for a download: the mod may be in a folder further in.
    pub fn find_in(folder: &Path) -> Result<Self> {
        let mut folder = folder.to_owned();
        if !folder.join(MANIFEST).exists() {
            let names = download::names_down_to_manifest(&folder)?;
            folder
                .extend(download::mod_root(&folder, names.iter().map(String::as_str))?.split_terminator('/'));
        }
        let read = Self::new(Files::read(&folder)?, download::plain_name(&folder_name(&folder)))?;
        Ok(Self { folder: Some(folder), ..read })
    }
}

/// Returns the built-in game of this name.
pub fn built_in(name: &str) -> Option<Mod> {
    lookup::built_in(name)
}

/// Lists the names of the built-in games.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    lookup::BUILT_IN.dirs().filter_map(|dir| dir.path().to_str())
}

/// The last part of the path, also when that is written `.`.
fn folder_name(folder: &Path) -> String {
    let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    name(folder).or_else(|| name(&folder.canonicalize().ok()?)).unwrap_or_default()
}
