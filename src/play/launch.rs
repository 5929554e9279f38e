//! Decides between a new game and a saved one.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::{Claim, Clock, Fit, Game, GameId, Play, SavedGames, Saving, StoppedClock, Store, Summary};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Board;
use crate::mods::{Mod, Variant};
use crate::native::lookup;
use crate::script::{Mode, Script};

/// The game that a player asked for.
#[derive(Clone, Debug)]
pub struct Request {
    pub variant: Variant,
    /// Which saved games will do, after what the player has chosen of the size and options.
    pub fit: Fit,
    /// Whether to start a new game even if there is one to go on with. A seed or a board means that too.
    pub new: bool,
    pub seed: Option<u64>,
    pub board: Option<Board>,
}

/// Why an unfinished game was not resumed.
#[derive(Debug)]
pub enum Passed {
    /// Its mod has changed. The player may still finish it, by [`Play::resume`].
    Outdated(Box<Summary>),
    /// It is open in another process, or damaged.
    Unavailable(Diagnostic),
}

impl Play {
    /// Resumes the unfinished game that fits the request, or else starts a new one.
    pub fn launch(
        request: &Request,
        store: Option<Rc<dyn Store>>,
        clock: Rc<dyn Clock>,
    ) -> Result<(Self, Option<Passed>)> {
        let Request { variant, fit, new, seed, board } = request;
        let games = match &store {
            // A store that cannot be read shows as "not saved" in the new game.
            Some(store) if !new && seed.is_none() && board.is_none() => store.games().unwrap_or_default(),
            _ => SavedGames::default(),
        };
        let passed = match (&store, games.unfinished(variant, *fit)) {
            (Some(store), Some(saved)) if is_outdated(saved, &variant.module, &**store) => {
                Some(Passed::Outdated(Box::new(saved.clone())))
            }
            (Some(store), Some(saved)) => {
                let resumed = store.claim(saved.id).map_err(Diagnostic::from).and_then(|(game, claim)| {
                    Self::reopened(
                        game,
                        claim,
                        Some(variant.module.clone()),
                        &games,
                        store.clone(),
                        clock.clone(),
                    )
                });
                match resumed {
                    Ok(play) => return Ok((play.with_paths_of(variant), None)),
                    Err(error) => Some(Passed::Unavailable(error)),
                }
            }
            // A damaged game may be the one that the player expects to go on with.
            _ => games.damage_since(games.latest(variant, *fit)).map(Passed::Unavailable),
        };
        let start =
            |variant: &Variant| Self::start(variant, *seed, board.clone(), store.clone(), clock.clone());
        let last_level = match &store {
            Some(store) if *fit != Fit::Exact => games.last_level(variant, *fit, &**store),
            _ => None,
        };
        let play = match last_level {
            Some((level, was_won)) => Self::at_level_reached(&level, was_won, start).or_else(|error| {
                // The mod may have lost that level since, or refuse it now.
                if error.is_wrong_usage() || error.is_refusal() { start(variant) } else { Err(error) }
            }),
            None => start(variant),
        };
        Ok((play?, passed))
    }

    /// A file that the player has just named is followed there, wherever the saved game had it from.
    fn with_paths_of(mut self, variant: &Variant) -> Self {
        for (option, _) in variant.player_files() {
            let named = &variant.options[option];
            if let Some(own) = self.game.variant.options.get_mut(option).filter(|own| *own == named) {
                *own = named.clone();
            }
        }
        self
    }

    /// The level that [`launch`](Self::launch) goes on to after `won`, found by setting it up.
    pub fn level_after(won: &Variant) -> Result<Variant> {
        let start = |level: &Variant| Self::start(level, None, None, None, Rc::new(StoppedClock));
        Ok(Self::at_level_reached(won, true, start)?.variant().clone())
    }

    /// The level after one that was won, if there is one to be played, or else that level again.
    fn at_level_reached(
        last: &Variant,
        was_won: bool,
        start: impl Fn(&Variant) -> Result<Self>,
    ) -> Result<Self> {
        match was_won.then(|| Self::start_after(last, &start)) {
            Some(Ok(Some((play, _refusal)))) => Ok(play),
            Some(Err(error)) if !error.is_refusal() => Err(error),
            _ => start(last),
        }
    }

    /// [`resume`](Self::resume), with the game's mod looked up.
    pub fn resume_with_mods(
        id: GameId,
        installed: &Path,
        store: Rc<dyn Store>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let (game, claim) = store.claim(id)?;
        let games = store.games().unwrap_or_default();
        let saved = games.summaries.iter().find(|saved| saved.id == id);
        let listings: Vec<_> = lookup::all(installed).collect();
        let current = saved.and_then(|saved| games.current_mod(saved, &listings)).map(Arc::new);
        Self::reopened(game, claim, current, &games, store, clock)
    }

    /// Goes on with a saved game under its own rules. Further games are of `current`, which is its
    /// mod as it is now, if that still exists.
    pub fn resume(
        id: GameId,
        current: Option<Arc<Mod>>,
        store: Rc<dyn Store>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let (game, claim) = store.claim(id)?;
        Self::reopened(game, claim, current, &store.games().unwrap_or_default(), store, clock)
    }

    /// A claimed game, running again.
    pub(super) fn reopened(
        mut game: Game,
        claim: Box<dyn Claim>,
        current: Option<Arc<Mod>>,
        games: &SavedGames,
        store: Rc<dyn Store>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let mut current_rules = None;
        if let Some(module) = current {
            match game.variant.unchanged_in(&module) {
                // Even if the files are the same, these have a folder to watch and to name in errors.
                Some(variant) => game.variant = variant,
                None => current_rules = Some(game.variant.carried_to(module)),
            }
        }
        let saving = Saving::claimed(store, &game, claim);
        let mut play = Self::assemble(Script::load(&game.variant, Mode::Play)?, game, saving, clock)?;
        play.current_rules = current_rules;
        play.wind_clock();
        if !play.game.is_decided(&play.position) {
            play.note_other_tries(games);
        }
        Ok(play)
    }
}

/// Whether `saved` was played under rules that `current` no longer has.
fn is_outdated(saved: &Summary, current: &Arc<Mod>, store: &dyn Store) -> bool {
    saved.fingerprint != current.files.fingerprint()
        && !store.load(saved.id).is_ok_and(|game| game.variant.unchanged_in(current).is_some())
}
