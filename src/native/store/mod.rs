//! The save file: one SQLite database with every game, turn by turn.
//!
//! `schema` and `row` define what is stored, and `damage` has the checksums. `games` reads and changes the tables, and
//! `database` opens the file. A turn is first appended to its game's `journal`, and is committed in the background.
//! `format1` converts the files of the first release.

mod damage;
mod database;
mod format1;
mod games;
mod journal;
mod row;
mod schema;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rusqlite::Connection;
use rustc_hash::FxHashSet;

use crate::play::{Claim, Game, GameId, Placements, SavedGames, Store, Summary};
use damage::{seal, unseal};
use database::{Database, Lock};
use games::Change;
use journal::{Committer, Entries, Journal, Journals};
use row::GameRow;
use schema::Ledger;

/// The file that caches the [`Placements`], as JSON under a checksum.
const PLACEMENTS: &str = "levels.cache";

/// The [`Store`] on disk. It can be shared between threads.
pub struct SaveFile {
    database: Arc<Database>,
    committer: Arc<Committer>,
}

impl SaveFile {
    /// Returns the save file in `folder`. Nothing is read or created until it is first used.
    pub fn in_folder(folder: &Path) -> Self {
        Self { database: Arc::new(Database::new(folder)), committer: Arc::new(Committer::new(folder)) }
    }

    fn folder(&self) -> &Path {
        self.database.folder()
    }

    /// Lists the `count` games with the highest numbers, or else all.
    fn list(&self, count: Option<usize>) -> Result<SavedGames> {
        // The journals are read first, so that a change that is committed in between is found in the save file.
        let journals = Journals::read(self.folder());
        let mut games = self.database.read(|db| journals.list_games(db, count))?;
        let paths: FxHashSet<_> =
            games.summaries.iter().filter_map(|game| game.provenance.as_ref()?.path.as_ref()).collect();
        games.missing_paths = paths.into_iter().filter(|path| !Path::new(path).exists()).cloned().collect();
        Ok(games)
    }

    /// Commits the journals, and then reads the save file. If they cannot be committed, it applies them to a copy.
    fn read_up_to_date<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let journals = Journals::read(self.folder());
        let commit = || {
            // The journals are read again inside the transaction, or a game that was just forgotten could come back.
            Database::with_short_timeout(self.folder()).write(|db| Journals::read(self.folder()).apply_to(db))
        };
        if !self.database.read(|db| journals.are_ahead_of(db))? || commit().is_ok() {
            return self.database.read(work);
        }
        self.database.read(|db| {
            let mut copy = Connection::open_in_memory()?;
            database::copy(db, &mut copy)?;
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
        let (game, _row) = self.read_up_to_date(|db| games::load(db, id))?;
        Ok(game)
    }

    fn claim(&self, id: GameId) -> Result<(Game, Box<dyn Claim>)> {
        self.committer.release(id);
        let lock = Lock::game(self.folder(), id)?;
        let has_lost_turns = Entries::read(self.folder(), id).is_damaged;
        let (game, row) = self.read_up_to_date(|db| {
            ensure!(!has_lost_turns || games::is_listed(db, id)?, damage::damaged_game(id));
            games::load(db, id)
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
        let _lock = Lock::game(self.folder(), id)?;
        let journal = journal::path(self.folder(), id);
        self.database.write(|db| {
            let was_listed = games::unlist(db, id, journal.exists())?;
            ensure!(fs::remove_file(&journal).is_ok() || was_listed, damage::no_such_game(id));
            Ok(())
        })?;
        // Freeing the game's space can fail, if its pages are damaged or the disk is full. The game is gone all
        // the same, and the next `forget` tries again.
        if self.database.write(games::delete_unlisted).is_ok() {
            self.database.shrink();
        }
        Ok(())
    }

    fn sync(&self) {
        journal::sync_all(self.folder());
    }

    fn placements(&self) -> Placements {
        let sealed = fs::read(self.folder().join(PLACEMENTS)).unwrap_or_default();
        serde_json::from_str(&unseal::<String>(0, &sealed).unwrap_or_default()).unwrap_or_default()
    }

    fn keep_placements(&self, placements: &Placements) {
        if let Ok(sealed) = seal(0, &serde_json::to_string(placements).unwrap_or_default()) {
            fs::write(self.folder().join(PLACEMENTS), sealed).ok();
        }
    }
}

/// A game that this process may write.
struct ClaimedGame {
    database: Arc<Database>,
    committer: Arc<Committer>,
    id: GameId,
    /// The game's row as it was last written.
    row: Option<GameRow>,
    has_lost_turns: bool,
    /// The first write opens this. From then on it holds the lock.
    journal: Option<Arc<Journal>>,
    lock: Option<Lock>,
}

impl ClaimedGame {
    /// `row` is what is stored of the game, if anything.
    fn new(
        file: &SaveFile,
        id: GameId,
        row: Option<GameRow>,
        lock: Option<Lock>,
        has_lost_turns: bool,
    ) -> Self {
        let (database, committer) = (file.database.clone(), file.committer.clone());
        Self { database, committer, id, row, has_lost_turns, journal: None, lock }
    }

    /// Claims a number that has never been used, for a game that has yet to be written.
    fn unused(file: &SaveFile) -> Result<Self> {
        file.database.check_writable()?;
        let next_id = || file.database.read(|db| Ledger::read(db)?.next_id());
        let mut id = file.committer.last_id().map_or_else(next_id, |last| Ok(last + 1))?;
        loop {
            // Until its first commit a new game has only a lock and a journal, so the ledger must be asked last.
            let lock =
                Lock::game(file.folder(), id).ok().filter(|_| !journal::path(file.folder(), id).exists());
            match (lock, next_id()?) {
                (Some(lock), next) if next <= id => return Ok(Self::new(file, id, None, lock, false)),
                (_, next) => id = next.max(id + 1),
            }
        }
    }
}

/// The last turns are committed a moment later, so the next game need not wait for the disk.
impl Drop for ClaimedGame {
    fn drop(&mut self) {
        if let Some(journal) = self.journal.take() {
            journal.close();
            drop(journal);
            self.committer.wake();
        }
    }
}

impl Claim for ClaimedGame {
    fn id(&self) -> GameId {
        self.id
    }

    fn update(&mut self, game: &Game, summary: &Summary, stored: usize) -> Result<bool> {
        let journal = match &self.journal {
            Some(journal) => journal,
            None => {
                self.database.check_writable()?;
                if self.lock.is_none() {
                    // The folder was not writable when the game was claimed. It may be by now.
                    let Ok(lock) = Lock::game(self.database.folder(), self.id) else { return Ok(false) };
                    self.lock = lock;
                }
                self.journal.insert(self.committer.open(self.id, &mut self.lock)?)
            }
        };
        if journal.is_superseded() {
            return Ok(false);
        }
        let change = Change::new(self.row.as_ref(), game, summary, stored)?;
        let row = change.row.clone();
        self.committer.append(journal, change)?;
        self.row = Some(row);
        Ok(true)
    }

    fn close(&mut self) -> bool {
        self.journal.take().is_none_or(|journal| {
            journal.close();
            self.committer.commit();
            !journal.is_superseded()
        })
    }

    fn has_lost_turns(&self) -> bool {
        self.has_lost_turns
    }
}
