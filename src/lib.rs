//! Grid games whose rules are Lua mods.
//!
//! `docs/architecture.md` maps the parts.

pub mod bot;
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
