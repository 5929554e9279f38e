//! What the mouse does, and what that amounts to: a click or a swipe.

use ratatui::layout::Position;

use crate::engine::{Button, Direction, Shape};

/// How far a stroke must go to be a swipe, in columns.
const SHORTEST_SWIPE: i32 = 3;
/// A row is about as high as so many columns are wide.
const COLUMNS_A_ROW: i32 = 2;
/// The steepest slope that is still sideways: halfway to the next direction, which is 45° or 30°.
const SQUARE_SLOPE: f32 = 1.0;
const HEX_SLOPE: f32 = 0.577;

/// One thing that was done with the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mouse {
    Press(Position, Button),
    /// It has moved here with a button held.
    Drag(Position),
    Release(Stroke),
    /// The middle button has gone down. It makes no stroke.
    Middle(Position),
    Wheel(Direction),
}

/// From where a button went down to where it came up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub from: Position,
    pub to: Position,
    pub button: Button,
}

impl Mouse {
    /// The right button clicks as it goes down. The left one might begin a swipe, so it clicks as it comes up.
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

    /// The move on such a board that a long stroke of the left button comes nearest to.
    pub fn swipe(self, shape: Shape) -> Option<Direction> {
        match self {
            Self::Release(stroke @ Stroke { button: Button::Left, .. }) if !stroke.is_short() => {
                Some(stroke.direction(shape))
            }
            _ => None,
        }
    }

    /// Whether it only leads up to a click or a swipe, or follows one. That should close nothing.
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
    /// Both in columns.
    fn delta(self) -> (i32, i32) {
        let Self { from, to, .. } = self;
        (i32::from(to.x) - i32::from(from.x), COLUMNS_A_ROW * (i32::from(to.y) - i32::from(from.y)))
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
