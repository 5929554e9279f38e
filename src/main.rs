//! tilemod: a terminal host for tile puzzles whose rules are Lua mods.
//!
//! `docs/architecture.md` maps the parts.

mod bot;
mod check;
mod cli;
mod config;
mod diagnostic;
mod engine;
mod mods;
mod play;
mod script;
mod store;
mod text;
mod toml_file;
mod tui;

use std::io;
use std::process::ExitCode;

use diagnostic::Diagnostic;

/// Lua and the bot make and drop small blocks all the time, which this does far faster than most systems.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match cli::run() {
        Ok(status) => status,
        // Whoever reads the output has had enough, as `head` does.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let is_wrong_usage =
                error.is::<cli::WrongUsage>() || error.downcast_ref().is_some_and(Diagnostic::is_wrong_usage);
            let status = if is_wrong_usage { 2 } else { 1 };
            cli::report(&error.into());
            ExitCode::from(status)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
