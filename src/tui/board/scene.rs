//! A position as it is drawn.

use super::face::Face;
use crate::diagnostic::Result;
use crate::engine::{EMPTY, Position, Size};
use crate::script::{Appearance, Hook, Script};

/// All that the player may see of a position. Making one calls the mod, so it is made once and kept.
#[derive(Clone, Debug)]
pub struct Scene {
    pub size: Size,
    /// Row by row.
    pub faces: Vec<Face>,
    /// What a tile leaves behind as it slides away.
    pub floor: Face,
    /// The width of the longest label.
    pub widest: usize,
    /// The mod's status line. `None` if it never has one.
    pub status: Option<String>,
}

impl Scene {
    /// Asks the mod how `position` looks. Also tells whether the mod's `look` and `status` worked;
    /// if not, the scene does without them.
    pub fn new(script: &Script, position: &Position) -> (Self, Result<()>) {
        let (manifest, board) = (script.variant().manifest(), &position.board);
        let Appearance { looks, status, drawn, .. } = script.appearance(position);
        let faces: Vec<Face> =
            board.tiles().iter().zip(looks).map(|(&tile, look)| Face::new(tile, look)).collect();
        let scene = Self {
            size: board.size(),
            floor: Face::new(EMPTY, manifest.tiles.get(&EMPTY).cloned().unwrap_or_default()),
            widest: faces.iter().map(|face| face.label.width()).max().unwrap_or(0),
            status: script.has(Hook::Status).then_some(status),
            faces,
        };
        (scene, drawn)
    }
}
