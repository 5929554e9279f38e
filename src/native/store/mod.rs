//! The save file: one SQLite database with every game, turn by turn.
//!
//! `schema` has the tables, and `ledger`, `row` and `contents` say what is in them. `read` and `write`
//! work on those through a connection from `database`. The turns of a `claim` get there by way of its
//! `journal` and the `committer`. `format1` converts the files of the first release.

mod claim;
mod committer;
mod contents;
mod database;
mod errors;
mod format1;
mod journal;
mod ledger;
mod lock;
mod open;
mod read;
mod row;
mod schema;
mod seal;
mod write;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rusqlite::Connection;
use rustc_hash::FxHashSet;

use crate::play::{Claim, Game, GameId, Placements, SavedGames, Store, Summary};
use claim::ClaimedGame;
use committer::Committer;
use database::Database;
use journal::{Entries, Journals};

/// Holds the [`Placements`] as JSON, under a checksum. It can be worked out again at any time.
const PLACEMENTS: &str = "levels.cache";

/// The [`Store`] on disk.
pub struct SaveFile {
    database: Arc<Database>,
    committer: Arc<Committer>,
}

impl SaveFile {
    /// Touches nothing until it is first used.
    pub fn in_folder(folder: &Path) -> Self {
        Self { database: Arc::new(Database::new(folder)), committer: Arc::new(Committer::new(folder)) }
    }

    fn folder(&self) -> &Path {
        self.database.folder()
    }

    /// The `count` games with the highest numbers, or else all.
    fn list(&self, count: Option<usize>) -> Result<SavedGames> {
        // The journals come first, since what leaves them meanwhile is then in the save file.
        let journals = Journals::read(self.folder());
        let mut games = self.database.read(|db| read::games(db, &journals, count))?;
        let paths: FxHashSet<_> =
            games.summaries.iter().filter_map(|game| game.provenance.as_ref()?.path.as_ref()).collect();
        games.missing_paths = paths.into_iter().filter(|path| !Path::new(path).exists()).cloned().collect();
        Ok(games)
    }

    /// Reads the save file with all that the journals hold. If they cannot be committed, it reads a copy.
    fn read_up_to_date<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let journals = Journals::read(self.folder());
        let commit = || {
            // They are read again inside the transaction, or a game that has just been forgotten could come back.
            Database::impatient(self.folder()).write(|db| Journals::read(self.folder()).apply_to(db))
        };
        if !self.database.read(|db| journals.are_ahead_of(db))? || commit().is_ok() {
            return self.database.read(work);
        }
        self.database.read(|db| {
            let mut copy = Connection::open_in_memory()?;
            open::copy(db, &mut copy)?;
            journals.apply_to(&copy)?;
            work(&copy)
        })
    }
}

impl Store for SaveFile {
    fn games(&self) -> Result<SavedGames> {
        self.list(None)
    }

    fn newest_games(&self, count: usize) -> Result<SavedGames> {
        self.list(Some(count))
    }

    fn load(&self, id: GameId) -> Result<Game> {
        let (game, _row) = self.read_up_to_date(|db| read::game(db, id))?;
        Ok(game)
    }

    fn claim(&self, id: GameId) -> Result<(Game, Box<dyn Claim>)> {
        self.committer.release(id);
        let lock = lock::take(self.folder(), id)?;
        let has_lost_turns = Entries::read(self.folder(), id).is_damaged;
        let (game, row) = self.read_up_to_date(|db| {
            ensure!(!has_lost_turns || read::is_listed(db, id)?, errors::damaged_game(id));
            read::game(db, id)
        })?;
        Ok((game, Box::new(ClaimedGame::new(self, id, Some(row), lock, has_lost_turns))))
    }

    fn check_writable(&self) -> Result<()> {
        self.database.check_writable()
    }

    fn add(&self, game: &Game, summary: &Summary) -> Result<Box<dyn Claim>> {
        loop {
            let mut claim = ClaimedGame::unused(self)?;
            if claim.update(game, summary, 0)? {
                return Ok(Box::new(claim));
            }
        }
    }

    fn forget(&self, id: GameId) -> Result<()> {
        self.committer.release(id);
        let _lock = lock::take(self.folder(), id)?;
        let journal = journal::path(self.folder(), id);
        self.database.write(|db| {
            let was_listed = write::unlist(db, id, journal.exists())?;
            ensure!(fs::remove_file(&journal).is_ok() || was_listed, errors::no_such_game(id));
            Ok(())
        })?;
        // The game is gone. What is left of it may be in pages too damaged to free, or the disk may be too
        // full to move any. Then the next `forget` tries again.
        if self.database.write(write::delete_unlisted).is_ok() {
            self.database.shrink();
        }
        Ok(())
    }

    fn sync(&self) {
        journal::sync_all(self.folder());
    }

    fn placements(&self) -> Placements {
        let sealed = fs::read(self.folder().join(PLACEMENTS)).unwrap_or_default();
        serde_json::from_str(&seal::unseal::<String>(0, &sealed).unwrap_or_default()).unwrap_or_default()
    }

    fn keep_placements(&self, placements: &Placements) {
        if let Ok(sealed) = seal::seal(0, &serde_json::to_string(placements).unwrap_or_default()) {
            fs::write(self.folder().join(PLACEMENTS), sealed).ok();
        }
    }
}
