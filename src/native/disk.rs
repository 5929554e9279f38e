//! Reading and writing single files with care.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};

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
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(max_mib << 20).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}
