//! Drawing in colours and shapes that suit any terminal.

mod canvas;
pub mod colour;
pub mod digits;
mod palette;
mod phrase;

pub use canvas::{Canvas, Patch, Picture};
pub use palette::Palette;
pub use phrase::{Phrase, Tone, ascii, ellipsis, grouped};
