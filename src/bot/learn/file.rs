//! A net as bytes.
//!
//! They are [`MAGIC`], the format's version, the length of the [`Header`], the header in postcard, the weights, and
//! a CRC-32 of all that. Most weights are never touched, so each 64 of them are a word with a bit for every one
//! that is not 0, followed by just those, each with its [`Coherence`]. Numbers are little-endian.

use std::io::{self, Read, Write};

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::codes::Codes;
use super::coherence::Coherence;
use super::net::Net;
use super::tuples::Layout;
use super::{Learnt, Schooling, memory};

const MAGIC: [u8; 12] = *b"tilemod net\n";
const VERSION: u32 = 1;
const MOST_HEADER_BYTES: usize = 1 << 20;
const GROUP: usize = u64::BITS as usize;

/// Why some bytes give no net.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Damaged,
    LaterFormat,
    OtherRules,
}

/// What a net is read for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    /// It needs only the weights, which are a third of the memory.
    Play,
    Training,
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

/// A file, and the checksum of what has gone through so far. A net is too large to be held as bytes as well.
struct Summed<F>(F, Hasher);

impl<F: Write> Summed<F> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.1.update(bytes);
        self.0.write_all(bytes)
    }
}

impl<F: Read> Summed<F> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Flaw> {
        self.0.read_exact(bytes).map_err(|_| Flaw::Damaged)?;
        self.1.update(bytes);
        Ok(())
    }

    fn take<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH], Flaw> {
        let mut bytes = [0; LENGTH];
        self.fill(&mut bytes).map(|()| bytes)
    }
}

pub fn write(learnt: &Learnt, game: &str, file: impl Write) -> io::Result<()> {
    let Learnt { net, coherences, schooling } = learnt;
    let (layout, codes, schooling) = (net.layout.clone(), net.codes.clone(), schooling.clone());
    let header = Header { game: game.to_owned(), layout, codes, schooling };
    let header = postcard::to_allocvec(&header).map_err(io::Error::other)?;
    let (mut file, mut entries) = (Summed(file, Hasher::new()), Vec::new());
    file.put(&[&MAGIC[..], &VERSION.to_le_bytes(), &(header.len() as u32).to_le_bytes(), &header].concat())?;
    for (weights, coherences) in net.weights.chunks(GROUP).zip(coherences.chunks(GROUP)) {
        let mut touched = 0u64;
        entries.clear();
        for (bit, weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight != 0.0) {
            touched |= 1 << bit;
            entries.extend([weight.to_le_bytes(), coherences[bit].to_bytes()]);
        }
        file.put(&touched.to_le_bytes())?;
        file.put(entries.as_flattened())?;
    }
    file.put(&file.1.clone().finalize().to_le_bytes())?;
    file.0.flush()
}

pub fn read(file: impl Read, game: &str, wanted: Use) -> Result<Learnt, Flaw> {
    let mut file = Summed(file, Hasher::new());
    let header = read_header(&mut file)?;
    let mut net = Net::new(header.layout, header.codes);
    let mut coherences = memory::table(if wanted == Use::Training { net.weights.len() } else { 0 });
    let mut entries = [[[0; 4]; 2]; GROUP];
    for first in (0..net.weights.len()).step_by(GROUP) {
        let mut touched = u64::from_le_bytes(file.take()?);
        let entries = &mut entries[..touched.count_ones() as usize];
        file.fill(entries.as_flattened_mut().as_flattened_mut())?;
        for &mut [weight, coherence] in entries {
            let place = first + touched.trailing_zeros() as usize;
            *net.weights.get_mut(place).ok_or(Flaw::Damaged)? = f32::from_le_bytes(weight);
            if let Some(kept) = coherences.get_mut(place) {
                *kept = Coherence::from_bytes(coherence);
            }
            touched &= touched - 1;
        }
    }
    if file.1.clone().finalize() != u32::from_le_bytes(file.take()?) || file.take::<1>().is_ok() {
        return Err(Flaw::Damaged);
    }
    if header.game != game {
        return Err(Flaw::OtherRules);
    }
    Ok(Learnt { net, coherences, schooling: header.schooling })
}

fn read_header(file: &mut Summed<impl Read>) -> Result<Header, Flaw> {
    if file.take()? != MAGIC {
        return Err(Flaw::Damaged);
    }
    if u32::from_le_bytes(file.take()?) > VERSION {
        return Err(Flaw::LaterFormat);
    }
    let mut bytes = vec![0; (u32::from_le_bytes(file.take()?) as usize).min(MOST_HEADER_BYTES)];
    file.fill(&mut bytes)?;
    postcard::from_bytes(&bytes).ok().filter(|header: &Header| header.layout.is_sound()).ok_or(Flaw::Damaged)
}
