//! Picks up a modder's edits while the game runs.

use std::sync::Arc;

use super::renumbering::is_same_level;
use super::{Game, Play, Saving, Start};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Opening};
use crate::engine::{Position, State};
use crate::native::{mod_folder, player_files};
use crate::script::{Mode, Script};

impl Play {
    /// Reads the mod's folder and the player's files again and, if they have changed, goes on from this position
    /// under the new rules as a new game. Returns whether it did. If that fails, the old rules stay.
    pub fn reload(&mut self) -> Result<bool> {
        let running = &self.game.variant;
        let mut edited = player_files::read_again(running)?;
        if let Some(folder) = &running.module.folder {
            edited = edited.carried_to(Arc::new(mod_folder::read(folder)?));
        }
        let is_same_mod = edited.module.files.fingerprint() == running.module.files.fingerprint();
        if is_same_mod && edited.options == running.options {
            return Ok(false);
        }
        let script = Script::load(&edited, Mode::Play)?;
        let game = self.continued_under(&script).map_err(|error| script.with_log(error))?;
        let mut reloaded =
            Self::assemble(script, game, Saving::new(self.saving.store()), self.clock.clone())?;
        // Otherwise the next start would offer the game under the old rules.
        let is_kept = self.saving.is_begun() && !(self.position.over && reloaded.position.over);
        // Edits without a turn between them leave one game in the history.
        if is_kept && !self.game.has_begun() && self.game.daily.is_none() {
            reloaded.saving = std::mem::replace(&mut self.saving, Saving::new(None)).handed_over();
        }
        (reloaded.series, reloaded.nets) = (self.series.take(), self.nets.clone());
        reloaded.current_rules = self.current_rules.take();
        // The old game is closed first, so that the new one is the last to have been played.
        *self = reloaded;
        if is_kept {
            self.store_without_turn();
            self.save();
        }
        Ok(true)
    }

    /// The game that goes on from here under other rules.
    fn continued_under(&self, script: &Script) -> Result<Game> {
        let opening = turn::begin(script, &Opening { seed: self.game.seed, ..Opening::default() })?;
        // Before the first turn there is nothing to keep, and whoever edits `setup` wants to see it.
        if (self.game.start == Start::Setup && self.game.step == 0) || self.is_another_level(script) {
            return self.game_from(script, Start::Setup, &opening);
        }
        // The new rules may count on a field that only their own `setup` makes. But one that the game has
        // had and set to nil must stay nil.
        let mut held = self.game.keys_ever_held();
        let mut new_fields = opening.state.table().clone();
        new_fields.retain(|key, _| !held.contains(key));
        let state = State::new(new_fields).overlaid(&self.position.state);
        let position = turn::adopt(script, Position { state, ..self.position.clone() })?;
        held.retain(|key| !position.state.table().contains_key(key));
        let is_bot_played = self.game.is_bot_played;
        Ok(Game { former_keys: held, is_bot_played, ..self.game_from(script, Start::Reload, &position)? })
    }

    /// Whether `script` sets another puzzle than the one that the position has come from. The two would not fit.
    fn is_another_level(&self, script: &Script) -> bool {
        let manifest = script.variant().manifest();
        (manifest.next.is_some() || manifest.best.is_puzzle())
            && self.game.start != Start::Board
            && is_same_level(&self.script, script, self.game.seed) == Ok(false)
    }

    /// Fails if the new rules cannot draw `position`.
    fn game_from(&self, script: &Script, start: Start, position: &Position) -> Result<Game> {
        script.appearance(position).drawn?;
        let game = Game::new(script.variant().clone(), self.game.seed, start, position, self.clock.now());
        Ok(Game { assisted: true, ..game })
    }
}
