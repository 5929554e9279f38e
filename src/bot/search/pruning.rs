//! Forward pruning of inputs. A game may accept thousands of clicks and drags of which few matter, so the search
//! keeps statistics on the inputs that have led to distinct moves, and mostly tries only inputs like those.
//!
//! Pruning is a guess. The move that is actually played is chosen from all the inputs, and a proof prunes nothing.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::engine::{Board, Button, Cell, Input, Size, Spot};

/// With more distinct offsets than this, the second cell of a move can be anywhere.
const MAX_OFFSETS: usize = 12;
/// How often each offset must have come up, on average, before no others are expected.
const MIN_SIGHTINGS: usize = 4;
/// A rule for duplicates is trusted once this many clicks have made distinct moves without contradicting it.
const MIN_CLICKS: usize = 40;

/// Rules by which a click may do the same as a click on an earlier cell: because only the row counts, only the
/// column, or only the patch of equal tiles.
const DUPLICATE_RULES: [fn(&Board, Cell) -> bool; 3] =
    [|_, cell| cell.x > 0, |_, cell| cell.y > 0, continues_a_patch];

fn continues_a_patch(board: &Board, Cell { x, y }: Cell) -> bool {
    let is_equal = |other| board.piece(other) == board.piece(Cell { x, y });
    (x > 0 && is_equal(Cell { x: x - 1, y })) || (y > 0 && is_equal(Cell { x, y: y - 1 }))
}

/// An input without its cells.
#[derive(Clone, PartialEq, Eq, Hash)]
enum InputKind {
    Key(Input),
    Click(Button),
    Drag(Button),
    Write { pencil: bool },
}

/// From the start of a drag to its end, or from a click that selects to the next click.
type Offset = (i64, i64);

#[derive(Default)]
pub(super) struct Pruning {
    /// The kinds of input that have begun a move, and the kinds that have followed a selection.
    first_kinds: FxHashSet<InputKind>,
    later_kinds: FxHashSet<InputKind>,
    /// All the inputs of those kinds.
    first_inputs: Rc<[Input]>,
    later_inputs: Rc<[Input]>,
    offsets: Vec<Offset>,
    offset_sightings: usize,
    clicks: usize,
    is_rule_refuted: [bool; DUPLICATE_RULES.len()],
}

impl Pruning {
    /// Records a move from `board` whose result no earlier inputs gave.
    pub fn record(&mut self, board: &Board, inputs: &[Input]) {
        let [selections @ .., last] = inputs else { return };
        for (index, input) in inputs.iter().enumerate() {
            let kinds = if index == 0 { &mut self.first_kinds } else { &mut self.later_kinds };
            kinds.insert(kind(input));
            if let Some(cell) = clicked_cell(board, input) {
                self.clicks += 1;
                for (is_refuted, is_duplicate) in self.is_rule_refuted.iter_mut().zip(DUPLICATE_RULES) {
                    *is_refuted |= is_duplicate(board, cell);
                }
            }
        }
        // Only the last selection counts, since one before it may just have put another piece down.
        if let Some(offset) = offset(selections.last(), last) {
            self.offset_sightings += 1;
            if self.offsets.len() <= MAX_OFFSETS && !self.offsets.contains(&offset) {
                self.offsets.push(offset);
            }
        }
        // In a position where the selection has already been made, the last input begins the move.
        self.first_kinds.insert(kind(last));
    }

    /// Applies the records so far to `all` the inputs of the game.
    pub fn update(&mut self, all: &[Input]) {
        let is_far = |input: &Input| {
            self.are_offsets_known() && offset(None, input).is_some_and(|it| !self.offsets.contains(&it))
        };
        let of_kinds = |kinds: &FxHashSet<InputKind>| {
            let is_kept =
                |input: &&Input| **input == Input::Tick || (kinds.contains(&kind(input)) && !is_far(input));
            all.iter().filter(is_kept).cloned().collect()
        };
        (self.first_inputs, self.later_inputs) = (of_kinds(&self.first_kinds), of_kinds(&self.later_kinds));
    }

    /// The inputs that are worth trying after `selection`, or at the start of a move if there is none.
    pub fn inputs(&self, selection: Option<&Input>, board: &Board) -> Rc<[Input]> {
        let inputs = match selection {
            None => self.first_inputs.clone(),
            Some(&Input::Click(spot, _)) if self.are_offsets_known() => self.inputs_near(spot, board.size()),
            Some(_) => self.later_inputs.clone(),
        };
        if self.clicks < MIN_CLICKS || !self.is_rule_refuted.contains(&false) {
            return inputs;
        }
        let rules =
            || DUPLICATE_RULES.iter().zip(self.is_rule_refuted).filter(|&(_, is_refuted)| !is_refuted);
        let is_duplicate = |cell| rules().any(|(is_duplicate, _)| is_duplicate(board, cell));
        inputs.iter().filter(|input| !clicked_cell(board, input).is_some_and(is_duplicate)).cloned().collect()
    }

    fn inputs_near(&self, Spot { x, y }: Spot, size: Size) -> Rc<[Input]> {
        let cells = self.offsets.iter().filter_map(|(dx, dy)| size.cell(x as i64 + dx, y as i64 + dy));
        let clicks = cells.flat_map(|cell| Button::BOTH.map(|button| Input::Click(cell.into(), button)));
        let keys = self.later_inputs.iter().take_while(|input| matches!(kind(input), InputKind::Key(_)));
        keys.cloned().chain(clicks.filter(|click| self.later_kinds.contains(&kind(click)))).collect()
    }

    fn are_offsets_known(&self) -> bool {
        let count = self.offsets.len();
        (1..=MAX_OFFSETS).contains(&count) && self.offset_sightings >= MIN_SIGHTINGS * count
    }
}

fn kind(input: &Input) -> InputKind {
    match *input {
        Input::Move(_) | Input::Action(_) | Input::Type(_) | Input::Tick => InputKind::Key(input.clone()),
        Input::Click(_, button) => InputKind::Click(button),
        Input::Drag(.., button) => InputKind::Drag(button),
        Input::Write { pencil, .. } => InputKind::Write { pencil },
    }
}

fn offset(previous: Option<&Input>, input: &Input) -> Option<Offset> {
    let (from, to): (Spot, Spot) = match (previous, input) {
        (_, &Input::Drag(from, to, _)) => (from.into(), to.into()),
        (Some(&Input::Click(from, _)), &Input::Click(to, _)) => (from, to),
        _ => return None,
    };
    Some((to.x as i64 - from.x as i64, to.y as i64 - from.y as i64))
}

fn clicked_cell(board: &Board, input: &Input) -> Option<Cell> {
    if let Input::Click(spot, _) = input { spot.cell(board.size()) } else { None }
}
