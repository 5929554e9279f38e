//! The session itself: what each command, gesture and tick does, and what the player sees as a result.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::assistant::Assistant;
use super::computer::{self, Computer};
use super::launch::{Deal, Launcher, NotResumed};
use super::motion::speed_for_ticks;
use super::presenter::Presenter;
use super::prompt::Pending;
use super::reply::Exchange;
use super::ticker::Ticker;
use super::{
    Adviser, Alert, BotRequest, BotView, ClockView, Command, Description, Ending, Gesture, Host, Launch,
    PlayersView, Reply, Time, View, reply,
};
use crate::bot::{Suggestion, Task};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{Opening, Spawning};
use crate::engine::{Cell, Direction, Input, Motion, Rules};
use crate::mods::{Mod, Variant};
use crate::play::{Game, GameId, Play, Report, SavedGames, has_levels};
use crate::script::{Hook, Script};

const MOD_FAILED: &str = "The mod failed, and the game is as it was";
const OPPONENT_FAILED: &str = "The computer cannot play its turn";
const NOT_RELOADED: &str = "Not reloaded: the old rules still run";
const CANNOT_START: &str = "The next game cannot start";

/// How a session treats its player. The default suits a script: it asks nothing and animates nothing.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Whether someone plays live. Only then do ticks come by themselves, is the player asked before a game is dropped,
    /// and is a win held until they choose to go on.
    pub is_interactive: bool,
    /// Whether to ask before a hint, an undo or the bot costs the game its chance of a record.
    pub ask_before_help: bool,
    /// The speed of animations, where 1 is usual.
    pub animation: Option<f32>,
    /// The games whose review the player has seen. An undo in one of them counts as help, even where undo is free.
    pub reviewed: Vec<GameId>,
}

/// A game with a player in front of it.
///
/// It is a plain state machine, with no thread, clock or file of its own. When a method fails, the game is as it was
/// and the session can go on. It holds a running Lua, so it has to stay on the thread that opened it. Dropping it
/// finishes saving the game.
pub struct Session {
    play: Play,
    launcher: Launcher,
    settings: Settings,
    /// Only a mod's test cases turn spawning off.
    spawning: Spawning,
    time: Time,
    game_number: usize,
    /// The last command that was carried out, and what it changed.
    last: (Option<Command>, Report),
    presenter: Presenter,
    assistant: Assistant,
    computer: Computer,
    ticker: Ticker,
    /// What the mod has said since the player's last command, that included.
    said: Option<String>,
    /// For a front end that calls [`think`](Self::think).
    adviser: Adviser,
    pending: Option<Pending>,
    is_paused: bool,
    is_left: bool,
    /// Whether the game has just been won, and waits for the player to go on.
    announces_win: bool,
    has_agreed_to_help: bool,
    was_reviewed: bool,
    /// The points of the turn that has just been played. It is `None` if the position was reached in another way.
    gained: Option<i64>,
    ending: Option<Ending>,
    /// The position as it was last put into words, so that the next description can say what has changed.
    described: Option<Description>,
    warnings: Vec<Alert>,
    /// Faults that last are reported once, and not on every turn.
    reported: Reported,
}

#[derive(Default)]
struct Reported {
    drawing: Option<Diagnostic>,
    saving: Option<Diagnostic>,
    ignored_net: Option<String>,
}

impl Session {
    /// Starts or resumes a game. Its clock starts at the first [`tick`](Self::tick).
    pub fn open(launch: Launch, host: Host, settings: Settings, time: Time) -> Result<Self, Alert> {
        let title = if matches!(launch, Launch::Saved(_)) {
            "This game cannot be resumed"
        } else {
            "This mod cannot start"
        };
        let mut launcher = Launcher::new(host, None);
        let (play, not_resumed) = launcher.open(launch, time.now).map_err(Alert::titled(title))?;
        let mut session = Self::new(play, launcher, settings, time);
        match not_resumed {
            Some(NotResumed::Outdated(saved)) if session.settings.is_interactive => {
                session.pending = Some(Pending::Outdated(saved));
            }
            Some(NotResumed::Outdated(saved)) => session.warnings.push(Alert::outdated(&saved)),
            Some(NotResumed::Unavailable(error)) => session.warn("This is a new game", error),
            None => {}
        }
        Ok(session)
    }

