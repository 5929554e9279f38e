//! The menu's list of mods, and the search that narrows it.

use std::sync::Arc;

use ratatui::layout::Rect;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::mods::{Mod, Variant};
use crate::native::lookup::{self, Listing, Origin};
use crate::play::{Fit, SavedGames};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, StyledText, Tone};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Jump, Selection};

/// Before a name, between it and its remark, and after that.
const BLANKS_IN_A_ROW: u16 = 3;

/// Of each mod, only the manifest has been read.
pub struct Catalogue {
    /// By title.
    listings: Vec<Listing>,
    /// The names of the mods that have a game to continue.
    unfinished: FxHashSet<String>,
    search: String,
    /// The indices of the listings that the search leaves.
    found: Vec<usize>,
    selection: Selection,
}

fn title(listing: &Listing) -> &str {
    match &listing.manifest {
        Ok(manifest) => &manifest.title,
        Err(_) => &listing.name,
    }
}

impl Catalogue {
    /// Lists every mod, and selects the one that was played or looked at last.
    pub fn new(games: &SavedGames, shared: &Shared) -> Self {
        let mut listings = lookup::available(&shared.folders.mods());
        let last = shared.selected.as_ref().map(|variant| &variant.module);
        // A mod that was played by its path is in none of the usual places.
        if let Some(module) = last
            && let Some(folder) = module.folder.as_deref()
            && !listings.iter().any(|listing| listing.origin.folder() == Some(folder))
        {
            let (name, origin) = (module.manifest.name.clone(), Origin::Local(folder.to_owned()));
            listings.retain(|listing| listing.name != name);
            listings.push(Listing { name, origin, manifest: Ok(module.manifest.clone()) });
        }
        listings.sort_by_cached_key(|listing| title(listing).to_lowercase());
        let is_last = |listing: &Listing| last.is_some_and(|last| last.manifest.name == listing.name);
        let played: FxHashSet<&String> = games.summaries.iter().map(|game| &game.mod_name).collect();
        let can_continue = |listing: &&Listing| {
            played.contains(&listing.name)
                && listing
                    .load()
                    .is_ok_and(|it| games.unfinished(&Variant::new(Arc::new(it)), Fit::AnyGame).is_some())
        };
        Self {
            unfinished: listings.iter().filter(can_continue).map(|listing| listing.name.clone()).collect(),
            search: String::new(),
            found: (0..listings.len()).collect(),
            selection: Selection::at(listings.iter().position(is_last).unwrap_or(0)),
            listings,
        }
    }

    /// How many mods there are, whatever the search leaves.
    pub fn total(&self) -> usize {
        self.listings.len()
    }

    /// `None` when the search has found nothing.
    pub fn selected(&self) -> Option<&Listing> {
        Some(&self.listings[*self.found.get(self.selection.index)?])
    }

    /// Reads the selected mod from its files, and brings its line in the list up to date.
    pub fn read_selected(&mut self) -> Option<Result<Mod>> {
        let listing = &mut self.listings[*self.found.get(self.selection.index)?];
        let module = listing.load().map_err(Diagnostic::from);
        listing.manifest = module.as_ref().map(|module| module.manifest.clone()).map_err(Clone::clone);
        Some(module)
    }

    /// Moves the selection, and returns whether it is on another mod now.
    pub fn jump(&mut self, jump: Jump) -> bool {
        let before = self.selection.index;
        self.selection.jump(jump, self.found.len());
        self.selection.index != before
    }

    /// Where `mouse` would move the selection.
    pub fn jump_for(&self, mouse: Mouse) -> Option<Jump> {
        self.selection.jump_for(mouse, self.found.len())
    }

    /// Whether `mouse` is a click on the selected mod.
    pub fn is_selected_clicked_by(&self, mouse: Mouse) -> bool {
        self.selection.is_clicked_by(mouse)
    }

    /// What has been typed to narrow the list.
    pub fn search(&self) -> &str {
        &self.search
    }

    /// Narrows the list anew, and selects the first mod that is left.
    pub fn change_search(&mut self, change: impl FnOnce(&mut String)) {
        change(&mut self.search);
        let wanted = self.search.to_lowercase();
        let matches = |listing: &Listing| {
            listing.name.contains(&wanted) || title(listing).to_lowercase().contains(&wanted)
        };
        self.found = (0..self.listings.len()).filter(|&index| matches(&self.listings[index])).collect();
        self.selection.index = 0;
    }

    /// Draws the mods that are in view.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, has_focus: bool) {
        let selected = self.selection.index;
        let item = |index: usize| {
            let listing = &self.listings[self.found[index]];
            let name = if index == selected { Tone::Strong } else { Tone::Plain }.text(title(listing));
            // The name matters more than the remark.
            let or_sign = |word: &'static str, sign| {
                if name.width() + word.len() as u16 + BLANKS_IN_A_ROW <= area.width { word } else { sign }
            };
            let remark = match listing.manifest {
                Err(_) => Tone::Danger.text(or_sign("broken", "!")),
                Ok(_) if self.unfinished.contains(&listing.name) => {
                    Tone::Muted.text(or_sign("continue", "›"))
                }
                Ok(_) => StyledText::default(),
            };
            [name, remark]
        };
        self.selection.draw_list(canvas, area, self.found.len(), has_focus, item);
    }
}
