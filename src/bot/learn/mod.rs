//! Learns a mod by playing it, knowing only what its hooks answer.
//!
//! A [`Net`] estimates the points that are still to come from an afterstate, which is a board after a move and before
//! the spawn. A [`Trainer`] improves it by TD(λ) learning, and a [`Trial`] compares it with the search.

mod design;
mod net;
mod network;
mod tuples;

use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

pub use net::{BadNet, Net, NetUse, Period};

use super::advisor::Bot;
use super::model::{Algorithm, GameResult, Model};
use super::sim::{Plan, Simulator, Strategy, Tally};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening};
use crate::engine::{Dice, Position, Rules};
use crate::mods::Variant;
use design::DICE_SAMPLES;
use network::{Encoder, NTupleNetwork, prefetch};

/// How much a board's target goes by what really followed it, rather than by the next board's value.
const LAMBDA: f32 = 0.5;
/// Without this limit, one game on a roomy board would be the whole training.
const MAX_GAME_LENGTH: u64 = 30_000;
/// A game that gains nothing for this many moves is going round in circles, and counts as lost.
const MAX_MOVES_WITHOUT_GAIN: u64 = 1_000;
/// This many games in a row without a move show that there will be none.
const MAX_EMPTY_GAMES: u32 = 10_000;
/// It is far from the seeds of the trial, and from those that people type.
const FIRST_TRAINING_SEED: u64 = 1 << 62;
/// A lost episode is restarted from its middle, to the nearest multiple of this many turns, unless it is shorter.
/// Otherwise the hard positions, which come late, would be too rare to learn.
const RESTART_INTERVAL: u64 = 100;
/// After this many restarts in a row, a new game begins.
const MAX_RESTARTS: usize = 10;
/// Small tuples have few weights, so they soon settle, and threads that all write them keep each other waiting. So
/// beside large tuples they learn only from every nth turn, where n grows with the training up to this stride.
const MAX_STRIDE: u64 = 8;
const MOVES_PER_STRIDE: u64 = 2_000_000;

/// Trains a net. Several trainers can share one: they take no locks on its weights, since an update that is lost now
/// and then does no harm. Each has its own Lua, so make it on the thread that will use it.
pub struct Trainer<'a> {
    bot: Bot,
    net: &'a Net,
    episode: Episode,
    /// How often the present game has been restarted.
    restarts: usize,
    empty_games: u32,
}

/// The afterstates from the opening of a game, or from a restart, to the end.
#[derive(Default)]
struct Episode {
    /// The indexes of their weights, one afterstate after another.
    indexes: Vec<u32>,
    scores: Vec<i64>,
    /// The positions from which it can be restarted.
    restart_points: Vec<Position>,
}

impl<'a> Trainer<'a> {
    /// `net` is for this variant, and either new or read for [`NetUse::Training`].
    pub fn new(variant: &Variant, net: &'a Net) -> Result<Self> {
        Ok(Self { bot: Bot::new(variant)?, net, episode: Episode::default(), restarts: 0, empty_games: 0 })
    }

    /// Learns from one episode of at most `max_moves`, and returns its length. An episode that fails or is cancelled
    /// teaches nothing.
    pub fn play(&mut self, max_moves: u64) -> Result<u64> {
        let Self { bot, net, episode, .. } = self;
        let seed = FIRST_TRAINING_SEED + net.history().count_episode();
        let middle = episode.restart_points.get(episode.restart_points.len().saturating_sub(1) / 2);
        let restart = middle.map(|middle| Position { dice: Dice(seed), ..middle.clone() });
        let max_moves = max_moves.min(MAX_GAME_LENGTH);
        let result = bot.audited(|bot| {
            let start = match &restart {
                Some(restart) => restart.clone(),
                None => turn::begin(&*bot.script, &Opening { seed, ..Opening::default() })?,
            };
            let mut game = SelfPlay { network: &net.network, start: &start, episode, max_moves };
            bot.fast_path.run_for_net(&bot.script, &start, &mut game)
        })?;

        self.empty_games = if result.turns == 0 { self.empty_games + 1 } else { 0 };
        if self.empty_games == MAX_EMPTY_GAMES {
            return Err(Diagnostic::new("game after game has no move that changes the board")
                .help("see how they begin with `tilemod --plain`"));
        }
        let mut history = net.history();
        history.is_proven = false;
        history.moves += result.turns;
        history.best_score = history.best_score.max(result.status.score);
        // The score says nothing after a restart, or if the end of the training has broken the game off.
        if restart.is_none() && (!result.cut_short || max_moves == MAX_GAME_LENGTH) {
            history.add_to_curve(&result);
        }
        let ends_in_a_win = result.status.won && !bot.script.keeps_playing();
        let final_score = if ends_in_a_win { history.winning_score() } else { result.status.score as f64 };
        drop(history);

        self.restarts = if restart.is_some() { self.restarts + 1 } else { 0 };
        if result.cut_short || ends_in_a_win || self.restarts == MAX_RESTARTS {
            episode.restart_points.clear();
        }
        self.learn((!result.cut_short).then_some(final_score));
        Ok(result.turns)
    }

