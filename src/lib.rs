//! Grid games whose rules are Lua mods.
//!
//! A front end chooses a [`mods::Variant`] and plays it through [`session`]. The other modules are what that is made of:
//!
//! - [`engine`] has the board and plays a turn, with no Lua.
//! - [`mods`] has a mod as plain data, and [`script`] runs its rules in a sandbox.
//! - [`play`] has games, their turns, records and exports.
//! - [`bot`] gives hints, solves, learns and reviews, and [`check`] tests a mod.
//! - [`web`] is the half of the web page that runs as WebAssembly.
//!
//! The default feature `native` adds all that needs an operating system: the modules `native` (files, SQLite and git)
//! and `cli` (the `tilemod` command, with its full screen). Without it, the library uses no file, thread or terminal.
//!
//! `docs/architecture.md` explains how the parts work together.

pub mod bot;
#[cfg(target_family = "wasm")]
mod browser;
pub mod check;
#[cfg(feature = "native")]
pub mod cli;
pub mod diagnostic;
pub mod engine;
pub mod mods;
#[cfg(feature = "native")]
pub mod native;
pub mod play;
pub mod script;
pub mod session;
pub mod text;
mod toml_file;
#[cfg(feature = "native")]
mod tui;
pub mod web;