    /// A session for a mod's test case: it begins with exactly `opening`, and saves nothing.
    pub(crate) fn for_case(script: Rc<Script>, opening: &Opening, spawning: Spawning) -> Result<Self> {
        let time = Time::default();
        let play = Play::new(script.clone(), Game::set_up(&script, opening, time.now)?, None, time.now)?;
        let launcher = Launcher::new(Host::default(), Some(opening.seed.wrapping_add(1)));
        Ok(Self { spawning, ..Self::new(play, launcher, Settings::default(), time) })
    }

    fn new(play: Play, launcher: Launcher, settings: Settings, time: Time) -> Self {
        let mut session = Self {
            last: (None, Report::jump(play.position(), play.position())),
            presenter: Presenter::new(&play),
            play,
            launcher,
            settings,
            spawning: Spawning::On,
            time,
            game_number: 0,
            assistant: Assistant::default(),
            computer: Computer::default(),
            ticker: Ticker::AT_START,
            said: None,
            adviser: Adviser::default(),
            pending: None,
            is_paused: false,
            is_left: false,
            announces_win: false,
            has_agreed_to_help: false,
            was_reviewed: false,
            gained: None,
            ending: None,
            described: None,
            warnings: Vec::new(),
            reported: Reported::default(),
        };
        session.begin_game();
        session
    }

    /// Tells the session the time. Call it before each command or gesture, and whenever [`next_tick`](Self::next_tick)
    /// says. The time from a deal to the next tick is not counted, since the mod took it.
    pub fn tick(&mut self, time: Time) -> Result<(), Alert> {
        let second = self.play.game().played.as_secs();
        self.play.tick(time, self.is_clock_stopped());
        self.time = time;
        // A clock that is shown is saved every second, so that not even killing the process turns it back.
        if self.play.game().played.as_secs() != second && ClockView::of(&self.play).is_some() {
            self.play.save_time();
        }
        self.presenter.tick(&self.play, time.uptime);
        if let Some(pace) = self.play.position().pace.filter(|_| self.presenter.due().is_none()) {
            self.ticker.end_frames(pace, time.uptime);
        }
        let is_due = |due: &Duration| *due <= time.uptime;
        if let Some(due) = self.ticker.due().filter(is_due) {
            self.play_tick(due)
        } else if self.answer_due().as_ref().is_some_and(is_due) {
            self.play_answer()
        } else if let Some(input) = self.assistant.take_due_input(time.uptime) {
            self.play.mark_bot_move();
            self.take_turn(&input)
        } else {
            Ok(())
        }
    }

    /// How long after the last tick the next one is due. `None` if nothing happens until the player acts.
    pub fn next_tick(&self) -> Option<Duration> {
        let clock = ClockView::of(&self.play).filter(|_| self.play.clock_runs() && !self.is_clock_stopped());
        let due = [self.presenter.due(), self.assistant.due(), self.ticker.due(), self.answer_due()];
        due.into_iter()
            .flatten()
            .map(|due| due.saturating_sub(self.time.uptime))
            .chain(clock.map(ClockView::until_next_change))
            .chain(self.play.awaits_time().then_some(Duration::ZERO))
            .min()
    }

    /// Carries out `command`, or first asks the player about it.
    pub fn apply(&mut self, command: Command) -> Result<(), Alert> {
        match command {
            Command::Pause
            | Command::Resume
            | Command::Reload
            | Command::SetOption(..)
            | Command::Answer(_) => self.carry_out(command),
            _ if self.pending.is_some() => Ok(()),
            // A player who cannot see the board does not mean to play on it.
            Command::Input(_) if self.is_hidden() => self.carry_out(Command::Resume),
            Command::Restart if self.is_open_daily() => Err(Alert {
                title: "This game cannot be restarted",
                error: Diagnostic::new("The first try at a daily game counts, so finish it first").refusal(),
            }),
            _ if self.must_ask_before(&command) => {
                self.assistant.stop();
                self.stop_ticks();
                self.pending = Some(Pending::Command(command));
                Ok(())
            }
            _ => {
                self.is_paused = false;
                self.carry_out(command)
            }
        }
    }

