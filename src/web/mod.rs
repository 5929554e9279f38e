//! The web front end. This half runs as WebAssembly, and answers the requests of the page in `page/`.
//!
//! `page/protocol.ts` lists the requests and their replies.

mod bot;
mod choice;
mod menu;
mod server;
mod store;
mod update;

pub use choice::PageGame;
pub use server::Server;
