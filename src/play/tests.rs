//! Play with no store, and a clock that the test moves.

use std::cell::Cell;
use std::fs;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tempfile::TempDir;

use super::*;
use crate::native::mod_folder;

/// A mod in a folder. Each `left` is a turn that scores a point.
pub struct TestMod(TempDir);

impl TestMod {
    pub fn new(hooks: &str) -> Self {
        let module = Self(TempDir::new().unwrap());
        fs::write(module.0.path().join("mod.toml"), "api = 1\nname = 'mine'").unwrap();
        module.edit(hooks);
        module
    }

    /// `more` follows the mod's name in its manifest.
    pub fn with_manifest(self, more: &str) -> Self {
        fs::write(self.0.path().join("mod.toml"), format!("api = 1\nname = 'mine'\n{more}")).unwrap();
        self
    }

    pub fn edit(&self, hooks: &str) {
        let rules = format!(
            "local rules = {{}}\nfunction rules.move(game) game.score = game.score + 1 end\n{hooks}\nreturn rules"
        );
        fs::write(self.0.path().join("rules.lua"), rules).unwrap();
    }

    pub fn variant(&self) -> Variant {
        Variant::new(Arc::new(mod_folder::read(self.0.path()).unwrap()))
    }
}

/// `commands` has commas between them.
pub fn apply(play: &mut Play, commands: &str) {
    for command in commands.split(',') {
        play.apply(&command.parse().unwrap()).unwrap();
    }
}

/// It starts in 1970, in UTC.
#[derive(Default)]
pub struct FakeClock(Cell<Duration>, Cell<i8>);

impl FakeClock {
    /// Goes to the time zone that is so many hours ahead of UTC.
    pub fn travel(&self, hours: i8) {
        self.1.set(hours);
    }

    pub fn wait(&self, seconds: u64) {
        self.0.set(self.0.get() + Duration::from_secs(seconds));
    }
}

impl Clock for FakeClock {
    fn now(&self) -> Timestamp {
        Timestamp::from_second(self.0.get().as_secs() as i64).unwrap()
    }

    fn time_zone(&self) -> TimeZone {
        TimeZone::fixed(jiff::tz::offset(self.1.get()))
    }

    fn uptime(&self) -> Duration {
        self.0.get()
    }
}

#[test]
fn time_runs_from_the_first_turn_to_the_last_and_a_pause_counts_five_minutes() {
    let module = TestMod::new("function rules.lose(game) return game.score == 4 end");
    let clock = Rc::new(FakeClock::default());
    clock.wait(1000);
    let mut play = Play::start(&module.variant(), None, None, None, clock.clone()).unwrap();
    assert_eq!(play.game().started_at.as_second(), 1000);
    for (pause, played, runs) in
        [(60, 0, false), (7, 7, true), (3600, 307, false), (2, 309, true), (60, 309, false)]
    {
        clock.wait(pause);
        assert_eq!((play.time_played().as_secs(), play.clock_runs()), (played, runs));
        apply(&mut play, "left");
    }
}

#[test]
fn a_race_counts_every_pause_and_ends_at_the_win() {
    let module = TestMod::new("function rules.win(game) return game.score == 2 end")
        .with_manifest("[goal]\nbest = 'time'");
    let clock = Rc::new(FakeClock::default());
    let mut play = Play::start(&module.variant(), None, None, None, clock.clone()).unwrap();
    for _ in 0..4 {
        apply(&mut play, "left");
        clock.wait(3600);
    }
    assert_eq!(play.records().unassisted.by(Best::Time), Some(3_600_000));
}

#[test]
fn a_timed_game_is_timed_from_its_first_sight_unless_an_input_deals_it() {
    let deal = "function rules.click(game) game.state.secret = math.random(9) end";
    let studied = |setup: &str| format!("{deal} function rules.setup(game) {setup} end");
    for (hooks, commands, seconds) in [
        (String::new(), "left,click 1 1,left", 30),
        (String::new(), "restart,left,left", 30),
        (studied("game.state.secret = math.random(9)"), "left,click 1 1,left", 30),
        (studied("game:set(1, 1, 2)"), "left,click 1 1,left", 30),
        (format!("{deal} function rules.clue() return {{ 1 }} end"), "left,click 1 1,left", 30),
        (deal.to_owned(), "left,click 1 1,left", 10),
        (deal.to_owned(), "left,left", 20),
    ] {
        let win = "function rules.win(game) return game.score == 2 end";
        let module = TestMod::new(&format!("function rules.click() end {win}\n{hooks}"))
            .with_manifest("[goal]\nbest = 'time'");
        let clock = Rc::new(FakeClock::default());
        let mut play = Play::start(&module.variant(), None, None, None, clock.clone()).unwrap();
        assert_eq!(play.clock_runs(), hooks != deal);
        for command in commands.split(',') {
            clock.wait(10);
            apply(&mut play, command);
        }
        assert_eq!(play.records().unassisted.by(Best::Time), Some(seconds * 1000), "{hooks}: {commands}");
    }
}

#[test]
fn a_reload_starts_an_edited_level_again_and_keeps_the_position_in_any_other() {
    let level = |tile, limit, goal, colour| {
        format!(
            "function rules.setup(game) game:set(1, 1, {tile}); game.state.limit = {limit} end
            function rules.floor(x) if x == {goal} then return {{ bg = '{colour}' }} end end"
        )
    };
    for (edited, score) in [
        (level(2, 5, 3, "red"), 1),
        (level(4, 5, 3, "blue"), 0),
        (level(2, 6, 3, "blue"), 0),
        (level(2, 5, 4, "blue"), 0),
    ] {
        let module = TestMod::new(&level(2, 5, 3, "blue"))
            .with_manifest("[goal]\nnext = 'level'\n[options]\nlevel = 1");
        let mut play = Play::start(&module.variant(), None, None, None, Rc::new(StoppedClock)).unwrap();
        apply(&mut play, "left");
        module.edit(&edited);
        assert!(play.reload().unwrap());
        assert_eq!(play.position().score, score, "{edited}");
    }
}

#[test]
fn an_average_leaves_out_the_best_and_the_worst_of_the_last_games() {
    let times = [1, 900, 10, 20, 60, 2];
    assert_eq!([5, 12].map(|count| trimmed_average(&times, count)), [Some(30), None]);
}

#[test]
fn rules_that_fail_at_their_first_use_still_show_what_they_printed() {
    let start = |variant| Play::start(&variant, None, None, None, Rc::new(StoppedClock));
    let module = TestMod::new("");
    let mut play = start(module.variant()).unwrap();
    module.edit("function rules.setup() print(6 * 7 * 101)\nerror('no') end");
    for error in [
        start(module.variant()).err(),
        play.start_over(Some(&module.variant()), Deal::Next).err(),
        play.reload().err(),
    ] {
        assert!(error.unwrap().report().contains("4242"));
    }
}
