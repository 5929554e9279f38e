//! Drawing in colours and shapes that suit any terminal.

mod canvas;
pub mod colour;
mod lettering;
mod palette;
mod phrase;

pub use canvas::{Canvas, Patch, Picture};
pub use lettering::Lettering;
pub use palette::Palette;
pub use phrase::{Phrase, Tone, ascii, ellipsis, grouped};
