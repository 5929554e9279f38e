//! A mod's levels, with how the player has done at each.

use rustc_hash::FxHashMap;

use super::{Fit, Records, SavedGames, Start, Store, Summary};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::{OptionValue, Variant};
use crate::script::{MOST_LEVELS, Script};

/// One value of the option that `goal.next` names.
pub struct Level {
    pub value: OptionValue,
    /// Empty if the mod gives none.
    pub name: String,
    /// With help or without.
    pub is_solved: bool,
    /// Whether the last game of it can be gone on with.
    pub is_begun: bool,
    pub records: Records,
}

impl Level {
    /// `variant` at this level.
    pub fn of(&self, variant: &Variant) -> Result<Variant> {
        let mut at_level = variant.clone();
        if let Some(option) = &variant.manifest().next {
            at_level.set(option, self.value.clone())?;
        }
        Ok(at_level)
    }
}

/// Whether [`SavedGames::levels`] has any to list for this script.
pub fn has_levels(script: &Script) -> bool {
    script.levels().is_some() || listed_levels(script.variant()).is_some()
}

/// The values and names of the levels that the manifest alone tells of.
fn listed_levels(variant: &Variant) -> Option<Box<dyn Iterator<Item = (OptionValue, String)> + '_>> {
    let spec = &variant.manifest().options[variant.manifest().next.as_ref()?];
    if !spec.choices.is_empty() {
        return Some(Box::new(spec.choices.iter().map(|choice| (choice.clone(), spec.label(choice)))));
    }
    let (first, last) = (spec.min.or(spec.default.number())?.ceil() as i64, spec.max?.floor() as i64);
    Some(Box::new((first..=last).take(MOST_LEVELS).map(|level| (OptionValue::Integer(level), String::new()))))
}

impl SavedGames {
    /// All the levels at the size and the other options of `variant`. `names` is what the hook `levels` gave.
    pub fn levels(&self, variant: &Variant, names: Option<&[String]>) -> Result<Vec<Level>> {
        let manifest = variant.manifest();
        let levels = match names {
            Some(names) => Some(Box::new((1..).map(OptionValue::Integer).zip(names.iter().cloned())) as _),
            None => listed_levels(variant),
        };
        let (Some(option), Some(levels)) = (&manifest.next, levels) else {
            return Err(Diagnostic::new(format!("`{}` has no list of levels", manifest.name)).help(
                "a mod gets one from `next` under [goal], with the hook `levels` or that option's `max`",
            ));
        };
        let mut by_level = FxHashMap::<String, Vec<&Summary>>::default();
        for game in self.summaries.iter().filter(|game| game.fits(variant, Fit::AnyLevel)) {
            let level = game.options.get(option).unwrap_or(&manifest.options[option].default);
            by_level.entry(level.to_string()).or_default().push(game);
        }
        let level = |(value, name): (OptionValue, String)| {
            let games = by_level.get(&value.to_string()).map_or(&[][..], Vec::as_slice);
            let last = games.iter().max_by_key(|game| (game.saved_at, game.id));
            Level {
                is_solved: games.iter().any(|game| game.start != Start::Board && game.was_won()),
                is_begun: last.is_some_and(|game| game.is_unfinished() && game.daily.is_none()),
                records: Records::of(manifest.best, games.iter().copied()),
                value,
                name,
            }
        };
        Ok(levels.map(level).collect())
    }

    /// For a mod with levels: `variant` at the level that was played last, and whether that was won.
    pub fn last_level(&self, variant: &Variant, fit: Fit, store: &dyn Store) -> Option<(Variant, bool)> {
        let (manifest, last) = (variant.manifest(), self.latest(variant, fit)?);
        let option = manifest.next.as_ref()?;
        let mut reached = variant.clone();
        // A level's number means nothing without its file.
        for (name, spec) in manifest.options.iter().filter(|(_, spec)| spec.file) {
            let file = match last.options.get(name).unwrap_or(&spec.default) {
                same if *same == variant.options[name] => continue,
                OptionValue::File(_) => store.load(last.id).ok()?.variant.options.remove(name)?,
                own => own.clone(),
            };
            reached.set(name, file).ok()?;
        }
        reached.set(option, last.options.get(option)?.clone()).ok()?;
        Some((reached, last.won))
    }
}
