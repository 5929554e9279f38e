//! Plays many games, and sums up their results. A game depends only on its seed, so threads can share the work.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::advisor::Bot;
use super::heuristic::Ranks;
use super::learn::Net;
pub use super::model::GameResult;
use super::model::{LuaModel, Model, Status, play_out, with_own_dice};
use super::opponent::{self, Streak, Strength};
use super::search::shuffled;
use super::secrets::Secret;
use crate::diagnostic::Result;
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{self, Board, Dice, Input, Outcome, Position, Tile};
use crate::mods::{Opponent, Variant};
use crate::script::{Hook, Mode};

/// The largest number of games that JSON can count exactly.
pub const MOST_GAMES: u64 = 1 << 53;

/// Who plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    /// Any input that is a turn.
    Random,
    /// The turn that looks best at once.
    Greedy,
    /// The bot that gives hints, without a net.
    Search,
    /// The net that `train` has made, without the mod's own hints.
    Learned,
    /// A level of the opponent, in a game for two.
    Level(Opponent),
}

impl Strategy {
    /// The value of `--bot`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Search => "search",
            Self::Learned => "learned",
            Self::Level(level) => level.name(),
        }
    }

    /// How it plays a game for two.
    fn strength(self) -> Strength {
        match self {
            Self::Random => Strength::of(Opponent::Random),
            Self::Greedy => Strength::GREEDY,
            Self::Search | Self::Learned => Strength::of(Opponent::Hard),
            Self::Level(level) => Strength::of(level),
        }
    }
}

/// What to play, and how.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The mod, with its size and options.
    pub variant: Variant,
    /// Replaces the board that each game is dealt.
    pub board: Option<Board>,
    /// Who plays.
    pub strategy: Strategy,
    /// Who plays the other side of a game for two.
    pub opponent: Option<Opponent>,
    /// A game is stopped after this many turns.
    pub max_turns: u64,
}

impl Plan {
    /// Whether no one plays but at random.
    pub fn is_random(&self) -> bool {
        self.strategy == Strategy::Random && self.opponent.is_none_or(|level| level == Opponent::Random)
    }
}

/// Plays the games of a plan. It has its own Lua, so make it on the thread that will use it.
pub struct Simulator {
    pub(super) plan: Plan,
    pub(super) bot: Bot,
}

impl Simulator {
    /// `net` is for [`Strategy::Learned`]. Fails if the mod does not load.
    pub fn new(plan: Plan, net: Option<Arc<Net>>) -> Result<Self> {
        Ok(Self { bot: Bot::load(&plan.variant, Mode::Bot, net)?, plan })
    }

    /// Plays the game with this seed. Call [`finish`](Self::finish) before relying on the results.
    pub fn play(&mut self, seed: u64) -> Result<GameResult> {
        self.bot.with_exact_blame(|bot| play(bot, &self.plan, seed))
    }

    /// Audits the games so far, and returns the secret that kept the bot from looking ahead in the last, if one did.
    /// Games on the fast path are audited only here, since an audit takes a third as long as one of them.
    pub fn finish(&mut self) -> Result<Option<Secret>> {
        self.bot.script.audit()?;
        if self.plan.is_random() { Ok(None) } else { self.bot.secret() }
    }
}

fn play(bot: &mut Bot, plan: &Plan, seed: u64) -> Result<GameResult> {
    let script = bot.script.clone();
    let start = turn::begin(&*script, &Opening { seed, board: plan.board.clone(), ..Opening::default() })?;
    if start.has_two_players() {
        return play_against(plan.opponent.unwrap_or(Opponent::Random), bot, plan, start, seed);
    } else if plan.strategy == Strategy::Random
        && let Some(result) = bot.fast_path.play_at_random(&start, seed, plan.max_turns)
    {
        return Ok(result);
    }
    let mut model = LuaModel::new(&script);
    let result = match plan.strategy {
        Strategy::Random => play_out(&mut model, start, seed, plan.max_turns, |_, _| None),
        _ => play_alone(bot, plan, &mut model, start, seed)?,
    };
    model.check()?;
    script.audit().map(|()| result)
}

