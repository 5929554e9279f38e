//! Turns what the terminal reports into keys and gestures.

use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::Message;
use crate::config::Key;
use crate::engine::{Button, Direction};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key(Key),
    /// A capital letter: text where text is typed, and elsewhere the key of its small letter.
    Capital(char),
    Click(Position, Button),
    Swipe(Direction),
    Wheel(Direction),
}

impl Event {
    pub fn key(self) -> Option<Key> {
        match self {
            Self::Key(key) => Some(key),
            Self::Capital(letter) => letter.to_lowercase().next().map(Key::Char),
            _ => None,
        }
    }

    /// The character that it types.
    pub fn character(self) -> Option<char> {
        match self {
            Self::Key(Key::Char(character)) | Self::Capital(character) => Some(character),
            _ => None,
        }
    }
}

/// How far a drag must go to be a swipe, in columns. A row counts as two.
const SHORTEST_SWIPE: i32 = 3;

pub fn listen(messages: Sender<Message>) -> io::Result<()> {
    // crossterm notices resizes from its first call on, which must come before the first frame.
    event::poll(Duration::ZERO)?;
    let mut pressed_at = None;
    let mut next = move || match event::read() {
        Ok(event::Event::Key(event)) => key(event).map(Message::Input),
        Ok(event::Event::Mouse(event)) => gesture(event, &mut pressed_at).map(Message::Input),
        Ok(event::Event::Resize(..)) => Some(Message::Redraw),
        Ok(_) => None,
        Err(_) => Some(Message::Quit),
    };
    let forward = move || while next().is_none_or(|message| messages.send(message).is_ok()) {};
    thread::Builder::new().name("input".into()).spawn(forward).map(drop)
}

fn key(KeyEvent { code, modifiers, kind, .. }: KeyEvent) -> Option<Event> {
    let [shift, ctrl, alt] =
        [KeyModifiers::SHIFT, KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| modifiers.contains(held));
    let arrow = if shift { Key::ShiftArrow } else { Key::Arrow };
    // Ctrl with Alt is how Windows reports AltGr.
    if kind == KeyEventKind::Release || (alt && !ctrl) {
        return None;
    }
    Some(Event::Key(match code {
        KeyCode::Char(letter) if ctrl && !alt => Key::Ctrl(letter.to_ascii_lowercase()),
        KeyCode::Char(letter) if letter.is_uppercase() => return Some(Event::Capital(letter)),
        KeyCode::Char(character) if !character.is_control() => Key::Char(character),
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

fn gesture(event: MouseEvent, pressed_at: &mut Option<Position>) -> Option<Event> {
    let at = Position::new(event.column, event.row);
    match event.kind {
        MouseEventKind::Down(MouseButton::Left) => {
            *pressed_at = Some(at);
            None
        }
        MouseEventKind::Up(MouseButton::Left) => pressed_at.take().map(|from| drag(from, at)),
        MouseEventKind::Down(MouseButton::Right) => Some(Event::Click(at, Button::Right)),
        MouseEventKind::ScrollUp => Some(Event::Wheel(Direction::Up)),
        MouseEventKind::ScrollDown => Some(Event::Wheel(Direction::Down)),
        MouseEventKind::ScrollLeft => Some(Event::Wheel(Direction::Left)),
        MouseEventKind::ScrollRight => Some(Event::Wheel(Direction::Right)),
        _ => None,
    }
}

fn drag(from: Position, to: Position) -> Event {
    let (dx, dy) = (i32::from(to.x) - i32::from(from.x), 2 * (i32::from(to.y) - i32::from(from.y)));
    if dx.abs().max(dy.abs()) < SHORTEST_SWIPE {
        Event::Click(from, Button::Left)
    } else if dx.abs() > dy.abs() {
        Event::Swipe(if dx < 0 { Direction::Left } else { Direction::Right })
    } else {
        Event::Swipe(if dy < 0 { Direction::Up } else { Direction::Down })
    }
}
