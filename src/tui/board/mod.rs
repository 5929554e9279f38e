//! The board on the screen, for a game, a replay or a preview.
//!
//! A `Scene` is what the mod shows of a position, as a `Sprite` for each tile. The first scene of a game decides
//! its `Needs`, and those and the window decide its [`Geometry`]. A `Painter` draws the board with a `Brush`,
//! which draws one face. [`BoardView`] holds it all from one frame to the next.

mod animator;
mod art;
mod borders;
mod brush;
mod clues;
mod edges;
mod face;
mod form;
mod geometry;
mod highlight;
mod label;
mod marks;
mod needs;
mod notes;
mod painter;
mod panel;
mod pointing;
mod spacing;
mod strokes;
mod view;

pub use animator::Animator;
pub use geometry::Geometry;
pub use marks::Highlights;
pub use panel::BoxView;
pub use view::{BoardView, FRAME};
