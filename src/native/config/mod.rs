//! The user's folders and preferences.

mod folders;
mod keys;
pub mod layouts;
mod preferences;
mod recent;
mod theme;

use std::fs;
use std::path::Path;

pub use folders::Folders;
pub use keys::{Bindings, Control, Key};
pub use preferences::Preferences;
pub use recent::RecentFiles;
pub use theme::{Theme, Themes};

use anyhow::{Context, Result, bail};

use crate::diagnostic::Source;

const MAX_BYTES: u64 = 1 << 20;

fn read(path: &Path) -> Result<Source> {
    let unreadable = || format!("cannot read {}", path.display());
    let file = fs::metadata(path).with_context(unreadable)?;
    if !file.is_file() || file.len() > MAX_BYTES {
        bail!("cannot read {}: it is not a text file of at most 1 MiB", path.display());
    }
    Ok(Source::new(path.display(), &fs::read(path).with_context(unreadable)?))
}
