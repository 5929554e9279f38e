//! `tilemod` and `tilemod resume`.

use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;

use super::args::{FrontArgs, PlayArgs};
use super::{line, warn};
use crate::config::Folders;
use crate::error::Result;
use crate::mods::lookup;
use crate::play::{Passed, Play, Request};
use crate::store::{GameId, Store};

pub fn play(args: &PlayArgs, folders: &Folders, store: Store) -> Result<ExitCode> {
    let game = &args.game;
    let exact = game.size.is_some() || !game.set.is_empty();
    let request = Request {
        variant: game.variant(folders)?,
        exact,
        new: args.new,
        seed: game.seed,
        board: game.board.clone(),
    };
    let (play, passed) = Play::launch(&request, args.save.then(|| Rc::new(store)))?;
    match passed {
        Some(Passed::Outdated(saved)) => warn(format_args!(
            "The mod has changed since game {0}, so this is a new game. `tilemod resume {0}` finishes that one under its own rules.",
            saved.id
        )),
        Some(Passed::Unavailable(error)) => warn(format_args!("This is a new game: {}", error.summary())),
        None => {}
    }
    line::run(play, args.front.json)
}

pub fn resume(id: GameId, front: &FrontArgs, folders: &Folders, store: Store) -> Result<ExitCode> {
    let name = store.load(id)?.variant.manifest().name.clone();
    let current = lookup::find(name.as_ref(), &folders.mods()).ok().map(Arc::new);
    line::run(Play::resume(&Rc::new(store), id, current)?, front.json)
}
