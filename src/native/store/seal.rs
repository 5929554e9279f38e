//! A value under a checksum: its postcard bytes, then a CRC-32 of the row's id and those bytes.
//!
//! With the id in the checksum, a row that has moved to another id is as damaged as one that has changed.

use anyhow::{Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::errors::Damaged;

fn checksum(id: i64, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&id.to_le_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

pub(super) fn seal(id: i64, value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_allocvec(value)?;
    bytes.extend(checksum(id, &bytes));
    Ok(bytes)
}

pub(super) fn unseal<T: DeserializeOwned>(id: i64, sealed: &[u8]) -> Result<T> {
    Ok(postcard::from_bytes(verified(id, sealed)?).or(Err(Damaged))?)
}

/// For a type that has gained fields at its end. A value from before that is read as if it ended in `added`,
/// and any other leaves those bytes unread.
pub(super) fn unseal_grown<T: DeserializeOwned>(id: i64, sealed: &[u8], added: &[u8]) -> Result<T> {
    Ok(postcard::from_bytes(&[verified(id, sealed)?, added].concat()).or(Err(Damaged))?)
}

fn verified(id: i64, sealed: &[u8]) -> Result<&[u8]> {
    match sealed.split_last_chunk() {
        Some((bytes, stored)) if *stored == checksum(id, bytes) => Ok(bytes),
        _ => bail!(Damaged),
    }
}
