//! What a page's editor asks about its draft of the mod. None of it needs a session, so a spare worker can answer, and
//! a runaway edit never holds up the game.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::choice::PageGame;
use crate::check::{self, Findings};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::{self, Files, Mod, Package, Portable, PortableFile, Variant};
use crate::play::Fit;
use crate::session::{Host, Launch, Request, Session, Settings, Time};
use crate::text::shorten;

/// What a page with an editor has in its data block, besides its one game.
#[derive(Serialize)]
pub struct EditorData {
    /// It tells which version of the mod a draft was begun from.
    fingerprint: String,
    /// The files that the game does not use, such as a README.
    other_files: BTreeMap<String, PortableFile>,
}

impl EditorData {
    /// `files` are all that the editor should show.
    pub fn new(game: &PageGame, files: &Files) -> Self {
        let others = files.iter().filter(|(name, _)| !game.variant.files.contains_key(*name));
        Self {
            fingerprint: files.fingerprint(),
            other_files: others.map(|(name, bytes)| (name.to_owned(), PortableFile::new(bytes))).collect(),
        }
    }
}

/// The mod as it stands in the editor.
#[derive(Deserialize)]
pub(super) struct Draft {
    /// The text of the page's data block, whose settings carry over.
    page: String,
    files: BTreeMap<String, PortableFile>,
}

/// A page's data block, as far as a draft changes it.
#[derive(Serialize, Deserialize)]
struct PageData {
    format: u32,
    games: Vec<PageGame>,
    themes: Box<RawValue>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    editor: Option<EditorData>,
    /// Such a page may be the only copy of its mod, so `tilemod web` does not write over it.
    #[serde(default)]
    is_from_editor: bool,
}

/// A draft whose game starts.
#[derive(Serialize)]
pub(super) struct Build {
    name: String,
    title: String,
    /// The data block of a page with this game.
    data: String,
}

/// The outcome of `tilemod check`.
#[derive(Serialize)]
pub(super) struct Verdict {
    summary: String,
    failures: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    log: Vec<String>,
}

impl Draft {
    /// Loads the mod as strictly as one in a folder, and makes sure that a new game of it can be shown.
    pub fn build(&self, has_editor: bool, time: Time) -> Result<Build> {
        let (page, variant, fit) = self.open()?;
        if let Some(fault) = variant.module.unportable_names().into_iter().next() {
            return Err(fault);
        }
        let launch = Launch::Request(Request::new(variant.clone()));
        let mut session =
            Session::open(launch, Host::default(), Settings::default(), time).map_err(|alert| alert.error)?;
        let script = session.play().script().clone();
        script.lint()?;
        session.describe().1.map_err(|error| script.with_log(error))?;

        let game = PageGame { variant: Portable::without_unused_files(&variant), fit };
        let all_files = has_editor.then(|| variant.module.files.with_all()).transpose()?;
        let editor = all_files.map(|files| EditorData::new(&game, &files));
        let data =
            serde_json::to_string(&PageData { games: vec![game], editor, is_from_editor: true, ..page });
        let manifest = variant.manifest();
        Ok(Build {
            name: manifest.name.clone(),
            title: manifest.title.clone(),
            data: data.map_err(Diagnostic::new)?,
        })
    }

    /// Runs the mod's cases and test games.
    pub fn check(&self) -> Result<Verdict> {
        let module = self.open()?.1.module;
        let findings = check::check(module.clone(), &module.manifest.name, |_| {});
        let summary = findings.summary();
        let Findings { failures, warnings, log, .. } = findings;
        Ok(Verdict { summary, failures, warnings, log })
    }

    fn open(&self) -> Result<(PageData, Variant, Fit)> {
        let page: PageData = serde_json::from_str(&self.page).map_err(Diagnostic::new)?;
        let own = page.games.first().ok_or_else(|| Diagnostic::new("this page has no game"))?;
        let contents = self.files.iter().map(|(name, file)| Ok((name.clone(), file.bytes()?)));
        let files = Files::open(&own.variant.mod_name, DraftFiles(contents.collect::<Result<_>>()?))?;
        let module = Arc::new(Mod::new(files, &own.variant.mod_name)?);
        let (variant, fit) = match own.fit {
            Fit::AnyGame => (Variant::usual(module), Fit::AnyGame),
            chosen => (own.variant.variant()?.carried_to(module), chosen),
        };
        Ok((page, variant, fit))
    }
}

struct DraftFiles(BTreeMap<String, Vec<u8>>);

impl Package for DraftFiles {
    fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn read(&self, name: &str) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(self.0.get(name).cloned())
    }
}

/// Refuses a name for a file, unless a zip with it and the `others` would unpack whole on every system.
pub(super) fn check_new_name(name: &str, others: &[String]) -> Result<()> {
    let refusal = |why: &str| {
        Err(Diagnostic::new(format!("a file cannot be called `{}`, as {why}", shorten(name, 80)))
            .help("choose another name, such as `levels.lua`"))
    };
    let is_inside =
        |file: &str, folder: &str| file.strip_prefix(folder).is_some_and(|it| it.starts_with('/'));
    if let Some(why) = name.split('/').find_map(mods::why_unportable) {
        return refusal(&why);
    }
    if mods::is_clutter(name) || mods::is_backup(name) {
        return refusal("tilemod leaves out hidden files, backups and zips");
    }
    if others.iter().any(|other| other == name || is_inside(other, name) || is_inside(name, other)) {
        return refusal("that name is taken");
    }
    let root = Path::new("this mod");
    mods::check_name(root, name)?;
    let names = others.iter().map(String::as_str).chain([name]);
    mods::unportable_names(root, names).into_iter().next().map_or(Ok(()), Err)
}
