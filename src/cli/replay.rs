//! `tilemod replay`.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::args::has_terminal;
use super::output::say;
use crate::diagnostic::Source;
use crate::native::config::Folders;
use crate::native::disk;
use crate::native::store::SaveFile;
use crate::play::export::Export;
use crate::play::{self, Game, Replay, Store, verify};
use crate::session::Description;
use crate::text::count;
use crate::tui::{self, FirstScreen};

const MAX_EXPORT_MIB: u64 = 1024;

/// How much of a fingerprint is shown: enough to tell two editions of a mod apart.
const FINGERPRINT_SHOWN: usize = 8;

/// Runs `tilemod replay`. `wanted` is a game's number, or else the path of an export.
pub fn run(wanted: &Path, verifying: bool, folders: &Folders, store: SaveFile) -> Result<()> {
    if verifying {
        return say_verified(&load_verified(wanted, &store)?);
    }
    let game = load(wanted, &store)?;
    if !has_terminal() {
        return print(game);
    }
    tui::run(FirstScreen::Replay(Box::new(Replay::new(game)?)), None, folders, Arc::new(store))
}

/// Loads the saved game with that number, or else the export at that path.
pub(super) fn load(wanted: &Path, store: &SaveFile) -> Result<Game> {
    match wanted.to_string_lossy().parse() {
        Ok(id) => store.load(id),
        Err(_) => Ok(read_export(wanted)?.game),
    }
}

fn load_verified(wanted: &Path, store: &SaveFile) -> Result<Game> {
    if let Ok(id) = wanted.to_string_lossy().parse() {
        let game = store.load(id)?;
        verify(&game)?;
        return Ok(game);
    }
    let export = read_export(wanted)?;
    export.verify()?;
    Ok(export.game)
}

fn read_export(path: &Path) -> Result<Export> {
    let fix = "give a game's number from `tilemod history`, or a JSON export";
    let bytes = disk::read(path, MAX_EXPORT_MIB).map_err(|error| error.help(fix))?;
    let source = Source::checked(path.display(), &bytes)?;
    drop(bytes);
    Ok(Export::parse(&source)?)
}

fn say_verified(game: &Game) -> Result<()> {
    let turns = count(game.step, "turn");
    // An export brings its own rules, which may differ from those of the mod with that name here.
    let rules = game.variant.module.files.fingerprint();
    say(format_args!(
        "Verified: {turns} of {} (rules {}), score {}{}.",
        game.variant.manifest().name,
        &rules[..FINGERPRINT_SHOWN],
        game.position()?.score,
        if game.assisted { ", assisted" } else { "" }
    ))?;
    match game.start {
        play::Start::Setup => Ok(()),
        play::Start::Board => {
            say("The opening was taken on trust: its board was set up, and does not follow from the seed.")
        }
        play::Start::Reload => say(format_args!(
            "The opening was taken on trust, with its score of {}: it was carried over by a reload.",
            game.turns.get(0)?.position.score
        )),
    }
}

/// Prints every turn, as `--plain` would have shown it.
fn print(game: Game) -> Result<()> {
    let mut replay = Replay::new(game)?;
    let mut before = None;
    for step in 0..=replay.last_step() {
        let done = replay.seek(step)?;
        let (view, drawn) = Description::new(replay.script(), &replay.turn().position);
        let heading = match replay.turn().input.as_ref().zip(before.as_ref()) {
            Some((input, before)) => format!("Turn {step}, {input}: {}", view.changes(&done, before)),
            None => format!("{}, at the start.", replay.script().variant().manifest().title),
        };
        say(format_args!("{heading}\n{}\n", view.board(before.as_ref())))?;
        drawn?;
        before = Some(view);
    }
    Ok(())
}
