//! What the host marks on a board: the cursor, the selection of a drag, a preview and a hint.
//!
//! Each has to stand out whatever is on the cell, and whatever the terminal can show.

use super::clues;
use super::geometry::Geometry;
use super::painter::Painter;
use super::shapes::{draw_small_label, middle_row, picture};
use super::tile::foreground;
use crate::engine::{Button, Cell, Direction, Input, Shape, Spot};
use crate::mods::Rgb;
use crate::session::PreviewCell;
use crate::tui::paint::{BLACK, Canvas, Palette, PixelRect, ROW, WHITE, arrow, contrast, distance, mix};

/// How far the clues in line with the cursor are tinted.
const CLUE_TINT: f32 = 0.22;
/// A hinted move is shown by three arrows, which are this many columns apart if they stand side by side.
const ARROW_SPACING: i32 = 3;
/// How many pixels the box behind those arrows extends beyond the middle one, sideways and vertically.
const WIDE_ARROW_BOX: (i32, i32) = (5, 0);
const TALL_ARROW_BOX: (i32, i32) = (1, 4);
/// The arrows of a slanting move are the board's width divided by this away from its corner.
const CORNER_DISTANCE_DIVISOR: i32 = 8;
/// A hint is green. The next colour in the list is used where the one before it would be hard to see.
const HINT_COLOURS: [Rgb; 4] = [Rgb::hex(0x0a9648), Rgb::hex(0x4dffa0), Rgb::hex(0x1457e6), WHITE];
/// A hint for another button than the left one often means the opposite, like a flag, so it is never green.
const OTHER_BUTTON_COLOURS: [Rgb; 4] = [Rgb::hex(0xd81e5b), Rgb::hex(0xff7ab8), Rgb::hex(0x8a1fd1), BLACK];
/// The cells that a hint's reason rests on are blue, which is neither a cell to play nor one to avoid.
const EVIDENCE_COLOURS: [Rgb; 4] = [Rgb::hex(0x2a9df4), Rgb::hex(0x9fdcff), Rgb::hex(0x8a1fd1), WHITE];
/// The cursor has the theme's accent colour, or one of these where that would be hard to see.
const SPARE_CURSOR_COLOURS: [Rgb; 3] = [Rgb::hex(0xffd21f), Rgb::hex(0xff4fd8), WHITE];
/// A colour is hard to see on a background that is closer to it than this.
const LEAST_DISTANCE: u32 = 150;
/// On a dark background, a colour also needs this much contrast.
const LEAST_CONTRAST_ON_DARK: f32 = 4.5;
/// A background counts as dark if its contrast with white is more than this.
const DARK_CONTRAST: f32 = 12.0;
/// How far a tile's colours move towards a highlight's, if the tint is all that shows the highlight.
const STRONG_TINT: f32 = 0.65;
/// How far they move in the cells that a drag passes over.
const LIGHT_TINT: f32 = 0.3;

/// Everything that can be highlighted at once.
#[derive(Clone, Debug, Default)]
pub struct Highlights {
    /// The cursor, which is on a cell or in the margin.
    pub cursor: Option<Spot>,
    /// Where a drag began, and where it is now.
    pub selection: Option<(Cell, Cell)>,
    /// The input that a hint suggests.
    pub hint: Option<Input>,
    /// The cells that the reason for a hint rests on.
    pub evidence: Vec<Cell>,
    /// What the input that the player is about to make would change.
    pub preview: Vec<PreviewCell>,
}

