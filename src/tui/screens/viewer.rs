//! Watching a recorded game.

use std::time::Duration;

use ratatui::layout::{Alignment, Rect};

use super::arrows::{SecondJob, along_overflow};
use super::board_page::{BoardPage, Tray};
use super::pace::Pace;
use super::screen::{Destination, Flow, Screen};
use crate::config::{Control, Key};
use crate::engine::{Direction, Input, Rules};
use crate::play::Replay;
use crate::text::grouped;
use crate::tui::board::{BoardView, Marks, Scene};
use crate::tui::keymap::Trigger::{Bound, Own, Spare};
use crate::tui::keymap::{KeyCommand, Keymap, Need};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, Tone};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Edit, Figure, draw_footer, padded, split_bottom};

/// In a window with fewer rows there is no progress bar.
const ROWS_FOR_BAR: u16 = 10;
const BAR_MARGIN: u16 = 2;
/// Into how many parts the page keys divide a game.
const PARTS: usize = 10;

/// The screen for a replay.
pub struct Viewer {
    replay: Replay,
    board: BoardView,
    tray: Tray,
    is_playing: bool,
    pace: Pace,
    /// Whether the arrows scroll a large board, in place of stepping.
    are_arrows_switched: bool,
    /// The number of a turn to go to, while it is typed. Empty at other times.
    typed: String,
    /// Where the progress bar was last drawn.
    bar: Rect,
}

/// What can be done in a replay.
#[derive(Clone, PartialEq)]
pub enum ViewerAction {
    PlayOrPause,
    /// Go to this step, or the last, and pause there.
    GoTo(usize),
    ChangeSpeed(Direction),
    Scroll(Direction),
    SwitchArrows,
    TurnTray,
    StartNumber(char),
    DropNumber,
    PlayOn,
    Close,
}

impl Viewer {
    /// Starts playing from where `replay` stands.
    pub fn new(replay: Replay, shared: &mut Shared) -> Self {
        let (scene, drawn) = Scene::new(replay.script(), &replay.turn().position);
        shared.attempt("The mod failed to draw this position", drawn);
        Self {
            board: BoardView::new(scene, replay.script().outline().has_cursor()),
            tray: Tray::default(),
            is_playing: replay.last_step() > 0,
            pace: Pace::default(),
            are_arrows_switched: false,
            typed: String::new(),
            bar: Rect::ZERO,
            replay,
        }
    }

    fn show(&mut self, step: usize, speed: Option<f32>, shared: &mut Shared) {
        let report = shared.attempt("This turn cannot be shown", self.replay.seek(step));
        self.is_playing &= report.is_some() && step < self.replay.last_step();
        if let Some(report) = report {
            self.board.show(self.replay.script(), &self.replay.turn().position, &report.motion, speed).ok();
        }
        if let Some(cell) =
            self.replay.turn().input.as_ref().and_then(|input| input.cell(self.board.scene().size))
        {
            self.board.bring_into_view(cell);
        }
        self.pace.note_turn();
    }

    fn arrow_commands(&self) -> Vec<KeyCommand<ViewerAction>> {
        use ViewerAction::*;
        let step = self.replay.step();
        let usual = vec![
            KeyCommand::new("one turn back or on")
                .bound(Control::Move(Direction::Left), GoTo(step.saturating_sub(1)))
                .bound(Control::Move(Direction::Right), GoTo(step + 1))
                .footer("step"),
            Pace::command(ChangeSpeed).footer("speed"),
        ];
        if !self.board.is_cropped() {
            return usual;
        }
        let scrolling = SecondJob {
            help: "scroll",
            word: "scroll",
            need: Need::Essential,
            action: Scroll,
            switch: SwitchArrows,
        };
        scrolling.commands(self.are_arrows_switched, usual, "step")
    }

    fn draw_bar(&mut self, canvas: &mut Canvas, row: Rect) {
        self.bar = padded(row, BAR_MARGIN);
        let width = usize::from(self.bar.width);
        let done = (width * self.replay.step()).checked_div(self.replay.last_step()).unwrap_or(width);
        let bar = Tone::Accent.say("━".repeat(done)).and(Tone::Muted, "─".repeat(width - done));
        canvas.say(self.bar, Alignment::Left, &bar);
    }
}

/// Shows where `input` was made.
fn marks_of(input: &Input) -> Marks {
    let (cursor, selection) = match *input {
        Input::Click(spot, _) => (Some(spot), None),
        Input::Drag(from, to, _) => (Some(to.into()), Some((from, to))),
        Input::Write { cell, .. } => (Some(cell.into()), None),
        Input::Move(_) | Input::Action(_) => (None, None),
    };
    Marks { cursor, selection, hint: None }
}

impl Screen for Viewer {
    type Action = ViewerAction;
    const IS_FAR_FROM_TEXT: bool = true;

