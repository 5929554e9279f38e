//! `tilemod train`.

use std::io::{IsTerminal, stderr};
use std::iter::repeat_with;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

use super::args::TrainArgs;
use super::output::{say, say_table, warn};
use super::progress::Progress;
use super::threads::{INTERRUPTED, Interrupt, cores, on_threads};
use crate::bot::learn::{Net, NetUse, Period, Trainer, Trial};
use crate::bot::sim::Tally;
use crate::diagnostic::Diagnostic;
use crate::mods::{OptionValue, Variant};
use crate::native::Folders;
use crate::native::nets::NetCache;
use crate::script::Cancel;
use crate::text::{count, grouped, shell_word};

/// How many lines of progress are written if standard error is no terminal.
const REPORTS: u64 = 10;
/// The net is also written at about this interval, in case the process is killed.
const MINUTES_PER_CHECKPOINT: u64 = 2;
/// More threads would mean a longer default training, and so a longer trial, which has only one.
const MAX_DEFAULT_THREADS: usize = 4;
/// Each thread breaks off its last game, so one with fewer moves than this might finish none.
const MIN_MOVES_PER_THREAD: u64 = 5_000;
const BAR_WIDTH: f64 = 30.0;

/// Trains the net further, and then holds a trial against the search.
pub fn run(args: &TrainArgs, folders: &Folders) -> Result<ExitCode> {
    let (variant, cache) = (args.variant.variant(folders)?, NetCache::in_folder(&folders.cache));
    cache.check_writable()?;
    let interrupt = Interrupt::listen()?;
    match interrupt.watch(None, |cancel| cancel.run(|| train(args, &variant, &cache, cancel)))? {
        Err(error)
            if interrupt.is_pressed() && error.downcast_ref().is_some_and(Diagnostic::is_interruption) =>
        {
            warn("Interrupted. Run it again to go on, or with --moves 0 for just the trial.");
            Ok(INTERRUPTED.into())
        }
        done => done.map(|()| ExitCode::SUCCESS),
    }
}

/// The command that trains `variant`, whose mod was asked for as `module`.
pub fn command(module: &str, variant: &Variant) -> String {
    let mut words = vec!["tilemod train --mod".to_owned(), shell_word(module)];
    if variant.size != variant.manifest().size {
        words.push(format!("--size {}", variant.size));
    }
    for (option, value) in variant.changed_options() {
        let path = if let OptionValue::File(file) = value { file.path() } else { None };
        let value = path.map_or(value.to_string(), |path| path.display().to_string());
        words.push(format!("--set {}", shell_word(&format!("{option}={value}"))));
    }
    words.join(" ")
}

/// Reads the net for `variant`, and warns if its file has to be ignored.
pub fn read_net(cache: &NetCache, variant: &Variant, purpose: NetUse) -> Option<Net> {
    cache.read(variant, purpose).map_err(warn).ok().flatten()
}

fn train(args: &TrainArgs, variant: &Variant, cache: &NetCache, cancel: &Cancel) -> Result<()> {
    let net = Arc::new(match read_net(cache, variant, NetUse::Training) {
        Some(net) => net,
        None => Net::new(variant)?,
    });
    let threads = args.threads.map_or(cores().min(MAX_DEFAULT_THREADS), usize::from).min(4 * cores()) as u64;
    let moves_per_minute = net.default_moves(threads.min(cores() as u64));
    let (moves, before) = (args.moves.unwrap_or(moves_per_minute), net.moves());
    say(heading(variant, &net, moves))?;
    if moves == 0 && before == 0 {
        bail!(Diagnostic::new("there is no net yet to hold a trial for").help("give --moves above 0"));
    }

    let training = Training {
        variant,
        net: &net,
        cache,
        moves,
        moves_per_checkpoint: MINUTES_PER_CHECKPOINT * moves_per_minute,
        done: AtomicU64::new(0),
        progress: Progress::new("moves", Some(moves)),
    };
    // What has been learnt is kept whatever ends the training, even a mistake in the mod.
    let played = training.run(threads.min(moves / MIN_MOVES_PER_THREAD).max(1), cancel);
    if net.moves() > before {
        let path = cache.write(variant, &net)?;
        chart(&net.curve())?;
        say(format_args!("\nKept {} of training in {}", in_moves(net.moves()), path.display()))?;
    }
    played?;

    let progress = Progress::new("games against the search", None);
    if !stderr().is_terminal() {
        warn("Playing against the search");
    }
    let trial = Trial::hold(variant, &net, || progress.add(1))?;
    drop(progress);
    cache.write(variant, &net)?;
    report(&trial, net.is_proven())
}

