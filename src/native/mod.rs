//! All that needs an operating system: files, SQLite, git and threads.

pub(crate) mod archive;
pub mod config;
pub(crate) mod disk;
pub(crate) mod download;
pub(crate) mod git;
mod gitignore;
pub(crate) mod history;
pub mod host;
pub(crate) mod install;
pub mod lookup;
pub mod mod_folder;
pub mod nets;
pub mod new_mod;
pub mod player_files;
pub mod store;
pub mod web_page;

pub use disk::Folders;
