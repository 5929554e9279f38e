//! `tilemod replay`.

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;

use super::args::has_terminal;
use super::clock::SystemClock;
use super::line::plain::View;
use super::say;
use crate::native::config::Folders;
use crate::native::store::SaveFile;
use crate::play::export::Export;
use crate::play::{self, Game, Recording, Replay, Store, verify};
use crate::text::count;
use crate::tui::{self, FirstScreen};

/// How much of a fingerprint is shown: enough to tell two editions of a mod apart.
const FINGERPRINT_SHOWN: usize = 8;

/// `wanted` is a game's number, or else an export.
pub fn run(wanted: &Path, verifying: bool, folders: &Folders, store: SaveFile) -> Result<()> {
    if verifying {
        return match wanted.to_string_lossy().parse() {
            Ok(id) => say_verified(&*store.recording(id)?),
            Err(_) => say_verified(&Export::open(wanted)?),
        };
    }
    let game = load(wanted, &store)?;
    if !has_terminal() {
        return print(game);
    }
    tui::run(
        FirstScreen::Replay(Box::new(Replay::new(game)?)),
        None,
        folders,
        Rc::new(store),
        Rc::new(SystemClock),
    )
}

/// The saved game of that number, or else the export at that path.
pub(super) fn load(wanted: &Path, store: &SaveFile) -> Result<Game> {
    match wanted.to_string_lossy().parse() {
        Ok(id) => store.load(id),
        Err(_) => Game::recorded(&Export::open(wanted)?),
    }
}

fn say_verified(recording: &dyn Recording) -> Result<()> {
    let turns = count(verify(recording)?, "turn");
    let heading = recording.heading();
    // An export brings its own rules, so say which: they need not be the ones of that name here.
    let rules = heading.variant.module.files.fingerprint();
    say(format_args!(
        "Verified: {turns} of {} (rules {}), score {}{}.",
        heading.variant.manifest().name,
        &rules[..FINGERPRINT_SHOWN],
        heading.score,
        if heading.assisted { ", assisted" } else { "" }
    ))?;
    match heading.start {
        play::Start::Setup => Ok(()),
        play::Start::Board => {
            say("The opening was taken on trust: its board was set up, and does not follow from the seed.")
        }
        play::Start::Reload => say(format_args!(
            "The opening was taken on trust, with its score of {}: it was carried over by a reload.",
            heading.opening.position.score
        )),
    }
}

/// Every turn, as `--plain` would have shown it.
fn print(game: Game) -> Result<()> {
    let mut replay = Replay::new(game)?;
    let mut before = None;
    for step in 0..=replay.last_step() {
        let done = replay.seek(step)?;
        let (view, drawn) = View::new(replay.script(), &replay.turn().position);
        let heading = match &replay.turn().input {
            Some(input) => format!("Turn {step}, {input}: {}", view.changes(&done, before.as_ref())),
            None => format!("{}, at the start.", replay.script().variant().manifest().title),
        };
        say(format_args!("{heading}\n{}\n", view.board(before.as_ref())))?;
        drawn?;
        before = Some(view);
    }
    Ok(())
}
