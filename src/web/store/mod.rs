//! The [`Store`] of a web page.
//!
//! A browser's database cannot be waited for, so this store lives in memory, and the page carries data in both
//! directions. It hands over every game's row at the start, as [`News`], and each response takes [`Changes`] back. A
//! game's turns and rules are handed over only once something has asked for them. That first attempt fails, and the
//! page makes its request again.

mod format;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::mods::Mod;
use crate::play::{Claim, Game, GameId, Placements, SavedGames, Store, Summary, Turns};
pub(super) use format::from_a_page;
use format::{Header, Row, Unreadable};

/// The saved games of one page's mods. Its clones share them.
#[derive(Clone, Default)]
pub(super) struct BrowserStore(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    mods: Vec<Arc<Mod>>,
    games: BTreeMap<GameId, Entry>,
    /// The rows that cannot be read, each with the name of its mod.
    unreadable: BTreeMap<GameId, (String, Unreadable)>,
    /// The highest number that has been seen, also of a game that is gone or belongs to another mod.
    last_id: GameId,
    /// The rules that have been handed over or written, by their keys.
    rules: BTreeMap<String, String>,
    placements: String,
    failure: Option<Diagnostic>,
    changes: Changes,
}

struct Entry {
    header: Header,
    /// `None` until the page has handed them over.
    turns: Option<Turns>,
}

/// What the page has read from the database, and how its writing goes.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct News {
    /// The games that are new, or that have changed.
    rows: Vec<Row>,
    removed: Vec<GameId>,
    /// The turns of the games that were wanted.
    turns: Vec<(GameId, Vec<String>)>,
    rules: BTreeMap<String, String>,
    placements: Option<String>,
    /// Why changes are not reaching the database.
    failure: Option<Failure>,
}

#[derive(Deserialize)]
struct Failure {
    cause: String,
    help: String,
}

/// What the page has to do for the store.
#[derive(Default, Serialize)]
pub(super) struct Changes {
    writes: Vec<Write>,
    forgotten: Vec<GameId>,
    /// The games whose turns and rules were asked for in vain.
    wanted: BTreeSet<GameId>,
    placements: Option<String>,
}

/// A game's new row. Its turns from `first_step` on are replaced by `turns`.
#[derive(Serialize)]
struct Write {
    row: Row,
    first_step: usize,
    turns: Vec<String>,
    /// The text of its rules, unless the game had these before.
    rules: Option<String>,
}

impl BrowserStore {
    /// Says whose games these are.
    pub fn set_mods(&self, mods: Vec<Arc<Mod>>) {
        self.state().mods = mods;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("a panic ends the worker")
    }

    /// Takes in what the page has to tell.
    pub fn receive(&self, news: News) {
        let mut state = self.state();
        for id in news.removed {
            state.remove(id);
        }
        for row in news.rows {
            state.insert(row);
        }
        for (id, turns) in news.turns {
            if let Some(entry) = state.games.get_mut(&id) {
                entry.turns = Some(format::read_turns(&turns));
            }
        }
        state.rules.extend(news.rules);
        state.failure = news.failure.map(|Failure { cause, help }| Diagnostic::new(cause).help(help));
        if let Some(placements) = news.placements {
            state.placements = placements;
        }
    }

    /// Hands out what has happened since the last call.
    pub fn take_changes(&self) -> Changes {
        std::mem::take(&mut self.state().changes)
    }

    /// Asks for a game's turns if they are missing, and then fails. This saves the work of a reply that would be dropped.
    pub fn check_handed_over(&self, id: GameId) -> Result<(), Diagnostic> {
        self.state().check_handed_over(id)
    }

    /// Fails if a game of this mod is left out because it cannot be read.
    pub fn check_readable(&self, mod_name: &str) -> Result<(), Diagnostic> {
        let state = self.state();
        let newest = state.unreadable.values().rfind(|(name, _)| name == mod_name);
        newest.map_or(Ok(()), |(_, why)| Err(why.explain()))
    }

    /// The games of this mod whose rows are damaged. They can only be forgotten.
    pub fn damaged(&self, mod_name: &str) -> Vec<GameId> {
        let state = self.state();
        let damaged = state
            .unreadable
            .iter()
            .filter(|(_, (name, why))| name == mod_name && *why == Unreadable::Damaged);
        damaged.map(|(&id, _)| id).collect()
    }
}

impl State {
    fn insert(&mut self, row: Row) {
        self.remove(row.id);
        self.last_id = self.last_id.max(row.id);
        match row.read() {
            Ok(header) if self.is_ours(&header.summary) => {
                self.games.insert(row.id, Entry { header, turns: None });
            }
            Ok(_) => {}
            Err(why) => {
                self.unreadable.insert(row.id, (row.mod_name, why));
            }
        }
    }

    /// Pages of unrelated games may share a database, and their mods may even have the same name.
    fn is_ours(&self, game: &Summary) -> bool {
        let mut namesakes = self.mods.iter().filter(|module| module.manifest.name == game.mod_name);
        namesakes.any(|module| {
            let both = module.provenance().zip(game.provenance.as_ref());
            both.is_some_and(|(ours, theirs)| ours.may_share_author(theirs))
        })
    }

    fn remove(&mut self, id: GameId) {
        self.games.remove(&id);
        self.unreadable.remove(&id);
    }

