//! `tilemod train`.

use std::io::{IsTerminal, stderr};
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::args::TrainArgs;
use super::output::{say, say_table, warn};
use super::progress::Progress;
use super::threads::{INTERRUPTED, Interrupt};
use crate::bot::learn::{Net, NetUse, Period, Trainer, Trial, Unsuited};
use crate::bot::sim::Tally;
use crate::diagnostic::Diagnostic;
use crate::mods::{OptionValue, Variant};
use crate::native::Folders;
use crate::native::nets::NetCache;
use crate::text::{count, grouped, shell_word};

/// How many lines of progress are written if standard error is no terminal.
const REPORTS: u64 = 10;
/// The net is also written each time after this many moves, in case the process is killed.
const MOVES_PER_CHECKPOINT: u64 = 25_000_000;
const BAR_WIDTH: f64 = 30.0;

/// Trains the net further, and then holds a trial against the search.
pub fn run(args: &TrainArgs, folders: &Folders) -> Result<ExitCode> {
    let (variant, cache) = (args.variant.variant(folders)?, NetCache::in_folder(&folders.cache));
    cache.check_writable()?;
    let interrupt = Interrupt::listen()?;
    match interrupt.watch(None, |cancel| cancel.run(|| train(args, &variant, &cache)))? {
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

fn train(args: &TrainArgs, variant: &Variant, cache: &NetCache) -> Result<()> {
    let mut trainer = match read_net(cache, variant, NetUse::Training) {
        Some(net) => Trainer::resume(variant, net)?,
        None => Trainer::begin(variant)?.map_err(|why| cannot_learn(variant, why))?,
    };
    let (moves, before) = (args.moves.unwrap_or(trainer.net().default_moves()), trainer.net().moves());
    say(heading(variant, trainer.net(), moves))?;
    if moves == 0 && before == 0 {
        bail!(Diagnostic::new("there is no net yet to hold a trial for").help("give --moves above 0"));
    }

    // What has been learnt is kept whatever ends the training, even a mistake in the mod.
    let played = play(&mut trainer, moves, |net| cache.write(variant, net).map(drop));
    let net = trainer.net();
    if net.moves() > before {
        let path = cache.write(variant, net)?;
        chart(net.curve())?;
        say(format_args!("\nKept {} of training in {}", in_moves(net.moves()), path.display()))?;
    }
    played?;

    let progress = Progress::new("games against the search", None);
    if !stderr().is_terminal() {
        warn("Playing against the search");
    }
    let (net, trial) = trainer.hold_trial(|| progress.add(1))?;
    drop(progress);
    cache.write(variant, &net)?;
    report(&trial)
}

fn cannot_learn(variant: &Variant, why: Unsuited) -> Diagnostic {
    let help = match why {
        Unsuited::Secret(_) => "write a `hint` hook, which `tilemod sim --bot search` then plays",
        Unsuited::TwoPlayers => "the opponent needs no training; an `evaluate` hook can make it stronger",
        _ => "hints, `tilemod solve` and `tilemod sim --bot search` need no training",
    };
    Diagnostic::new(format!("cannot learn `{}`: {why}", variant.manifest().name))
        .note("learning suits games like 2048, with chance, points and all that matters on the board")
        .help(help)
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

fn play(
    trainer: &mut Trainer,
    moves: u64,
    checkpoint: impl Fn(&Net) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let (progress, is_piped, mut done) = (Progress::new("moves", Some(moves)), !stderr().is_terminal(), 0);
    while done < moves {
        let before = done;
        done += trainer.play(moves - done)?;
        let has_passed = |step: u64| done / step > before / step && done < moves;
        let score =
            trainer.net().recent_score().map(|it| format!(", scoring {}", rounded(it))).unwrap_or_default();
        if is_piped && has_passed(moves.div_ceil(REPORTS)) {
            warn(format_args!("{} of {}{score}", grouped(done.cast_signed()), in_moves(moves)));
        }
        progress.set_label(format!("moves{score}"));
        progress.add(done - before);
        if has_passed(MOVES_PER_CHECKPOINT) {
            checkpoint(trainer.net())?;
        }
    }
    Ok(())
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

fn report(Trial { net, search, max_turns, is_won }: &Trial) -> Result<()> {
    let row =
        |name: &str, games: &Tally| [name.to_owned(), games.wins.to_string(), rounded(games.scores.mean())];
    say(format_args!("\nTrial: {} each, from seed {}", count(net.games, "game"), Trial::FIRST_SEED))?;
    say_table(["BOT", "WON", "MEAN SCORE"], vec![row("learned", net), row("search", search)])?;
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
