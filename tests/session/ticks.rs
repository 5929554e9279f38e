//! Games in which time passes: when ticks come, when they stop, and what undo and replays make of them.

use std::time::Duration;

use tilemod::engine::Spot;
use tilemod::session::{Gesture, ReplayCommand, ReplaySession};

use crate::Player;

/// Each tick adds 100 to the score, and each move 1.
const TICKS: &str = "function rules.tick(game) game.score = game.score + 100 end
    function rules.pace(game) return game.score < 200 and 400 or 200 end";

impl Player {
    fn waits_millis(&mut self, millis: u64) -> &mut Self {
        self.waits_for(Duration::from_millis(millis))
    }

    fn next_tick_millis(&mut self) -> Option<u128> {
        self.session().next_tick().map(|wait| (wait.as_micros() + 500) / 1000)
    }
}

#[test]
fn nothing_ticks_until_the_first_key_and_keys_do_not_delay_a_tick() {
    let mut player = Player::playing("", TICKS);
    assert_eq!((player.waits(60).view().awaits_start, player.next_tick_millis()), (true, None));
    assert_eq!(player.makes([Gesture::Hover(Some(Spot { x: 1, y: 1 }))]).next_tick_millis(), None);
    assert_eq!(player.does("left").waits_millis(300).does("left").next_tick_millis(), Some(100));
    let view = player.waits_millis(100).view();
    assert_eq!((view.score, view.awaits_start, view.is_assisted), (102, false, false));
    assert_eq!(player.waits_millis(400).next_tick_millis(), Some(200));
}

#[test]
fn a_timer_that_is_a_little_late_keeps_the_pace_and_a_long_delay_makes_no_burst() {
    let mut player = Player::playing("", TICKS);
    assert_eq!(player.does("left").waits_millis(405).next_tick_millis(), Some(395));
    assert_eq!((player.waits(60).view().score, player.next_tick_millis()), (201, Some(175)));
}

#[test]
fn the_clock_is_the_sum_of_the_paces() {
    let mut player = Player::playing("", TICKS);
    player.does("left").waits(9).waits(9).waits(9).waits_millis(100);
    assert_eq!(player.session().play().game().played, Duration::from_millis(1000));
}

#[test]
fn a_pause_a_question_a_hint_and_a_resume_all_wait_for_a_key() {
    for interruption in ["pause, resume", "new, no", "hint"] {
        let mut player = Player::playing("", TICKS);
        player.does("left").waits_millis(300).does(interruption).waits(5);
        assert_eq!((player.view().score, player.view().awaits_start), (1, true), "{interruption}");
        // Pausing is no way to hold off a tick.
        assert_eq!(player.makes([Gesture::ShowCursor]).next_tick_millis(), Some(100), "{interruption}");
    }
    let mut player = Player::playing("", TICKS);
    let view = player.does("left").waits(1).waits(1).starts().waits(5).view();
    assert_eq!(
        (view.score, view.awaits_start, player.does("left").next_tick_millis()),
        (201, true, Some(200))
    );
}

#[test]
fn a_tick_that_fails_stops_the_game_and_one_that_is_no_turn_does_not() {
    let mut player = Player::playing("", "function rules.tick(game) assert(game.score < 2) end");
    assert_eq!(player.does("left").waits_millis(500).next_tick_millis(), Some(500));
    player.does("left").time.uptime += Duration::from_secs(1);
    let time = player.time;
    assert!(player.session().tick(time).is_err());
    assert_eq!(player.next_tick_millis(), None);
}

#[test]
fn the_wait_starts_when_a_ticks_frames_end() {
    let mut player =
        Player::new("", "function rules.tick(game) game.score = game.score + 100 game:frame() end");
    player.settings.animation = Some(1.0);
    player.starts().view();
    player.does("left").waits_millis(500);
    assert_eq!(player.next_tick_millis(), Some(120));
    assert_eq!(player.waits_millis(120).waits_millis(0).next_tick_millis(), Some(500));
}

#[test]
fn undo_and_redo_go_from_one_of_the_players_inputs_to_the_next() {
    let mut player = Player::playing("", TICKS);
    player.makes([Gesture::ShowCursor]).waits(1).does("left").waits(1).waits(1).does("left").waits(1);
    let scores = ["undo", "undo", "undo", "redo", "redo", "redo"].map(|it| player.does(it).view().score);
    assert_eq!(scores, [301, 100, 0, 100, 301, 402]);
    assert!(player.view().awaits_start);
}

#[test]
fn a_message_outlasts_the_ticks_but_not_the_next_key() {
    let hooks = format!("{TICKS} function rules.move(game, dx) if dx < 0 then game:say('No') end end");
    let mut player = Player::playing("", &hooks);
    assert_eq!(player.does("left").waits(1).view().said.as_deref(), Some("No"));
    assert_eq!(player.does("right").view().said, None);
}

#[test]
fn the_game_waits_for_the_bot_which_plays_the_ticks_at_their_pace() {
    let mut player = Player::playing("", &format!("{TICKS} function rules.hint() return 'tick' end"));
    assert_eq!(player.does("start the bot").waits_millis(400).view().score, 100);
    assert_eq!(player.waits(5).view().score, 100);
    assert_eq!(player.does("faster").view().score, 200);
    player.session().think().unwrap();
    assert_eq!(player.next_tick_millis(), Some(100));
}

#[test]
fn a_replay_takes_as_long_as_the_game_did() {
    let mut player = Player::playing("", TICKS);
    player.does("left, left, left").waits(1).waits(1).does("left").waits(1);
    let game = player.session().play().game().clone();
    let mut replay = ReplaySession::open(game, None, Duration::ZERO).unwrap();
    let mut times = Vec::new();
    while let Some(due) = replay.next_tick() {
        replay.tick(due);
        times.push(due.as_millis());
    }
    assert_eq!(times, [100, 200, 300, 400, 800, 900, 1000]);
    replay.apply(ReplayCommand::Faster, Duration::ZERO);
    assert_eq!(replay.view().pace.to_string(), "2x");
}
