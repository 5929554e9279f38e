//! `tilemod sim`.

mod report;
mod sweep;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};

use super::args::SimArgs;
use super::interrupt::{INTERRUPTED, Interrupt};
use super::output::{say, say_json, warn};
use super::{progress, train};
use crate::bot::learn::Learnt;
use crate::bot::sim::{self, MOST_GAMES, Plan, Strategy};
use crate::diagnostic::Diagnostic;
use crate::engine::Board;
use crate::mods::Variant;
use crate::native::config::Folders;
use crate::native::nets::NetCache;
use crate::play::fresh_seed;
use report::Run;
use sweep::Sweep;

/// How many times its `--seconds` a run may take, to finish the games under way.
const OVERTIME: u32 = 20;

/// Plays the games, once for each value of a sweep, and reports on those that were finished.
pub fn run(args: &SimArgs, folders: &Folders) -> Result<ExitCode> {
    let plan = Plan {
        variant: args.game.variant(folders)?,
        board: args.game.board()?,
        seed: args.game.seed.unwrap_or_else(fresh_seed),
        games: args.games.unwrap_or(match args.bot {
            _ if args.seconds.is_some() => MOST_GAMES,
            Strategy::Random | Strategy::Greedy => 1000,
            Strategy::Search | Strategy::Learned => 20,
        }),
        strategy: args.bot,
        most_turns: args.max_moves,
    };
    if let Some(notice) = args.game.size_notice(plan.board.as_ref()) {
        warn(notice);
    }
    let sweep = args.sweep.as_deref().map(|text| Sweep::parse(text, &plan.variant)).transpose()?;
    let variants = sweep.as_ref().map_or(vec![plan.variant.clone()], |sweep| sweep.variants.clone());

    let cache = NetCache::in_folder(&folders.cache);
    let net_for = |variant: &Variant| trained(variant, &plan, args, &cache);
    if args.bot == Strategy::Learned && variants.len() > 1 {
        // They are too large to hold all at once, but a missing one must not come to light late.
        variants.iter().try_for_each(|variant| net_for(variant).map(drop))?;
    }

    let (interrupt, mut runs) = (Interrupt::listen()?, Vec::new());
    for variant in variants.into_iter().take_while(|_| !interrupt.has_come()) {
        let learnt = (args.bot == Strategy::Learned).then(|| net_for(&variant)).transpose()?;
        if learnt.as_ref().is_some_and(|learnt| !learnt.is_proven()) {
            warn("This net has not proved better than the search, so hints do not use it.");
        }
        let run = play(Plan { variant, ..plan.clone() }, learnt, args, &interrupt)?;
        if run.tally.games == 0 && interrupt.has_come() {
            warn(if runs.is_empty() { "Interrupted before a game was finished." } else { "Interrupted." });
            break;
        }
        if let Some(secret) = run.tally.secrets.first() {
            let instead = if args.bot == Strategy::Search { "the mod's hints, or else " } else { "" };
            warn(format!("As {secret}, the bot did not look ahead. It played {instead}at random."));
        }
        if args.json {
            say_json(&run.to_json())?;
        }
        runs.push(run);
    }
    match (&sweep, runs.first()) {
        (Some(sweep), Some(_)) if !args.json => sweep.report(&runs)?,
        (None, Some(run)) if !args.json => say(run.to_text())?,
        _ => {}
    }
    Ok(if interrupt.has_come() { INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

/// The net for `--bot learned`.
fn trained(variant: &Variant, plan: &Plan, args: &SimArgs, cache: &NetCache) -> Result<Arc<Learnt>> {
    let mut variant = variant.clone();
    // A net knows boards of one size.
    let size = plan.board.as_ref().map(Board::size);
    if let Some(size) = size.filter(|_| variant.manifest().resizable) {
        variant.size = size;
    }
    let found = cache.trained(&variant);
    if let Some(notice) = found.notice {
        warn(notice);
    }
    let module = args.game.choice.module.clone().unwrap_or_default();
    let missing = Diagnostic::new(format!(
        "`{}` has not been learnt at this size and these options",
        variant.manifest().name
    ))
    .help(format!("first run: {}", train::command(&module.to_string_lossy(), &variant)));
    let learnt = found.learnt.ok_or(missing)?;
    if let Some(size) = size.filter(|&size| !learnt.fits(size)) {
        bail!(
            Diagnostic::new(format!("the net knows no {size} boards"))
                .help("leave out --board, or use --bot search")
        );
    }
    Ok(learnt)
}

fn play(plan: Plan, learnt: Option<Arc<Learnt>>, args: &SimArgs, interrupt: &Interrupt) -> Result<Run> {
    let bar = if plan.games == MOST_GAMES { progress::counter("games") } else { progress::bar("games") };
    bar.set_length(plan.games);
    bar.tick();
    let (threads, started) = (args.threads.map(usize::from), Instant::now());
    let (deadline, limit) = (
        args.seconds.and_then(|time| started.checked_add(time)),
        args.seconds.map(|time| time.saturating_mul(OVERTIME)),
    );
    let (tally, is_cut_short) = interrupt.watch(limit, |cancel| {
        (sim::run(&plan, learnt, threads, deadline, cancel, |done| bar.inc(done)), cancel.is_cancelled())
    })?;
    let tally = tally?;
    if is_cut_short && !interrupt.has_come() {
        bail!(
            Diagnostic::new(format!("a game had not ended after {OVERTIME} times the --seconds, and figures without it would be wrong"))
                .help("give more --seconds, or fewer --max-moves")
        );
    }
    let is_interrupted = interrupt.has_come() && tally.games < plan.games;
    Ok(Run { time: started.elapsed(), plan, tally, is_interrupted })
}
