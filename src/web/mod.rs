//! The web front end. This half runs as WebAssembly, and answers the requests of the page in `page/`.
//!
//! `page/protocol.ts` lists the requests and their replies.

mod bot;
mod choice;
mod editor;
mod menu;
mod server;
mod store;
mod update;
#[cfg(target_family = "wasm")]
mod wasm;
mod wish;

pub use choice::PageGame;
pub use editor::EditorData;
pub use server::Server;
