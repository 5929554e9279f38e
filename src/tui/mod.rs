//! The full screen. Each part uses only those after it:
//!
//! - `app` is the loop, `backlog` is the input that waits for it, and `screens` are what it shows.
//! - `board` and `widgets` are what screens are made of. Neither knows the other.
//! - `worker` runs mods on other threads. No Lua runs on the thread that draws.
//! - `keymap` turns a screen's table of commands into its keys, its footer and its help.
//! - `terminal` writes frames to the real terminal, and `event` reads the player's input from it.
//! - `paint` draws a frame.

mod app;
mod backlog;
mod board;
mod event;
mod keymap;
mod paint;
mod screens;
mod terminal;
mod widgets;
mod worker;

use std::sync::Arc;

use anyhow::Result;
use jiff::civil::Date;

use crate::mods::Variant;
use crate::native::Folders;
use crate::native::config::Preferences;
use crate::play::{Game, Reviewable, Store};
use crate::session::Launch;
use app::App;
use screens::{Destination, Shared};
use widgets::Tab;

/// What is shown first.
pub enum FirstScreen {
    /// `new` and `seed` are for the game that is chosen there.
    Menu { selected: Option<Variant>, new: bool, seed: Option<u64> },
    /// A game, with a notice under it until the first key.
    Game { launch: Launch, notice: Option<String> },
    /// The daily games of `date`, or else of today. With a `launch`, one of them is started at once.
    Daily { date: Option<Date>, launch: Option<Launch> },
    /// A recorded game.
    Replay(Box<Game>),
    /// A recorded game with its mistakes.
    Review(Box<Reviewable>),
}

/// Runs until the player quits. An error before the first frame is returned, and not shown on the screen.
pub fn run(first: FirstScreen, theme: Option<&str>, folders: &Folders, store: Arc<dyn Store>) -> Result<()> {
    let mut shared = Shared::new(Preferences::load(folders, theme)?, folders, store);
    let destination = match first {
        FirstScreen::Menu { selected, new, seed } => {
            (shared.selected, shared.new, shared.seed) = (selected, new, seed);
            Destination::Tab(Tab::Games)
        }
        FirstScreen::Game { launch, notice } => {
            shared.notice = notice;
            Destination::Game(launch)
        }
        FirstScreen::Daily { date, launch } => {
            shared.daily_date = date;
            launch.map_or(Destination::Tab(Tab::Daily), Destination::Game)
        }
        FirstScreen::Replay(game) => Destination::Replay(game),
        FirstScreen::Review(subject) => Destination::Review(subject),
    };
    App::new(shared, destination)?.run()
}
