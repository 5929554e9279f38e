//! Remembers answers, because the cheapest call to Lua is the one that is not made.
//!
//! A script has no hidden state. So if a call read nothing of the game, its arguments decide its
//! answer; if it read only `max()`, its arguments and that number do.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Access, Mode, Script, instructions_used};
use crate::diagnostic::Result;
use crate::engine::{Input, Merge, Odds, Piece, Size, Tile};

const MOST_ANSWERS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Memos {
    pub merge: Memo<(Piece, Piece), Option<Merge>>,
    pub recent_merges: RecentMerges,
    pub merge_run: Memo<Vec<Piece>, Option<(usize, Merge)>>,
    pub wall: Memo<Piece, bool>,
    pub spawn: Memo<(), Option<Rc<Odds>>>,
    pub win: Memo<(), bool>,
    pub lose: Memo<(), bool>,
    /// Clicks and drags whose hook does nothing.
    pub ignored: Memo<Input, ()>,
    pub inputs: Memo<Size, Option<Vec<Input>>>,
}

/// Some of the constant answers of `merge`, where they are quicker to find. A slide asks for one at each tile.
pub(super) struct RecentMerges(Box<[Cell<RecentMerge>; RecentMerges::SLOTS]>);

/// The two tiles, which have no tags. Empty cells never meet, so the default matches nothing.
type RecentMerge = ((Tile, Tile), Option<Merge>);

impl Default for RecentMerges {
    fn default() -> Self {
        Self(Box::new(std::array::from_fn(|_| Cell::default())))
    }
}

impl RecentMerges {
    const SLOTS: usize = 512;

    #[inline(always)]
    fn slot(&self, sliding: Piece, ahead: Piece) -> Option<&Cell<RecentMerge>> {
        let hash = FxBuildHasher.hash_one((sliding.tile, ahead.tile)) as usize;
        (sliding.tag == 0 && ahead.tag == 0).then(|| &self.0[hash % Self::SLOTS])
    }

    #[inline(always)]
    pub fn get(&self, sliding: Piece, ahead: Piece) -> Option<Option<Merge>> {
        let (tiles, answer) = self.slot(sliding, ahead)?.get();
        (tiles == (sliding.tile, ahead.tile)).then_some(answer)
    }

    pub fn put(&self, sliding: Piece, ahead: Piece, answer: Option<Merge>) {
        if let Some(slot) = self.slot(sliding, ahead) {
            slot.set(((sliding.tile, ahead.tile), answer));
        }
    }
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
    /// The answer, if it is known to hold for every game.
    #[inline(always)]
    pub fn constant(&self, arguments: &Arguments) -> Option<Answer> {
        self.always.borrow().get(arguments).cloned()
    }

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
        if let Some(answer) = self.constant(&arguments) {
            return Ok(answer);
        }
        self.recall_by_max(script, arguments, max, call)
    }

    /// Like [`recall`](Self::recall), but keeps only an answer that holds for every game. Nor does it keep one that
    /// took long enough to count as effort, which must not depend on what was asked before.
    #[inline(always)]
    pub fn recall_constant(
        &self,
        script: &Script,
        arguments: &Arguments,
        call: impl FnOnce() -> Result<Answer>,
    ) -> Result<Answer> {
        if let Some(answer) = self.constant(arguments) {
            return Ok(answer);
        }
        let (answer, touched) = script.track_access(call);
        let answer = answer?;
        if touched == Access::Nothing && instructions_used() == 0 && self.may_keep(script)? {
            self.always.borrow_mut().insert(arguments.clone(), answer.clone());
        }
        Ok(answer)
    }

    /// Fails if the answer may rest on hidden state.
    fn may_keep(&self, script: &Script) -> Result<bool> {
        let has_room = self.always.borrow().len() + self.by_max.borrow().len() < MOST_ANSWERS;
        if !has_room || script.mode == Mode::Reference {
            return Ok(false);
        }
        script.audit_now()?;
        Ok(true)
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
            script.calls.touch(Access::MaxTile);
            return Ok(answer.clone());
        }
        let (answer, touched) = script.track_access(call);
        let answer = answer?;
        if touched < Access::Anything && self.may_keep(script)? {
            match touched {
                Access::Nothing => self.always.borrow_mut().insert(arguments, answer.clone()),
                _ => self.by_max.borrow_mut().insert((arguments, max()), answer.clone()),
            };
        }
        Ok(answer)
    }
}
