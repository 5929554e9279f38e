//! `tilemod levels`.

use anyhow::Result;
use serde_json::json;

use super::choice::VariantArgs;
use super::output::{say_json, say_table};
use crate::native::config::Folders;
use crate::play::{Level, Store};
use crate::script::Script;

/// Lists a mod's levels, each with the player's record.
pub fn run(args: &VariantArgs, as_json: bool, folders: &Folders, store: &dyn Store) -> Result<()> {
    let variant = args.variant(folders)?;
    let levels = store.games()?.levels(&variant, Script::levels_of(&variant)?.as_deref(), store)?;
    let ranking = variant.manifest().best;
    let best = |level: &Level| level.records.unassisted.by(ranking);
    if as_json {
        let entry = |level: &Level| json!({ "level": level.value, "name": level.name, "solved": level.is_solved, "best": best(level) });
        return say_json(&levels.iter().map(entry).collect::<Vec<_>>());
    }
    let row = |level: &Level| {
        let solved = if level.is_solved { "yes" } else { "" };
        let best = best(level).map(|best| ranking.phrase(best)).unwrap_or_default();
        [level.value.to_string(), solved.to_owned(), best, level.name.clone()]
    };
    say_table(["LEVEL", "SOLVED", "BEST", "NAME"], levels.iter().map(row).collect())
}
