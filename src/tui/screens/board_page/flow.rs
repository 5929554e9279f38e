//! Sets boxes in lines, as words are set in a paragraph.

use ratatui::layout::Rect;

/// A place for each width and height, from the top of `area` on and as far down as it takes. Neighbours are
/// `gap` columns apart, and each line is centred and of one height.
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

/// The rows that they take at this width. `None` if one of them is wider.
pub fn height_of(sizes: impl IntoIterator<Item = (u16, u16)>, width: u16, gap: u16) -> Option<u16> {
    let places = flow(sizes, Rect { width, ..Rect::ZERO }, gap);
    let height = places.iter().map(|place| place.bottom()).max().unwrap_or(0);
    places.iter().all(|place| place.width <= width).then_some(height)
}
