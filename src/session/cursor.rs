//! The cursor, the drag that is under way and the pencil: what it takes to turn gestures into inputs.

use serde::Serialize;

use super::{Gesture, Scene};
use crate::engine::{Button, Cell, Direction, Input, InputKinds, Shape, Size, Spot};

/// What the player points at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Cursor {
    pub spot: Spot,
    /// In a game where the arrows make moves, the cursor stays hidden until it is used.
    pub is_shown: bool,
    /// Whether symbols are written as pencil marks.
    pub has_pencil: bool,
    /// The cell where the drag that is under way began.
    pub drag_from: Option<Cell>,
    /// Where the pointer went down, for as long as it stays down.
    pub pressed_at: Option<Spot>,
    /// The index of the panel's box that the pointer is dragging.
    pub carried_box: Option<usize>,
}

impl Cursor {
    /// A cursor in the middle of the board.
    pub(super) fn new(size: Size) -> Self {
        Self {
            spot: Spot { x: size.width().div_ceil(2), y: size.height().div_ceil(2) },
            is_shown: false,
            has_pencil: false,
            drag_from: None,
            pressed_at: None,
            carried_box: None,
        }
    }

    /// Fits the cursor to a new position, whose holes and even rules may be different.
    pub(super) fn settle(&mut self, grid: &Grid) {
        let is_needed = !grid.inputs.arrows || !grid.inputs.symbols.is_empty();
        self.is_shown = grid.inputs.has_cursor() && (self.is_shown || is_needed);
        self.has_pencil &= grid.inputs.pencil;
        self.spot = grid.nearest(self.spot);
        self.cancel_drag();
    }

    /// Shows the cursor at the place where `input` begins. Returns false if the input has no place.
    pub(super) fn point_to(&mut self, input: &Input, grid: &Grid) -> bool {
        let spot = match *input {
            Input::Click(spot, _) => spot,
            Input::Drag(cell, ..) | Input::Write { cell, .. } => cell.into(),
            Input::Move(_) | Input::Action(_) | Input::Type(_) | Input::Tick => return false,
        };
        (self.spot, self.is_shown) = (grid.nearest(spot), true);
        self.cancel_drag();
        true
    }

    /// The cell at the cursor, or the nearest one if the cursor is in the margin.
    pub(super) fn nearest_cell(&self, size: Size) -> Cell {
        Cell { x: self.spot.x.clamp(1, size.width()) - 1, y: self.spot.y.clamp(1, size.height()) - 1 }
    }

    /// Follows `gesture`, and returns the input that it completes, if any.
    pub(super) fn follow(&mut self, gesture: Gesture, grid: &Grid) -> Option<Input> {
        let size = grid.scene.size;
        self.is_shown |= gesture.is_at_cursor() && grid.inputs.has_cursor();
        match gesture {
            Gesture::Tap(spot, button) if grid.allows(spot) => {
                self.spot = spot;
                return self.click(button, grid);
            }
            Gesture::Tap(..) | Gesture::Hover(_) => {}
            Gesture::PressBox(index) => self.carried_box = Some(index),
            Gesture::Press(spot) => {
                self.pressed_at = spot.filter(|&spot| grid.allows(spot));
                self.spot = self.pressed_at.unwrap_or(self.spot);
            }
            Gesture::Move(spot) => self.move_pointer(spot, grid),
            Gesture::Release(spot, button) => {
                self.move_pointer(spot, grid);
                self.pressed_at.take()?;
                return self.click(button, grid);
            }
            Gesture::Swipe(direction) => return Some(Input::Move(direction)),
            Gesture::Symbol(symbol) if !grid.inputs.typed.is_empty() => return Some(Input::Type(symbol)),
            Gesture::Symbol(symbol) => {
                self.drag_from = None;
                let cell = self.spot.cell(size).filter(|_| grid.allows(self.spot))?;
                return Some(Input::Write { cell, symbol, pencil: self.has_pencil });
            }
            Gesture::TogglePencil => self.has_pencil = !self.has_pencil && grid.inputs.pencil,
            Gesture::ShowCursor => {}
            Gesture::MoveCursor(direction) => {
                let next = grid.step(self.spot, direction);
                // A drag stays on the board.
                if self.drag_from.is_none() || next.cell(size).is_some() {
                    self.spot = next;
                }
            }
            Gesture::Click(button) => return self.click(button, grid),
            Gesture::ToggleDrag => match self.spot.cell(size) {
                Some(cell) if self.drag_from.is_none() && grid.inputs.drags => self.drag_from = Some(cell),
                _ => return self.click(Button::Left, grid),
            },
            Gesture::CancelDrag => self.cancel_drag(),
        }
        None
    }

