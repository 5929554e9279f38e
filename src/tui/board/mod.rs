//! The board on the screen, for a game, a replay or a preview.

mod animation;
mod edges;
mod face;
mod geometry;
mod marks;
mod panel;
mod scene;
mod tile;
mod view;

pub use animation::{Animation, FRAME};
pub use geometry::Geometry;
pub use marks::Marks;
pub use panel::TileBox;
pub use scene::Scene;
pub use view::BoardView;
