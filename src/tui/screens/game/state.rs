//! All that the screen keeps about a game, and how that follows the game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::assistant::Assistant;
use super::commands::GameAction;
use super::ending::Ending;
use super::hand::Hand;
use super::log::LogPane;
use super::reach::Reach;
use crate::config::RecentFiles;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Input, Motion, Rules, Spot};
use crate::mods::{Mod, Variant};
use crate::play::{Command, Deal, Passed, Play, Summary, Watcher};
use crate::tui::adviser::Task;
use crate::tui::board::{BoardView, Scene};
use crate::tui::screens::board_page::Tray;
use crate::tui::shared::{REFUSED, Shared};
use crate::tui::widgets::Confetti;

/// A timed game's clock shows tenths until then. After that they would only distract.
const TENTHS_UNTIL: Duration = Duration::from_secs(60);
const MOD_FAILED: &str = "The mod failed, and the game is as it was";

/// The screen for a game.
pub struct GameScreen {
    pub(super) play: Play,
    pub(super) board: BoardView,
    pub(super) tray: Tray,
    pub(super) hand: Hand,
    /// Whether the player has yet to do anything.
    pub(super) is_untouched: bool,
    /// Whether the arrows move the cursor or scroll, in place of making moves.
    pub(super) are_arrows_switched: bool,
    /// The points of the last turn.
    pub(super) gained: i64,
    /// Whether the game has just been won, and waits to be told to go on.
    pub(super) announces_win: bool,
    /// How the game went, once it is over or has been won.
    pub(super) ending: Ending,
    /// Whether a win is yet to be celebrated. It waits for the board to come to rest.
    is_celebration_due: bool,
    pub(super) confetti: Option<Confetti>,
    pub(super) choice: Option<Choice>,
    /// Whether the player has said that help is worth this game's record.
    pub(super) has_agreed_to_help: bool,
    pub(super) assistant: Assistant,
    pub(super) log: LogPane,
    watcher: Option<Watcher>,
    watched_at: Instant,
    /// The time that the clock shows.
    time_shown: Duration,
    /// Faults that last are told once, and not on every turn.
    told_look_error: Option<Diagnostic>,
    told_not_saved: bool,
}

/// What the player is being asked to decide.
pub(super) enum Choice {
    NewGame,
    /// Whether to have this help, at the cost of the record.
    Help(GameAction),
    LeaveUnsaved,
    /// Whether to leave this unfinished game, whose mod has changed, for a new one.
    LeaveOutdated(Box<Summary>),
}

impl GameScreen {
    /// `passed` is why `play` is not the unfinished game, if that was asked for.
    pub fn launched(play: Play, passed: Option<Passed>, shared: &mut Shared) -> Self {
        let mut screen = Self::new(play, shared);
        match passed {
            Some(Passed::Outdated(saved)) => screen.choice = Some(Choice::LeaveOutdated(saved)),
            Some(Passed::Unavailable(error)) => shared.show_error("This is a new game", &error),
            None => {}
        }
        screen
    }

    fn new(play: Play, shared: &mut Shared) -> Self {
        let (scene, drawn) = Scene::new(play.script(), play.position());
        let outline = play.script().outline();
        let mut screen = Self {
            hand: Hand::new(&Reach { scene: &scene, outline }),
            board: BoardView::new(scene, outline.has_cursor()),
            tray: Tray::default(),
            is_untouched: true,
            are_arrows_switched: false,
            gained: 0,
            announces_win: false,
            ending: Ending::default(),
            is_celebration_due: false,
            confetti: None,
            choice: None,
            has_agreed_to_help: false,
            assistant: Assistant::default(),
            log: LogPane::default(),
            watcher: Watcher::new(&play.variant().module),
            watched_at: Instant::now(),
            time_shown: Duration::ZERO,
            told_look_error: None,
            told_not_saved: false,
            play,
        };
        screen.follow_cursor();
        screen.adopt_rules(shared);
        screen.judge(shared);
        screen.tell_faults(drawn, shared);
        screen
    }

    /// Leaves this game for an unfinished one of the same mod, under that one's own rules.
    pub(super) fn resume_outdated(&mut self, saved: &Summary, shared: &mut Shared) {
        let latest_mod = Some(self.play.latest_mod().clone());
        let play = Play::resume(saved.id, latest_mod, shared.store.clone(), shared.clock.clone());
        if let Some(play) = shared.attempt("This is a new game", play) {
            *self = Self::new(play, shared);
        }
    }

    /// For when the game may have become one of another variant.
    fn adopt_rules(&mut self, shared: &mut Shared) {
        let (variant, outline) = (self.play.variant(), self.play.script().outline());
        self.board.has_cursor = outline.has_cursor();
        self.hand.adopt(outline);
        RecentFiles::new(&shared.folders).remember(variant);
        shared.selected = Some(variant.clone());
    }

