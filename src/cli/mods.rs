//! The commands on mods: `mods`, `new`, `check` and `pack`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::choice::{find_mod, path_argument};
use super::output::{exit_code, report, say, say_json, say_table, warn};
use super::progress;
use crate::check::{self, Findings, Progress};
use crate::diagnostic::Diagnostic;
use crate::mods::{Manifest, Mod, Options};
use crate::native::lookup::{self, Listing};
use crate::native::{Folders, archive, disk, install, new_mod};
use crate::text::{count, grouped, printable, shell_word, shorten};

/// Runs `tilemod mods`.
pub fn list(as_json: bool, folders: &Folders) -> Result<()> {
    let listings = lookup::available(&folders.mods());
    if as_json {
        return say_json(&listings.iter().map(to_json).collect::<Vec<_>>());
    }
    say_table(["NAME", "TITLE", "FROM", "DESCRIPTION"], listings.iter().map(to_row).collect())?;
    // Whoever drops in a newer zip expects it to be used.
    for hidden in lookup::all(&folders.mods()) {
        if let Some(path) = hidden.origin.path().filter(|path| !path.is_dir())
            && let Some(first) =
                listings.iter().find(|it| it.name == hidden.name).and_then(|it| it.origin.path())
            && first != path
        {
            say(printable(&format!(
                "{} is not used, since {} comes first.",
                path.display(),
                first.display()
            )))?;
        }
    }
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
        "homepage": manifest.map(|manifest| &manifest.homepage),
        "from": listing.origin.to_string(),
        "path": listing.origin.path().map(|path| path.to_string_lossy()),
        "error": listing.manifest.as_ref().err().map(|error| error.summary()),
    })
}

/// Runs `tilemod new`.
pub fn new(folder: &Path, from: Option<&Path>, folders: &Folders) -> Result<()> {
    let original = from.map(|wanted| find_mod(wanted, folders)).transpose()?;
    let name = new_mod::create(folder, original.as_ref())?;
    let (shown, word) = (printable(&folder.to_string_lossy()), shell_word(&path_argument(folder)));
    say(format_args!(
        "Made the mod `{name}` in {shown}. Its rules are in rules.lua.\n\n\
         Play it, and see each edit as you save:  tilemod --mod {word}\n\
         Run its tests and some test games:       tilemod check {word}\n\
         Zip it for a friend:                     tilemod pack {word}"
    ))?;
    let is_other = |listing: &Listing| {
        listing.origin.path().and_then(|other| dunce::canonicalize(other).ok())
            != dunce::canonicalize(folder).ok()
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
        let findings = match find_mod(wanted, folders) {
            Ok(module) => with_progress(|progress| check::check(Arc::new(module), &called, progress)),
            Err(error) => Findings { failures: vec![error.into()], ..Findings::default() },
        };
        let summary = findings.summary();
        let Findings { turns, failures, warnings, log, .. } = findings;
        log.into_iter().for_each(warn);
        report_all(&failures);
        warn_of(&warnings);
        if failures.is_empty() && turns == 0 {
            warn("warning: no test game made a turn; does `setup` or `spawn` put anything on the board?");
        }
        say(format_args!("{called}: {summary}"))?;
        all_pass &= failures.is_empty();
    }
    Ok(exit_code(all_pass))
}

/// Checks a mod before it is shared, and reports any failure. `done` is "packed" or "installed".
pub fn require_pass(module: &Arc<Mod>, called: &str, done: &str) -> Result<()> {
    refuse_failures(module, with_progress(|progress| check::check(module.clone(), called, progress)), done)
}

/// Reports what a check has found, and fails if the mod did not pass.
pub fn refuse_failures(
    module: &Mod,
    Findings { failures, warnings, .. }: Findings,
    done: &str,
) -> Result<()> {
    report_all(&failures);
    warn_of(&warnings);
    match failures.len() {
        0 => Ok(()),
        failed => bail!("`{}` has {}, so it was not {done}", module.manifest.name, count(failed, "problem")),
    }
}

/// Runs a check under a progress bar.
pub fn with_progress(check: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Findings) -> Findings {
    let bar = progress::Progress::new("cases and test games", None);
    check(&|progress| match progress {
        Progress::Begun(all) => bar.set_total(all as u64),
        Progress::OneDone => bar.add(1),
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

/// How many characters of the list of ignored files are shown.
const MAX_LIST_LENGTH: usize = 300;

/// Runs `tilemod pack`.
pub fn pack(wanted: &Path, output: Option<&Path>, folders: &Folders) -> Result<()> {
    let module = Arc::new(find_mod(wanted, folders)?);
    let name = &module.manifest.name;
    let usual = PathBuf::from(format!("{name}.zip"));
    let path = match output {
        Some(folder) if folder.is_dir() => folder.join(usual),
        Some(file) => file.to_owned(),
        None => usual,
    };
    let is_replaceable =
        |file: fs::Metadata| file.is_file() && (file.len() == 0 || archive::is_pack_of(&path, name));
    if !path.symlink_metadata().map_or(true, is_replaceable) {
        bail!(
            Diagnostic::new(format!("{} exists, and is not an earlier pack of `{name}`", path.display()))
                .help("move it away, or name another file with -o")
        );
    }
    let files = install::files_to_share(&module)?;
    require_pass(&module, &wanted.to_string_lossy(), "packed")?;
    disk::write_atomically(&path, &archive::pack(name, &files)?)
        .with_context(|| format!("cannot write {}", path.display()))?;
    say(format_args!("Packed `{name}` into {}:", printable(&path.to_string_lossy())))?;
    for (name, bytes) in files.iter() {
        say(format_args!("  {} ({})", printable(name), count(grouped(bytes.len() as i64), "byte")))?;
    }
    tell_ignored(&module)?;
    let file = path.file_name().unwrap_or_default();
    let file = shell_word(&path_argument(file.as_ref()));
    say(format_args!("A friend plays it with: tilemod {file}\nA friend adds it with: tilemod install {file}"))
}

/// Says which files a `.gitignore` has left out of a copy.
pub fn tell_ignored(module: &Mod) -> Result<()> {
    let mut ignored = module.files.package().ignored();
    ignored.retain(|name| !module.files.contains(name));
    if ignored.is_empty() {
        return Ok(());
    }
    say(format_args!("Left out by .gitignore: {}", printable(&shorten(&ignored.join(", "), MAX_LIST_LENGTH))))
}
