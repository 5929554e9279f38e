//! What a game and a replay share: a board with its title, figures and tools, in a column beside it where there
//! is room, or else above and below.

mod column;
mod flow;
mod header;
mod keypad;
mod plan;
mod tray;

use ratatui::layout::{Alignment, Rect};

pub use keypad::Keypad;
pub use tray::Tray;

use crate::engine::{Direction, Input, Size};
use crate::mods::Manifest;
use crate::script::{Hook, Script};
use crate::tui::board::{BoardView, Marks};
use crate::tui::paint::{Canvas, Phrase, Tone};
use crate::tui::widgets::{Card, Figure, centred, in_line, padded, split_bottom, split_top};
use column::Column;
use plan::{MARGIN, Plan, Planner, ROWS_FOR_RULES, Surround};

/// The tiles of the panel grow by a row for each so many rows of the window.
const ROWS_FOR_ZOOM: u16 = 12;

/// All that is shown around a board, and on it.
pub struct BoardPage<'a> {
    pub script: &'a Script,
    /// That of the board, which a level or a set-up board may have brought.
    pub size: Size,
    /// The two that matter most come first.
    pub figures: Vec<Figure>,
    /// Short remarks on the game, like "assisted".
    pub remarks: Vec<Phrase>,
    /// How the game ended. It never covers the board.
    pub ending: Option<Card>,
    pub marks: Marks,
    /// What has to be read now, such as the reason for a hint.
    pub message: Option<&'a str>,
    /// Whether the player has yet to do anything. Until then, the rules may cover other things.
    pub is_untouched: bool,
    /// Whether a click on a box of the panel plays its action.
    pub is_playable: bool,
    pub keypad: Option<Keypad>,
}

