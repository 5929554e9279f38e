//! Drawing in colours and shapes that suit any terminal.

mod canvas;
mod geometry;
mod lettering;
mod palette;
mod text;

pub use canvas::{Canvas, Picture};
pub use geometry::{PixelRect, ROW, centred, padded, split_bottom, split_top, thumb};
pub use lettering::Lettering;
pub use palette::{BLACK, Palette, WHITE, contrast, distance, is_grey, luminance, mix};
pub use text::{StyledText, Tone, abbreviated, arrow, ascii, ellipsis, wrap};
