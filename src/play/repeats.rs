//! A game sets no record once the player has seen its deal in another game, even if that one was begun later.

use anyhow::Result;

use super::{Game, GameId, Play, Results, SavedGames, Saving, Start, Store, Summary};
use crate::engine::Position;

/// A game that is being played beside this one is among this many newest games.
const GAMES_SIDE_BY_SIDE: usize = 32;

impl Game {
    /// Whether one of `games` has shown this deal since this game, which has the number `id`, began.
    /// Other options may change nothing about a deal, so only the size and the level have to agree.
    fn is_revealed_by(&self, id: Option<GameId>, games: &SavedGames) -> bool {
        let level = self.variant.manifest().next.as_ref();
        games.of_mod(&self.variant.module).any(|other| {
            // The game that a reload goes on from is saved once more as it is left.
            let has_gone_on = other.saved_at >= self.started_at && self.start != Start::Reload;
            let is_later = has_gone_on || id.is_some_and(|id| other.id > id);
            (other.seed, other.chosen_size) == (self.seed, self.variant.size)
                && level.is_none_or(|level| other.options.get(level) == self.variant.options.get(level))
                && Some(other.id) != id
                && is_later
        })
    }

    /// Makes the game a repeat from `position` on. What it has come to by then still counts.
    fn repeat_from(&mut self, position: &Position) {
        if !self.assisted && !self.is_seed_seen && self.is_random(position) {
            self.before_repeat = Results::new(position.score, position.moves, self.played, position.won);
        }
        self.is_seed_seen = true;
    }
}

impl Play {
    /// For a game that is about to go on after a break, or after its end.
    pub(super) fn note_other_tries(&mut self, games: &SavedGames) {
        if self.game.is_revealed_by(self.id(), games) {
            self.game.repeat_from(&self.position);
        }
    }

    /// For a game that is coming to its result: another process may have been playing the same deal meanwhile.
    pub(super) fn note_tries_beside(&mut self) {
        if let Some(store) = self.saving.store().filter(|_| !self.game.is_seed_seen) {
            let newest = store.newest_games(GAMES_SIDE_BY_SIDE).unwrap_or_default();
            self.game.is_seed_seen = self.game.is_revealed_by(self.id(), &newest);
        }
    }
}

/// Deletes a game. The unfinished games whose deal it has shown remember that.
pub fn forget(id: GameId, store: &dyn Store) -> Result<()> {
    let games = store.games().unwrap_or_default();
    store.forget(id)?;
    let Some(gone) = games.summaries.iter().find(|game| game.id == id) else { return Ok(()) };
    let forgotten = SavedGames { summaries: vec![gone.clone()], ..SavedGames::default() };
    let may_be_revealed = |game: &&Summary| game.seed == gone.seed && !game.over && !game.is_seed_seen;
    for other in games.summaries.iter().filter(may_be_revealed) {
        let Ok((mut game, mut claim)) = store.claim(other.id) else { continue };
        let position = game.position()?;
        if !game.is_decided(&position) && game.is_revealed_by(Some(other.id), &forgotten) {
            game.repeat_from(&position);
            claim.update(
                &game,
                &Saving::new(None).summary(&game, &position, other.saved_at),
                game.turns.len(),
            )?;
        }
    }
    Ok(())
}
