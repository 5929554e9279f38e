//! The screen for a game. It sends the player's keys and clicks to a session, and draws the session's view.

mod controls;
mod drawing;

use std::time::Duration;

use super::board_page::PanelLayout;
use super::screen::{Destination, Flow, LevelList, Screen};
use crate::bot::Suggestion;
use crate::native::config::RecentFiles;
use crate::native::host::{Watcher, now};
use crate::native::lookup;
use crate::session::{Command, Gesture, View};
use crate::tui::board::BoardView;
use crate::tui::keymap::{KeyCommand, Keymap};
use crate::tui::mouse::Mouse;
use crate::tui::paint::Canvas;
use crate::tui::session_thread::{Answer, Request, SessionThread, Update};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Confetti, Question, Tab};
use crate::tui::worker::Pending;
use controls::{Controls, GameAction};
use drawing::LogPane;

pub struct GameScreen {
    session: SessionThread,
    view: View,
    /// The uptime at which the session wants its next tick.
    tick_due: Option<Duration>,
    /// The bot's answer, while it is thinking. Dropping it stops the bot.
    thinking: Option<Pending<Suggestion>>,
    watcher: Option<Watcher>,
    is_reloading: bool,
    board: BoardView,
    panel: PanelLayout,
    log: LogPane,
    /// Whether the player has yet to do anything. Until then the rules are shown.
    is_untouched: bool,
    /// Whether the arrows move the cursor or scroll, in place of making moves.
    are_arrows_switched: bool,
    /// Whether a win is still to be celebrated, once the board has come to rest.
    is_confetti_due: bool,
    confetti: Option<Confetti>,
}

impl GameScreen {
    /// `first` is the answer to opening the session.
    pub fn new(session: SessionThread, first: Update, shared: &mut Shared) -> Self {
        let view = first.view.clone();
        let mut screen = Self {
            session,
            tick_due: None,
            thinking: None,
            watcher: None,
            is_reloading: false,
            board: BoardView::new(view.scene.clone(), view.inputs.has_cursor()),
            panel: PanelLayout::default(),
            log: LogPane::default(),
            is_untouched: !view.offers(&Command::Undo) && !view.offers(&Command::Redo),
            are_arrows_switched: false,
            is_confetti_due: false,
            confetti: None,
            view,
        };
        (shared.new, shared.seed) = (false, None);
        shared.notice = lookup::replacement_notice(&screen.view.variant.module).or(shared.notice.take());
        screen.note_game(shared);
        screen.update(first, shared);
        screen
    }

    /// Takes in the session's answer to a request.
    fn update(&mut self, update: Update, shared: &mut Shared) -> Flow {
        let before = std::mem::replace(&mut self.view, update.view);
        self.board.has_cursor = self.view.inputs.has_cursor();
        self.board.show(self.view.scene.clone(), self.view.step.clone());
        if let Some(cell) = self.view.scroll_to {
            self.board.bring_into_view(cell);
        }
        let was_reloading = std::mem::take(&mut self.is_reloading);
        if self.view.game_number != before.game_number {
            self.board.measure_again();
            self.panel = PanelLayout::default();
            self.note_game(shared);
            if was_reloading {
                shared.notice = Some("Reloaded".to_owned());
            }
        }
        match &self.view.ending {
            Some(ending) => self.is_confetti_due |= ending.is_fresh_win && before.ending.is_none(),
            None => (self.is_confetti_due, self.confetti) = (false, None),
        }

        self.tick_due = update.tick_due;
        let new_request = update.bot_request.map(|request| shared.adviser.ask(request));
        self.thinking = new_request.or(self.thinking.take().filter(|_| update.is_waiting_for_bot));
        self.log.add(update.log);
        if let Some(alert) = update.alerts.last() {
            shared.show_error(alert.title, &alert.error);
        }

        if let Some(levels) =
            update.levels.and_then(|levels| shared.attempt("There is no list of levels", levels))
        {
            let (variant, is_being_played) = (self.view.variant.clone(), !self.view.over);
            Flow::Open(Destination::Levels(LevelList { variant, levels, is_being_played }))
        } else if let Some(game) = update.game_to_review {
            Flow::to_review(Ok(game), self.view.id, shared)
        } else if self.view.is_left {
            Flow::Switch(Destination::Tab(if self.view.is_daily { Tab::Daily } else { Tab::Games }))
        } else {
            Flow::Stay
        }
    }

    /// Remembers the variant for the menu, and watches its files.
    fn note_game(&mut self, shared: &mut Shared) {
        let variant = &self.view.variant;
        RecentFiles::new(&shared.folders).remember(variant);
        shared.selected = Some(variant.clone());
        self.watcher = self.watcher.take().or_else(|| Watcher::new(variant));
    }