/// Plays a game for two. The bot is player 1 if the seed is odd, so it changes sides with each game.
fn play_against(
    opponent: Opponent,
    Bot { script, secrets, .. }: &mut Bot,
    plan: &Plan,
    start: Position,
    seed: u64,
) -> Result<GameResult> {
    let side = if seed % 2 == 1 { engine::Player::One } else { engine::Player::Two };
    let (mut streak, mut turns) = (Streak::new(start, 0), 0);
    secrets.new_game();
    while turns < plan.max_turns {
        let before = streak.position();
        let strength =
            if before.player == Some(side) { plan.strategy.strength() } else { Strength::of(opponent) };
        let Some(input) = opponent::answer(script, secrets, strength, seed, &streak)? else { break };
        let (Some(turn), _) = turn::play(&**script, before, &input, Spawning::On)? else { break };
        if !plan.is_random() {
            secrets.test_turn(script, before, &input, &turn.position)?;
        }
        streak.push(turn.position);
        turns += 1;
    }
    script.audit()?;
    let end = streak.position();
    Ok(GameResult {
        status: Status { won: end.result == Some(Outcome::Win(side)), ..LuaModel::status(end) },
        top_tile: end.board.max(),
        turns,
        cut_short: !end.over,
        is_draw: end.result == Some(Outcome::Draw),
    })
}

/// Plays a game for one by any strategy but the random one.
fn play_alone(
    bot: &mut Bot,
    plan: &Plan,
    model: &mut LuaModel,
    mut position: Position,
    seed: u64,
) -> Result<GameResult> {
    bot.searcher.new_game();
    bot.secrets.new_game();
    if plan.strategy == Strategy::Greedy {
        model.ranks = Rc::new(Ranks::new(model.script, &with_own_dice(&position)));
    }
    let (mut dice, mut turns, mut visited) = (Dice(Dice(seed).bits()), 0, FxHashSet::default());
    let (mut has_given_up, mut random_move) = (false, Vec::new().into_iter());
    while turns < plan.max_turns && !position.over {
        let mut choice = match plan.strategy {
            _ if has_given_up => random_move.next(),
            Strategy::Greedy => {
                let fair = bot.secrets.determinizations(model.script, &position)?;
                fair.first().and_then(|position| choose_greedily(model, position, &mut visited))
            }
            Strategy::Learned => bot.rate_fairly(&position)?.best().cloned(),
            _ => bot.choose(&position, None)?,
        };
        // A mod with a secret may have a hint again after a guess.
        if choice.is_none() && plan.strategy != Strategy::Greedy && !bot.secrets.exist(model.script)? {
            random_move = bot.searcher.random_move(model, &position, &mut dice).into_iter();
            let Some(first) = random_move.next() else { break };
            (has_given_up, choice) = (true, Some(first));
        }
        let play = |model: &mut LuaModel, input: &Input| Some((model.play(&position, input)?, input.clone()));
        let chosen = choice.and_then(|input| play(model, &input));
        let turn =
            chosen.or_else(|| shuffled(&model.inputs(&position), &mut dice).find_map(|it| play(model, it)));
        let Some((after, input)) = turn else { break };
        // A turn that has rolled dice may have dealt a secret.
        if after.dice != position.dice && !has_given_up {
            bot.secrets.test_turn(model.script, &position, &input, &after)?;
        }
        (position, turns) = (after, turns + 1);
    }
    let cut_short = turns == plan.max_turns && !position.over && !model.is_stuck(&position);
    let (status, top_tile) = (LuaModel::status(&position), position.board.max());
    Ok(GameResult { status, top_tile, turns, cut_short, is_draw: false })
}

/// The turn that looks best at once, of those that lead to a new board or score. `visited` has a hash of each so far,
/// since the best-looking turn would often lead straight back.
fn choose_greedily(model: &mut LuaModel, position: &Position, visited: &mut FxHashSet<u64>) -> Option<Input> {
    // The same board is a new one if dice have been rolled since.
    let hash = |it: &Position| FxBuildHasher.hash_one((&it.board, it.score, position.dice.0));
    visited.insert(hash(position));
    let trusts_heuristic = model.ranks.merges_climb || model.script.has(Hook::Evaluate);
    let (before, mut best) = (with_own_dice(position), None);
    for input in model.inputs(&before).iter() {
        let Some(afterstate) = model.act(&before, input) else { continue };
        if visited.contains(&hash(afterstate.position())) {
            continue;
        }
        let (heuristic, end) = (model.heuristic(&afterstate), model.finish(afterstate));
        let value =
            (end.won && !before.won, !end.over, if trusts_heuristic { 0 } else { end.score }, heuristic);
        if best.as_ref().is_none_or(|(highest, _)| value > *highest) {
            best = Some((value, input.clone()));
        }
    }
    best.map(|(_, input)| input)
}

