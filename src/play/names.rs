//! What the history and the statistics call a saved game.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{GameId, SavedGames, Start, Store, Summary};
use crate::mods::{Best, Manifest, Mod, Setting};
use crate::native::lookup;
use crate::text::clock;

/// The mod of each game, as new as it can be had.
pub struct Names(FxHashMap<GameId, Arc<Mod>>);

impl Names {
    /// A mod that is not there any more is taken from its newest game.
    pub fn new(saved: &SavedGames, installed: &Path, store: &dyn Store) -> Self {
        let (listings, mut mods) = (Vec::from_iter(lookup::all(installed)), FxHashMap::default());
        for games in saved.by_mod() {
            let stored = || Some(store.load(games[0].id).ok()?.variant.module);
            if let Some(module) = saved.current_mod(games[0], &listings).map(Arc::new).or_else(stored) {
                mods.extend(games.iter().map(|game| (game.id, module.clone())));
            }
        }
        Self(mods)
    }

    /// `None` if the mod is gone and its copy is damaged.
    pub fn module(&self, game: &Summary) -> Option<&Arc<Mod>> {
        self.0.get(&game.id)
    }

    /// That of its [`module`](Self::module).
    pub fn manifest(&self, game: &Summary) -> Option<&Manifest> {
        Some(&self.module(game)?.manifest)
    }

    /// The title of its mod.
    pub fn title<'a>(&'a self, game: &'a Summary) -> &'a str {
        self.manifest(game).map_or(&game.mod_name, |manifest| &manifest.title)
    }

    /// What tells it from the other games of its mod, like "Expert" or "Level 3".
    pub fn kind(&self, game: &Summary) -> String {
        match game.start {
            _ if game.daily.is_some() => "daily".to_owned(),
            Start::Board => format!("set-up {}", game.size),
            Start::Setup | Start::Reload => self.setting(game).map(Setting::words).unwrap_or_default(),
        }
    }

    /// How long it took: to the millisecond if it is a win against the clock.
    pub fn time(&self, game: &Summary) -> String {
        match game.results().by(Best::Time) {
            Some(time) if self.manifest(game).is_some_and(Manifest::is_timed) => Best::Time.figure(time),
            _ => clock(game.played),
        }
    }

    /// Its size and options.
    pub fn setting<'a>(&'a self, game: &'a Summary) -> Option<Setting<'a>> {
        Some(Setting { manifest: self.manifest(game)?, size: game.chosen_size, options: &game.options })
    }
}
