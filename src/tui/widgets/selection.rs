//! The selected item of a list or a table that may be far longer than the window.

use std::ops::Range;

use ratatui::layout::{Alignment, Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::{List, ListState};

use crate::engine::Direction;
use crate::native::config::{Control, Key};
use crate::tui::keymap::KeyCommand;
use crate::tui::keymap::KeySource::IfFree;
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, SELECTED, StyledText, Tone, thumb};

/// It also keeps which items are in view, so that a widget is given only those.
#[derive(Default)]
pub struct Selection {
    pub index: usize,
    first: usize,
    /// Where the items were last drawn.
    area: Rect,
}

/// A move of the selection.
#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Items(isize),
    Pages(isize),
    /// To this item, or the last.
    To(usize),
}

impl Selection {
    /// Starts on the item at `index`.
    pub fn at(index: usize) -> Self {
        Self { index, ..Self::default() }
    }

    /// The commands that move it. The first, for up and down, is explained as `help`.
    pub fn commands<A>(help: &str, action: impl Fn(Jump) -> A) -> [KeyCommand<A>; 3] {
        [
            KeyCommand::new(help)
                .bound(Control::Move(Direction::Up), action(Jump::Items(-1)))
                .bound(Control::Move(Direction::Down), action(Jump::Items(1))),
            KeyCommand::new("a page up or down")
                .on([IfFree(Key::PageUp)], action(Jump::Pages(-1)))
                .on([IfFree(Key::PageDown)], action(Jump::Pages(1))),
            KeyCommand::new("the first or the last")
                .on([IfFree(Key::Home)], action(Jump::To(0)))
                .on([IfFree(Key::End)], action(Jump::To(usize::MAX))),
        ]
    }

    fn item_at(&self, point: Position) -> Option<usize> {
        self.area.contains(point).then(|| self.first + usize::from(point.y - self.area.y))
    }

    /// Whether this is a click on the item that is selected already.
    pub fn is_clicked_by(&self, mouse: Mouse) -> bool {
        mouse.left_click().and_then(|point| self.item_at(point)) == Some(self.index)
    }

    /// Where the wheel, or a click on one of `length` items, would move it.
    pub fn jump_for(&self, mouse: Mouse, length: usize) -> Option<Jump> {
        match mouse {
            Mouse::Wheel(Direction::Up) => Some(Jump::Items(-1)),
            Mouse::Wheel(Direction::Down) => Some(Jump::Items(1)),
            _ => self.item_at(mouse.click()?.0).filter(|&item| item < length).map(Jump::To),
        }
    }

    /// Moves it among `length` items.
    pub fn jump(&mut self, jump: Jump, length: usize) {
        let wanted = match jump {
            Jump::Items(items) => self.index.saturating_add_signed(items),
            Jump::Pages(pages) => self.index.saturating_add_signed(pages * self.area.height as isize),
            Jump::To(index) => index,
        };
        self.index = wanted.min(length.saturating_sub(1));
    }

    /// Scrolls as little as it takes to show the selected item in `area`, and returns the items in view.
    pub fn in_view(&mut self, area: Rect, length: usize) -> Range<usize> {
        let rows = usize::from(area.height.max(1));
        self.area = area;
        self.first = self.first.min(length.saturating_sub(rows));
        self.first = self.first.clamp((self.index + 1).saturating_sub(rows), self.index);
        self.first..length.min(self.first + rows)
    }

    /// Draws a list. `item` gives the left and the right part of a row.
    pub fn draw_list(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        length: usize,
        has_focus: bool,
        item: impl Fn(usize) -> [StyledText; 2],
    ) {
        let list = List::new(self.in_view(area, length).map(|index| row(item(index), area.width)));
        let mut state = ListState::default().with_selected(has_focus.then_some(self.index - self.first));
        canvas.render_stateful(list.highlight_style(SELECTED), area, &mut state);
        self.draw_scroll_bar(canvas, length);
    }

    /// Just right of the list, if some of its `length` items are out of view.
    fn draw_scroll_bar(&self, canvas: &mut Canvas, length: usize) {
        let (rows, length) = (i32::from(self.area.height), length as i32);
        if length <= rows || rows == 0 {
            return;
        }
        let thumb = thumb(rows, self.first as i32, rows, length);
        let part = |row| Tone::Muted.text(if thumb.contains(&row) { "┃" } else { "│" });
        let column = Rect { x: self.area.right(), width: 1, ..self.area };
        canvas.print_lines(column, Alignment::Left, &(0..rows).map(part).collect::<Vec<_>>());
    }
}

/// With a blank column at either end. If there is too little room, the left part gives way.
fn row([left, right]: [StyledText; 2], width: u16) -> Line<'static> {
    let inside = width.saturating_sub(2);
    let right = right.fitted(inside);
    let left = left.fitted(inside.saturating_sub(right.width() + right.width().min(1)));
    let between = inside.saturating_sub(left.width() + right.width());
    Tone::Plain.text(" ").then(&left).and(Tone::Plain, " ".repeat(between.into())).then(&right).into()
}
