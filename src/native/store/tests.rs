//! What the line mode does not show, on a real save file: records, time, streaks and hot reloads.

use std::rc::Rc;

use tempfile::TempDir;

use super::SaveFile;
use crate::engine::state::TableKey;
use crate::mods::{Best, Variant};
use crate::play::tests::{FakeClock, TestMod, apply};
use crate::play::{Fit, Play, Records, Replay, Request, StoppedClock, Store, today};

fn start(module: &TestMod, home: &TempDir) -> Play {
    let store = Rc::new(SaveFile::in_folder(home.path()));
    Play::start(&module.variant(), None, None, Some(store), Rc::new(StoppedClock)).unwrap()
}

/// The best score without help, and with it.
fn scores(records: Records) -> (Option<i64>, Option<i64>) {
    (records.unassisted.by(Best::Score), records.assisted.by(Best::Score))
}

/// Closes the game, and opens it from the file.
fn resumed(play: Play, module: &TestMod, home: &TempDir) -> Play {
    let id = play.id().unwrap();
    drop(play);
    let store = Rc::new(SaveFile::in_folder(home.path()));
    Play::resume(id, Some(module.variant().module), store, Rc::new(StoppedClock)).unwrap()
}

#[test]
fn the_game_the_menu_and_the_statistics_have_the_same_records() {
    for (commands, unassisted, assisted) in [
        ("left,left", Some(2), None),
        ("left,left,undo", None, Some(1)),
        ("left,left,left,undo,undo", Some(3), Some(1)),
        ("left,new,left,left,undo,redo", Some(1), Some(2)),
        ("left,board 2 2,left,left", Some(1), None),
    ] {
        let module = TestMod::new("function rules.lose(game) return game.score == 3 end");
        let (home, expected) = (TempDir::new().unwrap(), (unassisted, assisted));
        let mut play = start(&module, &home);
        apply(&mut play, commands);
        let games = SaveFile::in_folder(home.path()).games().unwrap();
        assert_eq!(scores(play.records()), expected, "{commands}");
        assert_eq!(
            scores(games.records(play.variant(), &SaveFile::in_folder(home.path()))),
            expected,
            "{commands}"
        );
        assert_eq!(scores(Records::of(Best::Score, &games.summaries)), expected, "{commands}");
        assert_eq!(scores(resumed(play, &module, &home).records()), expected, "{commands}");
    }
}

#[test]
fn a_record_of_format_1_that_was_undone_is_kept() {
    let home = TempDir::new().unwrap();
    let path = home.path().join("saves.db");
    std::fs::write(&path, include_bytes!("../../../tests/game/fixtures/saves-format-1.db")).unwrap();
    let honest = "UPDATE games SET unassisted_result = 500 WHERE id = 1";
    rusqlite::Connection::open(&path).unwrap().execute_batch(honest).unwrap();
    let store = SaveFile::in_folder(home.path());
    let records = store.games().unwrap().records(&store.load(1).unwrap().variant, &store);
    assert_eq!(scores(records), (Some(500), Some(24)));
}

#[test]
fn the_released_file_of_format_2_keeps_its_records_and_former_keys() {
    let home = TempDir::new().unwrap();
    let released = include_bytes!("../../../tests/game/fixtures/saves-format-2.db");
    std::fs::write(home.path().join("saves.db"), released).unwrap();
    let store = SaveFile::in_folder(home.path());
    let records = store.games().unwrap().records(&store.load(1).unwrap().variant, &store);
    assert_eq!(scores(records), (Some(20), Some(16)));
    assert!(store.load(5).unwrap().former_keys.contains(&TableKey::Text("bomb".into())));
}

