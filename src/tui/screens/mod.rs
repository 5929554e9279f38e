//! The screens, and what the loop asks of each.

mod game;
mod history;
mod menu;
mod pace;
mod statistics;
mod viewer;

use std::time::Duration;

pub use game::Game;
pub use menu::Menu;
pub use viewer::Viewer;

use super::paint::Canvas;
use super::shared::Shared;
use super::terminal::Event;
use super::widgets::{Card, Tab, key_name};
use crate::config::Control;
use history::History;
use statistics::Statistics;

/// Where an input leads.
pub enum Flow {
    Stay,
    /// It means nothing here, but may be one of the keys that work everywhere.
    Pass,
    /// To a screen that comes back to this one when it closes.
    Open(Box<dyn Screen>),
    Switch(Box<dyn Screen>),
    Close,
}

pub trait Screen {
    fn draw(&mut self, canvas: &mut Canvas, shared: &Shared);
    fn handle(&mut self, event: Event, shared: &mut Shared) -> Flow;
    fn help(&self, shared: &Shared) -> Card;

    /// Does whatever is due, and returns whether there is something new to draw.
    fn tick(&mut self, _shared: &mut Shared) -> bool {
        false
    }

    /// How long the loop may sleep, if not for ever.
    fn next_tick(&self) -> Option<Duration> {
        None
    }
}

impl Flow {
    fn to(screen: impl Screen + 'static) -> Self {
        Self::Switch(Box::new(screen))
    }

    /// For an input that the page on `tab` has no use for.
    fn between_tabs(tab: Tab, event: Event, shared: &mut Shared) -> Self {
        let back = (shared.control(event) == Some(Control::Menu) && tab != Tab::Games).then_some(Tab::Games);
        match event.key().and_then(|key| tab.after(key)).or(back) {
            Some(Tab::Games) => Self::to(Menu::new(shared)),
            Some(Tab::History) => Self::to(History::new(shared)),
            Some(Tab::Statistics) => Self::to(Statistics::new(shared)),
            None => Self::Pass,
        }
    }
}

/// Lines of help: each control that has keys, with all of them.
fn explain(shared: &Shared, controls: &[(Control, &str)]) -> Vec<(String, String)> {
    let keys = |control| shared.keys.keys(control).map(key_name).collect::<Vec<_>>().join(" ");
    let lines = controls.iter().map(|&(control, what)| (keys(control), what.to_owned()));
    lines.filter(|(keys, _)| !keys.is_empty()).collect()
}

fn keys_everywhere(shared: &Shared) -> Vec<(String, String)> {
    explain(shared, &[(Control::Theme, "next theme"), (Control::Quit, "quit")])
}
