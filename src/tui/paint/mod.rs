//! Drawing in colours and shapes that suit any terminal.

mod canvas;
pub mod colour;
mod lettering;
mod numbers;
mod palette;
mod patch;
mod phrase;
mod scrolling;
mod text;
mod widget;

pub use canvas::{Canvas, Picture};
pub use lettering::Lettering;
pub use numbers::abbreviated;
pub use palette::Palette;
pub use patch::{PixelRect, ROW};
pub use phrase::{StyledText, Tone};
pub use scrolling::thumb;
pub use text::{arrow, ascii, ellipsis, wrap};
pub use widget::SELECTED;
