//! The user's preferences: `config.toml`, key bindings and themes.

mod keys;
mod preferences;
mod theme;

pub use keys::{Bindings, Control, Key, layouts};
pub use preferences::Preferences;
pub use theme::{Theme, Themes};

pub use super::disk::Folders;
pub use super::player_files::RecentFiles;
