//! What all screens have in common.

use std::path::Path;
use std::rc::Rc;

use jiff::civil::Date;

use super::adviser::{self, Adviser};
use super::inbox::Inbox;
use super::paint::Palette;
use super::terminal::Capabilities;
use super::widgets::{Card, Popup};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::Variant;
use crate::native::config::{Bindings, Folders, Preferences, Themes};
use crate::native::nets::NetCache;
use crate::play::{Clock, GameId, Passed, Play, Request, SavedGames, Store};

/// The title of a mod's complaint about a file that it was given.
pub const REFUSED: &str = "This cannot be played";

/// It outlives the screens, and is lent to whichever is shown.
pub struct Shared {
    pub folders: Folders,
    pub store: Rc<dyn Store>,
    pub clock: Rc<dyn Clock>,
    pub keys: Bindings,
    /// The speed of animations. `None` is none.
    pub animation: Option<f32>,
    pub mouse: bool,
    pub ask_before_help: bool,
    pub palette: Palette,
    pub adviser: Adviser,
    pub inbox: Inbox,
    /// What lies over the screen.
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
    /// The games whose review has been opened. To go back in one is help, even where undo is free.
    pub reviewed: Vec<GameId>,
    /// What the player has been told of trained nets that are ignored.
    told_of_nets: Vec<String>,
}

impl Shared {
    /// Starts the bot's thread, and leaves the terminal alone.
    pub fn new(
        preferences: Preferences,
        folders: &Folders,
        store: Rc<dyn Store>,
        clock: Rc<dyn Clock>,
    ) -> Self {
        let Preferences { theme, animation, mouse, ask_before_help, keys } = preferences;
        let inbox = Inbox::default();
        Self {
            folders: folders.clone(),
            palette: Palette::new(theme, Capabilities::detect()),
            adviser: adviser::start(&inbox),
            popup: None,
            notice: None,
            selected: None,
            new: false,
            seed: None,
            daily_date: None,
            clipboard: None,
            reviewed: Vec::new(),
            told_of_nets: Vec::new(),
            store,
            clock,
            keys,
            animation,
            mouse,
            ask_before_help,
            inbox,
        }
    }

    /// Lays `error` over the screen.
    pub fn show_error(&mut self, title: &str, error: &Diagnostic) {
        self.popup = Some(Popup::error(Card::error(title, error)));
    }

    /// The value, or else `None` with the error on the screen.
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

    /// Lays `notice` over the screen, unless it has been there before.
    pub fn tell_of_ignored_net(&mut self, notice: Option<String>) {
        if let Some(notice) = notice.filter(|notice| !self.told_of_nets.contains(notice)) {
            let fix = "`tilemod train` makes a new one";
            self.show_error("The bot does without its training", &Diagnostic::new(&notice).help(fix));
            self.told_of_nets.push(notice);
        }
    }

    /// Starts or resumes a game, with `--new` and `--seed` if it is the first.
    pub fn launch(&mut self, request: Request) -> Option<(Play, Option<Passed>)> {
        let request = Request { new: request.new || self.new, seed: self.seed, ..request };
        let launched = Play::launch(&request, Some(self.store.clone()), self.clock.clone());
        let is_refused = launched.as_ref().is_err_and(Diagnostic::is_refusal);
        let launched = self.attempt(if is_refused { REFUSED } else { "This mod cannot start" }, launched)?;
        (self.new, self.seed) = (false, None);
        Some(launched)
    }

    /// Those that cannot be read are left out, and the player is told why.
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
