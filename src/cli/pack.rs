//! `tilemod pack`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::check::require_pass;
use super::mods::find;
use super::output::say;
use crate::diagnostic::Diagnostic;
use crate::mods::{Mod, archive};
use crate::native::config::Folders;
use crate::text::{count, grouped, printable, shell_word, shorten};

/// How many characters of the list of ignored files are shown.
const LONGEST_LIST: usize = 300;

pub fn run(wanted: &Path, output: Option<&Path>, folders: &Folders) -> Result<()> {
    let module = Arc::new(find(wanted, folders)?);
    let name = &module.manifest.name;
    let usual = PathBuf::from(format!("{name}.zip"));
    let path = match output {
        Some(folder) if folder.is_dir() => folder.join(usual),
        Some(file) => file.to_owned(),
        None => usual,
    };
    let is_spare =
        |file: fs::Metadata| file.is_file() && (file.len() == 0 || archive::is_pack_of(&path, name));
    if !path.symlink_metadata().map_or(true, is_spare) {
        bail!(
            Diagnostic::new(format!("{} exists, and is not an earlier pack of `{name}`", path.display()))
                .help("move it away, or name another file with -o")
        );
    }
    let files = module.files_to_share()?;
    require_pass(&module, &wanted.to_string_lossy(), "packed")?;
    write_whole(&path, &archive::pack(name, &files)?)
        .with_context(|| format!("cannot write {}", path.display()))?;
    say(format_args!("Packed `{name}` into {}:", printable(&path.to_string_lossy())))?;
    for (name, bytes) in files.iter() {
        say(format_args!("  {} ({})", printable(name), count(grouped(bytes.len() as i64), "byte")))?;
    }
    tell_ignored(&module)?;
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    say(format_args!("A friend adds it with: tilemod install {}", shell_word(&file)))
}

/// Replaces the file at `path` in one step, so that a failure leaves the earlier one as it was.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // A temporary file as the library makes it could be read only by its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

pub fn tell_ignored(module: &Mod) -> Result<()> {
    let ignored = module.ignored().collect::<Vec<_>>().join(", ");
    if ignored.is_empty() {
        return Ok(());
    }
    say(format_args!("Left out by .gitignore: {}", printable(&shorten(&ignored, LONGEST_LIST))))
}