    fn check_handed_over(&mut self, id: GameId) -> Result<(), Diagnostic> {
        if self.games.get(&id).is_some_and(|entry| entry.turns.is_none()) {
            self.changes.wanted.insert(id);
            return Err(not_handed_over());
        }
        Ok(())
    }

    /// Stores a game whose first `stored` turns have not changed.
    fn write(&mut self, id: GameId, game: &Game, summary: &Summary, stored: usize) {
        let (mut turns, rules) = match self.games.remove(&id) {
            // The rules are stored again if the game has moved on to a later version of its mod that plays the same.
            Some(Entry { header, turns: Some(turns) }) if stored > 0 => {
                (turns, (header.summary.fingerprint == summary.fingerprint).then_some(header.rules))
            }
            _ => (Turns::default(), None),
        };
        turns.truncate(stored);
        let (first_step, mut new_turns) = (turns.len(), Vec::new());
        for packed in (first_step..game.turns.len()).map(|step| game.turns.packed(step)) {
            turns.push_packed(packed);
            new_turns.push(format::write_turn(packed));
        }
        let (key, rules) = match rules {
            Some(key) => (key, None),
            None => {
                let (key, text) = format::write_rules(&game.variant);
                self.rules.insert(key.clone(), text.clone());
                (key, Some(text))
            }
        };
        let header = Header::new(game, Summary { id, ..summary.clone() }, key);
        self.changes.writes.push(Write { row: Row::new(&header), first_step, turns: new_turns, rules });
        self.games.insert(id, Entry { header, turns: Some(turns) });
    }
}

impl Store for BrowserStore {
    fn games(&self) -> Result<SavedGames> {
        self.newest_games(usize::MAX)
    }

    fn newest_games(&self, count: usize) -> Result<SavedGames> {
        let state = self.state();
        let summaries = state.games.values().rev().take(count).map(|entry| entry.header.summary.clone());
        Ok(SavedGames { summaries: summaries.collect(), ..SavedGames::default() })
    }

    fn load(&self, id: GameId) -> Result<Game> {
        let mut state = self.state();
        state.check_handed_over(id)?;
        let Some(Entry { header, turns: Some(turns) }) = state.games.get(&id) else {
            let unreadable = state.unreadable.get(&id).map(|(_, why)| why.explain());
            bail!(unreadable.or(state.failure.clone()).unwrap_or_else(no_such_game));
        };
        let rules = state.rules.get(&header.rules).map_or("", String::as_str);
        Ok(header.game(turns, rules)?)
    }

    /// Another tab may have the game open too. The page finds that out when it writes.
    fn claim(&self, id: GameId) -> Result<(Game, Box<dyn Claim>)> {
        Ok((self.load(id)?, Box::new(ClaimedGame { store: self.clone(), id })))
    }

    fn check_writable(&self) -> Result<()> {
        self.check_written()
    }

    fn check_written(&self) -> Result<()> {
        self.state().failure.clone().map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// A game's number is the time at which it was first saved, so that tabs need not agree on the next one.
    fn add(&self, game: &Game, summary: &Summary) -> Result<Box<dyn Claim>> {
        let mut state = self.state();
        let id = summary.saved_at.as_millisecond().max(state.last_id + 1);
        state.last_id = id;
        state.write(id, game, summary, 0);
        Ok(Box::new(ClaimedGame { store: self.clone(), id }))
    }

    fn forget(&self, id: GameId) -> Result<()> {
        let state = &mut *self.state();
        // Next, `play::forget` marks the games with the same deal. It could not try again once this game is gone.
        let seed = state.games.get(&id).map(|entry| entry.header.summary.seed);
        let is_needed = |entry: &Entry| entry.turns.is_none() && Some(entry.header.summary.seed) == seed;
        let needed = state.games.iter().filter(|&(&other, entry)| other != id && is_needed(entry));
        state.changes.wanted.extend(needed.map(|(&other, _)| other));
        if !state.changes.wanted.is_empty() {
            bail!(not_handed_over());
        }
        state.remove(id);
        state.changes.forgotten.push(id);
        Ok(())
    }

    /// The page has written a response's changes before it shows that response.
    fn sync(&self) {}

    fn placements(&self) -> Placements {
        serde_json::from_str(&self.state().placements).unwrap_or_default()
    }

    fn keep_placements(&self, placements: &Placements) {
        let mut state = self.state();
        state.placements = serde_json::to_string(placements).unwrap_or_default();
        state.changes.placements = Some(state.placements.clone());
    }
}

struct ClaimedGame {
    store: BrowserStore,
    id: GameId,
}

impl Claim for ClaimedGame {
    fn id(&self) -> GameId {
        self.id
    }

    fn update(&mut self, game: &Game, summary: &Summary, stored: usize) -> Result<bool> {
        let mut state = self.store.state();
        // A row that the page hands over anew has no turns, and is then another tab's work.
        let is_ours = state.games.get(&self.id).is_some_and(|entry| entry.turns.is_some());
        if is_ours {
            state.write(self.id, game, summary, stored);
        }
        Ok(is_ours)
    }

    fn close(&mut self) -> bool {
        true
    }

    fn has_lost_turns(&self) -> bool {
        false
    }
}

fn no_such_game() -> Diagnostic {
    Diagnostic::new("this game is no longer saved")
        .help("it was deleted, or the browser's storage was cleared")
}

fn not_handed_over() -> Diagnostic {
    Diagnostic::new("this game has not been read yet").help("try again")
}
