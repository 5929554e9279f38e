//! ratatui's widgets on the canvas.
//!
//! A widget is given tones in place of colours. It draws into a buffer of its own, and as that is copied to
//! the canvas each tone becomes an ink that can be read there, in this theme and on this terminal.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::symbols::bar;
use ratatui::widgets::{StatefulWidget, Widget};

use super::{Canvas, PixelRect, ROW, Tone};

/// The style of a widget's selected row.
pub const SELECTED: Style = Style::new().bg(Color::Indexed(Tone::Accent as u8));

impl Canvas<'_> {
    /// Draws `widget` over whatever is in `area`.
    pub fn render(&mut self, widget: impl Widget, area: Rect) {
        let mut buffer = Buffer::empty(area);
        widget.render(area, &mut buffer);
        self.copy(&buffer);
    }

    /// The same, for a widget with a selection.
    pub fn render_stateful<W: StatefulWidget>(&mut self, widget: W, area: Rect, state: &mut W::State) {
        let mut buffer = Buffer::empty(area);
        widget.render(area, &mut buffer, state);
        self.copy(&buffer);
    }

    fn copy(&mut self, buffer: &Buffer) {
        let cells =
            || buffer.area.positions().map(|at| (PixelRect::from(Rect::new(at.x, at.y, 1, 1)), &buffer[at]));
        // All grounds come first, since filling the right half of a wide character removes it.
        for (patch, _) in cells().filter(|(_, cell)| Some(cell.bg) == SELECTED.bg) {
            self.fill(patch, self.palette.theme.accent);
        }
        for (patch, cell) in cells() {
            let tone = Tone::of(cell.fg);
            let ink = || self.palette.ink(tone, self.colour_at(patch.x, patch.y));
            match cell.symbol() {
                " " => {}
                // As pixels, bars have no seams between their rows, and show in ASCII too.
                bar::FULL => self.fill(patch, ink()),
                bar::HALF => self.fill(PixelRect { y: patch.y + 1, height: 1, ..patch }, ink()),
                text => self.write_in_tone(patch.x, patch.y / ROW, text, tone),
            }
        }
    }
}
