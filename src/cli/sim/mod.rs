//! `tilemod sim`.

mod report;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::args::SimArgs;
use super::choice::WrongUsage;
use super::output::{say, say_json, warn};
use super::progress::Progress;
use super::threads::{INTERRUPTED, Interrupt, cores, on_threads};
use super::train;
use crate::bot::learn::{Net, NetUse};
use crate::bot::sim::{MOST_GAMES, Plan, Simulator, Strategy, Tally};
use crate::diagnostic::Diagnostic;
use crate::engine::Board;
use crate::mods::{Opponent, Variant};
use crate::native::Folders;
use crate::native::nets::NetCache;
use crate::native::player_files;
use crate::play::fresh_seed;
use crate::script::{Cancel, Hook, Mode, Script};
use crate::session::require_two_players;
use report::Run;

/// The defaults of `--max-moves`. In a game for two, a turn of the search takes up to a second. Many games
/// with ticks never end.
const MAX_TURNS: u64 = 100_000;
const MAX_TURNS_WITH_TICKS: u64 = 10_000;
const MAX_SEARCHED_TURNS_FOR_TWO: u64 = 1_000;
/// How many times its `--seconds` a run may take, to finish the games under way.
const OVERTIME: u32 = 20;
/// Threads take random games in batches of about this many turns, so that they seldom touch the shared queue.
const TURNS_PER_BATCH: u64 = 20_000;

