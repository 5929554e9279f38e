//! `tilemod` and `tilemod resume`: which game to play, and on which front end.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;

use super::args::{FrontArgs, PlayArgs};
use super::line;
use super::output::warn;
use crate::native::Folders;
use crate::native::host::host;
use crate::native::store::SaveFile;
use crate::play::{Fit, GameId, Store};
use crate::session::{Launch, Request};
use crate::tui::{self, FirstScreen};

/// Plays the game that the arguments choose, or opens the menu.
pub fn play(args: &PlayArgs, folders: &Folders, store: SaveFile) -> Result<ExitCode> {
    let (game, store): (_, Arc<dyn Store>) = (&args.game, Arc::new(store));
    let full_screen = args.front.wants_full_screen() && args.play.is_none();
    let has_choices = game.choice.has_choices() || !args.versus.choice().is_empty();
    if full_screen && game.choice.module.is_none() && !has_choices && game.board.is_none() {
        let menu =
            FirstScreen::Menu { selected: game.choice.variant(folders).ok(), new: args.new, seed: game.seed };
        return show(menu, &args.front, folders, store);
    }
    let mut variant = game.variant(folders)?;
    let (fit, board) = (game.choice.fit(&variant), game.board()?);
    let is_offered = full_screen && fit == Fit::AnyGame && game.seed.is_none() && game.board.is_none();
    let has_cosmetics = variant.manifest().options.values().any(|spec| spec.cosmetic);
    if is_offered || (has_cosmetics && (full_screen || args.save)) {
        let games = store.games().unwrap_or_default();
        let chosen = games.with_last_cosmetics(variant.clone(), |name| game.choice.names(name, &variant));
        if is_offered {
            variant = games.first_offer(variant.module);
        }
        variant.take_cosmetics(&chosen.options);
    }
    let variant = args.versus.apply(variant)?;
    let notice = game.size_notice(board.as_ref());
    let launch = Launch::Request(Request {
        variant,
        fit,
        versus: args.versus.choice(),
        new: args.new,
        seed: game.seed,
        board,
    });
    if full_screen {
        return show(FirstScreen::Game { launch, notice }, &args.front, folders, store);
    }
    notice.into_iter().for_each(warn);
    line::run(launch, host(folders, args.save.then_some(store)), args.front.json, args.play.as_deref())
}

pub fn resume(id: GameId, front: &FrontArgs, folders: &Folders, store: SaveFile) -> Result<ExitCode> {
    let (launch, store) = (Launch::Saved(id), Arc::new(store));
    if front.wants_full_screen() {
        return show(FirstScreen::Game { launch, notice: None }, front, folders, store);
    }
    line::run(launch, host(folders, Some(store)), front.json, None)
}

/// Runs the full screen.
pub fn show(
    first: FirstScreen,
    front: &FrontArgs,
    folders: &Folders,
    store: Arc<dyn Store>,
) -> Result<ExitCode> {
    tui::run(first, front.theme.as_deref(), folders, store).map(|()| ExitCode::SUCCESS)
}
