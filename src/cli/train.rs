//! `tilemod train`.

use std::io::{IsTerminal, stderr};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::args::TrainArgs;
use super::output::{say, say_table, warn};
use super::progress::Progress;
use super::threads::{INTERRUPTED, Interrupt};
use crate::bot::learn::trial::{self, Outcome, Side};
use crate::bot::learn::{Learnt, Schooling, Stretch, Trainer, Unsuited};
use crate::diagnostic::Diagnostic;
use crate::mods::{OptionValue, Variant};
use crate::native::config::Folders;
use crate::native::nets::NetCache;
use crate::text::{count, grouped, shell_word};

/// So many lines of progress are written where no bar can be drawn.
const REPORTS: u64 = 10;
/// The net is also kept after so many moves, in case the process is killed.
const MOVES_A_CHECKPOINT: u64 = 25_000_000;
const BAR_WIDTH: f64 = 30.0;

/// Learns for so many more moves, and then holds a trial against the search.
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

fn train(args: &TrainArgs, variant: &Variant, cache: &NetCache) -> Result<()> {
    let found = cache.to_train(variant);
    if let Some(notice) = found.notice {
        warn(notice);
    }
    let mut trainer = match found.learnt.and_then(Arc::into_inner) {
        Some(learnt) => Trainer::resume(variant, learnt)?,
        None => Trainer::begin(variant)?.map_err(|why| cannot_learn(variant, why))?,
    };
    let moves = args.moves.unwrap_or(trainer.learnt().usual_moves());
    let before = trainer.learnt().schooling.curve.moves();
    say(heading(variant, trainer.learnt(), moves))?;
    if moves == 0 && before == 0 {
        bail!(Diagnostic::new("there is no net yet to hold a trial for").help("give --moves above 0"));
    }

    // What has been learnt is kept whatever ends the training, even a mistake in the mod.
    let played = play(&mut trainer, moves, |learnt| cache.keep(variant, learnt).map(drop));
    let schooling = trainer.learnt().schooling.clone();
    if schooling.curve.moves() > before {
        let path = cache.keep(variant, trainer.learnt())?;
        chart(&schooling)?;
        say(format_args!("\nKept {} of training in {}", in_moves(schooling.curve.moves()), path.display()))?;
    }
    played?;

    let progress = Progress::new("games against the search", None);
    if !stderr().is_terminal() {
        warn("Playing against the search");
    }
    let outcome = trial::hold(variant, trainer.finish(), || progress.add(1))?;
    drop(progress);
    cache.keep_trial(variant, &schooling, &outcome)?;
    report(&outcome)
}

fn cannot_learn(variant: &Variant, why: Unsuited) -> Diagnostic {
    let help = match why {
        Unsuited::Secret(_) => "write a `hint` hook, which `tilemod sim --bot search` then plays",
        _ => "hints, `tilemod solve` and `tilemod sim --bot search` need no training",
    };
    Diagnostic::new(format!("cannot learn `{}`: {why}", variant.manifest().name))
        .note("learning suits games like 2048, with chance, points and all that matters on the board")
        .help(help)
}

fn in_moves(moves: u64) -> String {
    count(grouped(moves.cast_signed()), "move")
}

fn heading(variant: &Variant, learnt: &Learnt, moves: u64) -> String {
    let choices = Some(variant.choices()).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
    let doing = match learnt.schooling.curve.moves() {
        0 => format!("learning from {}", in_moves(moves)),
        before if moves == 0 => format!("learnt from {}", in_moves(before)),
        before => format!("going on from {}, for {} more", in_moves(before), grouped(moves.cast_signed())),
    };
    let title = &variant.manifest().title;
    format!("{title}{}: {doing}\nThe net has {}", choices.unwrap_or_default(), learnt.describe())
}

fn play(
    trainer: &mut Trainer,
    moves: u64,
    keep: impl Fn(&Learnt) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let (progress, is_piped, mut done) = (Progress::new("moves", Some(moves)), !stderr().is_terminal(), 0);
    while done < moves {
        let before = done;
        done += trainer.play(moves - done)?;
        let has_passed = |step: u64| done / step > before / step && done < moves;
        let lately = trainer.learnt().schooling.curve.lately();
        let score =
            lately.map(|games| format!(", scoring {}", rounded(games.mean_score()))).unwrap_or_default();
        if is_piped && has_passed(moves.div_ceil(REPORTS)) {
            warn(format_args!("{} of {}{score}", grouped(done.cast_signed()), in_moves(moves)));
        }
        progress.set_label(format!("moves{score}"));
        progress.add(done - before);
        if has_passed(MOVES_A_CHECKPOINT) {
            keep(trainer.learnt())?;
        }
    }
    Ok(())
}

fn rounded(score: f64) -> String {
    if score.abs() < 100.0 { format!("{score:.1}") } else { grouped(score.round() as i64) }
}

fn chart(schooling: &Schooling) -> Result<()> {
    let stretches = schooling.curve.stretches();
    if stretches.is_empty() {
        return say("\nNo game has come to its end yet.");
    }
    let most = stretches.iter().map(Stretch::mean_score).fold(f64::MIN_POSITIVE, f64::max);
    let row = |stretch: &Stretch| {
        [
            grouped(stretch.moves.cast_signed()),
            grouped(stretch.games.cast_signed()),
            format!("{:.0}%", 100.0 * stretch.wins as f64 / stretch.games as f64),
            stretch.top_tile.to_string(),
            rounded(stretch.mean_score()),
            "#".repeat((stretch.mean_score() / most * BAR_WIDTH).round() as usize),
        ]
    };
    say("\nIts games while it learnt, without looking ahead")?;
    say_table(["MOVES", "GAMES", "WON", "TOP TILE", "MEAN SCORE", ""], stretches.iter().map(row).collect())?;
    if stretches.iter().any(|stretch| stretch.cut_short > 0) {
        say("Some games were stopped, with no end in sight.")?;
    }
    Ok(())
}

fn report(outcome: &Outcome) -> Result<()> {
    let Outcome { games, most_turns, net, search, is_better } = outcome;
    let row = |name: &str, side: &Side| {
        [name.to_owned(), side.wins.to_string(), rounded(side.score / *games as f64)]
    };
    say(format_args!("\nTrial: {} each, from seed {}", count(games, "game"), trial::FIRST_SEED))?;
    say_table(["BOT", "WON", "MEAN SCORE"], vec![row("learned", net), row("search", search)])?;
    if net.cut_short + search.cut_short > 0 {
        say(format_args!(
            "Games were stopped at {}; more training brings a longer trial.",
            in_moves(*most_turns)
        ))?;
    }
    say(match is_better {
        true => "\nThe net has proved better than the search, so hints and the bot now use it.",
        false => {
            "\nThe net has not proved better than the search, so only `sim --bot learned` plays it.\nRun this again to train it further."
        }
    })
}
