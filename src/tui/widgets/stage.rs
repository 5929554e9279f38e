//! A board with its title and figures: beside it where there is room, or else above.

use ratatui::layout::{Alignment, Rect};

use super::{Card, Figure, centred, take_bottom, take_top};
use crate::engine::Direction;
use crate::mods::Variant;
use crate::tui::board::{BoardView, Geometry};
use crate::tui::paint::Lettering;
use crate::tui::paint::{Canvas, Patch, Phrase, Tone};

const PANEL_ROWS: u16 = 20;
const GAP: u16 = 3;
/// The shade behind the title.
const BADGE: u32 = 8;

pub struct Stage<'a> {
    pub variant: &'a Variant,
    /// The two that matter most come first.
    pub figures: Vec<Figure>,
    /// Short remarks on the game, like "assisted".
    pub marks: Vec<Phrase>,
    /// How the game ended. It never covers the board, unless the window is tiny.
    pub ending: Option<Card>,
    /// The direction that a hint points in.
    pub pointer: Option<Direction>,
}

impl Stage<'_> {
    /// Returns the row for the keys, which is empty if there is none to spare.
    pub fn draw(&self, canvas: &mut Canvas, mut area: Rect, board: &mut BoardView) -> Rect {
        let (rows, has_status) = (area.height, board.scene().status.is_some());
        let footer = take_bottom(&mut area, u16::from(rows >= 7));
        let spare =
            if has_status { u16::from(rows >= 6) + u16::from(rows >= 24) } else { u16::from(rows >= 16) };
        take_bottom(&mut area, spare);
        take_top(&mut area, rows / 30);
        let panel_width = (area.width / 5).clamp(24, 40);
        let beside = Rect { x: 1, width: area.width.saturating_sub(panel_width + GAP + 2), ..area };
        let beside = board.fit(beside, canvas.palette).filter(|_| area.height >= PANEL_ROWS - 2);
        let mut under = area;
        let header = take_top(&mut under, (rows / 5).min(2));
        match (beside, board.fit(under, canvas.palette)) {
            (Some(geometry), under) if under.is_none_or(|under| geometry.will_do_for(&under)) => {
                self.draw_panel(canvas, panel_beside(geometry.frame, Rect { width: panel_width, ..area }));
                self.draw_board(canvas, board, geometry, Rect { height: area.height + spare, ..area });
                footer
            }
            (_, Some(geometry)) => {
                let footer = self.draw_above(canvas, geometry.frame.cells(), header, footer);
                self.draw_board(canvas, board, geometry, Rect { height: area.height + spare, ..area });
                footer
            }
            _ => {
                let lines = Tone::Plain.wrap("Window too small", area.width);
                canvas.say_all(centred(area, area.width, lines.len() as u16), Alignment::Center, &lines);
                footer
            }
        }
    }

    /// With the mod's status line under it: a row apart if there is room, which leaves that to the pointer.
    fn draw_board(&self, canvas: &mut Canvas, board: &mut BoardView, geometry: Geometry, area: Rect) {
        board.draw(canvas, geometry);
        let (frame, status) =
            (geometry.frame.cells(), Tone::Plain.say(board.scene().status.as_deref().unwrap_or_default()));
        let width = status.width().max(frame.width).min(area.width);
        let x = (frame.x + frame.width / 2).saturating_sub(width / 2).min(area.width - width);
        let y = (frame.bottom() + 1).min(area.bottom().saturating_sub(1)).max(frame.bottom());
        let hides_status = |&direction: &Direction| {
            direction == Direction::Down && y == frame.bottom() && status.width() > 0
        };
        self.pointer
            .filter(|direction| !hides_status(direction))
            .into_iter()
            .for_each(|direction| board.draw_pointer(canvas, direction));
        canvas.say(Rect { x, y, width, height: 1 }, Alignment::Center, &status);
    }

    /// Returns what is left of the footer.
    fn draw_above(&self, canvas: &mut Canvas, frame: Rect, header: Rect, mut footer: Rect) -> Rect {
        let header = Rect { y: frame.y.saturating_sub(header.height + 1).max(header.y), ..header };
        let header = centred(header, frame.width.max(48), header.height);
        match &self.ending {
            None => self.draw_header(canvas, header),
            Some(ending) => {
                let keys = if header.height > 1 {
                    Rect { y: header.y + 1, height: 1, ..header }
                } else {
                    take_top(&mut footer, 1)
                };
                ending.draw_as_band(canvas, [Rect { height: 1, ..header }, keys]);
            }
        }
        footer
    }

    fn draw_header(&self, canvas: &mut Canvas, mut area: Rect) {
        let mut title = Tone::Accent.say(&self.variant.manifest().title);
        let marks = self.marks_in_line();
        if area.height > 1 {
            let row = take_top(&mut area, 1);
            title = title.and(Tone::Muted, format!("  {}", self.variant.choices()));
            canvas.say(
                Rect { width: row.width.saturating_sub(marks.width()), ..row },
                Alignment::Left,
                &title,
            );
            canvas.say(row, Alignment::Right, &marks);
        }
        let mut line = Phrase::default();
        for Figure { name, value, aside } in &self.figures {
            let space = if line.width() == 0 { "" } else { "  " };
            let longer = line.clone().and(Tone::Muted, format!("{space}{name} ")).and(Tone::Strong, value);
            let with_aside =
                longer.clone().and(Tone::Plain, " ".repeat(aside.width().min(1).into())).then(aside);
            line = [with_aside, longer].into_iter().find(|line| line.width() <= area.width).unwrap_or(line);
        }
        canvas.say(area, Alignment::Left, &line);
    }

    fn draw_panel(&self, canvas: &mut Canvas, mut area: Rect) {
        let is_roomy = area.height >= 36 && canvas.palette.abilities.unicode;
        self.draw_title(canvas, take_top(&mut area, if is_roomy { 7 } else { 3 }));
        canvas.say(take_top(&mut area, 1), Alignment::Center, &Tone::Muted.say(self.variant.choices()));
        if let Some(ending) = &self.ending {
            let rows = ending.height(area.width);
            ending.draw_in(canvas, take_top(&mut area, rows), 0);
        } else {
            let (first, rest) = self.figures.split_at(self.figures.len().min(2));
            for figure in first {
                figure.draw(canvas, take_top(&mut area, if is_roomy { 8 } else { 4 }));
            }
            Figure::draw_row(canvas, take_top(&mut area, 4), rest);
        }
        let marks = take_top(&mut area, 1);
        canvas.say(marks, Alignment::Center, &self.marks_in_line());
        let description = Tone::Muted.wrap(&self.variant.manifest().description, area.width);
        if description.len() + self.marks.len().min(1) <= area.height.into() {
            canvas.say_all(take_bottom(&mut area, description.len() as u16), Alignment::Left, &description);
        }
    }

    fn marks_in_line(&self) -> Phrase {
        let (first, rest) = self.marks.split_at(self.marks.len().min(1));
        rest.iter().fold(first.first().cloned().unwrap_or_default(), |line, mark| {
            line.and(Tone::Muted, " · ").then(mark)
        })
    }

    fn draw_title(&self, canvas: &mut Canvas, area: Rect) {
        let (title, palette) = (&self.variant.manifest().title, canvas.palette);
        let (patch, ground) = (Patch::from(area), palette.theme.shade(BADGE));
        canvas.fill(patch, ground);
        if palette.is_mono() {
            canvas.outline(patch, palette.theme.text, true);
        }
        match Lettering::fit(title, patch.width - 4, patch.height - 5) {
            Some(lettering) => lettering.draw(canvas, patch, palette.ink_on(ground)),
            None => canvas.say(centred(area, area.width - 2, 1), Alignment::Center, &Tone::Strong.say(title)),
        }
    }
}

/// In `column`'s rows and at its width: level with the tiles if the board is tall enough.
fn panel_beside(frame: Patch, column: Rect) -> Rect {
    let (rows, column) = (
        Patch { y: frame.y + frame.y % 2, height: frame.height - frame.y % 2, ..frame }.cells(),
        Rect { x: frame.cells().right() + GAP, ..column },
    );
    if rows.height >= PANEL_ROWS {
        Rect { y: rows.y, height: rows.height, ..column }
    } else {
        Rect {
            y: column.y + column.height.saturating_sub(PANEL_ROWS).div_ceil(2),
            height: column.height.min(PANEL_ROWS),
            ..column
        }
    }
}
