//! `tilemod daily`.

use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::args::DailyArgs;
use super::clock::SystemClock;
use super::{line, mods, play, say, say_json, table};
use crate::config::Folders;
use crate::diagnostic::Diagnostic;
use crate::mods::{Variant, lookup};
use crate::play::{Play, SavedGames, Store, Summary, daily_seed, today};
use crate::text::count;
use crate::tui::FirstScreen;

/// Plays one daily game, or shows them all. Whoever has played gets a line to pass on.
pub fn run(args: &DailyArgs, folders: &Folders, store: Rc<dyn Store>) -> Result<ExitCode> {
    let today = today(&SystemClock);
    let date = args.date.unwrap_or(today);
    let chosen = args.module.as_deref().map(|wanted| daily_variant(wanted, folders)).transpose()?;
    let offered = lookup::dailies(&folders.mods(), chosen.as_ref().map(|variant| &variant.module));
    let start = |variant| Play::daily(variant, date, store.clone(), Rc::new(SystemClock));
    let first_play = chosen.as_ref().map(start).transpose()?;
    let status = match first_play {
        first_play if args.front.wants_full_screen() => {
            let first = FirstScreen::Daily { date: args.date, play: first_play.map(Box::new) };
            play::show(first, &args.front, folders, store.clone())?
        }
        Some(play) => line::run(play, args.front.json, None, folders)?,
        None if args.front.json => {
            say_json(&to_json(&offered, &store.games()?.seen_on(today), date))?;
            ExitCode::SUCCESS
        }
        None => {
            list(&offered, &store.games()?.seen_on(today), date)?;
            ExitCode::SUCCESS
        }
    };
    if !args.front.json
        && let Some(line) = store.games().unwrap_or_default().seen_on(today).share_line(&offered, date)
    {
        say(line)?;
    }
    Ok(status)
}

fn daily_variant(wanted: &Path, folders: &Folders) -> Result<Variant> {
    let module = Arc::new(mods::find(wanted, folders)?);
    let none = Diagnostic::new(format!("`{}` has no daily game", module.manifest.name))
        .help("`tilemod daily` lists those that have; a mod offers one by `daily = true` under [goal]");
    Ok(Variant::daily(module).ok_or(none)?)
}

fn first_try<'a>(variant: &Variant, games: &'a SavedGames, date: Date) -> Option<&'a Summary> {
    games.first_try(&variant.manifest().name, date)
}

fn list(offered: &[Variant], games: &SavedGames, date: Date) -> Result<()> {
    let row = |variant: &Variant| {
        let result = first_try(variant, games, date).map_or("not played".to_owned(), Summary::daily_result);
        [variant.manifest().name.clone(), variant.setting().words(), result]
    };
    say(format_args!("The daily games of {date}. Streak: {}.", count(games.streak(date), "day")))?;
    table::print(["MOD", "SETTING", "RESULT"], offered.iter().map(row).collect())?;
    say("`tilemod daily --mod MOD` plays one.")
}

fn to_json(offered: &[Variant], games: &SavedGames, date: Date) -> Value {
    let entry = |variant: &Variant| {
        let first = first_try(variant, games, date);
        json!({
            "mod": variant.manifest().name,
            "title": variant.manifest().title,
            "size": variant.size.to_string(),
            "options": variant.options,
            "id": first.map(|game| game.id),
            "finished": first.is_some_and(Summary::was_finished),
            "result": first.map(Summary::daily_result),
        })
    };
    json!({
        "date": date.to_string(),
        "seed": daily_seed(date),
        "streak": games.streak(date),
        "games": offered.iter().map(entry).collect::<Vec<_>>(),
        "share": games.share_line(offered, date),
    })
}
