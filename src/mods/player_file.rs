//! A text file of the player's own, as the value of an option.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::diagnostic::{Diagnostic, Result};
use crate::text::{decode_data, printable};

pub(super) const MAX_BYTES: usize = 4 << 20;

/// Two are equal if their texts are, whatever they are called and wherever they lie.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerFile {
    /// Without its folders, which are nobody's business in an export.
    #[serde(rename = "file")]
    name: String,
    sha256: String,
    /// The history goes without it, and only a whole game has it.
    #[serde(skip)]
    text: Option<Arc<str>>,
    /// Where it was read from.
    #[serde(skip)]
    path: Option<PathBuf>,
}

impl PartialEq for PlayerFile {
    fn eq(&self, other: &Self) -> bool {
        self.sha256 == other.sha256
    }
}

impl PlayerFile {
    /// A file that has been kept, in a save or an export.
    pub fn new(name: &str, text: &str) -> Self {
        let sha256 = Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
        Self { name: printable(name), sha256, text: Some(text.into()), path: None }
    }

    /// Reads it from the disk, in any encoding.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let refuse = |cause: &str, help: &str| {
            Diagnostic::new(format!("cannot read {}: {cause}", path.display())).help(help)
        };
        let unreadable = |error: std::io::Error| refuse(&error.kind().to_string(), "check who may read it");
        // Opening a pipe would wait for ever.
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(refuse("it is not a file", "give the path of one text file"));
        }
        let mut bytes = Vec::new();
        let file = File::open(path).map_err(unreadable)?;
        file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() > MAX_BYTES {
            return Err(refuse("it is larger than 4 MiB", "split it into smaller files"));
        }
        let text = decode_data(&bytes);
        if text.contains('\0') {
            return Err(refuse("it is not text", "if it is an archive, unpack it first"));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self { path: std::path::absolute(path).ok(), ..Self::new(&name, &text) })
    }

    /// What the file is called.
    pub fn name(&self) -> String {
        printable(&self.name)
    }

    /// `None` in the summary of a game.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// For a file that has been kept together with its path.
    pub fn with_path(self, path: Option<PathBuf>) -> Self {
        Self { path, ..self }
    }

    /// `None` in the summary of a game, and in an export.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

/// The file that `typed` leads to. A path may come as a terminal gives it when a file is dropped on it: in quotes,
/// with escaped spaces, as a URL or with a space at its end. No shell has looked at its `~` either.
pub(super) fn locate(typed: &str) -> Option<PathBuf> {
    let trimmed = typed.trim();
    let mut forms = vec![typed.to_owned(), trimmed.trim_matches(['"', '\'']).to_owned()];
    forms.extend(shlex::split(trimmed).filter(|words| words.len() == 1).unwrap_or_default());
    forms.extend(
        trimmed.strip_prefix("file://").map(|url| percent_decode_str(url).decode_utf8_lossy().into_owned()),
    );
    let expand = |form: String| match (form.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(form),
    };
    forms.into_iter().map(expand).find(|path| path.exists())
}
