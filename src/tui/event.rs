//! What wakes the loop: the player's keys and mouse, signals, and answers from workers.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use crossterm::event::{
    Event as Report, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::paint::Point;
use crate::engine::{Button, Direction, Shape};
use crate::native::config::{Key, latin_letter};

/// How far a stroke must go to be a swipe, in columns.
const SHORTEST_SWIPE: i32 = 3;
/// The height of a row, measured in the widths of a column.
const ROW_HEIGHT: i32 = 2;
/// The steepest slope that still counts as sideways. It is halfway to the next direction: 45°, or 30° on a hex board.
const SQUARE_SLOPE: f32 = 1.0;
const HEX_SLOPE: f32 = 0.577;
/// What dead keys stand for, apart from the accents of ASCII.
const ACCENTS: &str = "´¨¸¯°ˇ˘˙˚˛˝΄΅";

/// A process has one terminal and one loop, so it has one queue.
static QUEUE: LazyLock<(Sender<Message>, Mutex<Receiver<Message>>)> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::channel();
    (sender, Mutex::new(receiver))
});

/// Something that the loop has to act on.
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
pub enum Message {
    Input(Event),
    /// The window was resized, which may have garbled what it showed.
    Redraw,
    /// A worker has something new to show.
    Wake,
    Suspend,
    /// The process runs again, and another one may have used the terminal meanwhile.
    Continued,
    Quit,
}

/// Sends `message` to the loop, from any thread.
pub fn post(message: Message) {
    QUEUE.0.send(message).ok();
}

/// Takes all the messages that have come. If there is none, it waits for up to `patience`.
pub fn receive(patience: Duration) -> Vec<Message> {
    let queue = QUEUE.1.lock().unwrap_or_else(PoisonError::into_inner);
    queue.recv_timeout(patience).into_iter().chain(queue.try_iter()).collect()
}

/// One thing that the player has done.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A typed character: text where text is typed, and elsewhere a key.
    Character(char),
    /// Any other key, or a click on a key's label. It is never text.
    Key(Key),
    /// Pasted text, as it came. It is never keys.
    Paste(String),
    Mouse(Mouse),
    /// The window has gained (`true`) or lost the focus.
    Focus(bool),
}

impl Event {
    /// The key that was pressed. A capital letter counts as its small one.
    pub fn key(&self) -> Option<Key> {
        match *self {
            Self::Key(key) => Some(key),
            Self::Character(character) => Some(Key::of(character)),
            Self::Paste(_) | Self::Mouse(_) | Self::Focus(_) => None,
        }
    }
}

/// One thing that was done with the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mouse {
    Press(Point, Button),
    /// The pointer has moved here with a button held.
    Drag(Point),
    Release(Stroke),
    /// The pointer has moved here with no button held.
    Hover(Point),
    /// The middle button has gone down. It cannot drag.
    Middle(Point),
    Wheel(Direction),
}

/// The way from where a button went down to where it came up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub from: Point,
    pub to: Point,
    pub button: Button,
}

impl Mouse {
    /// The click that this amounts to, if any. The right button clicks as it goes down. The left one might begin a
    /// swipe, so it clicks as it comes up.
    pub fn click(self) -> Option<(Point, Button)> {
        match self {
            Self::Press(point, Button::Right) => Some((point, Button::Right)),
            Self::Release(stroke @ Stroke { button: Button::Left, .. }) if stroke.is_short() => {
                Some((stroke.from, Button::Left))
            }
            _ => None,
        }
    }

    /// Where the left button has clicked.
    pub fn left_click(self) -> Option<Point> {
        match self.click()? {
            (point, Button::Left) => Some(point),
            (_, Button::Right | Button::Middle) => None,
        }
    }

    /// The move that is closest to a long stroke of the left button, on a board of that shape.
    pub fn swipe(self, shape: Shape) -> Option<Direction> {
        match self {
            Self::Release(stroke @ Stroke { button: Button::Left, .. }) if !stroke.is_short() => {
                Some(stroke.direction(shape))
            }
            _ => None,
        }
    }

    /// Whether this is only the beginning or the aftermath of a click or a swipe, which should not close a popup.
    pub fn is_incidental(self) -> bool {
        matches!(
            self,
            Self::Press(_, Button::Left)
                | Self::Drag(_)
                | Self::Hover(_)
                | Self::Release(Stroke { button: Button::Right, .. })
        )
    }
}

impl Stroke {
    /// How far it goes right and down, both measured in the widths of a column.
    fn delta(self) -> (i32, i32) {
        let Self { from, to, .. } = self;
        (i32::from(to.x) - i32::from(from.x), ROW_HEIGHT * (i32::from(to.y) - i32::from(from.y)))
    }

    fn is_short(self) -> bool {
        let (dx, dy) = self.delta();
        dx.abs().max(dy.abs()) < SHORTEST_SWIPE
    }

    fn direction(self, shape: Shape) -> Direction {
        let ((dx, dy), is_hex) = (self.delta(), shape == Shape::Hex);
        let slope = if is_hex { HEX_SLOPE } else { SQUARE_SLOPE };
        let is_sideways = (dy.abs() as f32) < slope * dx.abs() as f32;
        match (dx.signum(), dy.signum()) {
            (-1, _) if is_sideways => Direction::Left,
            _ if is_sideways => Direction::Right,
            (1, -1) if is_hex => Direction::UpRight,
            (-1, 1) if is_hex => Direction::DownLeft,
            (_, -1) => Direction::Up,
            _ => Direction::Down,
        }
    }
}

