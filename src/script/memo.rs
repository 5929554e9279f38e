//! Remembers answers, because the cheapest call to Lua is the one that is not made.
//!
//! A script has no hidden state. So if a call read nothing of the game, its arguments decide its
//! answer; if it read only `max()`, its arguments and that number do.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Mode, Script, Touch};
use crate::diagnostic::Result;
use crate::engine::{Input, Merge, Odds, Piece, Size, Tile};

const MOST_ANSWERS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Memos {
    pub merge: Memo<(Piece, Piece), Option<Merge>>,
    pub merge_run: Memo<Vec<Piece>, Option<(usize, Merge)>>,
    pub wall: Memo<Piece, bool>,
    pub spawn: Memo<(), Option<Rc<Odds>>>,
    pub win: Memo<(), bool>,
    pub lose: Memo<(), bool>,
    pub inputs: Memo<Size, Option<Vec<Input>>>,
}

pub(super) struct Memo<Arguments, Answer> {
    always: RefCell<FxHashMap<Arguments, Answer>>,
    by_max: RefCell<FxHashMap<(Arguments, Tile), Answer>>,
}

impl<Arguments, Answer> Default for Memo<Arguments, Answer> {
    fn default() -> Self {
        Self { always: RefCell::default(), by_max: RefCell::default() }
    }
}

impl<Arguments: Clone + Eq + Hash, Answer: Clone> Memo<Arguments, Answer> {
    /// The known answer, or that of `call`. `max` gives the game's largest tile, and is not asked
    /// again after a call that touched more.
    #[inline(always)]
    pub fn recall(
        &self,
        script: &Script,
        arguments: Arguments,
        max: impl Fn() -> Tile,
        call: impl FnOnce() -> Result<Answer>,
    ) -> Result<Answer> {
        if let Some(answer) = self.always.borrow().get(&arguments) {
            return Ok(answer.clone());
        }
        self.recall_by_max(script, arguments, max, call)
    }

    #[inline(never)]
    fn recall_by_max(
        &self,
        script: &Script,
        arguments: Arguments,
        max: impl Fn() -> Tile,
        call: impl FnOnce() -> Result<Answer>,
    ) -> Result<Answer> {
        if !self.by_max.borrow().is_empty()
            && let Some(answer) = self.by_max.borrow().get(&(arguments.clone(), max()))
        {
            script.calls.touch(Touch::Max);
            return Ok(answer.clone());
        }
        let (answer, touched) = script.touching(call);
        let answer = answer?;
        let has_room = self.always.borrow().len() + self.by_max.borrow().len() < MOST_ANSWERS;
        if touched < Touch::More && has_room && script.mode != Mode::Reference {
            script.audit_now()?;
            match touched {
                Touch::Nothing => self.always.borrow_mut().insert(arguments, answer.clone()),
                _ => self.by_max.borrow_mut().insert((arguments, max()), answer.clone()),
            };
        }
        Ok(answer)
    }
}
