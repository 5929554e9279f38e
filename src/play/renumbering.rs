//! Finds the level that a saved game was played on, after its mod or the player's level file has been edited.
//!
//! The host cannot read a level, which may be any data of the mod's. But it can set the level up, and try
//! the game on it: a level is the same if it opens with the same tiles and the same inputs win it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Fit, Game, GameId, Level, SavedGames, Start, Store, Summary};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Board, Direction, Position};
use crate::mods::{OptionValue, Variant};
use crate::script::{Appearance, Mode, Script};

/// Setting a level up takes milliseconds, so only this many of the nearest are searched for a level that has moved.
const MOST_LEVELS_SEARCHED: usize = 200;

/// What has been found out about each game. The store keeps it, since a long collection takes seconds.
pub type Placements = BTreeMap<GameId, Placement>;

/// Where a game belongs in one edition of its levels.
#[derive(Serialize, Deserialize)]
pub struct Placement {
    /// Changes with the game, the mod's files and the player's.
    key: String,
    /// `None` if its level is no longer there.
    level: Option<OptionValue>,
}

impl SavedGames {
    /// The games at the size and options of `variant`, each at the level that it is in `variant`'s edition.
    /// Those whose level has gone are left out. Without the list of `levels`, the answer is complete only for
    /// `variant`'s own level.
    pub fn renumbered(
        &self,
        variant: &Variant,
        levels: Option<&[Level]>,
        store: &dyn Store,
    ) -> Vec<Cow<'_, Summary>> {
        let games = self.of_mod(&variant.module);
        let Some(option) = &variant.manifest().next else {
            return games.filter(|game| game.fits(variant, Fit::Exact)).map(Cow::Borrowed).collect();
        };
        let mut search = Search::new(variant, option, levels, store);
        let renumbered = games.filter_map(|game| search.renumber(game)).collect();
        if search.has_news {
            store.keep_placements(&search.placements);
        }
        renumbered
    }
}

struct Search<'a> {
    variant: &'a Variant,
    /// The option that holds the level.
    option: &'a str,
    levels: Option<&'a [Level]>,
    store: &'a dyn Store,
    fingerprint: String,
    placements: Placements,
    has_news: bool,
    /// The board that each level opens with, as far as they have been set up.
    openings: FxHashMap<String, Option<Board>>,
}

impl<'a> Search<'a> {
    fn new(variant: &'a Variant, option: &'a str, levels: Option<&'a [Level]>, store: &'a dyn Store) -> Self {
        let (fingerprint, placements) = (variant.module.files.fingerprint(), store.placements());
        Self {
            variant,
            option,
            levels,
            store,
            fingerprint,
            placements,
            has_news: false,
            openings: FxHashMap::default(),
        }
    }