    /// This game's size and options, under the rules that are on disk now. If those cannot be read, it is the last
    /// that could be.
    fn latest_rules(&self) -> Variant {
        let latest = match self.play.latest_mod().folder.as_deref().map(Mod::read) {
            Some(Ok(on_disk)) => Arc::new(on_disk),
            Some(Err(_)) | None => self.play.latest_mod().clone(),
        };
        self.play.variant().carried_to(latest)
    }

    /// Starts another game like this one.
    pub(super) fn start_over(&mut self, deal: Deal, shared: &mut Shared) {
        let (latest, running) = (self.latest_rules(), &self.play.variant().module);
        let is_running = latest.module.folder == running.folder
            && latest.module.files.fingerprint() == running.files.fingerprint();
        let started = self.play.start_over((!is_running).then_some(&latest), deal);
        self.show_new_game(
            if is_running { MOD_FAILED } else { "The next game cannot start" },
            started,
            shared,
        );
    }

    /// Goes on to the next level that can be played.
    pub(super) fn start_next_level(&mut self, shared: &mut Shared) {
        let started = self.play.start_next_level(&self.latest_rules());
        if let Ok(Some(refusal)) = &started {
            shared.show_error("A level is left out", refusal);
        }
        let is_refused = started.as_ref().is_err_and(Diagnostic::is_refusal);
        self.show_new_game(
            if is_refused { REFUSED } else { "The next game cannot start" },
            started.map(drop),
            shared,
        );
    }

    fn show_new_game(&mut self, title_of_error: &str, started: Result<()>, shared: &mut Shared) {
        self.assistant.stop_playing();
        self.log.add(self.play.script().take_log());
        if shared.attempt(title_of_error, started).is_some() {
            if self.watcher.is_none() {
                self.watcher = Watcher::new(&self.play.variant().module);
            }
            self.show_other_game(shared);
        }
    }

    /// Plays a turn, or takes one back.
    pub(super) fn apply(&mut self, command: &Command, shared: &mut Shared) {
        let (was_won, is_bots) = (self.play.position().won, self.assistant.is_playing());
        let speed = if is_bots { self.assistant.pace.animation(shared.animation) } else { shared.animation };
        let report = shared.attempt(MOD_FAILED, self.play.apply(command));
        self.log.add(self.play.script().take_log());
        match report {
            Some(report) if report.changed => {
                self.show(&report.motion, speed, shared);
                self.gained = report.gained;
                self.announces_win = !was_won && self.play.position().won;
                self.is_celebration_due = self.announces_win && matches!(command, Command::Input(_));
                self.judge(shared);
                if is_bots && !self.has_ending() {
                    self.assistant.start(Task::Play, &self.play, &shared.adviser);
                }
            }
            // It was no turn, but the rules may have something to show, such as a swap that springs back.
            Some(report) if !report.motion.frames.is_empty() => {
                self.assistant.stop_playing();
                let drawn = self.board.show(self.play.script(), self.play.position(), &report.motion, speed);
                self.tell_faults(drawn, shared);
            }
            _ => self.assistant.stop_playing(),
        }
    }

    /// After `play` has become another game.
    fn show_other_game(&mut self, shared: &mut Shared) {
        self.adopt_rules(shared);
        self.show(&Motion::default(), shared.animation, shared);
        self.judge(shared);
        self.board.measure_again();
        (self.tray, self.has_agreed_to_help) = (Tray::default(), false);
    }

    /// Brings the screen up to the position.
    fn show(&mut self, motion: &Motion, speed: Option<f32>, shared: &mut Shared) {
        self.assistant.stop();
        let drawn = self.board.show(self.play.script(), self.play.position(), motion, speed);
        self.hand.settle(&Reach { scene: self.board.scene(), outline: self.play.script().outline() });
        (self.gained, self.announces_win) = (0, false);
        (self.is_celebration_due, self.confetti) = (false, None);
        self.tell_faults(drawn, shared);
    }

    fn judge(&mut self, shared: &Shared) {
        if self.has_ending() {
            self.ending = Ending::of(&self.play, shared);
        }
    }

    fn tell_faults(&mut self, drawn: Result<()>, shared: &mut Shared) {
        self.log.add(self.play.script().take_log());
        if let Err(error) = &drawn
            && self.told_look_error.as_ref() != Some(error)
        {
            shared.show_error("The mod failed to draw this position", error);
        }
        if let Some(error) = self.play.save_failure()
            && !self.told_not_saved
        {
            shared.show_error("You can play, but this game is not saved", error);
        }
        (self.told_look_error, self.told_not_saved) = (drawn.err(), self.play.save_failure().is_some());
    }

