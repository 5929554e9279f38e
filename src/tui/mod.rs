//! The full screen. Each part uses only those after it:
//!
//! - `app` is the one loop, and `screens` are what it shows.
//! - `shared` is what the screens have in common; `adviser` and `worker` run a mod beside the loop.
//! - `board` and `widgets` are what screens are made of. Neither knows the other.
//! - `quitting` lets a request to quit overtake the loop.
//! - `keymap` turns a screen's table of commands into its keys, its footer and its help.
//! - `paint` draws, and `terminal` is all that touches the real thing.
//! - `inbox` is the queue in front of the loop, and `event` what the player puts in it.

mod adviser;
mod app;
mod board;
mod event;
mod inbox;
mod keymap;
mod mouse;
mod paint;
mod quitting;
mod screens;
mod shared;
mod terminal;
mod widgets;
mod worker;

use std::rc::Rc;

use anyhow::Result;
use jiff::civil::Date;

use crate::mods::Variant;
use crate::native::config::{Folders, Preferences};
use crate::play::{Clock, Play, Replay, Request, Reviewable, Store};
use app::App;
use screens::Destination;
use shared::Shared;
use widgets::Tab;

/// What is shown first.
pub enum FirstScreen {
    /// `new` and `seed` are for the game that is chosen there.
    Menu { selected: Option<Variant>, new: bool, seed: Option<u64> },
    /// The unfinished game that fits the request, or else a new one. `notice` stands under it at first.
    Launch { request: Request, notice: Option<String> },
    /// A saved game that was picked by its number.
    Play(Box<Play>),
    /// The daily games of `date`, or else of whichever day it is; or straight away one of them.
    Daily { date: Option<Date>, play: Option<Box<Play>> },
    /// A recorded game.
    Replay(Box<Replay>),
    /// The same with its mistakes.
    Review(Box<Reviewable>),
}

/// Returns when the player quits. What goes wrong before the first frame is returned, not shown.
pub fn run(
    first: FirstScreen,
    theme: Option<&str>,
    folders: &Folders,
    store: Rc<dyn Store>,
    clock: Rc<dyn Clock>,
) -> Result<()> {
    let mut shared = Shared::new(Preferences::load(folders, theme)?, folders, store, clock);
    let destination = match first {
        FirstScreen::Menu { selected, new, seed } => {
            (shared.selected, shared.new, shared.seed) = (selected, new, seed);
            Destination::Tab(Tab::Games)
        }
        FirstScreen::Launch { request, notice } => {
            shared.notice = notice;
            let (play, passed) = Play::launch(&request, Some(shared.store.clone()), shared.clock.clone())?;
            Destination::Game(Box::new(play), passed)
        }
        FirstScreen::Play(play) => Destination::Game(play, None),
        FirstScreen::Daily { date, play } => {
            shared.daily_date = date;
            play.map_or(Destination::Tab(Tab::Daily), |play| Destination::Game(play, None))
        }
        FirstScreen::Replay(replay) => Destination::Replay(replay),
        FirstScreen::Review(subject) => Destination::review(*subject)?,
    };
    let screen = screens::open(destination, &mut shared);
    App::new(shared, screen)?.run()
}
