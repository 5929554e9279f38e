//! The commands on mods: `mods`, `new`, `check`, `pack`, `install` and `remove`.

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
use crate::native::install::Fetched;
use crate::native::lookup::{self, Listing, Origin};
use crate::native::{Folders, archive, disk, install, mod_folder};
use crate::text::{count, grouped, printable, shell_word, shorten};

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
        "homepage": manifest.map(|manifest| &manifest.homepage),
        "from": listing.origin.to_string(),
        "path": listing.origin.folder().map(|folder| folder.to_string_lossy()),
        "error": listing.manifest.as_ref().err().map(|error| error.summary()),
    })
}

/// Runs `tilemod new`.
pub fn new(folder: &Path, from: Option<&Path>, folders: &Folders) -> Result<()> {
    let original = from.map(|wanted| find_mod(wanted, folders)).transpose()?;
    let name = mod_folder::create(folder, original.as_ref())?;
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
        let Findings { cases, games, turns, failures, warnings, log } = match find_mod(wanted, folders) {
            Ok(module) => check_with_progress(Arc::new(module), &called),
            Err(error) => Findings { failures: vec![error.into()], ..Findings::default() },
        };
        log.into_iter().for_each(warn);
        report_all(&failures);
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
fn require_pass(module: &Arc<Mod>, called: &str, done: &str) -> Result<()> {
    let Findings { failures, warnings, .. } = check_with_progress(module.clone(), called);
    report_all(&failures);
    warn_of(&warnings);
    match failures.len() {
        0 => Ok(()),
        failed => bail!("`{}` has {}, so it was not {done}", module.manifest.name, count(failed, "problem")),
    }
}

fn check_with_progress(module: Arc<Mod>, called: &str) -> Findings {
    let bar = progress::Progress::new("cases and test games", None);
    check::check(module, called, |progress| match progress {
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
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    say(format_args!("A friend adds it with: tilemod install {}", shell_word(&file)))
}

/// Runs `tilemod install`.
pub fn install(source: &Path, force: bool, folders: &Folders) -> Result<()> {
    let Fetched { module, submodules } = install::fetch(source)?;
    let without_submodules = |error| name_submodules(error, &submodules);
    let (module, home) = (Arc::new(module.map_err(without_submodules)?), folders.mods());
    let name = &module.manifest.name;
    if !force && let Some(old) = install::folders_of(&home, name).first() {
        bail!(
            Diagnostic::new(format!("`{name}` is already installed, in {}", old.display()))
                .help("add --force to replace it; a copy that you have edited is set aside, not deleted")
        );
    }
    let files = install::files_to_share(&module)?;
    let zip = (source.is_file() && module.folder.is_none()).then_some(source);
    require_pass(&module, &path_argument(zip.unwrap_or(module.files.root())), "installed")
        .map_err(without_submodules)?;
    let set_aside = install::install(&home, name, &files)?;
    say(printable(&format!("Installed `{name}` in {}.", home.join(name).display())))?;
    tell_ignored(&module)?;
    tell_set_aside(&set_aside)?;
    if !submodules.is_empty() {
        warn(left_out(&submodules).summary());
    }
    for other in lookup::named(name, &home) {
        match other.origin {
            Origin::Local(folder) => say(printable(&format!(
                "From this folder the name leads to {} instead, which comes first.",
                folder.display()
            )))?,
            Origin::BuiltIn => say(format_args!("It hides the built-in `{name}` until you remove it."))?,
            Origin::Installed(_) => {}
        }
    }
    say(format_args!("Play it with: tilemod --mod {name}"))
}

fn name_submodules(error: anyhow::Error, submodules: &[String]) -> anyhow::Error {
    if submodules.is_empty() { error } else { error.context(left_out(submodules)) }
}

fn left_out(submodules: &[String]) -> Diagnostic {
    Diagnostic::new(format!("the repository's submodules (`{}`) were left out", submodules.join("`, `")))
        .help("if the mod needs them, run `git clone --recurse-submodules` yourself and install the folder")
}

/// Runs `tilemod remove`.
pub fn remove(name: &str, folders: &Folders) -> Result<()> {
    let home = folders.mods();
    let old = install::folders_of(&home, name);
    if old.is_empty() {
        bail!(not_installed(name, &home));
    }
    let set_aside = install::remove(&home, &old)?;
    say(format_args!("Removed `{name}`. Its saved games stay in the history."))?;
    tell_set_aside(&set_aside)
}

fn not_installed(name: &str, home: &Path) -> Diagnostic {
    match lookup::named(name, home).next().as_ref().map(|listing| listing.origin.folder()) {
        Some(Some(folder)) => {
            Diagnostic::new(format!("`{name}` is not installed: it is in {}", folder.display()))
                .help("move or delete that folder yourself")
        }
        Some(None) => Diagnostic::new(format!("`{name}` is built in, so it cannot be removed")),
        None => {
            Diagnostic::unknown("installed mod", name, lookup::installed(home).map(|listing| listing.name))
        }
    }
}

fn tell_set_aside(folders: &[PathBuf]) -> Result<()> {
    folders.iter().try_for_each(|folder| {
        say(printable(&format!(
            "The old copy may hold work of yours, so it is kept in {}.",
            folder.display()
        )))
    })
}

fn tell_ignored(module: &Mod) -> Result<()> {
    let mut ignored = module.files.package().ignored();
    ignored.retain(|name| !module.files.contains(name));
    if ignored.is_empty() {
        return Ok(());
    }
    say(format_args!("Left out by .gitignore: {}", printable(&shorten(&ignored.join(", "), MAX_LIST_LENGTH))))
}
