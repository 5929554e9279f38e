//! What a turn is. Pure: no Lua, no terminal, no disk, and no rule of any one game.

mod board;
mod dice;
mod draft;
mod input;
mod position;
mod rules;
mod slide;
pub mod state;
mod trail;
pub mod turn;

pub use board::{Board, Cell, EMPTY, MAX_NUMBER, Size, Tile};
pub use dice::{Dice, Odds};
pub use draft::Draft;
pub use input::{Button, Direction, Input};
pub use position::{Position, Turn};
pub use rules::{Merge, Outline, Purpose, Rules};
pub use slide::{Slide, slide_line};
pub use state::State;
pub use trail::Event;
