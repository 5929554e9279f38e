//! The real binary in a pseudo-terminal, with a terminal emulator on the other end.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use vt100::{Parser, Screen};

use crate::common::{BINARY, Scratch};

pub const LEFT: &str = "\x1b[D";
pub const RIGHT: &str = "\x1b[C";
pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
/// In the form that cannot be taken for the start of another key.
pub const ESC: &str = "\x1b[27u";
pub const ENTER: &str = "\r";

/// As a terminal reports them, and what it adds while they are held and the mouse moves.
pub const LEFT_BUTTON: u8 = 0;
pub const RIGHT_BUTTON: u8 = 2;
const NO_BUTTON: u8 = 3;
const MOVING: u8 = 32;

pub const PATIENCE: Duration = Duration::from_secs(60);
const FRAME_START: &[u8] = b"\x1b[?2026h";
const FRAME_END: &[u8] = b"\x1b[?2026l";

pub struct Output {
    parser: Parser,
    /// All that was written.
    pub bytes: Vec<u8>,
    /// When each frame was complete.
    pub frames: Vec<Instant>,
    /// How many of the bytes the parser has had: never part of a frame.
    parsed: usize,
    /// Whether the screen shows a frame, and has not been cleared or left since.
    is_drawn: bool,
    has_ended: bool,
}

pub struct Session {
    pub child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Arc<(Mutex<Output>, Condvar)>,
}

pub fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows, cols: columns, ..PtySize::default() }
}

/// For a true-colour UTF-8 terminal. `args` is split as a shell would. Unless the test has a `config.toml` of its own,
/// help is given without a question.
pub fn command(scratch: &Scratch, args: &str) -> CommandBuilder {
    if !scratch.path("home").is_file() && !scratch.path("home/config.toml").exists() {
        scratch.write("home/config.toml", "ask_before_help = false");
    }
    let mut command = CommandBuilder::new(BINARY);
    command.args(shlex::split(args).unwrap());
    command.cwd(scratch.path(""));
    command.env_clear();
    command.env("TILEMOD_HOME", scratch.path("home"));
    for (name, value) in [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("LANG", "C.UTF-8")] {
        command.env(name, value);
    }
    command
}

/// The emulator cannot wrap on a single cell.
pub fn side(cells: u16) -> NonZeroU16 {
    NonZeroU16::new(cells.max(2)).unwrap()
}

pub fn find(bytes: &[u8], part: &[u8]) -> Option<usize> {
    bytes.windows(part.len()).position(|window| window == part)
}

impl Output {
    fn add(&mut self, bytes: &[u8], at: Instant) {
        self.bytes.extend(bytes);
        while self.parsed < self.bytes.len() {
            let rest = &self.bytes[self.parsed..];
            let length = match find(rest, FRAME_END) {
                Some(end) => {
                    self.frames.push(at);
                    end + FRAME_END.len()
                }
                None if find(rest, FRAME_START).is_some() => return,
                None => rest.len(),
            };
            self.parser.process(&rest[..length]);
            self.is_drawn = rest[..length].ends_with(FRAME_END);
            self.parsed += length;
        }
    }

    pub fn screen(&self) -> &Screen {
        self.parser.screen()
    }

    /// Columns and rows.
    pub fn size(&self) -> (u16, u16) {
        let (rows, columns) = self.screen().size();
        (columns.get(), rows.get())
    }

