//! Questions about the saved games: which to go on with, and what the records are.

use std::sync::Arc;

use super::{Fit, GameId, Records, Store, Summary};
use crate::diagnostic::Diagnostic;
use crate::mods::{Mod, Variant};

/// All that a store held when it was asked.
#[derive(Clone, Debug, Default)]
pub struct SavedGames {
    /// Newest first.
    pub summaries: Vec<Summary>,
    /// The games of which nothing can be trusted, not even their mod. They can only be forgotten.
    pub damaged: Vec<GameId>,
    /// The games that have lost their last turns to damage, and go on from before those.
    pub cut_short: Vec<GameId>,
}

/// What to tell the player of a game that is [`cut_short`](SavedGames::cut_short).
pub(super) fn lost_turns(id: GameId) -> Diagnostic {
    Diagnostic::new(format!("the last turns of game {id} are damaged")).help("it goes on from before them")
}

impl SavedGames {
    /// What to tell the player if damaged games, or turns, are missing from the summaries.
    pub fn damage(&self) -> Option<Diagnostic> {
        let (cause, help) = match self.damaged[..] {
            [] => return self.cut_short.first().map(|&id| lost_turns(id)),
            [id] => (format!("game {id} is damaged"), format!("`tilemod forget {id}` removes it")),
            _ => {
                let ids: Vec<String> = self.damaged.iter().map(GameId::to_string).collect();
                (
                    format!("games {} are damaged", ids.join(", ")),
                    "`tilemod forget ID` removes one".to_owned(),
                )
            }
        };
        Some(Diagnostic::new(cause).help(help))
    }

    /// The [`damage`](Self::damage), if any of it is to a game that was begun after `game`.
    pub fn damage_since(&self, game: Option<&Summary>) -> Option<Diagnostic> {
        let is_later = |&id: &GameId| game.is_none_or(|game| id > game.id);
        if self.damaged.iter().any(is_later) { self.damage() } else { None }
    }

    /// Of the games that fit, the one that was played last. A daily game is gone on with as such, and does not get
    /// in the way of the player's others.
    pub fn latest(&self, variant: &Variant, fit: Fit) -> Option<&Summary> {
        let games =
            self.of_mod(&variant.module).filter(|game| game.daily.is_none() && game.fits(variant, fit));
        games.max_by_key(|game| (game.saved_at, game.id))
    }

    /// The [`latest`](Self::latest) game, if it can go on.
    pub fn unfinished(&self, variant: &Variant, fit: Fit) -> Option<&Summary> {
        self.latest(variant, fit).filter(|game| game.is_unfinished())
    }

    /// What a player who has chosen nothing gets: the preset played last, or else the default one, or the first.
    pub fn first_offer(&self, module: Arc<Mod>) -> Variant {
        let plain = Variant::new(module.clone());
        let last = self.latest(&plain, Fit::AnyGame);
        let again =
            last.and_then(|game| Variant::chosen(module.clone(), game.chosen_size, &game.options).ok());
        let preset = module.manifest.default_preset().or(module.manifest.presets.first());
        match (again.filter(|again| again.setting().preset().is_some()), preset) {
            (Some(again), _) => again,
            (None, Some(preset)) => plain.with_preset(preset),
            (None, None) => plain,
        }
    }

    /// The seeds that have been played with this mod, size and options.
    pub(super) fn seeds(&self, variant: &Variant) -> impl Iterator<Item = u64> {
        self.of_mod(&variant.module).filter(|game| game.fits(variant, Fit::Exact)).map(|game| game.seed)
    }

    /// The best results for this mod, size and options.
    pub fn records(&self, variant: &Variant, store: &dyn Store) -> Records {
        let games = self.renumbered(variant, None, store);
        let games = games.iter().map(AsRef::as_ref).filter(|game| game.fits(variant, Fit::Exact));
        Records::of(variant.manifest().best, games)
    }
}