/// The figures of many games. All are whole numbers, so the order of the games cannot change them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// How many games were played.
    pub games: u64,
    /// How many were won.
    pub wins: u64,
    /// How many games for two were drawn.
    pub draws: u64,
    /// How many were stopped by the limit on turns.
    pub cut_short: u64,
    /// The turns of all the games together.
    pub turns: u64,
    /// The final scores.
    pub scores: Histogram,
    /// The final counts of moves.
    pub moves: Histogram,
    /// How many games ended with each largest tile.
    pub top_tiles: BTreeMap<Tile, u64>,
    /// The secrets that kept the bot from looking ahead in any of the games.
    pub secrets: BTreeSet<Secret>,
}

impl Tally {
    /// Counts one game.
    pub fn add(&mut self, result: &GameResult) {
        self.games += 1;
        self.wins += u64::from(result.status.won);
        self.draws += u64::from(result.is_draw);
        self.cut_short += u64::from(result.cut_short);
        self.turns += result.turns;
        self.scores.add(result.status.score);
        self.moves.add(result.status.moves);
        *self.top_tiles.entry(result.top_tile).or_default() += 1;
    }

    /// Counts the games of another tally.
    pub fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.cut_short += other.cut_short;
        self.turns += other.turns;
        self.scores.merge(&other.scores);
        self.moves.merge(&other.moves);
        merge_counts(&mut self.top_tiles, &other.top_tiles);
        self.secrets.extend(other.secrets.iter().cloned());
    }

    /// How many games ended in neither a win nor a draw.
    pub fn losses(&self) -> u64 {
        self.games.saturating_sub(self.wins + self.draws + self.cut_short)
    }

    /// The share of the games that were won.
    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.games as f64
    }

    /// The 95% confidence interval of the win rate. It is Wilson's interval, which holds near 0 and 1 too.
    pub fn win_rate_range(&self) -> (f64, f64) {
        let (games, rate, z2) = (self.games as f64, self.win_rate(), 1.96 * 1.96);
        let centre = (rate + z2 / (2.0 * games)) / (1.0 + z2 / games);
        let margin =
            (z2 * (rate * (1.0 - rate) / games + z2 / (4.0 * games * games))).sqrt() / (1.0 + z2 / games);
        ((centre - margin).clamp(0.0, rate), (centre + margin).clamp(rate, 1.0))
    }
}

/// The distribution of a number, in memory that does not grow with the number of games.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Histogram {
    total: i128,
    range: Option<(i64, i64)>,
    /// The keys are the values, cut to their leading [`Histogram::BITS`].
    counts: BTreeMap<i64, u64>,
}

impl Histogram {
    const BITS: u32 = 10;

    fn add(&mut self, value: i64) {
        let dropped = (i64::BITS - value.abs().leading_zeros()).saturating_sub(Self::BITS);
        self.total += i128::from(value);
        self.widen((value, value));
        *self.counts.entry(value >> dropped << dropped).or_default() += 1;
    }

    fn merge(&mut self, other: &Self) {
        self.total += other.total;
        if let Some(range) = other.range {
            self.widen(range);
        }
        merge_counts(&mut self.counts, &other.counts);
    }

    fn widen(&mut self, (low, high): (i64, i64)) {
        let (min, max) = self.range.unwrap_or((low, high));
        self.range = Some((min.min(low), max.max(high)));
    }

    /// The least and the greatest value.
    pub fn range(&self) -> (i64, i64) {
        self.range.unwrap_or_default()
    }

    /// The exact mean.
    pub fn mean(&self) -> f64 {
        self.total as f64 / self.counts.values().sum::<u64>() as f64
    }

    /// The value that this share of the games do not exceed, to within 0.2%.
    pub fn quantile(&self, share: f64) -> i64 {
        let (wanted, mut seen) = (share * self.counts.values().sum::<u64>() as f64, 0);
        let reached = self.counts().find(|(_, count)| {
            seen += count;
            seen as f64 >= wanted
        });
        reached.map_or(0, |(value, _)| value)
    }

    /// Ascending values, each to within 0.2%, and how many games had them.
    pub fn counts(&self) -> impl Iterator<Item = (i64, u64)> {
        self.counts.iter().map(|(&value, &count)| (value.max(self.range().0), count))
    }
}

fn merge_counts(counts: &mut BTreeMap<i64, u64>, other: &BTreeMap<i64, u64>) {
    for (&value, count) in other {
        *counts.entry(value).or_default() += count;
    }
}
