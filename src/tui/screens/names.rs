//! What the history and the statistics call a saved game.

use rustc_hash::FxHashMap;

use crate::mods::{Manifest, Setting, lookup};
use crate::play::Summary;
use crate::tui::shared::Shared;

/// The manifests of the mods that some games are of, as new as they can be had.
pub struct Names(FxHashMap<String, Option<Manifest>>);

impl Names {
    /// `games` are newest first. A mod that is not there any more is taken from its newest game.
    pub fn new(games: &[Summary], shared: &Shared) -> Self {
        let listed = lookup::available(&shared.folders.mods()).into_iter().filter_map(|it| it.manifest.ok());
        let mut manifests: FxHashMap<_, _> =
            listed.map(|manifest| (manifest.name.clone(), Some(manifest))).collect();
        for game in games {
            if !manifests.contains_key(&game.mod_name) {
                let stored = shared.store.recording(game.id).ok();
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

    /// Its size and options.
    pub fn setting<'a>(&'a self, game: &'a Summary) -> Option<Setting<'a>> {
        Some(Setting { manifest: self.manifest(game)?, size: game.chosen_size, options: &game.options })
    }
}
