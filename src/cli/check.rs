//! `tilemod check`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use super::{exit_code, report, say, warn};
use crate::check::{Findings, check};
use crate::config::Folders;
use crate::error::Result;
use crate::mods::lookup;
use crate::text::{count, printable};

pub fn run(mods: &[PathBuf], folders: &Folders) -> Result<ExitCode> {
    let mut all_pass = true;
    for wanted in mods {
        let called = printable(&wanted.to_string_lossy());
        let Findings { cases, games, turns, failures, log } = match lookup::find(wanted, &folders.mods()) {
            Ok(module) => check(Arc::new(module), &called),
            Err(error) => Findings { failures: vec![error], ..Findings::default() },
        };
        log.into_iter().for_each(warn);
        for failure in &failures {
            report(failure);
            warn("");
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
