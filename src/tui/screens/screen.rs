//! What a screen has to provide.

use std::time::Duration;

use crate::diagnostic::{Diagnostic, Result};
use crate::mods::Variant;
use crate::play::{Game, GameId, Level, Replay, Reviewable};
use crate::session::Launch;
use crate::tui::keymap::{KeyCommand, Keymap};
use crate::tui::mouse::Mouse;
use crate::tui::paint::Canvas;
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Edit, Question, Tab};

/// A screen that is yet to be opened.
pub enum Destination {
    Tab(Tab),
    Replay(Box<Replay>),
    Review(Box<Replay>, Box<Reviewable>),
    Levels(LevelList),
}

impl Destination {
    /// The replay of `subject`, with its review.
    pub fn review(subject: Reviewable) -> Result<Self> {
        Ok(Self::Review(Box::new(Replay::new(subject.game().clone())?), Box::new(subject)))
    }
}

/// What the level picker shows.
pub struct LevelList {
    pub variant: Variant,
    pub levels: Vec<Level>,
    /// Whether the picker lies over an unfinished game of `variant`.
    pub is_being_played: bool,
}

impl LevelList {
    /// Where the variant's own level is in the list.
    pub fn current(&self) -> Option<usize> {
        let level = &self.variant.options[self.variant.manifest().next.as_ref()?];
        self.levels.iter().position(|other| other.value == *level)
    }
}

/// Where an input leads.
pub enum Flow {
    Stay,
    /// To a game, in place of all screens that are open. If it cannot start, they stay and the error is shown.
    Play(Launch),
    /// To another screen, in place of all that are open.
    Switch(Destination),
    /// To a screen that comes back to this one when it closes.
    Open(Destination),
    Close,
    Quit,
    /// Ends the program with this error.
    Fail(Diagnostic),
}

/// A screen never looks at a key. It lists its commands, and is told which action the player has asked for.
pub trait Screen {
    /// What it can be asked to do, by a key or with the mouse.
    type Action: Clone + PartialEq;

    /// Whether a key can start the typing of text here, or lead to a tab where it can.
    const CAN_TAKE_TEXT: bool = true;

    /// Its commands as it stands, in the order of the help.
    fn commands(&self) -> Vec<KeyCommand<Self::Action>>;

    /// What the mouse asks for, other than by a click on a key's label.
    fn action_for(&self, mouse: Mouse) -> Option<Self::Action>;

    /// Does what was asked.
    fn perform(&mut self, action: Self::Action, shared: &mut Shared) -> Flow;

    /// Draws all of it. `keymap` is made of its commands, and gives the labels for the footer.
    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<Self::Action>, shared: &Shared);

    /// The help, made of `keys` and anything else worth saying.
    fn help(&self, keys: Vec<(String, String)>) -> Card;

    /// Whether `edit` would go into text that is being typed. If so, it is no key.
    fn accepts(&self, _edit: &Edit) -> bool {
        false
    }

    /// Changes the text that is being typed.
    fn edit(&mut self, _edit: &Edit, _shared: &mut Shared) {}

    /// What it is asking the player, if anything.
    fn question(&self) -> Option<Question> {
        None
    }

    /// Acts on the answer to its question.
    fn answer(&mut self, _is_yes: bool, _shared: &mut Shared) -> Flow {
        Flow::Stay
    }

    /// Whether it waits for a worker. Until [`poll`](Self::poll) has the answer, it gets no input.
    fn is_busy(&self) -> bool {
        false
    }

    /// Takes the answer that it is waiting for, if that has come.
    fn poll(&mut self, _shared: &mut Shared) -> Option<Flow> {
        None
    }

    /// Tells it whether the player is away, in the help or in another window. It is not busy when this is called.
    fn set_paused(&mut self, _is_paused: bool) {}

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
    /// To the level picker. `names` is what the mod's hook `levels` gave.
    pub(super) fn to_levels(
        variant: &Variant,
        names: Option<&[String]>,
        is_being_played: bool,
        shared: &mut Shared,
    ) -> Self {
        match Level::saved(&shared.store.games().unwrap_or_default(), variant, names, &*shared.store) {
            Ok(levels) => Self::Open(Destination::Levels(LevelList {
                variant: variant.clone(),
                levels,
                is_being_played,
            })),
            Err(_) => {
                shared.notice = Some("This game has no list of levels".to_owned());
                Self::Stay
            }
        }
    }

    /// To the review of `game`, which has that number if it is saved.
    pub(super) fn to_review(game: Result<Game>, id: Option<GameId>, shared: &mut Shared) -> Self {
        let review = game.and_then(Reviewable::new).and_then(Destination::review);
        let Some(review) = shared.attempt("This game cannot be reviewed", review) else { return Self::Stay };
        shared.settings.reviewed.extend(id);
        Self::Open(review)
    }

    /// From the page of the tab `from` to that of `to`.
    pub(super) fn between_tabs(from: Tab, to: Tab) -> Self {
        if from == to { Self::Stay } else { Self::Switch(Destination::Tab(to)) }
    }
}
