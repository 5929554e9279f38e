//! The user's folders and preferences.

mod folders;

pub use folders::Folders;