    /// Follows a gesture on the board, and plays the inputs that it completes.
    pub fn gesture(&mut self, gesture: Gesture) -> Result<(), Alert> {
        let was_hidden = self.is_hidden();
        self.is_paused &= matches!(gesture, Gesture::Hover(_));
        // After the ending the cursor still moves, because that is how a large board is looked over.
        let only_looks = matches!(gesture, Gesture::MoveCursor(_) | Gesture::ShowCursor);
        if was_hidden || self.pending.is_some() || (self.has_ending() && !only_looks) {
            return Ok(());
        }
        // The end of a press must not start a game that a button under it has just stopped.
        if !matches!(
            gesture,
            Gesture::Hover(_) | Gesture::Move(_) | Gesture::Release(..) | Gesture::CancelDrag
        ) {
            self.start_ticks();
        }
        let inputs = self.presenter.follow(gesture, &self.play);
        inputs.into_iter().try_for_each(|input| self.apply(Command::Input(input)))
    }

    fn must_ask_before(&self, command: &Command) -> bool {
        let (game, position) = (self.play.game(), self.play.position());
        let costs_record =
            self.settings.ask_before_help && !self.has_agreed_to_help && game.has_record_at_stake(position);
        // The computer may have begun the game by itself.
        let has_played = self.play.can_undo() || self.play.can_redo();
        let is_under_way = self.settings.is_interactive && has_played && !game.is_decided(position);
        match command {
            Command::Hint | Command::StartBot => costs_record && self.offers_hints(),
            Command::Undo => costs_record && self.play.can_undo() && !self.is_undo_free(),
            Command::New | Command::Restart | Command::Board(_) => is_under_way,
            Command::Leave => is_under_way && self.play.save_failure().is_some(),
            _ => false,
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Alert> {
        let position = self.play.position();
        self.last = (Some(command.clone()), Report::jump(position, position));
        self.computer.answered.clear();
        match command {
            // A fast player would never see the win if inputs went on through it.
            Command::Input(_) if self.announces_win => {}
            // If the computer has failed, this has it try again.
            Command::Input(_) if self.play.is_computers_turn() => {
                self.assistant.stop_playing();
                self.computer.start(self.time.uptime);
            }
            Command::Input(input) => {
                self.assistant.stop_playing();
                self.start_ticks();
                self.take_turn(&input)?;
            }
            Command::Undo if self.play.can_undo() => {
                if self.was_reviewed {
                    self.play.mark_assisted();
                }
                self.jump(Play::undo)?
            }
            Command::Redo if self.play.can_redo() => self.jump(Play::redo)?,
            Command::Hint if self.assistant.is_nudging() => {
                self.stop_ticks();
                self.assistant.holds_back = false;
                self.point_to_hint();
            }
            Command::Hint if self.offers_hints() => {
                self.call_bot(Task::Hint);
                self.assistant.holds_back = self.settings.is_interactive;
            }
            Command::StartBot if self.offers_hints() => self.call_bot(Task::Play),
            Command::StopBot | Command::Hint | Command::StartBot => self.assistant.stop(),
            Command::Undo | Command::Redo | Command::Look => self.assistant.stop_playing(),
            Command::FasterBot => self.assistant.pace.change(Direction::Up),
            Command::SlowerBot => self.assistant.pace.change(Direction::Down),
            Command::New => self.start_next_game(Deal::Next)?,
            Command::Restart => self.start_next_game(Deal::Same)?,
            Command::Board(board) => self.start_next_game(Deal::Board(board))?,
            Command::NextLevel if self.offers_next_level() => self.start_next_level()?,
            Command::NextLevel => {}
            Command::KeepPlaying => self.announces_win = false,
            Command::Answer(is_yes) => self.answer(is_yes)?,
            Command::Pause => {
                self.is_paused = true;
                self.stop_ticks();
                self.play.save_time();
            }
            Command::Resume => self.is_paused = false,
            Command::Reload => {
                let edited = self.launcher.edited_variant(&self.play);
                edited.and_then(|edited| self.reload(edited)).map_err(Alert::titled(NOT_RELOADED))?
            }
            Command::SetOption(name, typed) => {
                self.play
                    .set_cosmetic_option(&name, &typed)
                    .map_err(Alert::titled("This option stays as it is"))?;
                self.ending = None;
                self.presenter.forget_previews(&self.play);
                self.presenter.show(&self.play, &Motion::default(), None, self.time.uptime);
            }
            Command::Leave => self.is_left = true,
        }
        Ok(())
    }

    fn answer(&mut self, is_yes: bool) -> Result<(), Alert> {
        match (self.pending.take(), is_yes) {
            (Some(Pending::Command(command)), true) => {
                self.has_agreed_to_help |=
                    matches!(command, Command::Hint | Command::StartBot | Command::Undo);
                self.carry_out(command)
            }
            (Some(Pending::Outdated(saved)), false) => {
                let (current, games) = (self.play.variant().module.clone(), self.launcher.host.saved_games());
                let old = self.launcher.resume(saved.id, Some(current), None, &games, self.time.now);
                self.go_on_to(old.map_err(Alert::titled("This is a new game"))?);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Plays an input of the player's, or of the bot in the player's place.
    fn take_turn(&mut self, input: &Input) -> Result<(), Alert> {
        let admitted = self.play.script().input_kinds().admit(input, self.play.position().board.size());
        admitted.map_err(Alert::titled("This game has no such input"))?;
        // Whoever decides when the ticks come has all the time in the world.
        if self.play.position().pace.is_some() && (*input == Input::Tick || !self.settings.is_interactive) {
            self.play.mark_assisted();
        }
        self.said = None;
        self.presenter.cursor.cancel_drag();
        let report = self.advance(input);
        if !report.as_ref().is_ok_and(|report| report.changed) {
            self.assistant.stop_playing();
        }
        self.last = (
            Some(Command::Input(input.clone())),
            report.map_err(|error| Alert { title: MOD_FAILED, error })?,
        );
        Ok(())
    }

    fn play_tick(&mut self, due: Duration) -> Result<(), Alert> {
        let report = self.advance(&Input::Tick).map_err(|error| Alert { title: MOD_FAILED, error })?;
        if let Some(pace) = self.play.position().pace.filter(|_| !self.ticker.is_stopped()) {
            let has_frames = self.presenter.due().is_some() && !report.motion.frames.is_empty();
            self.ticker = if has_frames {
                Ticker::ShowingFrames
            } else {
                Ticker::after_tick(due, pace, self.time.uptime)
            };
        }
        self.last = (Some(Command::Input(Input::Tick)), report);
        Ok(())
    }

    /// When the computer plays what it has chosen. It lets an animation end, and the player answer a question.
    fn answer_due(&self) -> Option<Duration> {
        self.computer.due().filter(|_| self.presenter.due().is_none() && self.pending.is_none())
    }

    fn play_answer(&mut self) -> Result<(), Alert> {
        let Some(input) = self.computer.take_input() else { return Ok(()) };
        let report =
            self.advance(&input).and_then(|it| if it.changed { Ok(it) } else { Err(computer::no_turn()) });
        let report = report.map_err(|error| Alert { title: OPPONENT_FAILED, error })?;
        // A script gets one reply, about its own command, when all the answers are in.
        if self.settings.is_interactive {
            self.last = (Some(Command::Input(input.clone())), report);
        }
        self.computer.answered.push(input);
        Ok(())
    }

    /// Plays `input`, whoever it comes from, and shows what it has done.
    fn advance(&mut self, input: &Input) -> Result<Report> {
        let (was_won, is_bot_playing) = (self.play.position().won, self.assistant.is_playing());
        let is_answer = self.play.is_computers_turn();
        let mut report = self.play.take_turn(input, self.spawning).inspect_err(|_| self.stop_ticks())?;
        report.motion.cursor.take_if(|_| is_answer);
        self.presenter.move_cursor(&mut report.motion, &self.play);
        if !self.settings.is_interactive && !is_answer {
            self.presenter.follow_typed(input, &report.motion, &self.play);
        }
        self.said = report.motion.said.clone().or(self.said.take());
        let has_frames = !report.motion.frames.is_empty();
        let speed = match self.play.position().pace {
            _ if is_bot_playing => self.assistant.pace.animation(self.settings.animation),
            Some(pace) if !has_frames => speed_for_ticks(self.settings.animation, pace),
            _ => self.settings.animation,
        };
        if report.changed {
            self.show_position(&report.motion, speed, was_won);
            self.gained = Some(report.gained);
            if is_bot_playing && !self.has_ending() {
                self.assistant.start(Task::Play);
            }
        } else if has_frames {
            // It was not a turn, but the rules have something to show, such as a swap that springs back.
            self.presenter.show(&self.play, &report.motion, speed, self.time.uptime);
        }
        // The key has cut the last tick's frames short, and its own frames do not hold up the next tick.
        if let Some(pace) = self.play.position().pace.filter(|_| report.changed || has_frames) {
            self.ticker.end_frames(pace, self.time.uptime);
        }
        Ok(report)
    }

    /// Undoes or redoes.
    fn jump(&mut self, go: fn(&mut Play) -> Result<Report>) -> Result<(), Alert> {
        let was_won = self.play.position().won;
        self.last.1 = go(&mut self.play).map_err(Alert::titled("This turn cannot be read"))?;
        (self.ticker, self.said) = (Ticker::AT_START, None);
        self.presenter.cursor.cancel_drag();
        self.show_position(&Motion::default(), self.settings.animation, was_won);
        Ok(())
    }

    fn start_ticks(&mut self) {
        if let Some(pace) = self.play.position().pace.filter(|_| self.awaits_start()) {
            self.ticker.start(pace, self.time.uptime);
        }
    }

    fn stop_ticks(&mut self) {
        if let Some(pace) = self.play.position().pace {
            self.ticker.stop(pace, self.time.uptime);
        }
    }

    /// The bot plays the ticks itself, so that the game waits for it.
    fn call_bot(&mut self, task: Task) {
        self.announces_win = false;
        self.stop_ticks();
        self.assistant.pace.restart(self.play.position().pace);
        self.assistant.start(task);
    }

    fn start_next_game(&mut self, deal: Deal) -> Result<(), Alert> {
        let has_levels = self.play.variant().manifest().next.is_some();
        let is_restart = matches!(deal, Deal::Same) || (matches!(deal, Deal::Next) && has_levels);
        self.assistant.stop_playing();
        let next =
            self.launcher.next_game(&self.play, deal, self.time.now).map_err(Alert::titled(CANNOT_START))?;
        if is_restart || self.play.position().has_two_players() {
            self.play.give_up();
        }
        self.go_on_to(next);
        Ok(())
    }

    fn start_next_level(&mut self) -> Result<(), Alert> {
        let (next, refusal) =
            self.launcher.next_level(&self.play, self.time.now).map_err(Alert::titled(CANNOT_START))?;
        self.go_on_to(next);
        if let Some(refusal) = refusal {
            self.warn("A level is left out", refusal);
        }
        Ok(())
    }

    fn go_on_to(&mut self, next: Play) {
        self.last.1 = Report::jump(self.play.position(), next.position());
        std::mem::replace(&mut self.play, next).release();
        self.begin_game();
    }

    /// Does what [`Command::Reload`] does, for a front end whose edited mod is in no folder.
    pub fn reload_with(&mut self, module: Arc<Mod>) -> Result<(), Alert> {
        let edited = self.launcher.switch_to(module, &self.play);
        self.reload(edited).map_err(Alert::titled(NOT_RELOADED))
    }

    fn reload(&mut self, edited: Option<Variant>) -> Result<()> {
        if let Some(edited) = edited {
            self.play.reload(&edited)?;
            self.pending.take_if(|pending| matches!(pending, Pending::Command(_)));
            self.begin_game();
        }
        Ok(())
    }

    /// Resets what belongs to one game, after `play` has become another.
    fn begin_game(&mut self) {
        self.game_number += 1;
        self.presenter.cursor.cancel_drag();
        self.presenter.forget_previews(&self.play);
        self.has_agreed_to_help = false;
        (self.ticker, self.said) = (Ticker::AT_START, None);
        self.was_reviewed = self.play.id().is_some_and(|id| self.settings.reviewed.contains(&id));
        self.show_position(&Motion::default(), self.settings.animation, true);
        self.presenter.scroll_to_cursor(&self.play);
        if let Some(id) = self.play.id().filter(|_| self.play.has_lost_turns()) {
            self.warn("This game has lost turns", SavedGames::lost_turns(id));
        }
    }

    /// Resets what belongs to one position, and starts the animation that leads to the new one.
    fn show_position(&mut self, motion: &Motion, speed: Option<f32>, was_won: bool) {
        self.assistant.stop();
        (self.gained, self.ending) = (None, None);
        self.announces_win = self.settings.is_interactive && !was_won && self.play.position().won;
        if self.has_ending() {
            self.ticker = Ticker::AT_START;
        }
        self.computer.stop();
        if self.play.is_computers_turn() {
            self.computer.start(self.time.uptime);
        }
        self.presenter.show(&self.play, motion, speed, self.time.uptime);
    }

    /// What the bot should think about, if there is something new. Give the answer to [`receive`](Self::receive),
    /// unless another request has come since or the session [is no longer waiting](Self::is_waiting_for_bot).
    pub fn take_bot_request(&mut self) -> Option<BotRequest> {
        let task = self.take_task()?;
        Some(BotRequest { task, game: self.play.game().clone(), nets: self.launcher.host.nets.clone() })
    }

    fn take_task(&mut self) -> Option<Task> {
        if self.play.is_computers_turn() {
            self.computer.take_request(self.play.game())
        } else {
            self.assistant.take_request()
        }
    }

    /// Whether the answer to the last [`BotRequest`] is still wanted.
    pub fn is_waiting_for_bot(&self) -> bool {
        if self.play.is_computers_turn() { self.computer.is_thinking() } else { self.assistant.is_thinking() }
    }

    /// Takes the answer to the last [`BotRequest`].
    pub fn receive(&mut self, advice: Result<Suggestion>) -> Result<(), Alert> {
        if !self.is_waiting_for_bot() {
            return Ok(());
        } else if self.play.is_computers_turn() {
            let received = self.computer.receive(advice.map(|suggestion| suggestion.hint.input));
            return received.inspect_err(|_| self.assistant.stop()).map_err(Alert::titled(OPPONENT_FAILED));
        }
        let mut suggestion =
            advice.inspect_err(|_| self.assistant.stop()).map_err(Alert::titled("The bot failed"))?;
        if let Some(why) =
            suggestion.net_notice.take().filter(|why| Some(why) != self.reported.ignored_net.as_ref())
        {
            self.warnings.push(Alert::ignored_net(&why));
            self.reported.ignored_net = Some(why);
        }
        if !suggestion.hint.is_empty() {
            self.play.mark_assisted();
        }
        self.assistant.receive(suggestion, self.play.position().pace);
        self.point_to_hint();
        Ok(())
    }

    /// The cursor would give the move away, so the first step of a hint only scrolls to its cells.
    fn point_to_hint(&mut self) {
        let Some(hint) = self.assistant.suggestion.as_ref().map(|suggestion| &suggestion.hint) else {
            return;
        };
        if self.assistant.is_nudging() {
            self.presenter.scroll_to = hint.cells.first().copied();
        } else if let Some(input) = &hint.input {
            self.presenter.point_to(input, &self.play);
        }
    }

    /// Answers the bot's request on this thread, if there is one. This is for a front end that can afford to wait.
    /// Unless the session is interactive, the computer then plays at once, for as long as it is its turn.
    pub fn think(&mut self) -> Result<(), Alert> {
        while let Some(task) = self.take_task() {
            let advice = self.adviser.think(task, self.play.game(), self.launcher.host.nets.as_deref());
            self.receive(advice)?;
            if !self.settings.is_interactive {
                self.play_answer()?;
            }
        }
        Ok(())
    }

    /// Everything that there is to draw.
    pub fn view(&mut self) -> View {
        let (scene, is_hidden) = (self.presenter.scene(&self.play), self.is_hidden());
        if self.has_ending() && self.ending.is_none() {
            let store = self.launcher.host.store.as_deref();
            self.ending = Some(Ending::of(&self.play, &scene, self.gained.is_some(), store));
        }
        if is_hidden {
            self.presenter.stop_animation();
        }
        let takes_input =
            !(is_hidden || self.has_ending() || self.play.is_computers_turn() || self.assistant.is_playing());
        let preview = if takes_input { self.presenter.preview(&self.play) } else { Vec::new() };
        let (script, game, position) = (self.play.script(), self.play.game(), self.play.position());
        View {
            variant: game.variant.clone(),
            inputs: script.input_kinds().clone(),
            game_number: self.game_number,
            id: self.play.id(),
            seed: game.seed,
            scene: if is_hidden { Arc::new(scene.hidden()) } else { scene },
            step: self.presenter.step.clone(),
            has_more_steps: self.presenter.due().is_some(),
            scroll_to: self.presenter.scroll_to.take(),
            cursor: self.presenter.cursor,
            preview,
            score: position.score,
            gained: self.gained.unwrap_or(0),
            moves: position.moves,
            won: self.play.is_won(),
            over: position.over,
            said: self.said.clone().filter(|_| !is_hidden),
            awaits_start: self.awaits_start() && !self.is_paused && self.pending.is_none(),
            players: PlayersView::of(&self.play),
            clock: ClockView::of(&self.play),
            is_paused: self.is_paused,
            is_hidden,
            records: self.play.records(),
            is_assisted: game.assisted,
            is_repeat: game.is_repeat(position),
            is_daily: game.daily.is_some(),
            save_failure: self.play.save_failure().cloned(),
            bot: if is_hidden { BotView::Idle } else { self.assistant.view() },
            question: self.pending.as_ref().map(|pending| pending.question(&self.play)),
            ending: self.ending.clone().filter(|_| self.has_ending()),
            commands: self.commands(),
            has_hints: script.offers_hints(),
            has_levels: has_levels(script),
            lists_inputs: script.has(Hook::Inputs),
            is_left: self.is_left,
        }
    }

    fn commands(&self) -> Vec<Command> {
        let (position, is_playing) = (self.play.position(), self.assistant.is_playing());
        let offers = [
            (Command::Undo, self.play.can_undo()),
            (Command::Redo, self.play.can_redo()),
            (Command::Hint, self.offers_hints()),
            (Command::StartBot, self.offers_hints() && !is_playing),
            (Command::StopBot, is_playing),
            (Command::FasterBot, is_playing),
            (Command::SlowerBot, is_playing),
            (Command::NextLevel, self.offers_next_level()),
            (Command::KeepPlaying, self.announces_win && !position.over),
            (Command::New, true),
            (Command::Restart, !self.play.is_fixed_level()),
            (if self.is_paused { Command::Resume } else { Command::Pause }, true),
            (Command::Leave, true),
        ];
        offers.into_iter().filter_map(|(command, is_offered)| is_offered.then_some(command)).collect()
    }

    /// The last command's outcome and the board, in words that suit a screen reader. The result is an error if the
    /// mod failed to draw, in which case the words do without that hook.
    pub fn describe(&mut self) -> (String, Result<()>) {
        if self.is_hidden() {
            return ("Paused.".to_owned(), Ok(()));
        }
        let cursor = self.presenter.cursor_cell(&self.play);
        let (description, drawn) = Description::with_cursor(self.play.script(), self.play.position(), cursor);
        let before = self.described.take();
        let text =
            reply::in_words(self.exchange(), &description, before.as_ref(), !self.settings.is_interactive);
        self.described = Some(description);
        (text, drawn)
    }

    /// What was at the cursor when the position was last [described](Self::describe), if the cursor is shown.
    pub fn describe_cursor(&self) -> Option<String> {
        let cursor = self.presenter.cursor;
        let described = self.described.as_ref().filter(|_| cursor.is_shown && !self.is_hidden())?;
        Some(described.at(cursor.spot))
    }

    /// The last command's outcome and the whole position, for a program. Unlike the view, it hides nothing.
    pub fn reply(&self) -> Reply<'_> {
        Reply::new(self.exchange())
    }

    fn exchange(&self) -> Exchange<'_> {
        Exchange {
            play: &self.play,
            command: self.last.0.as_ref(),
            report: &self.last.1,
            suggestion: self.assistant.suggestion.as_ref(),
            is_nudge: self.assistant.is_nudging(),
            cursor: self.presenter.cursor_cell(&self.play),
            answered: &self.computer.answered,
        }
    }

    /// The faults that have come up since the last call without stopping a command, such as a failure to save.
    pub fn take_warnings(&mut self) -> Vec<Alert> {
        let lasting = [
            (
                "The mod failed to draw this position",
                self.presenter.error.as_ref(),
                &mut self.reported.drawing,
            ),
            ("This game is not saved", self.play.save_failure(), &mut self.reported.saving),
        ];
        for (title, error, reported) in lasting {
            let before = std::mem::replace(reported, error.cloned());
            if let Some(error) = error.filter(|&error| Some(error) != before.as_ref()) {
                self.warnings.push(Alert { title, error: error.clone() });
            }
        }
        std::mem::take(&mut self.warnings)
    }

    /// Why the game is not being saved, if it should be.
    pub fn save_failure(&self) -> Option<&Diagnostic> {
        self.play.save_failure()
    }

    /// Catches up with a store that writes later, after that has taken in others' games, or has begun or ceased to fail.
    pub fn reread_store(&mut self) {
        self.play.reread_store();
        self.launcher.reread_store();
        self.ending = None;
    }

    /// The lines that the mod has printed since the last call.
    pub fn take_log(&mut self) -> Vec<String> {
        self.play.script().take_log()
    }

    /// The game, for its review. From then on an undo counts as help.
    pub fn game_to_review(&mut self) -> Game {
        self.was_reviewed = true;
        self.play.game().clone()
    }

    /// The game itself, with all that is hidden from the player. It is for exports and tests, not for drawing.
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// The cell that `game:cursor()` gives.
    pub(crate) fn cursor_cell(&self) -> Option<Cell> {
        self.presenter.cursor_cell(&self.play)
    }

    /// What the last command did.
    pub(crate) fn last_report(&self) -> &Report {
        &self.last.1
    }

    fn warn(&mut self, title: &'static str, error: Diagnostic) {
        self.warnings.push(Alert { title, error });
    }

    /// The bot plays on through a pause, since a player may watch it from another window.
    fn is_clock_stopped(&self) -> bool {
        self.pending.is_some() || (self.is_paused && !self.assistant.is_playing())
    }

    fn awaits_start(&self) -> bool {
        let is_live = self.settings.is_interactive && self.play.position().pace.is_some();
        is_live && self.ticker.is_stopped() && !self.has_ending() && !self.assistant.is_playing()
    }

    fn is_hidden(&self) -> bool {
        self.is_clock_stopped() && self.play.game().is_hidden_while_paused(self.play.position())
    }

    fn has_ending(&self) -> bool {
        self.announces_win || self.play.position().over
    }

    fn offers_hints(&self) -> bool {
        self.play.script().offers_hints() && !self.play.position().over
    }

    fn offers_next_level(&self) -> bool {
        self.has_ending() && self.play.is_won() && self.play.script().next_level().is_some()
    }

    fn is_undo_free(&self) -> bool {
        self.play.variant().manifest().free_undo && !self.was_reviewed
    }

    /// Whether this is the first try at a daily game, and has no result yet.
    fn is_open_daily(&self) -> bool {
        self.play.game().daily.is_some() && !self.play.summary().was_finished()
    }
}
