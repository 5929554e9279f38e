//! The real terminal: taking it over, and giving it back however the program ends.

mod capabilities;
#[cfg(unix)]
mod hangup;
mod input;
mod output;
#[cfg(unix)]
mod signals;

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, process, thread};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste, EnableFocusChange,
    EnableMouseCapture,
};
use crossterm::style::ResetColor;
use crossterm::terminal::{DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, terminal};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub use capabilities::{Capabilities, Depth};

use super::inbox::Inbox;
use crate::script;

/// For a serial line or a fresh container, which has no size to tell.
const USUAL_WINDOW: Rect = Rect::new(0, 0, 80, 24);
/// No more than this is drawn on, whatever size is claimed.
const LARGEST_WINDOW: Rect = Rect::new(0, 0, 1000, 500);
/// How long the way out may wait for a terminal that takes no more output.
const PATIENCE_AT_EXIT: Duration = Duration::from_secs(2);
/// The status that Rust gives a panic.
const PANICKED: i32 = 101;

/// What has been done to the terminal.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Free,
    Taken { mouse: bool },
}

/// Locked while anything is written, so that no frame can follow the restoring.
static HOLD: Mutex<Hold> = Mutex::new(Hold::Free);

fn hold() -> MutexGuard<'static, Hold> {
    HOLD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The terminal in full-screen mode. Dropping it gives the terminal back.
pub struct Terminal {
    mouse: bool,
    shown: Buffer,
}

impl Terminal {
    /// From now on, what the terminal and the system have to say goes to `inbox`.
    pub fn open(mouse: bool, inbox: &Inbox) -> Result<Self> {
        script::before_fatal_exit(restore);
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // Also when it was another thread: the screen is gone.
            process::exit(PANICKED);
        }));
        #[cfg(unix)]
        signals::listen(inbox).context("cannot listen for signals")?;
        let mut terminal = Self { mouse, shown: Buffer::default() };
        terminal.take()?;
        input::listen(inbox.clone()).context("cannot read from the terminal")?;
        Ok(terminal)
    }

    /// Sets the terminal up, whatever state it is in. The next frame is drawn in full.
    pub fn take(&mut self) -> Result<()> {
        self.forget_frame();
        let mut hold = hold();
        hold.give_back();
        hold.take(self.mouse).context("cannot set up the terminal")
    }

    /// Hands the terminal to the shell, and returns once the process runs again.
    pub fn suspend(&mut self) -> Result<()> {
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

    /// The window as it is now.
    pub fn area(&self) -> Rect {
        match terminal::size() {
            Ok((0, _) | (_, 0)) | Err(_) => USUAL_WINDOW,
            Ok((width, height)) => Rect::new(0, 0, width, height).intersection(LARGEST_WINDOW),
        }
    }

    /// Writes what differs from the last frame.
    pub fn show(&mut self, frame: Buffer) -> Result<()> {
        let changes = output::changes(&self.shown, &frame)?;
        self.shown = frame;
        send(&changes)
    }

    /// Asks the terminal to put `text` on the clipboard (OSC 52). Some decline, and none says so.
    pub fn copy(&mut self, text: &str) -> Result<()> {
        send(format!("\x1b]52;c;{}\x1b\\", BASE64_STANDARD.encode(text)).as_bytes())
    }
}

fn send(bytes: &[u8]) -> Result<()> {
    let hold = hold();
    if *hold == Hold::Free {
        return Ok(());
    }
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).context("cannot write to the terminal")
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

impl Hold {
    fn take(&mut self, mouse: bool) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        *self = Self::Taken { mouse };
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, EnableFocusChange, cursor::Hide)?;
        // crossterm can tell a paste from keys only on Unix.
        if cfg!(unix) {
            execute!(io::stdout(), EnableBracketedPaste)?;
        }
        if mouse {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        Ok(())
    }

    /// Every step is tried, since a terminal that fails one may be gone altogether.
    fn give_back(&mut self) {
        let Self::Taken { mouse } = std::mem::replace(self, Self::Free) else { return };
        if mouse {
            execute!(io::stdout(), DisableMouseCapture).ok();
        }
        if cfg!(unix) {
            execute!(io::stdout(), DisableBracketedPaste).ok();
        }
        execute!(
            io::stdout(),
            DisableFocusChange,
            ResetColor,
            EnableLineWrap,
            LeaveAlternateScreen,
            cursor::Show
        )
        .ok();
        terminal::disable_raw_mode().ok();
    }
}

fn restore() {
    hold().give_back();
}

/// Gives the terminal back and ends the process, from any thread and whatever the others are doing.
/// `finish` runs in between, when nothing more can be shown.
pub fn exit(status: i32, finish: impl FnOnce()) -> ! {
    let give_up = move || {
        thread::sleep(PATIENCE_AT_EXIT);
        terminal::disable_raw_mode().ok();
        process::exit(status)
    };
    thread::Builder::new().name("exit".into()).spawn(give_up).ok();
    // The lock is kept to the end, so that the loop cannot take the terminal again.
    let mut hold = hold();
    hold.give_back();
    finish();
    process::exit(status)
}
