//! `tilemod WORD`, where the word is no command: a mod to play, an export to watch, or a typing mistake.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand as _};

use super::args::{Args, PlayArgs, Subcommand};
use super::games;
use super::play::play;
use crate::diagnostic::Diagnostic;
use crate::native::download::FileKind;
use crate::native::store::SaveFile;
use crate::native::{Folders, lookup};
use crate::text::{nearest, printable};

/// Parses the arguments. To clap, a mistyped command is the name of a mod, so that is looked at first.
pub fn parse_args(folders: &Folders) -> Result<Args> {
    let parsed = Args::try_parse();
    let word = match &parsed {
        Ok(args) => args.play.target.clone(),
        Err(_) => std::env::args_os().nth(1).map(PathBuf::from),
    };
    let is_bare = |word: &&str| !word.starts_with('-') && !word.contains(['.', '/', '\\']);
    match word.as_deref().and_then(Path::to_str).filter(is_bare) {
        Some(word) if word != "help" && !Subcommand::has_subcommand(word) => refuse_unknown(word, folders)?,
        Some(command) if parsed.is_ok() => bail!(
            Diagnostic::new(format!("the command `{command}` comes before its options"))
                .help(format!("start with `tilemod {command}`"))
                .wrong_usage()
        ),
        _ => {}
    }
    Ok(parsed.unwrap_or_else(|error| error.exit()))
}

/// Fails if a word that is no command is no mod or path either, and suggests the command or the mod that was meant.
fn refuse_unknown(word: &str, folders: &Folders) -> Result<()> {
    if Path::new(word).exists() || lookup::named(word, &folders.mods()).next().is_some() {
        return Ok(());
    }
    let mods: Vec<String> =
        lookup::available(&folders.mods()).into_iter().map(|listing| listing.name).collect();
    let commands = Subcommand::augment_subcommands(clap::Command::new("tilemod"));
    let names =
        commands.get_subcommands().map(clap::Command::get_name).chain(mods.iter().map(String::as_str));
    if nearest(word, &Vec::from_iter(names)).is_some_and(|near| !Subcommand::has_subcommand(near)) {
        bail!(Diagnostic::unknown("mod", word, &mods).wrong_usage());
    }
    let Err(mut error) = commands.try_get_matches_from(["tilemod", &printable(word)]) else { return Ok(()) };
    let tip = "no mod has that name either; `tilemod mods` lists them";
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error.insert(ContextKind::Usage, ContextValue::StyledStr(Args::command().render_usage()));
    error.exit()
}

/// Runs `tilemod` without a command.
pub fn run(mut args: PlayArgs, folders: &Folders, store: SaveFile) -> Result<ExitCode> {
    match args.target.take() {
        Some(export) if FileKind::of(&export) == Some(FileKind::Export) => {
            watch(&export, &args, folders, store)
        }
        target => {
            args.game.choice.module = target.or(args.game.choice.module);
            play(&args, folders, store)
        }
    }
}

fn watch(export: &Path, args: &PlayArgs, folders: &Folders, store: SaveFile) -> Result<ExitCode> {
    let game = &args.game;
    let sets_up = game.choice.has_choices() || game.seed.is_some() || game.board.is_some() || args.new;
    if sets_up || !args.versus.choice().is_empty() || args.save || args.play.is_some() || args.front.json {
        bail!(
            Diagnostic::new(format!("{} is an exported game, which can only be watched", export.display()))
                .help(
                    "give no option but --plain or --theme; `tilemod review` and `tilemod replay` have more"
                )
                .wrong_usage()
        );
    }
    games::watch(games::read_export(export)?.game, &args.front, folders, store).map(|()| ExitCode::SUCCESS)
}
