//! A position as it is drawn.

use super::face::Face;
use super::panel::TileBox;
use crate::diagnostic::Result;
use crate::engine::{Cell, EMPTY, Position, Size};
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
    /// The boxes that the mod shows beside the board.
    pub panel: Vec<TileBox>,
    holes: Vec<bool>,
}

impl Scene {
    /// Asks the mod how `position` looks. Also tells whether the mod's `look` and `status` worked;
    /// if not, the scene does without them.
    pub fn new(script: &Script, position: &Position) -> (Self, Result<()>) {
        let (manifest, board) = (script.variant().manifest(), &position.board);
        let Appearance { looks, panel, status, drawn, .. } = script.appearance(position);
        let holes = looks.iter().map(|look| look.hole == Some(true)).collect();
        let faces: Vec<Face> =
            board.tiles().iter().zip(looks).map(|(&tile, look)| Face::new(tile, look)).collect();
        let scene = Self {
            size: board.size(),
            floor: Face::new(EMPTY, manifest.tiles.get(&EMPTY).cloned().unwrap_or_default()),
            widest: faces.iter().map(|face| face.label.width()).max().unwrap_or(0),
            status: script.has(Hook::Status).then_some(status),
            panel: panel.into_iter().map(|shown| TileBox::new(shown, manifest)).collect(),
            holes,
            faces,
        };
        (scene, drawn)
    }

    /// Whether `cell` is not there for the player.
    pub fn is_hole(&self, cell: Cell) -> bool {
        !self.size.contains(cell) || self.holes[self.size.index(cell)]
    }
}
