//! What the history and the statistics call a saved game.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Start, Store, Summary};
use crate::mods::{Best, Manifest, Setting, lookup};
use crate::text::clock;

/// The manifests of the mods that some games are of, as new as they can be had.
pub struct Names(FxHashMap<String, Option<Manifest>>);

impl Names {
    /// `games` are newest first. A mod that is not there any more is taken from its newest game.
    pub fn new(games: &[Summary], installed: &Path, store: &dyn Store) -> Self {
        let listed = lookup::available(installed).into_iter().filter_map(|it| it.manifest.ok());
        let mut manifests: FxHashMap<_, _> =
            listed.map(|manifest| (manifest.name.clone(), Some(manifest))).collect();
        for game in games {
            if !manifests.contains_key(&game.mod_name) {
                let stored = store.recording(game.id).ok();
                manifests
                    .insert(game.mod_name.clone(), stored.map(|it| it.heading().variant.manifest().clone()));
            }
        }
        Self(manifests)
    }

    /// `None` if the mod is gone and its copy is damaged.
    pub fn manifest(&self, game: &Summary) -> Option<&Manifest> {
        self.0.get(&game.mod_name)?.as_ref()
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
