//! Every saved game, to resume, replay or forget.

use ratatui::layout::Constraint::Length;
use ratatui::layout::{Alignment, Rect};
use ratatui::text::Line;
use ratatui::widgets::{HighlightSpacing, Row, Table, TableState};

use super::screen::{Destination, Flow, Screen};
use crate::config::{Control, Key};
use crate::play::{Play, Replay, Summary};
use crate::text::{clock, count};
use crate::tui::keymap::Trigger::Own;
use crate::tui::keymap::{KeyCommand, Keymap};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, SELECTED, Tone, abbreviated};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Jump, Question, Selection, Tab, draw_page, padded, split_top};

struct Column {
    heading: &'static str,
    width: u16,
    /// The width of the narrowest table that has this column.
    shown_from: u16,
    content: Content,
}

enum Content {
    /// Stands to the left.
    Words(fn(&Summary) -> String),
    /// Stands to the right.
    Digits(fn(&Summary) -> String),
}

/// The width at which all columns are shown. Any more is shared among them.
const FULL_WIDTH: u16 = 74;
const COLUMNS: [Column; 8] = {
    use Content::{Digits, Words};
    const fn column(heading: &'static str, width: u16, shown_from: u16, content: Content) -> Column {
        Column { heading, width, shown_from, content }
    }
    [
        column("ID ", 6, 40, Digits(|game| abbreviated(game.id, 5) + " ")),
        column("MOD", 11, 0, Words(|game| game.mod_name.clone())),
        column("DATE", 16, FULL_WIDTH, Words(Summary::date)),
        column(
            "RESULT",
            6,
            18,
            Words(|game| game.outcome().to_owned() + if game.assisted { "*" } else { "" }),
        ),
        column("SCORE", 7, 26, Digits(|game| abbreviated(game.score, 7))),
        column("MOVES", 6, 48, Digits(|game| abbreviated(game.moves, 6))),
        column("TOP", 6, 57, Digits(|game| abbreviated(game.top_tile, 6))),
        column("TIME", 8, 57, Digits(|game| clock(game.played))),
    ]
};

/// The page that lists the saved games.
pub struct History {
    /// Newest first.
    games: Vec<Summary>,
    selection: Selection,
    asks_to_forget: bool,
}

/// What can be done in the history.
#[derive(Clone, PartialEq)]
pub enum HistoryAction {
    Select(Jump),
    Resume,
    Replay,
    Forget,
    Open(Tab),
}

impl Column {
    fn cell(&self, text: String, tone: Tone, width: u16) -> Line<'static> {
        let line = Line::from(tone.say(text).fitted(width));
        match self.content {
            Content::Words(_) => line,
            Content::Digits(_) => line.right_aligned(),
        }
    }

    fn text(&self, game: &Summary) -> String {
        let (Content::Words(text) | Content::Digits(text)) = self.content;
        text(game)
    }
}

impl History {
    /// Reads the saved games, and selects the newest.
    pub fn new(shared: &mut Shared) -> Self {
        Self { games: shared.saved_games(), selection: Selection::default(), asks_to_forget: false }
    }

    fn selected(&self) -> Option<&Summary> {
        self.games.get(self.selection.index)
    }

    fn draw_table(&mut self, canvas: &mut Canvas, area: Rect) {
        let width = padded(area, 1).width;
        let spare = width.saturating_sub(FULL_WIDTH) / COLUMNS.len() as u16;
        let columns = || COLUMNS.iter().filter(|column| width >= column.shown_from);
        let row = |tone: Tone, text: &dyn Fn(&Column) -> String| {
            Row::new(columns().map(|column| column.cell(text(column), tone, column.width + spare)))
        };
        let [_, body] = split_top(area, 1);
        let in_view = self.selection.in_view(body, self.games.len());
        let mut state = TableState::new().with_selected(self.selection.index - in_view.start);
        let rows = self.games[in_view].iter().map(|game| row(Tone::Plain, &|column| column.text(game)));
        let table = Table::new(rows, columns().map(|column| Length(column.width + spare)))
            .header(row(Tone::Muted, &|column| column.heading.to_owned()))
            .row_highlight_style(SELECTED)
            .highlight_symbol(" ")
            .highlight_spacing(HighlightSpacing::Always);
        canvas.render_stateful(table, area, &mut state);
    }
}

