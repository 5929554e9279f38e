//! `tilemod` and `tilemod resume`.

use std::process::ExitCode;
use std::rc::Rc;

use anyhow::Result;

use super::args::{FrontArgs, PlayArgs};
use super::clock::SystemClock;
use super::line;
use super::output::warn;
use crate::native::config::Folders;
use crate::native::store::SaveFile;
use crate::play::{GameId, Passed, Play, Request, Store};
use crate::tui::{self, FirstScreen};

pub fn play(args: &PlayArgs, folders: &Folders, store: SaveFile) -> Result<ExitCode> {
    let game = &args.game;
    let (full_screen, store) = (args.front.wants_full_screen() && args.play.is_none(), Rc::new(store));
    if full_screen && game.choice.module.is_none() && !game.choice.has_choices() && game.board.is_none() {
        let menu =
            FirstScreen::Menu { selected: game.choice.variant(folders).ok(), new: args.new, seed: game.seed };
        return show(menu, &args.front, folders, store);
    }
    let mut variant = game.variant(folders)?;
    if full_screen && !game.choice.has_choices() && game.seed.is_none() && game.board.is_none() {
        variant = store.games().unwrap_or_default().first_offer(variant.module);
    }
    let request = Request {
        fit: game.choice.fit(&variant),
        variant,
        new: args.new,
        seed: game.seed,
        board: game.board()?,
    };
    let notice = game.size_notice(request.board.as_ref());
    if full_screen {
        return show(FirstScreen::Launch { request, notice }, &args.front, folders, store);
    }
    if let Some(notice) = notice {
        warn(notice);
    }
    let (play, passed) = Play::launch(&request, args.save.then_some(store), Rc::new(SystemClock))?;
    match passed {
        Some(Passed::Outdated(saved)) => warn(format_args!(
            "The mod has changed since game {0}, so this is a new game. `tilemod resume {0}` finishes that one under its own rules.",
            saved.id
        )),
        Some(Passed::Unavailable(error)) => warn(format_args!("This is a new game: {}", error.summary())),
        None => {}
    }
    line::run(play, args.front.json, args.play.as_deref(), folders)
}

pub fn resume(id: GameId, front: &FrontArgs, folders: &Folders, store: SaveFile) -> Result<ExitCode> {
    let store = Rc::new(store);
    let play = Play::resume_with_mods(id, &folders.mods(), store.clone(), Rc::new(SystemClock))?;
    if front.wants_full_screen() {
        return show(FirstScreen::Play(Box::new(play)), front, folders, store);
    }
    line::run(play, front.json, None, folders)
}

/// Runs the full screen.
pub fn show(
    start: FirstScreen,
    front: &FrontArgs,
    folders: &Folders,
    store: Rc<dyn Store>,
) -> Result<ExitCode> {
    tui::run(start, front.theme.as_deref(), folders, store, Rc::new(SystemClock)).map(|()| ExitCode::SUCCESS)
}
