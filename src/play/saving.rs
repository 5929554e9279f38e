//! Keeps the store up with one game. A failure never stops play, and the next turn tries again.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use jiff::Timestamp;

use super::{Claim, Game, GameId, Records, Store, Summary};
use crate::diagnostic::Diagnostic;
use crate::engine::Position;

/// Stands for the number of a game that has none yet. Real ones start at 1.
const NO_ID: GameId = 0;

pub(super) struct Saving {
    store: Option<Rc<dyn Store>>,
    claim: Option<Box<dyn Claim>>,
    /// How many of the game's turns are in the store as they are here.
    stored: usize,
    /// A game is stored from its first turn on.
    begun: bool,
    failure: Option<Diagnostic>,
    /// This and `other_records` take long to work out, and many games never need them.
    fingerprint: OnceCell<String>,
    other_records: OnceCell<Records>,
}

impl Saving {
    /// For a game that is not in the store yet. Without a store it never will be.
    pub fn new(store: Option<Rc<dyn Store>>) -> Self {
        let failure = store.as_ref().and_then(|store| store.check_writable().err());
        Self {
            store,
            claim: None,
            stored: 0,
            begun: false,
            failure: failure.map(Diagnostic::from),
            fingerprint: OnceCell::new(),
            other_records: OnceCell::new(),
        }
    }

    /// For a game that has just come from the store.
    pub fn claimed(store: Rc<dyn Store>, game: &Game, claim: Box<dyn Claim>) -> Self {
        Self { claim: Some(claim), stored: game.turns.len(), begun: true, ..Self::new(Some(store)) }
    }

    pub fn turns_changed_from(&mut self, step: usize) {
        self.stored = self.stored.min(step);
        self.begun = true;
    }

    /// Stores `game`, which stands at `position`.
    pub fn save(&mut self, game: &Game, position: &Position, now: Timestamp) {
        if self.begun
            && let Some(store) = self.store()
        {
            let summary = self.summary(game, position, now);
            self.failure = self.write(&*store, game, &summary).err().map(Diagnostic::from);
        }
    }

    /// Waits until the game is on the disk.
    pub fn close(&mut self, game: &Game, position: &Position, now: Timestamp) {
        if self.claim.take().is_some_and(|mut claim| !claim.close()) {
            self.save(game, position, now);
        }
    }

    /// Lets go of the game, which is on the disk within a second. Nothing more is saved.
    pub fn release(&mut self) {
        (self.claim, self.store) = (None, None);
    }

    /// For another game, which takes this one's place in the store.
    pub fn handed_over(self) -> Self {
        Self { claim: self.claim, ..Self::new(self.store) }
    }

    fn write(&mut self, store: &dyn Store, game: &Game, summary: &Summary) -> anyhow::Result<()> {
        let updated = match &mut self.claim {
            Some(claim) => claim.update(game, summary, self.stored)?,
            None => false,
        };
        // If the stored game has gone or moved on without us, this one goes on beside it.
        if !updated {
            self.claim = Some(store.add(game, summary)?);
        }
        self.stored = game.turns.len();
        Ok(())
    }

    /// The best results of the other games of the same variant.
    pub fn other_records(&self, game: &Game) -> Records {
        *self.other_records.get_or_init(|| {
            let Some(store) = &self.store else { return Records::default() };
            let mut games = store.games().unwrap_or_default();
            games.summaries.retain(|other| Some(other.id) != self.id());
            games.records(&game.variant, &**store)
        })
    }

    /// The same with `game`, as it stands at `position`.
    pub fn records(&self, game: &Game, position: &Position, now: Timestamp) -> Records {
        let mut records = self.other_records(game);
        if game.has_begun() {
            let summary = self.summary(game, position, now);
            records.count(summary.best, &summary);
        }
        records
    }

    pub fn summary(&self, game: &Game, position: &Position, now: Timestamp) -> Summary {
        let variant = &game.variant;
        Summary {
            id: self.id().unwrap_or(NO_ID),
            mod_name: variant.manifest().name.clone(),
            fingerprint: self.fingerprint.get_or_init(|| variant.module.files.fingerprint()).clone(),
            size: position.board.size(),
            chosen_size: variant.size,
            options: Arc::new(variant.options.clone()),
            seed: game.seed,
            start: game.start,
            best: variant.manifest().best,
            started_at: game.started_at,
            saved_at: now,
            played: game.played,
            score: position.score,
            moves: position.moves,
            top_tile: position.board.max(),
            won: position.won,
            over: position.over,
            assisted: game.assisted,
            earlier: game.earlier,
            is_seed_seen: game.is_seed_seen,
            is_repeat: game.is_repeat(position),
            is_given_up: game.is_given_up,
            daily: game.daily,
            merges: game.merges,
            provenance: variant.module.provenance().cloned(),
            before_repeat: game.before_repeat,
            is_bot_played: game.is_bot_played,
        }
    }

    pub fn store(&self) -> Option<Rc<dyn Store>> {
        self.store.clone()
    }

    pub fn id(&self) -> Option<GameId> {
        self.claim.as_ref().map(|claim| claim.id())
    }

    /// Whether the game is in the store, or should be.
    pub fn is_begun(&self) -> bool {
        self.begun
    }

    pub fn has_lost_turns(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.has_lost_turns())
    }

    pub fn failure(&self) -> Option<&Diagnostic> {
        self.failure.as_ref()
    }
}
