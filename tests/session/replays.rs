//! Watching a recorded game, and going through its review.

use std::time::Duration;

use tilemod::bot::NoNets;
use tilemod::play::{Reviewable, Store};
use tilemod::session::ReplayCommand::{Faster, GoTo, NextBlunder, NextMistake, PlayOrPause, PreviousMistake};
use tilemod::session::{ReplayCommand, ReplaySession};

use crate::common::WALK;
use crate::{Player, TIMED, WIN_AT_2};

const START: Duration = Duration::ZERO;
const SHOWS_SCORE: &str = "function rules.status(game) return 'has ' .. game.score end";

fn watch(player: &mut Player) -> ReplaySession {
    ReplaySession::open(player.leaves().store.load(1).unwrap(), None, START).unwrap()
}

fn turn_after(replay: &mut ReplaySession, command: ReplayCommand) -> usize {
    replay.apply(command, START);
    replay.view().turn
}

#[test]
fn a_replay_plays_at_its_pace_and_stops_at_the_end() {
    let mut replay = watch(Player::playing("", SHOWS_SCORE).does("left, left, left, left, undo"));
    replay.apply(Faster, START);
    let mut shown = Vec::new();
    while let Some(due) = replay.next_tick() {
        replay.tick(due);
        shown.push(format!("{} {}", due.as_millis(), replay.view().scene.status.as_ref().unwrap()));
    }
    assert_eq!(shown, ["125 has 1", "250 has 2", "375 has 3"]);
    assert_eq!((turn_after(&mut replay, PlayOrPause), replay.view().is_playing), (0, true));
    assert_eq!((turn_after(&mut replay, GoTo(2)), replay.view().is_playing), (2, false));
    assert_eq!(turn_after(&mut replay, GoTo(usize::MAX)), 3);
}

#[test]
fn playing_on_starts_an_assisted_game_from_the_turn_on_show() {
    let mut player = Player::playing("", "");
    let mut replay = watch(player.does("left, left, left"));
    replay.apply(GoTo(2), START);
    let view = player.opens(replay.play_on().unwrap()).view();
    assert_eq!((view.score, view.is_assisted), (2, true));
}

#[test]
fn a_timed_game_is_hidden_in_its_replay_until_it_is_finished() {
    let hooks = format!("{WIN_AT_2} function rules.setup(game) game:set(1, 1, 777) end");
    for (manifest, commands, is_hidden) in [
        (TIMED, "left", true),
        (TIMED, "left, restart, yes", true),
        (TIMED, "left, left, undo", true),
        (TIMED, "left, left", false),
        ("", "left", false),
    ] {
        let mut replay = watch(Player::playing(manifest, &hooks).does(commands));
        for turn in [None, Some(1), Some(0)] {
            turn.into_iter().for_each(|turn| replay.apply(GoTo(turn), START));
            let view = serde_json::to_string(&replay.view()).unwrap();
            assert_eq!(view.contains("777"), !is_hidden, "{commands}");
            assert_eq!(replay.play_on().is_none(), is_hidden, "{commands}");
        }
    }
}

#[test]
fn a_review_leads_to_its_first_mistake_unless_the_player_has_moved() {
    let mut player = Player::playing(WALK[0], WALK[1]);
    player.does("left, right, right, right, left, left, left").does(&["right"; 6].join(",")).leaves();
    let game = player.store.load(1).unwrap();
    let review = Reviewable::new(game.clone()).unwrap().review(&NoNets, &|_| ()).unwrap();
    let open = || ReplaySession::open_for_review(game.clone(), None, START).unwrap();

    let mut replay = open();
    assert_eq!((replay.view().turn, turn_after(&mut replay, GoTo(7))), (13, 7));
    replay.receive(review.clone(), START);
    assert_eq!(replay.view().turn, 7);

    let mut replay = open();
    replay.receive(review, START);
    assert_eq!(replay.view().mistake().map(|mistake| mistake.wasted), Some(Some(2)));
    let commands = [NextMistake, NextMistake, PreviousMistake, PreviousMistake, GoTo(9), NextBlunder];
    assert_eq!(commands.map(|command| turn_after(&mut replay, command)), [4, 4, 0, 0, 9, 4]);
}
