//! `tilemod check`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::mods::find;
use super::output::{exit_code, report, say, warn};
use super::progress;
use crate::check::{Findings, Progress, check};
use crate::diagnostic::Diagnostic;
use crate::mods::Mod;
use crate::native::config::Folders;
use crate::text::{count, printable};

pub fn run(mods: &[PathBuf], folders: &Folders) -> Result<ExitCode> {
    let mut all_pass = true;
    for wanted in mods {
        let called = printable(&wanted.to_string_lossy());
        let Findings { cases, games, turns, failures, doubt, warnings, log } = match find(wanted, folders) {
            Ok(module) => check_with_progress(Arc::new(module), &called),
            Err(error) => Findings { failures: vec![error.into()], ..Findings::default() },
        };
        log.into_iter().for_each(warn);
        report_all(&failures);
        if let Some(doubt) = doubt {
            warn(format_args!("warning: {}", doubt.summary()));
        }
        warn_of(&warnings);
        if failures.is_empty() && turns == 0 {
            warn("warning: no test game made a turn; does `setup` or `spawn` put anything on the board?");
        }
        match failures.len() {
            0 => say(format_args!(
                "{called}: ok, {} and {} ({})",
                count(cases, "case"),
                count(games, "test game"),
                count(turns, "turn")
            ))?,
            failed => say(format_args!("{called}: {}", count(failed, "problem")))?,
        }
        all_pass &= failures.is_empty();
    }
    Ok(exit_code(all_pass))
}

/// Checks a mod that is about to be `done`, and reports whatever stands in the way.
pub fn require_pass(module: &Arc<Mod>, called: &str, done: &str) -> Result<()> {
    let Findings { failures, warnings, .. } = check_with_progress(module.clone(), called);
    report_all(&failures);
    warn_of(&warnings);
    match failures.len() {
        0 => Ok(()),
        failed => bail!("`{}` has {}, so it was not {done}", module.manifest.name, count(failed, "problem")),
    }
}

fn check_with_progress(module: Arc<Mod>, called: &str) -> Findings {
    let bar = progress::bar("cases and test games");
    check(module, called, |progress| match progress {
        Progress::Begun(all) => bar.set_length(all as u64),
        Progress::OneDone => bar.inc(1),
    })
}

fn warn_of(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| warn(format_args!("warning: {}", warning.summary())));
}

fn report_all(failures: &[Diagnostic]) {
    for failure in failures {
        report(failure);
        warn("");
    }
}
