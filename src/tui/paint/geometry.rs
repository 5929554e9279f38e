//! Rectangles on the screen: in pixels, which are finer than its character cells, and helpers for laying out text.

use std::ops::Range;

use ratatui::layout::{Margin, Rect};

/// The height of a row of text, in pixels.
pub const ROW: i32 = 2;

/// A rectangle of pixels. A pixel is one column wide and half a row high, which makes it about square.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PixelRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl PixelRect {
    /// Grows it on every side, or shrinks it for a negative amount.
    pub fn grown(self, dx: i32, dy: i32) -> Self {
        Self { x: self.x - dx, y: self.y - dy, width: self.width + 2 * dx, height: self.height + 2 * dy }
    }

    /// Moves it right and down.
    pub fn moved(self, (dx, dy): (i32, i32)) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// The same columns, from the pixel row `top` to just above `bottom`.
    pub fn between(self, top: i32, bottom: i32) -> Self {
        Self { y: top, height: bottom - top, ..self }
    }

    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// The column and row of each character cell that it touches.
    pub fn characters(self) -> impl Iterator<Item = (i32, i32)> {
        let rows = self.y.div_euclid(ROW)..(self.bottom() + 1).div_euclid(ROW);
        rows.flat_map(move |row| (self.x..self.right()).map(move |x| (x, row)))
    }

    /// The first column to the right of it.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first row of pixels below it.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// The part that is also in `other`. If they do not overlap, its width or height is 0 or less.
    pub fn intersection(self, other: Self) -> Self {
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

/// Splits `area` into its first `rows` rows, or as many as it has, and the rest.
pub fn split_top(area: Rect, rows: u16) -> [Rect; 2] {
    let rows = rows.min(area.height);
    [Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area }]
}

/// Splits `area` into the rest and its last `rows` rows.
pub fn split_bottom(area: Rect, rows: u16) -> [Rect; 2] {
    split_top(area, area.height.saturating_sub(rows))
}

/// A rectangle of at most this size in the middle of `area`. Unlike `Rect::centered`, it rounds up and to the left,
/// as centred text does.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// `area` without `columns` columns on either side.
pub fn padded(area: Rect, columns: u16) -> Rect {
    area.inner(Margin::new(columns, 0))
}

/// The thumb of a scroll bar that is `length` long, when `shown` lines out of `all` are in view from `first` on. It
/// is empty if all lines are in view.
pub fn thumb(length: i32, first: i32, shown: i32, all: i32) -> Range<i32> {
    let length = if shown < all { length } else { 0 };
    first * length / all..((first + shown) * length + all - 1) / all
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