    fn commands(&self) -> Vec<KeyCommand<ViewerAction>> {
        use ViewerAction::*;
        let (step, last) = (self.replay.step(), self.replay.last_step());
        let part = last.div_ceil(PARTS);
        let mut commands = Vec::new();
        if !self.typed.is_empty() {
            commands.extend([
                KeyCommand::new("go to that turn")
                    .on([Own(Key::Enter)], GoTo(self.typed.parse().unwrap_or(last))),
                KeyCommand::new("stay here").on([Own(Key::Esc)], DropNumber),
            ]);
        }
        commands.push(
            KeyCommand::new("play or pause")
                .on([Own(Key::Char(' ')), Bound(Control::Click), Bound(Control::Bot)], PlayOrPause)
                .footer_above_all(if self.is_playing { "pause" } else { "play" }),
        );
        commands.extend(self.arrow_commands());
        commands.extend(self.tray.command(TurnTray));
        let number = KeyCommand::new("with Enter, the turn of that number; or click the bar");
        commands.extend([
            KeyCommand::new("a tenth of the game back or on")
                .on([Spare(Key::PageUp)], GoTo(step.saturating_sub(part)))
                .on([Spare(Key::PageDown)], GoTo(step + part)),
            KeyCommand::new("the first or the last turn")
                .on([Spare(Key::Home)], GoTo(0))
                .on([Spare(Key::End)], GoTo(last)),
            ('0'..='9').fold(number, |number, digit| number.on([Own(Key::Char(digit))], StartNumber(digit))),
            KeyCommand::new("play on from here, as a new, assisted game")
                .bound(Control::New, PlayOn)
                .footer("play on from here"),
            KeyCommand::new("close").bound(Control::Menu, Close).footer_above_all("close"),
        ]);
        let [theme, quit, help] = KeyCommand::everywhere(false);
        commands.extend([theme, quit.in_footer_only_if(false), help]);
        commands
    }

    fn action_for(&self, mouse: Mouse) -> Option<ViewerAction> {
        match (mouse, mouse.click()) {
            (Mouse::Wheel(direction), _) => {
                Some(ViewerAction::Scroll(along_overflow(&self.board, direction)))
            }
            (_, Some((point, _))) if self.bar.contains(point) => {
                let (along, length) = (usize::from(point.x - self.bar.x), usize::from(self.bar.width - 1));
                Some(ViewerAction::GoTo(along * self.replay.last_step() / length.max(1)))
            }
            _ => None,
        }
    }

    fn perform(&mut self, action: ViewerAction, shared: &mut Shared) -> Flow {
        self.typed.clear();
        match action {
            ViewerAction::PlayOrPause => {
                self.is_playing = !self.is_playing;
                if self.is_playing && self.replay.step() == self.replay.last_step() {
                    self.show(0, None, shared);
                }
            }
            ViewerAction::GoTo(step) => {
                self.is_playing = false;
                self.show(step, shared.animation, shared);
            }
            ViewerAction::ChangeSpeed(direction) => self.pace.change(direction),
            ViewerAction::Scroll(direction) => self.board.scroll(direction),
            ViewerAction::SwitchArrows => self.are_arrows_switched = !self.are_arrows_switched,
            ViewerAction::TurnTray => self.tray.turn(),
            ViewerAction::StartNumber(digit) => self.typed.push(digit),
            ViewerAction::DropNumber => {}
            ViewerAction::PlayOn => {
                let play = self.replay.play_on(shared.store.clone(), shared.clock.clone());
                if let Some(play) = shared.attempt("This game cannot go on", play) {
                    return Flow::Switch(Destination::Game(Box::new(play), None));
                }
            }
            ViewerAction::Close => return Flow::Close,
        }
        Flow::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<ViewerAction>, shared: &Shared) {
        let [area, bar] = split_bottom(canvas.area(), u16::from(canvas.area().height >= ROWS_FOR_BAR));
        self.draw_bar(canvas, bar);
        let (turn, variant) = (self.replay.turn(), self.replay.script().variant());
        let mut figures = Figure::of(&turn.position, turn.gained, variant.manifest().best);
        let aside = Tone::Muted.say(format!("of {}", grouped(self.replay.last_step() as i64)));
        figures.insert(1, Figure { aside, ..Figure::new("Turn", grouped(self.replay.step() as i64)) });
        figures.push(Figure::new("Speed", &self.pace));
        let mut remarks = vec![Tone::Accent.say(if self.is_playing { "replay" } else { "replay, paused" })];
        remarks.extend(turn.input.as_ref().map(|input| Tone::Muted.say(input)));
        let page = BoardPage {
            script: self.replay.script(),
            size: self.board.scene().size,
            figures,
            remarks,
            ending: None,
            marks: turn.input.as_ref().map(marks_of).unwrap_or_default(),
            message: None,
            is_untouched: false,
            is_playable: false,
            keypad: None,
        };
        let footer = page.draw(canvas, area, &mut self.board, &mut self.tray);
        let prompt = format!("Go to turn {}_", self.typed);
        let notice = if self.typed.is_empty() { shared.notice.as_deref() } else { Some(prompt.as_str()) };
        draw_footer(canvas, footer, notice, &keymap.footer());
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        Card::new("Replay").pairs(keys)
    }

    fn accepts(&self, edit: &Edit) -> bool {
        let is_for_a_number = match edit {
            Edit::Type(character) => character.is_ascii_digit(),
            Edit::Paste(text) => text.chars().all(|character| character.is_ascii_digit()),
            Edit::Backspace => true,
        };
        is_for_a_number && !self.typed.is_empty()
    }

    fn edit(&mut self, edit: &Edit, _: &mut Shared) {
        edit.apply(&mut self.typed);
    }

    fn tick(&mut self, shared: &mut Shared) -> bool {
        let is_due = self.is_playing && self.pace.wait().is_zero();
        if is_due {
            self.show(self.replay.step() + 1, self.pace.animation(shared.animation), shared);
        }
        self.board.tick(self.replay.script()) || is_due
    }

    fn next_tick(&self) -> Option<Duration> {
        [self.is_playing.then(|| self.pace.wait()), self.board.next_tick()].into_iter().flatten().min()
    }
}
