//! What a turn is. Pure: no Lua, no terminal, no disk, and no rule of any one game.

mod board;
mod dice;
mod draft;
mod film;
mod input;
mod input_kinds;
mod lines;
mod piece;
mod position;
mod rules;
mod size;
mod slide;
pub mod state;
#[cfg(test)]
mod testing;
mod trail;
pub mod turn;

pub use board::Board;
pub use dice::{Dice, Odds};
pub use draft::{Draft, Travel};
pub use film::{Frame, Motion};
pub use input::{Button, Input};
pub use input_kinds::InputKinds;
pub use lines::{Direction, Line, Shape};
pub use piece::{EMPTY, MAX_NUMBER, Piece, Tile};
pub use position::{Position, Turn};
pub use rules::{Merge, Purpose, Rules, Sliding};
pub use size::{Cell, Size, Spot};
pub use slide::{Slide, slide_line};
pub use state::State;
pub use trail::TileEvent;
