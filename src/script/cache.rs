//! Caches the answers of hooks, because one call to Lua costs as much as several turns without any.
//!
//! A script has no hidden state. So if a call read nothing of the game, its arguments decide its answer. If it read
//! only `game:max()`, its arguments and that number do.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::engine::{Input, Merge, Odds, Piece, Size, Tile};

const MAX_ANSWERS: usize = 1 << 16;

/// One cache for each hook that is worth it.
#[derive(Default)]
pub struct Caches {
    pub merge: Cache<(Piece, Piece), Option<Merge>>,
    pub merge_run: Cache<Vec<Piece>, Option<(usize, Merge)>>,
    pub wall: Cache<Piece, bool>,
    pub spawn: Cache<(), Option<Rc<Odds>>>,
    pub win: Cache<(), bool>,
    pub lose: Cache<(), bool>,
    pub inputs: Cache<Size, Option<Vec<Input>>>,
}

pub struct Cache<Arguments, Answer> {
    constant: RefCell<FxHashMap<Arguments, Answer>>,
    by_max: RefCell<FxHashMap<(Arguments, Tile), Answer>>,
}

impl<Arguments, Answer> Default for Cache<Arguments, Answer> {
    fn default() -> Self {
        Self { constant: RefCell::default(), by_max: RefCell::default() }
    }
}

impl<Arguments: Clone + Eq + Hash, Answer: Clone> Cache<Arguments, Answer> {
    /// The answer, if it is known to hold for every game.
    #[inline(always)]
    pub fn constant(&self, arguments: &Arguments) -> Option<Answer> {
        self.constant.borrow().get(arguments).cloned()
    }

    /// The answer, if it is known to hold for every game with this largest tile.
    pub fn by_max(&self, arguments: &Arguments, max: impl Fn() -> Tile) -> Option<Answer> {
        let by_max = self.by_max.borrow();
        if by_max.is_empty() { None } else { by_max.get(&(arguments.clone(), max())).cloned() }
    }

    pub fn has_room(&self) -> bool {
        self.constant.borrow().len() + self.by_max.borrow().len() < MAX_ANSWERS
    }

    /// `max` is the largest tile, if the answer depends on it.
    pub fn insert(&self, arguments: Arguments, max: Option<Tile>, answer: Answer) {
        match max {
            None => self.constant.borrow_mut().insert(arguments, answer),
            Some(max) => self.by_max.borrow_mut().insert((arguments, max), answer),
        };
    }
}