impl Highlights {
    pub(super) fn draw(&self, canvas: &mut Canvas, painter: Painter) {
        for &cell in &self.evidence {
            Highlight::Evidence.draw_on_cell(canvas, painter, cell);
        }
        let hinted = self.hint.as_ref().and_then(|hint| draw_hint(canvas, painter, hint));
        if let Some((from, to)) = self.selection {
            draw_drag(canvas, painter, Highlight::Selection, from, to);
        }
        let Some(spot) = self.cursor else { return };
        let cell = spot.cell(painter.scene.size);
        if let Some(cell) = cell {
            light_clues(canvas, painter, cell);
        }
        // In colour, the cursor would cover a hint on the same spot.
        if hinted == Some(spot) && !canvas.palette.is_mono() {
            return;
        }
        match cell {
            Some(cell) => Highlight::Cursor.draw_on_cell(canvas, painter, cell),
            None => Highlight::Cursor.draw_in_margin(canvas, painter, spot),
        }
        // The cursor's outline has covered the hint's brackets, which show which button to press.
        if let Some(hint) = self.hint.as_ref().filter(|_| hinted == Some(spot)) {
            draw_hint(canvas, painter, hint);
        }
    }
}

/// Draws a hint, and returns the spot where its input starts, if it has one.
fn draw_hint(canvas: &mut Canvas, painter: Painter, hint: &Input) -> Option<Spot> {
    let highlight = match *hint {
        Input::Click(_, button) | Input::Drag(.., button) if button != Button::Left => {
            Highlight::OtherButtonHint
        }
        _ => Highlight::Hint,
    };
    let spot = match *hint {
        Input::Action(_) | Input::Type(_) | Input::Tick => return None,
        Input::Move(direction) => {
            draw_move_arrows(canvas, painter.geometry, direction);
            return None;
        }
        Input::Drag(from, to, _) => {
            draw_drag(canvas, painter, highlight, from, to);
            highlight.draw_on_cell(canvas, painter, to);
            draw_arrow(canvas, painter, from, to);
            return Some(from.into());
        }
        Input::Click(spot, _) => spot,
        Input::Write { cell, .. } => cell.into(),
    };
    match spot.cell(painter.scene.size) {
        Some(cell) => highlight.draw_on_piece(canvas, painter, cell),
        None => highlight.draw_in_margin(canvas, painter, spot),
    }
    Some(spot)
}

/// Highlights the piece at `from`, and lightly tints the cells between there and `to`.
fn draw_drag(canvas: &mut Canvas, painter: Painter, highlight: Highlight, from: Cell, to: Cell) {
    let (palette, scene) = (canvas.palette, painter.scene);
    let piece = scene.piece(from);
    for (cell, _) in painter.tiles() {
        if !is_between(cell, from, to, scene.style.shape) || cell == to || piece.contains(&cell) {
            continue;
        }
        if palette.has_true_colour() {
            highlight.tint(canvas, painter, cell, LIGHT_TINT);
        } else {
            highlight.draw_on_cell(canvas, painter, cell);
        }
    }
    highlight.draw_on_piece(canvas, painter, from);
}

/// Whether `cell` is in the rectangle with these corners. On a hex board, whether it is on a shortest path.
fn is_between(cell: Cell, from: Cell, to: Cell, shape: Shape) -> bool {
    let spans =
        |axis: fn(Cell) -> usize| (axis(from).min(axis(to))..=axis(from).max(axis(to))).contains(&axis(cell));
    spans(|cell| cell.x) && spans(|cell| cell.y) && (shape == Shape::Square || spans(|cell| cell.x + cell.y))
}

/// Shows at `to` which way a drag goes, unless that would cover something.
fn draw_arrow(canvas: &mut Canvas, painter: Painter, from: Cell, to: Cell) {
    if !painter.shows(to) || painter.scene.tile(to).art.is_some() || painter.scene.tile(to).is_marked() {
        return;
    }
    let (start, tile) = (painter.geometry.tile(from), painter.geometry.tile(to));
    let way = (i64::from(tile.x - start.x).signum(), i64::from(tile.y - start.y).signum());
    let (x, row) = (tile.x + (tile.width - 1) / 2, middle_row(tile));
    if let Some(direction) = Direction::ALL.into_iter().find(|direction| direction.delta() == way) {
        canvas.write(x, row, arrow(direction), canvas.palette.label_on(canvas.colour_at(x, ROW * row)), true);
    }
}

