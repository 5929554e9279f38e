//! Where the cursor can be, and how it gets there.

use crate::engine::{Cell, Direction, InputKinds, Shape, Spot};
use crate::session::Scene;

/// The cells that are no holes, and the margin if that can be clicked.
pub struct Reach<'a> {
    pub scene: &'a Scene,
    pub kinds: &'a InputKinds,
}

impl Reach<'_> {
    /// Whether the cursor can be at `spot`.
    pub fn has(&self, spot: Spot) -> bool {
        match spot.cell(self.scene.size) {
            Some(cell) => !self.scene.is_hole(cell),
            None => self.kinds.has_in_margin(spot, self.scene.size),
        }
    }

    /// Where the cursor starts.
    pub fn middle(&self) -> Spot {
        let size = self.scene.size;
        self.nearest(Spot { x: size.width().div_ceil(2), y: size.height().div_ceil(2) })
    }

    /// `spot`, or if the cursor cannot be there, the nearest cell where it can.
    pub fn nearest(&self, spot: Spot) -> Spot {
        if self.has(spot) {
            return spot;
        }
        let open = self.scene.size.cells().map(Spot::from).filter(|&other| self.has(other));
        open.min_by_key(|other| other.x.abs_diff(spot.x) + other.y.abs_diff(spot.y)).unwrap_or(spot)
    }

    /// The cell at `spot`, or the one next to that place in the margin.
    pub fn cell_beside(&self, spot: Spot) -> Cell {
        let size = self.scene.size;
        Cell { x: spot.x.clamp(1, size.width()) - 1, y: spot.y.clamp(1, size.height()) - 1 }
    }

    /// Where a key takes the cursor: straight on, over any holes.
    pub fn step(&self, from: Spot, direction: Direction) -> Spot {
        let straight = self.ray(from, direction).find(|&spot| self.has(spot));
        let aside = if direction.is_vertical() { self.in_next_row(from, direction) } else { None };
        let must_turn = |aside: &Spot| {
            // A row that shares no column with this one could not be reached at all. On a hex board neither way
            // up is straight, so the other will do.
            !self.row(from.y).any(|spot| self.has(Spot { y: aside.y, ..spot }))
                || (straight.is_none() && self.kinds.shape == Shape::Hex)
        };
        aside.filter(must_turn).or(straight).unwrap_or(from)
    }

    /// The places beyond `from`, up to the margin.
    fn ray(&self, from: Spot, direction: Direction) -> impl Iterator<Item = Spot> {
        let ((dx, dy), size) = (direction.delta(), self.scene.size);
        let next = move |spot: &Spot| {
            let (x, y) = (spot.x.checked_add_signed(dx as isize)?, spot.y.checked_add_signed(dy as isize)?);
            (x <= size.width() + 1 && y <= size.height() + 1).then_some(Spot { x, y })
        };
        std::iter::successors(next(&from), next)
    }

    fn row(&self, y: usize) -> impl Iterator<Item = Spot> {
        (0..=self.scene.size.width() + 1).map(move |x| Spot { x, y }).filter(|&spot| self.has(spot))
    }

    /// The nearest place in the first row that way which has any.
    fn in_next_row(&self, from: Spot, direction: Direction) -> Option<Spot> {
        self.ray(from, direction)
            .find_map(|ahead| self.row(ahead.y).min_by_key(|spot| spot.x.abs_diff(from.x)))
    }
}
