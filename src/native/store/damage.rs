//! Finds damage by checksums, tells it from other errors, and explains errors of the save file to the player.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use anyhow::{Error, Result, bail};
use rusqlite::ErrorCode;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::Diagnostic;
use crate::play::GameId;

const MAKE_WRITABLE: &str =
    "check that the disk has room and the folder is writable, or set TILEMOD_HOME to another folder";

/// The error for data that is not as it was written.
#[derive(Debug)]
pub(super) struct Damaged;

impl Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it is damaged")
    }
}

impl std::error::Error for Damaged {}

/// Serialises a value, and appends a CRC-32 of `id` and the value's bytes.
///
/// Because the id is in the checksum, a row that has moved to another id counts as damaged too.
pub(super) fn seal(id: i64, value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_allocvec(value)?;
    bytes.extend(checksum(id, &bytes));
    Ok(bytes)
}

/// Reads a value that [`seal`] wrote, unless its checksum is wrong.
pub(super) fn unseal<T: DeserializeOwned>(id: i64, sealed: &[u8]) -> Result<T> {
    Ok(postcard::from_bytes(verified(id, sealed)?).or(Err(Damaged))?)
}

/// Returns the bytes of a value that [`seal`] wrote, unless their checksum is wrong.
pub(super) fn verified(id: i64, sealed: &[u8]) -> Result<&[u8]> {
    match sealed.split_last_chunk() {
        Some((bytes, stored)) if *stored == checksum(id, bytes) => Ok(bytes),
        _ => bail!(Damaged),
    }
}

fn checksum(id: i64, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&id.to_le_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

fn code(error: &Error) -> Option<ErrorCode> {
    error.downcast_ref::<rusqlite::Error>()?.sqlite_error_code()
}

/// Returns whether the error is that another process has the file locked.
pub(super) fn is_busy(error: &Error) -> bool {
    code(error) == Some(ErrorCode::DatabaseBusy)
}

/// Returns whether the error lies in the data that was read. If so, other rows may well be intact.
pub(super) fn is_damage(error: &Error) -> bool {
    use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType};
    error.is::<Damaged>()
        || error.is::<rusqlite::types::FromSqlError>()
        || matches!(code(error), Some(ErrorCode::DatabaseCorrupt | ErrorCode::TooBig))
        || matches!(
            error.downcast_ref(),
            Some(InvalidColumnType(..) | IntegralValueOutOfRange(..) | FromSqlConversionFailure(..))
        )
}

/// Turns damage into `None`, so that the caller can go on without the damaged part. Other errors stay errors.
pub(super) fn unless_damaged<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if is_damage(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Adds the file's name and a fix to an error of SQLite's, or to damage that is not confined to one game.
pub(super) fn explain(error: Error, path: &Path) -> Error {
    if !error.is::<rusqlite::Error>() && !is_damage(&error) {
        return error;
    }
    let cannot_use = |why| Diagnostic::new(format!("cannot use the save file {}: {why}", path.display()));
    let damaged = |why| cannot_use(why).help("move it away to start a new one; it is left as it is");
    let explained = match code(&error) {
        Some(ErrorCode::DatabaseBusy) => {
            cannot_use(error.to_string()).help("close the other program that is using it")
        }
        Some(
            ErrorCode::DiskFull
            | ErrorCode::SystemIoFailure
            | ErrorCode::CannotOpen
            | ErrorCode::ReadOnly
            | ErrorCode::PermissionDenied
            | ErrorCode::FileLockingProtocolFailed
            | ErrorCode::NoLargeFileSupport,
        ) => cannot_use(error.to_string()).help(MAKE_WRITABLE),
        _ if error.is::<Damaged>() => damaged(Damaged.to_string()),
        _ => damaged(format!("{Damaged} ({error})")),
    };
    explained.into()
}

/// Explains an error with a file that is written without SQLite.
pub(super) fn cannot_use(path: &Path, error: &io::Error) -> Error {
    let cause = format!("cannot use the save file {}: {}", path.display(), error.kind());
    Diagnostic::new(cause).help(MAKE_WRITABLE).into()
}

/// Returns the error for one game that is damaged.
pub(super) fn damaged_game(id: GameId) -> Diagnostic {
    Diagnostic::new(format!("game {id} cannot be opened: it is damaged"))
        .help(format!("`tilemod forget {id}` removes it"))
}

/// Returns the error for a number that no game has.
pub(super) fn no_such_game(id: GameId) -> Diagnostic {
    Diagnostic::new(format!("there is no game {id}")).help("`tilemod history` lists the games")
}
