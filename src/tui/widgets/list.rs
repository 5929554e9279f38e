//! The selection in a list that may be longer than the window.

use ratatui::layout::{Alignment, Position, Rect};

use super::{padded, take_left};
use crate::config::{Control, Key};
use crate::engine::{Button, Direction};
use crate::tui::paint::{Canvas, Phrase};
use crate::tui::terminal::Event;

#[derive(Default)]
pub struct List {
    pub selected: usize,
    first: usize,
    /// Where it was last drawn.
    area: Rect,
}

impl List {
    /// Takes a list's room from the left of `area`, and leaves the rest for details.
    pub fn take_column(area: &mut Rect) -> Rect {
        let column = take_left(area, if area.width < 36 { area.width } else { (area.width / 3).min(24) });
        take_left(area, 3);
        column
    }

    fn item_at(&self, point: Position) -> Option<usize> {
        self.area.contains(point).then(|| self.first + usize::from(point.y - self.area.y))
    }

    /// Whether this is a click on the item that is selected already.
    pub fn is_chosen_by(&self, event: Event) -> bool {
        matches!(event, Event::Click(point, Button::Left) if self.item_at(point) == Some(self.selected))
    }

    /// Moves the selection among `length` items. Returns whether the input was meant for that.
    pub fn handle(&mut self, event: Event, control: Option<Control>, length: usize) -> bool {
        let page = usize::from(self.area.height);
        let wanted = match (event, control) {
            (Event::Wheel(Direction::Up), _) | (_, Some(Control::Move(Direction::Up))) => {
                self.selected.saturating_sub(1)
            }
            (Event::Wheel(Direction::Down), _) | (_, Some(Control::Move(Direction::Down))) => {
                self.selected + 1
            }
            (Event::Key(Key::PageUp), _) => self.selected.saturating_sub(page),
            (Event::Key(Key::PageDown), _) => self.selected + page,
            (Event::Key(Key::Home), _) => 0,
            (Event::Key(Key::End), _) => length,
            (Event::Click(point, _), _) => match self.item_at(point).filter(|&item| item < length) {
                Some(item) => item,
                None => return false,
            },
            _ => return false,
        };
        self.selected = wanted.min(length.saturating_sub(1));
        true
    }

    /// `item` gives the left and the right part of a row, and is asked only for those in view.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        length: usize,
        has_focus: bool,
        item: impl Fn(usize) -> [Phrase; 2],
    ) {
        let rows = usize::from(area.height.max(1));
        self.area = area;
        self.first = self
            .first
            .min(length.saturating_sub(rows))
            .clamp((self.selected + 1).saturating_sub(rows), self.selected);
        for (row, index) in area.rows().zip(self.first..length) {
            if index == self.selected && has_focus {
                canvas.fill(row, canvas.palette.theme.accent);
            }
            let ([left, right], row) = (item(index), padded(row, 1));
            let rest = Rect { width: row.width.saturating_sub(right.width() + right.width().min(1)), ..row };
            canvas.say(rest, Alignment::Left, &left);
            canvas.say(row, Alignment::Right, &right);
        }
    }
}