    fn cancel_drag(&mut self) {
        (self.drag_from, self.pressed_at, self.carried_box) = (None, None, None);
    }

    /// A press becomes a drag once the pointer has left its cell. A drag neither begins nor ends in the margin.
    fn move_pointer(&mut self, spot: Spot, grid: &Grid) {
        let (Some(pressed_at), size) = (self.pressed_at, grid.scene.size) else { return };
        if spot == pressed_at {
            self.spot = spot;
        } else if let Some(from) = pressed_at.cell(size)
            && grid.inputs.drags
            && spot.cell(size).is_some_and(|to| !grid.scene.is_hole(to))
        {
            (self.drag_from, self.spot) = (Some(from), spot);
        }
    }

    /// A click ends a drag that is under way. In a game that has drags but no clicks, it starts one.
    fn click(&mut self, button: Button, grid: &Grid) -> Option<Input> {
        let cell = self.spot.cell(grid.scene.size);
        match (self.drag_from.take(), cell) {
            _ if !grid.allows(self.spot) => None,
            (Some(from), Some(to)) if from != to => Some(Input::Drag(from, to, button)),
            _ if grid.inputs.clicks => Some(Input::Click(self.spot, button)),
            (None, _) if grid.inputs.drags => {
                self.drag_from = cell;
                None
            }
            _ => None,
        }
    }
}

/// The places where the cursor can be: every cell that is not a hole, and the margin if that can be clicked.
pub(super) struct Grid<'a> {
    pub scene: &'a Scene,
    pub inputs: &'a InputKinds,
}

impl Grid<'_> {
    fn allows(&self, spot: Spot) -> bool {
        match spot.cell(self.scene.size) {
            Some(cell) => !self.scene.is_hole(cell),
            None => self.inputs.has_in_margin(spot, self.scene.size),
        }
    }

    /// `spot` itself if it is allowed, and otherwise the nearest cell that is.
    fn nearest(&self, spot: Spot) -> Spot {
        if self.allows(spot) {
            return spot;
        }
        let allowed = self.scene.size.cells().map(Spot::from).filter(|&other| self.allows(other));
        allowed.min_by_key(|other| other.x.abs_diff(spot.x) + other.y.abs_diff(spot.y)).unwrap_or(spot)
    }

    /// Where an arrow key takes the cursor: straight on, jumping over holes.
    fn step(&self, from: Spot, direction: Direction) -> Spot {
        let straight = self.ray(from, direction).find(|&spot| self.allows(spot));
        let sideways = if direction.is_vertical() { self.nearest_in_next_row(from, direction) } else { None };
        // Going straight would never reach a row that shares no column with this one. And on a hex board neither
        // way up is straight, so the other way is just as good.
        let must_turn = |sideways: &Spot| {
            !self.row(from.y).any(|spot| self.allows(Spot { y: sideways.y, ..spot }))
                || (straight.is_none() && self.inputs.shape == Shape::Hex)
        };
        sideways.filter(must_turn).or(straight).unwrap_or(from)
    }

    /// The places beyond `from` in one direction, up to and including the margin.
    fn ray(&self, from: Spot, direction: Direction) -> impl Iterator<Item = Spot> {
        let ((dx, dy), size) = (direction.delta(), self.scene.size);
        let next = move |spot: &Spot| {
            let (x, y) = (spot.x.checked_add_signed(dx as isize)?, spot.y.checked_add_signed(dy as isize)?);
            (x <= size.width() + 1 && y <= size.height() + 1).then_some(Spot { x, y })
        };
        std::iter::successors(next(&from), next)
    }

    fn row(&self, y: usize) -> impl Iterator<Item = Spot> {
        (0..=self.scene.size.width() + 1).map(move |x| Spot { x, y }).filter(|&spot| self.allows(spot))
    }

    fn nearest_in_next_row(&self, from: Spot, direction: Direction) -> Option<Spot> {
        self.ray(from, direction)
            .find_map(|ahead| self.row(ahead.y).min_by_key(|spot| spot.x.abs_diff(from.x)))
    }
}
