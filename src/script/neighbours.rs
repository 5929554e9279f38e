//! The work of `game:neighbours` and `game:region`.
//!
//! Mods call them in their inner loops, so they are written on Lua's stack, by the rules in `stack`.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};

use super::calls::Access;
use super::runtime::Script;
use super::{budget, stack};
use crate::engine::{Cell, Shape, Size, Tile};

/// The cost, in instructions, of looking at one cell, and of making a cell's `{ x = ..., y = ... }`.
pub const COST_OF_A_CELL: i64 = 6;
const COST_OF_A_TABLE: i64 = 20;

/// The steps to the eight cells around a cell, row by row. A set of them has one bit for each.
const STEPS: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

fn steps(script: &Script, diagonal: bool) -> u8 {
    match script.variant.manifest().shape {
        Shape::Hex => 0b0111_1110,
        Shape::Square if diagonal => 0b1111_1111,
        Shape::Square => 0b0101_1010,
    }
}

/// Takes steps out of the set until one leads from `x` and `y` to a cell. Returns that cell and its tile.
#[inline]
fn take_step(script: &Script, steps: &mut u8, x: i64, y: i64) -> Option<(Cell, Tile)> {
    let found = script.calls.read(Access::Anything, |game| {
        let board = &game.position.board;
        while let Some((dx, dy)) = STEPS.get(steps.trailing_zeros() as usize) {
            *steps &= *steps - 1;
            if let Some(cell) = board.size().cell(x.saturating_add(*dx), y.saturating_add(*dy)) {
                return Ok(Some((cell, board.get(cell))));
            }
        }
        Ok(None)
    });
    found.ok().flatten()
}

/// The upvalue of an iterator.
#[derive(Clone, Copy)]
struct Neighbours<'a> {
    script: &'a Script,
    x: i64,
    y: i64,
    steps_left: u8,
}

/// Pushes an iterator over the neighbours of `x` and `y`.
pub unsafe fn push_iterator(state: *mut lua_State, script: &Script, x: i64, y: i64, diagonal: bool) {
    budget::charge(COST_OF_A_CELL);
    // SAFETY: the caller was called by Lua, and has most of its 20 slots free.
    unsafe {
        stack::push_data(state, Neighbours { script, x, y, steps_left: steps(script, diagonal) });
        ffi::lua_pushcclosure(state, next_neighbour, 1);
    }
}

unsafe extern "C-unwind" fn next_neighbour(state: *mut lua_State) -> c_int {
    budget::charge(COST_OF_A_CELL);
    // SAFETY: Lua calls this as the closure that `push_iterator` made. The script owns its Lua, and so is alive.
    unsafe {
        let Neighbours { script, x, y, steps_left } =
            &mut *ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast();
        let Some((cell, tile)) = take_step(script, steps_left, *x, *y) else {
            ffi::lua_pushnil(state);
            return 1;
        };
        stack::push_cell(state, cell);
        ffi::lua_pushinteger(state, tile);
        3
    }
}

/// The arguments of `game:region`.
#[derive(Clone, Copy)]
pub struct Region {
    /// The first cell and its tile, unless it is off the board.
    pub start: Option<(Cell, Tile)>,
    /// The stack index of the function that tests a cell, if there is one.
    pub test: Option<c_int>,
}

// SAFETY, for each method: the caller is the C function that got these arguments, and has most of its slots free.
impl Region {
    /// Pushes the list of the region's cells.
    pub unsafe fn push_cells(self, state: *mut lua_State, script: &Script) {
        unsafe {
            let (mut cells, count) = self.flood_fill(state, script);
            budget::pay(state, COST_OF_A_TABLE * i64::from(count + 1));
            ffi::lua_createtable(state, count, 0);
            for index in 1..=count {
                let Some(cell) = cells.pop_first() else { break };
                ffi::lua_createtable(state, 0, 2);
                stack::push_cell(state, cell);
                ffi::lua_setfield(state, -3, c"y".as_ptr());
                ffi::lua_setfield(state, -2, c"x".as_ptr());
                ffi::lua_rawseti(state, -2, index.into());
            }
        }
    }

    /// Returns the cells and their number. No cell is tested twice.
    unsafe fn flood_fill(self, state: *mut lua_State, script: &Script) -> (CellSet, c_int) {
        let ([mut found, mut tested, mut pending], mut count) = ([CellSet::EMPTY; 3], 0);
        let mut visit = |(cell, tile), pending: &mut CellSet| {
            if tested.insert(cell) && unsafe { self.accepts(state, cell, tile) } {
                found.insert(cell);
                pending.insert(cell);
                count += 1;
            }
        };
        if let Some(start) = self.start {
            visit(start, &mut pending);
        }
        while let Some(Cell { x, y }) = pending.pop_first() {
            let mut steps = steps(script, false);
            while let Some(neighbour) = take_step(script, &mut steps, x as i64 + 1, y as i64 + 1) {
                visit(neighbour, &mut pending);
            }
        }
        (found, count)
    }

    unsafe fn accepts(self, state: *mut lua_State, cell: Cell, tile: Tile) -> bool {
        budget::charge(COST_OF_A_CELL);
        let Some(test) = self.test else { return self.start.is_some_and(|(_, first)| first == tile) };
        unsafe {
            ffi::lua_pushvalue(state, test);
            ffi::lua_pushinteger(state, tile);
            stack::push_cell(state, cell);
            ffi::lua_call(state, 3, 1);
            let is_accepted = ffi::lua_toboolean(state, -1) != 0;
            ffi::lua_pop(state, 1);
            is_accepted
        }
    }
}

/// A set of cells with a bit for each. It needs no dropping, so a Lua error may jump over it.
#[derive(Clone, Copy)]
struct CellSet {
    rows: [u64; Size::MAX_SIDE as usize],
    /// One bit for each row that is not empty.
    used_rows: u64,
}

const _: () = assert!(Size::MAX_SIDE <= u64::BITS as i64);

impl CellSet {
    const EMPTY: Self = Self { rows: [0; Size::MAX_SIDE as usize], used_rows: 0 };

    /// Returns whether the cell is new.
    fn insert(&mut self, Cell { x, y }: Cell) -> bool {
        let is_new = self.rows[y] & 1 << x == 0;
        self.rows[y] |= 1 << x;
        self.used_rows |= 1 << y;
        is_new
    }

    /// Takes out the first cell in reading order.
    fn pop_first(&mut self) -> Option<Cell> {
        let y = self.used_rows.trailing_zeros() as usize;
        let row = self.rows.get_mut(y)?;
        let x = row.trailing_zeros() as usize;
        *row &= *row - 1;
        if *row == 0 {
            self.used_rows &= self.used_rows - 1;
        }
        Some(Cell { x, y })
    }
}
