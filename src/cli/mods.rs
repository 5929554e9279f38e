//! The commands that list, make and check mods: `mods`, `new` and `check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::choice::{find_mod, path_argument};
use super::output::{exit_code, report, say, say_json, say_table, warn};
use super::progress;
use crate::check::{self, Findings, Progress};
use crate::diagnostic::Diagnostic;
use crate::mods::{Manifest, Mod, Options};
use crate::native::lookup::{self, Listing};
use crate::native::{Folders, scaffold};
use crate::text::{count, printable, shell_word, shorten};

/// Runs `tilemod mods`.
pub fn list(as_json: bool, folders: &Folders) -> Result<()> {
    let listings = lookup::available(&folders.mods());
    if as_json {
        return say_json(&listings.iter().map(to_json).collect::<Vec<_>>());
    }
    say_table(["NAME", "TITLE", "FROM", "DESCRIPTION"], listings.iter().map(to_row).collect())?;
    say(printable(&format!(
        "Mods are looked up in ./mods, then in {}, then among those built in.",
        folders.mods().display()
    )))
}

fn description(manifest: &Manifest) -> String {
    manifest.description(manifest.default_preset().map_or(&Options::new(), |preset| &preset.options))
}

fn to_row(listing: &Listing) -> [String; 4] {
    let (title, description) = match &listing.manifest {
        Ok(manifest) => (shorten(&manifest.title, 30), shorten(&description(manifest), 200)),
        Err(error) => ("(broken)".to_owned(), error.summary()),
    };
    [listing.name.clone(), title, listing.origin.to_string(), description]
}

fn to_json(listing: &Listing) -> Value {
    let manifest = listing.manifest.as_ref().ok();
    json!({
        "name": listing.name,
        "title": manifest.map_or(&listing.name, |manifest| &manifest.title),
        "description": manifest.map(description),
        "version": manifest.map(|manifest| &manifest.version),
        "authors": manifest.map(|manifest| &manifest.authors),
        "license": manifest.map(|manifest| &manifest.license),
        "from": listing.origin.to_string(),
        "path": listing.origin.folder().map(|folder| folder.to_string_lossy()),
        "error": listing.manifest.as_ref().err().map(|error| error.summary()),
    })
}

/// Runs `tilemod new`.
pub fn new(folder: &Path, from: Option<&Path>, folders: &Folders) -> Result<()> {
    let original = from.map(|wanted| find_mod(wanted, folders)).transpose()?;
    let name = scaffold::create(folder, original.as_ref())?;
    let (shown, word) = (printable(&folder.to_string_lossy()), shell_word(&path_argument(folder)));
    say(format_args!(
        "Made the mod `{name}` in {shown}. Its rules are in rules.lua.\n\n\
         Play it, and see each edit as you save:  tilemod --mod {word}\n\
         Run its tests and some test games:       tilemod check {word}\n\
         Zip it for a friend:                     tilemod pack {word}"
    ))?;
    let is_other = |listing: &Listing| {
        listing.origin.folder().and_then(|other| other.canonicalize().ok()) != folder.canonicalize().ok()
    };
    match lookup::named(&name, &folders.mods()).find(is_other) {
        Some(other) => say(format_args!(
            "\nThe {} mod `{name}` has the same name, so that name leads to only one of them.\n\
             Set another `name` in mod.toml to keep them apart.",
            other.origin
        )),
        None => Ok(()),
    }
}

/// Runs `tilemod check`.
pub fn check(mods: &[PathBuf], folders: &Folders) -> Result<ExitCode> {
    let mut all_pass = true;
    for wanted in mods {
        let called = printable(&wanted.to_string_lossy());
        let Findings { cases, games, turns, failures, doubt, warnings, log } = match find_mod(wanted, folders)
        {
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

/// Checks a mod before it is shared, and reports any failure. `done` is "packed" or "installed".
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
    check::check(module, called, |progress| match progress {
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
