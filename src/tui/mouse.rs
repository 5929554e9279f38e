//! What the mouse does, and what that amounts to: a click or a swipe.

use ratatui::layout::Position;

use crate::engine::{Button, Direction, Shape};

/// How far a stroke must go to be a swipe, in columns.
const SHORTEST_SWIPE: i32 = 3;
/// The height of a row, measured in the widths of a column.
const ROW_HEIGHT: i32 = 2;
/// The steepest slope that still counts as sideways. It is halfway to the next direction: 45°, or 30° on a hex board.
const SQUARE_SLOPE: f32 = 1.0;
const HEX_SLOPE: f32 = 0.577;

/// One thing that was done with the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mouse {
    Press(Position, Button),
    /// The pointer has moved here with a button held.
    Drag(Position),
    Release(Stroke),
    /// The middle button has gone down. It cannot drag.
    Middle(Position),
    Wheel(Direction),
}

/// The way from where a button went down to where it came up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub from: Position,
    pub to: Position,
    pub button: Button,
}

impl Mouse {
    /// The click that this amounts to, if any. The right button clicks as it goes down. The left one might begin a
    /// swipe, so it clicks as it comes up.
    pub fn click(self) -> Option<(Position, Button)> {
        match self {
            Self::Press(point, Button::Right) => Some((point, Button::Right)),
            Self::Release(stroke @ Stroke { button: Button::Left, .. }) if stroke.is_short() => {
                Some((stroke.from, Button::Left))
            }
            _ => None,
        }
    }

    /// Where the left button has clicked.
    pub fn left_click(self) -> Option<Position> {
        match self.click()? {
            (point, Button::Left) => Some(point),
            (_, Button::Right | Button::Middle) => None,
        }
    }

    /// The move that is closest to a long stroke of the left button, on a board of that shape.
    pub fn swipe(self, shape: Shape) -> Option<Direction> {
        match self {
            Self::Release(stroke @ Stroke { button: Button::Left, .. }) if !stroke.is_short() => {
                Some(stroke.direction(shape))
            }
            _ => None,
        }
    }

    /// Whether this is only the beginning or the aftermath of a click or a swipe, which should not close a popup.
    pub fn is_incidental(self) -> bool {
        matches!(
            self,
            Self::Press(_, Button::Left)
                | Self::Drag(_)
                | Self::Release(Stroke { button: Button::Right, .. })
        )
    }
}

impl Stroke {
    /// How far it goes right and down, both measured in the widths of a column.
    fn delta(self) -> (i32, i32) {
        let Self { from, to, .. } = self;
        (i32::from(to.x) - i32::from(from.x), ROW_HEIGHT * (i32::from(to.y) - i32::from(from.y)))
    }

    fn is_short(self) -> bool {
        let (dx, dy) = self.delta();
        dx.abs().max(dy.abs()) < SHORTEST_SWIPE
    }

    fn direction(self, shape: Shape) -> Direction {
        let ((dx, dy), is_hex) = (self.delta(), shape == Shape::Hex);
        let slope = if is_hex { HEX_SLOPE } else { SQUARE_SLOPE };
        let is_sideways = (dy.abs() as f32) < slope * dx.abs() as f32;
        match (dx.signum(), dy.signum()) {
            (-1, _) if is_sideways => Direction::Left,
            _ if is_sideways => Direction::Right,
            (1, -1) if is_hex => Direction::UpRight,
            (-1, 1) if is_hex => Direction::DownLeft,
            (_, -1) => Direction::Up,
            _ => Direction::Down,
        }
    }
}
