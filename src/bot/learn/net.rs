//! A trained net: its weights and history, how it plays, and its file.
//!
//! The file has [`MAGIC`], the length of the header, the header in postcard, the weights, and a CRC-32 of all that.
//! Most weights are never touched. So each group of 64 is a bitmap of the weights that are not 0, followed by only
//! those weights, each with its [`Coherence`]. Numbers are little-endian.

use std::io::{self, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::network::{AtomicF32, Codes, Encoder, NTupleNetwork, zeros};
use super::tuples::Layout;
use crate::bot::model::{Effort, GameResult, Model, with_own_dice};
use crate::bot::packed::FastPath;
use crate::bot::ratings::{Ratings, Scale};
use crate::bot::search::{Evaluator, Expectimax};
use crate::diagnostic::Result;
use crate::engine::{Position, Size, Tile};
use crate::script::Script;

/// Change the number with the format. A net is only a cache, so a file in another format is simply ignored.
const MAGIC: [u8; 14] = *b"tilemod net 3\n";
const MAX_HEADER_BYTES: usize = 1 << 20;
const GROUP: usize = u64::BITS as usize;

/// The effort on each core of a training for which no length is given. With the trial, it takes about a minute.
const DEFAULT_TRAINING_EFFORT: Effort = 2_000_000_000;
/// The reward for each turn of having won, and for a win that ends the game, as shares of the best score in training.
const WIN_REWARD: f64 = 0.02;
const FINAL_WIN_REWARD: f64 = 0.5;
/// How much of its sums a [`Coherence`] keeps at each step. If it forgot nothing, the rates would fall towards 0 while
/// the play, and with it the right weights, still changed.
const MEMORY: f32 = 0.999;
/// A learning curve has at most this many periods, and at least half as many once there are enough games.
const MAX_PERIODS: u64 = 20;

/// What `train` has learnt of one variant. Threads can share it.
pub struct Net {
    pub(super) network: NTupleNetwork,
    /// One for each weight, or none if the net was read only for playing. They are kept apart from the weights,
    /// which are read several times as often.
    pub(super) coherences: Vec<Coherence>,
    pub(super) history: Mutex<History>,
}

/// Temporal coherence gives each weight its own learning rate, which falls as the weight's errors begin to cancel out.
#[derive(Default)]
pub(super) struct Coherence {
    errors: AtomicF32,
    absolute_errors: AtomicF32,
}

impl Coherence {
    /// Records an error, and returns how far the weight should move for it.
    #[inline(always)]
    pub fn step(&self, error: f32) -> f32 {
        let (errors, absolute_errors) = (self.errors.get(), self.absolute_errors.get());
        self.errors.set(MEMORY * errors + error);
        self.absolute_errors.set(MEMORY * absolute_errors + error.abs());
        // Another thread may have written only one of the sums so far.
        if errors.abs() < absolute_errors { errors.abs() / absolute_errors * error } else { error }
    }

    /// The upper half of each number is exact enough for a rate.
    fn to_bytes(&self) -> [u8; 4] {
        let [[.., a, b], [.., c, d]] = [&self.errors, &self.absolute_errors].map(|it| it.get().to_le_bytes());
        [a, b, c, d]
    }

    fn set_bytes(&self, [a, b, c, d]: [u8; 4]) {
        self.errors.set(f32::from_le_bytes([0, 0, a, b]));
        self.absolute_errors.set(f32::from_le_bytes([0, 0, c, d]));
    }
}

/// All that is known of a net besides its network.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    pub speed: Speed,
    pub moves: u64,
    /// How many episodes have been begun. It gives the next one its seed.
    pub episodes: u64,
    pub best_score: i64,
    pub curve: Vec<Period>,
    /// Whether the present weights have won a trial against the search.
    pub is_proven: bool,
}

/// How quickly a mod can be played, so that a slow one is given less work.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Speed {
    /// The effort of one move in training.
    pub training_move: Effort,
    /// The effort of one move by the search, which the net meets in its trial.
    pub search_move: Effort,
    /// How many inputs expectimax may try for one move by the net.
    pub expectimax_budget: usize,
}

/// One point of the learning curve: some consecutive games of training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Period {
    /// How many moves had been trained when the last of the games ended.
    pub moves: u64,
    /// How many games there were.
    pub games: u64,
    /// How many were won.
    pub wins: u64,
    /// How many were stopped with no end in sight.
    pub cut_short: u64,
    /// The largest tile in any of them.
    pub top_tile: Tile,
    total_score: f64,
}