    /// Sends the session whatever it needs that does not come from the player.
    fn tend_session(&mut self, shared: &mut Shared) {
        if let Some(suggestion) = self.thinking.as_ref().and_then(Pending::answer) {
            self.thinking = None;
            self.session.send(Request::Receive(suggestion));
        } else if self.watcher.as_mut().is_some_and(Watcher::has_changed) {
            (shared.popup, self.is_reloading) = (None, true);
            self.session.send(Request::Apply(Command::Reload));
        } else if self.tick_due.is_some_and(|due| due <= now().uptime) {
            self.session.send(Request::Tick);
        }
    }

    /// Returns whether there is confetti to draw, or to clear away.
    fn tick_confetti(&mut self, shared: &Shared) -> bool {
        if let Some(ending) =
            self.view.ending.as_ref().filter(|_| self.is_confetti_due && !self.view.has_more_steps)
        {
            let is_special = !ending.new_records.is_empty() || ending.ends_levels;
            self.confetti = shared.settings.animation.map(|speed| Confetti::new(speed, is_special));
            self.is_confetti_due = false;
        }
        self.confetti.take_if(|confetti| confetti.is_over()).is_some() || self.confetti.is_some()
    }

    fn controls(&self) -> Controls<'_> {
        Controls {
            view: &self.view,
            board: &self.board,
            panel: &self.panel,
            are_arrows_switched: self.are_arrows_switched,
            has_log: !self.log.is_empty(),
            is_log_open: self.log.is_open,
        }
    }
}

impl Screen for GameScreen {
    type Action = GameAction;
    const CAN_TAKE_TEXT: bool = false;

    fn commands(&self) -> Vec<KeyCommand<GameAction>> {
        self.controls().keys()
    }

    fn action_for(&self, mouse: Mouse) -> Option<GameAction> {
        self.controls().action_for(mouse)
    }

    fn perform(&mut self, action: GameAction, shared: &mut Shared) -> Flow {
        self.is_untouched = false;
        match action {
            GameAction::Apply(command) => self.session.send(Request::Apply(command)),
            GameAction::Make(gesture) => self.session.send(Request::Gesture(gesture)),
            GameAction::PickLevel => self.session.send(Request::Levels),
            GameAction::Review => self.session.send(Request::Review),
            GameAction::Scroll(direction) => self.board.scroll(direction),
            GameAction::SwitchArrows => {
                self.are_arrows_switched = !self.are_arrows_switched;
                if self.are_arrows_switched && self.view.inputs.has_cursor() {
                    self.session.send(Request::Gesture(Gesture::ShowCursor));
                }
            }
            GameAction::RefuseBot => shared.notice = Some("This game has no hints and no bot".to_owned()),
            GameAction::NextPanelPage => self.panel.next_page(),
            GameAction::ToggleLog => self.log.is_open = !self.log.is_open,
            GameAction::ScrollLog(direction) => self.log.scroll(direction),
        }
        Flow::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<GameAction>, shared: &Shared) {
        let area = self.log.draw(canvas);
        let page = drawing::page(&self.view, keymap, self.is_untouched);
        let footer = page.draw(canvas, area, &mut self.board, &mut self.panel);
        drawing::draw_footer(canvas, footer, &self.view, keymap, shared.notice.as_deref());
        if let Some(confetti) = &self.confetti {
            confetti.draw(canvas);
        }
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        drawing::help(&self.view, keys)
    }

    fn question(&self) -> Option<Question> {
        self.view.question.clone().map(|it| Question {
            title: it.title,
            text: it.text,
            yes: it.yes,
            no: it.no,
        })
    }

    fn answer(&mut self, is_yes: bool, _: &mut Shared) -> Flow {
        self.session.send(Request::Apply(Command::Answer(is_yes)));
        Flow::Stay
    }

    fn is_busy(&self) -> bool {
        self.session.is_busy()
    }

    fn poll(&mut self, shared: &mut Shared) -> Option<Flow> {
        Some(match self.session.receive(Duration::ZERO)? {
            Ok(Answer::Update(update)) => self.update(*update, shared),
            Ok(Answer::NotOpened(_) | Answer::Closed) => Flow::Close,
            Err(stuck) => Flow::Fail(stuck.note("every turn that was saved is intact")),
        })
    }

    fn set_paused(&mut self, is_paused: bool) {
        if is_paused != self.view.is_paused {
            self.session.send(Request::Apply(if is_paused { Command::Pause } else { Command::Resume }));
        }
    }

    fn tick(&mut self, shared: &mut Shared) -> bool {
        if !self.is_busy() {
            self.tend_session(shared);
        }
        self.board.tick() | self.tick_confetti(shared)
    }

    fn next_tick(&self) -> Option<Duration> {
        let for_session = [
            self.tick_due.map(|due| due.saturating_sub(now().uptime)),
            self.watcher.as_ref().map(Watcher::next_poll),
        ];
        let for_drawing = [self.board.next_tick(), self.confetti.as_ref().map(Confetti::next_frame)];
        for_session.into_iter().filter(|_| !self.is_busy()).chain(for_drawing).flatten().min()
    }
}
