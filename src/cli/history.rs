//! The commands on saved games that need no screen: `history`, `levels`, `export` and `forget`.

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::args::ExportFormat;
use super::choice::VariantArgs;
use super::output::{say, say_json, say_table, warn};
use crate::engine::Tile;
use crate::mods::Options;
use crate::native::config::Folders;
use crate::native::history::Names;
use crate::play::export::{to_json, write_csv};
use crate::play::{self, GameId, Level, Store, Summary};
use crate::script::Script;

/// A game as `history --json` prints it.
#[derive(Serialize)]
struct Entry<'a> {
    id: GameId,
    #[serde(rename = "mod")]
    mod_name: &'a str,
    size: String,
    options: &'a Options,
    seed: u64,
    date: String,
    score: i64,
    moves: i64,
    top_tile: Tile,
    seconds: f64,
    won: bool,
    over: bool,
    assisted: bool,
    repeat: bool,
    bot: bool,
    daily: Option<String>,
}

/// Runs `tilemod history`. Damaged games are named on standard error.
pub fn list(mod_name: Option<&str>, as_json: bool, folders: &Folders, store: &dyn Store) -> Result<()> {
    let saved = store.games()?;
    if let Some(damage) = saved.damage() {
        warn(format_args!("Left out: {}", damage.summary()));
    }
    let is_wanted = |game: &&Summary| mod_name.is_none_or(|name| game.mod_name == name);
    let games: Vec<&Summary> = saved.summaries.iter().filter(is_wanted).collect();
    if as_json {
        say_json(&games.into_iter().map(to_entry).collect::<Vec<_>>())
    } else if games.is_empty() {
        say("No games yet.")
    } else {
        let names = Names::new(&saved, &folders.mods(), store);
        say_table(
            ["ID", "MOD", "DATE", "RESULT", "SCORE", "MOVES", "TOP TILE", "TIME", "SETTING"],
            games.iter().map(|game| to_row(game, &names)).collect(),
        )
    }
}

fn to_entry(game: &Summary) -> Entry<'_> {
    let Summary { id, seed, score, moves, top_tile, won, over, assisted, .. } = *game;
    let (date, seconds) = (format!("{:.0}", game.started_at), game.played.as_secs_f64());
    Entry {
        id,
        mod_name: &game.mod_name,
        size: game.size.to_string(),
        options: &game.options,
        seed,
        date,
        score,
        moves,
        top_tile,
        seconds,
        won,
        over,
        assisted,
        repeat: game.is_repeat,
        bot: game.is_bot_played,
        daily: game.daily.map(|daily| daily.date.to_string()),
    }
}

fn to_row(game: &Summary, names: &Names) -> [String; 9] {
    let remark = match (game.assisted, game.is_repeat) {
        _ if game.is_bot_played => ", by the bot",
        (true, _) => ", assisted",
        (false, true) => ", seen before",
        (false, false) => "",
    };
    let result = format!("{}{remark}", game.outcome());
    let [id, score, moves, top_tile] =
        [game.id, game.score, game.moves, game.top_tile].map(|number| number.to_string());
    [
        id,
        game.mod_name.clone(),
        game.date(),
        result,
        score,
        moves,
        top_tile,
        names.time(game),
        names.kind(game),
    ]
}

/// Runs `tilemod levels`, which lists a mod's levels with the player's records.
pub fn levels(args: &VariantArgs, as_json: bool, folders: &Folders, store: &dyn Store) -> Result<()> {
    let variant = args.variant(folders)?;
    let levels = Level::saved(&store.games()?, &variant, Script::levels_of(&variant)?.as_deref(), store)?;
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

/// Runs `tilemod export`.
pub fn export(id: GameId, format: ExportFormat, store: &dyn Store) -> Result<()> {
    let game = store.load(id)?;
    match format {
        ExportFormat::Csv => write_csv(&game, std::io::stdout().lock()),
        ExportFormat::Json => say_json(&to_json(&game)?),
    }
}

/// Runs `tilemod forget`.
pub fn forget(id: GameId, store: &dyn Store) -> Result<()> {
    play::forget(id, store)?;
    say(format_args!("Forgot game {id}."))
}
