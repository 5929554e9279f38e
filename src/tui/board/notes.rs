//! Shares out a tile's rows among its corner, its label and its note.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::brush::Brush;
use super::painter::Painter;
use crate::engine::Cell;
use crate::session::Sprite;
use crate::tui::paint::{PixelRect, ROW, ellipsis, wrap};

/// Small text, and the column and row where it starts.
pub type Snippet = (i32, i32, String);

/// Where the text of one tile goes.
pub struct Writing {
    /// The label is in the middle of this.
    pub label: PixelRect,
    pub corner: Option<Snippet>,
    pub note: Vec<Snippet>,
    is_corner_cut: bool,
    is_note_cut: bool,
}

impl Writing {
    /// For `face` in `tile`.
    pub fn new(brush: &Brush, face: &Sprite, tile: PixelRect) -> Self {
        let (corner, spacing) = (brush.corner(face), brush.spacing);
        let outline = i32::from(brush.outlines(face));
        let overlap = i32::from(spacing.width > spacing.pitch_x);
        let trunk = spacing.form.trunk(tile).grown(-outline - overlap, 0);
        let mut rows = (trunk.y + 1).div_euclid(ROW)..trunk.bottom().div_euclid(ROW);
        let label = tile.grown(-outline, -ROW * outline);
        let mut writing =
            Self { label, corner: None, note: Vec::new(), is_corner_cut: false, is_note_cut: false };
        let (has_label, has_rows) = (!face.label.is_blank(), rows.len() > 1);

        // A label that has to share the only row keeps its place.
        let beside_label = (trunk.width - face.label.width() as i32) / 2 - 1;
        let corner_width = if has_rows || !has_label { trunk.width } else { beside_label.max(0) };
        writing.is_corner_cut = corner.width() as i32 > corner_width;
        if !corner.is_empty() && (has_rows || !has_label || !writing.is_corner_cut) {
            writing.corner = Some((trunk.x, rows.start, ellipsis(corner, corner_width as usize)));
        }
        // Labels stay in line with each other, whichever tiles have a corner.
        if brush.has_corners && has_rows {
            writing.label = label.between(ROW * (rows.start + 1), label.bottom().min(trunk.bottom()));
        }
        if face.note.is_empty() {
            return writing;
        }

        let is_below_corners = brush.has_corners
            && places(brush.symbols.len(), trunk.width, rows.len().saturating_sub(1)).is_some();
        rows.start += i32::from(!corner.is_empty() || is_below_corners || (brush.has_corners && has_label));
        if has_label {
            rows.start = (rows.start + 1).max(rows.end - 1);
            writing.label = writing.label.between(writing.label.y, ROW * rows.start);
        }
        match in_places(&face.note, brush.symbols, trunk, &rows) {
            Some(note) => writing.note = note,
            None => (writing.note, writing.is_note_cut) = as_text(&face.note, trunk, rows),
        }
        writing
    }
}

/// Those of the label, the corner and the note of `cell` that are not shown in full.
pub fn hidden(painter: Painter, cell: Cell) -> Vec<String> {
    let (brush, tile) = (painter.brush(cell), painter.scene.tile(cell));
    let is_bare = tile.is_transparent() && !tile.is_marked() && tile.corner.is_empty();
    let face = painter.scene.floor(cell).filter(|_| is_bare).unwrap_or(tile);
    let writing = Writing::new(&brush, face, painter.geometry.tile(cell));
    let is_label_cut = face.art.is_none() && face.label.width() as i32 > brush.label_width(face);
    let texts = [
        is_label_cut.then(|| face.label.text()),
        writing.is_corner_cut.then(|| brush.corner(face).to_owned()),
        writing.is_note_cut.then(|| face.note.clone()),
    ];
    texts.into_iter().flatten().collect()
}

/// The columns and rows of the squarest grid for `count` symbols that fits, if any does.
fn places(count: usize, width: i32, rows: usize) -> Option<(i32, i32)> {
    let mut grids =
        (count.isqrt().min(rows).max(1)..=rows).map(|rows| (count.div_ceil(rows) as i32, rows as i32));
    grids.find(|&(columns, _)| (1..=width).contains(&columns))
}

/// Each character of `note` in the place of its symbol. `None` if one is no symbol, or if there is no room.
fn in_places(note: &str, symbols: &[char], tile: PixelRect, rows: &Range<i32>) -> Option<Vec<Snippet>> {
    let (columns, lines) = places(symbols.len(), tile.width, rows.len())?;
    let step = if 2 * columns <= tile.width { 2 } else { 1 };
    let left = tile.x + (tile.width - (columns - 1) * step - 1) / 2;
    let top = rows.start + (rows.len() as i32 - lines) / 2;
    let placed = |character: char| {
        let index = symbols.iter().position(|&symbol| symbol == character)? as i32;
        let text = Some(character.to_string()).filter(|text| text.width() as i32 <= step)?;
        Some((left + index % columns * step, top + index / columns, text))
    };
    note.chars().filter(|&character| character != ' ').map(placed).collect()
}

/// `note` in the middle of `rows`, and whether some of it is left out.
fn as_text(note: &str, tile: PixelRect, rows: Range<i32>) -> (Vec<Snippet>, bool) {
    let width = tile.width as usize;
    let mut lines = wrap(note, width);
    let is_cut = lines.len() > rows.len();
    lines.truncate(rows.len());
    if is_cut && let Some(last) = lines.last_mut() {
        *last = ellipsis(&format!("{last}…"), width);
    }
    let top = rows.start + (rows.len() - lines.len()) as i32 / 2;
    let centred = |(row, line): (i32, String)| (tile.x + (tile.width - line.width() as i32) / 2, row, line);
    ((top..).zip(lines).map(centred).collect(), is_cut)
}