    fn renumber<'g>(&mut self, saved: &'g Summary) -> Option<Cow<'g, Summary>> {
        let mut game = Cow::Borrowed(saved);
        for (option, file) in self.variant.player_files() {
            // A file of the same name may be an earlier edition of this one.
            if matches!(saved.options.get(option), Some(OptionValue::File(old)) if old != file && old.name() == file.name())
            {
                set_option(&mut game, option, OptionValue::File(file.clone()));
            }
        }
        if !game.fits(self.variant, Fit::AnyLevel) {
            return None;
        }
        let is_same_file = game.options == saved.options;
        let has_result = saved.start != Start::Board && (saved.was_won() || !saved.best.is_puzzle());
        if !has_result || (is_same_file && saved.fingerprint == self.fingerprint) {
            return is_same_file.then_some(game);
        }
        let level = self.place(saved)?;
        set_option(&mut game, self.option, level);
        Some(game)
    }

    fn place(&mut self, saved: &Summary) -> Option<OptionValue> {
        let files: Vec<_> = self.variant.player_files().collect();
        let key = serde_json::json!([saved.saved_at.as_microsecond(), self.fingerprint, files]).to_string();
        if let Some(known) = self.placements.get(&saved.id).filter(|known| known.key == key) {
            return known.level.clone();
        }
        // The opening of a reloaded game is no level's.
        let game = (saved.start == Start::Setup).then(|| self.store.load(saved.id).ok())??;
        let opening = game.turns.get(0).ok()?.position;
        let spec = &self.variant.manifest().options[self.option];
        let before = saved.options.get(self.option).unwrap_or(&spec.default);
        // A level that is dealt by the dice is nothing but its number, and cannot move.
        let may_have_moved = !game.is_random(&opening);
        let level = match self.is_played_on(&game, before) {
            true => Some(before.clone()),
            false if may_have_moved => self.find_elsewhere(&game, &opening.board, before),
            false => None,
        };
        if level.is_some() || !may_have_moved || self.levels.is_some() {
            self.placements.insert(saved.id, Placement { key, level: level.clone() });
            self.has_news = true;
        }
        level
    }

    fn find_elsewhere(&mut self, game: &Game, opening: &Board, before: &OptionValue) -> Option<OptionValue> {
        let Some(levels) = self.levels else {
            let own = &self.variant.options[self.option];
            return (self.opens_with(own, opening) && self.is_played_on(game, own)).then(|| own.clone());
        };
        let middle = levels.iter().position(|level| level.value == *before).unwrap_or(levels.len());
        let mut nearest: Vec<usize> = (0..levels.len()).collect();
        nearest.sort_by_key(|index| index.abs_diff(middle));
        let mut candidates = nearest.into_iter().take(MOST_LEVELS_SEARCHED).map(|index| &levels[index].value);
        candidates.find(|level| self.opens_with(level, opening) && self.is_played_on(game, level)).cloned()
    }

    fn opens_with(&mut self, level: &OptionValue, board: &Board) -> bool {
        let (variant, option) = (self.variant, self.option);
        let set_up = || Ok(turn::begin(&*load_level(variant, option, level)?, &Opening::default())?.board);
        let opening = self.openings.entry(level.to_string()).or_insert_with(|| Result::<_>::ok(set_up()));
        opening.as_ref().is_some_and(|opening| opening.rows() == board.rows())
    }

    fn is_played_on(&self, game: &Game, level: &OptionValue) -> bool {
        load_level(self.variant, self.option, level).and_then(|script| fits_level(game, &script)) == Ok(true)
    }
}

fn set_option(game: &mut Cow<Summary>, option: &str, value: OptionValue) {
    Arc::make_mut(&mut game.to_mut().options).insert(option.to_owned(), value);
}

fn load_level(variant: &Variant, option: &str, level: &OptionValue) -> Result<Rc<Script>> {
    let mut at_level = variant.clone();
    at_level.set(option, level.clone())?;
    Script::load(&at_level, Mode::Bot)
}

/// Whether `game` is a game of the level that `script` is at.
fn fits_level(game: &Game, script: &Script) -> Result<bool> {
    let mut position = turn::begin(script, &Opening { seed: game.seed, ..Opening::default() })?;
    if position.board.rows() != game.turns.get(0)?.position.board.rows() {
        return Ok(false);
    }
    let last = game.turns.len() - 1;
    if !game.turns.get(last)?.position.won {
        return is_same_level(&*Script::load(&game.variant, Mode::Bot)?, script, game.seed);
    }
    for step in 1..=last {
        let saved = game.turns.get(step)?;
        let Some(input) = &saved.input else { return Ok(false) };
        match turn::play(script, &position, input, Spawning::On)?.0 {
            Some(again) if again.position.won != saved.position.won => return Ok(false),
            Some(again) if !again.position.won => position = again.position,
            won_or_refused => return Ok(won_or_refused.is_some()),
        }
    }
    Ok(position.won)
}

/// Whether two editions set up the same level, as far as that shows without playing it. Other colours or
/// further fields of the state do not make it another.
pub(super) fn is_same_level(old: &Script, new: &Script, seed: u64) -> Result<bool> {
    let opening = Opening { seed, ..Opening::default() };
    let (before, after) = (turn::begin(old, &opening)?, turn::begin(new, &opening)?);
    let is_kept = |(key, value)| after.state.table().get(key).is_none_or(|new| new == value);
    Ok(before.board == after.board
        && before.state.table().iter().all(is_kept)
        && markings(old, &before) == markings(new, &after))
}

/// What marks a level out besides its tiles: for each cell the first that has the same floor, and the clues.
fn markings(script: &Script, position: &Position) -> (Vec<usize>, Vec<Vec<Option<String>>>) {
    let Appearance { floor, clues, .. } = script.appearance(position);
    let mut first_cells = FxHashMap::default();
    let pattern = floor.iter().enumerate().map(|(cell, look)| *first_cells.entry(look).or_insert(cell));
    let lines = Direction::STRAIGHT.into_iter().flat_map(|side| clues.on(side));
    (pattern.collect(), lines.map(|line| line.iter().map(|clue| clue.label.clone()).collect()).collect())
}
