//! What the player points at, and the input that is being put together there.

use super::reach::Reach;
use crate::engine::{Button, Cell, Direction, Input, InputKinds, Size, Spot};

/// The cursor, the drag that is under way, and the pencil.
pub struct Hand {
    pub cursor: Spot,
    /// Where the arrows make moves, the cursor stays hidden until it is used.
    pub is_shown: bool,
    pub has_pencil: bool,
    /// Where the drag that is under way began.
    anchor: Option<Cell>,
    /// Where a button of the mouse went down, while it is held.
    grip: Option<Spot>,
}

/// What can be done with a [`Hand`].
#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Step(Direction),
    Click(Button),
    StartOrEndDrag,
    CancelDrag,
    Write(Option<char>),
    SwitchPencil,
    /// The mouse, in a game without drags.
    ClickAt(Spot, Button),
    /// The mouse, in a game with drags: a button goes down, on the board or off it, moves, and comes up.
    Grip(Option<Spot>),
    Pull(Spot),
    LetGo(Spot, Button),
}

impl Gesture {
    /// Whether it is made with the mouse, on the board.
    pub fn is_by_mouse(self) -> bool {
        matches!(self, Self::ClickAt(..) | Self::Grip(_) | Self::Pull(_) | Self::LetGo(..))
    }
}

impl Hand {
    /// With the cursor in the middle of the board.
    pub fn new(reach: &Reach) -> Self {
        let mut hand =
            Self { cursor: reach.middle(), is_shown: false, has_pencil: false, anchor: None, grip: None };
        hand.adopt(reach.kinds);
        hand
    }

    /// For when the rules may have changed.
    pub fn adopt(&mut self, kinds: &InputKinds) {
        let is_needed = !kinds.arrows || !kinds.symbols.is_empty();
        self.is_shown = kinds.has_cursor() && (self.is_shown || is_needed);
        self.has_pencil &= kinds.pencil;
    }

    /// For when the position has changed, and with it perhaps the holes.
    pub fn settle(&mut self, reach: &Reach) {
        self.cursor = reach.nearest(self.cursor);
        self.drop_drag();
    }

    /// Ends any drag, without playing it.
    pub fn drop_drag(&mut self) {
        (self.anchor, self.grip) = (None, None);
    }

    /// Where a button of the mouse went down, while it is held.
    pub fn grip(&self) -> Option<Spot> {
        self.grip
    }

    /// Where the drag that is under way began.
    pub fn anchor(&self) -> Option<Cell> {
        self.anchor
    }

    /// Returns the input that `gesture` completes.
    pub fn make(&mut self, gesture: Gesture, reach: &Reach) -> Option<Input> {
        let size = reach.scene.size;
        match gesture {
            Gesture::Step(direction) => {
                let next = reach.step(self.cursor, direction);
                // A drag stays on the board.
                if self.anchor.is_none() || next.cell(size).is_some() {
                    self.cursor = next;
                }
            }
            Gesture::Click(button) => return self.click(button, reach),
            Gesture::StartOrEndDrag => match self.cursor.cell(size) {
                Some(cell) if self.anchor.is_none() => self.anchor = Some(cell),
                _ => return self.click(Button::Left, reach),
            },
            Gesture::CancelDrag => self.drop_drag(),
            Gesture::Write(symbol) => {
                self.anchor = None;
                let cell = self.cursor.cell(size).filter(|_| reach.has(self.cursor))?;
                return Some(Input::Write { cell, symbol, pencil: self.has_pencil });
            }
            Gesture::SwitchPencil => self.has_pencil = !self.has_pencil,
            Gesture::ClickAt(spot, button) => {
                self.cursor = spot;
                return self.click(button, reach);
            }
            Gesture::Grip(spot) => (self.grip, self.cursor) = (spot, spot.unwrap_or(self.cursor)),
            Gesture::Pull(spot) => self.pull(spot, size),
            Gesture::LetGo(spot, button) => {
                self.pull(spot, size);
                self.grip = None;
                return self.click(button, reach);
            }
        }
        None
    }

    /// A press becomes a drag once the mouse has left its cell.
    fn pull(&mut self, spot: Spot, size: Size) {
        if let Some(grip) = self.grip.filter(|&grip| grip != spot) {
            self.anchor = grip.cell(size);
        }
        self.cursor = spot;
    }

    /// A click ends a drag that is under way. Where the rules know no clicks, it begins one.
    fn click(&mut self, button: Button, reach: &Reach) -> Option<Input> {
        let (kinds, cell) = (reach.kinds, self.cursor.cell(reach.scene.size));
        match (self.anchor.take(), cell) {
            _ if !reach.has(self.cursor) => None,
            (Some(from), Some(to)) if from != to => Some(Input::Drag(from, to, button)),
            _ if kinds.clicks => Some(Input::Click(self.cursor, button)),
            (None, _) if kinds.drags => {
                self.anchor = cell;
                None
            }
            _ => None,
        }
    }
}
