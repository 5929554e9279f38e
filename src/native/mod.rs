//! All that needs an operating system: files, SQLite, git and threads.

pub(crate) mod archive;
pub mod config;
pub(crate) mod disk;
mod gitignore;
pub(crate) mod history;
pub mod host;
pub(crate) mod install;
pub mod lookup;
pub mod mod_folder;
pub mod nets;
pub mod player_files;
pub mod store;

pub use disk::Folders;
