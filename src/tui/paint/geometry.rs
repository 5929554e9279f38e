//! Rectangles on the screen: in character cells for text, and in the finer pixels for shapes.

use std::ops::Range;

/// A character cell, by its column and row from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: u16,
    pub y: u16,
}

/// A rectangle of character cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Rect {
    /// An empty rectangle.
    pub const ZERO: Self = Self::new(0, 0, 0, 0);

    /// The rectangle whose top left cell is at `x` and `y`.
    pub const fn new(x: u16, y: u16, width: u16, height: u16) -> Self {
        Self { x, y, width, height }
    }

    /// The first column to the right of it.
    pub fn right(self) -> u16 {
        self.x.saturating_add(self.width)
    }

    /// The first row below it.
    pub fn bottom(self) -> u16 {
        self.y.saturating_add(self.height)
    }

    /// Whether it has no area.
    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether `point` is inside it.
    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// The part that is also in `other`.
    pub fn intersection(self, other: Self) -> Self {
        PixelRect::from(self).intersection(other.into()).cells()
    }

    /// Moves it into `outer`, and shrinks it if it is larger.
    pub fn moved_into(self, outer: Self) -> Self {
        let (width, height) = (self.width.min(outer.width), self.height.min(outer.height));
        let (x, y) = (self.x.min(outer.right() - width), self.y.min(outer.bottom() - height));
        Self { x: x.max(outer.x), y: y.max(outer.y), width, height }
    }

    /// What is left without that many `columns` and `rows` on each side.
    pub fn inset(self, columns: u16, rows: u16) -> Self {
        match (self.width.checked_sub(2 * columns), self.height.checked_sub(2 * rows)) {
            (Some(width), Some(height)) => Self::new(self.x + columns, self.y + rows, width, height),
            _ => Self::ZERO,
        }
    }

    /// Its rows, from the top.
    pub fn rows(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.y..self.bottom()).map(move |y| Self { y, height: 1, ..self })
    }

    /// Its columns, from the left.
    pub fn columns(self) -> impl Iterator<Item = Self> {
        (self.x..self.right()).map(move |x| Self { x, width: 1, ..self })
    }
}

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

    /// Whether it has no area.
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

/// Splits `area` into its first `columns` columns and, after a `gap`, the rest.
pub fn split_left(area: Rect, columns: u16, gap: u16) -> [Rect; 2] {
    let rest = area.width.saturating_sub(columns + gap);
    [Rect { width: columns.min(area.width), ..area }, Rect { x: area.right() - rest, width: rest, ..area }]
}

/// A rectangle of at most this size in the middle of `area`. It rounds up and to the left, as centred text does.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// `area` without `columns` columns on either side.
pub fn padded(area: Rect, columns: u16) -> Rect {
    area.inset(columns, 0)
}

/// Lays out boxes of these sizes like the words of a paragraph, from the top of `area` and as far down as it takes.
/// Neighbours are `gap` columns apart. Each line is centred, and its boxes get the same height.
pub fn flow(sizes: impl IntoIterator<Item = (u16, u16)>, area: Rect, gap: u16) -> Vec<Rect> {
    let mut lines: Vec<Vec<Rect>> = Vec::new();
    for (width, height) in sizes {
        let after = lines.last().and_then(|line| line.last()).map(|last| (last.right() + gap, last.y));
        match (after, lines.last_mut()) {
            (Some((x, y)), Some(line)) if x + width <= area.right() => {
                line.push(Rect { x, y, width, height })
            }
            (_, above) => {
                let y = above.and_then(|line| line.iter().map(|place| place.bottom()).max());
                lines.push(vec![Rect { x: area.x, y: y.unwrap_or(area.y), width, height }]);
            }
        }
    }
    for line in &mut lines {
        let spare = line.last().map_or(0, |last| area.right().saturating_sub(last.right()));
        let height = line.iter().map(|place| place.height).max().unwrap_or(0);
        for place in line {
            (place.x, place.height) = (place.x + spare / 2, height);
        }
    }
    lines.concat()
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
