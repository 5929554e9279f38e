//! Works any screen by its table of commands.

use std::time::Duration;

use super::screen::{Flow, Screen};
use crate::native::config::{Bindings, Control, Key};
use crate::tui::event::Event;
use crate::tui::keymap::{KeyEffect, Keymap, SEARCH, TYPE_VALUE};
use crate::tui::paint::Canvas;
use crate::tui::shared::Shared;
use crate::tui::widgets::{Edit, Popup};

/// A screen as the loop sees it, whatever its actions are.
pub trait AnyScreen {
    /// Deals with one input.
    fn handle(&mut self, event: &Event, shared: &mut Shared) -> Flow;
    /// Draws the screen, and its question over it.
    fn draw(&mut self, canvas: &mut Canvas, shared: &Shared);
    /// Whether one of `keys` will quit, as far as that can be told without playing the keys before it.
    fn will_quit(&self, keys: &mut dyn Iterator<Item = Key>, bindings: &Bindings) -> bool;
    /// See [`Screen::is_busy`].
    fn is_busy(&self) -> bool;
    /// See [`Screen::poll`].
    fn poll(&mut self, shared: &mut Shared) -> Option<Flow>;
    /// See [`Screen::set_paused`].
    fn set_paused(&mut self, is_paused: bool);
    /// See [`Screen::tick`].
    fn tick(&mut self, shared: &mut Shared) -> bool;
    /// See [`Screen::next_tick`].
    fn next_tick(&self) -> Option<Duration>;
}

impl<S: Screen> AnyScreen for S {
    fn handle(&mut self, event: &Event, shared: &mut Shared) -> Flow {
        if let Some(question) = self.question() {
            let effect = event.key().and_then(|key| question.keymap(&shared.keys).effect(key).cloned());
            return carry_out(self, effect, shared, S::answer);
        }
        if let Some(edit) = Edit::of(event)
            && self.accepts(&edit)
        {
            self.edit(&edit, shared);
            return Flow::Stay;
        }
        let effect = match *event {
            Event::Mouse(mouse) => self.action_for(mouse).map(KeyEffect::Screen),
            _ => event.key().and_then(|key| keymap(self, &shared.keys).effect(key).cloned()),
        };
        carry_out(self, effect, shared, S::perform)
    }

    fn draw(&mut self, canvas: &mut Canvas, shared: &Shared) {
        Screen::draw(self, canvas, &keymap(self, &shared.keys), shared);
        if let Some(question) = self.question() {
            question.draw(canvas, &shared.keys);
        }
    }

    fn will_quit(&self, keys: &mut dyn Iterator<Item = Key>, bindings: &Bindings) -> bool {
        let keymap = keymap(self, bindings);
        // A letter that comes after a key that starts a search, say, will be typed and will not quit.
        let (mut can_start_text, mut may_be_text) = (S::CAN_TAKE_TEXT, false);
        for key in keys {
            if keymap.effect(key) == Some(&KeyEffect::Quit) && !(may_be_text && matches!(key, Key::Char(_))) {
                return true;
            }
            may_be_text |= can_start_text && [SEARCH, TYPE_VALUE].contains(&key);
            can_start_text |= bindings.keys(Control::Menu).any(|leaves| leaves == key);
        }
        false
    }

    fn is_busy(&self) -> bool {
        Screen::is_busy(self)
    }

    fn poll(&mut self, shared: &mut Shared) -> Option<Flow> {
        Screen::poll(self, shared)
    }

    fn set_paused(&mut self, is_paused: bool) {
        Screen::set_paused(self, is_paused);
    }

    fn tick(&mut self, shared: &mut Shared) -> bool {
        Screen::tick(self, shared)
    }

    fn next_tick(&self) -> Option<Duration> {
        Screen::next_tick(self)
    }
}

fn keymap<'a, S: Screen>(screen: &S, bindings: &'a Bindings) -> Keymap<'a, S::Action> {
    let is_text = |key| {
        let event =
            if let Key::Char(character) = key { Event::Character(character) } else { Event::Key(key) };
        Edit::of(&event).is_some_and(|edit| screen.accepts(&edit))
    };
    Keymap::new(screen.commands(), bindings, is_text)
}

/// `perform` is for the effects that are the screen's own.
fn carry_out<S: Screen, A>(
    screen: &mut S,
    effect: Option<KeyEffect<A>>,
    shared: &mut Shared,
    perform: fn(&mut S, A, &mut Shared) -> Flow,
) -> Flow {
    match effect {
        Some(KeyEffect::Screen(action)) => return perform(screen, action, shared),
        Some(KeyEffect::Quit) => return Flow::Quit,
        Some(KeyEffect::NextTheme) => shared.next_theme(),
        Some(KeyEffect::Help) => {
            shared.popup = Some(Popup::help(screen.help(keymap(screen, &shared.keys).help())))
        }
        None => {}
    }
    Flow::Stay
}
