//! Tries a mod out: loads it, runs its cases, plays test games and searches its levels.

mod cases;
mod levels;
mod picker;
mod playtest;

use std::sync::Arc;

use crate::bot::Bot;
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::{MANIFEST, Mod, Variant};
use crate::script::{Hook, Mode, Script, thread_pool};
use crate::text::shell_word;
use cases::Cases;

/// What was tried, and what failed.
#[derive(Debug, Default)]
pub struct Findings {
    pub cases: usize,
    pub games: usize,
    pub turns: usize,
    pub failures: Vec<Diagnostic>,
    /// What may be a mistake, and fails nothing.
    pub doubt: Option<Diagnostic>,
    /// Levels that cannot be won, and a secret that rules out hints. They fail nothing either.
    pub warnings: Vec<Diagnostic>,
    /// What the mod printed during its cases.
    pub log: Vec<String>,
}

/// How far a check has got.
pub enum Progress {
    /// There are so many cases, test games and levels to search.
    Begun(usize),
    OneDone,
}

/// `called` is how to name the mod in a command that repeats a failure.
pub fn check(module: Arc<Mod>, called: &str, progress: impl Fn(Progress) + Sync) -> Findings {
    let variant = Variant::new(module);
    try_out(&variant, called, progress)
        .unwrap_or_else(|error| Findings { failures: vec![error], ..Findings::default() })
}

fn try_out(variant: &Variant, called: &str, progress: impl Fn(Progress) + Sync) -> Result<Findings> {
    let script = Script::load(variant, Mode::Play)?;
    validate(&script)?;
    let (doubt, has_hint) = (script.doubt().cloned(), script.has(Hook::Hint));
    let (cases, games) = (Cases::read(variant)?, playtest::variants(&script));
    let levels = levels::list(&script)?;
    progress(Progress::Begun(cases.len() + games.len() + levels.len()));
    let one_done = || progress(Progress::OneDone);
    thread_pool(None)?.install(|| {
        let mut findings = Findings { doubt, ..cases.run(variant, called, one_done) };
        // A mistake that fails a case would only be reported again.
        if findings.failures.is_empty() {
            findings.games = games.len();
            match playtest::run(&games, called, one_done) {
                Ok(turns) => findings.turns = turns,
                Err(error) => findings.failures.push(error),
            }
        }
        if findings.failures.is_empty() {
            findings.warnings = levels::search(&levels, one_done);
            findings.warnings.extend(secret_without_hints(variant, has_hint)?);
        }
        Ok(findings)
    })
}

/// The author may not know that the game hides anything.
fn secret_without_hints(variant: &Variant, has_hint: bool) -> Result<Option<Diagnostic>> {
    if !variant.manifest().hints || has_hint {
        return Ok(None);
    }
    Ok(Bot::new(variant)?.secret()?.map(|secret| {
        Diagnostic::new(format!("there are no hints, as {secret}"))
            .help("show it, or write a `hint` hook; if no rule reads a field, list it under `counters`")
    }))
}

fn validate(script: &Script) -> Result<()> {
    if let Some(mistake) = script.tolerated_mistake() {
        return Err(mistake.clone());
    }
    let (manifest, source) = (script.variant().manifest(), script.variant().module.files.source(MANIFEST)?);
    // What the manifest has, the key that shows it, and the hook that it is of no use without.
    let needs = [
        manifest.actions.first().map(|action| ("[actions]", &*action.name, Hook::Action)),
        (!manifest.symbols.is_empty()).then_some(("`symbols`", "symbols", Hook::Write)),
        manifest.click_margin.then_some(("`click_margin`", "click_margin", Hook::Click)),
    ];
    if let Some((what, key, hook)) = needs.into_iter().flatten().find(|&(.., hook)| !script.has(hook)) {
        return Err(Diagnostic::new(format!(
            "mod.toml has {what}, but rules.lua has no `{}` hook",
            hook.name()
        ))
        .help(format!("add `{}`", hook.definition()))
        .at_key(&source, 0, key));
    }
    if script.has(Hook::Write) && manifest.symbols.is_empty() {
        let error = Diagnostic::new("no key leads to the `write` hook")
            .help("add `symbols = \"123456789\"` under [board] in mod.toml");
        return Err(script.at_hook(error, Hook::Write));
    }
    if let (Some(names), Some(option)) = (script.levels(), manifest.level_option())
        && script.variant().at_level(names.len() as i64).is_none()
    {
        return Err(Diagnostic::new(format!(
            "`{option}` cannot reach {}, the last that `levels` lists",
            names.len()
        ))
        .help("leave out its `max`")
        .at_key(&source, 0, option));
    }
    if let Some(names) = script.levels()
        && let Some(last) = script.variant().at_level(names.len() as i64)
        && Script::load(&last, Mode::Bot)?.levels() != Some(names)
    {
        let error = Diagnostic::new("`levels` gives another list at another level")
            .help("list all the levels, whichever one is being played");
        return Err(script.at_hook(error, Hook::Levels));
    }
    Ok(())
}

fn check_line(called: &str) -> String {
    format!("tilemod check {}", shell_word(called))
}

/// A command that plays these line-mode commands in the same game. It needs nothing of the shell but quotes.
fn command_line(called: &str, variant: &Variant, seed: u64, commands: &[String]) -> String {
    // PowerShell drops an empty argument.
    let commands = if commands.is_empty() { "quit".to_owned() } else { commands.join("; ") };
    format!("tilemod {} --play {}", variant_options(called, variant, seed), shell_word(&commands))
}

/// The options that choose this game.
fn variant_options(called: &str, variant: &Variant, seed: u64) -> String {
    let mut words = vec![format!("--mod {} --seed {seed}", shell_word(called))];
    if variant.size != variant.manifest().size {
        words.push(format!("--size {}", variant.size));
    }
    for (name, value) in variant.changed_options() {
        words.push(format!("--set {}", shell_word(&format!("{name}={value}"))));
    }
    words.join(" ")
}
