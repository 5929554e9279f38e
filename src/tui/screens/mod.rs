//! The screens. None knows another: each names a [`Destination`], and the loop opens that.

mod board_page;
mod daily;
mod driver;
mod game;
mod history;
mod levels;
mod menu;
mod preview;
mod screen;
mod statistics;
mod viewer;

pub use driver::AnyScreen;
pub use game::GameScreen;
pub use screen::{Destination, Flow};

use super::shared::Shared;
use super::widgets::Tab;
use daily::DailyPage;
use history::History;
use levels::LevelPicker;
use menu::Menu;
use statistics::Statistics;
use viewer::Viewer;

/// Makes the screen for `destination`.
pub fn open(destination: Destination, shared: &mut Shared) -> Box<dyn AnyScreen> {
    match destination {
        Destination::Tab(Tab::Games) => Box::new(Menu::new(shared)),
        Destination::Tab(Tab::History) => Box::new(History::new(shared)),
        Destination::Tab(Tab::Statistics) => Box::new(Statistics::new(shared)),
        Destination::Tab(Tab::Daily) => Box::new(DailyPage::new(shared)),
        Destination::Levels(list) => Box::new(LevelPicker::new(list, shared)),
        Destination::Replay(replay) => Box::new(Viewer::new(*replay, shared)),
        Destination::Review(replay, subject) => Box::new(Viewer::reviewing(*replay, *subject, shared)),
    }
}
