//! The real terminal: taking it over, writing frames to it, and giving it back however the program ends.

#[cfg(unix)]
mod unix;

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, process};

use anstyle::{Effects, Reset, Style};
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste, EnableFocusChange,
    EnableMouseCapture,
};
use crossterm::style::ResetColor;
use crossterm::terminal::{
    BeginSynchronizedUpdate, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue, terminal};

use super::event;
use super::paint::{Character, Frame, Rect, Symbol};
use crate::script;

/// The size that is assumed on a serial line or in a fresh container, which report none.
const DEFAULT_WINDOW: Rect = Rect::new(0, 0, 80, 24);
/// The most that is drawn on, whatever size the terminal reports.
const LARGEST_WINDOW: Rect = Rect::new(0, 0, 1000, 500);
/// The exit status that Rust gives a panic.
const PANICKED: i32 = 101;
/// The most columns that a terminal gives one code point.
const WIDEST_CODE_POINT: usize = 2;

/// The mode that the terminal has been put in.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Normal,
    FullScreen { mouse: bool },
}

/// It is locked while anything is written, so that no frame can be written after the terminal is restored.
static MODE: Mutex<Mode> = Mutex::new(Mode::Normal);

fn lock_mode() -> MutexGuard<'static, Mode> {
    MODE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The terminal in full-screen mode. Dropping it restores the terminal.
pub struct Terminal {
    mouse: bool,
    shown: Frame,
}

impl Terminal {
    /// Enters full-screen mode. From then on, input and signals come as [messages](event::Message).
    pub fn open(mouse: bool) -> Result<Self> {
        script::before_fatal_exit(restore);
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // A panic on any thread ends the process, since the screen is gone.
            process::exit(PANICKED);
        }));
        #[cfg(unix)]
        unix::listen(restore).context("cannot listen for signals")?;
        let mut terminal = Self { mouse, shown: Frame::default() };
        terminal.take()?;
        event::listen().context("cannot read from the terminal")?;
        Ok(terminal)
    }

    /// Enters full-screen mode again, whatever state the terminal is in. The next frame is drawn in full.
    pub fn take(&mut self) -> Result<()> {
        self.forget_frame();
        let mut mode = lock_mode();
        mode.leave_full_screen();
        mode.enter_full_screen(self.mouse).context("cannot set up the terminal")
    }

    /// Hands the terminal to the shell, and returns once the process runs again.
    pub fn suspend(&mut self) -> Result<()> {
        restore();
        #[cfg(unix)]
        if !unix::stop() {
            // The process was woken in the background, most likely to be told to quit. If not, `Continued` follows.
            return Ok(());
        }
        self.take()
    }

    /// Makes the next frame be drawn in full.
    pub fn forget_frame(&mut self) {
        self.shown.area = Rect::ZERO;
    }

    /// The last frame that was written.
    pub fn shown(&self) -> &Frame {
        &self.shown
    }

    /// The window as it is now.
    pub fn area(&self) -> Rect {
        match terminal::size() {
            Ok((0, _) | (_, 0)) | Err(_) => DEFAULT_WINDOW,
            Ok((width, height)) => Rect::new(0, 0, width, height).intersection(LARGEST_WINDOW),
        }
    }

    /// Writes what differs from the last frame.
    pub fn show(&mut self, frame: Frame) -> Result<()> {
        let changes = changes(&self.shown, &frame)?;
        self.shown = frame;
        send(&changes)
    }

    /// Asks the terminal to put `text` on the clipboard (OSC 52). Some terminals ignore this without saying so.
    pub fn copy(&mut self, text: &str) -> Result<()> {
        send(format!("\x1b]52;c;{}\x1b\\", BASE64_STANDARD.encode(text)).as_bytes())
    }
}

