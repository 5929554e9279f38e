//! Tells whether a change to a mod is one that a game under way would notice.

use super::files::is_script;
use super::{Manifest, Mod, OptionSpec};
use crate::engine::Tile;

impl Mod {
    /// Whether any game of `older` goes just the same in this edition, which then differs only in such things as
    /// words, pictures, presets and further options.
    pub fn plays_like(&self, older: &Self) -> bool {
        let counts = |name: &str| is_script(name) || older.manifest.own_files().any(|(_, own)| own == name);
        let rules = |module: &Self| module.files.fingerprint_of(counts);
        self.manifest.plays_like(&older.manifest) && rules(self) == rules(older)
    }
}

impl Manifest {
    /// Whether it keeps all of `older` that the course of a game depends on.
    fn plays_like(&self, older: &Self) -> bool {
        let board = |it: &Self| {
            let holes: Vec<Tile> = it.tiles.keys().copied().filter(|&tile| it.is_hole(tile)).collect();
            (it.size, it.resizable, it.shape, it.walls.clone(), holes, it.keep_playing)
        };
        let inputs = |it: &Self| {
            let actions: Vec<_> = it.actions.iter().map(|action| action.name.clone()).collect();
            (it.click_margin, it.middle_click, it.symbols.clone(), it.pencil.is_some(), actions)
        };
        let keeps = |(name, old): (&String, &OptionSpec)| {
            self.options.get(name).is_some_and(|new| (&new.default, new.file) == (&old.default, old.file))
        };
        self.name == older.name
            && board(self) == board(older)
            && inputs(self) == inputs(older)
            && older.options.iter().all(keeps)
    }
}
