//! Which inputs have been seen to matter in a game, so that a search need not try the others.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::repeats::Repeats;
use super::walker::Move;
use crate::engine::{Board, Button, Input, Size, Spot};

/// With more than so many, a second place can be anywhere.
const MOST_OFFSETS: usize = 12;
/// How often each offset must have come up, on average, before no others are expected.
const TIMES_SEEN: usize = 4;

/// Inputs that differ only in where they are made.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Kind {
    Key(Input),
    Click(Button),
    Drag(Button),
    Write { pencil: bool },
}

/// From where a drag starts to where it ends, or from a click that selects to the next one.
type Offset = (i64, i64);

#[derive(Clone, Default)]
pub(super) struct Habits {
    /// The most selections that a move has needed.
    pub selections: usize,
    first_kinds: FxHashSet<Kind>,
    /// Those that came after a selection.
    later_kinds: FxHashSet<Kind>,
    offsets: Vec<Offset>,
    offsets_seen: usize,
    repeats: Repeats,
    /// All inputs of those kinds.
    firsts: Rc<[Input]>,
    laters: Rc<[Input]>,
}

impl Habits {
    /// `all` are the inputs that the game has.
    pub fn learn(&mut self, moves: &[Move], all: &[Input]) {
        for found in moves {
            self.selections = self.selections.max(found.selections.len());
            let mut before = None;
            for input in found.inputs() {
                let kinds = if before.is_none() { &mut self.first_kinds } else { &mut self.later_kinds };
                kinds.insert(kind(input));
                self.repeats.learn(&found.before.board, input);
                if let Some(offset) = offset(before, input) {
                    self.offsets_seen += 1;
                    if self.offsets.len() <= MOST_OFFSETS && !self.offsets.contains(&offset) {
                        self.offsets.push(offset);
                    }
                }
                before = Some(input);
            }
            // What can be played after a selection can be played at once when that has been made.
            self.first_kinds.insert(kind(&found.input));
        }
        self.firsts = self.of_kinds(&self.first_kinds, all);
        self.laters = self.of_kinds(&self.later_kinds, all);
    }

    /// Those that are worth trying after `selection`, or else to begin a move.
    pub fn inputs(&self, selection: Option<&Input>, board: &Board) -> Rc<[Input]> {
        let usual = self.usual(selection, board.size());
        if !self.repeats.are_known() {
            return usual;
        }
        usual.iter().filter(|input| !self.repeats.include(board, input)).cloned().collect()
    }

    fn usual(&self, selection: Option<&Input>, size: Size) -> Rc<[Input]> {
        match selection {
            None => self.firsts.clone(),
            Some(&Input::Click(Spot { x, y }, _)) if self.stays_near() => {
                let cells =
                    self.offsets.iter().filter_map(|(dx, dy)| size.cell(x as i64 + dx, y as i64 + dy));
                let clicks =
                    cells.flat_map(|cell| Button::BOTH.map(|button| Input::Click(cell.into(), button)));
                let keys = self.laters.iter().take_while(|input| matches!(kind(input), Kind::Key(_)));
                keys.cloned().chain(clicks.filter(|click| self.later_kinds.contains(&kind(click)))).collect()
            }
            Some(_) => self.laters.clone(),
        }
    }

    fn stays_near(&self) -> bool {
        (1..=MOST_OFFSETS).contains(&self.offsets.len())
            && self.offsets_seen >= TIMES_SEEN * self.offsets.len()
    }

    fn of_kinds(&self, kinds: &FxHashSet<Kind>, all: &[Input]) -> Rc<[Input]> {
        let is_far = |input: &Input| {
            self.stays_near() && offset(None, input).is_some_and(|offset| !self.offsets.contains(&offset))
        };
        all.iter().filter(|input| kinds.contains(&kind(input)) && !is_far(input)).cloned().collect()
    }
}

fn kind(input: &Input) -> Kind {
    match *input {
        Input::Move(_) | Input::Action(_) => Kind::Key(input.clone()),
        Input::Click(_, button) => Kind::Click(button),
        Input::Drag(.., button) => Kind::Drag(button),
        Input::Write { pencil, .. } => Kind::Write { pencil },
    }
}

fn offset(before: Option<&Input>, input: &Input) -> Option<Offset> {
    let (from, to): (Spot, Spot) = match (before, input) {
        (_, &Input::Drag(from, to, _)) => (from.into(), to.into()),
        (Some(&Input::Click(from, _)), &Input::Click(to, _)) => (from, to),
        _ => return None,
    };
    Some((to.x as i64 - from.x as i64, to.y as i64 - from.y as i64))
}
