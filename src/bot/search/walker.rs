//! Goes through a game by moves, and counts the effort.
//!
//! A *selection* is a turn that changes only `game.state` and rolls no dice, such as picking a piece up. A *move* is
//! any other turn, with the selections that lead up to it. A search by moves cannot get lost among selections.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::costs::{Costs, Try};
use super::habits::Habits;
use crate::bot::scripted::{Moved, Scripted, is_idle};
use crate::bot::world::World;
use crate::engine::{Dice, Input, Position, Rules, State};
use crate::script::Hook;

/// In one position. A counter in the state would give no end of them.
const MOST_SELECTIONS: usize = 1_024;

#[derive(Clone)]
pub(super) struct Move {
    pub selections: Vec<Input>,
    pub input: Input,
    /// After the selections.
    pub before: Position,
    pub after: Position,
}

impl Move {
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.selections.iter().chain([&self.input])
    }

    pub fn first_input(&self) -> &Input {
        self.selections.first().unwrap_or(&self.input)
    }

    pub fn rolls_dice(&self) -> bool {
        self.after.dice != self.before.dice
    }
}

/// Which inputs are tried.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// The directions and actions, without selections.
    Keys,
    /// Those that the habits have.
    Usual,
    /// All, and after a selection the usual ones.
    Wide,
    /// All, after any number of selections.
    Whole,
    /// All, and a selection counts as a move.
    Turns,
}

pub(super) struct Walker<'a, 'w> {
    pub world: &'a mut Scripted<'w>,
    pub habits: &'a mut Habits,
    pub costs: Costs,
    pub spent: usize,
    /// Once `spent` is beyond this, it looks for no further moves in a position that has one.
    pub limit: usize,
    /// Every input that is tried, while there is a list for them.
    pub log: Option<Vec<Try>>,
}

impl<'a, 'w> Walker<'a, 'w> {
    pub fn new(world: &'a mut Scripted<'w>, habits: &'a mut Habits, costs: Costs) -> Self {
        Self { world, habits, costs, spent: 0, limit: usize::MAX, log: None }
    }

    /// Allows so much more effort.
    pub fn allow(&mut self, effort: usize) {
        self.limit = self.spent.saturating_add(effort);
    }

    /// Also true if the mod has failed, since nothing is spent then.
    pub fn is_spent(&self) -> bool {
        self.spent > self.limit || self.world.has_failed()
    }

    /// A whole turn, by the position's own dice.
    pub fn play(&mut self, position: &Position, input: &Input) -> Option<Position> {
        let moved = self.act(position, input)?;
        Some(self.world.finish(moved))
    }

    /// One move for each result. The habits learn from them.
    pub fn survey_moves(&mut self, start: &Position, reach: Reach) -> Vec<Move> {
        let moves = self.distinct_moves(start, reach);
        if !self.world.script().has(Hook::Inputs) {
            self.habits.learn(&moves, &self.world.inputs(start));
        } else if let Some(most) = moves.iter().map(|found| found.selections.len()).max() {
            self.habits.selections = self.habits.selections.max(most);
        }
        moves
    }

    /// One move for each result. A selection that shows only in the state makes no new one, unless the mod judges
    /// positions itself.
    pub fn distinct_moves(&mut self, start: &Position, reach: Reach) -> Vec<Move> {
        let sees_state = self.world.script().has(Hook::Evaluate);
        let mut wholes =
            FxHashSet::from_iter([(start.board.clone(), start.score, start.moves, start.state.clone())]);
        let mut shown = FxHashSet::default();
        self.moves(start, reach, |now, has_selected| {
            let is_board_new = now.board != start.board;
            if !is_board_new && now.dice != start.dice {
                // Two bets may well come out alike.
                return true;
            }
            let looks_old = is_board_new && !shown.insert((now.board.clone(), now.score, now.moves));
            let is_needless = looks_old && has_selected && !sees_state;
            !is_needless && wholes.insert((now.board.clone(), now.score, now.moves, now.state.clone()))
        })
    }