#[test]
fn a_reload_adds_only_the_fields_that_the_game_never_had() {
    // `bomb` comes from `setup` and `spark` from a turn. Both are gone after the second turn.
    let rules = |more_setup: &str| {
        format!(
            "function rules.setup(game) local state = game.state; state.bomb = true; {more_setup} end
            function rules.move(game)
              game.score = game.score + 1
              game.state.bomb, game.state.spark = nil, game.score == 1 or nil
            end"
        )
    };
    let (module, home) = (TestMod::new(&rules("")), TempDir::new().unwrap());
    let reload = |play: &mut Play, more_setup: &str| {
        module.edit(&rules(more_setup));
        assert!(play.reload().unwrap());
        play.position().state.to_string()
    };
    let mut play = start(&module, &home);
    apply(&mut play, "left,left");
    assert_eq!(reload(&mut play, "state.hammers = 3"), "{hammers = 3}");
    assert_eq!(reload(&mut play, "state.hammers = 5"), "{hammers = 3}");
    apply(&mut play, "left");
    // Forgetting another game must not take this one's former keys along.
    SaveFile::in_folder(home.path()).forget(1).unwrap();
    let mut play = resumed(play, &module, &home);
    assert_eq!(reload(&mut play, "state.spark, state.lives = true, 2"), "{hammers = 3, lives = 2}");
}

#[test]
fn thinking_time_is_kept_when_a_game_is_closed_and_the_clock_runs_on_when_it_is_opened() {
    let (module, home, clock) = (TestMod::new(""), TempDir::new().unwrap(), Rc::new(FakeClock::default()));
    let store = Rc::new(SaveFile::in_folder(home.path()));
    let mut play = Play::start(&module.variant(), None, None, Some(store.clone()), clock.clone()).unwrap();
    apply(&mut play, "left");
    clock.wait(40);
    drop(play);
    clock.wait(1000);
    let mut play = Play::resume(1, None, store.clone(), clock.clone()).unwrap();
    assert_eq!(play.time_played().as_secs(), 40);
    // Storing the time on the way does not make one long pause into many short ones.
    for _ in 0..10 {
        clock.wait(60);
        play.keep_time();
    }
    assert_eq!(store.games().unwrap().summaries[0].played.as_secs(), 40 + 300);
}

#[test]
fn a_streak_is_the_days_in_a_row_with_a_daily_game_that_was_begun_on_time_and_finished() {
    const DAY: u64 = 24 * 3600;
    let module = TestMod::new("function rules.lose(game) return game.score == 2 end")
        .with_manifest("[goal]\ndaily = true");
    let (home, clock) = (TempDir::new().unwrap(), Rc::new(FakeClock::default()));
    let (store, daily) =
        (Rc::new(SaveFile::in_folder(home.path())), Variant::daily(module.variant().module).unwrap());
    let play_for = |date, commands| {
        apply(&mut Play::daily(&daily, date, store.clone(), clock.clone()).unwrap(), commands)
    };
    let streak = || store.games().unwrap().streak(today(&*clock));
    clock.wait(DAY / 2);
    for (commands, before, after) in [
        ("left,left", 0, 1),
        ("left,left,undo", 1, 2),
        ("left", 2, 2),
        ("left,left", 0, 1),
        ("left,left", 1, 2),
    ] {
        clock.wait(DAY);
        assert_eq!(streak(), before);
        play_for(today(&*clock), commands);
        assert_eq!(streak(), after);
    }
    let line = store.games().unwrap().share_line(std::slice::from_ref(&daily), today(&*clock)).unwrap();
    assert!(line.ends_with("| mine: 2 points | 2 days in a row"), "{line}");
    clock.wait(2 * DAY);
    play_for(today(&*clock).yesterday().unwrap(), "left,left");
    assert_eq!(streak(), 0);

    play_for(today(&*clock).tomorrow().unwrap(), "left,left");
    clock.wait(DAY);
    assert_eq!(streak(), 0);
    play_for(today(&*clock), "left,left");
    assert_eq!(streak(), 1);
}

