//! Which of an input's slides the player may see. One that shows what a mod hides, as under fog, is left out.

use rustc_hash::FxHashSet;

use super::face::Face;
use super::label::Label;
use super::scene::Scene;
use crate::engine::{Cell, TileEvent};

/// A tile's way from one scene to the next.
#[derive(Clone, Copy)]
pub struct Slide {
    pub from: Cell,
    pub to: Cell,
}

/// The slides among `events` that give nothing away.
pub fn visible(before: &Scene, after: &Scene, events: &[TileEvent]) -> Vec<Slide> {
    let slid = |event: &TileEvent| match *event {
        TileEvent::Slid { from, to } => Some(Slide { from, to }),
        _ => None,
    };
    let mut slides: Vec<_> = events.iter().filter_map(slid).collect();
    if slides.is_empty() {
        return slides;
    }
    // A tile is hidden if it looks like an empty cell.
    let covers: FxHashSet<&Face> = empty_faces(before).chain(empty_faces(after)).collect();
    let is_hidden = |scene: &Scene, cell: Cell| {
        scene.is_hole(cell) || (!scene.is_empty(cell) && covers.contains(scene.face(cell)))
    };
    slides.retain(|slide| !is_hidden(before, slide.from) && !is_hidden(after, slide.to));

    // So is one that only changes places with others that look the same, unless they show their numbers.
    let stays_alike = |face: &Face, cell: Cell| face == before.face(cell) && face == after.face(cell);
    let is_among_its_like = |slide: &Slide| {
        let face = before.face(slide.from);
        (face.art.is_some() || matches!(face.label, Label::Text(_))) && stays_alike(face, slide.to)
    };
    if slides.iter().all(is_among_its_like) {
        return Vec::new();
    }
    slides.retain(|slide| {
        let face = before.face(slide.from);
        face.is_joined() || !(is_among_its_like(slide) && stays_alike(face, slide.from))
    });
    slides
}

fn empty_faces(scene: &Scene) -> impl Iterator<Item = &Face> {
    scene.size.cells().filter(|&cell| scene.is_empty(cell)).map(|cell| scene.face(cell))
}
