//! How the player has done at each mod.

mod sheet;

use std::borrow::Cow;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use ratatui::layout::{Alignment, Rect};

use super::screen::{Flow, Screen};
use crate::engine::Direction;
use crate::native::config::Control;
use crate::native::history::Names;
use crate::native::player_files;
use crate::play::{self, Level, SavedGames, Store, Summary};
use crate::script::Script;
use crate::text::printable;
use crate::tui::keymap::{KeyCommand, Keymap};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, Tone, split_top};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Jump, Selection, Tab, draw_page, list_and_details};
use sheet::Sheet;

/// The page with figures and a chart for each mod.
pub struct Statistics {
    /// The games of each mod.
    mods: Vec<SavedGames>,
    names: Names,
    selection: Selection,
    /// The sizes and options that the selected mod was played with, each with the indices of its games.
    settings: IndexMap<String, Vec<usize>>,
    /// Its games whose results still rank, oldest first, each at the number that its level has now.
    ranked: Vec<Summary>,
    /// Which of those settings is counted. `None` is all of them.
    counted: Option<usize>,
}

/// What can be done in the statistics.
#[derive(Clone, PartialEq)]
pub enum StatisticsAction {
    Select(Jump),
    /// Count the games of the setting before this one, or the next.
    Count(Direction),
    Open(Tab),
}

/// The size and options, since only games that agree in them compare. Numbered levels are told apart on the sheet.
fn setting(game: &Summary, names: &Names) -> String {
    let words = names.setting(game).map(|setting| match setting.manifest.level_option() {
        Some(_) => setting.words_without_level(),
        None => setting.words(),
    });
    match words.filter(|words| !words.is_empty()) {
        Some(words) => words,
        None if names.manifest(game).is_some_and(|manifest| !manifest.resizable) => {
            "usual options".to_owned()
        }
        None => game.chosen_size.to_string(),
    }
}

/// Those of `games` whose levels are still there, under their present numbers. `newest` has the size and the other
/// options to look at.
fn renumbered(
    games: &SavedGames,
    newest: &Summary,
    names: &Names,
    store: &dyn Store,
) -> Option<Vec<Summary>> {
    let module = names.module(newest).filter(|module| module.manifest.next.is_some())?;
    let variant = store.load(newest.id).ok()?.variant.carried_to(module.clone());
    let variant = player_files::read_again(&variant).unwrap_or(variant);
    let levels = Level::all(&variant, Script::levels_of(&variant).ok()?.as_deref()).ok();
    let values = levels.map(|levels| Vec::from_iter(levels.into_iter().map(|level| level.value)));
    Some(
        play::renumbered(games, &variant, values.as_deref(), store)
            .into_iter()
            .map(Cow::into_owned)
            .collect(),
    )
}

impl Statistics {
    /// Reads the saved games, and selects the mod that was looked at last.
    pub fn new(shared: &mut Shared) -> Self {
        let saved = shared.saved_games();
        let names = Names::new(&saved, &shared.folders.mods(), &*shared.store);
        let owned = |games: Vec<&Summary>| SavedGames {
            summaries: games.into_iter().cloned().collect(),
            ..SavedGames::default()
        };
        let mods: Vec<SavedGames> = saved.by_mod().into_iter().map(owned).collect();
        let last = shared.selected.as_ref();
        let last =
            last.and_then(|last| mods.iter().position(|games| games.of_mod(&last.module).next().is_some()));
        let (selection, settings, ranked) = Default::default();
        let mut page = Self { mods, names, selection, settings, ranked, counted: None };
        page.select(Jump::To(last.unwrap_or(0)), &*shared.store);
        page
    }

    fn select(&mut self, jump: Jump, store: &dyn Store) {
        self.selection.jump(jump, self.mods.len());
        (self.settings, self.counted) = (IndexMap::new(), None);
        if let Some(saved) = self.mods.get(self.selection.index) {
            let (games, mut ranked) = (&saved.summaries, BTreeMap::new());
            for (index, game) in games.iter().enumerate() {
                self.settings.entry(setting(game, &self.names)).or_default().push(index);
            }
            for indices in self.settings.values() {
                let as_played = || indices.iter().map(|&index| games[index].clone()).collect();
                let current =
                    renumbered(saved, &games[indices[0]], &self.names, store).unwrap_or_else(as_played);
                ranked.extend(current.into_iter().map(|game| (game.id, game)));
            }
            self.ranked = ranked.into_values().collect();
            // The times of one size say nothing about another, nor does a level's number in another file.
            self.counted = games[0].best.is_puzzle().then_some(0);
        }
    }

