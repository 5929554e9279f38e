//! What play needs from wherever games are kept.

use anyhow::Result;

use super::{Game, GameId, Placements, SavedGames, Summary};

/// Keeps games. It knows no rule about them: what counts as a record, say, is decided in `play`.
pub trait Store {
    /// Every game, in brief.
    fn games(&self) -> Result<SavedGames>;

    /// About `count` games with the highest numbers, which is quick however many there are.
    fn newest_games(&self, count: usize) -> Result<SavedGames>;

    /// A game to look at.
    fn load(&self, id: GameId) -> Result<Game>;

    /// A game to go on with. Fails if another process has claimed it.
    fn claim(&self, id: GameId) -> Result<(Game, Box<dyn Claim>)>;

    /// Fails if it is plain already that nothing can be saved, so that the player need not find out later.
    fn check_writable(&self) -> Result<()>;

    /// Stores a game as a new one, under a number of the store's choosing.
    fn add(&self, game: &Game, summary: &Summary) -> Result<Box<dyn Claim>>;

    /// Deletes a game, even a damaged one.
    fn forget(&self, id: GameId) -> Result<()>;

    /// For a thread that ends the process without closing its claims. It puts their turns on the disk.
    fn emergency_sync(&self) -> Box<dyn Fn() + Send>;

    /// What was last given to [`keep_placements`](Self::keep_placements), or else nothing.
    fn placements(&self) -> Placements;

    /// Keeps them if it can.
    fn keep_placements(&self, placements: &Placements);
}

/// The right to write a game, until this is dropped.
pub trait Claim {
    /// The game's number.
    fn id(&self) -> GameId;

    /// Brings the game up to date, given that its first `stored` turns have not changed. That survives a kill
    /// at once, and a power cut within a second. Returns false if the stored game turns out to have gone, or
    /// somebody else has played on in it.
    fn update(&mut self, game: &Game, summary: &Summary, stored: usize) -> Result<bool>;

    /// Waits until all updates are on the disk. Returns false as [`update`](Self::update) does.
    fn close(&mut self) -> bool;

    /// Whether damage has taken the game's last turns.
    fn has_lost_turns(&self) -> bool;
}
