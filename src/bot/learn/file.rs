//! A net as bytes.
//!
//! They are [`MAGIC`], the format's version, the length of the [`Header`], the header in postcard, the weights, and
//! a CRC-32 of all that. Most weights are never touched, so each 64 of them are a word with a bit for every one
//! that is not 0, followed by just those. Numbers are little-endian.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::codes::Codes;
use super::net::Net;
use super::tuples::{Layout, MOST_WEIGHTS};
use super::{Learnt, Schooling};

const MAGIC: &[u8] = b"tilemod net\n";
const VERSION: u32 = 1;
const GROUP: usize = u64::BITS as usize;
const BUFFER: usize = 1 << 16;
/// No net comes near it.
pub(super) const MOST_BYTES: u64 = 5 * MOST_WEIGHTS as u64;

/// Why some bytes give no net.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flaw {
    Damaged,
    LaterFormat,
    OtherRules,
}

/// Its fields keep their order.
#[derive(Serialize, Deserialize)]
struct Header {
    /// A hash of the rules, size and options.
    game: String,
    layout: Layout,
    codes: Codes,
    schooling: Schooling,
}

pub(super) fn write(learnt: &Learnt, game: &str, out: &mut impl Write) -> io::Result<()> {
    let Learnt { net, schooling } = learnt;
    let (layout, codes, schooling) = (net.layout.clone(), net.codes.clone(), schooling.clone());
    let header = Header { game: game.to_owned(), layout, codes, schooling };
    let header = postcard::to_allocvec(&header).map_err(io::Error::other)?;
    let mut bytes = [MAGIC, &VERSION.to_le_bytes(), &(header.len() as u32).to_le_bytes(), &header].concat();
    let mut checksum = crc32fast::Hasher::new();
    for group in net.weights.chunks(GROUP) {
        let touched = group.iter().enumerate().filter(|&(_, &weight)| weight != 0.0);
        bytes.extend(touched.clone().map(|(bit, _)| 1 << bit).sum::<u64>().to_le_bytes());
        touched.for_each(|(_, weight)| bytes.extend(weight.to_le_bytes()));
        if bytes.len() >= BUFFER {
            checksum.update(&bytes);
            out.write_all(&bytes)?;
            bytes.clear();
        }
    }
    checksum.update(&bytes);
    bytes.extend(checksum.finalize().to_le_bytes());
    out.write_all(&bytes)
}

pub(super) fn read(bytes: &[u8], game: &str) -> Result<Learnt, Flaw> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(Flaw::Damaged)?;
    if u32::from_le_bytes(take(&mut rest)?) > VERSION {
        return Err(Flaw::LaterFormat);
    }
    let (mut rest, checksum) = rest.split_last_chunk().ok_or(Flaw::Damaged)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
        return Err(Flaw::Damaged);
    }
    let length = u32::from_le_bytes(take(&mut rest)?) as usize;
    let header = rest.split_off(..length).and_then(|bytes| postcard::from_bytes::<Header>(bytes).ok());
    let header = header.filter(|header| header.layout.is_sound()).ok_or(Flaw::Damaged)?;
    if header.game != game {
        return Err(Flaw::OtherRules);
    }
    let mut net = Net::new(header.layout, header.codes);
    for group in net.weights.chunks_mut(GROUP) {
        let mut touched = u64::from_le_bytes(take(&mut rest)?);
        while touched != 0 {
            let weight = group.get_mut(touched.trailing_zeros() as usize).ok_or(Flaw::Damaged)?;
            *weight = f32::from_le_bytes(take(&mut rest)?);
            touched &= touched - 1;
        }
    }
    Ok(Learnt { net, schooling: header.schooling })
}

fn take<const LENGTH: usize>(bytes: &mut &[u8]) -> Result<[u8; LENGTH], Flaw> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(Flaw::Damaged)?;
    *bytes = rest;
    Ok(*taken)
}