    /// Goes round all of the settings together, and then each by itself.
    fn count_another(&mut self, direction: Direction) {
        let settings = self.settings.len();
        self.counted = if direction.is_forward() {
            Some(self.counted.map_or(0, |index| index + 1)).filter(|&next| next < settings)
        } else {
            self.counted.unwrap_or(settings).checked_sub(1)
        };
    }

    /// What tells the mod of `game` from another of the same name, if there is one.
    fn whereabouts(&self, game: &Summary) -> Option<String> {
        let mut namesakes = self.mods.iter().filter(|other| other.summaries[0].mod_name == game.mod_name);
        let provenance = namesakes.nth(1).and(game.provenance.as_ref())?;
        let place = if provenance.is_built_in { "built-in" } else { provenance.path.as_deref()? };
        Some(format!("  {}", printable(place)))
    }

    fn draw_mod(&self, canvas: &mut Canvas, area: Rect, games: &[Summary]) {
        let counted = self.counted.and_then(|index| self.settings.get_index(index));
        let oldest_first: Vec<&Summary> = match counted {
            Some((_, indices)) => indices.iter().rev().map(|&index| &games[index]).collect(),
            None => games.iter().rev().collect(),
        };
        let heading = if self.settings.len() == 1 {
            Tone::Muted.text(setting(&games[0], &self.names))
        } else {
            let name = counted.map_or("every size and option", |(name, _)| name);
            Tone::Accent.text("‹ ").and(Tone::Plain, name).and(Tone::Accent, " ›")
        };
        let heading = heading.and(Tone::Muted, self.whereabouts(&games[0]).unwrap_or_default());
        let [top, rest] = split_top(area, 1);
        canvas.print(top, Alignment::Left, &heading);
        let is_counted =
            |game: &&Summary| counted.is_none_or(|(name, _)| *name == setting(game, &self.names));
        let ranked = self.ranked.iter().filter(is_counted).collect();
        Sheet { games: oldest_first, ranked, manifest: self.names.manifest(&games[0]) }.draw(canvas, rest);
    }
}

impl Screen for Statistics {
    type Action = StatisticsAction;

    fn commands(&self) -> Vec<KeyCommand<StatisticsAction>> {
        use StatisticsAction::*;
        let [choose, page, ends] = Selection::commands("choose a game", Select);
        let mut commands = vec![
            choose.footer("game"),
            KeyCommand::new("count only one size and set of options")
                .bound(Control::Move(Direction::Left), Count(Direction::Left))
                .bound(Control::Move(Direction::Right), Count(Direction::Right))
                .footer("size and options"),
            page,
            ends,
            Tab::Statistics.command(Open),
            KeyCommand::new("menu").bound(Control::Menu, Open(Tab::Games)),
        ];
        commands.extend(KeyCommand::global(false));
        commands
    }

    fn action_for(&self, mouse: Mouse) -> Option<StatisticsAction> {
        self.selection.jump_for(mouse, self.mods.len()).map(StatisticsAction::Select)
    }

    fn perform(&mut self, action: StatisticsAction, shared: &mut Shared) -> Flow {
        match action {
            StatisticsAction::Select(jump) => self.select(jump, &*shared.store),
            StatisticsAction::Count(direction) => self.count_another(direction),
            StatisticsAction::Open(tab) => return Flow::between_tabs(Tab::Statistics, tab),
        }
        Flow::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<StatisticsAction>, shared: &Shared) {
        let body = draw_page(canvas, Tab::Statistics, shared.notice.as_deref(), &keymap.footer());
        let [list, details] = list_and_details(body);
        let item = |index: usize| {
            let games = &self.mods[index].summaries;
            [Tone::Plain.text(self.names.title(&games[0])), Tone::Muted.text(games.len())]
        };
        self.selection.draw_list(canvas, list, self.mods.len(), true, item);
        match self.mods.get(self.selection.index) {
            Some(games) => self.draw_mod(canvas, details, &games.summaries),
            None => canvas.print(details, Alignment::Left, &Tone::Muted.text("No games yet.")),
        }
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        let note = "Only games without help count as finished or won. One that you left or restarted is no loss. \
            An average is of your last 5 or 12 wins, leaving out the fastest and the slowest.";
        Card::new("Statistics").pairs(keys).gap().text(Tone::Muted, note)
    }
}
