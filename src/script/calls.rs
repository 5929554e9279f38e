//! The hooks that are running, and the game that each has been lent.
//!
//! One hook can lead to another, as `move` does to `merge`. Everything that a script does to `game` comes through
//! here, to check that the running hook may do it, and to note how much of the game its answer depends on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{LightUserData, Table};

use super::budget;
use super::hook::Hook;
use super::sandbox::Sandbox;
use super::state::StateCopies;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Draft, State};

/// What hooks get as `game`: a bare token, which stands for the game of the hook that is running.
pub(super) const GAME: LightUserData = LightUserData(std::ptr::null_mut());

/// How much of the game a call read or changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// It used only its arguments.
    #[default]
    Nothing,
    /// It asked for the largest tile.
    MaxTile,
    /// It may have read or changed any part.
    Anything,
}

/// The counters of a game that its rules depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReadSet {
    /// `game.score`.
    pub score: bool,
    /// `game.moves`.
    pub moves: bool,
    /// The fields of `game.state` that only keep count.
    pub counters: bool,
}

impl ReadSet {
    /// Only the score.
    pub const SCORE: Self = Self { score: true, moves: false, counters: false };
    const MOVES: Self = Self { score: false, moves: true, counters: false };
    const COUNTERS: Self = Self { score: false, moves: false, counters: true };

    /// The union of the two sets.
    pub fn with(self, other: Self) -> Self {
        Self {
            score: self.score || other.score,
            moves: self.moves || other.moves,
            counters: self.counters || other.counters,
        }
    }
}

struct Call {
    hook: Hook,
    game: Draft,
    /// An answering hook's own copy of `game.state`, once it has asked for it.
    state_copy: Option<Table>,
    reads: ReadSet,
}

pub(super) struct Calls {
    /// The innermost call.
    running: RefCell<Option<Box<Call>>>,
    /// A call that has returned. Its game is swapped with the next one that is lent, which saves making a copy.
    spare: Cell<Option<Box<Call>>>,
    /// The `game.state` that the hooks which change the game share, once one of them has asked for it.
    live_state: RefCell<Option<Table>>,
    pub copies: StateCopies,
    /// Whether the top level of a file is running.
    is_loading: Cell<bool>,
    touched: Cell<Access>,
    /// The counters that the finished calls seem to depend on.
    pub reads: Cell<ReadSet>,
    /// Every counter that the course of a game could have depended on.
    pub possible_reads: Cell<ReadSet>,
}

impl Calls {
    pub fn new(sandbox: Rc<Sandbox>) -> Self {
        Self {
            running: RefCell::default(),
            spare: Cell::default(),
            live_state: RefCell::default(),
            copies: StateCopies::new(sandbox),
            is_loading: Cell::new(false),
            touched: Cell::default(),
            reads: Cell::default(),
            possible_reads: Cell::default(),
        }
    }

    /// Runs `body` with `game` lent to `hook`, and takes the game back.
    pub fn run<T>(&self, hook: Hook, game: &mut Draft, body: impl FnOnce() -> Result<T>) -> Result<T> {
        let outer = self.enter(hook, game)?;
        let answer = body();
        self.leave(outer, game, answer.is_ok())?;
        answer
    }

    /// Returns the call that this one interrupts. All hooks share this and `leave`, so that a whole turn's code
    /// stays in the processor's cache.
    #[inline(never)]
    fn enter(&self, hook: Hook, game: &mut Draft) -> Result<Option<Box<Call>>> {
        budget::checkpoint()?;
        let mut call = self.spare.take().unwrap_or_else(|| {
            Box::new(Call {
                hook,
                game: Draft::new(&game.position),
                state_copy: None,
                reads: ReadSet::default(),
            })
        });
        call.hook = hook;
        std::mem::swap(game, &mut call.game);
        budget::now_running(hook);
        Ok(self.running.replace(Some(call)))
    }

    /// Goes back to the `outer` call. If the hook has succeeded, its `game.state` is read back.
    #[inline(never)]
    fn leave(&self, outer: Option<Box<Call>>, game: &mut Draft, has_succeeded: bool) -> Result<()> {
        let mut call = self.running.replace(outer).expect("`enter` has put it there");
        std::mem::swap(game, &mut call.game);
        let (state_copy, read) = (call.state_copy.take(), std::mem::take(&mut call.reads));
        if read != ReadSet::default() && call.hook != Hook::Hint {
            self.reads.update(|reads| reads.with(read));
        }
        self.spare.set(Some(call));
        let live_state = match self.running_hook() {
            Some(caller) => {
                budget::now_running(caller);
                None
            }
            None => self.live_state.take(),
        };
        if !has_succeeded {
            return Ok(());
        }
        if let Some(live) = live_state {
            game.position.state = self.copies.read(&live, &game.position.state)?;
        }
        if let Some(copy) = state_copy
            && self.copies.read(&copy, &game.position.state)? != game.position.state
        {
            return Err(read_only("change `game.state`"));
        }
        Ok(())
    }

