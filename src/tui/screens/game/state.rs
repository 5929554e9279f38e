//! All that the screen keeps about a game, and how that follows the game.

use std::time::{Duration, Instant};

use super::assistant::Assistant;
use super::commands::GameAction;
use super::ending::Verdict;
use super::hand::Hand;
use super::log::LogPane;
use super::reach::Reach;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Motion, Rules, Spot};
use crate::native::config::RecentFiles;
use crate::native::lookup;
use crate::play::{Command, Passed, Play, Summary, Watcher};
use crate::session::Scene;
use crate::tui::adviser::Task;
use crate::tui::board::{Animator, BoardView};
use crate::tui::screens::board_page::PanelLayout;
use crate::tui::shared::Shared;
use crate::tui::widgets::Confetti;

pub(super) const MOD_FAILED: &str = "The mod failed, and the game is as it was";

/// The screen for a game.
pub struct GameScreen {
    pub(super) play: Play,
    pub(super) board: BoardView,
    pub(super) animator: Animator,
    pub(super) panel: PanelLayout,
    pub(super) hand: Hand,
    /// Whether the player has yet to do anything in this game.
    pub(super) is_untouched: bool,
    /// Whether the arrows move the cursor or scroll, in place of making moves.
    pub(super) are_arrows_switched: bool,
    /// The points of the last turn.
    pub(super) gained: i64,
    /// Whether the game has just been won, and waits to be told to go on.
    pub(super) announces_win: bool,
    /// How the game went, once it is over or has been won.
    pub(super) verdict: Verdict,
    /// Whether a win is yet to be celebrated. It waits for the board to come to rest.
    pub(super) is_celebration_due: bool,
    pub(super) confetti: Option<Confetti>,
    pub(super) choice: Option<Choice>,
    /// Whether the player has said that help is worth this game's record.
    pub(super) has_agreed_to_help: bool,
    pub(super) assistant: Assistant,
    pub(super) log: LogPane,
    pub(super) watcher: Option<Watcher>,
    pub(super) watched_at: Instant,
    /// The time that the clock shows.
    pub(super) time_shown: Duration,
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
            None => {
                if let Some(damage) = screen.play.lost_turns() {
                    shared.show_error("This game has lost turns", &damage);
                }
            }
        }
        screen
    }

    fn new(play: Play, shared: &mut Shared) -> Self {
        let (scene, drawn) = Scene::new(play.script(), play.position());
        let kinds = play.script().input_kinds();
        let mut screen = Self {
            hand: Hand::new(&Reach { scene: &scene, kinds }),
            board: BoardView::new(scene.into(), kinds.has_cursor()),
            animator: Animator::default(),
            panel: PanelLayout::default(),
            is_untouched: !play.game().has_begun(),
            are_arrows_switched: false,
            gained: 0,
            announces_win: false,
            verdict: Verdict::default(),
            is_celebration_due: false,
            confetti: None,
            choice: None,
            has_agreed_to_help: false,
            assistant: Assistant::default(),
            log: LogPane::default(),
            watcher: Watcher::new(play.variant()),
            watched_at: Instant::now(),
            time_shown: Duration::ZERO,
            told_look_error: None,
            told_not_saved: false,
            play,
        };
        shared.notice = lookup::replacement_notice(&screen.play.variant().module).or(shared.notice.take());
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
        let (variant, kinds) = (self.play.variant(), self.play.script().input_kinds());
        self.board.has_cursor = kinds.has_cursor();
        self.hand.adopt(kinds);
        RecentFiles::new(&shared.folders).remember(variant);
        shared.selected = Some(variant.clone());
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
                    self.assistant.start(Task::Play, &self.play, shared);
                }
            }
            // It was no turn, but the rules may have something to show, such as a swap that springs back.
            Some(report) if !report.motion.frames.is_empty() => {
                self.assistant.stop_playing();
                let drawn = self.animator.show(
                    &mut self.board,
                    self.play.script(),
                    self.play.position(),
                    &report.motion,
                    speed,
                );
                self.tell_faults(drawn, shared);
            }
            _ => self.assistant.stop_playing(),
        }
    }

    /// After `play` has become another game.
    pub(super) fn show_other_game(&mut self, shared: &mut Shared) {
        self.adopt_rules(shared);
        self.show(&Motion::default(), shared.animation, shared);
        self.judge(shared);
        self.board.measure_again();
        (self.panel, self.has_agreed_to_help) = (PanelLayout::default(), false);
    }

    /// Brings the screen up to the position.
    fn show(&mut self, motion: &Motion, speed: Option<f32>, shared: &mut Shared) {
        self.assistant.stop();
        let drawn =
            self.animator.show(&mut self.board, self.play.script(), self.play.position(), motion, speed);
        self.hand.settle(&Reach { scene: self.board.scene(), kinds: self.play.script().input_kinds() });
        (self.gained, self.announces_win) = (0, false);
        (self.is_celebration_due, self.confetti) = (false, None);
        self.tell_faults(drawn, shared);
    }

    fn judge(&mut self, shared: &Shared) {
        if self.has_ending() {
            self.verdict = Verdict::of(&self.play, shared);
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
        Reach { scene: self.board.scene(), kinds: self.play.script().input_kinds() }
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

    /// Whether a new game is just this level again.
    pub(super) fn is_fixed_level(&self) -> bool {
        self.play.variant().manifest().next.is_some() && !self.play.game().is_random(self.play.position())
    }
}
