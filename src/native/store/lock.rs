//! Lets one process at a time write a game, or make the save file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::play::GameId;

/// A locked file. The lock ends with the process, however that dies.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Drop for Lock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// Fails only if another process has the game. Where no file can be made there is no lock, and a game
/// can still be read and played.
pub(super) fn take(folder: &Path, id: GameId) -> Result<Option<Lock>> {
    let path = folder.join(format!("game-{id}.lock"));
    let Ok(file) = File::create(&path) else { return Ok(None) };
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(
            Diagnostic::new(format!("game {id} is open in another tilemod")).help("close it there first")
        );
    }
    Ok(Some(Lock { path, _file: file }))
}

/// Waits until no other process is making the save file.
pub(super) fn wait_to_create(folder: &Path) -> io::Result<Lock> {
    let path = folder.join("saves.lock");
    let file = File::create(&path)?;
    file.lock()?;
    Ok(Lock { path, _file: file })
}