/// Starts the thread that reads the terminal.
pub fn listen() -> io::Result<()> {
    // crossterm notices resizes from its first call on, which must come before the first frame.
    crossterm::event::poll(Duration::ZERO)?;
    thread::Builder::new().name("input".into()).spawn(move || {
        let mut held = Held::default();
        while let Ok(event) = crossterm::event::read() {
            if let Some(message) = message(event, &mut held) {
                post(message);
            }
        }
        post(Message::Quit);
    })?;
    Ok(())
}

/// What the player is holding down.
#[derive(Default)]
struct Held {
    /// The mouse button, and where it went down.
    button: Option<(Point, Button)>,
    /// The keys. Only Windows reports that a key has come up.
    keys: Vec<KeyCode>,
}

impl Held {
    /// Passes on a key that goes down. An Alt code is reported only as the release of a key that was never pressed.
    fn key(&mut self, event: KeyEvent) -> Option<Event> {
        let place = self.keys.iter().position(|&held| held == event.code);
        if event.kind != KeyEventKind::Release {
            self.keys.extend(place.is_none().then_some(event.code));
            return key(event);
        }
        if !self.keys.is_empty() {
            // A key comes up as another character if Shift has come up first.
            self.keys.remove(place.unwrap_or(0));
            return None;
        }
        // A dead key has no press either, and nor has a key that went down while the shell was still reading.
        let can_be_alt_code = |character: &char| !character.is_ascii() && !ACCENTS.contains(*character);
        event.code.as_char().filter(can_be_alt_code).and(key(event))
    }
}

fn message(event: Report, held: &mut Held) -> Option<Message> {
    Some(match event {
        Report::Key(event) => Message::Input(held.key(event)?),
        Report::Mouse(event) => Message::Input(Event::Mouse(mouse(event, &mut held.button)?)),
        Report::Paste(text) => Message::Input(Event::Paste(text)),
        Report::Resize(..) => Message::Redraw,
        Report::FocusGained => Message::Input(Event::Focus(true)),
        Report::FocusLost => {
            // Their releases go to another window.
            held.keys.clear();
            Message::Input(Event::Focus(false))
        }
    })
}

fn key(KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<Event> {
    let [shift, ctrl, alt] =
        [KeyModifiers::SHIFT, KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| modifiers.contains(held));
    let arrow = if shift { Key::ShiftArrow } else { Key::Arrow };
    // Ctrl with Alt is how Windows reports AltGr.
    if alt && !ctrl {
        return None;
    }
    Some(Event::Key(match code {
        KeyCode::Char(letter) if ctrl && !alt => {
            let letter = letter.to_lowercase().next()?;
            Key::Ctrl(latin_letter(letter).unwrap_or(letter))
        }
        KeyCode::Char(character) if !character.is_control() => return Some(Event::Character(character)),
        KeyCode::Left => arrow(Direction::Left),
        KeyCode::Right => arrow(Direction::Right),
        KeyCode::Up => arrow(Direction::Up),
        KeyCode::Down => arrow(Direction::Down),
        KeyCode::F(number) => Key::Function(number),
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Esc,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    }))
}

fn mouse(event: MouseEvent, held: &mut Option<(Point, Button)>) -> Option<Mouse> {
    let at = Point { x: event.column, y: event.row };
    // Few mice have a second wheel, so Shift turns the first one sideways.
    let wheel = |plain, shifted| if event.modifiers.contains(KeyModifiers::SHIFT) { shifted } else { plain };
    Some(match event.kind {
        MouseEventKind::Down(MouseButton::Middle) => Mouse::Middle(at),
        MouseEventKind::Up(MouseButton::Middle) => return None,
        MouseEventKind::Down(button) => {
            let button = if button == MouseButton::Left { Button::Left } else { Button::Right };
            *held = Some((at, button));
            Mouse::Press(at, button)
        }
        // Some terminals do not say which button has come up.
        MouseEventKind::Up(_) => {
            let (from, button) = held.take()?;
            Mouse::Release(Stroke { from, to: at, button })
        }
        MouseEventKind::Drag(_) if held.is_some() => Mouse::Drag(at),
        MouseEventKind::Drag(_) => return None,
        MouseEventKind::Moved => Mouse::Hover(at),
        MouseEventKind::ScrollUp => Mouse::Wheel(wheel(Direction::Up, Direction::Left)),
        MouseEventKind::ScrollDown => Mouse::Wheel(wheel(Direction::Down, Direction::Right)),
        MouseEventKind::ScrollLeft => Mouse::Wheel(Direction::Left),
        MouseEventKind::ScrollRight => Mouse::Wheel(Direction::Right),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text that Windows's reports amount to. In `reports`, `+a` is a press and `-a` a release.
    fn typed(reports: &str) -> String {
        let mut held = Held::default();
        let character = |report: &str| {
            let kind = if report.starts_with('+') { KeyEventKind::Press } else { KeyEventKind::Release };
            let code = KeyCode::Char(report.chars().last()?);
            match held.key(KeyEvent::new_with_kind(code, KeyModifiers::NONE, kind))? {
                Event::Character(character) => Some(character),
                _ => None,
            }
        };
        reports.split(' ').filter_map(character).collect()
    }

    #[test]
    fn an_alt_code_is_typed_once_and_no_other_release_is() {
        assert_eq!(typed("+a -a -é -é +ö +ö -ö -ñ"), "aééööñ");
        assert_eq!(typed("+ф +ы -ф -ы"), "фы");
        assert_eq!(typed("+2 -é +Ä -ä -€"), "2Ä€");
        assert_eq!(typed("-d -´ +é -e"), "é");
    }
}
