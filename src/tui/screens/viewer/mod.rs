//! Watching a recorded game, and going through its review. `view` draws it; `coach` has the review made, and
//! `review_page` shows that.

mod chart;
mod coach;
mod review_page;
mod sidebar;
mod timeline;
mod view;
mod words;

use std::time::Duration;

use super::board_page::PanelLayout;
use super::screen::{Flow, Screen};
use crate::bot::review::Review;
use crate::engine::{Button, Direction, Rules};
use crate::native::config::{Control, Key};
use crate::play::{Replay, Reviewable};
use crate::session::Launch;
use crate::session::Pace;
use crate::session::Scene;
use crate::tui::board::{Animator, BoardView};
use crate::tui::keymap::KeySource::{Bound, IfFree, Reserved};
use crate::tui::keymap::ShiftedArrows;
use crate::tui::keymap::{KeyCommand, Keymap, Priority};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, Tone};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Edit};
use coach::{Coach, step_before};
use review_page::ReviewPage;
use timeline::Timeline;

/// Into how many parts the page keys divide a game.
const PARTS: usize = 10;

/// The screen for a replay.
pub struct Viewer {
    replay: Replay,
    board: BoardView,
    animator: Animator,
    panel: PanelLayout,
    is_playing: bool,
    pace: Pace,
    /// Whether the arrows scroll a large board, in place of stepping.
    are_arrows_switched: bool,
    /// The number of a turn to go to, while it is typed. Empty at other times.
    typed: String,
    /// As it was last drawn.
    timeline: Timeline,
    review: Option<ReviewPage>,
    /// Whether the player has yet to do anything, so that a review may lead to its first mistake.
    is_untouched: bool,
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
    NextPanelPage,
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
            board: BoardView::new(scene.into(), replay.script().input_kinds().has_cursor()),
            animator: Animator::default(),
            panel: PanelLayout::default(),
            is_playing: replay.last_step() > 0,
            pace: Pace::default(),
            are_arrows_switched: false,
            typed: String::new(),
            timeline: Timeline::default(),
            review: None,
            is_untouched: true,
            replay,
        }
    }

    /// Stands at the end of the game until the review of `subject` has come.
    pub fn reviewing(replay: Replay, subject: Reviewable, shared: &mut Shared) -> Self {
        let mut viewer = Self::new(replay, shared);
        viewer.show(viewer.replay.last_step(), None, shared);
        let has_chart = Review::is_charted(viewer.replay.script().variant(), &viewer.replay.turn().position);
        Self { review: Some(ReviewPage::new(Coach::new(subject, shared), has_chart)), ..viewer }
    }

    /// Returns whether the review has news.
    fn tick_review(&mut self, shared: &mut Shared) -> bool {
        let Some(ReviewPage { coach, .. }) = &mut self.review else { return false };
        let has_news = coach.tick(shared);
        if let Some(first) =
            coach.mistakes().first().map(step_before).filter(|_| has_news && self.is_untouched)
        {
            self.show(first, None, shared);
        }
        has_news
    }

    fn show(&mut self, step: usize, speed: Option<f32>, shared: &mut Shared) {
        let report = shared.attempt("This turn cannot be shown", self.replay.seek(step));
        self.is_playing &= report.is_some() && step < self.replay.last_step();
        if let Some(report) = report {
            self.animator
                .show(
                    &mut self.board,
                    self.replay.script(),
                    &self.replay.turn().position,
                    &report.motion,
                    speed,
                )
                .ok();
        }
        let mistake = self.review.as_ref().and_then(|review| review.coach.mistake_from(step));
        let input = mistake.map(|mistake| &mistake.better).or(self.replay.turn().input.as_ref());
        if let Some(cell) = input.and_then(|input| input.cell(self.board.scene().size)) {
            self.board.bring_into_view(cell);
        }
        self.pace.note_turn(Animator::now());
    }

    fn arrow_commands(&self) -> Vec<KeyCommand<ViewerAction>> {
        use ViewerAction::*;
        let step = self.replay.step();
        let mut usual = vec![
            KeyCommand::new("one turn back or on")
                .bound(Control::Move(Direction::Left), GoTo(step.saturating_sub(1)))
                .bound(Control::Move(Direction::Right), GoTo(step + 1))
                .footer("step"),
        ];
        match &self.review {
            Some(review) => usual.extend(review.commands(step)),
            None => usual.push(KeyCommand::change_pace(ChangeSpeed).footer("speed")),
        }
        if !self.board.is_cropped() {
            return usual;
        }
        let scrolling = ShiftedArrows {
            help: "scroll",
            word: "scroll",
            priority: Priority::Essential,
            action: Scroll,
            switch: SwitchArrows,
        };
        scrolling.commands(self.are_arrows_switched, usual, "step")
    }
}

impl Screen for Viewer {
    type Action = ViewerAction;
    const CAN_TAKE_TEXT: bool = false;

