//! Sliding one row or column.

use super::{EMPTY, Merge, Tile};
use crate::error::Result;

/// How to slide.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    /// The most cells that a tile travels; a merge is one of them.
    pub steps: usize,
    pub merge: bool,
}

impl Default for Slide {
    fn default() -> Self {
        Self { steps: usize::MAX, merge: true }
    }
}

/// Slides `line` towards its start, and tells `travelled` of each tile that goes from one index to
/// another, with its merge if it ends in one.
pub fn slide_line(
    line: &mut [Tile],
    walls: &[Tile],
    how: Slide,
    mut merge: impl FnMut(Tile, Tile) -> Result<Option<Merge>>,
    mut travelled: impl FnMut(usize, usize, Option<Merge>),
) -> Result<()> {
    let mut first_free = 0;
    // The tile just before `first_free`, while it may still merge.
    let mut ahead: Option<usize> = None;
    for from in 0..line.len() {
        let tile = line[from];
        if tile == EMPTY {
            continue;
        }
        if walls.contains(&tile) {
            (first_free, ahead) = (from + 1, None);
            continue;
        }
        line[from] = EMPTY;
        if let Some(to) = ahead.filter(|to| how.merge && from - to <= how.steps)
            && let Some(merged) = merge(tile, line[to])?
        {
            line[to] = merged.tile;
            (first_free, ahead) = (to + usize::from(merged.tile != EMPTY), None);
            travelled(from, to, Some(merged));
        } else {
            let to = first_free.max(from.saturating_sub(how.steps));
            line[to] = tile;
            (first_free, ahead) = (to + 1, Some(to));
            if to != from {
                travelled(from, to, None);
            }
        }
    }
    Ok(())
}
