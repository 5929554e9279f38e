//! All that needs an operating system: files, SQLite, git and threads.

pub mod config;
pub(crate) mod disk;
pub mod mod_folder;
pub mod nets;
pub mod player_files;
pub mod store;

pub use crate::mods::lookup;