    /// Goes backwards through the episode, and moves each board's value towards what followed it. Without a
    /// `final_score`, the last board keeps its value.
    fn learn(&self, final_score: Option<f64>) {
        let (Net { network, coherences, .. }, Episode { indexes, scores, .. }) = (self.net, &self.episode);
        let (features, large_features) = (network.layout.features(), network.large_features());
        let indexes_at = |turn: usize| &indexes[turn * features..][..features];
        let stride = (1 + self.net.moves() / MOVES_PER_STRIDE).min(MAX_STRIDE) as usize;
        let Some(last) = scores.len().checked_sub(1) else { return };
        let mut steps = Vec::new();
        let mut target =
            final_score.map_or(network.value(indexes_at(last)), |score| (score - scores[last] as f64) as f32);
        for turn in (0..=last).rev() {
            let (indexes, earlier) = (indexes_at(turn), turn.saturating_sub(1));
            for &index in indexes_at(earlier) {
                prefetch(&network.weights, index);
                prefetch(coherences, index);
            }
            let before = network.value(indexes);
            let error = target - before;
            let updated = if turn % stride == 0 || large_features == 0 { features } else { large_features };
            let share = error / features as f32;
            steps.clear();
            steps.extend(indexes[..updated].iter().map(|&index| coherences[index as usize].step(share)));
            network.adjust(indexes, &steps, 1.0);
            let mut change = network.value(indexes) - before;
            // Features that see the same codes share a weight, which then overshoots. The values would diverge.
            if change.abs() > error.abs() {
                network.adjust(indexes, &steps, error / change - 1.0);
                change = error;
            }
            let reward = (scores[turn] - scores[earlier]) as f32;
            target = reward + LAMBDA * target + (1.0 - LAMBDA) * (before + change);
        }
    }
}

/// Plays one episode greedily by the net. It needs no exploration, because chance brings variety enough.
struct SelfPlay<'a> {
    network: &'a NTupleNetwork,
    start: &'a Position,
    episode: &'a mut Episode,
    max_moves: u64,
}

impl Algorithm for SelfPlay<'_> {
    type Output = GameResult;

    fn run<M: Model>(&mut self, model: &mut M, mut node: M::Node) -> GameResult {
        let Self { network, episode, .. } = self;
        episode.indexes.clear();
        episode.scores.clear();
        episode.restart_points.clear();
        let (features, mut encoder) = (network.layout.features(), Encoder::new());
        let (mut choices, mut indexes, mut rewards) = (Vec::new(), Vec::new(), Vec::new());
        let (mut turns, mut last_gain, mut cut_short) = (0, 0, false);
        while !M::status(&node).over && turns - last_gain < MAX_MOVES_WITHOUT_GAIN {
            let score = M::status(&node).score;
            // All the weights are prefetched before any is read.
            for input in model.inputs(&node).iter() {
                let Some(after) = model.act(&node, input) else { continue };
                let (samples, first) = (model.resample(&node, input, &after, DICE_SAMPLES), rewards.len());
                for sample in once(&after).chain(&samples) {
                    let start = rewards.len() * features;
                    indexes.resize(indexes.len().max(start + features), 0);
                    let board = encoder.encode(model.pieces(sample), |piece| network.codes().assign(piece));
                    network.locate(board, &mut indexes[start..]);
                    rewards.push((M::score(sample) - score) as f32);
                }
                // If there are samples, the input is judged by them alone.
                choices.push((after, first, first + samples.len().min(1)..rewards.len()));
            }
            let indexes_of = |sample: usize| &indexes[sample * features..][..features];
            let value = |sample: usize| rewards[sample] + network.value(indexes_of(sample));
            let mean = |samples: Range<usize>| samples.clone().map(value).sum::<f32>() / samples.len() as f32;
            let rated = choices.drain(..).map(|(after, own, samples)| (mean(samples), after, own));
            let Some((_, best, own)) = rated.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            rewards.clear();
            if turns == self.max_moves {
                cut_short = true;
                break;
            }
            if turns > 0 && turns % RESTART_INTERVAL == 0 && turns - last_gain < RESTART_INTERVAL {
                episode.restart_points.push(model.position(&node, self.start));
            }
            episode.indexes.extend(indexes_of(own));
            episode.scores.push(M::score(&best));
            node = model.finish(best);
            turns += 1;
            if M::status(&node).score > score {
                last_gain = turns;
            }
        }
        let (status, top_tile) = (M::status(&node), M::top_tile(&node));
        GameResult { status, top_tile, turns, cut_short, is_draw: false }
    }
}

