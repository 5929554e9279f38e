//! All that needs an operating system: files, SQLite, git and threads.

pub mod config;
pub mod nets;
pub mod store;
