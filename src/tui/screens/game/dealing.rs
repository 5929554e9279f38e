//! Goes on from one game to the next, without leaving the screen.

use std::sync::Arc;

use super::state::{GameScreen, MOD_FAILED};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::Variant;
use crate::native::mod_folder;
use crate::play::{Deal, Watcher};
use crate::tui::shared::{REFUSED, Shared};

impl GameScreen {
    /// This game's size and options, under the rules that are on disk now. If those cannot be read, it is the last
    /// that could be.
    fn latest_rules(&self) -> Variant {
        let latest = match self.play.latest_mod().folder.as_deref().map(mod_folder::read) {
            Some(Ok(on_disk)) => Arc::new(on_disk),
            Some(Err(_)) | None => self.play.latest_mod().clone(),
        };
        self.play.variant().carried_to(latest)
    }

    /// Starts another game like this one.
    pub(super) fn start_over(&mut self, deal: Deal, shared: &mut Shared) {
        let (latest, running) = (self.latest_rules(), &self.play.variant().module);
        let is_running = latest.module.folder == running.folder
            && latest.module.files.fingerprint() == running.files.fingerprint();
        let started = self.play.start_over((!is_running).then_some(&latest), deal);
        if let Err(refusal) = &started
            && refusal.is_refusal()
        {
            shared.notice = Some(refusal.summary());
            return;
        }
        self.show_new_game(
            if is_running { MOD_FAILED } else { "The next game cannot start" },
            started,
            shared,
        );
    }

    /// Goes on to the next level that can be played.
    pub(super) fn start_next_level(&mut self, shared: &mut Shared) {
        let started = self.play.start_next_level(&self.latest_rules());
        if let Ok(Some(refusal)) = &started {
            shared.show_error("A level is left out", refusal);
        }
        let is_refused = started.as_ref().is_err_and(Diagnostic::is_refusal);
        self.show_new_game(
            if is_refused { REFUSED } else { "The next game cannot start" },
            started.map(drop),
            shared,
        );
    }

    fn show_new_game(&mut self, title_of_error: &str, started: Result<()>, shared: &mut Shared) {
        self.assistant.stop_playing();
        self.log.add(self.play.script().take_log());
        if shared.attempt(title_of_error, started).is_some() {
            if self.watcher.is_none() {
                self.watcher = Watcher::new(self.play.variant());
            }
            self.show_other_game(shared);
        }
    }
}