    /// Runs the top level of a file, which may not change the game even if a hook has required it.
    pub fn while_loading<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_loading = self.is_loading.replace(true);
        let result = work();
        self.is_loading.set(was_loading);
        result
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading.get()
    }

    /// Whether a hook that draws is running, and not the top level of a file that it has required.
    pub fn is_drawing(&self) -> bool {
        !self.is_loading.get() && self.running_hook().is_some_and(Hook::draws)
    }

    pub fn running_hook(&self) -> Option<Hook> {
        self.running.borrow().as_ref().map(|call| call.hook)
    }

    /// Calls `look` with the running hook's game. `look` must not run any Lua.
    #[inline(always)]
    pub fn read<T>(&self, touch: Access, look: impl FnOnce(&Draft) -> Result<T>) -> Result<T> {
        self.touch(touch);
        match self.running.borrow().as_ref() {
            Some(call) => look(&call.game),
            None => Err(outside_hooks("read the game")),
        }
    }

    /// Calls `change` with the running hook's game, if that hook may change it. `change` must not run any Lua.
    /// `doing` completes the error "this hook cannot ...".
    #[inline(always)]
    pub fn write<T>(&self, doing: &str, change: impl FnOnce(&mut Draft) -> Result<T>) -> Result<T> {
        self.touch(Access::Anything);
        match self.running.borrow_mut().as_mut() {
            Some(call) if !self.is_loading.get() && call.hook.changes_game() => change(&mut call.game),
            Some(_) if !self.is_loading.get() => Err(read_only(doing)),
            _ => Err(outside_hooks(doing)),
        }
    }

    /// `game.state`. Hooks that change the game share one table, and any other hook gets a copy.
    pub fn state_table(&self) -> Result<Table> {
        self.note_possible(ReadSet::COUNTERS);
        self.touch(Access::Anything);
        let state = || self.read(Access::Anything, |game| Ok(game.position.state.clone()));
        let live = self.live_state();
        if self.running_hook().is_some_and(Hook::changes_game) {
            if let Some(live) = live {
                return Ok(live);
            }
            let table = self.copies.lend(&state()?)?;
            self.replace_state(table.clone());
            return Ok(table);
        }
        if let Some(Call { state_copy: Some(copy), .. }) = self.running.borrow().as_deref() {
            return Ok(copy.clone());
        }
        let state = match live {
            Some(live) => self.copies.read(&live, &state()?)?,
            None => state()?,
        };
        let copy = self.copies.plain(&state)?;
        if let Some(call) = self.running.borrow_mut().as_mut() {
            call.game.position.state = state;
            call.state_copy = Some(copy.clone());
        }
        Ok(copy)
    }

    /// What the running hooks have made of `game.state` so far, if they have asked for it. Until they return, it may
    /// hold values that cannot be saved, and in that case the result is `None` too.
    pub fn unfinished_state(&self) -> Option<State> {
        let live = self.live_state.borrow().clone()?;
        self.copies.read(&live, &State::default()).ok()
    }

    /// `game.state = table`.
    pub fn replace_state(&self, table: Table) {
        self.live_state.replace(Some(table));
    }

    /// `game.score`.
    pub fn score(&self) -> Result<i64> {
        self.note_reads(|reads| reads.score = true);
        self.note_possible(ReadSet::SCORE);
        self.read(Access::Anything, |game| Ok(game.position.score))
    }

    /// `game.moves`.
    pub fn moves(&self) -> Result<i64> {
        self.note_reads(|reads| reads.moves = true);
        self.note_possible(ReadSet::MOVES);
        self.read(Access::Anything, |game| Ok(game.position.moves))
    }

    /// The table that the running hooks have as `game.state`, if they have asked for it.
    pub fn live_state(&self) -> Option<Table> {
        self.live_state.borrow().clone()
    }

    /// Notes that the running hook sets this field of `game`. Whether that is a turn depends on the old value.
    pub fn note_written(&self, field: &[u8]) {
        self.note_reads(|reads| {
            reads.score &= field != b"score";
            reads.moves &= field != b"moves";
        });
        self.note_possible(ReadSet {
            score: field == b"score",
            moves: field == b"moves",
            counters: field == b"state",
        });
    }

    fn note_possible(&self, read: ReadSet) {
        if !matches!(self.running_hook(), Some(Hook::Setup | Hook::Hint | Hook::Evaluate)) {
            self.possible_reads.update(|reads| reads.with(read));
        }
    }

    fn note_reads(&self, change: impl FnOnce(&mut ReadSet)) {
        if let Some(call) = self.running.borrow_mut().as_mut() {
            change(&mut call.reads);
        }
    }

    #[inline]
    pub fn touch(&self, touch: Access) {
        self.touched.update(|touched| touched.max(touch));
    }

    /// Runs `work`, and also returns how much of the game its answer depends on.
    pub fn track_access<T>(&self, work: impl FnOnce() -> T) -> (T, Access) {
        let outer = self.touched.take();
        let result = work();
        let touched = self.touched.get();
        self.touch(outer);
        (result, touched)
    }
}

#[cold]
fn read_only(doing: &str) -> Diagnostic {
    Diagnostic::new(format!("this hook only answers a question, so it cannot {doing}"))
        .help(format!("do that in one of {}", Hook::list(Hook::changes_game)))
}

#[cold]
fn outside_hooks(doing: &str) -> Diagnostic {
    Diagnostic::new(format!("a file cannot {doing} while it loads"))
        .help("do that in `rules.setup(game)`, and keep the result in `game.state`")
}
