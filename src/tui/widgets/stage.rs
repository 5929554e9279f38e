//! A board with its title and figures: beside it where there is room, or else above.

use ratatui::layout::{Alignment, Rect};

use super::{Card, Figure, centred, padded, take_bottom, take_top};
use crate::mods::Variant;
use crate::tui::board::{BoardView, Geometry};
use crate::tui::paint::digits::Lettering;
use crate::tui::paint::{Canvas, Patch, Phrase, Tone};

const PANEL_ROWS: u16 = 20;
const GAP: u16 = 3;
/// The shade behind the title.
const BADGE: u32 = 11;

pub struct Stage<'a> {
    pub variant: &'a Variant,
    /// The two that matter most come first.
    pub figures: Vec<Figure>,
    /// Short remarks on the game, like "assisted".
    pub marks: Vec<Phrase>,
    /// How the game ended. It never covers the board, unless the window is tiny.
    pub ending: Option<Card>,
}

impl Stage<'_> {
    /// Returns the row for the keys, which is empty if there is none to spare.
    pub fn draw(&self, canvas: &mut Canvas, mut area: Rect, board: &mut BoardView) -> Rect {
        let (rows, has_status) = (area.height, !board.scene().status.is_empty());
        let footer = take_bottom(&mut area, u16::from(rows >= 7));
        take_bottom(&mut area, u16::from(rows >= 16 || (has_status && rows >= 6)));
        let panel_width = (area.width / 5).clamp(24, 40);
        let beside = Rect { x: 1, width: area.width.saturating_sub(panel_width + GAP + 2), ..area };
        let beside = board.fit(beside, canvas.palette).filter(|_| area.height >= PANEL_ROWS - 2);
        let mut under = area;
        let header = take_top(&mut under, (rows / 5).min(2));
        match (beside, board.fit(under, canvas.palette)) {
            (Some(beside), under) if under.is_none_or(|under| beside.merit() >= under.merit()) => {
                let frame = beside.frame.cells();
                let column = Rect { x: frame.right() + GAP, width: panel_width, ..area };
                let panel = centred(column, panel_width, frame.height.max(PANEL_ROWS));
                self.draw_panel(canvas, panel);
                self.draw_board(canvas, board, beside, area);
                footer
            }
            (_, Some(geometry)) => {
                let frame = geometry.frame.cells();
                let header = Rect { y: frame.y.saturating_sub(header.height + 1).max(header.y), ..header };
                self.draw_header(canvas, centred(header, frame.width.max(44), header.height));
                self.draw_board(canvas, board, geometry, area);
                let Some(ending) = &self.ending else { return footer };
                ending.draw_as_band(
                    canvas,
                    Rect { y: footer.bottom().saturating_sub(2), height: rows.min(2), ..area },
                );
                Rect::ZERO
            }
            _ => {
                let lines = Tone::Plain.wrap("The window is too small for this board.", area.width);
                canvas.say_all(centred(area, area.width, lines.len() as u16), Alignment::Center, &lines);
                footer
            }
        }
    }

    fn draw_board(&self, canvas: &mut Canvas, board: &mut BoardView, geometry: Geometry, area: Rect) {
        board.draw(canvas, geometry);
        let (frame, status) = (geometry.frame.cells(), Tone::Plain.say(&board.scene().status));
        let width = status.width().max(frame.width).min(area.width);
        let x = (frame.x + frame.width / 2).saturating_sub(width / 2).min(area.width - width);
        let y = (frame.bottom() + u16::from(board.is_cropped() || frame.bottom() + 2 < area.bottom()))
            .min(area.bottom());
        canvas.say(Rect { x, y, width, height: 1 }, Alignment::Center, &status);
    }

    fn draw_header(&self, canvas: &mut Canvas, mut area: Rect) {
        let mut title = Tone::Accent.say(&self.variant.manifest().title);
        let marks =
            self.marks.iter().fold(Phrase::default(), |all, mark| all.and(Tone::Plain, " ").then(mark));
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
            ending.draw_in(canvas, take_top(&mut area, 12), 0);
        } else {
            let (first, rest) = self.figures.split_at(self.figures.len().min(2));
            for figure in first {
                figure.draw(canvas, take_top(&mut area, if is_roomy { 8 } else { 4 }));
            }
            Figure::draw_row(canvas, take_top(&mut area, 4), rest);
        }
        canvas.say_all(padded(area, 1), Alignment::Center, &self.marks);
    }

    fn draw_title(&self, canvas: &mut Canvas, area: Rect) {
        let (title, palette) = (&self.variant.manifest().title, canvas.palette);
        let (patch, ground) = (Patch::from(area), palette.theme.shade(BADGE));
        canvas.fill_rounded(patch, ground);
        if palette.is_mono() {
            canvas.outline(patch, palette.theme.text, true);
        }
        match Lettering::fit(title, patch.width - 4, patch.height - 5) {
            Some(lettering) => lettering.draw(canvas, patch, palette.ink_on(ground)),
            None => canvas.say(centred(area, area.width - 2, 1), Alignment::Center, &Tone::Strong.say(title)),
        }
    }
}
