//! What a player works with beside the board: the boxes of the mod's panel, and under them the keypad.

use crate::mods::{Action, Manifest};
use crate::native::config::Key;
use crate::session::{Scene, TileBox};
use crate::tui::board::{box_size, draw_box_tiles};
use crate::tui::keymap::KeySource::Reserved;
use crate::tui::keymap::{KeyCommand, key_name};
use crate::tui::paint::{Alignment, Canvas, PixelRect, Rect, StyledText, Tone, split_bottom, split_top};

/// The tiles in the boxes grow by one row for this many rows of the window.
const ROWS_PER_ZOOM: u16 = 12;
/// At zoom 0, a box has no rim and its tiles are one row high. From 1 on it has a rim, and the zoom is the height of
/// its tiles in rows.
const MOST_ZOOM: u16 = 4;
const LONGEST_TITLE: u16 = 16;
const BOX_GAP: u16 = 1;
/// The key that shows the boxes that there was no room for.
const NEXT_PAGE_KEY: Key = Key::Function(3);
/// The columns that a key of the keypad takes, with the gap after it.
const KEY_PITCH: u16 = 4;
/// The same in a keypad that is at least `COLUMNS_FOR_WIDE_KEYS` wide.
const WIDE_KEY_PITCH: u16 = 6;
const COLUMNS_FOR_WIDE_KEYS: u16 = 29;

/// The panel and the keypad in one frame.
pub struct Tools<'a> {
    pub scene: &'a Scene,
    pub panel: &'a mut PanelLayout,
    pub keypad: Option<&'a Keypad>,
    /// A click on a box plays its action only if that is one of these.
    pub actions: &'a [Action],
}

impl Tools<'_> {
    /// The rows that the board has to leave for the tools at this width, if that is wide enough at all.
    pub fn reserved_height(&self, width: u16) -> Option<u16> {
        Some(flow_height(self.panel.reserved.iter().copied(), width)? + self.keypad_height(width, false))
    }

    /// The rows that the tools take at their largest within `width` and `rows`, if they fit at all.
    pub fn height_within(&self, width: u16, rows: u16) -> Option<u16> {
        [true, false].into_iter().find_map(|are_keys_apart| {
            let keypad = self.keypad_height(width, are_keys_apart);
            Some(self.best_zoom(width, rows.checked_sub(keypad)?)?.1 + keypad)
        })
    }

    /// Draws the tools from the top of `area`.
    pub fn draw(self, canvas: &mut Canvas, area: Rect) {
        let room = area.height.saturating_sub(self.keypad_height(area.width, false));
        let (zoom, rows) = self.best_zoom(area.width, room).unzip();
        let [top, rest] = split_top(area, rows.unwrap_or(room));
        self.panel.next = None;
        let (first, places) = match zoom {
            Some(zoom) => (0, flow(self.panel.largest[usize::from(zoom)].iter().copied(), top, BOX_GAP)),
            None => self.panel.paginate(canvas, top, &self.scene.panel),
        };
        for (shown, place) in self.scene.panel[first..].iter().zip(places) {
            let place = place.intersection(top);
            draw_box(canvas, place, shown, zoom.unwrap_or(0), self.scene.style.gap);
            if let Some(action) =
                self.actions.iter().find(|action| Some(&action.name) == shown.action.as_ref())
            {
                canvas.button(place, Key::Char(action.key));
            }
        }
        if let Some(keypad) = self.keypad {
            keypad.draw(canvas, rest);
        }
    }

    /// The largest zoom at which all boxes fit in `width` and `rows`, and the rows that they take at it.
    fn best_zoom(&self, width: u16, rows: u16) -> Option<(u16, u16)> {
        let usual = self.panel.window.height / ROWS_PER_ZOOM;
        // A single row of tiles, like the next card, can afford to be larger.
        let is_one_row = matches!(&self.scene.panel[..], [only] if only.rows.len() == 1) && usual >= 2;
        (0..=(usual + u16::from(is_one_row)).clamp(1, MOST_ZOOM)).rev().find_map(|zoom| {
            let height = flow_height(self.panel.largest[usize::from(zoom)].iter().copied(), width)?;
            (height <= rows).then_some((zoom, height))
        })
    }

    fn keypad_height(&self, width: u16, are_keys_apart: bool) -> u16 {
        self.keypad.map_or(0, |keypad| keypad.height(width, are_keys_apart))
    }
}