/// Tints the clues of the cursor's row and column, on each side where every line has clues.
fn light_clues(canvas: &mut Canvas, painter: Painter, cell: Cell) {
    let palette = canvas.palette;
    for margin in clues::margins(painter).into_iter().filter(|margin| margin.is_in_line_with(cell)) {
        if palette.has_true_colour() && painter.scene.clues(margin.side).iter().all(|clues| !clues.is_empty())
        {
            canvas.recolour(margin.rect, |old| mix(old, palette.theme.accent, CLUE_TINT));
        }
    }
}

/// Draws arrows on the edge that `direction` leads to.
fn draw_move_arrows(canvas: &mut Canvas, geometry: &Geometry, direction: Direction) {
    let direction = geometry.spacing.shape.as_drawn(direction);
    let (frame, extent) = (PixelRect::from(geometry.frame.cells()), PixelRect::from(geometry.extent.cells()));
    let (across, down) = direction.delta();
    let (dx, dy) = if down == 0 { TALL_ARROW_BOX } else { WIDE_ARROW_BOX };
    let x = match (across, down) {
        (0, _) => frame.x + frame.width / 2,
        (-1, 0) => extent.x - 1 - dx,
        (_, 0) => extent.right() + dx,
        (-1, _) => frame.x + frame.width / CORNER_DISTANCE_DIVISOR,
        _ => frame.right() - 1 - frame.width / CORNER_DISTANCE_DIVISOR,
    };
    let x = x.min(i32::from(canvas.area().right()) - 1 - dx).max(dx);
    let row = match down {
        0 => (frame.y + frame.height / 2) / ROW,
        -1 => (extent.y / ROW - 1).max(0),
        _ => extent.bottom() / ROW,
    };
    let accent = canvas.palette.theme.accent;
    canvas.fill(PixelRect { x, y: ROW * row, width: 1, height: ROW }.grown(dx, dy), accent);
    for along in -1..=1 {
        let (x, row) = if down == 0 { (x, row + along) } else { (x + ARROW_SPACING * along, row) };
        canvas.write(x, row, arrow(direction), canvas.palette.label_on(accent), true);
    }
}

/// Why a cell stands out.
#[derive(Clone, Copy, PartialEq)]
enum Highlight {
    Cursor,
    Selection,
    Hint,
    OtherButtonHint,
    Evidence,
}

impl Highlight {
    /// The first of its colours that is hard to see on the fewest of `backgrounds`.
    fn colour(self, backgrounds: &[Rgb], palette: &Palette) -> Rgb {
        let [first, second, third] = SPARE_CURSOR_COLOURS;
        let colours = match self {
            Self::Hint => HINT_COLOURS,
            Self::OtherButtonHint => OTHER_BUTTON_COLOURS,
            Self::Evidence => EVIDENCE_COLOURS,
            Self::Cursor | Self::Selection => [palette.theme.accent, first, second, third],
        };
        let is_lost = |colour: Rgb, bg: Rgb| {
            let is_dark = contrast(WHITE, bg) > DARK_CONTRAST;
            distance(colour, bg) < LEAST_DISTANCE
                || (is_dark && contrast(colour, bg) < LEAST_CONTRAST_ON_DARK)
        };
        let losses = |&colour: &Rgb| {
            backgrounds.iter().filter(|&&bg| is_lost(palette.shown(colour), palette.shown(bg))).count()
        };
        colours.into_iter().min_by_key(losses).unwrap_or(BLACK)
    }

    /// The brackets that show it on both sides of a label.
    fn brackets(self) -> [&'static str; 2] {
        match self {
            Self::Cursor => ["[", "]"],
            Self::Selection => ["(", ")"],
            Self::Hint => [">", "<"],
            Self::OtherButtonHint => ["!", "!"],
            Self::Evidence => ["*", "*"],
        }
    }

