//! Picks up a modder's edits while the game runs.

use std::sync::Arc;

use super::{Game, Play, Saving, Start};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Opening};
use crate::engine::{Position, State};
use crate::mods::Mod;
use crate::script::{Mode, Script};

impl Play {
    /// Reads the mod's folder again and, if it has changed, goes on from this position under the new
    /// rules as a new game. Returns whether it did. If that fails, the old rules stay.
    pub fn reload(&mut self) -> Result<bool> {
        let running = &self.game.variant.module;
        let Some(folder) = &running.folder else { return Ok(false) };
        let module = Mod::read(folder)?;
        if module.files.fingerprint() == running.files.fingerprint() {
            return Ok(false);
        }
        let script = Script::load(&self.game.variant.carried_to(Arc::new(module)), Mode::Play)?;
        let game = self.continued_under(&script).map_err(|error| script.with_log(error))?;
        let saving = Saving::new(self.saving.store());
        let mut reloaded = Self::assemble(script, game, saving, self.clock.clone())?;
        reloaded.series = self.series.take();
        *self = reloaded;
        Ok(true)
    }

    /// The game that goes on from here under other rules.
    fn continued_under(&self, script: &Script) -> Result<Game> {
        let opening = turn::begin(script, &Opening { seed: self.game.seed, ..Opening::default() })?;
        if self.game.start == Start::Setup && self.game.step == 0 {
            // There is nothing to keep yet, and whoever edits `setup` wants to see it.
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
        Ok(Game { former_keys: held, ..self.game_from(script, Start::Reload, &position)? })
    }

    /// Fails if the new rules cannot draw `position`.
    fn game_from(&self, script: &Script, start: Start, position: &Position) -> Result<Game> {
        script.appearance(position).drawn?;
        let game = Game::new(script.variant().clone(), self.game.seed, start, position, self.clock.now());
        Ok(Game { assisted: true, ..game })
    }
}
