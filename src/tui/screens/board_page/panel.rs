//! The boxes of a mod's panel. Each keeps the largest size that it has had, so that they seldom move.

use ratatui::layout::{Alignment, Rect};

use super::flow::{flow, height_of};
use crate::mods::Action;
use crate::native::config::Key;
use crate::tui::board::BoxView;
use crate::tui::keymap::KeySource::Reserved;
use crate::tui::keymap::{KeyCommand, key_name};
use crate::tui::paint::{Canvas, PixelRect, StyledText, Tone};
use crate::tui::widgets::{split_bottom, split_top};

/// A box is drawn at a zoom. At 0 it is bare, and its tiles are a row high; from 1 on it has a rim, and its tiles
/// are so many rows high.
const MOST_ZOOM: u16 = 4;
const LONGEST_TITLE: u16 = 16;
const GAP: u16 = 1;
/// Turns to the boxes that there was no room for.
const MORE: Key = Key::Function(3);

/// Columns and rows.
type Slot = (u16, u16);

/// What is remembered of the panel during one game.
#[derive(Default)]
pub struct PanelLayout {
    /// For each zoom, the most room that each box has needed.
    largest: [Vec<Slot>; MOST_ZOOM as usize + 1],
    /// What the board has made room for, and in which window.
    planned: Vec<Slot>,
    window: Rect,
    /// Where the boxes do not all fit: the first that is shown, and the first after those.
    first: usize,
    next: Option<usize>,
}

impl PanelLayout {
    /// To be called before each frame is laid out.
    pub fn note(&mut self, boxes: &[BoxView], window: Rect) {
        for (zoom, largest) in (0..).zip(&mut self.largest) {
            largest.resize(largest.len().max(boxes.len()), (0, 0));
            for (most, (width, height)) in largest.iter_mut().zip(slots(boxes, zoom)) {
                *most = (most.0.max(width), most.1.max(height));
            }
        }
        if std::mem::replace(&mut self.window, window) != window {
            self.plan_again();
        }
    }

    /// Has the board make room for the boxes as they have become.
    pub fn plan_again(&mut self) {
        self.planned.clone_from(&self.largest[0]);
    }

    /// The rows that the board has to leave at this width, if that is wide enough at all.
    pub fn planned_height(&self, width: u16) -> Option<u16> {
        height_of(self.planned.iter().copied(), width, GAP)
    }

    /// The same for the boxes at `zoom`, as large as they have been.
    pub fn height(&self, width: u16, zoom: u16) -> Option<u16> {
        height_of(self.largest[usize::from(zoom)].iter().copied(), width, GAP)
    }

    /// Whether `area` is too small for one of `boxes`, even if they took turns.
    pub fn is_outgrown(boxes: &[BoxView], area: Rect) -> bool {
        slots(boxes, 0).any(|(width, height)| width > area.width || height > area.height)
    }

    /// The largest zoom up to `most` at which the boxes fit in so many columns and rows.
    pub fn zoom_for(&self, width: u16, rows: u16, most: u16) -> Option<u16> {
        (0..=most.min(MOST_ZOOM))
            .rev()
            .find(|&zoom| self.height(width, zoom).is_some_and(|height| height <= rows))
    }

    /// The command for [`next_page`](Self::next_page), while that is of use.
    pub fn command<A>(&self, action: A) -> Option<KeyCommand<A>> {
        self.next.map(|_| KeyCommand::new("the other boxes of the panel").on([Reserved(MORE)], action))
    }

    /// Shows the boxes that the last frame had no room for.
    pub fn next_page(&mut self) {
        self.first = self.next.unwrap_or(0);
    }

    /// Draws `boxes` from the top of `area`, at `zoom` if they fit at any. A click on a box that has one of
    /// `actions` presses its key.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        zoom: Option<u16>,
        boxes: &[BoxView],
        actions: &[Action],
    ) {
        self.next = None;
        let (zoom, first, places) = match zoom {
            Some(zoom) => (zoom, 0, flow(self.largest[usize::from(zoom)].iter().copied(), area, GAP)),
            None => {
                let places = self.squeeze(canvas, area, boxes);
                (0, self.first, places)
            }
        };
        for (shown, place) in boxes[first..].iter().zip(places) {
            let place = place.intersection(area);
            draw_box(canvas, place, shown, zoom);
            if let Some(action) = actions.iter().find(|action| Some(&action.name) == shown.action) {
                canvas.button(place, Key::Char(action.key));
            }
        }
    }

    /// Places that are only as large as the boxes are now. If even those do not all fit, they take turns.
    fn squeeze(&mut self, canvas: &mut Canvas, area: Rect, boxes: &[BoxView]) -> Vec<Rect> {
        if height_of(slots(boxes, 0), area.width, GAP).is_some_and(|height| height <= area.height)
            || boxes.len() == 1
        {
            self.first = 0;
            return flow(slots(boxes, 0), area, GAP);
        }
        self.first = self.first.min(boxes.len() - 1);
        let [room, row] = split_bottom(area, 1);
        let mut places = flow(slots(&boxes[self.first..], 0), room, GAP);
        places.truncate(places.iter().take_while(|place| place.bottom() <= room.bottom()).count().max(1));
        self.next = Some((self.first + places.len()) % boxes.len());
        let others = format!(" {} more", boxes.len() - places.len());
        canvas.print(row, Alignment::Center, &Tone::Strong.text(key_name(MORE)).and(Tone::Accent, others));
        canvas.button(row, MORE);
        places
    }
}

fn title(shown: &BoxView) -> StyledText {
    Tone::Muted.text(shown.title).fitted(LONGEST_TITLE)
}

fn slots(boxes: &[BoxView], zoom: u16) -> impl Iterator<Item = Slot> {
    boxes.iter().map(move |shown| {
        let ((width, height), title, rim) = (shown.measure(zoom.max(1)), title(shown).width(), zoom.min(1));
        (width.max(title).max(1) + 2 * rim, (height + title.min(1).max(rim)).max(1) + rim)
    })
}

fn draw_box(canvas: &mut Canvas, place: Rect, shown: &BoxView, zoom: u16) {
    let (title, rim) = (title(shown), zoom.min(1));
    // Half of the rim's last row is left free, to keep it apart from what is below.
    let mut ground = PixelRect::from(place);
    ground.height -= i32::from(rim);
    canvas.fill(ground, canvas.palette.panel);
    let [heading, tiles] = split_top(split_bottom(place, rim)[0], title.width().min(1).max(rim));
    canvas.print(heading, Alignment::Center, &title);
    shown.draw(canvas, tiles, zoom.max(1));
}
