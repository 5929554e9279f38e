//! The real terminal: taking it over, and giving it back however the program ends.

mod abilities;
mod input;
mod output;
#[cfg(unix)]
mod signals;

use std::io::{self, Write};
use std::sync::mpsc::Sender;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, process};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::style::ResetColor;
use crossterm::terminal::{DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, terminal};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub use abilities::{Abilities, Depth};
pub use input::Event;

use crate::script;

/// What wakes the loop.
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
pub enum Message {
    Input(Event),
    /// The window was resized, which may have spoilt what it showed.
    Redraw,
    /// A worker has an answer.
    Wake,
    Suspend,
    /// The process runs again, and another may have used the terminal.
    Continued,
    Quit,
}

/// Whether the terminal is taken, and if so whether the mouse is too. Locked while anything is
/// written, so that no frame can follow the restoring.
static TAKEN: Mutex<Option<bool>> = Mutex::new(None);

fn taken() -> MutexGuard<'static, Option<bool>> {
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Terminal {
    mouse: bool,
    shown: Buffer,
}

impl Terminal {
    /// From now on, what the terminal and the system have to say goes to `messages`.
    pub fn open(mouse: bool, messages: &Sender<Message>) -> io::Result<Self> {
        script::before_fatal_exit(restore);
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // Also when it was another thread: the screen is gone.
            process::exit(101);
        }));
        #[cfg(unix)]
        signals::listen(messages)?;
        let mut terminal = Self { mouse, shown: Buffer::default() };
        terminal.take()?;
        input::listen(messages.clone())?;
        Ok(terminal)
    }

    /// Sets the terminal up, whatever state it is in. The next frame is drawn in full.
    pub fn take(&mut self) -> io::Result<()> {
        restore();
        let mut taken = taken();
        terminal::enable_raw_mode()?;
        *taken = Some(self.mouse);
        self.forget_frame();
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, cursor::Hide)?;
        if self.mouse { execute!(io::stdout(), EnableMouseCapture) } else { Ok(()) }
    }

    /// Hands the terminal to the shell, and returns once the process runs again.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        #[cfg(unix)]
        if !signals::stop() {
            // Woken in the background, most likely to be told to quit. If not, `Continued` follows.
            return Ok(());
        }
        self.take()
    }

    /// Has the next frame drawn in full.
    pub fn forget_frame(&mut self) {
        self.shown = Buffer::default();
    }

    pub fn area(&self) -> Rect {
        match terminal::size() {
            // A serial line, or a fresh container, has no size to tell.
            Ok((0, _) | (_, 0)) | Err(_) => Rect::new(0, 0, 80, 24),
            Ok((width, height)) => Rect::new(0, 0, width.min(1000), height.min(500)),
        }
    }

    pub fn show(&mut self, frame: Buffer) -> io::Result<()> {
        let changes = output::changes(&self.shown, &frame)?;
        self.shown = frame;
        match *taken() {
            Some(_) => io::stdout().write_all(&changes).and_then(|()| io::stdout().flush()),
            None => Ok(()),
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Every step is tried, since a terminal that fails one may be gone altogether.
fn restore() {
    let mut taken = taken();
    let Some(mouse) = taken.take() else { return };
    if mouse {
        execute!(io::stdout(), DisableMouseCapture).ok();
    }
    execute!(io::stdout(), ResetColor, EnableLineWrap, LeaveAlternateScreen, cursor::Show).ok();
    terminal::disable_raw_mode().ok();
}
