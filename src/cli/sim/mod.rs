//! `tilemod sim`.

mod report;
mod sweep;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};

use super::args::SimArgs;
use super::interrupt::{INTERRUPTED, Interrupt};
use super::{progress, say, say_json, warn};
use crate::bot::sim::{self, MOST_GAMES, Plan, Strategy};
use crate::config::Folders;
use crate::diagnostic::Diagnostic;
use crate::play::fresh_seed;
use report::Run;
use sweep::Sweep;

/// Plays the games, once for each value of a sweep, and reports on those that were finished.
pub fn run(args: &SimArgs, folders: &Folders) -> Result<ExitCode> {
    let plan = Plan {
        variant: args.game.choice.variant(folders)?,
        board: args.game.board()?,
        seed: args.game.seed.unwrap_or_else(fresh_seed),
        games: args.games.unwrap_or(match args.bot {
            _ if args.seconds.is_some() => MOST_GAMES,
            Strategy::Random | Strategy::Greedy => 1000,
            Strategy::Search => 20,
        }),
        strategy: args.bot,
        most_turns: args.max_moves,
    };
    if let Some(notice) = args.game.size_notice(plan.board.as_ref()) {
        warn(notice);
    }
    let sweep = args.sweep.as_deref().map(|text| Sweep::parse(text, &plan.variant)).transpose()?;
    let variants = sweep.as_ref().map_or(vec![plan.variant.clone()], |sweep| sweep.variants.clone());

    let (interrupt, mut runs) = (Interrupt::listen()?, Vec::new());
    for variant in variants.into_iter().take_while(|_| !interrupt.has_come()) {
        let run = play(Plan { variant, ..plan.clone() }, args, &interrupt)?;
        if run.tally.games == 0 && interrupt.has_come() {
            warn("Interrupted before a game was finished.");
            break;
        } else if run.tally.games == 0 {
            bail!(
                Diagnostic::new("no game was finished in that time")
                    .help("give more --seconds, or fewer --max-moves")
            );
        } else if args.json {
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

fn play(plan: Plan, args: &SimArgs, interrupt: &Interrupt) -> Result<Run> {
    let bar = if plan.games == MOST_GAMES { progress::counter("games") } else { progress::bar("games") };
    bar.set_length(plan.games);
    bar.tick();
    let (threads, started) = (args.threads.map(usize::from), Instant::now());
    let tally =
        interrupt.watch(args.seconds, |cancel| sim::run(&plan, threads, cancel, |done| bar.inc(done)))??;
    let is_interrupted = interrupt.has_come() && tally.games < plan.games;
    Ok(Run { time: started.elapsed(), plan, tally, is_interrupted })
}