#[test]
fn a_daily_game_goes_by_the_time_zone_that_it_was_begun_in_and_the_bot_earns_no_day() {
    let module = TestMod::new("function rules.lose(game) return game.score == 1 end")
        .with_manifest("[goal]\ndaily = true");
    let (home, clock) = (TempDir::new().unwrap(), Rc::new(FakeClock::default()));
    let (store, daily) =
        (Rc::new(SaveFile::in_folder(home.path())), Variant::daily(module.variant().module).unwrap());
    let open = |date| Play::daily(&daily, date, store.clone(), clock.clone()).unwrap();
    let streak = || store.games().unwrap().streak(today(&*clock));
    clock.wait(23 * 3600);
    let tomorrow = today(&*clock).tomorrow().unwrap();
    apply(&mut open(tomorrow), "left");
    clock.travel(2);
    assert_eq!((today(&*clock), streak()), (tomorrow, 0));
    apply(&mut open(tomorrow), "left");
    assert_eq!(streak(), 1);

    clock.wait(24 * 3600);
    let mut play = open(today(&*clock));
    play.note_bot_move();
    apply(&mut play, "left");
    assert_eq!(streak(), 1);
}

#[test]
fn a_look_at_a_timed_daily_game_counts_even_without_a_turn() {
    let module = TestMod::new("").with_manifest("[goal]\ndaily = true\nbest = 'time'");
    let (home, clock) = (TempDir::new().unwrap(), Rc::new(FakeClock::default()));
    let (store, daily) =
        (Rc::new(SaveFile::in_folder(home.path())), Variant::daily(module.variant().module).unwrap());
    for seconds in [0, 30] {
        let play = Play::daily(&daily, today(&*clock), store.clone(), clock.clone()).unwrap();
        assert_eq!(play.time_played().as_secs(), seconds);
        clock.wait(30);
    }
}

#[test]
fn a_reloaded_game_is_kept_without_a_turn_and_further_edits_add_none() {
    let (module, home, clock) = (TestMod::new(""), TempDir::new().unwrap(), Rc::new(FakeClock::default()));
    let store = Rc::new(SaveFile::in_folder(home.path()));
    let launch = || {
        let request =
            Request { variant: module.variant(), fit: Fit::AnyGame, new: false, seed: None, board: None };
        Play::launch(&request, Some(store.clone()), clock.clone()).unwrap()
    };
    let (mut play, _) = launch();
    apply(&mut play, "left,left");
    for edit in 1..=3 {
        clock.wait(5);
        module.edit(&format!("function rules.status() return {edit} end"));
        assert!(play.reload().unwrap());
    }
    drop(play);
    let (play, passed) = launch();
    assert!(passed.is_none() && !play.game().is_seed_seen);
    assert_eq!((play.id(), play.position().score, store.games().unwrap().summaries.len()), (Some(2), 2, 2));
    assert_eq!(play.script().status(play.position()).unwrap(), "3");
}

#[test]
fn a_score_from_before_its_deal_was_seen_again_stays_a_record() {
    let (module, home) = (
        TestMod::new("function rules.setup(game) game:set(1, 1, math.random(9)) end"),
        TempDir::new().unwrap(),
    );
    let mut play = start(&module, &home);
    apply(&mut play, "left,left,restart,left");
    drop(play);
    let store = Rc::new(SaveFile::in_folder(home.path()));
    let mut play = Play::resume(1, None, store, Rc::new(StoppedClock)).unwrap();
    apply(&mut play, "left");
    assert_eq!(scores(resumed(play, &module, &home).records()), (Some(2), None));
}

#[test]
fn playing_on_from_a_replay_makes_the_game_itself_a_repeat() {
    for look in ["left", "hint"] {
        let hooks = "function rules.setup(game) game:set(1, 1, math.random(9)) end function rules.hint() return 'left' end";
        let (module, home) = (TestMod::new(hooks), TempDir::new().unwrap());
        let store = Rc::new(SaveFile::in_folder(home.path()));
        let mut play = start(&module, &home);
        apply(&mut play, "left");
        let mut replay = Replay::saved(1, &*store).unwrap();
        replay.seek(1).unwrap();
        apply(&mut replay.play_on(store, Rc::new(StoppedClock)).unwrap(), look);
        assert!(resumed(play, &module, &home).summary().is_repeat, "{look}");
    }
}