impl BoardPage<'_> {
    /// Draws it with `board`. Returns the row for the keys, which is empty if there is none to spare.
    pub fn draw(&self, canvas: &mut Canvas, window: Rect, board: &mut BoardView, tray: &mut Tray) -> Rect {
        tray.note(&board.scene().panel, window);
        let Some(mut plan) = self.plan(canvas, window, board, tray) else {
            let [body, footer] = split_bottom(window, plan::footer_rows(window));
            let lines = Tone::Plain.wrap("Window too small", body.width);
            canvas.say_all(centred(body, body.width, lines.len() as u16), Alignment::Center, &lines);
            return footer;
        };
        board.draw(canvas, plan.geometry);
        let free_row = self.draw_marks_and_status(canvas, board, &plan);

        let cell = self.marks.cursor.and_then(|cursor| cursor.cell(self.size));
        let mut note = cell.and_then(|cell| board.hidden_text(cell));
        if let Some(text) =
            note.take_if(|text| Tone::Accent.wrap(text, free_row.width).len() <= free_row.height.into())
        {
            canvas.say(free_row, Alignment::Center, &Tone::Accent.say(text));
        }
        let message = self.message.or(note.as_deref());
        let (homeless, places) = match plan.surround {
            Surround::Column(room) => {
                (self.draw_column(canvas, room, board, tray, &mut plan, message), Vec::new())
            }
            Surround::Header { header, tools, text } => {
                let header = header::place(header, plan.geometry.extent.cells());
                header::draw(self, canvas, header, &mut plan.footer);
                self.draw_tools(canvas, tools, board, tray);
                let rules = Tone::Muted.wrap(&self.manifest().description, padded(text, MARGIN).width);
                let has_rules = rules.len() <= text.height.into();
                if has_rules {
                    canvas.say_all(padded(text, MARGIN), Alignment::Center, &rules);
                }
                let above = Rect {
                    y: header.y,
                    height: plan.geometry.extent.cells().y.saturating_sub(header.y),
                    ..window
                };
                (message.or(self.urgent_rules(window).filter(|_| !has_rules)), vec![text, above])
            }
        };
        if let Some(text) = homeless {
            let body = split_bottom(window, plan.footer.height)[0];
            let is_cursor_high = cell.is_some_and(|cell| {
                board.geometry().is_some_and(|it| it.tile(cell).cells().y < body.y + body.height / 2)
            });
            draw_band(canvas, text, &places, body, is_cursor_high);
        }
        plan.footer
    }

    /// A box that has become too large for its room is the one thing that moves the board.
    fn plan(&self, canvas: &Canvas, window: Rect, board: &BoardView, tray: &mut Tray) -> Option<Plan> {
        let plan = Planner::new(self, board, tray, canvas.palette, window).plan()?;
        if !Tray::is_outgrown(&board.scene().panel, plan.room_for_tools()) {
            return Some(plan);
        }
        tray.plan_again();
        Planner::new(self, board, tray, canvas.palette, window).plan()
    }

    /// The mod's status line goes under the board: a row apart if there is room, which a hint's arrows can use.
    /// Returns the row under the board if that is still free.
    fn draw_marks_and_status(&self, canvas: &mut Canvas, board: &BoardView, plan: &Plan) -> Rect {
        let (extent, ground) = (plan.geometry.extent.cells(), plan.ground);
        let status = Tone::Plain.say(board.scene().status.as_deref().unwrap_or_default());
        let is_apart = extent.bottom() + 1 < ground.bottom();
        let is_row_free = is_apart || status.width() == 0;
        let mut marks = self.marks.clone();
        marks.hint.take_if(|hint| {
            !is_row_free && matches!(hint, Input::Move(Direction::Down | Direction::DownLeft))
        });
        board.draw_marks(canvas, &marks);

        let width = status.width().max(extent.width);
        let row = if width <= ground.width {
            let x = (extent.x + extent.width / 2)
                .saturating_sub(width / 2)
                .clamp(ground.x, ground.right() - width);
            Rect { x, y: extent.bottom() + u16::from(is_apart), width, height: 1 }
        } else {
            // Nothing stands beside the last row.
            Rect { x: 0, width: canvas.area().width, ..split_bottom(ground, 1)[1] }
        };
        canvas.say(
            row.intersection(Rect { x: 0, width: canvas.area().width, ..ground }),
            Alignment::Center,
            &status,
        );
        Rect { y: extent.bottom(), height: is_row_free.into(), ..extent }.intersection(ground)
    }

    /// Returns any text that has to be read, and has found no room.
    fn draw_column<'a>(
        &'a self,
        canvas: &mut Canvas,
        room: Rect,
        board: &BoardView,
        tray: &mut Tray,
        plan: &mut Plan,
        message: Option<&'a str>,
    ) -> Option<&'a str> {
        let column = Column::new(self, room, plan.geometry.extent);
        let [with_rules, most] = column.rows_for_tools();
        let keypad_rows =
            |are_apart| self.keypad.as_ref().map_or(0, |keypad| keypad.height(room.width, are_apart));
        let rows_within = |rows: u16, are_apart, most_zoom| {
            let zoom = tray.zoom_for(room.width, rows.checked_sub(keypad_rows(are_apart))?, most_zoom)?;
            Some(tray.height(room.width, zoom)? + keypad_rows(are_apart))
        };
        let zoom = most_zoom(canvas);
        let rows = rows_within(with_rules, true, zoom)
            .or(rows_within(with_rules, false, zoom))
            .or(rows_within(most, false, 0));
        let parts = column.parts(rows.unwrap_or(most), canvas.palette.abilities.unicode);
        self.draw_tools(canvas, parts.tools, board, tray);
        let missing = column.draw(canvas, &parts, message);
        if let Some(ending) = self.ending.as_ref().filter(|_| missing.ending) {
            let keys = std::mem::take(&mut plan.footer);
            ending.draw_as_band(canvas, [Rect { y: keys.y - 1, ..keys }, keys]);
        }
        message.filter(|_| missing.message).or(self.urgent_rules(canvas.area()).filter(|_| missing.rules))
    }

    /// The boxes from the top of `area`, and the keypad under them.
    fn draw_tools(&self, canvas: &mut Canvas, area: Rect, board: &BoardView, tray: &mut Tray) {
        let keypad_rows = self.keypad.as_ref().map_or(0, |keypad| keypad.height(area.width, false));
        let room = area.height.saturating_sub(keypad_rows);
        let zoom = tray.zoom_for(area.width, room, most_zoom(canvas));
        let [boxes, rest] =
            split_top(area, zoom.and_then(|zoom| tray.height(area.width, zoom)).unwrap_or(room));
        tray.draw(canvas, boxes, zoom, &board.scene().panel, self.is_playable.then(|| self.manifest()));
        if let Some(keypad) = &self.keypad {
            keypad.draw(canvas, rest);
        }
    }

    fn urgent_rules(&self, window: Rect) -> Option<&str> {
        let rules = self.manifest().description.as_str();
        (self.is_untouched && window.height >= ROWS_FOR_RULES && !rules.is_empty()).then_some(rules)
    }

    fn manifest(&self) -> &Manifest {
        self.script.variant().manifest()
    }

    fn has_panel(&self) -> bool {
        self.script.has(Hook::Panel)
    }

    /// What the player chose, without a size that the board does not have.
    fn choices(&self) -> String {
        let mut shown = self.script.variant().clone();
        if shown.size != self.size {
            shown.size = shown.manifest().size;
        }
        shown.choices()
    }

    fn marks_in_line(&self, width: u16) -> Phrase {
        in_line(self.remarks.iter().cloned(), " · ", width)
    }
}

fn most_zoom(canvas: &Canvas) -> u16 {
    (canvas.area().height / ROWS_FOR_ZOOM).max(1)
}

/// Draws `text` across the first of `places` that holds it, or else over one end of `body`.
fn draw_band(canvas: &mut Canvas, text: &str, places: &[Rect], body: Rect, is_at_bottom: bool) {
    let lines = Tone::Accent.wrap(text, padded(body, MARGIN).width);
    let rows = lines.len() as u16;
    let band = match places.iter().find(|place| place.height >= rows) {
        Some(&place) => split_top(place, rows)[0],
        None if is_at_bottom => split_bottom(body, rows)[1],
        None => split_top(body, rows)[0],
    };
    canvas.fill(band, canvas.palette.panel);
    canvas.say_all(padded(band, MARGIN), Alignment::Center, &lines);
}