fn in_moves(moves: u64) -> String {
    count(grouped(moves.cast_signed()), "move")
}

fn heading(variant: &Variant, net: &Net, moves: u64) -> String {
    let choices = Some(variant.choices()).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
    let doing = match net.moves() {
        0 => format!("learning from {}", in_moves(moves)),
        before if moves == 0 => format!("learnt from {}", in_moves(before)),
        before => format!("going on from {}, for {} more", in_moves(before), grouped(moves.cast_signed())),
    };
    let title = &variant.manifest().title;
    format!("{title}{}: {doing}\nThe net has {}", choices.unwrap_or_default(), net.describe())
}

/// What the threads of one training share.
struct Training<'a> {
    variant: &'a Variant,
    net: &'a Net,
    cache: &'a NetCache,
    moves: u64,
    moves_per_checkpoint: u64,
    done: AtomicU64,
    progress: Progress,
}

impl Training<'_> {
    /// Splits the moves evenly among the threads. The first error stops them all.
    fn run(self, threads: u64, cancel: &Cancel) -> Result<(), Diagnostic> {
        let (next_share, failure) = (AtomicU64::new(0), OnceLock::new());
        let work = || {
            let mut trainer = Trainer::new(self.variant, self.net)?;
            let shares =
                repeat_with(|| next_share.fetch_add(1, Relaxed)).take_while(|&share| share < threads);
            for mut left in shares.map(|share| (self.moves + share) / threads) {
                while left > 0 {
                    let moves = trainer.play(left)?;
                    left -= moves;
                    self.count(moves)?;
                }
            }
            Ok(())
        };
        on_threads(threads as usize, || {
            if let Err(error) = cancel.run(work) {
                failure.get_or_init(|| error);
                cancel.cancel();
            }
        })?;
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Shows the progress after an episode, and writes the net if that is due.
    fn count(&self, moves: u64) -> Result<(), Diagnostic> {
        let done = self.done.fetch_add(moves, Relaxed) + moves;
        let has_passed = |step: u64| done / step > (done - moves) / step && done < self.moves;
        let score =
            self.net.recent_score().map(|it| format!(", scoring {}", rounded(it))).unwrap_or_default();
        if has_passed(self.moves.div_ceil(REPORTS)) && !stderr().is_terminal() {
            warn(format_args!("{} of {}{score}", grouped(done.cast_signed()), in_moves(self.moves)));
        }
        self.progress.set_label(format!("moves{score}"));
        self.progress.add(moves);
        if has_passed(self.moves_per_checkpoint) {
            self.cache.write(self.variant, self.net)?;
        }
        Ok(())
    }
}

fn rounded(score: f64) -> String {
    if score.abs() < 100.0 { format!("{score:.1}") } else { grouped(score.round() as i64) }
}

fn chart(curve: &[Period]) -> Result<()> {
    if curve.is_empty() {
        return say("\nNo game has come to its end yet.");
    }
    let most = curve.iter().map(Period::mean_score).fold(f64::MIN_POSITIVE, f64::max);
    let row = |period: &Period| {
        [
            grouped(period.moves.cast_signed()),
            grouped(period.games.cast_signed()),
            format!("{:.0}%", 100.0 * period.wins as f64 / period.games as f64),
            period.top_tile.to_string(),
            rounded(period.mean_score()),
            "#".repeat((period.mean_score() / most * BAR_WIDTH).round() as usize),
        ]
    };
    say("\nIts games while it learnt, without looking ahead")?;
    say_table(["MOVES", "GAMES", "WON", "TOP TILE", "MEAN SCORE", ""], curve.iter().map(row).collect())?;
    if curve.iter().any(|period| period.cut_short > 0) {
        say("Some games were stopped, with no end in sight.")?;
    }
    Ok(())
}

fn report(Trial { net, search, max_turns }: &Trial, is_won: bool) -> Result<()> {
    let row =
        |name: &str, games: &Tally| [name.to_owned(), games.wins.to_string(), rounded(games.scores.mean())];
    say(format_args!("\nTrial: {} each, from seed {}", count(net.games, "game"), Trial::FIRST_SEED))?;
    say_table(["BOT", "WINS", "MEAN SCORE"], vec![row("learned", net), row("search", search)])?;
    if net.cut_short + search.cut_short > 0 {
        say(format_args!(
            "Games were stopped at {}; more training brings a longer trial.",
            in_moves(*max_turns)
        ))?;
    }
    say(match is_won {
        true => "\nThe net has proved better than the search, so hints and the bot now use it.",
        false => {
            "\nThe net has not proved better than the search, so only `sim --bot learned` plays it.\nRun this again to train it further."
        }
    })
}
