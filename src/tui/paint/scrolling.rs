//! What a scroll bar shows.

use std::ops::Range;

/// The part of a bar's `length` that stands for `shown` lines out of `all`, from `first` on. Empty if all are shown.
pub fn thumb(length: i32, first: i32, shown: i32, all: i32) -> Range<i32> {
    let length = if shown < all { length } else { 0 };
    first * length / all..((first + shown) * length + all - 1) / all
}
