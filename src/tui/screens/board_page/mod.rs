//! What a game and a replay share: a board with its title, figures and tools, in a column beside it where there
//! is room, or else above and below.

mod captions;
mod column;
mod flow;
mod header;
mod keypad;
mod panel;
mod plan;
mod tools;

use ratatui::layout::{Alignment, Rect};

pub use keypad::Keypad;
pub use panel::PanelLayout;

use crate::engine::{Cell, Direction, Input};
use crate::mods::{Manifest, Setting, Variant};
use crate::session::Scene;
use crate::tui::board::{BoardView, BoxView, Highlights};
use crate::tui::paint::{Canvas, StyledText, Tone};
use crate::tui::widgets::{Card, Stat, centred, in_line, split_bottom};
use plan::{Plan, Planner, ROWS_FOR_RULES, Surround};
use tools::Tools;

/// All that is shown around a board, and on it.
pub struct BoardPage<'a> {
    pub variant: &'a Variant,
    /// The scene that the board shows.
    pub scene: &'a Scene,
    /// The two that matter most come first.
    pub stats: Vec<Stat>,
    /// Short remarks on the game, like "assisted".
    pub badges: Vec<StyledText>,
    /// How the game ended. It never covers the board.
    pub ending: Option<Card>,
    pub highlights: Highlights,
    /// What has to be read now, such as the reason for a hint.
    pub message: Option<&'a str>,
    /// Whether the player has yet to do anything. Until then, the rules may cover other things.
    pub is_untouched: bool,
    /// Whether a click on a box of the panel plays its action.
    pub is_playable: bool,
    pub keypad: Option<Keypad>,
}

/// Which of the things that need much room the column or the header has shown.
struct Shown {
    ending: bool,
    message: bool,
    rules: bool,
    /// Rows across the window that a band of text could take, the best first and the header's last.
    spare: Vec<Rect>,
}

impl BoardPage<'_> {
    /// Draws it with `board`. Returns the row for the keys, which is empty if there is none to spare.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        window: Rect,
        board: &mut BoardView,
        panel: &mut PanelLayout,
    ) -> Rect {
        let [body, footer] = split_bottom(window, plan::footer_rows(window));
        let Some(plan) = self.plan(canvas, window, board, panel) else {
            let lines = Tone::Plain.wrap("Window too small", body.width);
            canvas.print_lines(centred(body, body.width, lines.len() as u16), Alignment::Center, &lines);
            return footer;
        };
        let note = self.draw_board(canvas, board, &plan);
        let message = self.message.or(note.as_deref());
        let boxes = BoxView::all(self.scene);
        let (tools, extent) = (Tools::new(self, &boxes, panel, window), plan.geometry.extent);
        let shown = match plan.surround {
            Surround::Column(room) => column::draw(self, canvas, room, extent, tools, message),
            Surround::Header(rooms) => header::draw(self, canvas, rooms, extent.cells(), tools),
        };

        let description = self.description();
        let rules = Some(description.as_str()).filter(|rules| !rules.is_empty());
        let are_rules_due = self.is_untouched && !shown.rules && window.height >= ROWS_FOR_RULES;
        if let Some(text) = message.filter(|_| !shown.message).or(rules.filter(|_| are_rules_due)) {
            // If it has to cover a part of the board, then not the cursor's.
            let cursor =
                self.cursor_cell().zip(board.geometry()).map(|(cell, geometry)| geometry.tile(cell).cells());
            let is_at_bottom = cursor.is_some_and(|cursor| cursor.y < body.y + body.height / 2);
            captions::draw_band(canvas, text, &shown.spare, body, is_at_bottom);
        }
        match &self.ending {
            Some(ending) if !shown.ending => {
                let headline =
                    shown.spare.last().map_or(split_bottom(body, 1)[1], |&top| Rect { height: 1, ..top });
                ending.draw_as_band(canvas, [headline, footer]);
                Rect::ZERO
            }
            _ => footer,
        }
    }

    /// Whether all of `board` would be in view, if the page had `window`.
    pub fn fits_whole(&self, canvas: &Canvas, window: Rect, board: &BoardView) -> bool {
        let plan = self.plan(canvas, window, board, &mut PanelLayout::default());
        plan.is_some_and(|plan| plan.geometry.overflow() == (false, false))
    }

    /// A box that has become too large for its room is the one thing that moves the board.
    fn plan(
        &self,
        canvas: &Canvas,
        window: Rect,
        board: &BoardView,
        panel: &mut PanelLayout,
    ) -> Option<Plan> {
        let boxes = BoxView::all(self.scene.for_layout());
        panel.note(&boxes, window);
        let plan = Planner::new(self, board, panel, canvas.palette, window).plan()?;
        if !PanelLayout::is_outgrown(&boxes, plan.room_for_tools()) {
            return Some(plan);
        }
        panel.plan_again();
        Planner::new(self, board, panel, canvas.palette, window).plan()
    }

    /// With its marks and its status line. The row between them is for a hint's arrows, or for a note that the
    /// cursor's cell has no room for. Returns that note if it is too long even there.
    fn draw_board(&self, canvas: &mut Canvas, board: &mut BoardView, plan: &Plan) -> Option<String> {
        board.draw(canvas, plan.geometry);
        let status = board.status();
        let row = captions::draw_status(canvas, plan, status);
        let mut highlights = self.highlights.clone();
        if row.is_empty() && !status.is_empty() {
            highlights
                .hint
                .take_if(|hint| matches!(hint, Input::Move(Direction::Down | Direction::DownLeft)));
        }
        board.draw_marks(canvas, &highlights);
        let note = board.hidden_text(self.cursor_cell()?)?;
        let phrase = Tone::Accent.text(&note);
        if row.is_empty() || phrase.width() > row.width {
            return Some(note);
        }
        canvas.print(row, Alignment::Center, &phrase);
        None
    }

    fn cursor_cell(&self) -> Option<Cell> {
        self.highlights.cursor?.cell(self.scene.size)
    }

    fn keypad_height(&self, width: u16, are_keys_apart: bool) -> u16 {
        self.keypad.as_ref().map_or(0, |keypad| keypad.height(width, are_keys_apart))
    }

    fn manifest(&self) -> &Manifest {
        self.variant.manifest()
    }

    fn description(&self) -> String {
        self.variant.description()
    }

    fn has_panel(&self) -> bool {
        self.scene.style.has_panel
    }

    /// What the player chose.
    fn choices(&self) -> String {
        let setting = self.variant.setting();
        // A level brings its own size, which is no choice. A set-up board's is as good as one.
        let size = if self.manifest().resizable && self.manifest().next.is_none() {
            self.scene.size
        } else {
            setting.size
        };
        Setting { size, ..setting }.words()
    }

    fn remarks_in_line(&self, width: u16) -> StyledText {
        in_line(self.badges.iter().cloned(), " · ", width)
    }
}
