//! The loop: wait for a message or for the screen's next tick, deal with it, draw.

use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::layout::Rect;

use super::board::FRAME;
use super::event::Event;
use super::inbox::Message;
use super::paint::{Canvas, Picture};
use super::quitting::QuitWatch;
use super::screens::{self, AnyScreen, Flow};
use super::shared::Shared;
use super::terminal::Terminal;
use super::widgets::Reaction;
use crate::native::config::Key;

/// The full screen while it runs.
pub struct App {
    terminal: Terminal,
    shared: Shared,
    quit_watch: QuitWatch,
    /// The last one is shown. When there is none, the program ends.
    screens: Vec<Box<dyn AnyScreen>>,
    /// Where in the last frame a click presses a key.
    buttons: Vec<(Rect, Key)>,
}

impl App {
    /// Takes over the terminal.
    pub fn new(shared: Shared, screen: Box<dyn AnyScreen>) -> Result<Self> {
        let quit_watch = QuitWatch::start(&shared.inbox, shared.store.emergency_sync())?;
        quit_watch.update(screen.quit_keys(&shared.keys));
        let terminal = Terminal::open(shared.mouse, &shared.inbox)?;
        Ok(Self { terminal, shared, quit_watch, screens: vec![screen], buttons: Vec::new() })
    }

    /// Returns when the last screen has closed.
    pub fn run(mut self) -> Result<()> {
        let mut is_stale = true;
        while let Some(screen) = self.screens.last_mut() {
            is_stale |= screen.tick(&mut self.shared);
            if is_stale {
                let mut canvas = Canvas::new(self.terminal.area(), &self.shared.palette);
                screen.draw(&mut canvas, &self.shared);
                if let Some(popup) = &mut self.shared.popup {
                    popup.draw(&mut canvas);
                }
                let Picture { cells, buttons } = canvas.finish();
                self.buttons = buttons;
                self.terminal.show(cells)?;
            }
            let patience = screen.next_tick();
            is_stale = self.receive_burst(patience)?;
        }
        Ok(())
    }

    /// Deals with the messages that come together, for at most a frame's time, so that a burst of input gets one
    /// frame but an endless one does not stop the frames. Returns whether any came within `patience`.
    fn receive_burst(&mut self, patience: Option<Duration>) -> Result<bool> {
        let Some(first) = self.shared.inbox.receive(patience) else { return Ok(false) };
        let began = Instant::now();
        self.receive(first)?;
        while began.elapsed() < FRAME
            && !self.screens.is_empty()
            && let Some(message) = self.shared.inbox.receive(Some(Duration::ZERO))
        {
            self.receive(message)?;
        }
        Ok(true)
    }

    fn receive(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Quit | Message::Input(Event::Key(Key::INTERRUPT)) => self.screens.clear(),
            Message::Suspend | Message::Input(Event::Key(Key::SUSPEND)) => self.terminal.suspend()?,
            Message::Redraw | Message::Input(Event::Key(Key::REDRAW)) => self.terminal.forget_frame(),
            Message::Continued => self.terminal.take()?,
            Message::Wake => {}
            Message::Input(event) => {
                self.handle(&self.as_key(event));
                if let Some(text) = self.shared.clipboard.take() {
                    self.terminal.copy(&text)?;
                }
                if let Some(screen) = self.screens.last() {
                    self.quit_watch.update(screen.quit_keys(&self.shared.keys));
                }
            }
        }
        Ok(())
    }

    fn handle(&mut self, event: &Event) {
        let (Some(screen), shared) = (self.screens.last_mut(), &mut self.shared) else { return };
        let is_incidental =
            matches!(event, Event::Focus(_)) || matches!(event, Event::Mouse(mouse) if mouse.is_incidental());
        if !is_incidental {
            shared.notice = None;
        }
        if let Some(popup) = &mut shared.popup {
            let reaction = if is_incidental { Reaction::Stay } else { popup.handle(event, &shared.keys) };
            if reaction != Reaction::Stay {
                shared.popup = None;
            }
            if reaction != Reaction::CloseAndPass {
                return;
            }
        }
        match screen.handle(event, shared) {
            Flow::Stay => {}
            Flow::Switch(destination) => {
                self.screens.clear();
                self.screens.push(screens::open(destination, shared));
            }
            Flow::Open(destination) => self.screens.push(screens::open(destination, shared)),
            Flow::Close => drop(self.screens.pop()),
            Flow::Quit => self.screens.clear(),
        }
    }

    /// A click on a key's label is a press of that key.
    fn as_key(&self, event: Event) -> Event {
        if let Event::Mouse(mouse) = event
            && let Some(point) = mouse.left_click()
            && let Some(&(_, key)) = self.buttons.iter().rfind(|(area, _)| area.contains(point))
        {
            return Event::Key(key);
        }
        event
    }
}
