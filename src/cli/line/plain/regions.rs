//! Borders that only divide a board into regions are easier to take in as a map of those.

use crate::engine::{Cell, Direction, Size};

/// Each cell's region, numbered from 1 in reading order. `None` if that would not tell all of the borders:
/// where one ends inside a region, or a side of the board has one in part.
pub fn of_borders(size: Size, has_border: impl Fn(Cell, Direction) -> bool) -> Option<Vec<usize>> {
    let is_fenced = |cell: Cell, side: Direction| {
        has_border(cell, side)
            || size.neighbour(cell, side).is_some_and(|next| has_border(next, side.opposite()))
    };
    let (mut regions, mut count) = (vec![0; size.area()], 0);
    for first in size.cells() {
        if regions[size.index(first)] != 0 {
            continue;
        }
        count += 1;
        let mut to_visit = vec![first];
        while let Some(cell) = to_visit.pop() {
            if std::mem::replace(&mut regions[size.index(cell)], count) == 0 {
                let open = Direction::STRAIGHT.into_iter().filter(|&side| !is_fenced(cell, side));
                to_visit.extend(open.filter_map(|side| size.neighbour(cell, side)));
            }
        }
    }

    let is_told = |side: Direction| {
        let is_edge_fenced = size.lines(side).any(|line| is_fenced(line.cell(0), side));
        size.cells().all(|cell| match size.neighbour(cell, side) {
            Some(next) => is_fenced(cell, side) == (regions[size.index(cell)] != regions[size.index(next)]),
            None => is_fenced(cell, side) == is_edge_fenced,
        })
    };
    let is_framed = Direction::STRAIGHT
        .into_iter()
        .all(|side| size.lines(side).all(|line| is_fenced(line.cell(0), side)));
    ((count > 1 || is_framed) && Direction::STRAIGHT.into_iter().all(is_told)).then_some(regions)
}
