//! Works any screen by its table of commands.

use std::time::Duration;

use super::screen::{Flow, Screen};
use crate::native::config::{Bindings, Control, Key, layouts};
use crate::tui::event::Event;
use crate::tui::keymap::{KeyEffect, Keymap};
use crate::tui::paint::Canvas;
use crate::tui::quitting::QuitKeys;
use crate::tui::shared::Shared;
use crate::tui::widgets::{Edit, Popup};

/// A screen as the loop sees it, whatever its actions are.
pub trait AnyScreen {
    /// Deals with one input.
    fn handle(&mut self, event: &Event, shared: &mut Shared) -> Flow;
    /// Draws the screen, and its question over it.
    fn draw(&mut self, canvas: &mut Canvas, shared: &Shared);
    /// The keys that would quit now.
    fn quit_keys(&self, bindings: &Bindings) -> QuitKeys;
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

    fn quit_keys(&self, bindings: &Bindings) -> QuitKeys {
        let keymap = keymap(self, bindings);
        let mut quit = Vec::new();
        for key in bindings.keys(Control::Quit) {
            quit.push(key);
            if let Key::Char(letter) = key {
                quit.extend(layouts::others(letter).map(Key::Char));
            }
        }
        quit.retain(|&key| keymap.effect(key) == Some(&KeyEffect::Quit));
        QuitKeys {
            quit,
            leave: bindings.keys(Control::Menu).collect(),
            is_far_from_text: S::IS_FAR_FROM_TEXT,
        }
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
