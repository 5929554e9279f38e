//! Plays many games on many threads. Game N is that of seed + N, whichever thread plays it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::greedy::Greedy;
use super::learn::Learnt;
use super::scripted::Scripted;
use super::tally::{Ending, Tally};
use super::world::World;
use super::{Bot, random};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening};
use crate::engine::{Board, Input, Position};
use crate::mods::Variant;
use crate::script::{Cancel, thread_pool};

/// As many as JSON can count.
pub const MOST_GAMES: u64 = 1 << 53;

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
}

impl Strategy {
    pub fn name(self) -> &'static str {
        ["random", "greedy", "search", "learned"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub variant: Variant,
    pub board: Option<Board>,
    pub seed: u64,
    pub games: u64,
    pub strategy: Strategy,
    pub most_turns: u64,
}

/// Threads take games in batches of about this many random turns, to stay out of each other's way.
const TURNS_PER_BATCH: u64 = 20_000;

/// What the threads share.
struct GameQueue {
    next: AtomicU64,
    /// Lowered to a game that fails, so that the failure reported is always the earliest.
    end: AtomicU64,
    deadline: Option<Instant>,
}

/// `progress` hears how many more games are done. By default there is a thread for each core. After the
/// `deadline` no game is begun, but those under way are finished, or long ones would count too seldom. After `cancel`, the
/// tally is of the games that were finished. `learnt` is for [`Strategy::Learned`] alone.
pub fn run(
    plan: &Plan,
    learnt: Option<Arc<Learnt>>,
    threads: Option<usize>,
    deadline: Option<Instant>,
    cancel: &Cancel,
    progress: impl Fn(u64) + Sync,
) -> Result<Tally> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Each thread has its own Lua and tables, so more would only take memory.
    let threads = threads.unwrap_or(cores).min(4 * cores).min(plan.games.try_into().unwrap_or(usize::MAX));
    let pool = thread_pool(Some(threads)).map_err(|error| error.help("give a lower --threads"))?;
    let queue = GameQueue { next: AtomicU64::new(0), end: AtomicU64::new(plan.games), deadline };

    let shares = pool
        .broadcast(|_| cancel.run(|| work(plan, learnt.clone(), &queue, threads as u64, cancel, &progress)));
    if let Some((_, error)) =
        shares.iter().filter_map(|share| share.as_ref().err()).min_by_key(|(game, _)| game)
    {
        return Err(error.clone());
    }
    let mut tally = Tally::default();
    shares.iter().flatten().for_each(|share| tally.merge(share));
    Ok(tally)
}

/// One thread's share. A failure comes with the number of its game.
fn work(
    plan: &Plan,
    learnt: Option<Arc<Learnt>>,
    queue: &GameQueue,
    threads: u64,
    cancel: &Cancel,
    progress: impl Fn(u64),
) -> Result<Tally, (u64, Diagnostic)> {
    let mut tally = Tally::default();
    let mut bot = match Bot::new(&plan.variant) {
        Err(_) if cancel.is_cancelled() => return Ok(tally),
        bot => bot.map_err(|error| (0, error))?.knowing(learnt),
    };
    while tally.games == 0 || queue.deadline.is_none_or(|deadline| Instant::now() < deadline) {
        let batch = match plan.strategy {
            Strategy::Random => (TURNS_PER_BATCH * tally.games / (tally.turns + tally.games + 1))
                .min(plan.games / (16 * threads))
                .min(tally.games)
                .max(1),
            Strategy::Greedy | Strategy::Search | Strategy::Learned => 1,
        };
        let first = queue.next.fetch_add(batch, Relaxed);
        let before = tally.games;
        for game in (first..first + batch).take_while(|&game| game < queue.end.load(Relaxed)) {
            let seed = plan.seed.wrapping_add(game);
            match bot.play(plan, seed) {
                _ if cancel.is_cancelled() => return Ok(tally),
                Ok(ending) => tally.add(&ending),
                Err(error) => {
                    queue.end.fetch_min(game, Relaxed);
                    let bot = plan.strategy.name();
                    return Err((
                        game,
                        error.note(format!("repeat it with: --bot {bot} --seed {seed} --games 1")),
                    ));
                }
            }
        }
        if tally.games == before {
            break;
        }
        if plan.strategy != Strategy::Random {
            tally.secrets.extend(bot.secret().map_err(|error| (first, error))?);
        }
        progress(tally.games - before);
    }
    Ok(tally)
}

impl Bot {
    pub(super) fn play(&mut self, plan: &Plan, seed: u64) -> Result<Ending> {
        self.naming_the_hook(|bot| bot.play_once(plan, seed))
    }

    fn play_once(&mut self, plan: &Plan, seed: u64) -> Result<Ending> {
        let script = self.script.clone();
        let start =
            turn::begin(&*script, &Opening { seed, board: plan.board.clone(), ..Opening::default() })?;
        if plan.strategy == Strategy::Random
            && let Some(ending) = self.shortcut.play_at_random(&start, seed, plan.most_turns)
        {
            return Ok(ending);
        }
        self.new_game();
        let mut world = Scripted::new(&script);
        let mut player = Player {
            greedy: (plan.strategy == Strategy::Greedy).then(|| Greedy::new(&script, &start)),
            strategy: plan.strategy,
            last: None,
        };
        let mut failure = None;
        let ending = random::play_with(&mut world, start, seed, plan.most_turns, |world, position| {
            if player.strategy == Strategy::Random {
                return None;
            }
            let choice = player.choose(self, world, position).unwrap_or_else(|error| {
                (failure, player.strategy) = (Some(error), Strategy::Random);
                None
            });
            world.act(position, &choice?)
        });
        if let Some(error) = failure.or(world.take_error()) {
            return Err(error);
        }
        // Hidden state must not reach the next game, which would then get the blame.
        script.audit()?;
        Ok(ending)
    }
}

/// Chooses the inputs of one game.
struct Player {
    /// Once the search has given a game up, chance plays it out.
    strategy: Strategy,
    greedy: Option<Greedy>,
    /// The position before this one, and its input unless that was left to chance.
    last: Option<(Position, Option<Input>)>,
}

impl Player {
    /// `None` leaves the turn to chance.
    fn choose(&mut self, bot: &mut Bot, world: &mut Scripted, position: &Position) -> Result<Option<Input>> {
        if let Some((before, input)) = self.last.take().filter(|(before, _)| before.dice != position.dice) {
            let input = input.or_else(|| {
                let inputs = world.inputs(&before);
                inputs.iter().find(|input| world.play(&before, input).as_ref() == Some(position)).cloned()
            });
            if let Some(input) = input {
                bot.secrets.watch_turn(&bot.script, &before, &input, position)?;
            }
        }
        let has_secret = bot.secrets.exist(&bot.script)?;
        let choice = match &mut self.greedy {
            None if self.strategy == Strategy::Search => bot.follow_or_search(position, None)?,
            None => bot.rate_fairly(position)?.best().cloned(),
            Some(greedy) => {
                let look_alikes = bot.secrets.look_alikes(&bot.script, position)?;
                look_alikes.first().and_then(|position| greedy.choose(world, position))
            }
        };
        // A mod with a secret may have a hint again after a guess.
        if choice.is_none() && self.greedy.is_none() && !has_secret {
            self.strategy = Strategy::Random;
        }
        self.last = Some((position.clone(), choice.clone()));
        Ok(choice)
    }
}