/// The columns and rows of a box.
type BoxSize = (u16, u16);

/// What is remembered about the panel during one game. Each box keeps the largest size that it has had, so that the
/// boxes seldom move.
#[derive(Default)]
pub struct PanelLayout {
    /// For each zoom, the largest size that each box has had.
    largest: [Vec<BoxSize>; MOST_ZOOM as usize + 1],
    /// The sizes that the board has left room for, and the window that this was decided in.
    reserved: Vec<BoxSize>,
    window: Rect,
    /// If the boxes do not all fit: the first one on this page, and the first one on the next.
    first: usize,
    next: Option<usize>,
}

impl PanelLayout {
    /// Records the sizes of `boxes`. Call it before each frame is laid out.
    pub fn measure(&mut self, boxes: &[TileBox], window: Rect) {
        for (zoom, largest) in (0..).zip(&mut self.largest) {
            largest.resize(largest.len().max(boxes.len()), (0, 0));
            for (most, (width, height)) in largest.iter_mut().zip(box_sizes(boxes, zoom)) {
                *most = (most.0.max(width), most.1.max(height));
            }
        }
        if std::mem::replace(&mut self.window, window) != window {
            self.reserve_again();
        }
    }

    /// Makes the board leave room for the boxes as large as they have become.
    pub fn reserve_again(&mut self) {
        self.reserved.clone_from(&self.largest[0]);
    }

    /// Whether one of `boxes` is too large for `area`, even on a page of its own.
    pub fn is_outgrown(boxes: &[TileBox], area: Rect) -> bool {
        box_sizes(boxes, 0).any(|(width, height)| width > area.width || height > area.height)
    }

    /// The command for [`next_page`](Self::next_page), if there is more than one page.
    pub fn command<A>(&self, action: A) -> Option<KeyCommand<A>> {
        self.next
            .map(|_| KeyCommand::new("the other boxes of the panel").on([Reserved(NEXT_PAGE_KEY)], action))
    }

    /// Shows the boxes that the last frame had no room for.
    pub fn next_page(&mut self) {
        self.first = self.next.unwrap_or(0);
    }

    /// Lays the boxes out at their present sizes. If they still do not all fit, it shows one page of them, and the
    /// key for the next. Returns the first box that is shown, and the places from there on.
    fn paginate(&mut self, canvas: &mut Canvas, area: Rect, boxes: &[TileBox]) -> (usize, Vec<Rect>) {
        if flow_height(box_sizes(boxes, 0), area.width).is_some_and(|height| height <= area.height)
            || boxes.len() <= 1
        {
            self.first = 0;
            return (0, flow(box_sizes(boxes, 0), area, BOX_GAP));
        }
        self.first = self.first.min(boxes.len() - 1);
        let [room, row] = split_bottom(area, 1);
        let mut places = flow(box_sizes(&boxes[self.first..], 0), room, BOX_GAP);
        places.truncate(places.iter().take_while(|place| place.bottom() <= room.bottom()).count().max(1));
        self.next = Some((self.first + places.len()) % boxes.len());
        let others = format!(" {} more", boxes.len() - places.len());
        canvas.print(
            row,
            Alignment::Center,
            &Tone::Strong.text(key_name(NEXT_PAGE_KEY)).and(Tone::Accent, others),
        );
        canvas.button(row, NEXT_PAGE_KEY);
        (self.first, places)
    }
}

fn title(shown: &TileBox) -> StyledText {
    Tone::Muted.text(&shown.title).fitted(LONGEST_TITLE)
}

fn box_sizes(boxes: &[TileBox], zoom: u16) -> impl Iterator<Item = BoxSize> {
    boxes.iter().map(move |shown| {
        let ((width, height), title, rim) = (box_size(shown, zoom.max(1)), title(shown).width(), zoom.min(1));
        (width.max(title).max(1) + 2 * rim, (height + title.min(1).max(rim)).max(1) + rim)
    })
}

