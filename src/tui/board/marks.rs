//! What the host draws over a board: the cursor, a drag's selection and a hint.

use crate::engine::{Cell, Input, Spot};

/// All that may be marked at once.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// On a cell, or in the margin.
    pub cursor: Option<Spot>,
    /// Where a drag began, and where it is now.
    pub selection: Option<(Cell, Cell)>,
    /// The input that a hint suggests.
    pub hint: Option<Input>,
}
