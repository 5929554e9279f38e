//! The screens. None knows another: each names a [`Destination`], and the loop opens that.

mod board_page;
mod daily;
mod game;
mod history;
mod menu;
mod screen;
mod statistics;
mod viewer;

pub use screen::{AnyScreen, Destination, Flow, Opening, Shared};

use super::widgets::Tab;
use super::worker::Task;
use daily::DailyPage;
use game::GameScreen;
use history::History;
use menu::{LevelPicker, Menu};
use screen::opened;
use statistics::StatisticsPage;
use viewer::Viewer;

/// Starts opening the screen for `destination`.
pub fn open(destination: Destination, shared: &Shared) -> Opening {
    match destination {
        Destination::Tab(tab) => Task::spawn(move || match tab {
            Tab::Games => opened(Menu::new),
            Tab::History => opened(History::new),
            Tab::Statistics => opened(StatisticsPage::new),
            Tab::Daily => opened(DailyPage::new),
        }),
        Destination::Game(launch) => GameScreen::open(launch, shared),
        Destination::Levels { variant, is_being_played } => {
            LevelPicker::open(variant, is_being_played, shared)
        }
        Destination::Replay(game) => Viewer::open(*game, None, shared),
        Destination::Review(subject) => Viewer::open(subject.game().clone(), Some(subject), shared),
    }
}
