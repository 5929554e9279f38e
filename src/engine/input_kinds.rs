//! The facts about a rule set that take no call to learn: above all, which inputs it has.

use std::sync::Arc;

use serde::Serialize;

use super::{Button, Cell, Direction, Input, Shape, Size, Spot};
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct InputKinds {
    pub shape: Shape,
    /// Whether the directions do anything, and whether clicks and drags do.
    pub arrows: bool,
    pub clicks: bool,
    pub drags: bool,
    /// Whether the margin can be clicked too.
    pub margin: bool,
    pub middle_button: bool,
    /// What can be written, and whether the player has a pencil for it.
    pub symbols: Vec<char>,
    pub pencil: bool,
    pub actions: Vec<Arc<str>>,
}

impl InputKinds {
    /// Whether any input is about a cell.
    pub fn has_cursor(&self) -> bool {
        self.clicks || self.drags || !self.symbols.is_empty()
    }

    /// Whether `spot` is a place in the margin that can be clicked.
    pub fn has_in_margin(&self, spot: Spot, size: Size) -> bool {
        self.margin && size.margin().any(|margin| margin == spot)
    }

    /// The directions and actions that the rules listen to.
    pub fn keys(&self) -> impl Iterator<Item = Input> {
        let arrows = self.shape.directions().iter().copied().filter(|_| self.arrows).map(Input::Move);
        arrows.chain(self.actions.iter().cloned().map(Input::Action))
    }

    /// Every input that could be a turn on a board of this size. The drags come last, and may be millions.
    pub fn inputs(&self, size: Size) -> impl Iterator<Item = Input> {
        let writes = size.cells().flat_map(|cell| self.writes(cell));
        self.keys().chain(self.all_clicks(size)).chain(writes).chain(self.all_drags(size))
    }

    pub fn all_clicks(&self, size: Size) -> impl Iterator<Item = Input> {
        let buttons = Button::BOTH.into_iter().chain(self.middle_button.then_some(Button::Middle));
        buttons.filter(|_| self.clicks).flat_map(move |button| {
            let spots = size.cells().map(Spot::from).chain(size.margin().filter(|_| self.margin));
            spots.map(move |spot| Input::Click(spot, button))
        })
    }

    /// Each symbol and the eraser, by pen and by pencil.
    pub fn writes(&self, cell: Cell) -> impl Iterator<Item = Input> {
        let eraser = (!self.symbols.is_empty()).then_some(None);
        let symbols = self.symbols.iter().copied().map(Some).chain(eraser);
        let tools = [false, true].into_iter().filter(|&pencil| self.pencil || !pencil);
        tools.flat_map(move |pencil| symbols.clone().map(move |symbol| Input::Write { cell, symbol, pencil }))
    }

    fn all_drags(&self, size: Size) -> impl Iterator<Item = Input> {
        let starts = size.cells().filter(|_| self.drags);
        starts.flat_map(move |from| {
            let ends = size.cells().filter(move |&to| to != from);
            ends.flat_map(move |to| Button::BOTH.map(|button| Input::Drag(from, to, button)))
        })
    }

    /// The input as the rules get it, unless it makes no sense on this board.
    pub fn admit(&self, input: &Input, size: Size) -> Result<Input> {
        let is_on_board = match *input {
            Input::Click(spot, _) => spot.cell(size).is_some() || self.has_in_margin(spot, size),
            Input::Drag(from, to, _) => size.contains(from) && size.contains(to),
            Input::Write { cell, .. } => size.contains(cell),
            Input::Move(_) | Input::Action(_) => true,
        };
        match *input {
            _ if !is_on_board => Err(Diagnostic::new(format!("`{input}` is off the {size} board"))
                .help("give the column, then the row, counted from 1")),
            Input::Click(_, Button::Middle) if !self.middle_button => {
                Err(Diagnostic::new("this game has no use for the middle button").help("leave out `middle`"))
            }
            Input::Move(typed) => self.direction(typed).map(Input::Move),
            Input::Write { cell, symbol: Some(typed), pencil } => {
                Ok(Input::Write { cell, symbol: Some(self.symbol(typed)?), pencil })
            }
            Input::Action(ref name) if !self.actions.contains(name) => {
                Err(Diagnostic::unknown("action", name, &self.actions))
            }
            _ => Ok(input.clone()),
        }
    }

    /// A move also answers to the way that it leads on the screen.
    fn direction(&self, typed: Direction) -> Result<Direction> {
        let mut moves = self.shape.directions().iter().copied();
        moves.find(|&direction| typed == direction || typed == self.shape.as_drawn(direction)).ok_or_else(
            || {
                Diagnostic::new(format!("`{}` is a move on hex boards only", typed.name()))
                    .help("use left, right, up or down")
            },
        )
    }

    /// A symbol answers to either letter case.
    fn symbol(&self, typed: char) -> Result<char> {
        let symbol = self.symbols.iter().find(|symbol| symbol.to_lowercase().eq(typed.to_lowercase()));
        symbol.copied().ok_or_else(|| {
            let help = match String::from_iter(&self.symbols).as_str() {
                "" => "this game has nothing to write".to_owned(),
                symbols => format!("use one of: {symbols}"),
            };
            Diagnostic::new(format!("unknown symbol `{typed}`")).help(help)
        })
    }
}