    fn draw_on_cell(self, canvas: &mut Canvas, painter: Painter, cell: Cell) {
        self.draw(canvas, painter, cell, &[]);
    }

    /// Highlights `cell` and all cells that are joined to it, as one shape.
    fn draw_on_piece(self, canvas: &mut Canvas, painter: Painter, cell: Cell) {
        for cell in painter.scene.piece(cell) {
            let is_joined = |&side: &Direction| painter.scene.joined(cell, side).is_some();
            let open: Vec<_> = Direction::STRAIGHT.into_iter().filter(is_joined).collect();
            self.draw(canvas, painter, cell, &open);
        }
    }

    fn draw_in_margin(self, canvas: &mut Canvas, painter: Painter, spot: Spot) {
        let palette = canvas.palette;
        let Some(margin) =
            clues::margins(painter).into_iter().find(|margin| margin.spot(painter.scene) == spot)
        else {
            return;
        };
        if palette.is_mono() {
            self.draw_without_colour(canvas, margin.rect, false);
        } else {
            let colour = self.colour(&[palette.theme.background], palette);
            canvas.recolour(margin.rect, |_| colour);
        }
    }

    /// Draws a ring in the gap round `cell`, except on its `open` sides. If there is no gap, it marks the tile
    /// itself.
    fn draw(self, canvas: &mut Canvas, painter: Painter, cell: Cell, open: &[Direction]) {
        if !painter.shows(cell) {
            return;
        }
        let (palette, spacing, tile) =
            (canvas.palette, painter.geometry.spacing, painter.geometry.tile(cell));
        let sprite = painter.scene.tile(cell);
        let layers = || painter.scene.floor(cell).into_iter().chain([sprite]);
        let bg = painter.colour(sprite, cell, palette);
        canvas.clipped(painter.geometry.clip(), |canvas| {
            if spacing.is_thin(cell) {
                self.draw_on_thin_cell(canvas, tile);
            } else if palette.is_mono() {
                self.draw_without_colour(
                    canvas,
                    tile,
                    !spacing.touches() || painter.renderer(cell).outlines(sprite),
                );
            } else if !spacing.touches() {
                let colour = self.colour(&[bg, palette.theme.board], palette);
                for &side in spacing.shape.directions().iter().filter(|side| !open.contains(side)) {
                    spacing.fill_gap(canvas, tile, side, colour);
                }
            } else if let Some(lined) = layers().find(|sprite| sprite.has_lines()) {
                // It goes behind the lines, so that it hides neither their colour nor where they lead.
                let colour = self.colour(&[bg, foreground(lined, palette, bg)], palette);
                for strip in spacing.tile_shape.strips(tile) {
                    canvas.recolour(strip, |old| if old == bg { colour } else { old });
                }
            } else if !spacing.is_line() && layers().any(|sprite| picture(sprite, tile, palette).is_some()) {
                self.draw_frame(canvas, painter, tile);
            } else {
                self.draw_as_tint(canvas, painter, cell);
            }
        });
    }

    /// An edge or a corner has no room for a ring or for two brackets.
    fn draw_on_thin_cell(self, canvas: &mut Canvas, tile: PixelRect) {
        let palette = canvas.palette;
        if !palette.is_mono() {
            let colour = self.colour(&[canvas.colour_at(tile.x, tile.y), palette.bare_cell], palette);
            let part = if palette.has_tints() { STRONG_TINT } else { 1.0 };
            canvas.recolour(tile, |old| mix(old, colour, part));
        } else if self == Self::Cursor {
            canvas.recolour(tile, |_| WHITE);
        } else {
            draw_small_label(canvas, self.brackets()[0], tile, WHITE, true);
        }
    }

