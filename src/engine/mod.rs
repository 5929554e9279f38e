//! Boards, inputs and the definition of a turn.
//!
//! The engine uses no Lua, terminal or disk, and it knows no rule of any one game: it asks a [`Rules`] for
//! those. Start reading at [`turn`].

mod board;
mod dice;
mod draft;
mod grid;
mod input;
mod motion;
mod players;
mod slide;
pub mod state;
pub mod turn;

pub use board::{Board, EMPTY, MAX_NUMBER, Piece, Tile};
pub use dice::{Dice, Odds};
pub use draft::{Draft, Travel};
pub use grid::{Cell, Direction, Lattice, Line, Shape, Size, Spot};
pub use input::{Button, Input, InputKinds};
pub use motion::{Frame, Motion, TileEvent};
pub use players::{Outcome, Player};
pub use slide::{Merge, Slide, Sliding, slide_line};
pub use state::{Position, State, TickPace};
pub use turn::{Purpose, Rules, Turn};