/// A net and the search have played the same games, to see which is better.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// The net's games.
    pub net: Tally,
    /// The search's games.
    pub search: Tally,
    /// A game was stopped after this many turns.
    pub max_turns: u64,
}

impl Trial {
    /// The seed of the first game.
    pub const FIRST_SEED: u64 = 1;
    const MIN_GAMES: u64 = 4;
    const MAX_GAMES: u64 = 40;
    const MIN_TOTAL_TURNS: u64 = 400;
    /// The search's games may cost the training's effort divided by this.
    const EFFORT_DIVISOR: u64 = 4;
    /// By how many standard errors the net must lead.
    const WINNING_LEAD: f64 = 2.0;
    /// This lead for either side ends the trial early, once there have been this many games.
    const CLEAR_LEAD: f64 = 3.0;
    const GAMES_FOR_A_CLEAR_LEAD: u64 = 6;
    /// A net that scores more may win one game fewer in this many.
    const GAMES_PER_FORGIVEN_LOSS: u64 = 10;

    /// Goes on until the result is clear, or until it has cost a fair share of what the training did, and records the
    /// verdict in the net. `progress` is called after each game that both have played.
    pub fn hold(variant: &Variant, net: &Arc<Net>, mut progress: impl FnMut()) -> Result<Self> {
        let speed = net.history().speed;
        let effort = net.moves().saturating_mul(speed.training_move) / Self::EFFORT_DIVISOR;
        let total_turns = (effort / speed.search_move.max(1)).max(Self::MIN_TOTAL_TURNS);
        let max_turns = (total_turns / Self::MIN_GAMES).min(MAX_GAME_LENGTH);
        let plan =
            |strategy| Plan { variant: variant.clone(), board: None, strategy, opponent: None, max_turns };
        let mut by_net = Simulator::new(plan(Strategy::Learned), Some(net.clone()))?;
        let mut by_search = Simulator::new(plan(Strategy::Search), None)?;

        let mut trial = Self { max_turns, ..Self::default() };
        let (mut extra_points, mut extra_wins) = (Vec::new(), Vec::new());
        loop {
            let seed = Self::FIRST_SEED + trial.net.games;
            let (learned, search) = (by_net.play(seed)?, by_search.play(seed)?);
            trial.net.add(&learned);
            trial.search.add(&search);
            extra_points.push((learned.status.score - search.status.score) as f64);
            extra_wins.push(f64::from(learned.status.won) - f64::from(search.status.won));
            progress();

            let (games, lead_in_wins) = (trial.net.games, t_statistic(&extra_wins));
            let wins_too_few = trial.net.wins + games / Self::GAMES_PER_FORGIVEN_LOSS < trial.search.wins;
            let wins_decide = wins_too_few || lead_in_wins >= Self::WINNING_LEAD;
            let lead = if wins_decide { lead_in_wins } else { t_statistic(&extra_points) };
            let is_clear = lead.abs() >= Self::CLEAR_LEAD && games >= Self::GAMES_FOR_A_CLEAR_LEAD;
            if is_clear || trial.search.turns.max(trial.net.turns) >= total_turns || games == Self::MAX_GAMES
            {
                net.history().is_proven = lead >= Self::WINNING_LEAD;
                return Ok(trial);
            }
        }
    }
}

/// The mean of paired differences, in standard errors.
fn t_statistic(differences: &[f64]) -> f64 {
    let count = differences.len() as f64;
    let mean = differences.iter().sum::<f64>() / count;
    let squares: f64 = differences.iter().map(|difference| (difference - mean).powi(2)).sum();
    if mean == 0.0 || count < 2.0 { 0.0 } else { mean / (squares / (count - 1.0) / count).sqrt() }
}