/// Plays the games, once for each value of a sweep, and reports on those that were finished.
pub fn run(args: &SimArgs, folders: &Folders) -> Result<ExitCode> {
    let plan = plan(args, folders)?;
    let seed = args.game.seed.unwrap_or_else(fresh_seed);
    if let Some(notice) = args.game.size_notice(plan.board.as_ref()) {
        warn(notice);
    }
    let sweep = args
        .sweep
        .as_deref()
        .map(|text| parse_sweep(text, &plan.variant).with_context(|| WrongUsage(format!("--sweep {text}"))));
    let (swept_option, variants) = sweep.transpose()?.unzip();
    let variants = variants.unwrap_or(vec![plan.variant.clone()]);

    let cache = NetCache::in_folder(&folders.cache);
    let net_for = |variant: &Variant| trained(variant, &plan, args, &cache);
    if args.bot == Strategy::Learned && variants.len() > 1 {
        // The nets are too large to hold all at once, but a missing one should be reported before any work.
        variants.iter().try_for_each(|variant| net_for(variant).map(drop))?;
    }

    let (interrupt, mut runs) = (Interrupt::listen()?, Vec::new());
    for variant in variants.into_iter().take_while(|_| !interrupt.is_pressed()) {
        let net = (args.bot == Strategy::Learned).then(|| net_for(&variant)).transpose()?;
        if net.as_ref().is_some_and(|net| !net.is_proven()) {
            warn("This net has not proved better than the search, so hints do not use it.");
        }
        let run = play(Plan { variant, ..plan.clone() }, seed, net, args, &interrupt)?;
        if run.tally.games == 0 && interrupt.is_pressed() {
            warn(if runs.is_empty() { "Interrupted before a game was finished." } else { "Interrupted." });
            break;
        }
        if let Some(secret) = run.tally.secrets.first() {
            let instead = if args.bot == Strategy::Search || plan.opponent.is_some() {
                "the mod's hints, or else "
            } else {
                ""
            };
            warn(format!("As {secret}, the bot did not look ahead. It played {instead}at random."));
        }
        if args.json {
            say_json(&run.to_json())?;
        }
        runs.push(run);
    }
    match (swept_option, runs.first()) {
        (Some(option), Some(_)) if !args.json => report::print_sweep(option, &runs)?,
        (None, Some(run)) if !args.json => say(run.to_text())?,
        _ => {}
    }
    Ok(if interrupt.is_pressed() { INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

fn plan(args: &SimArgs, folders: &Folders) -> Result<Plan> {
    let (variant, board) = (args.game.variant(folders)?, args.game.board()?);
    if args.opponent.is_some() {
        require_two_players(&variant, "--opponent")?;
    } else if let Strategy::Level(level) = args.bot {
        require_two_players(&variant, &format!("--bot {level}"))?;
    }
    // A mod that fails to load is reported when it is played, with what it has printed.
    let script = Script::load(&variant, Mode::Bot).ok();
    let has = |hook| script.as_ref().is_some_and(|script| script.has(hook));
    let opponent = args.opponent.or(has(Hook::Player).then_some(Opponent::Random));
    if args.bot == Strategy::Learned && opponent.is_some() {
        let cause = format!("`{}` is a game for two, which cannot be learnt", variant.manifest().name);
        bail!(Diagnostic::new(cause).help("use --bot search").wrong_usage());
    }
    let plan = Plan { variant, board, strategy: args.bot, opponent, max_turns: MAX_TURNS };
    let usual = if searches(&plan) && opponent.is_some() {
        MAX_SEARCHED_TURNS_FOR_TWO
    } else if has(Hook::Tick) {
        MAX_TURNS_WITH_TICKS
    } else {
        MAX_TURNS
    };
    Ok(Plan { max_turns: args.max_moves.unwrap_or(usual), ..plan })
}

/// Whether anyone looks further ahead than one turn, which is slow.
fn searches(plan: &Plan) -> bool {
    !matches!(plan.strategy, Strategy::Random | Strategy::Greedy)
        || plan.opponent.is_some_and(|level| level != Opponent::Random)
}

/// Reads a sweep like "target=64,128" into the option's name and a variant for each value.
fn parse_sweep<'a>(text: &'a str, usual: &Variant) -> Result<(&'a str, Vec<Variant>), Diagnostic> {
    let (option, values) = text.split_once('=').unwrap_or((text, ""));
    let mut variants = Vec::new();
    for value in values.split(',').map(str::trim).filter(|value| !value.is_empty()) {
        let mut variant = usual.clone();
        player_files::set_option(&mut variant, option.trim(), value)?;
        variants.push(variant);
    }
    if variants.is_empty() {
        return Err(Diagnostic::new("it gives no values").help("write `--sweep KEY=A,B,C`"));
    }
    Ok((option.trim(), variants))
}

/// The net for `--bot learned`.
fn trained(variant: &Variant, plan: &Plan, args: &SimArgs, cache: &NetCache) -> Result<Arc<Net>> {
    let mut variant = variant.clone();
    // A net knows boards of one size.
    let size = plan.board.as_ref().map(Board::size);
    if let Some(size) = size.filter(|_| variant.manifest().resizable) {
        variant.size = size;
    }
    let module = args.game.choice.module.clone().unwrap_or_default();
    let missing = Diagnostic::new(format!(
        "`{}` has not been learnt at this size and these options",
        variant.manifest().name
    ))
    .help(format!("first run: {}", train::command(&module.to_string_lossy(), &variant)));
    let net = train::read_net(cache, &variant, NetUse::Play).ok_or(missing)?;
    if let Some(size) = size.filter(|&size| !net.fits(size)) {
        bail!(
            Diagnostic::new(format!("the net knows no {size} boards"))
                .help("leave out --board, or use --bot search")
        );
    }
    Ok(Arc::new(net))
}

fn play(plan: Plan, seed: u64, net: Option<Arc<Net>>, args: &SimArgs, interrupt: &Interrupt) -> Result<Run> {
    let began = Instant::now();
    let games = args.games.unwrap_or(match args.seconds {
        Some(_) => MOST_GAMES,
        None if searches(&plan) => 20,
        None => 1000,
    });
    // Each thread has its own Lua and tables, so more threads would only take memory.
    let threads = args.threads.map_or(cores(), usize::from).min(4 * cores());
    let queue = GameQueue {
        plan: &plan,
        seed,
        games,
        net,
        threads: games.min(threads as u64),
        next: AtomicU64::new(0),
        end: AtomicU64::new(games),
        deadline: args.seconds.and_then(|time| began.checked_add(time)),
        progress: Progress::new("games", (games < MOST_GAMES).then_some(games)),
    };
    let time_limit = args.seconds.map(|time| time.saturating_mul(OVERTIME));
    let (tally, is_cancelled) =
        interrupt.watch(time_limit, |cancel| (queue.play(cancel), cancel.is_cancelled()))?;
    drop(queue);
    let tally = tally?;
    if is_cancelled && !interrupt.is_pressed() {
        let cause = format!(
            "a game had not ended after {OVERTIME} times the --seconds, and figures without it would be wrong"
        );
        bail!(Diagnostic::new(cause).help("give more --seconds, or fewer --max-moves"));
    }
    let is_interrupted = interrupt.is_pressed() && tally.games < games;
    Ok(Run { time: began.elapsed(), plan, seed, tally, is_interrupted })
}

/// Hands the games of one run out to its threads.
struct GameQueue<'a> {
    plan: &'a Plan,
    /// The seed of game 0. Each game has the next seed, whichever thread plays it.
    seed: u64,
    games: u64,
    net: Option<Arc<Net>>,
    threads: u64,
    /// The number of the next game to begin.
    next: AtomicU64,
    /// No game from this number on is begun. A game that fails lowers it, so the earliest failure is always found.
    end: AtomicU64,
    /// No game is begun after this time. Games under way are finished, or long ones would count too seldom.
    deadline: Option<Instant>,
    progress: Progress,
}

impl GameQueue<'_> {
    /// Plays the games. If the run is cancelled, the tally has the games that were finished.
    fn play(&self, cancel: &Cancel) -> Result<Tally, Diagnostic> {
        let results = on_threads(self.threads as usize, || {
            let mut tally = Tally::default();
            let failure =
                cancel.run(|| self.work(&mut tally, cancel)).err().filter(|_| !cancel.is_cancelled());
            (tally, failure)
        })?;
        let failures = results.iter().filter_map(|(_, failure)| failure.as_ref());
        if let Some((_, error)) = failures.min_by_key(|(game, _)| game) {
            return Err(error.clone());
        }
        let mut total = Tally::default();
        results.iter().for_each(|(tally, _)| total.merge(tally));
        Ok(total)
    }

    /// The work of one thread. A failure comes with the number of its game.
    fn work(&self, tally: &mut Tally, cancel: &Cancel) -> Result<(), (u64, Diagnostic)> {
        let mut simulator =
            Simulator::new(self.plan.clone(), self.net.clone()).map_err(|error| (0, error))?;
        while tally.games == 0 || self.deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let batch = self.batch_size(tally);
            let first = self.next.fetch_add(batch, Relaxed);
            let end = self.end.load(Relaxed).min(first + batch);
            if first >= end {
                break;
            }
            for game in first..end {
                let seed = self.seed.wrapping_add(game);
                match simulator.play(seed) {
                    _ if cancel.is_cancelled() => return Ok(()),
                    Ok(result) => tally.add(&result),
                    Err(error) => {
                        self.end.fetch_min(game, Relaxed);
                        let (bot, opponent) = (self.plan.strategy.name(), self.plan.opponent);
                        let opponent =
                            opponent.map(|level| format!(" --opponent {level}")).unwrap_or_default();
                        let repeat = format!("--bot {bot}{opponent} --seed {seed} --games 1");
                        return Err((game, error.note(format!("repeat it with: {repeat}"))));
                    }
                }
            }
            tally.secrets.extend(simulator.finish().map_err(|error| (first, error))?);
            self.progress.add(end - first);
        }
        Ok(())
    }

    /// How many games a thread takes next, judging by the games that it has played.
    fn batch_size(&self, played: &Tally) -> u64 {
        if !self.plan.is_random() {
            return 1;
        }
        let by_length = TURNS_PER_BATCH * played.games / (played.turns + played.games + 1);
        // Small batches let the threads finish together.
        by_length.min(self.games / (16 * self.threads)).min(played.games).max(1)
    }
}
