//! Turns what the terminal reports into events.

use std::time::Duration;
use std::{io, thread};

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use crate::engine::{Button, Direction};
use crate::native::config::{Key, layouts};
use crate::tui::event::Event;
use crate::tui::inbox::{Inbox, Message};
use crate::tui::mouse::{Mouse, Stroke};

/// Starts the thread that reads the terminal.
pub fn listen(inbox: Inbox) -> io::Result<()> {
    // crossterm notices resizes from its first call on, which must come before the first frame.
    event::poll(Duration::ZERO)?;
    thread::Builder::new().name("input".into()).spawn(move || {
        let mut held = None;
        while let Ok(event) = event::read() {
            if let Some(message) = message(event, &mut held) {
                inbox.send(message);
            }
        }
        inbox.send(Message::Quit);
    })?;
    Ok(())
}

/// `held` is the mouse button that is down, and where it went down.
fn message(event: event::Event, held: &mut Option<(Position, Button)>) -> Option<Message> {
    Some(match event {
        event::Event::Key(event) => Message::Input(key(event)?),
        event::Event::Mouse(event) => Message::Input(Event::Mouse(mouse(event, held)?)),
        event::Event::Paste(text) => Message::Input(Event::Paste(text)),
        event::Event::Resize(..) => Message::Redraw,
        event::Event::FocusGained => Message::Input(Event::Focus(true)),
        event::Event::FocusLost => Message::Input(Event::Focus(false)),
    })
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
        KeyCode::Char(letter) if ctrl && !alt => {
            let letter = letter.to_lowercase().next()?;
            Key::Ctrl(layouts::latin(letter).unwrap_or(letter))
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

fn mouse(event: MouseEvent, held: &mut Option<(Position, Button)>) -> Option<Mouse> {
    let at = Position::new(event.column, event.row);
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
        MouseEventKind::Drag(_) | MouseEventKind::Moved => return None,
        MouseEventKind::ScrollUp => Mouse::Wheel(wheel(Direction::Up, Direction::Left)),
        MouseEventKind::ScrollDown => Mouse::Wheel(wheel(Direction::Down, Direction::Right)),
        MouseEventKind::ScrollLeft => Mouse::Wheel(Direction::Left),
        MouseEventKind::ScrollRight => Mouse::Wheel(Direction::Right),
    })
}
