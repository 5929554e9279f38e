//! The board on the screen, for a game, a replay or a preview.
//!
//! The first scene of a game gives its `Metrics`. Those and the window decide its [`Geometry`]. A `Painter` draws
//! the cells, each with a `TileRenderer`, and the borders, clues and [`Highlights`] go on top. [`BoardView`] keeps
//! all this from one frame to the next. Nothing here calls the mod.

mod animator;
mod borders;
mod clues;
mod geometry;
mod highlights;
mod metrics;
mod painter;
mod shapes;
mod spacing;
mod tile;
mod view;

pub use animator::Animator;
pub use geometry::Geometry;
pub use highlights::Highlights;
pub use tile::{box_size, draw_box_tiles};
pub use view::{BoardView, FRAME};
