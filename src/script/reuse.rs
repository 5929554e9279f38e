//! Spares the search for a possible turn from copying `game.state` for each input that it tries.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, Lua, Table};

use super::direct::tables;
use super::heap::{Heap, Maker};
use super::sandbox::Sandbox;
use super::{Mode, state};
use crate::diagnostic::Result;
use crate::engine::State;

/// A copy that can be reused costs more than a plain one, above all if it is small. So it is made only once a
/// probe's plain copies have cost as much as so many entries.
const MOST_PLAIN_COST: usize = 100;
/// What a copy costs besides its entries.
const BASE_COST: usize = 12;

/// Makes Lua's copies of a state, and reads them back.
pub(super) struct StateCopies {
    lua: Lua,
    heap: Rc<Heap>,
    mode: Mode,
    /// What `lua/reuse.lua` returned.
    make_reusable: Function,
    /// What this probe's plain copies have cost. `None` outside a probe.
    spent: Cell<Option<usize>>,
    reusable: RefCell<Option<Reusable>>,
}

#[derive(Clone)]
struct Reusable {
    state: State,
    table: Table,
    may_have_changed: Function,
    reset: Function,
}

impl StateCopies {
    pub fn new(sandbox: &Sandbox, mode: Mode) -> Self {
        Self {
            lua: sandbox.lua.clone(),
            heap: sandbox.heap.clone(),
            mode,
            make_reusable: sandbox.reuse.clone(),
            spent: Cell::new(None),
            reusable: RefCell::new(None),
        }
    }

    /// Forgets earlier calls, so that what is done for one budget never depends on another.
    pub fn begin(&self, is_probe: bool) {
        self.spent.set(is_probe.then_some(0));
        *self.reusable.borrow_mut() = None;
    }

    pub fn plain(&self, state: &State) -> Result<Table> {
        self.heap.making(Maker::StateCopy, || match self.mode {
            Mode::Reference => state::to_lua(&self.lua, state),
            _ => tables::from_state(&self.lua, state),
        })
    }

    /// Whether the next copy to be lent is a plain one. If so, it is paid for.
    pub fn lends_plain(&self, state: &State) -> bool {
        let Some(spent) = self.spent.get() else { return true };
        if spent <= MOST_PLAIN_COST {
            self.spent.set(Some(spent + BASE_COST + state.entries()));
        }
        spent <= MOST_PLAIN_COST
    }

    /// A copy that may be one that was lent before, as it was then. Only one may be out at a time.
    pub fn lend(&self, state: &State) -> Result<Table> {
        if self.lends_plain(state) {
            return self.plain(state);
        }
        if let Some(reusable) = self.reusable.borrow().clone()
            && reusable.state == *state
            && reusable.reset.call::<bool>(())?
        {
            return Ok(reusable.table);
        }
        let plain = self.plain(state)?;
        let (table, may_have_changed, reset): (Table, _, _) = self.make_reusable.call(plain)?;
        self.reusable.replace(Some(Reusable {
            state: state.clone(),
            table: table.clone(),
            may_have_changed,
            reset,
        }));
        Ok(table)
    }

    /// The state that `table` holds now, which is often the `likely` one.
    pub fn read(&self, table: &Table, likely: &State) -> Result<State> {
        if let Some(reusable) = self.reusable.borrow().clone()
            && reusable.table == *table
            && !reusable.may_have_changed.call::<bool>(())?
        {
            return Ok(reusable.state);
        }
        if self.mode != Mode::Reference
            && let Some(state) = tables::to_state(&self.lua, table, likely)
        {
            return Ok(state);
        }
        state::from_lua(table)
    }
}