    pub(super) fn reach(&self) -> Reach<'_> {
        Reach { scene: self.board.scene(), outline: self.play.script().outline() }
    }

    /// Moves the cursor to `spot`, and shows it.
    pub(super) fn point_at(&mut self, spot: Spot) {
        (self.hand.cursor, self.hand.is_shown) = (self.reach().nearest(spot), true);
        self.follow_cursor();
    }

    fn follow_cursor(&mut self) {
        self.board.bring_into_view(self.reach().cell_beside(self.hand.cursor));
    }

    /// Whether the card that says how the game went is shown.
    pub(super) fn has_ending(&self) -> bool {
        self.announces_win || self.play.position().over
    }

    pub(super) fn has_clock(&self) -> bool {
        self.play.variant().manifest().best.is_puzzle()
    }

    /// Whether a new game is just this level again.
    pub(super) fn is_fixed_level(&self) -> bool {
        self.play.variant().manifest().next.is_some() && !self.play.game().is_random(self.play.position())
    }

    /// Whether the clock shows tenths of a second.
    pub(super) fn shows_tenths(&self) -> bool {
        self.play.variant().manifest().is_timed() && self.play.time_played() < TENTHS_UNTIL
    }

    fn clock_step(&self) -> Duration {
        Duration::from_millis(if self.shows_tenths() { 100 } else { 1000 })
    }

    /// Returns whether the clock shows another time. Each second is stored, so that not even a kill turns it back.
    pub(super) fn tick_clock(&mut self) -> bool {
        let (time, step) = (self.play.time_played().as_millis() as u64, self.clock_step().as_millis() as u64);
        let time = Duration::from_millis(if self.has_clock() { time - time % step } else { 0 });
        let before = std::mem::replace(&mut self.time_shown, time);
        if before.as_secs() != time.as_secs() {
            self.play.keep_time();
        }
        before != time
    }

    pub(super) fn next_clock_step(&self) -> Option<Duration> {
        (self.has_clock() && self.play.clock_runs())
            .then(|| (self.time_shown + self.clock_step()).saturating_sub(self.play.time_played()))
    }

    /// Returns whether there is confetti to draw, or to clear away.
    pub(super) fn tick_confetti(&mut self, shared: &Shared) -> bool {
        if self.is_celebration_due && !self.board.has_stages_left() {
            self.is_celebration_due = false;
            let is_special = !self.ending.records.is_empty() || self.ending.levels_solved.is_some();
            self.confetti = shared.animation.map(|speed| Confetti::new(speed, is_special));
        }
        self.confetti.take_if(|confetti| confetti.is_over()).is_some() || self.confetti.is_some()
    }

    pub(super) fn next_confetti(&self) -> Option<Duration> {
        self.confetti.as_ref().map(Confetti::next_frame)
    }

    /// Reloads the mod if its files have been saved, and returns whether they have.
    pub(super) fn tick_watcher(&mut self, shared: &mut Shared) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        if self.watched_at.elapsed() < Watcher::INTERVAL {
            return false;
        }
        self.watched_at = Instant::now();
        if !watcher.changed() {
            return false;
        }
        shared.popup = None;
        if shared.attempt("Not reloaded: the old rules still run", self.play.reload()) == Some(true) {
            self.show_other_game(shared);
            shared.notice = Some("Reloaded".to_owned());
        }
        true
    }

    /// The time until the mod's files are looked at again.
    pub(super) fn next_look(&self) -> Option<Duration> {
        self.watcher.is_some().then(|| Watcher::INTERVAL.saturating_sub(self.watched_at.elapsed()))
    }

    /// Takes the bot's answer, and plays it when that is due. Returns whether it did either.
    pub(super) fn tick_assistant(&mut self, shared: &mut Shared) -> bool {
        let mut has_news = false;
        if let Some(answer) = self.assistant.take_answer() {
            has_news = true;
            match answer {
                Ok(hint) if hint.is_empty() => {
                    shared.notice = Some("The bot finds nothing to play".to_owned())
                }
                Ok(hint) => {
                    self.play.mark_assisted();
                    if let Some(start) = hint.input.as_ref().and_then(start_of) {
                        self.hand.drop_drag();
                        self.point_at(start);
                    }
                }
                Err(error) => shared.show_error("The bot failed", &error),
            }
        }
        if let Some(input) = self.assistant.take_due_input() {
            has_news = true;
            self.apply(&Command::Input(input), shared);
        }
        has_news
    }
}

/// Where the cursor has to be to begin `input`.
fn start_of(input: &Input) -> Option<Spot> {
    match *input {
        Input::Click(spot, _) => Some(spot),
        Input::Drag(cell, ..) | Input::Write { cell, .. } => Some(cell.into()),
        Input::Move(_) | Input::Action(_) => None,
    }
}
