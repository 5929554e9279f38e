//! Tells the games of a mod from those of another mod with the same name.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{SavedGames, Summary};
use crate::mods::{Mod, Provenance};
use crate::native::lookup::{self, Listing};
use crate::native::mod_folder;

/// A mod through all of its editions.
///
/// A built-in game is itself in every release. Any other mod is whatever has been in its folder, unless that was
/// by other authors, and any exact copy of that. If such a copy's folder is gone, the mod has been moved from there.
struct Lineage {
    name: String,
    provenance: Option<Provenance>,
    fingerprints: FxHashSet<String>,
    paths: FxHashSet<String>,
}

impl Lineage {
    fn of(module: &Mod, games: &[Summary]) -> Self {
        Self::new(&module.manifest.name, module.files.fingerprint(), module.provenance(), games)
    }

    fn new(name: &str, fingerprint: String, provenance: Option<&Provenance>, games: &[Summary]) -> Self {
        let own = provenance.filter(|provenance| !provenance.is_built_in);
        let mut lineage = Self {
            name: name.to_owned(),
            provenance: provenance.cloned(),
            fingerprints: FxHashSet::from_iter([fingerprint]),
            paths: own.and_then(|own| own.path.clone()).into_iter().collect(),
        };
        while own.is_some() && lineage.learn_from(games) {}
        lineage
    }

    /// Adds the editions and former folders that `games` tell of, and returns whether there were any.
    fn learn_from(&mut self, games: &[Summary]) -> bool {
        let known = self.fingerprints.len() + self.paths.len();
        let mut looked_for = FxHashSet::default();
        for game in games {
            let Some(theirs) = game.provenance.as_ref().filter(|theirs| !theirs.is_built_in) else {
                continue;
            };
            if self.includes(game) && looked_for.insert((&game.fingerprint, &theirs.path)) {
                self.fingerprints.insert(game.fingerprint.clone());
                self.paths.extend(theirs.path.clone().filter(|path| !Path::new(path).exists()));
            }
        }
        self.fingerprints.len() + self.paths.len() > known
    }

    fn includes(&self, game: &Summary) -> bool {
        let is_same = |(ours, theirs): (&Provenance, &Provenance)| {
            (ours.is_built_in && theirs.is_built_in)
                || self.fingerprints.contains(&game.fingerprint)
                || (theirs.path.as_ref().is_some_and(|path| self.paths.contains(path))
                    && ours.may_share_author(theirs))
        };
        // Earlier releases kept only the name.
        game.mod_name == self.name
            && self.provenance.as_ref().zip(game.provenance.as_ref()).is_none_or(is_same)
    }
}

impl SavedGames {
    /// The games of this mod, under any edition of its rules.
    pub fn of_mod<'a>(&'a self, module: &Mod) -> impl Iterator<Item = &'a Summary> + use<'a> {
        let lineage = Lineage::of(module, &self.summaries);
        self.summaries.iter().filter(move |game| lineage.includes(game))
    }

    /// The games of each mod, all newest first.
    pub fn by_mod(&self) -> Vec<Vec<&Summary>> {
        let mut mods = Vec::<(Lineage, Vec<&Summary>)>::new();
        for game in &self.summaries {
            match mods.iter_mut().find(|(lineage, _)| lineage.includes(game)) {
                Some((_, games)) => games.push(game),
                None => {
                    let (fingerprint, provenance) = (game.fingerprint.clone(), game.provenance.as_ref());
                    let lineage = Lineage::new(&game.mod_name, fingerprint, provenance, &self.summaries);
                    mods.push((lineage, vec![game]));
                }
            }
        }
        mods.into_iter().map(|(_, games)| games).collect()
    }

    /// The mod of `game` as it is now, if it is still there: among `listings`, or else where it was played from.
    pub fn current_mod(&self, game: &Summary, listings: &[Listing]) -> Option<Mod> {
        let named = listings.iter().filter(|it| it.name == game.mod_name).filter_map(|it| it.load().ok());
        let path = game.provenance.iter().filter_map(|provenance| provenance.path.as_ref()).map(Path::new);
        let at_path = path.filter_map(|path| {
            if path.is_dir() { mod_folder::read(path) } else { lookup::from_file(path) }.ok()
        });
        named.chain(at_path).find(|module| Lineage::of(module, &self.summaries).includes(game))
    }
}
