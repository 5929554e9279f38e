//! An n-tuple network: the worth of a board is a sum of weights, each looked up by a few of its cells.

use super::codes::{Coded, Codes};
use super::memory;
use super::tuples::Layout;

pub(super) struct Net {
    pub layout: Layout,
    pub codes: Codes,
    /// The tuples' tables, one after another.
    pub weights: Vec<f32>,
    /// By how many cells they have, so that each loop over those is unrolled.
    views: (Views<6>, Views<4>, Views<3>, Views<2>),
}

struct Views<const CELLS: usize>(Vec<View<CELLS>>);

/// Some cells, and the table that they are looked up in.
struct View<const CELLS: usize> {
    cells: [u8; CELLS],
    start: u32,
    mask: u32,
}

impl Net {
    /// One that knows nothing.
    pub fn new(layout: Layout, codes: Codes) -> Self {
        let views = (Views::of(&layout), Views::of(&layout), Views::of(&layout), Views::of(&layout));
        Self { weights: memory::table(layout.weights()), layout, codes, views }
    }

    /// Fills `places` with where the weights of a board are, one for each view, and starts to fetch those.
    #[inline]
    pub fn locate(&self, board: &Coded, places: &mut [u32]) {
        let places = self.views.0.locate(self, board, places);
        let places = self.views.1.locate(self, board, places);
        let places = self.views.2.locate(self, board, places);
        self.views.3.locate(self, board, places);
    }

    /// The points that are still to come from the board whose weights are at `places`.
    #[inline]
    pub fn worth(&self, places: &[u32]) -> f32 {
        // In a single sum, each addition would wait for the one before.
        let (groups, rest) = places.as_chunks::<4>();
        let weight = |place: u32| self.weights[place as usize];
        let mut sums = [0.0; 4];
        for group in groups {
            sums.iter_mut().zip(group).for_each(|(sum, &place)| *sum += weight(place));
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3]) + rest.iter().map(|&place| weight(place)).sum::<f32>()
    }

    /// Moves the weight at each of `places` by so many times its step.
    #[inline]
    pub fn shift(&mut self, places: &[u32], steps: &[f32], times: f32) {
        for (&place, step) in places.iter().zip(steps) {
            self.weights[place as usize] += times * step;
        }
    }
}

impl<const CELLS: usize> Views<CELLS> {
    fn of(layout: &Layout) -> Self {
        let (mut views, mut start) = (Vec::new(), 0);
        for tuple in &layout.tuples {
            let mask = tuple.weights as u32 - 1;
            let fitting = tuple.views.iter().filter_map(|cells| cells.as_slice().try_into().ok());
            views.extend(fitting.map(|cells| View { cells, start, mask }));
            start += tuple.weights as u32;
        }
        Self(views)
    }

    /// Returns the `places` that are left.
    #[inline(always)]
    fn locate<'a>(&self, net: &Net, board: &Coded, places: &'a mut [u32]) -> &'a mut [u32] {
        let (own, rest) = places.split_at_mut(self.0.len());
        let base = u32::from(net.codes.room);
        for (place, view) in own.iter_mut().zip(&self.0) {
            let digits = view.cells.iter().map(|&cell| u32::from(board[usize::from(cell)]));
            let number = digits.fold(0u32, |number, digit| number.wrapping_mul(base).wrapping_add(digit));
            *place = view.start + (number & view.mask);
            memory::prefetch(&net.weights, *place);
        }
        rest
    }
}
