//! What all screens have in common.

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;

use super::inbox::Inbox;
use super::paint::Palette;
use super::session_thread::SessionThread;
use super::terminal::Capabilities;
use super::widgets::{Card, Popup};
use super::worker::Worker;
use crate::bot::Suggestion;
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::Variant;
use crate::native::config::{Bindings, Folders, Preferences, Themes};
use crate::native::host::host;
use crate::native::nets::NetCache;
use crate::play::{SavedGames, Store};
use crate::session::{Adviser, BotRequest, Launch, Request, Settings};

/// The state that outlives a screen. It is lent to whichever screen is shown.
pub struct Shared {
    pub folders: Folders,
    pub store: Arc<dyn Store>,
    pub keys: Bindings,
    pub settings: Settings,
    pub mouse: bool,
    pub palette: Palette,
    /// The one thread that the bot thinks on, however many games are begun and left.
    pub adviser: Worker<BotRequest, Suggestion>,
    pub inbox: Inbox,
    /// The help or the error that lies over the screen.
    pub popup: Option<Popup>,
    /// A remark that stands in for the keys at the bottom, until the next input.
    pub notice: Option<String>,
    /// What was played or looked at last, for the menu to open on.
    pub selected: Option<Variant>,
    /// `--new` and `--seed`, for the next game that the menu starts.
    pub new: bool,
    pub seed: Option<u64>,
    /// `--date`, for the daily games.
    pub daily_date: Option<Date>,
    /// Text for the loop to hand to the terminal's clipboard.
    pub clipboard: Option<String>,
}

impl Shared {
    /// Starts the bot's thread, and leaves the terminal alone.
    pub fn new(preferences: Preferences, folders: &Folders, store: Arc<dyn Store>, inbox: Inbox) -> Self {
        let Preferences { theme, animation, mouse, ask_before_help, keys } = preferences;
        Self {
            folders: folders.clone(),
            palette: Palette::new(theme, Capabilities::detect()),
            adviser: Worker::new(&inbox, Adviser::answer),
            popup: None,
            notice: None,
            selected: None,
            new: false,
            seed: None,
            daily_date: None,
            clipboard: None,
            settings: Settings { is_interactive: true, ask_before_help, animation, reviewed: Vec::new() },
            store,
            keys,
            mouse,
            inbox,
        }
    }

    /// Shows `error` over the screen.
    pub fn show_error(&mut self, title: &str, error: &Diagnostic) {
        self.popup = Some(Popup::error(Card::error(title, error)));
    }

    /// Returns the value, or shows the error over the screen.
    pub fn attempt<T>(&mut self, title: &str, result: Result<T, impl Into<Diagnostic>>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.show_error(title, &error.into());
                None
            }
        }
    }

    /// Where the nets are kept.
    pub fn cache(&self) -> NetCache {
        NetCache::in_folder(&self.folders.cache)
    }

    /// How to start the game that the player has chosen. The first such game also gets `--new` and `--seed`.
    pub fn launch(&self, request: Request) -> Launch {
        Launch::Request(Request { new: request.new || self.new, seed: self.seed, ..request })
    }

    /// Starts opening a game, on a thread of its own.
    pub fn open_session(&self, launch: Launch) -> SessionThread {
        let host = host(&self.folders, Some(self.store.clone()));
        SessionThread::open(launch, host, self.settings.clone(), &self.inbox)
    }

    /// The history. Games that cannot be read are left out, and the player is told why.
    pub fn saved_games(&mut self) -> SavedGames {
        let saved = self.attempt("The history cannot be read", self.store.games()).unwrap_or_default();
        if let Some(damage) = saved.damage() {
            self.notice = Some(format!("Left out: {}", damage.summary()));
        }
        saved
    }

    /// Switches to the next theme, and remembers it. A broken one is reported and passed over.
    pub fn next_theme(&mut self) {
        let themes = Themes::new(&self.folders);
        let names = themes.names();
        let after = names.iter().position(|name| *name == self.palette.theme.name).map_or(0, |at| at + 1);
        for name in names.iter().cycle().skip(after).take(names.len()) {
            if let Some(theme) = self.attempt("This theme is broken", themes.load(name, Path::new(""))) {
                themes.remember(name);
                self.notice = Some(format!("Theme: {}", theme.name));
                self.palette = Palette::new(theme, self.palette.capabilities);
                return;
            }
        }
    }
}