    fn commands(&self) -> Vec<KeyCommand<ViewerAction>> {
        use ViewerAction::*;
        let (step, last) = (self.replay.step(), self.replay.last_step());
        let part = last.div_ceil(PARTS);
        let mut commands = Vec::new();
        if !self.typed.is_empty() {
            commands.extend([
                KeyCommand::new("go to that turn")
                    .on([Reserved(Key::Enter)], GoTo(self.typed.parse().unwrap_or(last))),
                KeyCommand::new("stay here").on([Reserved(Key::Esc)], DropNumber),
            ]);
        }
        commands.push(
            KeyCommand::new("play or pause")
                .on([Reserved(Key::Char(' ')), Bound(Control::Click), Bound(Control::Bot)], PlayOrPause)
                .footer_essential(if self.is_playing { "pause" } else { "play" }),
        );
        commands.extend(self.arrow_commands());
        commands.extend(self.review.is_some().then(|| {
            KeyCommand::new("faster or slower")
                .on([IfFree(Key::Char('+'))], ChangeSpeed(Direction::Up))
                .on([IfFree(Key::Char('-'))], ChangeSpeed(Direction::Down))
        }));
        commands.extend(self.panel.command(NextPanelPage));
        let number = KeyCommand::new("with Enter, the turn of that number; or click the bar");
        commands.extend([
            KeyCommand::new("a tenth of the game back or on")
                .on([IfFree(Key::PageUp)], GoTo(step.saturating_sub(part)))
                .on([IfFree(Key::PageDown)], GoTo(step + part)),
            KeyCommand::new("the first or the last turn")
                .on([IfFree(Key::Home)], GoTo(0))
                .on([IfFree(Key::End)], GoTo(last)),
            ('0'..='9')
                .fold(number, |number, digit| number.on([Reserved(Key::Char(digit))], StartNumber(digit))),
            KeyCommand::new("play on from here, as a new, assisted game")
                .bound(Control::New, PlayOn)
                .footer(if self.review.is_some() { "play on" } else { "play on from here" }),
            KeyCommand::new("close").bound(Control::Menu, Close).footer_essential("close"),
        ]);
        let [theme, quit, help] = KeyCommand::global(false);
        commands.extend([theme, quit.footer_only_if(false), help]);
        commands
    }

    fn action_for(&self, mouse: Mouse) -> Option<ViewerAction> {
        let point = match mouse {
            Mouse::Wheel(direction) if self.board.is_cropped() || self.review.is_none() => {
                return Some(ViewerAction::Scroll(self.board.wheel_direction(direction)));
            }
            Mouse::Press(point, Button::Left) | Mouse::Drag(point) => Some(point),
            _ => mouse.click().map(|(point, _)| point),
        };
        let mistakes = self.review.as_ref().map_or(&[][..], |review| review.coach.mistakes());
        match point.and_then(|point| self.timeline.step_under(point, mistakes)) {
            Some(step) => Some(ViewerAction::GoTo(step)),
            None => self.review.as_ref()?.action_for(mouse, self.replay.step()),
        }
    }

    fn perform(&mut self, action: ViewerAction, shared: &mut Shared) -> Flow {
        self.typed.clear();
        self.is_untouched = false;
        match action {
            ViewerAction::PlayOrPause => {
                self.is_playing = !self.is_playing;
                if self.is_playing && self.replay.step() == self.replay.last_step() {
                    self.show(0, None, shared);
                }
            }
            ViewerAction::GoTo(step) => {
                self.is_playing = false;
                self.show(step, shared.settings.animation, shared);
            }
            ViewerAction::ChangeSpeed(direction) => self.pace.change(direction),
            ViewerAction::Scroll(direction) => self.board.scroll(direction),
            ViewerAction::SwitchArrows => self.are_arrows_switched = !self.are_arrows_switched,
            ViewerAction::NextPanelPage => self.panel.next_page(),
            ViewerAction::StartNumber(digit) => self.typed.push(digit),
            ViewerAction::DropNumber => {}
            ViewerAction::PlayOn => {
                let (game, step) = (Box::new(self.replay.game().clone()), self.replay.step());
                return Flow::Play(Launch::PlayOn { game, step });
            }
            ViewerAction::Close => return Flow::Close,
        }
        Flow::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<ViewerAction>, shared: &Shared) {
        view::draw(self, canvas, keymap, shared);
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        let Some(ReviewPage { coach, .. }) = &self.review else { return Card::new("Replay").pairs(keys) };
        let mut card = Card::new("Review");
        if let Some(review) = &coach.review {
            card = card.text(Tone::Plain, review.summary(coach.reservation.as_deref())).gap();
        }
        card.pairs(keys)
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
        let is_due = self.is_playing && self.pace.due().saturating_sub(Animator::now()).is_zero();
        if is_due {
            self.show(self.replay.step() + 1, self.pace.animation(shared.settings.animation), shared);
        }
        let has_news = self.tick_review(shared);
        self.animator.tick(&mut self.board, self.replay.script()) || is_due || has_news
    }

    fn next_tick(&self) -> Option<Duration> {
        let next_look = self.review.as_ref().and_then(|review| review.coach.next_tick());
        [
            self.is_playing.then(|| self.pace.due().saturating_sub(Animator::now())),
            self.board.next_tick(),
            self.animator.next_tick(),
            next_look,
        ]
        .into_iter()
        .flatten()
        .min()
    }
}