    /// Draws a frame round a picture. Like a border, it takes the last pixels of this tile and of the tiles left and
    /// above.
    fn draw_frame(self, canvas: &mut Canvas, painter: Painter, tile: PixelRect) {
        let thickness = if canvas.palette.has_pixels() { 1 } else { ROW };
        let frame = PixelRect {
            x: tile.x - 1,
            width: tile.width + 1,
            ..tile.between(tile.y - thickness, tile.bottom())
        };
        let frame = frame.intersection(painter.geometry.frame);
        let sides = [
            PixelRect { height: thickness, ..frame },
            frame.between(frame.bottom() - thickness, frame.bottom()),
            PixelRect { width: 1, ..frame },
            PixelRect { x: frame.right() - 1, width: 1, ..frame },
        ];
        // The frame has to contrast with the picture. The last pixels are left out, since they may hold a neighbour's
        // frame.
        let inside = PixelRect { width: tile.width - 1, ..tile.between(tile.y, tile.bottom() - thickness) };
        let under: Vec<_> = inside.characters().map(|(x, row)| canvas.colour_at(x, ROW * row)).collect();
        let colour = self.colour(&under, canvas.palette);
        for side in sides {
            canvas.fill_around_text(side, colour);
        }
    }

    fn draw_as_tint(self, canvas: &mut Canvas, painter: Painter, cell: Cell) {
        let (spacing, tile, sprite) =
            (painter.geometry.spacing, painter.geometry.tile(cell), painter.scene.tile(cell));
        if canvas.palette.has_tints() {
            self.tint(canvas, painter, cell, STRONG_TINT);
        } else {
            // If only its colour shows what a tile is, half of it has to keep that colour.
            let is_halved = !sprite.is_marked() && !sprite.is_transparent();
            let covered = if is_halved { PixelRect { width: tile.width / 2, ..tile } } else { tile };
            canvas.clipped(covered, |canvas| self.tint(canvas, painter, cell, 1.0));
        }
        // Among tiles of many colours, a tinted tile would look like just another colour.
        let needs_brackets =
            spacing.is_line() || !(sprite.is_transparent() || painter.scene.style.has_pencil);
        let (row, ends) = (middle_row(tile), [tile.x, tile.right() - 1]);
        if self == Self::Cursor && needs_brackets && ends.iter().all(|&x| canvas.is_blank(x, row)) {
            for (x, bracket) in ends.into_iter().zip(self.brackets()) {
                canvas.write(x, row, bracket, canvas.palette.label_on(canvas.colour_at(x, ROW * row)), true);
            }
        }
    }

    /// Moves the colours of `cell` that `part` of the way towards the highlight's.
    fn tint(self, canvas: &mut Canvas, painter: Painter, cell: Cell, part: f32) {
        let (geometry, palette) = (painter.geometry, canvas.palette);
        let colour = self.colour(&[painter.colour(painter.scene.tile(cell), cell, palette)], palette);
        for strip in geometry.spacing.tile_shape.strips(geometry.tile(cell)) {
            canvas.recolour(strip.intersection(geometry.clip()), |old| mix(old, colour, part));
        }
    }

    fn draw_without_colour(self, canvas: &mut Canvas, tile: PixelRect, has_room_for_outline: bool) {
        match self {
            Self::Cursor if has_room_for_outline => return canvas.outline(tile, WHITE, true),
            Self::Cursor => canvas.recolour(tile, |old| if old == WHITE { BLACK } else { WHITE }),
            _ => {}
        }
        let (row, [left, right]) = (middle_row(tile), self.brackets());
        if has_room_for_outline || canvas.is_blank(tile.x, row) {
            canvas.write(tile.x, row, left, WHITE, true);
        }
        // One bracket has to be there, even if it covers the end of a label. An inverted block is clear without.
        if self != Self::Cursor || tile.height <= ROW || canvas.is_blank(tile.right() - 1, row) {
            canvas.write(tile.right() - 1, row, right, WHITE, true);
        }
    }
}
