//! What a game needs from the place where games are saved.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Game, GameId, SavedGames, Summary};
use crate::mods::OptionValue;

/// Saves and loads games. It holds no rule about them, such as what counts as a record.
pub trait Store: Send + Sync {
    /// The summary of every game.
    fn games(&self) -> Result<SavedGames>;

    /// The summaries of roughly the `count` newest games. This is quick however long the history is.
    fn newest_games(&self, count: usize) -> Result<SavedGames>;

    /// Loads a game to look at.
    fn load(&self, id: GameId) -> Result<Game>;

    /// Loads a game to go on with. It fails if another process has claimed it.
    fn claim(&self, id: GameId) -> Result<(Game, Box<dyn Claim>)>;

    /// Fails if it is already clear that nothing can be saved, so that the player is told before the first turn.
    fn check_writable(&self) -> Result<()>;

    /// Fails while updates that were accepted are not getting through. Only a store that writes later has such.
    fn check_written(&self) -> Result<()> {
        Ok(())
    }

    /// Stores a game as a new one, under a number of the store's choosing.
    fn add(&self, game: &Game, summary: &Summary) -> Result<Box<dyn Claim>>;

    /// Deletes a game, even a damaged one.
    fn forget(&self, id: GameId) -> Result<()>;

    /// Puts every saved turn on the disk. This is for a process that has to end without closing its claims.
    fn sync(&self);

    /// What was last given to [`keep_placements`](Self::keep_placements). It is empty if that has been lost.
    fn placements(&self) -> Placements;

    /// Caches `placements`, if that is possible.
    fn keep_placements(&self, placements: &Placements);
}

/// The right to write a game, until this is dropped.
pub trait Claim {
    /// The game's number.
    fn id(&self) -> GameId;

    /// Saves the game, whose first `stored` turns have not changed. The update survives a kill at once, and a power
    /// cut within a second. Returns false if the saved game is gone, or if another process has played on in it.
    fn update(&mut self, game: &Game, summary: &Summary, stored: usize) -> Result<bool>;

    /// Waits until all updates are on the disk. Returns false as [`update`](Self::update) does.
    fn close(&mut self) -> bool;

    /// Whether the game's last turns were damaged, and have been left out.
    fn has_lost_turns(&self) -> bool;
}

/// The level that each game belongs to, after the levels have been edited. The store caches this, because working it
/// out takes seconds for a long collection.
pub type Placements = BTreeMap<GameId, Placement>;

/// Where a game belongs in one version of its levels.
#[derive(Serialize, Deserialize)]
pub struct Placement {
    /// This changes whenever the game, the mod's files or the player's files do.
    pub(super) key: String,
    /// `None` if the level has been removed.
    pub(super) level: Option<OptionValue>,
}
