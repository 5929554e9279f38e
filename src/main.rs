//! tilemod: a terminal host for tile puzzles whose rules are Lua mods.
//!
//! `docs/architecture.md` maps the parts.

mod bot;
mod check;
mod cli;
mod config;
mod engine;
mod error;
mod mods;
mod play;
mod script;
mod store;
mod text;
mod toml_file;
mod tui;

use std::process::ExitCode;

use error::Kind;

fn main() -> ExitCode {
    cli::run().unwrap_or_else(|error| {
        let status = match error.kind() {
            Kind::ClosedPipe => return ExitCode::SUCCESS,
            Kind::Data => 1,
            Kind::Usage => 2,
        };
        cli::report(&error);
        ExitCode::from(status)
    })
}