impl Period {
    /// The mean final score of its games.
    pub fn mean_score(&self) -> f64 {
        self.total_score / self.games as f64
    }

    fn plus(self, other: Self) -> Self {
        Self {
            moves: self.moves.max(other.moves),
            games: self.games + other.games,
            wins: self.wins + other.wins,
            cut_short: self.cut_short + other.cut_short,
            top_tile: self.top_tile.max(other.top_tile),
            total_score: self.total_score + other.total_score,
        }
    }
}

impl History {
    pub fn count_episode(&mut self) -> u64 {
        self.episodes += 1;
        self.episodes
    }

    /// Adds a game to the learning curve. `moves` already includes the game's turns.
    pub fn add_to_curve(&mut self, &GameResult { status, top_tile, cut_short, .. }: &GameResult) {
        let (wins, cut_short, total_score) = (status.won.into(), cut_short.into(), status.score as f64);
        self.curve.push(Period { moves: self.moves, games: 1, wins, cut_short, top_tile, total_score });
        // The length is a power of two, so that neighbouring periods merge cleanly when it grows.
        let length = (self.moves / MAX_PERIODS + 1).next_power_of_two();
        let periods = self.curve.chunk_by(|a, b| a.moves / length == b.moves / length);
        self.curve = periods.filter_map(|parts| parts.iter().copied().reduce(Period::plus)).collect();
    }

    /// The score that is credited to a game which a win ends. It is the same for every such game and above any real
    /// score, so it never pays to put a win off for points.
    pub fn winning_score(&self) -> f64 {
        2.0 * self.best_score as f64
    }
}

impl Net {
    pub(super) fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether it has played better than the search.
    pub fn is_proven(&self) -> bool {
        self.history().is_proven
    }

    /// Whether it knows boards of this size.
    pub fn fits(&self, size: Size) -> bool {
        (self.network.layout.width, self.network.layout.height) == (size.width(), size.height())
    }

    /// Its tuples and symmetries, in words.
    pub fn describe(&self) -> String {
        self.network.layout.describe()
    }

    /// How many moves it has learnt from.
    pub fn moves(&self) -> u64 {
        self.history().moves
    }

    /// A round number of moves whose training takes about a minute on this many cores.
    pub fn default_moves(&self, cores: u64) -> u64 {
        let moves = (cores * DEFAULT_TRAINING_EFFORT / self.history().speed.training_move.max(1)).max(1);
        moves - moves % 10u64.pow(moves.ilog10())
    }

    /// The learning curve, from the first move on.
    pub fn curve(&self) -> Vec<Period> {
        self.history().curve.clone()
    }

    /// The mean score of the last two periods, since the last one may have only just begun.
    pub fn recent_score(&self) -> Option<f64> {
        let recent = self.curve().into_iter().rev().take(2);
        recent.reduce(Period::plus).map(|total| total.mean_score())
    }

    /// Rates each turn that changes the board by the points that it can expect, its own included. There are no
    /// ratings for a board of another size.
    pub(in crate::bot) fn rate(
        &self,
        script: &Script,
        fast_path: &mut FastPath,
        at: &Position,
    ) -> Result<Ratings> {
        if at.over || !self.fits(at.board.size()) {
            return Ok(Ratings::default());
        }
        let (network, history) = (&self.network, self.history().clone());
        let (budget, indexes) = (history.speed.expectimax_budget, vec![0; network.layout.features()]);
        let evaluator = NetEvaluator { network, history, encoder: Encoder::new(), indexes };
        let mut search = Expectimax { evaluator, budget };
        let values = fast_path.run_for_net(script, &with_own_dice(at), &mut search)?;
        Ok(Ratings { scale: Scale::Points, values })
    }
}

struct NetEvaluator<'a> {
    network: &'a NTupleNetwork,
    history: History,
    encoder: Encoder,
    indexes: Vec<u32>,
}

impl Evaluator for NetEvaluator<'_> {
    const IS_POINTS_TO_COME: bool = true;
    const MAX_DEPTH: u32 = 4;

    #[inline]
    fn value<M: Model>(&mut self, model: &mut M, after: &M::Afterstate) -> f64 {
        let board = self.encoder.encode(model.pieces(after), |piece| self.network.codes().nearest(piece));
        self.network.locate(board, &mut self.indexes);
        self.network.value(&self.indexes).into()
    }

    fn win(&self, score: i64) -> f64 {
        (self.history.winning_score() - score as f64).max(0.0)
            + FINAL_WIN_REWARD * self.history.best_score.max(1) as f64
    }

    fn win_reward(&self) -> f64 {
        WIN_REWARD * self.history.best_score.max(1) as f64
    }
}