    /// The text on the screen, with one space for every run of spaces, blocks and lines.
    pub fn words(&self) -> String {
        let is_blank = |c: char| c.is_whitespace() || ('─'..='▟').contains(&c);
        let rows: Vec<String> = self.screen().rows(0, u16::MAX / 2).collect();
        rows.iter()
            .flat_map(|row| row.split(is_blank))
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Frees the memory of what has been seen.
    pub fn clear(&mut self) {
        self.bytes.drain(..self.parsed);
        self.parsed = 0;
        self.frames.clear();
    }
}

impl Session {
    pub fn start(command: CommandBuilder, columns: u16, rows: u16) -> Self {
        let pty = native_pty_system().openpty(size(columns, rows)).unwrap();
        let child = pty.slave.spawn_command(command).unwrap();
        let parser = Parser::new(side(rows), side(columns), 0);
        let output = Output {
            parser,
            bytes: Vec::new(),
            frames: Vec::new(),
            parsed: 0,
            is_drawn: false,
            has_ended: false,
        };
        let output = Arc::new((Mutex::new(output), Condvar::new()));
        let (mut reader, shared) = (pty.master.try_clone_reader().unwrap(), output.clone());
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let at = Instant::now();
                shared.0.lock().unwrap().add(&buffer[..length], at);
                shared.1.notify_all();
            }
            shared.0.lock().unwrap().has_ended = true;
            shared.1.notify_all();
        });
        Self { child, keyboard: pty.master.take_writer().unwrap(), master: pty.master, output }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Marks the text as pasted if the program has asked for that, as a terminal does.
    pub fn paste(&mut self, text: &str) -> &mut Self {
        if self.with(|output| output.screen().bracketed_paste()) {
            self.press(&format!("\x1b[200~{text}\x1b[201~"))
        } else {
            self.press(text)
        }
    }

    pub fn signal(&mut self, signal: i32) -> &mut Self {
        // SAFETY: the process is this test's own child, and has not been waited for.
        assert_eq!(unsafe { libc::kill(self.child.process_id().unwrap() as i32, signal) }, 0);
        self
    }

    /// The left button goes down at one place and up at another, each as column and row from 0.
    pub fn drag(&mut self, from: (u16, u16), to: (u16, u16)) -> &mut Self {
        self.drag_with(LEFT_BUTTON, from, to)
    }

    pub fn drag_with(&mut self, button: u8, from: (u16, u16), to: (u16, u16)) -> &mut Self {
        self.hold(button, from, to).release(button, to)
    }

    /// The first part of a drag.
    pub fn hold(&mut self, button: u8, from: (u16, u16), to: (u16, u16)) -> &mut Self {
        self.report_mouse(button, from, 'M');
        if from == to { self } else { self.report_mouse(button + MOVING, to, 'M') }
    }

    /// Moves the pointer with no button held.
    pub fn hover(&mut self, at: (u16, u16)) -> &mut Self {
        self.report_mouse(NO_BUTTON + MOVING, at, 'M')
    }

    pub fn release(&mut self, button: u8, at: (u16, u16)) -> &mut Self {
        self.report_mouse(button, at, 'm')
    }

    fn report_mouse(&mut self, code: u8, (column, row): (u16, u16), end: char) -> &mut Self {
        self.press(&format!("\x1b[<{code};{};{}{end}", column + 1, row + 1))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.with(|output| {
            // The emulator cannot cut a wide character in two. The program draws it all again.
            output.parser.process(b"\x1b[2J");
            output.is_drawn = false;
            output.parser.screen_mut().set_size(side(rows), side(columns));
        });
        self.master.resize(size(columns, rows)).unwrap();
        self
    }

    pub fn with<T>(&self, look: impl FnOnce(&mut Output) -> T) -> T {
        look(&mut self.output.0.lock().unwrap())
    }

    #[track_caller]
    pub fn waits_for(&mut self, what: &str, holds: impl Fn(&Output) -> bool) -> &mut Self {
        let (output, changed) = &*self.output;
        let waits = |output: &mut Output| !output.has_ended && !holds(output);
        let output = changed.wait_timeout_while(output.lock().unwrap(), PATIENCE, waits).unwrap().0;
        let failure = (!holds(&output)).then(|| output.screen().contents());
        drop(output);
        assert!(failure.is_none(), "waited in vain for {what}:\n{}", failure.unwrap());
        self
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        self.waits_for(words, |output| output.words().contains(words))
    }

    /// Waits for a frame without `words`, among those drawn after all input so far.
    #[track_caller]
    pub fn hides(&mut self, words: &str) -> &mut Self {
        let is_gone = |output: &Output| output.is_drawn && !output.words().contains(words);
        self.settles().waits_for(&format!("{words} to go"), is_gone)
    }

    /// Waits until all input so far has been dealt with and drawn. With no shell to stop for, Ctrl-Z
    /// only leaves the screen and enters it again, in its turn.
    #[track_caller]
    pub fn settles(&mut self) -> &mut Self {
        let from = self.with(|output| output.bytes.len());
        self.press("\x1a").waits_for("a fresh frame", |output| {
            let entered = find(&output.bytes[from..], b"\x1b[?1049h");
            entered.is_some_and(|at| find(&output.bytes[from + at..], FRAME_END).is_some())
        })
    }

    /// The column and row where `text` first stands.
    #[track_caller]
    pub fn place_of(&mut self, text: &str) -> (u16, u16) {
        let place = |output: &Output| {
            let (columns, rows) = output.size();
            let mut places = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
            places.find(|&(column, row)| {
                let cells = (column..columns).filter_map(|column| output.screen().cell(row, column));
                cells.take(text.len()).map(|cell| cell.contents()).collect::<String>().starts_with(text)
            })
        };
        self.waits_for(text, |output| place(output).is_some()).with(|output| place(output)).unwrap()
    }

    #[track_caller]
    pub fn click_on(&mut self, text: &str) -> &mut Self {
        let place = self.place_of(text);
        self.drag(place, place)
    }

    /// Whether the terminal is as a shell wants it.
    pub fn is_restored(&self) -> bool {
        let modes = self.master.get_termios().unwrap().local_flags.bits();
        let cooked = libc::ICANON | libc::ECHO | libc::ISIG;
        modes & cooked == cooked && self.with(|output| is_plain(output.screen()))
    }

    #[track_caller]
    pub fn exits(&mut self, status: u32) -> &mut Self {
        self.waits_for("the end", |output| output.has_ended);
        assert_eq!(self.child.wait().unwrap().exit_code(), status, "{}", self.with(|output| output.words()));
        assert!(self.is_restored());
        self
    }

    /// A figure from Linux's account of the process, like `VmHWM`.
    pub fn status(&self, figure: &str) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.process_id()?)).ok()?;
        status.lines().find(|line| line.starts_with(figure))?.split_whitespace().nth(1)?.parse().ok()
    }
}

pub fn is_plain(screen: &Screen) -> bool {
    !screen.alternate_screen()
        && !screen.hide_cursor()
        && !screen.bracketed_paste()
        && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }
}