fn send(bytes: &[u8]) -> Result<()> {
    let mode = lock_mode();
    if *mode == Mode::Normal {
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

impl Mode {
    fn enter_full_screen(&mut self, mouse: bool) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        *self = Self::FullScreen { mouse };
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
    fn leave_full_screen(&mut self) {
        let Self::FullScreen { mouse } = std::mem::replace(self, Self::Normal) else { return };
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
    lock_mode().leave_full_screen();
}

/// The bytes that turn `shown` into `next`. If their sizes differ, the whole frame is written.
fn changes(shown: &Frame, next: &Frame) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    queue!(out, BeginSynchronizedUpdate)?;
    let unchanged = out.len();
    let width = usize::from(next.area.width).max(1);
    let mut pen = Style::new();
    for (y, row) in next.characters.chunks(width).enumerate() {
        let old_row = (shown.area == next.area).then(|| &shown.characters[y * width..][..width]);
        if old_row != Some(row) {
            change_row(&mut out, &mut pen, y as u16, old_row, row)?;
        }
    }
    if out.len() == unchanged {
        return Ok(Vec::new());
    }
    write!(out, "{Reset}")?;
    queue!(out, EndSynchronizedUpdate)?;
    Ok(out)
}

/// Terminals disagree on the width of emoji, so the cursor is placed anew after each character that is in doubt.
fn change_row(
    out: &mut Vec<u8>,
    pen: &mut Style,
    y: u16,
    old: Option<&[Character]>,
    new: &[Character],
) -> io::Result<()> {
    // `column` is the terminal's column, when that is certain. Cells before `dirty_until` are written even if
    // unchanged.
    let (mut column, mut dirty_until) = (None, 0);
    let mut x = 0;
    while let Some(cell) = new.get(x) {
        let symbol = &cell.symbol;
        let width = symbol.width();
        if x < dirty_until || old.is_none_or(|old| old[x] != *cell) {
            if column != Some(x) {
                queue!(out, cursor::MoveTo(x as u16, y))?;
            }
            set_style(out, pen, cell)?;
            if width > 1 {
                // Spaces colour all of a wide character's cells, in case the terminal thinks that it is narrow.
                write!(out, "{:width$}", "")?;
                queue!(out, cursor::MoveTo(x as u16, y))?;
            }
            write!(out, "{symbol}")?;
            column = is_surely_narrow(symbol).then_some(x + 1);
            dirty_until = dirty_until.max(x + columns_touched(symbol));
            // Writing over a part of a wide character removes all of it.
            for (at, covered) in old.unwrap_or_default().iter().enumerate().skip(x).take(width) {
                dirty_until = dirty_until.max(at + covered.symbol.width());
            }
        }
        x += width;
    }
    Ok(())
}

/// Whether every terminal gives `symbol` one column, as it does for ASCII, lines and blocks.
fn is_surely_narrow(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Single(' '..='~' | '─'..='▟'))
}

/// How many columns writing `symbol` may change. A terminal that cannot join an emoji draws its parts side by side.
fn columns_touched(symbol: &Symbol) -> usize {
    match symbol {
        Symbol::Single(_) => symbol.width(),
        Symbol::Cluster(parts) => parts.chars().count() * WIDEST_CODE_POINT,
    }
}

/// Switches from the style of `pen` to that of `cell`, and records the change in `pen`.
fn set_style(out: &mut Vec<u8>, pen: &mut Style, cell: &Character) -> io::Result<()> {
    let (fg, bg, effects) = (cell.style.get_fg_color(), cell.style.get_bg_color(), cell.style.get_effects());
    let mut change = Style::new();
    if pen.get_effects() != effects {
        write!(out, "{Reset}")?;
        change = change.effects(effects);
        *pen = change;
    }
    if pen.get_fg_color() != fg && (cell.symbol != Symbol::SPACE || effects.contains(Effects::UNDERLINE)) {
        (*pen, change) = (pen.fg_color(fg), change.fg_color(fg));
    }
    if pen.get_bg_color() != bg {
        (*pen, change) = (pen.bg_color(bg), change.bg_color(bg));
    }
    if change.is_plain() { Ok(()) } else { change.write_to(out) }
}
