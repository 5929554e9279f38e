//! What a click or a drag would change, shown before it is played.

use serde::Serialize;

use super::Sprite;
use crate::engine::Cell;

/// A cell as it would look after the input that the player is aiming at. It is drawn faintly.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PreviewCell {
    pub cell: Cell,
    /// It is the sprite of an empty cell if the tile there would go.
    pub tile: Sprite,
    pub floor: Option<Sprite>,
}