/// Why a file gives no net.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadNet {
    /// It cannot be read, or is not in this release's format.
    Unreadable,
    /// It was trained under other rules.
    OtherRules,
}

/// What a net is read for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NetUse {
    /// Playing needs only the weights, which are a third of the memory.
    Play,
    /// Training needs their learning rates too.
    Training,
}

/// The text identifies the rules, size and options.
type Header = (String, Layout, Codes, History);

/// A file, and the checksum of the bytes so far. A net is too large to be held in memory as bytes as well.
struct Checksummed<F>(F, Hasher);

impl<F: Read> Checksummed<F> {
    fn fill(&mut self, bytes: &mut [u8]) -> Option<()> {
        self.0.read_exact(bytes).ok().map(|()| self.1.update(bytes))
    }

    fn take<const LENGTH: usize>(&mut self) -> Option<[u8; LENGTH]> {
        let mut bytes = [0; LENGTH];
        self.fill(&mut bytes).map(|()| bytes)
    }
}

impl Net {
    /// Writes a net that is in training. `rules` is any text that identifies the rules, size and options.
    pub fn write(&self, rules: &str, mut file: impl Write) -> io::Result<()> {
        let header = (rules, &self.network.layout, self.network.codes().clone(), self.history().clone());
        let header = postcard::to_allocvec(&header).map_err(io::Error::other)?;
        let (mut checksum, mut entries) = (Hasher::new(), Vec::new());
        let mut put = |bytes: &[u8]| file.write_all(bytes).map(|()| checksum.update(bytes));
        put(&[&MAGIC[..], &(header.len() as u32).to_le_bytes(), &header].concat())?;
        for (weights, coherences) in self.network.weights.chunks(GROUP).zip(self.coherences.chunks(GROUP)) {
            let mut bitmap = 0u64;
            entries.clear();
            for (bit, weight) in weights.iter().map(AtomicF32::get).enumerate().filter(|it| it.1 != 0.0) {
                bitmap |= 1 << bit;
                entries.extend([weight.to_le_bytes(), coherences[bit].to_bytes()]);
            }
            put(&bitmap.to_le_bytes())?;
            put(entries.as_flattened())?;
        }
        file.write_all(&checksum.finalize().to_le_bytes())?;
        file.flush()
    }

    /// Reads a net, if it was written with the same `rules`.
    pub fn read(file: impl Read, rules: &str, purpose: NetUse) -> Result<Self, BadNet> {
        let (net, own_rules) =
            Self::parse(Checksummed(file, Hasher::new()), purpose).ok_or(BadNet::Unreadable)?;
        if own_rules == rules { Ok(net) } else { Err(BadNet::OtherRules) }
    }

    fn parse(mut file: Checksummed<impl Read>, purpose: NetUse) -> Option<(Self, String)> {
        file.take().filter(|magic| *magic == MAGIC)?;
        let mut header = vec![0; (u32::from_le_bytes(file.take()?) as usize).min(MAX_HEADER_BYTES)];
        file.fill(&mut header)?;
        let (rules, layout, codes, history): Header = postcard::from_bytes(&header).ok()?;
        let network = layout.is_valid().then(|| NTupleNetwork::new(layout, codes))?;
        let coherences: Vec<Coherence> =
            zeros(if purpose == NetUse::Training { network.weights.len() } else { 0 });
        let mut entries = [[[0; 4]; 2]; GROUP];
        for first in (0..network.weights.len()).step_by(GROUP) {
            let mut bitmap = u64::from_le_bytes(file.take()?);
            let entries = &mut entries[..bitmap.count_ones() as usize];
            file.fill(entries.as_flattened_mut().as_flattened_mut())?;
            for &mut [weight, coherence] in entries {
                let index = first + bitmap.trailing_zeros() as usize;
                network.weights.get(index)?.set(f32::from_le_bytes(weight));
                if let Some(kept) = coherences.get(index) {
                    kept.set_bytes(coherence);
                }
                bitmap &= bitmap - 1;
            }
        }
        let is_intact =
            file.1.clone().finalize() == u32::from_le_bytes(file.take()?) && file.take::<1>().is_none();
        is_intact.then_some((Self { network, coherences, history: history.into() }, rules))
    }
}
