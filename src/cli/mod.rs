//! The command line: its arguments, its commands and the line mode.

mod args;
mod choice;
mod games;
mod install;
mod line;
mod mods;
mod open;
mod output;
mod play;
mod progress;
mod review;
mod sim;
mod solve;
mod threads;
mod train;
mod web;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::CommandFactory;

use crate::diagnostic::Diagnostic;
use crate::native::Folders;
use crate::native::store::SaveFile;
use args::{Args, Subcommand};
use choice::WrongUsage;
use output::report;

/// Carries out the command that the process was started with, and reports its error if it fails.
pub fn main() -> ExitCode {
    match run() {
        Ok(status) => status,
        // A reader such as `head` may close the pipe early, which is no failure.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let is_wrong_usage =
                error.is::<WrongUsage>() || error.downcast_ref().is_some_and(Diagnostic::is_wrong_usage);
            report(&error.into());
            ExitCode::from(if is_wrong_usage { 2 } else { 1 })
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn run() -> Result<ExitCode> {
    let folders = Folders::find();
    let args = open::parse_args(&folders)?;
    let store = SaveFile::in_folder(&folders.data);
    let Some(subcommand) = args.subcommand else { return open::run(args.play, &folders, store) };
    match subcommand {
        Subcommand::Resume { id, front } => return play::resume(id, &front, &folders, store),
        Subcommand::Check { mods } => return mods::check(&mods, &folders),
        Subcommand::Sim(args) => return sim::run(&args, &folders),
        Subcommand::Solve(args) => return solve::run(&args, &folders),
        Subcommand::Train(args) => return train::run(&args, &folders),
        Subcommand::Daily(args) => return games::daily(&args, &folders, Arc::new(store)),
        Subcommand::Levels { variant, json } => games::levels(&variant, json, &folders, &store),
        Subcommand::Mods { json } => mods::list(json, &folders),
        Subcommand::New { folder, from } => mods::new(&folder, from.as_deref(), &folders),
        Subcommand::Install { source, force } => install::install(&source, force, &folders),
        Subcommand::Remove { name } => install::remove(&name, &folders),
        Subcommand::Pack { module, output } => mods::pack(&module, output.as_deref(), &folders),
        Subcommand::Web(args) => web::run(&args, &folders),
        Subcommand::History { mod_name, json } => games::history(mod_name.as_deref(), json, &folders, &store),
        Subcommand::Forget { id } => games::forget(id, &store),
        Subcommand::Replay { game, verify } => games::replay(&game, verify, &folders, store),
        Subcommand::Review { game, plain, json } => review::run(&game, plain, json, &folders, store),
        Subcommand::Export { id, format } => games::export(id, format, &store),
        Subcommand::Completions { shell } => {
            // clap_complete panics if it cannot write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "tilemod", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }?;
    Ok(ExitCode::SUCCESS)
}
