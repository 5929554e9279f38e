//! A game with a player in front of it: all that a front end needs.

mod motion;
mod scene;

pub use motion::{Animation, Pace, Slide, Step, cell_to_follow, visible_events};
pub use scene::{Background, BoardStyle, Label, Scene, Sprite, TileBox};
