//! Begins a new game, be it the first or one that follows another.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Clock, Game, Play, Saving, Start, StoppedClock, Store};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Board;
use crate::engine::turn::{self, Opening, Spawning};
use crate::mods::Variant;
use crate::native::player_files;
use crate::script::{Mode, Script};

/// After a win, so many levels that cannot be played are passed over at most.
const MOST_LEVELS_SKIPPED: usize = 20;

/// Where a game that follows another begins.
#[derive(Clone)]
pub enum Deal {
    Next,
    /// Where that one began.
    Same,
    Board(Board),
}

/// The seeds that follow one that the player chose.
#[derive(Clone)]
pub(super) struct Series {
    next: u64,
    /// Those of the variant's saved games. They are read once, however many games follow.
    seen: Rc<FxHashSet<u64>>,
}

/// Short enough to type in again.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

impl Series {
    fn new(first: u64, variant: &Variant, store: Option<&Rc<dyn Store>>) -> Self {
        let games = store.and_then(|store| store.games().ok()).unwrap_or_default();
        Self { next: first, seen: Rc::new(games.seeds(variant).collect()) }
    }
}

impl Play {
    /// A game that is not saved, from exactly this opening.
    pub fn scratch(script: Rc<Script>, opening: &Opening, spawning: Spawning) -> Result<Self> {
        let mut play = Self::begin(script, opening, None, Rc::new(StoppedClock))?;
        play.spawning = spawning;
        play.series = Some(Series { next: opening.seed.wrapping_add(1), seen: Rc::default() });
        Ok(play)
    }

    /// A new game, which is saved from its first turn if there is a store.
    pub fn start(
        variant: &Variant,
        seed: Option<u64>,
        board: Option<Board>,
        store: Option<Rc<dyn Store>>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let script = Script::load(variant, Mode::Play)?;
        let series = seed.map(|seed| Series::new(seed, variant, store.as_ref()));
        Self::dealt(script.clone(), series, board, store, clock).map_err(|error| script.with_log(error))
    }

    /// The first level after that of `won` which its mod does not refuse, with the first refusal on the way.
    /// `None` after the last level.
    pub(super) fn start_after(
        won: &Variant,
        start: impl Fn(&Variant) -> Result<Self>,
    ) -> Result<Option<(Self, Option<Diagnostic>)>> {
        let mut refusal = None;
        for level in std::iter::successors(won.next(), Variant::next).take(MOST_LEVELS_SKIPPED + 1) {
            match start(&level) {
                Ok(play) => return Ok(Some((play, refusal))),
                Err(error) if error.is_refusal() => refusal = refusal.or(Some(error)),
                Err(error) if error.is_wrong_usage() => break,
                Err(error) => return Err(error),
            }
        }
        refusal.map_or(Ok(None), Err)
    }

    fn dealt(
        script: Rc<Script>,
        series: Option<Series>,
        board: Option<Board>,
        store: Option<Rc<dyn Store>>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let seed = series.as_ref().map_or_else(fresh_seed, |series| series.next);
        let mut play = Self::begin(script, &Opening { seed, board, ..Opening::default() }, store, clock)?;
        if let Some(series) = series {
            play.game.is_seed_seen = series.seen.contains(&seed);
            play.series = Some(Series { next: seed.wrapping_add(1), ..series });
        }
        Ok(play)
    }

    pub(super) fn begin(
        script: Rc<Script>,
        opening: &Opening,
        store: Option<Rc<dyn Store>>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let start = if opening.board.is_some() { Start::Board } else { Start::Setup };
        let position = turn::begin(&*script, opening)?;
        let game = Game::new(script.variant().clone(), opening.seed, start, &position, clock.now());
        Self::assemble(script, game, Saving::new(store), clock)
    }

    /// Goes on to a new game: of `variant`, or else under the rules that are running.
    pub fn start_over(&mut self, variant: Option<&Variant>, deal: Deal) -> Result<()> {
        if matches!(deal, Deal::Same) && self.is_open_daily() {
            let refusal = Diagnostic::new("The first try at a daily game counts, so finish it first");
            return Err(refusal.refusal());
        }
        let next = self.successor(variant, &deal)?;
        if matches!(deal, Deal::Same) {
            self.give_up();
        }
        self.go_on_to(next);
        Ok(())
    }

    /// Goes on to the level after that of `won`. Returns why a level was passed over, if one was.
    pub fn start_next_level(&mut self, won: &Variant) -> Result<Option<Diagnostic>> {
        let started = Self::start_after(won, |level| self.successor(Some(level), &Deal::Next))?;
        let (next, refusal) = started.ok_or_else(|| Diagnostic::new("there is no further level"))?;
        self.go_on_to(next);
        Ok(refusal)
    }

    /// Unlike quitting, this does not wait for the disk.
    fn go_on_to(&mut self, next: Self) {
        self.keep_time();
        self.saving.release();
        *self = next;
    }

    fn successor(&self, variant: Option<&Variant>, deal: &Deal) -> Result<Self> {
        let (store, clock) = (self.saving.store(), self.clock.clone());
        let on_disk = player_files::read_again(variant.unwrap_or(self.variant()))?;
        let variant = (variant.is_some() || on_disk.options != self.variant().options).then_some(&on_disk);
        let (script, series) = match variant {
            Some(variant) => {
                let series = self.series.as_ref().map(|old| Series::new(old.next, variant, store.as_ref()));
                (Script::load(variant, Mode::Play)?, series)
            }
            None => (self.script.clone(), self.series.clone()),
        };
        let next = match deal {
            Deal::Next => Self::dealt(script.clone(), series, None, store, clock),
            Deal::Board(board) => Self::dealt(script.clone(), series, Some(board.clone()), store, clock),
            Deal::Same => self.dealt_again(script.clone(), series),
        };
        // The running script stays, and so does what it has printed.
        let mut next =
            next.map_err(|error| if variant.is_some() { script.with_log(error) } else { error })?;
        (next.spawning, next.nets) = (self.spawning, self.nets.clone());
        Ok(next)
    }

    fn dealt_again(&self, script: Rc<Script>, series: Option<Series>) -> Result<Self> {
        let board = match self.game.start {
            Start::Board => Some(self.game.turns.get(0)?.position.board),
            Start::Setup | Start::Reload => None,
        };
        let opening = Opening { seed: self.game.seed, board, ..Opening::default() };
        let mut again = Self::begin(script, &opening, self.saving.store(), self.clock.clone())?;
        again.series = series;
        again.game.is_seed_seen = self.game.is_seed_seen || self.game.has_begun() || self.game.assisted;
        // The time spent studying the board is not taken back by dealing it again.
        if !self.game.has_begun() {
            again.game.played = self.time_played();
        }
        Ok(again)
    }
}