impl Screen for History {
    type Action = HistoryAction;

    fn commands(&self) -> Vec<KeyCommand<HistoryAction>> {
        use HistoryAction::*;
        let is_over = self.selected().is_some_and(|game| game.over);
        let for_a_game = [
            KeyCommand::new("go on with it").on([Own(Key::Enter)], Resume).footer(if is_over {
                "open"
            } else {
                "resume"
            }),
            KeyCommand::new("watch it again").on([Own(Key::Char('r'))], Replay).footer("replay"),
            KeyCommand::new("forget it").on([Own(Key::Char('f')), Own(Key::Delete)], Forget).footer("forget"),
            KeyCommand::remark("*", "assisted"),
        ];
        let [choose, page, ends] = Selection::commands("choose a game", Select);
        let mut commands = vec![choose];
        commands.extend(for_a_game.map(|command| command.in_footer_only_if(!self.games.is_empty())));
        commands.extend([page, ends, Tab::History.command(Open)]);
        commands.push(KeyCommand::new("menu").bound(Control::Menu, Open(Tab::Games)));
        commands.extend(KeyCommand::everywhere(false));
        commands
    }

    fn action_for(&self, mouse: Mouse) -> Option<HistoryAction> {
        if self.selection.is_clicked_by(mouse) {
            return Some(HistoryAction::Resume);
        }
        self.selection.jump_for(mouse, self.games.len()).map(HistoryAction::Select)
    }

    fn perform(&mut self, action: HistoryAction, shared: &mut Shared) -> Flow {
        match (action, self.selected().map(|game| game.id)) {
            (HistoryAction::Open(tab), _) => return Flow::between_tabs(Tab::History, tab),
            (_, None) => {}
            (HistoryAction::Select(jump), _) => self.selection.jump(jump, self.games.len()),
            (HistoryAction::Forget, _) => self.asks_to_forget = true,
            (HistoryAction::Resume, Some(id)) => {
                let play = Play::resume_with_mods(
                    id,
                    &shared.folders.mods(),
                    shared.store.clone(),
                    shared.clock.clone(),
                );
                if let Some(play) = shared.attempt("This game cannot go on", play) {
                    return Flow::Switch(Destination::Game(Box::new(play), None));
                }
            }
            (HistoryAction::Replay, Some(id)) => {
                if let Some(replay) =
                    shared.attempt("This game cannot be shown", Replay::saved(id, &*shared.store))
                {
                    return Flow::Open(Destination::Replay(Box::new(replay)));
                }
            }
        }
        Flow::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<HistoryAction>, shared: &Shared) {
        let area = draw_page(canvas, Tab::History, shared.notice.as_deref(), &keymap.footer());
        if self.games.is_empty() {
            canvas.say(area, Alignment::Center, &Tone::Muted.say("No games yet."));
        } else {
            self.draw_table(canvas, area);
        }
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        let note =
            "A * marks an assisted game: one that used undo, a hint, the bot, a reload or a set-up board.";
        Card::new("History").pairs(keys).gap().text(Tone::Muted, note)
    }

    fn question(&self) -> Option<Question> {
        if !self.asks_to_forget {
            return None;
        }
        let game = self.selected()?;
        let (moves, name, date) = (count(game.moves, "move"), &game.mod_name, game.date());
        Some(Question {
            title: format!("Forget game {}?", game.id),
            text: format!("{moves} of {name}, begun on {date}. This cannot be undone."),
            yes: "forget it",
            no: "keep it",
        })
    }

    fn answer(&mut self, is_yes: bool, shared: &mut Shared) -> Flow {
        self.asks_to_forget = false;
        let index = self.selection.index;
        if is_yes
            && shared
                .attempt("The game is not forgotten", shared.store.forget(self.games[index].id))
                .is_some()
        {
            self.games.remove(index);
            self.selection.jump(Jump::To(index), self.games.len());
        }
        Flow::Stay
    }
}
