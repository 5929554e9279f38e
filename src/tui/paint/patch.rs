//! Places on the screen, finer than its character cells.

use ratatui::layout::Rect;

/// How many pixels high a row of text is.
pub const ROW: i32 = 2;

/// A rectangle of pixels. A pixel is a column wide and half a row high, so about square.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PixelRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl PixelRect {
    /// Larger on every side, or smaller for a negative amount.
    pub fn grown(self, dx: i32, dy: i32) -> Self {
        Self { x: self.x - dx, y: self.y - dy, width: self.width + 2 * dx, height: self.height + 2 * dy }
    }

    /// The same, further right and down.
    pub fn moved(self, (dx, dy): (i32, i32)) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Its columns, from the line `top` to just above `bottom`.
    pub fn between(self, top: i32, bottom: i32) -> Self {
        Self { y: top, height: bottom - top, ..self }
    }

    /// Whether it has no pixels.
    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// The column and row of each character cell that it touches.
    pub fn characters(self) -> impl Iterator<Item = (i32, i32)> {
        let rows = self.y.div_euclid(ROW)..(self.bottom() + 1).div_euclid(ROW);
        rows.flat_map(move |row| (self.x..self.right()).map(move |x| (x, row)))
    }

    /// The first column beyond it.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first line of pixels below it.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// The part that is also in `other`. If there is none, its width or height is 0 or less.
    pub fn within(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self {
            x,
            y,
            width: self.right().min(other.right()) - x,
            height: self.bottom().min(other.bottom()) - y,
        }
    }

    /// The character cells that it touches.
    pub fn cells(self) -> Rect {
        let [x, y, right, bottom] =
            [self.x, self.y / ROW, self.right(), (self.bottom() + 1) / ROW].map(|edge| edge.max(0) as u16);
        Rect::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y))
    }
}

impl From<Rect> for PixelRect {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x: x.into(), y: ROW * i32::from(y), width: width.into(), height: ROW * i32::from(height) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_row_touches_the_whole_row() {
        assert_eq!(PixelRect { x: 3, y: 1, width: 4, height: 2 }.cells(), Rect::new(3, 0, 4, 2));
        assert_eq!(PixelRect { x: -2, y: -3, width: 4, height: 5 }.cells(), Rect::new(0, 0, 2, 1));
        assert_eq!(PixelRect::from(Rect::new(1, 2, 3, 4)).cells(), Rect::new(1, 2, 3, 4));
    }
}
