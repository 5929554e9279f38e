//! Finds what the mouse is on.

use ratatui::layout::Position;

use super::clues;
use super::painter::Painter;
use crate::engine::{Cell, Spot};
use crate::tui::paint::{PixelRect, ROW};

/// The cell or the place in the margin at `point`. The gap inside a joined piece is a part of it.
pub fn spot_at(painter: Painter, point: Position) -> Option<Spot> {
    let (Painter { scene, geometry, .. }, spacing) = (painter, painter.geometry.spacing);
    let character = PixelRect { x: point.x.into(), y: ROW * i32::from(point.y), width: 1, height: ROW };
    if character.within(geometry.frame).is_empty() {
        let slot = clues::slots(painter).into_iter().find(|slot| !slot.patch.within(character).is_empty());
        return slot.map(|slot| slot.spot(scene));
    }
    let is_on = |tile: PixelRect| {
        (character.y..character.bottom()).any(|y| spacing.form.covers(tile, character.x, y))
    };
    let is_on_join = |&(cell, tile): &(Cell, PixelRect)| {
        let mut ways = scene.tile(cell).join.iter().map(|side| side.delta());
        ways.any(|(dx, dy)| is_on(tile.moved((dx as i32 * spacing.gap_x, dy as i32 * spacing.gap_y))))
    };
    let found = painter.tiles().find(|&(_, tile)| is_on(tile)).or_else(|| painter.tiles().find(is_on_join));
    found.map(|(cell, _)| cell.into())
}