fn draw_box(canvas: &mut Canvas, place: Rect, shown: &TileBox, zoom: u16, has_gap: bool) {
    let (title, rim) = (title(shown), zoom.min(1));
    // Half of the rim's last row is left free, to separate the box from what is below.
    let mut body = PixelRect::from(place);
    body.height -= i32::from(rim);
    canvas.fill(body, canvas.palette.panel);
    let [heading, tiles] = split_top(split_bottom(place, rim)[0], title.width().min(1).max(rim));
    canvas.print(heading, Alignment::Center, &title);
    draw_box_tiles(canvas, tiles, shown, zoom.max(1), has_gap);
}

/// The keys for the mouse in a game with symbols: each symbol, the eraser, and the pencil if the game has one.
pub struct Keypad {
    caps: Vec<KeyCap>,
}

struct KeyCap {
    label: StyledText,
    key: Key,
    is_down: bool,
}

impl Keypad {
    /// Returns `None` if the mod has no symbols. A single symbol with a word of its own can be clicked in the footer
    /// instead.
    pub fn new(manifest: &Manifest, has_pencil: bool) -> Option<Self> {
        let has_word = manifest.words.write.as_ref().is_some_and(|word| !word.short.is_empty());
        if manifest.symbols.is_empty() || (manifest.symbols.len() == 1 && has_word) {
            return None;
        }
        let cap = |label: &str, key| KeyCap { label: Tone::Strong.text(label), key, is_down: false };
        let mut caps: Vec<KeyCap> =
            manifest.symbols.iter().map(|&symbol| cap(&symbol.to_string(), Key::of(symbol))).collect();
        caps.push(cap("del", Key::Backspace));
        if let Some(key) = manifest.pencil {
            caps.push(KeyCap { is_down: has_pencil, ..cap(" pencil", Key::Char(key)) });
        }
        Some(Self { caps })
    }

    /// If the keys `are_apart`, they are on a grid, with a column between them and two rows each. Otherwise they are
    /// set like words.
    fn places(&self, area: Rect, are_apart: bool) -> Vec<Rect> {
        let pitch = if area.width >= COLUMNS_FOR_WIDE_KEYS { WIDE_KEY_PITCH } else { KEY_PITCH };
        let size = |cap: &KeyCap| match cap.label.width() {
            width if are_apart => ((width + 1).next_multiple_of(pitch) - 1, 2),
            width => (width + 2, 1),
        };
        flow(self.caps.iter().map(size), area, are_apart.into())
    }

    /// The rows that it takes at this width.
    fn height(&self, width: u16, are_apart: bool) -> u16 {
        self.places(Rect { width, ..Rect::ZERO }, are_apart).last().map_or(0, |last| last.bottom())
    }

    /// Draws it from the top of `area`, with its keys apart if there is room for that.
    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (palette, are_apart) = (canvas.palette, self.height(area.width, true) <= area.height);
        for (cap, place) in self.caps.iter().zip(self.places(area, are_apart)) {
            let place = place.intersection(area);
            let mut rect = PixelRect::from(Rect { height: place.height.min(1), ..place });
            rect.height += i32::from(are_apart && palette.has_pixels());
            canvas.fill(rect, if cap.is_down { palette.theme.accent } else { palette.theme.empty });
            canvas.print(place, Alignment::Center, &cap.label);
            canvas.button(place, cap.key);
        }
    }
}

/// Lays out boxes of these sizes like the words of a paragraph, from the top of `area` and as far down as it takes.
/// Neighbours are `gap` columns apart. Each line is centred, and its boxes get the same height.
fn flow(sizes: impl IntoIterator<Item = (u16, u16)>, area: Rect, gap: u16) -> Vec<Rect> {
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

/// The rows that boxes of these sizes take at this width, or `None` if one of them is wider.
fn flow_height(sizes: impl IntoIterator<Item = (u16, u16)>, width: u16) -> Option<u16> {
    let places = flow(sizes, Rect { width, ..Rect::ZERO }, BOX_GAP);
    let height = places.iter().map(|place| place.bottom()).max().unwrap_or(0);
    places.iter().all(|place| place.width <= width).then_some(height)
}
