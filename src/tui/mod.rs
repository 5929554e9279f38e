//! The full screen. Each part uses only those after it:
//!
//! - `app` is the loop, and `screens` are what it shows.
//! - `shared` is what the screens have in common. `session_thread` and `worker` run mods beside the loop.
//! - `board` and `widgets` are what screens are made of. Neither knows the other.
//! - `keymap` turns a screen's table of commands into its keys, its footer and its help.
//! - `paint` draws, and `terminal` is all that touches the real terminal.
//! - `inbox` takes messages to the loop, and an `event` is the player's input among them.

mod app;
mod board;
mod event;
mod inbox;
mod keymap;
mod mouse;
mod paint;
mod screens;
mod session_thread;
mod shared;
mod terminal;
mod widgets;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use jiff::civil::Date;

use crate::mods::Variant;
use crate::native::config::{Folders, Preferences};
use crate::play::{Replay, Reviewable, Store};
use crate::session::Launch;
use app::App;
use inbox::Inbox;
use screens::{AnyScreen, Destination, GameScreen};
use session_thread::Answer;
use shared::Shared;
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
    Replay(Box<Replay>),
    /// A recorded game with its mistakes.
    Review(Box<Reviewable>),
}

/// Runs until the player quits. An error before the first frame is returned, and not shown on the screen.
pub fn run(first: FirstScreen, theme: Option<&str>, folders: &Folders, store: Arc<dyn Store>) -> Result<()> {
    let (inbox, messages) = Inbox::new();
    let mut shared = Shared::new(Preferences::load(folders, theme)?, folders, store, inbox);
    let screen = match first {
        FirstScreen::Menu { selected, new, seed } => {
            (shared.selected, shared.new, shared.seed) = (selected, new, seed);
            screens::open(Destination::Tab(Tab::Games), &mut shared)
        }
        FirstScreen::Game { launch, notice } => {
            shared.notice = notice;
            open_game(launch, &mut shared)?
        }
        FirstScreen::Daily { date, launch } => {
            shared.daily_date = date;
            match launch {
                Some(launch) => open_game(launch, &mut shared)?,
                None => screens::open(Destination::Tab(Tab::Daily), &mut shared),
            }
        }
        FirstScreen::Replay(replay) => screens::open(Destination::Replay(replay), &mut shared),
        FirstScreen::Review(subject) => screens::open(Destination::review(*subject)?, &mut shared),
    };
    App::new(shared, messages, screen)?.run()
}

/// Waits for the game to start. The terminal is still the shell's, so Ctrl-C works meanwhile.
fn open_game(launch: Launch, shared: &mut Shared) -> Result<Box<dyn AnyScreen>> {
    let mut thread = shared.open_session(launch);
    match thread.receive(Duration::MAX).transpose()? {
        Some(Answer::Update(first)) => Ok(Box::new(GameScreen::new(thread, *first, shared))),
        Some(Answer::NotOpened(alert)) => bail!(alert.error),
        Some(Answer::Closed) | None => bail!("cannot start a thread for the game"),
    }
}
