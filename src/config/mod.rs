//! The user's folders and preferences.

mod folders;
mod keys;
mod preferences;
mod theme;

use std::fs;
use std::path::Path;

pub use folders::Folders;
pub use keys::{Bindings, Control, Key};
pub use preferences::Preferences;
pub use theme::{Theme, Themes};

use crate::error::{Error, Result, Source};

const MAX_BYTES: u64 = 1 << 20;

fn read(path: &Path) -> Result<Source> {
    let unreadable = |why| Error::io("read", path, why);
    let file = fs::metadata(path).map_err(unreadable)?;
    if !file.is_file() || file.len() > MAX_BYTES {
        return Err(Error::io("read", path, "it is not a text file of at most 1 MiB"));
    }
    Ok(Source::new(path.display(), &fs::read(path).map_err(unreadable)?))
}