    /// The moves whose turns `is_new` accepts. It is shown each before the spawn, and told if a selection came first.
    pub fn moves(
        &mut self,
        start: &Position,
        reach: Reach,
        mut is_new: impl FnMut(&Position, bool) -> bool,
    ) -> Vec<Move> {
        let longest = match reach {
            Reach::Keys | Reach::Turns => 0,
            Reach::Usual => self.habits.selections,
            Reach::Wide => self.habits.selections.max(1),
            Reach::Whole => usize::MAX,
        };
        let (mut moves, mut waiting, mut room) = (Vec::new(), VecDeque::new(), MOST_SELECTIONS);
        let mut next = Some((Vec::new(), start.clone()));
        while let Some((selections, before)) = next {
            for input in self.inputs(&before, selections.last(), reach).iter() {
                if self.is_spent() && !moves.is_empty() {
                    return moves;
                }
                let Some(moved) = self.act(&before, input) else { continue };
                if !is_new(moved.position(), !selections.is_empty()) {
                    continue;
                }
                let after = self.world.finish(moved);
                if reach == Reach::Turns || !is_selection(&before, &after) {
                    let (selections, input, before) = (selections.clone(), input.clone(), before.clone());
                    moves.push(Move { selections, input, before, after });
                } else if selections.len() < longest && room > 0 {
                    room -= 1;
                    waiting.push_back(([&selections[..], std::slice::from_ref(input)].concat(), after));
                }
            }
            next = waiting.pop_front();
        }
        moves
    }

    /// Where some of the usual moves lead, in a random order: `count` of them, or all where those have to be listed
    /// anyway. None only if there is no such move.
    pub fn sample(&mut self, start: &Position, count: usize, dice: &mut Dice) -> Vec<Position> {
        if self.habits.selections > 1 {
            let (mut moves, mut shown) = (self.distinct_moves(start, Reach::Usual), FxHashSet::default());
            // Of those that look alike, the first has the fewest selections.
            moves.retain(|Move { input, after, .. }| {
                shown.insert((input.clone(), after.board.clone(), after.score, after.over))
            });
            return shuffled(&moves, dice).map(|found| found.after.clone()).collect();
        }
        let (mut found, mut fruitless) = (Vec::new(), Vec::<State>::new());
        let (inputs, mut later_dice) = (self.inputs(start, None, Reach::Usual), Dice(dice.bits()));
        for input in shuffled(&inputs, dice) {
            let Some(after) = self.play(start, input) else { continue };
            if !is_selection(start, &after) {
                found.push(after);
            } else if self.habits.selections == 1 && !fruitless.contains(&after.state) {
                let laters = self.inputs(&after, Some(input), Reach::Usual);
                let mut ends =
                    shuffled(&laters, &mut later_dice).filter_map(|later| self.play(&after, later));
                match ends.find(|end| !is_selection(&after, end)) {
                    Some(end) => found.push(end),
                    None => fruitless.push(after.state),
                }
            }
            if found.len() == count {
                break;
            }
        }
        found
    }

    fn act(&mut self, position: &Position, input: &Input) -> Option<Moved> {
        if let Some(log) = &mut self.log {
            log.push((position.clone(), input.clone()));
        }
        let moved = self.world.act(position, input);
        let changes_board = moved.as_ref().is_some_and(Moved::changes_board);
        self.spent += if changes_board { self.costs.turn } else { self.costs.miss };
        moved
    }

    fn inputs(&mut self, position: &Position, selection: Option<&Input>, reach: Reach) -> Rc<[Input]> {
        let script = self.world.script();
        match reach {
            _ if script.has(Hook::Inputs) => {
                self.spent += self.costs.list;
                self.world.inputs(position)
            }
            Reach::Keys => script.input_kinds().keys().collect(),
            Reach::Usual => self.habits.inputs(selection, &position.board),
            Reach::Wide if selection.is_some() && self.habits.selections > 0 => {
                self.habits.inputs(selection, &position.board)
            }
            Reach::Wide | Reach::Whole | Reach::Turns => self.world.inputs(position),
        }
    }
}

fn is_selection(before: &Position, after: &Position) -> bool {
    after.dice == before.dice && is_idle(before, after)
}

/// Shuffles only as far as it is read.
fn shuffled<'a, T>(all: &'a [T], dice: &mut Dice) -> impl Iterator<Item = &'a T> {
    let mut left: Vec<&T> = all.iter().collect();
    std::iter::from_fn(move || {
        (!left.is_empty()).then(|| left.swap_remove(dice.below(left.len() as u64) as usize))
    })
}
