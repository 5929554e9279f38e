//! `tilemod daily`.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::args::DailyArgs;
use super::choice::find_mod;
use super::output::{say, say_json, say_table};
use super::{line, play};
use crate::diagnostic::Diagnostic;
use crate::mods::Variant;
use crate::native::config::Folders;
use crate::native::host::{host, today};
use crate::native::lookup;
use crate::play::{SavedGames, Store, Summary, daily_seed};
use crate::session::Launch;
use crate::text::count;
use crate::tui::FirstScreen;

/// Plays one daily game, or shows them all. A player who has finished one gets a line to share.
pub fn run(args: &DailyArgs, folders: &Folders, store: Arc<dyn Store>) -> Result<ExitCode> {
    let date = args.date.unwrap_or_else(today);
    let games = || store.games().map(|games| games.seen_on(today()));
    let chosen = args.module.as_deref().map(|wanted| daily_variant(wanted, folders)).transpose()?;
    let offered = lookup::dailies(&folders.mods(), chosen.as_ref().map(|variant| &variant.module));
    let launch = chosen.clone().map(|variant| Launch::Daily { variant, date, today: today() });
    let status = match launch {
        launch if args.front.wants_full_screen() => {
            play::show(FirstScreen::Daily { date: args.date, launch }, &args.front, folders, store.clone())?
        }
        Some(launch) => line::run(launch, host(folders, Some(store.clone())), args.front.json, None)?,
        None if args.front.json => {
            say_json(&to_json(&offered, &games()?, date))?;
            ExitCode::SUCCESS
        }
        None => {
            list(&offered, &games()?, date)?;
            ExitCode::SUCCESS
        }
    };
    if !args.front.json {
        // Midnight may have passed since the start, either before the game was begun or after it.
        let (games, last_date) = (games().unwrap_or_default(), args.date.unwrap_or_else(today));
        let asked_first = if chosen.is_some() { [date, last_date] } else { [last_date, date] };
        if let Some(line) = asked_first.into_iter().find_map(|date| games.share_line(&offered, date)) {
            say(line)?;
        }
    }
    Ok(status)
}

fn daily_variant(wanted: &Path, folders: &Folders) -> Result<Variant> {
    let module = Arc::new(find_mod(wanted, folders)?);
    let none = Diagnostic::new(format!("`{}` has no daily game", module.manifest.name))
        .help("`tilemod daily` lists those that have; a mod offers one by `daily = true` under [goal]");
    Ok(Variant::daily(module).ok_or(none)?)
}

fn list(offered: &[Variant], games: &SavedGames, date: Date) -> Result<()> {
    let row = |variant: &Variant| {
        let result = games.first_try(variant, date).map_or("not played".to_owned(), Summary::daily_result);
        [variant.manifest().name.clone(), variant.setting().words(), result]
    };
    say(format_args!("The daily games of {date}. Streak: {}.", count(games.streak(date), "day")))?;
    say_table(["MOD", "SETTING", "RESULT"], offered.iter().map(row).collect())?;
    say("`tilemod daily --mod MOD` plays one.")
}

fn to_json(offered: &[Variant], games: &SavedGames, date: Date) -> Value {
    let entry = |variant: &Variant| {
        let first = games.first_try(variant, date);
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
